/* Why a client says that it corrected. */
#include "suites.h"
#include "support/toy.h"

enum { CRATE = 50, DOOR = 51 };

/* The one correction since the rig last forgot. */
static pred_correction expect_cause(rig_client *me, pred_cause cause)
{
    rig_run(me->side.rig, 450 * MS);
    assert_int_equal(rig_count(me, PRED_EVENT_CORRECTION), 1);
    const pred_correction correction = rig_event(me, PRED_EVENT_CORRECTION, 0)->correction;
    assert_string_equal(pred_cause_text(correction.cause), pred_cause_text(cause));
    assert_int_equal(rig_stats(me).causes[cause], 1);
    rig_forget(me->side.rig);
    return correction;
}

/* An entity that nobody predicts rolls along, that far from the player. */
static void pass_by(test_rig *rig, float distance_m)
{
    pred_room_despawn(rig->room, CRATE);
    toy_body body = toy_room_body(rig, 1);
    body.position.z += distance_m;
    body.velocity.y = 0.01F;
    toy_spawn(rig->room, (pred_role){.entity = CRATE}, body.position);
    assert_ok(pred_room_set(rig->room, CRATE, TOY_BODY, &body));
    rig_run(rig, 300 * MS);
}

static void a_correction_names_its_field_and_both_values(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    const pred_tick tick = pred_room_tick(rig->room) + 1;
    toy_nudge(rig->room, 1, 0.5F);
    const pred_correction it = expect_cause(me, PRED_CAUSE_UNEXPLAINED);
    char text[PRED_VALUE_TEXT_SIZE];
    assert_between(it.tick, tick, tick + 1);
    assert_int_equal(it.entity, 1);
    assert_int_equal(it.trait, TOY_BODY);
    assert_string_equal(rig->game.traits[it.trait].layout.fields[it.field].name, "position");
    assert_string_equal(pred_value_text(&it.predicted, text), "(0, 0, 10)");
    assert_string_equal(pred_value_text(&it.actual, text), "(0.5, 0, 10)");
    assert_near(it.tolerance, 0.05, 1e-6);
    assert_near(it.error_m, 0.5, 1e-6);
    assert_between(it.rerun_ticks, 5, 10);
}

static void input_that_misses_its_tick_is_late_input(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    me->up.hold_until_ns = rig->now_ns + 150 * MS;
    toy_hold(me, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    assert_true(rig_stats(me).corrections > 0);
    assert_int_equal(rig_stats(me).causes[PRED_CAUSE_LATE_INPUT], rig_stats(me).corrections);
}

static void a_command_that_runs_later_is_command_moved(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    me->up.hold_until_ns = rig->now_ns + 150 * MS;
    toy_command(me, TOY_DASH, 0);
    expect_cause(me, PRED_CAUSE_COMMAND_MOVED);
}

static void a_command_past_its_limit_is_command_refused_before_its_verdict(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    me->up.hold_until_ns = rig->now_ns + 900 * MS;
    toy_command(me, TOY_DASH, 0);
    rig_run(rig, 200 * MS);
    assert_int_equal(rig_count(me, PRED_EVENT_VERDICT), 0);
    expect_cause(me, PRED_CAUSE_COMMAND_REFUSED);
}

static void refuse_on_the_room(pred_step *step, rig_side *side)
{
    if (!side->client)
        pred_step_refuse(step, pred_step_command(step, TOY_USE, NULL), PRED_REASON_GAME);
}

static void a_command_that_the_game_refuses_is_command_refused(void **state)
{
    test_rig *rig = *state;
    rig->rule = refuse_on_the_room;
    rig_client *me = rig_settle(rig);
    toy_command(me, TOY_USE, 0);
    expect_cause(me, PRED_CAUSE_COMMAND_REFUSED);
}

static void each_mark_is_its_own_cause_even_with_something_near(void **state)
{
    static const pred_cause causes[] = {PRED_CAUSE_GRANT, PRED_CAUSE_SHOVE, PRED_CAUSE_TELEPORT};
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    pass_by(rig, 1);
    for (uint32_t kind = PRED_MARK_GRANT; kind <= PRED_MARK_TELEPORT; kind++) {
        toy_nudge(rig->room, 1, 0.2F);
        assert_ok(pred_room_mark(rig->room, 1, TOY_BODY, kind));
        expect_cause(me, causes[kind]);
    }
}

static void only_something_that_is_near_and_changes_is_contact(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    pass_by(rig, 2.5F);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_CONTACT);
    pass_by(rig, 3.5F);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_UNEXPLAINED);

    assert_ok(pred_room_set(rig->room, CRATE, TOY_BODY, &(toy_body){.position.z = 11}));
    rig_run(rig, 300 * MS);
    /* No system reads health, so its change explains nothing. */
    assert_ok(pred_room_set(rig->room, CRATE, TOY_HEALTH, &(toy_number){5}));
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_UNEXPLAINED);
}

