/* The snowball fight's rules, in the order that docs/guide.md explains them. */
#include "game.h"

#include <math.h>

static const pred_field body_fields[] = {
    PRED_FIELD(Body, position, PRED_POSITION2),
    PRED_FIELD(Body, velocity, PRED_VELOCITY2),
};
static const pred_field player_fields[] = {PRED_FIELD(Player, snowballs, PRED_U8)};
static const pred_field snowball_fields[] = {
    PRED_FIELD(Snowball, thrower, PRED_ENTITY),
    PRED_FIELD(Snowball, melts_at, PRED_U64),
};
static const pred_field score_fields[] = {PRED_FIELD(Score, hits, PRED_U32)};

static const pred_trait traits[] = {
    [TRAIT_BODY] = {.layout = PRED_LAYOUT(Body, body_fields)},
    [TRAIT_PLAYER] = {.layout = PRED_LAYOUT(Player, player_fields)},
    [TRAIT_SNOWBALL] = {.layout = PRED_LAYOUT(Snowball, snowball_fields)},
    [TRAIT_SCORE] = {.layout = PRED_LAYOUT(Score, score_fields), .kind = PRED_TRAIT_STREAMED},
};

static const pred_field input_fields[] = {
    PRED_FIELD(Input, move, PRED_VEC2, .min = -1, .max = 1),
    PRED_FIELD(Input, scoop, PRED_PRESS),
};

static pred_vec2 with_length(pred_vec2 v, float length)
{
    const float now = sqrtf(v.x * v.x + v.y * v.y);
    return now > 0.01F ? (pred_vec2){v.x / now * length, v.y / now * length} : (pred_vec2){0};
}

static void steer(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_PLAYER);
    Player *players = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        const Input *input = pred_step_input(step, rows.entities[i]);
        Body *body = pred_step_write(step, rows.entities[i], TRAIT_BODY);
        body->velocity = with_length(input->move, 5);
        if (input->scoop && players[i].snowballs < 3)
            players[i].snowballs++;
    }
}

static float within_field(float metres)
{
    return fminf(fmaxf(metres, -FIELD_HALF_M), FIELD_HALF_M);
}

static void move(pred_step *step, void *user)
{
    (void)user;
    const float delta = pred_step_delta(step);
    const pred_rows rows = pred_step_rows(step, TRAIT_BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = (Body *)rows.data + i;
        body->position.x = within_field(body->position.x + body->velocity.x * delta);
        body->position.y = within_field(body->position.y + body->velocity.y * delta);
    }
}

static const pred_field aim_fields[] = {PRED_FIELD(Aim, direction, PRED_VEC2, .min = -1, .max = 1)};

static const pred_command_type command_types[] = {
    [COMMAND_THROW] = {.layout = PRED_LAYOUT(Aim, aim_fields), .rate_hz = 4},
    [COMMAND_SQUIRT] = {.layout = PRED_LAYOUT(Aim, aim_fields),
                        .rate_hz = 2,
                        .flags = PRED_COMMAND_REWINDS},
};

static void spawn_snowball(pred_step *step, const pred_command *command, pred_vec2 from)
{
    pred_entity entity = 0;
    if (pred_step_spawn(step, command->entity, command, &entity) != PRED_OK)
        return;
    const Aim *aim = command->payload;
    const Body body = {from, with_length(aim->direction, 12)};
    const Snowball snowball = {command->entity, pred_step_tick(step) + 45};
    pred_step_add(step, entity, TRAIT_BODY, &body);
    pred_step_add(step, entity, TRAIT_SNOWBALL, &snowball);
}

static void throw_snowballs(pred_step *step, void *user)
{
    (void)user;
    const pred_command *command = NULL;
    while ((command = pred_step_command(step, COMMAND_THROW, command))) {
        Player *player = pred_step_write(step, command->entity, TRAIT_PLAYER);
        if (!player || player->snowballs == 0) {
            pred_step_refuse(step, command, player ? REASON_NO_SNOW : REASON_NOT_A_PLAYER);
            continue;
        }
        player->snowballs--;
        const Body *body = pred_step_read(step, command->entity, TRAIT_BODY);
        spawn_snowball(step, command, body->position);
        pred_step_emit(step, &(pred_effect){.type = EFFECT_THROW,
                                            .entity = command->entity,
                                            .command = command->id,
                                            .position = {body->position.x, body->position.y, 0}});
    }
}

