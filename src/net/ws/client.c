/* Finding a server, trusting it and connecting to it. */
#define _POSIX_C_SOURCE 200809L

#include "net/ws/ws.h"

#include <netdb.h>
#include <stdio.h>

void pd_ws_dial_again(pd_peer *peer)
{
    pred_ws *ws = pd_ws_of(peer);
    pd_socket *socket = peer->own;
    socket->retry = false;
    const struct lws_client_connect_info info = {
        .context = ws->context,
        .vhost = ws->vhost,
        /* A number, so that nothing is looked up. A proxy is given the name. */
        .address = ws->proxied ? ws->url.host : ws->addresses[socket->address % ws->address_count],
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
    pd_socket *socket = peer->own;
    pd_ws_drop(peer);
    socket->tries_left = pd_ws_of(peer)->proxied ? 0 : pd_ws_of(peer)->address_count - 1;
    pd_ws_dial_again(peer);
}

void pd_ws_dial_failed(pd_peer *peer, const char *reason)
{
    pd_socket *socket = peer->own;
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

static pred_result look_up(pred_ws *ws, const pd_url *url, pred_error *error)
{
    struct addrinfo *found = NULL;
    int fault =
        getaddrinfo(url->host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (fault)
        return pd_fail(error, PRED_ERROR_TRANSPORT, "could not look up %s: %s", url->host,
                       gai_strerror(fault));
    for (const struct addrinfo *it = found; it && ws->address_count < PD_WS_MAX_ADDRESSES;
         it = it->ai_next)
        if (getnameinfo(it->ai_addr, it->ai_addrlen, ws->addresses[ws->address_count],
                        PD_WS_ADDRESS_SIZE, NULL, 0, NI_NUMERICHOST) == 0)
            ws->address_count++;
    freeaddrinfo(found);
    ws->port = url->port;
    if (!ws->address_count)
        return pd_fail(error, PRED_ERROR_TRANSPORT, "%s has no address", url->host);
    return PRED_OK;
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
    if (look_up(ws, config->proxy ? &proxy : &ws->url, error) ||
        (secure && load_trust(ws, config->ca_file, error)))
        return PRED_ERROR_TRANSPORT;

    char numeric_proxy[PD_WS_ADDRESS_SIZE + 16];
    (void)snprintf(numeric_proxy, sizeof numeric_proxy, "[%s]:%u", ws->addresses[0], ws->port);
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .provided_client_ssl_ctx = ws->tls,
        .http_proxy_address = config->proxy ? numeric_proxy : NULL,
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
