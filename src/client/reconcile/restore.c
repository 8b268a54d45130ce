#include "client/reconcile/restore.h"

struct pd_wrong_row {
    const void *value; /* The room's. */
    uint32_t trait, row;
};

void pd_restorer_lay_out(pd_restorer *restorer, pd_arena *arena, pd_predictor *predictor)
{
    const pd_schema *schema = &predictor->ledger->schema;
    uint32_t most = pd_ledger_most_predicted(predictor->ledger);
    size_t rows = most; /* The entities are also listed for settling, with or without rows. */
    PD_EACH_BIT (trait, schema->predicted)
        rows += PD_MIN(most, schema->traits[trait].capacity);
    restorer->predictor = predictor;
    restorer->rows = PD_TAKE(arena, rows, pd_wrong_row);
    restorer->entities = PD_TAKE(arena, rows, pred_entity);
    restorer->batch = pd_table_make(arena, most, 0);
    restorer->spare = pd_table_make(arena, most, 0);
    restorer->changed = pd_table_make(arena, most, 0);
    restorer->depths = PD_TAKE(arena, most, pd_ranked);
}

static void note_changed(pd_restorer *restorer, const pd_table *entities)
{
    if (restorer->predictor->ledger->config.hooks.settle)
        pd_table_unite(&restorer->changed, entities, &restorer->spare);
}

static void drop_traits(pd_world *world, uint64_t traits, const pd_table *lost)
{
    PD_EACH_BIT (trait, lost->count ? traits : 0)
        pd_table_subtract(&world->tables[trait], lost);
}

/* Puts in `batch` the chosen entities whose values are of this tick, if one table has them and
 * another lacks them. */
static void list_fresh(pd_restorer *restorer, const pd_picture *actual, pd_table *has,
                       pd_table *lacks)
{
    pd_table_clear(&restorer->batch);
    PD_EACH_DIFF (diff, &restorer->predictor->choice.chosen, lacks, PD_LOST)
        if (pd_table_has(has, diff.entity) && pd_picture_is_fresh(actual, diff.entity))
            pd_table_append(&restorer->batch, diff.entity);
}

static void restore_having(pd_restorer *restorer, const pd_picture *actual, uint32_t trait)
{
    pd_world *world = &restorer->predictor->world;
    const pd_shape *shape = &world->store->schema->traits[trait];
    pd_table *table = &world->tables[trait];
    pd_table *batch = &restorer->batch;
    list_fresh(restorer, actual, &actual->world->tables[trait], table);
    /* Entities that this state does not give may still fill a trait that has a capacity. */
    pd_table_truncate(batch, PD_MIN(batch->count, table->capacity - table->count));
    pd_table_merge(table, batch);
    /* Bytes that the description leaves out start as zeros, whatever the message held. */
    for (uint32_t i = 0; i < batch->count; i++)
        pd_layout_take(shape->layout, pd_world_get(actual->world, batch->ids[i], trait),
                       pd_table_put(table, batch->ids[i]));
    PD_EACH_BIT (local, shape->locals)
        pd_table_unite(&world->tables[local], batch, &restorer->spare);
    note_changed(restorer, batch);
}

/* Takes away first and adds afterwards, so that a full world still fits. */
void pd_restore_structure(pd_restorer *restorer, const pd_picture *actual)
{
    pd_world *world = &restorer->predictor->world;
    pd_table *chosen = &restorer->predictor->choice.chosen;
    pd_table *roster = &actual->world->roster;
    pd_table *batch = &restorer->batch;
    const pd_schema *schema = world->store->schema;
    pd_table_lacks(chosen, &world->roster, batch);
    pd_table_subtract(&world->roster, batch);
    drop_traits(world, world->traits, batch);
    PD_EACH_BIT (trait, schema->predicted) {
        list_fresh(restorer, actual, &world->tables[trait], &actual->world->tables[trait]);
        drop_traits(world, pd_bit(trait) | schema->traits[trait].locals, batch);
        note_changed(restorer, batch);
    }
    list_fresh(restorer, actual, roster, &world->roster);
    pd_table_merge(&world->roster, batch);
    PD_EACH_DIFF (diff, &world->roster, roster, PD_CHANGED)
        if (pd_picture_is_fresh(actual, diff.entity))
            memcpy(pd_table_put(&world->roster, diff.entity), diff.b, sizeof(pd_role));
    /* Equal stamps make the next comparisons of ids free. */
    pd_stamper *stamper = &world->store->stamper;
    PD_EACH_BIT (trait, schema->predicted) {
        restore_having(restorer, actual, trait);
        pd_table_match_ids(&world->tables[trait], &actual->world->tables[trait], stamper);
    }
    pd_table_inherit(&world->roster, chosen, stamper);
    pd_table_inherit(&world->roster, roster, stamper);
}

