/* The reconciler: it takes the newest state that is ready, chooses the predicted set from it,
 * judges it against the record, decides, and then restores and re-runs. */
#ifndef PD_CLIENT_RECONCILE_H
#define PD_CLIENT_RECONCILE_H

#include "client/reconcile/profile.h"
#include "client/reconcile/ready.h"
#include "client/reconcile/restore.h"
#include "client/reconcile/selective/selective.h"

typedef struct pd_reconciler {
    pd_ledger *ledger;
    pd_predictor *predictor;
    pd_readiness readiness;
    pd_judge judge;
    pd_restorer restorer;
    pd_selective selective;
    pd_profile profile;
    pred_tick drifts_since; /* After the first of the states that are only close, or 0. */
    pred_cause drift_cause;
} pd_reconciler;

void pd_reconciler_lay_out(pd_reconciler *reconciler, pd_arena *arena, pd_predictor *predictor);
void pd_reconciler_reset(pd_reconciler *reconciler);

/* Makes the next state correct, even if its values agree. */
void pd_reconciler_demand(pd_reconciler *reconciler, pred_cause cause);

/* Takes a verdict, and demands a correction if the command did not run as predicted. */
void pd_reconciler_answer(pd_reconciler *reconciler, pred_verdict verdict);

/* The predicted world moves on to a tick without being stepped. The next state is re-run through
 * the gap. */
void pd_reconciler_skip(pd_reconciler *reconciler, pred_tick tick);

/* `frame_s` is the usual frame. True if the room's values were taken. */
bool pd_reconcile(pd_reconciler *reconciler, double now_s, double frame_s);

#endif
