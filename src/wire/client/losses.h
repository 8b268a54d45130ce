/* Counts the states that the link lost, by the gaps between those whose first part came. */
#ifndef PD_WIRE_CLIENT_LOSSES_H
#define PD_WIRE_CLIENT_LOSSES_H

#include "base/maths.h"

typedef struct pd_losses {
    pred_tick newest;
    uint64_t heard; /* Bit n is for the tick n before that. 0 until the first. */
    uint32_t
        wronged; /* States that were counted and came after all. Later gaps make up for them. */
} pd_losses;

/* How many more are lost, now that one has come `interval` ticks after the room's previous. */
static inline uint64_t pd_losses_hear(pd_losses *it, pred_tick tick, uint32_t interval)
{
    enum { REMEMBERED = 64 };
    if (it->heard && tick <= it->newest) {
        const uint64_t bit = it->newest - tick < REMEMBERED ? 1ULL << (it->newest - tick) : 0;
        it->wronged += (bit & ~it->heard) != 0;
        it->heard |= bit;
        return 0;
    }
    const uint64_t gap = it->heard ? tick - it->newest : 1;
    const uint64_t missing = (gap - 1) / interval;
    const uint32_t excused = (uint32_t)PD_MIN(missing, it->wronged);
    *it = (pd_losses){tick, (gap < REMEMBERED ? it->heard << gap : 0) | 1, it->wronged - excused};
    return missing - excused;
}

#endif
