/* The self-check finds a game's or a memo's reach that is too short, and knows what may act at any
 * distance. */
#include "lab.h"
#include "suites.h"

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
    add_system((pred_system){"move again", move_bodies, 0});
    expect_fault(pull_within_5_m, PRED_FAULT_REACH, START + 26, "system 1");
    lab.game.system_count--;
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
    lab_build(room, user, error);
    assert_ok(pred_room_spawn(room, &(pred_role){31, 0, PRED_ROLE_UNPREDICTED}));
    return pred_room_spawn(room, &(pred_role){30, 0, PRED_ROLE_PREDICTED});
}

static void an_entity_with_no_position_is_within_every_reach(void **state)
{
    (void)state;
    lab.config.build = build_with_a_referee;
    expect_pass(pull_within_5_m);
}

/* What the memo of player 1 works out, and what it declares. */
static struct {
    float (*sense)(pred_step *step);
    float reach_m;
    bool has_argument; /* Which is what it senses. */
    bool senses_first; /* And hands that over through `user`. */
} sensor;

static void compute_sense(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)arguments;
    *(float *)result = sensor.senses_first ? *(const float *)user : sensor.sense(step);
}

static void sense_in_a_memo(pred_step *step, void *user)
{
    (void)user;
    Body *body = pred_step_write(step, 1, BODY);
    if (!body)
        return;
    float sensed = sensor.has_argument || sensor.senses_first ? sensor.sense(step) : 0;
    float result = 0;
    assert_ok(pred_step_memo(step, &(pred_memo){1, compute_sense, &sensed, &sensed, &result,
                                                sensor.has_argument ? sizeof sensed : 0,
                                                sizeof result, sensor.reach_m}));
    body->velocity.y = result;
}

static void use_sensor(float (*sense)(pred_step *), float reach_m)
{
    memset(&sensor, 0, sizeof sensor);
    sensor.sense = sense;
    sensor.reach_m = reach_m;
    lab.game.reach_m = 0;
    lab.game.system_count = PLANTED + 1;
    add_system((pred_system){"move again", move_bodies, 0});
}

static void expect_stale(const char *words)
{
    assert_int_equal(check_with(sense_in_a_memo), PRED_ERROR_DESCRIPTION);
    assert_contains(lab.error.message, words);
    assert_int_equal(lab.found.fault, PRED_FAULT_MEMO);
    assert_int_equal(lab.found.system, PLANTED);
}

static float count_within_5_m(pred_step *step)
{
    const Body *mine = pred_step_read(step, 1, BODY);
    float count = 0;
    for (pred_cursor it = {0}; pred_step_next(step, BODY, &it);)
        if (fabsf(((const Body *)it.data)->position.x - mine->position.x) < 5)
            count++;
    return count;
}

static pred_result build_an_unpredicted_magnet(pred_room *room, void *user, pred_error *error)
{
    (void)user, (void)error;
    assert_ok(pred_room_spawn(room, &(pred_role){.entity = MAGNET}));
    return pred_room_set(room, MAGNET, BODY, &(Body){.position.x = 10.05F});
}

static void a_memos_reach_that_is_too_short_is_pinned_and_passes_when_long_enough(void **state)
{
    (void)state;
    for (int predicted = 1; predicted >= 0; predicted--) {
        lab.config.build = predicted ? lab_build : build_an_unpredicted_magnet;
        use_sensor(count_within_5_m, 4);
        expect_fault(sense_in_a_memo, PRED_FAULT_MEMO, START + 26,
                     "Body.velocity of entity 1 comes of a memo that depends on an entity outside "
                     "the memo's reach_m");
        use_sensor(count_within_5_m, 5);
        expect_pass(sense_in_a_memo);
    }
}

static float feel_the_wind(pred_step *step)
{
    return ((const Weather *)pred_step_read(step, ROCK, WEATHER))->wind;
}

static float feel_the_spread(pred_step *step)
{
    return ((const Gun *)pred_step_read(step, 1, GUN))->spread[1];
}

static float feel_the_shots(pred_step *step)
{
    return (float)((const Gun *)pred_step_read(step, 1, GUN))->shots;
}

static float feel_the_stick(pred_step *step)
{
    return ((const Input *)pred_step_input(step, 1))->move.x;
}

static float feel_a_pull(pred_step *step)
{
    return pred_step_command(step, 0, NULL) ? 1 : 0;
}

static void keep_shooting(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->shots++;
}

static void what_a_memos_arguments_leave_out_is_pinned_and_passes_as_an_argument(void **state)
{
    (void)state;
    const struct {
        float (*sense)(pred_step *);
        const char *words;
    } cases[] = {{feel_the_wind, "outside the memo's reach_m"},
                 {feel_the_spread, "leave out a trait of its entity"},
                 {feel_the_shots, "leave out a trait of its entity"},
                 {feel_the_stick, "leave out input or a command"},
                 {feel_a_pull, "leave out input or a command"}};
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        use_sensor(cases[i].sense, 2);
        add_system((pred_system){"shoot", keep_shooting, 0});
        expect_stale(cases[i].words);
        sensor.senses_first = true;
        expect_stale(cases[i].words);
        sensor.has_argument = true;
        expect_pass(sense_in_a_memo);
    }
}

static pred_result build_placeless_weather(pred_room *room, void *user, pred_error *error)
{
    (void)user, (void)error;
    assert_ok(pred_room_spawn(room, &(pred_role){ROCK, 0, lab.count}));
    return pred_room_set(room, ROCK, WEATHER, &(Weather){2});
}

/* A change to one in the room's state drops every memo. A change to a predicted one drops none. */
static void a_memo_may_read_an_entity_with_no_position_unless_it_is_predicted(void **state)
{
    (void)state;
    lab.config.build = build_placeless_weather;
    use_sensor(feel_the_wind, 2);
    expect_pass(sense_in_a_memo);
    lab.count = PRED_ROLE_PREDICTED;
    expect_stale("outside the memo's reach_m");
}

static float shoot_in_passing(pred_step *step)
{
    keep_shooting(step, NULL);
    return 0;
}

static void a_memo_that_changes_the_world_is_pinned(void **state)
{
    (void)state;
    use_sensor(shoot_in_passing, 2);
    expect_stale("Gun.shots of entity 1 comes of a memo that does more than fill its result");
}

int test_check_reach(void)
{
    const struct CMUnitTest tests[] = {
        IN_LAB(a_reach_that_is_too_short_is_pinned_and_passes_when_long_enough),
        IN_LAB(references_spawns_and_commands_reach_any_distance),
        IN_LAB(a_full_world_is_no_fault_of_reach),
        IN_LAB(an_entity_with_no_position_is_within_every_reach),
        IN_LAB(a_memos_reach_that_is_too_short_is_pinned_and_passes_when_long_enough),
        IN_LAB(what_a_memos_arguments_leave_out_is_pinned_and_passes_as_an_argument),
        IN_LAB(a_memo_may_read_an_entity_with_no_position_unless_it_is_predicted),
        IN_LAB(a_memo_that_changes_the_world_is_pinned),
    };
    return cmocka_run_group_tests_name("self-check of reach", tests, NULL, NULL);
}
