/* How predicted entities are drawn: between ticks, and with corrections hidden. */
#include "scenario/drawing/drawing.h"

enum { FINE_HZ = 240 };

static rig_client *settle_finely(test_rig *rig)
{
    rig->clients[0].frame_hz = FINE_HZ;
    return rig_settle(rig);
}

/* How long, after the next correction, a resting entity takes to be drawn where it is simulated. */
static double closing_time(rig_client *client, pred_entity entity)
{
    await_event(client, PRED_EVENT_CORRECTION);
    uint32_t frames = 0;
    for (; drawn_x(client, entity) != toy_client_body(client, entity).position.x; frames++) {
        assert_true(frames < 2 * FINE_HZ);
        rig_frames(client, 1);
    }
    return (double)frames / FINE_HZ;
}

static double closing_time_of(rig_client *client, pred_entity entity, float error_m)
{
    toy_nudge(client->side.rig->room, entity, error_m);
    return closing_time(client, entity);
}

static void move_on_purpose(test_rig *rig, pred_entity entity, float x_m, pred_mark_kind kind)
{
    toy_nudge(rig->room, entity, x_m);
    assert_ok(pred_room_mark(rig->room, entity, TOY_BODY, kind));
}

static void smoothing_never_changes_what_is_simulated(void **state)
{
    test_rig *rigs[2] = {*state};
    rigs[1] = rig_create(&rigs[0]->game, rigs[0]->delivery);
    rigs[1]->config.hooks = rigs[0]->config.hooks;
    rigs[1]->clients[0].config.tuning.slide_max_s = 0;
    rig_client *clients[2] = {settle_finely(rigs[0]), settle_finely(rigs[1])};
    uint32_t drawn_apart = 0;
    for (uint32_t frame = 0; frame < 2 * FINE_HZ; frame++) {
        for (size_t i = 0; i < 2; i++) {
            toy_hold(clients[i], (toy_input){.x = frame % 100 < 50 ? 1 : -1});
            if (frame % 60 == 0)
                toy_nudge(rigs[i]->room, ME, 0.5F);
            rig_frames(clients[i], 1);
        }
        toy_body bodies[2] = {toy_client_body(clients[0], ME), toy_client_body(clients[1], ME)};
        assert_memory_equal(&bodies[0], &bodies[1], sizeof(toy_body));
        drawn_apart += drawn_x(clients[0], ME) != drawn_x(clients[1], ME);
    }
    assert_true(drawn_apart > FINE_HZ / 2);
    rig_destroy(rigs[1]);
}

static void steady_motion_is_drawn_evenly_while_the_clock_slews(void **state)
{
    test_rig *rig = *state;
    rig_set_round_trip(rig, 160 * MS);
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, STRANGER, 0, 0, TOY_SPEED_MPS);
    toy_hold(client, (toy_input){.x = 1});
    const double rates[] = {59.94, 60, 144};
    for (uint32_t i = 0; i < PRED_COUNT(rates); i++) {
        client->frame_hz = rates[i];
        rig_run(rig, SECOND);
        pred_clock before = rig_clock(client);
        pred_tick room_before = pred_room_tick(rig->room);
        client->up.delay_ns -= 25 * MS;
        for (uint32_t turn = 0; turn < 24; turn++) {
            speed_range drawn =
                watch_speed(client, turn % 2 ? ME : STRANGER, (uint32_t)rates[i] / 2);
            assert_near(drawn.least, TOY_SPEED_MPS, 0.06 * TOY_SPEED_MPS);
            assert_near(drawn.most, TOY_SPEED_MPS, 0.06 * TOY_SPEED_MPS);
        }
        assert_true(rig_clock(client).predicted_at - before.predicted_at <
                    (double)(pred_room_tick(rig->room) - room_before) - 0.25);
    }
}

static void a_small_error_closes_quickly_and_a_large_one_slowly(void **state)
{
    rig_client *client = settle_finely(*state);
    assert_near(closing_time_of(client, ME, 0.06F), 0.105, 0.01);
    assert_near(closing_time_of(client, ME, 1), 0.25, 0.01);
    assert_near(closing_time_of(client, ME, 1.99F), 0.395, 0.01);
}

static void a_second_correction_joins_the_first_without_a_break(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    toy_nudge(rig->room, ME, 1.9F);
    speed_range first = watch_speed(client, ME, 8);
    toy_nudge(rig->room, ME, 1.9F);
    speed_range both = watch_speed(client, ME, FINE_HZ);
    assert_int_equal(rig_stats(client).corrections, 2);
    assert_true(first.least >= 0 && both.least >= 0);
    assert_between(both.most, 10, 20);
    assert_near(drawn_x(client, ME), 3.8, 1e-5);
}

static void a_small_correction_does_not_hurry_a_long_slide(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    toy_nudge(rig->room, ME, 1.99F);
    await_event(client, PRED_EVENT_CORRECTION);
    assert_between(closing_time_of(client, ME, 0.06F), 0.3, 0.35);
}

