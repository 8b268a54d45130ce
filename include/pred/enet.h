/* The UDP transport, on ENet: datagrams over IPv4, with no encryption. It is the library
 * libpredict-enet. */
#ifndef PRED_ENET_H
#define PRED_ENET_H

#include <pred/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pred_enet_config {
    uint32_t size;
    uint32_t max_message_size; /* 1,200. At most 1,360, so that it is one datagram. */
    /* For each peer, each way; 128 KiB. Past it, sending gives PRED_ERROR_FULL and what arrives is
     * lost. */
    uint32_t queue_bytes;
    float connect_timeout_s;  /* 5. */
    pred_allocator allocator; /* For the queues. ENet uses malloc. */

    /* For pred_enet_listen. */
    const char *address; /* Numeric; "127.0.0.1". "0.0.0.0" is every interface. Not kept. */
    uint32_t port;       /* 0, the default, is any free one. */
    uint32_t max_peers;  /* 20. Leave a few beyond the players, for who asks. At most 4,095. */

    /* For pred_enet_connect: the ends to make, each with a socket of its own; 1. */
    uint32_t clients;
    uint32_t reserved;
} pred_enet_config;

typedef struct pred_enet pred_enet;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_enet_config_init(pred_enet_config *config, size_t size);

/* Binds a server. A null `config` is the defaults. `error` may be null. */
PRED_API pred_result pred_enet_listen(const pred_enet_config *config, pred_enet **enet,
                                      pred_error *error);

/* Makes client ends for enet://host:port, each of which connects when it is opened. The name is
 * looked up here, which may block, and never again. A null `config` is the defaults. */
PRED_API pred_result pred_enet_connect(const pred_enet_config *config, const char *url,
                                       pred_enet **enet, pred_error *error);

/* Destroy the rooms and clients that use it first. */
PRED_API void pred_enet_destroy(pred_enet *enet);

/* An end, or all zeros if the handle has no such end. */
PRED_API pred_transport pred_enet_server(pred_enet *enet);
PRED_API pred_transport pred_enet_client(pred_enet *enet, uint32_t client);

/* What a server really bound, or what clients connect to. The address is numeric. */
PRED_API const char *pred_enet_address(const pred_enet *enet);
PRED_API uint32_t pred_enet_port(const pred_enet *enet);

/* Sleeps between updates until a packet arrives, or for `timeout_ms`, and says whether one did.
 * Packets that arrive meanwhile get an exact `waited_ns`. */
PRED_API bool pred_enet_wait(pred_enet *enet, uint32_t timeout_ms);

#ifdef __cplusplus
}
#endif

#endif
