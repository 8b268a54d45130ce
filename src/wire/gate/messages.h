/* Messages, on the room's side. */
#ifndef PD_WIRE_GATE_MESSAGES_H
#define PD_WIRE_GATE_MESSAGES_H

#include "wire/gate/parts.h"

/* Empties a guest's mail, for a client that is new. */
void pd_guest_start_mail(pd_guest *guest, const pd_hello *hello, double now_s);

/* Call once a poll. */
void pd_guest_allow_mail(pd_guest *guest, double frame_s);

/* Takes a wire message of mail, and runs the hooks for its letters. Returns a pred_drop, or
 * PD_INTACT. */
uint32_t pd_guest_take_mail(pred_gate *gate, pd_guest *guest, pd_message *message);

#endif
