/* The QUIC transport's trust, addresses and strangers. */
#define _POSIX_C_SOURCE 200809L

#include "../examples/recipes/secure.h"
#include "relay.h"

#include <ctype.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static pred_error error;

/* Replaces the net's clients with one for this host and hash, and opens it. */
static pred_transport dial(const char *host, const char *hash)
{
    char url[256];
    (void)snprintf(url, sizeof url, "quic://%s:%u%s%s", host, net.port, *hash ? "#" : "", hash);
    pred_quic_destroy(net.quic_clients);
    assert_ok(pred_quic_connect(&net.quic_config, url, &net.quic_clients, NULL));
    net.clients[0] = pred_quic_client(net.quic_clients, 0);
    net.client_count = 1;
    assert_ok(net.clients[0].open(net.clients[0].user));
    return net.clients[0];
}

static void assert_talks(pred_transport client)
{
    net_expect(client, PRED_PACKET_OPENED);
    assert_ok(send_number(client, 0, 7));
    NET_UNTIL(net_take(net.server) && net.packet.kind == PRED_PACKET_MESSAGE);
    assert_ok(send_number(net.server, net.packet.peer, 8));
    net_expect_number(client, 8);
}

static void a_server_needs_no_set_up_and_binds_loopback_alone(void **state)
{
    (void)state;
    assert_ok(pred_quic_listen(NULL, &net.quic_server, NULL));
    assert_string_equal(pred_quic_address(net.quic_server), "127.0.0.1");
    assert_int_equal(strspn(pred_quic_hash(net.quic_server), "0123456789abcdef"), 64);
    /* A socket on every interface would also hold the port at this address. */
    pred_quic *beside;
    net.quic_config.port = pred_quic_port(net.quic_server);
    net.quic_config.address = "127.0.0.2";
    assert_ok(pred_quic_listen(&net.quic_config, &beside, NULL));
    assert_string_not_equal(pred_quic_hash(beside), pred_quic_hash(net.quic_server));
    pred_quic_destroy(beside);
}

static void assert_listen_fails(pred_result result, const char *part)
{
    pred_quic *quic;
    assert_int_equal(pred_quic_listen(&net.quic_config, &quic, &error), result);
    assert_null(quic);
    assert_contains(error.message, part);
    pred_quic_config_init(&net.quic_config, sizeof net.quic_config);
}

static void a_server_that_cannot_start_says_why(void **state)
{
    (void)state;
    assert_ok(net_listen(NET_PINNED_QUIC));
    net.quic_config.port = net.port;
    assert_listen_fails(PRED_ERROR_TRANSPORT, "in use");
    net.quic_config.address = "localhost";
    assert_listen_fails(PRED_ERROR_SETTING, "address");
    net.quic_config.max_message_size = 1151;
    assert_listen_fails(PRED_ERROR_SETTING, "max_message_size");
    net.quic_config.key_file = KEY_FILE;
    assert_listen_fails(PRED_ERROR_SETTING, "certificate_file");
    net.quic_config.certificate_file = LOCKED_CERTIFICATE_FILE;
    net.quic_config.key_file = KEY_FILE;
    assert_listen_fails(PRED_ERROR_TRANSPORT, "do not match");
    net.quic_config.certificate_file = LOCKED_CERTIFICATE_FILE;
    net.quic_config.key_file = LOCKED_KEY_FILE;
    assert_listen_fails(PRED_ERROR_TRANSPORT, "unencrypted key");
}

#define DIGITS_32 "0123456789abcdef0123456789abcdef"

static void a_wrong_url_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {NULL, "quic://"},
        {"enet://localhost:1", "quic://"},
        {"quic://localhost", "port"},
        {"quic://localhost:1/room", "path"},
        {"quic://localhost:1#", "64 hexadecimal"},
        {"quic://localhost:1#" DIGITS_32, "64 hexadecimal"},
        {"quic://localhost:1#" DIGITS_32 DIGITS_32 "0", "64 hexadecimal"},
        {"quic://localhost:1#" DIGITS_32 DIGITS_32, "not both"},
    };
    net.quic_config.ca_file = KEY_FILE;
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        assert_int_equal(
            pred_quic_connect(&net.quic_config, cases[i][0], &net.quic_clients, &error),
            PRED_ERROR_SETTING);
        assert_contains(error.message, cases[i][1]);
    }
    assert_int_equal(
        pred_quic_connect(&net.quic_config, "quic://localhost:1", &net.quic_clients, &error),
        PRED_ERROR_TRANSPORT);
    assert_contains(error.message, "ca_file");
    assert_int_equal(
        pred_quic_connect(NULL, "quic://[::]:1#" DIGITS_32 DIGITS_32, &net.quic_clients, &error),
        PRED_ERROR_SETTING);
    assert_contains(error.message, "not every interface");
}

