/* Nulls, bad ids, calls too soon and calls from inside callbacks. */
#include "scenario/core/core.h"

#define assert_argument(call) assert_int_equal(call, PRED_ERROR_ARGUMENT)
#define assert_not_found(call) assert_int_equal(call, PRED_ERROR_NOT_FOUND)
#define assert_not_ready(call) assert_int_equal(call, PRED_ERROR_NOT_READY)

static const toy_body still;

/* Makes every call that changes a client, with good arguments. */
static void assert_client_refuses(pred_client *client, pred_result wanted)
{
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, NULL);
    const pred_result results[] = {
        pred_client_set_input(client, &(toy_input){.wave = true}),
        pred_client_release_input(client),
        pred_client_command(client, TOY_DASH, 1, NULL, NULL),
        pred_client_update(client, 0),
        pred_client_receive(client, 0),
        pred_client_advance(client, 0, NULL),
        pred_client_reconcile(client),
        pred_client_step(client, 0),
        pred_client_present(client),
        pred_client_send(client),
        pred_client_join(client, &(pred_session){.player = 1}),
        pred_client_leave(client, PRED_LEAVE_CLOSED, NULL),
        pred_client_receive_state(client, &(pred_state){0}),
        pred_client_receive_report(client, &(pred_report){0}),
        pred_client_set_round_trip(client, 0),
        pred_client_alias(client, 5, pred_spawn_id(1, 1, 0, 0)),
        pred_client_set_predicting(client, false),
        pred_client_tune(client, 1, &config.tuning),
    };
    for (uint32_t i = 0; i < PRED_COUNT(results); i++)
        assert_int_equal(results[i], wanted);
    assert_false(pred_client_take_actions(client, PRED_ORDERED, &(pred_actions){0}));
    assert_false(pred_client_next_event(client, &(pred_event){.size = sizeof(pred_event)}));
    pred_client_destroy(client);
}

/* Makes every call that a room's door hooks may not, with good arguments. */
static void assert_room_refuses_to_run(pred_room *room, pred_result wanted)
{
    const pred_result results[] = {
        pred_room_update(room, 0),
        pred_room_advance(room, 0, NULL),
        pred_room_step(room),
        pred_room_join(room, NULL, 0, &(pred_session){0}),
        pred_room_leave(room, 1, PRED_LEAVE_KICKED),
        pred_room_receive(room, 1, &(pred_actions){0}),
        pred_room_report(room, 1, 0, &(pred_report){0}),
        pred_room_state(room, 1, &(pred_state){0}),
    };
    for (uint32_t i = 0; i < PRED_COUNT(results); i++)
        assert_int_equal(results[i], wanted);
    pred_room_destroy(room);
}

static void assert_room_refuses(pred_room *room, pred_result wanted)
{
    assert_room_refuses_to_run(room, wanted);
    const pred_result results[] = {
        pred_room_spawn(room, &(pred_role){.entity = 9}),
        pred_room_despawn(room, 1),
        pred_room_set_role(room, &(pred_role){.entity = 1}),
        pred_room_set(room, 1, TOY_BODY, &still),
        pred_room_remove(room, 1, TOY_BODY),
        pred_room_mark(room, 1, TOY_BODY, PRED_MARK_GRANT),
    };
    for (uint32_t i = 0; i < PRED_COUNT(results); i++)
        assert_int_equal(results[i], wanted);
}

static void a_null_client_is_an_error_or_an_empty_answer(void **state)
{
    (void)state;
    pred_entity entity = 0;
    toy_body body;
    assert_client_refuses(NULL, PRED_ERROR_ARGUMENT);
    assert_argument(pred_client_clock(NULL, &(pred_clock){.size = sizeof(pred_clock)}));
    assert_argument(pred_client_stats(NULL, &(pred_stats){.size = sizeof(pred_stats)}));
    assert_argument(pred_client_verdict(NULL, 0, 0, &(pred_verdict){0}));
    assert_argument(pred_client_count_traffic(NULL, &(pred_traffic){0}));
    assert_argument(pred_client_drawn(NULL, 1, TOY_BODY, &body));
    assert_argument(pred_client_set_pointer(NULL, 1, &body));
    assert_null(pred_client_pointer(NULL, 1));
    assert_null(pred_client_simulated(NULL, 1, TOY_BODY));
    assert_null(pred_client_received(NULL, 1, TOY_BODY));
    assert_null(pred_client_recorded(NULL, 1, 1, TOY_BODY));
    assert_int_equal(pred_client_drawn_rows(NULL, TOY_BODY, &entity, NULL, 1), 0);
    assert_int_equal(pred_client_controlled(NULL, &entity, 1), 0);
    assert_int_equal(pred_client_player(NULL), 0);
    assert_int_equal(pred_client_update_kind(NULL, 1, TOY_BODY), PRED_UPDATE_UNPREDICTED);
    assert_false(pred_client_is_predicted(NULL, 1));
    assert_contains(pred_client_error(NULL), "null");
}

