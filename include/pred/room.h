/* The room: the side that has the last word.
 *
 * It steps every entity once a tick on that tick's input, waits for nobody and is never rolled
 * back. Most hosts make one with pred_room_listen. One thread at a time may use a handle. The
 * `join` and `leave` hooks may change entities; inside other callbacks, the functions that change
 * the room return PRED_ERROR_BUSY. */
#ifndef PRED_ROOM_H
#define PRED_ROOM_H

#include <pred/step.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pred_room pred_room;

/* --- Running --- */

/* Poll, advance, step what is due, flush. Call it every millisecond or as packets arrive: unless
 * the transport knows when a packet came, a room that looks once a tick costs its players up to a
 * tick of delay. */
PRED_API pred_result pred_room_update(pred_room *room, int64_t now_ns);

/* The newest tick stepped. */
PRED_API pred_tick pred_room_tick(const pred_room *room);

/* Removes a player. Use PRED_LEAVE_KICKED to throw one out. The `join` and `leave` hooks may do so
 * to any player but the one that they are called for. */
PRED_API pred_result pred_room_leave(pred_room *room, pred_player player, pred_leave_reason reason);

/* A line about the last call that failed. Calls that only read the room leave it as it was. */
PRED_API const char *pred_room_error(const pred_room *room);

/* --- Entities. Changes made between ticks count as part of the next one. --- */

/* Adds an entity with no traits. Its id is the host's: not 0, and below 2^63. An id may be used
 * again at once; clients take it for another entity. */
PRED_API pred_result pred_room_spawn(pred_room *room, const pred_role *role);

/* Gives an entity a trait, or a new value for it. */
PRED_API pred_result pred_room_set(pred_room *room, pred_entity entity, uint32_t trait,
                                   const void *value);

/* An entity's trait, or null. This and the next two last until the room next changes. */
PRED_API const void *pred_room_get(pred_room *room, pred_entity entity, uint32_t trait);

PRED_API pred_result pred_room_despawn(pred_room *room, pred_entity entity);

PRED_API pred_result pred_room_remove(pred_room *room, pred_entity entity, uint32_t trait);

PRED_API pred_result pred_room_set_role(pred_room *room, const pred_role *role);

/* Says that a trait was just changed on purpose. */
PRED_API pred_result pred_room_mark(pred_room *room, pred_entity entity, uint32_t trait,
                                    pred_mark_kind kind);

/* All rows of a trait, by rising id. */
PRED_API pred_column pred_room_column(const pred_room *room, uint32_t trait);

/* Every entity's role, by rising id. */
PRED_API const pred_role *pred_room_roles(const pred_room *room, uint32_t *count);

/* A pointer of the host's that stays with an entity. These two work inside callbacks too. */
PRED_API pred_result pred_room_set_pointer(pred_room *room, pred_entity entity, void *pointer);
PRED_API void *pred_room_pointer(pred_room *room, pred_entity entity);

/* --- Creating --- */

/* All optional. Each gets the config's `user`. */
typedef struct pred_room_hooks {
    /* A player asks to join. Check the token and spawn its entities, or return false to refuse. */
    bool (*join)(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                 void *user);
    /* A player leaves. Whatever it still owns afterwards is despawned. */
    void (*leave)(pred_room *room, pred_player player, pred_leave_reason reason, void *user);
    /* Whether a player may learn of an entity that it does not own. The default is yes. It is asked
     * before anything of the entity is sent. Past 256 entities, pred_room_listen asks about one
     * that has no owner, and rests or is hidden, only about eight times a second. */
    bool (*relevant)(pred_room *room, pred_player player, pred_entity entity, void *user);
} pred_room_hooks;

/* What joins a room to its packets, so that pred_room_update does everything. pred_room_listen
 * installs the wire format here. These functions may call the room. */
typedef struct pred_room_link {
    void (*receive)(pred_room *room, int64_t now_ns, void *user);
    /* Called by every update. `state_due` says that it is time to send state. */
    void (*send)(pred_room *room, bool state_due, void *user);
    /* A player has left, for any reason. */
    void (*left)(pred_player player, pred_leave_reason reason, void *user);
    void (*destroy)(void *user);
    void *user;
} pred_room_link;

enum {
    /* Passes players' input on, so that clients predict each other. A player's goes only to those
     * who may learn of all that it owns. */
    PRED_ROOM_RELAY_INPUT = 1
};

