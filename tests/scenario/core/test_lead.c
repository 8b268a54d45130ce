/* How far ahead of the room the client runs, and how it gets there. */
#include "scenario/core/core.h"

/* The true lead in ticks, averaged over a second of frames. */
static double measure_lead(rig_client *client)
{
    const test_rig *rig = client->side.rig;
    double sum = 0;
    for (int frame = 0; frame < 60; frame++) {
        rig_frames(client, 1);
        sum += (double)rig_clock(client).input_tick - rig->room_ns * 60e-9;
    }
    return sum / 60;
}

static uint64_t late_over(rig_client *client, int64_t duration_ns)
{
    test_rig *rig = client->side.rig;
    uint64_t before = rig_room_stats(rig, 1).late_inputs;
    rig_run(rig, duration_ns);
    return rig_room_stats(rig, 1).late_inputs - before;
}

static void every_estimator_keeps_input_on_time(void **state)
{
    for (uint32_t estimator = 0; estimator <= PRED_LEAD_RTT; estimator++) {
        for (int64_t trip = 30 * MS; trip <= 330 * MS; trip += 150 * MS) {
            test_rig *rig = rig_renew(state);
            rig->clients[0].config.estimator = estimator;
            rig_set_round_trip(rig, trip);
            rig_client *client = rig_settle(rig);
            assert_healthy(client);
            assert_near(rig_stats(client).round_trip_s, (double)trip * 1e-9, 0.02);
        }
    }
}

static void the_room_reports_how_early_input_arrived(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    assert_ok(pred_room_update(rig->room, 0));
    assert_ok(give_input(rig, 4, (toy_input){0}));
    assert_ok(give_input(rig, 3, (toy_input){0}));
    assert_ok(pred_room_update(rig->room, TICKS(0.25)));
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.arrival_tick, 3);
    assert_near(report.early_ticks, 2.75, 1e-4);
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.arrival_tick, 0);

    assert_ok(pred_room_update(rig->room, TICKS(7)));
    const pred_input input = {.tick = 5, .data = &(toy_input){0}};
    const pred_actions actions = {.waited_ns = TICKS(0.25), .inputs = &input, .input_count = 1};
    assert_ok(pred_room_receive(rig->room, 1, &actions));
    assert_ok(pred_room_update(rig->room, TICKS(7.5)));
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_near(report.early_ticks, -2.25, 1e-4);
    assert_int_equal(report.missed_tick, 7);
}

static double slowest, fastest;

static void note_speed(rig_client *client)
{
    double speed = rig_clock(client).speed;
    slowest = fmin(slowest, speed);
    fastest = fmax(fastest, speed);
}

static void watch_speed(rig_client *client)
{
    slowest = fastest = 1;
    client->after_frame = note_speed;
}

static void a_small_change_of_lead_is_followed_within_five_percent(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    double lead = measure_lead(client);
    watch_speed(client);
    client->up.delay_ns += TICKS(5);
    rig_run(rig, 5 * SECOND);
    assert_near(measure_lead(client), lead + 5, 1.1);
    client->up.delay_ns -= TICKS(5);
    rig_run(rig, 20 * SECOND);
    assert_near(measure_lead(client), lead, 1.1);
    assert_between(slowest, 0.9499, 0.99);
    assert_between(fastest, 1.01, 1.0501);
    assert_int_equal(rig_stats(client).jumps, 0);
}

static void far_behind_the_clock_jumps_and_far_ahead_it_slows_to_half(void **state)
{
    test_rig *rig = *state;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    double lead = measure_lead(client);
    client->up.delay_ns += TICKS(14);
    rig_run(rig, 3 * SECOND);
    assert_in_range(rig_stats(client).jumps, 1, 2);
    assert_near(measure_lead(client), lead + 14, 2);
    assert_healthy(client);

    watch_speed(client);
    client->up.delay_ns -= TICKS(14);
    rig_run(rig, 20 * SECOND);
    assert_between(slowest, 0.4999, 0.6);
    assert_near(measure_lead(client), lead, 1.1);
    assert_int_equal(rig_stats(client).jumps, 0);
}

static void the_clock_stops_only_at_the_greatest_lead(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->up.delay_ns = 2 * SECOND;
    rig_run(rig, 6 * SECOND);
    assert_near(rig_stats(client).lead_ticks, 45, 1);

    rig->room_speed = 0;
    rig_run(rig, 5 * SECOND);
    pred_tick stopped = next_tick(client);
    rig_run(rig, 5 * SECOND);
    assert_int_equal(next_tick(client), stopped);
    assert_near(rig_clock(client).speed, 0, 0);
    /* The limit may lie between two ticks. */
    pred_client_step(client->handle, 0);
    assert_int_equal(pred_client_step(client->handle, 0), PRED_ERROR_FULL);
    assert_true(stopped < pred_room_tick(rig->room) + 192);

    rig->room_speed = 1;
    client->up.delay_ns = 50 * MS;
    rig_run(rig, 6 * SECOND);
    assert_healthy(client);
}

