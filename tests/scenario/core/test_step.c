/* What a system can do during a tick. */
#include "scenario/core/core.h"

enum { CRATE = 50, WALL = 60 };

static uint32_t rule_runs;

/* Runs a rule for one tick of the room alone. */
static void run_once(test_rig *rig, void (*rule)(pred_step *step, rig_side *side))
{
    rule_runs = 0;
    rig->rule = rule;
    step_room(rig, 1);
    rig->rule = NULL;
    assert_int_equal(rule_runs, 1);
}

static void compute_seven(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)step, (void)arguments, (void)user;
    *(int *)result = 7;
}

static void misuse_step(pred_step *step, uint32_t trait)
{
    pred_entity spawned = 0;
    toy_body body = {0};
    const pred_command stranger = {.type = TOY_AIM};
    const pred_result results[] = {
        pred_step_set_role(step, NULL),
        pred_step_refuse(step, &stranger, PRED_REASON_GAME),
        pred_step_spawn(step, 1, NULL, NULL),
        pred_step_add(step, 1, trait, &body),
        pred_step_add(step, 1, TOY_CACHE, &body),
        pred_step_add(step, 1, TOY_BODY, NULL),
        pred_step_remove(step, 1, trait),
        pred_step_mark(step, 1, trait, PRED_MARK_GRANT),
        pred_step_mark(step, 1, TOY_BODY, (pred_mark_kind)3),
        pred_step_emit(step, NULL),
        pred_step_rewind(step, &stranger, 1, TOY_BODY, &body),
        pred_step_memo(step, NULL),
        pred_step_memo(step, &(pred_memo){.result = &body}),
        pred_step_memo(step, &(pred_memo){.compute = compute_seven}),
        pred_step_memo(step, &(pred_memo){1, compute_seven, .result = &body, .result_size = 65}),
        pred_step_memo(step, &(pred_memo){1, compute_seven, .result = &body, .arguments_size = 1}),
        pred_step_memo(step, &(pred_memo){1, compute_seven, .result = &body, .reach_m = NAN}),
    };
    for (uint32_t i = 0; i < PRED_COUNT(results); i++)
        assert_int_equal(results[i], PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_step_rows(step, trait).count, 0);
    assert_null(pred_step_write(step, 1, trait));
    assert_null(pred_step_read(step, 1, trait));
    assert_null(pred_step_command(step, TOY_USE, &stranger));
    assert_false(pred_step_next(step, trait, &(pred_cursor){0}));
    assert_false(pred_step_next(step, TOY_BODY, NULL));
    assert_int_equal(pred_step_role(step, 9).entity, 0);

    pred_result unknown = step ? PRED_ERROR_NOT_FOUND : PRED_ERROR_ARGUMENT;
    assert_int_equal(pred_step_spawn(step, 9, NULL, &spawned), unknown);
    assert_int_equal(pred_step_despawn(step, 9), unknown);
    assert_int_equal(pred_step_add(step, 9, TOY_BODY, &body), unknown);
    assert_int_equal(pred_step_set_role(step, &(pred_role){.entity = 9}), unknown);
    assert_int_equal(pred_step_mark(step, 9, TOY_BODY, PRED_MARK_GRANT), unknown);
}

static void a_null_step_is_an_error_or_an_empty_answer(void **state)
{
    (void)state;
    misuse_step(NULL, TOY_BODY);
    assert_null(pred_step_input(NULL, 1));
    assert_false(pred_step_is_rerun(NULL));
    assert_int_equal(pred_step_tick(NULL) + pred_step_random(NULL, 1, 0), 0);
    assert_near(pred_step_delta(NULL), 0, 0);
    assert_int_equal(pred_step_emit(NULL, &(pred_effect){0}), PRED_ERROR_ARGUMENT);
}

