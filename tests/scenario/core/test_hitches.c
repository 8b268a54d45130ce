/* Long frames and pauses. */
#include "scenario/core/core.h"

/* Walks, then lets one frame take that long, and stops as that frame ends. */
static void hitch(rig_client *client, int64_t length_ns)
{
    test_rig *rig = client->side.rig;
    toy_hold(client, (toy_input){.x = 1});
    rig_frames(client, 30);
    rig_forget(rig);
    client->sleep_until_ns = rig->now_ns + length_ns - MS;
    toy_hold(client, (toy_input){.x = -1, .jump = true});
    toy_command(client, TOY_DASH, 0);
    rig_frames(client, 1);
}

static void a_hitch_is_filled_with_what_the_room_used_and_corrects_nothing(void **state)
{
    for (uint32_t ticks = 4; ticks <= 13; ticks += 3) {
        test_rig *rig = rig_renew(state);
        keep_diary(rig);
        rig_client *client = rig_settle(rig);
        hitch(client, TICKS(ticks));
        pred_stats stats = rig_stats(client);
        assert_in_range(stats.filled_ticks, ticks - 3, 12);
        pred_tick own = next_tick(client) - (stats.ticks - stats.filled_ticks);
        assert_converges(client);
        for (pred_tick tick = own - stats.filled_ticks; tick < own; tick++) {
            assert_null(diary_at(diary.sent, tick));
            assert_near(diary_at(diary.client.pages, tick)->input.x, 1, 0);
        }
        assert_true(diary_at(diary.room.pages, own)->input.jump);
        assert_int_equal(diary.room.commands[0].tick, own);
        assert_int_equal(rig_stats(client).rerun_ticks, 0);
        assert_int_equal(rig_stats(client).late_inputs, 0);
    }
}

static void a_fill_that_outlasts_the_repeat_comes_to_rest_as_the_room_does(void **state)
{
    test_rig *rig = *state;
    rig->game.repeat_input_s = 0.05F;
    rig_client *client = rig_settle(rig);
    hitch(client, TICKS(10));
    assert_converges(client);
    assert_true(rig_stats(client).filled_ticks > 3);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void a_longer_hitch_leaves_a_gap_that_corrects_once(void **state)
{
    for (int64_t length = TICKS(16); length <= 900 * MS; length += 300 * MS) {
        test_rig *rig = rig_renew(state);
        rig_client *client = rig_settle(rig);
        hitch(client, length);
        assert_in_range(rig_stats(client).ticks, 1, 12 + 5);
        assert_in_range(rig_stats(client).filled_ticks, 0, 12);
        assert_converges(client);
        assert_int_equal(only_correction(client)->cause, PRED_CAUSE_LATE_INPUT);
        assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.outcome, PRED_ACCEPTED);
        assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
    }
}

static void a_steady_low_frame_rate_is_covered_by_the_lead_and_never_filled(void **state)
{
    static const double rates[] = {30, 20, 10, 7};
    for (uint32_t i = 0; i < PRED_COUNT(rates); i++) {
        test_rig *rig = rig_renew(state);
        rig->clients[0].frame_hz = rates[i];
        rig_client *client = rig_settle(rig);
        rig_run(rig, 3 * SECOND);
        assert_healthy(client);
        assert_int_equal(rig_stats(client).filled_ticks, 0);
    }
}

static void a_frame_rate_that_drops_for_good_stops_being_filled(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->frame_hz = 15;
    rig_run(rig, 4 * SECOND);
    assert_healthy(client);
    assert_int_equal(rig_stats(client).filled_ticks, 0);
}

static void nothing_is_filled_if_the_server_does_not_repeat_input(void **state)
{
    test_rig *rig = *state;
    rig->duties &= ~(uint32_t)PRED_DUTY_REPEAT_INPUT;
    rig_client *client = rig_settle(rig);
    for (uint32_t ticks = 8; ticks <= 40; ticks += 32) {
        hitch(client, TICKS(ticks));
        assert_in_range(rig_stats(client).ticks, 1, 5);
        assert_converges(client);
        assert_int_equal(rig_stats(client).filled_ticks, 0);
        rig_run(rig, 2 * SECOND);
        assert_healthy(client);
    }
}

static uint64_t stepped;

static void assert_work_is_bounded(rig_client *client)
{
    pred_stats stats = rig_stats(client);
    assert_in_range(stats.ticks - stats.filled_ticks - stepped, 0, 5);
    stepped = stats.ticks - stats.filled_ticks;
}

static void pause_and_resume(void **state, int64_t pause_ns, bool keeps_backlog)
{
    test_rig *rig = rig_renew(state);
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1});
    rig_frames(client, 10);
    rig_forget(rig);
    client->sleep_until_ns = rig->now_ns + pause_ns;
    rig_run(rig, SECOND);
    /* A socket's buffer keeps the start of what was sent. */
    if (!keeps_backlog)
        client->down.drop_until_ns = client->sleep_until_ns;
    rig->room_period_ns = 50 * MS;
    rig_run(rig, pause_ns - 1100 * MS);
    rig->room_period_ns = MS;
    toy_nudge(rig->room, 1, 100);
    stepped = 0;
    client->after_frame = assert_work_is_bounded;
    rig_run(rig, 2 * SECOND + 100 * MS);
    client->after_frame = NULL;

    pred_stats stats = rig_stats(client);
    assert_int_equal(stats.jumps, 1);
    assert_in_range(stats.corrections + stats.snaps, 1, 2);
    assert_in_range(stats.rerun_ticks, 0, 60);
    assert_int_equal(rig_count(client, PRED_EVENT_FORGOTTEN), 0);
    assert_true(toy_client_body(client, 1).position.x > 100);
    assert_healthy(client);
}

static void after_a_pause_of_any_length_the_client_resumes_with_bounded_work(void **state)
{
    pause_and_resume(state, 3300 * MS, true);
    pause_and_resume(state, 600 * SECOND, true);
}

static void a_pause_that_loses_what_was_sent_meanwhile_resumes_too(void **state)
{
    pause_and_resume(state, 3300 * MS, false);
    pause_and_resume(state, 600 * SECOND, false);
}

static void a_command_made_as_a_pause_ends_runs(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    hitch(client, 5 * SECOND);
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK - 1);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
}

int test_hitches(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_hitch_is_filled_with_what_the_room_used_and_corrects_nothing),
        RIG_BOTH(a_fill_that_outlasts_the_repeat_comes_to_rest_as_the_room_does),
        RIG_BOTH(a_longer_hitch_leaves_a_gap_that_corrects_once),
        RIG_BOTH(a_steady_low_frame_rate_is_covered_by_the_lead_and_never_filled),
        RIG_ORDERED(a_frame_rate_that_drops_for_good_stops_being_filled),
        RIG_ORDERED(nothing_is_filled_if_the_server_does_not_repeat_input),
        RIG_ORDERED(after_a_pause_of_any_length_the_client_resumes_with_bounded_work),
        RIG_DATAGRAM(a_pause_that_loses_what_was_sent_meanwhile_resumes_too),
        RIG_BOTH(a_command_made_as_a_pause_ends_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
