/* Input and commands on their way to the room, and what its reports bring back. */
#include "rig.h"

static void wander(wire_rig *rig)
{
    int64_t frame = rig->now_ns / rig->frame_ns;
    for (uint32_t i = 0; i < rig->player_count; i++) {
        rig->players[i].input.move = (float)((frame / 20 + i) % 5 - 2) * 0.37F;
        rig->players[i].input.aim = (int16_t)(uint16_t)(frame * frame * 7);
    }
}

static void assert_exact_from(const wire_rig *like, pred_tick start_tick)
{
    wire_rig *rig = rig_create(like->link.delivery);
    rig->config.start_tick = start_tick;
    rig_player *me = rig_start(rig);
    pred_stats before = rig_stats(me);
    rig->each_frame = wander;
    rig_run(rig, 4);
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

static bool lose_every_fifth(const tap *it, const tap_message *message)
{
    (void)message;
    return it->sent % 5 == 0;
}

static void each_press_lands_once_through_loss_doubling_and_swaps(void **state)
{
    wire_rig *rig = *state;
    rig->link.conditions =
        (pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 20, .duplicate_pct = 30};
    rig_player *me = rig_start(rig);
    rig->tap.lose = me->tap.lose = lose_every_fifth;
    rig->each_frame = wander;
    for (int i = 0; i < 100; i++) {
        me->input.jump = true;
        assert_int_equal(pred_client_command(me->client, BUY, 1, &(Buy){1}, NULL), PRED_OK);
        rig_run(rig, 0.1);
    }
    rig_run(rig, 1);
    assert_int_equal(rig_body(rig, me).jumps, 100);
    assert_int_equal(rig_body(rig, me).bought, 100);
    assert_int_equal(me->events[PRED_EVENT_VERDICT], 100);
    assert_int_equal(me->events[PRED_EVENT_EFFECT_CONFIRMED], 100);
    assert_int_equal(rig_room_stats(rig).traffic.drops[PRED_DROP_BASELINE], 0);
    assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_BASELINE], 0);
    assert_true(rig_stats(me).traffic.drops[PRED_DROP_OLD] > 0);
}

static void commands_that_pile_up_in_an_outage_arrive_in_order_and_in_small_messages(void **state)
{
    wire_rig *rig = *state;
    rig->link.max_message_size = 512;
    rig_player *me = rig_start(rig);
    rig->each_frame = wander;
    rig_link(rig, (pred_sim_conditions){.round_trip_ms = 100, .loss_pct = 100});
    for (uint32_t i = 0; i < 24; i++) {
        Letter letter = wire_letter(i);
        assert_int_equal(pred_client_command(me->client, LETTER, 1, &letter, NULL), PRED_OK);
        if (i % 4 == 3)
            rig_run(rig, 0.05);
    }
    rig_run(rig, 1.7);
    rig_link(rig, (pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 10});
    rig_run(rig, 3);
    assert_int_equal(rig->witness.letters, 24);
    assert_int_equal(me->events[PRED_EVENT_VERDICT], 24);
    assert_in_range(me->tap.largest, 256, 512);
    assert_int_equal(me->events[PRED_EVENT_LEFT], 0);
}

static void a_shot_carries_exactly_the_moment_that_its_player_saw(void **state)
{
    wire_rig *rig = *state;
    rig->frame_ns = 7300000;
    rig->config.send_rate_hz = 20;
    rig_player *me = rig_start(rig);
    for (uint32_t i = 1; i <= 10; i++) {
        assert_int_equal(pred_client_command(me->client, SHOOT, 1, NULL, NULL), PRED_OK);
        rig_run(rig, 0.31);
        assert_int_equal(rig->witness.shots, i);
        assert_true(rig->witness.shot.from > 0);
        assert_int_equal(rig->witness.shot.from, me->witness.shot.from);
        assert_int_equal(rig->witness.shot.to, me->witness.shot.to);
        assert_true(rig->witness.shot.fraction == me->witness.shot.fraction);
        assert_true(rig->witness.shot.lead > 0 && rig->witness.shot.lead == me->witness.shot.lead);
    }
}

static void acknowledgements_bound_how_far_back_a_shot_may_claim_to_see(void **state)
{
    wire_rig *rig = *state;
    rig->config.max_interpolation_s = 0.02F;
    rig->players[0].config.min_interpolation_s = rig->players[0].config.max_interpolation_s = 0.4F;
    rig_player *me = rig_start(rig);
    rig_run(rig, 4);
    assert_int_equal(pred_client_command(me->client, SHOOT, 1, NULL, NULL), PRED_OK);
    rig_run(rig, 0.5);
    assert_int_equal(me->verdict.verdict.reason, PRED_REASON_MOMENT);
}

static void a_refusal_comes_back_with_the_games_reason(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    uint32_t id = 0;
    assert_int_equal(pred_client_command(me->client, BUY, 1, &(Buy){5000}, &id), PRED_OK);
    rig_run(rig, 0.5);
    assert_int_equal(me->verdict.verdict.command, id);
    assert_int_equal(me->verdict.verdict.outcome, PRED_REFUSED);
    assert_int_equal(me->verdict.verdict.reason, TOO_DEAR);
}

static void late_presses_are_reported_and_correct_once(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    pred_stats before = rig_stats(me);
    rig->tap.deaf = true;
    for (int frame = 0; frame < 12; frame++) {
        me->input.jump = frame < 6 && frame % 2;
        rig_frame(rig);
    }
    rig->tap.deaf = false;
    rig_run(rig, 1);
    assert_int_equal(rig_body(rig, me).jumps, 3);
    assert_true(rig_stats(me).late_inputs > before.late_inputs);
    assert_int_equal(rig_stats(me).corrections, before.corrections + 1);
}

