/* Reading, writing and closing connections, on both sides. */
#include "net/ws/ws.h"

#include "base/maths.h"
#include "net/common/closing.h"

enum {
    MAX_SERVICES = 16,  /* In one read, which bounds its time under a flood. */
    LONGEST_BURST = 64, /* Messages of one state. They may overflow the outbox into the system. */
    CLOSE_STATUS_BYTES = 2, /* What a close frame has before its text. */
    ACCEPT_EVERY_MS = 10,   /* While a server sleeps. */
    ALARM_ROUNDING_US = 900 /* libwebsockets rounds its sleep down to a millisecond. */
};

static void end_update(pd_ws_socket *socket)
{
    socket->burst = 0;
    pd_bytes_drop(&socket->refused, socket->refused.used);
}

static void detach(pd_ws_socket *socket)
{
    end_update(socket);
    socket->wsi = NULL;
    socket->established = socket->paused = false;
    socket->partial_size = 0;
    pd_bytes_drop(&socket->outbox, socket->outbox.used);
}

void pd_ws_drop(pd_peer *peer)
{
    pd_ws_socket *socket = peer->own;
    if (socket->wsi)
        lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    socket->retry = false;
    detach(socket);
}

/* For a callback to return: ends the connection and tells both sides why. */
static int hang_up(pd_peer *peer, enum lws_close_status status, const char *reason)
{
    pd_ws_socket *socket = peer->own;
    lws_close_reason(socket->wsi, status, (unsigned char *)reason, strlen(reason));
    pd_peer_ended(peer, reason);
    detach(socket);
    return -1;
}

static int on_established(pd_peer *peer, struct lws *wsi)
{
    pd_ws_socket *socket = peer->own;
    socket->wsi = wsi;
    socket->established = true;
    lws_set_opaque_user_data(wsi, peer);
    pd_ws_bound_backlog(peer);
    pd_peer_opened(peer);
    return 0;
}

static int on_fragment(pd_peer *peer, const void *data, size_t size)
{
    pd_ws_socket *socket = peer->own;
    size_t room = peer->hub->plan.max_message_size - socket->partial_size;
    if (!lws_frame_is_binary(socket->wsi))
        return hang_up(peer, LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE, "a message was not binary");
    if (size > room || lws_remaining_packet_payload(socket->wsi) > room - size)
        return hang_up(peer, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
                       "a message was over max_message_size");
    if (size > 0)
        memcpy(socket->partial + socket->partial_size, data, size);
    socket->partial_size += (uint32_t)size;
    if (!lws_is_final_fragment(socket->wsi))
        return 0;
    if (!pd_peer_deliver(peer, socket->partial, socket->partial_size))
        return hang_up(peer, LWS_CLOSE_STATUS_POLICY_VIOLATION, "messages overran queue_bytes");
    socket->partial_size = 0;
    return 0;
}

/* Writes until the system takes no more. libwebsockets keeps the rest of the last message. False if
 * the connection is broken. */
static bool write_queue(const pd_peer *peer, pd_bytes *queue)
{
    const pd_ws_socket *socket = peer->own;
    uint8_t *message = pd_ws_of(peer)->frame + LWS_PRE;
    while (queue->used && !lws_partial_buffered(socket->wsi)) {
        uint32_t size;
        pd_bytes_pop(queue, &size, sizeof size);
        pd_bytes_pop(queue, message, size);
        if (lws_write(socket->wsi, message, size, LWS_WRITE_BINARY) < 0)
            return false;
    }
    return true;
}

static int on_writable(pd_peer *peer)
{
    pd_ws_socket *socket = peer->own;
    bool closed = peer->state == PD_PEER_CLOSED;
    if (!write_queue(peer, &socket->outbox) || (closed && !write_queue(peer, &socket->refused)))
        return -1;
    if (lws_partial_buffered(socket->wsi))
        lws_callback_on_writable(socket->wsi);
    else if (closed)
        return hang_up(peer, LWS_CLOSE_STATUS_NORMAL, "");
    return 0;
}

