/* What a client measures of its own drawing, and of a room that stands still. */
#include "suites.h"
#include "support/toy.h"

static rig_client *settle_watching(test_rig *rig)
{
    rig->clients[0].config.event_mask |= 1U << PRED_EVENT_MISDRAWN;
    return rig_settle(rig);
}

/* The largest of a kind since the rig last forgot, with a distance of 0 if there is none. */
static pred_misdraw largest(const rig_client *me, pred_misdraw_kind kind)
{
    pred_misdraw found = {0};
    for (uint32_t i = 0; i < rig_count(me, PRED_EVENT_MISDRAWN); i++) {
        const pred_event *it = rig_event(me, PRED_EVENT_MISDRAWN, i);
        assert_int_equal(it->entity, 1);
        if (it->detail == kind && it->misdraw.distance_m > found.distance_m)
            found = it->misdraw;
    }
    return found;
}

static void right_prediction_is_drawn_right_at_any_frame_rate(void **state)
{
    static const double rates_hz[] = {24, 60, 144};
    for (size_t i = 0; i < PRED_COUNT(rates_hz); i++) {
        test_rig *rig = rig_renew(state);
        rig->clients[0].frame_hz = rates_hz[i];
        rig_client *me = settle_watching(rig);
        toy_hold(me, (toy_input){.x = 1});
        rig_run(rig, 2 * SECOND);
        assert_true(rig_stats(me).sightings > 40);
        assert_near(rig_stats(me).drawn_error_max_m, 0, 1e-3);
        assert_int_equal(rig_count(me, PRED_EVENT_MISDRAWN), 0);
    }
}

static void a_shove_is_drawn_off_and_then_slides(void **state)
{
    test_rig *rig = *state;
    rig_client *me = settle_watching(rig);
    toy_nudge(rig->room, 1, 0.8F);
    assert_ok(pred_room_mark(rig->room, 1, TOY_BODY, PRED_MARK_SHOVE));
    rig_run(rig, SECOND);
    const pred_stats stats = rig_stats(me);
    assert_near(stats.drawn_error_max_m, 0.8, 0.01);
    assert_near(stats.slid_max_m, 0.8, 0.01);
    assert_near(stats.jumped_max_m, 0, 0);
    assert_between(stats.sightings_far_off, 6, 20);
    assert_near(largest(me, PRED_MISDRAW_OFF).distance_m, 0.8, 0.01);
    assert_int_equal(largest(me, PRED_MISDRAW_OFF).cause, PRED_CAUSE_SHOVE);
    assert_between(largest(me, PRED_MISDRAW_SLID).seconds, 0.1, 0.4);
    assert_near(rig_last(me, PRED_EVENT_CORRECTION)->correction.error_m, 0.8, 1e-4);
}

static void a_calm_crowd_is_checked_seldom_and_a_shove_in_it_is_still_seen(void **state)
{
    enum { CROWD = 48, FIRST = 10 };
    test_rig *rig = *state;
    rig_client *me = settle_watching(rig);
    for (uint32_t i = 0; i < CROWD; i++)
        toy_spawn(rig->room, (pred_role){FIRST + i, 0, PRED_ROLE_PREDICTED},
                  (pred_vec3){0, 0, 100 + 10 * (float)i});
    rig_run(rig, 2 * SECOND);
    const uint64_t before = rig_stats(me).sightings;
    rig_run(rig, 2 * SECOND);
    assert_between(rig_stats(me).sightings - before, 2 * CROWD, 4 * CROWD);
    toy_nudge(rig->room, 1, 0.8F);
    rig_run(rig, SECOND);
    assert_between(rig_stats(me).drawn_error_max_m, 0.65, 0.81); /* One frame into its slide. */
    assert_near(rig_stats(me).slid_max_m, 0.8, 0.01);
}

static void a_large_error_jumps(void **state)
{
    test_rig *rig = *state;
    rig_client *me = settle_watching(rig);
    toy_nudge(rig->room, 1, 7);
    rig_run(rig, SECOND);
    assert_near(rig_stats(me).jumped_max_m, 7, 0.01);
    assert_near(largest(me, PRED_MISDRAW_JUMPED).distance_m, 7, 0.01);
    assert_near(largest(me, PRED_MISDRAW_SLID).distance_m, 0, 0);
}

static void an_error_that_only_a_rebase_mends_counts_too(void **state)
{
    test_rig *rig = *state;
    rig_client *me = settle_watching(rig);
    toy_nudge(rig->room, 1, 0.04F);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_stats(me).corrections, 0);
    assert_near(largest(me, PRED_MISDRAW_OFF).distance_m, 0.04, 1e-3);
    assert_near(largest(me, PRED_MISDRAW_SLID).distance_m, 0.04, 1e-3);
}

static void only_an_error_that_would_show_slides(void **state)
{
    static const struct {
        float speed, error_m;
        bool slides;
    } cases[] = {{1, 0.005F, false}, {0, 0.005F, true}, {1, 0.03F, true}};
    for (size_t i = 0; i < PRED_COUNT(cases); i++) {
        test_rig *rig = rig_renew(state);
        rig_client *me = settle_watching(rig);
        toy_hold(me, (toy_input){.x = cases[i].speed});
        rig_run(rig, SECOND);
        toy_nudge(rig->room, 1, cases[i].error_m);
        rig_run(rig, 2 * SECOND);
        assert_near(rig_stats(me).drawn_error_max_m, cases[i].error_m, 1e-4);
        assert_near(rig_stats(me).slid_max_m, cases[i].slides ? cases[i].error_m : 0, 1e-4);
    }
}

