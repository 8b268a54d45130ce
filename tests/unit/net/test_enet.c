#define _POSIX_C_SOURCE 200809L

#include "rig.h"

#include <arpa/inet.h>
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
    return rig_take(end);
}

static void run_for(int64_t ms)
{
    int64_t until_ns = real_ns() + ms * MS;
    RIG_UNTIL(real_ns() > until_ns);
}

static pred_transport dial(uint16_t port)
{
    (void)snprintf(rig.url, sizeof rig.url, "enet://127.0.0.1:%u", port);
    assert_ok(pred_enet_connect(&rig.enet_config, rig.url, &rig.enet_clients, NULL));
    rig.clients[rig.client_count++] = pred_enet_client(rig.enet_clients, 0);
    assert_ok(rig.clients[0].open(rig.clients[0].user));
    return rig.clients[0];
}

static pred_transport open_through_relay(void)
{
    uint16_t port;
    assert_ok(rig_listen(RIG_ENET));
    relay.front = bound_socket(SOCK_DGRAM, &port);
    relay.back = connected_socket(SOCK_DGRAM, "127.0.0.1", rig.port);
    relay.passed_up = relay.largest = 0;
    pred_transport client = dial(port);
    RIG_UNTIL(relay_take(client));
    run_for(20); /* ENet's first round trip, against which it judges the later ones. */
    RIG_UNTIL(relay_take(rig.server));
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
    assert_ok(pred_enet_listen(NULL, &rig.enet_server, NULL));
    assert_string_equal(pred_enet_address(rig.enet_server), "127.0.0.1");
    /* A socket on every interface would also hold the port at this address. */
    pred_enet *beside;
    rig.enet_config.port = pred_enet_port(rig.enet_server);
    rig.enet_config.address = "127.0.0.2";
    assert_ok(pred_enet_listen(&rig.enet_config, &beside, NULL));
    pred_enet_destroy(beside);
    rig.enet_config.address = "127.0.0.1";
    assert_int_equal(pred_enet_listen(&rig.enet_config, &beside, &error), PRED_ERROR_TRANSPORT);
    assert_contains(error.message, "in use");
}

static void wrong_settings_are_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"ws://localhost:1", "enet://"},
                                           {"enet://localhost", "port"},
                                           {"enet://localhost:1/a", "path"}};
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        assert_int_equal(pred_enet_connect(NULL, cases[i][0], &rig.enet_clients, &error),
                         PRED_ERROR_SETTING);
        assert_contains(error.message, cases[i][1]);
    }
    rig.enet_config.address = "localhost";
    assert_int_equal(pred_enet_listen(&rig.enet_config, &rig.enet_server, &error),
                     PRED_ERROR_SETTING);
    assert_contains(error.message, "address");
    rig.enet_config.max_message_size = 1361;
    assert_int_equal(pred_enet_listen(&rig.enet_config, &rig.enet_server, &error),
                     PRED_ERROR_SETTING);
    assert_contains(error.message, "max_message_size");
}

static void a_server_that_never_answers_meets_the_deadline(void **state)
{
    (void)state;
    uint16_t port;
    int silent = bound_socket(SOCK_DGRAM, &port);
    rig.enet_config.connect_timeout_s = 0.05F;
    rig_expect_closed(dial(port), "connect_timeout_s");
    close(silent);
}

static void the_largest_message_is_one_datagram_and_is_never_sent_again(void **state)
{
    (void)state;
    static const uint8_t bytes[1360];
    rig.enet_config.max_message_size = sizeof bytes;
    pred_transport client = open_through_relay();
    assert_ok(client.send(0, bytes, sizeof bytes, client.user));
    RIG_UNTIL((relay_pass(true), relay.passed_up > 0));
    assert_true(relay.largest > sizeof bytes);

    /* Long enough for ENet to resend, were it reliable. */
    int64_t until_ns = real_ns() + 700 * MS;
    RIG_UNTIL(relay_take(rig.server) || real_ns() > until_ns);
    assert_int_equal(relay.passed_up, 1);
    assert_ok(send_number(client, 0, 7));
    RIG_UNTIL(relay_take(rig.server));
    assert_int_equal(number_in(&rig.packet), 7);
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
    RIG_UNTIL(relay_take(rig.server));
    assert_int_equal(number_in(&rig.packet), 2);
    assert_int_equal(send(relay.back, held, (size_t)size, 0), size);
    rig_expect_number(rig.server, 1);
    close_relay();
}

static void rising_delay_loses_nothing(void **state)
{
    (void)state;
    pred_transport client = open_through_relay();
    for (int i = 0; i < 10; i++, rig_turn())
        relay_pass(false);
    run_for(700); /* Holds a ping. */
    for (uint32_t i = 0; i < 100; i++) {
        assert_ok(send_number(client, 0, i));
        RIG_UNTIL(relay_take(rig.server));
        assert_int_equal(number_in(&rig.packet), i);
    }
    close_relay();
}

static void junk_and_oversized_messages_are_dropped(void **state)
{
    (void)state;
    static uint8_t bytes[9000];
    rig.enet_config.max_message_size = 512;
    assert_ok(rig_listen(RIG_ENET));
    rig.enet_config.max_message_size = 1200;
    pred_transport client = dial((uint16_t)rig.port);
    rig_expect(rig.server, PRED_PACKET_OPENED);
    rig_expect(client, PRED_PACKET_OPENED);

    int stranger = connected_socket(SOCK_DGRAM, "127.0.0.1", rig.port);
    for (uint32_t size = 0; size < sizeof bytes; size = size * 2 + 1) {
        memset(bytes, (int)size, size);
        assert_int_equal(send(stranger, bytes, size, 0), size);
    }
    close(stranger);
    assert_ok(client.send(0, bytes, 513, client.user));
    rig_expect_nothing(rig.server);
    assert_ok(send_number(client, 0, 7));
    rig_expect_number(rig.server, 7);
}

int test_enet(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_server_binds_loopback_alone),
        RIG_TEST(wrong_settings_are_refused_by_name),
        RIG_TEST(a_server_that_never_answers_meets_the_deadline),
        RIG_TEST(the_largest_message_is_one_datagram_and_is_never_sent_again),
        RIG_TEST(a_message_that_was_overtaken_still_arrives),
        RIG_TEST(rising_delay_loses_nothing),
        RIG_TEST(junk_and_oversized_messages_are_dropped),
    };
    return cmocka_run_group_tests_name("enet", tests, NULL, NULL);
}
