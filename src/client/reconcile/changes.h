/* What systems could read from the room's state that has changed since the recorded ticks read it.
 * It is worked out at most once for a re-run, when first asked for. */
#ifndef PD_CLIENT_CHANGES_H
#define PD_CLIENT_CHANGES_H

#include "base/maths.h"
#include "world/table.h"

#include <pred/client.h>

typedef struct pd_changes {
    /* To the pd_box of where each has been: empty if it is predicted, or only referred to. */
    pd_table entities;
    uint64_t since; /* The serial of the oldest state that was read. */
    bool known;
    bool everywhere; /* Too much changed to list, or something that has no place. */
} pd_changes;

pd_changes pd_changes_make(pd_arena *arena, uint32_t entities);

/* A re-run of the ticks after `from` begins. */
void pd_changes_begin(pred_client *client, pred_tick from);

pd_changes *pd_changes_find(pred_client *client);

/* Whether anything changed within `reach` of a box. */
bool pd_changes_near(const pd_changes *changes, pd_box box, float reach);

/* The first row of a run, from `start` on, that differs or that only one table has; else its count.
 */
static inline uint32_t pd_run_next_change(const pd_table *a, const pd_table *b, const pd_run *run,
                                          uint32_t start)
{
    return run->side == PD_IN_BOTH ? pd_run_differs(a, b, run, start) : start;
}

static inline pred_entity pd_run_entity(const pd_table *a, const pd_table *b, const pd_run *run,
                                        uint32_t index)
{
    return run->side == PD_ONLY_B ? b->ids[run->b + index] : a->ids[run->a + index];
}

#endif