static void the_facing_slides_too(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    toy_body body = toy_room_body(rig, ME);
    body.rotation = (pred_quat){0, 0.6F, 0, 0.8F};
    set_body(rig, ME, body);
    await_event(client, PRED_EVENT_CORRECTION);
    assert_between(drawn_body(client, ME).rotation.y, 0.001, 0.05);
    rig_run(rig, 100 * MS);
    assert_between(drawn_body(client, ME).rotation.y, 0.2, 0.55);
    rig_run(rig, 300 * MS);
    assert_near(drawn_body(client, ME).rotation.y, 0.6F, 1e-6);
}

static void an_angle_slides_the_short_way_round(void **state)
{
    static const pred_field heading = PRED_FIELD(toy_number, value, PRED_ANGLE);
    test_rig *rig = *state;
    pred_trait traits[TOY_TRAITS];
    pred_field body_fields[2];
    memcpy(traits, rig->game.traits, sizeof traits);
    memcpy(body_fields, traits[TOY_BODY].layout.fields, sizeof body_fields);
    traits[TOY_BODY].layout = (pred_layout){"unturned", body_fields, 2, sizeof(toy_body)};
    traits[TOY_SECRET].layout.fields = &heading;
    rig->game.traits = traits;
    rig_client *client = settle_finely(rig);
    assert_ok(pred_room_set(rig->room, ME, TOY_SECRET, &(toy_number){3}));
    rig_run(rig, SECOND);
    assert_ok(pred_room_set(rig->room, ME, TOY_SECRET, &(toy_number){-3}));
    await_event(client, PRED_EVENT_CORRECTION);
    toy_number drawn;
    for (uint32_t frame = 0; frame < FINE_HZ / 2; frame++, rig_frames(client, 1)) {
        assert_ok(pred_client_drawn(client->handle, ME, TOY_SECRET, &drawn));
        assert_true(cosf(drawn.value) < -0.98F);
        assert_true(frame > 0 || sinf(drawn.value) > 0.1F);
    }
    assert_near(drawn.value, -3, 1e-6);
}

static void an_error_over_two_metres_jumps(void **state)
{
    assert_true(closing_time_of(settle_finely(*state), ME, 2.01F) == 0);
}

static void a_large_error_slides_if_the_entity_is_fast_enough(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    spawn_mover(rig, CRATE, PRED_ROLE_PREDICTED, 0, 30);
    rig_run(rig, SECOND);
    toy_nudge(rig->room, CRATE, 3);
    assert_between(watch_speed(client, CRATE, FINE_HZ).most, 35, 50);
    toy_nudge(rig->room, CRATE, 12.5F);
    assert_near(watch_speed(client, CRATE, FINE_HZ).most / FINE_HZ, 12.5 + 30.0 / FINE_HZ, 0.05);
}

static void a_shove_closes_quickly_at_any_size(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    move_on_purpose(rig, ME, 1.5F, PRED_MARK_SHOVE);
    assert_near(closing_time(client, ME), 0.1, 0.01);
    move_on_purpose(rig, ME, 20, PRED_MARK_SHOVE);
    assert_near(closing_time(client, ME), 0.1, 0.01);
}

static void a_small_correction_does_not_turn_a_long_shove_into_a_jump(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    move_on_purpose(rig, ME, 10, PRED_MARK_SHOVE);
    rig_run(rig, TICKS(2));
    toy_nudge(rig->room, ME, 0.1F);
    assert_between(watch_speed(client, ME, FINE_HZ).most / FINE_HZ, 0.5, 1);
    assert_int_equal(rig_stats(client).corrections, 2);
}

static void a_short_teleport_jumps_even_if_its_first_packet_is_lost(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    client->down.drop_next = rig->delivery == PRED_DATAGRAM;
    move_on_purpose(rig, ME, 1, PRED_MARK_TELEPORT);
    assert_true(closing_time(client, ME) == 0);
    assert_near(drawn_x(client, ME), 1, 1e-6);
}

static void blink(pred_step *step, rig_side *side)
{
    (void)side;
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_USE, it));) {
        toy_tally *tally = pred_step_write(step, ME, TOY_TALLY);
        if (tally->spare)
            continue;
        ((toy_body *)pred_step_write(step, ME, TOY_BODY))->position.x += 1;
        assert_ok(pred_step_mark(step, ME, TOY_BODY, PRED_MARK_TELEPORT));
    }
}

static void set_spare(test_rig *rig, uint32_t spare)
{
    toy_tally tally = toy_room_tally(rig, ME);
    tally.spare = spare;
    assert_ok(pred_room_set(rig->room, ME, TOY_TALLY, &tally));
}

