/* Drawing an entity between its own values, as its trail has them.
 *
 * A change is drawn over its span: from the state that last gave the entity to the one that changed
 * it. If that is longer than the timeline waits, the change comes too late for it. A pose is then
 * drawn from the moment that it is known, over as long again: late, but evenly. */
#ifndef PD_CLIENT_INTERPOLATE_H
#define PD_CLIENT_INTERPOLATE_H

#include "client/entities/entities.h"
#include "client/view/timeline.h"

/* Whether an entity's last change has been drawn to its end, so that its newest row is the value. */
static inline bool pd_change_is_drawn(const pd_timeline *timeline, pd_change change)
{
    return change.span <= 1 ? change.state < timeline->to
                            : change.state <= timeline->ledger->states.oldest;
}

/* Copies out a trait, given its newest row, which may be null, and its last change. False if the
 * entity does not have it on the timeline. */
bool pd_interpolate(const pd_timeline *timeline, const pd_entities *entities, pred_entity entity,
                    uint32_t trait, const void *newest, pd_change change, void *value);

/* The same, looking those up. */
bool pd_interpolate_entity(const pd_timeline *timeline, const pd_entities *entities,
                           pred_entity entity, uint32_t trait, void *value);

#endif
