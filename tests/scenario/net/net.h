/* A server and some clients on any transport, and ways to wait for what they do. On sockets a test
 * waits for what must happen, with a long deadline, and never counts on speed. */
#ifndef TESTS_NET_H
#define TESTS_NET_H

#include "common.h"

#include <pred/enet.h>
#include <pred/quic.h>
#include <pred/sim.h>
#include <pred/ws.h>

enum { NET_MAX_CLIENTS = 200 };

typedef enum net_kind {
    NET_SIM_ORDERED,
    NET_SIM_DATAGRAM,
    NET_WS,
    NET_WSS,
    NET_WRAPPED_WS,
    NET_ENET,
    NET_WRAPPED_ENET,
    NET_QUIC,
    NET_PINNED_QUIC /* With a certificate of its own making. */
} net_kind;

typedef struct test_net {
    /* Defaults after net_set_up, for a test to change before it starts the net. */
    pred_sim_config sim_config;
    pred_ws_config ws_config;
    pred_enet_config enet_config;
    pred_quic_config quic_config;

    pred_transport server, clients[NET_MAX_CLIENTS];
    uint32_t client_count;
    pred_packet packet; /* The last one taken. */
    int64_t now_ns;     /* What the ends are polled with. */
    char url[128];
    uint32_t port;

    pred_sim *sims[NET_MAX_CLIENTS];
    pred_ws *ws_server, *ws_clients;
    pred_enet *enet_server, *enet_clients;
    pred_quic *quic_server, *quic_clients;
} test_net;

extern test_net net;

/* Sets what the configs of all socket transports have. */
#define NET_SET(member, value)                                                                     \
    (net.ws_config.member = net.enet_config.member = net.quic_config.member = (value))

int net_set_up(void **state);
int net_tear_down(void **state);

#define NET_TEST(name) cmocka_unit_test_setup_teardown(name, net_set_up, net_tear_down)

/* Makes the ends, and stops at the first call that fails. */
pred_result net_start(net_kind kind, uint32_t clients, uint32_t max_peers);

/* Says which transport the tests that follow run on, and gives its name. */
const char *net_name(net_kind kind);

/* Makes and destroys a server on sockets, alone. */
pred_result net_listen(net_kind kind);
void net_stop_server(void);

/* Makes the clients, for `net.url`. */
pred_result net_make_clients(net_kind kind, uint32_t clients);

/* Flushes and polls every end once. */
void net_turn(void);

/* Turns until `condition` holds, and fails the test if that takes 20 seconds. */
#define NET_UNTIL(condition)                                                                       \
    for (int64_t net_deadline_ns = real_ns() + 20000 * MS; !(condition); net_turn())               \
    assert_true(real_ns() < net_deadline_ns)

int64_t real_ns(void);

/* Takes the end's next packet into net.packet, if it has one. */
bool net_take(pred_transport end);

/* Waits for the end's next packet, which must be of this kind. */
void net_expect(pred_transport end, pred_packet_kind kind);
void net_expect_number(pred_transport end, uint32_t number);
void net_expect_closed(pred_transport end, const char *part_of_reason);
void net_expect_nothing(pred_transport end);

/* Opens a client, and gives its number on the server. */
uint32_t net_open(uint32_t client);

/* A loopback socket that nothing else has, bound to `*port`. */
int bound_socket(int type, uint16_t *port);

/* Connects, and gives -1 if that is refused. */
int connected_socket(int type, const char *address, uint32_t port);

int test_conformance(net_kind tested);
int test_sockets(net_kind tested);
int test_places(net_kind tested);
int test_ws(void);
int test_ws_backlog(net_kind tested);
int test_ws_strangers(void);
int test_enet(void);
int test_datagrams(net_kind tested);
int test_quic(void);

#endif
