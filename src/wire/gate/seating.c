/* The host's word on who sits where: admitting, refusing, moving and throwing out. */
#include "base/siphash.h"
#include "wire/gate/guests.h"
#include "wire/gate/messages.h"

#include <inttypes.h>
#include <stdio.h>

/* Null unless it waits for an answer. */
static pd_wire_peer *ticket_holder(const pred_gate *gate, pred_ticket ticket)
{
    uint64_t number = pd_low_bits(ticket, PD_TICKET_PEER_BITS);
    bool waits = ticket && number < gate->peer_count && gate->peers[number].ticket == ticket;
    return waits ? &gate->peers[number] : NULL;
}

static pd_bye hosts_bye(pred_leave_reason reason, uint32_t code, const char *text)
{
    pd_bye bye = pd_bye_make(reason, text);
    bye.code = code;
    return bye;
}

pred_result pred_gate_refuse(pred_gate *gate, pred_ticket ticket, uint32_t code, const char *text)
{
    pd_wire_peer *peer = gate ? ticket_holder(gate, ticket) : NULL;
    if (!peer)
        return gate ? PRED_ERROR_NOT_FOUND : PRED_ERROR_ARGUMENT;
    peer->ticket = 0;
    pd_farewell_write(&peer->farewell, &peer->channel, hosts_bye(PRED_LEAVE_REFUSED, code, text));
    return PRED_OK;
}

/* Names in a line of PD_LINE_SIZE how another's game differs from a room's. False if it does not.
 */
static bool games_differ(const pd_hello *own, const pd_hello *other, char *text)
{
    if (other->game_version != own->game_version)
        (void)snprintf(text, PD_LINE_SIZE,
                       "game version: the room has %" PRIu64 ", this client has %" PRIu64,
                       own->game_version, other->game_version);
    else if (other->tick_rate_hz != own->tick_rate_hz)
        (void)snprintf(text, PD_LINE_SIZE, "tick rate: the room has %u Hz, this client has %u Hz",
                       (unsigned)own->tick_rate_hz, (unsigned)other->tick_rate_hz);
    else if (other->hash != own->hash)
        *text = '\0'; /* Only the client can name it. */
    else
        return false;
    return true;
}

/* If the peer plays another game, its farewell says how. */
static pred_result check_peers_game(const pd_listener *listener, pd_wire_peer *peer)
{
    pd_bye bye = {.reason = PRED_LEAVE_MISMATCH};
    if (!games_differ(&listener->hello, &peer->hello, bye.text))
        return PRED_OK;
    if (*bye.text) {
        pd_farewell_write(&peer->farewell, &peer->channel, bye);
    } else {
        pd_bits bits =
            pd_channel_begin(&peer->channel, PD_OUTLINE, peer->farewell.data, PD_SMALLEST_MESSAGE);
        pd_outline_write(&bits, &listener->format.schema, &listener->hello, &peer->hello);
        peer->farewell.size = pd_bits_finish(&bits);
    }
    return pd_fail(pd_room_error(listener->room), PRED_ERROR_DESCRIPTION, "%s",
                   *bye.text ? bye.text : "the client has another description of the game");
}

static pred_result check_idle(pred_room *room, pred_error *error)
{
    return pd_room_is_idle(room) ? PRED_OK
                                 : pd_fail(error, PRED_ERROR_BUSY,
                                           "nobody can enter a room inside this callback of it");
}

/* Finds the peer that a room answers. */
static pred_result begin_answer(pred_room *room, pred_ticket ticket, pd_gated_room **self,
                                pd_wire_peer **peer)
{
    *self = pd_gated_room_of(room);
    if (!*self)
        return PRED_ERROR_ARGUMENT;
    *peer = ticket_holder((*self)->gate, ticket);
    if (!*peer)
        return pd_fail(pd_room_error(room), PRED_ERROR_NOT_FOUND, "nobody waits with that ticket");
    pred_result result = check_idle(room, pd_room_error(room));
    return result == PRED_OK ? check_peers_game(&(*self)->listener, *peer) : result;
}

