/* Running each tick of a room's world in every way that a client might, and comparing outcomes. */
#ifndef PD_DIAGNOSE_TRIALS_H
#define PD_DIAGNOSE_TRIALS_H

#include "diagnose/check/flaw.h"
#include "room/room.h"

/* Plays a built room, whose world it steps by itself, and reports the first flaw. */
pred_result pd_trials_run(pred_room *room, const pred_check_config *config, pd_flaw *flaw,
                          pred_error *error);

#endif
