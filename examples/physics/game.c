/* The description that the room and every client share. */
#include "physics.h"
#include "solver.h"

#include <stdlib.h>

/* A small error in a body's speed becomes a large one at its next collision, so the tolerance for
 * velocity is far below the default. */
const pred_field body_fields[] = {
    PRED_FIELD(Body, position, PRED_POSITION, .precision = 0.001F),
    PRED_FIELD(Body, velocity, PRED_VELOCITY, .tolerance = 0.2F, .precision = 0.01F),
    PRED_FIELD(Body, rotation, PRED_ROTATION, .tolerance = 0.05F, .precision = 0.002F),
    PRED_FIELD(Body, spin, PRED_VEC3, .tolerance = 0.5F, .precision = 0.02F),
    PRED_FIELD(Body, still_ticks, PRED_U16, .flags = PRED_FIELD_UNCOMPARED),
    PRED_FIELD(Body, kind, PRED_U8),
    PRED_FIELD(Body, grounded, PRED_BOOL, .flags = PRED_FIELD_UNCOMPARED),
};

const pred_field rink_fields[] = {PRED_FIELD(Rink, half_m, PRED_FLOAT)};

static const pred_trait traits[] = {
    [PHYSICS_BODY] = {.layout = PRED_LAYOUT(Body, body_fields)},
    [PHYSICS_RINK] = {.layout = PRED_LAYOUT(Rink, rink_fields), .kind = PRED_TRAIT_STREAMED},
};

static const pred_field intent_fields[] = {
    PRED_FIELD(Intent, move, PRED_VEC2, .precision = 1.0F / 64, .min = -1, .max = 1),
    PRED_FIELD(Intent, sprint, PRED_BOOL),
    PRED_FIELD(Intent, jump, PRED_PRESS),
    PRED_FIELD(Intent, dash, PRED_PRESS),
};

static void solve(pred_step *step, void *user)
{
    const physics_side *side = user;
    solver_step(side->solver, step);
}

static const pred_system systems[] = {{"steer", physics_steer, 0}, {"solve", solve, 0}};

static uint32_t most_bodies(const scene_setup *setup)
{
    return setup->max_players + (setup->bodies ? setup->bodies : PHYSICS_DEFAULT_BODIES);
}

static void describe(const scene_setup *setup, pred_game *game)
{
    game->traits = traits;
    game->trait_count = PRED_COUNT(traits);
    game->input = (pred_layout)PRED_LAYOUT(Intent, intent_fields);
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);
    game->max_entities = most_bodies(setup) + 1;
    /* Islands are chains of bodies this near. The rest is room for rounding. */
    game->reach_m = BODY_REACH_M + 0.01F;
}

static void destroy_side(void *user)
{
    physics_side *side = user;
    if (side)
        solver_destroy(side->solver);
    free(side);
}

static void *create_side(const scene_setup *setup)
{
    physics_side *side = malloc(sizeof *side);
    if (side)
        *side = (physics_side){*setup, solver_create(most_bodies(setup))};
    if (side && side->solver)
        return side;
    free(side);
    return NULL;
}

static void configure_room(pred_room_config *config)
{
    config->hooks.join = physics_admit;
}

static pred_result build(pred_room *room, void *user, pred_error *error)
{
    const physics_side *side = user;
    const pred_result result = physics_build_twice(physics_fill_rink, &side->setup, error);
    return result == PRED_OK ? physics_fill_rink(room, &side->setup) : result;
}

const scene physics_scene = {
    .name = "physics",
    .body_trait = PHYSICS_BODY,
    .describe = describe,
    .create_side = create_side,
    .destroy_side = destroy_side,
    .configure_room = configure_room,
    .build = build,
    .think = physics_think,
    .control = physics_control,
    .draw = physics_draw,
};
