/* Held seats, and clients that come back to them. */
#include "match.h"

enum { RESUMES = PRED_RETRYING | PRED_RESUMING };

static void cut_off(const visitor *it, int64_t duration_ns)
{
    visitor_set_link(it, (pred_sim_conditions){.round_trip_ms = 100, .loss_pct = 100});
    venue_run(duration_ns);
    visitor_set_link(it, (pred_sim_conditions){.round_trip_ms = 100});
}

static void a_player_who_is_cut_off_for_15_s_gets_the_same_body_and_every_message(void **state)
{
    (void)state;
    visitor *me = arrive();
    assert_plays(me);
    assert_ok(visitor_say(me, 30000));
    assert_ok(venue_tell(me->life, 30000));
    venue_run(500 * MS);
    cut_off(me, 15 * SECOND);
    assert_left(me, PRED_LEAVE_TIMEOUT, RESUMES, "");
    assert_int_equal(me->life->absences, 1);
    assert_ok(visitor_say(me, 10));
    assert_ok(venue_tell(me->life, 10));
    venue_run(4 * SECOND);
    assert_int_equal(me->joined.flags, PRED_RESUMING);
    assert_int_equal(me->asked, 1);
    assert_int_equal(me->life->loads, 2);
    assert_plays(me);
    assert_int_equal(venue_body(me->life)->bought, 6);
}

static void change_address(visitor *it, uint32_t to)
{
    it->tap.inner = pred_sim_client(venue.sims[it->delivery], to);
    it->tap.inner.poll(venue.now_ns, it->tap.inner.user);
}

static void a_client_whose_address_changed_takes_over_from_its_old_connection(void **state)
{
    (void)state;
    venue.halls[0].config.max_players = venue.config.max_players = 1;
    visitor *me = arrive();
    change_address(me, VENUE_VISITORS);
    venue_run(SECOND);
    assert_int_equal(me->joins, 2);
    assert_int_equal(me->joined.flags, PRED_RESUMING);
    assert_int_equal(me->life->absences, 1);
    assert_plays(me);
}

static void no_command_runs_twice_whenever_the_connection_breaks(void **state)
{
    (void)state;
    visitor *me = arrive();
    uint32_t ran = 0;
    for (uint32_t frames = 0; frames < 12; frames++) {
        const uint32_t bought = venue_body(me->life)->bought;
        const uint32_t accepted = me->accepted;
        assert_ok(pred_client_command(me->client, BUY, FIRST_BODY + 1, &(Buy){1}, NULL));
        venue_run(TICKS(frames));
        visitor_break(me);
        venue_run(2 * SECOND);
        assert_in_range(venue_body(me->life)->bought - bought, me->accepted - accepted, 1);
        ran += venue_body(me->life)->bought - bought;
    }
    assert_in_range(ran, 1, 11);
    assert_int_equal(me->joins, 13);
    assert_int_equal(me->asked, 1);
}

static void a_body_whose_player_is_away_comes_to_rest(void **state)
{
    (void)state;
    venue.halls[0].listen.timeout_s = 1;
    visitor *me = arrive();
    pred_client_set_input(me->client, &(Input){.move = 1});
    venue_run(SECOND);
    assert_true(venue_body(me->life)->velocity.x > 0);
    cut_off(me, 2 * SECOND);
    assert_true(venue_body(me->life)->velocity.x == 0);
    pred_room_stats stats = {.size = sizeof stats};
    assert_ok(pred_room_get_stats(venue.halls[0].room, 0, &stats));
    assert_in_range(stats.late_inputs, 1, 65); /* Only until it was known to be away. */
}

static void a_seat_is_given_up_in_the_end_and_its_client_joins_afresh(void **state)
{
    (void)state;
    venue.halls[0].listen.timeout_s = venue.visitors->connect.timeout_s = 1;
    venue.halls[0].listen.hold_s = 3;
    visitor *me = arrive();
    const life *first = me->life;
    cut_off(me, 3900 * MS);
    assert_int_equal(players_in(0), 1);
    cut_off(me, 400 * MS);
    assert_int_equal(players_in(0), 0);
    assert_int_equal(first->end, PRED_LEAVE_TIMEOUT);
    venue_run(4 * SECOND);
    assert_int_equal(me->joined.flags, 0);
    assert_int_equal(me->asked, 2);
    assert_plays(me);
}

static void no_seat_is_held_for_one_who_leaves_or_will_not_come_back(void **state)
{
    (void)state;
    venue.visitor_count = 3;
    venue.visitors[1].connect.flags = PRED_CONNECT_NO_REJOIN;
    visitor *me = arrive();
    pred_client_destroy(me->client);
    me->client = NULL;
    visitor_break(&venue.visitors[1]);
    assert_ok(pred_room_kick(venue.halls[0].room, venue.visitors[2].life->player, 0, NULL));
    venue_run(SECOND);
    assert_left(&venue.visitors[1], PRED_LEAVE_TRANSPORT, 0, "");
    assert_int_equal(players_in(0), 0);
}

static tap_message overheard;

static bool overhear_and_lose(const test_tap *tap, const tap_message *message)
{
    (void)tap;
    overheard = *message;
    return true;
}

/* Has the first visitor ask for its seat, and keeps that from the room. */
static visitor *overhear_a_request(void)
{
    visitor *me = arrive();
    visitor_break(me);
    venue_run(TICKS(2));
    me->tap.lose = overhear_and_lose;
    venue_run(250 * MS);
    me->tap.lose = NULL;
    me->asleep = true;
    return me;
}

