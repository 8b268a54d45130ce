/* The browser transport: WebTransport if that can be had, and else WebSocket. */
#include "base/maths.h"
#include "net/browser/carriers.h"

#include <pred/browser.h>

#include <stdio.h>

struct pred_browser {
    pd_hub hub;
    int socket, session; /* At most one is not 0. */
    pd_webtransport web;
    int64_t give_up_ns; /* On WebTransport. */
    pred_delivery delivery;
    char carrier[PD_REASON_SIZE + sizeof "WebSocket: "];
    pd_url quic; /* Its port is 0 if there is none. */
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
    if (browser->socket)
        pd_websocket_close(browser->socket);
    if (browser->session)
        pd_webtransport_close(browser->session);
    browser->socket = browser->session = 0;
}

static void use_websocket(pred_browser *browser, const char *why)
{
    (void)snprintf(browser->carrier, sizeof browser->carrier, "WebSocket%s%s", *why ? ": " : "",
                   why);
    browser_close(browser->hub.peers);
    browser->delivery = PRED_ORDERED;
    browser->socket = pd_websocket_open(browser->hub.peers, browser->url);
}

/* Each connection tries WebTransport anew: what stopped the last may have been an outage. */
static void browser_connect(pd_peer *peer)
{
    pred_browser *browser = browser_of(peer);
    if (!browser->quic.port) {
        use_websocket(browser, "");
        return;
    }
    (void)snprintf(browser->carrier, sizeof browser->carrier, "WebTransport");
    browser_close(peer);
    browser->delivery = PRED_DATAGRAM;
    browser->give_up_ns = (pd_clock_ns() + peer->deadline_ns) / 2;
    browser->session = pd_webtransport_open(&browser->web, &browser->quic);
}

static void browser_read(pd_hub *hub)
{
    pred_browser *browser = (pred_browser *)hub;
    if (!browser->session || hub->peers->opened)
        return;
    if (hub->peers->state == PD_PEER_CLOSED)
        browser_close(hub->peers);
    else if (*browser->web.failure)
        use_websocket(browser, browser->web.failure);
    else if (hub->read_ns >= browser->give_up_ns) /* A frame late, so that an answer that waited
                                                     through a long one is heard first. */
        use_websocket(browser, "no answer over UDP");
}

static pred_result browser_send(pd_peer *peer, const void *data, uint32_t size)
{
    const pred_browser *browser = browser_of(peer);
    return browser->session ? pd_webtransport_send(browser->session, data, size)
                            : pd_websocket_send(browser->socket, peer, data, size);
}

static pred_delivery browser_delivery(const pd_hub *hub)
{
    return ((const pred_browser *)hub)->delivery;
}

static const pd_driver driver = {
    .delivery = PRED_ORDERED,
    .connect = browser_connect,
    .read = browser_read,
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
    pd_url parsed, quic = {0};
    bool secure;
    if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error) ||
        pd_url_parse_websocket(&parsed, url, &secure, error) ||
        (settled.quic_url && pd_url_parse_quic(&quic, settled.quic_url, "quic_url", error)))
        return PRED_ERROR_SETTING;
    if (settled.quic_url)
        settled.max_message_size = PD_MIN(settled.max_message_size, (uint32_t)PD_NET_QUIC_SIZE);

    const pd_hub_plan plan = {
        .driver = &driver,
        .delivery_now = settled.quic_url ? browser_delivery : NULL,
        .allocator = settled.allocator,
        .peer_count = 1,
        .max_message_size = settled.max_message_size,
        .inbox_bytes = settled.queue_bytes,
        .connect_timeout_s = settled.connect_timeout_s,
        .handle_size = sizeof(pred_browser),
    };
    pred_result result;
    *browser = pd_hub_create(&plan, &result, error);
    if (!*browser)
        return result;
    (void)snprintf((*browser)->url, sizeof((*browser)->url), "%s://%s%s", secure ? "wss" : "ws",
                   parsed.authority, parsed.path);
    (*browser)->quic = quic;
    (*browser)->web.peer = (*browser)->hub.peers;
    return PRED_OK;
}

void pred_browser_destroy(pred_browser *browser)
{
    if (!browser)
        return;
    browser_close(browser->hub.peers);
    pd_hub_destroy(&browser->hub);
}

pred_transport pred_browser_client(pred_browser *browser)
{
    return pd_hub_transport((pd_hub *)browser, false, 0);
}

const char *pred_browser_carrier(const pred_browser *browser)
{
    return browser ? browser->carrier : "";
}