static void misuse_all(pred_step *step, rig_side *side)
{
    misuse_step(step, TOY_TRAITS);
    toy_body body;
    pred_entity spawned = 0;
    if (side->client)
        assert_int_equal(pred_step_spawn(step, 0, NULL, &spawned), PRED_ERROR_ARGUMENT);
    const pred_command *use = pred_step_command(step, TOY_USE, NULL);
    if (!use)
        return;
    rule_runs++;
    assert_int_equal(pred_step_refuse(step, use, PRED_REASON_LATE), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_step_refuse(step, use, 65536), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_step_rewind(step, use, 1, TOY_BODY, &body), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_step_rewind(step, use, 1, TOY_BODY, NULL), PRED_ERROR_ARGUMENT);
}

static void bad_arguments_leave_a_step_as_it_was(void **state)
{
    test_rig *rig = *state;
    rule_runs = 0;
    rig->rule = misuse_all;
    rig_client *client = rig_settle(rig);
    toy_command(client, TOY_USE, 0);
    assert_healthy(client);
    assert_int_equal(rule_runs, 2);
}

static void walk_bodies(pred_step *step, rig_side *side)
{
    static const pred_entity wanted[] = {1, 2, CRATE, WALL};
    pred_player self = side->client ? side->client->player : 0;
    uint32_t count = 0;
    for (pred_cursor it = {0}; pred_step_next(step, TOY_BODY, &it); count++) {
        assert_int_equal(it.entity, wanted[count]);
        assert_int_equal(it.stepped != NULL, !self || it.entity == self || it.entity == CRATE);
        assert_ptr_equal(it.data, pred_step_read(step, it.entity, TOY_BODY));
        assert_int_equal(pred_step_role(step, it.entity).owner, it.entity <= 2 ? it.entity : 0);
    }
    assert_int_equal(count, PRED_COUNT(wanted));
    assert_near(((const toy_input *)pred_step_input(step, CRATE))->x, 0, 0);
    rule_runs++;
}

static void a_cursor_walks_stepped_and_other_entities_by_rising_id(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    toy_hold(rig_start(rig), (toy_input){.x = 1});
    toy_spawn(rig->room, (pred_role){.entity = WALL}, (pred_vec3){0, 0, 0});
    toy_spawn(rig->room, (pred_role){CRATE, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 0});
    rig_run(rig, SECOND);
    rule_runs = 0;
    rig->rule = walk_bodies;
    rig_run(rig, SECOND);
    assert_near(rule_runs, 3 * 60, 3);
}

static pred_entity children[3];

static void spawn_family(pred_step *step, rig_side *side)
{
    rule_runs++;
    assert_ok(pred_step_spawn(step, 1, NULL, &children[0]));
    assert_ok(pred_step_spawn(step, children[0], NULL, &children[1]));
    assert_ok(pred_step_spawn(step, 1, NULL, &children[2]));
    for (int i = 0; i < 3; i++) {
        assert_ok(pred_step_add(step, children[i], TOY_BODY, &(toy_body){.position.x = 4}));
        assert_ok(pred_room_set_pointer(side->rig->room, children[i], &children[i]));
    }
    assert_ok(pred_step_despawn(step, children[1]));
    assert_ok(pred_step_add(step, children[1], TOY_HEALTH, &(toy_number){1}));
    assert_ok(pred_step_remove(step, 1, TOY_TALLY));
    assert_int_equal(pred_step_rows(step, TOY_BODY).count, 1);
    assert_non_null(pred_step_read(step, 1, TOY_TALLY));
}

static void edits_take_effect_in_order_as_the_system_returns(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    run_once(rig, spawn_family);
    assert_int_equal(children[0], pred_spawn_id(1, 0, 1, 0));
    assert_int_equal(children[1], pred_spawn_id(children[0], 0, 1, 0));
    assert_int_equal(children[2], pred_spawn_id(1, 0, 1, 1));
    assert_near(toy_room_body(rig, children[2]).position.x, 4, 0);
    assert_non_null(pred_room_get(rig->room, children[0], TOY_CACHE));
    assert_null(pred_room_get(rig->room, children[1], TOY_HEALTH));
    assert_null(pred_room_get(rig->room, 1, TOY_TALLY));
    assert_ptr_equal(pred_room_pointer(rig->room, children[0]), &children[0]);
    assert_null(pred_room_pointer(rig->room, children[1]));

    /* Spawns have their spawner's owner, and so go with it. */
    assert_ok(pred_room_leave(rig->room, 1, PRED_LEAVE_CLOSED));
    assert_int_equal(pred_room_column(rig->room, TOY_BODY).count, 0);
    assert_null(pred_room_pointer(rig->room, children[0]));
}

