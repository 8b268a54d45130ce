/* The predicting client.
 *
 * It runs a few ticks ahead of the room, records what it predicts, judges that against the room's
 * state, and restores and re-runs where they differ. Most hosts make one with pred_client_connect.
 * One thread at a time may use a handle. Inside its callbacks, the functions that change it return
 * PRED_ERROR_BUSY. */
#ifndef PRED_CLIENT_H
#define PRED_CLIENT_H

#include <pred/event.h>
#include <pred/step.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pred_client pred_client;

/* --- Each frame --- */

/* Held fields apply until the next call, and those that sum are added up. A press lands on exactly
 * one tick; set on frames in a row within one tick, it counts once. If the clock stands still, as
 * in an outage, it waits for its tick no longer than the game's `late_limit_s`. */
PRED_API pred_result pred_client_set_input(pred_client *client, const void *input);

/* One frame: receive, advance, reconcile, step what is due, present, send. `now_ns` is any
 * monotonic time. */
PRED_API pred_result pred_client_update(pred_client *client, int64_t now_ns);

/* Copies out a trait as it should be drawn this frame: between ticks and smoothed if the entity is
 * predicted, interpolated if not. */
PRED_API pred_result pred_client_drawn(pred_client *client, pred_entity entity, uint32_t trait,
                                       void *value);

/* Lists the drawn entities that have a trait (any, for PRED_WHOLE_ENTITY) by rising id, with their
 * drawn values unless `values` is null. Returns how many it wrote, at most `capacity`. */
PRED_API uint32_t pred_client_drawn_rows(pred_client *client, uint32_t trait, pred_entity *entities,
                                         void *values, uint32_t capacity);

/* Takes the oldest event. False if there is none, or if `event->size` is not set. A host that reads
 * them after each update never misses a verdict, a join or leave, or an entity's or effect's. */
PRED_API bool pred_client_next_event(pred_client *client, pred_event *event);

/* Runs a command on the client's next tick and sends it. `entity` is the player's entity that acts,
 * or 0. If this succeeds, exactly one verdict follows. `id` may be null. */
PRED_API pred_result pred_client_command(pred_client *client, uint32_t type, pred_entity entity,
                                         const void *payload, uint32_t *id);

/* Goes back to the rest input, but for fields that stay, and forgets waiting presses and sums. For
 * lost window focus. */
PRED_API pred_result pred_client_release_input(pred_client *client);

/* The player's id, or 0 outside a session. */
PRED_API pred_player pred_client_player(const pred_client *client);

/* Lists the entities that the player controls, by rising id. Returns how many it wrote. */
PRED_API uint32_t pred_client_controlled(pred_client *client, pred_entity *entities,
                                         uint32_t capacity);

/* A pointer of the host's that stays with a known entity through re-runs, until it is forgotten.
 * These two work inside callbacks too. */
PRED_API pred_result pred_client_set_pointer(pred_client *client, pred_entity entity,
                                             void *pointer);
PRED_API void *pred_client_pointer(pred_client *client, pred_entity entity);

PRED_API pred_result pred_client_stats(const pred_client *client, pred_stats *stats);

/* A line about the last call that failed. Calls that only read the client leave it as it was. */
PRED_API const char *pred_client_error(const pred_client *client);

/* --- Creating --- */

/* How the client picks its lead. Until arrivals are reported, each acts as PRED_LEAD_RTT. */
typedef enum pred_estimator {
    PRED_LEAD_ADAPTIVE, /* The least that keeps input on time through delays that recur. */
    PRED_LEAD_WINDOW,   /* The latest arrival of the last 8 s is 2 ticks early. Cautious. */
    PRED_LEAD_RTT       /* Half the round trip, rounded up, and one tick. */
} pred_estimator;

enum {
    /* For a server that runs input on arrival and acknowledges its number. A tick is then an
     * input's number, and there is no lead. */
    PRED_CLIENT_SEQUENCE = 1,
    /* Restores and re-runs on every state, for worlds that drift within tolerance. */
    PRED_CLIENT_REBASE = 2,
    /* Re-runs the whole predicted set even if the game declares a reach. */
    PRED_CLIENT_WHOLE_RERUN = 4,
    /* Systems read unpredicted values from the state of the tick being stepped, or the last before
     * it, instead of the newest. */
    PRED_CLIENT_STREAMED_AT_TICK = 8,
    /* Interpolates other players even if the room relays their input. */
    PRED_CLIENT_IGNORE_RELAYS = 16
};

