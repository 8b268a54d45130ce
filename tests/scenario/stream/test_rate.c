/* Fitting the stream to its link. */
#include "meter.h"
#include "suites.h"

/* A stream has this long to adapt to any change. */
#define ADAPTING_NS (3 * SECOND)

static void assert_fresh(const test_rig *rig, link_figures figures)
{
    assert_between(figures.age_p99_ms, 0, rig->link.conditions.round_trip_ms / 2 + 150);
    assert_between(figures.late_input_pct, 0, 0.5);
}

/* Starts the swarm on a free link, and returns the kbit/s that it takes there. */
static double start_unhindered(test_rig *rig)
{
    double kbps = measure_link(start_swarm(rig), SECOND).down_kbps;
    assert_between(kbps, 200, 1000);
    return kbps;
}

static void a_narrow_downlink_is_well_used_and_its_state_is_fresh(void **state)
{
    static const struct {
        double share;
        float queue_kb;
        int64_t round_trip_ms;
    } links[] = {{0.5, 32, 100}, {0.5, 256, 20}, {0.5, 256, 100},
                 {0.1, 32, 20},  {0.1, 32, 100}, {0.1, 256, 60}};
    for (size_t i = 0; i < PRED_COUNT(links); i++) {
        test_rig *rig = rig_renew(state);
        rig->link.conditions.queue_kb = links[i].queue_kb;
        rig_set_round_trip(rig, links[i].round_trip_ms * MS);
        double kbps = start_unhindered(rig) * links[i].share;
        narrow_downlink(rig, kbps);
        rig_run(rig, ADAPTING_NS);
        link_figures figures = measure_link(rig->clients, 6 * SECOND);
        assert_fresh(rig, figures);
        assert_between(figures.down_kbps / kbps, 0.7, 1.02);
    }
}

static void a_client_that_joins_on_a_narrow_link_gets_fresh_state(void **state)
{
    test_rig *rig = *state;
    rig->link.conditions.down_kbps = 60;
    rig_client *me = start_swarm(rig);
    rig_run(rig, 1500 * MS);
    link_figures figures = measure_link(me, 5 * SECOND);
    assert_fresh(rig, figures);
    assert_between(figures.down_kbps / 60, 0.7, 1.02);
    assert_int_equal(count_received(me, BEE, SWARM), SWARM);
}

static void a_game_that_needs_little_for_a_while_does_not_then_flood_a_narrow_link(void **state)
{
    test_rig *rig = *state;
    narrow_downlink(rig, start_unhindered(rig) / 5);
    rig_run(rig, ADAPTING_NS);
    rig->rule = hold_still;
    rig_run(rig, 6 * SECOND);
    rig->rule = fly_bees;
    assert_fresh(rig, measure_link(rig->clients, 3 * SECOND));
}

static void stall_for_a_second(test_rig *rig)
{
    const pred_sim_conditions usual = rig->link.conditions;
    pred_sim_conditions stalling = usual;
    stalling.stall_ms = 1000;
    stalling.stall_every_ms = (float)(rig->now_ns + SECOND) / MS;
    rig_set_conditions(rig, stalling);
    rig_run(rig, SECOND);
    rig_set_conditions(rig, usual);
}

static void all_is_back_to_normal_soon_after_a_stall(void **state)
{
    const double shares[] = {4, 0.5};
    for (size_t i = 0; i < PRED_COUNT(shares); i++) {
        test_rig *rig = rig_renew(state);
        double free_kbps = start_unhindered(rig);
        narrow_downlink(rig, free_kbps * shares[i]);
        rig_run(rig, ADAPTING_NS);
        stall_for_a_second(rig);
        assert_between(pred_room_tick(rig->room) - rig_clock(rig->clients).state_tick, 50, 75);
        rig_run(rig, ADAPTING_NS);
        link_figures figures = measure_link(rig->clients, 2 * SECOND);
        assert_fresh(rig, figures);
        assert_between(figures.down_kbps / free_kbps, fmin(0.7 * shares[i], 0.95), 1.1);
    }
}

