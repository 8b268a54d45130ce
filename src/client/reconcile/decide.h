/* What to do about a judged state. */
#ifndef PD_CLIENT_DECIDE_H
#define PD_CLIENT_DECIDE_H

#include <stdbool.h>

typedef enum pd_need {
    PD_NEEDS_NOTHING,
    PD_NEEDS_REFRESH,   /* The prediction stands, but a re-run would make it better. */
    PD_NEEDS_REBASE,    /* It was not wrong, but must go on from the room's values. */
    PD_NEEDS_CORRECTION /* It was wrong, or the room changed it on purpose. */
} pd_need;

/* How far back the state is. */
typedef enum pd_depth {
    PD_WITHIN_LIMIT, /* Of `max_rerun_s`. */
    PD_PAST_LIMIT,
    PD_PAST_HISTORY /* The inputs since then are no longer kept. */
} pd_depth;

typedef enum pd_decision { PD_DO_NOTHING, PD_REBASE, PD_CORRECT, PD_SNAP } pd_decision;

/* `first` says that nothing has been predicted yet. That state is re-run however deep it is. */
static inline pd_decision pd_decide(pd_need need, pd_depth depth, bool first)
{
    if (need == PD_NEEDS_NOTHING || (need == PD_NEEDS_REFRESH && depth != PD_WITHIN_LIMIT))
        return PD_DO_NOTHING;
    if (depth == PD_PAST_HISTORY || (depth == PD_PAST_LIMIT && !first))
        return PD_SNAP;
    return need == PD_NEEDS_CORRECTION ? PD_CORRECT : PD_REBASE;
}

#endif
