/* Joining and leaving. */
#include "client/client.h"
#include "client/entities/presence.h"

/* Assumed until a round trip is measured. */
#define GUESSED_ROUND_TRIP_S 0.1
/* A first measurement may span a level load. The clock makes up too short a lead at once, but never
 * goes back from too long a one. */
#define LONGEST_FIRST_ROUND_TRIP_S 0.5
/* No connection outlasts a longer one. */
#define LONGEST_ROUND_TRIP_S 60.0

void pd_client_start_over(pred_client *client)
{
    pd_ledger *ledger = &client->ledger;
    const pd_commands *commands = &ledger->commands;
    pred_verdict aborted = {.tick = client->predictor.tick, .outcome = PRED_ABORTED};
    for (aborted.command = commands->unanswered; aborted.command != commands->next;
         aborted.command++)
        pd_reconciler_answer(&client->reconciler, aborted);
    pd_ledger_start_over(ledger);
    client->in_callback = true;
    pd_effects_end_all(&client->effects);
    pd_predictor_reset(&client->predictor);
    pd_presence_forget_all(&client->entities);
    client->in_callback = false;
    pd_reconciler_reset(&client->reconciler);
    pd_view_reset(&client->view);
    pd_clock_reset(&client->clock, &ledger->config, client->clock.pace.round_trip);
    client->intake = (pd_intake){.far_since_s = INFINITY};
    client->fills = 0;
}

static void end_session(pred_client *client, pred_leave_reason reason, const char *text,
                        pd_link_news news)
{
    pred_event event = {.kind = PRED_EVENT_LEFT,
                        .tick = client->predictor.tick,
                        .detail = reason,
                        .flags = news.flags,
                        .code = news.code};
    pd_text_copy(event.text, sizeof event.text, text ? text : pred_leave_reason_text(reason),
                 SIZE_MAX);
    pd_client_start_over(client);
    client->ledger.session.player = 0;
    pd_events_raise(&client->ledger.events, &event);
}

pred_result pred_client_join(pred_client *client, const pred_session *session)
{
    return pd_client_join(client, session, (pd_link_news){0});
}

pred_result pd_client_join(pred_client *client, const pred_session *session, pd_link_news news)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!session || !session->player || session->duties > PRED_DUTY_ALL ||
        session->level_size > (session->level ? (uint32_t)PRED_MAX_LEVEL_SIZE : 0))
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT,
                       "a session needs a player, known duties and a level of at most %d bytes",
                       PRED_MAX_LEVEL_SIZE);
    pd_ledger *ledger = &client->ledger;
    if (ledger->session.player)
        end_session(client, PRED_LEAVE_CLOSED, NULL, (pd_link_news){0});
    ledger->session.player = client->predictor.step.player = session->player;
    ledger->session.duties = session->duties;
    client->joined = *session;
    client->joined.level = client->level;
    if (session->level_size)
        memcpy(client->level, session->level, session->level_size);
    client->predictor.step.seed = session->seed;
    double round_trip_s =
        session->round_trip_ns ? (double)session->round_trip_ns * 1e-9 : GUESSED_ROUND_TRIP_S;
    client->clock.pace.round_trip =
        pd_clamp(round_trip_s, 0, LONGEST_FIRST_ROUND_TRIP_S) * ledger->schema.game.tick_rate_hz;
    pd_commands_restart(&ledger->commands, 1);
    if (ledger->config.hooks.join) {
        client->in_callback = true;
        ledger->config.hooks.join(session, ledger->config.user);
        client->in_callback = false;
    }
    pd_events_raise(&ledger->events, &(pred_event){.kind = PRED_EVENT_JOINED, .flags = news.flags});
    return pd_client_done(client, (pd_call){PD_CALL_JOIN, .data = session});
}

pred_result pred_client_leave(pred_client *client, pred_leave_reason reason, const char *text)
{
    pred_result result = pd_client_leave(client, reason, text, (pd_link_news){0});
    if (result == PRED_OK)
        client->host_left = true;
    return result;
}

bool pd_client_take_host_left(pred_client *client)
{
    bool left = client->host_left;
    client->host_left = false;
    return left;
}

pred_result pd_client_leave(pred_client *client, pred_leave_reason reason, const char *text,
                            pd_link_news news)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if ((uint32_t)reason > PRED_LEAVE_MOVED)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "the reason to leave is unknown");
    end_session(client, reason, text, news);
    return pd_client_done(client, (pd_call){PD_CALL_LEAVE, reason, .data = text});
}

pred_result pred_client_set_round_trip(pred_client *client, int64_t round_trip_ns)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (round_trip_ns < 0)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "round_trip_ns is negative");
    client->clock.pace.round_trip = PD_MIN((double)round_trip_ns * 1e-9, LONGEST_ROUND_TRIP_S) *
                                    client->ledger.schema.game.tick_rate_hz;
    return pd_client_done(client, (pd_call){PD_CALL_SET_ROUND_TRIP, .number = round_trip_ns});
}
