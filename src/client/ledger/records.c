#include "client/ledger/records.h"

#include "base/maths.h"
#include "base/tick.h"

pd_records pd_records_make(pd_arena *arena, pd_store *store, uint32_t ticks, uint32_t entities,
                           uint32_t host_state_size)
{
    const pd_schema *schema = store->schema;
    pd_records records = {.capacity = ticks, .spare_count = ticks};
    records.mask = pd_power_of_two(ticks) - 1;
    records.by_tick = PD_TAKE(arena, records.mask + 1, pd_record *);
    records.spare = PD_TAKE(arena, ticks, pd_record *);
    for (uint32_t i = 0; i < ticks; i++) {
        pd_record *record = PD_TAKE(arena, 1, pd_record);
        pd_world world = pd_world_make(arena, store, schema->predicted | schema->local, entities);
        uint8_t *host_state = PD_TAKE(arena, host_state_size, uint8_t);
        if (record && records.spare) {
            *record = (pd_record){.world = world, .host_state = host_state};
            records.spare[ticks - 1 - i] = record;
        }
    }
    return records;
}

void pd_records_release(pd_records *records, pred_tick before)
{
    for (; records->first < PD_MIN(before, records->end); records->first++) {
        pd_record **slot = &records->by_tick[records->first & records->mask];
        if (*slot)
            records->spare[records->spare_count++] = *slot;
        *slot = NULL;
    }
}

pd_record *pd_records_open(pd_records *records, pred_tick tick)
{
    pd_records_release(records, pd_tick_back(tick + 1, records->capacity));
    if (records->first == records->end)
        records->first = records->end = tick;
    if (tick + records->capacity < records->end)
        return NULL;
    records->first = PD_MIN(records->first, tick);
    records->end = PD_MAX(records->end, tick + 1);
    pd_record **slot = &records->by_tick[tick & records->mask];
    if (!*slot) {
        PD_ASSERT(records->spare_count > 0);
        *slot = records->spare[--records->spare_count];
    }
    return *slot;
}
