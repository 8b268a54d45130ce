#include "net/quic/link.h"

#include <gnutls/crypto.h>
#include <stdio.h>

#define SILENCE (30 * NGTCP2_SECONDS) /* Longer than a room's timeout, so that its own decides. */
#define KEEP_ALIVE (SILENCE / 10)     /* One that is lost is not sent again. */
#define FIRST_ROUND_TRIP                                                                           \
    (100 * NGTCP2_MILLISECONDS) /* A lost handshake goes again after three.                        \
                                 */

/* An acknowledgement waits this long for a message to travel with, which halves the packets of a
 * game. The second is what the other side is told to expect, with a late frame on top. */
#define TIMER_SLACK (25 * NGTCP2_MILLISECONDS)
#define LONGEST_ACK_DELAY (60 * NGTCP2_MILLISECONDS)
enum { MOST_UNANSWERED = 6 }; /* Packets. A sender of more may be waiting for its window. */

/* A browser may throw away the datagrams that a page has not read when the connection closes. */
#define WEB_LINGER_NS (250 * (int64_t)PD_NET_NS_PER_MS)

/* After a silence this long, the next probe may be seconds away. It is brought forward by at most
 * the second, through no more than a few earlier timers. */
#define OUTAGE_NS (1000 * (int64_t)PD_NET_NS_PER_MS)
#define LONGEST_HASTE (SILENCE / 3)
enum { MOST_HASTENED_TIMERS = 4 };

static ngtcp2_tstamp quic_now(const pd_quic_link *link)
{
    return (ngtcp2_tstamp)pd_clock_ns() + link->haste;
}

/* --- Ending --- */

void pd_quic_link_attach(pd_quic_link *link, pd_peer *peer)
{
    link->peer = peer;
    *pd_quic_link_of(peer) = link;
}

static void leave_place(pd_quic_link *link)
{
    if (link->peer)
        *pd_quic_link_of(link->peer) = NULL;
    link->peer = NULL;
}

static void free_link(pd_quic_link *link, const char *reason)
{
    if (link->peer)
        pd_peer_ended(link->peer, reason);
    leave_place(link);
    pd_h3_release(&link->request);
    ngtcp2_conn_del(link->conn);
    if (link->session)
        gnutls_deinit(link->session);
    *link = (pd_quic_link){.quic = link->quic};
}

/* A packet on its way out. */
typedef struct outgoing {
    ngtcp2_path_storage storage;
    uint8_t bytes[PD_QUIC_PACKET_SIZE];
} outgoing;

static ngtcp2_path *start_packet(outgoing *packet)
{
    ngtcp2_path_storage_zero(&packet->storage);
    return &packet->storage.path;
}

static void send_packet(pd_quic_link *link, const outgoing *packet, ngtcp2_ssize size)
{
    if (size <= 0)
        return;
    link->unanswered = 0;
    link->quic->transmit(link, &packet->storage.path, packet->bytes, (uint32_t)size);
}

/* The notice is one packet. If it is lost, the other side finds out by the silence. */
static void send_close(pd_quic_link *link, const ngtcp2_ccerr *why)
{
    outgoing packet;
    send_packet(link, &packet,
                ngtcp2_conn_write_connection_close(link->conn, start_packet(&packet), NULL,
                                                   packet.bytes, sizeof packet.bytes, why,
                                                   quic_now(link)));
}

void pd_quic_link_end(pd_quic_link *link, const char *reason)
{
    ngtcp2_ccerr why = {0};
    ngtcp2_ccerr_set_application_error(&why, link->web ? PD_H3_NO_ERROR : 0,
                                       (const uint8_t *)reason, strlen(reason));
    send_close(link, &why);
    free_link(link, reason);
}

void pd_quic_link_close(pd_quic_link *link)
{
    leave_place(link);
    link->closing = true;
    link->deadline_ns = pd_clock_ns() + WEB_LINGER_NS;
    if (!link->web)
        pd_quic_link_end(link, "");
}

