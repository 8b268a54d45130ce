/* Who a selective re-run must step: those that differ, and all that they touch. */
#ifndef PD_CLIENT_DISTURBED_H
#define PD_CLIENT_DISTURBED_H

#include "client/predict/predictor.h"

/* A row of the table of disturbed entities. */
typedef struct pd_disturbance {
    pd_box old_start; /* Where the old run began this tick; empty if it did not exist. */
    pd_box paths;     /* Its old and new paths in this tick. */
    pd_box scanned;   /* `paths` at the last scan. */
    bool is_new;      /* No scan has taken it in yet. */
    bool orphaned;    /* Its effects from the old run are no longer taken to stand. */
} pd_disturbance;

typedef struct pd_disturbed {
    pd_predictor *predictor;
    pd_table table;
    /* How far the undisturbed entities were out of reach at the last scan, less what they may have
     * travelled since. While it lasts, no scan is needed. */
    float clearance;
    pd_stamps tied_roster; /* The last whose owners were looked at. */
} pd_disturbed;

/* One tick of the re-run. `before` is already new; `after` is still the old run's. */
typedef struct pd_rerun_tick {
    pred_tick number;
    pd_record *record;
    pd_world *before, *after;
} pd_rerun_tick;

void pd_disturbed_clear(pd_disturbed *disturbed);

/* An entity is about to come out otherwise than the old run left it in a world. */
void pd_disturbed_seed(pd_disturbed *disturbed, pd_world *world, pred_entity entity);

/* Takes in every entity that is not the same in two worlds. */
void pd_disturbed_add_differences(pd_disturbed *disturbed, pd_world *old, const pd_world *now);

/* Takes in those with an effect in the old or the new run of a tick. One may come out the same and
 * yet emit something else. */
void pd_disturbed_add_makers(pd_disturbed *disturbed, const pd_rerun_tick *tick);

/* Takes in all that is known to differ before a tick is stepped. False if it could be anybody. */
bool pd_disturbed_add_foreseen(pd_disturbed *disturbed, const pd_rerun_tick *tick);

/* Takes in all that the disturbed entities touch. `stepped` is their new outcome, if there is one.
 * True if that was anybody. */
bool pd_disturbed_add_touched(pd_disturbed *disturbed, const pd_rerun_tick *tick,
                              pd_world *stepped);

#endif
