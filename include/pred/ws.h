/* The WebSocket transport, on libwebsockets: ordered, one binary message for each message. It is
 * the library libpredict-ws. Use all pred_ws handles of a process from one thread.
 *
 * A server's `send` gives PRED_ERROR_FULL while anything from before the last `flush` has yet to
 * leave the machine. A refused message is sent after all if `close` is the next call for its peer,
 * before any `flush`. */
#ifndef PRED_WS_H
#define PRED_WS_H

#include <pred/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The strings are needed only during the call that takes the config. */
typedef struct pred_ws_config {
    uint32_t size;
    uint32_t max_message_size; /* A peer that sends more is closed; 16,384. */
    /* For each peer, each way; 256 KiB. Past it, sending gives PRED_ERROR_FULL unless the system
     * takes some at once, and reading waits for `receive`. */
    uint32_t queue_bytes;
    float connect_timeout_s;  /* For the handshakes; 5. */
    pred_allocator allocator; /* For the queues. libwebsockets uses malloc. */

    /* For pred_ws_connect. */
    const char *ca_file; /* PEM certificates that wss trusts in place of the system's. */
    const char *proxy;   /* An HTTP proxy, as host:port. The environment's is never used. */

    /* For pred_ws_listen. */
    const char *address;          /* Numeric; "127.0.0.1". "0.0.0.0" or "::" is every interface. */
    const char *certificate_file; /* A PEM chain and */
    const char *key_file;         /* its key, to serve wss. */
    const char *files;            /* A folder to serve over HTTP on the same port. */
    uint32_t port;                /* 0, the default, is any free one. */
    uint32_t max_peers;           /* 20. Leave a few beyond the players, for who asks. */

    /* For pred_ws_connect: the ends to make, which share one context; 1. */
    uint32_t clients;
    uint32_t reserved;
} pred_ws_config;

typedef struct pred_ws pred_ws;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_ws_config_init(pred_ws_config *config, size_t size);

/* Binds a server. A null `config` is the defaults. `error` may be null. */
PRED_API pred_result pred_ws_listen(const pred_ws_config *config, pred_ws **ws, pred_error *error);

/* Makes client ends for ws://host[:port][/path] or wss://..., each of which connects when it is
 * opened. The name is looked up here, which may block, and never again. wss checks the certificate
 * and the name. A null `config` is the defaults. */
PRED_API pred_result pred_ws_connect(const pred_ws_config *config, const char *url, pred_ws **ws,
                                     pred_error *error);

/* Destroy the rooms and clients that use it first. */
PRED_API void pred_ws_destroy(pred_ws *ws);

/* An end, or all zeros if the handle has no such end. */
PRED_API pred_transport pred_ws_server(pred_ws *ws);
PRED_API pred_transport pred_ws_client(pred_ws *ws, uint32_t client);

/* What a server really bound, or what clients connect to. The address is numeric. */
PRED_API const char *pred_ws_address(const pred_ws *ws);
PRED_API uint32_t pred_ws_port(const pred_ws *ws);

/* Sleeps between updates until a packet arrives, or for `timeout_ms`, and says whether one did.
 * Packets that arrive meanwhile get an exact `waited_ns`. */
PRED_API bool pred_ws_wait(pred_ws *ws, uint32_t timeout_ms);

#ifdef __cplusplus
}
#endif

#endif
