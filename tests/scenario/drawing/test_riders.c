/* Riding a platform or a kart, and control that changes hands. */
#include "scenario/drawing/drawing.h"

enum { KART = CRATE, KART_SPEED_MPS = 12 };

/* Riders move by their base's velocity, and the platform turns round every two seconds. */
static void carry(pred_step *step, rig_side *side)
{
    (void)side;
    pred_rows rows = pred_step_rows(step, TOY_BODY);
    for (toy_body *rider = rows.data; rider < (toy_body *)rows.data + rows.count; rider++) {
        const toy_body *base = pred_step_read(step, rider->base, TOY_BODY);
        if (base)
            rider->position.x += base->velocity.x * pred_step_delta(step);
    }
    toy_body *platform = pred_step_write(step, PLATFORM, TOY_BODY);
    if (platform && pred_step_tick(step) % 120 == 0)
        platform->velocity.x = -platform->velocity.x;
}

static void put_on(test_rig *rig, pred_entity rider, pred_entity base)
{
    toy_body body = toy_room_body(rig, rider);
    body.base = base;
    set_body(rig, rider, body);
}

/* The rider stands at the platform's x. Returns a second after the platform has turned. */
static rig_client *ride(test_rig *rig, pred_entity rider, uint32_t platform_flags)
{
    rig->rule = carry;
    rig->config.send_rate_hz = 30;
    rig->clients[0].frame_hz = 144;
    rig_client *client = rig_start(rig);
    spawn_mover(rig, PLATFORM, platform_flags, 0, 2);
    spawn_mover(rig, STRANGER, 0, 0, 0);
    put_on(rig, rider, PLATFORM);
    rig_run(rig, 3 * SECOND);
    rig_forget(rig);
    return client;
}

/* The furthest that a rider is drawn from its spot in the next frames. */
static float wander(rig_client *client, pred_entity rider, uint32_t frames)
{
    float most = 0;
    for (; frames > 0; frames--, rig_frames(client, 1))
        most = fmaxf(most, fabsf(drawn_x(client, rider) - drawn_x(client, PLATFORM)));
    return most;
}

static void riding_a_predicted_platform_is_exact(void **state)
{
    rig_client *client = ride(*state, ME, PRED_ROLE_PREDICTED);
    assert_between(wander(client, ME, 600), 0, 0.01);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void an_interpolated_rider_is_drawn_on_its_predicted_base(void **state)
{
    assert_between(wander(ride(*state, STRANGER, PRED_ROLE_PREDICTED), STRANGER, 600), 0, 0.01);
}

static void an_interpolated_rider_slides_off_and_on(void **state)
{
    test_rig *rig = *state;
    rig_client *client = ride(rig, STRANGER, PRED_ROLE_PREDICTED);
    for (uint32_t turn = 0; turn < 2; turn++) {
        put_on(rig, STRANGER, turn ? PLATFORM : 0);
        speed_range drawn = watch_speed(client, STRANGER, 144);
        assert_between(drawn.least, -4, 4);
        assert_between(drawn.most, -4, 4);
        assert_true(turn || drawn_x(client, STRANGER) == toy_room_body(rig, STRANGER).position.x);
    }
}

static void a_predicted_rider_is_drawn_on_its_interpolated_base(void **state)
{
    rig_client *client = ride(*state, ME, 0);
    assert_between(wander(client, ME, 130), 0, 0.01);
    assert_int_equal(rig_stats(client).corrections, 0);
    /* The turn is a surprise, and is corrected. */
    assert_between(wander(client, ME, 144), 0, 0.25);
    assert_between(wander(client, ME, 100), 0, 0.01);
}

static void riders_stay_on_a_base_that_changes_timeline(void **state)
{
    test_rig *rig = *state;
    rig_client *client = ride(rig, STRANGER, PRED_ROLE_PREDICTED);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){.entity = PLATFORM}));
    assert_between(wander(client, STRANGER, 144), 0, 0.01);
    assert_false(pred_client_is_predicted(client->handle, PLATFORM));
    assert_ok(pred_room_set_role(rig->room, &(pred_role){PLATFORM, 0, PRED_ROLE_PREDICTED}));
    assert_between(wander(client, STRANGER, 144), 0, 0.01);
}

