/* What the player does, on its way in from the host and out to the room. */
#include "base/error.h"
#include "client/client.h"

pred_result pred_client_set_input(pred_client *client, const void *input)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!input)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "input is null");
    pd_inputs_set(&client->inputs, input);
    return pd_client_done(client, (pd_call){PD_CALL_SET_INPUT, .data = input});
}

pred_result pred_client_release_input(pred_client *client)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    pd_inputs_release(&client->inputs);
    return pd_client_done(client, (pd_call){.kind = PD_CALL_RELEASE_INPUT});
}

pred_result pred_client_command(pred_client *client, uint32_t type, pred_entity entity,
                                const void *payload, uint32_t *id)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (type >= client->schema.game.command_type_count)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "there is no command type %u", type);
    const pred_command_type *described = &client->schema.game.command_types[type];
    const char *name = described->layout.name;
    if (described->layout.size && !payload)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "command %s needs a payload", name);
    if (!client->clock.running)
        return pd_fail(&client->error, PRED_ERROR_NOT_READY, "no state has started the clock");
    if (entity && !pd_resident_of(client, entity))
        return pd_fail(&client->error, PRED_ERROR_NOT_FOUND, "command %s names no known entity",
                       name);

    pred_command command = {
        .entity = entity, .payload = payload, .type = type, .player = client->player};
    if (described->flags & PRED_COMMAND_REWINDS)
        command.seen = pd_timeline_moment(client);
    result = pd_commands_make(&client->commands, &command, client->inputs.newest + 1);
    if (result != PRED_OK)
        return pd_fail(&client->error, result, "command %s %s", name,
                       result == PRED_ERROR_RATE ? "is over its rate"
                                                 : "must wait: too many have no verdict yet");
    if (id)
        *id = command.id;
    return pd_client_done(client, (pd_call){PD_CALL_COMMAND, type, entity, command.payload});
}

bool pred_client_take_actions(pred_client *client, pred_delivery delivery, pred_actions *actions)
{
    if (pd_client_enter(client) != PRED_OK || !actions)
        return false;
    *actions = (pred_actions){0};
    if (!client->clock.running)
        return false;
    actions->state_tick = pd_states_newest(&client->states)->tick;
    if (client->inputs.taken == client->inputs.newest)
        return false;
    pd_inputs_take(&client->inputs, delivery, client->config.repeated_inputs, actions);
    pd_commands_take(&client->commands, delivery, actions);
    pd_client_done(client, (pd_call){PD_CALL_TAKE_ACTIONS, .number = delivery});
    return actions->input_count > 0 || actions->command_count > 0;
}

void pd_client_answer(pred_client *client, pred_verdict verdict)
{
    const pd_kept_command *kept = pd_commands_answer(&client->commands, &verdict);
    if (!kept)
        return;
    pd_client_raise(client, &(pred_event){.kind = PRED_EVENT_VERDICT,
                                          .tick = verdict.tick,
                                          .entity = kept->command.entity,
                                          .verdict = verdict});
    /* A re-run from its tick or later has already left it out. */
    bool undone = kept->command.tick <= client->reconciler.restored_tick;
    bool foreseen = kept->refused_here && verdict.reason >= PRED_REASON_GAME &&
                    verdict.tick == kept->command.tick;
    if (verdict.outcome == PRED_MOVED)
        pd_reconciler_demand(client, PRED_CAUSE_COMMAND_MOVED);
    else if (verdict.outcome == PRED_REFUSED && !undone && !foreseen)
        pd_reconciler_demand(client, PRED_CAUSE_COMMAND_REFUSED);
}

pred_result pred_client_verdict(pred_client *client, uint32_t type, uint32_t age,
                                pred_verdict *verdict)
{
    if (!client || !verdict || type >= client->schema.game.command_type_count)
        return PRED_ERROR_ARGUMENT;
    const pd_command_log *log = &client->commands.logs[type];
    if (age >= PD_KEPT_VERDICTS || age >= log->verdict_count)
        return PRED_ERROR_NOT_FOUND;
    *verdict = log->verdicts[(log->verdict_count - 1 - age) % PD_KEPT_VERDICTS];
    return PRED_OK;
}
