/* The hosts' messages. The venue checks that each arrives once, whole and in order. */
#include "match.h"

#include "wire/channel.h"

static void messages_of_every_size_cross_a_bad_link_both_ways(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {0, 1, 95, 1019, 1020, 1021, 1024, 5000, PRED_MAX_MESSAGE_SIZE,
                                     0, 7};
    venue.links[0].max_message_size = venue.links[1].max_message_size = 700;
    visitor *me = arrive();
    visitor_set_link(me,
                     (pred_sim_conditions){
                         .round_trip_ms = 120, .jitter_ms = 25, .loss_pct = 8, .duplicate_pct = 5});
    for (uint32_t i = 0; i < PRED_COUNT(sizes); i++) {
        assert_ok(visitor_say(me, sizes[i]));
        assert_ok(venue_tell(me->life, sizes[i]));
    }
    assert_int_equal(pred_client_pending_messages(me->client), PRED_COUNT(sizes));
    venue_run(60 * SECOND);
    assert_int_equal(me->life->up.got, PRED_COUNT(sizes));
    assert_int_equal(me->life->down.got, PRED_COUNT(sizes));
    assert_int_equal(pred_client_pending_messages(me->client), 0);
    assert_int_equal(pred_room_pending_messages(venue.halls[0].room, 1), 0);
    assert_int_equal(me->leaves, 0);
}

static void a_line_of_chat_takes_one_trip(void **state)
{
    (void)state;
    visitor *me = arrive();
    assert_ok(visitor_say(me, 200));
    assert_ok(venue_tell(me->life, 200));
    venue_run(TICKS(5));
    assert_int_equal(me->life->up.got + me->life->down.got, 2);
}

typedef struct crossing {
    double seconds, worst_age_ms;
    uint64_t late_inputs;
} crossing;

/* Sends the longest message each way. */
static crossing cross(visitor *me)
{
    crossing it = {0};
    uint64_t late = stats_of(me).late_inputs;
    const uint32_t got = me->life->up.got + me->life->down.got;
    assert_ok(visitor_say(me, PRED_MAX_MESSAGE_SIZE));
    assert_ok(venue_tell(me->life, PRED_MAX_MESSAGE_SIZE));
    while (me->life->up.got + me->life->down.got < got + 2 && it.seconds < 60) {
        it.seconds += 1.0 / 60;
        pred_client_set_input(me->client, &(Input){.move = (float)fmod(it.seconds, 1)});
        venue_run(1);
        pred_clock clock = {.size = sizeof clock};
        pred_client_clock(me->client, &clock);
        double age_ticks = (double)(pred_room_tick(venue.halls[0].room) - clock.state_tick);
        it.worst_age_ms = fmax(it.worst_age_ms, age_ticks * 1000 / 60);
    }
    it.late_inputs = stats_of(me).late_inputs - late;
    return it;
}

static void the_longest_message_delays_neither_state_nor_input(void **state)
{
    (void)state;
    static const struct {
        float round_trip_ms, kbps;
        double most_s;
        uint32_t most_late;
    } links[] = {{20, 0, 1.5, 0},   {100, 0, 2, 0},    {100, 1000, 6, 0},
                 {100, 256, 16, 0}, {250, 256, 18, 0}, {40, 128, 18, 10}};
    visitor *me = arrive();
    for (uint32_t i = 0; i < PRED_COUNT(links); i++) {
        visitor_set_link(me, (pred_sim_conditions){.round_trip_ms = links[i].round_trip_ms,
                                                   .up_kbps = links[i].kbps,
                                                   .down_kbps = links[i].kbps});
        venue_run(15 * SECOND);
        crossing it = cross(me);
        assert_between(it.seconds, 0, links[i].most_s);
        assert_between(it.worst_age_ms, 0, links[i].round_trip_ms / 2 + 35);
        assert_between(it.late_inputs, 0, links[i].most_late);
    }
}

static void a_full_queue_is_an_error_and_no_loss(void **state)
{
    (void)state;
    visitor *me = arrive();
    uint32_t taken = 0;
    while (visitor_say(me, 1000) == PRED_OK && venue_tell(me->life, 1000) == PRED_OK)
        taken++;
    assert_int_equal(taken, 130);
    assert_int_equal(visitor_say(me, 1000), PRED_ERROR_FULL);
    assert_int_equal(venue_tell(me->life, 1000), PRED_ERROR_FULL);
    assert_contains(pred_room_error(venue.halls[0].room), "player 1 is full");
    venue_run(5 * SECOND);
    assert_plays(me);
}

static uint32_t heard_by_all;

static void count_message(pred_client *client, const void *data, uint32_t size, void *user)
{
    (void)client, (void)user;
    heard_by_all += size == 4 && !memcmp(data, "goal", 4);
}

