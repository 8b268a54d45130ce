/* What transport.h promises, checked on every transport. */
#include "net.h"

#include <stdlib.h>

enum { LARGEST = 16384 };

static net_kind kind;

static void start(uint32_t clients)
{
    assert_ok(net_start(kind, clients, clients));
}

static void ends_describe_themselves(void **state)
{
    (void)state;
    start(3);
    assert_int_equal(net.server.size, sizeof net.server);
    assert_int_equal(net.server.max_peers, 3);
    assert_null(net.server.open);
    assert_int_equal(net.clients[2].max_peers, 1);
    assert_int_equal(net.clients[2].delivery, net.server.delivery);
    assert_int_equal(net.clients[2].max_message_size, net.server.max_message_size);
    assert_int_equal(net.server.max_message_size, net.server.delivery == PRED_ORDERED ? LARGEST
                                                  : kind == NET_QUIC                  ? 1150
                                                                                      : 1200);
    net_expect_nothing(net.server);
}

static void messages_reach_their_own_peer(void **state)
{
    (void)state;
    start(3);
    uint32_t peers[] = {0, 0, 0};
    for (uint32_t i = 3; i-- > 0;)
        peers[i] = net_open(i);
    for (uint32_t i = 0; i < 3; i++) {
        assert_ok(send_number(net.clients[i], 0, 10 + i));
        net_expect_number(net.server, 10 + i);
        assert_int_equal(net.packet.peer, peers[i]);
        assert_ok(send_number(net.server, peers[i], 20 + i));
    }
    for (uint32_t i = 0; i < 3; i++) {
        net_expect_number(net.clients[i], 20 + i);
        net_expect_nothing(net.clients[i]);
    }
}

static void fill(uint8_t *bytes, uint32_t size, uint32_t seed)
{
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(((seed + i) * 2654435761U) >> 13);
}

/* Both limits, the sizes at which a WebSocket's header grows, and then any. */
static uint32_t nth_size(uint32_t n, uint32_t max)
{
    const uint32_t edges[] = {0, 1, 125, 126, 127, max - 1, max, 0};
    return n < PRED_COUNT(edges) ? edges[n] : ((n * 2654435761U) >> 7) % (max + 1);
}

static void messages_of_every_size_arrive_whole(void **state)
{
    (void)state;
    static uint8_t bytes[LARGEST];
    start(1);
    net_open(0);
    const pred_transport ends[] = {net.server, net.clients[0]};
    for (uint32_t batch = 0; batch < 60; batch++) {
        pred_transport from = ends[batch % 2];
        uint32_t first = batch / 2 * 8;
        for (uint32_t n = first; n < first + 8; n++) {
            uint32_t size = nth_size(n, from.max_message_size);
            fill(bytes, size, n);
            assert_ok(from.send(0, bytes, size, from.user));
        }
        for (uint32_t n = first; n < first + 8; n++) {
            net_expect(ends[1 - batch % 2], PRED_PACKET_MESSAGE);
            assert_int_equal(net.packet.size, nth_size(n, from.max_message_size));
            fill(bytes, net.packet.size, n);
            assert_memory_equal(net.packet.data, bytes, net.packet.size);
        }
    }
}

static void misuse_is_an_error(void **state)
{
    (void)state;
    static const uint8_t bytes[LARGEST + 1];
    start(1);
    const pred_transport ends[] = {net.server, net.clients[0]};
    for (const pred_transport *end = ends; end < ends + 2; end++) {
        assert_int_equal(send_number(*end, 0, 1), PRED_ERROR_NOT_READY);
        end->close(0, end->user);
    }
    net_open(0);
    for (const pred_transport *end = ends; end < ends + 2; end++) {
        assert_int_equal(send_number(*end, 1, 1), PRED_ERROR_ARGUMENT);
        assert_int_equal(end->send(0, NULL, 1, end->user), PRED_ERROR_ARGUMENT);
        assert_int_equal(end->send(0, bytes, end->max_message_size + 1, end->user),
                         PRED_ERROR_ARGUMENT);
        end->close(1, end->user);
        assert_ok(send_number(*end, 0, 7));
    }
    net_expect_number(net.server, 7);
    net_expect_number(net.clients[0], 7);
}

static void check_close(pred_transport closer, pred_transport other)
{
    net_open(0);
    assert_ok(send_number(other, 0, 9));
    for (uint32_t i = 0; i < 3; i++)
        assert_ok(send_number(closer, 0, i));
    closer.close(0, closer.user);
    assert_int_equal(send_number(closer, 0, 3), PRED_ERROR_NOT_READY);
    for (uint32_t i = 0; i < 3; i++)
        net_expect_number(other, i);
    net_expect_closed(other, "closed by the peer");
    assert_int_equal(send_number(other, 0, 3), PRED_ERROR_NOT_READY);
    net_expect_nothing(closer);
    net_expect_nothing(other);
}

static void a_close_follows_what_was_queued_and_frees_the_number(void **state)
{
    (void)state;
    start(1);
    check_close(net.server, net.clients[0]);
    check_close(net.clients[0], net.server);
    check_close(net.server, net.clients[0]);
}

static void a_packet_outlasts_sending_and_closing(void **state)
{
    (void)state;
    start(1);
    net_open(0);
    assert_ok(send_number(net.clients[0], 0, 1));
    net_expect_number(net.server, 1);
    assert_ok(send_number(net.clients[0], 0, 2));
    net.clients[0].flush(net.clients[0].user);
    assert_ok(send_number(net.server, 0, 3));
    net.server.flush(net.server.user);
    net.server.close(0, net.server.user);
    assert_int_equal(number_in(&net.packet), 1);
}

