/* Odd clocks: large numbers, time that steps back, a slow room, a link beyond the lead. */
#include "scenario/core/core.h"

static void ticks_cross_powers_of_two_without_a_correction(void **state)
{
    for (int bits = 16; bits <= 32; bits += 16) {
        test_rig *rig = rig_renew(state);
        rig->config.start_tick = ((pred_tick)1 << bits) - 100;
        rig_client *client = rig_start(rig);
        rig_run(rig, SECOND);
        toy_command(client, TOY_DASH, 0);
        assert_healthy(client);
        assert_true(rig_clock(client).judged_tick > (pred_tick)1 << bits);
        assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK - 1);
    }
}

static void an_entity_that_was_idle_for_40000_ticks_still_moves(void **state)
{
    test_rig *rig = *state;
    rig->config.start_tick = 65536 - 100;
    rig->room_period_ns = 8 * MS;
    rig_client *client = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){.entity = 50}, (pred_vec3){0, 0, 0});
    rig_run(rig, TICKS(40000));
    toy_nudge(rig->room, 50, 3);
    rig_run(rig, SECOND);
    toy_body drawn;
    assert_ok(pred_client_drawn(client->handle, 50, TOY_BODY, &drawn));
    assert_near(drawn.position.x, 3, 0);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static uint64_t trace;

static void trace_frame(rig_client *client)
{
    toy_body drawn = {0};
    pred_client_drawn(client->handle, 1, TOY_BODY, &drawn);
    trace += next_tick(client) + (uint64_t)(drawn.position.x * 1e4F);
    test_random(&trace);
    trace *= 31;
}

static uint64_t trace_of(void **state, int64_t start_ns, int64_t step_back_ns)
{
    test_rig *rig = rig_renew(state);
    rig->room_offset_ns = rig->clients[0].offset_ns = start_ns;
    rig->clients[0].frame_hz = 125;
    rig->clients[0].after_frame = trace_frame;
    trace = 0;
    rig_client *client = rig_settle(rig);
    keep_diary(rig);
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    rig->room_offset_ns = client->offset_ns -= step_back_ns;
    assert_healthy(client);
    assert_false(diary.room.skipped || diary.client.skipped);
    return trace;
}

static void the_trace_is_the_same_wherever_the_hosts_time_starts_or_if_it_steps_back(void **state)
{
    int64_t days = SECOND * 3600 * 24 * 60;
    uint64_t plain = trace_of(state, 0, 0);
    assert_int_equal(trace_of(state, days, 0), plain);
    assert_int_equal(trace_of(state, -days, 0), plain);
    assert_int_equal(trace_of(state, days, 5 * SECOND), plain);
}

static void no_latency_is_never_late_at_any_phase(void **state)
{
    for (int64_t phase = 0; phase < 17 * MS; phase += 1388889) {
        for (int own_loop = 0; own_loop < 2; own_loop++) {
            test_rig *rig = rig_renew(state);
            rig_set_round_trip(rig, 0);
            rig->clients[0].phase_ns = phase;
            rig->hides_waits = own_loop;
            rig->room_period_ns = own_loop ? TICKS(1) : MS;
            rig_client *client = rig_settle(rig);
            assert_healthy(client);
            assert_healthy(client);
            assert_between(rig_stats(client).lead_ticks, 0, 4);
        }
    }
}

static void the_client_follows_a_room_that_runs_slow_or_fast(void **state)
{
    static const double speeds[] = {0.9, 0.6, 1.1};
    for (uint32_t i = 0; i < PRED_COUNT(speeds); i++) {
        test_rig *rig = rig_renew(state);
        rig_client *client = rig_settle(rig);
        rig->room_speed = speeds[i];
        rig_run(rig, 10 * SECOND);
        rig_forget(rig);
        uint64_t late = rig_room_stats(rig, 1).late_inputs;
        for (int second = 10; second < 60; second++) {
            rig_run(rig, SECOND);
            assert_between((double)next_tick(client) - (double)pred_room_tick(rig->room), 2, 10);
            assert_near(rig_stats(client).room_speed, speeds[i], 0.02);
        }
        assert_in_range(rig_room_stats(rig, 1).late_inputs - late, 0, 10);
        assert_int_equal(rig_stats(client).jumps, 0);
    }
}

