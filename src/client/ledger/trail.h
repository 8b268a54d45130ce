/* What one table of the newest state used to hold: an undo log, so that keeping the past costs what
 * changed. To read an entity in an older state, start from its newest row and undo its changes, one
 * after another, until that state.
 *
 * While everything is predicted, each state rewrites whole tables and nobody looks back. The old
 * rows are then only copied in as a block, and linked to their entities once somebody might. */
#ifndef PD_CLIENT_TRAIL_H
#define PD_CLIENT_TRAIL_H

#include "world/diff.h"

typedef struct pd_change {
    uint64_t state; /* The number of the state that made it; 0 if there is none. */
    uint32_t slot;  /* Of the row that it replaced, and of the entity's change before it. */
    uint8_t span;   /* Over how many states it is drawn. 0 if there was no row to replace. */
    uint8_t turn;   /* How many states it had been since the entity was given. */
} pd_change;

typedef struct pd_trail {
    pd_table latest; /* Each entity's last pd_change. Some may be too old to matter. */
    /* A ring of slots. */
    uint8_t *rows;
    pd_change *earlier;
    uint32_t *made_in; /* The low bits of the state's number. */
    uint32_t size, capacity, next;
    uint32_t unlinked; /* Slots before `next`: whole blocks, with only the first `made_in` set. */
} pd_trail;

/* A row of a table of the entities that a state changes. */
typedef struct pd_rewrite {
    uint32_t row;   /* In the newest state's table, or PD_NO_ROW. */
    uint32_t given; /* In the message's. */
} pd_rewrite;

enum { PD_TRAIL_OVERHEAD = sizeof(pd_change) + sizeof(uint32_t) }; /* Bytes beside each row. */

/* For a table of so many rows, with room for all of them to change `copies` times. */
pd_trail pd_trail_make(pd_arena *arena, uint32_t rows, uint32_t size, uint32_t copies);

/* The row that a change replaced, or null. */
static inline const void *pd_trail_before(const pd_trail *trail, pd_change change)
{
    return change.span ? trail->rows + (size_t)change.slot * trail->size : NULL;
}

static inline pd_change pd_trail_latest(pd_trail *trail, pred_entity entity)
{
    const pd_change *change = pd_table_get(&trail->latest, entity);
    return change ? *change : (pd_change){0};
}

/* Undoes a change that gave `row`, and those before it, back to a kept state. */
static inline const void *pd_trail_undo(const pd_trail *trail, const void *row, pd_change change,
                                        uint64_t state)
{
    for (; change.state > state; change = trail->earlier[change.slot])
        row = pd_trail_before(trail, change);
    return row;
}

static inline uint32_t pd_trail_slot_after(const pd_trail *trail, uint32_t slot, uint32_t count)
{
    return slot + count < trail->capacity ? slot + count : slot + count - trail->capacity;
}

/* The most states before `state` that can still be read once it has made `count` more changes. */
static inline uint32_t pd_trail_reach(const pd_trail *trail, uint64_t state, uint32_t count)
{
    PD_ASSERT(count > 0 && count <= trail->capacity);
    /* Of the slots that will be written over, the last has the newest change. */
    return (uint32_t)state - trail->made_in[pd_trail_slot_after(trail, trail->next, count - 1)];
}

/* Keeps the rows that a state is about to rewrite. `latest` has a row for each of those entities.
 */
void pd_trail_note(pd_trail *trail, const pd_table *table, const pd_table *rewrites,
                   uint64_t state);

/* Keeps all rows of a table, unlinked. It must keep its ids until they are linked. */
void pd_trail_note_block(pd_trail *trail, const pd_table *table, uint64_t state);

/* Links the blocks. `latest` has a row for each of the table's entities. */
void pd_trail_link(pd_trail *trail, const pd_table *table, uint64_t newest);

/* Forgets the entities that have not changed since the oldest state. */
void pd_trail_purge(pd_trail *trail, uint64_t oldest);

/* Makes `past` what `table` was in a kept state. */
void pd_trail_rebuild(const pd_trail *trail, const pd_table *table, uint64_t state, pd_table *past);

#endif