static void the_window_estimator_has_the_latest_input_two_ticks_early(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.estimator = PRED_LEAD_WINDOW;
    rig_client *client = rig_settle(rig);
    rig_run(rig, 10 * SECOND);
    assert_between(rig_stats(client).early_ticks, 1.5, 3);

    /* One stall is covered for eight seconds, and then given up three ticks a report. */
    double lead = measure_lead(client);
    client->up.hold_until_ns = rig->now_ns + TICKS(25);
    rig_run(rig, 3 * SECOND);
    double covering = measure_lead(client);
    assert_near(covering, lead + 24, 1.6);
    rig_run(rig, 3300 * MS);
    assert_near(measure_lead(client), covering, 0.5);
    watch_speed(client);
    rig_run(rig, 12 * SECOND);
    assert_between(slowest, 0.9499, 0.99);
    assert_near(measure_lead(client), lead, 1.1);
}

static void the_window_estimator_leads_by_at_least_two_ticks(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.estimator = PRED_LEAD_WINDOW;
    rig_set_round_trip(rig, 0);
    assert_between(rig_stats(rig_settle(rig)).lead_ticks, 1.99, 4);
}

static bool hide_arrivals(letter *sent, void *user)
{
    (void)user;
    sent->report.arrival_tick = 0;
    return true;
}

static void without_arrival_reports_the_lead_is_half_the_round_trip_and_a_tick(void **state)
{
    for (uint32_t estimator = 0; estimator <= PRED_LEAD_RTT; estimator++) {
        test_rig *rig = rig_renew(state);
        rig->clients[0].config.estimator = estimator;
        rig->clients[0].down.edit = hide_arrivals;
        rig_set_round_trip(rig, TICKS(10.6));
        rig_client *client = rig_settle(rig);
        assert_healthy(client);
        assert_near(rig_stats(client).lead_ticks, 6 + 1, 0.2);
    }
}

static bool hide_all_timing(letter *sent, void *user)
{
    sent->state.input_tick = 0;
    return hide_arrivals(sent, user);
}

static void a_round_trip_that_the_host_measures_sets_the_lead(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].down.edit = hide_all_timing;
    rig_client *client = rig_settle(rig);
    rig_set_round_trip(rig, TICKS(15));
    assert_ok(pred_client_set_round_trip(client->handle, TICKS(15)));
    rig_run(rig, 5 * SECOND);
    assert_near(rig_stats(client).lead_ticks, 8 + 1, 0.2);
    assert_healthy(client);
}

static void the_adaptive_lead_covers_jitter_with_less_than_the_window(void **state)
{
    double leads[2];
    for (uint32_t estimator = 0; estimator <= PRED_LEAD_WINDOW; estimator++) {
        test_rig *rig = rig_renew(state);
        rig->clients[0].config.estimator = estimator;
        rig->clients[0].up.jitter_ns = 35 * MS;
        rig_client *client = rig_settle(rig);
        rig_run(rig, 8 * SECOND);
        assert_in_range(late_over(client, 20 * SECOND), 0, 6);
        leads[estimator] = measure_lead(client);
    }
    assert_true(leads[PRED_LEAD_ADAPTIVE] < leads[PRED_LEAD_WINDOW] - 0.5);
}

static void the_adaptive_lead_covers_stalls_that_recur_but_not_one_outage(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    rig_run(rig, 3 * SECOND);
    double lead = measure_lead(client);
    client->up.hold_until_ns = rig->now_ns + 300 * MS;
    rig_run(rig, 2 * SECOND);
    assert_near(measure_lead(client), lead, 1);

    uint64_t late = 0;
    for (int stall = 0; stall < 8; stall++) {
        client->up.hold_until_ns = rig->now_ns + 300 * MS;
        late = late_over(client, 4 * SECOND);
    }
    assert_in_range(late, 0, 2);
}

