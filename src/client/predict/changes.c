#include "client/predict/changes.h"

/* Listing a changed row costs about as much as a cheap step of it. Past this many, and a few for
 * each predicted entity and state, a whole re-run is the better bet. */
enum { CHANGE_BUDGET = 2048, CHANGES_PER_STEP = 4 };

pd_changes pd_changes_make(pd_arena *arena, pd_ledger *ledger)
{
    uint32_t most = CHANGE_BUDGET + CHANGES_PER_STEP * pd_ledger_most_predicted(ledger);
    most = PD_MIN(most, ledger->schema.game.max_entities);
    return (pd_changes){&ledger->states, .entities = pd_table_make(arena, most, sizeof(pd_box))};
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
static void note_change(pd_changes *changes, const pred_step *step, uint64_t state,
                        pred_entity entity)
{
    const pd_source source = pd_states_source(changes->states, state);
    if (!source.get(&source, entity, PRED_WHOLE_ENTITY))
        return;
    bool chosen = pd_table_has(step->predicted, entity);
    pd_body body = chosen ? (pd_body){0} : pd_source_body(&source, entity);
    list_change(changes, entity, body.shape ? pd_box_at(body.position) : pd_box_empty());
    changes->everywhere |= !chosen && !body.shape;
    PD_EACH_BIT (trait, step->schema->referring & step->outside_reads & source.traits) {
        const void *row = source.get(&source, entity, trait);
        pred_entity other;
        for (pd_references walk = {.layout = step->schema->traits[trait].layout};
             row && pd_references_next(&walk, row, &other);)
            if (other)
                list_change(changes, other, pd_box_empty());
    }
}

/* Notes both ends of each change that a table has had since a state. */
static void follow_trail(pd_changes *changes, const pred_step *step, uint32_t trait, uint64_t since,
                         int64_t *budget)
{
    const pd_trail *trail = pd_states_trail(changes->states, trait);
    pd_table *table = pd_world_table(&changes->states->world, trait);
    /* Systems never see the room's copy of what prediction has replaced. */
    bool hidden = trait == PRED_WHOLE_ENTITY || step->schema->predicted & pd_bit(trait);
    for (uint32_t row = 0; *budget > 0 && row < trail->latest.count; row++) {
        pred_entity entity = trail->latest.ids[row];
        pd_change it = pd_trail_change(trail, row);
        if (it.state <= since || (hidden && pd_table_has(step->predicted, entity)))
            continue;
        for (const void *after = pd_table_get(table, entity); it.state > since;
             it = pd_trail_earlier(trail, it)) {
            const void *before = pd_trail_before(trail, it);
            if (!before || !after || !pd_same_row(before, after, trail->size)) {
                note_change(changes, step, it.state - 1, entity);
                note_change(changes, step, it.state, entity);
                --*budget;
            }
            after = before;
        }
    }
}

const pd_changes *pd_changes_find(pd_changes *changes, const pred_step *step)
{
    if (changes->known)
        return changes;
    changes->known = true;
    pd_table_clear(&changes->entities);
    const pd_state *first = pd_states_by_serial(changes->states, changes->since);
    changes->everywhere =
        first->serial > changes->since || first->number <= changes->states->last_thinned;
    int64_t states = (int64_t)(changes->states->newest - first->number) + 1;
    int64_t budget = changes->everywhere
                         ? 0
                         : CHANGE_BUDGET + CHANGES_PER_STEP * states * step->predicted->count;
    follow_trail(changes, step, PRED_WHOLE_ENTITY, first->number, &budget);
    /* A trait's trail is the slower to walk, and with everybody predicted has nothing to show. */
    bool all_hidden = pd_table_same_ids(&changes->states->world.roster, step->predicted) &&
                      !changes->entities.count;
    PD_EACH_BIT (trait, step->outside_reads &
                            (all_hidden ? step->schema->streamed : changes->states->world.traits))
        follow_trail(changes, step, trait, first->number, &budget);
    changes->everywhere |= budget <= 0;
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
