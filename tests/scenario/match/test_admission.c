/* Who is let in, and what the others are told. */
#include "match.h"

static void the_host_may_take_its_time_to_admit(void **state)
{
    (void)state;
    venue.hesitates = true;
    visitor *me = arrive();
    assert_int_equal(me->asked, 1);
    assert_int_equal(me->joins + me->leaves + players_in(0), 0);
    assert_ok(pred_room_admit(venue.halls[1].room, me->ticket, NULL, 0));
    assert_int_equal(pred_room_admit(venue.halls[0].room, me->ticket, NULL, 0),
                     PRED_ERROR_NOT_FOUND);
    assert_int_equal(pred_gate_refuse(venue.gate, me->ticket, 1, NULL), PRED_ERROR_NOT_FOUND);
    venue_run(TICKS(5));
    assert_near(stats_of(me).round_trip_s, 0.1, 0.01);
    venue_run(SECOND);
    assert_int_equal(me->level, 1);
    assert_plays(me);
}

static void a_refusal_gives_the_player_a_code_and_a_plain_line(void **state)
{
    (void)state;
    venue.hesitates = true;
    visitor *me = arrive();
    assert_ok(pred_gate_refuse(venue.gate, me->ticket, 403, "Banned\033 until May"));
    venue_run(3 * SECOND);
    assert_left(me, PRED_LEAVE_REFUSED, 0, "Banned? until May");
    assert_int_equal(me->left.code, 403);
    assert_int_equal(me->asked, 1);
}

static bool refuse_in_words(hall *at, pred_player player)
{
    assert_ok(pred_room_kick(at->room, player, 7, "the match has begun"));
    return false;
}

static void a_join_hook_can_say_why_it_refuses(void **state)
{
    (void)state;
    venue.on_join = refuse_in_words;
    visitor *me = arrive();
    assert_left(me, PRED_LEAVE_REFUSED, 0, "the match has begun");
    assert_int_equal(me->left.code, 7);
    assert_int_equal(players_in(0), 0);
}

static void an_answer_that_never_comes_ends_in_time_and_its_ticket_admits_nobody(void **state)
{
    (void)state;
    venue.hesitates = true;
    visitor *me = arrive();
    const pred_ticket first = me->ticket;
    venue_run(3300 * MS);
    assert_left(me, PRED_LEAVE_TIMEOUT, PRED_RETRYING, "gave no answer");
    venue_run(SECOND);
    assert_int_equal(me->asked, 2);
    assert_int_equal(pred_room_admit(venue.halls[0].room, first, NULL, 0), PRED_ERROR_NOT_FOUND);
    assert_ok(pred_room_admit(venue.halls[0].room, me->ticket, NULL, 0));
}

static void the_longest_token_crosses_a_lossy_link_and_can_be_replaced(void **state)
{
    (void)state;
    visitor *me = venue.visitors;
    for (uint32_t i = 2; i < PRED_MAX_TOKEN_SIZE; i++)
        me->token[i] = (uint8_t)(i * i >> 3);
    me->connect.token_size = PRED_MAX_TOKEN_SIZE;
    venue.links[me->delivery].conditions.loss_pct = 20;
    arrive();
    venue_run(SECOND);
    assert_int_equal(me->joins, 1);

    assert_int_equal(pred_client_set_token(me->client, me->token, PRED_MAX_TOKEN_SIZE + 1),
                     PRED_ERROR_ARGUMENT);
    me->token[1] = 2;
    me->connect.token_size = 9;
    assert_ok(pred_client_set_token(me->client, me->token, 9));
    visitor_set_link(me, (pred_sim_conditions){0});
    assert_ok(pred_client_rejoin(me->client));
    venue_run(SECOND);
    assert_int_equal(me->level, 2);
    assert_int_equal(me->joined.flags, 0);
    assert_int_equal(players_in(0), 0);
}

/* Makes each piece one of 64. */
static bool claim_many_pieces(const test_tap *tap, const tap_message *message)
{
    tap_message forged = *message;
    uint32_t at = (tap->inner.delivery == PRED_ORDERED ? 8 : 16) + 12;
    for (uint32_t bit = at; bit < at + 6; bit++)
        forged.data[bit / 8] |= (uint8_t)(1 << bit % 8);
    tap->inner.send(0, forged.data, forged.size, tap->inner.user);
    return true;
}

static void too_long_a_token_is_refused_at_its_first_piece(void **state)
{
    (void)state;
    visitor *me = venue.visitors;
    me->connect.token_size = 1000;
    me->tap.lose = claim_many_pieces;
    venue_open();
    venue_run(300 * MS);
    assert_left(me, PRED_LEAVE_ABUSE, 0, "token is too long");
    assert_int_equal(me->asked, 0);
}

static bool talk_nonsense(const test_tap *tap, const tap_message *message)
{
    tap->inner.send(message->peer, "\0\0noise", 7, tap->inner.user);
    return true;
}

static void a_stranger_that_says_anything_but_hello_is_closed_at_once(void **state)
{
    (void)state;
    venue.visitors->tap.lose = talk_nonsense;
    venue_open();
    venue_run(250 * MS);
    assert_int_equal(venue.visitors->left.detail, PRED_LEAVE_TRANSPORT);
}