static void a_wrong_hash_authority_or_name_is_refused_by_a_line_that_says_so(void **state)
{
    (void)state;
    assert_ok(net_listen(NET_QUIC));
    net_expect_closed(dial("127.0.0.1", ""), "certificate was refused: it is for another name");
    net.quic_config.ca_file = LOCKED_CERTIFICATE_FILE;
    net_expect_closed(dial("localhost", ""), "certificate was refused: its authority");
    net.quic_config.ca_file = NULL;
    net_expect_closed(dial("localhost", ""), "certificate was refused: its authority");
    net_expect_closed(dial("localhost", DIGITS_32 DIGITS_32), "certificate was refused: its hash");
    net_expect_nothing(net.server);
}

static void a_hash_is_taken_as_tools_print_it_and_whatever_the_name(void **state)
{
    (void)state;
    char printed[3 * 32] = "";
    assert_ok(net_listen(NET_QUIC));
    const char *hash = pred_quic_hash(net.quic_server);
    for (size_t i = 0; i < 32; i++)
        (void)snprintf(printed + 3 * i, sizeof printed - 3 * i, "%c%c:", toupper(hash[2 * i]),
                       toupper(hash[2 * i + 1]));
    net.quic_config.ca_file = NULL;
    assert_talks(dial("127.0.0.1", printed));
}

static void a_server_on_every_interface_answers_each_from_its_own_address(void **state)
{
    (void)state;
    const char *const addresses[] = {"0.0.0.0", "::"};
    for (uint32_t i = 0; i < PRED_COUNT(addresses); i++) {
        net.quic_config.address = addresses[i];
        assert_ok(net_listen(NET_PINNED_QUIC));
        assert_talks(dial("127.0.0.2", pred_quic_hash(net.quic_server)));
        if (i)
            assert_talks(dial("[::1]", pred_quic_hash(net.quic_server)));
        net_stop_server();
    }
}

static void a_connection_outlasts_changes_of_port_and_loses_nothing(void **state)
{
    (void)state;
    pred_transport client = relay_open(NET_PINNED_QUIC);
    for (uint32_t i = 0; i < 100; i++) {
        if (i % 20 == 10)
            relay_change_port();
        assert_ok(send_number(client, 0, i));
        NET_UNTIL(relay_take(net.server));
        assert_int_equal(number_in(&net.packet), i);
        relay_pass(false);
        NET_UNTIL((relay_pass(false), send_number(net.server, 0, i) == PRED_OK));
        NET_UNTIL(relay_take(client));
        assert_int_equal(number_in(&net.packet), i);
    }
    relay_close();
}

static bool shows_on_the_path(net_kind kind)
{
    static const char token[] = "the-secret-of-player-one";
    pred_transport client = relay_open(kind);
    relay.sought = token;
    assert_ok(client.send(0, token, sizeof token, client.user));
    NET_UNTIL(relay_take(net.server));
    assert_string_equal(net.packet.data, token);
    relay_close();
    return relay.seen;
}

static void what_is_sent_cannot_be_read_on_the_path(void **state)
{
    assert_false(shows_on_the_path(NET_PINNED_QUIC));
    (void)state;
#ifdef HAVE_ENET
    net_tear_down(state);
    net_set_up(state);
    assert_true(shows_on_the_path(NET_ENET));
#endif
}

