/* Running each tick of a room's world in every way that a client might, and comparing outcomes. */
#ifndef PD_DIAGNOSE_TRIALS_H
#define PD_DIAGNOSE_TRIALS_H

#include "room/room.h"

#include <pred/check.h>

/* Plays a built room, whose world it steps by itself. `finding->fault` tells of a fault; the result
 * is for all else that can go wrong. */
pred_result pd_trials_run(pred_room *room, const pred_check_config *config,
                          pred_check_finding *finding, pred_error *error);

#endif
