#include "client/view/looks.h"

#include "client/view/interpolate.h"

enum {
    /* The predicted set may be chosen afresh this often while those that left it still slide. */
    SETS_PER_SLIDE = 4,
    /* And the host may change how this many others are drawn at once. Any more jump. */
    RETUNED_SLIDES = 1024
};

void pd_looks_lay_out(pd_looks *looks, pd_arena *arena, pd_predictor *predictor)
{
    pd_ledger *ledger = predictor->ledger;
    uint32_t known = pd_ledger_most_known(ledger);
    uint32_t sliding = (1 + SETS_PER_SLIDE) * pd_ledger_most_predicted(ledger) + RETUNED_SLIDES;
    *looks = (pd_looks){ledger, predictor->entities, .predictor = predictor};
    pd_timeline_reset(&looks->timeline, ledger);
    looks->table = pd_table_make(arena, known, sizeof(pd_look));
    looks->offsets = pd_map_make(arena, PD_MIN(sliding, known), sizeof(pd_offsets));
}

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

bool pd_looks_leapt(pd_looks *looks, pred_entity entity, const pd_shape *shape, const void *rows[2])
{
    pd_records *records = &looks->ledger->records;
    pred_tick from = records->drawn;
    const pd_passage passage = pd_passage_of_records(
        pd_records_drawn(records, 0, entity), pd_records_drawn(records, 1, entity), from, from + 1);
    return pd_entities_leapt(looks->entities, entity, &passage, shape, rows[0], rows[1]);
}

bool pd_looks_sample_states(pd_looks *looks, pred_entity entity, const pd_look *look,
                            uint32_t trait, void *value)
{
    pd_states *states = &looks->ledger->states;
    if (look->basis == PD_FROM_TIMELINE)
        return pd_interpolate(&looks->timeline, looks->entities, entity, trait, value);
    if (look->basis == PD_FROM_NOWHERE || !pd_states_any(states))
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
        look->lifted_until = look->lifted_until > looks->timeline.at ? look->lifted_until : 0;
        bool slides = pd_look_slides(looks, look);
        bool recorded = look->basis == PD_FROM_RECORDS;
        bool plain = look->basis == PD_FROM_TIMELINE && !look->lifted_until && !slides;
        bool stays = recorded || (!plain && pd_entities_get(looks->entities, table->ids[row]));
        if (look->offsets && !recorded && !(stays && slides)) {
            pd_map_drop(&looks->offsets, table->ids[row]);
            look->offsets = NULL;
        }
        if (stays)
            pd_table_move_row(table, kept++, row);
    }
    pd_table_truncate(table, kept);
}
