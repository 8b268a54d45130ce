/* The layer between the socket transports and the system. It runs on Windows too. */
#include "common.h"
#include "net/system/system.h"

static pd_descriptor open_at(pd_socket_kind kind, const char *text, pd_address *address)
{
    pd_descriptor socket = PD_NO_DESCRIPTOR;
    assert_true(pd_address_parse(address, text, 0));
    assert_ok(pd_socket_open(kind, address, &socket, NULL));
    assert_true(pd_address_port(address) != 0);
    return socket;
}

static bool is_readable(pd_descriptor socket, uint32_t timeout_ms)
{
    pd_watch watches[] = {pd_watch_for_reading(PD_NO_DESCRIPTOR), pd_watch_for_reading(socket)};
    pd_sockets_wait(watches, PRED_COUNT(watches), timeout_ms);
    return watches[1].ready != 0;
}

static void addresses_are_read_shown_and_compared(void **state)
{
    (void)state;
    pd_address four, six, other;
    assert_true(pd_address_parse(&four, "127.0.0.1", 7777) &&
                pd_address_parse(&six, "0:0::1", 65535));
    assert_string_equal(pd_address_show(&four).text, "127.0.0.1");
    assert_string_equal(pd_address_show(&six).text, "::1");
    assert_true(pd_address_port(&four) == 7777 && pd_address_port(&six) == 65535);
    assert_true(pd_address_is_ipv6(&six) && !pd_address_is_ipv6(&four));
    assert_false(pd_address_parse(&other, "localhost", 1) || pd_address_parse(&other, "", 1) ||
                 pd_address_parse(&other, NULL, 1));
    assert_true(pd_address_parse(&other, "127.0.0.1", 7778));
    assert_false(pd_addresses_match(&four, &other));

    pd_addresses found;
    bool has_loopback = false;
    assert_ok(pd_addresses_look_up(&found, "localhost", 7777, NULL));
    for (uint32_t i = 0; i < found.count; i++)
        has_loopback |= pd_addresses_match(&found.each[i], &four);
    assert_true(has_loopback);
}

static void datagrams_go_both_ways_and_nothing_blocks(void **state)
{
    (void)state;
    const char *const loopbacks[] = {"127.0.0.1", "::1"};
    for (uint32_t i = 0; i < PRED_COUNT(loopbacks); i++) {
        pd_route there = {0}, back = {0};
        pd_address clients;
        char bytes[8];
        const pd_descriptor server = open_at(PD_UDP_SERVER, loopbacks[i], &there.remote);
        const pd_descriptor client = open_at(PD_UDP_CLIENT, loopbacks[i], &clients);
        back.local = there.remote;
        assert_false(is_readable(server, 0));
        assert_int_equal(pd_datagram_receive(server, &back, bytes, sizeof bytes), -1);

        pd_datagram_send(client, &there, "too long to fit", 15);
        pd_datagram_send(client, &there, "ping", 5);
        for (int size = 0; size <= 5; size += 5) {
            assert_true(is_readable(server, 20000));
            assert_int_equal(pd_datagram_receive(server, &back, bytes, sizeof bytes), size);
        }
        assert_string_equal(bytes, "ping");
        assert_true(pd_addresses_match(&back.remote, &clients));
        pd_datagram_send(server, &back, "pong", 5);
        assert_true(is_readable(client, 20000));
        assert_int_equal(pd_datagram_receive(client, &back, bytes, sizeof bytes), 5);
        assert_true(pd_addresses_match(&back.remote, &there.remote));

        /* Windows tells the sender that nobody listens, at its next read. */
        pd_socket_close(server);
        pd_datagram_send(client, &there, "ping", 5);
        is_readable(client, 50);
        assert_true(pd_datagram_receive(client, &back, bytes, sizeof bytes) <= 0);
        assert_int_equal(pd_datagram_receive(client, &back, bytes, sizeof bytes), -1);
        pd_socket_close(client);
    }
}

static void a_port_that_is_taken_is_refused_and_a_listener_never_blocks(void **state)
{
    (void)state;
    for (pd_socket_kind kind = PD_TCP_SERVER; kind <= PD_UDP_SERVER; kind++) {
        pd_address address;
        pd_descriptor second;
        pred_error error;
        const pd_descriptor first = open_at(kind, "127.0.0.1", &address);
        assert_int_equal(pd_socket_open(kind, &address, &second, &error), PRED_ERROR_TRANSPORT);
        assert_contains(error.message, "in use");
        assert_true(second == PD_NO_DESCRIPTOR && pd_socket_accept(first) == PD_NO_DESCRIPTOR);
        pd_socket_close(first);
        assert_ok(pd_socket_open(kind, &address, &second, NULL));
        pd_socket_close(second);
    }
}

static void a_wait_takes_its_time_by_the_clock(void **state)
{
    (void)state;
    pd_address address;
    const pd_descriptor socket = open_at(PD_UDP_CLIENT, "127.0.0.1", &address);
    const int64_t before_ns = pd_clock_ns();
    assert_false(is_readable(socket, 50));
    const int64_t waited_ns = pd_clock_ns() - before_ns;
    assert_true(waited_ns > 30 * MS && waited_ns < 20000 * MS);
    pd_socket_close(socket);
}

static void entropy_differs_and_a_folder_is_told_from_nothing(void **state)
{
    (void)state;
    uint64_t words[2] = {0};
    assert_true(pd_system_entropy(&words[0], 8) && pd_system_entropy(&words[1], 8));
    assert_true(words[0] != words[1]);
    assert_true(pd_is_folder(".") && !pd_is_folder("no such folder"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_shown_and_compared),
        cmocka_unit_test(datagrams_go_both_ways_and_nothing_blocks),
        cmocka_unit_test(a_port_that_is_taken_is_refused_and_a_listener_never_blocks),
        cmocka_unit_test(a_wait_takes_its_time_by_the_clock),
        cmocka_unit_test(entropy_differs_and_a_folder_is_told_from_nothing),
    };
    pd_system_start();
    const int failed = cmocka_run_group_tests_name("system", tests, NULL, NULL);
    pd_system_stop();
    return failed;
}
