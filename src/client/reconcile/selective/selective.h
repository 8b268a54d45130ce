/* Re-running only the entities that a correction disturbs.
 *
 * The disturbed entities are stepped as a small world of their own and written back into each
 * record. Any other entity whose path comes within reach of their old or new ones, or that a
 * reference ties to them, joins them from that tick on.
 *
 * A tick that adds or removes anything is run for everybody, since no record holds the path of a
 * bullet that is fired or lands in it. Those that come out differently are disturbed after it. */
#ifndef PD_CLIENT_SELECTIVE_H
#define PD_CLIENT_SELECTIVE_H

#include "client/reconcile/selective/disturbed.h"

typedef struct pd_selective {
    pd_disturbed disturbed;
    pd_world part;
    bool went_back; /* The predicted world no longer has the newest tick. */
} pd_selective;

void pd_selective_lay_out(pd_selective *selective, pd_arena *arena, pd_predictor *predictor);

/* Some entities are about to change in the record of `from`; an id may repeat. False if the whole
 * set must be re-run. */
bool pd_selective_begin(pd_selective *selective, pred_tick from, const pred_entity *seeds,
                        uint32_t count);

/* Returns the last tick that it re-ran, with the predicted world as it was after that. It stops
 * early if the rest is better or safer done whole. */
pred_tick pd_selective_rerun(pd_selective *selective, pred_tick from, pred_correction *work);

#endif
