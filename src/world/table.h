/* Dense rows kept in order of entity id. With a row size of 0 it is a set of ids. */
#ifndef PD_WORLD_TABLE_H
#define PD_WORLD_TABLE_H

#include "base/assert.h"
#include "base/memory.h"
#include "base/sort.h"

#include <string.h>

#define PD_NO_ROW UINT32_MAX

typedef struct pd_table {
    pred_entity *ids;
    uint8_t *rows;
    /* Stamps that spare copies and comparisons. Tables with the same `lineup` have the same ids;
     * with the same `version`, the same rows too. A change sets them to 0, which matches nothing.
     */
    uint64_t lineup, version;
    uint32_t count, capacity, size;
    uint32_t hint; /* The last row found, so that lookups in order take constant time. */
} pd_table;

pd_table pd_table_make(pd_arena *arena, uint32_t capacity, uint32_t size);

static inline void *pd_table_row(const pd_table *table, uint32_t row)
{
    PD_ASSERT(row <= table->capacity);
    return table->rows + (size_t)row * table->size;
}

/* The first row, from `start` on, whose id is not below `entity`. */
uint32_t pd_table_seek(const pd_table *table, uint32_t start, pred_entity entity);

/* The entity's row number, or PD_NO_ROW. */
static inline uint32_t pd_table_find(pd_table *table, pred_entity entity)
{
    uint32_t row = table->hint;
    if (row < table->count && table->ids[row] == entity)
        return row;
    if (++row >= table->count || table->ids[row] != entity)
        row = pd_table_seek(table, 0, entity);
    if (row == table->count || table->ids[row] != entity)
        return PD_NO_ROW;
    table->hint = row;
    return row;
}

static inline bool pd_table_has(pd_table *table, pred_entity entity)
{
    return pd_table_find(table, entity) != PD_NO_ROW;
}

/* The entity's row, or null. */
static inline void *pd_table_get(pd_table *table, pred_entity entity)
{
    uint32_t row = pd_table_find(table, entity);
    return row == PD_NO_ROW ? NULL : pd_table_row(table, row);
}

/* The entity's row to write, made as zeros if it is new. Null if the table is full. */
void *pd_table_put(pd_table *table, pred_entity entity);

/* False if the entity was not there. */
bool pd_table_drop(pd_table *table, pred_entity entity);

static inline void pd_table_clear(pd_table *table)
{
    table->count = 0;
    table->lineup = table->version = 0;
}

/* Gives the table whatever stamps it lacks, from a handle's counter. */
static inline void pd_table_stamp(pd_table *table, uint64_t *stamps)
{
    if (!table->lineup)
        table->lineup = ++*stamps;
    if (!table->version)
        table->version = ++*stamps;
}

/* Gives `to` the ids of `from`, with other rows. It has room for them. */
static inline void pd_table_assign(pd_table *to, pd_table *from, const void *rows, uint64_t *stamps)
{
    PD_ASSERT(from->count <= to->capacity);
    if (!from->lineup || to->lineup != from->lineup) {
        pd_table_stamp(from, stamps);
        memcpy(to->ids, from->ids, from->count * sizeof *from->ids);
        to->count = from->count;
        to->lineup = from->lineup;
    }
    to->version = 0;
    memcpy(to->rows, rows, (size_t)to->count * to->size);
}

/* `to` has room for all of `from`, and the same row size. */
static inline void pd_table_copy(pd_table *to, pd_table *from, uint64_t *stamps)
{
    PD_ASSERT(from->size == to->size);
    if (!from->version)
        from->version = ++*stamps;
    if (to->version != from->version) {
        pd_table_assign(to, from, from->rows, stamps);
        to->version = from->version;
    }
}

/* Takes the stamps of another table as far as the two are the same. */
void pd_table_inherit(pd_table *table, const pd_table *other);

/* Adds zeroed rows for those of the sorted, distinct ids that are new. False, with nothing changed,
 * if they do not fit. */
bool pd_table_admit(pd_table *table, const pd_ranked *ids, uint32_t count);

/* To filter a table, move each row that stays down to its place, then truncate. */
void pd_table_move_row(pd_table *table, uint32_t to, uint32_t from);
void pd_table_truncate(pd_table *table, uint32_t count);

static inline bool pd_table_same_ids(const pd_table *a, const pd_table *b)
{
    return (a->lineup && a->lineup == b->lineup) ||
           (a->count == b->count && memcmp(a->ids, b->ids, a->count * sizeof *a->ids) == 0);
}

typedef enum pd_run_side { PD_IN_BOTH, PD_ONLY_A, PD_ONLY_B } pd_run_side;

/* A stretch of ids in a walk over two tables, starting at rows `a` and `b`. Start it as zeros. */
typedef struct pd_run {
    uint32_t a, b, count;
    pd_run_side side;
} pd_run;

bool pd_run_next(const pd_table *a, const pd_table *b, pd_run *run);

/* The first row of a run in both tables, from `start` on, whose bytes differ; else its count. */
uint32_t pd_run_differs(const pd_table *a, const pd_table *b, const pd_run *run, uint32_t start);

#endif
