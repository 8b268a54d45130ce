/* The UDP transport. A server has one ENet host; each client has its own, with one peer. */
#include "base/maths.h"
#include "net/common/hub.h"
#include "net/common/url.h"
#include "net/enet/screen.h"

#include <pred/enet.h>

#include <enet/enet.h>
#include <stdlib.h>

enum {
    MAX_DATAGRAM_MESSAGE = 1360, /* With ENet's headers and UDP's, it crosses most paths. */
    /* ENet splits a message unless its datagram has room for these too. */
    HEADER_BYTES = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment),
    CLOCK_STEP_MS = 1000, /* More than this between ENet's clock and ours is no drift. */
    SILENCE_MS = 30000,   /* Longer than a room's and a client's timeouts, so that theirs decide. */
    RESEND_MS = 50,       /* ENet's timers run only when it is serviced. */
    MAX_FAULTS = 16,
    /* A server's connections that have no place. One datagram begins one, so a client gets in as
     * long as fewer than so many begin during its handshake. */
    SPARE_CONNECTIONS = 1024,
    LOOPBACK_NETWORK = 127 /* The first byte of its addresses. */
};

/* A peer's `own`. */
typedef struct udp_peer {
    ENetHost *host;
    ENetPeer *peer;
    uint32_t queued_bytes; /* Since the last flush. */
} udp_peer;

struct pred_enet {
    pd_hub hub;
    ENetAddress address;
    char address_text[sizeof "255.255.255.255"];
    uint32_t host_count;
    uint32_t last_shed;       /* Of a server's connections. */
    int64_t timers_due_ns;    /* When the hosts that hear nothing are next serviced. */
    uint32_t clock_offset_ms; /* Of ENet's clock from ours. */
    uint32_t unsent;          /* Packets that ENet holds. */
    pd_watch sockets[];       /* One for each host. */
};

static const pred_enet_config defaults = {
    .size = sizeof defaults,
    .max_message_size = PD_NET_DATAGRAM_SIZE,
    .queue_bytes = PD_NET_DATAGRAM_QUEUE,
    .connect_timeout_s = PD_NET_CONNECT_TIMEOUT_S,
    .address = "127.0.0.1",
    .max_peers = PD_NET_DEFAULT_PEERS,
    .clients = 1,
};

static udp_peer *udp_peer_of(const pd_peer *peer)
{
    return peer->own;
}

/* ENet goes by the time of day, and would take a step of that for every peer's silence. */
static void steady_clock(pred_enet *enet)
{
    uint32_t steady_ms = (uint32_t)(pd_clock_ns() / PD_NET_NS_PER_MS) + enet->clock_offset_ms;
    if (llabs((int32_t)(enet_time_get() - steady_ms)) > CLOCK_STEP_MS)
        enet_time_set(steady_ms);
}

static void note_sent(ENetPacket *packet)
{
    ((pred_enet *)packet->userData)->unsent--;
}

/* ENet stops at the first peer that it cannot send to, having dropped what it tried. */
static void flush_host(pred_enet *enet, ENetHost *host)
{
    steady_clock(enet);
    uint32_t before = 0;
    do {
        before = enet->unsent;
        enet_host_flush(host);
    } while (enet->unsent && enet->unsent < before);
}

static void attach(pd_peer *peer, ENetPeer *remote)
{
    udp_peer_of(peer)->peer = remote;
    udp_peer_of(peer)->queued_bytes = 0;
    remote->data = peer;
}

static void detach(pd_peer *peer)
{
    udp_peer_of(peer)->peer->data = NULL;
    udp_peer_of(peer)->peer = NULL;
}

/* Gives a server's connection a place, or lets it wait for one, or ends it. */
static void seek_place(pd_hub *hub, ENetPeer *remote, bool speaks)
{
    pd_peer *peer = hub->plan.server ? pd_hub_give_place(hub, speaks) : NULL;
    if (peer) {
        attach(peer, remote);
        pd_peer_opened(peer);
    } else if (!hub->plan.server || !pd_hub_has_place(hub)) {
        enet_peer_disconnect_now(remote, 0);
    }
}

