/* Input that is late or missing. */
#include "scenario/core/core.h"

static void silence_repeats_held_fields_for_a_quarter_second_and_never_a_press(void **state)
{
    static const uint32_t rates[] = {60, 120};
    for (uint32_t i = 0; i < PRED_COUNT(rates); i++) {
        test_rig *rig = rig_renew(state);
        rig->game.tick_rate_hz = rates[i];
        rig_start(rig);
        assert_ok(give_input(rig, 1, (toy_input){.x = 1, .jump = true}));
        step_room(rig, 1 + rates[i] / 2);
        assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
        assert_int_equal(toy_room_tally(rig, 1).walked, 1 + rates[i] / 4);
        assert_near(toy_room_body(rig, 1).velocity.x, 0, 0);
        assert_int_equal(rig_room_stats(rig, 1).late_inputs, rates[i] / 2);
    }
}

static void the_rest_input_is_the_games_own_without_its_presses(void **state)
{
    test_rig *rig = *state;
    rig->game.rest_input = &(toy_input){.z = 9, .jump = true};
    rig_client *client = rig_settle(rig);
    assert_near(toy_client_body(client, 1).velocity.z, TOY_SPEED_MPS, 0);
    toy_hold(client, (toy_input){0});
    rig_run(rig, SECOND);
    assert_near(toy_room_body(rig, 1).velocity.z, 0, 0);
    step_room(rig, 30);
    assert_near(toy_room_body(rig, 1).velocity.z, TOY_SPEED_MPS, 0);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 0);
}

static void a_late_release_still_releases(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    assert_ok(give_input(rig, 1, (toy_input){.x = 1}));
    step_room(rig, 5);
    assert_ok(give_input(rig, 3, (toy_input){0}));
    /* This one is neither on time nor the newest. */
    assert_ok(give_input(rig, 2, (toy_input){.x = 1}));
    step_room(rig, 10);
    assert_int_equal(toy_room_tally(rig, 1).walked, 5);
}

static void input_that_is_always_late_still_steers(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    step_room(rig, 100);
    for (int i = 0; i < 50; i++) {
        assert_ok(give_input(rig, pred_room_tick(rig->room) - 60, (toy_input){.x = 1}));
        step_room(rig, 1);
    }
    assert_int_equal(toy_room_tally(rig, 1).walked, 50);
}

static void a_press_up_to_17_ticks_late_runs_once_on_the_next_tick(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    step_room(rig, 39);
    for (int copy = 0; copy < 2; copy++) {
        assert_ok(give_input(rig, 40 - 18, (toy_input){.wave = true}));
        assert_ok(give_input(rig, 40 - 17, (toy_input){.jump = true}));
    }
    step_room(rig, 1);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    assert_ok(give_input(rig, 40 - 17, (toy_input){.jump = true}));
    step_room(rig, 30);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    assert_int_equal(toy_room_tally(rig, 1).waves, 0);

    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 39, &report));
    assert_int_equal(report.late_press_count, 1);
    assert_int_equal(report.late_presses[0].tick, 23);
    assert_int_equal(report.late_presses[0].ran_tick, 40);
    assert_ok(pred_room_report(rig->room, 1, 40, &report));
    assert_int_equal(report.late_press_count, 0);
}

static void presses_that_bunch_up_run_one_a_tick(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    step_room(rig, 10);
    for (pred_tick tick = 5; tick <= 11; tick += 2)
        assert_ok(give_input(rig, tick, (toy_input){.jump = true, .wave = tick == 7}));
    for (uint32_t tick = 1; tick <= 6; tick++) {
        step_room(rig, 1);
        assert_int_equal(toy_room_tally(rig, 1).jumps, tick < 4 ? tick : 4);
        assert_int_equal(toy_room_tally(rig, 1).waves, 1);
    }
}

static void assert_jump_is_never_undone(rig_client *client)
{
    assert_int_equal(toy_client_tally(client, 1).jumps, 1);
}

