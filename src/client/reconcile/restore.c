/* Writing the room's state into the predicted set. */
#include "base/maths.h"
#include "client/client.h"
#include "world/field.h"

#include <string.h>

static void note_changed(pred_client *client, pred_entity entity)
{
    if (client->config.hooks.settle)
        pd_table_put(&client->reconciler.changed, entity);
}

/* Takes away first and adds afterwards, so that a full world still fits. */
static void restore_structure(pred_client *client, pd_world *world, pd_state *state)
{
    pd_table *chosen = &client->reconciler.chosen;
    uint64_t predicted = client->schema.predicted;
    for (uint32_t row = world->roster.count; row-- > 0;) {
        pred_entity entity = world->roster.ids[row];
        if (!pd_table_has(chosen, entity))
            pd_world_remove(world, entity, PRED_WHOLE_ENTITY);
        else if (pd_state_is_fresh(state, entity))
            PD_EACH_BIT (trait, predicted)
                if (!pd_world_get(&state->world, entity, trait) &&
                    pd_world_remove(world, entity, trait))
                    note_changed(client, entity);
    }
    for (uint32_t row = 0; row < chosen->count; row++) {
        pred_entity entity = chosen->ids[row];
        if (!pd_state_is_fresh(state, entity))
            continue;
        const pd_role *role = pd_world_role(&state->world, entity);
        pd_world_set_role(world, &(pred_role){entity, role->owner, role->flags});
        PD_EACH_BIT (trait, predicted) {
            const void *value = pd_world_get(&state->world, entity, trait);
            if (!value || pd_world_get(world, entity, trait))
                continue;
            /* Bytes that the description leaves out start as zeros, whatever the message held. */
            uint8_t described[PRED_MAX_TRAIT_SIZE];
            memset(described, 0, world->tables[trait].size);
            pd_layout_take(client->schema.traits[trait].layout, value, described);
            pd_world_set(world, entity, trait, described);
            note_changed(client, entity);
        }
    }
    /* Equal stamps make the next comparisons of ids free. */
    pd_table_stamp(chosen, &client->store.stamps);
    pd_table_inherit(&world->roster, chosen);
    pd_table_inherit(&world->roster, &state->world.roster);
    PD_EACH_BIT (trait, predicted)
        pd_table_inherit(&world->tables[trait], &state->world.tables[trait]);
}

static void restore_row(pred_client *client, pd_world *world, uint32_t trait, uint32_t row,
                        const uint8_t *value, pd_restoring what)
{
    const pd_shape *shape = &client->schema.traits[trait];
    pd_table *table = &world->tables[trait];
    uint8_t *target = pd_table_row(table, row);
    if (!shape->dense &&
        pd_compare_row(shape->layout, &client->reconciler.tolerances, target, value).likeness ==
            PD_SAME)
        return;
    if (what == PD_RESTORE_SEEDS)
        pd_selective_seed(client, world, table->ids[row]);
    else if (world != &client->world &&
             client->reconciler.restoring->tick >= pd_view_first_drawn(client))
        pd_smoothing_hold(client, table->ids[row], PD_CLOSE_BY_SIZE);
    pd_smoothing_backdate(client, client->reconciler.restoring->tick, table->ids[row], trait,
                          value);
    note_changed(client, table->ids[row]);
    if (shape->dense)
        memcpy(target, value, shape->size);
    else
        pd_layout_take(shape->layout, value, target);
    table->version = 0;
}

static void restore_values(pred_client *client, pd_world *world, pd_state *state, pd_restoring what)
{
    PD_EACH_BIT (trait, client->schema.predicted) {
        const pd_table *a = &world->tables[trait];
        const pd_table *b = &state->world.tables[trait];
        pd_row_span span = what == PD_RESTORE_ALL ? (pd_row_span){0, a->count}
                                                  : client->reconciler.differing[trait];
        for (pd_run run = {0};
             span.first < span.end && pd_run_next(a, b, &run) && run.a < span.end;) {
            pd_run part = run;
            part.count = run.side == PD_IN_BOTH ? PD_MIN(run.count, span.end - run.a) : 0;
            for (uint32_t i = span.first > run.a ? span.first - run.a : 0;
                 (i = pd_run_differs(a, b, &part, i)) < part.count; i++)
                if (pd_state_is_fresh(state, a->ids[run.a + i]))
                    restore_row(client, world, trait, run.a + i, pd_table_row(b, run.b + i), what);
        }
    }
}

static void settle_changed(pred_client *client, pd_world *world, pred_tick tick)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pd_table *changed = &reconciler->changed;
    for (uint32_t row = 0; row < changed->count; row++) {
        uint32_t depth = 0;
        for (pred_entity base = pd_world_base(world, changed->ids[row]);
             base && depth < PD_DEEPEST_RIDER; base = pd_world_base(world, base))
            depth++;
        reconciler->ranking[row] = (pd_ranked){depth, row};
    }
    pd_sort(reconciler->ranking, changed->count);
    for (uint32_t i = 0; i < changed->count; i++)
        reconciler->settling[i] = changed->ids[reconciler->ranking[i].index];
    pd_client_aim_step(client, world, tick, true);
    pd_edits_begin(&client->step.edits);
    client->config.hooks.settle(&client->step, reconciler->settling, changed->count,
                                client->config.user);
    pd_edits_apply(&client->step);
}

void pd_restore(pred_client *client, pd_world *world, pd_state *state, pd_restoring what)
{
    pd_reconciler *reconciler = &client->reconciler;
    pd_table_clear(&reconciler->changed);
    if (what == PD_RESTORE_ALL)
        restore_structure(client, world, state);
    reconciler->restoring = state;
    if (world == &client->world)
        pd_residents_follow(client);
    restore_values(client, world, state, what);
    reconciler->restoring = NULL;
    if (reconciler->changed.count)
        settle_changed(client, world, state->tick);
}
