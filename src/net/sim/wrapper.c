/* The far side of a wrapper: it moves packets between the pipes and the real transport. */
#include "net/sim/link.h"

static void open_inner(pred_sim *sim, pd_side *server, uint32_t connection)
{
    server->connection = connection;
    server->state = PD_SIDE_CLOSED;
    if (!pd_pipe_fits_connection(&server->out))
        return;
    if (sim->inner.open(sim->inner.user) == PRED_OK)
        server->state = PD_SIDE_OPENING;
    else
        pd_side_signal(server, PRED_PACKET_CLOSED, "the transport could not be opened",
                       sim->now_ns);
}

void pd_wrapper_pass_up(pred_sim *sim, int64_t now_ns)
{
    const pred_transport *inner = &sim->inner;
    if (!inner->size)
        return;
    pd_pipe *up = &sim->links[0].client.out;
    pd_side *server = &sim->links[0].server;
    for (const pd_flight *flight; (flight = pd_pipe_peek(up, now_ns)); pd_pipe_pop(up)) {
        if (flight->kind == PRED_PACKET_OPENED) {
            open_inner(sim, server, flight->connection);
        } else if (flight->kind == PRED_PACKET_CLOSED) {
            inner->close(0, inner->user);
            server->state = PD_SIDE_CLOSED;
        } else if (server->state == PD_SIDE_OPEN) {
            pred_packet packet = pd_pipe_read(up, flight, sim->buffer);
            pred_result result = inner->send(0, packet.data, packet.size, inner->user);
            if (result == PRED_ERROR_FULL && up->ordered)
                break;
        }
    }
    inner->flush(inner->user);
}

static void pass_down(pred_sim *sim, int64_t host_ns)
{
    const pred_transport *inner = &sim->inner;
    pd_side *server = &sim->links[0].server;
    inner->poll(host_ns, inner->user);
    pred_packet packet;
    while (pd_pipe_fits_message(&server->out, inner->max_message_size, sim->now_ns) &&
           inner->receive(&packet, inner->user)) {
        if (server->state == PD_SIDE_CLOSED || packet.size > inner->max_message_size)
            continue;
        if (packet.kind == PRED_PACKET_OPENED && inner->delivery_now) {
            sim->config.delivery = inner->delivery_now(inner->user);
            server->out.ordered = sim->links[0].client.out.ordered =
                sim->config.delivery == PRED_ORDERED;
        }
        server->state = packet.kind == PRED_PACKET_CLOSED ? PD_SIDE_CLOSED : PD_SIDE_OPEN;
        pd_pipe_send(&server->out, server->connection, &packet, sim->now_ns - packet.waited_ns);
    }
}

void pred_sim_pump(pred_sim *sim, int64_t now_ns)
{
    if (!sim || !sim->inner.size)
        return;
    sim->now_ns = pd_sim_time(sim, now_ns);
    pass_down(sim, now_ns);
    pd_wrapper_pass_up(sim, sim->now_ns);
}
