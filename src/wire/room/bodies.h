/* The bodies of a send's entries: all that follows a run's head.
 *
 * Players with a like round trip hold the same baselines, so a body is coded once for each style
 * and copied for everyone else. */
#ifndef PD_WIRE_ROOM_BODIES_H
#define PD_WIRE_ROOM_BODIES_H

#include "wire/room/snapshots.h"

/* `bits` bits from byte `at` of the pool. */
typedef struct pd_entry_body {
    uint32_t at, bits;
} pd_entry_body;

typedef struct pd_shared_body {
    uint64_t key; /* The style, and the filling of the pool that it is in. */
    pd_entry_body body;
} pd_shared_body;

typedef struct pd_bodies {
    pd_snapshots *snapshots;
    pd_model model;
    uint8_t *pool;
    uint32_t pool_used, pool_size;
    uint32_t player_bytes;  /* That one player's send may need of it. */
    pd_shared_body *shared; /* By way, then slot. A style has one way, which it shares. */
    uint32_t ways;
    uint32_t filling; /* Counts the times that the pool was emptied. */
} pd_bodies;

/* The bytes that the entries of all entities can take. */
size_t pd_world_limit(const pd_format *format);

/* `send_bytes` is the most of one player's send. */
void pd_bodies_lay_out(pd_bodies *bodies, pd_snapshots *snapshots, uint32_t max_players,
                       uint32_t send_bytes, pd_arena *arena);

/* After a capture or a change of the model, no earlier body holds. */
void pd_bodies_clear(pd_bodies *bodies);

/* Before each player's send. Its bodies last until the next. */
void pd_bodies_make_room(pd_bodies *bodies);

/* Codes a body, and leaves it for other players if it is shared. False if the pool is full, which
 * only a send of more than its most bytes comes to. */
bool pd_bodies_code(pd_bodies *bodies, uint32_t slot, pd_aspect aspect, const pd_entry_style *style,
                    pd_entry_body *body);

static inline bool pd_bodies_are_shared(const pd_bodies *bodies, pd_aspect aspect)
{
    return bodies->ways && aspect == PD_SHARED;
}

/* What tells a style's body from others in its place, and from those of an earlier filling. */
static inline uint64_t pd_bodies_key(const pd_bodies *bodies, const pd_entry_style *style)
{
    enum { STYLE_BITS = 48 };
    return (uint64_t)bodies->filling << STYLE_BITS | pd_style_number(style);
}

/* Where a body is, if it has been coded: then the key there is its own. */
static inline pd_shared_body *pd_bodies_place(const pd_bodies *bodies, uint32_t slot,
                                              const pd_entry_style *style)
{
    enum { GAP_STRIDE = 5 };
    size_t way =
        (style->age + (uint32_t)(style->gap + style->manner) * GAP_STRIDE) & (bodies->ways - 1);
    return &bodies->shared[way * bodies->snapshots->slots.capacity + slot];
}

/* Prefetches what coding a shared body will read. */
void pd_bodies_prefetch(const pd_bodies *bodies, uint32_t slot, const pd_entry_style *style);

/* Adds up what a shared entry would take with each code. */
void pd_bodies_tally(const pd_bodies *bodies, uint32_t slot, const pd_entry_style *style,
                     pd_tally *tally);

#endif
