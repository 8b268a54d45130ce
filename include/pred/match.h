/* A whole match on the wire: messages, admission, and many rooms behind the same ports.
 *
 * It is for clients from pred_client_connect and rooms from pred_room_listen. With any other, these
 * functions give PRED_ERROR_ARGUMENT. */
#ifndef PRED_MATCH_H
#define PRED_MATCH_H

#include <pred/wire.h>

#ifdef __cplusplus
extern "C" {
#endif

/* --- Messages: bytes that go outside the ticks, to the other side's `message` hook.
 *
 * Each arrives once and in order, across moves and resumed connections, unless the player leaves
 * first. They take what state and input leave of the link, and are never recorded. --- */

enum { PRED_MAX_MESSAGE_SIZE = 65536 };

/* Queues a message for the room. PRED_ERROR_FULL if the queue has no room for it yet,
 * PRED_ERROR_NOT_READY unless the client has joined or is resuming, and PRED_ERROR_REFUSED if
 * either side has no `message` hook. */
PRED_API pred_result pred_client_send_message(pred_client *client, const void *data, uint32_t size);

/* The same for a player, from its `join` hook on. Player 0 is all whose clients take messages: if
 * one's queue is full, none gets it, and pred_room_error names that one. */
PRED_API pred_result pred_room_send_message(pred_room *room, pred_player player, const void *data,
                                            uint32_t size);

/* How many of the latest messages are not known to have arrived. These can still be read in the
 * room's `leave` hook, and until the client joins afresh. */
PRED_API uint32_t pred_client_pending_messages(const pred_client *client);
PRED_API uint32_t pred_room_pending_messages(pred_room *room, pred_player player);

/* --- A client --- */

/* Replaces the token, for each join from now on. Copied. */
PRED_API pred_result pred_client_set_token(pred_client *client, const void *token, uint32_t size);

/* With PRED_CONNECT_SLOW_LOAD: tells the room that the level is built. Call it after each join. */
PRED_API pred_result pred_client_loaded(pred_client *client);

/* --- A gate: several transports in front of several rooms. Use it and its rooms from one thread.
 * --- */

/* A client that waits to be let in. Never 0, and never used again. */
typedef uint64_t pred_ticket;

typedef struct pred_gate_config {
    uint32_t size;
    uint32_t transport_count;         /* 1 to 16. */
    const pred_transport *transports; /* Server ends. Copied. */
    /* A client asks to come in, whether or not there is a seat. Answer its ticket, here or later,
     * with pred_room_admit, pred_room_reseat or pred_gate_refuse. The hook may make, change and
     * destroy rooms. Without one, all go to the oldest room. */
    void (*admit)(pred_gate *gate, pred_ticket ticket, const void *token, uint32_t token_size,
                  void *user);
    void *user;
    pred_allocator allocator;
    /* In all rooms. 0, the default, is the transports' `max_peers` added up. */
    uint32_t max_players;
    uint32_t queue_bytes; /* Of messages that wait for one player; 128 KiB. 0 if there are none. */
    float join_timeout_s; /* A connection that has not been let in by then is closed; 5. */
} pred_gate_config;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_gate_config_init(pred_gate_config *config, size_t size);

/* Nothing is allocated after this. `error` may be null. */
PRED_API pred_result pred_gate_create(const pred_gate_config *config, pred_gate **gate,
                                      pred_error *error);

/* Closes every connection, so that the transports may go. Its rooms are still the host's to
 * destroy. Does nothing if `gate` is null, or inside a callback of its own or of its rooms. */
PRED_API void pred_gate_destroy(pred_gate *gate);

/* Poll, pred_room_update for each of its rooms, flush. */
PRED_API pred_result pred_gate_update(pred_gate *gate, int64_t now_ns);

/* For a host that updates the rooms itself, between these two. */
PRED_API pred_result pred_gate_poll(pred_gate *gate, int64_t now_ns);
PRED_API pred_result pred_gate_flush(pred_gate *gate);

/* Turns a client away, for good, with a `code` and a `text` for its PRED_EVENT_LEFT. The text may
 * be null. PRED_ERROR_NOT_FOUND if the client has gone or was answered. */
PRED_API pred_result pred_gate_refuse(pred_gate *gate, pred_ticket ticket, uint32_t code,
                                      const char *text);

/* Lets a client into a room, whose `join` hook gets this token, or the client's own if it is null.
 * PRED_ERROR_NOT_FOUND as above. After PRED_ERROR_FULL, PRED_ERROR_REFUSED or, for another game,
 * PRED_ERROR_DESCRIPTION, the next flush tells the client so, unless another answer comes first. */
PRED_API pred_result pred_room_admit(pred_room *room, pred_ticket ticket, const void *token,
                                     uint32_t token_size);

/* Gives a client the seat and the entities of a player who came through the gate, as after a crash.
 * That player's connection ends, and so do the messages that wait for it. */
PRED_API pred_result pred_room_reseat(pred_room *room, pred_ticket ticket, pred_player player);

/* Moves a player, on the same connection, to another room of the same gate and game. That one's
 * `join` hook gets the token, and the player leaves this one with PRED_LEAVE_MOVED. If this room
 * takes messages, so must that. */
PRED_API pred_result pred_room_move(pred_room *room, pred_player player, pred_room *to,
                                    const void *token, uint32_t token_size);

/* Throws a player out, with a `code` and a `text` as above. Inside a client's own `join` hook, it
 * refuses the client with them. This one needs no gate. */
PRED_API pred_result pred_room_kick(pred_room *room, pred_player player, uint32_t code,
                                    const char *text);

#ifdef __cplusplus
}
#endif

#endif
