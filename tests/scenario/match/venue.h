/* A gate with two links and some rooms of the wire's game, and visitors who come to it, on virtual
 * time. It keeps a model of every message, and notes the first rule that breaks.
 *
 * A test gets the defaults from venue_init, changes the settings, and calls venue_open. */
#ifndef TESTS_SCENARIO_MATCH_VENUE_H
#define TESTS_SCENARIO_MATCH_VENUE_H

#include "scenario/wire/game.h"
#include "support/tap.h"

#include <pred/match.h>
#include <pred/sim.h>

enum {
    VENUE_ROOMS = 3,
    VENUE_VISITORS = 6,
    VENUE_SEATS = 8,
    VENUE_LIVES = 1024,
    FIRST_BODY = 100, /* A player's body has this id, plus its number. */
    VENUE_FRAME_NS = 1000000000 / 60 + 1
};

/* Messages one way. Each is filled from its life and number. */
typedef struct tally {
    uint32_t sent, got;
    uint64_t bytes_got;
    uint32_t sizes[1024]; /* Of the latest that were sent. */
} tally;

/* From a fresh join until the player leaves for good. */
typedef struct life {
    tally up, down;
    uint32_t room;
    pred_player player; /* 0 once it is over. */
    uint32_t loads, absences;
    pred_leave_reason end;
} life;

typedef struct visitor {
    /* Settings. A token's first byte is the visitor's number, and its second the room it wants. */
    pred_client_config config;
    pred_connect_config connect;
    pred_delivery delivery;
    uint8_t token[PRED_MAX_TOKEN_SIZE];
    bool asleep;
    test_tap tap;

    pred_client *client;
    life *life;     /* As its client knows. */
    life *admitted; /* As the rooms do. */
    pred_ticket ticket;
    uint32_t asked, joins, leaves, accepted;
    uint32_t resumes;        /* After a break, and not a move. */
    pred_event joined, left; /* The latest. */
    uint8_t level;           /* Which is the room's number. */
} visitor;

typedef struct hall {
    pred_room_config config;
    pred_listen_config listen;
    wire_witness witness; /* Its address is the room's `user`. */
    pred_room *room;
    life *seats[VENUE_SEATS + 1];
    uint8_t number;
} hall;

typedef struct test_venue {
    pred_game game;
    pred_gate_config config;
    pred_sim_config links[2]; /* By delivery. */
    uint32_t visitor_count;   /* 1. */
    bool hesitates;           /* The admit hook only notes the ticket. */
    bool unmodelled;          /* The test sends messages past the model, such as to all. */
    /* Called last in the hook of that name. */
    void (*on_admit)(visitor *it);
    bool (*on_join)(hall *at, pred_player player);
    void (*on_message)(hall *at, pred_player player);

    pred_sim *sims[2];
    pred_gate *gate;
    hall halls[VENUE_ROOMS];
    visitor visitors[VENUE_VISITORS];
    life lives[VENUE_LIVES];
    uint32_t life_count;
    life *moving;
    int64_t now_ns;
    const char *broken; /* Null while all rules hold. */
} test_venue;

extern test_venue venue;

/* All visitors have that delivery, and a round trip of 100 ms. Seats are held for 20 s. */
void venue_init(pred_delivery delivery);
void venue_open(void);
void venue_close(void);

/* These two are also for making one anew, after the test has destroyed it. */
void venue_open_hall(hall *it);
void venue_connect(visitor *it);

void venue_run(int64_t duration_ns);

void venue_require(bool holds, const char *rule);

void visitor_set_link(const visitor *it, pred_sim_conditions conditions);

/* The client's next send fails, which it takes as a broken connection. */
void visitor_break(visitor *it);

/* The next message each way, of that size. */
pred_result visitor_say(visitor *it, uint32_t size);
pred_result venue_tell(life *it, uint32_t size);

pred_result venue_move(life *it, uint32_t to);

/* In the room that the player is in. */
const Body *venue_body(const life *it);

#endif
