#include "client/view/draw.h"

#include "client/view/interpolate.h"
#include "client/view/riders.h"

static bool is_drawn(const pd_looks *looks, pred_entity entity)
{
    const pd_known *known = pd_entities_get(looks->entities, entity);
    return known && known->drawn;
}

static bool draw_look(pd_looks *looks, pred_entity entity, const pd_look *look, uint32_t trait,
                      void *value)
{
    if (!pd_riders_sample(looks, entity, look, trait, value))
        return false;
    if (pd_slide_goes_on(&look->slide, looks->presented_s))
        pd_slide_apply(&look->slide, looks->presented_s, &looks->ledger->schema.traits[trait],
                       trait, value);
    return true;
}

bool pd_draw(pd_looks *looks, pred_entity entity, uint32_t trait, void *value)
{
    return is_drawn(looks, entity) &&
           draw_look(looks, entity, pd_looks_get(looks, entity), trait, value);
}

/* The host's arrays. */
typedef struct listing {
    pred_entity *entities;
    uint8_t *values; /* May be null. */
    uint32_t size, count, capacity;
} listing;

static void list_resting(listing *out, const pd_table *table, uint32_t first, uint32_t end)
{
    uint32_t count = PD_MIN(end - first, out->capacity - out->count);
    memcpy(out->entities + out->count, table->ids + first, count * sizeof *table->ids);
    if (out->values)
        memcpy(out->values + (size_t)out->count * out->size, pd_table_row(table, first),
               (size_t)count * out->size);
    out->count += count;
}

uint32_t pd_draw_rows(pd_looks *looks, uint32_t trait, pred_entity *entities, void *values,
                      uint32_t capacity)
{
    pd_states *states = &looks->ledger->states;
    const pd_table *table = pd_world_table(&states->world, trait);
    const pd_table *latest = &pd_states_trail(states, trait)->latest;
    const pd_change *changes = pd_table_row(latest, 0);
    bool any = trait == PRED_WHOLE_ENTITY;
    /* Until the host has been told of them, the tables may have entities that are not drawn. */
    bool told = pd_entities_all_told(looks->entities);
    listing out = {entities, any ? NULL : values, table->size, 0, capacity};
    PD_ALIGNED uint8_t unwanted[PRED_MAX_TRAIT_SIZE];
    for (uint32_t row = 0, change = 0, look = 0; out.count < capacity;) {
        while (change < latest->count && pd_change_is_drawn(&looks->timeline, changes[change]))
            change++;
        pred_entity entity = PD_MIN(pd_table_id(latest, change), pd_table_id(&looks->table, look));
        if (told && pd_table_id(table, row) < entity) {
            uint32_t end = pd_table_advance(table, row + 1, entity);
            list_resting(&out, table, row, end);
            row = end;
            continue;
        }
        if (row == table->count && change == latest->count && look == looks->table.count)
            break;
        entity = PD_MIN(entity, pd_table_id(table, row));
        const void *newest = pd_table_take(table, &row, entity);
        const pd_change *last = pd_table_take(latest, &change, entity);
        const pd_look *special = pd_table_take(&looks->table, &look, entity);
        void *value = out.values ? out.values + (size_t)out.count * out.size : unwanted;
        bool drawn = (told && !any) || is_drawn(looks, entity);
        if (drawn && !any)
            drawn = special ? draw_look(looks, entity, special, trait, value)
                            : pd_interpolate(&looks->timeline, looks->entities, entity, trait,
                                             newest, last ? *last : (pd_change){0}, value);
        if (drawn)
            entities[out.count++] = entity;
    }
    return out.count;
}
