/* Rows found by an id in constant time. A row keeps its slot, and so its address, until it is
 * dropped. Where order matters, use a pd_table. */
#ifndef PD_BASE_MAP_H
#define PD_BASE_MAP_H

#include "base/hash.h"
#include "base/memory.h"

#define PD_NO_SLOT UINT32_MAX

typedef struct pd_map {
    uint64_t *ids; /* By slot; 0 if it is free. */
    uint8_t *rows;
    /* Chains of slots, each as its number plus one so that zeros are empty. Free slots are a chain
     * too. */
    uint32_t *buckets, *next;
    uint32_t free;
    uint32_t shift; /* Leaves as many of a hash's top bits as name a bucket. */
    uint32_t count, capacity, size;
    uint32_t issued; /* No slot from this one on has been used. */
} pd_map;

pd_map pd_map_make(pd_arena *arena, uint32_t capacity, uint32_t size);

static inline void *pd_map_row(const pd_map *map, uint32_t slot)
{
    return map->rows + (size_t)slot * map->size;
}

static inline uint32_t *pd_map_bucket(const pd_map *map, uint64_t id)
{
    return &map->buckets[id * PD_GOLDEN_RATIO >> map->shift];
}

/* The id's slot, or PD_NO_SLOT. */
static inline uint32_t pd_map_find(const pd_map *map, uint64_t id)
{
    uint32_t link = *pd_map_bucket(map, id);
    while (link && map->ids[link - 1] != id)
        link = map->next[link - 1];
    return link - 1;
}

/* The id's row, or null. */
static inline void *pd_map_get(const pd_map *map, uint64_t id)
{
    uint32_t slot = pd_map_find(map, id);
    return slot == PD_NO_SLOT ? NULL : pd_map_row(map, slot);
}

/* Gives an id that is neither 0 nor there a slot, with a zeroed row. PD_NO_SLOT if it is full. */
uint32_t pd_map_add(pd_map *map, uint64_t id);

/* The id's row, made as zeros if it is new. Null if the map is full. */
void *pd_map_put(pd_map *map, uint64_t id);

/* False if the id was not there. */
bool pd_map_drop(pd_map *map, uint64_t id);

/* Takes time by the slots that were used, not by the capacity. */
void pd_map_clear(pd_map *map);

#endif
