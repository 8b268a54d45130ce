/* A client's transport in a browser. It joins a pred_quic server by WebTransport, or a pred_ws one
 * by WebSocket, and is the library libpredict-browser. Link with -lwebsocket.js. Packets arrive
 * only while the browser's event loop runs, so update from a frame callback and never from a loop
 * of your own. */
#ifndef PRED_BROWSER_H
#define PRED_BROWSER_H

#include <pred/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pred_browser_config {
    uint32_t size;
    uint32_t max_message_size; /* 16,384; with `quic_url`, at most 1,150. */
    /* Each way; 1 MiB. Past it, sending gives PRED_ERROR_FULL. A browser cannot stop reading, so
     * more than this waiting for `receive`, as in a hidden tab, closes a WebSocket. */
    uint32_t queue_bytes;
    float connect_timeout_s; /* 5. */
    pred_allocator allocator;
    /* The same room's quic://host:port, with #hash unless its certificate is from an authority that
     * browsers trust. Each connection tries this first, for half of `connect_timeout_s`. Not kept.
     */
    const char *quic_url;
} pred_browser_config;

typedef struct pred_browser pred_browser;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_browser_config_init(pred_browser_config *config, size_t size);

/* Makes a client's end for ws://host[:port][/path] or wss://..., which connects when it is opened.
 * A null `config` is the defaults. `error` may be null. */
PRED_API pred_result pred_browser_connect(const pred_browser_config *config, const char *url,
                                          pred_browser **browser, pred_error *error);

/* Destroy the client that uses it first. */
PRED_API void pred_browser_destroy(pred_browser *browser);

PRED_API pred_transport pred_browser_client(pred_browser *browser);

/* What the latest connection uses: "WebTransport" or "WebSocket", and after a fallback a colon and
 * the reason. Empty before the first. */
PRED_API const char *pred_browser_carrier(const pred_browser *browser);

#ifdef __cplusplus
}
#endif

#endif
