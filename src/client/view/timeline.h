/* The interpolated timeline: the moment between the room's states at which all that is not
 * predicted is drawn. It stays just far enough behind for the next value of each entity to have
 * come. Times are in ticks since the session's first state. */
#ifndef PD_CLIENT_TIMELINE_H
#define PD_CLIENT_TIMELINE_H

#include "client/ledger/ledger.h"
#include "client/time/clock.h"
#include "client/time/spells.h"

typedef struct pd_timeline {
    pd_ledger *ledger;
    double at;
    /* Numbers of states: the last at or before `at`, and the later of the two that are drawn. */
    uint64_t shown, to;
    pred_tick from_tick; /* Of the earlier one. */
    double share;        /* Of the way between them. Over 1 while starved. */
    bool started;

    double offset;  /* The pace's `local` less `at`, while it is not starved. */
    double local;   /* At the last frame. */
    double gap;     /* The widest between the states that have come since then; 0 if none has. */
    double heard_s; /* The last frame for which one had. */
    double newest;  /* The newest state. */
    double send_interval;
    double turn_wait;      /* What entities that come in turns add to the next frame's staleness. */
    double last_staleness; /* At the last frame, without that. */
    pd_envelope staleness; /* How far the values to draw towards are behind `local`. */
    pd_spells spells;
    bool hurries; /* A spell is over, and its delay has not yet been made up. */
} pd_timeline;

void pd_timeline_reset(pd_timeline *timeline, pd_ledger *ledger);
void pd_timeline_hear_state(pd_timeline *timeline);
void pd_timeline_advance(pd_timeline *timeline, const pd_pace *pace, double now_s);

/* The earliest that may yet be drawn, once a state of that time has come. */
static inline double pd_timeline_earliest(const pd_timeline *timeline, double time)
{
    const pred_client_config *config = &timeline->ledger->config;
    /* After a hitch it will jump. */
    double longest_s = config->max_interpolation_s + config->jump_s;
    return PD_MAX(timeline->at, time - longest_s * config->game->tick_rate_hz);
}

/* `at` on the server's clock, in the game's fixed ticks. */
static inline double pd_timeline_server_ticks(const pd_timeline *timeline)
{
    const pd_ledger *ledger = timeline->ledger;
    return (double)ledger->session.origin_when * pd_ledger_when_ticks(ledger) + timeline->at;
}

/* What is drawn, for a command that rewinds. `predicted_at` is where predicted entities are. */
pred_moment pd_timeline_moment(const pd_timeline *timeline, double predicted_at);

#endif
