/* Hiding corrections. The pose that an entity was drawn with is held; once its records or its basis
 * have changed, the difference becomes a slide. */
#ifndef PD_CLIENT_SMOOTHING_H
#define PD_CLIENT_SMOOTHING_H

#include "client/view/looks.h"

/* Why a pose is held, as a set. Without any, an error slides, or jumps if it is large. */
enum {
    PD_SWITCHED = 1,   /* It changed its basis or its base: that slides at any size. */
    PD_SHOVED = 2,     /* That slides quickly. */
    PD_TELEPORTED = 4, /* That jumps, and ends any slide. */
    PD_HAD_LEAPT = 8   /* The run that is being replaced had put it elsewhere. */
};

typedef struct pd_smoothing {
    pd_looks *looks;
    pd_map held;        /* As many poses as may slide. Their slots are in the order of holding. */
    pd_table newcomers; /* Those that have no look yet. */
} pd_smoothing;

pd_smoothing pd_smoothing_make(pd_arena *arena, pd_looks *looks);

/* Holds the entity's pose as it is drawn now, unless one is held already. False if there is no room
 * until the next release. */
bool pd_smoothing_hold(pd_smoothing *smoothing, pred_entity entity, uint32_t reasons);

/* Holds those whose pose differs between the former and the revised run of the drawn ticks. */
void pd_smoothing_hold_revised(pd_smoothing *smoothing);

/* Gives each held entity its present basis, and a slide from its held pose. */
void pd_smoothing_release(pd_smoothing *smoothing);

#endif
