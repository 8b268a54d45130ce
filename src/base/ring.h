/* A queue of bytes in a fixed buffer. */
#ifndef PD_BASE_RING_H
#define PD_BASE_RING_H

#include "base/assert.h"
#include "base/memory.h"

#include <string.h>

typedef struct pd_bytes {
    uint8_t *data;
    uint32_t capacity, first, used;
} pd_bytes;

static inline pd_bytes pd_bytes_take(pd_arena *arena, uint32_t capacity)
{
    return (pd_bytes){.data = PD_TAKE(arena, capacity, uint8_t), .capacity = capacity};
}

static inline uint32_t pd_bytes_free(const pd_bytes *ring)
{
    return ring->capacity - ring->used;
}

static inline uint32_t pd_bytes_wrap(const pd_bytes *ring, uint32_t at)
{
    return at >= ring->capacity ? at - ring->capacity : at;
}

/* How much of `size` bytes from `at` on lies before the buffer's end. */
static inline uint32_t pd_bytes_run(const pd_bytes *ring, uint32_t at, uint32_t size)
{
    return size < ring->capacity - at ? size : ring->capacity - at;
}

/* Appends bytes that the caller knows to fit, and says where they are. */
static inline uint32_t pd_bytes_push(pd_bytes *ring, const void *data, uint32_t size)
{
    PD_ASSERT(size <= pd_bytes_free(ring));
    uint32_t at = pd_bytes_wrap(ring, ring->first + ring->used);
    if (size > 0) {
        uint32_t run = pd_bytes_run(ring, at, size);
        memcpy(ring->data + at, data, run);
        memcpy(ring->data, (const uint8_t *)data + run, size - run);
        ring->used += size;
    }
    return at;
}

static inline void pd_bytes_read(const pd_bytes *ring, uint32_t at, void *to, uint32_t size)
{
    uint32_t run = pd_bytes_run(ring, at, size);
    memcpy(to, ring->data + at, run);
    memcpy((uint8_t *)to + run, ring->data, size - run);
}

/* Forgets the oldest bytes. An empty queue starts over, so that a quiet one stays in cache. */
static inline void pd_bytes_drop(pd_bytes *ring, uint32_t size)
{
    PD_ASSERT(size <= ring->used);
    ring->used -= size;
    ring->first = ring->used ? pd_bytes_wrap(ring, ring->first + size) : 0;
}

static inline void pd_bytes_pop(pd_bytes *ring, void *to, uint32_t size)
{
    pd_bytes_read(ring, ring->first, to, size);
    pd_bytes_drop(ring, size);
}

#endif
