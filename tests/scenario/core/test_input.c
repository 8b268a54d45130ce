/* Ticks, and input that is on time. */
#include "scenario/core/core.h"

static void steady_play_corrects_nothing(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1});
    toy_command(client, TOY_DASH, 0);
    rig_run(rig, SECOND);
    assert_converges(client);
    assert_near(toy_room_body(rig, 1).position.x, TOY_SPEED_MPS + TOY_DASH_M, 0.11);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void wiggle(rig_client *client)
{
    toy_hold(client, (toy_input){.x = (float)(client->frames % 63) / 64});
}

static void a_tick_is_the_same_step_on_both_sides_at_any_rate(void **state)
{
    static const uint32_t rates[] = {10, 60, 240};
    for (uint32_t i = 0; i < PRED_COUNT(rates); i++) {
        test_rig *rig = rig_renew(state);
        rig->game.tick_rate_hz = rates[i];
        rig->clients[0].before_frame = wiggle;
        keep_diary(rig);
        rig_client *client = rig_settle(rig);
        rig_run(rig, 2 * SECOND);
        assert_int_equal(pred_room_tick(rig->room), 4 * rates[i]);
        for (pred_tick tick = 2 * rates[i]; tick <= 4 * rates[i]; tick++) {
            const diary_page *room = diary_at(diary.room.pages, tick);
            const diary_page *predicted = diary_at(diary.client.pages, tick);
            assert_int_equal(room->runs, 1);
            assert_near(room->input.x, predicted->input.x, 0);
            assert_near(room->delta_s, 1.0 / rates[i], 1e-8);
            assert_near(predicted->delta_s, room->delta_s, 0);
        }
        assert_int_equal(rig_stats(client).corrections, 0);
    }
}

static void the_room_holds_early_input_until_its_tick(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    assert_ok(give_input(rig, 5, (toy_input){.jump = true}));
    assert_ok(give_input(rig, 100, (toy_input){.jump = true}));
    step_room(rig, 4);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 0);
    step_room(rig, 1);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    step_room(rig, 94);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    step_room(rig, 1);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 2);
}

static void the_room_waits_for_nobody(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->clients[1].sleep_until_ns = INT64_MAX;
    assert_healthy(rig_settle(rig));
    assert_int_equal(pred_room_tick(rig->room), 240);
    assert_int_equal(rig_room_stats(rig, 2).player_ticks, 240);
}

static void a_hundred_taps_count_a_hundred_at_any_frame_rate(void **state)
{
    static const double rates[] = {20, 60, 144, 1000};
    for (uint32_t i = 0; i < PRED_COUNT(rates); i++) {
        test_rig *rig = rig_renew(state);
        rig->clients[0].frame_hz = rates[i];
        rig_client *client = rig_settle(rig);
        for (uint32_t tap = 0; tap < 100; tap++) {
            toy_hold(client, (toy_input){.jump = true});
            rig_frames(client, 1);
            toy_hold(client, (toy_input){0});
            rig_frames(client, 1 + tap % 3);
        }
        rig_run(rig, 2 * SECOND);
        assert_int_equal(toy_room_tally(rig, 1).jumps, 100);
        assert_int_equal(toy_client_tally(client, 1).jumps, 100);
        assert_int_equal(rig_stats(client).corrections, 0);
    }
}

static void a_press_lands_once_though_it_is_never_cleared_or_cleared_at_once(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.wave = true});
    toy_hold(client, (toy_input){.x = 1, .jump = true});
    rig_run(rig, SECOND);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    assert_int_equal(toy_room_tally(rig, 1).waves, 1);
    assert_true(toy_room_tally(rig, 1).walked > 50);
}

static void a_press_on_frames_in_a_row_within_a_tick_counts_once(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 1000;
    rig_client *client = rig_settle(rig);
    for (pred_tick tick = next_tick(client); tick == next_tick(client);)
        rig_frames(client, 1);
    for (int frame = 0; frame < 5; frame++) {
        toy_hold(client, (toy_input){.jump = true});
        rig_frames(client, 1);
    }
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
}

static void one_call_releases_everything(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1, .sprint = true});
    rig_frames(client, 10);
    uint32_t walked = toy_client_tally(client, 1).walked;
    toy_hold(client, (toy_input){.x = 1, .sprint = true, .jump = true});
    assert_ok(pred_client_release_input(client->handle));
    rig_run(rig, SECOND);
    assert_int_equal(toy_room_tally(rig, 1).walked, walked);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 0);

    toy_hold(client, (toy_input){.x = 1, .sprint = true, .jump = true});
    rig_run(rig, SECOND);
    assert_true(toy_room_tally(rig, 1).walked > walked);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
}

static void each_frame_sends_one_message_with_all_its_ticks(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 20;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    for (int frame = 0; frame < 20; frame++) {
        uint64_t letters = client->up.sent;
        pred_tick first = next_tick(client);
        rig_frames(client, 1);
        assert_int_equal(client->up.sent, letters + 1);
        assert_true(next_tick(client) >= first + 2);
        for (pred_tick tick = first; tick < next_tick(client); tick++)
            assert_non_null(diary_at(diary.sent, tick));
    }
}

static void a_stream_carries_each_tick_once_and_datagrams_three_times(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 240;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    uint64_t letters = client->up.sent;
    rig_run(rig, SECOND);
    assert_near(client->up.sent - letters, 60, 1);
    for (pred_tick tick = 130; tick < 170; tick++)
        assert_int_equal(diary_at(diary.sent, tick)->runs, rig->delivery == PRED_ORDERED ? 1 : 3);
}

