/* A gate's life, and the rooms that come and go behind it. */
#ifndef PD_WIRE_GATE_GATE_H
#define PD_WIRE_GATE_GATE_H

#include "wire/gate/parts.h"

#define PD_DEFAULT_JOIN_TIMEOUT_S 5 /* Many hellos' worth, and time for a backend to answer. */

/* Checks a config and fills `plan` from it. */
pred_result pd_gate_plan(const pred_gate_config *config, pred_gate *plan, pred_error *error);

size_t pd_gate_size(pred_gate *plan);

/* As pd_handle_create. */
pred_gate *pd_gate_make(pred_gate *plan, pred_result *result, pred_error *error);

void pd_gate_add_room(pred_gate *gate, pd_gated_room *room);

/* Its clients keep trying, in case another room takes its place. */
void pd_gate_remove_room(pd_gated_room *room);

#endif