static void a_mark_explains_what_else_differs_with_it(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    assert_ok(pred_room_set(rig->room, 1, TOY_TALLY, &(toy_tally){.coins = 5}));
    assert_ok(pred_room_mark(rig->room, 1, TOY_TALLY, PRED_MARK_GRANT));
    toy_nudge(rig->room, 1, 0.2F);
    assert_int_equal(expect_cause(me, PRED_CAUSE_GRANT).trait, TOY_BODY);
}

static void read_the_weather(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_number *wind = pred_step_read(step, CRATE, TOY_HEALTH);
    toy_body *body = pred_step_write(step, 1, TOY_BODY);
    if (wind && body)
        body->position.y = wind->value;
}

static void something_with_no_position_is_near_to_everything(void **state)
{
    test_rig *rig = *state;
    rig->rule = read_the_weather;
    rig_client *me = rig_settle(rig);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){.entity = CRATE}));
    assert_ok(pred_room_set(rig->room, CRATE, TOY_HEALTH, &(toy_number){1}));
    expect_cause(me, PRED_CAUSE_CONTACT);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_UNEXPLAINED);
}

static void contact_at_one_end_of_a_chain_explains_the_other(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    for (pred_entity link = 60; link < 72; link++)
        toy_spawn(rig->room, (pred_role){link, 0, PRED_ROLE_PREDICTED},
                  (pred_vec3){0, 0, (float)link - 48});
    pass_by(rig, 7);
    rig_forget(rig);
    for (pred_entity link = 60; link < 72; link++)
        toy_nudge(rig->room, link, 0.2F);
    toy_nudge(rig->room, 1, 0.2F);
    assert_int_equal(expect_cause(me, PRED_CAUSE_CONTACT).entity, 1);
}

static void copy_health(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_number *health = pred_step_read(step, 1, TOY_HEALTH);
    toy_tally *tally = pred_step_write(step, 1, TOY_TALLY);
    if (health && tally)
        tally->spare = (uint32_t)health->value;
}

static void a_streamed_value_that_a_system_read_is_contact(void **state)
{
    test_rig *rig = *state;
    rig->rule = copy_health;
    rig_client *me = rig_settle(rig);
    assert_ok(pred_room_set(rig->room, 1, TOY_HEALTH, &(toy_number){40}));
    expect_cause(me, PRED_CAUSE_CONTACT);
}

static void a_player_who_stands_by_a_shared_entity_is_contact(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_client *me = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){DOOR, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 22});
    rig_run(rig, SECOND);
    rig_forget(rig);
    toy_nudge(rig->room, DOOR, 0.2F);
    assert_int_equal(expect_cause(me, PRED_CAUSE_CONTACT).entity, DOOR);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_UNEXPLAINED);
}

static void a_relayed_player_explains_its_own_corrections_only(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig_client *me = rig_settle(rig);
    assert_true(pred_client_is_predicted(me->handle, 2));
    toy_command(me + 1, TOY_DASH, 0);
    assert_int_equal(expect_cause(me, PRED_CAUSE_PEER_INPUT).entity, 2);
    toy_nudge(rig->room, 1, 0.2F);
    toy_nudge(rig->room, 2, 0.2F);
    assert_int_equal(expect_cause(me, PRED_CAUSE_UNEXPLAINED).entity, 1);
}

