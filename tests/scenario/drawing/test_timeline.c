/* How everything else is drawn, and entities that change from one way to the other. */
#include "scenario/drawing/drawing.h"

enum { SPEED_MPS = 6 };

/* With a stranger that moves 0.1 m a tick. */
static rig_client *settle_with_stranger(test_rig *rig)
{
    rig_client *client = rig_start(rig);
    spawn_mover(rig, STRANGER, 0, 0, SPEED_MPS);
    rig_run(rig, 4 * SECOND);
    rig_forget(rig);
    return client;
}

/* How far the drawn stranger is behind the room's, less the trip down. */
static double delay_s(const rig_client *client)
{
    double now_s = (double)client->side.rig->now_ns * 1e-9;
    return now_s - drawn_x(client, STRANGER) / SPEED_MPS - (double)client->down.delay_ns * 1e-9;
}

static void others_are_drawn_between_states_one_send_interval_behind(void **state)
{
    test_rig *rig = *state;
    rig->config.send_rate_hz = 20;
    rig_client *client = settle_with_stranger(rig);
    for (uint32_t frame = 0; frame < 60; frame++) {
        rig_frames(client, 1);
        assert_between(delay_s(client), 0.05, 0.06);
        assert_near(drawn_x(client, STRANGER), rig_clock(client).interpolated_at / 10, 1e-3);
    }
    assert_int_equal(rig_stats(client).starved_frames, 0);
}

static void the_delay_covers_the_spread_of_the_connection(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].down.jitter_ns = 60 * MS;
    rig_client *client = settle_with_stranger(rig);
    assert_true(watch_speed(client, STRANGER, 600).least > 0);
    assert_between(delay_s(client), 0.05, 0.1);
    assert_between(rig_stats(client).starved_frames, 0, 6);
}

static void the_delay_is_200_ms_at_most(void **state)
{
    test_rig *rig = *state;
    rig->config.send_rate_hz = 3;
    rig_client *client = settle_with_stranger(rig);
    rig_run(rig, 8 * SECOND);
    assert_near(rig_stats(client).interpolation_delay_s, 0.2, 0.005);
    assert_true(watch_speed(client, STRANGER, 120).least >= 0);
}

static void a_least_delay_can_be_set(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig_client *client = settle_with_stranger(rig);
    rig_frames(client, 1);
    assert_near(delay_s(client), 0.15, 0.005);
}

static void tune_flags(rig_client *client, pred_entity entity, uint32_t flags)
{
    pred_tuning tuning = client->config.tuning;
    tuning.flags = flags;
    assert_ok(pred_client_tune(client->handle, entity, &tuning));
}

static void an_entity_can_opt_out_of_interpolation(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig_client *client = settle_with_stranger(rig);
    float before = drawn_x(client, STRANGER);
    tune_flags(client, STRANGER, PRED_TUNING_UNINTERPOLATED);
    assert_near(drawn_x(client, STRANGER), before, 1e-4);
    rig_run(rig, SECOND);
    toy_body drawn = drawn_body(client, STRANGER);
    assert_memory_equal(&drawn, pred_client_received(client->handle, STRANGER, TOY_BODY),
                        sizeof drawn);
    assert_ok(pred_room_despawn(rig->room, STRANGER));
    pred_tick gone = pred_room_tick(rig->room) + 1;
    await_event(client, PRED_EVENT_VANISHED);
    assert_int_equal(rig_clock(client).state_tick, gone);
}

static void entities_appear_and_vanish_on_the_interpolated_timeline(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, STRANGER, 0, 0, 0);
    pred_tick born = pred_room_tick(rig->room) + 1;
    rig_run(rig, 100 * MS);
    assert_ok(pred_client_set_pointer(client->handle, STRANGER, rig));
    assert_false(is_drawn(client, STRANGER));
    await_event(client, PRED_EVENT_APPEARED);
    assert_between(rig_clock(client).interpolated_at, born, born + 1);
    assert_true(is_drawn(client, STRANGER));

    assert_ok(pred_room_despawn(rig->room, STRANGER));
    pred_tick gone = pred_room_tick(rig->room) + 1;
    while (rig_clock(client).interpolated_at < (double)gone) {
        assert_true(is_drawn(client, STRANGER));
        rig_frames(client, 1);
    }
    assert_false(is_drawn(client, STRANGER));
    const pred_event_kind kinds[] = {PRED_EVENT_APPEARED, PRED_EVENT_VANISHED,
                                     PRED_EVENT_FORGOTTEN};
    assert_int_equal(client->event_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(client->events[i].kind, kinds[i]);
        assert_int_equal(client->events[i].entity, STRANGER);
        assert_ptr_equal(client->events[i].pointer, rig);
    }
}

