/* The past as a client keeps it, for the rewinding rule and the riding rule that it shares with the
 * room: states for what it interpolates, and records for what it predicts. */
#ifndef PD_CLIENT_PAST_H
#define PD_CLIENT_PAST_H

#include "client/entities/entities.h"
#include "world/ride.h"

/* A moment on the timeline, in or after the state with that number. It lacks its `lift`. */
pd_ride pd_past_ride(pd_states *states, uint64_t number, double at);

pred_result pd_past_rewind(pd_entities *entities, const pred_command *command, pred_entity entity,
                           uint32_t trait, void *value);

#endif
