#include "game.h"

#include <string.h>

static const pred_field body_fields[] = {
    PRED_FIELD(Body, position, PRED_POSITION, .precision = 0.001F),
    PRED_FIELD(Body, velocity, PRED_VELOCITY),
    PRED_FIELD(Body, facing, PRED_ANGLE, .precision = 0.002F),
    PRED_FIELD(Body, jumps, PRED_U32),
    PRED_FIELD(Body, bought, PRED_U32),
};

static const pred_field sampler_fields[] = {
    PRED_FIELD(Sampler, exact, PRED_DOUBLE),
    PRED_FIELD(Sampler, rounded, PRED_DOUBLE, .precision = 0.25F),
    PRED_FIELD(Sampler, i64, PRED_I64),
    PRED_FIELD(Sampler, u64, PRED_U64),
    PRED_FIELD(Sampler, friend, PRED_ENTITY),
    PRED_FIELD(Sampler, turn, PRED_ROTATION, .precision = 0.002F),
    PRED_FIELD(Sampler, pair, PRED_VEC2),
    PRED_FIELD(Sampler, i32, PRED_I32),
    PRED_FIELD(Sampler, i16, PRED_I16),
    PRED_FIELD(Sampler, u16, PRED_U16),
    PRED_FIELD(Sampler, i8, PRED_I8),
    PRED_FIELD(Sampler, u8, PRED_U8),
    PRED_FIELD(Sampler, name, PRED_TEXT),
    PRED_FIELD(Sampler, flag, PRED_BOOL),
};

static const pred_field secret_fields[] = {PRED_FIELD(Secret, code, PRED_U32)};
static const pred_field bulk_fields[] = {PRED_FIELD(Bulk, words, PRED_U32)};
static const pred_field buy_fields[] = {PRED_FIELD(Buy, amount, PRED_U32)};
static const pred_field letter_fields[] = {PRED_FIELD(Letter, words, PRED_U32)};

static const pred_field input_fields[] = {
    PRED_FIELD(Input, move, PRED_FLOAT, .min = -1, .max = 1),
    PRED_FIELD(Input, aim, PRED_I16),
    PRED_FIELD(Input, jump, PRED_PRESS),
};

static const pred_trait traits[] = {
    [BODY] = {.layout = PRED_LAYOUT(Body, body_fields)},
    [SAMPLER] = {.layout = PRED_LAYOUT(Sampler, sampler_fields), .kind = PRED_TRAIT_STREAMED},
    [SECRET] = {.layout = PRED_LAYOUT(Secret, secret_fields),
                .kind = PRED_TRAIT_STREAMED,
                .flags = PRED_TRAIT_OWNER_ONLY},
    [SCRATCH] = {.layout = PRED_LAYOUT(Secret, secret_fields),
                 .kind = PRED_TRAIT_LOCAL,
                 .beside = BODY},
    [BULK] = {.layout = PRED_LAYOUT(Bulk, bulk_fields), .kind = PRED_TRAIT_STREAMED, .capacity = 2},
};

static const pred_command_type command_types[] = {
    [BUY] = {.layout = PRED_LAYOUT(Buy, buy_fields), .late_limit_s = 4},
    [SHOOT] = {.layout = {.name = "Shoot"}, .flags = PRED_COMMAND_REWINDS},
    [LETTER] = {.layout = PRED_LAYOUT(Letter, letter_fields), .burst = 40, .late_limit_s = 4},
};

static void walk(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = (Body *)rows.data + i;
        const Input *input = pred_step_input(step, rows.entities[i]);
        if (pred_step_role(step, rows.entities[i]).owner) {
            body->velocity.x = input->move * 5;
            body->facing = (float)input->aim * 1e-4F;
        }
        body->position.x += body->velocity.x * pred_step_delta(step);
        if (!input->jump)
            continue;
        pred_effect effect = {.entity = rows.entities[i],
                              .type = JUMP_EFFECT,
                              .key = ++body->jumps,
                              .value = 0.5F,
                              .position = body->position};
        pred_step_emit(step, &effect);
    }
}

static void obey(pred_step *step, void *user)
{
    wire_witness *witness = user;
    for (const pred_command *it = NULL; (it = pred_step_command(step, BUY, it));) {
        const Buy *buy = it->payload;
        Body *body = pred_step_write(step, it->entity, BODY);
        if (buy->amount > 1000)
            pred_step_refuse(step, it, TOO_DEAR);
        else if (body)
            body->bought += buy->amount;
    }
    for (const pred_command *it = NULL; (it = pred_step_command(step, SHOOT, it));) {
        witness->shot = it->seen;
        witness->shots++;
    }
    for (const pred_command *it = NULL; (it = pred_step_command(step, LETTER, it));) {
        Letter next = wire_letter(witness->letters);
        witness->letters += !memcmp(it->payload, &next, sizeof next);
    }
}

static const pred_system systems[] = {{.name = "walk", .run = walk}, {.name = "obey", .run = obey}};

pred_game wire_game(void)
{
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = traits;
    game.trait_count = PRED_COUNT(traits);
    game.command_types = command_types;
    game.command_type_count = PRED_COUNT(command_types);
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    game.input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game.max_entities = 80;
    return game;
}

bool wire_join(pred_room *room, pred_player player, const void *token, uint32_t token_size,
               void *user)
{
    (void)user;
    if (token_size == 2 && !memcmp(token, "no", 2))
        return false;
    const Body body = {.position = {0, 0, 10.0F * (float)player}};
    return pred_room_spawn(room, &(pred_role){.entity = player, .owner = player}) == PRED_OK &&
           pred_room_set(room, player, BODY, &body) == PRED_OK;
}

Letter wire_letter(uint32_t number)
{
    Letter letter;
    for (uint32_t i = 0; i < PRED_COUNT(letter.words); i++)
        letter.words[i] = (number * 32 + i + 1) * 2654435761U;
    return letter;
}
