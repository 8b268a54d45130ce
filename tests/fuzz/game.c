#include "game.h"

#include "target.h"

enum { FUSE_TICKS = 5, USUAL_IDS = 6 };

static void sweep(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)user;
    *(float *)result = *(const float *)arguments * pred_step_delta(step);
}

static void walk(pred_step *step, pred_entity entity, Body *body)
{
    const Input *input = pred_step_input(step, entity);
    require(input->move >= -1 && input->move <= 1 && input->jump <= 1, "input is within its range");
    if (pred_step_role(step, entity).owner)
        body->velocity.x = 4 * input->move;
    float moved = 0;
    pred_step_memo(step, &(pred_memo){entity, sweep, NULL, &body->velocity.x, &moved, sizeof(float),
                                      sizeof moved, 1});
    body->position.x += moved;
    if (input->jump)
        pred_step_emit(step, &(pred_effect){.entity = entity, .type = JUMP_EFFECT});
    if (input->board && pred_step_read(step, entity, RIDER))
        pred_step_remove(step, entity, RIDER);
    else if (input->board)
        pred_step_add(step, entity, RIDER,
                      &(Rider){.base = 1 + pred_step_random(step, entity, 0) % USUAL_IDS});
}

static void move(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++)
        walk(step, rows.entities[i], (Body *)rows.data + i);
}

static void ride(pred_step *step, void *user)
{
    (void)user;
    for (pred_cursor it = {0}; pred_step_next(step, RIDER, &it);) {
        const Body *base = pred_step_read(step, ((const Rider *)it.data)->base, BODY);
        Body *body = pred_step_write(step, it.entity, BODY);
        if (base && body)
            body->position.x += base->velocity.x * pred_step_delta(step);
    }
}

static void burn_fuses(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, FUSE);
    for (uint32_t i = 0; i < rows.count; i++)
        if (((Count *)rows.data)[i].count-- == 0)
            pred_step_despawn(step, rows.entities[i]);
}

static void shoot(pred_step *step, const pred_command *command)
{
    for (pred_cursor it = {0}; pred_step_next(step, BODY, &it);) {
        Body seen;
        if (it.entity == command->entity ||
            pred_step_rewind(step, command, it.entity, BODY, &seen) != PRED_OK)
            continue;
        if (seen.position.x > 2)
            pred_step_despawn(step, it.entity);
        else if (seen.position.x < -2)
            pred_step_set_role(step, &(pred_role){it.entity, command->player, 0});
    }
}

static void obey(pred_step *step, const pred_command *command)
{
    float power = command->type == BUY ? 0 : ((const Order *)command->payload)->power;
    if (power < 0) {
        pred_step_refuse(step, command, PRED_REASON_GAME);
        return;
    }
    pred_step_emit(
        step,
        &(pred_effect){.entity = command->entity, .type = COMMAND_EFFECT, .command = command->id});
    Body *body = pred_step_write(step, command->entity, BODY);
    pred_entity thrown = 0;
    if (command->type == SHOOT) {
        shoot(step, command);
    } else if (command->type == DASH && body) {
        body->position.y += power;
        pred_step_mark(step, command->entity, BODY,
                       power > 2 ? PRED_MARK_TELEPORT : PRED_MARK_SHOVE);
    } else if (command->type == THROW && body &&
               pred_step_spawn(step, command->entity, command, &thrown) == PRED_OK) {
        pred_step_add(step, thrown, BODY, body);
        pred_step_add(step, thrown, FUSE, &(Count){FUSE_TICKS});
    }
}

static void run_commands(pred_step *step, void *user)
{
    const game_watcher *watcher = user;
    for (uint32_t type = 0; type < COMMAND_TYPES; type++) {
        for (const pred_command *it = NULL; (it = pred_step_command(step, type, it)) != NULL;) {
            watcher->saw_command(it, pred_step_tick(step), watcher->user);
            obey(step, it);
        }
    }
}