static void a_rider_whose_base_is_unknown_is_drawn_where_it_is(void **state)
{
    test_rig *rig = *state;
    rig_client *client = ride(rig, ME, 0);
    put_on(rig, STRANGER, PLATFORM);
    assert_ok(pred_room_despawn(rig->room, PLATFORM));
    rig_run(rig, SECOND);
    assert_true(drawn_x(client, ME) == toy_room_body(rig, ME).position.x);
    assert_true(drawn_x(client, STRANGER) == toy_room_body(rig, STRANGER).position.x);
}

/* Using the kart boards it, or leaves it. Its driver's stick drives it. */
static void drive(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *kart = pred_step_write(step, KART, TOY_BODY);
    toy_body *me = pred_step_write(step, ME, TOY_BODY);
    if (!kart || !me)
        return;
    kart->velocity.x = ((const toy_input *)pred_step_input(step, KART))->x * KART_SPEED_MPS;
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_USE, it));) {
        if (!me->base && fabsf(me->position.x - kart->position.x) > 1) {
            pred_step_refuse(step, it, PRED_REASON_GAME);
            continue;
        }
        me->base = me->base ? 0 : KART;
        assert_ok(pred_step_set_role(step, me->base ? &(pred_role){KART, it->player, 0}
                                                    : &(pred_role){KART, 0, PRED_ROLE_PREDICTED}));
    }
    if (me->base)
        me->position = kart->position;
}

static rig_client *stand_by_kart(test_rig *rig)
{
    rig->rule = drive;
    rig_start(rig);
    spawn_mover(rig, KART, PRED_ROLE_PREDICTED, 10, 0);
    rig_run(rig, 2 * SECOND);
    rig_forget(rig);
    return rig->clients;
}

static uint32_t controlled(rig_client *client)
{
    pred_entity entities[4];
    return pred_client_controlled(client->handle, entities, 4);
}

static void boarding_driving_and_leaving_a_kart_correct_nothing(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stand_by_kart(rig);
    toy_command(client, TOY_USE, 0);
    rig_frames(client, 2);
    assert_int_equal(controlled(client), 2);
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    assert_near(drawn_x(client, KART), KART_SPEED_MPS, 0.6);
    assert_true(drawn_x(client, ME) == drawn_x(client, KART));
    toy_command(client, TOY_USE, 0);
    rig_run(rig, SECOND);
    assert_int_equal(controlled(client), 1);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void a_correction_before_boarding_rewinds_the_seat_and_boards_again(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stand_by_kart(rig);
    toy_command(client, TOY_USE, 0);
    pred_tick boards = rig_clock(client).tick + 1;
    rig_run_to_tick(rig, boards - 4);
    toy_nudge(rig->room, ME, 0.5F);
    await_event(client, PRED_EVENT_CORRECTION);
    assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->tick, boards - 3);
    const toy_body *before = pred_client_recorded(client->handle, boards - 1, ME, TOY_BODY);
    assert_true(before->base == 0 && before->position.x == 0.5F);
    assert_int_equal(toy_client_body(client, ME).base, KART);
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    assert_int_equal(toy_room_body(rig, ME).base, KART);
    assert_int_equal(controlled(client), 2);
    assert_int_equal(rig_stats(client).corrections, 1);
}

static void a_refused_boarding_gives_the_kart_back(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stand_by_kart(rig);
    toy_nudge(rig->room, KART, 1.5F);
    toy_command(client, TOY_USE, 0);
    rig_frames(client, 2);
    assert_int_equal(controlled(client), 2);
    rig_run(rig, SECOND);
    assert_int_equal(controlled(client), 1);
    assert_true(toy_client_body(client, ME).base == 0 && drawn_x(client, ME) == 0);
}

static void the_room_can_hand_control_from_one_player_to_another(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_client *clients = rig_settle(rig);
    toy_hold(&clients[0], (toy_input){.x = 1});
    toy_hold(&clients[1], (toy_input){.x = -1});
    toy_spawn(rig->room, (pred_role){KART, 1, 0}, (pred_vec3){0, 0, 0});
    assert_ok(pred_room_set(rig->room, KART, TOY_TALLY, &(toy_tally){0}));
    rig_run(rig, SECOND);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){KART, 2, 0}));
    assert_between(watch_speed(&clients[0], KART, 60).least, -20, -TOY_SPEED_MPS);
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(controlled(&clients[i]), 1 + i);
        assert_int_equal(pred_client_is_predicted(clients[i].handle, KART), i);
        assert_near(watch_speed(&clients[i], KART, 10).most, -TOY_SPEED_MPS, 0.4);
        assert_int_equal(rig_stats(&clients[i]).mispredictions, 0);
    }
}

