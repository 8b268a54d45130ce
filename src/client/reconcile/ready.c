#include "client/reconcile/ready.h"

static bool is_complete(pd_predictor *predictor, const pd_picture *actual)
{
    const pd_ledger *ledger = predictor->ledger;
    pd_table *roster = &actual->world->roster;
    const pd_role *roles = pd_table_row(roster, 0);
    for (uint32_t row = 0;
         !actual->state->all_fresh && (row = pd_roster_next_role(roster, row)) < roster->count;
         row++)
        if (roles[row].owner == ledger->session.player &&
            !pd_picture_is_fresh(actual, roster->ids[row]))
            return false;
    /* A spawn that the room has not named yet may be in a part that is missing. */
    pd_record *record = pd_records_at(&ledger->records, actual->state->tick);
    if (!record || pd_state_has_all_parts(actual->state))
        return true;
    const pd_table *recorded = &record->world.roster;
    for (uint32_t row = pd_table_seek(recorded, PD_SPAWNED); row < recorded->count; row++)
        if (!pd_table_has(roster, recorded->ids[row]) &&
            !pd_table_has(&predictor->choice.chosen, recorded->ids[row]))
            return false;
    return true;
}

/* Whether a press or command at or before the state may yet run on a later tick. Judging would
 * undo it only to redo it. `since` is where the waiting began: a steady stream of late actions must
 * not keep every state from being judged. */
static bool must_wait(const pd_ledger *ledger, const pd_state *state, pred_tick since)
{
    const pd_schema *schema = &ledger->schema;
    const pd_commands *commands = &ledger->commands;
    for (uint32_t id = commands->unanswered; id != commands->unscheduled; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        pred_tick tick = kept->command.tick;
        if (!kept->answered && tick <= state->tick &&
            pd_ledger_gap(ledger, state->tick, PD_MIN(tick, since)) <
                schema->commands[kept->command.type].late_ticks)
            return true;
    }
    if (!(ledger->session.duties & PRED_DUTY_LATE_PRESSES) || pd_ledger_in_sequence(ledger) ||
        state->input_tick >= state->tick || state->tick >= since + schema->late_ticks)
        return false;
    pred_tick in_time = pd_tick_back(state->tick, schema->late_ticks);
    return pd_inputs_first_press(&ledger->inputs, PD_MAX(state->input_tick, in_time),
                                 state->tick) != 0;
}

bool pd_ready_state(pd_readiness *readiness, pd_predictor *predictor, pd_picture *ready)
{
    pd_ledger *ledger = predictor->ledger;
    pd_states *states = &ledger->states;
    bool waited = false;
    for (uint64_t number = states->newest; number >= states->oldest; number--) {
        pd_state *state = pd_states_at(states, number);
        if (state->serial <= ledger->progress.judged_serial)
            break;
        if (state->tick > predictor->tick || !(state->parts & pd_bit(0)) || state->thinned ||
            state->incomplete_at == state->serial)
            continue;
        pred_tick since = readiness->waits_since ? readiness->waits_since : state->tick;
        if (must_wait(ledger, state, since)) {
            readiness->waits_since = since;
            waited = true;
            continue;
        }
        *ready = pd_states_picture(states, state, &readiness->easel);
        if (is_complete(predictor, ready)) {
            readiness->waits_since = waited ? since : 0;
            return true;
        }
        state->incomplete_at = state->serial;
    }
    return false;
}
