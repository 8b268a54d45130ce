/* What one player can do to the room and learn from it. */
#include "scenario/core/core.h"

enum { HIDDEN = 50 };

static void a_player_moves_only_what_it_controls(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1, .jump = true});
    assert_ok(pred_client_command(client->handle, TOY_DASH, 2, NULL, NULL));
    assert_converges(client);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.reason,
                     PRED_REASON_NOT_OWNER);

    /* Nor does naming the other player help. */
    pred_tick tick = next_tick(client);
    const pred_input input = {tick, &(toy_input){.x = 1, .jump = true}, 2, 1};
    const pred_command dash = {.tick = tick, .entity = 2, .id = 2, .player = 2};
    assert_ok(pred_room_receive(rig->room, 1, &(pred_actions){0, 0, &input, &dash, 1, 1}));
    rig_run(rig, SECOND);
    assert_near(toy_room_body(rig, 2).position.x, 0, 0);
    assert_int_equal(toy_room_tally(rig, 2).jumps, 0);
    assert_int_equal(rig_room_stats(rig, 1).commands[PRED_REFUSED], 2);
}

static void a_player_gets_one_step_a_tick_however_much_it_sends(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    for (pred_tick now = 0; now < 60; now++) {
        for (pred_tick tick = 1; tick < now + 100; tick++) {
            const pred_input input = {tick, &(toy_input){.x = 100, .jump = true}, 0, 10};
            assert_ok(pred_room_receive(rig->room, 1,
                                        &(pred_actions){.inputs = &input, .input_count = 1}));
        }
        step_room(rig, 1);
    }
    assert_near(toy_room_body(rig, 1).position.x, TOY_SPEED_MPS, 1e-4);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 60);
}

static void a_command_from_an_impossible_tick_is_refused(void **state)
{
    test_rig *rig = *state;
    rig_start(rig);
    assert_ok(give_command(rig, 1, TOY_DASH, 30000));
    assert_ok(give_command(rig, 2, TOY_DASH, 10));
    assert_ok(give_command(rig, 3, TOY_USE, 9));
    step_room(rig, 10);
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.verdict_count, 3);
    assert_int_equal(report.verdicts[0].reason, PRED_REASON_MOMENT);
    assert_int_equal(report.verdicts[1].reason, PRED_REASON_MOMENT);
    assert_int_equal(report.verdicts[2].outcome, PRED_ACCEPTED);
}

static bool hide_far_things(pred_room *room, pred_player player, pred_entity entity, void *user)
{
    (void)user;
    const toy_body *own = pred_room_get(room, player, TOY_BODY);
    const toy_body *other = pred_room_get(room, entity, TOY_BODY);
    return fabsf(own->position.x - other->position.x) < 100;
}

static void flash_all(pred_step *step, rig_side *side)
{
    for (pred_cursor it = {0}; !side->client && pred_step_next(step, TOY_BODY, &it);) {
        assert_ok(pred_step_emit(step, &(pred_effect){.entity = it.entity}));
        assert_ok(pred_step_mark(step, it.entity, TOY_BODY, PRED_MARK_SHOVE));
    }
}

static void a_player_learns_only_of_what_is_relevant_to_it(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.hooks.relevant = hide_far_things;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig_client *client = rig_settle(rig);
    assert_non_null(pred_client_received(client->handle, 2, TOY_BODY));
    toy_nudge(rig->room, 2, 500);
    toy_spawn(rig->room, (pred_role){.entity = HIDDEN}, (pred_vec3){500, 0, 0});
    rig_run(rig, SECOND);
    assert_null(pred_client_received(client->handle, 2, TOY_BODY));
    assert_null(pred_client_received(client->handle, HIDDEN, TOY_BODY));
    assert_non_null(pred_client_received(rig->clients[1].handle, HIDDEN, TOY_BODY));

    rig->rule = flash_all;
    step_room(rig, 1);
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, pred_room_tick(rig->room) - 1, &report));
    assert_int_equal(report.relay_count, 0);
    assert_int_equal(report.effect_count, 1);
    assert_int_equal(report.mark_count, 1);
    assert_int_equal(report.marks[0].entity, 1);
}

static void a_trait_can_be_for_its_owner_alone(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_settle(rig);
    assert_ok(pred_room_set(rig->room, 1, TOY_SECRET, &(toy_number){1}));
    assert_ok(pred_room_mark(rig->room, 1, TOY_SECRET, PRED_MARK_GRANT));
    rig_run(rig, SECOND);
    for (uint32_t i = 0; i < 2; i++) {
        pred_report report;
        assert_ok(pred_room_report(rig->room, i + 1, 0, &report));
        assert_int_equal(report.mark_count, i == 0);
        assert_int_equal(!pred_client_received(rig->clients[i].handle, 1, TOY_SECRET), i != 0);
    }
}

