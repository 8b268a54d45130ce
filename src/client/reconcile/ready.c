/* Which state is ready to be judged. */
#include "base/maths.h"
#include "client/client.h"

static bool is_complete(pred_client *client, pd_state *state)
{
    if (!(state->parts & 1))
        return false;
    const pd_table *roster = &state->world.roster;
    for (uint32_t row = 0; !state->all_fresh && row < roster->count; row++)
        if (((const pd_role *)pd_table_row(roster, row))->owner == client->player &&
            !pd_table_has(&state->fresh, roster->ids[row]))
            return false;
    /* A spawn that the room has not named yet may be in a part that is missing. */
    pd_record *record = pd_records_at(&client->records, state->tick);
    if (!record || pd_state_has_all_parts(state))
        return true;
    const pd_table *recorded = &record->world.roster;
    for (uint32_t row = pd_table_seek(recorded, 0, PD_SPAWNED); row < recorded->count; row++)
        if (!pd_table_has(&state->world.roster, recorded->ids[row]) &&
            !pd_table_has(&client->reconciler.chosen, recorded->ids[row]))
            return false;
    return true;
}

/* Whether a press or command at or before the state may yet run on a later tick. Judging would
 * undo it only to redo it. `since` is where the waiting began: a steady stream of late actions must
 * not keep every state from being judged. */
static bool must_wait(const pred_client *client, const pd_state *state, pred_tick since)
{
    const pd_schema *schema = &client->schema;
    const pd_commands *commands = &client->commands;
    for (uint32_t id = commands->unanswered; id != commands->unstamped; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        pred_tick tick = kept->command.tick;
        if (!kept->answered && tick <= state->tick &&
            state->tick < PD_MIN(tick, since) + schema->commands[kept->command.type].late_ticks)
            return true;
    }
    if (!(client->duties & PRED_DUTY_LATE_PRESSES) || pd_client_in_sequence(client) ||
        state->input_tick >= state->tick || state->tick >= since + schema->late_ticks)
        return false;
    pred_tick in_time = pd_tick_back(state->tick, schema->late_ticks);
    return pd_inputs_first_press(&client->inputs, PD_MAX(state->input_tick, in_time),
                                 state->tick) != 0;
}

pd_state *pd_state_to_judge(pred_client *client)
{
    pd_reconciler *reconciler = &client->reconciler;
    bool waited = false;
    for (uint32_t i = client->states.count; i-- > 0;) {
        pd_state *state = client->states.kept[i];
        if (state->serial <= reconciler->judged_serial)
            break;
        if (state->tick > client->tick || !is_complete(client, state))
            continue;
        pred_tick since = reconciler->waits_since ? reconciler->waits_since : state->tick;
        if (!must_wait(client, state, since)) {
            reconciler->waits_since = waited ? since : 0;
            return state;
        }
        reconciler->waits_since = since;
        waited = true;
    }
    return NULL;
}