static void a_null_room_is_an_error_or_an_empty_answer(void **state)
{
    (void)state;
    uint32_t count = 1;
    assert_room_refuses(NULL, PRED_ERROR_ARGUMENT);
    assert_argument(pred_room_count_traffic(NULL, &(pred_traffic){0}));
    assert_argument(pred_room_get_stats(NULL, 0, &(pred_room_stats){.size = 8}));
    assert_argument(pred_room_set_pointer(NULL, 1, &count));
    assert_null(pred_room_pointer(NULL, 1));
    assert_null(pred_room_get(NULL, 1, TOY_BODY));
    assert_null(pred_room_roles(NULL, &count));
    assert_int_equal(count + pred_room_column(NULL, TOY_BODY).count + pred_room_tick(NULL), 0);
    assert_false(pred_room_state_due(NULL));
    assert_contains(pred_room_error(NULL), "null");
}

static void bad_arguments_leave_a_client_as_it_was(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_client *handle = client->handle;
    pred_entity spawned = pred_spawn_id(1, 1, 0, 0);
    assert_argument(pred_client_set_input(handle, NULL));
    assert_argument(pred_client_command(handle, TOY_COMMANDS, 1, NULL, NULL));
    assert_argument(pred_client_command(handle, TOY_BUY, 1, NULL, NULL));
    assert_contains(pred_client_error(handle), "payload");
    assert_not_found(pred_client_command(handle, TOY_DASH, 9, NULL, NULL));
    assert_argument(pred_client_step(handle, 0.01F));
    assert_argument(pred_client_step(handle, NAN));
    assert_argument(pred_client_join(handle, NULL));
    assert_argument(pred_client_join(handle, &(pred_session){.player = 0}));
    assert_argument(pred_client_join(handle, &(pred_session){.player = 1, .duties = 16}));
    assert_argument(pred_client_join(handle, &(pred_session){.player = 1, .level_size = 1}));
    assert_argument(pred_client_leave(handle, (pred_leave_reason)(PRED_LEAVE_MOVED + 1), NULL));
    assert_argument(pred_client_receive_state(handle, NULL));
    assert_argument(pred_client_receive_report(handle, NULL));
    assert_argument(pred_client_set_round_trip(handle, -1));
    assert_argument(pred_client_alias(handle, 0, spawned));
    assert_argument(pred_client_alias(handle, spawned, spawned));
    assert_argument(pred_client_alias(handle, 5, 6));
    assert_argument(pred_client_count_traffic(handle, NULL));
    assert_argument(pred_client_clock(handle, NULL));
    assert_argument(pred_client_clock(handle, &(pred_clock){0}));
    assert_argument(pred_client_stats(handle, &(pred_stats){0}));
    assert_argument(pred_client_verdict(handle, TOY_COMMANDS, 0, &(pred_verdict){0}));
    assert_argument(pred_client_verdict(handle, TOY_DASH, 0, NULL));
    assert_false(pred_client_take_actions(handle, PRED_ORDERED, NULL));
    assert_false(pred_client_next_event(handle, &(pred_event){0}));
    assert_null(pred_client_simulated(handle, 1, TOY_TRAITS));
    assert_null(pred_client_simulated(handle, 9, TOY_BODY));
    assert_int_equal(pred_client_controlled(handle, NULL, 1), 0);
    assert_int_equal(pred_client_update_kind(handle, 9, TOY_BODY), PRED_UPDATE_UNPREDICTED);
    assert_healthy(client);
    assert_int_equal(client->event_count, 0);
}

