/* An id that is used again names another entity. */
#include "scenario/drawing/drawing.h"

enum { FAR_M = 1 }; /* So near that no velocity tells the two apart. */

static void replace(test_rig *rig, pred_role role, float x_m)
{
    assert_ok(pred_room_despawn(rig->room, role.entity));
    toy_spawn(rig->room, role, (pred_vec3){x_m, 0, 0});
}

static rig_client *know_a_crate(test_rig *rig, uint32_t flags)
{
    rig->config.send_rate_hz = 20;
    rig->clients[0].frame_hz = 144;
    rig_client *client = rig_start(rig);
    spawn_mover(rig, CRATE, flags, 0, 0);
    rig_run(rig, 2 * SECOND);
    assert_ok(pred_client_set_pointer(client->handle, CRATE, rig));
    rig_forget(rig);
    return client;
}

/* The old crate is drawn until the host is told that it vanished, and then only the new one. */
static void assert_succeeded(rig_client *client)
{
    for (uint32_t frame = 0; frame < 144; frame++) {
        rig_frames(client, 1);
        if (is_drawn(client, CRATE))
            assert_near(drawn_x(client, CRATE),
                        count_events(client, PRED_EVENT_VANISHED, CRATE) ? FAR_M : 0, 0);
    }
    assert_int_equal(client->event_count, 3);
    assert_int_equal(client->events[0].kind, PRED_EVENT_VANISHED);
    assert_int_equal(client->events[1].kind, PRED_EVENT_FORGOTTEN);
    assert_ptr_equal(client->events[1].pointer, client->side.rig);
    assert_int_equal(client->events[2].kind, PRED_EVENT_APPEARED);
    assert_null(pred_client_pointer(client->handle, CRATE));
    assert_near(drawn_x(client, CRATE), FAR_M, 0);
}

static void the_newcomer_is_announced_whichever_of_the_two_is_predicted(void **state)
{
    for (uint32_t predicted = 0; predicted < 4; predicted++) {
        test_rig *rig = rig_renew(state);
        rig_client *client = know_a_crate(rig, predicted % 2);
        replace(rig, (pred_role){CRATE, 0, predicted / 2}, FAR_M);
        assert_succeeded(client);
        assert_int_equal(pred_client_is_predicted(client->handle, CRATE), predicted / 2);
    }
}

static void the_newcomer_is_announced_though_the_states_without_either_were_lost(void **state)
{
    test_rig *rig = *state;
    rig_client *client = know_a_crate(rig, 0);
    client->down.drop_until_ns = rig->now_ns + 1500 * MS;
    assert_ok(pred_room_despawn(rig->room, CRATE));
    rig_run(rig, 1300 * MS);
    toy_spawn(rig->room, (pred_role){CRATE, 0, 0}, (pred_vec3){FAR_M, 0, 0});
    rig_run(rig, SECOND);
    assert_int_equal(count_events(client, PRED_EVENT_FORGOTTEN, CRATE), 1);
    assert_int_equal(count_events(client, PRED_EVENT_APPEARED, CRATE), 1);
}

static void the_newcomer_is_announced_after_more_despawns_than_the_room_remembers(void **state)
{
    test_rig *rig = *state;
    rig_client *client = know_a_crate(rig, 0);
    assert_ok(pred_room_despawn(rig->room, CRATE));
    for (pred_entity id = 1000; id < 1000 + 2 * rig->game.max_entities; id++) {
        spawn_mover(rig, id, 0, 0, 0);
        assert_ok(pred_room_despawn(rig->room, id));
    }
    toy_spawn(rig->room, (pred_role){CRATE, 0, 0}, (pred_vec3){FAR_M, 0, 0});
    assert_succeeded(client);
}

/* A server of the host's own says it by removing the id in the state that gives the newcomer. */
static bool remove_in_place_of_marks(letter *sent, void *user)
{
    (void)user;
    static const pred_removal removal = {CRATE, PRED_WHOLE_ENTITY};
    sent->state.removals = &removal;
    sent->state.removal_count = sent->report.mark_count;
    sent->report.mark_count = 0;
    return true;
}

static void an_id_that_one_state_removes_and_names_is_another_entity(void **state)
{
    test_rig *rig = *state;
    rig_client *client = know_a_crate(rig, 0);
    client->down.edit = remove_in_place_of_marks;
    replace(rig, (pred_role){CRATE, 0, 0}, FAR_M);
    assert_succeeded(client);
}

static void a_player_who_takes_a_seat_just_left_is_another_entity(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig_client *client = rig_settle(rig);
    rig_join(&rig->clients[1]);
    rig_run(rig, SECOND);
    assert_int_equal(count_events(client, PRED_EVENT_FORGOTTEN, 2), 1);
    assert_int_equal(count_events(client, PRED_EVENT_APPEARED, 2), 1);
    assert_int_equal(count_events(&rig->clients[1], PRED_EVENT_APPEARED, 2), 1);
}

static void a_player_who_respawns_under_its_id_starts_afresh_with_no_misprediction(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    replace(rig, (pred_role){ME, ME, 0}, FAR_M);
    await_event(client, PRED_EVENT_APPEARED);
    assert_near(drawn_x(client, ME), FAR_M, 0);
    rig_run(rig, SECOND);
    assert_int_equal(count_events(client, PRED_EVENT_FORGOTTEN, ME), 1);
    assert_true(pred_client_is_predicted(client->handle, ME));
    assert_int_equal(rig_stats(client).mispredictions, 0);
}

/* A mine stays where it is laid, and is nobody's from then on. */
static void lay_mines(pred_step *step, rig_side *side)
{
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_USE, it));) {
        pred_entity mine = 0;
        assert_ok(pred_step_spawn(step, it->entity, it, &mine));
        assert_ok(pred_step_add(step, mine, TOY_BODY, pred_step_read(step, it->entity, TOY_BODY)));
        if (!side->client)
            assert_ok(pred_step_set_role(step, &(pred_role){.entity = mine}));
    }
}

static void a_spawn_passes_over_the_id_of_one_from_before_a_rejoin(void **state)
{
    test_rig *rig = *state;
    rig->rule = lay_mines;
    rig_client *client = rig_settle(rig);
    for (uint32_t life = 0; life < 3; life++) {
        toy_nudge(rig->room, ME, 10 * (float)life);
        rig_run(rig, SECOND);
        assert_int_equal(toy_command(client, TOY_USE, 0), 1);
        rig_frames(client, 2);
        for (uint32_t look = 0; look < 2; look++, rig_run(rig, SECOND))
            for (uint32_t mine = 0; mine <= life; mine++)
                assert_near(drawn_x(client, pred_spawn_id(ME, 1, 0, mine)), 10 * mine, 0);
        rig_join(client);
    }
}

int test_identity(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(the_newcomer_is_announced_whichever_of_the_two_is_predicted),
        RIG_DATAGRAM(the_newcomer_is_announced_though_the_states_without_either_were_lost),
        RIG_BOTH(the_newcomer_is_announced_after_more_despawns_than_the_room_remembers),
        RIG_ORDERED(an_id_that_one_state_removes_and_names_is_another_entity),
        RIG_BOTH(a_player_who_takes_a_seat_just_left_is_another_entity),
        RIG_BOTH(a_player_who_respawns_under_its_id_starts_afresh_with_no_misprediction),
        RIG_BOTH(a_spawn_passes_over_the_id_of_one_from_before_a_rejoin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
