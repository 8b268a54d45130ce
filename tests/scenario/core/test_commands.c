/* Commands and their verdicts. */
#include "scenario/core/core.h"

static pred_verdict verdict_of(const rig_client *client, uint32_t index)
{
    return rig_event(client, PRED_EVENT_VERDICT, index)->verdict;
}

/* The room's verdict on a command of player 1. */
static pred_verdict room_verdict(test_rig *rig, uint32_t id)
{
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    for (uint32_t i = 0; i < report.verdict_count; i++)
        if (report.verdicts[i].command == id)
            return report.verdicts[i];
    fail_msg("no verdict on command %u", id);
    return (pred_verdict){0};
}

static pred_result try_command(rig_client *client, uint32_t type)
{
    return pred_client_command(client->handle, type, 1, &(toy_item){1}, NULL);
}

static void a_command_runs_at_once_and_on_the_same_tick_on_the_room(void **state)
{
    test_rig *rig = *state;
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    pred_tick tick = next_tick(client);
    uint32_t id = toy_command(client, TOY_BUY, 200);
    while (next_tick(client) == tick)
        rig_frames(client, 1);
    assert_int_equal(toy_client_tally(client, 1).basket, 9);
    assert_converges(client);
    assert_int_equal(diary.room.command_count, 1);
    assert_int_equal(diary.room.commands[0].tick, tick);
    assert_int_equal(diary.client.commands[0].tick, tick);
    assert_int_equal(diary.room.commands[0].player, 1);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 1);
    pred_verdict verdict = verdict_of(client, 0);
    assert_memory_equal(&verdict, (&(pred_verdict){tick, id, TOY_BUY, PRED_ACCEPTED, 0}),
                        sizeof verdict);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void a_command_is_moved_within_its_types_limit_and_refused_past_it(void **state)
{
    static const uint32_t cases[][3] = {{TOY_DASH, 17, PRED_MOVED},
                                        {TOY_DASH, 18, PRED_REFUSED},
                                        {TOY_BUY, 60, PRED_MOVED},
                                        {TOY_BUY, 61, PRED_REFUSED},
                                        {TOY_BUY, 0, PRED_ACCEPTED}};
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        test_rig *rig = rig_renew(state);
        keep_diary(rig);
        rig_start(rig);
        step_room(rig, 99);
        for (int copy = 0; copy < 3; copy++) {
            assert_ok(give_command(rig, 1, cases[i][0], 100 - cases[i][1]));
            step_room(rig, 1);
        }
        bool refused = cases[i][2] == PRED_REFUSED;
        pred_verdict verdict = room_verdict(rig, 1);
        assert_int_equal(verdict.outcome, cases[i][2]);
        assert_int_equal(verdict.reason, refused ? PRED_REASON_LATE : 0);
        assert_int_equal(verdict.tick, 100);
        assert_int_equal(diary.room.command_count, !refused);
        assert_int_equal(rig_room_stats(rig, 1).commands[cases[i][2]], 1);
    }
}

static void a_type_may_forbid_any_lateness(void **state)
{
    test_rig *rig = *state;
    pred_command_type types[TOY_COMMANDS];
    memcpy(types, rig->game.command_types, sizeof types);
    types[TOY_DASH].flags = PRED_COMMAND_NEVER_LATE;
    rig->game.command_types = types;
    rig_client *client = rig_settle(rig);
    make_late(client, 1);
    toy_command(client, TOY_DASH, 0);
    assert_converges(client);
    assert_int_equal(verdict_of(client, 0).reason, PRED_REASON_LATE);
    assert_int_equal(only_correction(client)->cause, PRED_CAUSE_COMMAND_REFUSED);
}

static void assert_dash_is_never_undone(rig_client *client)
{
    assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK - 1);
}

static void a_late_dash_is_moved_by_one_correction(void **state)
{
    for (uint32_t late = 3; late <= 17; late += 7) {
        test_rig *rig = rig_renew(state);
        rig_client *client = rig_settle(rig);
        pred_tick tick = next_tick(client);
        make_late(client, late);
        toy_command(client, TOY_DASH, 0);
        rig_frames(client, 2);
        client->after_frame = assert_dash_is_never_undone;
        assert_converges(client);
        assert_int_equal(only_correction(client)->cause, PRED_CAUSE_COMMAND_MOVED);
        assert_int_equal(verdict_of(client, 0).outcome, PRED_MOVED);
        assert_int_equal(verdict_of(client, 0).tick, tick + late);
    }
}

