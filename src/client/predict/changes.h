/* What systems could read from the room's state that has changed since the recorded ticks read it.
 * It is worked out at most once for a re-run, when first asked for. */
#ifndef PD_CLIENT_CHANGES_H
#define PD_CLIENT_CHANGES_H

#include "client/ledger/ledger.h"

typedef struct pd_changes {
    pd_states *states;
    /* To the pd_box of where each has been: empty if it is predicted, or only referred to. */
    pd_table entities;
    uint64_t since; /* The serial of the oldest state that was read. */
    bool known;
    bool everywhere; /* Too much changed to list, or something that has no place. */
} pd_changes;

pd_changes pd_changes_make(pd_arena *arena, pd_ledger *ledger);

/* A re-run begins, of ticks of which the first has this record. It may be null. */
static inline void pd_changes_begin(pd_changes *changes, const pd_record *first)
{
    changes->since = first ? first->read_serial : 0;
    changes->known = false;
}

/* The step says what systems read, and who is predicted. */
const pd_changes *pd_changes_find(pd_changes *changes, const pred_step *step);

/* Whether anything changed within `reach` of a box. */
bool pd_changes_near(const pd_changes *changes, pd_box box, float reach);

#endif