static void the_end_of_a_long_outage_is_measured(void **state)
{
    test_rig *rig = *state;
    rig->route = RIG_WIRE;
    rig_client *me = settle_watching(rig);
    pred_sim_conditions broken = rig->link.conditions, whole = broken;
    broken.loss_pct = 100;
    rig_set_conditions(rig, broken);
    toy_hold(me, (toy_input){.x = 1});
    rig_run(rig, 2 * SECOND);
    const float off_m = toy_client_body(me, 1).position.x - toy_room_body(rig, 1).position.x;
    rig_set_conditions(rig, whole);
    rig_run(rig, SECOND);
    assert_between(rig_stats(me).drawn_error_max_m / off_m, 0.9, 1.2);
    assert_near(rig_stats(me).room_stalled_s, 0, 0);
}

static void a_room_says_for_how_long_it_stood_still(void **state)
{
    test_rig *rig = *state;
    rig->route = RIG_WIRE;
    rig->link.conditions.loss_pct = rig->delivery == PRED_DATAGRAM ? 20 : 0;
    rig_client *me = rig_settle(rig);
    for (int stalls = 1; stalls <= 5; stalls++) {
        rig->next_room_ns += 400 * MS;
        rig->room_ns += 400 * MS;
        rig_run(rig, 2 * SECOND);
        assert_near(rig_stats(me).room_stalled_s, 0.4 * stalls, 0.01);
    }
}

static void lost_states_are_counted_and_no_others(void **state)
{
    static const struct {
        pred_sim_conditions link;
        int64_t room_period_ns;
        uint32_t tick_rate_hz;
        double lost_per_s;
    } cases[] = {
        {{.jitter_ms = 20}, MS, 60, 0},
        {{.duplicate_pct = 20}, 33 * MS, 60, 0},
        {{.loss_pct = 10, .duplicate_pct = 20, .jitter_ms = 15}, MS, 60, 6},
        {{.loss_pct = 10}, MS, 20, 2},
    };
    for (size_t i = 0; i < PRED_COUNT(cases); i++) {
        test_rig *rig = rig_renew(state);
        rig->route = RIG_WIRE;
        rig->link.conditions = cases[i].link;
        rig->link.conditions.round_trip_ms = 100;
        rig->room_period_ns = cases[i].room_period_ns;
        rig->game.tick_rate_hz = cases[i].tick_rate_hz;
        rig_client *me = rig_settle(rig);
        rig_run(rig, 40 * SECOND);
        assert_near((double)rig_stats(me).states_lost / 40, cases[i].lost_per_s,
                    0.1 + cases[i].lost_per_s / 4);
    }
}

/* The room keeps moving the body, so it is always a metre or more off. */
static void push_on(test_rig *rig)
{
    toy_nudge(rig->room, 1, 0.2F);
}

static void time_far_off_is_whole_at_any_send_rate_and_round_trip(void **state)
{
    static const uint32_t cases[][2] = {{60, 100}, {10, 100}, {60, 1300}};
    for (size_t i = 0; i < PRED_COUNT(cases); i++) {
        test_rig *rig = rig_renew(state);
        rig->config.send_rate_hz = cases[i][0];
        rig_set_round_trip(rig, cases[i][1] * MS);
        rig->after_tick = push_on;
        rig_client *me = settle_watching(rig);
        rig_run(rig, 3 * SECOND);
        rig_forget(rig);
        rig_run(rig, 10 * SECOND);
        double far_s = 0;
        for (uint32_t n = 0; n < rig_count(me, PRED_EVENT_MISDRAWN); n++) {
            const pred_event *it = rig_event(me, PRED_EVENT_MISDRAWN, n);
            far_s += it->detail == PRED_MISDRAW_OFF ? it->misdraw.seconds : 0;
        }
        assert_near(far_s, 10, 0.5);
    }
}

static void a_slide_into_the_predicted_set_is_no_bug(void **state)
{
    test_rig *rig = *state;
    rig_client *me = settle_watching(rig);
    assert_ok(pred_client_set_predicting(me->handle, false));
    toy_hold(me, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    rig_forget(rig);
    assert_ok(pred_client_set_predicting(me->handle, true));
    rig_run(rig, SECOND);
    assert_true(largest(me, PRED_MISDRAW_OFF).distance_m > 0.1);
    assert_int_equal(largest(me, PRED_MISDRAW_OFF).cause, PRED_CAUSE_CONTACT);
}

int test_seen(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(right_prediction_is_drawn_right_at_any_frame_rate),
        RIG_BOTH(a_shove_is_drawn_off_and_then_slides),
        RIG_ORDERED(a_calm_crowd_is_checked_seldom_and_a_shove_in_it_is_still_seen),
        RIG_ORDERED(a_large_error_jumps),
        RIG_ORDERED(an_error_that_only_a_rebase_mends_counts_too),
        RIG_ORDERED(only_an_error_that_would_show_slides),
        RIG_DATAGRAM(the_end_of_a_long_outage_is_measured),
        RIG_DATAGRAM(lost_states_are_counted_and_no_others),
        RIG_ORDERED(time_far_off_is_whole_at_any_send_rate_and_round_trip),
        RIG_ORDERED(a_slide_into_the_predicted_set_is_no_bug),
        RIG_BOTH(a_room_says_for_how_long_it_stood_still),
    };
    return cmocka_run_group_tests_name("what was seen", tests, NULL, NULL);
}
