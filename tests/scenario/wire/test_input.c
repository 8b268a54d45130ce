/* Input and commands on their way to the room, and what its reports bring back. */
#include "wire.h"

static void wander(test_rig *rig)
{
    int64_t frame = rig->now_ns / rig->room_period_ns;
    for (uint32_t i = 0; i < rig->client_count; i++)
        hold(&rig->clients[i], (Input){.move = (float)((frame / 20 + i) % 5 - 2) * 0.37F,
                                       .aim = (int16_t)(uint16_t)(frame * frame * 7)});
}

static void assert_exact_from(const test_rig *like, pred_tick start_tick)
{
    test_rig *rig = wire_create(like->delivery);
    rig->config.start_tick = start_tick;
    rig_client *me = warm_up(rig);
    pred_stats before = rig_stats(me);
    rig->before_update = wander;
    rig_run(rig, 4 * SECOND);
    pred_stats after = rig_stats(me);
    assert_int_equal(after.corrections, before.corrections);
    assert_int_equal(after.late_inputs, before.late_inputs);
    assert_in_range(after.suppressed - before.suppressed, 235, 245);
    assert_memory_equal(after.traffic.drops, before.traffic.drops, sizeof after.traffic.drops);
    rig_destroy(rig);
}

static void input_arrives_exactly_as_ticks_pass_every_power_of_two(void **state)
{
    const uint32_t powers[] = {16, 20, 22, 32, 46};
    for (uint32_t i = 0; i < PRED_COUNT(powers); i++)
        assert_exact_from(*state, ((pred_tick)1 << powers[i]) - 220);
}

static bool lose_every_fifth(const test_tap *it, const tap_message *message)
{
    (void)message;
    return it->sent % 5 == 0;
}

static void each_press_lands_once_through_loss_doubling_and_swaps(void **state)
{
    test_rig *rig = *state;
    rig->link.conditions =
        (pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 20, .duplicate_pct = 30};
    rig_client *me = warm_up(rig);
    rig->tap.lose = me->tap.lose = lose_every_fifth;
    rig->before_update = wander;
    for (int i = 0; i < 100; i++) {
        hold(me, (Input){.jump = true});
        assert_int_equal(pred_client_command(me->handle, BUY, 1, &(Buy){1}, NULL), PRED_OK);
        rig_run(rig, 100 * MS);
    }
    rig_run(rig, SECOND);
    assert_int_equal(room_body(rig, me).jumps, 100);
    assert_int_equal(room_body(rig, me).bought, 100);
    assert_int_equal(rig_count(me, PRED_EVENT_VERDICT), 100);
    assert_int_equal(rig_count(me, PRED_EVENT_EFFECT_CONFIRMED), 100);
    assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_BASELINE], 0);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_BASELINE], 0);
    assert_true(rig_stats(me).traffic.drops[PRED_DROP_OLD] > 0);
}

static void commands_that_pile_up_in_an_outage_arrive_in_order_and_in_small_messages(void **state)
{
    test_rig *rig = *state;
    rig->link.max_message_size = 512;
    rig_client *me = warm_up(rig);
    rig->before_update = wander;
    rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = 100, .loss_pct = 100});
    for (uint32_t i = 0; i < 24; i++) {
        Letter written = wire_letter(i);
        assert_int_equal(pred_client_command(me->handle, LETTER, 1, &written, NULL), PRED_OK);
        if (i % 4 == 3)
            rig_run(rig, 50 * MS);
    }
    rig_run(rig, 1700 * MS);
    rig_set_conditions(rig, (pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 10});
    rig_run(rig, 3 * SECOND);
    assert_int_equal(notes.room.letters, 24);
    assert_int_equal(rig_count(me, PRED_EVENT_VERDICT), 24);
    assert_in_range(me->tap.largest, 256, 512);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
}

