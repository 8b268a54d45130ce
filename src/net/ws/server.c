/* Listening. The socket is ours, because libwebsockets can bind every interface or none when it is
 * asked for one, and does not say which it did. */
#define _POSIX_C_SOURCE 200809L

#include "net/ws/ws.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ACCEPTS = 16 }; /* In one service, which bounds its time under a flood. */

static const int on = 1;

static const struct lws_protocol_vhost_options module_type = {NULL, NULL, ".mjs",
                                                              "text/javascript"};
static const struct lws_protocol_vhost_options extra_types = {&module_type, NULL, ".wasm",
                                                              "application/wasm"};

static bool keep_to_ourselves(int descriptor)
{
    return fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0;
}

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

static void adopt(pred_ws *ws, int descriptor)
{
    if (ws->accepted_count == ws->most_accepted)
        shed_connection(ws);
    /* Adopting closes the socket if it fails. */
    struct lws *wsi = lws_adopt_socket_vhost(ws->vhost, descriptor);
    if (wsi)
        ws->accepted[ws->accepted_count++] = wsi;
}

void pd_ws_accept(pred_ws *ws, int listener)
{
    for (int i = 0; i < MAX_ACCEPTS; i++) {
        int descriptor = accept(listener, NULL, NULL);
        if (descriptor < 0)
            return;
        if (keep_to_ourselves(descriptor) &&
            setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0)
            adopt(ws, descriptor);
        else
            close(descriptor);
    }
}

static bool note_bound(pred_ws *ws, int listener)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[8];
    if (getsockname(listener, (struct sockaddr *)&bound, &size) ||
        getnameinfo((struct sockaddr *)&bound, size, ws->addresses[0], PD_WS_ADDRESS_SIZE, port,
                    sizeof port, NI_NUMERICHOST | NI_NUMERICSERV))
        return false;
    ws->port = (uint16_t)strtoul(port, NULL, 10);
    return true;
}

static pred_result open_listener(pred_ws *ws, const pred_ws_config *config, pred_error *error)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM,
                                   .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    char port[12];
    (void)snprintf(port, sizeof port, "%u", config->port);
    if (!config->address || getaddrinfo(config->address, port, &hints, &found))
        return pd_fail(error, PRED_ERROR_SETTING, "address must be numeric, such as 127.0.0.1");

    int listener = socket(found->ai_family, SOCK_STREAM, 0);
    bool listening = listener >= 0 && keep_to_ourselves(listener) &&
                     setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                     bind(listener, found->ai_addr, found->ai_addrlen) == 0 &&
                     listen(listener, SOMAXCONN) == 0 && note_bound(ws, listener);
    int fault = errno;
    freeaddrinfo(found);
    if (!listening) {
        if (listener >= 0)
            close(listener);
        return pd_fail(error, PRED_ERROR_TRANSPORT, "could not listen on %.64s port %s: %s",
                       config->address, port, strerror(fault));
    }
    /* As a file, it is watched and closed for us but never read. */
    if (!lws_adopt_descriptor_vhost(ws->vhost, LWS_ADOPT_RAW_FILE_DESC,
                                    (lws_sock_file_fd_type){.filefd = listener},
                                    ws->protocols[0].name, NULL))
        return pd_fail(error, PRED_ERROR_TRANSPORT, "libwebsockets could not watch the socket");
    return PRED_OK;
}

static pred_result mount_files(pred_ws *ws, const char *folder, pred_error *error)
{
    struct stat status;
    if (snprintf(ws->files, sizeof ws->files, "%s", folder) >= (int)sizeof ws->files)
        return pd_fail(error, PRED_ERROR_SETTING, "files: the folder's name is too long");
    if (stat(folder, &status) || !S_ISDIR(status.st_mode))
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
    if (!ws->tls || !SSL_CTX_use_certificate_chain_file(ws->tls, config->certificate_file))
        fault = "certificate_file: could not read a PEM chain";
    else if (!SSL_CTX_use_PrivateKey_file(ws->tls, config->key_file, SSL_FILETYPE_PEM) ||
             !SSL_CTX_check_private_key(ws->tls))
        fault = "key_file: could not read the certificate's PEM key";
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
        result = pd_ws_start(ws, &info, tls, error);
    return result ? result : open_listener(ws, config, error);
}

pred_result pred_ws_listen(const pred_ws_config *config, pred_ws **ws, pred_error *error)
{
    pred_ws_config settled;
    pred_result result = pd_ws_create(config, true, &settled, ws, error);
    return result ? result : pd_ws_finish(ws, start_server(*ws, &settled, error));
}
