/* The room's entities as lanes over its last sends, and their entries, shared by all players.
 *
 * Each send begins with a capture, which packs every entity into a ring of the last few sends.
 * Those earlier captures are the baselines. A set of sends is a word whose bit n stands for n sends
 * ago, and an entry is coded against the set of at most two that its player is known to hold.
 * Players with a like round trip hold the same sets, so an entry's body is encoded once for each
 * set, kept in a table by slot, and copied for everyone else. */
#ifndef PD_WIRE_ROOM_SNAPSHOTS_H
#define PD_WIRE_ROOM_SNAPSHOTS_H

#include "wire/part.h"

#include <pred/room.h>

/* How a player sees an entity. */
typedef enum pd_sight {
    PD_SIGHT_SHARED, /* Without owner-only traits, and rounded unless anyone may predict it. */
    PD_SIGHT_OWNED,  /* Exact, with every trait. */
    PD_SIGHT_NONE
} pd_sight;

/* The length of an array by pd_sight, and of one for just the two sights that have lanes. */
enum { PD_SIGHTS = 3, PD_PACKED_SIGHTS = 2 };

/* An entity keeps its slot for life. */
typedef struct pd_slot {
    /* With all of its traits; `rounded` is for the shared sight. No id if the slot is empty. */
    pd_identity identity;
    uint32_t unchanged[PD_SIGHTS]; /* By pd_sight: the sends since which it has not changed. */
    bool new_identity[PD_SIGHTS];  /* By pd_sight: its identity is new with this send. */
    bool predictable;              /* By players other than its owner. */
} pd_slot;

/* The body of an entry: `bits` bits from byte `offset` of the pool. */
typedef struct pd_entry_body {
    uint32_t offset;
    uint32_t bits;
} pd_entry_body;

/* Sets of baselines whose bodies one send shares. Players with any further set are encoded alone.
 */
enum { PD_BODY_TABLES = 64 };

typedef struct pd_snapshots {
    const pd_format *format;
    pd_slot *slots;
    uint16_t *order, *next_order; /* The slots in use, by rising entity id. */
    uint16_t *free_slots;
    uint32_t *lanes[PD_PACKED_SIGHTS]; /* By sight, then send. */
    uint32_t
        *offsets[PD_PACKED_SIGHTS]; /* Into one send's lanes: by sight, then send, then slot. */
    pred_tick ticks[PD_DATAGRAM_DEPTH];
    uint32_t sends; /* So far. */
    uint32_t depth; /* Sends that the ring keeps. */
    uint32_t count; /* Of slots in use. */
    uint32_t free_count;
    uint32_t slot_limit; /* No slot from this one on was ever used. */
    bool relays;         /* The room relays input, so players predict each other. */
    /* The shared entries of this send: a table by slot for each set of baselines in use. */
    uint8_t *pool;
    pd_entry_body *tables;
    uint8_t table_numbers[PD_DATAGRAM_DEPTH][PD_DATAGRAM_DEPTH]; /* By both ages, from 1. */
    uint32_t table_count, most_tables;
    uint32_t pool_used, pool_size;
} pd_snapshots;

/* The bytes that the entries of all entities can take. */
size_t pd_world_limit(const pd_format *format);

void pd_snapshots_lay_out(pd_snapshots *snapshots, const pd_format *format,
                          const pred_room_config *config, bool ordered, pd_arena *arena);

/* Begins a send with the room's present state. */
void pd_snapshots_capture(pd_snapshots *snapshots, const pred_room *room);

/* The tick of the send that was `age` sends ago. */
static inline pred_tick pd_snapshots_tick(const pd_snapshots *snapshots, uint32_t age)
{
    return snapshots->ticks[(snapshots->sends - age) % PD_DATAGRAM_DEPTH];
}

/* The head of an entry, but for its slot, against a set of at most two earlier sends. */
pd_entry_head pd_snapshots_head(const pd_snapshots *snapshots, uint32_t baselines);

/* Encodes an entry's body. It lasts until the next call, which may also empty the tables. */
pd_entry_body pd_snapshots_encode(pd_snapshots *snapshots, uint32_t slot, pd_sight sight,
                                  uint32_t baselines);

/* Where to keep shared bodies for a set of baselines; no bits means not yet coded. Null if this
 * send has used up its tables. */
pd_entry_body *pd_snapshots_table(pd_snapshots *snapshots, uint32_t baselines);

#endif
