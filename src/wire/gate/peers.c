#include "wire/gate/peers.h"

#include "wire/gate/door.h"
#include "wire/gate/guests.h"
#include "wire/gate/messages.h"

enum {
    /* How many a peer may send in the long run: several times what a client needs for its input,
     * and at low tick rates for its receipts. Its mail comes on top. */
    MESSAGES_PER_TICK = 4,
    MESSAGES_PER_SECOND = 100,
    STRANGERS_BURST = 64 /* Messages that a peer may send at once before it has joined. */
};

/* A viewer counts its ticks in 32 bits. This is two years at 60 Hz, and the client then rejoins. */
#define LONGEST_SESSION_TICKS 0xF0000000U

#define FLOOD_BURST_S 10.0 /* A player may send this long's messages at once, as after a stall. */

/* What waited through a long frame of ours is no flood, however much it is. */
static void allow_messages(pd_wire_peer *peer, double frame_s)
{
    double rate_hz = MESSAGES_PER_SECOND;
    if (peer->guest) {
        const pd_listener *listener = &peer->guest->room->listener;
        rate_hz += MESSAGES_PER_TICK * listener->hello.tick_rate_hz +
                   (listener->config.message ? PD_MAIL_PER_SECOND : 0);
        pd_guest_allow_mail(peer->guest, frame_s);
    }
    double burst = peer->guest ? rate_hz * FLOOD_BURST_S : STRANGERS_BURST;
    peer->allowance = PD_MIN(peer->allowance, burst) + rate_hz * frame_s;
}

static void open_peer(pred_gate *gate, pd_wire_peer *peer, const pred_transport *end,
                      uint32_t number)
{
    pd_peer_lose(gate, peer, PRED_LEAVE_TRANSPORT, true);
    *peer = (pd_wire_peer){.stage = PD_STAGE_STRANGER,
                           .allowance = STRANGERS_BURST,
                           .channel = pd_channel_start(end, &gate->traffic, number),
                           .pieces = {peer->pieces.data, .capacity = PD_HELLO_SIZE}};
}

