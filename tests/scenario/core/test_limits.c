/* Every bound, reached. */
#include "scenario/core/core.h"

enum { FIRST_CRATE = 100 };

static void fill_effects(pred_step *step, rig_side *side)
{
    pred_result result = PRED_OK;
    for (uint32_t key = 0; key < 20; key++)
        result = pred_step_emit(step, &(pred_effect){.entity = 1, .key = key});
    if (side->client && !pred_step_is_rerun(step))
        assert_int_equal(result, PRED_ERROR_FULL);
}

static void a_wrong_state_still_corrects_with_every_queue_full(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig->clients;
    rig->config.max_notices = 4;
    client->config.max_events = client->config.max_effects = client->config.max_states = 2;
    rig_settle(rig);
    rig->rule = fill_effects;
    client->up.hold_until_ns = 4 * SECOND;
    uint32_t made = 0;
    pred_result result = PRED_OK;
    for (; result != PRED_ERROR_FULL; rig_frames(client, 1)) {
        toy_hold(client, (toy_input){.jump = true});
        for (uint32_t type = TOY_BUY; type <= TOY_AIM; type++) {
            result = pred_client_command(client->handle, type, 1, &(toy_item){1}, NULL);
            made += result == PRED_OK;
        }
    }
    assert_int_equal(made, PRED_MAX_PENDING_COMMANDS);
    assert_contains(pred_client_error(client->handle), "verdict");
    toy_nudge(rig->room, 1, 5);
    rig_run(rig, 2 * SECOND);
    assert_near(toy_client_body(client, 1).position.x, 5, 0);
    assert_true(rig_stats(client).effects_dropped > 0);
    assert_converges(client);
    toy_command(client, TOY_DASH, 0);
}

static void a_full_event_queue_keeps_the_newest_and_counts_the_rest(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_events = 3;
    rig->clients[0].config.event_mask = UINT32_MAX;
    rig_client *client = rig_settle(rig);
    for (int64_t frame = 1; frame <= 7; frame++) {
        pred_state same;
        step_room(rig, 1);
        assert_ok(pred_room_state(rig->room, 1, &same));
        assert_ok(pred_client_receive_state(client->handle, &same));
        assert_ok(pred_client_update(client->handle, rig->now_ns + TICKS(frame)));
    }
    pred_tick last = pred_room_tick(rig->room);
    assert_ok(pred_client_leave(client->handle, PRED_LEAVE_KICKED, "bye\n\xC3"));
    rig_frames(client, 1);
    assert_int_equal(rig_stats(client).events_dropped, 4);
    assert_int_equal(rig_count(client, PRED_EVENT_JUDGED), 3);
    assert_int_equal(rig_event(client, PRED_EVENT_JUDGED, 2)->tick, last);
    assert_int_equal(rig_count(client, PRED_EVENT_FORGOTTEN), 1);
    assert_string_equal(client->events[client->event_count - 1].text, "bye??");
}

static void the_event_mask_keeps_kinds_out(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.event_mask = 1U << PRED_EVENT_JOINED;
    rig_client *client = rig_start(rig);
    rig_run(rig, SECOND);
    toy_command(client, TOY_DASH, 0);
    rig_run(rig, SECOND);
    assert_int_equal(client->event_count, 1);
}

static bool keep_only_report(letter *sent, void *user)
{
    (void)user;
    sent->state = (pred_state){0};
    return true;
}

static void commands_go_on_while_verdicts_come_but_states_do_not(void **state)
{
    test_rig *rig = *state;
    pred_command_type types[TOY_COMMANDS];
    memcpy(types, rig->game.command_types, sizeof types);
    types[TOY_USE] = (pred_command_type){.layout.name = "use", .rate_hz = 240, .burst = 8};
    rig->game.command_types = types;
    rig_client *client = rig_settle(rig);
    client->down.edit = keep_only_report;
    for (int i = 0; i < 90 * 4; i++) {
        toy_command(client, TOY_USE, 0);
        rig_frames(client, i % 4 == 3);
    }
    client->down.edit = NULL;
    assert_converges(client);
    assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 90 * 4);
    assert_int_equal(rig_room_stats(rig, 1).commands[PRED_ACCEPTED], 90 * 4);
}

static void a_room_refuses_entities_and_traits_past_their_capacity(void **state)
{
    test_rig *rig = *state;
    pred_trait traits[TOY_TRAITS];
    memcpy(traits, rig->game.traits, sizeof traits);
    traits[TOY_HEALTH].capacity = 1;
    rig->game.traits = traits;
    rig->game.max_entities = 2;
    rig_client *client = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){.entity = FIRST_CRATE}, (pred_vec3){0, 0, 0});
    assert_int_equal(pred_room_spawn(rig->room, &(pred_role){.entity = 9}), PRED_ERROR_FULL);
    assert_contains(pred_room_error(rig->room), "max_entities");
    assert_int_equal(pred_room_set(rig->room, FIRST_CRATE, TOY_HEALTH, &(toy_number){1}),
                     PRED_ERROR_FULL);
    assert_contains(pred_room_error(rig->room), "health");
    assert_healthy(client);
}