static void a_predicted_teleport_jumps_and_is_no_correction(void **state)
{
    test_rig *rig = *state;
    rig->rule = blink;
    rig_client *client = settle_finely(rig);
    toy_command(client, TOY_USE, 0);
    assert_near(watch_speed(client, ME, FINE_HZ).most / FINE_HZ, 1, 1e-5);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void a_predicted_teleport_ends_a_slide(void **state)
{
    test_rig *rig = *state;
    rig->rule = blink;
    rig_client *client = settle_finely(rig);
    toy_nudge(rig->room, ME, 1.5F);
    await_event(client, PRED_EVENT_CORRECTION);
    toy_command(client, TOY_USE, 0);
    rig_run(rig, TICKS(2));
    assert_true(drawn_x(client, ME) == 2.5F);
}

static void a_teleport_that_first_happens_in_a_rerun_jumps(void **state)
{
    test_rig *rig = *state;
    rig->rule = blink;
    rig_client *client = settle_finely(rig);
    set_spare(rig, 1);
    rig_run(rig, SECOND);
    set_spare(rig, 0);
    toy_command(client, TOY_USE, 0);
    assert_near(watch_speed(client, ME, FINE_HZ).most / FINE_HZ, 1, 1e-5);
}

static void a_correction_between_two_predicted_teleports_still_slides(void **state)
{
    test_rig *rig = *state;
    rig->rule = blink;
    rig_client *client = settle_finely(rig);
    toy_nudge(rig->room, ME, 1);
    toy_command(client, TOY_USE, 0);
    rig_run(rig, TICKS(1));
    toy_command(client, TOY_USE, 0);
    assert_near(closing_time(client, ME), 0.25, 0.01);
}

static void an_entity_sets_its_own_distance_travel_time_and_longest_slide(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    spawn_mover(rig, CRATE, PRED_ROLE_PREDICTED, 0, 0);
    rig_run(rig, SECOND);
    pred_tuning tuning = client->config.tuning;
    tuning.jump_distance_m = 5;
    tuning.slide_max_s = 1.1F;
    assert_ok(pred_client_tune(client->handle, ME, &tuning));
    assert_near(closing_time_of(client, ME, 4), 0.9, 0.01);
    assert_true(closing_time_of(client, CRATE, 4) == 0);

    tuning.jump_travel_s = 2;
    assert_ok(pred_client_tune(client->handle, ME, &tuning));
    toy_hold(client, (toy_input){.z = 1});
    rig_run(rig, SECOND);
    assert_near(closing_time_of(client, ME, 11), 1.1, 0.01);
    assert_true(closing_time_of(client, ME, 13) == 0);
}

static void a_position_that_was_not_a_number_is_drawn_again_once_it_is(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_finely(rig);
    toy_body body = toy_room_body(rig, ME);
    toy_nudge(rig->room, ME, NAN);
    rig_run(rig, SECOND);
    set_body(rig, ME, body);
    assert_true(closing_time(client, ME) == 0);
}

static void wrong_tuning_is_refused_by_name(void **state)
{
    rig_client *client = rig_settle(*state);
    pred_tuning tuning = client->config.tuning;
    assert_int_equal(pred_client_tune(NULL, ME, &tuning), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_tune(client->handle, ME, NULL), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_tune(client->handle, NOBODY, &tuning), PRED_ERROR_NOT_FOUND);
    tuning.slide_max_s = NAN;
    assert_int_equal(pred_client_tune(client->handle, ME, &tuning), PRED_ERROR_SETTING);
    assert_contains(pred_client_error(client->handle), "slide_max_s");
}

int test_smoothing(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(smoothing_never_changes_what_is_simulated),
        RIG_BOTH(steady_motion_is_drawn_evenly_while_the_clock_slews),
        RIG_BOTH(a_small_error_closes_quickly_and_a_large_one_slowly),
        RIG_BOTH(a_second_correction_joins_the_first_without_a_break),
        RIG_BOTH(a_small_correction_does_not_hurry_a_long_slide),
        RIG_BOTH(the_facing_slides_too),
        RIG_ORDERED(an_angle_slides_the_short_way_round),
        RIG_BOTH(an_error_over_two_metres_jumps),
        RIG_BOTH(a_large_error_slides_if_the_entity_is_fast_enough),
        RIG_BOTH(a_shove_closes_quickly_at_any_size),
        RIG_BOTH(a_small_correction_does_not_turn_a_long_shove_into_a_jump),
        RIG_BOTH(a_short_teleport_jumps_even_if_its_first_packet_is_lost),
        RIG_BOTH(a_predicted_teleport_jumps_and_is_no_correction),
        RIG_BOTH(a_predicted_teleport_ends_a_slide),
        RIG_BOTH(a_teleport_that_first_happens_in_a_rerun_jumps),
        RIG_BOTH(a_correction_between_two_predicted_teleports_still_slides),
        RIG_BOTH(an_entity_sets_its_own_distance_travel_time_and_longest_slide),
        RIG_BOTH(a_position_that_was_not_a_number_is_drawn_again_once_it_is),
        RIG_ORDERED(wrong_tuning_is_refused_by_name),
    };
    return cmocka_run_group_tests_name("smoothing", tests, NULL, NULL);
}
