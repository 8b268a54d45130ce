/* Finding a server, trusting it and connecting to it. */
#include "net/ws/ws.h"

#include <stdio.h>

void pd_ws_dial_again(pd_peer *peer)
{
    pred_ws *ws = pd_ws_of(peer);
    pd_ws_socket *socket = peer->own;
    socket->retry = false;
    const pd_address_text number =
        pd_address_show(&ws->addresses.each[socket->address % ws->addresses.count]);
    const struct lws_client_connect_info info = {
        .context = ws->context,
        .vhost = ws->vhost,
        /* A number, so that nothing is looked up. A proxy is given the name. */
        .address = ws->proxied ? ws->url.host : number.text,
        .port = ws->url.port,
        .host = ws->url.authority,
        .path = ws->url.path,
        .alpn = "http/1.1",
        /* A redirect could block on a name, or lead from wss to ws. */
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (ws->tls ? LCCSCF_USE_SSL : 0),
        .opaque_user_data = peer,
    };
    socket->wsi = lws_client_connect_via_info(&info);
    if (!socket->wsi)
        pd_ws_dial_failed(peer, NULL);
}

void pd_ws_dial(pd_peer *peer)
{
    pd_ws_socket *socket = peer->own;
    pd_ws_drop(peer);
    socket->tries_left = pd_ws_of(peer)->proxied ? 0 : pd_ws_of(peer)->addresses.count - 1;
    pd_ws_dial_again(peer);
}

void pd_ws_dial_failed(pd_peer *peer, const char *reason)
{
    pd_ws_socket *socket = peer->own;
    if (socket->tries_left > 0 && !peer->ended) {
        socket->tries_left--;
        socket->address++;
        socket->retry = true;
        return;
    }
    char line[PD_REASON_SIZE];
    (void)snprintf(line, sizeof line, "could not connect to %.60s%s%.40s",
                   pd_ws_of(peer)->url.authority, reason ? ": " : "", reason ? reason : "");
    pd_peer_ended(peer, line);
}

void pd_ws_certificate_refused(pd_peer *peer, X509_STORE_CTX *check)
{
    char line[PD_REASON_SIZE];
    (void)snprintf(line, sizeof line, "the server's certificate was refused: %s",
                   X509_verify_cert_error_string(X509_STORE_CTX_get_error(check)));
    pd_peer_ended(peer, line);
}

/* libwebsockets connects directly if it misreads the proxy. From 4.4 on, or built without IPv6, it
 * misreads every IPv6 address. */
#if defined(LWS_WITH_IPV6) && LWS_LIBRARY_VERSION_NUMBER < 4004000
enum { PROXY_MAY_BE_IPV6 = true };
#else
enum { PROXY_MAY_BE_IPV6 = false };
#endif

/* Puts first the address to use, and writes it as libwebsockets reads it. */
static pred_result choose_proxy(pd_addresses *found, char *text, size_t size, pred_error *error)
{
    for (uint32_t i = 1; i < found->count && pd_address_is_ipv6(found->each); i++)
        found->each[0] = found->each[i];
    const bool ipv6 = pd_address_is_ipv6(found->each);
    (void)snprintf(text, size, ipv6 ? "[%s]" : "%s", pd_address_show(found->each).text);
    return ipv6 && !PROXY_MAY_BE_IPV6 ? pd_fail(error, PRED_ERROR_SETTING,
                                                "proxy: this libwebsockets needs an IPv4 address")
                                      : PRED_OK;
}

/* libwebsockets' own TLS context would pass over a bad file, and also trust the folder ../share. */
static pred_result load_trust(pred_ws *ws, const char *ca_file, pred_error *error)
{
    ws->tls = SSL_CTX_new(TLS_client_method());
    if (ws->tls && SSL_CTX_set_min_proto_version(ws->tls, TLS1_2_VERSION) &&
        (ca_file ? SSL_CTX_load_verify_locations(ws->tls, ca_file, NULL)
                 : SSL_CTX_set_default_verify_paths(ws->tls)))
        return PRED_OK;
    ERR_clear_error();
    return pd_fail(error, PRED_ERROR_TRANSPORT, "ca_file: could not read certificates from %.180s",
                   ca_file ? ca_file : "the system");
}

static pred_result start_client(pred_ws *ws, const pred_ws_config *config, const char *url,
                                pred_error *error)
{
    bool secure;
    pd_url proxy;
    ws->proxied = config->proxy != NULL;
    if (pd_url_parse_websocket(&ws->url, url, &secure, error) ||
        (config->proxy && pd_url_parse(&proxy, config->proxy, 0, "proxy", error)))
        return PRED_ERROR_SETTING;
    const pd_url *first_hop = config->proxy ? &proxy : &ws->url;
    if (pd_addresses_look_up(&ws->addresses, first_hop->host, first_hop->port, error) ||
        (secure && load_trust(ws, config->ca_file, error)))
        return PRED_ERROR_TRANSPORT;
    char numeric_proxy[PD_ADDRESS_TEXT_SIZE + sizeof "[]"];
    if (config->proxy && choose_proxy(&ws->addresses, numeric_proxy, sizeof numeric_proxy, error))
        return PRED_ERROR_SETTING;
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .provided_client_ssl_ctx = ws->tls,
        .http_proxy_address = config->proxy ? numeric_proxy : NULL,
        .http_proxy_port = config->proxy ? first_hop->port : 0,
    };
    return pd_ws_start(ws, &info, secure, error);
}

pred_result pred_ws_connect(const pred_ws_config *config, const char *url, pred_ws **ws,
                            pred_error *error)
{
    pred_ws_config settled;
    pred_result result = pd_ws_create(config, false, &settled, ws, error);
    return result ? result : pd_ws_finish(ws, start_client(*ws, &settled, url, error));
}
