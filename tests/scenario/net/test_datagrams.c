/* What the transports on UDP have in common. */
#define _POSIX_C_SOURCE 200809L

#include "relay.h"

#include <unistd.h>

static net_kind kind;

static void a_server_that_never_answers_meets_the_deadline(void **state)
{
    (void)state;
    NET_SET(connect_timeout_s, 0.05F);
    relay_start(kind);
    assert_ok(net.clients[0].open(net.clients[0].user));
    net_expect_closed(net.clients[0], "connect_timeout_s");
    relay_close();
}

static void the_largest_message_is_one_datagram_and_is_never_sent_again(void **state)
{
    (void)state;
    static const uint8_t bytes[1360];
    net.enet_config.max_message_size = sizeof bytes;
    pred_transport client = relay_open(kind);
    assert_ok(client.send(0, bytes, client.max_message_size, client.user));
    NET_UNTIL((relay_pass(true), relay.large_up > 0));
    assert_true(relay.largest_up > client.max_message_size);

    /* Long enough to resend, were it reliable. */
    int64_t until_ns = real_ns() + 700 * MS;
    NET_UNTIL(relay_take(net.server) || real_ns() > until_ns);
    assert_int_equal(relay.large_up, 1);
    assert_ok(send_number(client, 0, 7));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 7);
    relay_close();
}

/* ENet numbers its messages in windows of 1,024, so each place in one is tried. */
static void a_message_that_was_overtaken_still_arrives(void **state)
{
    (void)state;
    pred_transport client = relay_open(kind);
    for (uint32_t number = 0; number < 2100; number += 3) {
        uint8_t held[2048];
        relay_pass(false);
        assert_ok(send_number(client, 0, number));
        client.flush(client.user);
        ssize_t size = recv(relay.front, held, sizeof held, 0);
        for (uint32_t later = number + 1; later <= number + 2; later++) {
            assert_ok(send_number(client, 0, later));
            NET_UNTIL(relay_take(net.server));
            assert_int_equal(number_in(&net.packet), later);
        }
        assert_int_equal(send(relay.back, held, (size_t)size, 0), size);
        net_expect_number(net.server, number);
    }
    relay_close();
}

static void messages_are_never_packed_into_more_than_a_tunnel_takes(void **state)
{
    (void)state;
    static const uint8_t bytes[1200];
    pred_transport client = relay_open(kind);
    assert_ok(client.send(0, bytes, client.max_message_size, client.user));
    assert_ok(client.send(0, bytes, 180, client.user));
    for (int i = 0; i < 2; i++)
        NET_UNTIL(relay_take(net.server));
    assert_in_range(relay.largest_up, client.max_message_size, 1232); /* IPv6's least. */
    relay_close();
}

static void rising_delay_loses_nothing(void **state)
{
    (void)state;
    pred_transport client = relay_open(kind);
    for (int i = 0; i < 10; i++, net_turn())
        relay_pass(false);
    run_for(700); /* Holds a ping. */
    for (uint32_t i = 0; i < 100; i++) {
        assert_ok(send_number(client, 0, i));
        NET_UNTIL(relay_take(net.server));
        assert_int_equal(number_in(&net.packet), i);
    }
    relay_close();
}

static void junk_and_oversized_messages_are_dropped(void **state)
{
    (void)state;
    static uint8_t bytes[9000];
    NET_SET(max_message_size, 512);
    assert_ok(net_listen(kind));
    NET_SET(max_message_size, 1000);
    assert_ok(net_make_clients(kind, 1));
    pred_transport client = net.clients[0];
    net_open(0);

    int stranger = connected_socket(SOCK_DGRAM, "127.0.0.1", net.port);
    for (uint32_t size = 0; size < sizeof bytes; size = size * 2 + 1) {
        memset(bytes, (int)size, size);
        assert_int_equal(send(stranger, bytes, size, 0), size);
    }
    close(stranger);
    assert_ok(client.send(0, bytes, 513, client.user));
    net_expect_nothing(net.server);
    assert_ok(send_number(client, 0, 7));
    net_expect_number(net.server, 7);
}

int test_datagrams(net_kind tested)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(a_server_that_never_answers_meets_the_deadline),
        NET_TEST(the_largest_message_is_one_datagram_and_is_never_sent_again),
        NET_TEST(a_message_that_was_overtaken_still_arrives),
        NET_TEST(messages_are_never_packed_into_more_than_a_tunnel_takes),
        NET_TEST(rising_delay_loses_nothing),
        NET_TEST(junk_and_oversized_messages_are_dropped),
    };
    kind = tested;
    return cmocka_run_group_tests_name(net_name(kind), tests, NULL, NULL);
}
