#include "net/common/hub.h"

enum { NS_PER_US = 1000, NS_PER_S = 1000000000 };

/* A read visits every connection, so one for each of many bots would cost their square. They share
 * one that is this fresh for each other client: under a millisecond for 200. */
enum { FRESH_NS_PER_CLIENT = 4000 };

typedef struct pd_end {
    pd_hub *hub;
    pd_peer *peers;
    uint32_t count;
    uint32_t next; /* Peers take turns, so that one that floods cannot starve the others. */
    uint32_t polled_us;
    uint8_t *buffer; /* The last packet. */
} pd_end;

/* What comes before each message in an inbox. */
typedef struct inbox_header {
    uint32_t size;
    uint32_t arrived_us; /* Wraps; only differences are used. */
} inbox_header;

_Static_assert(sizeof(inbox_header) == PD_INBOX_OVERHEAD, "the overhead is the header");

static uint32_t clock_us(void)
{
    return (uint32_t)(pd_clock_ns() / NS_PER_US);
}

int64_t pd_hub_deadline(const pd_hub *hub)
{
    return pd_clock_ns() + (int64_t)((double)hub->plan.connect_timeout_s * NS_PER_S);
}

void pd_peer_opened(pd_peer *peer)
{
    peer->state = PD_PEER_OPENING;
    peer->opened = true;
    peer->arrival = peer->hub->arrivals++;
}

bool pd_peer_deliver(pd_peer *peer, const void *data, uint32_t size)
{
    if (!peer->opened || peer->ended)
        return true;
    if (pd_bytes_free(&peer->inbox) < sizeof(inbox_header) + size)
        return false;
    pd_bytes_push(&peer->inbox, &(inbox_header){size, clock_us()}, sizeof(inbox_header));
    pd_bytes_push(&peer->inbox, data, size);
    peer->hub->arrivals++;
    return true;
}

void pd_peer_ended(pd_peer *peer, const char *reason)
{
    if (peer->state == PD_PEER_CLOSED || peer->ended)
        return;
    peer->ended = true;
    pd_text_copy(peer->reason, sizeof peer->reason, reason, SIZE_MAX);
    peer->hub->arrivals++;
}

static void forget(pd_peer *peer)
{
    peer->state = PD_PEER_CLOSED;
    peer->opened = peer->ended = peer->spoke = peer->answered = false;
    pd_bytes_drop(&peer->inbox, peer->inbox.used);
}

/* Lower goes first. A stranger is safe while its first message waits for the host. */
static uint64_t claim_to_place(const pd_peer *peer)
{
    if (peer->state == PD_PEER_CLOSED)
        return 0;
    if (peer->answered || (peer->inbox.used && !peer->spoke))
        return UINT64_MAX;
    return 1 + peer->arrival + (peer->spoke ? peer->hub->arrivals : 0);
}

static pd_peer *weakest_peer(const pd_hub *hub)
{
    pd_peer *weakest = hub->peers;
    for (pd_peer *peer = hub->peers; peer < hub->peers + hub->plan.peer_count; peer++)
        if (claim_to_place(peer) < claim_to_place(weakest))
            weakest = peer;
    return claim_to_place(weakest) < UINT64_MAX ? weakest : NULL;
}

bool pd_hub_has_place(const pd_hub *hub)
{
    return weakest_peer(hub) != NULL;
}

pd_peer *pd_hub_give_place(pd_hub *hub, bool speaks)
{
    pd_peer *peer = weakest_peer(hub);
    if (!peer || (!speaks && peer->state != PD_PEER_CLOSED))
        return NULL;
    peer->displaces |= peer->state == PD_PEER_OPEN;
    forget(peer);
    hub->plan.driver->drop(peer);
    return peer;
}

static void close_peer(pd_peer *peer)
{
    if (peer->state == PD_PEER_CLOSED)
        return;
    forget(peer);
    peer->hub->plan.driver->close(peer);
}

static pred_result end_open(void *user)
{
    const pd_end *end = user;
    close_peer(end->peers);
    end->peers->state = PD_PEER_OPENING;
    end->peers->deadline_ns = pd_hub_deadline(end->hub);
    end->hub->plan.driver->connect(end->peers);
    return PRED_OK;
}

static void end_poll(int64_t now_ns, void *user)
{
    (void)now_ns; /* The host's clock may be paused or scaled, and the network's is not. */
    pd_end *end = user;
    pd_hub *hub = end->hub;
    const pd_driver *driver = hub->plan.driver;
    int64_t others = hub->plan.peer_count - end->count;
    int64_t polled_ns = pd_clock_ns();
    if (driver->read && polled_ns - hub->read_ns >= others * FRESH_NS_PER_CLIENT) {
        driver->read(hub);
        polled_ns = hub->read_ns = pd_clock_ns();
    }
    end->polled_us = (uint32_t)(polled_ns / NS_PER_US);
    pd_peer *first = end->peers;
    if (first->state == PD_PEER_OPENING && !first->opened && !first->ended &&
        polled_ns >= first->deadline_ns) {
        pd_peer_ended(first, "no answer within connect_timeout_s");
        driver->close(first);
    }
}

