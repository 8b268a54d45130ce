/* One room and some clients on virtual time, joined by plain messages.
 *
 * A test gets a rig from its fixture, changes the settings, calls rig_start, and runs time. */
#ifndef TESTS_SUPPORT_RIG_H
#define TESTS_SUPPORT_RIG_H

#include "support/post.h"

enum { RIG_MAX_CLIENTS = 4 };

typedef struct test_rig test_rig;
typedef struct rig_client rig_client;

/* The `user` of systems and hooks, unless the config names another. */
typedef struct rig_side {
    test_rig *rig;
    rig_client *client; /* Null on the room. */
} rig_side;

struct rig_client {
    /* Settings. The first two count as the rig starts; the rest may change at any time. */
    pred_client_config config;
    int64_t phase_ns;  /* When its first frame is. */
    double frame_hz;   /* 60. */
    int64_t offset_ns; /* The host's time less the rig's. */
    int64_t sleep_until_ns;
    post up, down;
    void (*before_frame)(rig_client *client);
    void (*update)(rig_client *client, int64_t now_ns); /* In place of pred_client_update. */
    void (*after_frame)(rig_client *client);

    rig_side side;
    pred_client *handle;
    pred_player player; /* 0 until it joins. */
    uint64_t frames;
    pred_event *events; /* All since rig_forget. */
    uint32_t event_count, event_capacity;
    pred_stats base; /* At rig_forget. */
    double next_frame_ns;
    pred_tick told; /* Where its next report starts. */
};

struct test_rig {
    /* Settings that count as the rig starts. The configs point to `game`. */
    pred_game game;
    pred_room_config config;
    pred_delivery delivery;
    uint32_t client_count; /* 1. */
    uint32_t duties;       /* What the session claims; all. */
    /* Settings that may change at any time. */
    double room_speed;      /* How fast the room's clock runs; 1. */
    int64_t room_period_ns; /* Between its updates; 1 ms. */
    int64_t room_offset_ns;
    bool hides_waits; /* Leaves `waited_ns` at 0, like a transport that cannot tell. */
    void (*after_tick)(test_rig *rig);             /* After an update of the room that stepped. */
    void (*rule)(pred_step *step, rig_side *side); /* The toy game's last system. */
    void *user;

    rig_client clients[RIG_MAX_CLIENTS];
    rig_side side;
    pred_room *room;
    int64_t now_ns, next_room_ns;
    double room_ns;
};

/* The defaults: one client of `game` at 60 frames a second, 50 ms each way. */
test_rig *rig_create(const pred_game *game, pred_delivery delivery);
void rig_destroy(test_rig *rig);

/* Fixtures that give a rig of the toy game. For another, set `game` and `config.hooks`. */
int rig_setup_ordered(void **state);
int rig_setup_datagram(void **state);
int rig_teardown(void **state);

/* Puts a new rig in place of a fixture's, for a test with several cases. */
test_rig *rig_renew(void **state);

#define RIG_ORDERED(test) cmocka_unit_test_setup_teardown(test, rig_setup_ordered, rig_teardown)
#define RIG_DATAGRAM(test)                                                                         \
    {                                                                                              \
        (#test " (datagrams)"), test, rig_setup_datagram, rig_teardown, NULL                       \
    }
#define RIG_BOTH(test) RIG_ORDERED(test), RIG_DATAGRAM(test)

/* Gives every client's link that round trip, half each way. */
void rig_set_round_trip(test_rig *rig, int64_t round_trip_ns);

/* Creates the handles. Nobody has joined yet. */
void rig_open(test_rig *rig);

/* Joins a client, or joins it again, with an empty link. */
void rig_join(rig_client *client);

/* Opens, and joins every client. Returns the first. */
rig_client *rig_start(test_rig *rig);

/* Starts, runs two seconds and forgets. Returns the first client. */
rig_client *rig_settle(test_rig *rig);

void rig_run(test_rig *rig, int64_t duration_ns);

/* Runs until the end of that many more frames of a client. */
void rig_frames(rig_client *client, uint32_t count);

/* Runs until the room has stepped that tick. */
void rig_run_to_tick(test_rig *rig, pred_tick tick);

/* Empties the event logs and sets the counts of rig_stats to 0. */
void rig_forget(test_rig *rig);

/* The client's figures, with counts since rig_forget. */
pred_stats rig_stats(const rig_client *client);

pred_clock rig_clock(const rig_client *client);

/* Counts run from the start. `player` 0 is the whole room. */
pred_room_stats rig_room_stats(const test_rig *rig, pred_player player);

uint32_t rig_count(const rig_client *client, pred_event_kind kind);

/* The logged event of that kind with that index, from 0. It must exist. */
const pred_event *rig_event(const rig_client *client, pred_event_kind kind, uint32_t index);

#endif
