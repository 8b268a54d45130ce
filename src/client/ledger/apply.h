/* Writing the room's messages into the newest state, and what they replace into the trails. */
#ifndef PD_CLIENT_APPLY_H
#define PD_CLIENT_APPLY_H

#include "client/ledger/states.h"

/* Adds a message to the newest state if it has that `when`, or else as a new state at that time.
 * False, with the reason and nothing changed, if it is dropped. */
bool pd_states_take(pd_states *states, const pred_state *message, uint64_t when, double time,
                    pred_drop *why);

void pd_states_clear(pd_states *states);

#endif
