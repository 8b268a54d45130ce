/* The bots on virtual time. */
#include "support.h"

#include "arena/arena.h"

#include <math.h>

#define JITTERY "--transport sim --rtt 150 --jitter 17.5 "

static void open_scene_is_never_late_or_corrected_on_a_steady_link(void **state)
{
    (void)state;
    static const int round_trips_ms[] = {0, 30, 150, 300}, frame_rates[] = {30, 60, 144};
    for (uint32_t link = 0; link < PRED_COUNT(round_trips_ms); link++) {
        for (uint32_t rate = 0; rate < PRED_COUNT(frame_rates); rate++) {
            for (int seed = 1; seed <= 20; seed++) {
                cJSON *figures = run_bots("--transport sim --scene open --bots 2 --rtt %d --fps %d "
                                          "--seed %d",
                                          round_trips_ms[link], frame_rates[rate], seed);
                expect(figures, "ticks", 958, 962);
                expect(figures, "commands_accepted", 5, INFINITY);
                expect(figures, "late_input_pct", 0, 0);
                expect(figures, "corrections", 0, 0);
                expect(figures, "drawn_error_p99_m", 0, 0.001);
                expect_converged(figures);
                cJSON_Delete(figures);
            }
        }
    }
}

static void arena_corrects_for_known_causes_and_converges(void **state)
{
    (void)state;
    cJSON *figures = run_bots(JITTERY "--bots 6 --seconds 60");
    expect(figures, "corrections", 50, INFINITY);
    expect(cJSON_GetObjectItem(figures, "causes"), "unexplained", 0,
           0.05 * figures_get(figures, "corrections"));
    assert_true(caused_by(figures, PRED_CAUSE_CONTACT) > 0);
    assert_true(caused_by(figures, PRED_CAUSE_SHOVE) > 0);
    assert_true(caused_by(figures, PRED_CAUSE_GRANT) > 0);
    expect(figures, "snaps", 0, 0);
    expect_converged(figures);
    cJSON_Delete(figures);
}

static void what_arrives_is_counted_as_the_bottleneck_counts_it(void **state)
{
    (void)state;
    /* A state and its headers in every tick. */
    cJSON *figures = run_bots("--transport sim --bots 2");
    const double kbps = (figures_get(figures, "down_bytes_per_tick") + 40) * 60 * 8 / 1000;
    expect(figures, "down_kbps", 0.99 * kbps, 1.01 * kbps);
    cJSON_Delete(figures);

    figures = run_bots("--transport sim --bots 2 --bandwidth 10");
    expect(figures, "down_kbps", 1, 10.5);
    cJSON_Delete(figures);
}

static void a_run_can_count_from_the_join(void **state)
{
    (void)state;
    cJSON *figures =
        run_bots("--transport sim --bots 1 --rtt 1000 --warmup 0 --seconds 1 --from-join");
    expect(figures, "ticks", 59, 61);
    cJSON_Delete(figures);
}

static void a_crowd_is_all_in_view_unless_input_is_relayed(void **state)
{
    (void)state;
    cJSON *figures = run_bots("--transport sim --bots 40 --seconds 1");
    expect(figures, "bots_in_view", 40, 40);
    expect(figures, "frames_per_second", 59, 61);
    cJSON_Delete(figures);

    figures = run_bots("--transport sim --bots 11 --seconds 1 --relay");
    expect(figures, "bots_in_view", 3, 3); /* The second yard. */
    cJSON_Delete(figures);
}

static void arena_converges_after_every_kind_of_bad_day(void **state)
{
    (void)state;
    static const char *const days[] = {
        "--loss 5",
        "--loss 20 --delivery datagram",
        "--stall 300/2000",
        "--pause 3300@3000",
        "--pause 12000@2500 --seconds 15",
        "--room-speed 0.9",
        "--start-tick 4294967196",
        "--tick-rate 10",
        "--tick-rate 240 --send-rate 30 --fps 20",
        "--rtt 2500",
        "--loss 100",
        "--lead window",
        "--lead rtt",
        "--relay --bots 20",
        "--rebase",
    };
    for (uint32_t i = 0; i < PRED_COUNT(days); i++) {
        cJSON *figures = run_bots(JITTERY "%s", days[i]);
        expect_converged(figures);
        cJSON_Delete(figures);
    }
}

static void shots_are_judged_where_the_shooter_drew_the_target(void **state)
{
    (void)state;
    cJSON *figures = run_bots(JITTERY "--scene open --send-rate 30 --seconds 120");
    expect(figures, "shots", 300, INFINITY);
    expect(figures, "shots_within_2cm_pct", 99, 100);
    expect(figures, "starved_frames_pct", 0, 1);
    cJSON_Delete(figures);
}