/* Zeros if neither the transports nor the host have given anything that cannot be guessed. */
static pd_seat_key make_key(const pd_gated_room *room, const pd_guest *guest,
                            const pd_wire_peer *peer)
{
    const pred_gate *gate = room->gate;
    pd_seat_key key = {.guest = (uint32_t)(guest - gate->guests)};
    for (uint32_t i = 0; i < gate->config.transport_count; i++) {
        const pred_transport *end = &gate->transports[i].end;
        if (end->entropy && end->entropy(key.secret, sizeof key.secret))
            return key;
    }
    /* The times tell it from a key of an earlier room with the same secret. */
    const uint64_t *secret = room->listener.room_config.secret;
    for (uint64_t half = 0; half < PRED_COUNT(key.secret); half++) {
        const uint64_t words[] = {half, key.guest, peer->ticket, (uint64_t)gate->now_ns,
                                  peer->hello.sent_us};
        key.secret[half] =
            pd_secret_is_set(secret) ? pd_siphash(secret, words, PRED_COUNT(words)) : 0;
    }
    return key;
}

/* Runs a room's join hook for a guest, who can get messages meanwhile. The room's `refusal` says
 * why that failed. */
static pred_result enter_room(pd_gated_room *self, pd_guest *guest, const void *token,
                              uint32_t token_size, pred_player *player)
{
    pred_room *room = self->listener.room;
    *player = guest ? pd_room_free_player(room) : 0;
    self->refusal = pd_bye_make(PRED_LEAVE_REFUSED, *player ? NULL : "the room is full");
    self->refusal.full = !*player;
    if (!*player)
        return pd_fail(pd_room_error(room), PRED_ERROR_FULL,
                       guest ? "the room is full" : "the gate has its max_players");
    pred_session session;
    self->guests[*player - 1] = guest;
    self->entering = *player;
    self->entry_refused = false;
    pred_result result = pred_room_join(room, token, token_size, &session);
    self->entering = 0;
    if (result == PRED_OK && !self->entry_refused)
        return PRED_OK;
    self->guests[*player - 1] = NULL;
    if (result != PRED_OK)
        return result;
    pred_room_leave(room, *player, PRED_LEAVE_REFUSED);
    return pd_fail(pd_room_error(room), PRED_ERROR_REFUSED, "the room's join hook refused");
}

static pd_guest *free_guest(const pred_gate *gate)
{
    for (pd_guest *guest = gate->guests; guest < gate->guests + gate->config.max_players; guest++)
        if (!guest->room)
            return guest;
    return NULL;
}

/* Makes a guest the peer's, with nothing left of any earlier client. */
static void renew_guest(pd_gated_room *self, pd_guest *guest, const pd_wire_peer *peer)
{
    guest->room = self;
    guest->key = make_key(self, guest, peer);
    guest->has_key = false;
    guest->parting = (pd_bye){0};
    pd_guest_start_mail(guest, &peer->hello, self->gate->now_s);
}

pred_result pred_room_admit(pred_room *room, pred_ticket ticket, const void *token,
                            uint32_t token_size)
{
    pd_gated_room *self = NULL;
    pd_wire_peer *peer = NULL;
    pred_result result = begin_answer(room, ticket, &self, &peer);
    if (result != PRED_OK)
        return result;
    pd_guest *guest = free_guest(self->gate);
    if (guest)
        renew_guest(self, guest, peer);
    pred_player player = 0;
    peer->ticket = 0; /* So that no hook answers it again. */
    result = token ? enter_room(self, guest, token, token_size, &player)
                   : enter_room(self, guest, peer->hello.token, peer->hello.token_size, &player);
    if (result == PRED_OK && guest) {
        guest->player = player;
        pd_guest_start(guest, peer);
        return PRED_OK;
    }
    if (guest)
        guest->room = NULL;
    peer->ticket = ticket;
    pd_farewell_write(&peer->farewell, &peer->channel, self->refusal);
    return result;
}

/* Finds the guest of a player who may be removed now. */
static pred_result find_guest(const pd_gated_room *self, pred_player player, pd_guest **guest)
{
    pred_room *room = self->listener.room;
    pred_result result = pd_room_may_remove(room, player);
    *guest = pd_gated_guest(self, player);
    if (result == PRED_OK && !*guest)
        return pd_fail(pd_room_error(room), PRED_ERROR_NOT_FOUND, "player %u has no client",
                       player);
    return result;
}