static void a_room_that_falls_behind_gives_up_the_time(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_tick tick = pred_room_tick(rig->room);
    rig->next_room_ns += SECOND;
    rig->room_ns += 1e9;
    rig_run(rig, SECOND + MS);
    assert_int_equal(pred_room_tick(rig->room), tick + 8);
    rig_run(rig, 6 * SECOND);
    assert_healthy(client);
}

static void a_round_trip_beyond_lead_and_history_is_one_steady_degraded_state(void **state)
{
    test_rig *rig = *state;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1});
    for (int64_t trip = 100 * MS; trip <= 5 * SECOND; trip += 10 * MS) {
        rig_set_round_trip(rig, trip);
        rig_run(rig, 50 * MS);
    }
    rig_run(rig, 10 * SECOND);
    assert_int_equal(rig_count(client, PRED_EVENT_DEGRADED), 1);
    assert_int_equal(rig_count(client, PRED_EVENT_RECOVERED), 0);

    rig_forget(rig);
    rig_run(rig, 10 * SECOND);
    assert_true(rig_stats(client).degraded);
    assert_int_equal(rig_stats(client).jumps, 0);
    assert_near(toy_room_body(rig, 1).velocity.x, TOY_SPEED_MPS, 0);

    rig_set_round_trip(rig, 100 * MS);
    rig_run(rig, 20 * SECOND);
    assert_int_equal(rig_count(client, PRED_EVENT_DEGRADED), 0);
    assert_int_equal(rig_count(client, PRED_EVENT_RECOVERED), 1);
    assert_int_equal(rig_count(client, PRED_EVENT_FORGOTTEN), 0);
    assert_healthy(client);
    assert_between(rig_stats(client).lead_ticks, 3, 7);
}

static void run_own_loop(rig_client *client, int64_t now_ns)
{
    static double owed;
    pred_client *handle = client->handle;
    assert_ok(pred_client_receive(handle, now_ns));
    assert_ok(pred_client_advance(handle, now_ns, NULL));
    assert_ok(pred_client_reconcile(handle));
    owed = (client->frames ? owed : 0) + rig_clock(client).speed * 60 / client->frame_hz;
    for (uint32_t due = (uint32_t)owed; due > 0; due--)
        pred_client_step(handle, 0);
    owed -= floor(owed);
    assert_ok(pred_client_present(handle));
    assert_ok(pred_client_send(handle));
}

static void a_host_that_counts_its_own_ticks_follows_the_clocks_speed(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].update = run_own_loop;
    rig->clients[0].frame_hz = 144;
    rig_client *client = rig_settle(rig);
    client->up.delay_ns += TICKS(4);
    rig_run(rig, 6 * SECOND);
    assert_healthy(client);
    assert_between(rig_stats(client).early_ticks, 0, 3);
}

int test_clock(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(ticks_cross_powers_of_two_without_a_correction),
        RIG_DATAGRAM(an_entity_that_was_idle_for_40000_ticks_still_moves),
        RIG_BOTH(the_trace_is_the_same_wherever_the_hosts_time_starts_or_if_it_steps_back),
        RIG_BOTH(no_latency_is_never_late_at_any_phase),
        RIG_BOTH(the_client_follows_a_room_that_runs_slow_or_fast),
        RIG_BOTH(a_room_that_falls_behind_gives_up_the_time),
        RIG_BOTH(a_round_trip_beyond_lead_and_history_is_one_steady_degraded_state),
        RIG_ORDERED(a_host_that_counts_its_own_ticks_follows_the_clocks_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
