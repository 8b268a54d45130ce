#include "wire/gate/guests.h"

pd_gated_room *pd_gated_room_of(pred_room *room)
{
    if (!room)
        return NULL;
    if (pd_room_link(room)->left == pd_guest_left)
        return pd_room_link(room)->user;
    pd_error_set(pd_room_error(room), PRED_ERROR_ARGUMENT, "the room is not from pred_room_listen");
    return NULL;
}

pd_guest *pd_gated_guest(const pd_gated_room *room, pred_player player)
{
    bool in_range = player >= 1 && player <= room->listener.room_config.max_players;
    return in_range ? room->guests[player - 1] : NULL;
}

void pd_guest_start(pd_guest *guest, pd_wire_peer *peer)
{
    pd_gated_room *room = guest->room;
    pd_channel *channel = &peer->channel;
    PD_ASSERT(!guest->peer || guest->peer == peer);
    peer->stage = PD_STAGE_GUEST;
    peer->guest = guest;
    peer->allowance = INFINITY; /* The next poll cuts it to a player's burst. */
    peer->ticket = 0;
    peer->farewell.size = 0;
    channel->traffic = &room->traffic;
    channel->message_size = PD_MIN(channel->message_size, peer->hello.message_size);
    channel->sent = channel->taken = 0;
    channel->heard = true;

    guest->peer = peer;
    guest->turn = peer->hello.resume.turn;
    guest->has_welcome = guest->loaded = guest->moving = false;
    pd_listener_start(&room->listener, guest->player, channel, &peer->hello, room->gate->now_s,
                      &guest->welcome);
    guest->welcome.key = guest->key;
    guest->welcome.mail = guest->mail.in.letters.end;
    pd_guest_welcome(guest);
}

void pd_guest_welcome(pd_guest *guest)
{
    uint8_t buffer[PD_HANDSHAKE_SIZE + PD_BITS_SLACK];
    pd_wire_peer *peer = guest->peer;
    /* Leave our own delay out of the client's round trip. */
    double waited_us = fmin((guest->room->gate->now_s - peer->hello_s) * 1e6, UINT32_MAX);
    guest->welcome.sent_us = peer->hello.sent_us + (uint32_t)waited_us;
    pd_bits bits = pd_channel_begin(&peer->channel, PD_WELCOME, buffer, PD_HANDSHAKE_SIZE);
    pd_welcome_pass(&bits, &guest->welcome);
    PD_ASSERT(!bits.failed);
    guest->welcome_due = pd_channel_send(&peer->channel, buffer, pd_bits_finish(&bits)) != PRED_OK;
    pd_listener_seat(&guest->room->listener, guest->player)->welcomed = !guest->welcome_due;
}

void pd_guest_tell_presence(const pd_guest *guest, pred_player_presence presence)
{
    const pd_listener *listener = &guest->room->listener;
    if (!listener->config.presence)
        return;
    bool held = pd_room_hold(listener->room, true);
    listener->config.presence(listener->room, guest->player, presence, listener->room_config.user);
    pd_room_hold(listener->room, held);
}

/* Returns the guest that it had. */
static pd_guest *forget_peer(pred_gate *gate, pd_wire_peer *peer)
{
    pd_guest *guest = peer->guest;
    peer->stage = PD_STAGE_CLOSED;
    peer->guest = NULL;
    peer->ticket = 0;
    peer->channel.traffic = &gate->traffic;
    if (guest) {
        guest->peer = NULL;
        guest->away_s = gate->now_s;
        pd_listener_stop(&guest->room->listener, guest->player);
    }
    return guest;
}

void pd_guest_cut_off(pd_guest *guest, pd_bye bye)
{
    pd_wire_peer *peer = guest->peer;
    if (!peer)
        return;
    pd_channel_end(&peer->channel, bye);
    forget_peer(guest->room->gate, peer);
}

void pd_guest_evict(pd_guest *guest, pd_bye bye)
{
    guest->former = (pd_eviction){guest->key, bye};
    pd_guest_cut_off(guest, bye);
}

static bool holds_seat(const pd_guest *guest, pred_leave_reason reason)
{
    return guest && guest->has_key && guest->room->listener.config.hold_s > 0 &&
           pd_is_failure(reason);
}

void pd_peer_lose(pred_gate *gate, pd_wire_peer *peer, pred_leave_reason reason, bool returns)
{
    pd_guest *guest = forget_peer(gate, peer);
    if (!guest)
        return;
    pred_room *room = guest->room->listener.room;
    if (returns && holds_seat(guest, reason)) {
        guest->away_reason = reason;
        pd_room_renew_seat(room, guest->player);
        pd_guest_tell_presence(guest, PRED_PLAYER_AWAY);
    } else {
        pred_room_leave(room, guest->player, reason);
    }
}

void pd_peer_end(pred_gate *gate, pd_wire_peer *peer, pred_leave_reason reason, const char *text)
{
    pd_bye bye = pd_bye_make(reason, text);
    bye.held = holds_seat(peer->guest, reason);
    pd_channel_end(&peer->channel, bye);
    pd_peer_lose(gate, peer, reason, true);
}

void pd_peer_turn_away(pred_gate *gate, pd_wire_peer *peer)
{
    PD_ASSERT(!peer->guest && peer->farewell.size);
    pd_channel_close(&peer->channel, peer->farewell.data, peer->farewell.size);
    forget_peer(gate, peer);
}

void pd_guests_expire(pred_gate *gate)
{
    for (pd_guest *guest = gate->guests; guest < gate->guests + gate->config.max_players; guest++)
        if (guest->room && guest->backlog.overdue)
            pred_room_leave(guest->room->listener.room, guest->player, PRED_LEAVE_TIMEOUT);
        else if (guest->room && !guest->peer &&
                 gate->now_s - guest->away_s >= guest->room->listener.config.hold_s)
            pred_room_leave(guest->room->listener.room, guest->player, guest->away_reason);
}

void pd_guest_left(pred_player player, pred_leave_reason reason, void *user)
{
    pd_gated_room *room = user;
    pd_guest *guest = pd_gated_guest(room, player);
    if (!guest)
        return;
    const pd_bye bye =
        guest->parting.reason == PRED_LEAVE_KICKED ? guest->parting : pd_bye_make(reason, NULL);
    if (reason == PRED_LEAVE_CLOSED || pd_is_failure(reason))
        pd_guest_cut_off(guest, bye);
    else
        pd_guest_evict(guest, bye);
    room->guests[player - 1] = NULL;
    guest->room = NULL;
}
