/* Who a selective re-run must step: those that differ, and all that they touch. */
#ifndef PD_CLIENT_DISTURBED_H
#define PD_CLIENT_DISTURBED_H

#include "base/maths.h"
#include "client/ledger/records.h"

#include <pred/client.h>

/* A row of the table of disturbed entities. */
typedef struct pd_disturbance {
    pd_box old_start; /* Where the old run began this tick; empty if it did not exist. */
    pd_box paths;     /* Its old and new paths in this tick. */
    pd_box scanned;   /* `paths` at the last scan. */
    bool is_new;      /* No scan has taken it in yet. */
    bool announced;   /* Smoothing and effects know of it. */
} pd_disturbance;

/* One tick of the re-run. `before` is already new; `after` is still the old run's. */
typedef struct pd_stretch {
    pred_client *client;
    pred_tick number;
    pd_record *record;
    pd_world *before, *after;
} pd_stretch;

/* Empty if the entity has no position there. */
pd_box pd_place_in(pd_world *world, pred_entity entity);

/* Disturbs every entity that is not the same in two worlds. */
void pd_disturb_differences(pred_client *client, pd_world *old, const pd_world *now);

/* Disturbs those with an effect in the old or the new run of a tick. One may come out the same and
 * yet emit something else. */
void pd_disturb_makers(const pd_stretch *tick);

/* Disturbs all that is known to differ before a tick is stepped. False if it could be anybody. */
bool pd_disturb_before(const pd_stretch *tick);

/* Takes in all that the disturbed entities touch. `stepped` is their new outcome, if there is one.
 * True if that was anybody. */
bool pd_disturb_touched(const pd_stretch *tick, pd_world *stepped);

#endif
