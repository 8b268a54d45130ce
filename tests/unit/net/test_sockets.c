/* What the transports on real sockets have in common beyond transport.h. */
#include "rig.h"

static rig_kind kind;

static bool server_wait(uint32_t timeout_ms)
{
#ifdef HAVE_WS
    if (rig.ws_server)
        return pred_ws_wait(rig.ws_server, timeout_ms);
#endif
#ifdef HAVE_ENET
    if (rig.enet_server)
        return pred_enet_wait(rig.enet_server, timeout_ms);
#endif
    (void)timeout_ms;
    return false;
}

/* A call that blocked would take seconds, and so these would run into the deadline. */
static void polling_a_quiet_end_returns_at_once(void **state)
{
    (void)state;
    assert_ok(rig_start(kind, 1, 1));
    rig_open(0);
    int turns = 0;
    RIG_UNTIL(++turns > 100);
}

static void waiting_ends_with_a_packet_or_on_time_and_dates_the_packet(void **state)
{
    (void)state;
    assert_ok(rig_start(kind, 1, 1));
    rig_open(0);
    assert_false(server_wait(0));
    int64_t start_ns = real_ns();
    assert_ok(send_number(rig.clients[0], 0, 1));
    rig.clients[0].flush(rig.clients[0].user);
    assert_true(server_wait(20000));
    assert_false(server_wait(20));
    rig.server.poll(0, rig.server.user);
    assert_true(rig_take(rig.server));
    assert_in_range(rig.packet.waited_ns, 19 * MS, real_ns() - start_ns + MS);
}

static void two_hundred_clients_share_a_handle(void **state)
{
    (void)state;
    rig.ws_config.queue_bytes = rig.enet_config.queue_bytes = 20000;
    rig.ws_config.connect_timeout_s = rig.enet_config.connect_timeout_s = 20;
    assert_ok(rig_start(kind, RIG_MAX_CLIENTS, RIG_MAX_CLIENTS));
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++)
        assert_ok(rig.clients[i].open(rig.clients[i].user));
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++)
        rig_expect(rig.server, PRED_PACKET_OPENED);
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++) {
        rig_expect(rig.clients[i], PRED_PACKET_OPENED);
        assert_ok(send_number(rig.clients[i], 0, i));
    }
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++) {
        rig_expect(rig.server, PRED_PACKET_MESSAGE);
        assert_ok(send_number(rig.server, rig.packet.peer, number_in(&rig.packet)));
    }
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++)
        rig_expect_number(rig.clients[i], i);
}

static void a_server_says_its_last_words_and_can_start_again(void **state)
{
    (void)state;
    assert_ok(rig_start(kind, 1, 1));
    rig_open(0);
    assert_ok(send_number(rig.clients[0], 0, 1));
    rig.clients[0].flush(rig.clients[0].user);
    assert_ok(send_number(rig.server, 0, 2));
    rig.ws_config.port = rig.enet_config.port = rig.port;
    rig_stop_server();
    rig_expect_number(rig.clients[0], 2);
    rig_expect_closed(rig.clients[0], "closed by the peer");
    assert_ok(rig_listen(kind));
    rig_open(0);
}

int test_sockets(rig_kind tested)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(polling_a_quiet_end_returns_at_once),
        RIG_TEST(waiting_ends_with_a_packet_or_on_time_and_dates_the_packet),
        RIG_TEST(two_hundred_clients_share_a_handle),
        RIG_TEST(a_server_says_its_last_words_and_can_start_again),
    };
    kind = tested;
    return cmocka_run_group_tests_name(rig_name(kind), tests, NULL, NULL);
}