/* A peer that does not read could otherwise keep a closing connection for good. */
static void limit_closing(const pd_peer *peer)
{
    lws_set_timeout(((pd_ws_socket *)peer->own)->wsi, PENDING_TIMEOUT_USER_OK,
                    pd_ws_timeout_s(peer->hub));
}

/* `frame` is a close frame's status and text. */
static void on_close_frame(pd_peer *peer, const char *frame, size_t size)
{
    char reason[PD_REASON_SIZE] = "closed by the peer";
    if (size >= CLOSE_STATUS_BYTES)
        pd_describe_close(reason, (uint32_t)(uint8_t)frame[0] << 8 | (uint8_t)frame[1],
                          frame + CLOSE_STATUS_BYTES, size - CLOSE_STATUS_BYTES);
    pd_peer_ended(peer, reason);
    limit_closing(peer);
    detach(peer->own);
}

static void on_gone(pd_peer *peer, const char *reason)
{
    pd_ws_socket *socket = peer->own;
    bool established = socket->established;
    detach(socket);
    if (established)
        pd_peer_ended(peer, "the connection was lost");
    else
        pd_ws_dial_failed(peer, reason);
}

static int on_peer_event(pd_peer *peer, struct lws *wsi, enum lws_callback_reasons reason,
                         void *user, void *in, size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        return on_established(peer, wsi);
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_fragment(peer, in, size);
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return on_writable(peer);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        on_close_frame(peer, in, size);
        return 0;
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        if (!size)
            pd_ws_certificate_refused(peer, user);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        on_gone(peer, in);
        return 0;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        on_gone(peer, NULL);
        return 0;
    default:
        return 0;
    }
}

pd_peer *pd_ws_peer_of(const struct lws *wsi)
{
    pd_peer *peer = lws_get_opaque_user_data(wsi);
    return peer && ((pd_ws_socket *)peer->own)->wsi == wsi ? peer : NULL;
}

/* A connection that has had a place keeps its pointer to it, and gets no other. */
static int on_newcomer(pred_ws *ws, struct lws *wsi, bool speaks, const void *data, size_t size)
{
    pd_peer *peer = lws_get_opaque_user_data(wsi) ? NULL : pd_hub_give_place(&ws->hub, speaks);
    if (!peer) {
        lws_set_timeout(wsi, PENDING_TIMEOUT_USER_OK, pd_ws_timeout_s(&ws->hub));
        return speaks ? -1 : 0;
    }
    lws_set_timeout(wsi, NO_PENDING_TIMEOUT, 0);
    on_established(peer, wsi);
    return speaks ? on_fragment(peer, data, size) : 0;
}

int pd_ws_callback(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                   size_t size)
{
    if (!wsi)
        return 0;
    pred_ws *ws = lws_context_user(lws_get_context(wsi));
    ws->active = true;
    if (reason == LWS_CALLBACK_WSI_DESTROY)
        pd_ws_forget(ws, wsi);
    pd_peer *peer = pd_ws_peer_of(wsi);
    if (peer)
        return on_peer_event(peer, wsi, reason, user, in, size);

    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return pd_ws_screen_upgrade(ws, wsi, in);
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_RECEIVE:
        return on_newcomer(ws, wsi, reason == LWS_CALLBACK_RECEIVE, in, size);
    case LWS_CALLBACK_CLIENT_ESTABLISHED: /* After it was dropped. */
        return -1;
    default:
        return lws_callback_http_dummy(wsi, reason, user, in, size);
    }
}

/* Reads from a peer only while a whole service fits its inbox, and TCP then holds the sender. */
static void prepare(pd_peer *peer)
{
    pd_ws_socket *socket = peer->own;
    if (socket->retry)
        pd_ws_dial_again(peer);
    bool full = pd_bytes_free(&peer->inbox) < pd_ws_read_room(peer->hub->plan.max_message_size);
    if (socket->established && full != socket->paused) {
        socket->paused = full;
        lws_rx_flow_control(socket->wsi, !full);
    }
}

/* Only a negative timeout returns at once. Any other sleeps until the next timer. */
static void service(pred_ws *ws, bool sleep)
{
    for (uint32_t i = 0; i < ws->hub.plan.peer_count; i++)
        prepare(&ws->hub.peers[i]);
    ws->active = false;
    pd_ws_accept(ws);
    lws_service(ws->context, sleep ? 0 : -1);
}

