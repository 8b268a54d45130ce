/* What a client keeps, and the settings that it keeps it by. Every part above reads this. */
#ifndef PD_CLIENT_LEDGER_H
#define PD_CLIENT_LEDGER_H

#include "base/tick.h"
#include "client/ledger/commands.h"
#include "client/ledger/events.h"
#include "client/ledger/inputs.h"
#include "client/ledger/records.h"
#include "client/ledger/relays.h"
#include "client/ledger/states.h"
#include "world/capacity.h"

/* The config's lengths of time, in the game's fixed ticks. */
typedef struct pd_spans {
    uint32_t history, record, max_rerun, drift, effect_match;
} pd_spans;

/* A session's ticks run from its first state on. */
typedef struct pd_session {
    pred_player player;
    uint32_t duties;
    pred_tick origin;      /* The first state's tick, */
    uint64_t origin_when;  /* and its `when`. */
    pred_tick missed_tick; /* The newest that the room stepped without this player's input. */
} pd_session;

/* How far the records have been checked. */
typedef struct pd_progress {
    uint64_t judged_serial;
    pred_tick judged;
    pred_tick restored; /* Where the last re-run began. */
    pred_tick snapped;  /* Records before it no longer lead to the present. */
    pred_tick skipped;  /* Its record was never stepped. */
    bool demanded;      /* The next state corrects, whatever its values, */
    pred_cause demand;  /* for this reason. */
    bool outdated;      /* What the records were stepped against has changed. A re-run ends that. */
    pred_tick touched;  /* Records before this one may have missed something of the host's. */
    pred_cause rerun_cause; /* Of the latest re-run that had one, whether or not it corrected. */
} pd_progress;

typedef struct pd_ledger {
    pred_client_config config;
    pd_spans spans;
    pd_store store;
    pd_session session;
    pd_progress progress;

    pd_inputs inputs;
    pd_commands commands;
    pd_relays relays;
    pd_records records;
    pd_states states;
    pd_events events;
    /* Scratch for any part to sort the known entities in. Nothing lasts in it between two parts. */
    pd_ranked *order;
    pred_stats stats;
    pd_schema schema;
} pd_ledger;

/* `config` and `schema` are filled in. */
void pd_ledger_lay_out(pd_ledger *ledger, pd_arena *arena);

/* Forgets the world and the ticks, but not who the player is. */
void pd_ledger_start_over(pd_ledger *ledger);

/* The most entities that are predicted at once. */
static inline uint32_t pd_ledger_most_predicted(const pd_ledger *ledger)
{
    return pd_most_predicted(&ledger->config, &ledger->schema.game);
}

/* How many that have gone can still be drawn beside a full world. */
static inline uint32_t pd_ledger_most_leavers(const pd_ledger *ledger)
{
    enum { FEW_LEAVERS = 2048 }; /* A world of this size may be replaced in one tick. */
    return PD_MAX(pd_turnover(ledger->schema.game.max_entities), (uint32_t)FEW_LEAVERS);
}

/* The most that the host knows. Past this, newcomers wait for the room of those that have gone,
 * which is free by the time that they are drawn. */
static inline uint32_t pd_ledger_most_known(const pd_ledger *ledger)
{
    uint32_t entities = ledger->schema.game.max_entities;
    return entities + PD_MIN(pd_ledger_most_leavers(ledger), entities) +
           pd_ledger_most_predicted(ledger);
}

/* Ticks since the session's first state. */
static inline double pd_ledger_since(const pd_ledger *ledger, pred_tick tick)
{
    return pd_tick_gap(tick, ledger->session.origin);
}

/* When a tick ends, and how long after another, in the game's fixed ticks. */
static inline double pd_ledger_time(const pd_ledger *ledger, pred_tick tick)
{
    return pd_sequence_time(&ledger->inputs.sequence, tick);
}

static inline double pd_ledger_gap(const pd_ledger *ledger, pred_tick later, pred_tick earlier)
{
    return pd_sequence_gap(&ledger->inputs.sequence, later, earlier);
}

static inline bool pd_ledger_in_sequence(const pd_ledger *ledger)
{
    return ledger->config.flags & PRED_CLIENT_SEQUENCE;
}

/* The ticks in one unit of a state's `when`, which in sequence mode is a nanosecond. */
static inline double pd_ledger_when_ticks(const pd_ledger *ledger)
{
    return pd_ledger_in_sequence(ledger) ? 1e-9 * ledger->schema.game.tick_rate_hz : 1;
}

/* A mark or an effect is in every report until it is acknowledged, and those are not swapped by
 * more than this many states. Where ticks repeat, the same again after that is another. */
enum { PD_REPEATING_STATES = 4 };

/* What tells a state from the next: its tick, or in sequence mode, where those repeat, its number.
 */
static inline uint64_t pd_ledger_beat(const pd_ledger *ledger, const pd_state *state)
{
    return pd_ledger_in_sequence(ledger) ? state->number : state->tick;
}

/* Whether an entity is another player's, whose input is relayed. `role` may be null. */
static inline bool pd_ledger_is_peers(const pd_ledger *ledger, const pd_role *role)
{
    return role && pd_relays_peer(&ledger->relays, role->owner);
}

#endif
