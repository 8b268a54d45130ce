/* The room's states and reports, on their way in. */
#include "base/traffic.h"
#include "client/client.h"
#include "client/ledger/apply.h"

/* If only far-off states come for this long, it is the client that is far off. */
#define FAR_PATIENCE_S 1.0
/* States are handed in before their frame's time is known. In sequence mode, whose history may be
 * short, one is believed after a hitch of this long all the same. */
#define UNNOTICED_HITCH_S 3.2
/* Bounds on what a message may claim, far past any real one, that keep the clock's sums exact. */
#define LONGEST_WAIT_S 3600
#define MOST_EARLY_TICKS 1e6F

static pred_result enter_intake(pred_client *client, const void *message)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!message)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "the message is null");
    if (!client->ledger.session.player)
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
    client->ledger.stats.traffic.drops[drop]++;
    return pd_fail(&client->error, PRED_ERROR_MESSAGE, "dropped a %s: %s", what, whys[drop]);
}

static double waited_ticks(const pred_client *client, int64_t waited_ns)
{
    return pd_clamp((double)waited_ns * 1e-9, 0, LONGEST_WAIT_S) *
           client->ledger.schema.game.tick_rate_hz;
}

/* How far past the newest state the room can be by now. */
static double ticks_in_reach(const pred_client *client)
{
    const pd_ledger *ledger = &client->ledger;
    double rate = ledger->schema.game.tick_rate_hz;
    double unnoticed = pd_ledger_in_sequence(ledger) ? UNNOTICED_HITCH_S * rate : 0;
    return PD_MAX(ledger->spans.history, unnoticed) +
           PD_FASTEST_ROOM * (client->now_s - client->intake.state_heard_s) * rate;
}

static uint64_t when_of(const pred_client *client, const pred_state *message)
{
    const pd_ledger *ledger = &client->ledger;
    if (!pd_ledger_in_sequence(ledger))
        return message->tick;
    if (message->time_ns)
        return (uint64_t)message->time_ns;
    /* Without the server's time, states are placed as they arrive. */
    uint64_t now = (uint64_t)(client->now_s * 1e9);
    if (!pd_states_any(&ledger->states))
        return now;
    const pd_state *newest = pd_states_newest(&ledger->states);
    bool further = newest->tick == message->tick && message->part < newest->part_count &&
                   !(newest->parts & pd_bit(message->part));
    return further ? newest->when : PD_MAX(now, newest->when + 1);
}

static double time_of(const pred_client *client, uint64_t when)
{
    return pd_tick_gap(when, client->ledger.session.origin_when) *
           pd_ledger_when_ticks(&client->ledger);
}

/* A state that is far off is dropped, unless only such states have come for a while: the client
 * then starts over from it. False, with the reason, if it is dropped. */
static bool follow_far_state(pred_client *client, const pred_state *message, pred_drop *why)
{
    pd_states *states = &client->ledger.states;
    client->intake.far_since_s = PD_MIN(client->intake.far_since_s, client->now_s);
    if (client->now_s - client->intake.far_since_s < FAR_PATIENCE_S) {
        const pred_state bare = {.tick = message->tick, .time_ns = message->time_ns};
        pd_client_done(client, (pd_call){PD_CALL_STATE, .data = &bare});
        *why = PRED_DROP_FAR;
        return false;
    }
    if (!pd_incoming_stands_alone(&states->incoming, message, &states->world, why))
        return false;
    pd_client_start_over(client);
    return true;
}

/* Whether a state comes next in time. If not, gives the reason. */
static bool place_state(pred_client *client, const pred_state *message, pred_drop *why)
{
    *why = PRED_DROP_MALFORMED;
    if (message->tick >= PD_TICK_LIMIT || message->input_tick >= PD_TICK_LIMIT ||
        message->time_ns < 0)
        return false;
    pd_ledger *ledger = &client->ledger;
    if (!pd_states_any(&ledger->states))
        return true;
    const pd_state *newest = pd_states_newest(&ledger->states);
    uint64_t when = when_of(client, message);
    if (fabs(time_of(client, when) - newest->time) > ticks_in_reach(client) ||
        (pd_ledger_in_sequence(ledger) && message->tick > ledger->inputs.newest))
        return follow_far_state(client, message, why);
    *why = PRED_DROP_OLD;
    return when >= newest->when && message->tick >= newest->tick;
}