static void bad_arguments_leave_a_room_as_it_was(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_room *room = rig->room;
    assert_argument(pred_room_spawn(room, NULL));
    assert_argument(pred_room_spawn(room, &(pred_role){0}));
    assert_argument(pred_room_spawn(room, &(pred_role){9, 0, 3}));
    assert_argument(pred_room_spawn(room, &(pred_role){.entity = (pred_entity)1 << 63}));
    assert_not_found(pred_room_spawn(room, &(pred_role){9, 2, 0}));
    assert_int_equal(pred_room_spawn(room, &(pred_role){.entity = 1}), PRED_ERROR_EXISTS);
    assert_not_found(pred_room_despawn(room, 9));
    assert_not_found(pred_room_set_role(room, &(pred_role){.entity = 9}));
    assert_not_found(pred_room_set(room, 9, TOY_BODY, &still));
    assert_contains(pred_room_error(room), "entity 9");
    assert_argument(pred_room_set(room, 1, TOY_BODY, NULL));
    assert_argument(pred_room_set(room, 1, TOY_TRAITS, &still));
    assert_argument(pred_room_set(room, 1, TOY_CACHE, &still));
    assert_argument(pred_room_remove(room, 1, PRED_WHOLE_ENTITY));
    assert_not_found(pred_room_remove(room, 1, TOY_SECRET));
    assert_argument(pred_room_mark(room, 1, TOY_BODY, (pred_mark_kind)3));
    assert_not_found(pred_room_set_pointer(room, 9, rig));
    assert_argument(pred_room_join(room, NULL, 0, NULL));
    assert_argument(pred_room_join(room, NULL, 1, &(pred_session){0}));
    assert_not_found(pred_room_leave(room, 2, PRED_LEAVE_KICKED));
    assert_argument(pred_room_leave(room, 1, (pred_leave_reason)(PRED_LEAVE_MOVED + 1)));
    assert_argument(pred_room_receive(room, 1, NULL));
    assert_not_found(pred_room_receive(room, 0, &(pred_actions){0}));
    assert_not_found(pred_room_receive(room, UINT32_MAX, &(pred_actions){0}));
    assert_argument(pred_room_report(room, 1, 0, NULL));
    assert_not_found(pred_room_state(room, 2, &(pred_state){0}));
    assert_argument(pred_room_count_traffic(room, NULL));
    assert_argument(pred_room_get_stats(room, 0, &(pred_room_stats){0}));
    assert_not_found(pred_room_get_stats(room, 2, &(pred_room_stats){.size = 8}));
    assert_null(pred_room_get(room, 1, TOY_TRAITS));
    assert_int_equal(pred_room_column(room, TOY_TRAITS).count, 0);
    assert_int_equal(pred_room_column(room, TOY_BODY).count, 1);
    assert_int_equal(pred_room_roles(room, NULL)->entity, 1);
    assert_healthy(client);
}

static void a_client_is_not_ready_before_its_session_and_first_state(void **state)
{
    test_rig *rig = *state;
    rig_open(rig);
    rig_client *client = rig->clients;
    assert_not_ready(pred_client_receive_state(client->handle, &(pred_state){.tick = 1}));
    assert_not_ready(pred_client_receive_report(client->handle, &(pred_report){.tick = 1}));
    for (int joined = 0; joined < 2; joined++) {
        toy_hold(client, (toy_input){.x = 1, .wave = true});
        rig_frames(client, 2);
        assert_not_ready(pred_client_command(client->handle, TOY_USE, 0, NULL, NULL));
        assert_not_ready(pred_client_step(client->handle, 0));
        assert_null(pred_client_simulated(client->handle, 1, TOY_BODY));
        assert_int_equal(rig_clock(client).tick + client->up.sent, 0);
        if (!joined)
            rig_join(client);
    }
    /* The stick is still held, but a press from before the game is not kept for it. */
    rig_run(rig, SECOND);
    assert_true(toy_room_tally(rig, 1).walked > 0);
    assert_int_equal(toy_room_tally(rig, 1).waves, 0);
}

static uint32_t meddled;

static void meddle(void *user)
{
    rig_side *side = user;
    if (side->client)
        assert_client_refuses(side->client->handle, PRED_ERROR_BUSY);
    else
        assert_room_refuses(side->rig->room, PRED_ERROR_BUSY);
}

#define MEDDLE(bit) (meddled |= 1U << (bit), meddle(user))

static void meddle_in_rule(pred_step *step, rig_side *user)
{
    MEDDLE(user->client ? pred_step_is_rerun(step) : 2);
}

static void meddle_in_validate(void *input, void *user)
{
    (void)input;
    MEDDLE(3);
}

static void meddle_in_join(const pred_session *session, void *user)
{
    (void)session;
    MEDDLE(4);
}

static void meddle_in_presence(pred_entity entity, pred_presence change, void **pointer, void *user)
{
    (void)entity, (void)change, (void)pointer;
    MEDDLE(5);
}