static void a_shot_carries_exactly_the_moment_that_its_player_saw(void **state)
{
    test_rig *rig = *state;
    rig->room_period_ns = 7300000;
    rig->config.send_rate_hz = 20;
    rig_client *me = warm_up(rig);
    for (uint32_t i = 1; i <= 10; i++) {
        assert_int_equal(pred_client_command(me->handle, SHOOT, 1, NULL, NULL), PRED_OK);
        rig_run(rig, 310 * MS);
        assert_int_equal(notes.room.shots, i);
        assert_true(notes.room.shot.from > 0);
        assert_int_equal(notes.room.shot.from, notes.clients[0].shot.from);
        assert_int_equal(notes.room.shot.to, notes.clients[0].shot.to);
        assert_true(notes.room.shot.fraction == notes.clients[0].shot.fraction);
        assert_true(notes.room.shot.lead > 0 && notes.room.shot.lead == notes.clients[0].shot.lead);
    }
}

static void acknowledgements_bound_how_far_back_a_shot_may_claim_to_see(void **state)
{
    test_rig *rig = *state;
    rig->config.max_interpolation_s = 0.02F;
    rig->clients[0].config.min_interpolation_s = rig->clients[0].config.max_interpolation_s = 0.4F;
    rig_client *me = warm_up(rig);
    rig_run(rig, 4 * SECOND);
    assert_int_equal(pred_client_command(me->handle, SHOOT, 1, NULL, NULL), PRED_OK);
    rig_run(rig, 500 * MS);
    assert_int_equal(rig_last(me, PRED_EVENT_VERDICT)->verdict.reason, PRED_REASON_MOMENT);
}

static void a_refusal_comes_back_with_the_games_reason(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    uint32_t id = 0;
    assert_int_equal(pred_client_command(me->handle, BUY, 1, &(Buy){5000}, &id), PRED_OK);
    rig_run(rig, 500 * MS);
    assert_int_equal(rig_last(me, PRED_EVENT_VERDICT)->verdict.command, id);
    assert_int_equal(rig_last(me, PRED_EVENT_VERDICT)->verdict.outcome, PRED_REFUSED);
    assert_int_equal(rig_last(me, PRED_EVENT_VERDICT)->verdict.reason, TOO_DEAR);
}

static void late_presses_are_reported_and_correct_once(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    pred_stats before = rig_stats(me);
    rig->tap.deaf = true;
    for (int frame = 0; frame < 12; frame++) {
        hold(me, (Input){.jump = frame < 6 && frame % 2});
        rig_run_once(rig);
    }
    rig->tap.deaf = false;
    rig_run(rig, SECOND);
    assert_int_equal(room_body(rig, me).jumps, 3);
    assert_true(rig_stats(me).late_inputs > before.late_inputs);
    assert_int_equal(rig_stats(me).corrections, before.corrections + 1);
}

static void a_mark_survives_the_loss_of_the_first_state_that_has_it(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    pred_stats before = rig_stats(me);
    Body body = room_body(rig, me);
    body.position.y = 1;
    assert_int_equal(pred_room_set(rig->room, 1, BODY, &body), PRED_OK);
    assert_int_equal(pred_room_mark(rig->room, 1, BODY, PRED_MARK_TELEPORT), PRED_OK);
    rig->tap.fail_call = rig->tap.calls + 1;
    rig->tap.fail_count = 2;
    rig->tap.failure = PRED_ERROR_FULL;
    rig_run(rig, 500 * MS);
    assert_int_equal(rig_stats(me).causes[PRED_CAUSE_TELEPORT], 1);
    assert_int_equal(rig_stats(me).mispredictions, before.mispredictions);
}

static void another_players_effect_arrives_once_and_whole(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_client *me = warm_up(rig);
    rig_client *other = &rig->clients[1];
    hold(other, (Input){.jump = true});
    rig_run(rig, SECOND);
    assert_int_equal(rig_count(me, PRED_EVENT_EFFECT_STARTED), 1);
    const pred_effect *heard = &rig_last(me, PRED_EVENT_EFFECT_STARTED)->effect;
    assert_int_equal(heard->type, JUMP_EFFECT);
    assert_int_equal(heard->entity, rig_clock(other).player);
    assert_int_equal(heard->tick, rig_last(other, PRED_EVENT_EFFECT_STARTED)->effect.tick);
    assert_true(heard->value == 0.5F);
    assert_true(heard->position.z == room_body(rig, other).position.z);
    assert_in_range(rig->tap.last_sent.size, 1, 13); /* It is no longer repeated. */
}

/* A room-only rule that makes far more noise than a report holds. */
static void clatter(pred_step *step, void *user)
{
    (void)user;
    for (uint32_t key = 0; key < 60; key++)
        pred_step_emit(step, &(pred_effect){.entity = CRATE, .key = key, .position = {1, 2, 3}});
}