/* What one entity may set for itself. The config holds the values that all start with. */
typedef struct pred_tuning {
    uint32_t flags;             /* PRED_TUNING_ bits. */
    float position_tolerance_m; /* Unless the field has its own. Looser corrects less; 0.05. */
    /* The drawn pose jumps when the error is over this distance and also over `jump_travel_s` of
     * travel at the room's speed; 2 and 0.4. */
    float jump_distance_m;
    float jump_travel_s;
    float slide_min_s; /* How long a small error, or any shove, takes to close; 0.1. */
    float slide_max_s; /* How long a large one takes; 0.4. 0 turns smoothing off. */
} pred_tuning;

enum {
    PRED_TUNING_UNPREDICTED = 1,   /* Interpolated, even if the player controls it. */
    PRED_TUNING_UNINTERPOLATED = 2 /* When not predicted, drawn as the newest state has it. */
};

/* A change in the world that the client steps. */
typedef enum pred_presence {
    PRED_PRESENCE_APPEARED, /* Spawned, or its despawn was undone. */
    PRED_PRESENCE_VANISHED, /* Despawned, or its spawn was undone. */
    PRED_PRESENCE_JOINED,   /* The room's entity joined the predicted set. */
    PRED_PRESENCE_LEFT      /* It still exists, but is no longer predicted. */
} pred_presence;

/* Where a base is. Give its rotation or its angle, and leave the other as zeros. */
typedef struct pred_pose {
    double position[3]; /* In the game's units. */
    pred_quat rotation;
    float angle_rad; /* About the game's `turn_axis`. */
} pred_pose;

/* All optional. Each gets the config's `user`. A correction calls `rerun`, `load`, `presence` and
 * `settle`, in that order, then steps each tick again and calls `rerun` once more. */
typedef struct pred_client_hooks {
    /* A session begins: build the level. Called before its first tick. */
    void (*join)(const pred_session *session, void *user);
    /* `pointer` is the entity's host pointer, to read or set. Also called outside corrections. */
    void (*presence)(pred_entity entity, pred_presence change, void **pointer, void *user);
    /* The room's values are written, and these entities changed. Bases come before riders. */
    void (*settle)(pred_step *step, const pred_entity *changed, uint32_t count, void *user);
    /* State outside the traits, as `host_state_size` opaque bytes: saved after each tick. */
    void (*save)(void *bytes, void *user);
    void (*load)(const void *bytes, void *user);
    /* A re-run of the ticks after `from`, through `to`, begins or has ended. */
    void (*rerun)(bool begins, pred_tick from, pred_tick to, void *user);
    /* Ranks entities when more could be predicted than the cap allows; higher wins. The default is
     * nearness to the player's own. `position` is null if the entity has none. */
    float (*score)(pred_entity entity, const pred_vec3 *position, void *user);
    /* A monotonic time, used only to report how long re-runs take. */
    int64_t (*profile_ns)(void *user);
    /* Gets the bytes of pred_client_tell_world: during that call, and again in a replay. */
    void (*world)(const void *bytes, uint32_t size, void *user);
    /* Places a base of the host's own, for PRED_FIELD_CARRIED, or returns false if it is an entity
     * or never moves. The time is a state's, on the server's clock. If `drawn`, give the base as
     * this frame draws it; the time is then that of interpolated entities. */
    bool (*base_pose)(pred_entity base, int64_t time_ns, bool drawn, pred_pose *pose, void *user);
} pred_client_hooks;

/* What joins a client to its packets, so that pred_client_update does everything.
 * pred_client_connect installs the wire format here. A host with its own packets may install its
 * own, or leave it empty and pass messages between updates. These functions may call the client. */
typedef struct pred_client_link {
    void (*receive)(pred_client *client, int64_t now_ns, void *user);
    void (*send)(pred_client *client, void *user);
    void (*destroy)(void *user);
    void *user;
} pred_client_link;

