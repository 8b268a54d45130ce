#include "world/table.h"

#include "base/maths.h"

#include <string.h>

/* A gallop's first stride is a cache line of ids. Each is so many times the last. */
enum { NEAR_ROWS = 8, GALLOP_GROWTH = 4 };

pd_table pd_table_make(pd_arena *arena, uint32_t capacity, uint32_t size)
{
    pd_table table = {.capacity = capacity, .size = size};
    table.ids = PD_TAKE(arena, capacity, pred_entity);
    table.rows = pd_arena_take(arena, capacity, size);
    return table;
}

/* The first row from `start` up to `end` whose id is not below `entity`, or else `end`. */
static uint32_t bisect(const pred_entity *ids, uint32_t start, uint32_t end, pred_entity entity)
{
    if (start == end || ids[end - 1] < entity)
        return end;
    /* A branch would be mispredicted half of the time, and compilers make one of a choice.
     * Without one, a large table's misses overlap only if both ways on are prefetched. */
    for (uint32_t left = end - start; left > 1; left -= left / 2) {
        pd_prefetch(&ids[start + left / 4]);
        pd_prefetch(&ids[start + left / 2 + left / 4]);
        start += left / 2 & (0U - (ids[start + left / 2 - 1] < entity));
    }
    return start;
}

uint32_t pd_table_seek(const pd_table *table, pred_entity entity)
{
    return bisect(table->ids, 0, table->count, entity);
}

uint32_t pd_table_gallop(const pd_table *table, uint32_t start, pred_entity entity)
{
    PD_ASSERT(start <= table->count);
    /* It is mostly near. Counting needs no branch that depends on how near. */
    if (table->count - start >= NEAR_ROWS && table->ids[start + NEAR_ROWS - 1] >= entity) {
        uint32_t below = 0;
        for (uint32_t i = 0; i < NEAR_ROWS - 1; i++)
            below += table->ids[start + i] < entity ? 1 : 0;
        return start + below;
    }
    uint32_t stride = NEAR_ROWS;
    while (stride < table->count - start && table->ids[start + stride - 1] < entity) {
        start += stride;
        stride *= GALLOP_GROWTH;
    }
    return bisect(table->ids, start, PD_MIN(start + stride, table->count), entity);
}

static void move_rows(pd_table *table, uint32_t to, uint32_t from, uint32_t count)
{
    if (to == from || count == 0)
        return;
    memmove(table->ids + to, table->ids + from, count * sizeof *table->ids);
    if (table->size)
        memmove(pd_table_row(table, to), pd_table_row(table, from), (size_t)count * table->size);
}

void pd_table_move_row(pd_table *table, uint32_t to, uint32_t from)
{
    if (to == from)
        return;
    table->ids[to] = table->ids[from];
    pd_copy_row(pd_table_row(table, to), pd_table_row(table, from), table->size);
}

void pd_table_truncate(pd_table *table, uint32_t count)
{
    PD_ASSERT(count <= table->capacity);
    if (count != table->count)
        table->stamps = pd_stamps_none();
    table->count = count;
}

/* The first row whose id is not below `entity`, looked for from `end` back. */
static uint32_t gallop_back(const pred_entity *ids, uint32_t end, pred_entity entity)
{
    uint32_t stride = NEAR_ROWS;
    for (; stride < end && ids[end - stride] >= entity; stride *= GALLOP_GROWTH)
        end -= stride;
    return bisect(ids, end - PD_MIN(stride, end), end, entity);
}

void pd_table_merge(pd_table *table, const pd_table *added)
{
    /* From the end: the old rows above each new one move up by the number of new ones left. */
    uint32_t unmoved = table->count;
    pd_table_truncate(table, table->count + added->count);
    for (uint32_t left = added->count; left > 0; left--) {
        pred_entity entity = added->ids[left - 1];
        uint32_t above = gallop_back(table->ids, unmoved, entity);
        PD_ASSERT(above == unmoved || table->ids[above] != entity);
        move_rows(table, above + left, above, unmoved - above);
        unmoved = above;
        uint32_t row = above + left - 1;
        table->ids[row] = entity;
        if (added->size)
            pd_copy_row(pd_table_row(table, row), pd_table_row(added, left - 1), table->size);
        else if (table->size)
            memset(pd_table_row(table, row), 0, table->size);
    }
}

void pd_table_subtract(pd_table *table, const pd_table *lost)
{
    uint32_t kept = 0;    /* Rows that are in their final place. */
    uint32_t unmoved = 0; /* The first row after those, and after the last that was dropped. */
    uint32_t row = 0;
    for (uint32_t i = 0; i < lost->count && row < table->count; i++) {
        row = pd_table_advance(table, row, lost->ids[i]);
        if (row == table->count || table->ids[row] != lost->ids[i])
            continue;
        move_rows(table, kept, unmoved, row - unmoved);
        kept += row - unmoved;
        unmoved = ++row;
    }
    move_rows(table, kept, unmoved, table->count - unmoved);
    pd_table_truncate(table, kept + table->count - unmoved);
}

void *pd_table_put(pd_table *table, pred_entity entity)
{
    bool is_last = !table->count || table->ids[table->count - 1] < entity;
    if (is_last && table->count < table->capacity)
        return memset(pd_table_append(table, entity), 0, table->size);
    if (!pd_table_has(table, entity) && table->count < table->capacity)
        pd_table_merge(table, &(pd_table){.ids = &entity, .count = 1});
    uint32_t row = pd_table_find(table, entity);
    return row == PD_NO_ROW ? NULL : pd_table_edit(table, row);
}

bool pd_table_drop(pd_table *table, pred_entity entity)
{
    uint32_t row = pd_table_find(table, entity);
    if (row == PD_NO_ROW)
        return false;
    move_rows(table, row, row + 1, table->count - row - 1);
    pd_table_truncate(table, table->count - 1);
    return true;
}

void pd_table_append_all(pd_table *table, const pd_table *from)
{
    uint32_t end = table->count;
    PD_ASSERT(!end || !from->count || table->ids[end - 1] < from->ids[0]);
    pd_table_truncate(table, end + from->count);
    memcpy(table->ids + end, from->ids, from->count * sizeof *from->ids);
    memcpy(pd_table_row(table, end), from->rows, (size_t)from->count * table->size);
}

void pd_table_gather(pd_table *set, pd_ranked *keys, uint32_t count)
{
    pd_sort(keys, count);
    pd_table_clear(set);
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || keys[i].key != keys[i - 1].key)
            pd_table_append(set, keys[i].key);
}

void pd_table_inherit(pd_table *table, pd_table *other, pd_stamper *stamper)
{
    if (pd_table_match_ids(table, other, stamper) && !table->stamps.version &&
        table->size == other->size &&
        memcmp(table->rows, other->rows, (size_t)table->count * table->size) == 0)
        table->stamps.version = other->stamps.version;
}