typedef struct pred_room_config {
    uint32_t size;
    uint32_t flags; /* PRED_ROOM_ bits. */
    uint64_t seed;
    pred_tick start_tick; /* The first tick stepped is the one after it; 0. */
    const pred_game *game;
    void *user;        /* For systems and hooks. */
    const void *level; /* Parameters that each client gets as it joins. Copied. */
    pred_allocator allocator;
    pred_room_hooks hooks;
    pred_room_link link;
    uint32_t level_size;
    uint32_t max_players;          /* 16. Players are numbered from 1 to this. */
    uint32_t send_rate_hz;         /* States a second, at most one a tick; 60. */
    uint32_t max_ticks_per_update; /* A room further behind gives up the time; 8. */
    uint32_t max_notices;          /* Effects kept for reports, and marks. The oldest go; 1024. */
    float max_early_s;             /* Input further ahead than this is dropped; 2. */
    float max_rewind_s;            /* How far back a command may look, and a send; 1. */
    float max_interpolation_s;     /* How far behind its newest state a client may draw; 0.2. */
    /* Keeps room-only systems' random numbers from clients. If it is zeros, the default,
     * pred_room_listen draws one from its transport's `entropy`; without that, the numbers follow
     * from the seed, as tests want. A host with its own packets fills it with random bytes. */
    uint64_t secret[2];
    /* A player learns only of entities within this distance of one that it owns, or last owned, and
     * of those with no position. They stay until they are a tenth further. The `relevant` hook can
     * hide more. 0, the default, is any distance. */
    float sight_m;
} pred_room_config;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_room_config_init(pred_room_config *config, size_t size, const pred_game *game);

/* The bytes that pred_room_create will take, or 0 if it would refuse the config. */
PRED_API size_t pred_room_memory(const pred_room_config *config);

/* Creates a room for plain messages. Nothing is allocated after this. `error` may be null. */
PRED_API pred_result pred_room_create(const pred_room_config *config, pred_room **room,
                                      pred_error *error);

/* Does nothing if `room` is null, or inside one of its callbacks. */
PRED_API void pred_room_destroy(pred_room *room);

/* --- Stats --- */

/* Counts run from the room's creation, or from a player's join. */
typedef struct pred_room_stats {
    uint32_t size;        /* Set it to sizeof the struct before reading into it. */
    uint32_t players;     /* Present now. */
    pred_tick input_tick; /* For one player: the newest input received. */
    uint64_t player_ticks;
    uint64_t late_inputs; /* Player ticks without their input, once a first input has come. */
    uint64_t commands[4]; /* By pred_outcome. */
    uint64_t leaves[16];  /* By pred_leave_reason. For the whole room only. */
    pred_traffic traffic; /* For the whole room only. */
    /* For one player: the rate that its link holds its state to, or 0 if that is not limiting. */
    double link_limit_kbps;
    uint32_t limited_players; /* Those whose link is limiting now. */
} pred_room_stats;

/* One player's figures, or the whole room's if `player` is 0. */
PRED_API pred_result pred_room_get_stats(const pred_room *room, pred_player player,
                                         pred_room_stats *stats);

/* --- The parts of an update, for a host with its own loop --- */

/* Lets the link hand in what has arrived. */
PRED_API pred_result pred_room_poll(pred_room *room, int64_t now_ns);

/* Moves the clock, after this frame's messages were handed in, and
 * gives the number of ticks that are due. `due` may be null. */
PRED_API pred_result pred_room_advance(pred_room *room, int64_t now_ns, uint32_t *due);

PRED_API pred_result pred_room_step(pred_room *room);

/* Lets the link send, with state if a tick that is sent has been stepped since the last time. */
PRED_API pred_result pred_room_flush(pred_room *room);

/* Whether the last update, or the steps since the last advance, reached a tick that is sent. */
PRED_API bool pred_room_state_due(const pred_room *room);

/* --- Plain messages --- */

/* Admits a player, and fills in what its client must be told. PRED_ERROR_FULL or
 * PRED_ERROR_REFUSED if not. */
PRED_API pred_result pred_room_join(pred_room *room, const void *token, uint32_t token_size,
                                    pred_session *session);

/* Repeated inputs and commands are ignored. A message that is wrong is counted and dropped whole,
 * with PRED_ERROR_MESSAGE. So is the input of one that is far from the present, but its commands
 * are still answered. */
PRED_API pred_result pred_room_receive(pred_room *room, pred_player player,
                                       const pred_actions *actions);

/* What to tell a player about the ticks after `since`: the last report sent on an ordered stream,
 * the last one acknowledged on datagrams. It lasts until the next report or change. */
PRED_API pred_result pred_room_report(pred_room *room, pred_player player, pred_tick since,
                                      pred_report *report);

/* Whether a player may learn of an entity that exists and has that owner. For a host that builds
 * states from pred_room_column. */
PRED_API bool pred_room_shows(pred_room *room, pred_player player, pred_entity entity,
                              pred_player owner);

/* All that a player may know of the newest tick. It lasts until the next state or change. */
PRED_API pred_result pred_room_state(pred_room *room, pred_player player, pred_state *state);

/* Adds a link's bytes and drops to the stats. */
PRED_API pred_result pred_room_count_traffic(pred_room *room, const pred_traffic *traffic);

#ifdef __cplusplus
}
#endif

#endif
