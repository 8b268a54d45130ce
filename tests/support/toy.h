/* A small game for tests. Player n controls entity n, which starts at z = 10 n.
 *
 * Whatever has a body moves by its velocity. Whatever also has a tally walks by its owner's input
 * and counts what it does. A test adds rules of its own through the rig's `rule`. */
#ifndef TESTS_SUPPORT_TOY_H
#define TESTS_SUPPORT_TOY_H

#include "support/rig.h"

/* Health is streamed, the cache is local beside the body, and the secret is for its owner only.
 * Players start with a body, a tally and health. */
enum { TOY_BODY, TOY_TALLY, TOY_HEALTH, TOY_CACHE, TOY_SECRET, TOY_TRAITS };

/* A dash spends a charge to move TOY_DASH_M along x. A purchase takes a toy_item, may be a second
 * late, and spends a coin. Each is refused with TOY_SPENT if there is none. The last two do
 * nothing by themselves; aiming rewinds. */
enum { TOY_DASH, TOY_BUY, TOY_USE, TOY_AIM, TOY_COMMANDS };

enum { TOY_SPENT = PRED_REASON_GAME, TOY_SPEED_MPS = 6, TOY_DASH_M = 1, TOY_STOCK = 100 };

typedef struct toy_input {
    float x, z;      /* From -1 to 1, in steps of 1/64. */
    bool sprint;     /* Doubles the speed. */
    bool jump, wave; /* Presses, which are only counted. */
} toy_input;

typedef struct toy_body {
    pred_vec3 position, velocity;
    pred_quat rotation;
    pred_entity base;
} toy_body;

typedef struct toy_tally {
    uint32_t jumps, waves;
    uint32_t walked;         /* Ticks with the stick off centre. */
    uint32_t charges, coins; /* Both start at TOY_STOCK. */
    uint32_t basket;         /* Each item bought is one more decimal digit. */
    uint32_t spare;          /* For a test's own rule. */
} toy_tally;

/* The struct of health, the cache and the secret. */
typedef struct toy_number {
    float value;
} toy_number;

typedef struct toy_item {
    uint8_t digit; /* From 1 to 9. */
} toy_item;

/* Its systems' `user` is a rig_side, or null. */
pred_game toy_game(void);

/* The room's join hook. */
bool toy_join(pred_room *room, pred_player player, const void *token, uint32_t token_size,
              void *user);

/* Spawns an entity with a body at rest. */
void toy_spawn(pred_room *room, pred_role role, pred_vec3 position);

/* Moves a body on the room along x, and says nothing of it. */
void toy_nudge(pred_room *room, pred_entity entity, float x_m);

void toy_hold(rig_client *client, toy_input input);

/* A command of the client's own entity. `digit` is for a purchase. Returns its id. */
uint32_t toy_command(rig_client *client, uint32_t type, uint8_t digit);

/* The room's values, and the client's simulated ones. They must exist. */
toy_body toy_room_body(const test_rig *rig, pred_entity entity);
toy_tally toy_room_tally(const test_rig *rig, pred_entity entity);
toy_body toy_client_body(const rig_client *client, pred_entity entity);
toy_tally toy_client_tally(const rig_client *client, pred_entity entity);

#endif
