/* What a player was lately sent, kept until receipts come and for as long as a rewind may ask. */
#ifndef PD_WIRE_ROOM_SENDS_H
#define PD_WIRE_ROOM_SENDS_H

#include "wire/actions.h"
#include "wire/room/slot_set.h"

#include <pred/room.h>

/* Entries travel in the order of this number. */
static inline uint32_t pd_entry_key(pd_rank rank, uint32_t slot)
{
    return (uint32_t)rank << 16 | slot;
}

typedef struct pd_sent_part {
    uint32_t end;   /* Its entries have keys below this, and not below the last part's. */
    uint32_t bytes; /* On the path. */
} pd_sent_part;

/* One state. The welcome counts as the first, with no parts. */
typedef struct pd_send {
    pred_tick tick;
    double at_s;
    uint64_t unanswered;   /* Its parts that were sent and have no receipt, a bit each, */
    uint64_t answered;     /* and those that have one. */
    uint64_t confirmed;    /* Those that the player took, until its holdings say so. */
    uint64_t bytes, words; /* Of the connection, through this send. The words are of baselines. */
    uint64_t first_part;   /* Counts the parts of the connection. */
    uint32_t part_count;
    uint32_t further_bytes; /* Of the notices that went with it, in messages of their own. */
    uint32_t settled;       /* Ranks, by its last part. */
    uint32_t model;         /* The edition that it was coded by, */
    bool tells_model;       /* and whether it carried that. */
    bool is_probe;
    uint32_t fed[PD_FEEDS]; /* Notices, through this send. */
} pd_send;

typedef struct pd_sends {
    pd_send *ring;
    uint64_t *named; /* For each of the ring, the set of slots that had an entry. */
    pd_sent_part *parts;
    uint32_t capacity, set_words;
    uint64_t oldest, newest; /* Numbers of sends. */
    uint64_t answered;       /* The newest with a receipt. */
    uint64_t logged;         /* The oldest whose values the client is sure to keep. */
} pd_sends;

void pd_sends_lay_out(pd_sends *sends, const pd_schema *schema, const pred_room_config *config,
                      pd_arena *arena);

void pd_sends_start(pd_sends *sends, pred_tick tick, double now_s);

static inline pd_send *pd_sends_at(const pd_sends *sends, uint64_t number)
{
    PD_ASSERT(number >= sends->oldest && number <= sends->newest);
    return &sends->ring[number & (sends->capacity - 1)];
}

static inline uint64_t *pd_sends_named(const pd_sends *sends, uint64_t number)
{
    return sends->named + (size_t)(number & (sends->capacity - 1)) * sends->set_words;
}

/* Prefetches the place of a send, which may be yet to come, and the start of its set. */
void pd_sends_prefetch(const pd_sends *sends, uint64_t number, size_t set_bytes);

pd_sent_part *pd_sends_part(const pd_sends *sends, const pd_send *send, uint32_t part);

/* A new send with the totals of the last, and no slot named. */
pd_send *pd_sends_add(pd_sends *sends, pred_tick tick, double now_s, uint32_t part_count);

/* Goes back from a number to the newest kept send that is not after a tick, or else the oldest. */
uint64_t pd_sends_find(const pd_sends *sends, uint64_t from, pred_tick tick);

/* The part of a send, as a bit, that an entry with that key was in. */
uint64_t pd_sends_part_of(const pd_sends *sends, const pd_send *send, uint32_t key);

/* The oldest tick whose values a client still has, if it keeps so many words. */
pred_tick pd_sends_logged_tick(pd_sends *sends, uint32_t words);

/* Whether so many sends wait for a receipt that they would soon be forgotten before it came. */
bool pd_sends_are_crowded(const pd_sends *sends);

#endif