static void a_dash_that_is_too_late_is_undone_and_its_charge_returns(void **state)
{
    for (uint32_t late = 18; late <= 24; late += 2) {
        test_rig *rig = rig_renew(state);
        rig_client *client = rig_settle(rig);
        make_late(client, late);
        toy_command(client, TOY_DASH, 0);
        rig_frames(client, 2);
        assert_dash_is_never_undone(client);
        assert_converges(client);
        assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK);
        assert_int_equal(only_correction(client)->cause, PRED_CAUSE_COMMAND_REFUSED);
        assert_string_equal(pred_reason_text(verdict_of(client, 0).reason), "Too late");
    }
}

static void the_client_applies_the_rate_first(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    assert_ok(try_command(client, TOY_USE));
    assert_ok(try_command(client, TOY_USE));
    assert_int_equal(try_command(client, TOY_USE), PRED_ERROR_RATE);
    assert_contains(pred_client_error(client->handle), "use");
    assert_ok(try_command(client, TOY_DASH));
    uint32_t made = 3;
    for (pred_tick end = next_tick(client) + 120; next_tick(client) <= end; rig_frames(client, 1))
        made += try_command(client, TOY_USE) == PRED_OK;
    assert_int_equal(made, 3 + 40);
    assert_converges(client);
    assert_int_equal(rig_room_stats(rig, 1).commands[PRED_ACCEPTED], made);
}

static void the_room_judges_the_rate_on_the_stamped_ticks(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    static const pred_tick ticks[] = {5, 5, 5, 7, 8, 11};
    for (uint32_t i = 0; i < PRED_COUNT(ticks); i++)
        assert_ok(give_command(rig, i + 1, TOY_USE, ticks[i]));
    step_room(rig, 11);
    for (uint32_t id = 1; id <= PRED_COUNT(ticks); id++)
        assert_int_equal(room_verdict(rig, id).reason, id == 3 || id == 4 ? PRED_REASON_RATE : 0);
}

static void at_most_four_run_on_a_tick_and_the_rest_follow_in_order(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_tick tick = next_tick(client);
    for (uint32_t i = 0; i < 6; i++)
        assert_ok(try_command(client, i / 2));
    assert_converges(client);
    for (uint32_t i = 0; i < 6; i++) {
        assert_int_equal(verdict_of(client, i).outcome, PRED_ACCEPTED);
        assert_int_equal(verdict_of(client, i).tick, tick + i / 4);
    }
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void lateness_is_judged_once_on_arrival(void **state)
{
    test_rig *rig = *state;
    rig->game.commands_per_tick = 1;
    rig_start(rig);
    step_room(rig, 99);
    for (uint32_t i = 0; i < 4; i++)
        assert_ok(give_command(rig, i + 1, i < 2 ? TOY_DASH : TOY_USE, 100 - 17));
    step_room(rig, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(room_verdict(rig, i + 1).outcome, PRED_MOVED);
        assert_int_equal(room_verdict(rig, i + 1).tick, 100 + i);
    }
}

static void a_stall_neither_merges_nor_refuses_an_honest_players_actions(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->up.hold_until_ns = rig->now_ns + client->up.delay_ns + 300 * MS;
    for (uint8_t item = 1; item <= 6; item++) {
        rig_frames(client, 3);
        toy_command(client, TOY_BUY, item);
        toy_hold(client, (toy_input){.jump = item == 2 || item == 4});
    }
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).basket, 123456);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 2);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 6);
    assert_int_equal(rig_room_stats(rig, 1).commands[PRED_REFUSED], 0);
    assert_in_range(rig_stats(client).corrections, 1, 3);
}

static void commands_keep_their_order_while_the_lead_drops(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.estimator = PRED_LEAD_RTT;
    rig_set_round_trip(rig, 100 * MS + TICKS(24));
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    double lead = rig_stats(client).lead_ticks;
    toy_command(client, TOY_BUY, 1);
    rig_frames(client, 1);
    rig_set_round_trip(rig, 100 * MS);
    rig_frames(client, 5);
    toy_command(client, TOY_BUY, 2);
    while (rig_stats(client).lead_ticks > lead - 11.5)
        rig_frames(client, 1);
    toy_command(client, TOY_BUY, 3);
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).basket, 123);
}

