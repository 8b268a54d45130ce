/* Finding out why a state differs from its record.
 *
 * The room tells of every cause but contact. That one is inferred from what was near, so it is
 * claimed sparingly: a bug that is called contact is a bug that nobody looks for. */
#ifndef PD_CLIENT_CAUSE_H
#define PD_CLIENT_CAUSE_H

#include "client/reconcile/judge.h"

/* The cause that the room's messages give, or PRED_CAUSE_UNEXPLAINED. `record` may be null. */
pred_cause pd_cause_told(const pd_ledger *ledger, pd_record *record, const pd_state *state,
                         const pd_finding *finding);

/* The cause that a look at what was near gives. It costs a pass over what changed in the room, and
 * notes the finding's `other`. */
pred_cause pd_cause_inferred(pd_predictor *predictor, pd_record *record, const pd_picture *actual,
                             pd_finding *finding);

#endif
