/* Listening. The socket is ours, because libwebsockets can bind every interface or none when it is
 * asked for one, and does not say which it did. It is not watched but asked at each service, so a
 * connection that there is no descriptor for costs nothing while it waits. */
#include "net/ws/ws.h"

#include <stdio.h>

enum { MAX_ACCEPTS = 16 }; /* In one service, which bounds its time under a flood. */

static const struct lws_protocol_vhost_options module_type = {NULL, NULL, ".mjs",
                                                              "text/javascript"};
static const struct lws_protocol_vhost_options extra_types = {&module_type, NULL, ".wasm",
                                                              "application/wasm"};

void pd_ws_forget(pred_ws *ws, const struct lws *wsi)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ws->accepted_count; i++)
        if (ws->accepted[i] != wsi)
            ws->accepted[kept++] = ws->accepted[i];
    ws->accepted_count = kept;
}

/* Closes the oldest connection that has no place. */
static void shed_connection(pred_ws *ws)
{
    for (uint32_t i = 0; i < ws->accepted_count; i++) {
        struct lws *wsi = ws->accepted[i];
        if (!pd_ws_peer_of(wsi)) {
            pd_ws_forget(ws, wsi);
            lws_set_timeout(wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
            return;
        }
    }
}

static void adopt(pred_ws *ws, pd_descriptor descriptor)
{
    if (ws->accepted_count == ws->most_accepted)
        shed_connection(ws);
    /* Adopting closes the socket if it fails. */
    struct lws *wsi = lws_adopt_socket_vhost(ws->vhost, descriptor);
    if (wsi)
        ws->accepted[ws->accepted_count++] = wsi;
}

void pd_ws_accept(pred_ws *ws)
{
    for (int i = 0; ws->listener != PD_NO_DESCRIPTOR && i < MAX_ACCEPTS; i++) {
        pd_descriptor descriptor = pd_socket_accept(ws->listener);
        if (descriptor == PD_NO_DESCRIPTOR)
            return;
        adopt(ws, descriptor);
    }
}

/* libwebsockets would hang up without a word on a list that lacks ours. */
static bool takes_our_subprotocol(const pred_ws *ws, struct lws *wsi)
{
    char offered[PD_PATH_SIZE];
    const char *own = ws->protocols[0].name;
    int size = lws_hdr_copy(wsi, offered, sizeof offered, WSI_TOKEN_PROTOCOL);
    for (const char *at = offered; size > 0 && *at; at += strspn(at, ", ")) {
        size_t length = strcspn(at, ", ");
        if (length == strlen(own) && memcmp(at, own, length) == 0)
            return true;
        at += length;
    }
    return size == 0;
}

int pd_ws_screen_upgrade(pred_ws *ws, struct lws *wsi, const char *protocol)
{
    const char *rest = pd_url_after(protocol, "websocket");
    if (!rest || *rest)
        return -1;
    if (!takes_our_subprotocol(ws, wsi))
        lws_return_http_status(wsi, HTTP_STATUS_BAD_REQUEST,
                               "Offer no subprotocol, or libpredict.");
    else if (!pd_hub_has_place(&ws->hub))
        lws_return_http_status(wsi, HTTP_STATUS_SERVICE_UNAVAILABLE, PD_NO_PLACE);
    else
        return 0;
    return -1;
}

static pred_result mount_files(pred_ws *ws, const char *folder, pred_error *error)
{
    if (snprintf(ws->files, sizeof ws->files, "%s", folder) >= (int)sizeof ws->files)
        return pd_fail(error, PRED_ERROR_SETTING, "files: the folder's name is too long");
    if (!pd_is_folder(folder))
        return pd_fail(error, PRED_ERROR_SETTING, "files: %.200s is not a folder", folder);
    ws->mount = (struct lws_http_mount){
        .mountpoint = "/",
        .mountpoint_len = 1,
        .origin = ws->files,
        .origin_protocol = LWSMPRO_FILE,
        .def = "index.html",
        .extra_mimetypes = &extra_types,
    };
    return PRED_OK;
}

/* libwebsockets would start without a certificate that it cannot read, and not say why. */
static pred_result check_identity(pred_ws *ws, const pred_ws_config *config, pred_error *error)
{
    if (!config->certificate_file || !config->key_file)
        return pd_fail(error, PRED_ERROR_SETTING, "give both certificate_file and key_file");
    ws->tls = SSL_CTX_new(TLS_server_method());
    const char *fault = NULL;
    if (ws->tls) /* Or OpenSSL would ask for a passphrase at the terminal. */
        SSL_CTX_set_default_passwd_cb_userdata(ws->tls, (void *)"");
    if (!ws->tls || !SSL_CTX_use_certificate_chain_file(ws->tls, config->certificate_file))
        fault = "certificate_file: could not read a PEM chain";
    else if (!SSL_CTX_use_PrivateKey_file(ws->tls, config->key_file, SSL_FILETYPE_PEM) ||
             !SSL_CTX_check_private_key(ws->tls))
        fault = "key_file: could not read the certificate's PEM key, which must not be encrypted";
    ERR_clear_error();
    return fault ? pd_fail(error, PRED_ERROR_TRANSPORT, "%s", fault) : PRED_OK;
}

static pred_result start_server(pred_ws *ws, const pred_ws_config *config, pred_error *error)
{
    bool tls = config->certificate_file || config->key_file;
    pred_result result = tls ? check_identity(ws, config, error) : PRED_OK;
    if (!result && config->files)
        result = mount_files(ws, config->files, error);
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .ssl_cert_filepath = config->certificate_file,
        .ssl_private_key_filepath = config->key_file,
        .ssl_options_set = SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1 | SSL_OP_NO_RENEGOTIATION,
        /* Never used; it spares loading the system's certificates for a client context. */
        .provided_client_ssl_ctx = ws->tls,
        .mounts = config->files ? &ws->mount : NULL,
    };
    if (!result)
        result = pd_net_own_address(ws->addresses.each, config->address, config->port, error);
    if (!result)
        result = pd_socket_open(PD_TCP_SERVER, ws->addresses.each, &ws->listener, error);
    return result ? result : pd_ws_start(ws, &info, tls, error);
}

pred_result pred_ws_listen(const pred_ws_config *config, pred_ws **ws, pred_error *error)
{
    pred_ws_config settled;
    pred_result result = pd_ws_create(config, true, &settled, ws, error);
    return result ? result : pd_ws_finish(ws, start_server(*ws, &settled, error));
}
