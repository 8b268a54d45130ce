/* Letting a recorder listen, from the start or from the middle. */
#include "client/client.h"

static void tell_tap(pred_client *client, pd_call call)
{
    if (client->tap.hear)
        client->tap.hear(client, &call, client->tap.user);
}

static void tell_tap_of_event(const pred_event *event, void *listener)
{
    tell_tap(listener, (pd_call){PD_CALL_EVENT, .data = event});
}

pred_result pd_client_tap(pred_client *client, pd_tap tap)
{
    if (tap.hear && (client->tap.hear || client->in_callback))
        return client->in_callback ? PRED_ERROR_BUSY : PRED_ERROR_ARGUMENT;
    client->tap = tap;
    client->ledger.events.listen = tap.hear ? tell_tap_of_event : NULL;
    client->ledger.events.listener = client;
    return PRED_OK;
}

bool pd_client_is_new(const pred_client *client)
{
    return !client->used;
}

double pd_client_now_s(const pred_client *client)
{
    return client->now_s;
}

static void retell_world(pred_client *client, pred_role *roles, pd_tap to)
{
    pd_states *states = &client->ledger.states;
    const pd_state *newest = pd_states_newest(states);
    const pd_table *roster = &states->world.roster;
    pred_column columns[PRED_MAX_TRAITS];
    pred_state state = {.tick = newest->tick,
                        .time_ns = client->intake.time_ns,
                        .roles = roles,
                        .columns = columns,
                        .role_count = roster->count,
                        .omitted = PRED_OMITTED_GONE};
    /* It passes for an earlier one, or its parts that are yet to come would look like repeats. */
    if (!pd_state_has_all_parts(newest) && pd_ledger_in_sequence(&client->ledger))
        state.time_ns -= state.time_ns > 1;
    else if (!pd_state_has_all_parts(newest))
        state.tick = pd_tick_back(state.tick, 1);
    for (uint32_t row = 0; row < roster->count; row++) {
        const pd_role *role = pd_table_row(roster, row);
        roles[row] = (pred_role){roster->ids[row], role->owner, role->flags};
    }
    PD_EACH_BIT (trait, states->world.traits) {
        const pd_table *table = &states->world.tables[trait];
        columns[state.column_count++] =
            (pred_column){table->ids, table->rows, table->count, trait, table->size};
    }
    to.hear(client, &(pd_call){PD_CALL_STATE, .data = &state}, to.user);
    for (uint32_t row = 0; row < states->aliases.count; row++)
        to.hear(client,
                &(pd_call){PD_CALL_ALIAS, .entity = states->aliases.ids[row],
                           pd_table_row(&states->aliases, row)},
                to.user);
}

void pd_client_retell(pred_client *client, pred_role *roles, pd_tap to)
{
    const pd_ledger *ledger = &client->ledger;
    if (!ledger->session.player)
        return;
    to.hear(client, &(pd_call){PD_CALL_JOIN, .data = &client->joined}, to.user);
    if (!pd_states_any(&ledger->states))
        return;
    retell_world(client, roles, to);
    to.hear(client, &(pd_call){PD_CALL_ADVANCE, .number = client->stopwatch.host_ns}, to.user);
    /* In sequence mode a state is taken only once its input has been stepped, its own too. */
    const float usual_length = 0;
    for (pred_tick tick = pd_states_newest(&ledger->states)->tick;
         pd_ledger_in_sequence(ledger) && tick <= ledger->inputs.newest; tick++)
        to.hear(client, &(pd_call){PD_CALL_STEP, .data = &usual_length}, to.user);
}
