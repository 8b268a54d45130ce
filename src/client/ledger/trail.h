/* What one table of the newest state used to hold: an undo log, so that keeping the past costs what
 * changed. To read an entity in an older state, start from its newest row and undo its changes, one
 * after another, until that state.
 *
 * Where state after state rewrites a whole table, that would cost more than a copy. The table's
 * rows then move through the ring as one block for each state, and its changes are worked out from
 * their place. They are linked to their entities one by one only once that run of blocks ends.
 *
 * Where the ring is too short for all that is still to be drawn, it is *thinned*: several states
 * make a *group*, in which a row's further changes lengthen its first and take no slot. The entity
 * is then drawn straight across them, as if it had been sent less often. */
#ifndef PD_CLIENT_TRAIL_H
#define PD_CLIENT_TRAIL_H

#include "world/diff.h"

typedef struct pd_change {
    uint64_t state; /* The number of the state that made it; 0 if there is none. */
    uint32_t slot;  /* Of the row that it replaced, and of the entity's change before it. */
    uint8_t span;   /* Over how many states it is drawn. 0 if there was no row to replace. */
    uint8_t turn;   /* How many states it had been since the entity was given. */
    uint16_t lag;   /* How long after its state it is drawn to its end, in PD_LAG_STEPS. */
} pd_change;

/* A change without its state, whose number is too wide to keep beside each row. */
typedef struct pd_link {
    uint32_t slot;
    uint8_t span, turn;
    uint16_t lag;
} pd_link;

typedef struct pd_trail_plan {
    uint32_t rows, size; /* Of the table. */
    uint32_t slots;
    uint32_t leavers; /* The most that need be kept beside a full table, once they have gone. */
    uint32_t mask;    /* For the numbers of the states that are kept. */
} pd_trail_plan;

typedef struct pd_trail {
    pd_table latest; /* Each entity's last pd_change. Some may be too old to matter. */
    /* A ring of slots. */
    uint8_t *rows;
    pd_link *earlier;
    uint16_t *back; /* How many states earlier. The greatest is further than any that is kept. */
    uint32_t size, capacity, next;
    uint32_t passed;     /* Counts the slots that `next` has moved over, and wraps. */
    uint32_t *passed_by; /* The same at the end of each kept state, by its masked number. */
    uint64_t group;      /* The first state of the newest's group, */
    uint64_t last_group; /* and of the group before. */

    /* The run of blocks, if `home` is set. `latest` then has just the table's ids, with their
     * changes from before the run, and the table's rows are at `next`. */
    uint8_t *home;                    /* Where the table's rows belong. */
    uint64_t first_block, last_block; /* Numbers of states. */
    uint32_t last_slot;               /* Where the last block begins. */
    uint32_t lap;                     /* The slots that whole blocks fill. */
} pd_trail;

/* A row of a table of the entities that a state changes. */
typedef struct pd_rewrite {
    uint32_t row;    /* In the newest state's table, or PD_NO_ROW. */
    uint32_t given;  /* In the message's, or PD_NO_ROW if it goes. */
    uint32_t change; /* In the trail's `latest`. */
} pd_rewrite;

enum { PD_TRAIL_OVERHEAD = sizeof(pd_link) + sizeof(uint16_t) }; /* Bytes beside each row. */

pd_trail pd_trail_make(pd_arena *arena, const pd_trail_plan *plan);

/* The row that a change replaced, or null. */
static inline const void *pd_trail_before(const pd_trail *trail, pd_change change)
{
    return change.span ? trail->rows + (size_t)change.slot * trail->size : NULL;
}

/* The last change of the entity in a row of `latest`. */
static inline pd_change pd_trail_change(const pd_trail *trail, uint32_t row)
{
    return trail->home
               ? (pd_change){trail->last_block, trail->last_slot + row, .span = 1, .turn = 1}
               : ((const pd_change *)trail->latest.rows)[row];
}

