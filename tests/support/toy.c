#include "support/toy.h"

static const pred_field input_fields[] = {
    PRED_FIELD(toy_input, x, PRED_FLOAT, .precision = 1.0F / 64, .min = -1, .max = 1),
    PRED_FIELD(toy_input, z, PRED_FLOAT, .precision = 1.0F / 64, .min = -1, .max = 1),
    PRED_FIELD(toy_input, sprint, PRED_BOOL),
    PRED_FIELD(toy_input, jump, PRED_PRESS),
    PRED_FIELD(toy_input, wave, PRED_PRESS),
};

static const pred_field body_fields[] = {
    PRED_FIELD(toy_body, position, PRED_POSITION),
    PRED_FIELD(toy_body, velocity, PRED_VELOCITY),
    PRED_FIELD(toy_body, rotation, PRED_ROTATION),
    PRED_FIELD(toy_body, base, PRED_BASE),
};

static const pred_field tally_fields[] = {
    PRED_FIELD(toy_tally, jumps, PRED_U32),  PRED_FIELD(toy_tally, waves, PRED_U32),
    PRED_FIELD(toy_tally, walked, PRED_U32), PRED_FIELD(toy_tally, charges, PRED_U32),
    PRED_FIELD(toy_tally, coins, PRED_U32),  PRED_FIELD(toy_tally, basket, PRED_U32),
    PRED_FIELD(toy_tally, spare, PRED_U32),
};

static const pred_field number_fields[] = {PRED_FIELD(toy_number, value, PRED_FLOAT)};
static const pred_field item_fields[] = {PRED_FIELD(toy_item, digit, PRED_U8, .min = 1, .max = 9)};

static const pred_trait traits[TOY_TRAITS] = {
    {.layout = PRED_LAYOUT(toy_body, body_fields)},
    {.layout = PRED_LAYOUT(toy_tally, tally_fields)},
    {.layout = {"health", number_fields, 1, sizeof(toy_number)}, .kind = PRED_TRAIT_STREAMED},
    {.layout = {"cache", number_fields, 1, sizeof(toy_number)},
     .kind = PRED_TRAIT_LOCAL,
     .beside = TOY_BODY},
    {.layout = {"secret", number_fields, 1, sizeof(toy_number)}, .flags = PRED_TRAIT_OWNER_ONLY},
};

static const pred_command_type command_types[TOY_COMMANDS] = {
    {.layout = {.name = "dash"}},
    {.layout = PRED_LAYOUT(toy_item, item_fields), .late_limit_s = 1},
    {.layout = {.name = "use"}},
    {.layout = {.name = "aim"}, .flags = PRED_COMMAND_REWINDS},
};

static void walk(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, TOY_TALLY);
    for (uint32_t i = 0; i < rows.count; i++) {
        const toy_input *input = pred_step_input(step, rows.entities[i]);
        toy_tally *tally = (toy_tally *)rows.data + i;
        toy_body *body = pred_step_write(step, rows.entities[i], TOY_BODY);
        float speed = input->sprint ? 2 * TOY_SPEED_MPS : TOY_SPEED_MPS;
        if (body)
            body->velocity = (pred_vec3){input->x * speed, 0, input->z * speed};
        tally->jumps += input->jump;
        tally->waves += input->wave;
        tally->walked += input->x != 0 || input->z != 0;
    }
}

static void trade(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *dash = NULL; (dash = pred_step_command(step, TOY_DASH, dash));) {
        toy_tally *tally = pred_step_write(step, dash->entity, TOY_TALLY);
        toy_body *body = pred_step_write(step, dash->entity, TOY_BODY);
        if (!tally || !body || !tally->charges) {
            pred_step_refuse(step, dash, TOY_SPENT);
            continue;
        }
        tally->charges--;
        body->position.x += TOY_DASH_M;
    }
    for (const pred_command *buy = NULL; (buy = pred_step_command(step, TOY_BUY, buy));) {
        toy_tally *tally = pred_step_write(step, buy->entity, TOY_TALLY);
        if (!tally || !tally->coins) {
            pred_step_refuse(step, buy, TOY_SPENT);
            continue;
        }
        tally->coins--;
        tally->basket = tally->basket * 10 + ((const toy_item *)buy->payload)->digit;
    }
}

static void move(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, TOY_BODY);
    float delta_s = pred_step_delta(step);
    for (uint32_t i = 0; i < rows.count; i++) {
        toy_body *body = (toy_body *)rows.data + i;
        body->position.x += body->velocity.x * delta_s;
        body->position.y += body->velocity.y * delta_s;
        body->position.z += body->velocity.z * delta_s;
    }
}

static void follow_rule(pred_step *step, void *user)
{
    rig_side *side = user;
    if (side && side->rig->rule)
        side->rig->rule(step, side);
}

static const pred_system systems[] = {
    {"walk", walk, 0}, {"trade", trade, 0}, {"move", move, 0}, {"rule", follow_rule, 0}};

pred_game toy_game(void)
{
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.input = (pred_layout)PRED_LAYOUT(toy_input, input_fields);
    game.traits = traits;
    game.trait_count = TOY_TRAITS;
    game.command_types = command_types;
    game.command_type_count = TOY_COMMANDS;
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    game.max_entities = 80;
    return game;
}

void toy_spawn(pred_room *room, pred_role role, pred_vec3 position)
{
    assert_ok(pred_room_spawn(room, &role));
    assert_ok(pred_room_set(room, role.entity, TOY_BODY,
                            &(toy_body){.position = position, .rotation.w = 1}));
}

bool toy_join(pred_room *room, pred_player player, const void *token, uint32_t token_size,
              void *user)
{
    (void)token, (void)token_size, (void)user;
    toy_spawn(room, (pred_role){player, player, 0}, (pred_vec3){0, 0, 10 * (float)player});
    assert_ok(pred_room_set(room, player, TOY_TALLY,
                            &(toy_tally){.charges = TOY_STOCK, .coins = TOY_STOCK}));
    assert_ok(pred_room_set(room, player, TOY_HEALTH, &(toy_number){100}));
    return true;
}

static const void *present(const void *value)
{
    assert_non_null(value);
    return value;
}

void toy_nudge(pred_room *room, pred_entity entity, float x_m)
{
    toy_body body = *(const toy_body *)present(pred_room_get(room, entity, TOY_BODY));
    body.position.x += x_m;
    assert_ok(pred_room_set(room, entity, TOY_BODY, &body));
}

void toy_hold(rig_client *client, toy_input input)
{
    assert_ok(pred_client_set_input(client->handle, &input));
}

uint32_t toy_command(rig_client *client, uint32_t type, uint8_t digit)
{
    uint32_t id = 0;
    assert_ok(pred_client_command(client->handle, type, client->player, &(toy_item){digit}, &id));
    return id;
}

toy_body toy_room_body(const test_rig *rig, pred_entity entity)
{
    return *(const toy_body *)present(pred_room_get(rig->room, entity, TOY_BODY));
}

toy_tally toy_room_tally(const test_rig *rig, pred_entity entity)
{
    return *(const toy_tally *)present(pred_room_get(rig->room, entity, TOY_TALLY));
}

toy_body toy_client_body(const rig_client *client, pred_entity entity)
{
    return *(const toy_body *)present(pred_client_simulated(client->handle, entity, TOY_BODY));
}

toy_tally toy_client_tally(const rig_client *client, pred_entity entity)
{
    return *(const toy_tally *)present(pred_client_simulated(client->handle, entity, TOY_TALLY));
}