static void a_stale_entity_id_gets_an_error(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_stranger(rig);
    pred_client *handle = client->handle;
    assert_ok(pred_room_despawn(rig->room, STRANGER));
    await_event(client, PRED_EVENT_FORGOTTEN);
    toy_body body;
    assert_int_equal(pred_client_drawn(handle, STRANGER, TOY_BODY, &body), PRED_ERROR_NOT_FOUND);
    assert_int_equal(pred_client_command(handle, TOY_USE, STRANGER, NULL, NULL),
                     PRED_ERROR_NOT_FOUND);
    assert_int_equal(pred_client_set_pointer(handle, STRANGER, rig), PRED_ERROR_NOT_FOUND);
    assert_contains(pred_client_error(handle), "entity 12");
    assert_null(pred_client_pointer(handle, STRANGER));
    assert_null(pred_client_simulated(handle, STRANGER, TOY_BODY));
    assert_false(pred_client_is_predicted(handle, STRANGER));
}

static void drawing_refuses_wrong_arguments(void **state)
{
    pred_client *handle = rig_settle(*state)->handle;
    toy_body body;
    pred_entity entity;
    assert_int_equal(pred_client_drawn(NULL, ME, TOY_BODY, &body), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_drawn(handle, ME, TOY_BODY, NULL), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_drawn(handle, ME, TOY_TRAITS, &body), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_drawn(handle, ME, TOY_SECRET, &body), PRED_ERROR_NOT_FOUND);
    assert_int_equal(pred_client_drawn_rows(NULL, TOY_BODY, &entity, NULL, 1), 0);
    assert_int_equal(pred_client_drawn_rows(handle, TOY_BODY, NULL, NULL, 1), 0);
    assert_int_equal(pred_client_drawn_rows(handle, TOY_TRAITS, &entity, NULL, 1), 0);
    assert_int_equal(pred_client_set_pointer(NULL, ME, NULL), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_set_predicting(NULL, true), PRED_ERROR_ARGUMENT);
    assert_null(pred_client_pointer(NULL, ME));
}

static void drawn_rows_list_who_has_a_trait(void **state)
{
    pred_client *handle = settle_with_stranger(*state)->handle;
    pred_entity entities[3];
    toy_body bodies[3];
    toy_number health;
    assert_int_equal(pred_client_drawn_rows(handle, TOY_BODY, entities, bodies, 3), 2);
    assert_true(entities[0] == ME && entities[1] == STRANGER);
    assert_ok(pred_client_drawn(handle, STRANGER, TOY_BODY, &bodies[2]));
    assert_memory_equal(&bodies[1], &bodies[2], sizeof(toy_body));
    assert_int_equal(pred_client_drawn_rows(handle, TOY_HEALTH, entities, &health, 3), 1);
    assert_true(health.value == 100);
    assert_int_equal(pred_client_drawn_rows(handle, TOY_TALLY, entities, NULL, 3), 1);
    assert_int_equal(pred_client_drawn_rows(handle, PRED_WHOLE_ENTITY, entities, NULL, 1), 1);
}

static void a_starved_timeline_extrapolates_briefly_then_holds(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_stranger(rig);
    client->down.hold_until_ns = rig->now_ns + 500 * MS;
    assert_true(watch_speed(client, STRANGER, 15).least >= 0);
    const toy_body *newest = pred_client_received(client->handle, STRANGER, TOY_BODY);
    assert_near(drawn_x(client, STRANGER) - newest->position.x, 0.05 * SPEED_MPS, 1e-3);
    assert_true(watch_speed(client, STRANGER, 10).most == 0);
    assert_true(watch_speed(client, STRANGER, 120).least >= 0);
    assert_between(delay_s(client), 0, 0.2);
    assert_between(rig_stats(client).starved_frames, 20, 32);
}

