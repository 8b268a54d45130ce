/* Sending each player its state, as fast as its connection allows. */
#include "base/maths.h"
#include "wire/room/listener.h"

enum {
    /* Of one state, for a player whose receipts are later than any baseline: about 10 kB. */
    CONGESTED_PARTS = 8,
    RESTATES_PER_SECOND = 4, /* At most, since each goes past the player's budget. */
    /* Of a message, for notices that are not vital. The rest is for the player's own entities. */
    NOTICE_QUARTERS = 3
};

#define WINDOW_S 1.0         /* State in flight on an ordered stream, beyond the last round trip. */
#define LONGEST_WINDOW_S 4.0 /* So that a player who reads ever later cannot keep widening it. */

/* An ordered stream never drops anything, so a player who does not read must not be sent more. */
static bool has_window(const pd_listener *self, const pd_wire_session *session, pred_tick tick)
{
    if (!session->peer->channel.ordered)
        return true;
    if (!session->flight_tick)
        return true; /* Everything has been acknowledged. */
    double tick_s = self->format.schema.tick_s;
    double window_s = PD_MIN(WINDOW_S + (double)session->lag_ticks * tick_s, LONGEST_WINDOW_S);
    return pd_tick_gap(tick, session->flight_tick) * tick_s <= window_s;
}

/* Whether a player's receipts are older than every send that could be a baseline. Nothing is then
 * ever confirmed and all is sent in full, which must not make a slow link slower. */
static bool is_congested(const pd_snapshots *snapshots, const pd_wire_session *session)
{
    if (session->peer->channel.ordered)
        return false; /* It has a window instead. */
    if (snapshots->sends < PD_DATAGRAM_DEPTH)
        return false; /* No send has left the ring yet. */
    return pd_snapshots_tick(snapshots, PD_DATAGRAM_DEPTH - 1) > session->seen_tick;
}

static void write_state(pd_listener *self, pd_wire_seat *seat, pred_tick tick)
{
    const pd_wire_session *session = &seat->session;
    const pd_channel *channel = &session->peer->channel;
    pred_player player = session->given.player;
    pred_report report = {0};
    pred_room_report(self->room, player, session->reported_tick, &report);
    if (report.missed_tick <= session->reported_tick)
        report.missed_tick = 0;
    pd_send_plan plan = {
        .header = {.tick = tick,
                   .input_tick = session->input_tick,
                   .restated = session->restate_due},
        .audience = {.player = player, .spare_bytes = channel->message_size / 4 * NOTICE_QUARTERS},
        .report = &report,
        /* A client takes nothing later until it has a whole restatement, so that has no budget. */
        .budget_bytes = session->restate_due ? 0 : self->config.state_budget_bytes,
        .most_parts = is_congested(&self->snapshots, session) ? CONGESTED_PARTS : PRED_MAX_PARTS};
    plan.audience.roles = pred_room_roles(self->room, &plan.audience.role_count);
    pd_viewer_write(&seat->viewer, &self->snapshots, &self->outgoing, channel, &plan);
}

static void send_state(pd_listener *self, pd_wire_seat *seat, pred_tick tick)
{
    pd_wire_session *session = &seat->session;
    if (session->restate_asked && tick >= session->restate_tick) {
        session->restate_asked = false;
        session->restate_due = true;
        session->restate_tick = tick + (self->hello.tick_rate_hz - 1) / RESTATES_PER_SECOND + 1;
    }
    if (session->restate_due) {
        pd_viewer_forget(&seat->viewer, &self->snapshots);
        session->reported_tick = session->seen_tick;
        session->flight_tick = 0;
    }
    pd_viewer_queue(&seat->viewer, &self->snapshots, &self->outgoing, self->room,
                    session->given.player, &self->room_config);
    pd_wire_peer *peer = session->peer; /* The relevance hook may have removed the player. */
    if (!peer || session->welcome_due || !has_window(self, session, tick))
        return;
    write_state(self, seat, tick);
    const pd_outgoing *outgoing = &self->outgoing;
    pd_receipt sent = {.tick = tick};
    for (uint32_t part = 0; part < outgoing->part_count; part++) {
        uint32_t start = outgoing->starts[part];
        if (!pd_wire_peer_send(peer, outgoing->data + start, outgoing->starts[part + 1] - start))
            break;
        sent.parts |= pd_bit(part);
    }
    if (!sent.parts)
        return;
    session->sent_tick = tick;
    session->restate_due = false;
    if (peer->channel.ordered) {
        pd_viewer_confirm(&seat->viewer, &self->snapshots, sent);
        session->reported_tick = tick;
        if (!session->flight_tick)
            session->flight_tick = tick;
    }
}

void pd_listener_send(pred_room *room, bool state_due, void *user)
{
    pd_listener *self = user;
    pred_tick tick = pred_room_tick(room);
    state_due = state_due && tick != pd_snapshots_tick(&self->snapshots, 0);
    if (state_due)
        pd_snapshots_capture(&self->snapshots, room);
    for (pd_wire_seat *seat = self->seats; seat < self->seats + self->room_config.max_players;
         seat++) {
        if (seat->session.peer && seat->session.welcome_due)
            pd_wire_session_welcome(&seat->session);
        if (seat->session.peer && state_due)
            send_state(self, seat, tick);
    }
    pd_listener_end_broken(self);
    self->config.transport.flush(self->config.transport.user);
    pd_listener_count_traffic(self);
}
