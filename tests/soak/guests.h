/* What some seeds add to the honest game: a liar, a faulty server, and ids that are used again.
 * They have dice of their own, so a seed without them plays as if they did not exist. */
#ifndef SOAK_GUESTS_H
#define SOAK_GUESTS_H

#include "faulty.h"
#include "liar.h"

typedef struct guests {
    dice cup;
    bool has_liar, has_faulty_server, reuses_ids;
    side *room_side;
    pred_tick tick; /* The room's, when they last played. */
    liar liar;
    faulty_server server;
} guests;

/* Picks a seed's guests, and gives the number of seats that they need. */
uint32_t guests_choose(guests *it, uint64_t seed);

void guests_open(guests *it, side *room_side, const pred_room_config *room_config);

/* Due after each update of the room. */
void guests_play(guests *it, pred_room *room, int64_t now_ns);

/* The room is gone, and another takes its place. */
void guests_lose_room(guests *it);

/* The faults are over. */
void guests_make_peace(guests *it, pred_room *room);

void guests_check_rest(guests *it, pred_room *room);

void guests_close(guests *it);

#endif
