#include "client/reconcile/changes.h"

#include "client/client.h"

/* Listing a changed row costs about as much as a cheap step of it. Past this many, and four for
 * each predicted entity and state, a whole re-run is the better bet. */
enum { CHANGE_BUDGET = 2048 };

pd_changes pd_changes_make(pd_arena *arena, uint32_t entities)
{
    return (pd_changes){.entities = pd_table_make(arena, entities, sizeof(pd_box))};
}

void pd_changes_begin(pred_client *client, pred_tick from)
{
    pd_changes *changes = &client->reconciler.changes;
    const pd_record *first = pd_records_at(&client->records, from + 1);
    changes->since = first ? first->read_serial : 0;
    changes->known = false;
}

static void note_change(pred_client *client, pd_world *worlds[2], pred_entity entity)
{
    pd_changes *changes = &client->reconciler.changes;
    bool is_new = !pd_table_has(&changes->entities, entity);
    pd_box *box = pd_table_put(&changes->entities, entity);
    if (!box) {
        changes->everywhere = true;
        return;
    }
    if (is_new)
        *box = pd_box_empty();
    if (pd_table_has(&client->reconciler.chosen, entity))
        return;
    for (size_t i = 0; i < 2; i++) {
        pd_body body = pd_world_body(worlds[i], entity);
        if (body.shape)
            *box = pd_box_join(*box, pd_box_at(body.position));
        else
            changes->everywhere |= pd_table_has(&worlds[i]->roster, entity);
    }
}

/* `hidden` says that systems never see the predicted set's rows of this table. */
static void compare_tables(pred_client *client, pd_world *worlds[2], const pd_table *a,
                           const pd_table *b, bool hidden, int64_t *budget)
{
    pd_table *chosen = &client->reconciler.chosen;
    if (a->version == b->version || (hidden && pd_table_same_ids(&worlds[0]->roster, chosen) &&
                                     pd_table_same_ids(&worlds[1]->roster, chosen)))
        return;
    for (pd_run run = {0}; pd_run_next(a, b, &run);) {
        for (uint32_t i = 0; *budget > 0; i++, --*budget) {
            i = run.side == PD_IN_BOTH ? pd_run_differs(a, b, &run, i) : i;
            if (i >= run.count)
                break;
            pred_entity entity = run.side == PD_ONLY_B ? b->ids[run.b + i] : a->ids[run.a + i];
            if (!hidden || !pd_table_has(chosen, entity))
                note_change(client, worlds, entity);
        }
    }
}

pd_changes *pd_changes_find(pred_client *client)
{
    pd_changes *changes = &client->reconciler.changes;
    const pd_states *states = &client->states;
    uint64_t read = client->step.outside_reads & ~client->schema.local;
    if (changes->known)
        return changes;
    changes->known = true;
    pd_table_clear(&changes->entities);
    uint32_t first = states->count - 1;
    while (first > 0 && states->kept[first]->serial > changes->since)
        first--;
    changes->everywhere = read && states->kept[first]->serial > changes->since;
    int64_t budget =
        CHANGE_BUDGET + 4 * (int64_t)client->reconciler.chosen.count * (states->count - first);
    for (uint32_t i = first + 1; read && i < states->count && !changes->everywhere; i++) {
        pd_world *worlds[2] = {&states->kept[i - 1]->world, &states->kept[i]->world};
        compare_tables(client, worlds, &worlds[0]->roster, &worlds[1]->roster, true, &budget);
        PD_EACH_BIT (trait, read)
            compare_tables(client, worlds, &worlds[0]->tables[trait], &worlds[1]->tables[trait],
                           (client->schema.predicted & pd_bit(trait)) != 0, &budget);
        changes->everywhere |= budget <= 0;
    }
    return changes;
}

bool pd_changes_near(const pd_changes *changes, pd_box box, float reach)
{
    const pd_box *boxes = (const pd_box *)changes->entities.rows;
    for (uint32_t row = 0; row < changes->entities.count; row++)
        if (!(pd_box_gap(boxes[row], box) > reach))
            return true;
    return changes->everywhere;
}
