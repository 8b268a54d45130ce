#include "network.h"

#include "carriers.h"
#include "fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { URL_SIZE = 256 };

/* One kind of connection. The clients take turns to use each. */
typedef struct lane {
    const carrier *carrier; /* Null for the link in memory, */
    pred_sim *memory;       /* which is this. */
    void *server, *clients;
    char url[URL_SIZE];
} lane;

/* A client's simulated link: a wrapper of its own, or its place in the one in memory. */
typedef struct leg {
    pred_sim *sim;
    uint32_t number;
    bool wraps;
} leg;

struct network {
    lane lanes[TRANSPORT_KINDS];
    uint32_t lane_count, clients;
    leg legs[];
};

/* A room on every interface is reached through loopback. */
static void set_url(lane *one)
{
    uint32_t port = 0;
    const char *address = one->carrier->address(one->server, &port);
    const char *hash = one->carrier->hash ? one->carrier->hash(one->server) : "";
    if (strcmp(address, "0.0.0.0") == 0)
        address = "127.0.0.1";
    else if (strcmp(address, "::") == 0)
        address = "::1";
    snprintf(one->url, URL_SIZE, strchr(address, ':') ? "%s://[%s]:%u%s%s" : "%s://%s:%u%s%s",
             one->carrier->name, address, port, *hash ? "#" : "", hash);
}

static bool open_real(lane *one, const options *chosen, uint32_t clients, pred_error *error)
{
    const carrier *real = one->carrier;
    if (!real->listen)
        return fail(error, "--transport %s was left out of this build.", real->name);
    if (chosen->connect) {
        snprintf(one->url, URL_SIZE, "%s", chosen->connect);
    } else {
        one->server = real->listen(chosen, chosen->port, error);
        if (!one->server)
            return false;
        set_url(one);
    }
    if (clients)
        one->clients =
            real->connect(chosen, chosen->connect ? chosen->connect : one->url, clients, error);
    return !clients || one->clients;
}

static bool open_lane(network *net, uint32_t index, const options *chosen, pred_error *error)
{
    lane *one = &net->lanes[index];
    const uint32_t clients = (net->clients + net->lane_count - 1 - index) / net->lane_count;
    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.conditions = chosen->link;
    link.seed = chosen->seed;
    link.delivery = chosen->delivery;
    link.max_clients = clients ? clients : 1;
    if (one->carrier ? !open_real(one, chosen, clients, error)
                     : pred_sim_create(&link, &one->memory, error) != PRED_OK)
        return false;
    for (uint32_t number = 0; number < clients; number++) {
        const uint32_t client = number * net->lane_count + index;
        leg *own = &net->legs[client];
        *own = one->carrier ? (leg){.wraps = true} : (leg){one->memory, number, false};
        link.seed = chosen->seed * UINT16_MAX + client;
        if (own->wraps && pred_sim_wrap(&link, one->carrier->client(one->clients, number),
                                        &own->sim, error) != PRED_OK)
            return false;
    }
    return true;
}

network *network_create(const options *chosen, uint32_t clients, pred_error *error)
{
    network *net = calloc(1, sizeof *net + clients * sizeof(leg));
    if (!net) {
        fail(error, "Out of memory.");
        return NULL;
    }
    net->clients = clients;
    uint32_t kinds[TRANSPORT_KINDS] = {chosen->transport, TRANSPORT_QUIC};
    net->lane_count = chosen->also_quic ? 2 : 1;
    if (chosen->transport == TRANSPORT_MIXED) {
        memcpy(kinds, (uint32_t[]){TRANSPORT_WS, TRANSPORT_ENET, TRANSPORT_SIM}, sizeof kinds);
        net->lane_count = TRANSPORT_KINDS;
    }
    for (uint32_t i = 0; i < net->lane_count && i < TRANSPORT_KINDS; i++) {
        const uint32_t kind = kinds[i];
        net->lanes[i].carrier = kind == TRANSPORT_SIM ? NULL : &carriers[kind];
        if (!open_lane(net, i, chosen, error)) {
            network_destroy(net);
            return NULL;
        }
    }
    return net;
}

void network_destroy(network *net)
{
    if (!net)
        return;
    for (uint32_t i = 0; i < net->clients; i++)
        if (net->legs[i].wraps)
            pred_sim_destroy(net->legs[i].sim);
    for (const lane *one = net->lanes; one < net->lanes + net->lane_count; one++) {
        pred_sim_destroy(one->memory);
        if (one->clients)
            one->carrier->destroy(one->clients);
        if (one->server)
            one->carrier->destroy(one->server);
    }
    free(net);
}

uint32_t network_servers(network *net, pred_transport ends[TRANSPORT_KINDS])
{
    for (uint32_t i = 0; i < net->lane_count; i++) {
        const lane *one = &net->lanes[i];
        ends[i] = one->carrier ? one->carrier->server(one->server) : pred_sim_server(one->memory);
    }
    return net->lane_count;
}

pred_transport network_client(network *net, uint32_t client)
{
    return pred_sim_client(net->legs[client].sim, net->legs[client].number);
}

const char *network_url(const network *net, uint32_t kind)
{
    return kind < net->lane_count ? net->lanes[kind].url : "";
}

void network_pump(network *net, int64_t now_ns)
{
    for (uint32_t i = 0; i < net->clients; i++)
        if (net->legs[i].wraps)
            pred_sim_pump(net->legs[i].sim, now_ns);
}

bool network_set_link(network *net, uint32_t client, const pred_sim_conditions *link,
                      pred_error *error)
{
    for (uint32_t i = 0; i < net->clients; i++)
        if ((client == i || client == PRED_SIM_ALL_CLIENTS) &&
            pred_sim_set_conditions(net->legs[i].sim, net->legs[i].number, link, error) != PRED_OK)
            return false;
    return true;
}

void network_observe(network *net,
                     void (*observe)(uint32_t client, bool up, uint32_t size, int64_t delay_ns,
                                     void *user),
                     void *user)
{
    for (uint32_t i = 0; i < net->clients; i++)
        pred_sim_observe(net->legs[i].sim, observe, user);
}