static void corrections_across_a_purchase_do_not_repeat_it(void **state)
{
    test_rig *rig = *state;
    rig_set_round_trip(rig, 200 * MS);
    keep_diary(rig);
    rig_client *client = rig_settle(rig);
    rig_frames(client, 1);
    pred_tick tick = next_tick(client);
    toy_command(client, TOY_BUY, 7);
    for (int i = 0; i < 5; i++) {
        toy_nudge(rig->room, 1, 1);
        rig_frames(client, 1);
    }
    assert_converges(client);
    assert_int_equal(diary_at(diary.client.pages, tick)->runs, 1 + 5);
    assert_int_equal(toy_room_tally(rig, 1).basket, 7);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 1);
}

static void refuse_use_on_the_room(pred_step *step, rig_side *side)
{
    const pred_command *use = pred_step_command(step, TOY_USE, NULL);
    if (use && !side->client) {
        assert_ok(pred_step_refuse(step, use, PRED_REASON_GAME + 7));
        assert_null(pred_step_command(step, TOY_USE, NULL));
    }
}

static void a_system_refuses_with_its_own_reason_and_that_corrects_though_values_agree(void **state)
{
    test_rig *rig = *state;
    rig->rule = refuse_use_on_the_room;
    rig_client *client = rig_settle(rig);
    toy_command(client, TOY_USE, 0);
    assert_converges(client);
    assert_int_equal(verdict_of(client, 0).outcome, PRED_REFUSED);
    assert_int_equal(verdict_of(client, 0).reason, PRED_REASON_GAME + 7);
    assert_int_equal(only_correction(client)->cause, PRED_CAUSE_COMMAND_REFUSED);
    assert_int_equal(only_correction(client)->entity, 0);
}

static void a_refusal_that_the_client_foresaw_on_its_tick_corrects_nothing(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    set_tally(rig, (toy_tally){.charges = 0});
    assert_converges(client);
    for (uint32_t late = 0; late <= 3; late += 3) {
        rig_forget(rig);
        if (late)
            make_late(client, late);
        toy_command(client, TOY_DASH, 0);
        assert_converges(client);
        assert_int_equal(verdict_of(client, 0).reason, TOY_SPENT);
        assert_int_equal(rig_stats(client).corrections, late > 0);
    }
}

static void a_moved_command_corrects_though_values_agree(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    make_late(client, 3);
    toy_command(client, TOY_USE, 0);
    assert_converges(client);
    assert_int_equal(only_correction(client)->cause, PRED_CAUSE_COMMAND_MOVED);
}

static void every_command_ends_in_exactly_one_verdict_on_a_bad_link(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    if (rig->delivery == PRED_DATAGRAM) {
        client->up.drop_every = client->down.drop_every = 3;
        client->up.double_every = client->down.double_every = 4;
    }
    client->up.jitter_ns = client->down.jitter_ns = 60 * MS;
    uint64_t seed = 1;
    uint32_t made = 0;
    for (int frame = 0; frame < 1800; frame++) {
        made += test_random(&seed) % 4 == 0 && try_command(client, test_random(&seed) % 3) == 0;
        if (frame % 400 == 100)
            client->up.hold_until_ns = rig->now_ns + 700 * MS;
        if (frame % 400 == 300)
            client->down.hold_until_ns = rig->now_ns + 700 * MS;
        rig_frames(client, 1);
    }
    assert_converges(client);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), made);
    bool answered[1800] = {0};
    uint64_t outcomes[4] = {0};
    for (uint32_t i = 0; i < made; i++) {
        pred_verdict verdict = verdict_of(client, i);
        assert_false(answered[verdict.command]);
        assert_int_not_equal(verdict.reason, PRED_REASON_RATE);
        answered[verdict.command] = true;
        outcomes[verdict.outcome]++;
    }
    pred_room_stats room = rig_room_stats(rig, 0);
    assert_memory_equal(outcomes, room.commands, sizeof outcomes);
    assert_true(outcomes[PRED_ACCEPTED] && outcomes[PRED_MOVED] && outcomes[PRED_REFUSED]);
}

