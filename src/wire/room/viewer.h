/* What one player is shown of the room's entities, and what it holds of them.
 *
 * A slot is *pending* from when it changes until a receipt comes for an entry with its newest
 * value. A pending slot is offered to every send, coded against the two newest entries that have a
 * receipt. So nothing is ever resent as such: a lost entry is made good by a later one. A slot that
 * is not pending costs nothing, however long the round trip. */
#ifndef PD_WIRE_ROOM_VIEWER_H
#define PD_WIRE_ROOM_VIEWER_H

#include "base/tick.h"
#include "wire/room/sends.h"
#include "wire/room/snapshots.h"

/* What a player holds of one slot. Its ticks count from the viewer's `origin`, and 0 is none. */
typedef struct pd_holding {
    uint32_t newer, older; /* The baselines. */
    uint32_t since;        /* Entries before this were of something else. */
    uint32_t sent;         /* The last entry, */
    uint32_t foreseen;     /* and the last that was foreseen. */
    uint32_t stir;         /* The slot's, at the last entry. */
} pd_holding;

typedef struct pd_viewer {
    pred_player player;
    pred_tick origin;
    pd_holding *holdings;
    uint64_t *owned, *shown, *pending; /* Sets of slots. What is pending but not shown is gone. */
    pd_sends sends;
    uint64_t first_confirmed, last_confirmed; /* Numbers of sends, since the last look. */
    uint32_t next_word;                       /* Where asking about what rests goes on. */
    bool started;
    /* The last send left out something that the player may predict. Silence then cannot say that a
     * prediction should be at rest, so the next offers all of those. */
    bool calls_roll;
} pd_viewer;

void pd_viewer_lay_out(pd_viewer *viewer, const pd_schema *schema, const pred_room_config *config,
                       pd_arena *arena);

/* For a new player, who holds no entity. */
void pd_viewer_start(pd_viewer *viewer, pred_player player, pred_tick tick, double now_s);

/* Prefetches what a look and a send begin with. */
void pd_viewer_prefetch(const pd_viewer *viewer, const pd_snapshots *snapshots);

/* What all viewers work in, in turn. */
typedef struct pd_look_scratch {
    uint64_t *set;
    uint16_t *list;
} pd_look_scratch;

/* Follows a capture: call it after each, whether or not anything is sent. */
void pd_viewer_look(pd_viewer *viewer, pd_snapshots *snapshots, pred_room *room,
                    const pred_room_config *config, pd_look_scratch scratch);

/* For a player who may hold anything: every slot is stated again. */
void pd_viewer_forget(pd_viewer *viewer, const pd_snapshots *snapshots);

/* Notes that the player took these parts of a send. Its holdings follow at the next look. */
void pd_viewer_confirm(pd_viewer *viewer, uint64_t number, uint64_t parts);

static inline uint32_t pd_viewer_tick(const pd_viewer *viewer, pred_tick tick)
{
    return (uint32_t)pd_tick_back(tick, viewer->origin);
}

static inline pd_aspect pd_viewer_aspect(const pd_viewer *viewer, uint32_t slot)
{
    return pd_slots_have(viewer->owned, slot) ? PD_OWNED : PD_SHARED;
}

/* One word of the set of slots that have a rank. */
static inline uint64_t pd_viewer_ranked(const pd_viewer *viewer, const pd_snapshots *snapshots,
                                        pd_rank rank, uint32_t word)
{
    uint64_t drawn = viewer->shown[word] & ~snapshots->predictable[word];
    if (rank == PD_RANK_OWNED)
        return viewer->owned[word];
    return ~viewer->owned[word] & (rank == PD_RANK_DRAWN ? drawn : ~drawn);
}

/* That of the slot's entries. It changes only as the slot's holding starts over. */
uint32_t pd_viewer_key(const pd_viewer *viewer, const pd_snapshots *snapshots, uint32_t slot);

/* One word of the set of slots that are offered although they are not pending. */
static inline uint64_t pd_viewer_roll(const pd_viewer *viewer, const pd_snapshots *snapshots,
                                      uint32_t word)
{
    return viewer->calls_roll
               ? viewer->shown[word] & snapshots->predictable[word] & ~viewer->owned[word]
               : 0;
}

#endif
