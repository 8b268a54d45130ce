/* The ways in which a client might run a tick again. */
#ifndef PD_DIAGNOSE_RUNS_H
#define PD_DIAGNOSE_RUNS_H

#include "diagnose/check/bench.h"

/* Runs a kept tick into the bench's `outcome`. False if this tick cannot be tried in that way. */
typedef bool (*pd_trial_run)(pd_bench *bench, pd_kept_tick *kept);

bool pd_run_plainly(pd_bench *bench, pd_kept_tick *kept);
bool pd_run_with_junk(pd_bench *bench, pd_kept_tick *kept);
bool pd_run_with_zeros(pd_bench *bench, pd_kept_tick *kept);
bool pd_run_on_second_side(pd_bench *bench, pd_kept_tick *kept);
bool pd_run_by_islands(pd_bench *bench, pd_kept_tick *kept);

/* Runs the newest tick after a change that its probed memo should not notice. With `reuses`, the
 * results from before the change are there to be used again. */
void pd_run_changed(pd_bench *bench, pd_kept_tick *kept, pd_variation change, bool reuses,
                    pd_outcome *outcome);

#endif
