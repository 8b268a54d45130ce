#define _POSIX_C_SOURCE 200809L

#include "net.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

test_net net;

int net_set_up(void **state)
{
    (void)state;
    net = (test_net){0};
    pred_sim_config_init(&net.sim_config, sizeof net.sim_config);
    net.sim_config.conditions.round_trip_ms = 4;
#ifdef HAVE_WS
    pred_ws_config_init(&net.ws_config, sizeof net.ws_config);
#endif
#ifdef HAVE_ENET
    pred_enet_config_init(&net.enet_config, sizeof net.enet_config);
#endif
#ifdef HAVE_QUIC
    pred_quic_config_init(&net.quic_config, sizeof net.quic_config);
#endif
    return 0;
}

void net_stop_server(void)
{
#ifdef HAVE_WS
    pred_ws_destroy(net.ws_server);
#endif
#ifdef HAVE_ENET
    pred_enet_destroy(net.enet_server);
#endif
#ifdef HAVE_QUIC
    pred_quic_destroy(net.quic_server);
#endif
    net.quic_server = NULL;
    net.ws_server = NULL;
    net.enet_server = NULL;
    net.server = (pred_transport){0};
}

int net_tear_down(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < NET_MAX_CLIENTS; i++)
        pred_sim_destroy(net.sims[i]);
#ifdef HAVE_WS
    pred_ws_destroy(net.ws_clients);
#endif
#ifdef HAVE_ENET
    pred_enet_destroy(net.enet_clients);
#endif
#ifdef HAVE_QUIC
    pred_quic_destroy(net.quic_clients);
#endif
    net_stop_server();
    return 0;
}

static pred_result start_sim(pred_delivery delivery, uint32_t clients)
{
    net.sim_config.delivery = delivery;
    net.sim_config.max_clients = clients;
    pred_result result = pred_sim_create(&net.sim_config, &net.sims[0], NULL);
    net.server = pred_sim_server(net.sims[0]);
    for (uint32_t i = 0; i < clients; i++)
        net.clients[i] = pred_sim_client(net.sims[0], i);
    return result;
}

const char *net_name(net_kind kind)
{
    static const char *const names[] = {"ordered link", "datagram link", "ws",
                                        "wss",          "wrapped ws",    "enet",
                                        "wrapped enet", "quic",          "pinned quic"};
    print_message("# On %s\n", names[kind]);
    return names[kind];
}

pred_result net_listen(net_kind kind)
{
    pred_result result = PRED_ERROR_NOT_FOUND;
    const char *scheme = kind == NET_WSS ? "wss" : "ws";
#ifdef HAVE_WS
    if (kind == NET_WSS) {
        net.ws_config.certificate_file = net.ws_config.ca_file = CERTIFICATE_FILE;
        net.ws_config.key_file = KEY_FILE;
    }
    if (kind < NET_ENET) {
        result = pred_ws_listen(&net.ws_config, &net.ws_server, NULL);
        net.server = pred_ws_server(net.ws_server);
        net.port = pred_ws_port(net.ws_server);
    }
#endif
#ifdef HAVE_ENET
    if (kind == NET_ENET || kind == NET_WRAPPED_ENET) {
        result = pred_enet_listen(&net.enet_config, &net.enet_server, NULL);
        net.server = pred_enet_server(net.enet_server);
        net.port = pred_enet_port(net.enet_server);
        scheme = "enet";
    }
#endif
    const char *hash = "";
#ifdef HAVE_QUIC
    if (kind == NET_QUIC) {
        net.quic_config.certificate_file = net.quic_config.ca_file = CERTIFICATE_FILE;
        net.quic_config.key_file = KEY_FILE;
    }
    if (kind >= NET_QUIC) {
        result = pred_quic_listen(&net.quic_config, &net.quic_server, NULL);
        net.server = pred_quic_server(net.quic_server);
        net.port = pred_quic_port(net.quic_server);
        scheme = "quic";
        hash = kind == NET_PINNED_QUIC ? pred_quic_hash(net.quic_server) : "";
    }
#endif
    (void)snprintf(net.url, sizeof net.url, "%s://localhost:%u%s%s", scheme, net.port,
                   *hash ? "#" : "", hash);
    return result;
}

