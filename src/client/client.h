/* A client, which only the files of this folder see. They hold the public functions and the order
 * of a frame. Each folder below uses only those after it:
 *
 *   view/       drawn values: the timeline, smoothing, riders
 *   reconcile/  judging a state, finding the cause, restoring, re-running
 *   predict/    the predicted set and world, and stepping them
 *   effects/    starting and ending each effect once
 *   entities/   who the host knows: pointers, tuning, presence
 *   ledger/     what is kept: inputs, commands, records, the room's states, events
 *   time/       the clock and the lead */
#ifndef PD_CLIENT_CLIENT_H
#define PD_CLIENT_CLIENT_H

#include "client/link.h"
#include "client/reconcile/reconcile.h"
#include "client/view/view.h"

/* What the last messages said, to weigh the next ones by. */
typedef struct pd_intake {
    pred_tick reported_tick;
    int64_t time_ns; /* Of the newest state, as it was given. */
    double state_heard_s;
    double far_since_s; /* Infinite unless only far-off states have come since then. */
    bool arrivals_reported;
} pd_intake;

struct pred_client {
    bool in_callback, in_link, used;
    bool host_left;   /* It has called pred_client_leave, and the link has yet to hear. */
    bool whole_ticks; /* The host gives each tick its own length. */
    uint32_t fills;   /* Of the ticks that are due, how many are fill. */
    pd_tap tap;
    pd_intake intake;
    pred_session joined; /* For a recording that starts later. Its level is `level`. */

    pd_stopwatch stopwatch;
    double now_s;
    pd_frames frames;
    pd_clock clock;

    pd_view view;
    pd_reconciler reconciler;
    pd_predictor predictor;
    pd_effects effects;
    pd_entities entities;
    pd_ledger ledger;

    uint8_t level[PRED_MAX_LEVEL_SIZE];
    pred_error error;
    pd_arena arena;
};

/* Whether a call may change the client now. */
static inline pred_result pd_client_enter(pred_client *client)
{
    if (!client)
        return PRED_ERROR_ARGUMENT;
    if (client->in_callback)
        return pd_fail(&client->error, PRED_ERROR_BUSY,
                       "the client cannot change inside one of its callbacks");
    return PRED_OK;
}

/* For PD_VALIDATE. */
void pd_client_validate(const pred_client *client);

/* Tells the tap of a call that went well. */
static inline pred_result pd_client_done(pred_client *client, pd_call call)
{
    PD_VALIDATE(pd_client_validate(client));
    client->used = true;
    if (client->tap.hear)
        client->tap.hear(client, &call, client->tap.user);
    return PRED_OK;
}

/* The newest tick that has its input and is past the input delay. */
static inline pred_tick pd_client_delayed_tick(const pred_client *client)
{
    const pd_inputs *inputs = &client->ledger.inputs;
    return pd_sequence_back(&inputs->sequence, inputs->newest, (uint32_t)client->clock.input_delay);
}

/* Carries riders to where the newest state has their bases. It comes before anything is stepped or
 * judged against that state. */
static inline void pd_client_follow_bases(pred_client *client)
{
    pd_predictor *predictor = &client->predictor;
    if (!pd_bases_lag(&predictor->bases))
        return;
    client->in_callback = true;
    pd_view_hold_all(&client->view);
    pd_bases_follow(&predictor->bases, &predictor->world);
    pd_view_settle(&client->view);
    client->in_callback = false;
}

/* Forgets the world and the clock but stays in the session, until the next state starts them. */
void pd_client_start_over(pred_client *client);

#endif