static void hear_acknowledgement(pred_client *client, const pred_state *message, double waited)
{
    pd_ledger *ledger = &client->ledger;
    pd_inputs *inputs = &ledger->inputs;
    pred_tick tick = pd_ledger_in_sequence(ledger) ? message->tick : message->input_tick;
    if (tick > inputs->received && tick <= inputs->newest) {
        const pd_tick_input *input = pd_inputs_at(inputs, tick);
        /* Arrival reports give a better round trip: they say how long the room held the input. */
        if (input && !input->filled && !client->intake.arrivals_reported && tick > inputs->untimed)
            pd_pace_hear_answer(&client->clock.pace, input->sent + waited);
        inputs->received = tick;
    }
    pd_commands *commands = &ledger->commands;
    while (!(ledger->session.duties & PRED_DUTY_VERDICTS) &&
           commands->unanswered != commands->unscheduled &&
           pd_commands_at(commands, commands->unanswered)->command.tick <= message->tick)
        pd_reconciler_answer(&client->reconciler, (pred_verdict){.command = commands->unanswered});
}

pred_result pred_client_receive_state(pred_client *client, const pred_state *message)
{
    pred_result result = enter_intake(client, message);
    if (result != PRED_OK)
        return result;
    pred_drop why;
    if (!place_state(client, message, &why))
        return drop_message(client, "state", why);
    pd_ledger *ledger = &client->ledger;
    bool first = !pd_states_any(&ledger->states);
    uint64_t when = when_of(client, message);
    double time = first ? 0 : time_of(client, when);
    const pd_placing placing = {when, time,
                                pd_timeline_earliest(&client->view.looks.timeline, time)};
    if (!pd_states_take(&ledger->states, message, &placing, &why))
        return drop_message(client, "state", why);

    if (first) {
        ledger->session.origin = client->predictor.tick = message->tick;
        ledger->session.origin_when = when;
        if (!ledger->inputs.sequence.numbered || message->tick > ledger->inputs.newest)
            pd_inputs_restart(&ledger->inputs, message->tick);
    }
    ledger->progress.outdated |= (ledger->states.changed & ledger->schema.scenery) != 0;
    pd_state *state = pd_states_newest(&ledger->states);
    /* Later states inherit this, so a claim to input that was never made must not stand. */
    state->input_tick = PD_MIN(state->input_tick, ledger->inputs.newest);
    /* A backlog that waited through a pause must not use up the reach that the pause gave. */
    double covered_s =
        PD_FASTEST_ROOM * (state->time - client->clock.pace.newest) * ledger->schema.tick_s;
    client->intake.state_heard_s =
        first ? client->now_s : PD_MIN(client->now_s, client->intake.state_heard_s + covered_s);
    client->intake.far_since_s = INFINITY;
    client->intake.time_ns = message->time_ns;
    double waited = waited_ticks(client, message->waited_ns);
    pd_pace_hear_state(&client->clock.pace, state->time, waited);
    hear_acknowledgement(client, message, waited);
    pd_entities_hear_state(&client->entities, message);
    pd_timeline_hear_state(&client->view.looks.timeline);
    return pd_client_done(client, (pd_call){PD_CALL_STATE, .data = message});
}

