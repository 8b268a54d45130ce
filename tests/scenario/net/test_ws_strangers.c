/* The WebSocket server with clients that are not ours: plain sockets, and npm's ws. */
#define _POSIX_C_SOURCE 200809L

#include "net.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CONTINUATION = 0, TEXT = 1, BINARY = 2, PING = 9, FINAL = 0x80 };

static int stranger;
static char heard[4096];
static size_t heard_size;

static void connect_stranger(void)
{
    stranger = connected_socket(SOCK_STREAM, "127.0.0.1", pred_ws_port(net.ws_server));
    heard_size = 0;
    heard[0] = '\0';
}

static void say(const void *bytes, size_t size)
{
    assert_int_equal(send(stranger, bytes, size, MSG_NOSIGNAL), size);
}

/* Reads on, and says whether the server has hung up. */
static bool hear(void)
{
    ssize_t size = recv(stranger, heard + heard_size, sizeof heard - 1 - heard_size, MSG_DONTWAIT);
    heard_size += size > 0 ? (size_t)size : 0;
    heard[heard_size] = '\0';
    return size == 0 || (size < 0 && errno != EAGAIN);
}

static void request(const char *path, const char *headers)
{
    static char text[32768];
    connect_stranger();
    say(text, (size_t)snprintf(text, sizeof text, "GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n",
                               path, headers));
}

#define UPGRADE                                                                                    \
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: "                         \
    "13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"

/* Joins with no subprotocol, and gives its number. */
static uint32_t join(void)
{
    request("/", UPGRADE);
    net_expect(net.server, PRED_PACKET_OPENED);
    NET_UNTIL(hear() || strstr(heard, "\r\n\r\n"));
    assert_contains(heard, "HTTP/1.1 101");
    heard_size = 0;
    return net.packet.peer;
}

/* A frame of under 126 bytes, masked with zeros. */
static void say_frame(uint8_t first, const char *text)
{
    const uint8_t header[6] = {first, (uint8_t)(0x80 | strlen(text))};
    say(header, sizeof header);
    say(text, strlen(text));
}

static void expect_close_status(int status)
{
    NET_UNTIL(hear() || heard_size >= 4);
    assert_int_equal((uint8_t)heard[0], 0x88);
    assert_int_equal((uint8_t)heard[2] << 8 | (uint8_t)heard[3], status);
    close(stranger);
}

static void fragments_make_one_message(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WS, 0, 1));
    join();
    say_frame(BINARY, "one ");
    net_expect_nothing(net.server);
    say_frame(FINAL | PING, "ping");
    say_frame(CONTINUATION, "message");
    say_frame(FINAL | CONTINUATION, "");
    net_expect(net.server, PRED_PACKET_MESSAGE);
    assert_int_equal(net.packet.size, 11);
    assert_memory_equal(net.packet.data, "one message", 11);
    close(stranger);
    net_expect_closed(net.server, "lost");
}

static void a_flush_writes_every_message_as_one_binary_frame(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WS, 0, 1));
    join();
    for (int i = 0; i < 3; i++)
        assert_ok(net.server.send(0, "abc", 3, net.server.user));
    net.server.flush(net.server.user);
    /* The server gets no more turns. */
    net.server = (pred_transport){0};
    NET_UNTIL(hear() || heard_size >= 15);
    assert_string_equal(heard, "\202\003abc\202\003abc\202\003abc");
    close(stranger);
}

static void text_huge_and_endless_messages_close_the_sender(void **state)
{
    (void)state;
    net.ws_config.max_message_size = 512;
    assert_ok(net_start(NET_WS, 0, 1));
    join();
    say_frame(FINAL | TEXT, "hello");
    net_expect_closed(net.server, "not binary");
    expect_close_status(1003);

    join();
    const uint8_t a_gigabyte[15] = {FINAL | BINARY, 0x80 | 127, 0, 0, 0, 0, 0x40};
    say(a_gigabyte, sizeof a_gigabyte);
    net_expect_closed(net.server, "max_message_size");
    expect_close_status(1009);

    join();
    for (int i = 0; i < 52; i++)
        say_frame(i ? CONTINUATION : BINARY, "ten bytes.");
    net_expect_closed(net.server, "max_message_size");
    expect_close_status(1009);
}

static void a_peers_reason_stays_plain_text(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WS, 0, 1));
    join();
    say_frame(0x88, "\003\350bye\033[2J\n");
    net_expect_closed(net.server, "closed by the peer: bye?[2J?");
    close(stranger);
    join();
    say_frame(0x88, "\003\363overloaded");
    net_expect_closed(net.server, "closed by the peer, with status 1011: overloaded");
    close(stranger);
}