static void leaving_aborts_each_pending_command_once(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_command(client, TOY_DASH, 0);
    rig_frames(client, 2);
    toy_command(client, TOY_BUY, 1);
    assert_ok(pred_client_leave(client->handle, PRED_LEAVE_TIMEOUT, NULL));
    rig_run(rig, SECOND);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 2);
    assert_int_equal(verdict_of(client, 0).outcome, PRED_ABORTED);
    assert_int_equal(verdict_of(client, 1).outcome, PRED_ABORTED);
    assert_int_equal(verdict_of(client, 1).type, TOY_BUY);
    assert_string_equal(rig_event(client, PRED_EVENT_LEFT, 0)->text, "timed out");
    assert_int_equal(pred_client_player(client->handle), 0);

    rig_join(client);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(toy_command(client, TOY_DASH, 0), 1);
    assert_healthy(client);
    assert_int_equal(verdict_of(client, 0).outcome, PRED_ACCEPTED);
}

static void the_last_16_verdicts_of_a_type_can_be_looked_up(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_verdict verdict;
    assert_int_equal(pred_client_verdict(client->handle, TOY_DASH, 0, &verdict),
                     PRED_ERROR_NOT_FOUND);
    for (int i = 0; i < 20; i++) {
        toy_command(client, TOY_DASH, 0);
        toy_command(client, TOY_USE, 0);
        rig_frames(client, 4);
    }
    assert_converges(client);
    for (uint32_t age = 0; age < 16; age++) {
        assert_ok(pred_client_verdict(client->handle, TOY_DASH, age, &verdict));
        assert_int_equal(verdict.command, 39 - 2 * age);
    }
    assert_int_equal(pred_client_verdict(client->handle, TOY_DASH, 16, &verdict),
                     PRED_ERROR_NOT_FOUND);
}

static void a_command_whose_message_was_lost_for_good_is_refused(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->up.drop_next = 1;
    toy_command(client, TOY_BUY, 1);
    rig_frames(client, 5);
    toy_command(client, TOY_BUY, 2);
    assert_converges(client);
    assert_int_equal(verdict_of(client, 0).reason, PRED_REASON_LATE);
    assert_int_equal(toy_room_tally(rig, 1).basket, 2);
}

/* The client aborts what is pending if it must start over, and the room never hears of those. */
static void a_long_run_of_lost_commands_does_not_shut_the_player_out(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    assert_ok(give_command(rig, 3 * PRED_MAX_PENDING_COMMANDS, TOY_DASH, 1));
    assert_int_equal(give_command(rig, INT32_MAX, TOY_DASH, 1), PRED_ERROR_MESSAGE);
    step_room(rig, 1);
    assert_int_equal(room_verdict(rig, 3 * PRED_MAX_PENDING_COMMANDS).outcome, PRED_ACCEPTED);
    assert_int_equal(room_verdict(rig, 2 * PRED_MAX_PENDING_COMMANDS + 1).outcome, PRED_REFUSED);
}

static bool hide_verdicts(letter *sent, void *user)
{
    (void)user;
    sent->report.verdict_count = 0;
    return true;
}

static void without_verdicts_a_state_at_its_tick_accepts_a_command(void **state)
{
    test_rig *rig = *state;
    rig->duties &= ~(uint32_t)PRED_DUTY_VERDICTS;
    rig->clients[0].down.edit = hide_verdicts;
    rig_client *client = rig_settle(rig);
    pred_tick tick = next_tick(client);
    toy_command(client, TOY_DASH, 0);
    for (; rig_clock(client).state_tick < tick; rig_frames(client, 1))
        assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 0);
    assert_int_equal(verdict_of(client, 0).outcome, PRED_ACCEPTED);
    assert_int_equal(verdict_of(client, 0).tick, tick);
}

static void commands_that_bunch_up_in_the_clients_queue_keep_to_their_rate(void **state)
{
    test_rig *rig = *state;
    rig->game.commands_per_tick = 1;
    rig_client *client = rig_settle(rig);
    for (uint32_t i = 0; i < 6; i++)
        assert_ok(try_command(client, i / 2));
    rig_frames(client, 3);
    assert_ok(try_command(client, TOY_USE));
    assert_converges(client);
    assert_int_equal(rig_room_stats(rig, 1).commands[PRED_ACCEPTED], 7);
}

