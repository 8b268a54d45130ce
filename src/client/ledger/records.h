/* What was predicted for each tick that may yet be judged or drawn. */
#ifndef PD_CLIENT_RECORDS_H
#define PD_CLIENT_RECORDS_H

#include "world/world.h"

typedef struct pd_record {
    pd_world world;
    uint8_t *host_state;
    uint64_t read_serial; /* Of the room's state that its step read. */
    float travel;         /* The most that any position moved along an axis, if that is known. */
} pd_record;

/* Spare records are a stack, so that only as many as are in use pass through the cache. */
typedef struct pd_records {
    pd_record **by_tick;
    pd_record **spare;
    uint32_t capacity, spare_count, mask;
    pred_tick first, end; /* Any record is for a tick from `first` up to `end`. */
} pd_records;

pd_records pd_records_make(pd_arena *arena, pd_store *store, uint32_t ticks, uint32_t entities,
                           uint32_t host_state_size);

static inline pd_record *pd_records_at(const pd_records *records, pred_tick tick)
{
    bool inside = tick >= records->first && tick < records->end;
    return inside ? records->by_tick[tick & records->mask] : NULL;
}

/* The tick's record, new or not, in place of the oldest if need be. Null if it is that old. */
pd_record *pd_records_open(pd_records *records, pred_tick tick);

/* Gives up the records before a tick. */
void pd_records_release(pd_records *records, pred_tick before);

#endif