typedef struct pred_client_config {
    uint32_t size;
    uint32_t flags; /* PRED_CLIENT_ bits. */
    const pred_game *game;
    void *user; /* For systems and hooks. */
    pred_allocator allocator;
    pred_client_hooks hooks;
    pred_client_link link;

    uint32_t estimator; /* A pred_estimator. */
    /* Trades delay against late input, from 0 (least delay) to 1 (least late input); 0.5. */
    float caution;
    float max_lead_s; /* The clock stops this far ahead of the room; 0.75. */
    float max_slew;   /* How far from the room's rate it runs to reach its target; 0.05. */
    float jump_s;     /* Further behind than this it jumps; further ahead it slows; 10/60. */
    float max_fill_s; /* The longest hitch that is filled; 0.2. */
    uint32_t max_ticks_per_update; /* Besides the fill, unless frames are steadily longer; 5. */
    uint32_t repeated_inputs;      /* Earlier ticks that each datagram repeats; 2. */
    /* Input waits this long, plus this share of the round trip, up to the maximum, before it is
     * predicted. Each tick of it is one tick less to mispredict. 0, 0 and 0.1. */
    float input_delay_s;
    float input_delay_share;
    float max_input_delay_s;

    float history_s;   /* How long inputs and commands are kept. Older state snaps; 3.2. */
    float record_s;    /* How long predictions are kept. Older state always re-runs; 2. */
    float max_rerun_s; /* A deeper correction snaps instead. 0, the default, is no limit. */
    float drift_s;     /* A difference within tolerance is rebased after this long; 0.5. */
    float velocity_tolerance_mps; /* Negative, the default, is the position's over one tick. */
    float rotation_tolerance_rad; /* 0.0002. */
    float number_tolerance;       /* Other numbers and vectors; 0.0001. */
    float contact_distance_m;     /* A change this near explains a correction; 3. */
    pred_tuning tuning;

    float min_interpolation_s; /* 0. */
    float max_interpolation_s; /* 0.2. */
    float max_extrapolation_s; /* How long a starved timeline runs on before it holds; 0.05. */
    float effect_match_s;      /* How far an effect may shift and be the same one; 0.1. */

    uint32_t max_owned;   /* Entities that the player controls or spawned; 64. */
    uint32_t max_unowned; /* The cap on other predicted entities; 64. */
    uint32_t max_relayed; /* Other players whose relayed input is kept; 16. */
    /* Kept whole to draw from. 0, the default, is 2/3 s, or 1.1 s to rewind, in far less memory:
     * while thousands of entities move, fewer are kept, and some values are passed over. */
    uint32_t max_states;
    uint32_t max_effects; /* Not yet ended. Past it, emitting fails; 256. */
    uint32_t max_memos;   /* Kept for each tick. Later calls always run; 16. */
    uint32_t max_events;  /* Unread, besides those that have room of their own; 256. */
    uint32_t event_mask;  /* Bit n lets pred_event_kind n through. All but JUDGED and MISDRAWN. */
    uint32_t host_state_size; /* Bytes for the `save` and `load` hooks; 0. */
} pred_client_config;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_client_config_init(pred_client_config *config, size_t size,
                                      const pred_game *game);

/* The bytes that pred_client_create will take, or 0 if it would refuse the config. */
PRED_API size_t pred_client_memory(const pred_client_config *config);

/* Creates a client for plain messages. Nothing is allocated after this. `error` may be null. */
PRED_API pred_result pred_client_create(const pred_client_config *config, pred_client **client,
                                        pred_error *error);

/* Does nothing if `client` is null, or inside one of its callbacks. */
PRED_API void pred_client_destroy(pred_client *client);

/* --- Looking and choosing --- */

typedef struct pred_clock {
    uint32_t size;          /* Set it to sizeof the struct before reading into it. */
    pred_player player;     /* 0 outside a session. */
    pred_tick tick;         /* The newest predicted tick; 0 before the first state. */
    pred_tick input_tick;   /* The newest tick with input. Ahead of `tick` by the input delay. */
    pred_tick state_tick;   /* The newest state received. */
    pred_tick judged_tick;  /* The newest state judged. */
    double speed;           /* How fast ticks should pass: 1 is the game's rate. */
    double predicted_at;    /* The tick, with its fraction, that predicted entities are drawn at. */
    double interpolated_at; /* The same for all others. In sequence mode, server time in ticks. */
} pred_clock;

PRED_API pred_result pred_client_clock(const pred_client *client, pred_clock *clock);

/* The simulated value: the newest prediction, or else the room's newest. Null if there is none.
 * This and the next two last until the next call that changes the client. */
PRED_API const void *pred_client_simulated(pred_client *client, pred_entity entity, uint32_t trait);

/* The room's newest value, or null. */
PRED_API const void *pred_client_received(pred_client *client, pred_entity entity, uint32_t trait);

