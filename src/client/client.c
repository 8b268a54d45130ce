/* A frame of the client: it only calls the parts, in order. */
#include "client/client.h"

#include "base/error.h"
#include "base/maths.h"

pred_result pd_client_enter(pred_client *client)
{
    if (!client)
        return PRED_ERROR_ARGUMENT;
    if (client->in_callback)
        return pd_fail(&client->error, PRED_ERROR_BUSY,
                       "the client cannot change inside one of its callbacks");
    return PRED_OK;
}

void pd_client_raise(pred_client *client, pred_event *event)
{
    event->size = sizeof *event;
    event->pointer = pred_client_pointer(client, event->entity);
    pd_events_push(&client->events, event);
    if (client->tap.hear)
        client->tap.hear(client, &(pd_call){PD_CALL_EVENT, .data = event}, client->tap.user);
}

void pd_client_warn(pred_client *client, pred_warning warning, const char *text)
{
    pred_event event = {.kind = PRED_EVENT_WARNING, .tick = client->tick, .detail = warning};
    pd_text_copy(event.text, sizeof event.text, text, SIZE_MAX);
    pd_client_raise(client, &event);
}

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
    if (result == PRED_OK && client->config.link.receive) {
        client->in_link = true;
        client->config.link.receive(client, now_ns, client->config.link.user);
        client->in_link = false;
    }
    return result;
}

pred_result pred_client_send(pred_client *client)
{
    pred_result result = enter_link(client);
    if (result == PRED_OK && client->config.link.send) {
        client->in_link = true;
        client->config.link.send(client, client->config.link.user);
        client->in_link = false;
    }
    return result;
}

/* The newest tick that has its input and is past the input delay. */
static pred_tick delayed_tick(const pred_client *client)
{
    return pd_tick_back(client->inputs.newest, (uint32_t)client->clock.input_delay);
}

/* Moves on without stepping. The next state is re-run through the gap. */
static void skip_ticks(pred_client *client, uint64_t ticks, bool starts)
{
    if (!starts) {
        pd_smoothing_hold_all(client);
        pd_reconciler_demand(client, PRED_CAUSE_LATE_INPUT);
    }
    pd_inputs_skip(&client->inputs, ticks);
    client->tick = PD_MAX(client->tick, delayed_tick(client));
    client->reconciler.skipped_tick = client->tick;
    pd_client_record(client, client->tick);
    pd_view_skip(client);
}

static uint32_t advance_clock(pred_client *client, double ticks)
{
    pd_clock *clock = &client->clock;
    bool starts = !clock->running;
    bool was_degraded = clock->degraded;
    const pd_beat beat = {.config = &client->config,
                          .frames = &client->frames,
                          .now_s = client->now_s,
                          .ticks = ticks,
                          .sealed = pd_client_since(client, client->inputs.newest),
                          .may_fill = client->duties & PRED_DUTY_REPEAT_INPUT};
    pd_plan plan = pd_clock_advance(clock, &beat);
    if (plan.skip || starts)
        skip_ticks(client, plan.skip, starts);
    client->fills = plan.fill;
    client->stats.jumps += plan.jumped;
    if (clock->degraded != was_degraded)
        pd_client_raise(
            client, &(pred_event){.kind = was_degraded ? PRED_EVENT_RECOVERED : PRED_EVENT_DEGRADED,
                                  .tick = client->tick});
    return plan.fill + plan.own;
}

/* While the clock stands still, presses and commands wait for a tick. They must not all run long
 * after the player made them. A hitch is no such wait: its frame goes on to step. */
static void age_actions(pred_client *client, double frame_ticks)
{
    pd_commands *commands = &client->commands;
    double ticks = PD_MIN(frame_ticks, client->frames.longest);
    pd_inputs_wait(&client->inputs, ticks);
    pd_commands_wait(commands, ticks);
    for (uint32_t id = commands->unstamped; id != commands->next; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        if (pd_inputs_is_stale(&client->inputs, kept->waited_ticks,
                               client->schema.commands[kept->command.type].late_ticks))
            pd_client_answer(client, (pred_verdict){client->tick, id, .outcome = PRED_REFUSED,
                                                    .reason = PRED_REASON_LATE});
    }
}

pred_result pred_client_advance(pred_client *client, int64_t now_ns, uint32_t *due)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    double rate = client->schema.game.tick_rate_hz;
    double frame_s = pd_stopwatch_lap(&client->stopwatch, now_ns);
    client->now_s += frame_s;
    pd_frames_add(&client->frames, frame_s * rate, rate);
    uint32_t ticks = client->states.count ? advance_clock(client, frame_s * rate) : 0;
    age_actions(client, frame_s * rate);
    pd_inputs_begin_frame(&client->inputs);
    if (due)
        *due = ticks;
    return pd_client_done(client, (pd_call){PD_CALL_ADVANCE, .number = now_ns});
}

pred_result pred_client_reconcile(pred_client *client)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK || !client->clock.running)
        return result;
    client->in_callback = true;
    pd_reconcile(client);
    client->in_callback = false;
    return pd_client_done(client, (pd_call){.kind = PD_CALL_RECONCILE});
}

static bool is_at_greatest_lead(const pred_client *client)
{
    pred_tick newest = client->inputs.newest;
    if (!pd_client_in_sequence(client))
        return !client->clock.owed && pd_client_since(client, newest) >= client->clock.limit;
    /* If the last inputs were lost, only a new one can be acknowledged: four a second go on. */
    const pd_tick_input *last = pd_inputs_at(&client->inputs, newest);
    return newest >= pd_states_newest(&client->states)->tick + client->spans.history && last &&
           client->clock.pace.local < last->sent + client->schema.game.tick_rate_hz / 4.0;
}

pred_result pred_client_step(pred_client *client, float delta_s)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!(delta_s >= 0 && delta_s <= (pd_client_in_sequence(client) ? 1.0F : 0.0F)))
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT,
                       "delta_s must be 0, or in sequence mode up to 1");
    if (!client->clock.running)
        return pd_fail(&client->error, PRED_ERROR_NOT_READY, "no state has started the clock");
    if (is_at_greatest_lead(client))
        return pd_fail(&client->error, PRED_ERROR_FULL, "the client is as far ahead as it may go");

    bool filled = client->fills > 0;
    pd_tick_input *input = pd_inputs_seal(&client->inputs, filled);
    pd_clock_stepped(&client->clock, pd_client_since(client, input->tick));
    input->sent = client->clock.pace.local;
    input->offset = client->clock.phase - input->sent;
    client->whole_ticks = delta_s > 0;
    if (client->whole_ticks)
        input->delta_s = delta_s;
    if (!filled)
        pd_commands_stamp(&client->commands, input->tick);
    client->fills -= filled;
    client->stats.filled_ticks += filled;
    client->in_callback = true;
    pd_client_run(client, client->tick, delayed_tick(client), false);
    client->in_callback = false;
    return pd_client_done(client, (pd_call){PD_CALL_STEP, .data = &delta_s});
}

pred_result pred_client_present(pred_client *client)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK || !client->clock.running)
        return result;
    pd_view_present(client);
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
    while (due > 0 && client->tick < pd_states_newest(&client->states)->tick &&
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
           pd_events_pop(&client->events, event);
}

const pred_client_link *pd_client_link(const pred_client *client)
{
    return &client->config.link;
}

const pred_client_config *pd_client_config(const pred_client *client)
{
    return &client->config;
}

bool pd_client_tap(pred_client *client, pd_tap tap)
{
    if (tap.hear && (client->used || client->tap.hear))
        return false;
    client->tap = tap;
    return true;
}
