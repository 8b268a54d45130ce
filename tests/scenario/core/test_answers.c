/* What is promised exactly once comes exactly once, and nothing runs long after its time. */
#include "scenario/core/core.h"

enum { STRANGER = 50 };

static void answer_all(rig_client *client, uint32_t first, uint32_t count, pred_outcome outcome)
{
    pred_verdict verdicts[PRED_MAX_PENDING_COMMANDS];
    pred_tick tick = rig_clock(client).state_tick;
    for (uint32_t i = 0; i < count; i++)
        verdicts[i] = (pred_verdict){tick, first + i, .outcome = outcome};
    assert_ok(pred_client_receive_report(
        client->handle, &(pred_report){tick, .verdicts = verdicts, .verdict_count = count}));
}

static void a_verdict_on_a_command_that_has_no_tick_yet_is_ignored(void **state)
{
    for (pred_outcome outcome = PRED_ACCEPTED; outcome <= PRED_ABORTED; outcome++) {
        test_rig *rig = rig_renew(state);
        rig_client *client = rig_settle(rig);
        for (uint32_t i = 0; i < 6; i++)
            toy_command(client, i / 2, 1);
        answer_all(client, 1, 8, outcome);
        assert_converges(client);
        assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 6);
        for (uint32_t i = 0; i < 6; i++)
            assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, i)->verdict.outcome,
                             PRED_ACCEPTED);
    }
}

static void a_server_that_aborts_sent_commands_leaves_the_client_playing(void **state)
{
    rig_client *client = rig_settle(*state);
    toy_command(client, TOY_DASH, 0);
    rig_frames(client, 2);
    toy_command(client, TOY_BUY, 1);
    answer_all(client, 1, 2, PRED_ABORTED);
    assert_converges(client);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 2);
    assert_healthy(client);
}

static void a_command_beside_input_that_is_far_ahead_is_answered(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    const pred_input input = {.tick = 1000, .data = &(toy_input){.jump = true}};
    const pred_command command = {.tick = 1000, .entity = 1, .id = 1, .type = TOY_DASH};
    const pred_actions actions = {
        .inputs = &input, .commands = &command, .input_count = 1, .command_count = 1};
    assert_int_equal(pred_room_receive(rig->room, 1, &actions), PRED_ERROR_MESSAGE);
    step_room(rig, 1);
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.verdict_count, 1);
    assert_int_equal(report.verdicts[0].reason, PRED_REASON_MOMENT);
    assert_int_equal(rig_room_stats(rig, 1).input_tick, 0);
}

static void a_verdict_counts_however_long_after_its_command_it_is(void **state)
{
    rig_client *client = rig_settle(*state);
    client->up.hold_until_ns = INT64_MAX;
    uint32_t id = toy_command(client, TOY_DASH, 0);
    rig_frames(client, 2);
    const pred_verdict late = {rig_clock(client).tick + 500, id, .outcome = PRED_REFUSED};
    pred_client_receive_report(client->handle,
                               &(pred_report){late.tick, .verdicts = &late, .verdict_count = 1});
    rig_frames(client, 1);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 1);
}

static void a_command_that_is_never_late_is_refused_rather_than_queued_past_its_tick(void **state)
{
    test_rig *rig = *state;
    pred_command_type types[TOY_COMMANDS];
    memcpy(types, rig->game.command_types, sizeof types);
    types[TOY_DASH].flags = PRED_COMMAND_NEVER_LATE;
    rig->game.command_types = types;
    rig->game.commands_per_tick = 1;
    rig_start(rig);
    step_room(rig, 10);
    assert_ok(give_command(rig, 1, TOY_BUY, 9));
    assert_ok(give_command(rig, 2, TOY_DASH, 11));
    assert_ok(give_command(rig, 3, TOY_USE, 12));
    step_room(rig, 2);
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.verdict_count, 3);
    assert_int_equal(report.verdicts[1].reason, PRED_REASON_LATE);
    assert_int_equal(report.verdicts[2].outcome, PRED_ACCEPTED);
    assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK);
}