static void overfill(pred_step *step, rig_side *side)
{
    (void)side;
    rule_runs++;
    for (int i = 0; i < 3; i++)
        assert_int_equal(pred_step_spawn(step, 0, NULL, &children[i]), i < 2 ? 0 : PRED_ERROR_FULL);
    assert_int_equal(children[2], 0);
    assert_ok(pred_step_add(step, children[0], TOY_HEALTH, &(toy_number){1}));
    assert_int_equal(pred_step_add(step, children[1], TOY_HEALTH, &(toy_number){1}),
                     PRED_ERROR_FULL);
    for (int i = 0; pred_step_add(step, 1, TOY_BODY, &(toy_body){0}) == PRED_OK; i++)
        assert_in_range(i, 0, 100);
    for (int i = 0; pred_step_remove(step, 1, TOY_SECRET) == PRED_OK; i++)
        assert_in_range(i, 0, 100);
}

static void a_step_is_told_at_once_what_does_not_fit(void **state)
{
    test_rig *rig = *state;
    pred_trait traits[TOY_TRAITS];
    memcpy(traits, rig->game.traits, sizeof traits);
    traits[TOY_HEALTH].capacity = 2;
    rig->game.traits = traits;
    rig->game.max_entities = 3;
    rig_start(rig);
    run_once(rig, overfill);
    uint32_t count = 0;
    pred_room_roles(rig->room, &count);
    assert_int_equal(count, 3);
    assert_non_null(pred_room_get(rig->room, children[0], TOY_HEALTH));
}

static void despawn_user(pred_step *step, void *user)
{
    (void)user;
    const pred_command *use = pred_step_command(step, TOY_USE, NULL);
    if (!use)
        return;
    assert_ok(pred_step_add(step, 1, TOY_HEALTH, &(toy_number){5}));
    assert_ok(pred_step_despawn(step, use->entity));
}

static void assert_no_use(pred_step *step, void *user)
{
    (void)user;
    assert_null(pred_step_command(step, TOY_USE, NULL));
}

static void later_systems_do_not_see_the_command_of_an_entity_that_is_gone(void **state)
{
    test_rig *rig = *state;
    rig->game.systems = (pred_system[]){{"first", despawn_user, 0}, {"second", assert_no_use, 0}};
    rig->game.system_count = 2;
    rig_client *client = rig_settle(rig);
    toy_command(client, TOY_USE, 0);
    rig_frames(client, 2);
    assert_null(pred_client_simulated(client->handle, 1, TOY_BODY));
    assert_int_equal(pred_client_controlled(client->handle, children, 3), 0);
    rig_run(rig, SECOND);
    assert_null(pred_room_get(rig->room, 1, TOY_BODY));
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void hand_to_a_stranger(pred_step *step, rig_side *side)
{
    (void)side;
    rule_runs++;
    assert_int_equal(pred_step_set_role(step, &(pred_role){1, 2, 0}), PRED_ERROR_NOT_FOUND);
}

/* Otherwise whoever next got that id would control the entity, and learn its secrets. */
static void the_room_hands_nothing_to_a_player_who_is_not_there(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    run_once(rig, hand_to_a_stranger);
    assert_int_equal(pred_room_roles(rig->room, NULL)->owner, 1);
}

int test_step(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_step_is_an_error_or_an_empty_answer),
        RIG_ORDERED(bad_arguments_leave_a_step_as_it_was),
        RIG_ORDERED(a_cursor_walks_stepped_and_other_entities_by_rising_id),
        RIG_ORDERED(edits_take_effect_in_order_as_the_system_returns),
        RIG_ORDERED(a_step_is_told_at_once_what_does_not_fit),
        RIG_ORDERED(later_systems_do_not_see_the_command_of_an_entity_that_is_gone),
        RIG_ORDERED(the_room_hands_nothing_to_a_player_who_is_not_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
