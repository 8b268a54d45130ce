/* A faulty server: it passes the room's messages to a plain client of its own, and gets them wrong.
 */
#ifndef SOAK_FAULTY_H
#define SOAK_FAULTY_H

#include "audit.h"
#include "model.h"

/* Start it as zeros, but for the first three. */
typedef struct faulty_server {
    dice cup;
    side side; /* Its client's. */
    bool wild; /* It also gets the time wrong, which only a new session must mend. */
    pred_client *client;
    pred_player player; /* 0 while it has no seat. */
    pred_tick told;
    audit books;
} faulty_server;

void faulty_open(faulty_server *it);

/* One frame of the server and its client, which joins if it must. Due after the room has stepped.
 */
void faulty_play(faulty_server *it, pred_room *room, int64_t now_ns);

/* Ends the session. `room` is null if that is gone already. */
void faulty_leave(faulty_server *it, pred_room *room);

/* Once all is at rest: the client must equal the room, and be owed nothing. */
void faulty_check_rest(faulty_server *it, pred_room *room);

void faulty_close(faulty_server *it);

#endif