static inline pd_change pd_trail_latest(pd_trail *trail, pred_entity entity)
{
    uint32_t row = pd_table_find(&trail->latest, entity);
    return row == PD_NO_ROW ? (pd_change){0} : pd_trail_change(trail, row);
}

/* The slot of the same entity, so many blocks earlier. */
static inline uint32_t pd_trail_blocks_back(const pd_trail *trail, uint32_t slot, uint32_t blocks)
{
    uint32_t back = blocks * trail->latest.count;
    return slot >= back ? slot - back : slot + trail->lap - back;
}

/* The entity's change before one that is not in a run of blocks. */
static inline pd_change pd_trail_linked(const pd_trail *trail, pd_change change)
{
    const pd_link *link = &trail->earlier[change.slot];
    return (pd_change){change.state - trail->back[change.slot], link->slot, link->span, link->turn,
                       link->lag};
}

/* The entity's change before one that a kept state needs. It may have left the bytes as they were.
 */
static inline pd_change pd_trail_earlier(const pd_trail *trail, pd_change change)
{
    if (!trail->home || change.state < trail->first_block)
        return pd_trail_linked(trail, change);
    if (change.state == trail->first_block)
        return ((const pd_change *)trail->latest.rows)[change.slot % trail->latest.count];
    return (pd_change){change.state - 1, pd_trail_blocks_back(trail, change.slot, 1), .span = 1,
                       .turn = 1};
}

/* Undoes a change that gave `row`, and those before it, back to a kept state. */
static inline const void *pd_trail_undo(const pd_trail *trail, const void *row, pd_change change,
                                        uint64_t state)
{
    for (; change.state > state; change = pd_trail_earlier(trail, change))
        row = pd_trail_before(trail, change);
    return row;
}

/* Whether the ring has all changes since it had `passed` so many slots, and room for more. */
static inline bool pd_trail_reaches(const pd_trail *trail, uint32_t passed, uint32_t more)
{
    return trail->passed - passed + more <= trail->capacity;
}

/* How many rows go while a state waits to be drawn, from a table that is replaced once a second. */
static inline uint32_t pd_turnover(uint32_t rows)
{
    enum { DELAYS_PER_SECOND = 8 };
    return rows / DELAYS_PER_SECOND;
}

/* The slots that a group takes. A row that comes or goes takes one even within it. */
static inline uint32_t pd_with_turnover(uint32_t rows)
{
    return rows + pd_turnover(rows);
}

/* How many more slots it must have for a group that changes all of the table. */
static inline uint32_t pd_trail_next_cost(const pd_trail *trail, const pd_table *table)
{
    /* A run also has the newest rows in the ring, and may have to skip its end. */
    return trail->home ? 2 * table->count + trail->capacity - trail->lap
                       : pd_with_turnover(table->count);
}

/* Fills in each rewrite's `change`. False if `latest` lacks one of the entities. */
bool pd_trail_locate(const pd_trail *trail, pd_table *rewrites);

/* Keeps the rows that a state is about to rewrite, which have been located. It may write over the
 * oldest. */
void pd_trail_note(pd_trail *trail, const pd_table *table, const pd_table *rewrites,
                   uint64_t state);

/* Starts a run of blocks with a state. `latest` has just the table's ids. */
void pd_trail_start_blocks(pd_trail *trail, pd_table *table, uint64_t state);

/* Gives the table new rows for the next state of the run. */
void pd_trail_add_block(pd_trail *trail, pd_table *table, const void *rows, uint64_t state);

void pd_trail_end_blocks(pd_trail *trail, pd_table *table, uint64_t oldest);

/* Forgets the entities that have not changed since the oldest state. */
void pd_trail_purge(pd_trail *trail, uint64_t oldest);

/* Makes `past` what `table` was in a kept state. */
void pd_trail_rebuild(const pd_trail *trail, const pd_table *table, uint64_t state, pd_table *past);

#endif
