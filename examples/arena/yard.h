/* The level: a grid of identical walled yards. Both sides know it, so none of it is sent. */
#ifndef ARENA_YARD_H
#define ARENA_YARD_H

#include "arena.h"

#define YARD_HALF_M 12.0F

/* What each yard holds. All but the last two are entities. */
typedef enum yard_fixture {
    FIXTURE_DOOR,
    FIXTURE_KART,
    FIXTURE_PLATFORM,
    FIXTURE_PICKUP,
    FIXTURE_PAD,
    FIXTURE_PAD_EXIT,
    FIXTURE_COUNT
} yard_fixture;

/* Entity ids below this are walkers: each has its player's number. */
enum { FIRST_FIXTURE = 1 << 16 };

/* A box on the ground, too high to jump, measured from its yard's centre. */
typedef struct yard_wall {
    pred_vec2 centre, half;
} yard_wall;

enum { YARD_WALL_COUNT = 4 };
extern const yard_wall yard_walls[YARD_WALL_COUNT];
extern const yard_wall yard_doorway;

uint32_t yard_at(pred_vec3 position);
pred_vec3 yard_centre(uint32_t yard);

/* Where a fixture is built. */
pred_vec3 yard_place(uint32_t yard, yard_fixture fixture);
pred_entity yard_entity(uint32_t yard, yard_fixture fixture);
uint32_t yard_of_fixture(pred_entity entity);

/* Moves a body through one tick, sliding along the walls and a shut door. */
void yard_move(pred_step *step, Body *body, float radius_m);

#endif