static void deliver(pd_hub *hub, ENetPeer *remote, ENetPacket *packet)
{
    if (!remote->data)
        seek_place(hub, remote, true);
    if (remote->data && packet->dataLength <= hub->plan.max_message_size)
        pd_peer_deliver(remote->data, packet->data, (uint32_t)packet->dataLength);
    enet_packet_destroy(packet);
}

/* Makes sure that ENet has room for one more connection. It fills the first gap, so going round
 * ends the oldest. */
static void shed_connection(pred_enet *enet, ENetHost *host)
{
    for (size_t i = 0; i < host->peerCount; i++)
        if (host->peers[i].state == ENET_PEER_STATE_DISCONNECTED)
            return;
    for (size_t i = 0; i < host->peerCount; i++) {
        enet->last_shed = (enet->last_shed + 1) % (uint32_t)host->peerCount;
        if (!host->peers[enet->last_shed].data) {
            enet_peer_disconnect_now(&host->peers[enet->last_shed], 0);
            return;
        }
    }
}

/* ENet gives its hook no pointer of ours but the event. */
typedef struct udp_service {
    ENetEvent event;
    pd_hub *hub;
} udp_service;

/* Returns 1 to drop the datagram. */
static int before_datagram(ENetHost *host, ENetEvent *event)
{
    pd_hub *hub = ((udp_service *)event)->hub;
    size_t id = 0;
    if (!pd_enet_screen(host, &id))
        return 1;
    if (id == ENET_PROTOCOL_MAXIMUM_PEER_ID && hub->plan.server)
        shed_connection((pred_enet *)hub, host);
    /* A disconnection makes ENet discard the packets that it has read and not yet handed over,
     * which are a peer's last words. So they are taken before each further datagram. */
    if (id < host->peerCount)
        for (ENetPacket *packet; (packet = enet_peer_receive(&host->peers[id], NULL));)
            deliver(hub, &host->peers[id], packet);
    return 0;
}

static void on_connect(pd_hub *hub, ENetPeer *remote)
{
    /* With no deceleration, the throttle never drops packets when the delay rises. */
    enet_peer_throttle_configure(remote, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    enet_peer_timeout(remote, 0, SILENCE_MS, SILENCE_MS);
    remote->mtu = remote->host->mtu; /* Whatever the other side asked for. */
    if (remote->data)
        pd_peer_opened(remote->data);
    else
        seek_place(hub, remote, false);
}

static void service_host(pd_peer *peers, uint32_t count)
{
    ENetHost *host = udp_peer_of(peers)->host;
    host->totalReceivedPackets = 0;
    for (uint32_t faults = 0; faults < MAX_FAULTS;) {
        udp_service service = {.hub = peers->hub};
        ENetEvent *event = &service.event;
        bool more = host->totalReceivedPackets < pd_net_most_datagrams(count);
        int status = more ? enet_host_service(host, event, 0) : enet_host_check_events(host, event);
        if (status == 0)
            break;
        if (status < 0) {
            faults++; /* One datagram was too long, or could not be sent. */
        } else if (event->type == ENET_EVENT_TYPE_CONNECT) {
            on_connect(service.hub, event->peer);
        } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
            deliver(service.hub, event->peer, event->packet);
        } else if (event->peer->data) {
            pd_peer_ended(event->peer->data, "closed by the peer, or silent for too long");
            detach(event->peer->data);
        }
    }
}

static void udp_sleep(pd_hub *hub, uint32_t timeout_ms)
{
    pred_enet *enet = (pred_enet *)hub;
    pd_sockets_wait(enet->sockets, enet->host_count, PD_MIN(timeout_ms, (uint32_t)RESEND_MS));
    steady_clock(enet);
    int64_t now_ns = pd_clock_ns();
    bool timers_due = now_ns >= enet->timers_due_ns;
    if (timers_due)
        enet->timers_due_ns = now_ns + (int64_t)RESEND_MS * PD_NET_NS_PER_MS;
    for (uint32_t i = 0; i < enet->host_count; i++)
        if (enet->sockets[i].ready || timers_due)
            service_host(&hub->peers[i], hub->plan.server ? hub->plan.peer_count : 1);
}

