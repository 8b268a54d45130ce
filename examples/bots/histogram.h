/* Percentiles of a run of any length, in fixed memory. */
#ifndef BOTS_HISTOGRAM_H
#define BOTS_HISTOGRAM_H

#include <math.h>
#include <stdint.h>

enum { HISTOGRAM_BINS = 1 << 18 };

/* Start it as zeros, with a step. Values past the last bin count in it. */
typedef struct histogram {
    double step;
    double most;
    uint64_t count;
    uint32_t bins[HISTOGRAM_BINS];
} histogram;

static inline void histogram_add(histogram *self, double value)
{
    self->bins[lround(fmin(fmax(value / self->step, 0), HISTOGRAM_BINS - 1))]++;
    self->most = fmax(self->most, value);
    self->count++;
}

/* The value that this share of all are at or below, or NaN if there are none. */
static inline double histogram_quantile(const histogram *self, double share)
{
    uint64_t seen = 0;
    for (uint32_t bin = 0; self->count > 0 && bin < HISTOGRAM_BINS; bin++) {
        seen += self->bins[bin];
        if ((double)seen >= share * (double)self->count)
            return bin * self->step;
    }
    return NAN;
}

#endif
