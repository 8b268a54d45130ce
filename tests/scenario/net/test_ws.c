/* The WebSocket transport's set-up, connections and TLS. */
#define _POSIX_C_SOURCE 200809L

#include "net.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static pred_error error;

/* Replaces the net's clients with one for this URL, and opens it. */
static pred_transport dial(const char *format, uint32_t port)
{
    char url[128];
    (void)snprintf(url, sizeof url, format, port);
    pred_ws_destroy(net.ws_clients);
    net.ws_config.clients = net.client_count = 1;
    assert_ok(pred_ws_connect(&net.ws_config, url, &net.ws_clients, NULL));
    net.clients[0] = pred_ws_client(net.ws_clients, 0);
    assert_ok(net.clients[0].open(net.clients[0].user));
    return net.clients[0];
}

static void a_server_binds_loopback_alone(void **state)
{
    (void)state;
    assert_ok(pred_ws_listen(NULL, &net.ws_server, NULL));
    assert_string_equal(pred_ws_address(net.ws_server), "127.0.0.1");
    /* A socket on every interface would also answer at this address. */
    assert_int_equal(connected_socket(SOCK_STREAM, "127.0.0.2", pred_ws_port(net.ws_server)), -1);
    assert_int_equal(close(connected_socket(SOCK_STREAM, "127.0.0.1", pred_ws_port(net.ws_server))),
                     0);
    assert_null(pred_ws_client(net.ws_server, 0).poll);
}

static void assert_listen_fails(pred_result result, const char *part)
{
    pred_ws *ws;
    assert_int_equal(pred_ws_listen(&net.ws_config, &ws, &error), result);
    assert_null(ws);
    assert_contains(error.message, part);
    pred_ws_config_init(&net.ws_config, sizeof net.ws_config);
}

static void a_server_that_cannot_start_says_why(void **state)
{
    (void)state;
    assert_ok(pred_ws_listen(NULL, &net.ws_server, NULL));
    net.ws_config.port = pred_ws_port(net.ws_server);
    assert_listen_fails(PRED_ERROR_TRANSPORT, "in use");
    net.ws_config.address = "localhost";
    assert_listen_fails(PRED_ERROR_SETTING, "address");
    net.ws_config.port = 65536;
    assert_listen_fails(PRED_ERROR_SETTING, "port");
    net.ws_config.queue_bytes = net.ws_config.max_message_size;
    assert_listen_fails(PRED_ERROR_SETTING, "queue_bytes");
    net.ws_config.files = KEY_FILE;
    assert_listen_fails(PRED_ERROR_SETTING, "not a folder");
    net.ws_config.key_file = KEY_FILE;
    assert_listen_fails(PRED_ERROR_SETTING, "certificate_file");
    net.ws_config.certificate_file = net.ws_config.key_file = KEY_FILE;
    assert_listen_fails(PRED_ERROR_TRANSPORT, "certificate_file");
    net.ws_config.certificate_file = net.ws_config.key_file = CERTIFICATE_FILE;
    assert_listen_fails(PRED_ERROR_TRANSPORT, "key_file");
    net.ws_config.certificate_file = LOCKED_CERTIFICATE_FILE;
    net.ws_config.key_file = LOCKED_KEY_FILE;
    assert_listen_fails(PRED_ERROR_TRANSPORT, "must not be encrypted");
}

static void a_wrong_url_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {NULL, "ws://"},
        {"http://localhost", "ws://"},
        {"ws://", "no host"},
        {"ws://[::1", "no host"},
        {"ws://localhost:", "port"},
        {"ws://localhost:65536", "port"},
        {"ws://localhost:80x", "more than"},
        {"ws://me@localhost", "more than"},
        {"ws://localhost/a\r\nb: c", "percent-encoded"},
    };
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        assert_int_equal(pred_ws_connect(NULL, cases[i][0], &net.ws_clients, &error),
                         PRED_ERROR_SETTING);
        assert_contains(error.message, cases[i][1]);
    }
    net.ws_config.ca_file = KEY_FILE;
    assert_int_equal(pred_ws_connect(&net.ws_config, "wss://localhost", &net.ws_clients, &error),
                     PRED_ERROR_TRANSPORT);
    assert_contains(error.message, "ca_file");
}

static void a_refused_connection_is_closed(void **state)
{
    (void)state;
    uint16_t port;
    int unheard = bound_socket(SOCK_STREAM, &port);
    net_expect_closed(dial("ws://127.0.0.1:%u", port), "could not connect to 127.0.0.1:");
    close(unheard);
}

static void a_server_that_never_answers_meets_the_deadline(void **state)
{
    (void)state;
    uint16_t port;
    int silent = bound_socket(SOCK_STREAM, &port);
    assert_int_equal(listen(silent, 1), 0);
    net.ws_config.connect_timeout_s = 0.05F;
    net_expect_closed(dial("ws://127.0.0.1:%u", port), "connect_timeout_s");
    close(silent);
}

