/* The self-check finds a reach that is too short, and knows what may act at any distance. */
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

int test_check_reach(void)
{
    const struct CMUnitTest tests[] = {
        IN_LAB(a_reach_that_is_too_short_is_pinned_and_passes_when_long_enough),
        IN_LAB(references_spawns_and_commands_reach_any_distance),
        IN_LAB(a_full_world_is_no_fault_of_reach),
        IN_LAB(an_entity_with_no_position_is_within_every_reach),
    };
    return cmocka_run_group_tests_name("self-check of reach", tests, NULL, NULL);
}