pred_game game_choose(fuzz_tape *choices)
{
    static const pred_field body_fields[] = {
        PRED_FIELD(Body, position, PRED_POSITION), PRED_FIELD(Body, velocity, PRED_VELOCITY),
        PRED_FIELD(Body, turn, PRED_ROTATION), PRED_FIELD(Body, facing, PRED_ANGLE)};
    static const pred_field rider_fields[] = {PRED_FIELD(Rider, base, PRED_BASE),
                                              PRED_FIELD(Rider, target, PRED_ENTITY)};
    static const pred_field count_fields[] = {PRED_FIELD(Count, count, PRED_U32)};
    static const pred_field order_fields[] = {
        PRED_FIELD(Order, power, PRED_FLOAT, .min = -4, .max = 4)};
    static const pred_field input_fields[] = {
        PRED_FIELD(Input, jump, PRED_PRESS), PRED_FIELD(Input, board, PRED_PRESS),
        PRED_FIELD(Input, move, PRED_FLOAT, .min = -1, .max = 1, .precision = 0.01F)};
    static const pred_trait traits[] = {
        [BODY] = {.layout = PRED_LAYOUT(Body, body_fields)},
        [RIDER] = {.layout = PRED_LAYOUT(Rider, rider_fields)},
        [FUSE] = {.layout = {"Fuse", count_fields, 1, sizeof(Count)}, .capacity = 3},
        [HEALTH] = {.layout = {"Health", count_fields, 1, sizeof(Count)},
                    .kind = PRED_TRAIT_STREAMED,
                    .flags = PRED_TRAIT_OWNER_ONLY},
        [CACHE] = {.layout = {"Cache", count_fields, 1, sizeof(Count)},
                   .kind = PRED_TRAIT_LOCAL,
                   .beside = BODY}};
    static const pred_command_type types[] = {
        /* Its rate lets a burst fill every queue. */
        [BUY] = {.layout.name = "Buy", .burst = PRED_MAX_PENDING_COMMANDS, .rate_hz = 1000},
        [DASH] = {{"Dash", order_fields, 1, sizeof(Order)}, .flags = PRED_COMMAND_NEVER_LATE},
        [THROW] = {{"Throw", order_fields, 1, sizeof(Order)}, .burst = 4, .late_limit_s = 1},
        [SHOOT] = {{"Shoot", order_fields, 1, sizeof(Order)}, .flags = PRED_COMMAND_REWINDS}};
    /* Fuses come last: no system is given the command of an entity that an earlier one despawned.
     */
    static const pred_system systems[] = {{"move", move, 0},
                                          {"ride", ride, 0},
                                          {"fuses", burn_fuses, 0},
                                          {"commands", run_commands, 0}};
    /* Low rates keep the histories short, and the fuzzer fast. */
    static const uint32_t rates[] = {20, 10, 30, 60};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = traits;
    game.trait_count = TRAITS;
    game.command_types = types;
    game.command_type_count = COMMAND_TYPES;
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    game.input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game.tick_rate_hz = TAPE_ONE_OF(choices, rates);
    game.max_entities = MOST_ENTITIES - tape_pick(choices, 6);
    game.commands_per_tick = 4 - tape_pick(choices, 4);
    game.reach_m = (float)tape_pick(choices, 3);
    return game;
}

pred_entity game_entity(fuzz_tape *choices)
{
    return tape_one_in(choices, 32) ? tape_wild(choices) : 1 + tape_pick(choices, USUAL_IDS);
}

void game_disturb(fuzz_tape *choices, uint32_t trait, any_trait *value)
{
    if (trait == BODY) {
        float *numbers[] = {&value->body.position.x, &value->body.position.y,
                            &value->body.velocity.x, &value->body.turn.w, &value->body.facing};
        float *number = TAPE_ONE_OF(choices, numbers);
        *number = tape_real(choices);
    } else if (trait == RIDER) {
        pred_entity *reference =
            tape_one_in(choices, 4) ? &value->rider.target : &value->rider.base;
        *reference = game_entity(choices);
    } else {
        value->count.count = tape_pick(choices, 4 * FUSE_TICKS);
    }
}
