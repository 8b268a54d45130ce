/* Where an interpolated rider is drawn when its base is predicted, and so drawn ahead of it. The
 * client draws by this rule and both sides rewind by it, so a shot hits what was seen.
 *
 * The rider moves by as much as its base is ahead. That is averaged over the states of the last
 * PD_RIDE_EASE_S, so that it slides on and off. */
#ifndef PD_WORLD_RIDE_H
#define PD_WORLD_RIDE_H

#include "base/maths.h"
#include "world/field.h"
#include "world/step.h"

#define PD_RIDE_EASE_S 0.25

/* One side's view of a moment. Times are in ticks. */
typedef struct pd_ride pd_ride;
struct pd_ride {
    void *side;
    const pred_command *command; /* Null when drawing. */
    double at;
    /* The next state back, from the last one at or before `at`, and its time. Null at the end. */
    pd_world *(*earlier)(const pd_ride *ride, uint64_t *cursor, double *time);
    uint64_t cursor; /* Where `earlier` starts. */
    /* How far a base is drawn ahead of where it was at that moment. For one that is itself an
     * interpolated rider, that includes its own pd_ride_shift. */
    pred_vec3 (*lift)(pd_ride *ride, pred_entity base);
    uint32_t lifts; /* So far. They are counted, since bases can form a circle. */
};

static inline pred_vec3 pd_ride_shift(pd_ride *ride, const pd_schema *schema, pred_entity rider)
{
    double span = PD_RIDE_EASE_S * schema->game.tick_rate_hz;
    double start = ride->at - span;
    uint64_t cursor = ride->cursor;
    pred_vec3 shift = {0, 0, 0};
    pred_vec3 lift = {0, 0, 0};
    pred_entity base = 0;
    for (double until = ride->at; until > start;) {
        double time = start;
        pd_world *world = ride->earlier(ride, &cursor, &time);
        /* Before it was known, it stood where it was first seen. */
        pred_entity older =
            world && pd_world_role(world, rider) ? pd_world_base(world, rider) : base;
        if (older != base) {
            bool lifts = older && ride->lifts++ < 2 * PD_DEEPEST_RIDER;
            lift = lifts ? ride->lift(ride, older) : (pred_vec3){0, 0, 0};
        }
        base = older;
        time = pd_clamp(time, start, until);
        shift = pd_vec3_add(shift, pd_vec3_scale(lift, (float)((until - time) / span)));
        until = time;
    }
    return shift;
}

static inline double pd_moment_tick(const pred_moment *moment)
{
    return (double)moment->from + moment->fraction * (double)(moment->to - moment->from);
}

/* The tick at which a command's player drew what it predicts, within what it can have been. */
static inline double pd_command_drew_at(const pred_command *command)
{
    double drew_at = (double)command->seen.from + command->seen.lead;
    drew_at = fmax(drew_at, pd_moment_tick(&command->seen));
    return pd_clamp(drew_at, 0, fmax((double)command->tick - 1, 0));
}

/* Where a base is, `share` of the way from one world to another. False if it has no place there. */
static inline bool pd_ride_place(pd_world *a, pd_world *b, pred_entity base, float share,
                                 pred_vec3 *place)
{
    pd_body from = pd_world_body(a, base);
    pd_body to = pd_world_body(b, base);
    *place =
        pd_vec3_add(from.position, pd_vec3_scale(pd_vec3_sub(to.position, from.position), share));
    return from.shape && to.shape;
}

/* Whether a player predicts an entity, as far as its role tells. `role` may be null. */
static inline bool pd_role_predicted_by(const pd_role *role, pred_player player)
{
    return role && !(role->flags & PRED_ROLE_UNPREDICTED) &&
           (role->owner == player || role->flags & PRED_ROLE_PREDICTED);
}

#endif