pred_result pred_room_reseat(pred_room *room, pred_ticket ticket, pred_player player)
{
    pd_gated_room *self = NULL;
    pd_wire_peer *peer = NULL;
    pd_guest *guest = NULL;
    pred_result result = begin_answer(room, ticket, &self, &peer);
    if (result == PRED_OK)
        result = find_guest(self, player, &guest);
    if (result != PRED_OK)
        return result;
    bool seemed_there = guest->peer != NULL;
    pd_guest_evict(guest, pd_bye_make(PRED_LEAVE_KICKED, "another client has the seat"));
    renew_guest(self, guest, peer);
    /* Held even if this client never hears: the host can give it the seat again. */
    guest->has_key = pd_secret_is_set(guest->key.secret);
    pd_room_renew_seat(room, player);
    pd_guest_start(guest, peer);
    if (seemed_there)
        pd_guest_tell_presence(guest, PRED_PLAYER_AWAY);
    return PRED_OK;
}

static pred_result check_destination(const pd_gated_room *from, const pd_gated_room *to)
{
    char text[PD_LINE_SIZE];
    pred_error *error = pd_room_error(from->listener.room);
    if (!to || to == from || to->gate != from->gate)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "to: must be another room of the same gate");
    if (games_differ(&to->listener.hello, &from->listener.hello, text))
        return pd_fail(error, PRED_ERROR_DESCRIPTION,
                       "to: the room has another game or game_version");
    if (from->listener.config.message && !to->listener.config.message)
        return pd_fail(error, PRED_ERROR_ARGUMENT,
                       "to: the room has no message hook for what the player has sent");
    return check_idle(to->listener.room, error);
}

/* The order to move is queued first, so that it comes before all that the new room says. */
static pred_result move_guest(pd_guest *guest, pd_gated_room *to, const void *token,
                              uint32_t token_size)
{
    pd_gated_room *from = guest->room;
    pred_room *room = from->listener.room;
    pred_player was = guest->player;
    const pd_outtray before = guest->mail.out;
    bool told = !guest->peer || guest->moving ||
                pd_outtray_add_own(&guest->mail.out, PD_LETTER_MOVE, guest->turn);
    pred_player player = 0;
    pd_room_set_at_door(room, was, true);
    pred_result result = enter_room(to, guest, token, token_size, &player);
    pd_room_set_at_door(room, was, false);
    if (result != PRED_OK) {
        pd_outtray_undo(&guest->mail.out, &before);
        return pd_fail(pd_room_error(room), result, "to: %.200s",
                       pred_room_error(to->listener.room));
    }
    pd_listener_stop(&from->listener, was);
    from->guests[was - 1] = NULL;
    guest->room = to;
    guest->player = player;
    guest->moving = true;
    if (guest->peer && !pd_secret_is_set(guest->key.secret))
        guest->key = make_key(to, guest, guest->peer);
    if (guest->peer) {
        guest->peer->channel.traffic = &to->traffic;
        guest->peer->channel.broken |= !told; /* It then comes back, to the new room. */
    }
    pred_room_leave(room, was, PRED_LEAVE_MOVED);
    if (guest->room == to && !guest->peer)
        pd_guest_tell_presence(guest, PRED_PLAYER_AWAY);
    return PRED_OK;
}

pred_result pred_room_move(pred_room *room, pred_player player, pred_room *to, const void *token,
                           uint32_t token_size)
{
    const pd_gated_room *self = pd_gated_room_of(room);
    if (!self)
        return PRED_ERROR_ARGUMENT;
    pd_gated_room *destination = pd_gated_room_of(to);
    pd_guest *guest = NULL;
    pred_result result = check_destination(self, destination);
    if (result == PRED_OK)
        result = find_guest(self, player, &guest);
    if (result != PRED_OK)
        return result;
    const bool held[] = {pd_room_hold(room, true), pd_room_hold(to, true)};
    result = move_guest(guest, destination, token, token_size);
    pd_room_hold(room, held[0]);
    pd_room_hold(to, held[1]);
    return result;
}

pred_result pred_room_kick(pred_room *room, pred_player player, uint32_t code, const char *text)
{
    pd_gated_room *self = pd_gated_room_of(room);
    if (!self)
        return PRED_ERROR_ARGUMENT;
    if (player && player == self->entering) {
        self->refusal = hosts_bye(PRED_LEAVE_REFUSED, code, text);
        self->entry_refused = true;
        return PRED_OK;
    }
    pd_guest *guest = pd_gated_guest(self, player);
    if (guest && pd_room_may_remove(room, player) == PRED_OK)
        guest->parting = hosts_bye(PRED_LEAVE_KICKED, code, text);
    return pred_room_leave(room, player, PRED_LEAVE_KICKED);
}
