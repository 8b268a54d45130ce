/* Who gets a server's places, when there are more connections than those. */
#include "net.h"

static net_kind kind;

/* Opens a client of a server that has no place free, and so says nothing of it. */
static pred_transport open_beyond(uint32_t client)
{
    pred_transport end = net.clients[client];
    assert_ok(end.open(end.user));
    net_expect(end, PRED_PACKET_OPENED);
    net_expect_nothing(net.server);
    return end;
}

static void speak(uint32_t client)
{
    assert_ok(send_number(net.clients[client], 0, client));
    net_expect_number(net.server, client);
}

static void answer(uint32_t peer, uint32_t client)
{
    assert_ok(send_number(net.server, peer, client));
    net_expect_number(net.clients[client], client);
}

static void expect_to_displace(uint32_t client, uint32_t peer, uint32_t loser)
{
    assert_ok(send_number(open_beyond(client), 0, client));
    net_expect_closed(net.server, "took its place");
    assert_int_equal(net.packet.peer, peer);
    net_expect(net.server, PRED_PACKET_OPENED);
    assert_int_equal(net.packet.peer, peer);
    net_expect_number(net.server, client);
    net_expect(net.clients[loser], PRED_PACKET_CLOSED);
}

static void one_that_speaks_displaces_the_silent_and_then_the_oldest_unanswered(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 7, 4));
    const uint32_t player = net_open(0);
    const uint32_t asking = net_open(1);
    const uint32_t silent[] = {net_open(2), net_open(3)};
    answer(player, 0);
    speak(1);
    expect_to_displace(4, silent[0], 2);
    expect_to_displace(5, silent[1], 3);
    expect_to_displace(6, asking, 1);
    answer(asking, 6);
    speak(0);
}

static void a_server_whose_peers_are_all_answered_turns_others_away_until_one_leaves(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 2, 1));
    answer(net_open(0), 0);
    pred_transport other = net.clients[1];
    assert_ok(other.open(other.user));
    NET_UNTIL(net_take(other) && net.packet.kind == PRED_PACKET_CLOSED);
    net_expect_nothing(net.server);
    net.clients[0].close(0, net.clients[0].user);
    net_expect(net.server, PRED_PACKET_CLOSED);
    net_open(1);
}

static void a_message_that_the_host_has_yet_to_take_keeps_its_place(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 2, 1));
    net_open(0);
    pred_transport later = open_beyond(1);
    assert_ok(send_number(net.clients[0], 0, 7));
    net_expect_nothing(later);
    assert_ok(send_number(later, 0, 8));
    net_expect(later, PRED_PACKET_CLOSED);
    net_expect_number(net.server, 7);
}

static void what_is_meant_for_a_displaced_peer_spares_the_one_in_its_place(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 2, 1));
    net_open(0);
    pred_transport later = open_beyond(1);
    assert_ok(send_number(later, 0, 1));
    net_expect(net.clients[0], PRED_PACKET_CLOSED);
    assert_ok(send_number(net.server, 0, 99));
    net.server.close(0, net.server.user);
    net_expect(net.server, PRED_PACKET_OPENED);
    net_expect_number(net.server, 1);
    answer(0, 1);
}

static void a_stranger_that_keeps_talking_loses_its_place_all_the_same(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 2, 1));
    net_open(0);
    speak(0);
    pred_transport later = open_beyond(1);
    assert_ok(send_number(net.clients[0], 0, 7));
    net_expect_nothing(later);
    assert_ok(send_number(later, 0, 8));
    net_expect(net.clients[0], PRED_PACKET_CLOSED);
    net_expect_closed(net.server, "took its place");
}

int test_places(net_kind tested)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(one_that_speaks_displaces_the_silent_and_then_the_oldest_unanswered),
        NET_TEST(a_server_whose_peers_are_all_answered_turns_others_away_until_one_leaves),
        NET_TEST(a_message_that_the_host_has_yet_to_take_keeps_its_place),
        NET_TEST(what_is_meant_for_a_displaced_peer_spares_the_one_in_its_place),
        NET_TEST(a_stranger_that_keeps_talking_loses_its_place_all_the_same),
    };
    kind = tested;
    return cmocka_run_group_tests_name(net_name(kind), tests, NULL, NULL);
}