static void meddle_in_save(void *bytes, void *user)
{
    *(uint8_t *)bytes = 0;
    MEDDLE(6);
}

static void meddle_in_load(const void *bytes, void *user)
{
    (void)bytes;
    MEDDLE(7);
}

static bool meddle_in_relevant(pred_room *room, pred_player player, pred_entity entity, void *user)
{
    (void)room, (void)player, (void)entity;
    MEDDLE(8);
    return true;
}

static void meddle_in_leave(pred_room *room, pred_player player, pred_leave_reason reason,
                            void *user)
{
    (void)player, (void)reason, (void)user;
    meddled |= 1U << 9;
    assert_room_refuses_to_run(room, PRED_ERROR_BUSY);
}

static void callbacks_cannot_change_or_destroy_their_handle(void **state)
{
    test_rig *rig = *state;
    meddled = 0;
    rig->rule = meddle_in_rule;
    rig->game.validate_input = meddle_in_validate;
    rig->config.hooks.relevant = meddle_in_relevant;
    rig->config.hooks.leave = meddle_in_leave;
    rig->clients[0].config.host_state_size = 1;
    rig->clients[0].config.hooks = (pred_client_hooks){.join = meddle_in_join,
                                                       .presence = meddle_in_presence,
                                                       .save = meddle_in_save,
                                                       .load = meddle_in_load};
    rig_client *client = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){.entity = 50}, (pred_vec3){0, 0, 0});
    toy_nudge(rig->room, 1, 1);
    assert_converges(client);
    rig_join(client);
    rig_run(rig, 2 * SECOND);
    assert_healthy(client);
    assert_int_equal(meddled, (1U << 10) - 1);
}

static void update_from_client_link(pred_client *client, void *user)
{
    assert_int_equal(pred_client_update(client, 0), PRED_ERROR_BUSY);
    assert_int_equal(pred_client_send(client), PRED_ERROR_BUSY);
    pred_client_destroy(client);
    ++*(int *)user;
}

static void update_from_room_link(pred_room *room, bool state_due, void *user)
{
    assert_int_equal(pred_room_state_due(room), state_due);
    assert_int_equal(pred_room_update(room, 0), PRED_ERROR_BUSY);
    pred_room_destroy(room);
    ++*(int *)user;
}

static void count_destroy(void *user)
{
    *(int *)user += 10;
}

static void a_link_cannot_update_or_destroy_its_handle_and_goes_with_it(void **state)
{
    test_rig *rig = *state;
    int calls = 0;
    pred_client_config *config = &rig->clients[0].config;
    config->link = (pred_client_link){NULL, update_from_client_link, count_destroy, &calls};
    rig->config.link = (pred_room_link){NULL, update_from_room_link, NULL, count_destroy, &calls};
    pred_client *client = NULL;
    pred_room *room = NULL;
    assert_ok(pred_client_create(config, &client, NULL));
    assert_ok(pred_room_create(&rig->config, &room, NULL));
    assert_ok(pred_client_update(client, 0));
    assert_ok(pred_room_update(room, 0));
    assert_int_equal(calls, 2);
    pred_client_destroy(client);
    pred_room_destroy(room);
    assert_int_equal(calls, 22);
}

static void wild_host_times_do_no_lasting_harm(void **state)
{
    static const int64_t offsets[] = {INT64_MIN, INT64_MAX / 2, 3600 * SECOND};
    for (uint32_t i = 0; i < 2 * PRED_COUNT(offsets); i++) {
        test_rig *rig = rig_renew(state);
        rig_client *client = rig_settle(rig);
        int64_t *offset = i % 2 ? &client->offset_ns : &rig->room_offset_ns;
        *offset = offsets[i / 2];
        rig_frames(client, 1);
        *offset = 0;
        rig_run(rig, 20 * SECOND);
        assert_healthy(client);
        assert_between(rig_stats(client).lead_ticks, 3, 7);
    }
}

int test_misuse(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_client_is_an_error_or_an_empty_answer),
        cmocka_unit_test(a_null_room_is_an_error_or_an_empty_answer),
        RIG_ORDERED(bad_arguments_leave_a_client_as_it_was),
        RIG_ORDERED(bad_arguments_leave_a_room_as_it_was),
        RIG_ORDERED(a_client_is_not_ready_before_its_session_and_first_state),
        RIG_ORDERED(callbacks_cannot_change_or_destroy_their_handle),
        RIG_ORDERED(a_link_cannot_update_or_destroy_its_handle_and_goes_with_it),
        RIG_ORDERED(wild_host_times_do_no_lasting_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
