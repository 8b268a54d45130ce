/* What the transports on real sockets have in common beyond transport.h. */
#include "net.h"

#include <pred/wire.h>

static net_kind kind;

static bool server_wait(uint32_t timeout_ms)
{
#ifdef HAVE_WS
    if (net.ws_server)
        return pred_ws_wait(net.ws_server, timeout_ms);
#endif
#ifdef HAVE_ENET
    if (net.enet_server)
        return pred_enet_wait(net.enet_server, timeout_ms);
#endif
#ifdef HAVE_QUIC
    if (net.quic_server)
        return pred_quic_wait(net.quic_server, timeout_ms);
#endif
    (void)timeout_ms;
    return false;
}

/* A call that blocked would take seconds, and so these would run into the deadline. */
static void polling_a_quiet_end_returns_at_once(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 1, 1));
    net_open(0);
    int turns = 0;
    NET_UNTIL(++turns > 100);
}

static void waiting_ends_with_a_packet_or_on_time_and_dates_the_packet(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 1, 1));
    net_open(0);
    assert_false(server_wait(0));
    int64_t start_ns = real_ns();
    assert_ok(send_number(net.clients[0], 0, 1));
    net.clients[0].flush(net.clients[0].user);
    assert_true(server_wait(20000));
    assert_false(server_wait(20));
    net.server.poll(0, net.server.user);
    assert_true(net_take(net.server));
    assert_in_range(net.packet.waited_ns, 19 * MS, real_ns() - start_ns + MS);
}

static void two_hundred_clients_share_a_handle(void **state)
{
    (void)state;
    NET_SET(queue_bytes, 20000);
    NET_SET(connect_timeout_s, 20);
    assert_ok(net_start(kind, NET_MAX_CLIENTS, NET_MAX_CLIENTS));
    for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++)
        assert_ok(net.clients[i].open(net.clients[i].user));
    for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++)
        net_expect(net.server, PRED_PACKET_OPENED);
    for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++) {
        net_expect(net.clients[i], PRED_PACKET_OPENED);
        assert_ok(send_number(net.clients[i], 0, i));
    }
    for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++) {
        net_expect(net.server, PRED_PACKET_MESSAGE);
        assert_ok(send_number(net.server, net.packet.peer, number_in(&net.packet)));
    }
    for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++)
        net_expect_number(net.clients[i], i);
}

static void a_server_says_its_last_words_and_can_start_again(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 1, 1));
    net_open(0);
    assert_ok(send_number(net.clients[0], 0, 1));
    net.clients[0].flush(net.clients[0].user);
    assert_ok(send_number(net.server, 0, 2));
    NET_SET(port, net.port);
    net_stop_server();
    net_expect_number(net.clients[0], 2);
    net_expect_closed(net.clients[0], "closed by the peer");
    assert_ok(net_listen(kind));
    net_open(0);
}

static void roll(pred_step *step, void *rolled)
{
    *(uint64_t *)rolled =
        (uint64_t)pred_step_random(step, 1, 0) << 32 | pred_step_random(step, 1, 1);
}

static uint64_t first_room_only_roll(uint64_t secret)
{
    static const pred_trait traits[] = {{.layout = {.name = "tag", .size = 1}}};
    static const pred_system systems[] = {{"roll", roll, PRED_SYSTEM_ROOM_ONLY}};
    uint64_t rolled = 0;
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = traits;
    game.systems = systems;
    game.trait_count = game.system_count = 1;
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.user = &rolled;
    config.secret[0] = secret;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, net.server);
    pred_room *room = NULL;
    assert_ok(pred_room_listen(&config, &listen, &room, NULL));
    assert_ok(pred_room_step(room));
    pred_room_destroy(room);
    return rolled;
}

static void each_room_rolls_in_secret_unless_it_is_given_one(void **state)
{
    (void)state;
    assert_ok(net_start(kind, 1, 1));
    const uint64_t rolls[] = {first_room_only_roll(0), first_room_only_roll(0),
                              first_room_only_roll(5), first_room_only_roll(5)};
    assert_true(rolls[0] != rolls[1] && rolls[2] == rolls[3]);
}

int test_sockets(net_kind tested)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(polling_a_quiet_end_returns_at_once),
        NET_TEST(waiting_ends_with_a_packet_or_on_time_and_dates_the_packet),
        NET_TEST(two_hundred_clients_share_a_handle),
        NET_TEST(a_server_says_its_last_words_and_can_start_again),
        NET_TEST(each_room_rolls_in_secret_unless_it_is_given_one),
    };
    kind = tested;
    return cmocka_run_group_tests_name(net_name(kind), tests, NULL, NULL);
}
