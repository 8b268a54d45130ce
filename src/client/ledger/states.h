/* The room's recent states. Only the newest is kept whole, and each message is written into it. The
 * older ones are read through a trail of what each table held before. */
#ifndef PD_CLIENT_STATES_H
#define PD_CLIENT_STATES_H

#include "base/map.h"
#include "client/ledger/incoming.h"
#include "client/ledger/trail.h"
#include "world/body.h"
#include "world/turn.h"

typedef struct pd_state {
    uint64_t number; /* Counts the states that were taken, from 1. */
    uint64_t serial; /* Rises with every message taken. */
    pred_tick tick, input_tick;
    uint64_t when;    /* What orders states: the tick, or in sequence mode the server's time. */
    double time;      /* The same in ticks since the session's first state. */
    uint64_t parts;   /* That have arrived. */
    double turn_wait; /* How much further back than usual its poses are drawn from. */
    uint64_t incomplete_at; /* Its serial, when it was found to lack too much to be judged. */
    uint32_t part_count;
    bool all_fresh; /* Every entity's values are this tick's. */
    bool thinned;   /* A trail has left out some of them, and gives earlier ones. */
} pd_state;

/* One state as a world. It lasts until the next message, or the next picture on the same easel. */
typedef struct pd_picture {
    const pd_state *state;
    pd_world *world;
    const pd_map *namings;
} pd_picture;

/* Where an older state is rebuilt. */
typedef struct pd_easel {
    pd_world world;
    uint64_t number;  /* Of the state that it shows. */
    uint64_t offered; /* Messages, by then. */
} pd_easel;

typedef struct pd_states_plan {
    uint32_t capacity;
    uint32_t fewest_copies; /* Of the whole world, that the trails hold however large it is. */
    uint32_t leavers;       /* The most that a table need keep of those that have gone. */
    uint32_t aliases;
    double longest_wait; /* The longest turn that the timeline waits out, in ticks. */
} pd_states_plan;

typedef struct pd_states {
    pd_states_plan plan;
    pd_world world;
    pd_trail *trails; /* By trait, and then the roster's. */
    pd_state *ring;   /* By number. It also has the PD_LONGEST_TURN before the oldest. */
    uint32_t mask;
    uint64_t oldest, newest; /* Numbers. The oldest is the greater if none is kept. */
    uint64_t drawn;          /* The oldest that was still to be drawn when the newest came. */
    uint64_t last_thinned;
    uint64_t serial;
    bool scarce;             /* The trails cannot hold every kept state whole. */
    bool overflows;          /* Some state has had to give way. */
    pd_map namings;          /* Of pd_naming, from the states that were not fresh for all. */
    uint64_t last_all_fresh; /* Before the newest. */
    double lags_until;       /* The end of the last change that lags. */
    pd_table aliases;        /* A server's id for a spawn, to the spawn. */

    pd_table arrived, departed; /* The ids that the last message brought and took. */
    uint64_t changed;           /* The traits that it wrote rows of one by one, or took any from. */
    pd_incoming incoming;
    pd_table rewrites;
} pd_states;

/* When an entity was given. */
typedef struct pd_naming {
    uint64_t newest;
    uint64_t states; /* Bit n is for n states before that one. */
} pd_naming;

/* `order` is scratch, with room for a whole world. */
void pd_states_lay_out(pd_states *states, pd_arena *arena, pd_store *store,
                       const pd_states_plan *plan, pd_ranked *order);

/* An easel for the roster and some traits. */
pd_easel pd_easel_make(pd_arena *arena, pd_store *store, uint64_t traits);

/* The same in the space where messages are sorted, which is free between them. Only one may be. */
pd_easel pd_easel_borrow(const pd_states *states, uint64_t traits);

void pd_states_drop_alias(pd_states *states, pred_entity spawned);

static inline bool pd_states_any(const pd_states *states)
{
    return states->oldest <= states->newest;
}

static inline pd_state *pd_states_at(const pd_states *states, uint64_t number)
{
    PD_ASSERT(number <= states->newest && number + PD_LONGEST_TURN >= states->oldest);
    return &states->ring[number & states->mask];
}

/* This and those that follow need there to be a state. */
static inline pd_state *pd_states_newest(const pd_states *states)
{
    PD_ASSERT(pd_states_any(states));
    return pd_states_at(states, states->newest);
}

/* The newest state whose `member` is at most a limit, or else the oldest. */
#define PD_STATES_FINDER(name, Type, member)                                                       \
    static inline pd_state *name(const pd_states *states, Type limit)                              \
    {                                                                                              \
        uint64_t number = states->newest;                                                          \
        while (number > states->oldest && pd_states_at(states, number)->member > limit)            \
            number--;                                                                              \
        return pd_states_at(states, number);                                                       \
    }
PD_STATES_FINDER(pd_states_by_tick, pred_tick, tick)
PD_STATES_FINDER(pd_states_by_when, uint64_t, when)
PD_STATES_FINDER(pd_states_by_time, double, time)
PD_STATES_FINDER(pd_states_by_serial, uint64_t, serial)

static inline bool pd_state_has_all_parts(const pd_state *state)
{
    return state->parts == UINT64_MAX >> (PRED_MAX_PARTS - state->part_count);
}

/* A trait's trail, or the roster's for PRED_WHOLE_ENTITY. */
static inline pd_trail *pd_states_trail(const pd_states *states, uint32_t trait)
{
    return &states->trails[PD_MIN(trait, states->world.store->schema->game.trait_count)];
}

/* A row as a kept state had it, or null. */
const void *pd_states_get(pd_states *states, uint64_t number, pred_entity entity, uint32_t trait);

pd_source pd_states_source(pd_states *states, uint64_t number);

pd_world *pd_states_rebuild(pd_states *states, uint64_t number, pd_easel *easel);

/* The newest state costs nothing. An older one has only the easel's traits. */
static inline pd_picture pd_states_picture(pd_states *states, const pd_state *state,
                                           pd_easel *easel)
{
    bool newest = state->number == states->newest;
    return (pd_picture){state,
                        newest ? &states->world : pd_states_rebuild(states, state->number, easel),
                        &states->namings};
}

/* Bit n says that a state named the entity n states before the one with that number. */
uint64_t pd_namings_before(const pd_map *namings, pred_entity entity, uint64_t number);

/* Whether the entity's values are those of the picture's tick, and not left from an earlier one. */
static inline bool pd_picture_is_fresh(const pd_picture *picture, pred_entity entity)
{
    const pd_state *state = picture->state;
    return !state->thinned &&
           (state->all_fresh || pd_namings_before(picture->namings, entity, state->number) & 1);
}

#endif
