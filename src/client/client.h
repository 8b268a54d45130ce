/* The parts of a client.
 *
 *   time/       the clock and the lead
 *   ledger/     what it keeps: inputs, commands, records, the room's states, events
 *   reconcile/  choosing the predicted set, judging, restoring and re-running
 *   view/       what the host sees: entities coming and going, drawn values, effects */
#ifndef PD_CLIENT_CLIENT_H
#define PD_CLIENT_CLIENT_H

#include "base/tick.h"
#include "client/ledger/commands.h"
#include "client/ledger/events.h"
#include "client/ledger/inputs.h"
#include "client/ledger/records.h"
#include "client/ledger/relays.h"
#include "client/ledger/states.h"
#include "client/link.h"
#include "client/reconcile/reconcile.h"
#include "client/time/clock.h"
#include "client/view/view.h"

/* The config's lengths of time, in ticks. */
typedef struct pd_spans {
    uint32_t history, max_rerun, drift, effect_match;
} pd_spans;

struct pred_client {
    pred_client_config config;
    pd_spans spans;
    pd_store store;

    /* The session. Its ticks run from the first state on. */
    pred_player player;
    uint32_t duties;
    pred_tick origin;      /* The first state's tick, */
    uint64_t origin_stamp; /* and its stamp. */
    pred_tick tick;        /* The newest predicted. */
    pred_tick reported_tick, missed_tick;
    double state_heard_s, far_since_s;
    uint32_t fills; /* Of the ticks that are due, how many are fill. */
    bool arrivals_reported;
    bool whole_ticks; /* The host gives each tick its own length. */

    pd_stopwatch stopwatch;
    double now_s;
    pd_frames frames;
    pd_clock clock;

    pd_world world; /* The predicted set at `tick`. */
    pred_step step;
    PD_ALIGNED uint8_t step_input[PRED_MAX_INPUT_SIZE];

    pd_inputs inputs;
    pd_commands commands;
    pd_relays relays;
    pd_records records;
    pd_states states;
    pd_events events;
    pd_reconciler reconciler;
    pd_view view;

    bool in_callback, in_link, used;
    pd_tap tap;
    pred_stats stats;
    pred_error error;
    pd_arena arena;
    pd_schema schema;
};

/* Ticks since the session's first state. */
static inline double pd_client_since(const pred_client *client, pred_tick tick)
{
    return pd_tick_gap(tick, client->origin);
}

static inline bool pd_client_in_sequence(const pred_client *client)
{
    return client->config.flags & PRED_CLIENT_SEQUENCE;
}

/* The ticks in one unit of a state's stamp, which in sequence mode is a nanosecond. */
static inline double pd_client_stamp_ticks(const pred_client *client)
{
    return pd_client_in_sequence(client) ? 1e-9 * client->schema.game.tick_rate_hz : 1;
}

/* Whether a call may change the client now. */
pred_result pd_client_enter(pred_client *client);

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

/* Queues an event, with its entity's host pointer. */
void pd_client_raise(pred_client *client, pred_event *event);

void pd_client_warn(pred_client *client, pred_warning warning, const char *text);

/* Forgets the world and the clock but stays in the session, until the next state starts them. */
void pd_client_start_over(pred_client *client);

/* Takes a verdict, and asks for a correction if the command did not run as predicted. */
void pd_client_answer(pred_client *client, pred_verdict verdict);

/* The client's side of the step. */
const pd_side *pd_client_side(void);

/* The room's state that systems read while a tick is stepped. */
pd_state *pd_client_outside(const pred_client *client, pred_tick tick);

/* Points the step at a world and a tick, with that tick's input and no commands. */
void pd_client_aim_step(pred_client *client, pd_world *world, pred_tick tick, bool rerun);

/* Runs a tick on a world. Its effects wait for pd_effects_commit. */
void pd_client_run_tick(pred_client *client, pd_world *world, pred_tick tick, bool rerun);

/* Records the predicted world as that of a tick. Null if the tick is too old to keep. */
pd_record *pd_client_record(pred_client *client, pred_tick tick);

/* Steps and records the whole predicted set for some ticks. A re-run returns the most entities that
 * one of them had. */
uint32_t pd_client_run(pred_client *client, pred_tick after, pred_tick through, bool rerun);

#endif
