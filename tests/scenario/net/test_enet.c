#define _DEFAULT_SOURCE

#include "relay.h"

#include <arpa/inet.h>
#include <enet/enet.h>
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static pred_error error;

static pred_transport dial(uint16_t port)
{
    (void)snprintf(net.url, sizeof net.url, "enet://127.0.0.1:%u", port);
    assert_ok(pred_enet_connect(&net.enet_config, net.url, &net.enet_clients, NULL));
    net.clients[net.client_count++] = pred_enet_client(net.enet_clients, 0);
    assert_ok(net.clients[0].open(net.clients[0].user));
    return net.clients[0];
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
    pred_transport client = relay_open(NET_ENET);
    relay_pass(false);
    uint8_t own[64];
    assert_ok(send_number(client, 0, 1));
    client.flush(client.user);
    assert_true(recv(relay.front, own, sizeof own, 0) > 2);
    size_t before = mallinfo2().uordblks + mallinfo2().hblkhd;
    for (uint8_t i = 1; i <= 100; i++) {
        /* After the peer's id: the command, its channel and number; the first number, this length;
         * the count, this one's index, the whole length and this one's offset; a byte. */
        const uint8_t fragment[27] = {
            own[0] & 0x7F, own[1], 8, [5] = i, [7] = i, [9] = 1, [11] = 16, [21] = 1, [26] = 7};
        assert_int_equal(send(relay.back, fragment, sizeof fragment, 0), sizeof fragment);
        net_turn();
    }
    assert_true(mallinfo2().uordblks + mallinfo2().hblkhd < before + 100000);
    assert_ok(send_number(client, 0, 2));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 2);
    relay_close();
}

static void a_step_of_the_time_of_day_closes_nobody(void **state)
{
    (void)state;
    pred_transport client = relay_open(NET_ENET);
    run_for(600); /* So that each side waits for the answer to a ping. */
    enet_time_set(enet_time_get() + 31000);
    run_for(100);
    assert_ok(send_number(client, 0, 7));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 7);
    assert_false(relay_take(client));
    relay_close();
}

static void a_client_whose_port_changes_is_told_at_once_to_connect_again(void **state)
{
    (void)state;
    pred_transport client = relay_open(NET_ENET);
    relay_change_port();
    assert_ok(send_number(client, 0, 7));
    NET_UNTIL(relay_take(client));
    assert_int_equal(net.packet.kind, PRED_PACKET_CLOSED);
    net_expect_nothing(net.server);
    relay_close();
}

static uint32_t sends_to_fail;

/* Takes the place of the system's, for ENet too. */
ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    if (!sends_to_fail)
        return syscall(SYS_sendmsg, fd, message, flags);
    sends_to_fail--;
    errno = ENETUNREACH;
    return -1;
}

static void a_peer_that_cannot_be_reached_holds_up_no_other(void **state)
{
    (void)state;
    assert_ok(net_start(NET_ENET, 3, 3));
    for (uint32_t i = 0; i < 3; i++)
        net_open(i);
    for (uint32_t i = 0; i < 3; i++)
        assert_ok(send_number(net.server, i, i));
    sends_to_fail = 2;
    net.server.flush(net.server.user);
    net.server = (pred_transport){0}; /* It gets no more turns. */
    assert_int_equal(sends_to_fail, 0);
    net_expect_number(net.clients[2], 2);
}

int test_enet(void)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(a_server_binds_loopback_alone),
        NET_TEST(wrong_settings_are_refused_by_name),
        NET_TEST(handshakes_that_never_end_do_not_keep_out_a_client),
        NET_TEST(fragments_take_no_memory),
        NET_TEST(a_step_of_the_time_of_day_closes_nobody),
        NET_TEST(a_client_whose_port_changes_is_told_at_once_to_connect_again),
        NET_TEST(a_peer_that_cannot_be_reached_holds_up_no_other),
    };
    return cmocka_run_group_tests_name("enet", tests, NULL, NULL);
}
