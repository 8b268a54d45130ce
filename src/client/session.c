/* Joining and leaving. */
#include "base/error.h"
#include "base/maths.h"
#include "client/client.h"

/* Assumed until a round trip is measured. */
#define GUESSED_ROUND_TRIP_S 0.1
/* A first measurement may span a level load. The clock makes up too short a lead at once, but never
 * goes back from too long a one. */
#define LONGEST_FIRST_ROUND_TRIP_S 0.5

void pd_client_start_over(pred_client *client)
{
    pd_commands *commands = &client->commands;
    for (uint32_t id = commands->unanswered; id != commands->next; id++)
        pd_client_answer(
            client, (pred_verdict){.tick = client->tick, .command = id, .outcome = PRED_ABORTED});
    pd_commands_restart(commands, commands->next);
    pd_world_clear(&client->world);
    pd_states_release(&client->states, client->states.count);
    pd_table_clear(&client->states.aliases);
    pd_records_release(&client->records, UINT64_MAX);
    client->relays.count = 0;
    pd_reconciler_reset(client);
    client->in_callback = true;
    pd_view_reset(client);
    client->in_callback = false;
    pd_inputs_restart(&client->inputs, 0);
    pd_clock_reset(&client->clock, &client->config, client->clock.pace.round_trip);
    client->tick = client->origin = client->reported_tick = client->missed_tick = 0;
    client->far_since_s = INFINITY;
    client->fills = 0;
    client->arrivals_reported = false;
}

static void end_session(pred_client *client, pred_leave_reason reason, const char *text)
{
    pred_event event = {.kind = PRED_EVENT_LEFT, .tick = client->tick, .detail = reason};
    pd_text_copy(event.text, sizeof event.text, text ? text : pred_leave_reason_text(reason),
                 SIZE_MAX);
    pd_client_start_over(client);
    client->player = 0;
    pd_client_raise(client, &event);
}

static double round_trip_ticks(const pred_client *client, int64_t round_trip_ns)
{
    return pd_clamp((double)round_trip_ns * 1e-9, 0, 60) * client->schema.game.tick_rate_hz;
}

pred_result pred_client_join(pred_client *client, const pred_session *session)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!session || !session->player || session->duties > PRED_DUTY_ALL ||
        session->level_size > (session->level ? (uint32_t)PRED_MAX_LEVEL_SIZE : 0))
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT,
                       "a session needs a player, known duties and a level of at most %d bytes",
                       PRED_MAX_LEVEL_SIZE);
    if (client->player)
        end_session(client, PRED_LEAVE_CLOSED, NULL);
    client->player = client->step.player = session->player;
    client->duties = session->duties;
    client->step.seed = session->seed;
    double round_trip_s =
        session->round_trip_ns ? (double)session->round_trip_ns * 1e-9 : GUESSED_ROUND_TRIP_S;
    client->clock.pace.round_trip =
        pd_clamp(round_trip_s, 0, LONGEST_FIRST_ROUND_TRIP_S) * client->schema.game.tick_rate_hz;
    pd_commands_restart(&client->commands, 1);
    if (client->config.hooks.join) {
        client->in_callback = true;
        client->config.hooks.join(session, client->config.user);
        client->in_callback = false;
    }
    pd_client_raise(client, &(pred_event){.kind = PRED_EVENT_JOINED});
    return pd_client_done(client, (pd_call){PD_CALL_JOIN, .data = session});
}

pred_result pred_client_leave(pred_client *client, pred_leave_reason reason, const char *text)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if ((uint32_t)reason > PRED_LEAVE_RESTART)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "the reason to leave is unknown");
    end_session(client, reason, text);
    return pd_client_done(client, (pd_call){PD_CALL_LEAVE, reason, .data = text});
}

pred_result pred_client_set_round_trip(pred_client *client, int64_t round_trip_ns)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (round_trip_ns < 0)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "round_trip_ns is negative");
    client->clock.pace.round_trip = round_trip_ticks(client, round_trip_ns);
    return pd_client_done(client, (pd_call){PD_CALL_SET_ROUND_TRIP, .number = round_trip_ns});
}