static void interpolation_recovers_from_one_frame_a_second(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_stranger(rig);
    client->frame_hz = 1;
    rig_frames(client, 5);
    client->frame_hz = 60;
    rig_frames(client, 60);
    rig_forget(rig);
    speed_range drawn = watch_speed(client, STRANGER, 120);
    assert_near(drawn.least, SPEED_MPS, 0.06 * SPEED_MPS);
    assert_near(drawn.most, SPEED_MPS, 0.06 * SPEED_MPS);
    assert_int_equal(rig_stats(client).starved_frames, 0);
}

static void an_interpolated_teleport_is_never_drawn_on_the_way(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 240;
    rig->clients[0].config.min_interpolation_s = 0.1F;
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, STRANGER, 0, 0, 0);
    rig_run(rig, SECOND);
    for (uint32_t frame = 0; frame < 120; frame++, rig_frames(client, 1)) {
        if (frame < 24 && frame % 8 == 0) {
            toy_nudge(rig->room, STRANGER, 1);
            assert_ok(pred_room_mark(rig->room, STRANGER, TOY_BODY, PRED_MARK_TELEPORT));
        }
        assert_true(drawn_x(client, STRANGER) == floorf(drawn_x(client, STRANGER)));
    }
    assert_true(drawn_x(client, STRANGER) == 3);
}

/* The stranger has the highest id, so it is the last row. */
static bool name_the_stranger_every_third_tick(letter *sent, void *user)
{
    (void)user;
    sent->state.omitted = PRED_OMITTED_UNKNOWN;
    if (sent->state.tick % 3) {
        pred_column *columns =
            letter_keep(sent, sent->state.columns, sent->state.column_count * sizeof(pred_column));
        columns[TOY_BODY].count--;
        sent->state.columns = columns;
        sent->state.role_count--;
    }
    return true;
}

static void a_teleport_long_ago_does_not_stop_interpolation(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 144;
    rig_client *client = settle_with_stranger(rig);
    for (uint32_t turn = 0; turn < 2; turn++) {
        assert_ok(pred_room_mark(rig->room, STRANGER, TOY_BODY, PRED_MARK_TELEPORT));
        assert_true(watch_speed(client, STRANGER, 72).least == 0);
        assert_near(watch_speed(client, STRANGER, 144).least, SPEED_MPS, 0.4);
    }
}

static void an_entity_that_states_leave_out_is_interpolated_across_them(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.1F;
    rig->clients[0].down.edit = name_the_stranger_every_third_tick;
    speed_range drawn = watch_speed(settle_with_stranger(rig), STRANGER, 60);
    assert_near(drawn.least, SPEED_MPS, 0.1);
    assert_near(drawn.most, SPEED_MPS, 0.1);
}

static void prediction_can_start_late(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_start(rig);
    assert_ok(pred_client_set_predicting(client->handle, false));
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, 2 * SECOND);
    assert_false(pred_client_is_predicted(client->handle, ME));
    assert_between(toy_room_body(rig, ME).position.x - drawn_x(client, ME), 0.2, 0.7);
    assert_ok(pred_client_set_predicting(client->handle, true));
    rig_run(rig, SECOND);
    assert_true(pred_client_is_predicted(client->handle, ME));
    assert_true(drawn_x(client, ME) > toy_room_body(rig, ME).position.x);
    assert_int_equal(rig_stats(client).corrections, 0);
}

