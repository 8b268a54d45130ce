/* The ends of a simulated link. A connection opens in one round trip, and only while the server
 * is polled. */
#include "net/common/rules.h"
#include "net/sim/link.h"

void pd_side_signal(pd_side *side, pred_packet_kind kind, const char *reason, int64_t now_ns)
{
    pred_packet packet = {
        .kind = kind, .data = reason, .size = reason ? (uint32_t)strlen(reason) : 0};
    pd_pipe_send(&side->out, side->connection, &packet, now_ns);
}

static void side_close(pd_side *side, int64_t now_ns)
{
    if (side->state != PD_SIDE_CLOSED)
        pd_side_signal(side, PRED_PACKET_CLOSED, "closed by the peer", now_ns);
    side->state = PD_SIDE_CLOSED;
}

static pred_result side_send(const pred_sim *sim, pd_side *side, const void *data, uint32_t size,
                             int64_t now_ns)
{
    pred_result result =
        pd_net_check_send(side->state == PD_SIDE_OPEN, data, size, sim->config.max_message_size);
    if (result)
        return result;
    if (!pd_pipe_fits_message(&side->out, size, now_ns))
        return PRED_ERROR_FULL;
    pred_packet packet = {.kind = PRED_PACKET_MESSAGE, .data = data, .size = size};
    pd_pipe_send(&side->out, side->connection, &packet, now_ns);
    return PRED_OK;
}

/* Whether a flight belongs to the connection that the side holds, which it may open or close. */
static bool side_admit(pd_side *side, const pd_flight *flight)
{
    if (side->state == PD_SIDE_CLOSED || flight->connection != side->connection)
        return false;
    side->state = flight->kind == PRED_PACKET_CLOSED ? PD_SIDE_CLOSED : PD_SIDE_OPEN;
    return true;
}

static bool server_admit(pd_side *side, const pd_flight *flight, int64_t now_ns)
{
    if (flight->kind == PRED_PACKET_OPENED && pd_pipe_fits_connection(&side->out)) {
        side->connection = flight->connection;
        side->state = PD_SIDE_OPENING;
        side->forgotten = false;
        pd_side_signal(side, PRED_PACKET_OPENED, NULL, now_ns);
    } else if (side->forgotten && side->out.ordered) {
        side->forgotten = false;
        pd_side_signal(side, PRED_PACKET_CLOSED, "the connection was reset", now_ns);
    }
    return side_admit(side, flight);
}

/* Takes the next packet that has arrived for one side of a link. */
static bool link_receive(pd_link *link, bool server, pred_packet *packet)
{
    pd_pipe *pipe = server ? &link->client.out : &link->server.out;
    int64_t now_ns = server ? link->sim->now_ns : link->now_ns;
    bool admitted = false;
    for (const pd_flight *flight; !admitted && (flight = pd_pipe_peek(pipe, now_ns));) {
        admitted = server ? server_admit(&link->server, flight, now_ns)
                          : side_admit(&link->client, flight);
        if (admitted) {
            *packet = pd_pipe_read(pipe, flight, server ? link->sim->buffer : link->buffer);
            packet->waited_ns = now_ns - flight->arrival_ns;
            packet->peer = server ? pipe->client : 0;
        }
        pd_pipe_pop(pipe);
    }
    return admitted;
}

static void client_close(uint32_t peer, void *user)
{
    pd_link *link = user;
    if (peer != 0)
        return;
    if (link->polled)
        side_close(&link->client, link->now_ns);
    link->client.state = PD_SIDE_CLOSED;
}

static pred_result client_open(void *user)
{
    pd_link *link = user;
    if (!pd_pipe_fits_connection(&link->client.out))
        return PRED_ERROR_FULL;
    client_close(0, link);
    link->client.connection++;
    link->client.state = PD_SIDE_OPENING;
    /* An end that does not know the time yet asks at its first poll. */
    if (link->polled)
        pd_side_signal(&link->client, PRED_PACKET_OPENED, NULL, link->now_ns);
    return PRED_OK;
}

static void client_poll(int64_t now_ns, void *user)
{
    pd_link *link = user;
    link->now_ns = pd_sim_time(link->sim, now_ns);
    if (!link->polled && link->client.state == PD_SIDE_OPENING)
        pd_side_signal(&link->client, PRED_PACKET_OPENED, NULL, link->now_ns);
    link->polled = true;
    pred_sim_pump(link->sim, now_ns);
}

static bool client_receive(pred_packet *packet, void *user)
{
    return link_receive(user, false, packet);
}

static pred_result client_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    pd_link *link = user;
    if (peer != 0)
        return PRED_ERROR_ARGUMENT;
    return side_send(link->sim, &link->client, data, size, link->now_ns);
}

static void client_flush(void *user)
{
    const pd_link *link = user;
    pd_wrapper_pass_up(link->sim, link->sim->now_ns);
}

static void server_poll(int64_t now_ns, void *user)
{
    pred_sim *sim = user;
    sim->now_ns = pd_sim_time(sim, now_ns);
}

static bool server_receive(pred_packet *packet, void *user)
{
    pred_sim *sim = user;
    for (uint32_t left = sim->config.max_clients; left > 0; left--) {
        pd_link *link = &sim->links[sim->next_link];
        if (++sim->next_link == sim->config.max_clients)
            sim->next_link = 0;
        if (link_receive(link, true, packet))
            return true;
    }
    return false;
}

static pred_result server_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    pred_sim *sim = user;
    if (peer >= sim->config.max_clients)
        return PRED_ERROR_ARGUMENT;
    return side_send(sim, &sim->links[peer].server, data, size, sim->now_ns);
}

static void server_flush(void *user)
{
    (void)user;
}

static void server_close(uint32_t peer, void *user)
{
    pred_sim *sim = user;
    if (peer < sim->config.max_clients)
        side_close(&sim->links[peer].server, sim->now_ns);
}

pred_transport pred_sim_server(pred_sim *sim)
{
    if (!sim || sim->inner.size)
        return (pred_transport){0};
    return (pred_transport){
        .size = sizeof(pred_transport),
        .delivery = sim->config.delivery,
        .max_message_size = sim->config.max_message_size,
        .max_peers = sim->config.max_clients,
        .user = sim,
        .poll = server_poll,
        .receive = server_receive,
        .send = server_send,
        .flush = server_flush,
        .close = server_close,
    };
}

static pred_delivery client_delivery_now(void *user)
{
    return ((const pd_link *)user)->sim->config.delivery;
}

pred_transport pred_sim_client(pred_sim *sim, uint32_t client)
{
    if (!sim || client >= sim->config.max_clients)
        return (pred_transport){0};
    return (pred_transport){
        .size = sizeof(pred_transport),
        .delivery = sim->config.delivery,
        .max_message_size = sim->config.max_message_size,
        .max_peers = 1,
        .user = &sim->links[client],
        .open = client_open,
        .poll = client_poll,
        .receive = client_receive,
        .send = client_send,
        .flush = client_flush,
        .close = client_close,
        .delivery_now = sim->inner.delivery_now ? client_delivery_now : NULL,
    };
}

void pred_sim_restart_server(pred_sim *sim)
{
    for (uint32_t i = 0; sim && !sim->inner.size && i < sim->config.max_clients; i++) {
        pd_side *side = &sim->links[i].server;
        if (side->state == PD_SIDE_OPEN)
            side->forgotten = true;
        side->state = PD_SIDE_CLOSED;
    }
}
