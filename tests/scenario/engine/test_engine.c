/* The engine example: its own server, packets and loop, with pred_client alone. */
#include "engine/game.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { NEAR_WRAP = 65536 - 200 };

static game *start(game_plan plan)
{
    pred_error error;
    game *played = game_create(plan, &error);
    assert_non_null(played);
    return played;
}

static void expect_corrections(const game *played, uint64_t count)
{
    const game_plan *plan = &played->plan;
    const pred_stats stats = game_stats(played);
    if (stats.corrections != count || stats.snaps)
        fail_msg("stage %d, %.0f frames a second, %u ms: %d corrections and %d snaps, not %d",
                 plan->stage, plan->frames_per_s, plan->round_trip_ms, (int)stats.corrections,
                 (int)stats.snaps, (int)count);
}

/* Every stage, with frames slower and faster than the steps, on short and long lines. The step
 * numbers wrap in the fourth second. */
static void for_each_plan(void (*check)(game *played))
{
    static const double rates[] = {30, 47, 60, 144};
    static const uint32_t trips[] = {0, 30, 150, 300};
    for (stage each = 0; each < STAGE_COUNT; each++) {
        for (uint32_t i = 0; i < PRED_COUNT(rates) * PRED_COUNT(trips); i++) {
            game *played = start((game_plan){each, NEAR_WRAP, rates[i % 4], trips[i / 4], 0});
            check(played);
            game_destroy(played);
        }
    }
}

static void play_quietly(game *played)
{
    game_run(played, 10000);
    expect_corrections(played, 0);
    assert_in_range(played->server.step, 300, 450);
    assert_true(played->server.newest_dash >= 5);
    assert_true(game_stats(played).suppressed > 250);
}

static void undisturbed_play_makes_no_correction(void **state)
{
    (void)state;
    for_each_plan(play_quietly);
}

static void knock_often(game *played)
{
    game_run(played, 2000);
    for (uint64_t knocks = 1; knocks <= 12; knocks++) {
        server_knock_player(&played->server);
        game_run(played, 437);
        expect_corrections(played, knocks);
    }
}

static void each_disturbance_corrects_once(void **state)
{
    (void)state;
    for_each_plan(knock_often);
}

static void knock_at_the_wrap(game *played)
{
    while (played->server.step >= NEAR_WRAP && played->server.step < 65533)
        game_run(played, 1);
    server_knock_player(&played->server);
    game_run(played, 2000);
    expect_corrections(played, 1);
}

static void a_rerun_across_the_wrap_corrects_once(void **state)
{
    (void)state;
    for_each_plan(knock_at_the_wrap);
}

/* The server takes the energy at the last moment, when the client has dashed already. */
static void spoil_a_dash(game *played)
{
    const server *room = &played->server;
    while (played->glue.dash_id < 3)
        game_run(played, 1);
    while (room->stage != STAGE_SEQUENCE && !room->orders[(room->step + 1) % HELD_STEPS].has_dash)
        game_run(played, 1);
    server_drain_player(&played->server);
    game_run(played, 1200);

    const bool answers = played->plan.stage == STAGE_REPORTS;
    pred_verdict verdict;
    assert_int_equal(pred_client_verdict(played->glue.client, 0, 0, &verdict), PRED_OK);
    assert_int_equal(verdict.command, 3);
    assert_int_equal(verdict.outcome, answers ? PRED_REFUSED : PRED_ACCEPTED);
    expect_corrections(played, 1);
}

static void only_a_server_with_verdicts_can_say_that_a_dash_failed(void **state)
{
    (void)state;
    for_each_plan(spoil_a_dash);
}

static void the_millisecond_clock_wraps_and_the_guard_is_drawn_smoothly(void **state)
{
    (void)state;
    for (stage each = 0; each < STAGE_COUNT; each++) {
        game *played = start((game_plan){each, 0, 100, 100, 0});
        game_run(played, 63000);
        for (int frame = 0; frame < 500; frame++) {
            const float before = played->drawn.motions[0].position[1];
            game_run(played, 10);
            const float drawn = played->drawn.motions[0].position[1];
            assert_int_equal(played->drawn.ids[0], played->server.world.ids[GUARD_SLOT]);
            assert_true(drawn != before && fabsf(drawn - before) < 0.04F);
            assert_true(fabsf(drawn - played->server.world.motions[GUARD_SLOT].position[1]) < 0.4F);
        }
        expect_corrections(played, 0);
        game_destroy(played);
    }
}