static void describe_fault(const pd_quic_link *link, int fault, char line[PD_REASON_SIZE])
{
    const ngtcp2_ccerr theirs = pd_quic_peers_error(link->conn);
    if (link->doubt)
        (void)snprintf(line, PD_REASON_SIZE, "the server's certificate was refused: %s",
                       link->doubt);
    else if (fault == NGTCP2_ERR_IDLE_CLOSE)
        (void)snprintf(line, PD_REASON_SIZE, "the peer was silent for too long");
    else if (theirs.error_code == NGTCP2_NO_VIABLE_PATH)
        (void)snprintf(line, PD_REASON_SIZE, "the client's new address did not answer");
    else if (fault != NGTCP2_ERR_DRAINING)
        (void)snprintf(line, PD_REASON_SIZE, "QUIC failed: %s", ngtcp2_strerror(fault));
    else if (theirs.reasonlen)
        (void)snprintf(line, PD_REASON_SIZE, "closed by the peer: %.*s", (int)theirs.reasonlen,
                       (const char *)theirs.reason);
    else
        (void)snprintf(line, PD_REASON_SIZE,
                       theirs.error_code ? "closed by the peer, with code %#x"
                                         : "closed by the peer",
                       (unsigned)theirs.error_code);
}

/* Ends the link if ngtcp2's result is a fault, or a callback has asked for that. */
static bool survives(pd_quic_link *link, ngtcp2_ssize result)
{
    if (result >= 0 && !link->ending)
        return true;
    if (result >= 0) {
        pd_quic_link_end(link, link->ending);
        return false;
    }
    const int fault = (int)result;
    char line[PD_REASON_SIZE];
    describe_fault(link, fault, line);
    ngtcp2_ccerr why = {0};
    if (fault == NGTCP2_ERR_CRYPTO)
        ngtcp2_ccerr_set_tls_alert(&why, ngtcp2_conn_get_tls_alert(link->conn), NULL, 0);
    else
        ngtcp2_ccerr_set_liberr(&why, fault, NULL, 0);
    if (fault != NGTCP2_ERR_DRAINING && fault != NGTCP2_ERR_IDLE_CLOSE &&
        fault != NGTCP2_ERR_DROP_CONN && fault != NGTCP2_ERR_RETRY)
        send_close(link, &why);
    free_link(link, line);
    return false;
}

/* --- What ngtcp2 reports --- */

/* Gives a server's link a place, or lets it wait for one, or ends it. */
static void seek_place(pd_quic_link *link, bool speaks)
{
    pd_hub *hub = &link->quic->hub;
    pd_peer *peer = pd_hub_give_place(hub, speaks);
    if (peer) {
        pd_quic_link_attach(link, peer);
        pd_peer_opened(peer);
    } else if (!pd_hub_has_place(hub)) {
        link->ending = PD_NO_PLACE;
    }
}

static void become_ready(pd_quic_link *link)
{
    link->ready = true;
    if (link->peer)
        pd_peer_opened(link->peer);
    else
        seek_place(link, false);
}

static pd_quic_outflow outflow_of(int64_t stream, nghttp3_vec bytes)
{
    return (pd_quic_outflow){stream, {bytes.base, bytes.len}};
}

static int on_handshake(ngtcp2_conn *conn, void *user)
{
    pd_quic_link *link = user;
    int64_t stream = 0;
    link->web = pd_tls_is_web(link->session);
    const ngtcp2_transport_params *theirs = ngtcp2_conn_get_remote_transport_params(conn);
    if (!theirs || !theirs->max_datagram_frame_size)
        link->ending = "QUIC datagrams are needed";
    else if (!link->web)
        become_ready(link);
    else if (ngtcp2_conn_open_uni_stream(conn, &stream, NULL) == 0)
        link->outflows[0] = outflow_of(stream, pd_h3_settings());
    else
        link->ending = "HTTP/3 needs a control stream";
    return 0;
}

static int on_stream_data(ngtcp2_conn *conn, uint32_t flags, int64_t stream, uint64_t offset,
                          const uint8_t *data, size_t size, void *user, void *stream_user)
{
    (void)conn, (void)offset, (void)stream_user;
    pd_quic_link *link = user;
    if (!link->web || stream != PD_H3_SESSION_STREAM)
        return 0;
    pd_h3_read(&link->request, data, size);
    if (link->request.verdict == PD_H3_REFUSED) {
        link->ending = "only WebTransport is served here";
    } else if (flags & NGTCP2_STREAM_DATA_FLAG_FIN) {
        link->ending = "closed by the peer";
    } else if (link->request.verdict == PD_H3_ACCEPTED && !link->ready && !link->ending) {
        link->outflows[1] = outflow_of(stream, pd_h3_acceptance());
        become_ready(link);
    }
    return 0;
}

