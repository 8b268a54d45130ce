/* The room's recent states, each a whole picture of what the client knew by then. */
#ifndef PD_CLIENT_STATES_H
#define PD_CLIENT_STATES_H

#include "base/sort.h"
#include "world/world.h"

typedef struct pd_state {
    pd_world world;
    pd_table fresh; /* The entities whose values are this tick's, unless all are. */
    bool all_fresh;
    pred_tick tick, input_tick;
    uint64_t stamp;  /* What orders states: the tick, or in sequence mode the server's time. */
    double time;     /* The stamp in ticks since the session's first state. */
    uint64_t serial; /* Rises with every message taken. */
    uint64_t parts;  /* That have arrived. */
    uint32_t part_count;
} pd_state;

typedef struct pd_states {
    pd_state **kept; /* Oldest first, and after them the spare ones. */
    uint32_t count, capacity;
    uint64_t serial;
    pd_table aliases; /* A server's id for a spawn, to the spawn. */
    pd_table removed; /* Scratch: an entity, to the traits that it loses. */
    pd_ranked *order; /* Scratch: a message's rows by id. */
} pd_states;

pd_states pd_states_make(pd_arena *arena, pd_store *store, uint32_t capacity, uint32_t aliases);

/* Null if there is none. */
static inline pd_state *pd_states_newest(const pd_states *states)
{
    return states->count ? states->kept[states->count - 1] : NULL;
}

/* The newest state at or before a tick, or else the oldest. There is one. */
static inline pd_state *pd_states_through(const pd_states *states, pred_tick tick)
{
    PD_ASSERT(states->count > 0);
    uint32_t index = states->count - 1;
    while (index > 0 && states->kept[index]->tick > tick)
        index--;
    return states->kept[index];
}

static inline bool pd_state_is_fresh(pd_state *state, pred_entity entity)
{
    return state->all_fresh || pd_table_has(&state->fresh, entity);
}

static inline bool pd_state_has_all_parts(const pd_state *state)
{
    return state->parts == UINT64_MAX >> (64 - state->part_count);
}

/* The entity that an id from the server means. */
static inline pred_entity pd_states_resolve(pd_states *states, pred_entity id)
{
    const pred_entity *alias = states->aliases.count ? pd_table_get(&states->aliases, id) : NULL;
    return alias ? *alias : id;
}

/* Why a message would be dropped as the first of a session, or PRED_DROP_COUNT. */
pred_drop pd_states_try_alone(pd_states *states, const pred_state *message);

/* Adds a message to the newest state if it has that stamp, or else as a new state. Returns why it
 * was dropped, with nothing changed, or PRED_DROP_COUNT. */
pred_drop pd_states_take(pd_states *states, const pred_state *message, uint64_t stamp);

/* Gives up the oldest states. */
void pd_states_release(pd_states *states, uint32_t count);

#endif
