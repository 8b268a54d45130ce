/* Listening: which link a packet is for, and who gets a new one. */
#include "base/maths.h"
#include "base/siphash.h"
#include "net/quic/link.h"
#include "net/quic/sides.h"

#include <gnutls/crypto.h>

enum {
    LINK_NUMBER_BITS = 16, /* Of an id. The rest are random. */
    ONE_WAY_STREAMS = 8,   /* HTTP/3's three, and some of unknown kinds. */
    /* Each handshake takes a few tenths of a millisecond from the players, so a flood is held to
     * 500 a second after the first 256. */
    HANDSHAKE_INTERVAL_NS = 2 * PD_NET_NS_PER_MS,
    HANDSHAKE_BURST = 256,
    LONG_HEADER = 0x80 /* A bit of the first byte. */
};

#define RETRY_TOKEN_LIFE (10 * NGTCP2_SECONDS)

/* Hides a link's number in an id, so that an onlooker cannot tell two ids of one client. Doing it
 * twice undoes it. */
static uint64_t mask_link_number(const pred_quic *quic, uint64_t id)
{
    const uint64_t random = id >> LINK_NUMBER_BITS;
    return id ^ (uint16_t)pd_siphash(quic->secrets.ids, &random, 1);
}

static bool make_id(const pd_quic_link *link, ngtcp2_cid *id)
{
    uint64_t word = 0;
    if (gnutls_rnd(GNUTLS_RND_NONCE, &word, sizeof word))
        return false;
    word = mask_link_number(link->quic,
                            word << LINK_NUMBER_BITS | (uint64_t)(link - link->quic->links));
    ngtcp2_cid_init(id, (const uint8_t *)&word, PD_QUIC_ID_SIZE);
    return true;
}

/* We send no stateless resets, so their token is any that cannot be guessed. */
static int on_id_wanted(ngtcp2_conn *conn, ngtcp2_cid *id, uint8_t *token, size_t size, void *user)
{
    (void)conn, (void)size;
    return make_id(user, id) &&
                   !gnutls_rnd(GNUTLS_RND_RANDOM, token, NGTCP2_STATELESS_RESET_TOKENLEN)
               ? 0
               : NGTCP2_ERR_CALLBACK_FAILURE;
}

/* It may be the wrong one for a stray packet, which ngtcp2 then cannot decrypt. */
static pd_quic_link *link_by_id(pred_quic *quic, const ngtcp2_version_cid *named)
{
    uint64_t id = 0;
    if (named->dcidlen != PD_QUIC_ID_SIZE)
        return NULL;
    memcpy(&id, named->dcid, sizeof id);
    const uint16_t number = (uint16_t)mask_link_number(quic, id);
    return number < quic->link_count && quic->links[number].conn ? &quic->links[number] : NULL;
}

static pd_quic_link *link_by_first_id(pred_quic *quic, const ngtcp2_cid *id)
{
    for (pd_quic_link *link = quic->links; link < quic->links + quic->link_count; link++)
        if (link->conn && ngtcp2_cid_eq(&link->first_id, id))
            return link;
    return NULL;
}

/* A free one, or else that which is nearest its deadline of those with no place. */
static pd_quic_link *claim_link(pred_quic *quic)
{
    pd_quic_link *oldest = NULL;
    for (pd_quic_link *link = quic->links; link < quic->links + quic->link_count; link++) {
        if (!link->conn)
            return link;
        if (!link->peer && (!oldest || link->deadline_ns < oldest->deadline_ns))
            oldest = link;
    }
    PD_ASSERT(oldest); /* There are more links than places. */
    if (oldest)
        pd_quic_link_end(oldest, "the server is busy");
    return oldest;
}

static void send_reply(const pred_quic *quic, const pd_route *route, const uint8_t *packet,
                       ngtcp2_ssize size)
{
    if (size > 0)
        pd_datagram_send(quic->watches->socket, route, packet, (uint32_t)size);
}

