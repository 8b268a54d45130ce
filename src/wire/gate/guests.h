/* A guest's sessions, and how they end. */
#ifndef PD_WIRE_GATE_GUESTS_H
#define PD_WIRE_GATE_GUESTS_H

#include "wire/gate/parts.h"

/* Null unless the room is from pred_room_listen. Its error then says so. */
pd_gated_room *pd_gated_room_of(pred_room *room);

/* Null if there is no such player, or it is the host's own. */
pd_guest *pd_gated_guest(const pd_gated_room *room, pred_player player);

/* Begins a session on the connection whose hello asked for it. Its mail is connected already. */
void pd_guest_start(pd_guest *guest, pd_wire_peer *peer);

/* Sends the session's welcome, in answer to its peer's latest hello. */
void pd_guest_welcome(pd_guest *guest);

void pd_guest_tell_presence(const pd_guest *guest, pred_player_presence presence);

/* Ends its connection, if it has one, and keeps its seat. The room is told nothing. */
void pd_guest_cut_off(pd_guest *guest, pd_bye bye);

/* The same, and its client is told so again if it asks for the seat. */
void pd_guest_evict(pd_guest *guest, pd_bye bye);

/* For a connection that has been closed. A guest's seat is held if its client `returns`, and the
 * room and the reason allow. */
void pd_peer_lose(pred_gate *gate, pd_wire_peer *peer, pred_leave_reason reason, bool returns);

/* Tells a peer why its connection ends, closes it, and loses it. */
void pd_peer_end(pred_gate *gate, pd_wire_peer *peer, pred_leave_reason reason, const char *text);

/* The same with its farewell, for one that has no guest. */
void pd_peer_turn_away(pred_gate *gate, pd_wire_peer *peer);

/* Gives up the seats that have been held for long enough, and those whose mail is overdue. */
void pd_guests_expire(pred_gate *gate);

/* The `left` of a room's link. */
void pd_guest_left(pred_player player, pred_leave_reason reason, void *user);

#endif
