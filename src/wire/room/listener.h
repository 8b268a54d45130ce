/* A room's end of the wire, for the players who are connected: their actions in, its states out. */
#ifndef PD_WIRE_ROOM_LISTENER_H
#define PD_WIRE_ROOM_LISTENER_H

#include "wire/handshake.h"
#include "wire/room/stream.h"
#include "wire/room/turns.h"

typedef struct pd_wire_seat {
    pd_stream stream; /* Its channel is null unless the player is connected. */
    pd_action_log log;
    pred_tick welcome_tick;
    bool welcomed; /* The transport has taken the welcome, so states may follow. */
} pd_wire_seat;

typedef struct pd_listener {
    pred_room *room;
    pred_room_config room_config;
    pred_listen_config config;
    uint32_t message_size; /* The most that any of its channels carries. */
    pd_hello hello;        /* What a client of this game says. */
    pd_format format;
    pd_streamer streamer;
    pd_turn_values turn_values[2];
    pd_action_store *action_store;
    pd_wire_seat *seats; /* By player, from 1. */
} pd_listener;

/* The configs, the message size and the format's schema must be filled. */
void pd_listener_lay_out(pd_listener *self, pd_arena *arena);

static inline pd_wire_seat *pd_listener_seat(const pd_listener *self, pred_player player)
{
    PD_ASSERT(player >= 1 && player <= self->room_config.max_players);
    return &self->seats[player - 1];
}

/* Begins a player's session, and fills in the room's side of its welcome. */
void pd_listener_start(pd_listener *self, pred_player player, pd_channel *channel,
                       const pd_hello *hello, double now_s, pd_welcome *welcome);

void pd_listener_stop(pd_listener *self, pred_player player);

/* Takes a play message. `envelope_drop` is what pd_channel_check made of it. Returns a pred_drop,
 * or PD_INTACT. A hole in an ordered stream leaves the channel broken. */
uint32_t pd_listener_take_actions(pd_listener *self, pred_player player, pd_message *message,
                                  uint32_t envelope_drop, double now_s);

/* Sends the newest tick, unless that has been done. */
void pd_listener_send_states(pd_listener *self, double now_s);

/* Its `user` begins with a listener. */
pd_turn_finder pd_listener_find_turn;

#endif
