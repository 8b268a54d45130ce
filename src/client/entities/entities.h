/* What the client keeps for each entity that the host may know: its pointer, its tuning, and where
 * it stands. This outlasts re-runs, and goes only once the entity can no longer be drawn or come
 * back. Those that something is happening to are on a list, so that a frame visits only them. */
#ifndef PD_CLIENT_ENTITIES_H
#define PD_CLIENT_ENTITIES_H

#include "client/entities/teleports.h"
#include "client/ledger/ledger.h"

/* When an id came to name the entity that it does, and when it names others. All but the tick are
 * a state's `when`. */
typedef struct pd_lifetime {
    pred_tick newest_tick; /* On which the newest of them that is known began. */
    uint64_t began;        /* States before this one have an earlier entity. */
    uint64_t ends;         /* States from this one on have a later one; 0 if none do. */
    uint64_t newest;       /* The same for the last of the later ones. */
} pd_lifetime;

typedef struct pd_known {
    bool predicted : 1;
    bool drawn : 1;    /* The host was last told that it appeared. */
    bool withheld : 1; /* Prediction ended it, so the room's older copies are not drawn. */
    bool unborn : 1;   /* The timeline still has an earlier entity under its id. */
    bool ahead : 1;    /* It left the predicted set before the timeline had come to it. */
    bool received : 1; /* The newest state has it. */
    bool listed : 1;
    bool revised : 1; /* It may be drawn in another way, and that has not been taken up. */
    bool broke : 1;   /* That revision put it elsewhere, or made it another entity. */
    /* In sequence mode: the low bits of the last state that told of a teleport. */
    uint32_t teleport_heard;
    uint64_t moved_in; /* The number of the last state in which it came or went. */
    pred_tick predicted_until;
    void *pointer;
    pred_tuning tuning;
    pd_lifetime life;
    pd_teleports teleports;           /* The room's, by pd_ledger_beat. */
    pd_teleports predicted_teleports; /* In sequence mode, the room's too. */
} pd_known;

typedef struct pd_entities {
    pd_ledger *ledger;
    pd_map known;
    pd_table predicted;  /* As the host has been told. */
    uint32_t *unsettled; /* Slots. */
    uint32_t unsettled_count;
    uint32_t revised_count;
    uint64_t shown;       /* The number of the state that the last sweep showed. */
    bool unswept;         /* Something has changed since then. */
    bool replacing;       /* Some id is about to name another entity. */
    uint64_t overfull_in; /* The last state that had an entity with no room. */
    uint64_t retunings;   /* Counts the changes of any entity's flags. */

    /* Of all entities, to spare looking each one up. */
    bool tolerance_tuned;
    float least_jump_m;
    pred_tick newest_teleport;
} pd_entities;

void pd_entities_lay_out(pd_entities *entities, pd_arena *arena, pd_ledger *ledger);

/* Null if the entity is unknown. */
static inline pd_known *pd_entities_get(const pd_entities *entities, pred_entity entity)
{
    return pd_map_get(&entities->known, entity);
}

static inline pred_entity pd_entities_id(const pd_entities *entities, const pd_known *known)
{
    return entities->known.ids[known - (const pd_known *)entities->known.rows];
}

static inline pd_known *pd_entities_unsettled(const pd_entities *entities, uint32_t index)
{
    return (pd_known *)entities->known.rows + entities->unsettled[index];
}

/* Like pd_entities_get, but an entity that is new on that tick becomes known. Null if there is no
 * room. */
pd_known *pd_entities_meet(pd_entities *entities, pred_entity entity, pred_tick tick);

/* Whether the host has been told of exactly those that the timeline shows. */
static inline bool pd_entities_all_told(const pd_entities *entities)
{
    return !entities->unswept && entities->overfull_in < entities->shown &&
           entities->shown >= entities->ledger->states.oldest;
}

/* Has the next sweep look at an entity. */
void pd_entities_unsettle(pd_entities *entities, pd_known *known);

/* The same, and it may now be drawn in another way. */
void pd_entities_revise(pd_entities *entities, pd_known *known);

/* Its revision has been taken up by what draws it. */
void pd_entities_acknowledge(pd_entities *entities, pd_known *known);

void pd_entities_tune(pd_entities *entities, pd_known *known, const pred_tuning *tuning);

/* Raises an event, with its entity's host pointer. */
void pd_entities_raise(pd_entities *entities, pred_event *event);

/* Takes in a message that the states have just taken. */
void pd_entities_hear_state(pd_entities *entities, const pred_state *message);

/* Gives the room of those that have been forgotten to any that wait for it. False if none got any.
 */
bool pd_entities_admit(pd_entities *entities);

void pd_entities_hear_mark(pd_entities *entities, const pred_mark *mark);

/* The same for a mark that the client's own systems made. */
void pd_entities_predict_mark(pd_entities *entities, const pred_mark *mark);

static inline bool pd_known_is_replaced(const pd_known *known, const pd_state *state)
{
    return known->life.ends && known->life.ends <= state->when;
}

/* The way from one moment to a later one. */
typedef struct pd_passage {
    pd_source from, to;
    pred_tick from_tick, to_tick; /* For states, each one's pd_ledger_beat. */
    float seconds;
    bool predicted; /* They are records. */
} pd_passage;

pd_passage pd_passage_of_records(pd_world *from, pd_world *to, pred_tick from_tick,
                                 pred_tick to_tick);

/* Whether an entity was put elsewhere on the way, with a mark or without, so that a trait must jump
 * from `a` to `b` and not blend. */
bool pd_entities_leapt(const pd_entities *entities, pred_entity entity, const pd_passage *passage,
                       const pd_shape *shape, const void *a, const void *b);

/* A quick test that rules that out for nearly all. */
static inline bool pd_entities_may_leap(const pd_entities *entities, pred_tick from_tick,
                                        const pd_shape *shape, const void *a, const void *b)
{
    return entities->newest_teleport > from_tick ||
           pd_moved_beyond(shape, a, b, entities->least_jump_m) > 0;
}

/* Whether a change from one row to another, either of which may be null, is drawn as a jump at its
 * end. */
bool pd_change_is_cut(const pd_entities *entities, const pd_shape *shape, pred_entity entity,
                      pd_change change, const void *before, const void *after);

#endif
