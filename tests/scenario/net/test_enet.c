#define _POSIX_C_SOURCE 200809L

#include "net.h"

#include <arpa/inet.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

static pred_error error;

/* A relay between client 0 and the server, which can lose and hold datagrams. */
static struct {
    int front, back;
    struct sockaddr_in client;
    uint32_t passed_up, largest;
} relay;

static void relay_pass(bool lose_up)
{
    uint8_t bytes[2048];
    socklen_t length = sizeof relay.client;
    struct sockaddr *client = (struct sockaddr *)&relay.client;
    ssize_t size;
    while ((size = recvfrom(relay.front, bytes, sizeof bytes, MSG_DONTWAIT, client, &length)) > 0) {
        relay.passed_up += size > 1000;
        relay.largest = (uint32_t)size > relay.largest ? (uint32_t)size : relay.largest;
        if (!lose_up)
            send(relay.back, bytes, (size_t)size, 0);
    }
    while ((size = recv(relay.back, bytes, sizeof bytes, MSG_DONTWAIT)) > 0)
        sendto(relay.front, bytes, (size_t)size, 0, client, length);
}

static bool relay_take(pred_transport end)
{
    relay_pass(false);
    return net_take(end);
}

static void run_for(int64_t ms)
{
    int64_t until_ns = real_ns() + ms * MS;
    NET_UNTIL(real_ns() > until_ns);
}

static pred_transport dial(uint16_t port)
{
    (void)snprintf(net.url, sizeof net.url, "enet://127.0.0.1:%u", port);
    assert_ok(pred_enet_connect(&net.enet_config, net.url, &net.enet_clients, NULL));
    net.clients[net.client_count++] = pred_enet_client(net.enet_clients, 0);
    assert_ok(net.clients[0].open(net.clients[0].user));
    return net.clients[0];
}

static pred_transport open_through_relay(void)
{
    uint16_t port;
    assert_ok(net_listen(NET_ENET));
    relay.front = bound_socket(SOCK_DGRAM, &port);
    relay.back = connected_socket(SOCK_DGRAM, "127.0.0.1", net.port);
    relay.passed_up = relay.largest = 0;
    pred_transport client = dial(port);
    NET_UNTIL(relay_take(client));
    run_for(20); /* ENet's first round trip, against which it judges the later ones. */
    NET_UNTIL(relay_take(net.server));
    return client;
}

static void close_relay(void)
{
    close(relay.front);
    close(relay.back);
}

static void a_server_binds_loopback_alone(void **state)
{
    (void)state;
    assert_ok(pred_enet_listen(NULL, &net.enet_server, NULL));
    assert_string_equal(pred_enet_address(net.enet_server), "127.0.0.1");
    /* A socket on every interface would also hold the port at this address. */
    pred_enet *beside;
    net.enet_config.port = pred_enet_port(net.enet_server);
    net.enet_config.address = "127.0.0.2";
    assert_ok(pred_enet_listen(&net.enet_config, &beside, NULL));
    pred_enet_destroy(beside);
    net.enet_config.address = "127.0.0.1";
    assert_int_equal(pred_enet_listen(&net.enet_config, &beside, &error), PRED_ERROR_TRANSPORT);
    assert_contains(error.message, "in use");
}

static void wrong_settings_are_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"ws://localhost:1", "enet://"},
                                           {"enet://localhost", "port"},
                                           {"enet://localhost:1/a", "path"}};
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        assert_int_equal(pred_enet_connect(NULL, cases[i][0], &net.enet_clients, &error),
                         PRED_ERROR_SETTING);
        assert_contains(error.message, cases[i][1]);
    }
    net.enet_config.address = "localhost";
    assert_int_equal(pred_enet_listen(&net.enet_config, &net.enet_server, &error),
                     PRED_ERROR_SETTING);
    assert_contains(error.message, "address");
    net.enet_config.max_message_size = 1361;
    assert_int_equal(pred_enet_listen(&net.enet_config, &net.enet_server, &error),
                     PRED_ERROR_SETTING);
    assert_contains(error.message, "max_message_size");
}

static void a_server_that_never_answers_meets_the_deadline(void **state)
{
    (void)state;
    uint16_t port;
    int silent = bound_socket(SOCK_DGRAM, &port);
    net.enet_config.connect_timeout_s = 0.05F;
    net_expect_closed(dial(port), "connect_timeout_s");
    close(silent);
}

static void the_largest_message_is_one_datagram_and_is_never_sent_again(void **state)
{
    (void)state;
    static const uint8_t bytes[1360];
    net.enet_config.max_message_size = sizeof bytes;
    pred_transport client = open_through_relay();
    assert_ok(client.send(0, bytes, sizeof bytes, client.user));
    NET_UNTIL((relay_pass(true), relay.passed_up > 0));
    assert_true(relay.largest > sizeof bytes);

    /* Long enough for ENet to resend, were it reliable. */
    int64_t until_ns = real_ns() + 700 * MS;
    NET_UNTIL(relay_take(net.server) || real_ns() > until_ns);
    assert_int_equal(relay.passed_up, 1);
    assert_ok(send_number(client, 0, 7));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 7);
    close_relay();
}