static void a_crowded_report_keeps_the_players_own_verdicts_and_effects(void **state)
{
    test_rig *rig = *state;
    const pred_system systems[] = {
        {"clatter", clatter, PRED_SYSTEM_ROOM_ONLY}, rig->game.systems[0], rig->game.systems[1]};
    rig->game.systems = systems;
    rig->game.system_count = PRED_COUNT(systems);
    rig->link.max_message_size = 512;
    rig_open(rig);
    spawn_body(rig, (pred_role){.entity = CRATE}, (Body){0});
    rig_run(rig, 2 * SECOND);
    rig_client *me = &rig->clients[0];
    assert_plays(rig, me);
    assert_true(rig_count(me, PRED_EVENT_EFFECT_STARTED) > 100);
    assert_int_equal(rig_count(me, PRED_EVENT_EFFECT_CANCELLED), 0);
}

static void relayed_input_lets_a_client_predict_another_player_exactly(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig_client *me = rig_start(rig);
    hold(&rig->clients[1], (Input){.move = 0.37F, .aim = 1234});
    rig_run(rig, 2 * SECOND);
    pred_entity other = rig_clock(&rig->clients[1]).player;
    pred_stats before = rig_stats(me);
    rig_run(rig, 2 * SECOND);
    assert_true(pred_client_is_predicted(me->handle, other));
    assert_int_equal(rig_stats(me).corrections, before.corrections);
    assert_memory_equal(pred_client_received(me->handle, other, BODY),
                        pred_client_received(rig->clients[1].handle, other, BODY), sizeof(Body));
    assert_int_equal(pred_client_command(me->handle, SHOOT, 0, NULL, NULL), PRED_OK);
    rig_run(rig, 300 * MS);
    assert_int_equal(notes.room.shot.relayed, 1);
}

static void a_thousand_frames_a_second_send_one_message_a_tick(void **state)
{
    test_rig *rig = *state;
    rig->room_period_ns = 1000000;
    rig_client *me = warm_up(rig);
    uint32_t sent = me->tap.sent;
    rig_run(rig, 2 * SECOND);
    assert_in_range(me->tap.sent - sent, 115, 125);
}

static void only_receive_and_send(rig_client *client, int64_t now_ns)
{
    assert_ok(pred_client_receive(client->handle, now_ns));
    assert_ok(pred_client_send(client->handle));
}

static void a_client_that_steps_nothing_still_acknowledges(void **state)
{
    test_rig *rig = *state;
    rig->room_period_ns = 2000000;
    rig->listen.timeout_s = 1;
    rig_client *me = warm_up(rig);
    uint32_t sent = me->tap.sent;
    me->update = only_receive_and_send;
    rig_frames(me, 1500);
    assert_in_range(me->tap.sent - sent, 60, 180);
    assert_int_equal(rig_room_stats(rig, 0).players, 1);
}

int test_input(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(input_arrives_exactly_as_ticks_pass_every_power_of_two),
        RIG_DATAGRAM(each_press_lands_once_through_loss_doubling_and_swaps),
        RIG_BOTH(commands_that_pile_up_in_an_outage_arrive_in_order_and_in_small_messages),
        RIG_BOTH(a_shot_carries_exactly_the_moment_that_its_player_saw),
        RIG_BOTH(acknowledgements_bound_how_far_back_a_shot_may_claim_to_see),
        RIG_BOTH(a_refusal_comes_back_with_the_games_reason),
        RIG_BOTH(late_presses_are_reported_and_correct_once),
        RIG_BOTH(a_mark_survives_the_loss_of_the_first_state_that_has_it),
        RIG_BOTH(another_players_effect_arrives_once_and_whole),
        RIG_BOTH(a_crowded_report_keeps_the_players_own_verdicts_and_effects),
        RIG_BOTH(relayed_input_lets_a_client_predict_another_player_exactly),
        RIG_BOTH(a_thousand_frames_a_second_send_one_message_a_tick),
        RIG_BOTH(a_client_that_steps_nothing_still_acknowledges),
    };
    return cmocka_run_group_tests_name("input", tests, use_the_wire, NULL);
}
