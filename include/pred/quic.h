/* The QUIC transport, on ngtcp2 and GnuTLS: encrypted datagrams over IPv4 and IPv6, which survive a
 * change of the client's address. A server takes browsers' WebTransport on the same port. It is the
 * library libpredict-quic.
 *
 * `send` puts a message on the network at once. If congestion control withholds it, the result is
 * PRED_ERROR_FULL and it is not kept. */
#ifndef PRED_QUIC_H
#define PRED_QUIC_H

#include <pred/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The strings are needed only during the call that takes the config. */
typedef struct pred_quic_config {
    uint32_t size;
    uint32_t max_message_size; /* 1,150, which is the most that fits a packet on any path. */
    uint32_t queue_bytes;      /* For each peer; 128 KiB. What arrives past it is lost. */
    float connect_timeout_s;   /* For the handshake; 5. */
    pred_allocator allocator;  /* For the queues. ngtcp2 and GnuTLS use malloc. */

    /* For pred_quic_connect: PEM certificates to trust in place of the system's. */
    const char *ca_file;

    /* For pred_quic_listen. */
    const char *address; /* Numeric; "127.0.0.1". "::" is every interface, IPv4 too. */
    /* A PEM chain and its key. With neither, the server makes a certificate of its own, which
     * clients know by pred_quic_hash. Browsers accept that one for 13 days. */
    const char *certificate_file;
    const char *key_file;
    uint32_t port;      /* 0, the default, is any free one. */
    uint32_t max_peers; /* 20. Leave a few beyond the players, for who asks. At most 32,768. */

    /* For pred_quic_connect: the ends to make, each with sockets of its own; 1. */
    uint32_t clients;
    uint32_t reserved;
} pred_quic_config;

typedef struct pred_quic pred_quic;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_quic_config_init(pred_quic_config *config, size_t size);

/* Binds a server. A null `config` is the defaults. `error` may be null. */
PRED_API pred_result pred_quic_listen(const pred_quic_config *config, pred_quic **quic,
                                      pred_error *error);

/* Makes client ends for quic://host:port, each of which connects when it is opened. The server must
 * have a certificate for that host from a trusted authority; or, for quic://host:port#hash, the one
 * with that hash. The name is looked up here, which may block, and never again. A null `config` is
 * the defaults. */
PRED_API pred_result pred_quic_connect(const pred_quic_config *config, const char *url,
                                       pred_quic **quic, pred_error *error);

/* Destroy the rooms and clients that use it first. */
PRED_API void pred_quic_destroy(pred_quic *quic);

/* An end, or all zeros if the handle has no such end. */
PRED_API pred_transport pred_quic_server(pred_quic *quic);
PRED_API pred_transport pred_quic_client(pred_quic *quic, uint32_t client);

/* What a server really bound, or the first that clients try. The address is numeric. */
PRED_API const char *pred_quic_address(const pred_quic *quic);
PRED_API uint32_t pred_quic_port(const pred_quic *quic);

/* The SHA-256 of a server's certificate in 64 hexadecimal digits, for the end of its URL. It is no
 * secret, but must reach players by a way that they trust. Empty for clients. */
PRED_API const char *pred_quic_hash(const pred_quic *quic);

/* Sleeps between updates until a packet arrives, or for `timeout_ms`, and says whether one did.
 * Packets that arrive meanwhile get an exact `waited_ns`. */
PRED_API bool pred_quic_wait(pred_quic *quic, uint32_t timeout_ms);

#ifdef __cplusplus
}
#endif

#endif
