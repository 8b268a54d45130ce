#include "world/ride.h"

/* Enough for the deepest stack, each of which has just changed its base. */
enum { MOST_LIFTS = 2 * PD_DEEPEST_RIDER };

pred_vec3 pd_ride_shift(pd_ride *ride, pred_entity rider)
{
    double span = PD_RIDE_EASE_S * ride->schema->game.tick_rate_hz;
    double start = ride->at - span;
    uint64_t cursor = ride->cursor;
    pred_vec3 shift = {0, 0, 0};
    pred_vec3 lift = {0, 0, 0};
    pred_entity base = 0;
    for (double until = ride->at; until > start;) {
        double time = start;
        pd_source state;
        /* Before it was known, it stood where it was first seen. */
        bool known = ride->earlier(ride, &cursor, &state, &time) &&
                     state.get(&state, rider, PRED_WHOLE_ENTITY);
        pred_entity older = known ? pd_source_base(&state, rider) : base;
        if (older != base) {
            bool lifts = older && ride->lifts++ < MOST_LIFTS;
            lift = lifts ? ride->lift(ride, older) : (pred_vec3){0, 0, 0};
        }
        base = older;
        time = pd_clamp(time, start, until);
        shift = pd_vec3_add(shift, pd_vec3_scale(lift, (float)((until - time) / span)));
        until = time;
    }
    return shift;
}
