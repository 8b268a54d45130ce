/* A server and some clients on any transport, and ways to wait for what they do. On sockets a test
 * waits for what must happen, with a long deadline, and never counts on speed. */
#ifndef NET_RIG_H
#define NET_RIG_H

#include "net_test.h"

#include <pred/enet.h>
#include <pred/sim.h>
#include <pred/ws.h>

enum { RIG_MAX_CLIENTS = 200 };

typedef enum rig_kind {
    RIG_SIM_ORDERED,
    RIG_SIM_DATAGRAM,
    RIG_WS,
    RIG_WSS,
    RIG_WRAPPED_WS,
    RIG_ENET,
    RIG_WRAPPED_ENET
} rig_kind;

typedef struct net_rig {
    /* Defaults after rig_set_up, for a test to change before it starts the rig. */
    pred_sim_config sim_config;
    pred_ws_config ws_config;
    pred_enet_config enet_config;

    pred_transport server, clients[RIG_MAX_CLIENTS];
    uint32_t client_count;
    pred_packet packet; /* The last one taken. */
    int64_t now_ns;     /* What the ends are polled with. */
    char url[64];
    uint32_t port;

    pred_sim *sims[RIG_MAX_CLIENTS];
    pred_ws *ws_server, *ws_clients;
    pred_enet *enet_server, *enet_clients;
} net_rig;

extern net_rig rig;

int rig_set_up(void **state);
int rig_tear_down(void **state);

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

/* Makes the ends, and stops at the first call that fails. */
pred_result rig_start(rig_kind kind, uint32_t clients, uint32_t max_peers);

/* Says which transport the tests that follow run on, and gives its name. */
const char *rig_name(rig_kind kind);

/* Makes and destroys a server on sockets, alone. */
pred_result rig_listen(rig_kind kind);
void rig_stop_server(void);

/* Flushes and polls every end once. */
void rig_turn(void);

/* Turns until `condition` holds, and fails the test if that takes 20 seconds. */
#define RIG_UNTIL(condition)                                                                       \
    for (int64_t rig_deadline_ns = real_ns() + 20000 * MS; !(condition); rig_turn())               \
    assert_true(real_ns() < rig_deadline_ns)

int64_t real_ns(void);

/* Takes the end's next packet into rig.packet, if it has one. */
bool rig_take(pred_transport end);

/* Waits for the end's next packet, which must be of this kind. */
void rig_expect(pred_transport end, pred_packet_kind kind);
void rig_expect_number(pred_transport end, uint32_t number);
void rig_expect_closed(pred_transport end, const char *part_of_reason);
void rig_expect_nothing(pred_transport end);

/* Opens a client, and gives its number on the server. */
uint32_t rig_open(uint32_t client);

/* A loopback socket that nothing else has, bound to `*port`. */
int bound_socket(int type, uint16_t *port);

/* Connects, and gives -1 if that is refused. */
int connected_socket(int type, const char *address, uint32_t port);

int test_conformance(rig_kind tested);
int test_sockets(rig_kind tested);
int test_ws(void);
int test_ws_strangers(void);
int test_enet(void);

#endif
