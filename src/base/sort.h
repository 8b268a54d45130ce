/* Sorting that never allocates, which qsort does not promise. */
#ifndef PD_BASE_SORT_H
#define PD_BASE_SORT_H

#include <stdint.h>

typedef struct pd_ranked {
    uint64_t key;
    uint32_t index;
} pd_ranked;

/* By rising key, then index. Input that is already in order costs one pass. */
void pd_sort(pd_ranked *items, uint32_t count);

/* The upper median of a few numbers, which it reorders. */
double pd_median(double *numbers, uint32_t count);

#endif
