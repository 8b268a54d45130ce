/* The self-check, on a small game with one bug planted at a time. */
#include "suites.h"
#include "support/ledger.h"

#include <pred/check.h>

enum { BODY, GUN, WEATHER, CACHE };
enum { MAGNET = 10, ROCK = 11, START = 100 };

typedef struct Body {
    pred_vec3 position, velocity;
    pred_entity tied_to;
} Body;

typedef struct Gun {
    uint32_t shots, cooldown;
    float spread[2];
    bool loaded;
} Gun;

typedef struct Weather {
    float wind;
} Weather;

typedef struct Input {
    pred_vec2 move;
    pred_quat look;
    double throttle;
    int16_t turn;
    uint8_t buttons;
    bool fire;
    char word[4];
    pred_entity target; /* Described only by the test that needs it. */
} Input;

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

typedef struct side {
    float wall_x;
    uint32_t hidden;
} side;

/* The game under test. It is one global because the bugs to find are of that kind too. */
static struct {
    pred_game game;
    pred_trait traits[4];
    pred_system systems[2];
    pred_room_config room;
    pred_check_config config;
    pred_check_finding found;
    pred_error error;
    side sides[2];
    ledger books;
    uint32_t count;
} lab;

static void move(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = (Body *)rows.data + i;
        body->position.x += body->velocity.x * pred_step_delta(step);
    }
}

static void idle(pred_step *step, void *user)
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

/* Player 1 runs at the magnet, 10 cm a tick. */
static pred_result build(pred_room *room, void *user, pred_error *error)
{
    (void)user, (void)error;
    add_body(room, (pred_role){MAGNET, 0, PRED_ROLE_PREDICTED}, 10.05F, 0);
    add_body(room, (pred_role){.entity = ROCK}, 500, 0);
    return pred_room_set(room, ROCK, WEATHER, &(Weather){2});
}

static int set_up(void **state)
{
    (void)state;
    memset(&lab, 0, sizeof lab);
    lab.traits[BODY].layout = (pred_layout)PRED_LAYOUT(Body, body_fields);
    lab.traits[GUN].layout = (pred_layout)PRED_LAYOUT(Gun, gun_fields);
    lab.traits[WEATHER] =
        (pred_trait){PRED_LAYOUT(Weather, weather_fields), .kind = PRED_TRAIT_STREAMED};
    lab.traits[CACHE] = (pred_trait){{"Cache", .size = 4}, .kind = PRED_TRAIT_LOCAL, .beside = GUN};
    lab.systems[0].run = move;
    lab.systems[1].run = idle;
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
    lab.config.build = build;
    lab.config.play_s = 3;
    return 0;
}

static pred_result check_with(void (*system)(pred_step *, void *))
{
    lab.systems[1].run = system;
    lab.found.size = sizeof lab.found;
    pred_result result = pred_self_check(&lab.config, &lab.found, &lab.error);
    assert_int_equal(lab.books.bytes, 0);
    return result;
}

static void expect_pass(void (*system)(pred_step *, void *))
{
    if (check_with(system) != PRED_OK)
        fail_msg("%s", lab.error.message);
    assert_int_equal(lab.found.fault, PRED_FAULT_NONE);
    assert_int_equal(lab.found.ticks_checked, 180);
}

static void expect_fault(void (*system)(pred_step *, void *), pred_fault fault, pred_tick tick,
                         const char *words)
{
    assert_int_equal(check_with(system), PRED_ERROR_DESCRIPTION);
    assert_contains(lab.error.message, words);
    assert_int_equal(lab.found.fault, fault);
    assert_int_equal(lab.found.tick, tick);
}

static void fire_from_tick_130(pred_player player, pred_tick tick, void *input, void *user)
{
    (void)user;
    ((Input *)input)->fire = player == 1 && tick >= 130;
}

