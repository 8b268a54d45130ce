/* The room's end of the wire. */
#ifndef PD_WIRE_ROOM_LISTENER_H
#define PD_WIRE_ROOM_LISTENER_H

#include "base/tick.h"
#include "wire/handshake.h"
#include "wire/room/viewer.h"

typedef struct pd_wire_peer {
    pd_channel channel;
    double allowance; /* Messages that it may still send: a token bucket. */
    pred_player player;
    bool open;
    bool broken; /* Sending to it failed. */
} pd_wire_peer;

/* What starts over with each session. */
typedef struct pd_wire_session {
    pd_wire_peer *peer; /* Null if the seat is free. */
    pred_session given;
    pred_tick welcome_tick;
    pred_tick sent_tick;
    pred_tick input_tick;    /* The newest that the core took. */
    pred_tick seen_tick;     /* The newest state that was acknowledged. */
    pred_tick reported_tick; /* The newest whose report the player has. */
    pred_tick flight_tick;   /* Unacknowledged state has been in flight since this one, or 0. */
    pred_tick lag_ticks;     /* How long the last acknowledgement took. */
    pred_tick restate_tick;  /* The first on which all may be stated again. */
    uint32_t hello_us;
    bool welcome_due;
    bool restate_asked;
    bool restate_due;
} pd_wire_session;

typedef struct pd_wire_seat {
    pd_wire_session session;
    pd_viewer viewer;
    pd_action_log log;
} pd_wire_seat;

typedef struct pd_listener {
    pd_arena arena;
    pred_room *room;
    pred_room_config room_config;
    pred_listen_config config;
    pred_traffic traffic; /* Since it was last added to the stats. */
    pd_stopwatch watch;
    pd_hello hello; /* What a client of this game says. */
    pd_format format;
    pd_snapshots snapshots;
    pd_outgoing outgoing;
    pd_action_store *action_store;
    pd_wire_peer *peers;
    pd_wire_seat *seats; /* By player, from 1. */
} pd_listener;

/* The functions of the room's link. Their `user` is the listener. */
void pd_listener_receive(pred_room *room, int64_t now_ns, void *user);
void pd_listener_send(pred_room *room, bool state_due, void *user);
void pd_listener_left(pred_player player, pred_leave_reason reason, void *user);
void pd_listener_destroy(void *user);

/* Whether the transport took the message. */
bool pd_wire_peer_send(pd_wire_peer *peer, uint8_t *data, uint32_t size);

/* Removes the players whose peers broke. That despawns entities, so it waits until all have been
 * sent the snapshot, which the relevance hook must find in the world. */
void pd_listener_end_broken(pd_listener *self);

/* Sends the welcome, which stays due if the transport does not take it. */
void pd_wire_session_welcome(pd_wire_session *session);

/* Moves the bytes and drops so far to the room's stats. */
void pd_listener_count_traffic(pd_listener *self);

#endif
