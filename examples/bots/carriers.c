#include "carriers.h"

#include <pred/enet.h>
#include <pred/quic.h>
#include <pred/ws.h>

/* Beyond the players, so that one too many is told that the room is full. */
enum { SPARE_PEERS = 4 };

/* The calls that differ only in a transport's name. */
#define CARRIER_CALLS(name)                                                                        \
    static const char *name##_address(const void *handle, uint32_t *port)                          \
    {                                                                                              \
        *port = pred_##name##_port(handle);                                                        \
        return pred_##name##_address(handle);                                                      \
    }                                                                                              \
    static pred_transport name##_server(void *handle)                                              \
    {                                                                                              \
        return pred_##name##_server(handle);                                                       \
    }                                                                                              \
    static pred_transport name##_client(void *handle, uint32_t number)                             \
    {                                                                                              \
        return pred_##name##_client(handle, number);                                               \
    }                                                                                              \
    static void name##_destroy(void *handle)                                                       \
    {                                                                                              \
        pred_##name##_destroy(handle);                                                             \
    }

#define CARRIER(kind)                                                                              \
    .name = #kind, .listen = kind##_listen, .connect = kind##_connect, .address = kind##_address,  \
    .server = kind##_server, .client = kind##_client, .destroy = kind##_destroy

#ifdef WITH_WS
static void *ws_listen(const options *chosen, uint32_t port, pred_error *error)
{
    pred_ws_config config;
    pred_ws_config_init(&config, sizeof config);
    config.address = chosen->bind ? chosen->bind : config.address;
    config.port = port;
    config.max_peers = chosen->players + SPARE_PEERS;
    config.files = chosen->files;
    pred_ws *ws = NULL;
    pred_ws_listen(&config, &ws, error);
    return ws;
}

static void *ws_connect(const options *chosen, const char *url, uint32_t clients, pred_error *error)
{
    pred_ws_config config;
    pred_ws_config_init(&config, sizeof config);
    config.clients = clients;
    config.proxy = chosen->proxy;
    config.ca_file = chosen->authority;
    pred_ws *ws = NULL;
    pred_ws_connect(&config, url, &ws, error);
    return ws;
}

CARRIER_CALLS(ws)
#endif

#ifdef WITH_ENET
static void *enet_listen(const options *chosen, uint32_t port, pred_error *error)
{
    pred_enet_config config;
    pred_enet_config_init(&config, sizeof config);
    config.address = chosen->bind ? chosen->bind : config.address;
    config.port = port;
    config.max_peers = chosen->players + SPARE_PEERS;
    pred_enet *enet = NULL;
    pred_enet_listen(&config, &enet, error);
    return enet;
}

static void *enet_connect(const options *chosen, const char *url, uint32_t clients,
                          pred_error *error)
{
    (void)chosen;
    pred_enet_config config;
    pred_enet_config_init(&config, sizeof config);
    config.clients = clients;
    pred_enet *enet = NULL;
    pred_enet_connect(&config, url, &enet, error);
    return enet;
}

CARRIER_CALLS(enet)
#endif

#ifdef WITH_QUIC
static void *quic_listen(const options *chosen, uint32_t port, pred_error *error)
{
    pred_quic_config config;
    pred_quic_config_init(&config, sizeof config);
    config.address = chosen->bind ? chosen->bind : config.address;
    config.port = port;
    config.max_peers = chosen->players + SPARE_PEERS;
    config.certificate_file = chosen->certificate;
    config.key_file = chosen->key;
    pred_quic *quic = NULL;
    pred_quic_listen(&config, &quic, error);
    return quic;
}

static void *quic_connect(const options *chosen, const char *url, uint32_t clients,
                          pred_error *error)
{
    pred_quic_config config;
    pred_quic_config_init(&config, sizeof config);
    config.clients = clients;
    config.ca_file = chosen->authority;
    pred_quic *quic = NULL;
    pred_quic_connect(&config, url, &quic, error);
    return quic;
}

static const char *quic_hash(const void *handle)
{
    return pred_quic_hash(handle);
}

CARRIER_CALLS(quic)
#endif

const carrier carriers[TRANSPORT_SIM] = {
#ifdef WITH_QUIC
    [TRANSPORT_QUIC] = {CARRIER(quic), .hash = quic_hash},
#else
    [TRANSPORT_QUIC] = {.name = "quic"},
#endif
#ifdef WITH_WS
    [TRANSPORT_WS] = {CARRIER(ws)},
#else
    [TRANSPORT_WS] = {.name = "ws"},
#endif
#ifdef WITH_ENET
    [TRANSPORT_ENET] = {CARRIER(enet)},
#else
    [TRANSPORT_ENET] = {.name = "enet"},
#endif
};
