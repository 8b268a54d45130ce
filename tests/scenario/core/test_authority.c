/* What the room changes on purpose: grants, shoves, teleports and who controls what. */
#include "scenario/core/core.h"

enum { KART = 50 };

static void a_marked_change_applies_whatever_the_tolerance_and_is_no_misprediction(void **state)
{
    static const pred_cause causes[] = {PRED_CAUSE_GRANT, PRED_CAUSE_SHOVE, PRED_CAUSE_TELEPORT};
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    for (uint32_t kind = 0; kind < PRED_COUNT(causes); kind++) {
        rig_forget(rig);
        /* The mark outlives the packets that first carry it. */
        client->down.drop_next = rig->delivery == PRED_DATAGRAM ? 4 : 0;
        toy_nudge(rig->room, 1, 0.001F);
        assert_ok(pred_room_mark(rig->room, 1, TOY_BODY, (pred_mark_kind)kind));
        rig_run(rig, 200 * MS);
        assert_near(toy_client_body(client, 1).position.x, toy_room_body(rig, 1).position.x, 0);
        assert_converges(client);
        assert_int_equal(only_correction(client)->cause, causes[kind]);
        assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->detail,
                         PRED_UPDATE_UNPREDICTED);
        assert_int_equal(rig_stats(client).mispredictions, 0);
    }
}

static void grant_coins(pred_step *step, void *user)
{
    assert_null(((rig_side *)user)->client);
    if (pred_step_tick(step) != 150)
        return;
    ((toy_tally *)pred_step_write(step, 1, TOY_TALLY))->coins = 7;
    assert_ok(pred_step_mark(step, 1, TOY_TALLY, PRED_MARK_GRANT));
    assert_ok(pred_step_add(step, 1, TOY_SECRET, &(toy_number){1}));
    assert_ok(pred_step_mark(step, 1, TOY_SECRET, PRED_MARK_GRANT));
}

static void a_rule_of_the_rooms_can_grant_a_value_or_a_trait(void **state)
{
    test_rig *rig = *state;
    rig->game.systems = &(pred_system){"grant", grant_coins, PRED_SYSTEM_ROOM_ONLY};
    rig->game.system_count = 1;
    rig->config.send_rate_hz = 7;
    rig_client *client = rig_settle(rig);
    assert_converges(client);
    assert_int_equal(toy_client_tally(client, 1).coins, 7);
    assert_non_null(pred_client_simulated(client->handle, 1, TOY_SECRET));
    assert_int_equal(only_correction(client)->cause, PRED_CAUSE_GRANT);
    assert_int_equal(rig_stats(client).mispredictions, 0);
}

static pred_update_kind kind_of(const rig_client *client, uint32_t trait)
{
    return pred_client_update_kind(client->handle, 1, trait);
}

static void the_host_learns_the_kind_of_each_update_trait_by_trait(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.event_mask = UINT32_MAX;
    rig_client *client = rig_settle(rig);
    assert_int_equal(kind_of(client, TOY_BODY), PRED_UPDATE_SUPPRESSED);
    assert_int_equal(kind_of(client, TOY_HEALTH), PRED_UPDATE_UNPREDICTED);

    set_tally(rig, (toy_tally){.coins = 1});
    assert_ok(pred_room_mark(rig->room, 1, TOY_TALLY, PRED_MARK_GRANT));
    toy_nudge(rig->room, 1, 1);
    while (!rig_stats(client).corrections)
        rig_frames(client, 1);
    assert_int_equal(kind_of(client, TOY_BODY), PRED_UPDATE_MISPREDICTED);
    assert_int_equal(kind_of(client, TOY_TALLY), PRED_UPDATE_UNPREDICTED);
    assert_int_equal(only_correction(client)->trait, TOY_BODY);
    assert_int_equal(rig_stats(client).mispredictions, 1);
    uint32_t judged = rig_count(client, PRED_EVENT_JUDGED);
    assert_int_equal(rig_event(client, PRED_EVENT_JUDGED, 0)->detail, PRED_UPDATE_SUPPRESSED);
    assert_int_equal(rig_event(client, PRED_EVENT_JUDGED, judged - 1)->detail,
                     PRED_UPDATE_MISPREDICTED);
    rig_frames(client, 2);
    assert_int_equal(kind_of(client, TOY_BODY), PRED_UPDATE_SUPPRESSED);
}

