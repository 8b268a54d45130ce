/* A trait's value between two rows. */
#ifndef PD_WORLD_BLEND_H
#define PD_WORLD_BLEND_H

#include "world/schema.h"

/* The value `share` of the way from `a` to `b`. Real numbers blend; all else is `a`'s until `share`
 * reaches 1. Past 1 only motion runs on: positions, rotations and angles. */
void pd_blend(const pd_shape *shape, const void *a, const void *b, float share, void *to);

/* The same where either row may be null, and across a `cut`: the value is then `a`'s until `share`
 * reaches 1. False if there is none. */
static inline bool pd_blend_or_cut(const pd_shape *shape, const void *a, const void *b, float share,
                                   bool cut, void *to)
{
    if (cut || !a || !b)
        a = b = share < 1 ? a : b;
    if (a)
        pd_blend(shape, a, b, share, to);
    return a != NULL;
}

#endif