static void a_full_world_can_be_replaced_in_one_tick(void **state)
{
    test_rig *rig = *state;
    rig->game.max_entities = 9;
    rig_client *client = rig_settle(rig);
    for (pred_entity first = FIRST_CRATE; first < FIRST_CRATE + 8 * 30; first += 8) {
        for (pred_entity crate = first; crate < first + 8; crate++) {
            pred_room_despawn(rig->room, crate - 8);
            toy_spawn(rig->room, (pred_role){crate, 0, crate % 2}, (pred_vec3){0, 0, 0});
        }
        rig_run(rig, TICKS(1));
    }
    assert_converges(client);
    pred_entity drawn[20];
    assert_int_equal(pred_client_drawn_rows(client->handle, TOY_BODY, drawn, NULL, 20), 9);
    assert_int_equal(drawn[8], FIRST_CRATE + 8 * 30 - 1);
    assert_int_equal(rig_stats(client).predicted_entities, 5);
    assert_int_equal(rig_stats(client).traffic.drops[PRED_DROP_OVERSIZED], 0);
}

static void owning_more_than_the_client_has_room_for_does_not_correct_forever(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_owned = 2;
    rig->clients[0].config.max_unowned = 0;
    rig_client *client = rig_settle(rig);
    for (pred_entity crate = FIRST_CRATE; crate < FIRST_CRATE + 5; crate++)
        toy_spawn(rig->room, (pred_role){crate, 1, 0}, (pred_vec3){0, 0, 0});
    rig_run(rig, SECOND);
    assert_healthy(client);
    assert_true(pred_client_is_predicted(client->handle, 1));
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void aliases_are_bounded(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    uint32_t count = 1;
    while (pred_client_alias(client->handle, 1000 + count, pred_spawn_id(1, count, 0, 0)) ==
           PRED_OK)
        assert_in_range(count++, 1, 1000);
    assert_contains(pred_client_error(client->handle), "aliases");
    assert_healthy(client);
}

static void a_game_with_no_input_commands_or_systems_runs(void **state)
{
    test_rig *rig = *state;
    rig->game.input = (pred_layout){0};
    rig->game.command_type_count = rig->game.system_count = 0;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig->client_count = 2;
    rig_client *client = rig_settle(rig);
    toy_nudge(rig->room, 1, 1);
    assert_converges(client);
    only_correction(client);
    assert_int_equal(rig_stats(client).traffic.drops[PRED_DROP_MALFORMED], 0);
}

static void count_keys(pred_step *step, void *user)
{
    (void)user;
    const uint8_t *keys = pred_step_input(step, 1);
    uint8_t *counts = pred_step_write(step, 1, PRED_MAX_TRAITS - 1);
    for (uint32_t i = 96; counts && i < PRED_MAX_INPUT_SIZE; i++)
        counts[PRED_MAX_TRAIT_SIZE - 1 - i] += keys[i];
}

static void a_description_at_every_limit_plays(void **state)
{
    static const pred_field bytes = {"bytes", 0, PRED_MAX_TRAIT_SIZE, .type = PRED_U8};
    static const pred_field keys[] = {{"held", 0, 96, .type = PRED_U8},
                                      {"presses", 96, PRED_MAX_PRESSES, .type = PRED_PRESS}};
    static pred_trait traits[PRED_MAX_TRAITS];
    static pred_command_type types[PRED_MAX_COMMAND_TYPES];
    static uint8_t ones[PRED_MAX_TRAIT_SIZE];
    memset(ones, 1, sizeof ones);
    for (uint32_t i = 0; i < PRED_MAX_TRAITS; i++) {
        traits[i].layout = (pred_layout){"block", &bytes, 1, PRED_MAX_TRAIT_SIZE};
        types[i].layout = (pred_layout){"order", keys, 1, PRED_MAX_COMMAND_SIZE};
    }
    test_rig *rig = *state;
    rig->game.traits = traits;
    rig->game.command_types = types;
    rig->game.trait_count = rig->game.command_type_count = PRED_MAX_TRAITS;
    rig->game.input = (pred_layout){"keys", keys, 2, PRED_MAX_INPUT_SIZE};
    rig->game.systems = &(pred_system){"count", count_keys, 0};
    rig->game.system_count = rig->game.max_entities = 1;
    rig->config.hooks.join = NULL;
    rig->config.start_tick = ((pred_tick)1 << 47) - 1;
    rig_client *client = rig_start(rig);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){1, 1, 0}));
    assert_ok(pred_room_set(rig->room, 1, PRED_MAX_TRAITS - 1, ones));
    rig_run(rig, 2 * SECOND);
    make_late(client, 3);
    assert_ok(pred_client_set_input(client->handle, ones));
    assert_ok(pred_client_command(client->handle, PRED_MAX_COMMAND_TYPES - 1, 1, ones, NULL));
    rig_run(rig, SECOND);
    const uint8_t *counts = pred_client_simulated(client->handle, 1, PRED_MAX_TRAITS - 1);
    for (uint32_t i = 96; i < PRED_MAX_INPUT_SIZE; i++)
        assert_int_equal(counts[PRED_MAX_TRAIT_SIZE - 1 - i], 2);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.outcome, PRED_MOVED);
}

int test_limits(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_wrong_state_still_corrects_with_every_queue_full),
        RIG_ORDERED(a_full_event_queue_keeps_the_newest_and_counts_the_rest),
        RIG_ORDERED(the_event_mask_keeps_kinds_out),
        RIG_ORDERED(commands_go_on_while_verdicts_come_but_states_do_not),
        RIG_ORDERED(a_room_refuses_entities_and_traits_past_their_capacity),
        RIG_ORDERED(a_full_world_can_be_replaced_in_one_tick),
        RIG_ORDERED(owning_more_than_the_client_has_room_for_does_not_correct_forever),
        RIG_ORDERED(aliases_are_bounded),
        RIG_ORDERED(a_game_with_no_input_commands_or_systems_runs),
        RIG_BOTH(a_description_at_every_limit_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