static void udp_read(pd_hub *hub)
{
    udp_sleep(hub, 0);
}

static void udp_connect(pd_peer *peer)
{
    ENetHost *host = udp_peer_of(peer)->host;
    ENetPeer *remote = enet_host_connect(host, &((pred_enet *)peer->hub)->address, 1, 0);
    if (remote) {
        attach(peer, remote);
        enet_peer_timeout(remote, 0, UINT32_MAX, UINT32_MAX); /* The hub has the deadline. */
        flush_host((pred_enet *)peer->hub, host);
    } else {
        pd_peer_ended(peer, "ENet is out of memory");
    }
}

static pred_result udp_send(pd_peer *peer, const void *data, uint32_t size)
{
    udp_peer *own = udp_peer_of(peer);
    if (own->queued_bytes + PD_INBOX_OVERHEAD + size > peer->hub->plan.inbox_bytes)
        return PRED_ERROR_FULL;
    ENetPacket *packet = enet_packet_create(data, size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet || enet_peer_send(own->peer, 0, packet) < 0) {
        enet_packet_destroy(packet);
        return PRED_ERROR_FULL;
    }
    packet->userData = peer->hub;
    packet->freeCallback = note_sent;
    ((pred_enet *)peer->hub)->unsent++;
    own->queued_bytes += PD_INBOX_OVERHEAD + size;
    return PRED_OK;
}

static void udp_flush(pd_peer *peers, uint32_t count)
{
    bool queued = false;
    for (uint32_t i = 0; i < count; i++) {
        queued |= udp_peer_of(&peers[i])->queued_bytes > 0;
        udp_peer_of(&peers[i])->queued_bytes = 0;
    }
    if (queued)
        flush_host((pred_enet *)peers->hub, udp_peer_of(peers)->host);
}

/* The notice is one datagram. If it is lost, the other side finds out by the silence. */
static void udp_close(pd_peer *peer)
{
    ENetPeer *remote = udp_peer_of(peer)->peer;
    if (!remote)
        return;
    detach(peer);
    flush_host((pred_enet *)peer->hub, remote->host);
    enet_peer_disconnect_now(remote, 0);
}

static const pd_driver driver = {
    .delivery = PRED_DATAGRAM,
    .connect = udp_connect,
    .read = udp_read,
    .sleep = udp_sleep,
    .send = udp_send,
    .flush = udp_flush,
    .close = udp_close,
    .drop = udp_close,
};