static bool report_is_sound(const pred_client *client, const pred_report *report)
{
    const pd_schema *schema = &client->ledger.schema;
    bool sound =
        (!report->verdict_count || report->verdicts) &&
        (!report->late_press_count || report->late_presses) &&
        (!report->mark_count || report->marks) && (!report->effect_count || report->effects) &&
        (!report->relay_count || report->relays) && fabsf(report->early_ticks) < MOST_EARLY_TICKS;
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
    pd_ledger *ledger = &client->ledger;
    const pd_tick_input *input = pd_inputs_at(&ledger->inputs, report->arrival_tick);
    if (!input || input->filled || pd_ledger_in_sequence(ledger))
        return;
    double early = report->early_ticks;
    pd_lead_hear(
        &client->clock.lead, client->now_s,
        &(pd_arrival){pd_ledger_since(ledger, input->tick), input->sent, input->offset, early});
    ledger->stats.early_ticks = early;
    if (report->tick > client->intake.reported_tick) {
        double held = early - pd_tick_gap(input->tick, report->tick);
        pd_pace_hear_answer(&client->clock.pace, input->sent + PD_MAX(held, 0) +
                                                     waited_ticks(client, report->waited_ns));
        client->intake.arrivals_reported = true;
    }
}

static void hear_relays(pred_client *client, const pred_report *report)
{
    for (uint32_t i = 0; i < report->relay_count && report->tick >= client->intake.reported_tick;
         i++)
        if (report->relays[i].player != client->ledger.session.player)
            pd_relays_hear(&client->ledger.relays, &report->relays[i], client->predictor.tick);
}

pred_result pred_client_receive_report(pred_client *client, const pred_report *report)
{
    pred_result result = enter_intake(client, report);
    if (result != PRED_OK)
        return result;
    if (!report_is_sound(client, report))
        return drop_message(client, "report", PRED_DROP_MALFORMED);
    pd_ledger *ledger = &client->ledger;
    const pd_state *newest =
        pd_states_any(&ledger->states) ? pd_states_newest(&ledger->states) : NULL;
    pred_tick horizon = report_horizon(report);
    pred_tick present =
        newest && !pd_ledger_in_sequence(ledger) ? newest->tick : ledger->inputs.newest;
    bool far = horizon >= PD_TICK_LIMIT ||
               (newest && pd_tick_gap(horizon, present) > ticks_in_reach(client));
    /* An ordered stream tells a verdict once, so it counts even in a report that comes too soon
     * after a long pause to be believed. No server can know of a command that has no tick yet. */
    for (uint32_t i = 0; i < report->verdict_count; i++)
        if (report->verdicts[i].command < ledger->commands.unscheduled)
            pd_reconciler_answer(&client->reconciler, report->verdicts[i]);
    if (far) {
        pd_client_done(client, (pd_call){PD_CALL_REPORT, .data = report});
        return drop_message(client, "report", PRED_DROP_FAR);
    }

    hear_arrival(client, report);
    if (report->missed_tick > ledger->session.missed_tick) {
        const pd_tick_input *input = pd_inputs_at(&ledger->inputs, report->missed_tick);
        if (input && !input->filled)
            ledger->stats.late_inputs++;
        ledger->session.missed_tick = report->missed_tick;
    }
    for (uint32_t i = 0; i < report->late_press_count; i++)
        if (pd_inputs_move_press(&ledger->inputs, &report->late_presses[i]))
            pd_reconciler_demand(&client->reconciler, PRED_CAUSE_LATE_INPUT);
    for (uint32_t i = 0; i < report->mark_count; i++) {
        pred_mark mark = report->marks[i];
        mark.entity = pd_alias_resolve(&ledger->states.aliases, mark.entity);
        pd_marks_hear(&client->reconciler.judge.marks, &client->predictor, &mark);
        pd_entities_hear_mark(&client->entities, &mark);
    }
    pd_effects_hear(&client->effects, report);
    hear_relays(client, report);
    client->intake.reported_tick = PD_MAX(client->intake.reported_tick, report->tick);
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
    pred_entity *alias = pd_table_put(&client->ledger.states.aliases, server_id);
    if (!alias)
        return pd_fail(&client->error, PRED_ERROR_FULL, "there are too many aliases");
    *alias = spawned;
    return pd_client_done(client, (pd_call){PD_CALL_ALIAS, .entity = server_id, &spawned});
}

pred_result pred_client_count_traffic(pred_client *client, const pred_traffic *traffic)
{
    if (!client || !traffic)
        return PRED_ERROR_ARGUMENT;
    pd_traffic_add(&client->ledger.stats.traffic, traffic);
    return PRED_OK;
}
