#include "wire/gate/door.h"

#include "wire/gate/guests.h"

#include <stdio.h>

static void refuse_version(pred_gate *gate, pd_wire_peer *peer, uint32_t version)
{
    char text[PD_LINE_SIZE];
    (void)snprintf(text, sizeof text, "protocol version: the room has %d, this client has %u",
                   PD_WIRE_VERSION, (unsigned)version);
    pd_peer_end(gate, peer, PRED_LEAVE_MISMATCH, text);
}

static uint32_t refuse_token(pred_gate *gate, pd_wire_peer *peer)
{
    pd_peer_end(gate, peer, PRED_LEAVE_ABUSE, "the token is too long");
    return PRED_DROP_OVERSIZED;
}

static void ask_the_host(pred_gate *gate, pd_wire_peer *peer)
{
    pd_hello *hello = &peer->hello;
    hello->token = memcpy(peer->pieces.data, hello->token, hello->token_size);
    gate->tickets = gate->tickets % UINT32_MAX + 1;
    peer->stage = PD_STAGE_ASKING;
    peer->ticket = (uint64_t)gate->tickets << PD_TICKET_PEER_BITS | (uint64_t)(peer - gate->peers);
    if (gate->config.admit)
        gate->config.admit(gate, peer->ticket, hello->token, hello->token_size, gate->config.user);
    else if (gate->rooms)
        pred_room_admit(gate->rooms->listener.room, peer->ticket, NULL, 0);
    else
        pd_peer_end(gate, peer, PRED_LEAVE_RESTART, "there is no room");
}

static bool proves_key(const pd_resume *resume, const pd_seat_key *key)
{
    const pd_resume right = pd_resume_make(key, resume->turn, resume->mail);
    /* Without a branch, so that the time taken says nothing of how much was right. */
    uint64_t wrong = (right.proof[0] ^ resume->proof[0]) | (right.proof[1] ^ resume->proof[1]);
    return pd_secret_is_set(key->secret) && !wrong;
}

static void refuse_resume(pred_gate *gate, pd_wire_peer *peer)
{
    pd_peer_end(gate, peer, PRED_LEAVE_RESTART, "the seat is no longer held");
}

static void resume_guest(pred_gate *gate, pd_wire_peer *peer, pd_guest *guest)
{
    if (!pd_mail_connect(&guest->mail, peer->hello.resume.mail, gate->now_s)) {
        refuse_resume(gate, peer);
        return;
    }
    bool seemed_there = guest->peer && guest->peer != peer;
    if (seemed_there)
        pd_guest_cut_off(guest, pd_bye_make(PRED_LEAVE_KICKED, "another connection has the seat"));
    pd_room_renew_seat(guest->room->listener.room, guest->player);
    pd_guest_start(guest, peer);
    if (seemed_there)
        pd_guest_tell_presence(guest, PRED_PLAYER_AWAY);
}

static void take_resume(pred_gate *gate, pd_wire_peer *peer)
{
    const pd_resume *resume = &peer->hello.resume;
    pd_guest *guest =
        resume->guest < gate->config.max_players ? &gate->guests[resume->guest] : NULL;
    if (guest && guest->room && resume->turn > guest->turn && proves_key(resume, &guest->key)) {
        resume_guest(gate, peer, guest);
    } else if (guest && proves_key(resume, &guest->former.key)) {
        pd_farewell_write(&peer->farewell, &peer->channel, guest->former.bye);
        pd_peer_turn_away(gate, peer);
    } else {
        refuse_resume(gate, peer);
    }
}

/* A guest says hello again because it was told to move, or because the welcome was lost. */
static uint32_t take_guests_hello(pred_gate *gate, pd_wire_peer *peer, const pd_hello *hello,
                                  uint32_t epoch, double came_s)
{
    pd_guest *guest = peer->guest;
    bool moves = guest->moving && hello->resume.turn > guest->turn;
    bool repeats = !peer->channel.ordered && epoch == peer->channel.epoch && !guest->has_welcome &&
                   hello->resume.turn == guest->turn;
    if (!moves && !repeats)
        return PRED_DROP_OLD;
    peer->hello = *hello;
    peer->hello_s = came_s;
    if (moves) {
        peer->channel.epoch = peer->channel.ordered ? 0 : epoch;
        resume_guest(gate, peer, guest);
    } else {
        pd_guest_welcome(guest);
    }
    return PD_INTACT;
}

static uint32_t take_hello(pred_gate *gate, pd_wire_peer *peer, pd_message *message, double came_s)
{
    pd_hello hello = {.token = gate->token};
    pd_hello_pass(&message->bits, &hello);
    bool ours = hello.version == PD_WIRE_VERSION;
    if (hello.token_too_long && !peer->guest)
        return refuse_token(gate, peer);
    if (ours ? !pd_bits_complete(&message->bits) : message->bits.failed)
        return PRED_DROP_MALFORMED;
    if (peer->guest)
        return ours ? take_guests_hello(gate, peer, &hello, message->tag, came_s) : PRED_DROP_OLD;
    peer->hello = hello;
    peer->hello_s = came_s;
    if (!ours)
        refuse_version(gate, peer, hello.version);
    else if (hello.resume.turn)
        take_resume(gate, peer);
    else
        ask_the_host(gate, peer);
    return PD_INTACT;
}

/* A client's repeats of a hello are cut alike, so their pieces add up. The first has the time. */
static uint32_t take_hellos_piece(pred_gate *gate, pd_wire_peer *peer, pd_message *message,
                                  double came_s)
{
    uint32_t size = 0;
    uint32_t drop = pd_pieces_add(&peer->pieces, &message->bits, &size);
    if (drop == PRED_DROP_OVERSIZED && !peer->guest)
        return refuse_token(gate, peer);
    if (drop == PD_INTACT && peer->pieces.newest == 0)
        peer->first_piece_s = came_s;
    if (!size)
        return drop;
    peer->pieces.have = 0;
    drop = pd_channel_read(&peer->channel, peer->pieces.data, size, message);
    if (drop != PD_INTACT || message->kind != PD_HELLO)
        return PRED_DROP_MALFORMED;
    return take_hello(gate, peer, message, peer->first_piece_s);
}

uint32_t pd_door_take(pred_gate *gate, pd_wire_peer *peer, pd_message *message)
{
    if (peer->stage == PD_STAGE_ASKING)
        return PRED_DROP_OLD;
    double came_s = gate->now_s - (double)message->waited_ns * 1e-9;
    return message->kind == PD_HELLO ? take_hello(gate, peer, message, came_s)
                                     : take_hellos_piece(gate, peer, message, came_s);
}