static void a_link_that_widens_soon_carries_everything_again(void **state)
{
    const double shares[] = {0.5, 0.1};
    for (size_t i = 0; i < PRED_COUNT(shares); i++) {
        test_rig *rig = rig_renew(state);
        double free_kbps = start_unhindered(rig);
        narrow_downlink(rig, free_kbps * shares[i]);
        rig_run(rig, 5 * SECOND);
        narrow_downlink(rig, free_kbps * 4);
        rig_run(rig, ADAPTING_NS);
        bee_figures bees;
        measure_bees(rig->clients, SECOND, SWARM, &bees, 1);
        assert_between(bees.updates_hz, 57, 62);
        assert_fresh(rig, measure_link(rig->clients, SECOND));
    }
}

static void a_path_that_grows_longer_does_not_pass_for_a_narrow_link(void **state)
{
    for (int64_t longer_ms = 20; longer_ms <= 100; longer_ms += 10) {
        test_rig *rig = rig_renew(state);
        rig->link.conditions.jitter_ms = 4;
        rig_set_round_trip(rig, 40 * MS);
        double free_kbps = start_unhindered(rig);
        rig_set_round_trip(rig, (40 + longer_ms) * MS);
        rig_run(rig, ADAPTING_NS);
        double kbps = measure_link(rig->clients, 500 * MS).down_kbps;
        if (kbps < 0.9 * free_kbps)
            fail_msg("%d ms longer, it takes %.0f kbit/s of %.0f", (int)longer_ms, kbps, free_kbps);
    }
}

static void assert_unlimited(const test_rig *rig, const rig_client *client)
{
    assert_near(rig_stats(client).link_limit_kbps, 0, 0);
    assert_near(rig_room_stats(rig, client->player).link_limit_kbps, 0, 0);
    assert_int_equal(rig_room_stats(rig, client->player).limited_players, 0);
}

static void both_sides_say_whose_link_is_limiting_and_to_what(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_client *me = start_swarm(rig);
    assert_unlimited(rig, me);
    pred_sim_conditions narrow = rig->link.conditions;
    narrow.down_kbps = 120;
    assert_ok(pred_sim_set_conditions(rig->sim, 0, &narrow, NULL));
    rig_run(rig, ADAPTING_NS);
    for (int look = 0; look < 20; look++) {
        rig_run(rig, 200 * MS);
        assert_near(rig_stats(me).link_limit_kbps, 120, 36);
        assert_near(rig_room_stats(rig, me->player).link_limit_kbps, 120, 36);
        assert_int_equal(rig_room_stats(rig, 0).limited_players, 1);
        assert_unlimited(rig, &rig->clients[1]);
    }
    narrow_downlink(rig, 0);
    rig_run(rig, ADAPTING_NS + SECOND);
    assert_unlimited(rig, me);
    assert_int_equal(rig_room_stats(rig, 0).limited_players, 0);
}

static void a_player_who_leaves_is_no_longer_counted_as_limited(void **state)
{
    test_rig *rig = *state;
    rig_client *me = start_swarm(rig);
    narrow_downlink(rig, 120);
    rig_run(rig, ADAPTING_NS);
    assert_int_equal(rig_room_stats(rig, 0).limited_players, 1);
    assert_ok(pred_room_leave(rig->room, me->player, PRED_LEAVE_KICKED));
    rig_run(rig, SECOND);
    assert_int_equal(rig_room_stats(rig, 0).limited_players, 0);
    assert_near(rig_stats(me).link_limit_kbps, 0, 0);
}

static const pred_sim_conditions poor_wide_links[] = {{.round_trip_ms = 100, .loss_pct = 5},
                                                      {.round_trip_ms = 2000}};

/* Keeps count of the ticks on which the room sent something. */
static void count_sends(test_rig *rig)
{
    static uint32_t messages;
    *(uint32_t *)rig->user += rig->tap.sent != messages;
    messages = rig->tap.sent;
}