static void ws_read(pd_hub *hub)
{
    pred_ws *ws = (pred_ws *)hub;
    int services = 0;
    do
        service(ws, false);
    while (ws->active && ++services < MAX_SERVICES);
}

/* The alarm may go off just before the sleep begins, so it leaves a wake-up behind. */
static void on_alarm(lws_sorted_usec_list_t *alarm)
{
    lws_cancel_service(lws_container_of(alarm, pred_ws, alarm)->context);
}

static void ws_sleep(pd_hub *hub, uint32_t timeout_ms)
{
    pred_ws *ws = (pred_ws *)hub;
    if (hub->plan.server)
        timeout_ms = PD_MIN(timeout_ms, (uint32_t)ACCEPT_EVERY_MS);
    lws_sul_schedule(ws->context, 0, &ws->alarm, on_alarm,
                     timeout_ms * LWS_US_PER_MS + ALARM_ROUNDING_US);
    service(ws, timeout_ms > 0);
    lws_sul_cancel(&ws->alarm);
}

static void service_writable(pred_ws *ws, pd_descriptor descriptor)
{
    lws_service_fd(
        ws->context,
        &(struct lws_pollfd){.fd = descriptor, .events = LWS_POLLOUT, .revents = LWS_POLLOUT});
}

/* Waiting to be told that a socket is writable would cost a frame. If it is not, no harm is done.
 */
static void write_now(pd_peer *peer)
{
    const pd_ws_socket *socket = peer->own;
    lws_callback_on_writable(socket->wsi);
    service_writable(pd_ws_of(peer), lws_get_socket_fd(socket->wsi));
}

/* A server begins no update behind a backlog, since newer state will replace what it refuses.
 * Nothing replaces a client's input, so that is taken while it fits. */
static bool make_room(pd_peer *peer, size_t bytes)
{
    const pd_ws_socket *socket = peer->own;
    if (peer->hub->plan.server && socket->burst == 0 && pd_ws_has_backlog(socket))
        return false;
    if (pd_bytes_free(&socket->outbox) < bytes && socket->burst < LONGEST_BURST)
        write_now(peer);
    return pd_bytes_free(&socket->outbox) >= bytes;
}

static pred_result ws_send(pd_peer *peer, const void *data, uint32_t size)
{
    pd_ws_socket *socket = peer->own;
    pd_bytes_drop(&socket->refused, socket->refused.used);
    bool taken = make_room(peer, sizeof size + size);
    if (peer->ended) /* Writing found it broken, which its CLOSED packet will say. */
        return PRED_OK;
    pd_bytes *queue = taken ? &socket->outbox : &socket->refused;
    pd_bytes_push(queue, &size, sizeof size);
    pd_bytes_push(queue, data, size);
    socket->burst += taken;
    return taken ? PRED_OK : PRED_ERROR_FULL;
}

static void ws_flush(pd_peer *peers, uint32_t count)
{
    for (pd_peer *peer = peers; peer < peers + count; peer++) {
        pd_ws_socket *socket = peer->own;
        if (peer->state != PD_PEER_CLOSED)
            end_update(socket);
        if (socket->outbox.used)
            write_now(peer);
    }
}

static void ws_close(pd_peer *peer)
{
    pd_ws_socket *socket = peer->own;
    if (!socket->established) {
        /* That address may be a black hole, so the next connection starts with another. */
        if (socket->wsi)
            socket->address++;
        pd_ws_drop(peer);
        return;
    }
    pd_descriptor descriptor = lws_get_socket_fd(socket->wsi);
    prepare(peer);
    limit_closing(peer);
    write_now(peer);
    /* Once more, for the close frame. */
    service_writable(pd_ws_of(peer), descriptor);
}

const pd_driver pd_ws_driver = {
    .delivery = PRED_ORDERED,
    .connect = pd_ws_dial,
    .read = ws_read,
    .sleep = ws_sleep,
    .send = ws_send,
    .flush = ws_flush,
    .close = ws_close,
    .drop = pd_ws_drop,
};