static void wss_checks_the_issuer_and_the_name(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WSS, 0, 4));
    uint32_t port = pred_ws_port(net.ws_server);
    net_expect_closed(dial("wss://127.0.0.1:%u", port), "mismatch");
    net_expect_closed(dial("ws://127.0.0.1:%u", port), "could not connect");
    net.ws_config.ca_file = NULL;
    net_expect_closed(dial("wss://localhost:%u", port), "certificate was refused: self");
    net_expect_nothing(net.server);
}

static void a_new_tls_handle_spares_a_handshake_in_progress(void **state)
{
    (void)state;
    assert_ok(net_start(NET_WSS, 1, 1));
    assert_ok(net.clients[0].open(net.clients[0].user));
    for (int i = 0; i < 8; i++) {
        pred_ws *other;
        net_turn();
        assert_ok(pred_ws_connect(&net.ws_config, net.url, &other, NULL));
        pred_ws_destroy(other);
    }
    net_expect(net.clients[0], PRED_PACKET_OPENED);
}

/* Waits for a request on `listener`, which must start like this, and gives the answer. */
static void answer(int listener, const char *request, const char *response)
{
    char text[1024] = "";
    NET_UNTIL(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0) > 0);
    int connection = accept(listener, NULL, NULL);
    NET_UNTIL(recv(connection, text, sizeof text - 1, MSG_DONTWAIT) > 0);
    assert_memory_equal(text, request, strlen(request));
    assert_true(send(connection, response, strlen(response), MSG_NOSIGNAL) > 0);
    net_expect_closed(net.clients[0], "could not connect");
    close(connection);
}

static void only_the_configured_proxy_is_used(void **state)
{
    (void)state;
    uint16_t port;
    char proxy[32];
    int listener = bound_socket(SOCK_STREAM, &port);
    assert_int_equal(listen(listener, 1), 0);
    (void)snprintf(proxy, sizeof proxy, "127.0.0.1:%u", port);
    setenv("http_proxy", proxy, 1);
    assert_ok(net_start(NET_WS, 1, 1));
    unsetenv("http_proxy");
    net_open(0);

    net.ws_config.proxy = proxy;
    dial("ws://room.invalid:%u", 4000);
    answer(listener, "CONNECT room.invalid:4000 ", "HTTP/1.1 403 Forbidden\r\n\r\n");
    close(listener);
}

static void a_redirect_is_not_followed(void **state)
{
    (void)state;
    uint16_t port;
    char response[256];
    int listener = bound_socket(SOCK_STREAM, &port);
    assert_int_equal(listen(listener, 1), 0);
    assert_ok(net_start(NET_WS, 0, 1));
    (void)snprintf(response, sizeof response, "HTTP/1.1 302 Found\r\nLocation: %s/\r\n\r\n",
                   net.url);
    dial("ws://127.0.0.1:%u/room?id=7#here", port);
    answer(listener, "GET /room?id=7 HTTP/1.1\r\n", response);
    net_expect_nothing(net.server);
    close(listener);
}

static void on_signal(int number)
{
    (void)number;
}

static void the_hosts_sigpipe_handling_is_kept_unless_tls_needs_it_ignored(void **state)
{
    const struct {
        net_kind kind;
        void (*before)(int), (*after)(int);
    } cases[] = {
        {NET_WS, SIG_DFL, SIG_DFL}, {NET_WSS, on_signal, on_signal}, {NET_WSS, SIG_DFL, SIG_IGN}};
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        struct sigaction action = {.sa_handler = cases[i].before};
        sigaction(SIGPIPE, &action, NULL);
        assert_ok(net_start(cases[i].kind, 1, 1));
        sigaction(SIGPIPE, NULL, &action);
        assert_true(action.sa_handler == cases[i].after);

        net_open(0);
        net_stop_server();
        for (uint32_t n = 0; n < 10; n++) {
            assert_ok(send_number(net.clients[0], 0, n));
            net.clients[0].flush(net.clients[0].user);
        }
        net_expect(net.clients[0], PRED_PACKET_CLOSED);
        net_tear_down(state);
        net_set_up(state);
    }
}

int test_ws(void)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(a_server_binds_loopback_alone),
        NET_TEST(a_server_that_cannot_start_says_why),
        NET_TEST(a_wrong_url_is_refused),
        NET_TEST(a_refused_connection_is_closed),
        NET_TEST(a_server_that_never_answers_meets_the_deadline),
        NET_TEST(wss_checks_the_issuer_and_the_name),
        NET_TEST(a_new_tls_handle_spares_a_handshake_in_progress),
        NET_TEST(only_the_configured_proxy_is_used),
        NET_TEST(a_redirect_is_not_followed),
        NET_TEST(the_hosts_sigpipe_handling_is_kept_unless_tls_needs_it_ignored),
    };
    return cmocka_run_group_tests_name("ws", tests, NULL, NULL);
}
