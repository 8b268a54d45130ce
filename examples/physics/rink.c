/* Where bodies start. */
#include "physics.h"

#define PITCH_M 4.0F
#define STOREY_M 2.0F
#define HALF_ROOT 0.70710678F

enum { CRATES = 8, PUCKS = 4, LEAST_PILES_ACROSS = 6, PLAYERS_ACROSS = 7 };

/* The n-th point of a square grid around the origin. A full grid goes on a storey higher. */
static pred_vec3 grid_point(uint32_t n, uint32_t across, uint32_t first, uint32_t stride)
{
    const uint32_t storey = n / (across * across);
    const uint32_t cell = (first + n * stride) % (across * across);
    const uint32_t row = cell / across;
    const float middle = (float)(across - 1) / 2;
    return (pred_vec3){PITCH_M * ((float)(cell % across) - middle), STOREY_M * (float)storey,
                       PITCH_M * ((float)row - middle)};
}

static pred_result add_body(pred_room *room, pred_role role, const Body *body)
{
    const pred_result result = pred_room_spawn(room, &role);
    return result == PRED_OK ? pred_room_set(room, role.entity, PHYSICS_BODY, body) : result;
}

pred_result physics_add_loose(pred_room *room, pred_entity entity, Body body)
{
    return add_body(room, (pred_role){.entity = entity, .flags = PRED_ROLE_PREDICTED}, &body);
}

static Body loose_body(uint32_t n, uint32_t across)
{
    const uint32_t slot = n % (CRATES + PUCKS);
    Body body = {.position = grid_point(n / (CRATES + PUCKS), across,
                                        (across / 2 - 1) * (across + 1), across + 1),
                 .rotation = {.w = 1},
                 .kind = slot < CRATES ? BODY_CRATE : BODY_PUCK};
    const float out_m = slot < CRATES ? CRATE_HALF_M + 0.02F : 1.15F;
    body.position.x += slot & 1 ? out_m : -out_m;
    body.position.z += slot & 2 ? out_m : -out_m;
    if (slot < CRATES) {
        body.position.y += slot & 4 ? 3 * CRATE_HALF_M : CRATE_HALF_M;
    } else {
        body.position.y += PUCK_HEIGHT_M / 2;
        body.rotation = (pred_quat){.x = HALF_ROOT, .w = HALF_ROOT}; /* ODE's lies along z. */
    }
    return body;
}

pred_result physics_fill_rink(pred_room *room, const scene_setup *setup)
{
    const uint32_t count = setup->bodies ? setup->bodies : PHYSICS_DEFAULT_BODIES;
    uint32_t across = LEAST_PILES_ACROSS; /* Even, so that players start between the piles. */
    while (across * across * (CRATES + PUCKS) < count)
        across += 2;
    const Rink rink = {PITCH_M * (float)(across + 1) / 2};
    pred_result result = pred_room_spawn(room, &(pred_role){.entity = RINK_ENTITY});
    if (result == PRED_OK)
        result = pred_room_set(room, RINK_ENTITY, PHYSICS_RINK, &rink);
    for (uint32_t n = 0; n < count && result == PRED_OK; n++)
        result = physics_add_loose(room, PHYSICS_FIRST_LOOSE + n, loose_body(n, across));
    return result;
}

bool physics_admit(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                   void *user)
{
    (void)token, (void)token_size, (void)user;
    Body ball = {.position = grid_point(player - 1, PLAYERS_ACROSS, 24, 1),
                 .rotation = {.w = 1},
                 .kind = BODY_BALL};
    ball.position.y += BALL_RADIUS_M;
    return add_body(room, (pred_role){.entity = player, .owner = player}, &ball) == PRED_OK;
}