static void a_new_player_hears_nothing_that_was_for_the_last_in_its_seat(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    assert_ok(pred_room_set(rig->room, 1, TOY_SECRET, &(toy_number){1}));
    assert_ok(pred_room_mark(rig->room, 1, TOY_SECRET, PRED_MARK_GRANT));
    step_room(rig, 1);
    assert_ok(pred_room_mark(rig->room, 1, TOY_SECRET, PRED_MARK_GRANT));
    assert_ok(give_input(rig, next_tick(client), (toy_input){.x = 1, .jump = true}));
    assert_ok(give_command(rig, 1, TOY_DASH, next_tick(client)));
    rig_join(client);
    step_room(rig, 30);
    pred_report report;
    assert_ok(pred_room_report(rig->room, 1, 0, &report));
    assert_int_equal(report.mark_count + report.verdict_count, 0);
    assert_near(toy_room_body(rig, 1).position.x, 0, 0);
    assert_int_equal(toy_room_tally(rig, 1).jumps, 0);
    assert_int_equal(rig_room_stats(rig, 0).commands[PRED_ABORTED], 1);
}

static uint32_t flooded;

static void flood(test_rig *rig)
{
    pred_command commands[PRED_MAX_PENDING_COMMANDS];
    for (uint32_t i = 0; i < PRED_COUNT(commands); i++)
        commands[i] = (pred_command){.tick = pred_room_tick(rig->room) + 50 + i,
                                     .payload = &(toy_item){1},
                                     .id = ++flooded,
                                     .type = i % 2 * TOY_USE};
    const pred_actions actions = {.commands = commands, .command_count = PRED_COUNT(commands)};
    assert_ok(pred_room_receive(rig->room, 2, &actions));
}

static void a_flooding_player_does_not_delay_the_others(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->clients[1].sleep_until_ns = INT64_MAX;
    rig->after_tick = flood;
    flooded = 0;
    rig_client *client = rig_settle(rig);
    toy_command(client, TOY_DASH, 0);
    assert_healthy(client);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.outcome, PRED_ACCEPTED);
    pred_room_stats stats = rig_room_stats(rig, 2);
    assert_in_range(stats.commands[PRED_ACCEPTED] + stats.commands[PRED_MOVED], 1, 4 * 20 * 2);
}

static void wrong_actions_are_dropped_whole(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_tick tick = next_tick(client);
    const pred_input good = {.tick = tick, .data = &(toy_input){.wave = true}};
    const pred_actions wrong[] = {
        {.input_count = 1},
        {.command_count = 1},
        {.inputs = (pred_input[]){good, {.tick = tick + 1}}, .input_count = 2},
        {.inputs = (pred_input[]){good, {.data = good.data}}, .input_count = 2},
        {0, 0, &good, &(pred_command){.tick = tick, .id = 1, .type = TOY_COMMANDS}, 1, 1},
        {0, 0, &good, &(pred_command){.tick = tick, .id = 1, .type = TOY_BUY}, 1, 1},
        {0, 0, &good, &(pred_command){.tick = UINT64_MAX, .id = 1}, 1, 1},
        {.inputs = &good, .input_count = UINT32_MAX},
        {.commands = &(pred_command){0}, .command_count = PRED_MAX_PENDING_COMMANDS + 1},
    };
    for (uint32_t i = 0; i < PRED_COUNT(wrong); i++)
        assert_int_equal(pred_room_receive(rig->room, 1, &wrong[i]), PRED_ERROR_MESSAGE);
    assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_MALFORMED], 7);
    assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_OVERSIZED], 2);
    toy_command(client, TOY_DASH, 0);
    assert_healthy(client);
    assert_int_equal(toy_room_tally(rig, 1).waves, 0);
    assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK - 1);
}

static bool check_token(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                        void *user)
{
    toy_join(room, player, token, token_size, user);
    return token_size == 2 && memcmp(token, "ok", 2) == 0;
}

static void free_the_body(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    (void)user;
    if (reason == PRED_LEAVE_TIMEOUT)
        assert_ok(pred_room_set_role(room, &(pred_role){.entity = player}));
}

