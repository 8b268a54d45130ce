/* How connections begin, end and begin again. */
#include "wire.h"

static void assert_left(const rig_client *client, pred_leave_reason reason, const char *words)
{
    assert_int_equal(rig_count(client, PRED_EVENT_LEFT), 1);
    assert_int_equal(rig_last(client, PRED_EVENT_LEFT)->detail, reason);
    assert_contains(rig_last(client, PRED_EVENT_LEFT)->text, words);
}

static void assert_stays_out(test_rig *rig, rig_client *client)
{
    uint32_t calls = client->tap.calls;
    rig_run(rig, 3 * SECOND);
    assert_int_equal(client->tap.calls, calls);
    assert_int_equal(rig_clock(client).player, 0);
}

/* What the client's join hook was given. */
static struct {
    pred_session session;
    uint8_t level[PRED_MAX_LEVEL_SIZE];
} given;

static void note_session(const pred_session *session, void *user)
{
    (void)user;
    given.session = *session;
    if (session->level_size)
        memcpy(given.level, session->level, session->level_size);
}

static rig_client *warm_up_and_note_the_session(test_rig *rig)
{
    memset(&given, 0, sizeof given);
    rig->clients[0].config.hooks.join = note_session;
    return warm_up(rig);
}

static void a_client_learns_the_seed_the_level_and_the_round_trip(void **state)
{
    test_rig *rig = *state;
    uint8_t level[PRED_MAX_LEVEL_SIZE];
    for (uint32_t i = 0; i < sizeof level; i++)
        level[i] = (uint8_t)(i * 7);
    rig->link.max_message_size = 512;
    rig->config.seed = 0xFEDCBA9876543210U;
    rig->config.level = level;
    rig->config.level_size = sizeof level;
    rig_client *me = warm_up_and_note_the_session(rig);
    assert_int_equal(rig_count(me, PRED_EVENT_JOINED), 1);
    assert_int_equal(given.session.seed, rig->config.seed);
    assert_int_equal(given.session.duties, PRED_DUTY_ALL);
    assert_int_equal(given.session.level_size, sizeof level);
    assert_memory_equal(given.level, level, sizeof level);
    assert_in_range(given.session.round_trip_ns, 99000000, 101000000);
    assert_plays(rig, me);
}

static void the_join_hook_sees_the_token_and_may_refuse(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].connect.token = "no";
    rig->clients[0].connect.token_size = 2;
    rig_client *me = warm_up(rig);
    assert_left(me, PRED_LEAVE_REFUSED, "");
    assert_stays_out(rig, me);
}

static void a_client_tries_a_full_room_until_there_is_a_seat(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.max_players = 1;
    warm_up(rig);
    uint32_t admitted = rig_clock(&rig->clients[0]).player ? 0 : 1;
    rig_client *other = &rig->clients[1 - admitted];
    assert_in_range(rig_count(other, PRED_EVENT_LEFT), 2, 6);
    const pred_event *left = rig_last(other, PRED_EVENT_LEFT);
    assert_int_equal(left->detail, PRED_LEAVE_REFUSED);
    assert_int_equal(left->flags, PRED_RETRYING);
    assert_contains(left->text, "full");
    assert_plays(rig, &rig->clients[admitted]);

    assert_int_equal(pred_room_leave(rig->room, 1, PRED_LEAVE_KICKED), PRED_OK);
    rig_run(rig, 3 * SECOND);
    assert_int_equal(rig_last(&rig->clients[admitted], PRED_EVENT_LEFT)->flags, 0);
    assert_plays(rig, other);
}

/* Tries a room of one game against a client of another. */
static void assert_mismatch(const test_rig *like, const pred_game *room, const pred_game *client,
                            const char *words)
{
    test_rig *rig = wire_create(like->delivery);
    rig->config.game = room;
    rig->clients[0].config.game = client;
    rig_client *me = warm_up(rig);
    assert_left(me, PRED_LEAVE_MISMATCH, words);
    assert_int_equal(rig_count(me, PRED_EVENT_JOINED), 0);
    assert_int_equal(rig_stats(me).ticks, 0);
    assert_stays_out(rig, me);
    rig_destroy(rig);
}

static void a_different_tick_rate_or_rule_is_named(void **state)
{
    const test_rig *rig = *state;
    pred_game other = rig->game;
    other.tick_rate_hz = 30;
    assert_mismatch(rig, &other, &rig->game,
                    "tick rate: the room has 30 Hz, this client has 60 Hz");
    other = rig->game;
    other.commands_per_tick = 2;
    assert_mismatch(rig, &other, &rig->game, "commands_per_tick");
}