static int on_stream_reset(ngtcp2_conn *conn, int64_t stream, uint64_t size, uint64_t code,
                           void *user, void *stream_user)
{
    (void)conn, (void)size, (void)code, (void)stream_user;
    if (stream == PD_H3_SESSION_STREAM)
        ((pd_quic_link *)user)->ending = "closed by the peer";
    return 0;
}

static int on_datagram(ngtcp2_conn *conn, uint32_t flags, const uint8_t *data, size_t size,
                       void *user)
{
    (void)conn, (void)flags;
    pd_quic_link *link = user;
    const size_t prefix = link->web ? 1 : 0;
    if (!link->ready || link->closing || link->ending || size < prefix ||
        (prefix && *data != PD_H3_DATAGRAM_PREFIX) ||
        size - prefix > link->quic->hub.plan.max_message_size)
        return 0;
    if (!link->peer)
        seek_place(link, true);
    if (link->peer)
        pd_peer_deliver(link->peer, prefix ? data + prefix : data, (uint32_t)(size - prefix));
    return 0;
}

static void fill_at_random(uint8_t *bytes, size_t size, const ngtcp2_rand_ctx *context)
{
    (void)context;
    gnutls_rnd(GNUTLS_RND_NONCE, bytes, size);
}

/* --- Starting --- */

pd_quic_recipe pd_quic_recipe_make(void)
{
    pd_quic_recipe recipe = {
        .callbacks = {
            .recv_crypto_data = ngtcp2_crypto_recv_crypto_data_cb,
            .encrypt = ngtcp2_crypto_encrypt_cb,
            .decrypt = ngtcp2_crypto_decrypt_cb,
            .hp_mask = ngtcp2_crypto_hp_mask_cb,
            .update_key = ngtcp2_crypto_update_key_cb,
            .delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb,
            .delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb,
            .get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb,
            .version_negotiation = ngtcp2_crypto_version_negotiation_cb,
            .rand = fill_at_random,
            .handshake_completed = on_handshake,
            .recv_stream_data = on_stream_data,
            .stream_reset = on_stream_reset,
            .recv_datagram = on_datagram,
        }};
    ngtcp2_settings *settings = &recipe.settings;
    ngtcp2_settings_default(settings);
    settings->initial_ts = (ngtcp2_tstamp)pd_clock_ns();
    settings->initial_rtt = FIRST_ROUND_TRIP;
    settings->handshake_timeout = UINT64_MAX; /* The hub has the deadline. */
    settings->max_tx_udp_payload_size = PD_QUIC_PACKET_SIZE;
    settings->no_pmtud = 1;
    settings->cc_algo = PD_QUIC_CONGESTION_CONTROL;
    ngtcp2_transport_params *params = &recipe.params;
    ngtcp2_transport_params_default(params);
    params->max_idle_timeout = SILENCE;
    params->max_ack_delay = LONGEST_ACK_DELAY;
    params->max_udp_payload_size = params->max_datagram_frame_size = PD_QUIC_RECEIVE_SIZE;
    return recipe;
}

static ngtcp2_conn *find_conn(ngtcp2_crypto_conn_ref *finder)
{
    return ((pd_quic_link *)finder->user_data)->conn;
}

static int verify_server(gnutls_session_t session)
{
    pd_quic_link *link = ((ngtcp2_crypto_conn_ref *)gnutls_session_get_ptr(session))->user_data;
    link->doubt = pd_tls_doubt(&link->quic->tls, session);
    return link->doubt ? GNUTLS_E_CERTIFICATE_ERROR : 0;
}

bool pd_quic_link_start(pd_quic_link *link)
{
    link->session = link->conn ? pd_tls_session(&link->quic->tls) : NULL;
    if (!link->session) {
        free_link(link, "QUIC is out of memory");
        return false;
    }
    link->finder = (ngtcp2_crypto_conn_ref){find_conn, link};
    link->deadline_ns = pd_hub_deadline(&link->quic->hub);
    gnutls_session_set_ptr(link->session, &link->finder);
    ngtcp2_conn_set_tls_native_handle(link->conn, link->session);
    if (!link->quic->tls.server) {
        gnutls_session_set_verify_function(link->session, verify_server);
        ngtcp2_conn_set_keep_alive_timeout(link->conn, KEEP_ALIVE);
    }
    return true;
}

/* --- Running. Nothing is paced here: a room spreads its state over its ticks. --- */