static void caution_trades_delay_against_late_input(void **state)
{
    double leads[2];
    uint64_t late[2];
    for (int caution = 0; caution <= 1; caution++) {
        test_rig *rig = rig_renew(state);
        rig->clients[0].config.caution = (float)caution;
        rig_client *client = rig_settle(rig);
        for (int stall = 0; stall < 8; stall++) {
            client->up.hold_until_ns = rig->now_ns + 100 * MS;
            rig_run(rig, 6 * SECOND);
        }
        leads[caution] = measure_lead(client);
        late[caution] = rig_room_stats(rig, 1).late_inputs;
    }
    assert_true(leads[1] > leads[0] + 2);
    assert_true(late[1] < late[0] / 2);
}

static uint64_t rerun_depth(rig_client *client)
{
    rig_forget(client->side.rig);
    toy_nudge(client->side.rig->room, 1, 1);
    assert_converges(client);
    return only_correction(client)->rerun_ticks;
}

static void input_delay_shortens_how_far_the_client_predicts(void **state)
{
    test_rig *rig = *state;
    uint64_t depth = rerun_depth(rig_settle(rig));

    rig = rig_renew(state);
    rig->clients[0].config.input_delay_s = 0.05F;
    rig_client *client = rig_settle(rig);
    assert_int_equal(rerun_depth(client), depth - 3);
    assert_int_equal(rig_clock(client).input_tick - rig_clock(client).tick, 3);
    assert_healthy(client);

    pred_tick tick = next_tick(client);
    toy_command(client, TOY_DASH, 0);
    for (; rig_clock(client).tick < tick; rig_frames(client, 1))
        assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK);
    assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK - 1);
    assert_converges(client);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void input_delay_grows_with_the_round_trip_up_to_its_maximum(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.input_delay_share = 0.5F;
    rig_client *client = rig_settle(rig);
    assert_near(rig_stats(client).input_delay_ticks, 3, 1);
    rig_set_round_trip(rig, 400 * MS);
    rig_run(rig, 10 * SECOND);
    assert_near(rig_stats(client).input_delay_ticks, 6, 0.01);
    assert_healthy(client);
    rig_set_round_trip(rig, 30 * MS);
    rig_run(rig, 25 * SECOND);
    assert_near(rig_stats(client).input_delay_ticks, 1, 1);
    assert_healthy(client);
}

static void an_input_delay_longer_than_the_round_trip_still_plays(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.input_delay_s = 0.2F;
    rig_set_round_trip(rig, 20 * MS);
    rig_client *client = rig_settle(rig);
    assert_healthy(client);
    assert_in_range(rerun_depth(client), 0, 1);
}

static void a_longer_route_is_followed_from_its_first_few_reports(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    rig_run(rig, 3 * SECOND);
    client->up.delay_ns += TICKS(2);
    /* A round trip to hear of it and four reports, then two ticks at three a second. */
    assert_in_range(late_over(client, 3 * SECOND), 1, 55);
}

static void a_first_round_trip_that_spans_a_pause_does_not_strand_the_client(void **state)
{
    test_rig *rig = *state;
    rig_open(rig);
    rig_client *client = &rig->clients[0];
    rig_set_round_trip(rig, 20 * SECOND);
    rig_join(client);
    rig_set_round_trip(rig, 100 * MS);
    rig_run(rig, 2 * SECOND);
    assert_between(measure_lead(client), 3, 13);
}

int test_lead(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(every_estimator_keeps_input_on_time),
        RIG_ORDERED(the_room_reports_how_early_input_arrived),
        RIG_BOTH(a_small_change_of_lead_is_followed_within_five_percent),
        RIG_BOTH(far_behind_the_clock_jumps_and_far_ahead_it_slows_to_half),
        RIG_BOTH(the_clock_stops_only_at_the_greatest_lead),
        RIG_BOTH(a_longer_route_is_followed_from_its_first_few_reports),
        RIG_BOTH(a_first_round_trip_that_spans_a_pause_does_not_strand_the_client),
        RIG_ORDERED(the_window_estimator_has_the_latest_input_two_ticks_early),
        RIG_ORDERED(the_window_estimator_leads_by_at_least_two_ticks),
        RIG_ORDERED(without_arrival_reports_the_lead_is_half_the_round_trip_and_a_tick),
        RIG_ORDERED(a_round_trip_that_the_host_measures_sets_the_lead),
        RIG_BOTH(the_adaptive_lead_covers_jitter_with_less_than_the_window),
        RIG_BOTH(the_adaptive_lead_covers_stalls_that_recur_but_not_one_outage),
        RIG_ORDERED(caution_trades_delay_against_late_input),
        RIG_BOTH(input_delay_shortens_how_far_the_client_predicts),
        RIG_ORDERED(input_delay_grows_with_the_round_trip_up_to_its_maximum),
        RIG_ORDERED(an_input_delay_longer_than_the_round_trip_still_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