static void what_congestion_control_withholds_is_refused_and_never_sent(void **state)
{
    (void)state;
    static uint8_t bytes[1000];
    pred_transport client = relay_open(NET_PINNED_QUIC);
    uint32_t taken = 0;
    while (client.send(0, bytes, sizeof bytes, client.user) == PRED_OK)
        assert_true(++taken < 100);
    assert_int_equal(client.send(0, bytes, sizeof bytes, client.user), PRED_ERROR_FULL);
    for (uint32_t i = 0; i < taken; i++)
        NET_UNTIL(relay_take(net.server));
    NET_UNTIL((relay_pass(false), send_number(client, 0, 7) == PRED_OK));
    NET_UNTIL(relay_take(net.server));
    assert_int_equal(number_in(&net.packet), 7);
    relay_close();
}

static size_t memory_in_use(void)
{
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

/* Takes the client's next packet at the relay, and passes it on. */
static size_t pass_one(uint8_t bytes[2048])
{
    socklen_t length = sizeof relay.client;
    ssize_t size = recvfrom(relay.front, bytes, 2048, 0, (struct sockaddr *)&relay.client, &length);
    assert_true(size >= 1200);
    return (size_t)size;
}

/* Sends a packet from a new port, and gives the first byte of an answer that must be shorter. */
static uint8_t answer_to(const uint8_t *packet, size_t size, uint8_t answer[2048])
{
    int stranger = connected_socket(SOCK_DGRAM, "127.0.0.1", net.port);
    ssize_t answered = 0;
    assert_int_equal(send(stranger, packet, size, 0), size);
    NET_UNTIL((answered = recv(stranger, answer, 2048, MSG_DONTWAIT)) > 0);
    assert_in_range(answered, 1, 200);
    close(stranger);
    return *answer;
}

static void an_address_that_is_not_proved_gets_no_memory_and_no_place(void **state)
{
    (void)state;
    enum { KIND = 0xB0, INITIAL = 0x80, RETRY = 0xB0 }; /* Bits of the first byte. */
    uint8_t first[2048], second[2048], answer[2048];
    relay_start(NET_PINNED_QUIC);
    assert_ok(net.clients[0].open(net.clients[0].user));
    const size_t size = pass_one(first);
    assert_int_equal(send(relay.back, first, size, 0), size);
    NET_UNTIL(recv(relay.back, answer, 1, MSG_DONTWAIT | MSG_PEEK) > 0);
    relay_pass(true);
    NET_UNTIL(recv(relay.front, answer, 1, MSG_DONTWAIT | MSG_PEEK) > 0);
    const size_t second_size = pass_one(second); /* With a token for the relay's address. */
    net.client_count = 0;

    const size_t before = memory_in_use();
    for (int i = 0; i < 300; i++) {
        first[8]++; /* In the id that it picks. */
        assert_int_equal(answer_to(first, size, answer) & KIND, RETRY);
        assert_int_equal(answer_to(second, second_size, answer) & KIND, INITIAL); /* A close. */
    }
    assert_true(memory_in_use() < before + 20000);
    net_expect_nothing(net.server);

    first[4] = 0x77; /* An unknown version is answered with ours. */
    answer_to(first, size, answer);
    assert_memory_equal(answer + 1, "\0\0\0\0", 4);
    relay_close();
}

static void more_mute_connections_than_a_server_keeps_do_not_keep_out_a_client(void **state)
{
    (void)state;
    NET_SET(connect_timeout_s, 60);
    NET_SET(queue_bytes, 2000);
    assert_ok(net_start(NET_PINNED_QUIC, NET_MAX_CLIENTS, 1));
    pred_quic *earlier = net.quic_clients;
    for (int round = 0; round < 2; round++) {
        if (round)
            assert_ok(net_make_clients(NET_PINNED_QUIC, NET_MAX_CLIENTS));
        for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++)
            assert_ok(net.clients[i].open(net.clients[i].user));
        for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++)
            net_expect(net.clients[i], PRED_PACKET_OPENED);
    }
    assert_talks(dial("localhost", pred_quic_hash(net.quic_server)));
    pred_quic_destroy(earlier);
}

static void lose_all(int socket)
{
    uint8_t bytes[2048];
    while (recv(socket, bytes, sizeof bytes, MSG_DONTWAIT) > 0) {
    }
}

