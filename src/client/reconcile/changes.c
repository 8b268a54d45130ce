#include "client/reconcile/changes.h"

#include "client/client.h"
#include "world/field.h"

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

static void list_change(pd_changes *changes, pred_entity entity, pd_box place)
{
    bool is_new = !pd_table_has(&changes->entities, entity);
    pd_box *box = pd_table_put(&changes->entities, entity);
    if (box)
        *box = is_new ? place : pd_box_join(*box, place);
    else
        changes->everywhere = true;
}

/* Lists an entity as one of the room's states has it, with all that it refers to. */
static void note_change(pred_client *client, pd_world *world, pred_entity entity)
{
    pd_changes *changes = &client->reconciler.changes;
    if (!pd_table_has(&world->roster, entity))
        return;
    bool chosen = pd_table_has(&client->reconciler.chosen, entity);
    pd_body body = chosen ? (pd_body){0} : pd_world_body(world, entity);
    list_change(changes, entity, body.shape ? pd_box_at(body.position) : pd_box_empty());
    changes->everywhere |= !chosen && !body.shape;
    PD_EACH_BIT (trait, client->schema.referring & client->step.outside_reads & world->traits) {
        const void *row = pd_world_get(world, entity, trait);
        pred_entity other;
        for (pd_references walk = {.layout = client->schema.traits[trait].layout};
             row && pd_references_next(&walk, row, &other);)
            if (other)
                list_change(changes, other, pd_box_empty());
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
        for (uint32_t i = 0; *budget > 0 && (i = pd_run_next_change(a, b, &run, i)) < run.count;
             i++, --*budget) {
            pred_entity entity = pd_run_entity(a, b, &run, i);
            if (hidden && pd_table_has(chosen, entity))
                continue;
            note_change(client, worlds[0], entity);
            note_change(client, worlds[1], entity);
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
    changes->everywhere = states->kept[first]->serial > changes->since;
    int64_t budget =
        CHANGE_BUDGET + 4 * (int64_t)client->reconciler.chosen.count * (states->count - first);
    for (uint32_t i = first + 1; i < states->count && !changes->everywhere; i++) {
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
