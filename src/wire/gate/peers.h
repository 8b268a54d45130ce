/* Hearing peers, holding them to their limits, and sending them all but states. */
#ifndef PD_WIRE_GATE_PEERS_H
#define PD_WIRE_GATE_PEERS_H

#include "wire/gate/parts.h"

/* Reads every transport, and ends the connections that have been silent for too long. */
void pd_peers_receive(pred_gate *gate, double frame_s);

void pd_peers_send(pred_gate *gate);

#endif
