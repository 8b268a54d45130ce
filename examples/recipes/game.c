/* Two runners for each client, and a pace that can slow them. */
#include "recipes.h"

static const pred_field runner_fields[] = {
    PRED_FIELD(Runner, position, PRED_POSITION2),
    PRED_FIELD(Runner, velocity, PRED_VELOCITY2),
    PRED_FIELD(Runner, pad, PRED_U8),
};

static const pred_field pace_fields[] = {
    PRED_FIELD(Pace, from, PRED_U64),
    PRED_FIELD(Pace, until, PRED_U64),
    PRED_FIELD(Pace, speed, PRED_FLOAT),
};

static const pred_field input_fields[] = {PRED_FIELD(Input, move, PRED_VEC2, .min = -1, .max = 1)};

static const pred_trait traits[] = {
    [TRAIT_RUNNER] = {.layout = PRED_LAYOUT(Runner, runner_fields)},
    [TRAIT_PACE] = {.layout = PRED_LAYOUT(Pace, pace_fields)},
};

/* Every system multiplies its velocities and timers by this. */
static float pace_of(pred_step *step)
{
    const Pace *pace = pred_step_read(step, PACE_ENTITY, TRAIT_PACE);
    const pred_tick tick = pred_step_tick(step);
    return pace && tick >= pace->from && tick < pace->until ? pace->speed : 1;
}

void slow_down(pred_room *room, float speed, pred_tick ticks)
{
    const pred_tick from = pred_room_tick(room) + 30; /* Past every client's lead. */
    pred_room_set(room, PACE_ENTITY, TRAIT_PACE, &(Pace){from, from + ticks, speed});
    pred_room_mark(room, PACE_ENTITY, TRAIT_PACE, PRED_MARK_GRANT);
}

static void run(pred_step *step, void *user)
{
    (void)user;
    const float top_mps = 5 * pace_of(step);
    const pred_rows rows = pred_step_rows(step, TRAIT_RUNNER);
    for (uint32_t i = 0; i < rows.count; i++) {
        Runner *runner = (Runner *)rows.data + i;
        const Input *input = pred_step_input(step, rows.entities[i]);
        const pred_vec2 move = input->move[runner->pad % PADS];
        runner->velocity = (pred_vec2){top_mps * move.x, top_mps * move.y};
        runner->position.x += runner->velocity.x * pred_step_delta(step);
        runner->position.y += runner->velocity.y * pred_step_delta(step);
    }
}

bool spawn_runners(pred_room *room, pred_player player)
{
    for (uint32_t pad = 0; pad < PADS; pad++) {
        const pred_role role = {.entity = player * PADS + pad, .owner = player};
        if (pred_room_spawn(room, &role) != PRED_OK ||
            pred_room_set(room, role.entity, TRAIT_RUNNER, &(Runner){.pad = (uint8_t)pad}) !=
                PRED_OK)
            return false;
    }
    return true;
}

void describe_game(pred_game *game)
{
    static const pred_system systems[] = {{"run", run, 0}};
    pred_game_init(game, sizeof *game);
    game->traits = traits;
    game->trait_count = PRED_COUNT(traits);
    game->input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);
}