static void the_door_hooks_decide_who_joins_and_what_stays_behind(void **state)
{
    test_rig *rig = *state;
    rig->config.hooks = (pred_room_hooks){.join = check_token, .leave = free_the_body};
    rig->config.max_players = 2;
    rig->config.seed = 77;
    rig->config.level = "yard";
    rig->config.level_size = 5;
    rig_open(rig);
    pred_session session;
    assert_int_equal(pred_room_join(rig->room, "no", 2, &session), PRED_ERROR_REFUSED);
    assert_null(pred_room_get(rig->room, 1, TOY_BODY));
    assert_ok(pred_room_join(rig->room, "ok", 2, &session));
    assert_ok(pred_room_join(rig->room, "ok", 2, &session));
    assert_int_equal(pred_room_join(rig->room, "ok", 2, &session), PRED_ERROR_FULL);
    assert_int_equal(session.player, 2);
    assert_int_equal(session.seed, 77);
    assert_string_equal(session.level, "yard");
    assert_int_equal(rig_room_stats(rig, 0).players, 2);

    assert_ok(pred_room_leave(rig->room, 1, PRED_LEAVE_KICKED));
    assert_ok(pred_room_leave(rig->room, 2, PRED_LEAVE_TIMEOUT));
    assert_null(pred_room_get(rig->room, 1, TOY_BODY));
    assert_non_null(pred_room_get(rig->room, 2, TOY_BODY));
    assert_int_equal(rig_room_stats(rig, 0).leaves[PRED_LEAVE_KICKED], 1);
    assert_int_equal(rig_room_stats(rig, 0).players, 0);
}

static void spawn_with_a_flash(pred_step *step, rig_side *side)
{
    (void)side;
    pred_entity spawned = 0;
    assert_ok(pred_step_spawn(step, 1, NULL, &spawned));
    assert_ok(pred_step_add(step, spawned, TOY_BODY, &(toy_body){0}));
    assert_ok(pred_step_emit(step, &(pred_effect){.entity = spawned}));
}

static void the_effect_of_a_new_spawn_reaches_those_to_whom_it_is_relevant(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 3;
    rig->config.hooks.relevant = hide_far_things;
    rig->rule = spawn_with_a_flash;
    rig_start(rig);
    toy_nudge(rig->room, 3, 500);
    step_room(rig, 1);
    for (pred_player player = 1; player <= 3; player++) {
        pred_report report;
        assert_ok(pred_room_report(rig->room, player, 0, &report));
        assert_int_equal(report.effect_count, player != 3);
    }
}

static void despawn_hidden(pred_step *step, void *user)
{
    (void)user;
    pred_step_despawn(step, HIDDEN);
}

static void flash_hidden(pred_step *step, void *user)
{
    (void)user;
    assert_ok(pred_step_emit(step, &(pred_effect){.entity = HIDDEN}));
}

static void the_last_effect_of_a_despawned_entity_reaches_its_owner(void **state)
{
    static const pred_system systems[] = {{"despawn", despawn_hidden, 0},
                                          {"flash", flash_hidden, 0}};
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.hooks.relevant = hide_far_things;
    rig->game.systems = systems;
    rig->game.system_count = PRED_COUNT(systems);
    rig_start(rig);
    toy_spawn(rig->room, (pred_role){.entity = HIDDEN, .owner = 2}, (pred_vec3){500, 0, 0});
    step_room(rig, 1);
    for (pred_player player = 1; player <= 2; player++) {
        pred_report report;
        assert_ok(pred_room_report(rig->room, player, pred_room_tick(rig->room) - 1, &report));
        assert_int_equal(report.effect_count, player == 2);
    }
}

int test_players(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_player_moves_only_what_it_controls),
        RIG_ORDERED(a_player_gets_one_step_a_tick_however_much_it_sends),
        RIG_ORDERED(a_command_from_an_impossible_tick_is_refused),
        RIG_ORDERED(a_player_learns_only_of_what_is_relevant_to_it),
        RIG_ORDERED(a_trait_can_be_for_its_owner_alone),
        RIG_ORDERED(a_new_player_hears_nothing_that_was_for_the_last_in_its_seat),
        RIG_BOTH(a_flooding_player_does_not_delay_the_others),
        RIG_ORDERED(wrong_actions_are_dropped_whole),
        RIG_ORDERED(the_door_hooks_decide_who_joins_and_what_stays_behind),
        RIG_ORDERED(the_effect_of_a_new_spawn_reaches_those_to_whom_it_is_relevant),
        RIG_ORDERED(the_last_effect_of_a_despawned_entity_reaches_its_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
