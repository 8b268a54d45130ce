/* Changes to who exists and has what. They wait until the running system returns, and then each
 * table takes all of its new rows in one merge, and loses its old ones in one more. */
#ifndef PD_WORLD_EDITS_H
#define PD_WORLD_EDITS_H

#include "base/map.h"
#include "world/world.h"

typedef struct pd_edit pd_edit;

typedef struct pd_edits {
    pd_edit *queue;
    uint8_t *values;
    size_t values_used, values_size;
    uint32_t count, capacity;
    /* Rows promised to the queue, so that a full world is refused at the call. */
    uint32_t new_entities;
    uint16_t new_rows[PRED_MAX_TRAITS];
    pd_map spawned; /* In this tick, with their roles. */
    uint64_t last_family;
    uint32_t next_ordinal; /* Of that family: one spawner and command. */

    /* For applying the queue. */
    pd_ranked *order; /* Of the queue, by entity. */
    pd_table losses;  /* Rows of pd_loss. */
    pd_table batch;   /* The ids that one table gains or loses. */
} pd_edits;

pd_edits pd_edits_make(pd_arena *arena, const pd_schema *schema, uint64_t traits,
                       uint32_t capacity);

static inline void pd_edits_begin(pd_edits *edits)
{
    if (edits->spawned.count)
        pd_map_clear(&edits->spawned);
    edits->last_family = 0;
}

/* Whether the entity is in the world, or was spawned in this tick. */
bool pd_edits_knows(pd_edits *edits, pd_world *world, pred_entity entity);

/* Makes the step's queued changes to its world. */
void pd_edits_apply(pred_step *step);

#endif
