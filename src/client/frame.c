/* A frame of the client: it only calls the parts, in order. */
#include "client/client.h"
#include "client/entities/presence.h"

/* The same as pd_client_enter, for the calls that run the link. */
static pred_result enter_link(pred_client *client)
{
    pred_result result = pd_client_enter(client);
    if (result == PRED_OK && client->in_link)
        return pd_fail(&client->error, PRED_ERROR_BUSY, "a link cannot update its client");
    return result;
}

pred_result pred_client_receive(pred_client *client, int64_t now_ns)
{
    pred_result result = enter_link(client);
    if (result == PRED_OK && client->ledger.config.link.receive) {
        client->in_link = true;
        client->ledger.config.link.receive(client, now_ns, client->ledger.config.link.user);
        client->in_link = false;
    }
    return result;
}

pred_result pred_client_send(pred_client *client)
{
    pred_result result = enter_link(client);
    if (result == PRED_OK && client->ledger.config.link.send) {
        client->in_link = true;
        client->ledger.config.link.send(client, client->ledger.config.link.user);
        client->in_link = false;
    }
    return result;
}

static void skip_ticks(pred_client *client, uint64_t ticks, bool starts)
{
    if (!starts) {
        pd_view_hold_all(&client->view);
        client->ledger.progress.rerun_cause = PRED_CAUSE_LATE_INPUT;
        pd_reconciler_demand(&client->reconciler, PRED_CAUSE_LATE_INPUT);
    }
    pd_ledger *ledger = &client->ledger;
    pd_inputs_fill(&ledger->inputs, ticks);
    client->in_callback = true;
    pd_reconciler_skip(&client->reconciler, pd_client_delayed_tick(client));
    client->in_callback = false;
    pd_records_forget_formers(&ledger->records);
    ledger->records.drawn =
        pd_view_move_to(&client->view, pd_ledger_since(ledger, client->predictor.tick));
}

static uint32_t advance_clock(pred_client *client, double ticks)
{
    pd_clock *clock = &client->clock;
    bool starts = !clock->running;
    bool was_degraded = clock->degraded;
    pd_ledger *ledger = &client->ledger;
    const pd_beat beat = {.config = &ledger->config,
                          .frames = &client->frames,
                          .now_s = client->now_s,
                          .ticks = ticks,
                          .sealed = pd_ledger_since(ledger, ledger->inputs.newest),
                          .may_fill = ledger->session.duties & PRED_DUTY_REPEAT_INPUT};
    pd_plan plan = pd_clock_advance(clock, &beat);
    if (plan.skip || starts)
        skip_ticks(client, plan.skip, starts);
    client->fills = plan.fill;
    if (plan.jumped)
        ledger->stats.jumps++;
    if (clock->degraded != was_degraded)
        pd_events_raise(&ledger->events, &(pred_event){.kind = was_degraded ? PRED_EVENT_RECOVERED
                                                                            : PRED_EVENT_DEGRADED,
                                                       .tick = client->predictor.tick});
    return plan.fill + plan.own;
}

/* While the clock stands still, presses and commands wait for a tick. They must not all run long
 * after the player made them. A hitch is no such wait: its frame goes on to step. */
static void age_actions(pred_client *client, double frame_ticks)
{
    pd_ledger *ledger = &client->ledger;
    pd_commands *commands = &ledger->commands;
    double ticks = PD_MIN(frame_ticks, client->frames.longest);
    pd_inputs_wait(&ledger->inputs, ticks);
    pd_commands_wait(commands, ticks);
    for (uint32_t id = commands->unscheduled; id != commands->next; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        if (pd_inputs_is_stale(&ledger->inputs, kept->waited_ticks,
                               ledger->schema.commands[kept->command.type].late_ticks))
            pd_reconciler_answer(&client->reconciler,
                                 (pred_verdict){client->predictor.tick, id, .outcome = PRED_REFUSED,
                                                .reason = PRED_REASON_LATE});
    }
}