/* A frame shows only the newest state, so the share of changes that were sent is that of the ticks
 * with a send, times that of the bees with news in the states that were seen. */
static void a_wide_link_that_is_lossy_or_long_still_carries_the_changes(void **state)
{
    enum { MEASURED_TICKS = 300 };
    for (size_t i = 0; i < PRED_COUNT(poor_wide_links); i++) {
        test_rig *rig = rig_renew(state);
        rig->link.conditions = poor_wide_links[i];
        rig_client *me = start_swarm(rig);
        rig_run(rig, 8 * SECOND);
        uint32_t sends = 0;
        rig->user = &sends;
        rig->after_tick = count_sends;
        bee_figures bees;
        measure_bees(me, TICKS(MEASURED_TICKS), SWARM, &bees, 1);
        assert_between(bees.updates_hz / bees.states_hz * sends / MEASURED_TICKS, 0.95, 1.01);
        assert_unlimited(rig, me);
    }
}

static void what_rests_is_free_on_a_link_that_is_lossy_or_long(void **state)
{
    enum { STONES = 400 };
    for (size_t i = 0; i < PRED_COUNT(poor_wide_links); i++) {
        test_rig *rig = rig_renew(state);
        rig->link.conditions = poor_wide_links[i];
        rig_client *me = rig_start(rig);
        rig_run(rig, 8 * SECOND);
        double empty_kbps = measure_link(me, 2 * SECOND).down_kbps;
        spawn_row(rig->room, (pred_role){.entity = STONE}, STONES, 0, 0.37F);
        rig_run(rig, 5 * SECOND);
        assert_int_equal(count_received(me, STONE, STONES), STONES);
        assert_between(measure_link(me, 2 * SECOND).down_kbps, 1, 1.1 * empty_kbps);
    }
}

static void the_budget_is_a_ceiling_on_every_send(void **state)
{
    const uint32_t budgets[] = {100, 500, 1500};
    for (size_t i = 0; i < PRED_COUNT(budgets); i++) {
        test_rig *rig = rig_renew(state);
        rig->listen.state_budget_bytes = budgets[i];
        rig_start(rig);
        spawn_row(rig->room, (pred_role){.entity = BEE}, 500, 0, 0.1F);
        uint64_t most = 0;
        while (!rig_room_stats(rig, 0).players)
            rig_run_once(rig); /* The welcome is no state. */
        for (pred_tick tick = pred_room_tick(rig->room) + 1; tick < 180; tick++) {
            uint64_t before = rig_room_stats(rig, 0).traffic.bytes_sent;
            rig_run_to_tick(rig, tick);
            uint64_t bytes = rig_room_stats(rig, 0).traffic.bytes_sent - before;
            most = bytes > most ? bytes : most;
        }
        assert_between(most, 0.9 * budgets[i], budgets[i]);
    }
}

static void a_budget_above_what_the_game_needs_holds_nothing_back(void **state)
{
    test_rig *rig = *state;
    rig->listen.state_budget_bytes = 1500;
    bee_figures bees;
    measure_bees(start_swarm(rig), 2 * SECOND, SWARM, &bees, 1);
    assert_between(bees.updates_hz, 59, 62);
    assert_int_equal(rig_stats(rig->clients).starved_frames, 0);
}

static void a_link_narrower_than_the_budget_still_sets_the_rate(void **state)
{
    test_rig *rig = *state;
    rig->listen.state_budget_bytes = 600;
    rig_client *me = start_swarm(rig);
    narrow_downlink(rig, 100);
    rig_run(rig, ADAPTING_NS);
    assert_fresh(rig, measure_link(me, 4 * SECOND));
}