/* At 300 ms the two timelines are over 2 m apart, which would jump if it were an error. */
static void a_switch_between_predicted_and_interpolated_is_continuous(void **state)
{
    test_rig *rig = *state;
    rig_set_round_trip(rig, 300 * MS);
    rig->clients[0].config.tuning.jump_travel_s = 0;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1, .sprint = true});
    rig_run(rig, SECOND);
    for (uint32_t turn = 0; turn < 6; turn++) {
        bool on = turn % 2;
        if (turn < 2)
            assert_ok(pred_client_set_predicting(client->handle, on));
        else if (turn < 4)
            tune_flags(client, ME, on ? 0 : PRED_TUNING_UNPREDICTED);
        else
            assert_ok(pred_room_set_role(
                rig->room, &(pred_role){ME, client->player, on ? 0 : PRED_ROLE_UNPREDICTED}));
        speed_range drawn = watch_speed(client, ME, 60);
        assert_int_equal(pred_client_is_predicted(client->handle, ME), on);
        assert_between(drawn.least / 60, -0.2, 0.21);
        assert_between(drawn.most / 60, 0.19, 0.6);
    }
    assert_int_equal(rig_count(client, PRED_EVENT_VANISHED), 0);
    assert_int_equal(rig_stats(client).mispredictions, 0);
}

/* Those that are gone linger until the timeline passes them, so the client runs out of places. */
static void a_world_that_is_replaced_on_every_tick_is_drawn_once_it_rests(void **state)
{
    enum { BATCH = 70, BATCHES = 12, FIRST = 1000 };
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.2F;
    rig_client *client = rig_settle(rig);
    for (pred_entity entity = FIRST; entity < FIRST + BATCH * BATCHES; entity++) {
        if ((entity - FIRST) % BATCH == 0)
            rig_run(rig, TICKS(1));
        pred_room_despawn(rig->room, entity - BATCH);
        spawn_mover(rig, entity, entity % 2 ? PRED_ROLE_PREDICTED : 0, 0, 0);
    }
    rig_run(rig, SECOND);
    pred_entity drawn[2 * BATCH];
    assert_int_equal(pred_client_drawn_rows(client->handle, TOY_BODY, drawn, NULL, 2 * BATCH),
                     BATCH + 1);
    assert_int_equal(
        rig_count(client, PRED_EVENT_APPEARED) - rig_count(client, PRED_EVENT_VANISHED), BATCH);
    float before = drawn_x(client, drawn[BATCH]);
    toy_nudge(rig->room, drawn[BATCH], 1);
    await_event(client, PRED_EVENT_CORRECTION);
    assert_between(drawn_x(client, drawn[BATCH]) - before, 0.01, 0.5);
    assert_true(toy_client_body(client, drawn[BATCH]).position.x == 1);
}

static void leaving_makes_every_entity_vanish_and_be_forgotten(void **state)
{
    rig_client *client = settle_with_stranger(*state);
    assert_ok(pred_client_leave(client->handle, PRED_LEAVE_CLOSED, NULL));
    rig_frames(client, 1);
    assert_int_equal(rig_count(client, PRED_EVENT_VANISHED), 2);
    assert_int_equal(rig_count(client, PRED_EVENT_FORGOTTEN), 2);
    assert_false(is_drawn(client, ME));
}

int test_timeline(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(others_are_drawn_between_states_one_send_interval_behind),
        RIG_BOTH(the_delay_covers_the_spread_of_the_connection),
        RIG_BOTH(the_delay_is_200_ms_at_most),
        RIG_BOTH(a_least_delay_can_be_set),
        RIG_BOTH(an_entity_can_opt_out_of_interpolation),
        RIG_BOTH(entities_appear_and_vanish_on_the_interpolated_timeline),
        RIG_ORDERED(a_stale_entity_id_gets_an_error),
        RIG_ORDERED(drawing_refuses_wrong_arguments),
        RIG_ORDERED(drawn_rows_list_who_has_a_trait),
        RIG_BOTH(a_starved_timeline_extrapolates_briefly_then_holds),
        RIG_BOTH(interpolation_recovers_from_one_frame_a_second),
        RIG_BOTH(an_interpolated_teleport_is_never_drawn_on_the_way),
        RIG_BOTH(a_teleport_long_ago_does_not_stop_interpolation),
        RIG_BOTH(an_entity_that_states_leave_out_is_interpolated_across_them),
        RIG_BOTH(prediction_can_start_late),
        RIG_BOTH(a_switch_between_predicted_and_interpolated_is_continuous),
        RIG_BOTH(a_world_that_is_replaced_on_every_tick_is_drawn_once_it_rests),
        RIG_BOTH(leaving_makes_every_entity_vanish_and_be_forgotten),
    };
    return cmocka_run_group_tests_name("timeline", tests, NULL, NULL);
}