pred_result pred_client_advance(pred_client *client, int64_t now_ns, uint32_t *due)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    pd_ledger *ledger = &client->ledger;
    double rate = ledger->schema.game.tick_rate_hz;
    double frame_s = pd_stopwatch_lap(&client->stopwatch, now_ns);
    client->now_s += frame_s;
    pd_frames_add(&client->frames, frame_s * rate, rate);
    uint32_t ticks = pd_states_any(&ledger->states) ? advance_clock(client, frame_s * rate) : 0;
    age_actions(client, frame_s * rate);
    pd_inputs_begin_frame(&ledger->inputs);
    if (due)
        *due = ticks;
    return pd_client_done(client, (pd_call){PD_CALL_ADVANCE, .number = now_ns});
}

pred_result pred_client_reconcile(pred_client *client)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK || !client->clock.running)
        return result;
    pd_client_follow_bases(client);
    client->in_callback = true;
    bool revised = pd_reconcile(&client->reconciler, client->now_s,
                                client->frames.median * client->ledger.schema.tick_s);
    client->in_callback = false;
    if (revised) {
        pd_view_compare(&client->view, &client->reconciler.judge.rulings);
        pd_records_forget_formers(&client->ledger.records);
    }
    pd_view_settle(&client->view);
    pd_hindsight_review(&client->view.hindsight, &client->view.looks);
    return pd_client_done(client, (pd_call){.kind = PD_CALL_RECONCILE});
}

static void show_entities(pred_client *client)
{
    const pd_state *shown = pd_states_at(&client->ledger.states, client->view.looks.timeline.shown);
    pd_presence_sweep(&client->entities, shown, &client->predictor.choice.chosen);
    pd_view_finish(&client->view);
}

pred_result pred_client_present(pred_client *client)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!client->clock.running)
        return pd_client_done(client, (pd_call){.kind = PD_CALL_PRESENT});
    pd_looks *looks = &client->view.looks;
    const pd_clock *clock = &client->clock;
    pd_ledger *ledger = &client->ledger;
    /* The newest tick is due at the phase, so the one before it is being left. */
    double newest = pd_ledger_since(ledger, client->predictor.tick);
    double at =
        client->whole_ticks ? newest : PD_MIN(clock->phase - 1 - clock->input_delay, newest);
    pd_view_settle(&client->view);
    ledger->records.drawn = pd_view_move_to(&client->view, at);
    looks->presented_s = client->now_s;
    pd_timeline_advance(&looks->timeline, &clock->pace, client->now_s);
    uint32_t known = client->entities.known.count;
    show_entities(client);
    if (client->entities.known.count < known && pd_entities_admit(&client->entities)) {
        pd_view_settle(&client->view);
        show_entities(client);
    }
    pd_hindsight_glance(&client->view.hindsight, looks);
    if (client->effects.count || client->effects.told_count)
        pd_effects_present(&client->effects, client->predictor.tick, looks->timeline.at);
    return pd_client_done(client, (pd_call){.kind = PD_CALL_PRESENT});
}

pred_result pred_client_update(pred_client *client, int64_t now_ns)
{
    pred_result result = pred_client_receive(client, now_ns);
    if (result != PRED_OK)
        return result;
    uint32_t due = 0;
    pred_client_advance(client, now_ns, &due);
    /* A state from ahead of the client is judged in the frame that reaches it. */
    while (due > 0 && client->predictor.tick < pd_states_newest(&client->ledger.states)->tick &&
           pred_client_step(client, 0) == PRED_OK)
        due--;
    pred_client_reconcile(client);
    while (due > 0 && pred_client_step(client, 0) == PRED_OK)
        due--;
    pred_client_present(client);
    return pred_client_send(client);
}

bool pred_client_next_event(pred_client *client, pred_event *event)
{
    return client && !client->in_callback && pd_sized_ready(event) &&
           pd_events_pop(&client->ledger.events, event);
}
