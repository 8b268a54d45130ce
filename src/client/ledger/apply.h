/* Writing the room's messages into the newest state, and what they replace into the trails. */
#ifndef PD_CLIENT_APPLY_H
#define PD_CLIENT_APPLY_H

#include "client/ledger/states.h"

/* Where a message belongs among the states. */
typedef struct pd_placing {
    uint64_t when;
    double time;
    double drawn_at; /* Nothing before this time will be drawn again. */
} pd_placing;

/* Adds a message to the newest state if it has that `when`, or else as a new state. False, with the
 * reason and nothing changed, if it is dropped. */
bool pd_states_take(pd_states *states, const pred_state *message, const pd_placing *placing,
                    pred_drop *why);

void pd_states_clear(pd_states *states);

#endif