static void a_message_to_all_reaches_all_who_take_any_or_else_nobody(void **state)
{
    (void)state;
    static const uint8_t longest[PRED_MAX_MESSAGE_SIZE];
    venue.visitor_count = 4;
    venue.visitors[0].connect.message = venue.visitors[1].connect.message = count_message;
    venue.visitors[1].delivery = PRED_ORDERED;
    venue.visitors[2].connect.message = NULL;
    venue.visitors[3].token[1] = 1;
    arrive();
    pred_room *room = venue.halls[0].room;
    heard_by_all = 0;
    assert_ok(pred_room_send_message(room, 0, "goal", 4));
    assert_int_equal(venue_tell(venue.visitors[2].life, 1), PRED_ERROR_REFUSED);
    assert_int_equal(visitor_say(&venue.visitors[2], 1), PRED_ERROR_REFUSED);
    venue_run(SECOND);
    assert_int_equal(heard_by_all, 2);

    const pred_player slow = venue.visitors[1].life->player;
    assert_ok(pred_room_send_message(room, slow, longest, sizeof longest));
    assert_int_equal(pred_room_send_message(room, 0, longest, sizeof longest), PRED_ERROR_FULL);
    assert_int_equal(pred_room_pending_messages(room, venue.visitors[0].life->player), 0);
}

static void a_message_that_cannot_go_is_refused_at_once(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    venue.visitors[1].token[1] = 1;
    venue.halls[1].listen.message = NULL;
    venue_open();
    visitor *me = venue.visitors;
    assert_int_equal(visitor_say(me, 1), PRED_ERROR_NOT_READY);
    venue_run(SECOND);
    assert_int_equal(visitor_say(me, PRED_MAX_MESSAGE_SIZE + 1), PRED_ERROR_ARGUMENT);
    assert_contains(pred_client_error(me->client), "at most 65536");
    assert_int_equal(venue_tell(me->life, PRED_MAX_MESSAGE_SIZE + 1), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_send_message(me->client, NULL, 1), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_room_send_message(venue.halls[0].room, 2, "", 0), PRED_ERROR_NOT_FOUND);
    assert_int_equal(visitor_say(&venue.visitors[1], 1), PRED_ERROR_REFUSED);
    assert_int_equal(venue_tell(venue.visitors[1].life, 1), PRED_ERROR_REFUSED);
    assert_plays(me);
}

static void a_flood_is_slowed_and_harms_nobody(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    visitor *me = arrive();
    visitor *other = &venue.visitors[1];
    const pred_stats before = stats_of(other);
    for (int frame = 0; frame < 600; frame++) {
        while (me->life->up.sent - me->life->up.got < 1000)
            assert_ok(visitor_say(me, 1));
        venue_run(1);
    }
    /* The rate, the burst, and what two chunks may hold past those. */
    assert_between(me->life->up.got, 1000, 250 * 10 + 500 + 2 * 205);
    assert_int_equal(stats_of(other).late_inputs, before.late_inputs);
    assert_plays(other);
    venue_run(20 * SECOND);
    assert_plays(me);
}

/* A letter's head ends its message, if that has no bytes. */
static bool claim_a_megabyte(const test_tap *tap, const tap_message *message)
{
    static const uint8_t empty_head[4];
    pd_message read;
    const pd_channel channel = {.ordered = tap->inner.delivery == PRED_ORDERED};
    if (pd_channel_read(&channel, message->data, message->size, &read) != PD_INTACT ||
        read.kind != PD_MAIL || memcmp(message->data + message->size - 4, empty_head, 4) != 0)
        return false;
    tap_message forged = *message;
    forged.data[forged.size - 2] = 0x10;
    tap->inner.send(0, forged.data, forged.size, tap->inner.user);
    return true;
}

static void one_that_begins_too_long_a_message_is_thrown_out_at_once(void **state)
{
    (void)state;
    venue.visitor_count = 2;
    visitor *me = arrive();
    me->tap.lose = claim_a_megabyte;
    assert_ok(visitor_say(me, 0));
    venue_run(200 * MS);
    assert_left(me, PRED_LEAVE_ABUSE, 0, "too long");
    assert_int_equal(pred_client_pending_messages(me->client), 1);
    assert_int_equal(me->life->end, PRED_LEAVE_ABUSE);
    assert_plays(&venue.visitors[1]);
}

static bool withhold_receipts(const test_tap *tap, const tap_message *message)
{
    pd_message read;
    (void)tap;
    return pd_channel_read(&(pd_channel){0}, message->data, message->size, &read) == PD_INTACT &&
           read.kind == PD_MAIL;
}

static void one_that_plays_and_takes_no_mail_times_out(void **state)
{
    (void)state;
    venue.halls[0].listen.timeout_s = 2;
    venue.halls[0].listen.hold_s = 0;
    visitor *me = arrive();
    life *first = me->life;
    me->tap.lose = withhold_receipts;
    assert_ok(venue_tell(first, 10));
    venue_run(4200 * MS);
    assert_int_equal(first->end, PRED_LEAVE_TIMEOUT);
}

static void kick_the_sender(hall *at, pred_player player)
{
    assert_ok(pred_room_kick(at->room, player, 9, "mind your language"));
}