static void a_flood_is_held_back_while_others_play_on(void **state)
{
    (void)state;
    static uint8_t empties[6 * 4096];
    for (size_t i = 0; i < sizeof empties; i += 6)
        memcpy(&empties[i], (const uint8_t[]){FINAL | BINARY, 0x80}, 2);
    net.ws_config.queue_bytes = 20000;
    assert_ok(net_start(NET_WS, 1, 2));
    uint32_t player = net_open(0);
    join();
    setsockopt(stranger, SOL_SOCKET, SO_SNDBUF, &(int){16384}, sizeof(int));
    size_t sent = 0;
    for (int refusals = 0; refusals < 20; net_turn()) {
        ssize_t size = send(stranger, empties + sent % 6, sizeof empties - 6, MSG_DONTWAIT);
        refusals = size < 0 ? refusals + 1 : 0;
        sent += size < 0 ? 0 : (size_t)size;
        assert_true(sent < 16 << 20);
    }
    assert_ok(send_number(net.clients[0], 0, 7));
    size_t flooded = 0;
    for (bool played = false; !played || flooded < sent / 6;) {
        net_expect(net.server, PRED_PACKET_MESSAGE);
        played |= net.packet.peer == player;
        flooded += net.packet.peer != player;
    }
    net_expect_nothing(net.server);
    close(stranger);
}

static void a_peer_that_never_reads_takes_little_and_loses_its_place(void **state)
{
    (void)state;
    static const uint8_t kilobyte[1024];
    net.ws_config.connect_timeout_s = 0.5F;
    assert_ok(net_start(NET_WS, 1, 1));
    join();
    uint32_t sent = 0;
    for (int turns = 0; turns < 100; turns++) {
        while (net.server.send(0, kilobyte, sizeof kilobyte, net.server.user) == PRED_OK)
            assert_true(++sent < 1024);
        net_turn();
    }
    net.server.close(0, net.server.user);
    pred_transport client = net.clients[0];
    int64_t deadline_ns = real_ns() + 20000 * MS;
    do {
        assert_true(real_ns() < deadline_ns);
        pred_ws_wait(net.ws_server, 100);
        assert_ok(client.open(client.user));
        NET_UNTIL(net_take(client));
    } while (net.packet.kind != PRED_PACKET_OPENED);
    close(stranger);
}

static void a_handshake_that_never_ends_is_dropped(void **state)
{
    (void)state;
    net.ws_config.connect_timeout_s = 0.5F;
    assert_ok(net_start(NET_WS, 0, 1));
    connect_stranger();
    int mute = stranger;
    connect_stranger();
    say("GET / HTTP/1.1\r\n", 16);
    NET_UNTIL(hear());
    close(stranger);
    stranger = mute;
    NET_UNTIL(hear());
    close(stranger);
    net_expect_nothing(net.server);
}

static const char *fetch(const char *path)
{
    request(path, "Connection: close\r\n");
    NET_UNTIL(hear());
    close(stranger);
    return heard;
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void files_are_served_from_their_folder_alone(void **state)
{
    (void)state;
    mkdir(SITE_FOLDER, 0700);
    write_file(SITE_FOLDER "/index.html", "<title>A page</title>");
    write_file(SITE_FOLDER "/game.wasm", "wasm");
    write_file(SITE_FOLDER "/game.mjs", "// A module.");
    assert_ok(net_start(NET_WS, 0, 1));
    assert_contains(fetch("/index.html"), " 404 ");
    net_stop_server();

    net.ws_config.files = SITE_FOLDER;
    assert_ok(net_start(NET_WS, 0, 1));
    assert_contains(fetch("/"), "<title>A page</title>");
    assert_contains(fetch("/game.wasm"), "application/wasm");
    assert_contains(fetch("/game.mjs"), "text/javascript");
    assert_contains(fetch("/missing.html"), " 404 ");
    assert_null(strstr(fetch("/../site/index.html"), "A page"));
    assert_null(strstr(fetch("/%2e%2e/site/index.html"), "A page"));
    join();
    close(stranger);
}

#ifdef NODE
static void a_stock_client_joins(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WSS, 0, 1));
    char *arguments[] = {NODE, ECHO_CLIENT, net.url, NULL};
    char *environment[] = {"NODE_PATH=/usr/share/nodejs", "NODE_EXTRA_CA_CERTS=" CERTIFICATE_FILE,
                           NULL};
    pid_t child;
    assert_int_equal(posix_spawn(&child, NODE, NULL, NULL, arguments, environment), 0);
    net_expect(net.server, PRED_PACKET_OPENED);
    assert_ok(send_number(net.server, 0, 0x01020304));
    net_expect_number(net.server, 0x01020304);
    net.server.close(0, net.server.user);
    int status;
    NET_UNTIL(waitpid(child, &status, WNOHANG) == child);
    assert_int_equal(status, 0);
}
#endif

