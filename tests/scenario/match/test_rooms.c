/* Several rooms behind several transports, and players who move between them. */
#include "match.h"
#include "support/ledger.h"

static void rooms_share_transports_and_each_serves_both(void **state)
{
    (void)state;
    venue.visitor_count = 5;
    for (uint32_t i = 0; i < 4; i++) {
        venue.visitors[i].delivery = i % 2;
        venue.visitors[i].token[1] = (uint8_t)(i / 2);
    }
    venue_open();
    visitor_set_link(&venue.visitors[4], (pred_sim_conditions){0}); /* In the same process. */
    venue_run(2 * SECOND);
    assert_int_equal(players_in(0), 3);
    assert_int_equal(players_in(1), 2);
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(venue.visitors[i].level, venue.visitors[i].token[1]);
        assert_plays(&venue.visitors[i]);
    }
    assert_non_null(pred_client_received(venue.visitors[0].client, FIRST_BODY + 3, BODY));
    assert_null(pred_client_received(venue.visitors[2].client, FIRST_BODY + 3, BODY));
}

static uint32_t openings;

static void count_opening(const pred_packet *packet, void *user)
{
    (void)user;
    openings += packet && packet->kind == PRED_PACKET_OPENED;
}

static bool greet(hall *at, pred_player player)
{
    return venue_tell(at->seats[player], at->number == 1 ? 5 : 2000) == PRED_OK;
}

static void a_move_keeps_the_connection_and_every_message(void **state)
{
    (void)state;
    venue.on_join = greet;
    venue.halls[0].config.secret[0] = 0; /* It needs no key. */
    venue.halls[0].listen.hold_s = 0;
    venue.visitors->tap.watch = count_opening;
    openings = 0;
    visitor *me = arrive();
    for (uint32_t room = 1; room <= VENUE_ROOMS; room++) {
        assert_ok(visitor_say(me, 3000));
        assert_ok(venue_move(me->life, room % VENUE_ROOMS));
        assert_int_equal(players_in(room - 1), 0);
        venue_run(2 * SECOND);
        assert_left(me, PRED_LEAVE_MOVED, PRED_RETRYING | PRED_RESUMING, "");
        assert_int_equal(me->joined.flags, PRED_RESUMING);
        assert_int_equal(me->level, room % VENUE_ROOMS);
        assert_int_equal(me->life->loads, room + 1);
        assert_int_equal(me->life->down.got, me->life->down.sent);
        assert_plays(me);
    }
    assert_int_equal(openings, 1);
    assert_int_equal(me->life->absences, 0);
}

static void moves_may_follow_each_other_at_any_moment(void **state)
{
    (void)state;
    venue.on_join = greet;
    visitor *me = arrive();
    for (uint32_t frames = 0; frames < 16; frames++) {
        assert_ok(venue_move(me->life, (me->life->room + 1) % VENUE_ROOMS));
        venue_run(TICKS(frames));
        assert_ok(venue_move(me->life, (me->life->room + 1) % VENUE_ROOMS));
        venue_run(3 * SECOND);
        assert_plays(me);
    }
    assert_int_equal(me->life->absences, 0);
}

static void a_player_who_is_away_comes_back_to_the_room_it_was_moved_to(void **state)
{
    (void)state;
    visitor *me = arrive();
    me->asleep = true;
    venue_run(11 * SECOND);
    assert_ok(venue_move(me->life, 2));
    assert_int_equal(me->life->absences, 2);
    me->asleep = false;
    venue_run(2 * SECOND);
    assert_int_equal(me->level, 2);
    assert_int_equal(me->asked, 1);
    assert_plays(me);
}

static bool say_something_and_refuse(hall *at, pred_player player)
{
    assert_ok(pred_room_send_message(at->room, player, "lost", 4));
    return false;
}

static void a_move_that_fails_leaves_the_player_where_it_was(void **state)
{
    (void)state;
    venue.halls[2].listen.game_version = 2;
    visitor *me = arrive();
    venue.on_join = say_something_and_refuse;
    assert_int_equal(venue_move(me->life, 1), PRED_ERROR_REFUSED);
    assert_int_equal(venue_move(me->life, 2), PRED_ERROR_DESCRIPTION);
    assert_int_equal(venue_move(me->life, 0), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_room_move(venue.halls[0].room, 2, venue.halls[1].room, NULL, 0),
                     PRED_ERROR_NOT_FOUND);
    assert_plays(me);
    assert_int_equal(me->leaves, 0);
    assert_int_equal(players_in(1), 0);
}

static void move_the_sender(hall *at, pred_player player)
{
    assert_ok(venue_move(at->seats[player], (at->number + 1U) % VENUE_ROOMS));
}

static void a_message_hook_may_move_its_player(void **state)
{
    (void)state;
    visitor *me = arrive();
    venue.on_message = move_the_sender;
    assert_ok(visitor_say(me, 1));
    assert_ok(visitor_say(me, 1));
    venue_run(2 * SECOND);
    venue.on_message = NULL;
    assert_int_equal(me->level, 2);
    assert_plays(me);
}

static void a_room_learns_when_a_slow_client_has_loaded(void **state)
{
    (void)state;
    venue.visitors->connect.flags = PRED_CONNECT_SLOW_LOAD;
    visitor *me = arrive();
    assert_int_equal(me->life->loads, 0);
    venue.on_join = greet;
    /* This is of the first room, though it reaches the second. */
    assert_ok(pred_client_loaded(me->client));
    assert_ok(venue_move(me->life, 1));
    venue_run(2 * SECOND);
    assert_int_equal(me->life->loads, 0);
    assert_int_equal(me->life->down.got, 1);
    assert_ok(pred_client_loaded(me->client));
    assert_ok(pred_client_loaded(me->client));
    venue_run(SECOND);
    assert_int_equal(me->life->loads, 1);
}

