/* The room's states and reports, on their way in. */
#include "base/error.h"
#include "base/maths.h"
#include "base/traffic.h"
#include "client/client.h"

/* If only far-off states come for this long, it is the client that is far off. */
#define FAR_PATIENCE_S 1.0

static pred_result enter_intake(pred_client *client, const void *message)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!message)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "the message is null");
    if (!client->player)
        return pd_fail(&client->error, PRED_ERROR_NOT_READY, "the client has not joined");
    return PRED_OK;
}

static pred_result drop_message(pred_client *client, const char *what, pred_drop drop)
{
    static const char *const whys[] = {
        [PRED_DROP_MALFORMED] =
            "it has an unknown trait, a wrong size, or a bad id, index or count",
        [PRED_DROP_OLD] = "it is doubled, or older than the newest",
        [PRED_DROP_FAR] = "it is far from the present",
        [PRED_DROP_OVERSIZED] = "it is over max_entities or a trait's capacity",
    };
    client->stats.traffic.drops[drop]++;
    return pd_fail(&client->error, PRED_ERROR_MESSAGE, "dropped a %s: %s", what, whys[drop]);
}

static double waited_ticks(const pred_client *client, int64_t waited_ns)
{
    return pd_clamp((double)waited_ns * 1e-9, 0, 3600) * client->schema.game.tick_rate_hz;
}

/* How far past the newest state the room can be by now. */
static double ticks_in_reach(const pred_client *client)
{
    return client->spans.history +
           2 * (client->now_s - client->state_heard_s) * client->schema.game.tick_rate_hz;
}

static uint64_t stamp_of(const pred_client *client, const pred_state *message)
{
    if (!pd_client_in_sequence(client))
        return message->tick;
    if (message->time_ns)
        return (uint64_t)message->time_ns;
    /* Without the server's time, states are placed as they arrive. */
    const pd_state *newest = pd_states_newest(&client->states);
    uint64_t now = (uint64_t)(client->now_s * 1e9);
    if (newest && newest->tick == message->tick && message->part < newest->part_count &&
        !(newest->parts & pd_bit(message->part)))
        return newest->stamp;
    return newest ? PD_MAX(now, newest->stamp + 1) : now;
}

static double time_of(const pred_client *client, uint64_t stamp)
{
    return pd_tick_gap(stamp, client->origin_stamp) * pd_client_stamp_ticks(client);
}

static pred_drop place_state(const pred_client *client, const pred_state *message, uint64_t stamp)
{
    const pd_state *newest = pd_states_newest(&client->states);
    if (message->tick >= PD_TICK_LIMIT || message->input_tick >= PD_TICK_LIMIT ||
        message->time_ns < 0)
        return PRED_DROP_MALFORMED;
    if (!newest)
        return PRED_DROP_COUNT;
    double ahead = time_of(client, stamp) - newest->time;
    if (fabs(ahead) > ticks_in_reach(client) ||
        (pd_client_in_sequence(client) && message->tick > client->inputs.newest))
        return PRED_DROP_FAR;
    return stamp < newest->stamp || message->tick < newest->tick ? PRED_DROP_OLD : PRED_DROP_COUNT;
}

static void hear_acknowledgement(pred_client *client, const pred_state *message, double waited)
{
    pd_inputs *inputs = &client->inputs;
    pred_tick tick = pd_client_in_sequence(client) ? message->tick : message->input_tick;
    if (tick > inputs->received && tick <= inputs->newest) {
        const pd_tick_input *input = pd_inputs_at(inputs, tick);
        /* Arrival reports give a better round trip: they say how long the room held the input. */
        if (input && !input->filled && !client->arrivals_reported)
            pd_pace_hear_answer(&client->clock.pace, input->sent + waited);
        inputs->received = tick;
    }
    pd_commands *commands = &client->commands;
    while (!(client->duties & PRED_DUTY_VERDICTS) && commands->unanswered != commands->unstamped &&
           pd_commands_at(commands, commands->unanswered)->command.tick <= message->tick)
        pd_client_answer(client, (pred_verdict){.command = commands->unanswered});
}