static void melt(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_SNOWBALL);
    const Snowball *snowballs = rows.data;
    for (uint32_t i = 0; i < rows.count; i++)
        if (pred_step_tick(step) >= snowballs[i].melts_at)
            pred_step_despawn(step, rows.entities[i]);
}

/* The victim drops all their snow, which their client could not have foreseen. */
static void hit(pred_step *step, pred_entity attacker, pred_entity victim, pred_vec2 at)
{
    Score *score = pred_step_write(step, attacker, TRAIT_SCORE);
    Player *player = pred_step_write(step, victim, TRAIT_PLAYER);
    score->hits++;
    player->snowballs = 0;
    pred_step_mark(step, victim, TRAIT_PLAYER, PRED_MARK_GRANT);
    pred_step_emit(step, &(pred_effect){.type = EFFECT_HIT,
                                        .entity = victim,
                                        .key = score->hits,
                                        .position = {at.x, at.y, 0}});
}

static void judge_snowballs(pred_step *step, void *user)
{
    (void)user;
    for (pred_cursor ball = {0}; pred_step_next(step, TRAIT_SNOWBALL, &ball);) {
        const Snowball *snowball = ball.data;
        const Body *flying = pred_step_read(step, ball.entity, TRAIT_BODY);
        for (pred_cursor target = {0}; pred_step_next(step, TRAIT_PLAYER, &target);) {
            const Body *body = pred_step_read(step, target.entity, TRAIT_BODY);
            const float apart = hypotf(body->position.x - flying->position.x,
                                       body->position.y - flying->position.y);
            if (target.entity != snowball->thrower && apart < PLAYER_RADIUS_M) {
                hit(step, snowball->thrower, target.entity, body->position);
                pred_step_despawn(step, ball.entity);
                pred_step_mark(step, ball.entity, TRAIT_SNOWBALL, PRED_MARK_GRANT);
                break;
            }
        }
    }
}

static void judge_squirts(pred_step *step, void *user)
{
    (void)user;
    const pred_command *command = NULL;
    while ((command = pred_step_command(step, COMMAND_SQUIRT, command))) {
        if (!pred_step_read(step, command->entity, TRAIT_PLAYER)) {
            pred_step_refuse(step, command, REASON_NOT_A_PLAYER);
            continue;
        }
        const Body *shooter = pred_step_read(step, command->entity, TRAIT_BODY);
        const pred_vec2 aim = with_length(((const Aim *)command->payload)->direction, 1);
        for (pred_cursor target = {0}; pred_step_next(step, TRAIT_PLAYER, &target);) {
            Body seen;
            if (target.entity == command->entity ||
                pred_step_rewind(step, command, target.entity, TRAIT_BODY, &seen) != PRED_OK)
                continue;
            const float x = seen.position.x - shooter->position.x;
            const float y = seen.position.y - shooter->position.y;
            const float along = x * aim.x + y * aim.y, across = x * aim.y - y * aim.x;
            if (along > 0 && along < 6 && fabsf(across) < PLAYER_RADIUS_M)
                hit(step, command->entity, target.entity, seen.position);
        }
    }
}

static const pred_system systems[] = {
    {"judge_squirts", judge_squirts, PRED_SYSTEM_ROOM_ONLY},
    {"steer", steer, 0},
    {"throw_snowballs", throw_snowballs, 0},
    {"move", move, 0},
    {"melt", melt, 0},
    {"judge_snowballs", judge_snowballs, PRED_SYSTEM_ROOM_ONLY},
};

void game_describe(pred_game *game)
{
    pred_game_init(game, sizeof *game);
    game->traits = traits;
    game->trait_count = PRED_COUNT(traits);
    game->input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game->command_types = command_types;
    game->command_type_count = PRED_COUNT(command_types);
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);
}

bool game_join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    (void)token, (void)size, (void)user;
    const pred_entity entity = player;
    const Body body = {.position.x = (float)(player % 4) * 4 - 6};
    return pred_room_spawn(room, &(pred_role){.entity = entity, .owner = player}) == PRED_OK &&
           pred_room_set(room, entity, TRAIT_BODY, &body) == PRED_OK &&
           pred_room_set(room, entity, TRAIT_PLAYER, &(Player){.snowballs = 3}) == PRED_OK &&
           pred_room_set(room, entity, TRAIT_SCORE, &(Score){0}) == PRED_OK;
}
