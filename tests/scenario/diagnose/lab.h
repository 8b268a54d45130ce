/* A small game for the self-check, whose second system a test replaces to plant a bug. It may add
 * more after that one. */
#ifndef TESTS_SCENARIO_DIAGNOSE_LAB_H
#define TESTS_SCENARIO_DIAGNOSE_LAB_H

#include "support/ledger.h"
#include "support/test.h"

#include <pred/check.h>

enum { BODY, GUN, WEATHER, CACHE };
enum { PLANTED = 1 }; /* The index of the second system. */
enum { MAGNET = 10, ROCK = 11, START = 100 };

typedef struct Body {
    pred_vec3 position, velocity;
    pred_entity tied_to;
} Body;

typedef struct Gun {
    uint32_t shots, cooldown;
    float spread[2];
    bool loaded;
} Gun;

typedef struct Weather {
    float wind;
} Weather;

typedef struct Input {
    pred_vec2 move;
    pred_quat look;
    double throttle;
    int16_t turn;
    uint8_t buttons;
    bool fire;
    char word[4];
    pred_entity target; /* Described only by the test that needs it. */
} Input;

typedef struct side {
    float wall_x;
    uint32_t hidden;
} side;

/* The game under test. It is one global because the bugs to find are of that kind too. */
typedef struct test_lab {
    pred_game game;
    pred_trait traits[4];
    pred_system systems[5];
    pred_room_config room;
    pred_check_config config;
    pred_check_finding found;
    pred_error error;
    side sides[2];
    ledger books;
    uint32_t count;
} test_lab;

extern test_lab lab;

int lab_set_up(void **state);

#define IN_LAB(test) cmocka_unit_test_setup(test, lab_set_up)

/* The usual builder. Player 1 runs at the magnet, 10 cm a tick. */
pred_result lab_build(pred_room *room, void *user, pred_error *error);

/* The first system. */
void move_bodies(pred_step *step, void *user);

/* A system that does nothing. */
void idle(pred_step *step, void *user);

void add_system(pred_system system);

/* Runs the check with that as the second system, and asserts that no memory is left taken. */
pred_result check_with(void (*system)(pred_step *, void *));

void expect_pass(void (*system)(pred_step *, void *));

/* The fault must be that system's, unless the worlds differ as built. */
void expect_fault(void (*system)(pred_step *, void *), pred_fault fault, pred_tick tick,
                  const char *words);

#endif