static void open_on_demand(visitor *it)
{
    hall *wanted = &venue.halls[it->token[1]];
    if (!wanted->room)
        venue_open_hall(wanted);
    assert_ok(pred_room_admit(wanted->room, it->ticket, NULL, 0));
}

static void a_room_may_go_and_another_be_made_as_a_client_asks(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    venue.visitors[1].token[1] = 1;
    venue.hesitates = true;
    venue.on_admit = open_on_demand;
    visitor *me = arrive();
    pred_room_destroy(venue.halls[0].room);
    venue.halls[0].room = NULL;
    venue_run(2 * SECOND);
    assert_left(me, PRED_LEAVE_RESTART, PRED_RETRYING, "closed");
    assert_plays(me);
    assert_int_equal(venue.visitors[1].leaves, 0);
}

static void try_to_destroy_all(hall *at, pred_player player)
{
    (void)player;
    pred_gate_destroy(venue.gate);
    pred_room_destroy(at->room);
    assert_int_equal(pred_gate_update(venue.gate, venue.now_ns), PRED_ERROR_BUSY);
}

static void a_hook_cannot_pull_the_gate_or_its_room_from_under_itself(void **state)
{
    (void)state;
    venue.on_message = try_to_destroy_all;
    assert_plays(arrive());
}

static void rooms_outlast_their_gate_and_nothing_is_allocated_in_play(void **state)
{
    (void)state;
    static ledger books;
    books = (ledger){0};
    venue.config.allocator = venue.halls[0].config.allocator = ledger_allocator(&books);
    venue_open();
    const uint32_t requests = books.requests;
    venue_run(2 * SECOND);
    assert_plays(venue.visitors);
    assert_int_equal(books.requests, requests);
    pred_gate_destroy(venue.gate);
    venue.gate = NULL;
    venue_run(TICKS(5));
    assert_left(venue.visitors, PRED_LEAVE_RESTART, PRED_RETRYING, "closed");
    for (uint32_t i = 0; i < VENUE_ROOMS; i++) {
        assert_ok(pred_room_update(venue.halls[i].room, venue.now_ns));
        pred_room_destroy(venue.halls[i].room);
        venue.halls[i].room = NULL;
    }
    assert_int_equal(books.bytes, 0);
}

static void assert_gate_refused(pred_gate_config config, const char *words)
{
    pred_gate *gate = NULL;
    pred_error error;
    assert_int_equal(pred_gate_create(&config, &gate, &error), PRED_ERROR_SETTING);
    assert_contains(error.message, words);
}

static void wrong_settings_and_plain_handles_are_refused(void **state)
{
    (void)state;
    venue_open();
    pred_gate_config config = venue.config;
    assert_gate_refused(config, "transport_count");
    config.transport_count = 1;
    assert_gate_refused(config, "transport");
    config.transports = (pred_transport[]){pred_sim_server(venue.sims[0])};
    config.queue_bytes = PRED_MAX_MESSAGE_SIZE;
    assert_gate_refused(config, "queue_bytes");

    pred_room *room = NULL;
    pred_client *client = NULL;
    venue.halls[0].listen.transport = config.transports[0];
    assert_int_equal(pred_room_listen(&venue.halls[0].config, &venue.halls[0].listen, &room, NULL),
                     PRED_ERROR_SETTING);
    assert_ok(pred_room_create(&venue.halls[0].config, &room, NULL));
    assert_ok(pred_client_create(&venue.visitors->config, &client, NULL));
    const pred_result results[] = {pred_room_send_message(room, 0, "", 0),
                                   pred_room_admit(room, 1, NULL, 0),
                                   pred_room_reseat(room, 1, 1),
                                   pred_room_move(room, 1, venue.halls[0].room, NULL, 0),
                                   pred_room_move(venue.halls[0].room, 1, room, NULL, 0),
                                   pred_room_kick(room, 1, 0, NULL),
                                   pred_client_send_message(client, "", 0),
                                   pred_client_set_token(client, "", 0),
                                   pred_client_loaded(client),
                                   pred_room_admit(NULL, 1, NULL, 0),
                                   pred_gate_refuse(NULL, 1, 0, NULL),
                                   pred_gate_update(NULL, 0),
                                   pred_client_loaded(NULL)};
    for (uint32_t i = 0; i < PRED_COUNT(results); i++)
        assert_int_equal(results[i], PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_room_pending_messages(room, 1) + pred_client_pending_messages(client), 0);
    pred_client_destroy(client);
    pred_room_destroy(room);
}

int test_rooms(void)
{
    const struct CMUnitTest tests[] = {
        MATCH_ONE(rooms_share_transports_and_each_serves_both),
        MATCH_BOTH(a_move_keeps_the_connection_and_every_message),
        MATCH_BOTH(moves_may_follow_each_other_at_any_moment),
        MATCH_BOTH(a_player_who_is_away_comes_back_to_the_room_it_was_moved_to),
        MATCH_BOTH(a_move_that_fails_leaves_the_player_where_it_was),
        MATCH_BOTH(a_message_hook_may_move_its_player),
        MATCH_BOTH(a_room_learns_when_a_slow_client_has_loaded),
        MATCH_BOTH(a_room_may_go_and_another_be_made_as_a_client_asks),
        MATCH_ONE(a_hook_cannot_pull_the_gate_or_its_room_from_under_itself),
        MATCH_ONE(rooms_outlast_their_gate_and_nothing_is_allocated_in_play),
        MATCH_ONE(wrong_settings_and_plain_handles_are_refused),
    };
    return cmocka_run_group_tests_name("rooms", tests, NULL, NULL);
}
