/* Groups of entities that, by the game's reach, cannot have affected each other in a tick. */
#ifndef PD_DIAGNOSE_ISLANDS_H
#define PD_DIAGNOSE_ISLANDS_H

#include "world/step.h"

/* A table with a row for each entity of the tick. */
pd_table pd_islands_make(pd_arena *arena, uint32_t entities);

/* Puts two entities on one island. Either is added if it is new. */
void pd_islands_tie(pd_table *islands, pred_entity entity, pred_entity other);

/* Adds the entities of a tick that led from `before` to `after`, and ties those that came within
 * reach or refer to each other. False if a client would re-run them all together anyway. */
bool pd_islands_find(pd_table *islands, pd_world *before, pd_world *after, const pd_order *orders,
                     uint32_t order_count);

/* The lowest id on the entity's island. */
pred_entity pd_island_of(pd_table *islands, pred_entity entity);

#endif
