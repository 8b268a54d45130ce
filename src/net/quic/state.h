/* The QUIC transport's state.
 *
 * A *link* is one QUIC connection. A client's end has one for good. A server has more of them than
 * places: the rest are in their handshakes, wait for a place, or are closing.
 *
 * Each file calls only those after it: quic; server and client; link; tls and h3. */
#ifndef PD_QUIC_STATE_H
#define PD_QUIC_STATE_H

#include "net/common/hub.h"
#include "net/quic/h3.h"
#include "net/quic/tls.h"
#include "net/quic/versions.h"

enum {
    PD_QUIC_PACKET_SIZE =
        NGTCP2_MAX_UDP_PAYLOAD_SIZE, /* Bytes that we send: what any path takes. */
    PD_QUIC_RECEIVE_SIZE = 1500,     /* Bytes that a peer may send. */
    PD_QUIC_STREAM_BYTES =
        4096,            /* That a browser may send on streams before it has joined, and on each. */
    PD_QUIC_ID_SIZE = 8, /* Bytes by which a packet names a server's link. */
    PD_QUIC_FAMILIES = 2 /* IPv4 and IPv6. */
};

/* What is left to send on a stream of ours. */
typedef struct pd_quic_outflow {
    int64_t stream;
    ngtcp2_vec left;
} pd_quic_outflow;

typedef struct pd_quic_link {
    pred_quic *quic;
    ngtcp2_conn *conn; /* Null if the link is free. */
    gnutls_session_t session;
    ngtcp2_crypto_conn_ref finder; /* How the session finds `conn`. */
    pd_peer *peer;                 /* Null while it has no place. */
    int64_t deadline_ns;           /* When it ends if it has none. */
    int64_t heard_ns;
    ngtcp2_duration haste; /* How far ngtcp2's clock is ahead of the system's. */
    bool withholds;        /* The last message was refused. */
    uint32_t unanswered;   /* Packets read since one was sent. */
    bool ready;            /* The handshakes are over. */
    bool closing;          /* Its host is done with it. */
    const char *ending;    /* Why it must end, as soon as ngtcp2 returns. */
    const char *doubt;     /* Why the server's certificate was refused. */

    /* A server's. */
    ngtcp2_cid first_id; /* What the client calls it until it has heard from us. */
    bool web;
    pd_h3_request request;
    pd_quic_outflow outflows[2]; /* The settings, and the acceptance. */

    /* A client's: the one of the name's addresses that answered first, or null. */
    const pd_address *server;
} pd_quic_link;

struct pred_quic {
    pd_hub hub;
    pd_tls tls;
    pd_addresses addresses; /* A server's own, or those that clients try. */
    pd_address_text address_text;
    void (*transmit)(const pd_quic_link *link, const ngtcp2_path *path, const uint8_t *packet,
                     uint32_t size);
    int64_t sweep_ns; /* When the links' timers are next looked at. */
    pd_watch *watches;
    uint32_t watch_count, link_count;
    uint32_t families; /* The sockets of each client's end: one for each family of `addresses`. */

    /* A server's. */
    struct {
        uint64_t ids[2];
        uint8_t tokens[32];
    } secrets;
    int64_t handshakes_paid_ns; /* Until when the rate of new handshakes has been used up. */

    pd_quic_link links[];
};

static inline pred_quic *pd_quic_of(const pd_peer *peer)
{
    return (pred_quic *)peer->hub;
}

/* A peer's `own`. Null if it has no connection. */
static inline pd_quic_link **pd_quic_link_of(const pd_peer *peer)
{
    return peer->own;
}

static inline ngtcp2_path pd_quic_path(const pd_route *route)
{
    return (ngtcp2_path){
        .local = {(ngtcp2_sockaddr *)route->local.words, (ngtcp2_socklen)route->local.size},
        .remote = {(ngtcp2_sockaddr *)route->remote.words, (ngtcp2_socklen)route->remote.size}};
}

#endif