/* Returns once the outage has stopped the client's clock. It lasts five seconds more. */
static rig_client *stall_the_clock(test_rig *rig)
{
    rig_client *client = rig_settle(rig);
    int64_t ends_ns = rig->now_ns + 7 * SECOND;
    if (rig->delivery == PRED_DATAGRAM)
        client->up.drop_until_ns = client->down.drop_until_ns = ends_ns;
    else
        client->up.hold_until_ns = client->down.hold_until_ns = ends_ns;
    rig_run(rig, 2 * SECOND);
    return client;
}

static void tap_jump(rig_client *client, uint32_t times)
{
    for (; times > 0; times--, rig_frames(client, 12))
        toy_hold(client, (toy_input){.jump = true});
}

static void presses_do_not_wait_out_an_outage(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stall_the_clock(rig);
    tap_jump(client, 20);
    rig_run(rig, 3 * SECOND);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 0);
    assert_converges(client);
}

static void of_presses_made_until_an_outage_ends_only_the_last_runs(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stall_the_clock(rig);
    tap_jump(client, 24);
    rig_run(rig, 150 * MS);
    tap_jump(client, 1);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
}

static void a_command_waits_through_an_outage_only_as_long_as_it_may_be_late(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stall_the_clock(rig);
    rig_run(rig, 4300 * MS);
    uint32_t purchase = toy_command(client, TOY_BUY, 1);
    uint32_t dash = toy_command(client, TOY_DASH, 0);
    rig_run(rig, 3 * SECOND);
    const pred_verdict *first = &rig_event(client, PRED_EVENT_VERDICT, 0)->verdict;
    assert_true(first->command == dash && first->reason == PRED_REASON_LATE);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 1)->verdict.command, purchase);
    assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK);
    assert_int_equal(toy_room_tally(rig, 1).basket, 1);
    toy_command(client, TOY_DASH, 0);
    assert_converges(client);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 3);
}

static void a_press_made_just_before_a_long_frame_still_runs(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 1000;
    rig_client *client = rig_settle(rig);
    for (uint64_t ticks = rig_stats(client).ticks; rig_stats(client).ticks == ticks;)
        rig_frames(client, 1);
    toy_hold(client, (toy_input){.jump = true});
    rig_frames(client, 1);
    client->sleep_until_ns = rig->now_ns + 600 * MS;
    rig_run(rig, 2 * SECOND);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 1);
}

static void chatter(pred_step *step, rig_side *side)
{
    for (uint32_t key = 0; !side->client && key < 5; key++)
        pred_step_emit(step, &(pred_effect){.entity = STRANGER, .key = key});
}

static void a_burst_of_effects_evicts_no_verdict_and_none_of_its_own_events(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_events = 1;
    rig_client *client = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){STRANGER, 0, 0}, (pred_vec3){0, 0, 0});
    toy_command(client, TOY_DASH, 0);
    rig_frames(client, 2);
    client->sleep_until_ns = rig->now_ns + 800 * MS;
    rig->rule = chatter;
    rig_run_to_tick(rig, pred_room_tick(rig->room) + 45);
    rig->rule = NULL;
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 1);
    assert_int_equal(rig_count(client, PRED_EVENT_EFFECT_STARTED), 45 * 5);
    assert_int_equal(rig_count(client, PRED_EVENT_EFFECT_CONFIRMED), 45 * 5);
}

static void a_session_that_ends_and_begins_between_two_frames_loses_no_event(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_events = 1;
    rig_client *client = rig_start(rig);
    for (pred_entity id = 2; id <= rig->game.max_entities; id++)
        toy_spawn(rig->room, (pred_role){id, 0, 0}, (pred_vec3){0, 0, 0});
    rig_run(rig, SECOND);
    rig_forget(rig);
    for (uint32_t i = 0; i < 6; i++)
        toy_command(client, i / 2, 1);
    rig_join(client);
    rig_frames(client, 1);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 6);
    assert_int_equal(rig_count(client, PRED_EVENT_FORGOTTEN), rig->game.max_entities);
    assert_int_equal(client->events[client->event_count - 2].kind, PRED_EVENT_LEFT);
    assert_int_equal(client->events[client->event_count - 1].kind, PRED_EVENT_JOINED);
}

