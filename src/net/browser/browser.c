/* The browser transport. The browser reads and writes by itself and calls back between frames. */
#include "net/common/hub.h"
#include "net/common/url.h"

#include <pred/browser.h>

#include <emscripten/websocket.h>
#include <stdio.h>

enum { CLOSE_NORMAL = 1000 }; /* WebSocket's status for a close on purpose. */

struct pred_browser {
    pd_hub hub;
    EMSCRIPTEN_WEBSOCKET_T socket; /* 0 is none. */
    char url[sizeof(pd_url)];
};

static const pred_browser_config defaults = {
    .size = sizeof defaults,
    .max_message_size = PD_NET_ORDERED_SIZE,
    .queue_bytes = 1 << 20, /* A page cannot stop the browser from reading, so this is large. */
    .connect_timeout_s = PD_NET_CONNECT_TIMEOUT_S,
};

static pred_browser *browser_of(const pd_peer *peer)
{
    return (pred_browser *)peer->hub;
}

static void browser_close(pd_peer *peer)
{
    pred_browser *browser = browser_of(peer);
    if (!browser->socket)
        return;
    emscripten_websocket_close(browser->socket, CLOSE_NORMAL, NULL);
    emscripten_websocket_delete(browser->socket);
    browser->socket = 0;
}

static EM_BOOL hang_up(pd_peer *peer, const char *reason)
{
    pd_peer_ended(peer, reason);
    browser_close(peer);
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
    if (!peer->opened)
        return hang_up(peer, "could not connect");
    return hang_up(peer, event->wasClean ? "closed by the peer" : "the connection was lost");
}

static void browser_connect(pd_peer *peer)
{
    pred_browser *browser = browser_of(peer);
    EMSCRIPTEN_WEBSOCKET_T socket =
        emscripten_websocket_new(&(EmscriptenWebSocketCreateAttributes){.url = browser->url});
    if (socket <= 0) {
        pd_peer_ended(peer, "there is no WebSocket here");
        return;
    }
    browser->socket = socket;
    emscripten_websocket_set_onopen_callback(socket, peer, on_open);
    emscripten_websocket_set_onmessage_callback(socket, peer, on_message);
    emscripten_websocket_set_onclose_callback(socket, peer, on_close);
}

static pred_result browser_send(pd_peer *peer, const void *data, uint32_t size)
{
    const pred_browser *browser = browser_of(peer);
    uint64_t queued = 0; /* Emscripten's versions differ on its width. */
    emscripten_websocket_get_buffered_amount(browser->socket, (void *)&queued);
    if (queued + size > peer->hub->plan.inbox_bytes)
        return PRED_ERROR_FULL;
    emscripten_websocket_send_binary(browser->socket, (void *)data, size);
    return PRED_OK;
}

static const pd_driver driver = {
    .delivery = PRED_ORDERED,
    .connect = browser_connect,
    .send = browser_send,
    .close = browser_close,
};

void pred_browser_config_init(pred_browser_config *config, size_t size)
{
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

pred_result pred_browser_connect(const pred_browser_config *config, const char *url,
                                 pred_browser **browser, pred_error *error)
{
    if (!browser)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "browser is null");
    *browser = NULL;
    pred_browser_config settled = defaults;
    if (pd_net_config_take(&settled, sizeof settled, config, error))
        return PRED_ERROR_SETTING;
    const pd_setting settings[] = {PD_HUB_SETTINGS(&settled, PD_NET_MAX_MESSAGE)};
    pd_url parsed;
    bool secure;
    if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error) ||
        pd_url_parse_websocket(&parsed, url, &secure, error))
        return PRED_ERROR_SETTING;

    const pd_hub_plan plan = {
        .driver = &driver,
        .allocator = settled.allocator,
        .peer_count = 1,
        .max_message_size = settled.max_message_size,
        .inbox_bytes = settled.queue_bytes,
        .connect_timeout_s = settled.connect_timeout_s,
        .handle_size = sizeof(pred_browser),
    };
    pred_result result;
    *browser = pd_hub_create(&plan, &result, error);
    if (*browser)
        (void)snprintf((*browser)->url, sizeof((*browser)->url), "%s://%s%s", secure ? "wss" : "ws",
                       parsed.authority, parsed.path);
    return result;
}

void pred_browser_destroy(pred_browser *browser)
{
    if (!browser)
        return;
    pd_hub_close_all(&browser->hub);
    pd_hub_destroy(&browser->hub);
}

pred_transport pred_browser_client(pred_browser *browser)
{
    return pd_hub_transport((pd_hub *)browser, false, 0);
}
