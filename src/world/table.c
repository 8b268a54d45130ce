#include "world/table.h"

#include "base/maths.h"

#include <string.h>

pd_table pd_table_make(pd_arena *arena, uint32_t capacity, uint32_t size)
{
    pd_table table = {.capacity = capacity, .size = size};
    table.ids = PD_TAKE(arena, capacity, pred_entity);
    table.rows = pd_arena_take(arena, capacity, size);
    return table;
}

uint32_t pd_table_seek(const pd_table *table, uint32_t start, pred_entity entity)
{
    PD_ASSERT(start <= table->count);
    uint32_t left = table->count - start;
    if (left == 0 || table->ids[table->count - 1] < entity)
        return table->count;
    for (; left > 1; left -= left / 2)
        start += table->ids[start + left / 2 - 1] < entity ? left / 2 : 0;
    return start;
}

/* Moves the rows from `from` on so that they start at `to`. */
static void shift_rows(pd_table *table, uint32_t to, uint32_t from)
{
    size_t moved = table->count - from;
    memmove(table->ids + to, table->ids + from, moved * sizeof *table->ids);
    memmove(pd_table_row(table, to), pd_table_row(table, from), moved * table->size);
    table->count = to + (uint32_t)moved;
    table->lineup = table->version = 0;
}

void *pd_table_put(pd_table *table, pred_entity entity)
{
    void *found = pd_table_get(table, entity);
    if (found) {
        table->version = 0;
        return found;
    }
    if (table->count == table->capacity)
        return NULL;
    uint32_t row = pd_table_seek(table, 0, entity);
    shift_rows(table, row + 1, row);
    table->ids[row] = entity;
    return memset(pd_table_row(table, row), 0, table->size);
}

bool pd_table_drop(pd_table *table, pred_entity entity)
{
    uint32_t row = pd_table_find(table, entity);
    if (row != PD_NO_ROW)
        shift_rows(table, row, row + 1);
    return row != PD_NO_ROW;
}

void pd_table_inherit(pd_table *table, const pd_table *other)
{
    if (!other->lineup || !pd_table_same_ids(table, other))
        return;
    table->lineup = other->lineup;
    if (!table->version && table->size == other->size &&
        memcmp(table->rows, other->rows, (size_t)table->count * table->size) == 0)
        table->version = other->version;
}

void pd_table_move_row(pd_table *table, uint32_t to, uint32_t from)
{
    if (to == from)
        return;
    table->ids[to] = table->ids[from];
    memcpy(pd_table_row(table, to), pd_table_row(table, from), table->size);
}

void pd_table_truncate(pd_table *table, uint32_t count)
{
    PD_ASSERT(count <= table->capacity);
    if (count != table->count)
        table->lineup = table->version = 0;
    table->count = count;
}

bool pd_table_admit(pd_table *table, const pd_ranked *ids, uint32_t count)
{
    uint32_t added = 0;
    for (uint32_t i = 0; i < count; i++) {
        PD_ASSERT(i == 0 || ids[i - 1].key < ids[i].key);
        added += !pd_table_has(table, ids[i].key);
    }
    if (added > table->capacity - table->count)
        return false;
    /* Merges from the end, so that each row moves once. */
    uint32_t old = table->count;
    uint32_t end = old + added;
    pd_table_truncate(table, end);
    while (end > old) {
        pred_entity id = ids[count - 1].key;
        if (old > 0 && table->ids[old - 1] >= id) {
            count -= table->ids[old - 1] == id;
            pd_table_move_row(table, --end, --old);
        } else {
            count--;
            table->ids[--end] = id;
            memset(pd_table_row(table, end), 0, table->size);
        }
    }
    return true;
}

bool pd_run_next(const pd_table *a, const pd_table *b, pd_run *run)
{
    run->a += run->side == PD_ONLY_B ? 0 : run->count;
    run->b += run->side == PD_ONLY_A ? 0 : run->count;
    uint32_t left_a = a->count - run->a;
    uint32_t left_b = b->count - run->b;
    if (!left_a || !left_b) {
        run->side = left_a ? PD_ONLY_A : PD_ONLY_B;
        run->count = left_a + left_b;
    } else if (a->ids[run->a] < b->ids[run->b]) {
        run->side = PD_ONLY_A;
        run->count = pd_table_seek(a, run->a, b->ids[run->b]) - run->a;
    } else if (a->ids[run->a] > b->ids[run->b]) {
        run->side = PD_ONLY_B;
        run->count = pd_table_seek(b, run->b, a->ids[run->a]) - run->b;
    } else {
        uint32_t most = PD_MIN(left_a, left_b);
        run->side = PD_IN_BOTH;
        run->count = run->a == 0 && pd_table_same_ids(a, b) ? most : 1;
        while (run->count < most && a->ids[run->a + run->count] == b->ids[run->b + run->count])
            run->count++;
    }
    return run->count > 0;
}

uint32_t pd_run_differs(const pd_table *a, const pd_table *b, const pd_run *run, uint32_t start)
{
    /* Strides that grow over equal rows and shrink onto a different one. */
    for (uint32_t stride = start ? 1 : 128; start < run->count;) {
        uint32_t rows = PD_MIN(stride, run->count - start);
        if (memcmp(pd_table_row(a, run->a + start), pd_table_row(b, run->b + start),
                   (size_t)rows * a->size) == 0) {
            start += rows;
            stride = PD_MIN(stride * 4, 128U);
        } else if (rows == 1) {
            return start;
        } else {
            stride = (rows + 15) / 16;
        }
    }
    return run->count;
}