static void a_message_that_was_overtaken_still_arrives(void **state)
{
    (void)state;
    pred_transport client = open_through_relay();
    uint8_t held[2048];
    relay_pass(false);
    assert_ok(send_number(client, 0, 1));
    client.flush(client.user);
    ssize_t size = recv(relay.front, held, sizeof held, 0);
    assert_ok(send_number(client, 0, 2));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 2);
    assert_int_equal(send(relay.back, held, (size_t)size, 0), size);
    net_expect_number(net.server, 1);
    close_relay();
}

static void rising_delay_loses_nothing(void **state)
{
    (void)state;
    pred_transport client = open_through_relay();
    for (int i = 0; i < 10; i++, net_turn())
        relay_pass(false);
    run_for(700); /* Holds a ping. */
    for (uint32_t i = 0; i < 100; i++) {
        assert_ok(send_number(client, 0, i));
        NET_UNTIL(relay_take(net.server));
        assert_int_equal(number_in(&net.packet), i);
    }
    close_relay();
}

static void junk_and_oversized_messages_are_dropped(void **state)
{
    (void)state;
    static uint8_t bytes[9000];
    net.enet_config.max_message_size = 512;
    assert_ok(net_listen(NET_ENET));
    net.enet_config.max_message_size = 1200;
    pred_transport client = dial((uint16_t)net.port);
    net_expect(net.server, PRED_PACKET_OPENED);
    net_expect(client, PRED_PACKET_OPENED);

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

static void handshakes_that_never_end_do_not_keep_out_a_client(void **state)
{
    (void)state;
    enum { ID_AT = 44 }; /* Of the number that tells one connection from another. */
    uint16_t port;
    uint8_t request[64];
    int trap = bound_socket(SOCK_DGRAM, &port);
    dial(port);
    NET_UNTIL(recv(trap, request, sizeof request, MSG_DONTWAIT | MSG_PEEK) > 0);
    ssize_t size = recv(trap, request, sizeof request, 0);
    close(trap);
    net_tear_down(state);
    net_set_up(state);

    assert_ok(net_start(NET_ENET, 1, 1));
    int stranger = connected_socket(SOCK_DGRAM, "127.0.0.1", net.port);
    for (uint32_t i = 0; i < 3000; i++) {
        memcpy(request + ID_AT, &i, sizeof i);
        assert_int_equal(send(stranger, request, (size_t)size, 0), size);
        if (i % 50 == 0)
            net_turn();
    }
    net_open(0);
    close(stranger);
}

/* Each claims to be one of 2^20, for which ENet would take 128 KiB. */
static void fragments_take_no_memory(void **state)
{
    (void)state;
    pred_transport client = open_through_relay();
    relay_pass(false);
    uint8_t own[64];
    assert_ok(send_number(client, 0, 1));
    client.flush(client.user);
    assert_true(recv(relay.front, own, sizeof own, 0) > 2);
    size_t before = mallinfo2().uordblks + mallinfo2().hblkhd;
    for (uint8_t i = 1; i <= 100; i++) {
        /* After the peer's id: the command, its channel and number; the first number, this length;
         * the count, this one's index, the whole length and this one's offset; a byte. */
        const uint8_t fragment[] = {own[0] & 0x7F,
                                    own[1],
                                    8,
                                    0,
                                    0,
                                    i,
                                    0,
                                    i,
                                    0,
                                    1,
                                    0,
                                    16,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    1,
                                    0,
                                    0,
                                    0,
                                    0,
                                    7};
        assert_int_equal(send(relay.back, fragment, sizeof fragment, 0), sizeof fragment);
        net_turn();
    }
    assert_true(mallinfo2().uordblks + mallinfo2().hblkhd < before + 100000);
    assert_ok(send_number(client, 0, 2));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 2);
    close_relay();
}

int test_enet(void)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(a_server_binds_loopback_alone),
        NET_TEST(wrong_settings_are_refused_by_name),
        NET_TEST(a_server_that_never_answers_meets_the_deadline),
        NET_TEST(the_largest_message_is_one_datagram_and_is_never_sent_again),
        NET_TEST(a_message_that_was_overtaken_still_arrives),
        NET_TEST(rising_delay_loses_nothing),
        NET_TEST(junk_and_oversized_messages_are_dropped),
        NET_TEST(handshakes_that_never_end_do_not_keep_out_a_client),
        NET_TEST(fragments_take_no_memory),
    };
    return cmocka_run_group_tests_name("enet", tests, NULL, NULL);
}