static void more_mute_sockets_than_a_server_keeps_do_not_keep_out_a_client(void **state)
{
    (void)state;
    enum { KEPT = 2 + 128, MUTE = 3 * KEPT };
    int mute[MUTE];
    net.ws_config.connect_timeout_s = 60;
    assert_ok(net_start(NET_WS, 1, 1));
    for (int i = 0; i < MUTE; i++, net_turn())
        mute[i] = connected_socket(SOCK_STREAM, "127.0.0.1", net.port);
    net_open(0);
    int kept = 0;
    for (int i = 0; i < MUTE; i++) {
        stranger = mute[i];
        kept += !hear();
        close(stranger);
    }
    assert_int_equal(kept, KEPT - 1);
}

static void one_that_waits_for_a_place_and_never_speaks_is_dropped(void **state)
{
    (void)state;
    net.ws_config.connect_timeout_s = 0.5F;
    assert_ok(net_start(NET_WS, 3, 1));
    net_open(0);
    for (int i = 1; i < 3; i++) {
        assert_ok(net.clients[i].open(net.clients[i].user));
        net_expect(net.clients[i], PRED_PACKET_OPENED);
        if (i == 1)
            net_expect_nothing(net.clients[i]);
    }
    assert_ok(send_number(net.clients[1], 0, 1));
    net_expect(net.clients[2], PRED_PACKET_CLOSED);
    net_expect_nothing(net.clients[1]);
}

static void a_request_with_a_sites_cookies_joins(void **state)
{
    (void)state;
    static char headers[30000];
    assert_ok(net_start(NET_WS, 0, 1));
    (void)snprintf(headers, sizeof headers, UPGRADE "Cookie: a=%024000d\r\n", 1);
    request("/", headers);
    net_expect(net.server, PRED_PACKET_OPENED);
    close(stranger);
}

static void an_offer_of_subprotocols_is_answered(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WS, 0, 1));
    request("/", UPGRADE "Sec-WebSocket-Protocol: binary, libpredict2\r\n");
    NET_UNTIL(hear());
    assert_contains(heard, " 400 ");
    assert_contains(heard, "no subprotocol");
    close(stranger);
    request("/", UPGRADE "Sec-WebSocket-Protocol: binary, libpredict\r\n");
    NET_UNTIL(hear() || strstr(heard, "\r\n\r\n"));
    assert_contains(heard, "Protocol: libpredict\r\n");
    close(stranger);
}

static void a_server_with_no_descriptor_to_spare_sleeps_and_later_accepts(void **state)
{
    (void)state;
    struct rlimit usual;
    assert_ok(net_start(NET_WS, 0, 1));
    request("/", UPGRADE);
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    int lowest_free = dup(stranger);
    close(lowest_free);
    assert_int_equal(
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free, usual.rlim_max}), 0);
    const clock_t before = clock();
    const bool came = pred_ws_wait(net.ws_server, 400);
    const clock_t used = clock() - before;
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_false(came);
    assert_true(used < CLOCKS_PER_SEC / 10);
    assert_true(pred_ws_wait(net.ws_server, 20000));
    close(stranger);
}

int test_ws_strangers(void)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(fragments_make_one_message),
        NET_TEST(a_flush_writes_every_message_as_one_binary_frame),
        NET_TEST(text_huge_and_endless_messages_close_the_sender),
        NET_TEST(a_peers_reason_stays_plain_text),
        NET_TEST(a_flood_is_held_back_while_others_play_on),
        NET_TEST(a_peer_that_never_reads_takes_little_and_loses_its_place),
        NET_TEST(a_handshake_that_never_ends_is_dropped),
        NET_TEST(files_are_served_from_their_folder_alone),
#ifdef NODE
        NET_TEST(a_stock_client_joins),
#endif
        NET_TEST(more_mute_sockets_than_a_server_keeps_do_not_keep_out_a_client),
        NET_TEST(one_that_waits_for_a_place_and_never_speaks_is_dropped),
        NET_TEST(a_request_with_a_sites_cookies_joins),
        NET_TEST(an_offer_of_subprotocols_is_answered),
        NET_TEST(a_server_with_no_descriptor_to_spare_sleeps_and_later_accepts),
    };
    return cmocka_run_group_tests_name("ws strangers", tests, NULL, NULL);
}