static void a_different_field_trait_or_command_is_named(void **state)
{
    const test_rig *rig = *state;
    const pred_game *game = &rig->game;
    pred_trait traits[WIRE_TRAITS];
    pred_field fields[5];
    memcpy(traits, game->traits, sizeof traits);
    memcpy(fields, traits[BODY].layout.fields, sizeof fields);
    pred_game other = *game;
    other.traits = traits;

    traits[BODY].layout.field_count--;
    assert_mismatch(rig, game, &other,
                    "trait Body, field: the room has bought, this client has none");
    assert_mismatch(rig, &other, game,
                    "trait Body, field: the room has none, this client has bought");
    traits[BODY].layout.field_count++;
    traits[BODY].layout.fields = fields;
    fields[2].precision = 0.1F;
    assert_mismatch(rig, game, &other, "trait Body, field facing differs");
    traits[BODY] = game->traits[BODY];
    traits[SECRET].flags = 0;
    assert_mismatch(rig, game, &other, "trait Secret differs");

    other = *game;
    other.command_type_count--;
    assert_mismatch(rig, game, &other, "command: the room has Letter, this client has none");
    assert_mismatch(rig, &other, game, "command: the room has none, this client has Letter");
    other = *game;
    other.input.field_count--;
    assert_mismatch(rig, game, &other, "input Input, field: the room has jump");
}

static bool send_the_first_version(const test_tap *it, const tap_message *message)
{
    uint8_t hello[] = {0, 'P', 'R', 'E', 'D', 1, 0, 0xFF};
    it->inner.send(message->peer, hello, sizeof hello, it->inner.user);
    return true;
}

static void a_different_protocol_version_is_named(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].tap.lose = send_the_first_version;
    assert_left(warm_up(rig), PRED_LEAVE_MISMATCH, "version: the room has 2, this client has 1");
}

static void what_is_the_clients_own_choice_may_differ(void **state)
{
    test_rig *rig = *state;
    pred_game smaller = rig->game;
    smaller.max_entities = 4;
    rig->clients[0].config.game = &smaller;
    rig->clients[0].config.tuning.position_tolerance_m = 1;
    assert_plays(rig, warm_up(rig));
}

static bool lose_the_first_three(const test_tap *it, const tap_message *message)
{
    (void)message;
    return it->sent <= 3;
}

static void a_lost_hello_or_welcome_is_sent_again(void **state)
{
    test_rig *rig = *state;
    rig->tap.lose = rig->clients[0].tap.lose = lose_the_first_three;
    rig_client *me = warm_up_and_note_the_session(rig);
    assert_int_equal(rig_count(me, PRED_EVENT_JOINED), 1);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_in_range(given.session.round_trip_ns, 99000000, 101000000);
    assert_plays(rig, me);
}

static void a_destroyed_client_says_goodbye(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    pred_client_destroy(me->handle);
    me->handle = NULL;
    me->sleep_until_ns = INT64_MAX;
    rig_run(rig, 200 * MS);
    assert_int_equal(notes.leaves[PRED_LEAVE_CLOSED], 1);
    assert_null(pred_room_get(rig->room, 1, BODY));
}

static void a_client_that_its_host_takes_out_stays_out(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    assert_int_equal(pred_client_leave(me->handle, PRED_LEAVE_CLOSED, NULL), PRED_OK);
    rig_run(rig, 200 * MS);
    assert_int_equal(notes.leaves[PRED_LEAVE_CLOSED], 1);
    assert_stays_out(rig, me);
}

static void a_kicked_client_stays_out_until_it_is_told_to_rejoin(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    assert_int_equal(pred_room_leave(rig->room, 1, PRED_LEAVE_KICKED), PRED_OK);
    rig_run(rig, 200 * MS);
    assert_left(me, PRED_LEAVE_KICKED, "");
    assert_stays_out(rig, me);
    assert_int_equal(pred_client_rejoin(me->handle), PRED_OK);
    rig_run(rig, 2 * SECOND);
    assert_plays(rig, me);
}

static void rejoining_in_play_ends_one_session_and_begins_another(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    assert_plays(rig, me);
    assert_int_equal(pred_client_rejoin(me->handle), PRED_OK);
    rig_run(rig, 2 * SECOND);
    assert_left(me, PRED_LEAVE_CLOSED, "");
    assert_int_equal(notes.leaves[PRED_LEAVE_CLOSED], 1);
    assert_int_equal(room_body(rig, me).jumps, 0);
    assert_plays(rig, me);
}