/* About one shot in twelve is at a rider, who is drawn on the shooter's predicted platform. Under
 * one in a hundred is at a kart that is still sliding after a change of driver, and those miss. */
static void shots_at_riders_are_judged_as_drawn_too(void **state)
{
    (void)state;
    cJSON *figures = run_bots(JITTERY "--send-rate 30 --seconds 400");
    expect(figures, "shots", 1000, INFINITY);
    expect(figures, "shots_within_2cm_pct", 98, 100);
    cJSON_Delete(figures);
}

static void delays_are_those_of_the_link(void **state)
{
    (void)state;
    cJSON *figures = run_bots("--transport sim --scene open --rtt 200 --lead window --seconds 30 "
                              "--warmup 20");
    expect(figures, "trip_ticks", 5.99, 6.01);
    expect(figures, "lead_ticks", 8, 10);
    const double wait = figures_get(figures, "lead_ticks") - figures_get(figures, "trip_ticks");
    expect(figures, "wait_ticks", wait - 0.001, wait + 0.001);
    /* The lead, the way down, and one to two sends of interpolation. */
    const double arrival_ms = figures_get(figures, "lead_ticks") * 1000 / 60 + 100;
    expect(figures, "peer_delay_ms", arrival_ms + 10, arrival_ms + 40);
    /* The way down, and at most one send. */
    expect(figures, "state_age_p99_ms", 100, 118);
    cJSON_Delete(figures);
}

static void a_stall_shows_as_late_input_and_a_slow_room_as_fewer_ticks(void **state)
{
    (void)state;
    cJSON *figures = run_bots("--transport sim --lead rtt --stall 500/2000 --room-speed 0.5");
    expect(figures, "late_input_pct", 10, 40);
    expect(figures, "ticks", 956, 964);
    cJSON_Delete(figures);
}

static void a_seed_repeats_exactly(void **state)
{
    (void)state;
    cJSON *runs[3];
    for (int i = 0; i < 3; i++) {
        runs[i] = run_bots(JITTERY "--loss 3 --seed %d", 7 + i / 2);
        cJSON_DeleteItemFromObject(runs[i], "options");
    }
    assert_true(cJSON_Compare(runs[0], runs[1], true));
    assert_false(cJSON_Compare(runs[0], runs[2], true));
    for (int i = 0; i < 3; i++)
        cJSON_Delete(runs[i]);
}

/* A bug that leaves every client a hair out, well within tolerance. */
static void creep(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_BODY);
    for (uint32_t i = 0; i < rows.count; i++)
        ((Body *)rows.data)[i].position.y += 0.0001F;
}

static void describe_with_a_bug(const scene_setup *setup, pred_game *game)
{
    static const pred_system systems[] = {{"creep", creep, PRED_SYSTEM_ROOM_ONLY}};
    open_scene.describe(setup, game);
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);
}

static void bots_that_never_agree_with_the_room_do_not_converge(void **state)
{
    (void)state;
    options chosen;
    pred_error error;
    assert_true(parse_line(&chosen, PROGRAM_BOTS, "--transport sim --seconds 3", &error));
    scene broken = open_scene;
    broken.describe = describe_with_a_bug;
    chosen.scene = &broken;
    cJSON *figures = harness_run(&chosen, NULL, &error);
    expect(figures, "ticks", 200, 300);
    assert_true(cJSON_IsFalse(cJSON_GetObjectItem(figures, "converged")));
    cJSON_Delete(figures);
    options_free(&chosen);
}

int test_bots(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_scene_is_never_late_or_corrected_on_a_steady_link),
        cmocka_unit_test(arena_corrects_for_known_causes_and_converges),
        cmocka_unit_test(what_arrives_is_counted_as_the_bottleneck_counts_it),
        cmocka_unit_test(a_run_can_count_from_the_join),
        cmocka_unit_test(a_crowd_is_all_in_view_unless_input_is_relayed),
        cmocka_unit_test(arena_converges_after_every_kind_of_bad_day),
        cmocka_unit_test(shots_are_judged_where_the_shooter_drew_the_target),
        cmocka_unit_test(shots_at_riders_are_judged_as_drawn_too),
        cmocka_unit_test(delays_are_those_of_the_link),
        cmocka_unit_test(a_stall_shows_as_late_input_and_a_slow_room_as_fewer_ticks),
        cmocka_unit_test(a_seed_repeats_exactly),
        cmocka_unit_test(bots_that_never_agree_with_the_room_do_not_converge),
    };
    return cmocka_run_group_tests_name("bots", tests, NULL, NULL);
}
