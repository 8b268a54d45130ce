#include "lab.h"

test_lab lab;

static const pred_field body_fields[] = {PRED_FIELD(Body, position, PRED_POSITION),
                                         PRED_FIELD(Body, tied_to, PRED_ENTITY),
                                         PRED_FIELD(Body, velocity, PRED_VELOCITY)};
static const pred_field gun_fields[] = {
    PRED_FIELD(Gun, shots, PRED_U32), PRED_FIELD(Gun, cooldown, PRED_U32),
    PRED_FIELD(Gun, spread, PRED_FLOAT), PRED_FIELD(Gun, loaded, PRED_BOOL)};
static const pred_field weather_fields[] = {PRED_FIELD(Weather, wind, PRED_FLOAT)};
static const pred_field input_fields[] = {
    PRED_FIELD(Input, move, PRED_VEC2, .min = -1, .max = 1),
    PRED_FIELD(Input, look, PRED_ROTATION),
    PRED_FIELD(Input, throttle, PRED_DOUBLE),
    PRED_FIELD(Input, turn, PRED_I16),
    PRED_FIELD(Input, buttons, PRED_U8),
    PRED_FIELD(Input, fire, PRED_PRESS),
    PRED_FIELD(Input, word, PRED_TEXT),
    PRED_FIELD(Input, target, PRED_ENTITY),
};
static const pred_command_type command_types[] = {
    {.layout = {"Pull", &input_fields[7], 1, sizeof(Input)}, .flags = PRED_COMMAND_REWINDS}};

void move_bodies(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = (Body *)rows.data + i;
        body->position.x += body->velocity.x * pred_step_delta(step);
    }
}

void idle(pred_step *step, void *user)
{
    (void)step, (void)user;
}

static void add_body(pred_room *room, pred_role role, float x, float speed)
{
    assert_ok(pred_room_spawn(room, &role));
    assert_ok(
        pred_room_set(room, role.entity, BODY, &(Body){.position.x = x, .velocity.x = speed}));
}

static bool join(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                 void *user)
{
    (void)token, (void)user;
    add_body(room, (pred_role){player, player, 0}, -100 * (float)(player - 1), player == 1 ? 6 : 0);
    return pred_room_set(room, player, GUN, &(Gun){.loaded = true}) == PRED_OK && token_size != 1;
}

pred_result lab_build(pred_room *room, void *user, pred_error *error)
{
    (void)user, (void)error;
    add_body(room, (pred_role){MAGNET, 0, PRED_ROLE_PREDICTED}, 10.05F, 0);
    add_body(room, (pred_role){.entity = ROCK}, 500, 0);
    return pred_room_set(room, ROCK, WEATHER, &(Weather){2});
}

int lab_set_up(void **state)
{
    (void)state;
    memset(&lab, 0, sizeof lab);
    lab.traits[BODY].layout = (pred_layout)PRED_LAYOUT(Body, body_fields);
    lab.traits[GUN].layout = (pred_layout)PRED_LAYOUT(Gun, gun_fields);
    lab.traits[WEATHER] =
        (pred_trait){PRED_LAYOUT(Weather, weather_fields), .kind = PRED_TRAIT_STREAMED};
    lab.traits[CACHE] = (pred_trait){{"Cache", .size = 4}, .kind = PRED_TRAIT_LOCAL, .beside = GUN};
    lab.systems[0].run = move_bodies;
    lab.systems[PLANTED].run = idle;
    pred_game_init(&lab.game, sizeof lab.game);
    lab.game.traits = lab.traits;
    lab.game.trait_count = PRED_COUNT(lab.traits);
    lab.game.input = (pred_layout){"Input", input_fields, 7, sizeof(Input)};
    lab.game.command_types = command_types;
    lab.game.command_type_count = 1;
    lab.game.systems = lab.systems;
    lab.game.system_count = 2;
    lab.game.max_entities = 12;
    lab.game.reach_m = 2;
    pred_room_config_init(&lab.room, sizeof lab.room, &lab.game);
    lab.room.hooks.join = join;
    lab.room.start_tick = START;
    lab.room.user = lab.sides;
    lab.room.allocator = ledger_allocator(&lab.books);
    pred_check_config_init(&lab.config, sizeof lab.config, &lab.room);
    lab.config.build = lab_build;
    lab.config.play_s = 3;
    return 0;
}

void add_system(pred_system system)
{
    lab.systems[lab.game.system_count++] = system;
}

pred_result check_with(void (*system)(pred_step *, void *))
{
    lab.systems[PLANTED].run = system;
    lab.found.size = sizeof lab.found;
    pred_result result = pred_self_check(&lab.config, &lab.found, &lab.error);
    assert_int_equal(lab.books.bytes, 0);
    return result;
}

void expect_pass(void (*system)(pred_step *, void *))
{
    if (check_with(system) != PRED_OK)
        fail_msg("%s", lab.error.message);
    assert_int_equal(lab.found.fault, PRED_FAULT_NONE);
    assert_int_equal(lab.found.ticks_checked, 180);
    assert_int_equal(lab.found.system, PRED_NO_SYSTEM);
}

void expect_fault(void (*system)(pred_step *, void *), pred_fault fault, pred_tick tick,
                  const char *words)
{
    assert_int_equal(check_with(system), PRED_ERROR_DESCRIPTION);
    assert_contains(lab.error.message, words);
    assert_int_equal(lab.found.fault, fault);
    assert_int_equal(lab.found.tick, tick);
    assert_int_equal(lab.found.system, tick == START ? PRED_NO_SYSTEM : PLANTED);
}