static const rig_client *rejoiner;

static void rejoin_at_once(const pred_session *session, void *user)
{
    (void)session, (void)user;
    assert_int_equal(pred_client_rejoin(rejoiner->handle), PRED_ERROR_BUSY);
}

static void rejoining_from_a_callback_is_refused(void **state)
{
    test_rig *rig = *state;
    rejoiner = &rig->clients[0];
    rig->clients[0].config.hooks.join = rejoin_at_once;
    assert_plays(rig, warm_up(rig));
}

static bool lose_all(const test_tap *it, const tap_message *message)
{
    (void)it;
    (void)message;
    return true;
}

static void silence_times_out_on_both_sides(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].connect.flags = PRED_CONNECT_NO_REJOIN;
    rig_client *me = warm_up(rig);
    rig_set_conditions(rig, (pred_sim_conditions){.loss_pct = 100});
    rig_run(rig, 9800 * MS);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT) + notes.leaves[PRED_LEAVE_TIMEOUT], 0);
    rig_run(rig, 500 * MS);
    assert_left(me, PRED_LEAVE_TIMEOUT, "");
    assert_int_equal(notes.leaves[PRED_LEAVE_TIMEOUT], 1);
    assert_stays_out(rig, me);
}

static void a_short_pause_keeps_the_session_and_builds_no_backlog(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    uint32_t sent = rig->tap.sent;
    me->sleep_until_ns = INT64_MAX;
    rig_run(rig, 3300 * MS);
    if (rig->delivery == PRED_ORDERED)
        assert_in_range(rig->tap.sent - sent, 1, 80);
    me->sleep_until_ns = 0;
    rig_run(rig, 200 * MS);
    assert_in_range(pred_room_tick(rig->room) - rig_clock(me).state_tick, 0, 5);
    rig_run(rig, 1800 * MS);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_plays(rig, me);
}

static void pause_for_ten_minutes(test_rig *rig, rig_client *me)
{
    int64_t period_ns = rig->room_period_ns;
    me->sleep_until_ns = INT64_MAX;
    rig->room_period_ns *= 8;
    rig_run(rig, 600 * SECOND);
    rig->room_period_ns = period_ns;
    me->sleep_until_ns = 0;
}

static void a_client_plays_again_two_seconds_after_a_ten_minute_pause(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    pause_for_ten_minutes(rig, me);
    assert_int_equal(notes.leaves[PRED_LEAVE_TIMEOUT], 1);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_count(me, PRED_EVENT_JOINED), 2);
    assert_plays(rig, me);
}

static void it_does_so_even_if_it_never_hears_that_it_was_dropped(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    pred_sim_restart_server(rig->sim);
    pause_for_ten_minutes(rig, me);
    rig_run(rig, 2 * SECOND);
    assert_plays(rig, me);
}

static void a_session_outlasts_a_ten_minute_pause_if_the_timeouts_allow(void **state)
{
    test_rig *rig = *state;
    rig->listen.timeout_s = rig->clients[0].connect.timeout_s = 1000;
    rig_client *me = warm_up(rig);
    pause_for_ten_minutes(rig, me);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_plays(rig, me);
}

static void a_pause_of_both_sides_is_no_silence(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    rig_skip(rig, 600 * SECOND);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_count(me, PRED_EVENT_LEFT), 0);
    assert_plays(rig, me);
}

static void a_restart_aborts_commands_once_and_old_packets_are_ignored(void **state)
{
    test_rig *rig = *state;
    rig->config.start_tick = 50000;
    rig_client *me = warm_up(rig);
    static tap_message old_state;
    static tap_message old_actions;
    assert_int_equal(pred_client_command(me->handle, BUY, 1, &(Buy){5}, NULL), PRED_OK);
    rig_run_once(rig);
    rig_run_once(rig);
    old_state = rig->tap.last_sent;
    old_actions = me->tap.last_sent;
    rig->config.start_tick = 0;
    rig_restart_room(rig);
    rig_run(rig, 2 * SECOND);
    assert_left(me, PRED_LEAVE_RESTART, "closed");
    assert_int_equal(count_outcomes(me, PRED_ABORTED), 1);
    assert_in_range(rig_clock(me).tick, 120, 140);
    if (rig->delivery == PRED_DATAGRAM) {
        uint64_t drops = rig_stats(me).traffic.drops[PRED_DROP_EPOCH];
        uint64_t room_drops = rig_room_stats(rig, 0).traffic.drops[PRED_DROP_EPOCH];
        tap_inject(&me->tap, 0, old_state.data, old_state.size, 1);
        tap_inject(&rig->tap, 0, old_actions.data, old_actions.size, 1);
        rig_run_once(rig);
        assert_int_equal(rig_stats(me).traffic.drops[PRED_DROP_EPOCH], drops + 1);
        assert_int_equal(rig_room_stats(rig, 0).traffic.drops[PRED_DROP_EPOCH], room_drops + 1);
    }
    assert_int_equal(room_body(rig, me).bought, 0);
    assert_plays(rig, me);
    assert_int_equal(rig_count(me, PRED_EVENT_VERDICT), 2);
}