static void a_connection_recovers_from_losing_a_whole_window_each_way(void **state)
{
    (void)state;
    static uint8_t bytes[1000];
    relay_open(NET_PINNED_QUIC);
    const pred_transport ends[] = {net.server, net.clients[0]};
    for (int round = 0; round < 3; round++) {
        for (int64_t until_ns = real_ns() + 200 * MS; real_ns() < until_ns; net_turn())
            relay_pass(false);
        for (const pred_transport *end = ends; end < ends + 2; end++)
            while (end->send(0, bytes, sizeof bytes, end->user) == PRED_OK) {
                lose_all(relay.front);
                lose_all(relay.back);
            }
        for (int i = 0; i < 2; i++) {
            NET_UNTIL((relay_pass(false), send_number(ends[i], 0, 7) == PRED_OK));
            NET_UNTIL(relay_take(ends[1 - i]));
            assert_int_equal(number_in(&net.packet), 7);
        }
    }
    relay_close();
}

static void the_manuals_url_is_all_that_a_client_needs(void **state)
{
    (void)state;
    char url[URL_SIZE];
    assert_ok(secure_listen("::1", "[::1]", &net.quic_server, url, NULL));
    net.server = pred_quic_server(net.quic_server);
    assert_ok(pred_quic_connect(NULL, url, &net.quic_clients, NULL));
    net.clients[net.client_count++] = pred_quic_client(net.quic_clients, 0);
    net_open(0);
}

static void clients_work_while_descriptors_last_and_are_refused_past_that(void **state)
{
    (void)state;
    struct rlimit usual;
    char url[sizeof net.url];
    assert_ok(net_listen(NET_PINNED_QUIC));
    (void)snprintf(url, sizeof url, "quic://127.0.0.1%s", strrchr(net.url, ':'));
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){200, usual.rlim_max}), 0);
    net.quic_config.clients = 200;
    const pred_result too_many = pred_quic_connect(&net.quic_config, url, &net.quic_clients, NULL);
    net.quic_config.clients = 120;
    pred_quic_connect(&net.quic_config, url, &net.quic_clients, NULL);
    net.clients[net.client_count++] = pred_quic_client(net.quic_clients, 119);
    net_open(0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(too_many, PRED_ERROR_TRANSPORT);
}

/* By then its own next probe is over a second away. */
static void after_an_outage_a_server_sends_again_as_soon_as_it_hears_its_client(void **state)
{
    (void)state;
    static uint8_t bytes[1000];
    pred_transport client = relay_open(NET_PINNED_QUIC);
    for (int64_t until_ns = real_ns() + 3000 * MS; real_ns() < until_ns; net_turn()) {
        net.server.send(0, bytes, sizeof bytes, net.server.user);
        lose_all(relay.front);
        lose_all(relay.back);
    }
    assert_int_equal(net.server.send(0, bytes, sizeof bytes, net.server.user), PRED_ERROR_FULL);
    assert_ok(send_number(client, 0, 1));
    int turns = 0;
    NET_UNTIL((relay_pass(false), turns++, send_number(client, 0, 1),
               send_number(net.server, 0, 7) == PRED_OK));
    assert_true(turns < 100);
    relay_close();
}

int test_quic(void)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(a_server_needs_no_set_up_and_binds_loopback_alone),
        NET_TEST(a_server_that_cannot_start_says_why),
        NET_TEST(a_wrong_url_is_refused),
        NET_TEST(a_wrong_hash_authority_or_name_is_refused_by_a_line_that_says_so),
        NET_TEST(a_hash_is_taken_as_tools_print_it_and_whatever_the_name),
        NET_TEST(a_server_on_every_interface_answers_each_from_its_own_address),
        NET_TEST(a_connection_outlasts_changes_of_port_and_loses_nothing),
        NET_TEST(what_is_sent_cannot_be_read_on_the_path),
        NET_TEST(what_congestion_control_withholds_is_refused_and_never_sent),
        NET_TEST(an_address_that_is_not_proved_gets_no_memory_and_no_place),
        NET_TEST(more_mute_connections_than_a_server_keeps_do_not_keep_out_a_client),
        NET_TEST(a_connection_recovers_from_losing_a_whole_window_each_way),
        NET_TEST(the_manuals_url_is_all_that_a_client_needs),
        NET_TEST(clients_work_while_descriptors_last_and_are_refused_past_that),
        NET_TEST(after_an_outage_a_server_sends_again_as_soon_as_it_hears_its_client),
    };
    return cmocka_run_group_tests_name("quic", tests, NULL, NULL);
}
