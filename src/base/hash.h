/* Hashes that are the same on every platform. Not for secrets. */
#ifndef PD_BASE_HASH_H
#define PD_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* 2^64 over the golden ratio: multiples of it are spread as evenly as any can be. */
#define PD_GOLDEN_RATIO 0x9E3779B97F4A7C15U

/* Folds a number into a hash, with SplitMix64's constants. */
static inline uint64_t pd_hash(uint64_t hash, uint64_t value)
{
    uint64_t mixed = hash * PD_GOLDEN_RATIO + value + PD_GOLDEN_RATIO;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

static inline uint64_t pd_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t word = 0;
    hash = pd_hash(hash, size);
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = pd_hash(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | at[size - 1];
    return pd_hash(hash, word);
}

static inline uint64_t pd_hash_text(uint64_t hash, const char *text)
{
    return pd_hash_bytes(hash, text, strlen(text));
}

#endif