static void a_queue_on_the_way_down_does_not_pass_for_a_slow_room(void **state)
{
    const double shares[] = {0.85, 0.5, 0.1};
    for (size_t i = 0; i < PRED_COUNT(shares); i++) {
        test_rig *rig = rig_renew(state);
        rig->link.conditions.queue_kb = 256;
        narrow_downlink(rig, start_unhindered(rig) * shares[i]);
        for (int look = 0; look < 60; look++) {
            rig_run(rig, 100 * MS);
            assert_near(rig_stats(rig->clients).room_speed, 1, 0.02);
        }
    }
}

static void a_room_that_is_slow_is_seen_to_be_through_a_narrow_link(void **state)
{
    test_rig *rig = *state;
    rig_client *me = start_swarm(rig);
    narrow_downlink(rig, 150);
    rig->room_speed = 0.9;
    rig_run(rig, 10 * SECOND);
    assert_near(rig_stats(me).room_speed, 0.9, 0.03);
}

static void a_transport_that_withholds_sets_the_rate_as_a_narrow_link_does(void **state)
{
    const double shares[] = {0.6, 0.3};
    for (size_t i = 0; i < 2 * PRED_COUNT(shares); i++) {
        test_rig *rig = rig_renew(state);
        rig->link.max_message_size = i / 2 ? 512 : 1150;
        const double free_kbps = start_unhindered(rig), kbps = free_kbps * shares[i % 2];
        rig->tap.window_bytes = (uint32_t)(kbps * 1e3 / 8 / 10);
        rig_run(rig, ADAPTING_NS);
        const uint64_t withheld = rig_room_stats(rig, 0).traffic.drops[PRED_DROP_UNSENT];
        const uint32_t sent = rig->tap.sent;
        bee_figures bees;
        measure_bees(rig->clients, 4 * SECOND, SWARM, &bees, 1);
        assert_between(bees.longest_wait_s, 0, 0.5);
        const link_figures figures = measure_link(rig->clients, 4 * SECOND);
        assert_fresh(rig, figures);
        assert_between(figures.down_kbps / kbps, 0.7, 1.2);
        assert_between(rig_stats(rig->clients).link_limit_kbps / kbps, 0.7, 1.3);
        assert_between(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_UNSENT] - withheld, 1,
                       (rig->tap.sent - sent) / 3.0);
        rig->tap.window_bytes = 0;
        rig_run(rig, ADAPTING_NS);
        assert_between(measure_link(rig->clients, SECOND).down_kbps / free_kbps, 0.9, 1.1);
    }
}

int test_rate(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_narrow_downlink_is_well_used_and_its_state_is_fresh),
        RIG_BOTH(a_client_that_joins_on_a_narrow_link_gets_fresh_state),
        RIG_BOTH(a_game_that_needs_little_for_a_while_does_not_then_flood_a_narrow_link),
        RIG_BOTH(all_is_back_to_normal_soon_after_a_stall),
        RIG_BOTH(a_link_that_widens_soon_carries_everything_again),
        RIG_BOTH(a_path_that_grows_longer_does_not_pass_for_a_narrow_link),
        RIG_BOTH(both_sides_say_whose_link_is_limiting_and_to_what),
        RIG_ORDERED(a_player_who_leaves_is_no_longer_counted_as_limited),
        RIG_BOTH(a_wide_link_that_is_lossy_or_long_still_carries_the_changes),
        RIG_BOTH(what_rests_is_free_on_a_link_that_is_lossy_or_long),
        RIG_BOTH(the_budget_is_a_ceiling_on_every_send),
        RIG_BOTH(a_budget_above_what_the_game_needs_holds_nothing_back),
        RIG_BOTH(a_link_narrower_than_the_budget_still_sets_the_rate),
        RIG_BOTH(a_queue_on_the_way_down_does_not_pass_for_a_slow_room),
        RIG_BOTH(a_room_that_is_slow_is_seen_to_be_through_a_narrow_link),
        RIG_DATAGRAM(a_transport_that_withholds_sets_the_rate_as_a_narrow_link_does),
    };
    return cmocka_run_group_tests_name("rate", tests, use_the_meadow, NULL);
}