static void a_mark_survives_the_loss_of_the_first_state_that_has_it(void **state)
{
    wire_rig *rig = *state;
    rig_player *me = rig_start(rig);
    pred_stats before = rig_stats(me);
    Body body = rig_body(rig, me);
    body.position.y = 1;
    assert_int_equal(pred_room_set(rig->room, 1, BODY, &body), PRED_OK);
    assert_int_equal(pred_room_mark(rig->room, 1, BODY, PRED_MARK_TELEPORT), PRED_OK);
    rig->tap.fail_call = rig->tap.calls + 1;
    rig->tap.fail_count = 2;
    rig->tap.failure = PRED_ERROR_FULL;
    rig_run(rig, 0.5);
    assert_int_equal(rig_stats(me).causes[PRED_CAUSE_TELEPORT], 1);
    assert_int_equal(rig_stats(me).mispredictions, before.mispredictions);
}

static void another_players_effect_arrives_once_and_whole(void **state)
{
    wire_rig *rig = *state;
    rig->player_count = 2;
    rig_player *me = rig_start(rig);
    rig_player *other = &rig->players[1];
    other->input.jump = true;
    rig_run(rig, 1);
    assert_int_equal(me->events[PRED_EVENT_EFFECT_STARTED], 1);
    assert_int_equal(me->effect.effect.type, JUMP_EFFECT);
    assert_int_equal(me->effect.effect.entity, rig_clock(other).player);
    assert_int_equal(me->effect.effect.tick, other->effect.effect.tick);
    assert_true(me->effect.effect.value == 0.5F);
    assert_true(me->effect.effect.position.z == rig_body(rig, other).position.z);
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
    wire_rig *rig = *state;
    const pred_system systems[] = {
        {"clatter", clatter, PRED_SYSTEM_ROOM_ONLY}, rig->game.systems[0], rig->game.systems[1]};
    rig->game.systems = systems;
    rig->game.system_count = PRED_COUNT(systems);
    rig->link.max_message_size = 512;
    rig_open(rig);
    rig_spawn(rig, (pred_role){.entity = CRATE}, (Body){0});
    rig_run(rig, 2);
    rig_player *me = &rig->players[0];
    rig_assert_plays(rig, me);
    assert_true(me->events[PRED_EVENT_EFFECT_STARTED] > 100);
    assert_int_equal(me->events[PRED_EVENT_EFFECT_CANCELLED], 0);
}

static void relayed_input_lets_a_client_predict_another_player_exactly(void **state)
{
    wire_rig *rig = *state;
    rig->player_count = 2;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig->players[1].input = (Input){.move = 0.37F, .aim = 1234};
    rig_player *me = rig_start(rig);
    pred_entity other = rig_clock(&rig->players[1]).player;
    pred_stats before = rig_stats(me);
    rig_run(rig, 2);
    assert_true(pred_client_is_predicted(me->client, other));
    assert_int_equal(rig_stats(me).corrections, before.corrections);
    assert_memory_equal(pred_client_received(me->client, other, BODY),
                        pred_client_received(rig->players[1].client, other, BODY), sizeof(Body));
    assert_int_equal(pred_client_command(me->client, SHOOT, 0, NULL, NULL), PRED_OK);
    rig_run(rig, 0.3);
    assert_int_equal(rig->witness.shot.relayed, 1);
}

static void a_thousand_frames_a_second_send_one_message_a_tick(void **state)
{
    wire_rig *rig = *state;
    rig->frame_ns = 1000000;
    rig_player *me = rig_start(rig);
    uint32_t sent = me->tap.sent;
    rig_run(rig, 2);
    assert_in_range(me->tap.sent - sent, 115, 125);
}

static void a_client_that_steps_nothing_still_acknowledges(void **state)
{
    wire_rig *rig = *state;
    rig->frame_ns = 2000000;
    rig->listen.timeout_s = 1;
    rig_player *me = rig_start(rig);
    uint32_t sent = me->tap.sent;
    me->paused = true;
    for (int frame = 0; frame < 1500; frame++) {
        assert_int_equal(pred_client_receive(me->client, rig->now_ns), PRED_OK);
        assert_int_equal(pred_client_send(me->client), PRED_OK);
        rig_frame(rig);
    }
    assert_in_range(me->tap.sent - sent, 60, 180);
    assert_int_equal(rig_room_stats(rig).players, 1);
}

int test_input(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH(input_arrives_exactly_as_ticks_pass_every_power_of_two),
        ON_DATAGRAM(each_press_lands_once_through_loss_doubling_and_swaps),
        ON_BOTH(commands_that_pile_up_in_an_outage_arrive_in_order_and_in_small_messages),
        ON_BOTH(a_shot_carries_exactly_the_moment_that_its_player_saw),
        ON_BOTH(acknowledgements_bound_how_far_back_a_shot_may_claim_to_see),
        ON_BOTH(a_refusal_comes_back_with_the_games_reason),
        ON_BOTH(late_presses_are_reported_and_correct_once),
        ON_BOTH(a_mark_survives_the_loss_of_the_first_state_that_has_it),
        ON_BOTH(another_players_effect_arrives_once_and_whole),
        ON_BOTH(a_crowded_report_keeps_the_players_own_verdicts_and_effects),
        ON_BOTH(relayed_input_lets_a_client_predict_another_player_exactly),
        ON_BOTH(a_thousand_frames_a_second_send_one_message_a_tick),
        ON_BOTH(a_client_that_steps_nothing_still_acknowledges),
    };
    return cmocka_run_group_tests_name("input", tests, NULL, NULL);
}
