/* A room and its clients on a simulated link, on virtual time. Each test runs once for each
 * delivery, and gets a rig whose configs it may change before rig_start. */
#ifndef TEST_WIRE_RIG_H
#define TEST_WIRE_RIG_H

#include "game.h"
#include "tap.h"

#include <pred/sim.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { RIG_PLAYERS = 3, CRATE = 100 }; /* CRATE is the first id that no player's body has. */

typedef struct rig_player {
    wire_witness witness;
    pred_client *client;
    pred_client_config config;
    pred_connect_config connect;
    tap tap;
    Input input; /* Its press is cleared after each frame. */
    bool paused;
    uint32_t events[PRED_EVENT_WARNING + 1]; /* Counted by kind. */
    uint32_t outcomes[PRED_ABORTED + 1];
    pred_event left, verdict, effect; /* The last of each. */
    pred_session session;
    uint8_t level[PRED_MAX_LEVEL_SIZE];
} rig_player;

typedef struct wire_rig {
    wire_witness witness;
    pred_game game;
    pred_sim_config link;
    pred_sim *sim;
    pred_room_config config;
    pred_listen_config listen;
    pred_room *room;
    tap tap;
    rig_player players[RIG_PLAYERS];
    uint32_t player_count;
    int64_t now_ns;
    int64_t frame_ns;
    bool room_paused;
    uint32_t leaves[PRED_LEAVE_RESTART + 1];  /* That the room's hook heard of, by reason. */
    void (*each_frame)(struct wire_rig *rig); /* Optional. */
    void *user;
} wire_rig;

/* One player, 100 ms of round trip, 60 frames a second. */
wire_rig *rig_create(pred_delivery delivery);
void rig_destroy(wire_rig *rig);

/* Makes the link, the room and the clients. */
void rig_open(wire_rig *rig);
void rig_open_room(wire_rig *rig);

/* Opens, and plays for two seconds. Returns the first player. */
rig_player *rig_start(wire_rig *rig);

void rig_frame(wire_rig *rig);
void rig_run(wire_rig *rig, double seconds);

/* Changes the link for every player. */
void rig_link(wire_rig *rig, pred_sim_conditions conditions);

/* Adds an entity with a body to the room. */
void rig_spawn(wire_rig *rig, pred_role role, Body body);

pred_stats rig_stats(const rig_player *player);
pred_room_stats rig_room_stats(const wire_rig *rig);
pred_clock rig_clock(const rig_player *player);

/* The room's copy of the player's body. */
Body rig_body(const wire_rig *rig, const rig_player *player);

/* Asserts that a jump and a purchase reach the room once, and that both sides then agree. */
void rig_assert_plays(wire_rig *rig, rig_player *player);

int rig_set_up_ordered(void **state);
int rig_set_up_datagram(void **state);
int rig_tear_down(void **state);

#define ON_ORDERED(test)                                                                           \
    {                                                                                              \
#test " (ordered)", test, rig_set_up_ordered, rig_tear_down, NULL                          \
    }
#define ON_DATAGRAM(test)                                                                          \
    {                                                                                              \
#test " (datagram)", test, rig_set_up_datagram, rig_tear_down, NULL                        \
    }
#define ON_BOTH(test) ON_ORDERED(test), ON_DATAGRAM(test)

/* The groups of tests, each in the file of its name. They return how many failed. */
int test_joining(void);
int test_input(void);
int test_state(void);
int test_faults(void);
int test_churn(void);

#endif