static void a_far_state_that_is_also_wrong_never_starts_the_client_over(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->down.hold_until_ns = INT64_MAX;
    const toy_body bodies[2] = {0};
    const pred_column doubled = {(pred_entity[]){1, 1}, bodies, 2, TOY_BODY, sizeof *bodies};
    for (pred_tick tick = 900000; tick < 900100; tick++, rig_frames(client, 1)) {
        const pred_state far = {.tick = tick, .columns = &doubled, .column_count = 1};
        assert_int_equal(pred_client_receive_state(client->handle, &far), PRED_ERROR_MESSAGE);
        assert_true(pred_client_is_predicted(client->handle, 1));
    }
}

static void reading_leaves_the_last_error_as_it_was(void **state)
{
    rig_client *client = rig_settle(*state);
    pred_client_command(client->handle, TOY_COMMANDS, 1, NULL, NULL);
    toy_body body;
    assert_int_equal(pred_client_drawn(client->handle, 77, TOY_BODY, &body), PRED_ERROR_NOT_FOUND);
    assert_int_equal(pred_client_drawn(client->handle, 1, TOY_TRAITS, &body), PRED_ERROR_ARGUMENT);
    assert_contains(pred_client_error(client->handle), "command type");
}

static void a_host_that_steps_twice_in_a_frame_gets_one_press_for_each(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    for (int i = 0; i < 2; i++) {
        toy_hold(client, (toy_input){.jump = true});
        assert_ok(pred_client_step(client->handle, 0));
    }
    assert_converges(client);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 2);
}

static void an_alias_that_comes_after_its_entity_renames_it_whole(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_start(rig);
    toy_spawn(rig->room, (pred_role){STRANGER, 0, 0}, (pred_vec3){0, 0, 0});
    rig_run(rig, SECOND);
    pred_entity spawned = pred_spawn_id(1, 1, 0, 0);
    assert_ok(pred_client_alias(client->handle, STRANGER, spawned));
    rig_run(rig, SECOND);
    assert_null(pred_client_received(client->handle, STRANGER, TOY_BODY));
    assert_non_null(pred_client_received(client->handle, spawned, TOY_BODY));
}

static void kill_the_player(pred_step *step, void *user)
{
    (void)user;
    pred_step_despawn(step, 1);
}

static void a_command_whose_entity_is_despawned_before_it_can_act_is_refused(void **state)
{
    test_rig *rig = *state;
    const pred_system systems[] = {{"kill", kill_the_player, 0}, rig->game.systems[1]};
    rig->game.systems = systems;
    rig->game.system_count = PRED_COUNT(systems);
    rig_start(rig);
    assert_ok(give_command(rig, 1, TOY_DASH, 1));
    step_room(rig, 1);
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.verdicts[0].reason, PRED_REASON_NOT_OWNER);
}

int test_answers(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(a_verdict_on_a_command_that_has_no_tick_yet_is_ignored),
        RIG_ORDERED(a_server_that_aborts_sent_commands_leaves_the_client_playing),
        RIG_ORDERED(a_command_beside_input_that_is_far_ahead_is_answered),
        RIG_ORDERED(a_verdict_counts_however_long_after_its_command_it_is),
        RIG_ORDERED(a_command_that_is_never_late_is_refused_rather_than_queued_past_its_tick),
        RIG_BOTH(presses_do_not_wait_out_an_outage),
        RIG_BOTH(of_presses_made_until_an_outage_ends_only_the_last_runs),
        RIG_BOTH(a_command_waits_through_an_outage_only_as_long_as_it_may_be_late),
        RIG_BOTH(a_press_made_just_before_a_long_frame_still_runs),
        RIG_BOTH(a_burst_of_effects_evicts_no_verdict_and_none_of_its_own_events),
        RIG_BOTH(a_session_that_ends_and_begins_between_two_frames_loses_no_event),
        RIG_ORDERED(a_far_state_that_is_also_wrong_never_starts_the_client_over),
        RIG_ORDERED(reading_leaves_the_last_error_as_it_was),
        RIG_ORDERED(a_host_that_steps_twice_in_a_frame_gets_one_press_for_each),
        RIG_ORDERED(an_alias_that_comes_after_its_entity_renames_it_whole),
        RIG_ORDERED(a_command_whose_entity_is_despawned_before_it_can_act_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
