/* Ties that a selective re-run could miss, and that random crowds seldom make. In each, the room
 * changes something before a tick that the client has already stepped. A re-run that left out a
 * tied entity would be wrong about it, and be corrected a second time. */
#include "scenario/drawing/drawing.h"

/* The crates are 10 m apart along z. */
enum { CRATES = 12, CAUSE = CRATE + 2, AFFECTED = CRATE + 8, WALL = NOBODY };

static pred_tick deciding_tick;

static rig_client *settle_with_rule(test_rig *rig, void (*rule)(pred_step *, rig_side *))
{
    deciding_tick = 0;
    rig->game.reach_m = 2;
    rig->rule = rule;
    rig_set_round_trip(rig, 200 * MS);
    rig_client *client = rig_start(rig);
    for (uint32_t i = 0; i < CRATES; i++)
        spawn_mover(rig, CRATE + i, PRED_ROLE_PREDICTED, 20 + 10 * (float)i, 0);
    spawn_mover(rig, WALL, 0, -50, 0);
    rig_run(rig, 2 * SECOND);
    return client;
}

/* Runs until the client has stepped the deciding tick, which the room has not. */
static void predict_the_deciding_tick(rig_client *client)
{
    rig_run(client->side.rig, SECOND);
    rig_forget(client->side.rig);
    deciding_tick = rig_clock(client).tick + 1;
    rig_frames(client, 2);
}

static void assert_one_selective_correction(rig_client *client)
{
    rig_run(client->side.rig, SECOND);
    pred_stats stats = rig_stats(client);
    assert_int_equal(stats.corrections, 1);
    assert_int_equal(stats.rebases, 0);
    assert_true(stats.rerun_entity_ticks < stats.rerun_ticks * CRATES / 2);
}

static void lift(pred_step *step, pred_entity entity, float by_m)
{
    toy_body *body = pred_step_write(step, entity, TOY_BODY);
    if (body)
        body->position.y += by_m;
}

static void shoot_from_afar(pred_step *step, rig_side *side)
{
    (void)side;
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_AIM, it));) {
        toy_body target;
        if (pred_step_rewind(step, it, CAUSE, TOY_BODY, &target) != PRED_OK ||
            target.position.x > 0)
            continue;
        lift(step, CAUSE, 1);
        lift(step, AFFECTED, 1);
        assert_ok(pred_step_emit(step, &(pred_effect){.entity = ME}));
    }
}

static void a_shot_that_now_misses_is_undone_at_any_distance_with_its_effect(void **state)
{
    test_rig *rig = *state;
    list_no_effects(rig);
    rig_client *client = settle_with_rule(rig, shoot_from_afar);
    predict_the_deciding_tick(client);
    toy_command(client, TOY_AIM, 0);
    toy_nudge(rig->room, CAUSE, 1);
    assert_one_selective_correction(client);
    assert_int_equal(rig_count(client, PRED_EVENT_EFFECT_CANCELLED), 1);
}

static void grab_if_unmoved(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *cause = pred_step_write(step, CAUSE, TOY_BODY);
    if (cause && cause->position.x == 0 && pred_step_tick(step) == deciding_tick) {
        cause->base = AFFECTED;
        lift(step, AFFECTED, 1);
    }
}

static void a_reference_that_only_the_old_run_made_ties(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig, grab_if_unmoved);
    predict_the_deciding_tick(client);
    toy_nudge(rig->room, CAUSE, 1);
    assert_one_selective_correction(client);
}

/* The cause is thrown 5 m from beside the affected crate, and kicks it as it goes. */
static void kick_off(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *cause = pred_step_write(step, CAUSE, TOY_BODY);
    if (cause && cause->position.z == 100 && pred_step_tick(step) == deciding_tick) {
        cause->position.z += 5;
        lift(step, AFFECTED, 1);
    }
}

static void where_the_old_run_began_a_tick_ties(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig, kick_off);
    set_body(rig, CAUSE, (toy_body){.position.z = 100, .rotation.w = 1});
    predict_the_deciding_tick(client);
    rig_run_to_tick(rig, deciding_tick - 2);
    set_body(rig, CAUSE, (toy_body){.position.z = 106, .rotation.w = 1});
    assert_one_selective_correction(client);
}

/* There is one secret. The cause gives it up if it has moved, and the affected crate wants it. */
static void pass_the_secret(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_body *cause = pred_step_write(step, CAUSE, TOY_BODY);
    if (cause && cause->position.x > 0 && pred_step_tick(step) == deciding_tick)
        assert_ok(pred_step_remove(step, CAUSE, TOY_SECRET));
    if (deciding_tick && pred_step_tick(step) == deciding_tick + 1)
        pred_step_add(step, AFFECTED, TOY_SECRET, &(toy_number){1});
}

static void a_row_that_the_old_run_had_no_room_for_is_added(void **state)
{
    test_rig *rig = *state;
    pred_trait traits[TOY_TRAITS];
    memcpy(traits, rig->game.traits, sizeof traits);
    traits[TOY_SECRET].flags = 0;
    traits[TOY_SECRET].capacity = 1;
    rig->game.traits = traits;
    rig_client *client = settle_with_rule(rig, pass_the_secret);
    assert_ok(pred_room_set(rig->room, CAUSE, TOY_SECRET, &(toy_number){1}));
    predict_the_deciding_tick(client);
    toy_nudge(rig->room, CAUSE, 1);
    assert_one_selective_correction(client);
    assert_non_null(pred_client_simulated(client->handle, AFFECTED, TOY_SECRET));
}

static void pull_from_the_wall(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_body *wall = pred_step_read(step, WALL, TOY_BODY);
    if (wall && pred_step_tick(step) == deciding_tick)
        lift(step, wall->base, 1 + wall->position.x);
}

static void what_a_changed_stand_in_refers_to_is_tied(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig, pull_from_the_wall);
    set_body(rig, WALL, (toy_body){.position.z = -50, .rotation.w = 1, .base = AFFECTED});
    predict_the_deciding_tick(client);
    toy_nudge(rig->room, WALL, 1);
    toy_nudge(rig->room, CAUSE, 1);
    assert_one_selective_correction(client);
}

static void give_one(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)step, (void)arguments, (void)user;
    *(uint32_t *)result = 1;
}

static void give_two(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)step, (void)arguments, (void)user;
    *(uint32_t *)result = 2;
}

static void choose_a_call(pred_step *step, rig_side *side)
{
    (void)side;
    toy_tally *tally = pred_step_write(step, ME, TOY_TALLY);
    if (tally)
        assert_ok(pred_step_memo(step, &(pred_memo){.entity = ME,
                                                    .compute = tally->coins ? give_one : give_two,
                                                    .result = &tally->spare,
                                                    .result_size = sizeof tally->spare}));
}

static void a_memo_is_not_given_to_another_function(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig, choose_a_call);
    predict_the_deciding_tick(client);
    assert_ok(pred_room_set(rig->room, ME, TOY_TALLY, &(toy_tally){.coins = 0}));
    assert_one_selective_correction(client);
}

int test_ties(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(a_shot_that_now_misses_is_undone_at_any_distance_with_its_effect),
        RIG_ORDERED(a_reference_that_only_the_old_run_made_ties),
        RIG_ORDERED(where_the_old_run_began_a_tick_ties),
        RIG_ORDERED(a_row_that_the_old_run_had_no_room_for_is_added),
        RIG_ORDERED(what_a_changed_stand_in_refers_to_is_tied),
        RIG_ORDERED(a_memo_is_not_given_to_another_function),
    };
    return cmocka_run_group_tests_name("ties", tests, NULL, NULL);
}
