/* The wire format: joins a client or a room to a transport, through their plain messages. */
#ifndef PRED_WIRE_H
#define PRED_WIRE_H

#include <pred/client.h>
#include <pred/room.h>
#include <pred/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PRED_MAX_TOKEN_SIZE = 4096 };

enum {
    PRED_CONNECT_NO_REJOIN = 1, /* Never tries again by itself. */
    PRED_CONNECT_SLOW_LOAD = 2  /* Has not loaded until pred_client_loaded says so. */
};

typedef struct pred_connect_config {
    uint32_t size;
    uint32_t flags;           /* PRED_CONNECT_ bits. */
    pred_transport transport; /* What is behind it must outlive the client. */
    const void *token;        /* For the room's join hook. Copied. */
    uint32_t token_size;
    float timeout_s;       /* Silence this long ends the connection. 0.5 to 3,600; 10. */
    uint64_t game_version; /* The game's own. A room with another refuses the client. */
    /* Takes a message from the room, during an update. It gets the client's `user`, and may call
     * the client. Without it, a client neither takes messages nor sends any. */
    void (*message)(pred_client *client, const void *data, uint32_t size, void *user);
} pred_connect_config;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_connect_config_init(pred_connect_config *config, size_t size,
                                       pred_transport transport);

/* The bytes that pred_client_connect will take, or 0 if it would refuse either config. */
PRED_API size_t pred_client_connect_memory(const pred_client_config *config,
                                           const pred_connect_config *connect);

/* Creates a client that joins a room during its updates. PRED_EVENT_JOINED or PRED_EVENT_LEFT says
 * how that went. After a timeout, a broken connection or a restart, or if the room is full, it
 * tries again within a second, and each attempt that fails is another PRED_EVENT_LEFT. Nothing is
 * allocated after this. `error` may be null. */
PRED_API pred_result pred_client_connect(const pred_client_config *config,
                                         const pred_connect_config *connect, pred_client **client,
                                         pred_error *error);

/* Leaves any session and joins afresh. Only for a client from pred_client_connect. */
PRED_API pred_result pred_client_rejoin(pred_client *client);

typedef struct pred_gate pred_gate;

typedef enum pred_player_presence {
    PRED_PLAYER_LOADED, /* Its client has built the level, after joining or coming back. */
    PRED_PLAYER_AWAY    /* Its connection is gone, and its seat is not. */
} pred_player_presence;

typedef struct pred_listen_config {
    uint32_t size;
    /* A ceiling on the state that one player gets in one send. Below it, each gets what its link
     * carries. Only its own entities, and a burst of verdicts or effects, may go past it. 0, the
     * default, is no ceiling beyond PRED_MAX_PARTS messages. */
    uint32_t state_budget_bytes;
    pred_transport transport; /* What is behind it must outlive the room. */
    float timeout_s;          /* Silence this long ends a player's connection; 10. */
    float join_timeout_s;     /* A connection that has not joined by then is closed; 5. */
    /* When not all fits, entities take turns by how wrong they would look and how near they are.
     * This says how much an entity's error matters to a player: 1 is usual, and it counts from
     * 1/1024 to 1024. Optional. It gets the room's `user`, and cannot change the room. */
    float (*weight)(pred_room *room, pred_player player, pred_entity entity, void *user);

    /* The rest serve a whole match: see <pred/match.h>. The hooks are optional, get the room's
     * `user`, and may change the room. */
    pred_gate *gate;       /* Serves the room, in place of `transport` and `join_timeout_s`. */
    uint64_t game_version; /* The game's own. A client with another is refused. */
    /* Takes a player's message. Without it, a room neither takes messages nor sends any. */
    void (*message)(pred_room *room, pred_player player, const void *data, uint32_t size,
                    void *user);
    void (*presence)(pred_room *room, pred_player player, pred_player_presence presence,
                     void *user);
    /* How long a player whose connection broke or timed out keeps its seat and its entities, for
     * its client to come back to; 0. It needs a transport with `entropy`, or the room's `secret`.
     */
    float hold_s;
} pred_listen_config;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_listen_config_init(pred_listen_config *config, size_t size,
                                      pred_transport transport);

/* The bytes that pred_room_listen will take, or 0 if it would refuse either config. */
PRED_API size_t pred_room_listen_memory(const pred_room_config *config,
                                        const pred_listen_config *listen);

/* Creates a room that serves a transport's peers during its updates. Destroying it tells them
 * PRED_LEAVE_RESTART, so that they join its successor. Nothing is allocated after this. `error` may
 * be null. */
PRED_API pred_result pred_room_listen(const pred_room_config *config,
                                      const pred_listen_config *listen, pred_room **room,
                                      pred_error *error);

#ifdef __cplusplus
}
#endif

#endif