static bool differs_as_described(const pd_shape *shape, const void *a, const void *b)
{
    static const pd_tolerances none = {0, 0, 0, 0};
    return shape->dense || pd_compare_row(shape->layout, &none, a, b).likeness != PD_SAME;
}

void pd_restore_list(pd_restorer *restorer, pd_world *world, const pd_picture *actual,
                     const pd_row_span *differing)
{
    const pd_schema *schema = world->store->schema;
    restorer->count = 0;
    PD_EACH_BIT (trait, schema->predicted) {
        pd_table *table = &world->tables[trait];
        pd_row_span span = differing ? differing[trait] : (pd_row_span){0, table->count};
        if (span.first >= span.end)
            continue;
        const pd_table rows = pd_table_slice(table, span.first, span.end);
        PD_EACH_DIFF (diff, &rows, &actual->world->tables[trait], PD_CHANGED) {
            if (!pd_picture_is_fresh(actual, diff.entity) ||
                !differs_as_described(&schema->traits[trait], diff.a, diff.b))
                continue;
            restorer->entities[restorer->count] = diff.entity;
            restorer->rows[restorer->count++] =
                (pd_wrong_row){diff.b, trait, pd_table_find(table, diff.entity)};
        }
    }
}

/* If ticks before the restored one have yet to be drawn, they take the room's value too: else the
 * entity would rush from their old values to the new one. */
static void backdate(pd_records *records, pred_tick tick, pred_entity entity,
                     const pd_wrong_row *wrong)
{
    for (pred_tick earlier = PD_MAX(records->drawn, records->first); earlier < tick; earlier++) {
        pd_record *record = pd_records_at(records, earlier);
        if (!record || !pd_world_get(&record->world, entity, wrong->trait))
            continue;
        pd_records_amend(records, earlier, entity);
        pd_layout_take(record->world.store->schema->traits[wrong->trait].layout, wrong->value,
                       pd_table_put(&record->world.tables[wrong->trait], entity));
    }
}

/* Bases come before their riders. */
static void settle_changed(pd_restorer *restorer, pd_world *world, pred_tick tick)
{
    pd_table *changed = &restorer->changed;
    uint32_t count = changed->count;
    for (uint32_t row = 0; row < count; row++) {
        uint32_t depth = 0;
        for (pred_entity base = pd_world_base(world, changed->ids[row]);
             base && depth < PD_DEEPEST_RIDER; base = pd_world_base(world, base))
            depth++;
        restorer->depths[row] = (pd_ranked){depth, row};
    }
    pd_sort(restorer->depths, count);
    for (uint32_t i = 0; i < count; i++)
        restorer->entities[i] = changed->ids[restorer->depths[i].index];
    pd_table_clear(changed);
    pd_predictor_settle(restorer->predictor, world, tick, restorer->entities, count);
}

void pd_restore_write(pd_restorer *restorer, pd_world *world, pred_tick tick)
{
    pd_ledger *ledger = restorer->predictor->ledger;
    for (uint32_t i = 0; i < restorer->count; i++) {
        const pd_wrong_row *wrong = &restorer->rows[i];
        const pd_shape *shape = &ledger->schema.traits[wrong->trait];
        void *row = pd_table_edit(&world->tables[wrong->trait], wrong->row);
        if (shape->dense)
            pd_copy_row(row, wrong->value, shape->size);
        else
            pd_layout_take(shape->layout, wrong->value, row);
        backdate(&ledger->records, tick, restorer->entities[i], wrong);
        if (ledger->config.hooks.settle)
            pd_table_put(&restorer->changed, restorer->entities[i]);
    }
    if (restorer->changed.count)
        settle_changed(restorer, world, tick);
}