void pred_enet_config_init(pred_enet_config *config, size_t size)
{
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static pred_result add_host(pred_enet *enet, pred_error *error)
{
    const pd_hub_plan *plan = &enet->hub.plan;
    uint32_t count = plan->server ? plan->peer_count : 1;
    /* A client of a loopback server cannot be reached from anywhere else either. */
    ENetAddress local = {.host = enet->address.host, .port = plan->server ? enet->address.port : 0};
    bool loopback = ENET_NET_TO_HOST_32(local.host) >> 24 == LOOPBACK_NETWORK;
    uint32_t connections =
        plan->server ? PD_MIN(count + SPARE_CONNECTIONS, (uint32_t)ENET_PROTOCOL_MAXIMUM_PEER_ID)
                     : 1;
    ENetHost *host =
        enet_host_create(plan->server || loopback ? &local : NULL, connections, 1, 0, 0);
    if (!host)
        return pd_fail(error, PRED_ERROR_TRANSPORT, "could not open a socket for %s port %u: %s",
                       enet->address_text, enet->address.port, pd_system_fault().text);
    pd_socket_adopt(host->socket);
    host->mtu = PD_MAX(plan->max_message_size + HEADER_BYTES, (uint32_t)ENET_PROTOCOL_MINIMUM_MTU);
    host->maximumPacketSize = plan->max_message_size;
    host->maximumWaitingData = plan->inbox_bytes;
    host->intercept = before_datagram;
    if (plan->server) {
        pd_socket_widen(host->socket);
        enet->address = host->address;
    }
    for (uint32_t i = 0; i < count; i++)
        udp_peer_of(&enet->hub.peers[enet->host_count + i])->host = host;
    enet->sockets[enet->host_count++] = pd_watch_for_reading(host->socket);
    return PRED_OK;
}

static pred_result find_server(ENetAddress *address, const char *url, pred_error *error)
{
    pd_url parsed;
    if (pd_url_parse_udp(&parsed, url, "enet://", "url", error))
        return PRED_ERROR_SETTING;
    if (enet_address_set_host(address, parsed.host))
        return pd_fail(error, PRED_ERROR_TRANSPORT, "could not find an IPv4 address for %s",
                       parsed.host);
    address->port = parsed.port;
    return PRED_OK;
}

static pred_result find_own(ENetAddress *address, const pred_enet_config *config, pred_error *error)
{
    if (!config->address || enet_address_set_host_ip(address, config->address))
        return pd_fail(error, PRED_ERROR_SETTING,
                       "address must be numeric IPv4, such as 127.0.0.1");
    address->port = (uint16_t)config->port;
    return PRED_OK;
}

/* enet_initialize is not called: all that it is needed for, the hub does. */
static pred_result create(const pred_enet_config *given, bool server, const char *url,
                          pred_enet **out, pred_error *error)
{
    if (!out)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "enet is null");
    *out = NULL;
    pred_enet_config config = defaults;
    if (pd_net_config_take(&config, sizeof config, given, error))
        return PRED_ERROR_SETTING;
    const pd_setting settings[] = {
        PD_HUB_SETTINGS(&config, MAX_DATAGRAM_MESSAGE),
        PD_SOCKET_SETTINGS(&config, ENET_PROTOCOL_MAXIMUM_PEER_ID),
    };
    pred_result result =
        pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
    if (result)
        return result;

    uint32_t hosts = server ? 1 : config.clients;
    const pd_hub_plan plan = {
        PD_HUB_PLAN(&config, server),
        .driver = &driver,
        .handle_size = sizeof(pred_enet) + hosts * sizeof(pd_watch),
        .own_size = sizeof(udp_peer),
    };
    pred_enet *enet = pd_hub_create(&plan, &result, error);
    if (!enet)
        return result;
    enet->clock_offset_ms = enet_time_get() - (uint32_t)(pd_clock_ns() / PD_NET_NS_PER_MS);
    result =
        server ? find_own(&enet->address, &config, error) : find_server(&enet->address, url, error);
    enet_address_get_host_ip(&enet->address, enet->address_text, sizeof enet->address_text);
    while (!result && enet->host_count < hosts)
        result = add_host(enet, error);
    if (result)
        pred_enet_destroy(enet);
    else
        *out = enet;
    return result;
}

pred_result pred_enet_listen(const pred_enet_config *config, pred_enet **enet, pred_error *error)
{
    return create(config, true, NULL, enet, error);
}

pred_result pred_enet_connect(const pred_enet_config *config, const char *url, pred_enet **enet,
                              pred_error *error)
{
    return create(config, false, url, enet, error);
}

void pred_enet_destroy(pred_enet *enet)
{
    if (!enet)
        return;
    pd_hub_close_all(&enet->hub);
    for (uint32_t i = 0; i < enet->host_count; i++)
        enet_host_destroy(udp_peer_of(&enet->hub.peers[i])->host);
    pd_hub_destroy(&enet->hub);
}

pred_transport pred_enet_server(pred_enet *enet)
{
    return pd_hub_transport((pd_hub *)enet, true, 0);
}

pred_transport pred_enet_client(pred_enet *enet, uint32_t client)
{
    return pd_hub_transport((pd_hub *)enet, false, client);
}

const char *pred_enet_address(const pred_enet *enet)
{
    return enet ? enet->address_text : "";
}

uint32_t pred_enet_port(const pred_enet *enet)
{
    return enet ? enet->address.port : 0;
}

bool pred_enet_wait(pred_enet *enet, uint32_t timeout_ms)
{
    return pd_hub_wait((pd_hub *)enet, timeout_ms);
}
