/* Entities that are not in every state: when each was given, and so over what time to draw a
 * change.
 *
 * A change is drawn over its span: from the state that last gave the entity to the one that changed
 * it. If that is longer than the timeline waits, the change comes too late for it. A pose is then
 * drawn from the moment that it is known, over as long again: it *lags*, but evenly. The changes
 * after it follow on, and catch up at twice their speed. */
#ifndef PD_CLIENT_TURNS_H
#define PD_CLIENT_TURNS_H

#include "client/ledger/states.h"

enum { PD_LAG_STEPS = 256 }; /* To a tick. */

/* When a change has been drawn to its end. */
static inline double pd_change_end(const pd_states *states, pd_change change)
{
    return pd_states_at(states, change.state)->time + (double)change.lag / PD_LAG_STEPS;
}

/* When it begins to be. */
double pd_change_start(const pd_states *states, const pd_trail *trail, pd_change change);

/* Whether a change in the newest state may be drawn otherwise than from the state before. */
static inline bool pd_turns_matter(const pd_states *states)
{
    return states->oldest < states->newest &&
           (states->last_all_fresh + 1 < states->newest ||
            states->lags_until > pd_states_at(states, states->newest - 1)->time);
}

/* Gives a span and a lag to the changes that the newest state has just made to some entities. */
void pd_turns_note(pd_states *states, uint32_t trait, const pd_table *changed);

/* Notes which entities the message that has just been written makes fresh. */
void pd_turns_note_named(pd_states *states, const pred_state *message);

#endif
