/* Seeded choices. */
#ifndef SOAK_DICE_H
#define SOAK_DICE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

/* From 0 up to, but not, `sides`. */
static inline uint32_t roll(dice *cup, uint32_t sides)
{
    cup->state = cup->state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (cup->state ^ cup->state >> 29) * 0xBF58476D1CE4E5B9U;
    return (uint32_t)((mixed >> 32) * sides >> 32);
}

static inline bool one_in(dice *cup, uint32_t times)
{
    return roll(cup, times) == 0;
}

static inline float between(dice *cup, float low, float high)
{
    return low + (high - low) * (float)roll(cup, 10001) / 10000;
}

/* Within `spread` of `centre`, wrapping below 0, or at times at the edge of some width. */
static inline uint64_t stray(dice *cup, uint64_t centre, uint32_t spread)
{
    static const uint64_t edges[] = {0,          INT32_MAX,  UINT32_MAX, (1ULL << 48) - 1,
                                     1ULL << 48, 1ULL << 63, UINT64_MAX};
    if (one_in(cup, 8))
        return edges[roll(cup, sizeof edges / sizeof *edges)];
    return centre + roll(cup, 2 * spread + 1) - spread;
}

#endif
