/* The client's copy of the room's slots: the baselines that entries are coded against.
 *
 * Each entity has a ring of its last values, as lanes, with the tick of each. A delta entry names
 * its baselines by tick, and its value is read straight into the ring's spare place. A new identity
 * has no ring yet, so it waits aside. Reading a part thus builds a plain state and changes nothing
 * that a later part rests on. Only once the client has taken that state is the part committed:
 * identities end and begin, and each ring turns by one place.
 *
 * The room may have more slots than the client has room for, so entities here have numbers of
 * their own, and are found by slot or by id through an index. */
#ifndef PD_WIRE_CLIENT_REPLICA_H
#define PD_WIRE_CLIENT_REPLICA_H

#include "wire/part.h"

/* Hands out the numbers below a capacity. */
typedef struct pd_number_pool {
    uint16_t *returned;
    uint32_t returned_count;
    uint32_t issued;
} pd_number_pool;

/* Finds an entity's number by a key. Heads and links hold a number plus one, so 0 ends a chain. */
typedef struct pd_replica_index {
    uint64_t *keys;
    uint16_t *heads, *links;
    uint32_t mask;
} pd_replica_index;

typedef struct pd_replica_entity {
    pd_identity identity;
    /* Values of the replica's `part`: the last with an entry for its slot, the last that gave this
     * identity a value, and the last that ended it. */
    uint32_t named_part, updated_part, ended_part;
    uint32_t replacement; /* In the part that ends it: the addition with its id, or UINT32_MAX. */
    uint32_t refusals;    /* The replica's, when its newest value was committed. */
    uint8_t oldest, newest, spare; /* Places in its ring. */
} pd_replica_entity;

typedef struct pd_replica_trait {
    pd_lanes plan;
    pd_number_pool rows;
    size_t first_lane; /* Where its rows begin within each place of the replica's `lanes`. */
    uint32_t capacity;
    /* The column of the part that was read, and the lanes of its additions. */
    uint32_t column_count, added_count;
    pred_entity *column_entities;
    uint8_t *column_values;
    uint32_t *added_lanes;
} pd_replica_trait;

/* An identity that begins with the part that was read. */
typedef struct pd_replica_addition {
    pd_identity identity;
    uint32_t slot;
} pd_replica_addition;

typedef struct pd_replica {
    const pd_format *format;
    pd_replica_entity *entities;
    uint32_t *lanes;  /* By place in the ring, then trait, then row. */
    pred_tick *ticks; /* By entity, then place in the ring. */
    uint16_t *rows;   /* By entity, then trait. */
    pd_number_pool numbers;
    pd_replica_index by_slot, by_id;
    pd_replica_trait traits[PRED_MAX_TRAITS];
    uint32_t depth;    /* Values that a ring keeps. It has one place more. */
    uint32_t part;     /* Counts the parts that were read. */
    uint32_t refusals; /* Counts those that were not committed. */
    /* The part that was read. */
    uint8_t
        *padded; /* Its bytes, with room behind, so that reads are checked only once they end. */
    uint16_t *updated, *ended; /* Numbers of entities. */
    pd_replica_addition *additions;
    uint32_t updated_count, ended_count, addition_count;
    pred_role *roles;
    pred_removal *removals;
    pred_column columns[PRED_MAX_TRAITS];
    bool uncommitted;
    bool partial; /* It lacks a trait that had no room, so the room must not count on it. */
} pd_replica;

void pd_replica_lay_out(pd_replica *replica, const pd_format *format, bool ordered,
                        pd_arena *arena);

void pd_replica_clear(pd_replica *replica);

/* Reads the entries of a part into the lists of `state`, whose tick is set. They last until the
 * next part. Every entity with an entry is named, but a trait that is as it was last committed may
 * be left out. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_replica_read(pd_replica *replica, pd_bits *bits, pred_state *state);

/* Keeps the part that was just read intact. Ticks never fall. */
void pd_replica_commit(pd_replica *replica, pred_tick tick);

#endif