static void datagrams_do_not_repeat_what_is_acknowledged(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.repeated_inputs = 32;
    rig_client *client = rig_settle(rig);
    keep_diary(rig);
    rig_frames(client, 60);
    assert_between(diary.most_inputs, 6, 10);
}

static void datagrams_repeat_presses_and_commands_until_they_are_answered(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->up.drop_next = 10;
    toy_hold(client, (toy_input){.jump = true});
    toy_command(client, TOY_DASH, 0);
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK - 1);

    rig_frames(client, 1);
    const letter *last = client->up.queue;
    assert_int_equal(last->actions.command_count, 0);
    assert_in_range(last->actions.input_count, 1, 4);
}

static void the_room_sends_state_at_the_rate_that_the_game_sets(void **state)
{
    static const uint32_t rates[][3] = {{60, 60, 60},  {60, 30, 30}, {60, 25, 25},
                                        {240, 60, 60}, {30, 60, 30}, {60, 1, 1}};
    for (uint32_t i = 0; i < PRED_COUNT(rates); i++) {
        test_rig *rig = rig_renew(state);
        rig->game.tick_rate_hz = rates[i][0];
        rig->config.send_rate_hz = rates[i][1];
        rig_client *client = rig_settle(rig);
        assert_int_equal(client->down.sent, 2 * rates[i][2]);
        rig_run(rig, 2 * SECOND);
        assert_healthy(client);
    }
}

static void input_is_clamped_and_rounded_alike_on_both_sides(void **state)
{
    static const float cases[][2] = {{5, 1},      {-INFINITY, -1}, {NAN, 0}, {0.51F, 0.515625F},
                                     {1e-30F, 0}, {INFINITY, 1}};
    test_rig *rig = *state;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        pred_tick tick = next_tick(client);
        toy_hold(client, (toy_input){.x = cases[i][0]});
        rig_frames(client, 20);
        assert_near(diary_at(diary.client.pages, tick)->input.x, cases[i][1], 0);
        assert_near(diary_at(diary.room.pages, tick)->input.x, cases[i][1], 0);

        /* A client that skips the cleaning gains nothing. The first input of a tick counts. */
        tick = next_tick(client);
        assert_ok(give_input(rig, tick, (toy_input){.x = cases[i][0]}));
        rig_frames(client, 20);
        assert_near(diary_at(diary.room.pages, tick)->input.x, cases[i][1], 0);
    }
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void halve(void *input, void *user)
{
    assert_non_null(((rig_side *)user)->rig);
    ((toy_input *)input)->x /= 2;
}

static void the_validate_hook_rewrites_input_once_on_each_side(void **state)
{
    test_rig *rig = *state;
    rig->game.validate_input = halve;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 7});
    rig_run(rig, SECOND);
    assert_near(toy_room_body(rig, 1).velocity.x, TOY_SPEED_MPS / 2.0, 0);
    toy_nudge(rig->room, 1, 1);
    assert_converges(client);
    only_correction(client);
}

static void each_input_is_used_once_though_datagrams_are_lost_doubled_and_swapped(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig->clients;
    client->up.drop_every = client->down.drop_every = 5;
    client->up.double_every = client->down.double_every = 3;
    client->up.swap_every = client->down.swap_every = 7;
    keep_diary(rig);
    rig_settle(rig);
    rig_run(rig, 3 * SECOND);
    rig_forget(rig);
    pred_tick first = next_tick(client);
    for (uint32_t frame = 0; frame < 600; frame++) {
        toy_hold(client, (toy_input){.x = (float)(frame % 63) / 64, .jump = frame % 6 == 0});
        rig_frames(client, 1);
    }
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 100);
    for (pred_tick tick = first; tick < first + 600; tick++)
        assert_near(diary_at(diary.room.pages, tick)->input.x, diary_at(diary.sent, tick)->input.x,
                    0);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void datagrams_stay_small_through_an_outage(void **state)
{
    test_rig *rig = *state;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    client->up.drop_until_ns = client->down.drop_until_ns = 4 * SECOND;
    while (rig->now_ns < 4 * SECOND) {
        toy_hold(client, (toy_input){.x = 1, .jump = true});
        rig_frames(client, 2);
    }
    rig_run(rig, 2 * SECOND);
    assert_in_range(diary.most_inputs, 3, 40);
    assert_healthy(client);
}

int test_input(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(steady_play_corrects_nothing),
        RIG_BOTH(a_tick_is_the_same_step_on_both_sides_at_any_rate),
        RIG_ORDERED(the_room_holds_early_input_until_its_tick),
        RIG_ORDERED(the_room_waits_for_nobody),
        RIG_BOTH(a_hundred_taps_count_a_hundred_at_any_frame_rate),
        RIG_BOTH(a_press_lands_once_though_it_is_never_cleared_or_cleared_at_once),
        RIG_ORDERED(a_press_on_frames_in_a_row_within_a_tick_counts_once),
        RIG_ORDERED(one_call_releases_everything),
        RIG_BOTH(each_frame_sends_one_message_with_all_its_ticks),
        RIG_BOTH(a_stream_carries_each_tick_once_and_datagrams_three_times),
        RIG_DATAGRAM(datagrams_do_not_repeat_what_is_acknowledged),
        RIG_DATAGRAM(datagrams_repeat_presses_and_commands_until_they_are_answered),
        RIG_BOTH(the_room_sends_state_at_the_rate_that_the_game_sets),
        RIG_ORDERED(input_is_clamped_and_rounded_alike_on_both_sides),
        RIG_BOTH(the_validate_hook_rewrites_input_once_on_each_side),
        RIG_DATAGRAM(each_input_is_used_once_though_datagrams_are_lost_doubled_and_swapped),
        RIG_DATAGRAM(datagrams_stay_small_through_an_outage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
