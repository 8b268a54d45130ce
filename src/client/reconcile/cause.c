/* Finding out why a state differs from its record. */
#include "base/maths.h"
#include "client/client.h"

#include <string.h>

enum { MAX_SUSPECTS = 8 };

/* The entities that differ, as the room has them. */
typedef struct suspects {
    pred_entity entities[MAX_SUSPECTS];
    pd_box places[MAX_SUSPECTS];
    uint32_t count;
} suspects;

static void suspect(suspects *list, pd_world *recorded, pd_world *actual, pred_entity entity)
{
    if (!entity || list->count == MAX_SUSPECTS)
        return;
    pd_box place = pd_box_empty();
    pd_world *worlds[] = {recorded, actual};
    for (size_t i = 0; i < 2; i++) {
        pd_body body = pd_world_body(worlds[i], entity);
        place = body.shape ? pd_box_join(place, pd_box_at(body.position)) : place;
    }
    list->entities[list->count] = entity;
    list->places[list->count++] = place;
}

static suspects list_suspects(const pd_schema *schema, pd_world *recorded, pd_state *state,
                              pred_entity first)
{
    suspects list = {.count = 0};
    suspect(&list, recorded, &state->world, first);
    PD_EACH_BIT (trait, schema->predicted) {
        const pd_table *a = &recorded->tables[trait];
        const pd_table *b = &state->world.tables[trait];
        for (pd_run run = {0}; pd_run_next(a, b, &run);)
            for (uint32_t i = 0; run.side == PD_IN_BOTH && list.count < MAX_SUSPECTS &&
                                 (i = pd_run_differs(a, b, &run, i)) < run.count;
                 i++)
                if (pd_state_is_fresh(state, a->ids[run.a + i]))
                    suspect(&list, recorded, &state->world, a->ids[run.a + i]);
    }
    return list;
}

static bool differs_between(pd_world *then, pd_world *now, pred_entity entity, uint64_t traits)
{
    PD_EACH_BIT (trait, traits) {
        const void *a = pd_world_get(then, entity, trait);
        const void *b = pd_world_get(now, entity, trait);
        if (!a != !b || (a && memcmp(a, b, now->tables[trait].size) != 0))
            return true;
    }
    return false;
}

/* Whether something in `world` that the record did not predict, and that is near a suspect, is not
 * the same in `other`. */
static bool changed_nearby(pred_client *client, pd_world *recorded, pd_world *world,
                           pd_world *other, const suspects *list)
{
    uint64_t read = client->step.outside_reads;
    for (uint32_t row = 0; row < world->roster.count; row++) {
        pred_entity entity = world->roster.ids[row];
        bool predicted = pd_table_has(&recorded->roster, entity) ||
                         pd_table_has(&client->reconciler.was_chosen, entity);
        pd_body body = pd_world_body(world, entity);
        bool near = !body.shape;
        for (uint32_t i = 0; i < list->count; i++)
            near |= entity == list->entities[i] ||
                    pd_box_gap(pd_box_at(body.position), list->places[i]) <=
                        client->config.contact_distance_m;
        uint64_t traits = predicted    ? read & client->schema.streamed
                          : body.shape ? world->traits
                                       : read;
        if (near && differs_between(world, other, entity, traits))
            return true;
    }
    return false;
}

static bool had_contact(pred_client *client, pd_record *record, pd_state *state, pred_entity first)
{
    const pd_states *states = &client->states;
    bool all_predicted = record->world.roster.count == state->world.roster.count &&
                         client->reconciler.was_chosen.count == state->world.roster.count;
    if (all_predicted && !(client->step.outside_reads & client->schema.streamed))
        return false;
    /* The first tick to go wrong came after the last judged one, and read no older state. */
    const pd_record *judged = pd_records_at(&client->records, client->reconciler.judged_tick);
    uint64_t serial = PD_MIN(record->read_serial, judged ? judged->read_serial : UINT64_MAX);
    uint32_t index = states->count - 1;
    while (index > 0 && states->kept[index]->serial > serial)
        index--;
    pd_world *read = &states->kept[index]->world;
    suspects list = list_suspects(&client->schema, &record->world, state, first);
    return changed_nearby(client, &record->world, &state->world, read, &list) ||
           changed_nearby(client, &record->world, read, &state->world, &list);
}

/* A command that is past its limit with no verdict is sure to be refused. */
static bool has_overdue_command(const pred_client *client, pred_tick tick)
{
    const pd_commands *commands = &client->commands;
    for (uint32_t id = commands->unanswered; id != commands->unstamped; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        if (!kept->answered && kept->runs <= tick && kept->runs > client->reconciler.restored_tick)
            return true;
    }
    return false;
}

pred_cause pd_explain(pred_client *client, pd_record *record, pd_state *state,
                      const pd_finding *finding, bool thorough)
{
    const pd_reconciler *reconciler = &client->reconciler;
    if (reconciler->demanded && reconciler->demand_cause != PRED_CAUSE_LATE_INPUT)
        return reconciler->demand_cause;
    if (finding->deliberate && !finding->mispredicted)
        return finding->deliberate_cause;
    if (has_overdue_command(client, state->tick))
        return PRED_CAUSE_COMMAND_REFUSED;
    bool missed = client->missed_tick > reconciler->judged_tick ||
                  (state->input_tick && state->input_tick < state->tick);
    if (reconciler->demanded || missed || finding->peer_differs || client->relays.revised)
        return PRED_CAUSE_LATE_INPUT;
    if (finding->deliberate)
        return finding->deliberate_cause;
    if (reconciler->drifts_since && finding->mispredicted &&
        reconciler->drift_cause != PRED_CAUSE_UNEXPLAINED)
        return reconciler->drift_cause;
    bool contact = thorough && record && had_contact(client, record, state, finding->first.entity);
    return contact ? PRED_CAUSE_CONTACT : PRED_CAUSE_UNEXPLAINED;
}
