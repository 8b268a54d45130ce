#include "client/view/looks.h"

#include "client/view/interpolate.h"

pd_basis pd_basis_of(const pd_known *known)
{
    if (known->predicted)
        return PD_FROM_RECORDS;
    if (known->withheld || known->unborn)
        return PD_FROM_NOWHERE;
    if (known->tuning.flags & PRED_TUNING_UNINTERPOLATED)
        return PD_FROM_NEWEST;
    return known->ahead ? PD_FROM_FIRST_STATE : PD_FROM_TIMELINE;
}

const pd_look *pd_looks_get(pd_looks *looks, pred_entity entity)
{
    static const pd_look plain = {.basis = PD_FROM_TIMELINE};
    const pd_look *look = pd_table_get(&looks->table, entity);
    return look ? look : &plain;
}

static bool sample_records(pd_looks *looks, pred_entity entity, uint32_t trait, void *value)
{
    const pd_shape *shape = &looks->ledger->schema.traits[trait];
    pd_records *records = &looks->ledger->records;
    pred_tick from = records->drawn;
    pred_tick to = looks->share > 0 ? from + 1 : from;
    pd_world *worlds[] = {pd_records_drawn(records, from, entity),
                          pd_records_drawn(records, to, entity)};
    const void *a = worlds[0] ? pd_world_get(worlds[0], entity, trait) : NULL;
    const void *b = worlds[1] ? pd_world_get(worlds[1], entity, trait) : NULL;
    if (!b) {
        worlds[1] = &looks->predictor->world;
        b = pd_world_get(worlds[1], entity, trait);
    }
    if (!b)
        return false;
    /* A teleport is drawn at its end from the start of its tick. */
    if (a && pd_entities_may_leap(looks->entities, from, shape, a, b)) {
        const pd_passage passage = pd_passage_of_records(worlds[0], worlds[1], from, to);
        a = pd_entities_leapt(looks->entities, entity, &passage, shape, a, b) ? NULL : a;
    }
    pd_layout_blend(shape->layout, a ? a : b, b, looks->share, value);
    return true;
}

bool pd_looks_sample(pd_looks *looks, pred_entity entity, const pd_look *look, uint32_t trait,
                     void *value)
{
    pd_states *states = &looks->ledger->states;
    if (look->basis == PD_FROM_TIMELINE)
        return pd_interpolate_entity(&looks->timeline, looks->entities, entity, trait, value);
    if (look->basis == PD_FROM_RECORDS && looks->predictor->world.traits & pd_bit(trait))
        return sample_records(looks, entity, trait, value);
    if (look->basis == PD_FROM_NOWHERE)
        return false;
    const void *row = pd_world_get(&states->world, entity, trait);
    if (look->basis == PD_FROM_FIRST_STATE) {
        uint64_t first = pd_entities_get(looks->entities, entity)->moved_in;
        row = pd_states_get(states, PD_MAX(first, looks->timeline.shown), entity, trait);
    }
    if (row)
        pd_copy_row(value, row, looks->ledger->schema.traits[trait].size);
    return row != NULL;
}

void pd_looks_prune(pd_looks *looks)
{
    pd_table *table = &looks->table;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < table->count; row++) {
        pd_look *look = pd_table_row(table, row);
        look->lifted &= look->lifted_until > looks->timeline.at;
        bool plain = look->basis == PD_FROM_TIMELINE && !look->lifted &&
                     !pd_slide_goes_on(&look->slide, looks->presented_s);
        if (look->basis == PD_FROM_RECORDS ||
            (!plain && pd_entities_get(looks->entities, table->ids[row])))
            pd_table_move_row(table, kept++, row);
    }
    pd_table_truncate(table, kept);
}