static void an_entity_can_be_controlled_without_being_predicted(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_start(rig);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){ME, 1, PRED_ROLE_UNPREDICTED}));
    rig_run(rig, 2 * SECOND);
    toy_hold(client, (toy_input){.x = 1});
    toy_command(client, TOY_DASH, 0);
    assert_true(watch_speed(client, ME, 5).most == 0);
    rig_run(rig, SECOND);
    assert_int_equal(controlled(client), 1);
    assert_false(pred_client_is_predicted(client->handle, ME));
    assert_between(drawn_x(client, ME), TOY_DASH_M + 5, TOY_DASH_M + 6);
    assert_int_equal(rig_stats(client).corrections, 0);
}

/* Everything in a stack moves as the platform under it does. */
static void carry_stacks(pred_step *step, rig_side *side)
{
    (void)side;
    pred_rows rows = pred_step_rows(step, TOY_BODY);
    for (toy_body *rider = rows.data; rider < (toy_body *)rows.data + rows.count; rider++) {
        const toy_body *base = pred_step_read(step, rider->base, TOY_BODY);
        if (base)
            rider->velocity = base->velocity;
    }
}

static void a_stack_of_riders_stays_together_whichever_of_them_are_predicted(void **state)
{
    enum { STACK = 4, BOTTOM = 20 };
    for (uint32_t predicted = 0; predicted < 1U << STACK; predicted++) {
        test_rig *rig = rig_renew(state);
        rig->rule = carry_stacks;
        rig_client *client = rig_start(rig);
        for (uint32_t level = 0; level < STACK; level++) {
            spawn_mover(rig, BOTTOM + level, predicted >> level & 1, 0, 5);
            put_on(rig, BOTTOM + level, level ? BOTTOM + level - 1 : 0);
        }
        rig_run(rig, 2 * SECOND);
        for (uint32_t frame = 0; frame < 30; frame++, rig_frames(client, 1))
            for (uint32_t level = 1; level < STACK; level++)
                assert_near(drawn_x(client, BOTTOM + level), drawn_x(client, BOTTOM), 0.01);
    }
}

static void riders_that_stand_on_each_other_are_still_drawn_somewhere(void **state)
{
    test_rig *rig = *state;
    rig_client *client = ride(rig, STRANGER, PRED_ROLE_PREDICTED);
    put_on(rig, PLATFORM, STRANGER);
    rig_run(rig, 2 * SECOND);
    assert_true(isfinite(drawn_x(client, STRANGER) + drawn_x(client, PLATFORM)));
}

int test_riders(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(riding_a_predicted_platform_is_exact),
        RIG_BOTH(an_interpolated_rider_is_drawn_on_its_predicted_base),
        RIG_BOTH(an_interpolated_rider_slides_off_and_on),
        RIG_BOTH(a_predicted_rider_is_drawn_on_its_interpolated_base),
        RIG_BOTH(riders_stay_on_a_base_that_changes_timeline),
        RIG_BOTH(a_rider_whose_base_is_unknown_is_drawn_where_it_is),
        RIG_BOTH(boarding_driving_and_leaving_a_kart_correct_nothing),
        RIG_BOTH(a_correction_before_boarding_rewinds_the_seat_and_boards_again),
        RIG_BOTH(a_refused_boarding_gives_the_kart_back),
        RIG_BOTH(the_room_can_hand_control_from_one_player_to_another),
        RIG_BOTH(an_entity_can_be_controlled_without_being_predicted),
        RIG_ORDERED(a_stack_of_riders_stays_together_whichever_of_them_are_predicted),
        RIG_ORDERED(riders_that_stand_on_each_other_are_still_drawn_somewhere),
    };
    return cmocka_run_group_tests_name("riders", tests, NULL, NULL);
}
