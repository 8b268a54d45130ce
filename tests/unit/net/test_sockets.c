/* What the transports on real sockets have in common beyond transport.h. */
#include "rig.h"

#include <pred/wire.h>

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
    pred_listen_config_init(&listen, sizeof listen, rig.server);
    pred_room *room = NULL;
    assert_ok(pred_room_listen(&config, &listen, &room, NULL));
    assert_ok(pred_room_step(room));
    pred_room_destroy(room);
    return rolled;
}

static void each_room_rolls_in_secret_unless_it_is_given_one(void **state)
{
    (void)state;
    assert_ok(rig_start(kind, 1, 1));
    const uint64_t rolls[] = {first_room_only_roll(0), first_room_only_roll(0),
                              first_room_only_roll(5), first_room_only_roll(5)};
    assert_true(rolls[0] != rolls[1] && rolls[2] == rolls[3]);
}

int test_sockets(rig_kind tested)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(polling_a_quiet_end_returns_at_once),
        RIG_TEST(waiting_ends_with_a_packet_or_on_time_and_dates_the_packet),
        RIG_TEST(two_hundred_clients_share_a_handle),
        RIG_TEST(a_server_says_its_last_words_and_can_start_again),
        RIG_TEST(each_room_rolls_in_secret_unless_it_is_given_one),
    };
    kind = tested;
    return cmocka_run_group_tests_name(rig_name(kind), tests, NULL, NULL);
}
