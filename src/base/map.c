#include "base/map.h"

#include "base/maths.h"

pd_map pd_map_make(pd_arena *arena, uint32_t capacity, uint32_t size)
{
    /* A little over a power of two is not worth twice the buckets. */
    enum { SLOTS_PER_UNBUCKETED = 8 };
    uint32_t buckets = pd_power_of_two(PD_MAX(capacity - capacity / SLOTS_PER_UNBUCKETED, 2U));
    pd_map map = {.shift = 64 - pd_lowest_bit(buckets), .capacity = capacity, .size = size};
    map.ids = PD_TAKE(arena, capacity, uint64_t);
    map.rows = pd_arena_take(arena, capacity, size);
    map.buckets = PD_TAKE(arena, buckets, uint32_t);
    map.next = PD_TAKE(arena, capacity, uint32_t);
    return map;
}

uint32_t pd_map_add(pd_map *map, uint64_t id)
{
    PD_ASSERT(id && pd_map_find(map, id) == PD_NO_SLOT);
    if (map->count == map->capacity)
        return PD_NO_SLOT;
    uint32_t slot = map->free ? map->free - 1 : map->issued++;
    if (map->free)
        map->free = map->next[slot];
    uint32_t *bucket = pd_map_bucket(map, id);
    map->ids[slot] = id;
    map->next[slot] = *bucket;
    *bucket = slot + 1;
    map->count++;
    memset(pd_map_row(map, slot), 0, map->size);
    return slot;
}

void *pd_map_put(pd_map *map, uint64_t id)
{
    uint32_t slot = pd_map_find(map, id);
    if (slot == PD_NO_SLOT)
        slot = pd_map_add(map, id);
    return slot == PD_NO_SLOT ? NULL : pd_map_row(map, slot);
}

bool pd_map_drop(pd_map *map, uint64_t id)
{
    uint32_t *link = pd_map_bucket(map, id);
    while (*link && map->ids[*link - 1] != id)
        link = &map->next[*link - 1];
    if (!*link)
        return false;
    uint32_t slot = *link - 1;
    *link = map->next[slot];
    map->ids[slot] = 0;
    map->next[slot] = map->free;
    map->free = slot + 1;
    map->count--;
    return true;
}

void pd_map_clear(pd_map *map)
{
    for (uint32_t slot = 0; slot < map->issued; slot++) {
        *pd_map_bucket(map, map->ids[slot]) = 0;
        map->ids[slot] = 0;
    }
    map->free = map->count = map->issued = 0;
}