/* The gun of player 1 if it fires in this tick. */
static Gun *shoot(pred_step *step, uint32_t *cooldown)
{
    Gun *gun = pred_step_write(step, 1, GUN);
    if (!gun)
        return NULL;
    cooldown = cooldown ? cooldown : &gun->cooldown;
    *cooldown -= *cooldown > 0;
    if (*cooldown || !gun->loaded || !((const Input *)pred_step_input(step, 1))->fire)
        return NULL;
    *cooldown = 20;
    gun->shots++;
    return gun;
}

static void shoot_with_a_static(pred_step *step, void *user)
{
    (void)user;
    static uint32_t cooldown;
    shoot(step, &cooldown);
}

static void shoot_with_a_field(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = shoot(step, NULL);
    if (gun)
        gun->spread[1] = (float)(pred_step_random(step, 1, 0) % 1000);
}

static void a_cooldown_in_a_static_is_pinned_and_passes_as_a_field(void **state)
{
    (void)state;
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_a_static, PRED_FAULT_RERUN, 130,
                 "tick 130: Gun.shots of entity 1 differs in a re-run");
    assert_contains(lab.error.message, ": 1, then 0");
    assert_int_equal(lab.found.entity, 1);
    assert_int_equal(lab.found.trait, GUN);
    assert_int_equal(lab.found.field, 0);
    expect_pass(shoot_with_a_field);
}

static void shoot_with_rand(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = shoot(step, NULL);
    if (gun)
        gun->spread[1] = (float)rand(); /* NOLINT(cert-msc30-c,cert-msc50-cpp): the bug. */
}

static void rand_is_pinned(void **state)
{
    (void)state;
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_rand, PRED_FAULT_RERUN, 130, "Gun.spread[1] of entity 1");
}

static pred_result build_a_wandering_rock(pred_room *room, void *user, pred_error *error)
{
    build(room, user, error);
    return pred_room_set(room, ROCK, BODY, &(Body){.velocity.z = (float)lab.count++});
}

static pred_result build_one_more_each_time(pred_room *room, void *user, pred_error *error)
{
    (void)user, (void)error;
    return pred_room_spawn(room, &(pred_role){.entity = 20 + lab.count++});
}

static void a_builder_that_differs_between_runs_is_pinned(void **state)
{
    (void)state;
    lab.config.build = build_a_wandering_rock;
    expect_fault(idle, PRED_FAULT_BUILD, START,
                 "Body.velocity of entity 11 differs between two builds of the world: (0, 0, 0), "
                 "then (0, 0, 1)");
    lab.config.build = build_one_more_each_time;
    expect_fault(idle, PRED_FAULT_BUILD, START, "existence or role of entity 22");
}

static void stop_at_the_wall(pred_step *step, void *user)
{
    Body *body = pred_step_write(step, 1, BODY);
    if (body)
        body->position.x = fminf(body->position.x, ((const side *)user)->wall_x);
}

static void a_level_that_differs_outside_the_traits_is_pinned_where_it_is_hit(void **state)
{
    (void)state;
    lab.config.second_user = &lab.sides[1];
    lab.sides[0].wall_x = lab.sides[1].wall_x = 3.05F;
    expect_pass(stop_at_the_wall);
    lab.sides[1].wall_x = 2.05F;
    expect_fault(stop_at_the_wall, PRED_FAULT_BUILD, START + 21, "Body.position of entity 1");
}

static void a_velocity_left_out_of_the_description_is_pinned(void **state)
{
    (void)state;
    lab.traits[BODY].layout.field_count--;
    expect_fault(
        idle, PRED_FAULT_UNDESCRIBED, START + 1,
        "Body.position of entity 1 depends on a member that is missing from a field table");
}

static void a_member_left_out_is_pinned_while_it_is_still_zero(void **state)
{
    (void)state;
    const pred_field without_cooldown[] = {gun_fields[0], gun_fields[2], gun_fields[3]};
    lab.traits[GUN].layout = (pred_layout)PRED_LAYOUT(Gun, without_cooldown);
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_a_field, PRED_FAULT_UNDESCRIBED, 130, "Gun.shots");
}

static void blow(pred_step *step, void *user)
{
    (void)user;
    Body *body = pred_step_write(step, 2, BODY);
    if (body)
        body->velocity.z = ((const Weather *)pred_step_read(step, ROCK, WEATHER))->wind;
}