static void another_version_of_the_game_is_named_and_stays_out(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    venue.halls[0].listen.game_version = venue.visitors[1].connect.game_version = UINT64_MAX;
    venue.visitors[0].connect.game_version = 41;
    visitor *me = arrive();
    assert_left(me, PRED_LEAVE_MISMATCH, 0,
                "the room has 18446744073709551615, this client has 41");
    assert_int_equal(players_in(0), 1);
    assert_plays(&venue.visitors[1]);
}

static void try_the_next_room(visitor *it)
{
    if (!it->admitted)
        assert_ok(pred_room_admit(venue.halls[1].room, it->ticket, NULL, 0));
}

static void the_host_may_try_another_room_when_one_is_full(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    venue.halls[0].config.max_players = 1;
    venue.on_admit = try_the_next_room;
    arrive();
    assert_int_equal(venue.visitors[1].level, 1);
    assert_int_equal(venue.visitors[1].leaves, 0);
}

static bool throw_out_the_first(hall *at, pred_player player)
{
    if (player == 2)
        assert_ok(pred_room_kick(at->room, 1, 5, "signed in elsewhere"));
    return true;
}

static void a_join_hook_can_throw_out_another_player(void **state)
{
    (void)state;
    venue.on_join = throw_out_the_first;
    visitor *me = arrive();
    venue_connect(&venue.visitors[1]);
    venue_run(SECOND);
    assert_left(me, PRED_LEAVE_KICKED, 0, "signed in elsewhere");
    assert_null(pred_room_get(venue.halls[0].room, FIRST_BODY + 1, BODY));
    assert_plays(&venue.visitors[1]);
}

static void someone_whose_game_crashed_takes_their_own_seat_in_a_full_room(void **state)
{
    (void)state;
    venue.halls[0].config.max_players = 1;
    visitor *crashed = arrive();
    assert_plays(crashed);
    crashed->asleep = true;
    assert_ok(venue_tell(crashed->life, 50));

    visitor *again = &venue.visitors[1];
    venue.hesitates = true;
    venue_connect(again);
    venue_run(SECOND);
    again->admitted = venue.halls[0].seats[1] = &venue.lives[venue.life_count++];
    again->admitted->player = 1;
    assert_int_equal(pred_room_reseat(venue.halls[0].room, again->ticket, 2), PRED_ERROR_NOT_FOUND);
    assert_ok(pred_room_reseat(venue.halls[0].room, again->ticket, 1));
    venue_run(SECOND);
    assert_plays(again);
    assert_int_equal(venue_body(again->life)->bought, 6);

    /* The first client's key no longer opens the seat. */
    crashed->tap.deaf = true;
    crashed->asleep = false;
    visitor_break(crashed);
    venue_run(100 * MS);
    crashed->tap.deaf = false;
    venue_run(2 * SECOND);
    assert_left(crashed, PRED_LEAVE_KICKED, 0, "another client has the seat");
    assert_int_equal(crashed->joins, 1);
    assert_int_equal(again->leaves, 0);
}

static void a_gate_with_all_its_players_is_full(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    venue.visitors[1].token[1] = 1;
    venue.config.max_players = 1;
    arrive();
    assert_left(&venue.visitors[1], PRED_LEAVE_REFUSED, PRED_RETRYING, "full");
}

static void a_client_waits_past_its_own_timeout_while_the_host_decides(void **state)
{
    (void)state;
    venue.hesitates = true;
    venue.visitors->connect.timeout_s = 1;
    visitor *me = arrive();
    venue_run(2 * SECOND);
    assert_int_equal(me->leaves, 0);
    assert_ok(pred_room_admit(venue.halls[0].room, me->ticket, NULL, 0));
    venue_run(SECOND);
    assert_plays(me);
}

static void those_who_wait_leave_one_place_that_a_newcomer_may_take(void **state)
{
    (void)state;
    venue.hesitates = true;
    venue.visitor_count = venue.links[venue.visitors->delivery].max_clients = 3;
    arrive();
    uint32_t spoken_to = 0;
    for (uint32_t i = 0; i < venue.visitor_count; i++)
        spoken_to += stats_of(&venue.visitors[i]).traffic.bytes_received > 0;
    assert_int_equal(spoken_to, 2);
}

int test_admission(void)
{
    const struct CMUnitTest tests[] = {
        MATCH_BOTH(the_host_may_take_its_time_to_admit),
        MATCH_BOTH(a_refusal_gives_the_player_a_code_and_a_plain_line),
        MATCH_BOTH(a_join_hook_can_say_why_it_refuses),
        MATCH_BOTH(an_answer_that_never_comes_ends_in_time_and_its_ticket_admits_nobody),
        MATCH_BOTH(the_longest_token_crosses_a_lossy_link_and_can_be_replaced),
        MATCH_BOTH(too_long_a_token_is_refused_at_its_first_piece),
        MATCH_BOTH(a_stranger_that_says_anything_but_hello_is_closed_at_once),
        MATCH_BOTH(another_version_of_the_game_is_named_and_stays_out),
        MATCH_BOTH(the_host_may_try_another_room_when_one_is_full),
        MATCH_BOTH(a_join_hook_can_throw_out_another_player),
        MATCH_BOTH(someone_whose_game_crashed_takes_their_own_seat_in_a_full_room),
        MATCH_BOTH(a_gate_with_all_its_players_is_full),
        MATCH_BOTH(a_client_waits_past_its_own_timeout_while_the_host_decides),
        MATCH_BOTH(those_who_wait_leave_one_place_that_a_newcomer_may_take),
    };
    return cmocka_run_group_tests_name("admission", tests, NULL, NULL);
}
