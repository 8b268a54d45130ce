/* The description that the rooms and every client share. */
#include "football.h"
#include "physics/solver.h"

#include <stdlib.h>

static const pred_field driver_fields[] = {
    PRED_FIELD(Driver, name, PRED_TEXT),
    PRED_FIELD(Driver, place, PRED_U8),
    PRED_FIELD(Driver, away, PRED_BOOL),
};

static const pred_field score_fields[] = {
    PRED_FIELD(Score, kickoff, PRED_U64),
    PRED_FIELD(Score, goals, PRED_U16),
};

static const pred_trait traits[] = {
    [PHYSICS_BODY] = {.layout = PRED_LAYOUT(Body, body_fields)},
    [PHYSICS_RINK] = {.layout = PRED_LAYOUT(Rink, rink_fields), .kind = PRED_TRAIT_STREAMED},
    [FOOTBALL_DRIVER] = {.layout = PRED_LAYOUT(Driver, driver_fields), .kind = PRED_TRAIT_STREAMED},
    [FOOTBALL_SCORE] = {.layout = PRED_LAYOUT(Score, score_fields), .kind = PRED_TRAIT_STREAMED},
};

static const pred_field pedal_fields[] = {
    PRED_FIELD(Pedals, towards, PRED_VEC2, .precision = 1.0F / 64, .min = -1, .max = 1),
    PRED_FIELD(Pedals, boost, PRED_BOOL),
    PRED_FIELD(Pedals, jump, PRED_PRESS),
};

static void solve(pred_step *step, void *user)
{
    const football_side *side = user;
    solver_step(side->solver, step);
}

static const pred_system systems[] = {
    {"drive", football_drive, 0},
    {"solve", solve, 0},
    {"kick off", football_kick_off, 0},
    {"referee", football_referee, PRED_SYSTEM_ROOM_ONLY},
    {"watch the people", football_watch_people, PRED_SYSTEM_ROOM_ONLY},
};

enum { MOST_BODIES = CARS + CRATES + 1 };

static void describe(const scene_setup *setup, pred_game *game)
{
    (void)setup;
    game->traits = traits;
    game->trait_count = PRED_COUNT(traits);
    game->input = (pred_layout)PRED_LAYOUT(Pedals, pedal_fields);
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);
    game->max_entities = MOST_BODIES + 1;
    game->reach_m = BODY_REACH_M + 0.01F;
}

static void *create_side(const scene_setup *setup)
{
    football_side *side = calloc(1, sizeof *side + (football_seats(setup) + 1) * sizeof(seat));
    if (!side)
        return NULL;
    side->setup = *setup;
    side->level = football_level(setup->room);
    side->solver = solver_create(MOST_BODIES);
    if (side->solver)
        return side;
    free(side);
    return NULL;
}

static void destroy_side(void *user)
{
    football_side *side = user;
    if (side)
        solver_destroy(side->solver);
    free(side);
}

void football_copy_text(char *to, size_t capacity, const void *from, size_t size)
{
    const char *text = from;
    size = size < capacity ? size : capacity - 1;
    for (size_t i = 0; i < size; i++)
        to[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    to[size] = '\0';
}

static const scene_series series = {
    .rooms = STAGES,
    .configure_listen = football_configure_listen,
    .choose_room = football_choose_room,
    .direct = football_direct,
    .configure_connect = football_configure_connect,
    .room_of = football_room_of,
    .draw_side = football_draw_pitch,
};

const scene football_scene = {
    .name = "football",
    .body_trait = PHYSICS_BODY,
    .watched = BALL_ENTITY,
    .series = &series,
    .describe = describe,
    .create_side = create_side,
    .destroy_side = destroy_side,
    .configure_room = football_configure_room,
    .configure_client = football_configure_client,
    .build = football_build,
    .think = football_think,
    .control = football_control,
    .draw = football_draw,
};
