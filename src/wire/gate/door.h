/* Hearing hellos: of clients that are new, that come back, or that go on to the next room. */
#ifndef PD_WIRE_GATE_DOOR_H
#define PD_WIRE_GATE_DOOR_H

#include "wire/gate/parts.h"

/* Takes a hello or a piece of one. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_door_take(pred_gate *gate, pd_wire_peer *peer, pd_message *message);

#endif
