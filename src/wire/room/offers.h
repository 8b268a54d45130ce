/* What could go in a player's send: an *offer* for each pending slot, in a queue for each rank.
 *
 * An offer whose value is already on its way is a *repeat*: it covers a loss, and goes only if
 * there is room to spare. */
#ifndef PD_WIRE_ROOM_OFFERS_H
#define PD_WIRE_ROOM_OFFERS_H

#include "wire/room/bodies.h"
#include "wire/room/viewer.h"

#include <pred/wire.h>

typedef struct pd_offer {
    pd_entry_body body; /* Once it is coded. */
    pd_entry_style style;
    uint16_t slot;
    bool coded, chosen, repeats;
} pd_offer;

/* The offers of one rank. */
typedef struct pd_queue {
    pd_offer *offers; /* By rising slot. */
    uint16_t *order;  /* Their numbers, by urgency once it is `sorted`. */
    uint16_t *picks;  /* Those of the chosen, by rising slot. */
    uint32_t count, chosen;
    uint32_t known; /* Those that are news of an entity that the player holds. */
    bool sorted;
    bool short_of_news; /* Something was left out that is no repeat. */
    bool complete;      /* Nothing that is pending was. */
    bool held_back;     /* Something pending was not even offered. */
} pd_queue;

/* What a player's last sends were like, to spare the next one work. */
typedef struct pd_send_habits {
    bool crowded[PD_RANKS];
    float head_bits; /* For each entry. */
    float entries[PD_RANKS];
    uint8_t limits_given_up[PD_RANKS]; /* On the length of turns. */
} pd_send_habits;

/* An average over the last few sends. */
static inline void pd_habit_follow(float *habit, float value)
{
    enum { SENDS = 4 };
    *habit += (value - *habit) / SENDS;
}

/* What a send is for. */
typedef struct pd_addressee {
    pd_viewer *viewer;
    pd_send_habits *habits;
    const pd_claim *claim;   /* For this tick, or null. */
    pred_tick baseline_tick; /* The oldest that the client is sure to keep. */
    float longest_wait;      /* Of its timeline, in ticks. */
} pd_addressee;

/* All players use the same, in turn. */
typedef struct pd_chooser {
    pred_room *room;
    const pred_listen_config *config;
    pd_snapshots *snapshots;
    pd_bodies *bodies;
    pd_addressee to;
    pd_offer *offers;
    uint16_t *order, *picks;
    uint16_t *urgencies; /* Of the offers that are being sorted. */
    uint64_t *foreseen;  /* A set of slots. */
    pd_queue queues[PD_RANKS];
} pd_chooser;

/* Its first four members are the caller's to set. */
void pd_chooser_lay_out(pd_chooser *chooser, uint32_t entities, pd_arena *arena);

/* Lists what could be sent. With no addressee, nothing is. */
void pd_chooser_offer(pd_chooser *chooser, const pd_addressee *to);

#endif
