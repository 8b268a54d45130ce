#include "net/browser/carriers.h"
#include "net/common/closing.h"

#include <emscripten/websocket.h>

void pd_websocket_close(int socket)
{
    emscripten_websocket_close(socket, PD_CLOSE_NORMAL, NULL);
    emscripten_websocket_delete(socket);
}

static EM_BOOL hang_up(pd_peer *peer, const char *reason)
{
    pd_peer_ended(peer, reason);
    peer->hub->plan.driver->close(peer);
    return EM_TRUE;
}

static EM_BOOL on_open(int type, const EmscriptenWebSocketOpenEvent *event, void *user)
{
    (void)type;
    (void)event;
    pd_peer_opened(user);
    return EM_TRUE;
}

static EM_BOOL on_message(int type, const EmscriptenWebSocketMessageEvent *event, void *user)
{
    (void)type;
    pd_peer *peer = user;
    if (event->isText)
        return hang_up(peer, "a message was not binary");
    if (event->numBytes > peer->hub->plan.max_message_size)
        return hang_up(peer, "a message was over max_message_size");
    if (!pd_peer_deliver(peer, event->data, event->numBytes))
        return hang_up(peer, "messages overran queue_bytes");
    return EM_TRUE;
}

/* Browsers keep the cause of a failure from the page, and always follow it with this event. */
static EM_BOOL on_close(int type, const EmscriptenWebSocketCloseEvent *event, void *user)
{
    (void)type;
    pd_peer *peer = user;
    char reason[PD_REASON_SIZE];
    if (!peer->opened || !event->wasClean)
        return hang_up(peer, peer->opened ? "the connection was lost" : "could not connect");
    pd_describe_close(reason, event->code, event->reason, strlen(event->reason));
    return hang_up(peer, reason);
}

int pd_websocket_open(pd_peer *peer, const char *url)
{
    int socket = emscripten_websocket_new(&(EmscriptenWebSocketCreateAttributes){.url = url});
    if (socket <= 0) {
        pd_peer_ended(peer, "there is no WebSocket here");
        return 0;
    }
    emscripten_websocket_set_onopen_callback(socket, peer, on_open);
    emscripten_websocket_set_onmessage_callback(socket, peer, on_message);
    emscripten_websocket_set_onclose_callback(socket, peer, on_close);
    return socket;
}

pred_result pd_websocket_send(int socket, const pd_peer *peer, const void *data, uint32_t size)
{
    uint64_t queued = 0; /* Emscripten's versions differ on its width. */
    emscripten_websocket_get_buffered_amount(socket, (void *)&queued);
    if (queued + size > peer->hub->plan.inbox_bytes)
        return PRED_ERROR_FULL;
    emscripten_websocket_send_binary(socket, (void *)data, size);
    return PRED_OK;
}
