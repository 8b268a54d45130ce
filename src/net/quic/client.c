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
    return &quic->watches[(link - quic->links) * PD_QUIC_FAMILIES + pd_address_is_ipv6(server)];
}

static void transmit_to_server(const pd_quic_link *link, const ngtcp2_path *path,
                               const uint8_t *packet, uint32_t size)
{
    (void)path;
    const pd_addresses *all = &link->quic->addresses;
    for (const pd_address *to = all->each; to < all->each + all->count; to++)
        if ((!link->server || link->server == to) &&
            watch_for(link, to)->socket != PD_NO_DESCRIPTOR)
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

/* One family is enough: the machine may lack the other. */
static pred_result open_sockets(const pd_quic_link *link, pred_error *error)
{
    const pd_addresses *all = &link->quic->addresses;
    bool opened = false;
    for (const pd_address *to = all->each; to < all->each + all->count; to++) {
        pd_descriptor *socket = &watch_for(link, to)->socket;
        pd_address any;
        if (*socket == PD_NO_DESCRIPTOR &&
            pd_address_parse(&any, pd_address_is_ipv6(to) ? "::" : "0.0.0.0", 0))
            opened |= pd_socket_open(PD_UDP_CLIENT, &any, socket, error) == PRED_OK;
    }
    return opened ? PRED_OK : PRED_ERROR_TRANSPORT;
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
    for (uint32_t i = 0; !result && i < quic->link_count; i++)
        result = open_sockets(&quic->links[i], error);
    return result;
}
