/* The browser transport, under Node, against the server in browser_server.cjs. */
#include "common.h"

#include <pred/browser.h>

#include <emscripten.h>
#include <stdio.h>

static pred_browser *browser;
static pred_transport end;
static pred_packet packet;

static void next_packet(void)
{
    for (int waits = 0; !end.receive(&packet, end.user); waits++) {
        assert_true(waits < 20000);
        emscripten_sleep(1);
        end.poll(0, end.user);
    }
}

static const char *quic_url;

static void open_path(const char *path)
{
    int port;
    while (!(port = emscripten_run_script_int("globalThis.testPort")))
        emscripten_sleep(1);
    char url[64];
    (void)snprintf(url, sizeof url, "ws://127.0.0.1:%d%s", port, path);
    pred_browser_config config;
    pred_browser_config_init(&config, sizeof config);
    config.max_message_size = 512;
    config.queue_bytes = 2048;
    config.connect_timeout_s = 20;
    config.quic_url = quic_url;
    assert_ok(pred_browser_connect(&config, url, &browser, NULL));
    end = pred_browser_client(browser);
    assert_ok(end.open(end.user));
}

static void messages_travel_on_each_new_connection(void **state)
{
    (void)state;
    open_path("/");
    for (uint32_t round = 0; round < 2; round++) {
        assert_int_equal(send_number(end, 0, 1), PRED_ERROR_NOT_READY);
        next_packet();
        assert_int_equal(packet.kind, PRED_PACKET_OPENED);
        for (uint32_t i = 0; i < 20; i++)
            assert_ok(send_number(end, 0, round * 100 + i));
        for (uint32_t i = 0; i < 10; i++) {
            next_packet();
            assert_int_equal(number_in(&packet), round * 100 + i);
        }
        if (round == 0)
            assert_ok(end.open(end.user));
    }
    pred_browser_destroy(browser);
}

static void a_close_says_why(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"/text", "not binary"},
                                           {"/large", "max_message_size"},
                                           {"/flood", "queue_bytes"},
                                           {"/close", "closed by the peer"},
                                           {"/busy", "with status 1013: overloaded"}};
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        open_path(cases[i][0]);
        do
            next_packet();
        while (packet.kind != PRED_PACKET_CLOSED);
        assert_contains(packet.data, cases[i][1]);
        pred_browser_destroy(browser);
    }
    assert_int_equal(pred_browser_connect(NULL, "enet://localhost:1", &browser, NULL),
                     PRED_ERROR_SETTING);
}

static void without_webtransport_it_falls_back_and_says_so(void **state)
{
    (void)state;
    quic_url = "quic://127.0.0.1:1";
    open_path("/");
    assert_int_equal(end.delivery_now(end.user), PRED_DATAGRAM);
    next_packet();
    assert_int_equal(packet.kind, PRED_PACKET_OPENED);
    assert_int_equal(end.delivery_now(end.user), PRED_ORDERED);
    assert_string_equal(pred_browser_carrier(browser),
                        "WebSocket: this browser has no WebTransport");
    pred_browser_destroy(browser);
}

int test_browser(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_travel_on_each_new_connection),
        cmocka_unit_test(a_close_says_why),
        cmocka_unit_test(without_webtransport_it_falls_back_and_says_so),
    };
    return cmocka_run_group_tests_name("browser", tests, NULL, NULL);
}