pred_result net_make_clients(net_kind kind, uint32_t clients)
{
    pred_result result = PRED_OK;
    net.client_count = NET_SET(clients, clients);
#ifdef HAVE_WS
    if (kind < NET_ENET)
        result = pred_ws_connect(&net.ws_config, net.url, &net.ws_clients, NULL);
    for (uint32_t i = 0; net.ws_clients && i < clients; i++)
        net.clients[i] = pred_ws_client(net.ws_clients, i);
#endif
#ifdef HAVE_ENET
    if (kind == NET_ENET || kind == NET_WRAPPED_ENET)
        result = pred_enet_connect(&net.enet_config, net.url, &net.enet_clients, NULL);
    for (uint32_t i = 0; net.enet_clients && i < clients; i++)
        net.clients[i] = pred_enet_client(net.enet_clients, i);
#endif
#ifdef HAVE_QUIC
    if (kind >= NET_QUIC)
        result = pred_quic_connect(&net.quic_config, net.url, &net.quic_clients, NULL);
    for (uint32_t i = 0; net.quic_clients && i < clients; i++)
        net.clients[i] = pred_quic_client(net.quic_clients, i);
#endif
    (void)kind;
    return result;
}

pred_result net_start(net_kind kind, uint32_t clients, uint32_t max_peers)
{
    net.client_count = clients;
    if (kind == NET_SIM_ORDERED || kind == NET_SIM_DATAGRAM)
        return start_sim(kind == NET_SIM_ORDERED ? PRED_ORDERED : PRED_DATAGRAM, clients);
    NET_SET(max_peers, max_peers);
    pred_result result = net_listen(kind);
    if (!result && clients)
        result = net_make_clients(kind, clients);
    bool wrapped = kind == NET_WRAPPED_WS || kind == NET_WRAPPED_ENET;
    for (uint32_t i = 0; wrapped && !result && i < clients; i++) {
        result = pred_sim_wrap(&net.sim_config, net.clients[i], &net.sims[i], NULL);
        net.clients[i] = pred_sim_client(net.sims[i], 0);
    }
    return result;
}

int64_t real_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static void turn(pred_transport end)
{
    if (!end.size)
        return;
    end.flush(end.user);
    end.poll(net.now_ns, end.user);
}

void net_turn(void)
{
    net.now_ns += MS;
    for (uint32_t i = 0; i < net.client_count; i++)
        turn(net.clients[i]);
    turn(net.server);
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

bool net_take(pred_transport end)
{
    return end.receive(&net.packet, end.user);
}

void net_expect(pred_transport end, pred_packet_kind kind)
{
    NET_UNTIL(net_take(end));
    if (net.packet.kind != kind && net.packet.kind == PRED_PACKET_CLOSED)
        fail_msg("closed: %.*s", (int)net.packet.size, (const char *)net.packet.data);
    assert_int_equal(net.packet.kind, kind);
    assert_true(net.packet.peer < end.max_peers);
    assert_true(net.packet.waited_ns >= 0);
}

void net_expect_number(pred_transport end, uint32_t number)
{
    net_expect(end, PRED_PACKET_MESSAGE);
    assert_int_equal(number_in(&net.packet), number);
}

void net_expect_closed(pred_transport end, const char *part_of_reason)
{
    char reason[256];
    net_expect(end, PRED_PACKET_CLOSED);
    (void)snprintf(reason, sizeof reason, "%.*s", (int)net.packet.size,
                   (const char *)net.packet.data);
    assert_contains(reason, part_of_reason);
}

void net_expect_nothing(pred_transport end)
{
    for (int i = 0; i < 30; i++) {
        net_turn();
        assert_false(net_take(end));
    }
}

uint32_t net_open(uint32_t client)
{
    pred_transport end = net.clients[client];
    assert_ok(end.open(end.user));
    net_expect(net.server, PRED_PACKET_OPENED);
    uint32_t peer = net.packet.peer;
    net_expect(end, PRED_PACKET_OPENED);
    return peer;
}

/* No call on it blocks for ever. */
static int timed_socket(int type)
{
    const struct timeval patience = {.tv_sec = 20};
    int descriptor = socket(AF_INET, type, 0);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    return descriptor;
}

int bound_socket(int type, uint16_t *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int descriptor = timed_socket(type);
    assert_int_equal(bind(descriptor, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(descriptor, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return descriptor;
}

int connected_socket(int type, const char *address, uint32_t port)
{
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    assert_int_equal(inet_pton(AF_INET, address, &to.sin_addr), 1);
    int descriptor = timed_socket(type);
    if (connect(descriptor, (struct sockaddr *)&to, sizeof to) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}
