/* The client's copy of the room's slots: the baselines that entries are coded against.
 *
 * Reading a part builds a plain state, with the entries' lanes set aside, and changes nothing that
 * a later part rests on. Only once the client has taken that state is the part committed:
 * identities end and begin, and the lanes go into the history.
 *
 * The room may have more slots than the client has room for, so entities here have numbers of their
 * own: their slots in a map by id, which are also their items in the history. */
#ifndef PD_WIRE_CLIENT_REPLICA_H
#define PD_WIRE_CLIENT_REPLICA_H

#include "base/map.h"
#include "wire/client/foresight.h"
#include "wire/entry.h"

typedef struct pd_replica_entity {
    pd_identity identity;
    /* Its traits that the core has no room for. One may be full only because the news of who lost
     * it has yet to come, so they are kept here until it has. */
    uint64_t withheld;
    uint32_t part;     /* The replica's, when a part last did anything to it. */
    uint32_t refusals; /* The replica's, when its newest value was committed. */
    uint32_t tick;     /* The low bits of its last entry's. */
    uint16_t slot;
    uint8_t deeds; /* What that part did. */
    bool foreseen; /* The history lacks the predicted traits that the core has. */
} pd_replica_entity;

typedef struct pd_replica_trait {
    uint32_t capacity;
    uint32_t held;                      /* Rows that the core has. */
    uint32_t column_count, added_count; /* In the part that was read. */
    pred_entity *column_entities;
    uint8_t *column_values;
} pd_replica_trait;

/* An entry of the part that was read, for an identity that its slot has. */
typedef struct pd_replica_update {
    uint32_t lanes; /* Where they are set aside, or UINT32_MAX if they are as they were. */
    uint16_t number;
    bool foreseen;
} pd_replica_update;

/* One for an identity that begins with it. */
typedef struct pd_replica_addition {
    pd_identity identity;
    uint64_t withheld;
    uint32_t lanes;
    uint16_t slot;
    bool foreseen;
} pd_replica_addition;

typedef struct pd_replica {
    const pd_format *format;
    pd_map entities;
    uint16_t *numbers; /* By slot: the entity's number plus one, or 0. */
    /* By rank, the sets of the numbers of those that the player may predict. */
    uint8_t *ranked[PD_RANK_DRAWN];
    pd_history history;
    pd_replica_trait traits[PRED_MAX_TRAITS];
    uint32_t
        baseline_words; /* Of the entries before a state, whose baselines are sure to be kept. */
    size_t lanes_held, most_lanes; /* In the history's homes. */
    uint32_t withholders;          /* Entities with a trait that is withheld. */
    pred_player player;
    bool relays;
    uint32_t part;     /* Counts the parts that were read. */
    uint32_t refusals; /* Counts those that were not committed. */

    /* The part that was read. */
    uint8_t
        *padded; /* Its bytes, with room behind, so that reads are checked only once they end. */
    uint32_t *lanes;
    size_t part_lanes; /* The most that may come before its last entry. */
    pd_replica_update *updates;
    pd_replica_addition *additions;
    uint16_t *ended;
    uint32_t lane_count, update_count, addition_count, ended_count;
    uint32_t released; /* The number of the entity whose withheld traits it gives, if any. */
    uint32_t most_entries, most_additions;
    pred_role *roles;
    pred_removal *removals;
    pred_column columns[PRED_MAX_TRAITS];
    bool uncommitted;
    bool overflows; /* It brought a trait that is withheld. */
} pd_replica;

/* What a part's entries are read with. */
typedef struct pd_replica_context {
    const pd_model *model;
    pd_open_claim *claim; /* For its tick, or null. */
} pd_replica_context;

void pd_replica_lay_out(pd_replica *replica, const pd_format *format, uint32_t message_size,
                        pd_arena *arena);

/* `relays` says that the room relays input. */
void pd_replica_start(pd_replica *replica, pred_player player, bool relays);

/* Reads the entries of a part into the lists of `state`, whose tick is set. They last until the
 * next part. Every entity with an entry is named, but a trait that is as it was last committed may
 * be left out. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_replica_read(pd_replica *replica, pd_bits *bits, pd_replica_context context,
                         pred_state *state);

/* Also names the entities of a rank that the state's parts have not. */
void pd_replica_name_resting(pd_replica *replica, pd_rank rank, pred_state *state);

/* Keeps the part that was just read intact. Ticks never fall. */
void pd_replica_commit(pd_replica *replica, pred_tick tick);

#endif
