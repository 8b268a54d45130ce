/* Telling the host who is there: the `presence` hook for the predicted world, and the events for
 * what appears, vanishes and is forgotten. */
#ifndef PD_CLIENT_PRESENCE_H
#define PD_CLIENT_PRESENCE_H

#include "client/entities/entities.h"

/* A state's predicted set, taking over from the last one's. */
typedef struct pd_handover {
    pd_table *chosen, *was_chosen;
    pd_table *roster; /* The state's. */
} pd_handover;

void pd_presence_tell(pd_entities *entities, pd_table *roster, pred_tick tick,
                      const pd_handover *handover);

/* Tells the host how the predicted world's roster has changed. `tick` is the newest predicted.
 * Without a handover, each change is a spawn or a despawn, done or undone. */
static inline void pd_presence_follow(pd_entities *entities, pd_table *roster, pred_tick tick,
                                      const pd_handover *handover)
{
    if (!pd_table_descends(&entities->predicted, roster))
        pd_presence_tell(entities, roster, tick, handover);
}

/* A system is spawning an entity on `tick`. False if there is no room to know it. */
bool pd_presence_expect(pd_entities *entities, pred_entity entity, pred_tick tick,
                        pred_tick newest);

/* Lets the room's copies be drawn again of entities that exist and are no longer predicted. */
void pd_presence_reveal(pd_entities *entities, pd_table *roster, pd_table *chosen);

/* Forgets an entity that a state has replaced, and knows its successor. */
void pd_presence_renew(pd_entities *entities, pred_entity entity, pd_known *known,
                       const pd_state *state);

/* Raises the events for those that appear, vanish or are forgotten, now that a state is shown. */
void pd_presence_sweep(pd_entities *entities, const pd_state *shown, pd_table *chosen);

void pd_presence_forget_all(pd_entities *entities);

#endif
