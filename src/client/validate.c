/* The invariants of a whole client, asserted after each call that changes it. */
#include "client/client.h"
#include "world/audit.h"

#ifdef PD_CHECKS

static void validate_commands(const pd_commands *commands)
{
    PD_ASSERT(commands->first <= commands->unanswered);
    PD_ASSERT(commands->unanswered <= commands->unstamped);
    PD_ASSERT(commands->unsent <= commands->unstamped);
    PD_ASSERT(commands->unstamped <= commands->next);
    PD_ASSERT(commands->next - commands->unanswered <= PRED_MAX_PENDING_COMMANDS);
    PD_ASSERT(commands->next - commands->first <= PD_KEPT_COMMANDS);
    for (uint32_t id = commands->first; id != commands->next; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        PD_ASSERT(kept->command.id == id);
        PD_ASSERT(kept->answered || id >= commands->unanswered);
    }
}

static void validate_inputs(const pred_client *client)
{
    const pd_inputs *inputs = &client->inputs;
    PD_ASSERT(client->tick <= inputs->newest);
    PD_ASSERT(inputs->taken <= inputs->newest && inputs->received <= inputs->newest);
    for (uint32_t press = 0; press < client->schema.press_count; press++)
        PD_ASSERT((inputs->press_counts[press] > 0) == (inputs->waiting >> press & 1));
}

static void validate_records(pd_audit *audit, const pd_records *records)
{
    uint32_t in_use = 0;
    PD_ASSERT(records->first <= records->end && records->end - records->first <= records->capacity);
    for (pred_tick tick = records->first; tick < records->end; tick++) {
        const pd_record *record = pd_records_at(records, tick);
        if (record) {
            pd_audit_world(audit, &record->world);
            in_use++;
        }
    }
    PD_ASSERT(in_use + records->spare_count == records->capacity);
}

static void validate_states(pd_audit *audit, const pd_states *states)
{
    PD_ASSERT(states->count <= states->capacity);
    for (uint32_t i = 1; i < states->count; i++) {
        const pd_state *earlier = states->kept[i - 1];
        const pd_state *state = states->kept[i];
        PD_ASSERT(earlier->stamp < state->stamp && earlier->tick <= state->tick);
        PD_ASSERT(earlier->serial < state->serial);
    }
    /* The others were checked when they were the newest, and have not changed. */
    for (uint32_t i = states->count - PD_MIN(states->count, 2U); i < states->count; i++)
        pd_audit_world(audit, &states->kept[i]->world);
    pd_audit_table(audit, &states->aliases);
}

void pd_client_validate(const pred_client *client)
{
    pd_audit audit = {0};
    validate_commands(&client->commands);
    validate_inputs(client);
    pd_audit_world(&audit, &client->world);
    validate_records(&audit, &client->records);
    validate_states(&audit, &client->states);
    pd_audit_table(&audit, &client->reconciler.chosen);
    pd_audit_table(&audit, &client->reconciler.was_chosen);
    pd_audit_table(&audit, &client->view.residents);
    pd_audit_table(&audit, &client->view.present);
    PD_ASSERT(pd_table_same_ids(&client->view.present, &client->world.roster));
    PD_ASSERT(client->view.timeline.shown < PD_MAX(client->states.count, 1U));
    PD_ASSERT(client->view.effects.count <= client->view.effects.capacity);
}

#endif