pred_result pred_client_receive_state(pred_client *client, const pred_state *message)
{
    pred_result result = enter_intake(client, message);
    if (result != PRED_OK)
        return result;
    uint64_t stamp = stamp_of(client, message);
    pred_drop drop = place_state(client, message, stamp);
    if (drop == PRED_DROP_FAR) {
        client->far_since_s = PD_MIN(client->far_since_s, client->now_s);
        pred_state bare = {.tick = message->tick, .time_ns = message->time_ns};
        if (client->now_s - client->far_since_s < FAR_PATIENCE_S) {
            pd_client_done(client, (pd_call){PD_CALL_STATE, .data = &bare});
        } else if ((drop = pd_states_try_alone(&client->states, message)) == PRED_DROP_COUNT) {
            pd_client_start_over(client);
            stamp = stamp_of(client, message);
        }
    }
    bool first = client->states.count == 0;
    if (drop == PRED_DROP_COUNT)
        drop = pd_states_take(&client->states, message, stamp);
    if (drop != PRED_DROP_COUNT)
        return drop_message(client, "state", drop);

    if (first) {
        client->origin = client->tick = message->tick;
        client->origin_stamp = stamp;
        pd_inputs_restart(&client->inputs, message->tick);
    }
    pd_state *state = pd_states_newest(&client->states);
    state->time = time_of(client, stamp);
    /* Later states inherit this, so a claim to input that was never made must not stand. */
    state->input_tick = PD_MIN(state->input_tick, client->inputs.newest);
    /* A backlog that waited through a pause must not use up the reach that the pause gave. */
    double covered_s = 2 * (state->time - client->clock.pace.newest) * client->schema.tick_s;
    client->state_heard_s =
        first ? client->now_s : PD_MIN(client->now_s, client->state_heard_s + covered_s);
    client->far_since_s = INFINITY;
    double waited = waited_ticks(client, message->waited_ns);
    pd_pace_hear_state(&client->clock.pace, state->time, waited);
    hear_acknowledgement(client, message, waited);
    pd_view_hear_state(client, state, message);
    return pd_client_done(client, (pd_call){PD_CALL_STATE, .data = message});
}

static bool report_is_sound(const pred_client *client, const pred_report *report)
{
    const pd_schema *schema = &client->schema;
    bool sound = (!report->verdict_count || report->verdicts) &&
                 (!report->late_press_count || report->late_presses) &&
                 (!report->mark_count || report->marks) &&
                 (!report->effect_count || report->effects) &&
                 (!report->relay_count || report->relays) && fabsf(report->early_ticks) < 1e6F;
    for (uint32_t i = 0; sound && i < report->verdict_count; i++)
        sound = report->verdicts[i].outcome <= PRED_ABORTED;
    for (uint32_t i = 0; sound && i < report->late_press_count; i++)
        sound = report->late_presses[i].press < schema->press_count;
    for (uint32_t i = 0; sound && i < report->mark_count; i++)
        sound = report->marks[i].kind <= PRED_MARK_REPLACED &&
                report->marks[i].trait < schema->game.trait_count;
    for (uint32_t i = 0; sound && i < report->relay_count; i++)
        sound = report->relays[i].player && (report->relays[i].data || !schema->game.input.size);
    return sound;
}

/* The latest tick that a report names. */
static pred_tick report_horizon(const pred_report *report)
{
    pred_tick latest = PD_MAX(report->tick, report->missed_tick);
    for (uint32_t i = 0; i < report->verdict_count; i++)
        latest = PD_MAX(latest, report->verdicts[i].tick);
    for (uint32_t i = 0; i < report->mark_count; i++)
        latest = PD_MAX(latest, report->marks[i].tick);
    for (uint32_t i = 0; i < report->effect_count; i++)
        latest = PD_MAX(latest, report->effects[i].tick);
    for (uint32_t i = 0; i < report->relay_count; i++)
        latest = PD_MAX(latest, report->relays[i].tick);
    return latest;
}

