/* The handle, and its driver for the hub. */
#include "base/maths.h"
#include "net/quic/link.h"
#include "net/quic/sides.h"

enum {
    MOST_PEERS = 32768, /* With the spare links, they are numbered in 16 bits. */
    /* Links with no place, each of which takes about 100 KB while it lasts. A client gets in as
     * long as fewer than so many others prove their addresses during its handshake. */
    SPARE_LINKS = 256,
    SWEEP_MS = 10 /* Between looks at the links' timers. */
};

static const pred_quic_config defaults = {
    .size = sizeof defaults,
    .max_message_size = PD_NET_QUIC_SIZE,
    .queue_bytes = PD_NET_DATAGRAM_QUEUE,
    .connect_timeout_s = PD_NET_CONNECT_TIMEOUT_S,
    .address = "127.0.0.1",
    .max_peers = PD_NET_DEFAULT_PEERS,
    .clients = 1,
};

static void read_socket(pred_quic *quic, uint32_t number)
{
    const pd_hub_plan *plan = &quic->hub.plan;
    uint8_t packet[PD_QUIC_RECEIVE_SIZE];
    for (uint32_t left = pd_net_most_datagrams(plan->server ? plan->peer_count : 1); left; left--) {
        pd_route route = {.local = quic->addresses.each[0]};
        int size = pd_datagram_receive(quic->watches[number].socket, &route, packet, sizeof packet);
        if (size < 0)
            return;
        if (size && plan->server)
            pd_quic_serve_packet(quic, &route, packet, (uint32_t)size);
        else if (size)
            pd_quic_hear_packet(&quic->links[number / quic->families], &route.remote, packet,
                                (uint32_t)size);
    }
}

static void quic_sleep(pd_hub *hub, uint32_t timeout_ms)
{
    pred_quic *quic = (pred_quic *)hub;
    pd_sockets_wait(quic->watches, quic->watch_count, PD_MIN(timeout_ms, (uint32_t)SWEEP_MS));
    for (uint32_t i = 0; i < quic->watch_count; i++)
        if (quic->watches[i].ready)
            read_socket(quic, i);
    const int64_t now_ns = pd_clock_ns();
    if (now_ns < quic->sweep_ns)
        return;
    quic->sweep_ns = now_ns + (int64_t)SWEEP_MS * PD_NET_NS_PER_MS;
    for (pd_quic_link *link = quic->links; link < quic->links + quic->link_count; link++)
        if (link->conn)
            pd_quic_link_run_timers(link, now_ns);
}

static void quic_read(pd_hub *hub)
{
    quic_sleep(hub, 0);
}

static pred_result quic_send(pd_peer *peer, const void *data, uint32_t size)
{
    return pd_quic_link_send(*pd_quic_link_of(peer), data, size);
}

static void quic_close(pd_peer *peer)
{
    if (*pd_quic_link_of(peer))
        pd_quic_link_close(*pd_quic_link_of(peer));
}

static const pd_driver driver = {
    .delivery = PRED_DATAGRAM,
    .connect = pd_quic_dial,
    .read = quic_read,
    .sleep = quic_sleep,
    .send = quic_send,
    .close = quic_close,
    .drop = quic_close,
};

void pred_quic_config_init(pred_quic_config *config, size_t size)
{
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static pred_quic *make_handle(const pred_quic_config *config, bool server, pred_result *result,
                              pred_error *error)
{
    const uint32_t links = server ? config->max_peers + SPARE_LINKS : config->clients;
    const uint32_t watches = server ? 1 : links * PD_QUIC_FAMILIES;
    const pd_hub_plan plan = {
        PD_HUB_PLAN(config, server),
        .driver = &driver,
        .handle_size =
            sizeof(pred_quic) + links * sizeof(pd_quic_link) + watches * sizeof(pd_watch),
        .own_size = sizeof(pd_quic_link *),
    };
    pred_quic *quic = pd_hub_create(&plan, result, error);
    if (!quic)
        return NULL;
    quic->watches = (pd_watch *)&quic->links[links];
    while (quic->link_count < links)
        quic->links[quic->link_count++].quic = quic;
    while (quic->watch_count < watches)
        quic->watches[quic->watch_count++] = pd_watch_for_reading(PD_NO_DESCRIPTOR);
    return quic;
}

static pred_result create(const pred_quic_config *given, bool server, const char *url,
                          pred_quic **out, pred_error *error)
{
    if (!out)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "quic is null");
    *out = NULL;
    pred_quic_config config = defaults;
    if (pd_net_config_take(&config, sizeof config, given, error))
        return PRED_ERROR_SETTING;
    const pd_setting settings[] = {PD_HUB_SETTINGS(&config, PD_NET_QUIC_SIZE),
                                   PD_SOCKET_SETTINGS(&config, MOST_PEERS)};
    pred_result result =
        pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
    pred_quic *quic = result ? NULL : make_handle(&config, server, &result, error);
    if (!quic)
        return result;
    result = server ? pd_quic_start_server(quic, &config, error)
                    : pd_quic_start_clients(quic, &config, url, error);
    if (result) {
        pred_quic_destroy(quic);
        return result;
    }
    quic->address_text = pd_address_show(quic->addresses.each);
    *out = quic;
    return PRED_OK;
}

pred_result pred_quic_listen(const pred_quic_config *config, pred_quic **quic, pred_error *error)
{
    return create(config, true, NULL, quic, error);
}

pred_result pred_quic_connect(const pred_quic_config *config, const char *url, pred_quic **quic,
                              pred_error *error)
{
    return create(config, false, url, quic, error);
}

void pred_quic_destroy(pred_quic *quic)
{
    if (!quic)
        return;
    for (pd_quic_link *link = quic->links; link < quic->links + quic->link_count; link++)
        if (link->conn)
            pd_quic_link_end(link, "");
    for (uint32_t i = 0; i < quic->watch_count; i++)
        pd_socket_close(quic->watches[i].socket);
    pd_tls_release(&quic->tls);
    pd_hub_destroy(&quic->hub);
}

pred_transport pred_quic_server(pred_quic *quic)
{
    return pd_hub_transport((pd_hub *)quic, true, 0);
}

pred_transport pred_quic_client(pred_quic *quic, uint32_t client)
{
    return pd_hub_transport((pd_hub *)quic, false, client);
}

const char *pred_quic_address(const pred_quic *quic)
{
    return quic ? quic->address_text.text : "";
}

uint32_t pred_quic_port(const pred_quic *quic)
{
    return quic ? pd_address_port(quic->addresses.each) : 0;
}

const char *pred_quic_hash(const pred_quic *quic)
{
    return quic && quic->tls.server ? quic->tls.hash : "";
}

bool pred_quic_wait(pred_quic *quic, uint32_t timeout_ms)
{
    return pd_hub_wait((pd_hub *)quic, timeout_ms);
}