static bool take_packet(const pd_end *end, pd_peer *peer, pred_packet *packet)
{
    pred_packet taken = {.data = end->buffer, .peer = (uint32_t)(peer - end->peers)};
    if (peer->displaces) {
        static const char reason[] = "a newer connection took its place";
        taken = (pred_packet){0, reason, sizeof reason - 1, PRED_PACKET_CLOSED, taken.peer};
        peer->displaces = false;
    } else if (peer->opened && peer->state == PD_PEER_OPENING) {
        taken.kind = PRED_PACKET_OPENED;
        peer->state = PD_PEER_OPEN;
    } else if (peer->inbox.used) {
        inbox_header head;
        pd_bytes_pop(&peer->inbox, &head, sizeof head);
        pd_bytes_pop(&peer->inbox, end->buffer, head.size);
        int32_t waited_us = (int32_t)(end->polled_us - head.arrived_us);
        taken.kind = PRED_PACKET_MESSAGE;
        taken.size = head.size;
        peer->spoke = true;
        taken.waited_ns = waited_us > 0 ? (int64_t)waited_us * NS_PER_US : 0;
    } else if (peer->ended) {
        taken.kind = PRED_PACKET_CLOSED;
        taken.size = (uint32_t)strlen(peer->reason);
        memcpy(end->buffer, peer->reason, sizeof peer->reason);
        forget(peer);
    } else {
        return false;
    }
    *packet = taken;
    return true;
}

static bool end_receive(pred_packet *packet, void *user)
{
    pd_end *end = user;
    for (uint32_t left = end->count; left > 0; left--) {
        pd_peer *peer = &end->peers[end->next];
        end->next = end->next + 1 < end->count ? end->next + 1 : 0;
        if (take_packet(end, peer, packet))
            return true;
    }
    return false;
}

static pred_result end_send(uint32_t number, const void *data, uint32_t size, void *user)
{
    const pd_end *end = user;
    if (number >= end->count)
        return PRED_ERROR_ARGUMENT;
    pd_peer *peer = &end->peers[number];
    const pd_hub_plan *plan = &end->hub->plan;
    bool open = peer->state == PD_PEER_OPEN || peer->displaces;
    pred_result result = pd_net_check_send(open, data, size, plan->max_message_size);
    /* The host hears of an end from its CLOSED packet, after the messages that came before it. */
    if (result || peer->ended || peer->displaces)
        return result;
    peer->answered = true;
    return plan->driver->send(peer, data, size);
}

static void end_flush(void *user)
{
    const pd_end *end = user;
    if (end->hub->plan.driver->flush)
        end->hub->plan.driver->flush(end->peers, end->count);
}

static void end_close(uint32_t number, void *user)
{
    const pd_end *end = user;
    if (number >= end->count)
        return;
    pd_peer *peer = &end->peers[number];
    if (peer->displaces)
        peer->displaces = false; /* It is the earlier connection that the host means. */
    else
        close_peer(peer);
}

static pred_delivery end_delivery_now(void *user)
{
    const pd_hub *hub = ((const pd_end *)user)->hub;
    return hub->plan.delivery_now(hub);
}

pred_transport pd_hub_transport(pd_hub *hub, bool server, uint32_t index)
{
    if (!hub || hub->plan.server != server || index >= hub->plan.peer_count)
        return (pred_transport){0};
    return (pred_transport){
        .size = sizeof(pred_transport),
        .delivery = hub->plan.driver->delivery,
        .max_message_size = hub->plan.max_message_size,
        .max_peers = hub->ends[index].count,
        .user = &hub->ends[index],
        .open = server ? NULL : end_open,
        .poll = end_poll,
        .receive = end_receive,
        .send = end_send,
        .flush = end_flush,
        .close = end_close,
        .entropy = pd_system_entropy,
        .delivery_now = hub->plan.delivery_now ? end_delivery_now : NULL,
    };
}

bool pd_hub_wait(pd_hub *hub, uint32_t timeout_ms)
{
    if (!hub)
        return false;
    uint64_t before = hub->arrivals;
    int64_t left_ns = (int64_t)timeout_ms * PD_NET_NS_PER_MS;
    int64_t until_ns = pd_clock_ns() + left_ns;
    do {
        hub->plan.driver->sleep(hub,
                                (uint32_t)((left_ns + PD_NET_NS_PER_MS - 1) / PD_NET_NS_PER_MS));
        left_ns = until_ns - pd_clock_ns();
    } while (hub->arrivals == before && left_ns > 0);
    return hub->arrivals != before;
}

static pd_hub *lay_out(pd_arena *arena, const pd_hub_plan *plan)
{
    uint32_t end_count = plan->server ? 1 : plan->peer_count;
    pd_hub *hub = pd_arena_take(arena, 1, plan->handle_size);
    pd_peer *peers = PD_TAKE(arena, plan->peer_count, pd_peer);
    pd_end *ends = PD_TAKE(arena, end_count, pd_end);
    for (uint32_t i = 0; i < plan->peer_count; i++) {
        void *own = pd_arena_take(arena, 1, plan->own_size);
        pd_bytes inbox = pd_bytes_take(arena, plan->inbox_bytes);
        if (hub)
            peers[i] = (pd_peer){.hub = hub, .own = own, .inbox = inbox};
    }
    for (uint32_t i = 0; i < end_count; i++) {
        uint8_t *buffer = PD_TAKE(arena, plan->max_message_size, uint8_t);
        if (hub)
            ends[i] = (pd_end){.hub = hub,
                               .peers = &peers[i],
                               .count = plan->server ? plan->peer_count : 1,
                               .buffer = buffer};
    }
    if (hub)
        *hub = (pd_hub){.arena = *arena, .plan = *plan, .peers = peers, .ends = ends};
    return hub;
}

void *pd_hub_create(const pd_hub_plan *plan, pred_result *result, pred_error *error)
{
    pd_arena arena = {0};
    lay_out(&arena, plan);
    *result = pd_arena_open(&arena, &plan->allocator, error);
    if (*result)
        return NULL;
    pd_system_start();
    return lay_out(&arena, plan);
}

void pd_hub_close_all(pd_hub *hub)
{
    for (uint32_t i = 0; i < hub->plan.peer_count; i++)
        close_peer(&hub->peers[i]);
}

void pd_hub_destroy(pd_hub *hub)
{
    pd_system_stop();
    pd_arena_close(&hub->arena);
}
