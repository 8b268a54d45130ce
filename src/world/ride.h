/* Where an interpolated rider is drawn when its base is predicted, and so drawn ahead of it. The
 * client draws by this rule and both sides rewind by it, so a shot hits what was seen.
 *
 * The rider moves by as much as its base is ahead. That is averaged over the states of the last
 * PD_RIDE_EASE_S, so that it slides on and off. */
#ifndef PD_WORLD_RIDE_H
#define PD_WORLD_RIDE_H

#include "world/body.h"

#define PD_RIDE_EASE_S 0.25

/* One side's view of a moment. Times are in ticks. */
typedef struct pd_ride pd_ride;
struct pd_ride {
    const pd_schema *schema;
    double at;
    /* Gives the state at `*cursor` with its time, and moves the cursor to the one before. False at
     * the end. */
    bool (*earlier)(const pd_ride *ride, uint64_t *cursor, pd_source *state, double *time);
    void *states;
    uint64_t cursor; /* Of the last state at or before `at`. */
    /* How far a base is drawn ahead of where it was at that moment. For one that is itself an
     * interpolated rider, that includes its own pd_ride_shift. */
    pred_vec3 (*lift)(pd_ride *ride, pred_entity base);
    void *lifter;
    uint32_t lifts; /* So far. They are counted, since bases can form a circle. */
};

pred_vec3 pd_ride_shift(pd_ride *ride, pred_entity rider);

#endif
