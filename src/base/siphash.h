/* SipHash-2-4 (Aumasson and Bernstein): a keyed hash whose results tell nothing of its key, nor of
 * its other results. pd_hash can be run backward, so it will not do for secrets. */
#ifndef PD_BASE_SIPHASH_H
#define PD_BASE_SIPHASH_H

#include <stdint.h>

/* The hash of `count` words, each standing for its eight bytes, lowest first. */
uint64_t pd_siphash(const uint64_t key[2], const uint64_t *words, uint32_t count);

#endif
