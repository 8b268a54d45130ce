/* The client's copy of the room's slots: the baselines that records are coded against.
 *
 * A part is first read into a plain state, which changes nothing. Only once the client has taken
 * that state is it committed here. */
#ifndef PD_WIRE_CLIENT_REPLICA_H
#define PD_WIRE_CLIENT_REPLICA_H

#include "wire/part.h"

/* Hands out the numbers below a capacity. */
typedef struct pd_number_pool {
    uint16_t *returned;
    uint32_t returned_count;
    uint32_t issued;
} pd_number_pool;

/* Finds a twin by a key. Links hold a twin's number plus one. */
typedef struct pd_twin_index {
    uint64_t *keys;
    uint16_t *heads, *links;
    uint32_t mask;
} pd_twin_index;

/* The client's record of one entity. The room's slots may be more than the client has room for. */
typedef struct pd_twin {
    pd_identity identity;
    uint32_t named; /* The last part that had a record for its slot. */
    uint32_t ends;  /* The last part that ends this identity. */
    uint32_t heir;  /* The record of that part that gives its id a new one, or UINT32_MAX. */
    uint8_t newest; /* Its place in the ring of values. */
    uint8_t count;
} pd_twin;

typedef struct pd_replica_trait {
    pd_number_pool rows;
    uint32_t *lanes; /* By place in the ring, then row. */
    /* What the part that was read gives. */
    uint32_t *staged_lanes;
    pred_entity *entities;
    uint8_t *values;
    uint32_t staged;
} pd_replica_trait;

typedef struct pd_staged_record {
    pd_identity identity;
    uint32_t slot;
    uint32_t twin; /* UINT32_MAX if the identity is new. */
} pd_staged_record;

typedef struct pd_replica {
    const pd_format *format;
    pd_twin *twins;
    pred_tick *ticks; /* By place in the ring, then twin. */
    uint16_t *rows;   /* By twin, then trait. */
    pd_number_pool numbers;
    pd_twin_index by_slot, by_entity;
    pd_replica_trait traits[PRED_MAX_TRAITS];
    uint32_t depth;
    uint32_t part; /* Counts the parts that were read. */
    /* The part that was read. */
    pd_staged_record *records;
    uint16_t *ending;
    pred_role *roles;
    pred_removal *removals;
    pred_column columns[PRED_MAX_TRAITS];
    uint32_t record_count;
    uint32_t ending_count;
    bool partial; /* It lacks a trait that had no room, so the room must not count on it. */
} pd_replica;

void pd_replica_lay_out(pd_replica *replica, const pd_format *format, bool ordered,
                        pd_arena *arena);

void pd_replica_clear(pd_replica *replica);

/* Reads the records of a part into the lists of `state`, whose tick is set. They last until the
 * next part. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_replica_read(pd_replica *replica, pd_bits *bits, pred_state *state);

/* Keeps the part that was just read intact. Ticks never fall. */
void pd_replica_commit(pd_replica *replica, pred_tick tick);

#endif