static void a_member_left_out_of_a_streamed_trait_is_pinned(void **state)
{
    (void)state;
    expect_pass(blow);
    lab.traits[WEATHER].layout.field_count = 0;
    expect_fault(blow, PRED_FAULT_UNDESCRIBED, START + 1, "Body.velocity of entity 2");
}

static void shoot_if_any_bit_is_set(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun && pred_step_tick(step) >= 140)
        gun->shots += *(const uint8_t *)&gun->loaded != 0;
}

static void a_flag_left_out_is_pinned_though_junk_is_true_too(void **state)
{
    (void)state;
    lab.traits[GUN].layout.field_count--;
    expect_fault(shoot_if_any_bit_is_set, PRED_FAULT_UNDESCRIBED, 140, "Gun.shots");
}

static void pull_within_5_m(pred_step *step, void *user)
{
    (void)user;
    Body *body = pred_step_write(step, 1, BODY);
    const Body *magnet = pred_step_read(step, MAGNET, BODY);
    if (body && magnet && fabsf(magnet->position.x - body->position.x) < 5)
        body->velocity.y += 1;
}

static void a_reach_that_is_too_short_is_pinned_and_passes_when_long_enough(void **state)
{
    (void)state;
    expect_fault(
        pull_within_5_m, PRED_FAULT_REACH, START + 51,
        "Body.velocity of entity 1 depends on an entity that is further away than reach_m");
    lab.game.reach_m = 5;
    expect_pass(pull_within_5_m);
    lab.game.reach_m = 0;
    expect_pass(pull_within_5_m);
    /* A client re-runs everything when input can name an entity. */
    lab.game.reach_m = 2;
    lab.game.input.field_count++;
    expect_pass(pull_within_5_m);
}

static void act_at_a_distance(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *pull = NULL; (pull = pred_step_command(step, 0, pull));) {
        const pred_entity target = ((const Input *)pull->payload)->target;
        Body *mine = pred_step_write(step, pull->entity, BODY);
        Body *other = pred_step_write(step, target, BODY);
        Body seen = {0};
        pred_entity shot = 0;
        if (!mine)
            continue;
        pred_step_rewind(step, pull, ROCK, BODY, &seen);
        mine->tied_to = other ? target : 0;
        mine->velocity.z = seen.position.x;
        if (pred_step_spawn(step, pull->entity, pull, &shot) == PRED_OK)
            pred_step_add(step, shot, BODY, &(Body){.position.y = 50 * (float)(shot % 99)});
        lab.count++;
    }
    const pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *tied = pred_step_write(step, ((Body *)rows.data)[i].tied_to, BODY);
        if (tied)
            tied->velocity.y += 1;
    }
}

static bool name_no_entity(pred_command *command, void *payload, void *user)
{
    (void)payload, (void)user;
    command->entity = 0;
    return command->player == 1;
}

static void pull_from_anywhere(pred_step *step, void *user)
{
    (void)user;
    const pred_command *pull = pred_step_command(step, 0, NULL);
    Body *body = pred_step_write(step, 2, BODY);
    if (pull && body && pred_step_read(step, MAGNET, BODY)) {
        assert_int_equal(pull->player, 1);
        body->velocity.y++;
        lab.count++;
    }
}

static void references_spawns_and_commands_reach_any_distance(void **state)
{
    (void)state;
    expect_pass(act_at_a_distance);
    assert_true(lab.count > 8);
    lab.game.max_entities = 5;
    expect_pass(act_at_a_distance);
    lab.count = 0;
    lab.config.command = name_no_entity;
    expect_pass(pull_from_anywhere);
    assert_true(lab.count > 0);
}

static void spawn_until_full(pred_step *step, void *user)
{
    (void)user;
    for (pred_entity player = 1, spawned = 0; player <= 2; player++) {
        Gun *gun = pred_step_write(step, player, GUN);
        if (gun && pred_step_spawn(step, player, NULL, &spawned) == PRED_OK) {
            pred_step_add(step, spawned, BODY, pred_step_read(step, player, BODY));
            gun->shots++;
        }
    }
}

