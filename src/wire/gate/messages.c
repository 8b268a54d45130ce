#include "wire/gate/messages.h"

#include "wire/gate/guests.h"

/* What a player may send, in bytes a second and at once. That is as much as a client's tempo ever
 * allows, but each letter counts for so many bytes more: 250 short ones a second. */
#define MAIL_ALLOWANCE_RATE 128e3
#define MAIL_ALLOWANCE_BURST 256e3
#define LETTER_COST 512.0

/* Bytes that one whose queue holds up the others must take in `timeout_s`: 13 kbit/s by default. */
enum { BACKLOG_STEP = 16384 };

void pd_guest_start_mail(pd_guest *guest, const pd_hello *hello, double now_s)
{
    pd_mail_clear(&guest->mail);
    pd_mail_connect(&guest->mail, 0, now_s);
    guest->mail_allowance = MAIL_ALLOWANCE_BURST;
    guest->backlog = (pd_backlog){0};
    guest->takes_messages = hello->takes_messages;
}

void pd_guest_allow_mail(pd_guest *guest, double frame_s)
{
    guest->mail_allowance =
        PD_MIN(guest->mail_allowance + MAIL_ALLOWANCE_RATE * frame_s, MAIL_ALLOWANCE_BURST);
}

static void read_guests_letter(pd_guest *guest, const pd_letter *letter)
{
    const pd_listener *listener = &guest->room->listener;
    guest->mail_allowance -= letter->size + LETTER_COST;
    if (letter->kind == PD_LETTER_MESSAGE && listener->config.message) {
        bool held = pd_room_hold(listener->room, true);
        listener->config.message(listener->room, guest->player, letter->data, letter->size,
                                 listener->room_config.user);
        pd_room_hold(listener->room, held);
    } else if (letter->kind == PD_LETTER_LOADED && letter->turn == guest->turn && !guest->moving &&
               !guest->loaded) {
        guest->loaded = true;
        pd_guest_tell_presence(guest, PRED_PLAYER_LOADED);
    }
}

uint32_t pd_guest_take_mail(pred_gate *gate, pd_guest *guest, pd_message *message)
{
    pd_wire_peer *peer = guest->peer;
    uint32_t drop = pd_mail_take(&guest->mail, message, guest->mail_allowance > 0, gate->now_s);
    peer->channel.heard |= guest->moving; /* It has no states to answer. */
    for (pd_letter letter; peer->guest && pd_intray_take(&guest->mail.in, &letter);)
        read_guests_letter(guest, &letter);
    if (!peer->guest || !pd_intray_is_jammed(&guest->mail.in))
        return drop;
    pd_peer_end(gate, peer, PRED_LEAVE_ABUSE, "a message is too long");
    return PRED_DROP_OVERSIZED;
}

/* Null unless that player is there, or on its way in. */
static pd_guest *addressee(const pd_gated_room *room, pred_player player)
{
    pd_guest *guest = pd_gated_guest(room, player);
    bool leaves =
        guest && player != room->entering && pd_room_is_at_door(room->listener.room, player);
    return leaves ? NULL : guest;
}

static pred_result check_addressee(const pd_gated_room *room, pred_player player, pred_error *error)
{
    const pd_guest *guest = addressee(room, player);
    if (!guest)
        return pd_fail(error, PRED_ERROR_NOT_FOUND, "there is no client of a player %u", player);
    if (!guest->takes_messages)
        return pd_fail(error, PRED_ERROR_REFUSED, "the client of player %u has no message hook",
                       player);
    return PRED_OK;
}

/* Notes that a message to all did not fit a guest's queue. */
static void note_backlog(pd_guest *guest)
{
    const double now_s = guest->room->gate->now_s;
    const uint32_t had = pd_mail_delivered(&guest->mail);
    pd_backlog *backlog = &guest->backlog;
    if (backlog->blocks && (int32_t)(had - backlog->cleared_at) < 0)
        backlog->overdue = now_s - backlog->since_s > guest->room->listener.config.timeout_s;
    else
        *backlog = (pd_backlog){
            now_s, had + PD_MIN(guest->mail.out.letters.end - had, (uint32_t)BACKLOG_STEP),
            .blocks = true};
}

pred_result pred_room_send_message(pred_room *room, pred_player player, const void *data,
                                   uint32_t size)
{
    const pd_gated_room *self = pd_gated_room_of(room);
    if (!self)
        return PRED_ERROR_ARGUMENT;
    pred_error *error = pd_room_error(room);
    if (!self->listener.config.message)
        return pd_fail(error, PRED_ERROR_REFUSED, "a room with no message hook sends no messages");
    pred_result result = pd_message_check(data, size, error);
    if (result == PRED_OK && player)
        result = check_addressee(self, player, error);
    if (result != PRED_OK)
        return result;
    pred_player first = player ? player : 1;
    pred_player last = player ? player : self->listener.room_config.max_players;
    for (pred_player to = first; to <= last; to++) {
        if (check_addressee(self, to, NULL) != PRED_OK ||
            pd_outtray_fits(&self->guests[to - 1]->mail.out, size))
            continue;
        result = pd_fail(error, PRED_ERROR_FULL, "the queue of messages for player %u is full", to);
        if (!player)
            note_backlog(self->guests[to - 1]);
    }
    for (pred_player to = first; result == PRED_OK && to <= last; to++)
        if (check_addressee(self, to, NULL) == PRED_OK)
            pd_outtray_add_message(&self->guests[to - 1]->mail.out, data, size);
    return result;
}

uint32_t pred_room_pending_messages(pred_room *room, pred_player player)
{
    const pd_gated_room *self = pd_gated_room_of(room);
    const pd_guest *guest = self ? pd_gated_guest(self, player) : NULL;
    return guest ? guest->mail.out.messages : 0;
}
