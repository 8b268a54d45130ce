/* Connecting.
 *
 * The first packets go to all of the name's addresses at once, and the one that answers first gets
 * the rest. ngtcp2 is shown one route that never changes. Our sockets are tied to no interface, so
 * when this machine's address changes, packets just leave from the new one and the server follows.
 */
#include "net/quic/link.h"
#include "net/quic/sides.h"

#include <gnutls/crypto.h>

static pd_route shown_route(const pred_quic *quic)
{
    return (pd_route){quic->addresses.each[0], quic->addresses.each[0]};
}

static pd_watch *watch_for(const pd_quic_link *link, const pd_address *server)
{
    const pred_quic *quic = link->quic;
    return &quic->watches[(link - quic->links) * quic->families +
                          (quic->families > 1 && pd_address_is_ipv6(server))];
}

static void transmit_to_server(const pd_quic_link *link, const ngtcp2_path *path,
                               const uint8_t *packet, uint32_t size)
{
    (void)path;
    const pd_addresses *all = &link->quic->addresses;
    for (const pd_address *to = all->each; to < all->each + all->count; to++)
        if (!link->server || link->server == to)
            pd_datagram_send(watch_for(link, to)->socket, &(pd_route){.remote = *to}, packet, size);
}

void pd_quic_hear_packet(pd_quic_link *link, const pd_address *from, const uint8_t *packet,
                         uint32_t size)
{
    const pd_addresses *all = &link->quic->addresses;
    for (uint32_t i = 0; link->conn && !link->server && i < all->count; i++)
        if (pd_addresses_match(from, &all->each[i]))
            link->server = &all->each[i];
    const pd_route route = shown_route(link->quic);
    if (link->server && pd_addresses_match(from, link->server))
        pd_quic_link_read(link, &route, packet, size);
}

/* A socket has one connection, so our own id is empty and no other is ever wanted. */
static int refuse_id(ngtcp2_conn *conn, ngtcp2_cid *id, uint8_t *token, size_t size, void *user)
{
    (void)conn, (void)id, (void)token, (void)size, (void)user;
    return NGTCP2_ERR_CALLBACK_FAILURE;
}

void pd_quic_dial(pd_peer *peer)
{
    pred_quic *quic = pd_quic_of(peer);
    pd_quic_link *link = &quic->links[peer - quic->hub.peers];
    PD_ASSERT(!link->conn);
    pd_quic_recipe recipe = pd_quic_recipe_make();
    recipe.callbacks.client_initial = ngtcp2_crypto_client_initial_cb;
    recipe.callbacks.recv_retry = ngtcp2_crypto_recv_retry_cb;
    recipe.callbacks.get_new_connection_id = refuse_id;

    const pd_route route = shown_route(quic);
    const ngtcp2_path path = pd_quic_path(&route);
    ngtcp2_cid servers_id = {.datalen = NGTCP2_MAX_CIDLEN};
    pd_quic_link_attach(link, peer);
    if (gnutls_rnd(GNUTLS_RND_NONCE, servers_id.data, servers_id.datalen) ||
        ngtcp2_conn_client_new(&link->conn, &servers_id, &(ngtcp2_cid){0}, &path,
                               NGTCP2_PROTO_VER_V1, &recipe.callbacks, &recipe.settings,
                               &recipe.params, NULL, link))
        link->conn = NULL;
    if (pd_quic_link_start(link))
        pd_quic_link_write(link);
}

static pd_address any_address_like(const pd_address *address, uint32_t port)
{
    pd_address any = {0};
    pd_address_parse(&any, pd_address_is_ipv6(address) ? "::" : "0.0.0.0", port);
    return any;
}

static pred_result open_socket(const pd_address *server, pd_descriptor *socket, pred_error *error)
{
    pd_address any = any_address_like(server, 0);
    return pd_socket_open(PD_UDP_CLIENT, &any, socket, error);
}

/* Leaves out the addresses of a family that this machine lacks. */
static pred_result keep_usable_addresses(pred_quic *quic, pred_error *error)
{
    pd_addresses *all = &quic->addresses;
    bool has[PD_QUIC_FAMILIES] = {false};
    uint32_t kept = 0;
    for (const pd_address *to = all->each; to < all->each + all->count; to++) {
        const pd_address any = any_address_like(to, pd_address_port(to));
        pd_descriptor trial;
        if (pd_addresses_match(to, &any))
            return pd_fail(error, PRED_ERROR_SETTING,
                           "url must name the server's host, not every interface");
        if (open_socket(to, &trial, error) == PRED_OK) {
            has[pd_address_is_ipv6(to)] = true;
            all->each[kept++] = *to;
        }
        pd_socket_close(trial);
    }
    all->count = kept;
    quic->families = has[0] && has[1] ? PD_QUIC_FAMILIES : 1;
    quic->watch_count = quic->link_count * quic->families;
    return kept ? PRED_OK : PRED_ERROR_TRANSPORT;
}

static pred_result open_sockets(const pd_quic_link *link, pred_error *error)
{
    const pd_addresses *all = &link->quic->addresses;
    for (const pd_address *to = all->each; to < all->each + all->count; to++) {
        pd_descriptor *socket = &watch_for(link, to)->socket;
        if (*socket == PD_NO_DESCRIPTOR && open_socket(to, socket, error))
            return PRED_ERROR_TRANSPORT;
    }
    return PRED_OK;
}

pred_result pd_quic_start_clients(pred_quic *quic, const pred_quic_config *config, const char *url,
                                  pred_error *error)
{
    pd_url parsed;
    quic->transmit = transmit_to_server;
    if (pd_url_parse_quic(&parsed, url, "url", error))
        return PRED_ERROR_SETTING;
    pred_result result = pd_tls_trust(&quic->tls, &parsed, config->ca_file, error);
    if (!result)
        result = pd_addresses_look_up(&quic->addresses, parsed.host, parsed.port, error);
    if (!result)
        result = keep_usable_addresses(quic, error);
    for (uint32_t i = 0; !result && i < quic->link_count; i++)
        result = open_sockets(&quic->links[i], error);
    return result;
}
