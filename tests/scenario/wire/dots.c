#include "dots.h"

typedef struct Steer {
    int8_t move;
    bool jump;
} Steer;

typedef struct Dot {
    pred_vec2 at;
} Dot;

typedef struct Warp {
    float y;
} Warp;

static const pred_field steer_fields[] = {
    PRED_FIELD(Steer, move, PRED_I8, .min = -1, .max = 1),
    PRED_FIELD(Steer, jump, PRED_PRESS),
};
static const pred_field dot_fields[] = {PRED_FIELD(Dot, at, PRED_POSITION2, .precision = 0.01F)};
static const pred_field warp_fields[] = {PRED_FIELD(Warp, y, PRED_FLOAT)};

static void move_dots(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, DOT);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Steer *steer = pred_step_input(step, rows.entities[i]);
        ((Dot *)rows.data)[i].at.x += rows.entities[i] == DRIFTER ? 0.05F : (float)steer->move / 4;
    }
    for (const pred_command *warp = NULL; (warp = pred_step_command(step, 0, warp));) {
        Dot *dot = pred_step_write(step, warp->entity, DOT);
        if (dot)
            dot->at.y = ((const Warp *)warp->payload)->y;
    }
}

static bool add_dot(pred_room *room, pred_role role, Dot dot)
{
    return pred_room_spawn(room, &role) == PRED_OK &&
           pred_room_set(room, role.entity, DOT, &dot) == PRED_OK;
}

static bool join_dots(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                      void *user)
{
    (void)token;
    (void)token_size;
    (void)user;
    return add_dot(room, (pred_role){.entity = player, .owner = player}, (Dot){{0, 0}});
}

pred_room *dots_room(pred_transport transport)
{
    static const pred_trait trait = {.layout = PRED_LAYOUT(Dot, dot_fields)};
    static const pred_command_type warp = {.layout = PRED_LAYOUT(Warp, warp_fields)};
    static const pred_system system = {.name = "move", .run = move_dots};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.input = (pred_layout)PRED_LAYOUT(Steer, steer_fields);
    game.traits = &trait;
    game.command_types = &warp;
    game.systems = &system;
    game.trait_count = game.command_type_count = game.system_count = 1;
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.seed = 7;
    config.start_tick = 1000;
    config.level = "L1";
    config.level_size = 2;
    config.hooks.join = join_dots;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, transport);
    pred_room *room = NULL;
    if (pred_room_listen(&config, &listen, &room, NULL) == PRED_OK)
        add_dot(room, (pred_role){.entity = DRIFTER}, (Dot){{1, 2}});
    return room;
}