static void arrival_reports_shorten_the_lead(void **state)
{
    (void)state;
    game *guessing = start((game_plan){STAGE_CLOCK, 0, 144, 100, 0});
    game *told = start((game_plan){STAGE_REPORTS, 0, 144, 100, 0});
    game_run(guessing, 10000);
    game_run(told, 10000);
    assert_true(game_stats(told).lead_ticks < game_stats(guessing).lead_ticks - 0.5);
    game_destroy(guessing);
    game_destroy(told);
}

static void a_server_that_repeats_input_hides_a_long_frame(void **state)
{
    (void)state;
    game *played = start((game_plan){STAGE_REPORTS, 0, 60, 100, 0});
    game_run(played, 5000);
    played->frozen = true;
    game_run(played, 150);
    played->frozen = false;
    game_run(played, 2000);
    expect_corrections(played, 0);
    assert_in_range(game_stats(played).filled_ticks, 6, 12);
    game_destroy(played);
}

static void play_recovers_from_loss_and_a_long_frame(void **state)
{
    (void)state;
    for (stage each = 0; each < STAGE_COUNT; each++) {
        game *played = start((game_plan){each, NEAR_WRAP, 60, 100, 5});
        game_run(played, 3000);
        played->frozen = true;
        game_run(played, 400);
        played->frozen = false;
        played->plan.lose_every = 0;
        game_run(played, 2000);
        const pred_stats before = game_stats(played);
        game_run(played, 5000);
        expect_corrections(played, before.corrections);
        assert_true(game_stats(played).suppressed > before.suppressed + 250);
        game_destroy(played);
    }
}

static void stale_doubled_and_far_off_packets_change_nothing(void **state)
{
    (void)state;
    for (stage each = 0; each < STAGE_COUNT; each++) {
        game *played = start((game_plan){each, NEAR_WRAP, 1000, 0, 0});
        game_run(played, 3000);
        while (played->line[played->now_ms % LINE_MS].down.time_ms != played->now_ms)
            game_run(played, 1);
        static const int shifts[] = {0, -5, 30000};
        for (uint32_t i = 0; i < PRED_COUNT(shifts); i++) {
            server_packet packet = played->line[played->now_ms % LINE_MS].down;
            packet.step = (uint16_t)(packet.step + shifts[i]);
            packet.time_ms = (uint16_t)(packet.time_ms + shifts[i]);
            packet.motions[PLAYER_SLOT].position[0] += 100;
            assert_int_equal(glue_receive(&played->glue, &packet, played->now_ms * 1000000),
                             PRED_ERROR_MESSAGE);
        }
        assert_int_equal(game_stats(played).traffic.drops[PRED_DROP_OLD], 2);
        assert_true(game_stats(played).traffic.drops[PRED_DROP_FAR] >= 1);
        game_run(played, 2000);
        expect_corrections(played, 0);
        game_destroy(played);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undisturbed_play_makes_no_correction),
        cmocka_unit_test(each_disturbance_corrects_once),
        cmocka_unit_test(a_rerun_across_the_wrap_corrects_once),
        cmocka_unit_test(only_a_server_with_verdicts_can_say_that_a_dash_failed),
        cmocka_unit_test(the_millisecond_clock_wraps_and_the_guard_is_drawn_smoothly),
        cmocka_unit_test(arrival_reports_shorten_the_lead),
        cmocka_unit_test(a_server_that_repeats_input_hides_a_long_frame),
        cmocka_unit_test(play_recovers_from_loss_and_a_long_frame),
        cmocka_unit_test(stale_doubled_and_far_off_packets_change_nothing),
    };
    return cmocka_run_group_tests_name("engine", tests, NULL, NULL) != 0;
}