static void an_entity_can_be_controlled_without_being_predicted(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){1, 1, PRED_ROLE_UNPREDICTED}));
    rig_run(rig, SECOND);
    toy_hold(client, (toy_input){.x = 1});
    toy_command(client, TOY_DASH, 0);
    rig_frames(client, 3);
    assert_false(pred_client_is_predicted(client->handle, 1));
    assert_near(toy_client_body(client, 1).position.x, 0, 0);
    pred_entity controlled[2];
    assert_int_equal(pred_client_controlled(client->handle, controlled, 2), 1);
    assert_converges(client);
    assert_true(toy_room_body(rig, 1).position.x > TOY_DASH_M);
    assert_int_equal(rig_stats(client).mispredictions, 0);
    assert_int_equal(kind_of(client, TOY_BODY), PRED_UPDATE_UNPREDICTED);
}

static void control_changes_hands_in_play(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_settle(rig);
    toy_spawn(rig->room, (pred_role){.entity = KART}, (pred_vec3){0, 0, 0});
    assert_ok(pred_room_set(rig->room, KART, TOY_TALLY, &(toy_tally){0}));
    toy_hold(&rig->clients[0], (toy_input){.x = 1});
    toy_hold(&rig->clients[1], (toy_input){.x = -1});
    for (pred_player driver = 1; driver <= 2; driver++) {
        assert_ok(pred_room_set_role(rig->room, &(pred_role){KART, driver, 0}));
        rig_run(rig, SECOND);
        assert_near(toy_room_body(rig, KART).velocity.x, driver == 1 ? 6 : -6, 0);
        for (const rig_client *client = rig->clients; client < rig->clients + 2; client++) {
            bool drives = client->player == driver;
            pred_entity controlled[4];
            assert_int_equal(pred_client_controlled(client->handle, controlled, 4), 1 + drives);
            assert_int_equal(pred_client_controlled(client->handle, controlled, 1), 1);
            assert_int_equal(pred_client_is_predicted(client->handle, KART), drives);
            assert_int_equal(rig_stats(client).mispredictions, 0);
        }
    }
}

static void board(pred_step *step, rig_side *side)
{
    (void)side;
    const pred_command *use = pred_step_command(step, TOY_USE, NULL);
    if (use && pred_step_role(step, KART).owner == 0)
        assert_ok(pred_step_set_role(step, &(pred_role){KART, use->player, PRED_ROLE_PREDICTED}));
}

static void a_predicted_boarding_survives_a_correction_from_before_it(void **state)
{
    test_rig *rig = *state;
    rig->rule = board;
    rig_client *client = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){KART, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 0});
    assert_ok(pred_room_set(rig->room, KART, TOY_TALLY, &(toy_tally){0}));
    rig_run(rig, SECOND);
    pred_tick tick = next_tick(client);
    toy_hold(client, (toy_input){.x = 1});
    toy_command(client, TOY_USE, 0);
    rig_run_to_tick(rig, tick - 4);
    toy_nudge(rig->room, 1, 1);
    rig_run(rig, SECOND);
    assert_converges(client);
    assert_int_equal(only_correction(client)->tick, tick - 3);
    assert_true(toy_room_tally(rig, KART).walked > 50);
    assert_int_equal(toy_client_tally(client, KART).walked, toy_room_tally(rig, KART).walked);
}

int test_authority(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_marked_change_applies_whatever_the_tolerance_and_is_no_misprediction),
        RIG_BOTH(a_rule_of_the_rooms_can_grant_a_value_or_a_trait),
        RIG_ORDERED(the_host_learns_the_kind_of_each_update_trait_by_trait),
        RIG_BOTH(an_entity_can_be_controlled_without_being_predicted),
        RIG_BOTH(control_changes_hands_in_play),
        RIG_BOTH(a_predicted_boarding_survives_a_correction_from_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