static void opening_again_drops_the_old_connection(void **state)
{
    (void)state;
    start(2);
    pred_transport client = net.clients[0];
    uint32_t old_peer = net_open(0);
    assert_ok(send_number(net.server, old_peer, 1));
    net.server.flush(net.server.user);
    assert_ok(client.open(client.user));

    /* The server may hear of the two connections in either order. */
    uint32_t new_peer = UINT32_MAX;
    for (bool closed = false; !closed || new_peer == UINT32_MAX;) {
        NET_UNTIL(net_take(net.server));
        if (net.packet.kind == PRED_PACKET_OPENED) {
            new_peer = net.packet.peer;
            assert_true(closed || new_peer != old_peer);
        } else {
            assert_int_equal(net.packet.kind, PRED_PACKET_CLOSED);
            assert_int_equal(net.packet.peer, old_peer);
            closed = true;
        }
    }
    assert_ok(send_number(net.server, new_peer, 2));
    net_expect(client, PRED_PACKET_OPENED);
    net_expect_number(client, 2);
}

static void a_close_while_opening_is_silent(void **state)
{
    (void)state;
    start(1);
    pred_transport client = net.clients[0];
    for (int turns = 0; turns < 4; turns++) {
        assert_ok(client.open(client.user));
        for (int i = 0; i < turns; i++)
            net_turn();
        client.close(0, client.user);
        net_expect_nothing(client);
    }
}

static pred_result send_large(pred_transport end, uint32_t number)
{
    static uint8_t bytes[LARGEST];
    memcpy(bytes, &number, sizeof number);
    return end.send(0, bytes, end.max_message_size, end.user);
}

/* The other side polls but never receives. */
static void check_full(pred_transport from, pred_transport to)
{
    uint32_t sent = 0;
    bool ordered = from.delivery == PRED_ORDERED;
    for (int refusals = 0; refusals < (ordered ? 20 : 1);) {
        pred_result result = send_large(from, sent);
        if (result == PRED_OK) {
            assert_true(++sent < 2000);
            refusals = 0;
        } else {
            assert_int_equal(result, PRED_ERROR_FULL);
            refusals++;
            net_turn();
        }
    }
    if (ordered) {
        for (uint32_t i = 0; i < sent; i++)
            net_expect_number(to, i);
        assert_ok(send_number(from, 0, sent));
        net_expect_number(to, sent);
        return;
    }
    NET_UNTIL(send_number(from, 0, sent) == PRED_OK && net_take(to));
    for (int64_t deadline_ns = real_ns() + 20000 * MS; number_in(&net.packet) != sent;) {
        assert_true(real_ns() < deadline_ns);
        if (!net_take(to)) {
            send_number(from, 0, sent);
            net_turn();
        }
    }
}

static void a_full_queue_refuses_and_the_connection_stays_good(void **state)
{
    (void)state;
    start(1);
    net_open(0);
    check_full(net.server, net.clients[0]);
    net_tear_down(state);
    net_set_up(state);
    start(1);
    net_open(0);
    check_full(net.clients[0], net.server);
}

static void peers_take_turns(void **state)
{
    (void)state;
    start(2);
    net_open(0);
    net_open(1);
    for (uint32_t i = 0; i < 50; i++)
        assert_ok(send_number(net.clients[0], 0, 0));
    assert_ok(send_number(net.clients[1], 0, 1));
    net_expect_nothing(net.clients[1]);
    net_expect(net.server, PRED_PACKET_MESSAGE);
    uint32_t first = number_in(&net.packet);
    net_expect_number(net.server, 1 - first);
}

typedef struct ledger {
    int allowed, live;
} ledger;

static void *allocate(size_t size, void *user)
{
    ledger *book = user;
    if (book->allowed-- <= 0)
        return NULL;
    book->live++;
    return malloc(size);
}

static void release(void *block, size_t size, void *user)
{
    (void)size;
    ((ledger *)user)->live--;
    free(block);
}

static void each_allocation_may_fail_and_none_follows_create(void **state)
{
    static ledger book;
    pred_result result = PRED_ERROR_MEMORY;
    int allowed = 0;
    for (; result == PRED_ERROR_MEMORY; allowed++) {
        book = (ledger){.allowed = allowed};
        net.sim_config.allocator = NET_SET(allocator, ((pred_allocator){allocate, release, &book}));
        result = net_start(kind, 1, 1);
        if (result == PRED_OK) {
            check_close(net.server, net.clients[0]);
            assert_int_equal(book.allowed, 0);
        }
        net_tear_down(state);
        net_set_up(state);
        assert_int_equal(book.live, 0);
    }
    assert_ok(result);
    assert_true(allowed > 1);
}

int test_conformance(net_kind tested)
{
    const struct CMUnitTest tests[] = {
        NET_TEST(ends_describe_themselves),
        NET_TEST(messages_reach_their_own_peer),
        NET_TEST(messages_of_every_size_arrive_whole),
        NET_TEST(misuse_is_an_error),
        NET_TEST(a_close_follows_what_was_queued_and_frees_the_number),
        NET_TEST(a_packet_outlasts_sending_and_closing),
        NET_TEST(opening_again_drops_the_old_connection),
        NET_TEST(a_close_while_opening_is_silent),
        NET_TEST(a_full_queue_refuses_and_the_connection_stays_good),
        NET_TEST(peers_take_turns),
        NET_TEST(each_allocation_may_fail_and_none_follows_create),
    };
    kind = tested;
    return cmocka_run_group_tests_name(net_name(kind), tests, NULL, NULL);
}