static pd_quic_outflow *next_outflow(pd_quic_link *link)
{
    for (uint32_t i = 0; i < PRED_COUNT(link->outflows); i++)
        if (link->outflows[i].left.len)
            return &link->outflows[i];
    return NULL;
}

void pd_quic_link_write(pd_quic_link *link)
{
    for (ngtcp2_ssize size = 1; size > 0;) {
        outgoing packet;
        pd_quic_outflow *flow = next_outflow(link);
        ngtcp2_ssize taken = 0;
        size = ngtcp2_conn_writev_stream(link->conn, start_packet(&packet), NULL, packet.bytes,
                                         sizeof packet.bytes, &taken, 0, flow ? flow->stream : -1,
                                         flow ? &flow->left : NULL, flow ? 1 : 0, quic_now(link));
        if (!survives(link, size))
            return;
        if (flow && taken > 0)
            flow->left = (ngtcp2_vec){flow->left.base + taken, flow->left.len - (size_t)taken};
        send_packet(link, &packet, size);
    }
}

/* The peer is back, but our window is full of what was lost, and the probes that would find that
 * out have backed off. So ngtcp2's clock skips to the next. */
static void hasten_probe(pd_quic_link *link)
{
    const ngtcp2_tstamp latest = quic_now(link) + LONGEST_HASTE;
    pd_quic_link_write(link);
    for (int i = 0; i < MOST_HASTENED_TIMERS && link->conn; i++) {
        const ngtcp2_tstamp due = ngtcp2_conn_get_expiry(link->conn), now = quic_now(link);
        if (due > latest)
            return;
        link->haste += due > now ? due - now : 0;
        link->unanswered = 1;
        if (survives(link, ngtcp2_conn_handle_expiry(link->conn, quic_now(link))))
            pd_quic_link_write(link);
        /* What a timer sends sooner than that is only an acknowledgement. */
        if (!link->unanswered && due > now + NGTCP2_DEFAULT_MAX_ACK_DELAY)
            return;
    }
}

void pd_quic_link_read(pd_quic_link *link, const pd_route *route, const uint8_t *packet,
                       uint32_t size)
{
    const ngtcp2_path path = pd_quic_path(route);
    const bool was_ready = link->ready;
    const int64_t silence_ns = pd_clock_ns() - link->heard_ns;
    link->heard_ns += silence_ns;
    if (!survives(link,
                  ngtcp2_conn_read_pkt(link->conn, &path, NULL, packet, size, quic_now(link))))
        return;
    if (silence_ns > OUTAGE_NS && link->withholds && !ngtcp2_conn_get_cwnd_left(link->conn))
        hasten_probe(link);
    else if (++link->unanswered >= MOST_UNANSWERED || !was_ready || next_outflow(link))
        pd_quic_link_write(link);
}

void pd_quic_link_run_timers(pd_quic_link *link, int64_t now_ns)
{
    if (!link->peer && now_ns >= link->deadline_ns)
        pd_quic_link_end(link, link->closing ? "" : "nothing was said within connect_timeout_s");
    else if (ngtcp2_conn_get_expiry(link->conn) <=
                 (ngtcp2_tstamp)now_ns + link->haste - TIMER_SLACK &&
             survives(link, ngtcp2_conn_handle_expiry(link->conn, quic_now(link))))
        pd_quic_link_write(link);
}

pred_result pd_quic_link_send(pd_quic_link *link, const void *data, uint32_t size)
{
    static const uint8_t prefix = PD_H3_DATAGRAM_PREFIX;
    ngtcp2_vec parts[2];
    size_t count = 0;
    if (link->web)
        parts[count++] = (ngtcp2_vec){(uint8_t *)&prefix, sizeof prefix};
    if (size)
        parts[count++] = (ngtcp2_vec){(uint8_t *)data, size};
    pd_quic_arm_probes(link->conn, link->quic->tls.server ? PD_QUIC_STREAM_BYTES : 0);
    /* What else is due may fill a packet first. */
    for (int taken = 0; !taken;) {
        outgoing packet;
        ngtcp2_ssize written = ngtcp2_conn_writev_datagram(
            link->conn, start_packet(&packet), NULL, packet.bytes, sizeof packet.bytes, &taken, 0,
            0, parts, count, quic_now(link));
        if (!survives(link, written))
            return PRED_OK; /* Its CLOSED packet will say. */
        link->withholds = !written;
        if (!written)
            return PRED_ERROR_FULL;
        send_packet(link, &packet, written);
    }
    return PRED_OK;
}
