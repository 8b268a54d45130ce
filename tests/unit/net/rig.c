#define _POSIX_C_SOURCE 200809L

#include "rig.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

net_rig rig;

int rig_set_up(void **state)
{
    (void)state;
    rig = (net_rig){0};
    pred_sim_config_init(&rig.sim_config, sizeof rig.sim_config);
    rig.sim_config.conditions.round_trip_ms = 4;
#ifdef HAVE_WS
    pred_ws_config_init(&rig.ws_config, sizeof rig.ws_config);
#endif
#ifdef HAVE_ENET
    pred_enet_config_init(&rig.enet_config, sizeof rig.enet_config);
#endif
    return 0;
}

void rig_stop_server(void)
{
#ifdef HAVE_WS
    pred_ws_destroy(rig.ws_server);
#endif
#ifdef HAVE_ENET
    pred_enet_destroy(rig.enet_server);
#endif
    rig.ws_server = NULL;
    rig.enet_server = NULL;
    rig.server = (pred_transport){0};
}

int rig_tear_down(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++)
        pred_sim_destroy(rig.sims[i]);
#ifdef HAVE_WS
    pred_ws_destroy(rig.ws_clients);
#endif
#ifdef HAVE_ENET
    pred_enet_destroy(rig.enet_clients);
#endif
    rig_stop_server();
    return 0;
}

static pred_result start_sim(pred_delivery delivery, uint32_t clients)
{
    rig.sim_config.delivery = delivery;
    rig.sim_config.max_clients = clients;
    pred_result result = pred_sim_create(&rig.sim_config, &rig.sims[0], NULL);
    rig.server = pred_sim_server(rig.sims[0]);
    for (uint32_t i = 0; i < clients; i++)
        rig.clients[i] = pred_sim_client(rig.sims[0], i);
    return result;
}

const char *rig_name(rig_kind kind)
{
    static const char *const names[] = {"ordered link", "datagram link", "ws",          "wss",
                                        "wrapped ws",   "enet",          "wrapped enet"};
    print_message("# On %s\n", names[kind]);
    return names[kind];
}

pred_result rig_listen(rig_kind kind)
{
    pred_result result = PRED_ERROR_NOT_FOUND;
    const char *scheme = kind == RIG_WSS ? "wss" : "ws";
#ifdef HAVE_WS
    if (kind == RIG_WSS) {
        rig.ws_config.certificate_file = rig.ws_config.ca_file = CERTIFICATE_FILE;
        rig.ws_config.key_file = KEY_FILE;
    }
    if (kind < RIG_ENET) {
        result = pred_ws_listen(&rig.ws_config, &rig.ws_server, NULL);
        rig.server = pred_ws_server(rig.ws_server);
        rig.port = pred_ws_port(rig.ws_server);
    }
#endif
#ifdef HAVE_ENET
    if (kind >= RIG_ENET) {
        result = pred_enet_listen(&rig.enet_config, &rig.enet_server, NULL);
        rig.server = pred_enet_server(rig.enet_server);
        rig.port = pred_enet_port(rig.enet_server);
        scheme = "enet";
    }
#endif
    (void)snprintf(rig.url, sizeof rig.url, "%s://localhost:%u", scheme, rig.port);
    return result;
}

static pred_result make_clients(uint32_t clients)
{
    pred_result result = PRED_OK;
    rig.ws_config.clients = rig.enet_config.clients = clients;
#ifdef HAVE_WS
    if (rig.ws_server)
        result = pred_ws_connect(&rig.ws_config, rig.url, &rig.ws_clients, NULL);
    for (uint32_t i = 0; rig.ws_clients && i < clients; i++)
        rig.clients[i] = pred_ws_client(rig.ws_clients, i);
#endif
#ifdef HAVE_ENET
    if (rig.enet_server)
        result = pred_enet_connect(&rig.enet_config, rig.url, &rig.enet_clients, NULL);
    for (uint32_t i = 0; rig.enet_clients && i < clients; i++)
        rig.clients[i] = pred_enet_client(rig.enet_clients, i);
#endif
    return result;
}

pred_result rig_start(rig_kind kind, uint32_t clients, uint32_t max_peers)
{
    rig.client_count = clients;
    if (kind == RIG_SIM_ORDERED || kind == RIG_SIM_DATAGRAM)
        return start_sim(kind == RIG_SIM_ORDERED ? PRED_ORDERED : PRED_DATAGRAM, clients);
    rig.ws_config.max_peers = rig.enet_config.max_peers = max_peers;
    pred_result result = rig_listen(kind);
    if (!result && clients)
        result = make_clients(clients);
    bool wrapped = kind == RIG_WRAPPED_WS || kind == RIG_WRAPPED_ENET;
    for (uint32_t i = 0; wrapped && !result && i < clients; i++) {
        result = pred_sim_wrap(&rig.sim_config, rig.clients[i], &rig.sims[i], NULL);
        rig.clients[i] = pred_sim_client(rig.sims[i], 0);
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
    end.poll(rig.now_ns, end.user);
}

void rig_turn(void)
{
    rig.now_ns += MS;
    for (uint32_t i = 0; i < rig.client_count; i++)
        turn(rig.clients[i]);
    turn(rig.server);
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

bool rig_take(pred_transport end)
{
    return end.receive(&rig.packet, end.user);
}

void rig_expect(pred_transport end, pred_packet_kind kind)
{
    RIG_UNTIL(rig_take(end));
    if (rig.packet.kind != kind && rig.packet.kind == PRED_PACKET_CLOSED)
        fail_msg("closed: %.*s", (int)rig.packet.size, (const char *)rig.packet.data);
    assert_int_equal(rig.packet.kind, kind);
    assert_true(rig.packet.peer < end.max_peers);
    assert_true(rig.packet.waited_ns >= 0);
}

void rig_expect_number(pred_transport end, uint32_t number)
{
    rig_expect(end, PRED_PACKET_MESSAGE);
    assert_int_equal(number_in(&rig.packet), number);
}

void rig_expect_closed(pred_transport end, const char *part_of_reason)
{
    char reason[256];
    rig_expect(end, PRED_PACKET_CLOSED);
    (void)snprintf(reason, sizeof reason, "%.*s", (int)rig.packet.size,
                   (const char *)rig.packet.data);
    assert_contains(reason, part_of_reason);
}

void rig_expect_nothing(pred_transport end)
{
    for (int i = 0; i < 30; i++) {
        rig_turn();
        assert_false(rig_take(end));
    }
}

uint32_t rig_open(uint32_t client)
{
    pred_transport end = rig.clients[client];
    assert_ok(end.open(end.user));
    rig_expect(rig.server, PRED_PACKET_OPENED);
    uint32_t peer = rig.packet.peer;
    rig_expect(end, PRED_PACKET_OPENED);
    return peer;
}

int bound_socket(int type, uint16_t *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, type, 0);
    assert_int_equal(bind(descriptor, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(descriptor, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return descriptor;
}

int connected_socket(int type, const char *address, uint32_t port)
{
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    assert_int_equal(inet_pton(AF_INET, address, &to.sin_addr), 1);
    int descriptor = socket(AF_INET, type, 0);
    if (connect(descriptor, (struct sockaddr *)&to, sizeof to) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}