static uint32_t take_peers_bye(pred_gate *gate, pd_wire_peer *peer, pd_message *message)
{
    pd_bye bye = {0};
    pd_bye_pass(&message->bits, &bye);
    if (!pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    /* A client cannot have itself logged as kicked, or as anything else that is ours to say. */
    bool failure = pd_is_failure(bye.reason);
    const pred_transport *end = peer->channel.transport;
    end->close(peer->channel.peer, end->user);
    pd_peer_lose(gate, peer, failure ? bye.reason : PRED_LEAVE_CLOSED, bye.held);
    return PD_INTACT;
}

static uint32_t take_guests_message(pred_gate *gate, pd_guest *guest, pd_message *message,
                                    uint32_t envelope_drop)
{
    pd_listener *listener = &guest->room->listener;
    pd_wire_peer *peer = guest->peer;
    guest->has_welcome = true;
    guest->has_key |= !guest->moving && pd_secret_is_set(guest->key.secret);
    if (message->kind == PD_MAIL)
        return pd_guest_take_mail(gate, guest, message);
    if (guest->moving)
        return PRED_DROP_EPOCH;
    if (message->kind == PD_PLAY) {
        uint32_t drop =
            pd_listener_take_actions(listener, guest->player, message, envelope_drop, gate->now_s);
        if (peer->channel.broken)
            pd_peer_end(gate, peer, PRED_LEAVE_TRANSPORT, "the stream lost a message");
        return drop;
    }
    if (message->kind != PD_RESTATE || !peer->channel.ordered || !pd_bits_complete(&message->bits))
        return PRED_DROP_MALFORMED;
    pd_listener_seat(listener, guest->player)->stream.restate_asked = true;
    return PD_INTACT;
}

/* `unknown` says that the transport has outlived the gate that this peer came through. */
static uint32_t take_peers_message(pred_gate *gate, pd_wire_peer *peer, const pred_packet *packet,
                                   bool unknown)
{
    if (--peer->allowance < 0) {
        pd_peer_end(gate, peer, PRED_LEAVE_ABUSE, "too many messages");
        return PRED_DROP_FLOOD;
    }
    if (packet->size > peer->channel.message_size)
        return PRED_DROP_OVERSIZED;
    pd_message message = {.waited_ns = PD_MAX(packet->waited_ns, 0)};
    uint32_t drop = pd_channel_read(&peer->channel, packet->data, packet->size, &message);
    if (drop != PD_INTACT)
        return drop;
    if (peer->stage == PD_STAGE_STRANGER && !peer->channel.ordered)
        peer->channel.epoch = message.tag;
    uint32_t envelope_drop = pd_channel_check(&peer->channel, &message);
    /* The hello that follows a move begins a new epoch. */
    if (peer->guest && peer->guest->moving && message.kind == PD_HELLO)
        envelope_drop = PD_INTACT;
    if (envelope_drop == PRED_DROP_EPOCH)
        return envelope_drop;
    if (message.kind == PD_HELLO || message.kind == PD_PIECE)
        return pd_door_take(gate, peer, &message);
    if (unknown)
        pd_peer_end(gate, peer, PRED_LEAVE_RESTART, NULL);
    else if (message.kind == PD_BYE && peer->stage != PD_STAGE_STRANGER)
        return take_peers_bye(gate, peer, &message);
    return peer->guest ? take_guests_message(gate, peer->guest, &message, envelope_drop)
                       : PRED_DROP_EPOCH;
}

static void take_peers_packet(pred_gate *gate, const pd_gate_transport *transport,
                              const pred_packet *packet)
{
    if (packet->peer >= transport->end.max_peers) {
        gate->traffic.drops[PRED_DROP_MALFORMED]++;
        return;
    }
    pd_wire_peer *peer = &gate->peers[transport->first_peer + packet->peer];
    bool unknown = peer->stage == PD_STAGE_CLOSED;
    if (packet->kind == PRED_PACKET_CLOSED) {
        pd_peer_lose(gate, peer, PRED_LEAVE_TRANSPORT, true);
    } else if (packet->kind == PRED_PACKET_OPENED) {
        open_peer(gate, peer, &transport->end, packet->peer);
    } else {
        if (unknown)
            open_peer(gate, peer, &transport->end, packet->peer);
        peer->channel.traffic->bytes_received += packet->size;
        uint32_t drop = take_peers_message(gate, peer, packet, unknown);
        if (drop != PD_INTACT)
            peer->channel.traffic->drops[drop]++;
        /* To a transport, one that talks nonsense looks like one that waits for its answer. */
        if (peer->stage == PD_STAGE_STRANGER && drop != PD_INTACT && drop != PRED_DROP_OLD)
            pd_peer_end(gate, peer, PRED_LEAVE_TRANSPORT, "the room expected a hello");
    }
}

static void time_peer(pred_gate *gate, pd_wire_peer *peer, double frame_s)
{
    const pd_guest *guest = peer->guest;
    double timeout_s = guest ? guest->room->listener.config.timeout_s : gate->config.join_timeout_s;
    /* One that takes no mail is as good as gone. */
    if (guest && pd_mail_stuck_s(&guest->mail, gate->now_s) > timeout_s)
        peer->channel.heard = false;
    if (pd_channel_timed_out(&peer->channel, frame_s, timeout_s))
        pd_peer_end(gate, peer, PRED_LEAVE_TIMEOUT,
                    peer->stage == PD_STAGE_ASKING ? "the room's host gave no answer"
                                                   : "the room heard nothing");
}

void pd_peers_receive(pred_gate *gate, double frame_s)
{
    pd_wire_peer *end = gate->peers + gate->peer_count;
    for (pd_wire_peer *peer = gate->peers; peer < end; peer++)
        if (peer->stage != PD_STAGE_CLOSED)
            allow_messages(peer, frame_s);
    for (uint32_t i = 0; i < gate->config.transport_count; i++) {
        const pd_gate_transport *transport = &gate->transports[i];
        transport->end.poll(gate->now_ns, transport->end.user);
        for (pred_packet packet; transport->end.receive(&packet, transport->end.user);)
            take_peers_packet(gate, transport, &packet);
    }
    for (pd_wire_peer *peer = gate->peers; peer < end; peer++)
        if (peer->stage != PD_STAGE_CLOSED)
            time_peer(gate, peer, frame_s);
}

static void send_to_guest(pred_gate *gate, pd_guest *guest)
{
    pd_wire_peer *peer = guest->peer;
    const pd_listener *listener = &guest->room->listener;
    if (guest->welcome_due)
        pd_guest_welcome(guest);
    if (!guest->welcome_due)
        pd_mail_send(&guest->mail, &peer->channel, gate->now_s);
    if (peer->channel.broken)
        pd_peer_end(gate, peer, PRED_LEAVE_TRANSPORT, "sending failed");
    else if (!guest->moving &&
             pred_room_tick(listener->room) - guest->welcome.tick > LONGEST_SESSION_TICKS)
        pd_peer_end(gate, peer, PRED_LEAVE_RESTART, "the session has lasted too long");
}

static void tell_to_wait(const pred_gate *gate, pd_wire_peer *peer)
{
    uint8_t buffer[PD_SMALLEST_MESSAGE + PD_BITS_SLACK];
    pd_bits bits = pd_channel_begin(&peer->channel, PD_WAIT, buffer, PD_SMALLEST_MESSAGE);
    pd_channel_send(&peer->channel, buffer, pd_bits_finish(&bits));
    peer->told = true;
    peer->told_s = gate->now_s;
}

/* A word from us keeps a client from timing out, and its transport from giving its place to a newer
 * one. So that those who wait keep nobody out, one place is left without. */
static void reassure_askers(pred_gate *gate, const pd_gate_transport *transport)
{
    pd_wire_peer *first = gate->peers + transport->first_peer;
    pd_wire_peer *end = first + transport->end.max_peers;
    uint32_t unclaimed = 0;
    for (const pd_wire_peer *peer = first; peer < end; peer++)
        unclaimed += !peer->guest && !(peer->stage == PD_STAGE_ASKING && peer->told);
    for (pd_wire_peer *peer = first; peer < end; peer++)
        if (peer->stage == PD_STAGE_ASKING &&
            (peer->told ? gate->now_s - peer->told_s >= PD_KEEP_ALIVE_S : unclaimed > 1)) {
            unclaimed -= !peer->told;
            tell_to_wait(gate, peer);
        }
}

void pd_peers_send(pred_gate *gate)
{
    for (pd_wire_peer *peer = gate->peers; peer < gate->peers + gate->peer_count; peer++)
        if (peer->guest)
            send_to_guest(gate, peer->guest);
        else if (peer->stage == PD_STAGE_ASKING && peer->farewell.size)
            pd_peer_turn_away(gate, peer);
    for (uint32_t i = 0; i < gate->config.transport_count; i++)
        reassure_askers(gate, &gate->transports[i]);
}
