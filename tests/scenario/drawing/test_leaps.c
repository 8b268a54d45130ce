/* What did not travel is not drawn travelling, and what is not motion does not run on. */
#include "scenario/drawing/drawing.h"

enum { WORLD_WIDTH_M = 20 };

/* How many of the next frames draw an entity strictly between two places. */
static uint32_t frames_between(rig_client *client, pred_entity entity, float low, float high,
                               uint32_t frames)
{
    uint32_t count = 0;
    for (; frames > 0; frames--, rig_frames(client, 1))
        count += drawn_x(client, entity) > low && drawn_x(client, entity) < high;
    return count;
}

static rig_client *watch_a_stranger(test_rig *rig, float speed_mps)
{
    rig->config.send_rate_hz = 20;
    rig->clients[0].frame_hz = 144;
    rig_client *client = rig_start(rig);
    spawn_mover(rig, STRANGER, 0, 0, speed_mps);
    rig_run(rig, SECOND);
    return client;
}

static void a_body_that_is_further_than_its_velocity_took_it_jumps(void **state)
{
    const float distances_m[] = {3, 300};
    for (uint32_t i = 0; i < PRED_COUNT(distances_m); i++) {
        test_rig *rig = rig_renew(state);
        rig_client *client = watch_a_stranger(rig, 0);
        toy_nudge(rig->room, STRANGER, distances_m[i]);
        assert_int_equal(frames_between(client, STRANGER, 0, distances_m[i], 144), 0);
        assert_near(drawn_x(client, STRANGER), distances_m[i], 0);
    }
}

static void a_fast_body_is_still_drawn_on_its_way(void **state)
{
    speed_range drawn = watch_speed(watch_a_stranger(*state, 300), STRANGER, 144);
    assert_between(drawn.least, 280, 320);
    assert_between(drawn.most, 280, 320);
}

static void carry_the_crate(pred_step *step, rig_side *side)
{
    toy_body *crate = side->client ? NULL : pred_step_write(step, CRATE, TOY_BODY);
    if (crate)
        crate->position = ((const toy_body *)pred_step_read(step, STRANGER, TOY_BODY))->position;
}

static void a_rider_at_rest_on_a_fast_base_is_still_drawn_on_its_way(void **state)
{
    test_rig *rig = *state;
    rig_client *client = watch_a_stranger(rig, 300);
    rig->rule = carry_the_crate;
    spawn_mover(rig, CRATE, 0, 0, 0);
    set_body(rig, CRATE, (toy_body){.rotation.w = 1, .base = STRANGER});
    rig_run(rig, SECOND);
    assert_between(watch_speed(client, CRATE, 144).least, 280, 320);
}

static bool marks_wraps;

static void wrap(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *body = pred_step_write(step, ME, TOY_BODY);
    if (!body || body->position.x < 0.5F * WORLD_WIDTH_M)
        return;
    body->position.x -= WORLD_WIDTH_M;
    if (marks_wraps)
        pred_step_mark(step, ME, TOY_BODY, PRED_MARK_TELEPORT);
}

/* The player walks into the seam, and is shoved on one of the ticks around that. */
static uint32_t frames_astray(test_rig *rig, float shove_m, uint32_t shove_tick)
{
    rig->rule = wrap;
    rig->clients[0].frame_hz = 144;
    rig_client *client = rig_start(rig);
    rig_run(rig, SECOND);
    toy_hold(client, (toy_input){.x = 1});
    while (toy_room_body(rig, ME).position.x < 8.5F)
        rig_frames(client, 1);
    uint32_t astray = 0;
    for (pred_tick end = pred_room_tick(rig->room) + shove_tick; pred_room_tick(rig->room) < end;)
        astray += frames_between(client, ME, -5, 5, 1);
    toy_nudge(rig->room, ME, shove_m);
    assert_ok(pred_room_mark(rig->room, ME, TOY_BODY, PRED_MARK_SHOVE));
    return astray + frames_between(client, ME, -5, 5, 80);
}

static void a_shove_that_moves_a_wrap_never_draws_the_body_across_the_world(void **state)
{
    for (uint32_t way = 0; way < 4; way++) {
        marks_wraps = way % 2;
        for (uint32_t tick = 0; tick < 20; tick++)
            assert_int_equal(frames_astray(rig_renew(state), way / 2 ? 0.3F : -0.3F, tick), 0);
    }
}

static void only_motion_runs_on_when_states_stop(void **state)
{
    test_rig *rig = *state;
    rig_client *client = watch_a_stranger(rig, 10);
    assert_ok(pred_room_set(rig->room, STRANGER, TOY_HEALTH, &(toy_number){100}));
    rig_run_to_tick(rig, 120);
    assert_ok(pred_room_set(rig->room, STRANGER, TOY_HEALTH, &(toy_number){10}));
    rig_run_to_tick(rig, 123);
    float last_x = toy_room_body(rig, STRANGER).position.x;
    client->down.drop_until_ns = INT64_MAX;
    rig_run(rig, SECOND);
    toy_number health;
    assert_ok(pred_client_drawn(client->handle, STRANGER, TOY_HEALTH, &health));
    assert_near(health.value, 10, 0);
    assert_near(drawn_x(client, STRANGER), last_x + 10 * 0.05, 0.001);
}

static void a_correction_with_nothing_to_rerun_slides(void **state)
{
    for (int structural = 0; structural < 2; structural++) {
        test_rig *rig = rig_renew(state);
        rig_set_round_trip(rig, 50 * MS);
        rig->clients[0].frame_hz = 240;
        rig->clients[0].config.input_delay_s = 0.1F;
        rig_client *client = rig_settle(rig);
        toy_nudge(rig->room, ME, 1);
        if (structural)
            assert_ok(pred_room_set(rig->room, ME, TOY_SECRET, &(toy_number){1}));
        assert_between(watch_speed(client, ME, 240).most, 1, 10);
        assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->correction.rerun_ticks, 0);
    }
}

int test_leaps(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_body_that_is_further_than_its_velocity_took_it_jumps),
        RIG_BOTH(a_fast_body_is_still_drawn_on_its_way),
        RIG_BOTH(a_rider_at_rest_on_a_fast_base_is_still_drawn_on_its_way),
        RIG_ORDERED(a_shove_that_moves_a_wrap_never_draws_the_body_across_the_world),
        RIG_DATAGRAM(only_motion_runs_on_when_states_stop),
        RIG_BOTH(a_correction_with_nothing_to_rerun_slides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