static void a_full_world_is_no_fault_of_reach(void **state)
{
    (void)state;
    lab.config.build = NULL;
    expect_pass(spawn_until_full);
}

static pred_result build_with_a_referee(pred_room *room, void *user, pred_error *error)
{
    build(room, user, error);
    assert_ok(pred_room_spawn(room, &(pred_role){31, 0, PRED_ROLE_UNPREDICTED}));
    return pred_room_spawn(room, &(pred_role){30, 0, PRED_ROLE_PREDICTED});
}

static void an_entity_with_no_position_is_within_every_reach(void **state)
{
    (void)state;
    lab.config.build = build_with_a_referee;
    expect_pass(pull_within_5_m);
}

static void count_outside(pred_step *step, void *user)
{
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->shots = ++((side *)user)->hidden;
}

static void save_side(void *bytes, void *user)
{
    memcpy(bytes, user, sizeof(side));
}

static void load_side(const void *bytes, void *user)
{
    memcpy(user, bytes, sizeof(side));
}

static void state_outside_the_traits_passes_if_it_is_saved_or_the_rooms_alone(void **state)
{
    (void)state;
    expect_fault(count_outside, PRED_FAULT_RERUN, START + 1, "Gun.shots");
    lab.systems[1].flags = PRED_SYSTEM_ROOM_ONLY;
    expect_pass(count_outside);
    lab.systems[1].flags = 0;
    lab.sides[0].hidden = 0;
    lab.config.second_user = &lab.sides[1];
    lab.config.save = save_side;
    lab.config.load = load_side;
    lab.config.host_state_size = sizeof(side);
    expect_pass(count_outside);
    assert_int_equal(lab.sides[0].hidden, 180);
}

/* It gives the same result however often the newest tick is run. */
static void remember_the_newest_tick(pred_step *step, void *user)
{
    (void)user;
    lab.count = (uint32_t)fmax(lab.count, (double)pred_step_tick(step));
    if (pred_step_tick(step) >= 150 && lab.count > pred_step_tick(step) + 3)
        pred_step_remove(step, 1, GUN);
}

static void state_that_only_a_deep_rollback_shows_is_pinned(void **state)
{
    (void)state;
    expect_fault(remember_the_newest_tick, PRED_FAULT_RERUN, 150, "Gun of entity 1");
    assert_contains(lab.error.message, "present, then absent");
}

static uint32_t period;

static void stumble_now_and_then(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->shots += ++lab.count % period == 0;
}

static void a_hidden_counter_of_any_period_is_blamed_on_hidden_state(void **state)
{
    (void)state;
    lab.config.second_user = &lab.sides[1];
    for (period = 2; period < 120; period++) {
        lab.count = 0;
        assert_int_equal(check_with(stumble_now_and_then), PRED_ERROR_DESCRIPTION);
        assert_int_equal(lab.found.fault, PRED_FAULT_RERUN);
    }
}

static void halve_the_throttle(void *input, void *user)
{
    (void)user;
    ((Input *)input)->throttle /= 2;
}

static void watch_input(pred_step *step, void *user)
{
    (void)user;
    const Input *input = pred_step_input(step, 1);
    const pred_quat look = input->look;
    assert_between(input->move.x, -1, 1);
    assert_between(input->throttle, -0.5, 0.5);
    assert_near(look.x * look.x + look.y * look.y + look.z * look.z + look.w * look.w, 1, 1e-4);
    lab.count |= (uint32_t)(input->move.x == 1) | (uint32_t)(input->move.y < 0) << 1 |
                 (uint32_t)input->fire << 2 | (uint32_t)(input->turn < 0) << 3 |
                 (uint32_t)(input->buttons > 127) << 4 | (uint32_t)(strlen(input->word) == 3) << 5;
}

static void random_input_is_valid_and_tries_every_field(void **state)
{
    (void)state;
    lab.game.validate_input = halve_the_throttle;
    lab.game.reach_m = 0;
    lab.config.play_s = 10;
    assert_ok(check_with(watch_input));
    assert_int_equal(lab.count, 63);
}