static void transmit_to_client(const pd_quic_link *link, const ngtcp2_path *path,
                               const uint8_t *packet, uint32_t size)
{
    pd_route route = {.local.size = (uint32_t)path->local.addrlen,
                      .remote.size = (uint32_t)path->remote.addrlen};
    memcpy(route.local.words, path->local.addr, route.local.size);
    memcpy(route.remote.words, path->remote.addr, route.remote.size);
    send_reply(link->quic, &route, packet, size);
}

static void offer_version(const pred_quic *quic, const pd_route *route,
                          const ngtcp2_version_cid *named)
{
    const uint32_t version = NGTCP2_PROTO_VER_V1;
    uint8_t packet[PD_QUIC_PACKET_SIZE];
    send_reply(quic, route, packet,
               ngtcp2_pkt_write_version_negotiation(packet, sizeof packet, 0, named->scid,
                                                    named->scidlen, named->dcid, named->dcidlen,
                                                    &version, 1));
}

/* Has the client prove its address, and keeps nothing. The id that it is to use is longer than a
 * link's, so that it is taken for none. */
static void send_retry(const pred_quic *quic, const pd_route *route, const ngtcp2_pkt_hd *first)
{
    const ngtcp2_path path = pd_quic_path(route);
    uint8_t token[NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN], packet[PD_QUIC_PACKET_SIZE];
    ngtcp2_cid id = {.datalen = PD_QUIC_ID_SIZE + 1};
    if (gnutls_rnd(GNUTLS_RND_NONCE, id.data, id.datalen))
        return;
    const ngtcp2_ssize size = ngtcp2_crypto_generate_retry_token(
        token, quic->secrets.tokens, sizeof quic->secrets.tokens, first->version, path.remote.addr,
        path.remote.addrlen, &id, &first->dcid, (ngtcp2_tstamp)pd_clock_ns());
    if (size > 0)
        send_reply(quic, route, packet,
                   ngtcp2_crypto_write_retry(packet, sizeof packet, first->version, &first->scid,
                                             &id, &first->dcid, token, (size_t)size));
}

static void turn_away(const pred_quic *quic, const pd_route *route, const ngtcp2_pkt_hd *first,
                      uint64_t code, const char *reason)
{
    uint8_t packet[PD_QUIC_PACKET_SIZE];
    send_reply(quic, route, packet,
               ngtcp2_crypto_write_connection_close(packet, sizeof packet, first->version,
                                                    &first->scid, &first->dcid, code,
                                                    (const uint8_t *)reason, strlen(reason)));
}

static bool pay_for_handshake(pred_quic *quic)
{
    const int64_t now_ns = pd_clock_ns();
    const int64_t paid_ns = PD_MAX(quic->handshakes_paid_ns, now_ns) + HANDSHAKE_INTERVAL_NS;
    if (paid_ns - now_ns > (int64_t)HANDSHAKE_BURST * HANDSHAKE_INTERVAL_NS)
        return false;
    quic->handshakes_paid_ns = paid_ns;
    return true;
}

static pd_quic_link *open_link(pred_quic *quic, const pd_route *route, const ngtcp2_pkt_hd *first,
                               const ngtcp2_cid *original_id)
{
    pd_quic_recipe recipe = pd_quic_recipe_make();
    recipe.callbacks.recv_client_initial = ngtcp2_crypto_recv_client_initial_cb;
    recipe.callbacks.get_new_connection_id = on_id_wanted;
    ngtcp2_transport_params *params = &recipe.params;
    params->initial_max_streams_bidi = 1;
    params->initial_max_streams_uni = ONE_WAY_STREAMS;
    params->initial_max_stream_data_bidi_remote = params->initial_max_stream_data_uni =
        params->initial_max_data = PD_QUIC_STREAM_BYTES;
    params->original_dcid = *original_id;
    params->retry_scid = first->dcid;
    pd_quic_note_retry(&recipe.settings, params, pd_quic_token_of(first));

    const ngtcp2_path path = pd_quic_path(route);
    pd_quic_link *link = claim_link(quic);
    ngtcp2_cid id;
    if (!link || !make_id(link, &id))
        return NULL;
    link->first_id = first->dcid;
    if (ngtcp2_conn_server_new(&link->conn, &first->scid, &id, &path, first->version,
                               &recipe.callbacks, &recipe.settings, params, NULL, link))
        link->conn = NULL;
    return pd_quic_link_start(link) ? link : NULL;
}