static void a_verdict_that_overtakes_an_earlier_one_is_given_once(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_command(client, TOY_DASH, 0);
    const pred_verdict second = {.command = toy_command(client, TOY_USE, 0)};
    rig_frames(client, 2);
    const pred_report report = {.verdicts = &second, .verdict_count = 1};
    for (int copy = 0; copy < 2; copy++)
        assert_ok(pred_client_receive_report(client->handle, &report));
    assert_converges(client);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 2);
    assert_int_equal(verdict_of(client, 0).type, TOY_USE);
}

static void a_rerun_puts_each_command_where_its_verdict_says(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_tick tick = next_tick(client);
    uint32_t dash = toy_command(client, TOY_DASH, 0);
    uint32_t buy = toy_command(client, TOY_BUY, 1);
    const pred_verdict verdicts[] = {{tick + 2, dash, .outcome = PRED_MOVED},
                                     {tick, buy, .outcome = PRED_REFUSED}};
    rig_frames(client, 3);
    const pred_report report = {.verdicts = verdicts, .verdict_count = 2};
    assert_ok(pred_client_receive_report(client->handle, &report));
    rig_frames(client, 2);
    for (pred_tick at = tick; at <= tick + 3; at++) {
        const toy_tally *tally = pred_client_recorded(client->handle, at, 1, TOY_TALLY);
        assert_int_equal(tally->charges, TOY_STOCK - (at >= tick + 2));
        assert_int_equal(tally->coins, TOY_STOCK);
    }
}

static void a_stream_of_late_commands_does_not_keep_states_from_being_judged(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_lead_s = 0.01F;
    rig_client *client = rig_settle(rig);
    client->up.delay_ns = TICKS(55);
    for (int turn = 0; turn < 50; turn++) {
        toy_command(client, TOY_BUY, 1);
        rig_frames(client, 4);
        assert_true(rig_clock(client).state_tick <= rig_clock(client).judged_tick + 70);
    }
    rig_run(rig, SECOND);
    assert_converges(client);
    assert_int_equal(rig_room_stats(rig, 1).commands[PRED_MOVED], 50);
}

int test_commands(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_command_runs_at_once_and_on_the_same_tick_on_the_room),
        RIG_ORDERED(a_command_is_moved_within_its_types_limit_and_refused_past_it),
        RIG_BOTH(a_type_may_forbid_any_lateness),
        RIG_BOTH(a_late_dash_is_moved_by_one_correction),
        RIG_BOTH(a_dash_that_is_too_late_is_undone_and_its_charge_returns),
        RIG_BOTH(the_client_applies_the_rate_first),
        RIG_ORDERED(the_room_judges_the_rate_on_the_stamped_ticks),
        RIG_BOTH(at_most_four_run_on_a_tick_and_the_rest_follow_in_order),
        RIG_ORDERED(lateness_is_judged_once_on_arrival),
        RIG_BOTH(a_stall_neither_merges_nor_refuses_an_honest_players_actions),
        RIG_BOTH(commands_keep_their_order_while_the_lead_drops),
        RIG_BOTH(corrections_across_a_purchase_do_not_repeat_it),
        RIG_BOTH(a_system_refuses_with_its_own_reason_and_that_corrects_though_values_agree),
        RIG_BOTH(a_refusal_that_the_client_foresaw_on_its_tick_corrects_nothing),
        RIG_BOTH(a_moved_command_corrects_though_values_agree),
        RIG_BOTH(every_command_ends_in_exactly_one_verdict_on_a_bad_link),
        RIG_BOTH(leaving_aborts_each_pending_command_once),
        RIG_ORDERED(the_last_16_verdicts_of_a_type_can_be_looked_up),
        RIG_ORDERED(a_command_whose_message_was_lost_for_good_is_refused),
        RIG_ORDERED(a_long_run_of_lost_commands_does_not_shut_the_player_out),
        RIG_ORDERED(without_verdicts_a_state_at_its_tick_accepts_a_command),
        RIG_BOTH(commands_that_bunch_up_in_the_clients_queue_keep_to_their_rate),
        RIG_DATAGRAM(a_verdict_that_overtakes_an_earlier_one_is_given_once),
        RIG_ORDERED(a_rerun_puts_each_command_where_its_verdict_says),
        RIG_BOTH(a_stream_of_late_commands_does_not_keep_states_from_being_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