static void a_late_press_corrects_once_and_is_never_undone(void **state)
{
    for (uint32_t late = 1; late <= 17; late += 4) {
        test_rig *rig = rig_renew(state);
        keep_diary(rig);
        rig_client *client = rig_settle(rig);
        pred_tick tick = next_tick(client);
        make_late(client, late);
        toy_hold(client, (toy_input){.jump = true});
        rig_frames(client, 2);
        client->after_frame = assert_jump_is_never_undone;
        assert_converges(client);
        assert_true(diary_at(diary.room.pages, tick + late)->input.jump);
        assert_int_equal(only_correction(client)->cause, PRED_CAUSE_LATE_INPUT);
        assert_true(rig_stats(client).late_inputs > 0);
    }
}

static void a_press_that_is_too_late_is_undone_once(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    make_late(client, 20);
    toy_hold(client, (toy_input){.jump = true});
    assert_converges(client);
    assert_int_equal(toy_client_tally(client, 1).jumps, 0);
    assert_int_equal(only_correction(client)->cause, PRED_CAUSE_LATE_INPUT);
}

static void a_late_press_is_not_waited_for_if_the_server_drops_such_presses(void **state)
{
    test_rig *rig = *state;
    rig->duties &= ~(uint32_t)PRED_DUTY_LATE_PRESSES;
    rig_client *client = rig_settle(rig);
    pred_tick tick = next_tick(client);
    make_late(client, 20);
    toy_hold(client, (toy_input){.jump = true});
    assert_converges(client);
    assert_int_equal(only_correction(client)->tick, tick);
}

static void a_stream_of_late_presses_does_not_keep_states_from_being_judged(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_lead_s = 0.01F;
    rig_set_round_trip(rig, 300 * MS);
    rig_client *client = rig_settle(rig);
    for (int frame = 0; frame < 200; frame += 2) {
        toy_hold(client, (toy_input){.jump = true});
        rig_frames(client, 2);
        assert_true(rig_clock(client).state_tick <= rig_clock(client).judged_tick + 20);
    }
    assert_true(rig_room_stats(rig, 1).late_inputs > 190);
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 100);
}

static void input_far_from_the_present_is_dropped_and_counted(void **state)
{
    test_rig *rig = *state;
    rig->config.start_tick = (pred_tick)1 << 33;
    rig_client *client = rig_settle(rig);
    static const int64_t gaps[] = {30000, -30000, INT32_MAX, INT32_MIN, INT64_MAX / 2};
    for (uint32_t i = 0; i < PRED_COUNT(gaps); i++) {
        pred_tick tick = pred_room_tick(rig->room) + (pred_tick)gaps[i];
        assert_int_equal(give_input(rig, tick, (toy_input){.x = 1, .wave = true}),
                         PRED_ERROR_MESSAGE);
        assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_FAR], i + 1);
    }
    assert_contains(pred_room_error(rig->room), "far");
    assert_healthy(client);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
    assert_int_equal(toy_room_tally(rig, 1).waves, 0);
}

static void late_presses_that_queue_past_the_clients_tick_correct_once(void **state)
{
    test_rig *rig = *state;
    rig_set_round_trip(rig, 10 * MS);
    rig_client *client = rig_settle(rig);
    make_late(client, 15);
    for (int tap = 0; tap < 6; tap++) {
        toy_hold(client, (toy_input){.jump = true});
        rig_frames(client, 2);
    }
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 6);
    only_correction(client);
}

int test_late_input(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(silence_repeats_held_fields_for_a_quarter_second_and_never_a_press),
        RIG_ORDERED(the_rest_input_is_the_games_own_without_its_presses),
        RIG_ORDERED(a_late_release_still_releases),
        RIG_ORDERED(input_that_is_always_late_still_steers),
        RIG_ORDERED(a_press_up_to_17_ticks_late_runs_once_on_the_next_tick),
        RIG_ORDERED(presses_that_bunch_up_run_one_a_tick),
        RIG_BOTH(a_late_press_corrects_once_and_is_never_undone),
        RIG_BOTH(a_press_that_is_too_late_is_undone_once),
        RIG_ORDERED(a_late_press_is_not_waited_for_if_the_server_drops_such_presses),
        RIG_BOTH(a_stream_of_late_presses_does_not_keep_states_from_being_judged),
        RIG_BOTH(input_far_from_the_present_is_dropped_and_counted),
        RIG_BOTH(late_presses_that_queue_past_the_clients_tick_correct_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