/* The link for a client's first packets, or null if it gets none yet. */
static pd_quic_link *greet(pred_quic *quic, const pd_route *route, const ngtcp2_pkt_hd *first)
{
    const ngtcp2_path path = pd_quic_path(route);
    const ngtcp2_vec token = pd_quic_token_of(first);
    ngtcp2_cid original_id;
    if (!token.len || *token.base != NGTCP2_CRYPTO_TOKEN_MAGIC_RETRY) {
        send_retry(quic, route, first);
        return NULL;
    }
    if (ngtcp2_crypto_verify_retry_token(&original_id, token.base, token.len, quic->secrets.tokens,
                                         sizeof quic->secrets.tokens, first->version,
                                         path.remote.addr, path.remote.addrlen, &first->dcid,
                                         RETRY_TOKEN_LIFE, (ngtcp2_tstamp)pd_clock_ns())) {
        turn_away(quic, route, first, NGTCP2_INVALID_TOKEN, "the address was not proved");
        return NULL;
    }
    pd_quic_link *link = link_by_first_id(quic, &first->dcid);
    if (link)
        return link;
    if (pd_hub_has_place(&quic->hub))
        return pay_for_handshake(quic) ? open_link(quic, route, first, &original_id) : NULL;
    turn_away(quic, route, first, NGTCP2_CONNECTION_REFUSED, PD_NO_PLACE);
    return NULL;
}

void pd_quic_serve_packet(pred_quic *quic, const pd_route *route, const uint8_t *packet,
                          uint32_t size)
{
    ngtcp2_version_cid named;
    int fault = ngtcp2_pkt_decode_version_cid(&named, packet, size, PD_QUIC_ID_SIZE);
    if (fault && fault != NGTCP2_ERR_VERSION_NEGOTIATION)
        return;
    const bool opening = *packet & LONG_HEADER;
    if (fault || (opening && named.version != NGTCP2_PROTO_VER_V1)) {
        if (named.version && size >= PD_QUIC_PACKET_SIZE) /* No reply is longer than its cause. */
            offer_version(quic, route, &named);
        return;
    }
    /* A client picks its very first id itself, so that may look like any link's. */
    pd_quic_link *link = link_by_id(quic, &named);
    ngtcp2_pkt_hd first;
    if (opening && ngtcp2_accept(&first, packet, size) == 0 &&
        !(link && pd_quic_token_of(&first).len))
        link = greet(quic, route, &first);
    if (link)
        pd_quic_link_read(link, route, packet, size);
}

pred_result pd_quic_start_server(pred_quic *quic, const pred_quic_config *config, pred_error *error)
{
    PD_ASSERT(quic->link_count <= 1U << LINK_NUMBER_BITS);
    pd_address *own = quic->addresses.each;
    quic->transmit = transmit_to_client;
    if (pd_net_own_address(own, config->address, config->port, error))
        return PRED_ERROR_SETTING;
    if (!pd_system_entropy(&quic->secrets, sizeof quic->secrets))
        return pd_fail(error, PRED_ERROR_TRANSPORT, "the system has no random bytes");
    pred_result result = pd_tls_serve(&quic->tls, config, error);
    return result ? result : pd_socket_open(PD_UDP_SERVER, own, &quic->watches->socket, error);
}
