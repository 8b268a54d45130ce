/* The handle and its libwebsockets context. */
#include "net/ws/ws.h"

#include "base/maths.h"

enum {
    /* Connections that have no place: those in their handshakes, waiting, closing or fetching
     * files. There may also be as many as there are places. */
    SPARE_CONNECTIONS = 128,
    OTHER_DESCRIPTORS = 32, /* libwebsockets' own, and those that it is closing. */
    REQUEST_HEADER_BYTES =
        32767,            /* The most that it takes. A site's cookies come with a request. */
    MAX_FRAME_HEADER = 14 /* Bytes, with the longest length and a mask. */
};

static const pred_ws_config defaults = {
    .size = sizeof defaults,
    .max_message_size = PD_NET_ORDERED_SIZE,
    .queue_bytes = 256 * 1024, /* About 16 of the longest messages. */
    .connect_timeout_s = PD_NET_CONNECT_TIMEOUT_S,
    .address = "127.0.0.1",
    .max_peers = PD_NET_DEFAULT_PEERS,
    .clients = 1,
};

void pred_ws_config_init(pred_ws_config *config, size_t size)
{
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

pred_result pd_ws_create(const pred_ws_config *config, bool server, pred_ws_config *settled,
                         pred_ws **ws, pred_error *error)
{
    if (!ws)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "ws is null");
    *ws = NULL;
    *settled = defaults;
    if (pd_net_config_take(settled, sizeof *settled, config, error))
        return PRED_ERROR_SETTING;
    const pd_setting settings[] = {
        PD_HUB_SETTINGS(settled, PD_NET_MAX_MESSAGE),
        PD_SOCKET_SETTINGS(settled, PD_NET_MAX_PEERS),
    };
    if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error))
        return PRED_ERROR_SETTING;

    uint32_t least_inbox = pd_ws_read_room(settled->max_message_size) + PD_WS_READ_SIZE;
    uint32_t refused_bytes = sizeof(uint32_t) + settled->max_message_size;
    uint32_t peer_count = server ? settled->max_peers : settled->clients;
    uint32_t most_accepted = 2 * peer_count + SPARE_CONNECTIONS;
    pd_hub_plan plan = {
        PD_HUB_PLAN(settled, server),
        .driver = &pd_ws_driver,
        .handle_size = sizeof(pred_ws) + most_accepted * sizeof(struct lws *) + LWS_PRE +
                       settled->max_message_size,
        .own_size =
            sizeof(pd_ws_socket) + settled->max_message_size + settled->queue_bytes + refused_bytes,
    };
    plan.inbox_bytes = PD_MAX(plan.inbox_bytes, least_inbox);
    pred_result result;
    *ws = pd_hub_create(&plan, &result, error);
    if (!*ws)
        return result;
    (*ws)->listener = PD_NO_DESCRIPTOR;
    (*ws)->most_accepted = most_accepted;
    (*ws)->frame = (uint8_t *)&(*ws)->accepted[most_accepted];
    for (uint32_t i = 0; i < plan.peer_count; i++) {
        pd_ws_socket *socket = (*ws)->hub.peers[i].own;
        socket->outbox = (pd_bytes){.data = socket->partial + plan.max_message_size,
                                    .capacity = settled->queue_bytes};
        socket->refused = (pd_bytes){.data = socket->outbox.data + settled->queue_bytes,
                                     .capacity = refused_bytes};
    }
    return result;
}

static void *create_context(const void *info)
{
    return lws_create_context(info);
}

pred_result pd_ws_start(pred_ws *ws, struct lws_context_creation_info *info, bool tls,
                        pred_error *error)
{
    const pd_hub_plan *plan = &ws->hub.plan;
    unsigned timeout_s = (unsigned)pd_ws_timeout_s(&ws->hub);
    ws->protocols[0] = (struct lws_protocols){
        .name = "libpredict",
        .callback = pd_ws_callback,
        .rx_buffer_size = PD_WS_READ_SIZE,
        .tx_packet_size = plan->max_message_size + MAX_FRAME_HEADER,
    };
    info->user = ws;
    info->protocols = ws->protocols;
    /* No change of user. Versions differ on whether these are signed. */
    memset(&info->uid, UINT8_MAX, sizeof info->uid);
    memset(&info->gid, UINT8_MAX, sizeof info->gid);
    info->max_http_header_data2 = plan->server ? REQUEST_HEADER_BYTES : 0;
    info->alpn = "http/1.1";
    info->pt_serv_buf_size = PD_WS_READ_SIZE;
    info->fd_limit_per_thread = ws->most_accepted + OTHER_DESCRIPTORS;
    info->timeout_secs = info->timeout_secs_ah_idle = info->connect_timeout_secs = timeout_s;
    info->options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS;
    /* Port 0 is no proxy. Left null, it would be the environment's, even for loopback. */
    if (!info->http_proxy_address)
        info->http_proxy_address = ":0";

    /* Its log would put a peer's text on the host's standard error. */
    lws_set_log_level(0, NULL);
    ws->address_text = pd_address_show(ws->addresses.each);
    ws->context = pd_sparing_sigpipe(create_context, info, tls);
    if (!ws->context)
        return pd_fail(error, PRED_ERROR_TRANSPORT, "libwebsockets could not start");
    /* Given to a context, this option renumbers the OpenSSL slots that every other context's
     * connections are using. A vhost needs nothing more, since OpenSSL sets itself up. */
    if (tls)
        info->options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
    ws->vhost = lws_create_vhost(ws->context, info);
    if (!ws->vhost)
        return pd_fail(error, PRED_ERROR_TRANSPORT, "libwebsockets could not make its vhost");
    return PRED_OK;
}

pred_result pd_ws_finish(pred_ws **ws, pred_result result)
{
    if (result) {
        pred_ws_destroy(*ws);
        *ws = NULL;
    }
    return result;
}

void pred_ws_destroy(pred_ws *ws)
{
    if (!ws)
        return;
    pd_hub_close_all(&ws->hub);
    if (ws->context) {
        /* Closing a socket with unread bytes resets it, which can lose what was just written. */
        lws_service(ws->context, -1);
        lws_context_destroy(ws->context);
    }
    pd_socket_close(ws->listener);
    SSL_CTX_free(ws->tls);
    pd_hub_destroy(&ws->hub);
}

pred_transport pred_ws_server(pred_ws *ws)
{
    return pd_hub_transport((pd_hub *)ws, true, 0);
}

pred_transport pred_ws_client(pred_ws *ws, uint32_t client)
{
    return pd_hub_transport((pd_hub *)ws, false, client);
}

const char *pred_ws_address(const pred_ws *ws)
{
    return ws ? ws->address_text.text : "";
}

uint32_t pred_ws_port(const pred_ws *ws)
{
    return ws ? pd_address_port(ws->addresses.each) : 0;
}

bool pred_ws_wait(pred_ws *ws, uint32_t timeout_ms)
{
    return pd_hub_wait((pd_hub *)ws, timeout_ms);
}