/* Sends it from another address, and says whether it is welcomed. */
static bool opens_the_seat(const tap_message *hello)
{
    const pred_transport end =
        pred_sim_client(venue.sims[venue.visitors->delivery], VENUE_VISITORS);
    uint32_t answers = 0;
    bool closed = false;
    end.poll(venue.now_ns, end.user);
    assert_ok(end.open(end.user));
    for (int frame = 0; frame < 20; frame++) {
        venue_run(1);
        end.poll(venue.now_ns, end.user);
        for (pred_packet packet; end.receive(&packet, end.user);) {
            if (packet.kind == PRED_PACKET_OPENED)
                assert_ok(end.send(0, hello->data, hello->size, end.user));
            answers += packet.kind == PRED_PACKET_MESSAGE;
            closed |= packet.kind == PRED_PACKET_CLOSED;
        }
    }
    assert_true(answers > 0);
    return !closed;
}

static void a_forged_request_is_refused_at_once(void **state)
{
    (void)state;
    visitor *me = overhear_a_request();
    /* After the hello's fixed part come the turn, the guest, the mail and the proof. */
    const uint32_t from = overheard.size - 34;
    for (uint32_t bit = 0; bit < 8 * 17; bit += 5) {
        tap_message forged = overheard;
        forged.data[from + bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(opens_the_seat(&forged));
    }
    assert_int_equal(me->asked, 1);
    assert_true(opens_the_seat(&overheard));
}

static void a_replayed_request_is_refused_and_the_player_plays_on(void **state)
{
    (void)state;
    visitor *me = overhear_a_request();
    me->asleep = false;
    assert_ok(me->tap.inner.send(0, overheard.data, overheard.size, me->tap.inner.user));
    venue_run(SECOND);
    const uint32_t leaves = me->leaves;
    assert_false(opens_the_seat(&overheard));
    assert_int_equal(me->leaves, leaves);
    assert_plays(me);
}

static void a_room_that_holds_seats_must_have_a_secret(void **state)
{
    (void)state;
    venue.halls[0].listen.hold_s = 0;
    venue.halls[0].config.secret[0] = 0;
    visitor *me = arrive();
    visitor_break(me);
    venue_run(TICKS(2));
    assert_left(me, PRED_LEAVE_TRANSPORT, PRED_RETRYING, "");

    pred_room *room = NULL;
    pred_error error;
    venue.halls[0].listen.hold_s = 1;
    assert_int_equal(
        pred_room_listen(&venue.halls[0].config, &venue.halls[0].listen, &room, &error),
        PRED_ERROR_SETTING);
    assert_contains(error.message, "secret");
}

static void one_who_is_thrown_out_while_away_hears_why_and_stays_out(void **state)
{
    (void)state;
    visitor *me = arrive();
    cut_off(me, 12 * SECOND);
    assert_ok(pred_room_kick(venue.halls[0].room, 1, 9, "voted out"));
    venue_connect(&venue.visitors[1]);
    venue_run(4 * SECOND);
    assert_left(me, PRED_LEAVE_KICKED, 0, "voted out");
    assert_int_equal(me->left.code, 9);
    assert_int_equal(me->asked, 1);
}

static void no_seat_is_held_for_one_who_never_got_its_key(void **state)
{
    (void)state;
    venue.halls[0].listen.timeout_s = 1;
    venue.hesitates = true;
    visitor *me = arrive();
    me->asleep = true;
    assert_ok(pred_room_admit(venue.halls[0].room, me->ticket, NULL, 0));
    venue_run(2 * SECOND);
    assert_int_equal(players_in(0), 0);
}

static void a_host_that_leaves_while_its_client_resumes_stays_out(void **state)
{
    (void)state;
    visitor *me = arrive();
    visitor_break(me);
    venue_run(TICKS(2));
    assert_ok(pred_client_leave(me->client, PRED_LEAVE_CLOSED, NULL));
    venue_run(2 * SECOND);
    assert_int_equal(me->joins, 1);
    assert_ok(pred_client_rejoin(me->client));
    venue_run(SECOND);
    assert_int_equal(me->joined.flags, 0);
    assert_plays(me);
}

static void a_player_from_a_room_with_no_secret_gets_a_key_in_one_that_holds_seats(void **state)
{
    (void)state;
    venue.halls[0].listen.hold_s = 0;
    venue.halls[0].config.secret[0] = 0;
    visitor *me = arrive();
    assert_ok(venue_move(me->life, 1));
    venue_run(SECOND);
    visitor_break(me);
    venue_run(2 * SECOND);
    assert_int_equal(me->asked, 1);
    assert_plays(me);
}

int test_returning(void)
{
    const struct CMUnitTest tests[] = {
        MATCH_BOTH(a_player_who_is_cut_off_for_15_s_gets_the_same_body_and_every_message),
        MATCH_BOTH(a_client_whose_address_changed_takes_over_from_its_old_connection),
        MATCH_BOTH(no_command_runs_twice_whenever_the_connection_breaks),
        MATCH_BOTH(a_body_whose_player_is_away_comes_to_rest),
        MATCH_BOTH(a_seat_is_given_up_in_the_end_and_its_client_joins_afresh),
        MATCH_BOTH(no_seat_is_held_for_one_who_leaves_or_will_not_come_back),
        MATCH_BOTH(a_forged_request_is_refused_at_once),
        MATCH_BOTH(a_replayed_request_is_refused_and_the_player_plays_on),
        MATCH_BOTH(a_room_that_holds_seats_must_have_a_secret),
        MATCH_BOTH(one_who_is_thrown_out_while_away_hears_why_and_stays_out),
        MATCH_BOTH(no_seat_is_held_for_one_who_never_got_its_key),
        MATCH_BOTH(a_host_that_leaves_while_its_client_resumes_stays_out),
        MATCH_BOTH(a_player_from_a_room_with_no_secret_gets_a_key_in_one_that_holds_seats),
    };
    return cmocka_run_group_tests_name("returning", tests, NULL, NULL);
}