static void nothing_more_is_heard_of_one_whom_the_hook_throws_out(void **state)
{
    (void)state;
    venue.on_message = kick_the_sender;
    visitor *me = arrive();
    assert_ok(visitor_say(me, 5));
    assert_ok(visitor_say(me, 5));
    venue_run(SECOND);
    assert_int_equal(me->life->up.got, 1);
    assert_left(me, PRED_LEAVE_KICKED, 0, "mind your language");
    assert_int_equal(me->left.code, 9);
    assert_int_equal(visitor_say(me, 5), PRED_ERROR_NOT_READY);
}

static void a_path_that_grows_does_not_slow_mail_for_good(void **state)
{
    (void)state;
    visitor *me = arrive();
    assert_ok(visitor_say(me, PRED_MAX_MESSAGE_SIZE));
    venue_run(500 * MS);
    visitor_set_link(me, (pred_sim_conditions){.round_trip_ms = 160});
    venue_run(6 * SECOND);
    assert_int_equal(me->life->up.got, 1);
}

static void one_who_is_away_holds_up_messages_to_all_no_longer_than_the_timeout(void **state)
{
    (void)state;
    static const uint8_t news[4000];
    venue.visitor_count = 2;
    venue.visitors[0].connect.message = venue.visitors[1].connect.message = count_message;
    venue.halls[0].listen.timeout_s = 2;
    venue.halls[0].listen.hold_s = 600;
    venue.unmodelled = true;
    visitor *away = arrive();
    away->asleep = true;
    uint32_t refused = 0;
    for (int tenth = 0; tenth < 150; tenth++) {
        refused += pred_room_send_message(venue.halls[0].room, 0, news, sizeof news) != PRED_OK;
        venue_run(100 * MS);
    }
    assert_in_range(refused, 20, 22);
    assert_int_equal(away->life->end, PRED_LEAVE_TIMEOUT);
    assert_int_equal(venue.visitors[1].leaves, 0);
}

static void a_narrow_link_that_keeps_taking_messages_to_all_keeps_its_seat(void **state)
{
    (void)state;
    static const uint8_t news[20000];
    venue.visitors->connect.message = count_message;
    venue.links[venue.visitors->delivery].conditions.down_kbps = 128;
    visitor *me = arrive();
    for (int second = 0; second < 60; second++) {
        pred_room_send_message(venue.halls[0].room, 0, news, sizeof news);
        venue_run(SECOND);
    }
    assert_int_equal(me->leaves, 0);
}

static void leave_at_once(pred_client *client, const void *data, uint32_t size, void *user)
{
    count_message(client, data, size, user);
    assert_ok(pred_client_leave(client, PRED_LEAVE_CLOSED, NULL));
}

static void a_host_that_leaves_in_its_message_hook_hears_no_more(void **state)
{
    (void)state;
    venue.visitors->connect.message = leave_at_once;
    venue.unmodelled = true;
    visitor *me = arrive();
    heard_by_all = 0;
    assert_ok(pred_room_send_message(venue.halls[0].room, 0, "goal", 4));
    assert_ok(pred_room_send_message(venue.halls[0].room, 0, "goal", 4));
    assert_ok(venue_move(me->life, 1));
    venue_run(2 * SECOND);
    assert_int_equal(heard_by_all, 1);
    assert_int_equal(me->joins, 1);
}

static void nobody_is_moved_to_where_their_messages_would_be_lost(void **state)
{
    (void)state;
    venue.halls[1].listen.message = NULL;
    visitor *me = arrive();
    assert_int_equal(venue_move(me->life, 1), PRED_ERROR_ARGUMENT);
    assert_contains(pred_room_error(venue.halls[0].room), "no message hook");
    assert_plays(me);
}

int test_messages(void)
{
    const struct CMUnitTest tests[] = {
        MATCH_BOTH(messages_of_every_size_cross_a_bad_link_both_ways),
        MATCH_BOTH(a_line_of_chat_takes_one_trip),
        MATCH_BOTH(the_longest_message_delays_neither_state_nor_input),
        MATCH_BOTH(a_full_queue_is_an_error_and_no_loss),
        MATCH_ONE(a_message_to_all_reaches_all_who_take_any_or_else_nobody),
        MATCH_BOTH(a_message_that_cannot_go_is_refused_at_once),
        MATCH_BOTH(a_flood_is_slowed_and_harms_nobody),
        MATCH_BOTH(one_that_begins_too_long_a_message_is_thrown_out_at_once),
        MATCH_ONE(one_that_plays_and_takes_no_mail_times_out),
        MATCH_BOTH(nothing_more_is_heard_of_one_whom_the_hook_throws_out),
        MATCH_BOTH(a_path_that_grows_does_not_slow_mail_for_good),
        MATCH_BOTH(one_who_is_away_holds_up_messages_to_all_no_longer_than_the_timeout),
        MATCH_BOTH(a_narrow_link_that_keeps_taking_messages_to_all_keeps_its_seat),
        MATCH_BOTH(a_host_that_leaves_in_its_message_hook_hears_no_more),
        MATCH_BOTH(nobody_is_moved_to_where_their_messages_would_be_lost),
    };
    return cmocka_run_group_tests_name("messages", tests, NULL, NULL);
}
