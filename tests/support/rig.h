/* One room and some clients on virtual time. What passes between them takes one of two routes:
 * plain messages through posts, or the wire format through taps and the simulated link.
 *
 * A test gets a rig from its fixture, changes the settings, calls rig_start, and runs time. */
#ifndef TESTS_SUPPORT_RIG_H
#define TESTS_SUPPORT_RIG_H

#include "support/post.h"
#include "support/tap.h"

#include <pred/sim.h>
#include <pred/wire.h>

enum { RIG_MAX_CLIENTS = 4 };

typedef enum rig_route { RIG_PLAIN, RIG_WIRE } rig_route;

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
    double frame_hz;   /* 60. At 0, a frame follows each update of the room. */
    int64_t offset_ns; /* The host's time less the rig's. */
    int64_t sleep_until_ns;
    void (*before_frame)(rig_client *client);
    void (*update)(rig_client *client, int64_t now_ns); /* In place of pred_client_update. */
    void (*after_frame)(rig_client *client);
    /* Settings of the plain route. */
    post up, down;
    /* Settings of the wire. `connect` counts as the rig starts. */
    pred_connect_config connect;
    test_tap tap;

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
    rig_route route; /* Plain. */
    pred_delivery delivery;
    uint32_t client_count; /* 1. */
    /* Settings that may change at any time. */
    double room_speed;      /* How fast the room's clock runs; 1. */
    int64_t room_period_ns; /* Between its updates; 1 ms. */
    int64_t room_offset_ns;
    void (*before_update)(test_rig *rig);          /* Before each update of the room. */
    void (*after_tick)(test_rig *rig);             /* After an update of the room that stepped. */
    void (*rule)(pred_step *step, rig_side *side); /* The toy game's last system. */
    void *user;
    /* Settings of the plain route. */
    uint32_t duties;  /* What a session claims; all. */
    bool hides_waits; /* Leaves `waited_ns` at 0, like a transport that cannot tell. */
    /* Settings of the wire. The configs count as the rig starts. */
    pred_sim_config link;
    pred_listen_config listen;
    test_tap tap; /* At the room's end. */

    rig_client clients[RIG_MAX_CLIENTS];
    rig_side side;
    pred_room *room;
    pred_sim *sim;                   /* Null on the plain route. */
    const struct rig_recipe *recipe; /* Null unless a fixture made the rig. */
    int64_t now_ns, next_room_ns;
    double room_ns;
};

/* The defaults: one client of `game` at 60 frames a second, 50 ms each way. */
test_rig *rig_create(const pred_game *game, pred_delivery delivery);
void rig_destroy(test_rig *rig);

/* How the fixtures make a rig. */
typedef struct rig_recipe {
    test_rig *(*create)(pred_delivery delivery);
} rig_recipe;

/* Fixtures that give a rig of the toy game on the plain route. For another game, a test sets `game`
 * and `config.hooks`, or its group's setup leaves a rig_recipe in the state. */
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

/* Changes the link for every client of an open rig on the wire. */
void rig_set_conditions(test_rig *rig, pred_sim_conditions conditions);

/* Creates the handles. Nobody has joined yet; on the wire, clients do so as time runs. */
void rig_open(test_rig *rig);

/* Destroys the room of a rig on the wire, and puts a new one on the same link. */
void rig_restart_room(test_rig *rig);

/* Joins a client, or joins it again: at once and with empty posts, or on the wire as time runs. */
void rig_join(rig_client *client);

/* Opens, and joins every client. Returns the first. */
rig_client *rig_start(test_rig *rig);

/* Starts, runs two seconds and forgets. Returns the first client. */
rig_client *rig_settle(test_rig *rig);

void rig_run(test_rig *rig, int64_t duration_ns);

/* Runs to the room's next update, and through the frames that fall at the same time. */
void rig_run_once(test_rig *rig);

/* Lets time pass in which neither the room nor a client runs. */
void rig_skip(test_rig *rig, int64_t duration_ns);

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

/* The newest logged event of that kind. It must exist. */
const pred_event *rig_last(const rig_client *client, pred_event_kind kind);

#endif