static void hear_arrival(pred_client *client, const pred_report *report)
{
    const pd_tick_input *input = pd_inputs_at(&client->inputs, report->arrival_tick);
    if (!input || input->filled || pd_client_in_sequence(client))
        return;
    double early = report->early_ticks;
    pd_lead_hear(
        &client->clock.lead, client->now_s,
        &(pd_arrival){pd_client_since(client, input->tick), input->sent, input->offset, early});
    client->stats.early_ticks = early;
    if (report->tick > client->reported_tick) {
        double held = early - pd_tick_gap(input->tick, report->tick);
        pd_pace_hear_answer(&client->clock.pace, input->sent + PD_MAX(held, 0) +
                                                     waited_ticks(client, report->waited_ns));
        client->arrivals_reported = true;
    }
}

static void hear_relays(pred_client *client, const pred_report *report)
{
    for (uint32_t i = 0; i < report->relay_count && report->tick >= client->reported_tick; i++)
        if (report->relays[i].player != client->player)
            pd_relays_hear(&client->relays, &report->relays[i], client->tick);
}

pred_result pred_client_receive_report(pred_client *client, const pred_report *report)
{
    pred_result result = enter_intake(client, report);
    if (result != PRED_OK)
        return result;
    if (!report_is_sound(client, report))
        return drop_message(client, "report", PRED_DROP_MALFORMED);
    const pd_state *newest = pd_states_newest(&client->states);
    pred_tick horizon = report_horizon(report);
    bool far = horizon >= PD_TICK_LIMIT ||
               (newest && pd_tick_gap(horizon, newest->tick) > ticks_in_reach(client));
    /* An ordered stream tells a verdict once, so it counts even in a report that comes too soon
     * after a long pause to be believed. No server can know of a command that has no tick yet. */
    for (uint32_t i = 0; i < report->verdict_count; i++)
        if (report->verdicts[i].command < client->commands.unstamped)
            pd_client_answer(client, report->verdicts[i]);
    if (far) {
        pd_client_done(client, (pd_call){PD_CALL_REPORT, .data = report});
        return drop_message(client, "report", PRED_DROP_FAR);
    }

    hear_arrival(client, report);
    if (report->missed_tick > client->missed_tick) {
        const pd_tick_input *input = pd_inputs_at(&client->inputs, report->missed_tick);
        client->stats.late_inputs += input && !input->filled;
        client->missed_tick = report->missed_tick;
    }
    for (uint32_t i = 0; i < report->late_press_count; i++)
        if (pd_inputs_move_press(&client->inputs, &report->late_presses[i]))
            pd_reconciler_demand(client, PRED_CAUSE_LATE_INPUT);
    for (uint32_t i = 0; i < report->mark_count; i++) {
        pred_mark mark = report->marks[i];
        mark.entity = pd_states_resolve(&client->states, mark.entity);
        if (mark.kind != PRED_MARK_REPLACED)
            pd_reconciler_hear_mark(client, &mark);
        pd_view_hear_mark(client, &mark);
    }
    pd_effects_hear(client, report);
    hear_relays(client, report);
    client->reported_tick = PD_MAX(client->reported_tick, report->tick);
    return pd_client_done(client, (pd_call){PD_CALL_REPORT, .data = report});
}

pred_result pred_client_alias(pred_client *client, pred_entity server_id, pred_entity spawned)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!server_id || server_id & PD_SPAWNED || !(spawned & PD_SPAWNED))
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT,
                       "an alias leads from a server's own id to a spawned entity");
    pred_entity *alias = pd_table_put(&client->states.aliases, server_id);
    if (!alias)
        return pd_fail(&client->error, PRED_ERROR_FULL, "there are too many aliases");
    *alias = spawned;
    return pd_client_done(client, (pd_call){PD_CALL_ALIAS, .entity = server_id, &spawned});
}

pred_result pred_client_count_traffic(pred_client *client, const pred_traffic *traffic)
{
    if (!client || !traffic)
        return PRED_ERROR_ARGUMENT;
    pd_traffic_add(&client->stats.traffic, traffic);
    return PRED_OK;
}