static pred_result refuse_to_build(pred_room *room, void *user, pred_error *error)
{
    (void)room, (void)user;
    memcpy(error->message, "no level", sizeof "no level");
    return PRED_ERROR_FORMAT;
}

static void expect_error(pred_result result, const char *words)
{
    assert_int_equal(check_with(idle), result);
    assert_contains(lab.error.message, words);
    assert_int_equal(lab.found.fault, PRED_FAULT_NONE);
    set_up(NULL);
}

static void a_check_that_cannot_run_says_why(void **state)
{
    (void)state;
    lab.config.build = NULL;
    lab.config.players = 0;
    expect_error(PRED_ERROR_NOT_FOUND, "nothing was checked");
    lab.config.build = refuse_to_build;
    expect_error(PRED_ERROR_FORMAT, "no level");
    lab.config.token = "x";
    lab.config.token_size = 1;
    expect_error(PRED_ERROR_REFUSED, "player 1 could not join");
    lab.config.play_s = NAN;
    expect_error(PRED_ERROR_SETTING, "play_s");
    lab.config.save = save_side;
    expect_error(PRED_ERROR_SETTING, "go together");
    lab.config.room = NULL;
    expect_error(PRED_ERROR_SETTING, "its room is null");
    lab.game.tick_rate_hz = 1;
    expect_error(PRED_ERROR_DESCRIPTION, "tick_rate_hz");
    for (uint32_t request = 1; request <= 3; request++) {
        lab.books.refuses = request;
        expect_error(PRED_ERROR_MEMORY, "could not allocate");
    }
    assert_int_equal(pred_self_check(NULL, NULL, NULL), PRED_ERROR_SETTING);
    assert_int_equal(pred_self_check(&lab.config, &(pred_check_finding){0}, NULL),
                     PRED_ERROR_ARGUMENT);
}

static void one_call_checks_a_game_for_one_player(void **state)
{
    (void)state;
    lab.room.max_players = 1;
    const pred_room_config room = lab.room;
    pred_check_config config;
    pred_check_config_init(&config, sizeof config, &room);
    pred_error error;
    if (pred_self_check(&config, NULL, &error) != PRED_OK)
        fail_msg("%s", error.message);
}

#define IN_LAB(test) cmocka_unit_test_setup(test, set_up)

int test_check(void)
{
    const struct CMUnitTest tests[] = {
        IN_LAB(a_cooldown_in_a_static_is_pinned_and_passes_as_a_field),
        IN_LAB(rand_is_pinned),
        IN_LAB(a_builder_that_differs_between_runs_is_pinned),
        IN_LAB(a_level_that_differs_outside_the_traits_is_pinned_where_it_is_hit),
        IN_LAB(a_velocity_left_out_of_the_description_is_pinned),
        IN_LAB(a_member_left_out_is_pinned_while_it_is_still_zero),
        IN_LAB(a_full_world_is_no_fault_of_reach),
        IN_LAB(a_member_left_out_of_a_streamed_trait_is_pinned),
        IN_LAB(a_flag_left_out_is_pinned_though_junk_is_true_too),
        IN_LAB(a_reach_that_is_too_short_is_pinned_and_passes_when_long_enough),
        IN_LAB(references_spawns_and_commands_reach_any_distance),
        IN_LAB(an_entity_with_no_position_is_within_every_reach),
        IN_LAB(state_outside_the_traits_passes_if_it_is_saved_or_the_rooms_alone),
        IN_LAB(state_that_only_a_deep_rollback_shows_is_pinned),
        IN_LAB(a_hidden_counter_of_any_period_is_blamed_on_hidden_state),
        IN_LAB(random_input_is_valid_and_tries_every_field),
        IN_LAB(a_check_that_cannot_run_says_why),
        IN_LAB(one_call_checks_a_game_for_one_player),
    };
    return cmocka_run_group_tests_name("self-check", tests, NULL, NULL);
}