static void ignore_close(uint32_t peer, void *user)
{
    (void)peer;
    (void)user;
}

static void a_new_room_on_the_old_transport_tells_clients_to_rejoin(void **state)
{
    test_rig *rig = *state;
    rig_client *me = warm_up(rig);
    static const Bulk bulk = {{7}};
    for (pred_entity crate = CRATE; crate < CRATE + 2; crate++) {
        spawn_body(rig, (pred_role){.entity = crate}, (Body){0});
        assert_int_equal(pred_room_set(rig->room, crate, BULK, &bulk), PRED_OK);
    }
    rig_run(rig, 200 * MS);
    rig->tap.lose = lose_all;
    rig->tap.inner.close = ignore_close;
    rig_restart_room(rig);
    rig->tap.lose = NULL;
    rig_run(rig, 2 * SECOND);
    assert_left(me, PRED_LEAVE_RESTART, "");
    /* What the old room filled is free again. */
    assert_int_equal(pred_room_set(rig->room, 1, BULK, &bulk), PRED_OK);
    assert_plays(rig, me);
    assert_non_null(pred_client_received(me->handle, 1, BULK));
}

static void failed_attempts_back_off_to_one_a_second(void **state)
{
    test_rig *rig = *state;
    rig_client *me = &rig->clients[0];
    me->tap.fail_call = 1;
    me->tap.fail_count = UINT32_MAX;
    me->tap.failure = PRED_ERROR_TRANSPORT;
    warm_up(rig);
    uint32_t calls = me->tap.calls;
    rig_run(rig, 10 * SECOND);
    assert_in_range(me->tap.calls - calls, 9, 11);
    me->tap.fail_count = 0;
    rig_run(rig, 2 * SECOND);
    assert_plays(rig, me);
}

int test_joining(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_client_learns_the_seed_the_level_and_the_round_trip),
        RIG_BOTH(the_join_hook_sees_the_token_and_may_refuse),
        RIG_BOTH(a_client_tries_a_full_room_until_there_is_a_seat),
        RIG_BOTH(a_different_tick_rate_or_rule_is_named),
        RIG_BOTH(a_different_field_trait_or_command_is_named),
        RIG_ORDERED(a_different_protocol_version_is_named),
        RIG_BOTH(what_is_the_clients_own_choice_may_differ),
        RIG_DATAGRAM(a_lost_hello_or_welcome_is_sent_again),
        RIG_BOTH(a_destroyed_client_says_goodbye),
        RIG_BOTH(a_client_that_its_host_takes_out_stays_out),
        RIG_BOTH(a_kicked_client_stays_out_until_it_is_told_to_rejoin),
        RIG_BOTH(rejoining_in_play_ends_one_session_and_begins_another),
        RIG_ORDERED(rejoining_from_a_callback_is_refused),
        RIG_BOTH(silence_times_out_on_both_sides),
        RIG_BOTH(a_short_pause_keeps_the_session_and_builds_no_backlog),
        RIG_BOTH(a_client_plays_again_two_seconds_after_a_ten_minute_pause),
        RIG_BOTH(it_does_so_even_if_it_never_hears_that_it_was_dropped),
        RIG_BOTH(a_session_outlasts_a_ten_minute_pause_if_the_timeouts_allow),
        RIG_BOTH(a_pause_of_both_sides_is_no_silence),
        RIG_BOTH(a_restart_aborts_commands_once_and_old_packets_are_ignored),
        RIG_BOTH(a_new_room_on_the_old_transport_tells_clients_to_rejoin),
        RIG_BOTH(failed_attempts_back_off_to_one_a_second),
    };
    return cmocka_run_group_tests_name("joining", tests, use_the_wire, NULL);
}