static void a_relayed_player_who_is_near_is_contact(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig_client *me = rig_settle(rig);
    assert_ok(
        pred_room_set(rig->room, 2, TOY_BODY, &(toy_body){.position.z = 11, .rotation.w = 1}));
    expect_cause(me, PRED_CAUSE_PEER_INPUT);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_CONTACT);
}

static void after_unexplained_corrections_only_touching_is_contact(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    for (int i = 0; i < 3; i++) {
        toy_nudge(rig->room, 1, 0.2F);
        expect_cause(me, PRED_CAUSE_UNEXPLAINED);
    }
    pass_by(rig, 2.5F);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_UNEXPLAINED);
    pass_by(rig, 0.8F);
    toy_nudge(rig->room, 1, 0.2F);
    expect_cause(me, PRED_CAUSE_CONTACT);
}

/* A push that is within tolerance for its first quarter of a second. */
static void push_gently(test_rig *rig)
{
    toy_body body = toy_room_body(rig, DOOR);
    body.velocity.x += 0.2F;
    assert_ok(pred_room_set(rig->room, DOOR, TOY_BODY, &body));
}

static void a_correction_inherits_the_cause_of_the_suppressed_difference(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){DOOR, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 30});
    pass_by(rig, 21);
    rig_forget(rig);
    push_gently(rig);
    rig_run(rig, 30 * MS);
    /* It is long gone by the time that the difference shows. */
    assert_ok(pred_room_despawn(rig->room, CRATE));
    const pred_tick gone = pred_room_tick(rig->room);
    assert_true(expect_cause(me, PRED_CAUSE_CONTACT).tick > gone + 10);
    push_gently(rig);
    expect_cause(me, PRED_CAUSE_UNEXPLAINED);
}

static void walk_slowly(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *door = pred_step_write(step, DOOR, TOY_BODY);
    if (door)
        door->velocity.x += ((const toy_input *)pred_step_input(step, 1))->sprint ? 0.2F : 0;
}

static void a_correction_inherits_late_input_that_was_within_tolerance(void **state)
{
    test_rig *rig = *state;
    rig->rule = walk_slowly;
    rig_client *me = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){DOOR, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 30});
    rig_run(rig, SECOND);
    rig_forget(rig);
    me->up.hold_until_ns = rig->now_ns + 130 * MS;
    toy_hold(me, (toy_input){.sprint = true});
    rig_frames(me, 1);
    toy_hold(me, (toy_input){0});
    const pred_tick sent = rig_clock(me).tick;
    rig_run(rig, 100 * MS);
    assert_true(expect_cause(me, PRED_CAUSE_LATE_INPUT).tick > sent + 10);
}

int test_cause(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(a_correction_names_its_field_and_both_values),
        RIG_BOTH(input_that_misses_its_tick_is_late_input),
        RIG_BOTH(a_command_that_runs_later_is_command_moved),
        RIG_ORDERED(a_command_past_its_limit_is_command_refused_before_its_verdict),
        RIG_ORDERED(a_command_that_the_game_refuses_is_command_refused),
        RIG_BOTH(each_mark_is_its_own_cause_even_with_something_near),
        RIG_ORDERED(only_something_that_is_near_and_changes_is_contact),
        RIG_ORDERED(a_mark_explains_what_else_differs_with_it),
        RIG_ORDERED(something_with_no_position_is_near_to_everything),
        RIG_ORDERED(contact_at_one_end_of_a_chain_explains_the_other),
        RIG_ORDERED(a_streamed_value_that_a_system_read_is_contact),
        RIG_ORDERED(a_player_who_stands_by_a_shared_entity_is_contact),
        RIG_ORDERED(a_relayed_player_explains_its_own_corrections_only),
        RIG_ORDERED(a_relayed_player_who_is_near_is_contact),
        RIG_ORDERED(after_unexplained_corrections_only_touching_is_contact),
        RIG_ORDERED(a_correction_inherits_the_cause_of_the_suppressed_difference),
        RIG_ORDERED(a_correction_inherits_late_input_that_was_within_tolerance),
    };
    return cmocka_run_group_tests_name("causes", tests, NULL, NULL);
}