/* What was predicted for a tick from the judged one on, or null. */
PRED_API const void *pred_client_recorded(pred_client *client, pred_tick tick, pred_entity entity,
                                          uint32_t trait);

PRED_API bool pred_client_is_predicted(pred_client *client, pred_entity entity);

/* What the newest judged state was for one trait of one entity. */
PRED_API pred_update_kind pred_client_update_kind(pred_client *client, pred_entity entity,
                                                  uint32_t trait);

/* One of the last 16 verdicts of a type: `age` 0 is the newest. */
PRED_API pred_result pred_client_verdict(pred_client *client, uint32_t type, uint32_t age,
                                         pred_verdict *verdict);

/* Turns all prediction off or on, from the next state. Input is sent either way. */
PRED_API pred_result pred_client_set_predicting(pred_client *client, bool predicting);

/* Replaces a known entity's tuning. Start from the config's. */
PRED_API pred_result pred_client_tune(pred_client *client, pred_entity entity,
                                      const pred_tuning *tuning);

/* --- The parts of an update, for a host with its own loop --- */

/* Lets the link hand in what has arrived. */
PRED_API pred_result pred_client_receive(pred_client *client, int64_t now_ns);

/* Moves the clock, and gives the number of ticks that are due. `due` may be null: a host that
 * counts its own ticks scales its time by the clock's `speed` instead. */
PRED_API pred_result pred_client_advance(pred_client *client, int64_t now_ns, uint32_t *due);

/* Judges the newest complete state, and restores and re-runs if it must. */
PRED_API pred_result pred_client_reconcile(pred_client *client);

/* Steps one tick. `delta_s` is 0 for the game's fixed length; only sequence mode takes another, of
 * up to 60 s. PRED_ERROR_FULL means that the client is as far ahead as it may go. */
PRED_API pred_result pred_client_step(pred_client *client, float delta_s);

/* Moves what is drawn on to this frame. */
PRED_API pred_result pred_client_present(pred_client *client);

/* Lets the link send what this frame stepped. */
PRED_API pred_result pred_client_send(pred_client *client);

/* --- Plain messages --- */

/* Begins a session, ending any earlier one. Ticks start once a state arrives. */
PRED_API pred_result pred_client_join(pred_client *client, const pred_session *session);

/* Ends the session, or reports that none could begin: commands are aborted and entities are
 * forgotten. `text` may be null. */
PRED_API pred_result pred_client_leave(pred_client *client, pred_leave_reason reason,
                                       const char *text);

/* A state that is wrong, overtaken, doubled or far from the present is counted and dropped whole,
 * with PRED_ERROR_MESSAGE. */
PRED_API pred_result pred_client_receive_state(pred_client *client, const pred_state *state);

PRED_API pred_result pred_client_receive_report(pred_client *client, const pred_report *report);

/* Gives what to send for this frame, or false if there is nothing new. For datagrams it repeats
 * recent inputs, and presses and commands until they are answered. It lasts until the next call
 * that changes the client. */
PRED_API bool pred_client_take_actions(pred_client *client, pred_delivery delivery,
                                       pred_actions *actions);

/* A round trip that the host measured, for a server that acknowledges no input. */
PRED_API pred_result pred_client_set_round_trip(pred_client *client, int64_t round_trip_ns);

/* For a server that gives spawns ids of its own: from now on `server_id`, in states, references and
 * reports, means the entity `spawned`. Call it before the first state that names it. */
PRED_API pred_result pred_client_alias(pred_client *client, pred_entity server_id,
                                       pred_entity spawned);

/* Adds a link's bytes and drops to the stats. */
PRED_API pred_result pred_client_count_traffic(pred_client *client, const pred_traffic *traffic);

/* --- A world outside the traits --- */

enum {
    PRED_WORLD_CHANGED = 1,     /* Steps would now go otherwise: a door shut. It re-runs once. */
    PRED_WORLD_CONTACT = 2,     /* Something moved nearby, which explains the next correction. */
    PRED_MAX_WORLD_SIZE = 16384 /* Bytes. */
};

/* Tells of what systems collide with but the client does not keep, with PRED_WORLD_CHANGED,
 * PRED_WORLD_CONTACT or neither. Any bytes go to the `world` hook, and into a recording: a host
 * that changes its world only in that hook gets exact replays. */
PRED_API pred_result pred_client_tell_world(pred_client *client, uint32_t flags, const void *bytes,
                                            uint32_t size);

#ifdef __cplusplus
}
#endif

#endif
