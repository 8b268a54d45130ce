/* The WebSocket transport's state. */
#ifndef PD_WS_H
#define PD_WS_H

#include "net/common/hub.h"
#include "net/common/url.h"

#include <pred/ws.h>

#include <libwebsockets.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

enum {
    PD_WS_READ_SIZE = 16384
}; /* Bytes that one service reads from a peer: what TLS sends at once. */

/* A peer's `own`. A closed peer keeps its connection until its outbox is written. */
typedef struct pd_ws_socket {
    struct lws *wsi;
    pd_bytes outbox; /* Each message follows its 32-bit size. */
    /* The last message of this update, in the same form, if it was refused. A goodbye cannot be
     * told from any other message until `close` follows it, and then it is sent after all. */
    pd_bytes refused;
    bool established, paused;
    uint32_t burst;      /* Messages that this update has had taken. */
    uint32_t address;    /* The one of the handle's that a client tries. */
    uint32_t tries_left; /* Other addresses to try if that one fails. */
    bool retry;          /* It failed, and the next read tries another. */
    uint32_t partial_size;
    uint8_t partial[]; /* The fragments of a message so far, then the two queues' bytes. */
} pd_ws_socket;

struct pred_ws {
    pd_hub hub;
    struct lws_context *context;
    struct lws_vhost *vhost;
    struct lws_protocols protocols[2];
    SSL_CTX *tls; /* Null for ws. */
    lws_sorted_usec_list_t alarm;
    uint8_t *frame; /* LWS_PRE bytes and a message: writing masks it in place. */
    bool active;    /* The last service did something, so there may be more. */

    pd_addresses addresses; /* A server's own, or those that a client tries in turn. */
    pd_address_text address_text;

    /* A client's. */
    pd_url url;
    bool proxied;

    /* A server's. */
    pd_descriptor listener;
    struct lws_http_mount mount;
    char files[PD_PATH_SIZE];
    uint32_t accepted_count, most_accepted;
    struct lws *accepted[]; /* Every connection that it has, the oldest first. */
};

static inline pred_ws *pd_ws_of(const pd_peer *peer)
{
    return (pred_ws *)peer->hub;
}

/* libwebsockets counts in whole seconds. */
static inline int pd_ws_timeout_s(const pd_hub *hub)
{
    return (int)hub->plan.connect_timeout_s + 1;
}

/* The most that one service can add to an inbox: it may end a message, and go on with empty ones
 * of two bytes each. */
static inline uint32_t pd_ws_read_room(uint32_t max_message_size)
{
    return max_message_size + (1 + PD_WS_READ_SIZE / 2) * PD_INBOX_OVERHEAD;
}

/* ws.c */

/* Checks the config into `settled`, and makes a handle that has no context yet. */
pred_result pd_ws_create(const pred_ws_config *config, bool server, pred_ws_config *settled,
                         pred_ws **ws, pred_error *error);

/* Makes the context from `info`, which holds what is particular to a client or a server. */
pred_result pd_ws_start(pred_ws *ws, struct lws_context_creation_info *info, bool tls,
                        pred_error *error);

/* Destroys the handle unless `result` is PRED_OK, and gives `result`. */
pred_result pd_ws_finish(pred_ws **ws, pred_result result);

/* connection.c */

/* Null unless the connection has a place. */
pd_peer *pd_ws_peer_of(const struct lws *wsi);

extern const pd_driver pd_ws_driver;

int pd_ws_callback(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                   size_t size);

/* Lets go of the connection at once. */
void pd_ws_drop(pd_peer *peer);

/* backlog.c */

bool pd_ws_has_backlog(const pd_ws_socket *socket);

/* For a new connection. The system would otherwise hold megabytes for a peer that does not read. */
void pd_ws_bound_backlog(const pd_peer *peer);

/* client.c */

void pd_ws_dial(pd_peer *peer);
void pd_ws_dial_again(pd_peer *peer);

/* A connection could not be made. Another address is tried, if there is one. */
void pd_ws_dial_failed(pd_peer *peer, const char *reason);

void pd_ws_certificate_refused(pd_peer *peer, X509_STORE_CTX *check);

/* server.c */

/* Takes the connections that wait. */
void pd_ws_accept(pred_ws *ws);

/* For a request to upgrade: what its callback returns. */
int pd_ws_screen_upgrade(pred_ws *ws, struct lws *wsi, const char *protocol);

/* For a connection that is gone, whether or not it was accepted. */
void pd_ws_forget(pred_ws *ws, const struct lws *wsi);

#endif
