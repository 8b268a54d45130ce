#include "client/ledger/trail.h"

#include "base/maths.h"

pd_trail pd_trail_make(pd_arena *arena, uint32_t rows, uint32_t size, uint32_t copies)
{
    pd_trail trail = {.size = size, .capacity = rows * copies};
    /* For a full table, and as many again that have gone. */
    trail.latest = pd_table_make(arena, 2 * rows, sizeof(pd_change));
    trail.rows = pd_arena_take(arena, trail.capacity, size);
    trail.earlier = PD_TAKE(arena, trail.capacity, pd_change);
    trail.made_in = PD_TAKE(arena, trail.capacity, uint32_t);
    return trail;
}

/* Makes the next slot an entity's latest change. */
static inline void link_slot(pd_trail *trail, pd_change *latest, uint64_t state, bool existed)
{
    uint32_t slot = trail->next;
    trail->earlier[slot] = *latest;
    trail->made_in[slot] = (uint32_t)state;
    *latest = (pd_change){state, slot, .span = existed, .turn = existed};
    trail->next = pd_trail_slot_after(trail, slot, 1);
}

void pd_trail_note(pd_trail *trail, const pd_table *table, const pd_table *rewrites, uint64_t state)
{
    const pd_rewrite *rewrite = pd_table_row(rewrites, 0);
    pd_change *changes = pd_table_edit(&trail->latest, 0);
    PD_ASSERT(!trail->unlinked);
    for (uint32_t i = 0, at = 0; i < rewrites->count; i++, at++) {
        at = pd_table_advance(&trail->latest, at, rewrites->ids[i]);
        PD_ASSERT(trail->latest.ids[at] == rewrites->ids[i]);
        if (changes[at].state == state)
            continue; /* An earlier part of this state has kept what the last one had. */
        bool existed = rewrite[i].row != PD_NO_ROW;
        if (existed)
            pd_copy_row(trail->rows + (size_t)trail->next * trail->size,
                        pd_table_row(table, rewrite[i].row), trail->size);
        link_slot(trail, &changes[at], state, existed);
    }
}

void pd_trail_note_block(pd_trail *trail, const pd_table *table, uint64_t state)
{
    uint32_t fit = PD_MIN(table->count, trail->capacity - trail->next);
    memcpy(trail->rows + (size_t)trail->next * trail->size, table->rows, (size_t)fit * trail->size);
    if (fit < table->count)
        memcpy(trail->rows, pd_table_row(table, fit), (size_t)(table->count - fit) * trail->size);
    trail->made_in[trail->next] = (uint32_t)state;
    trail->next = pd_trail_slot_after(trail, trail->next, table->count);
    if (trail->unlinked + table->count <= trail->capacity)
        trail->unlinked += table->count;
}

void pd_trail_link(pd_trail *trail, const pd_table *table, uint64_t newest)
{
    pd_change *changes = pd_table_edit(&trail->latest, 0);
    trail->next = pd_trail_slot_after(trail, trail->next, trail->capacity - trail->unlinked);
    for (; trail->unlinked; trail->unlinked -= table->count) {
        uint64_t state = newest - ((uint32_t)newest - trail->made_in[trail->next]);
        for (uint32_t row = 0, at = 0; row < table->count; row++, at++) {
            at = pd_table_advance(&trail->latest, at, table->ids[row]);
            link_slot(trail, &changes[at], state, true);
        }
    }
}

void pd_trail_purge(pd_trail *trail, uint64_t oldest)
{
    const pd_change *changes = pd_table_row(&trail->latest, 0);
    uint32_t kept = 0;
    for (uint32_t row = 0; row < trail->latest.count; row++)
        if (changes[row].state > oldest)
            pd_table_move_row(&trail->latest, kept++, row);
    pd_table_truncate(&trail->latest, kept);
}

void pd_trail_rebuild(const pd_trail *trail, const pd_table *table, uint64_t state, pd_table *past)
{
    const pd_change *changes = pd_table_row(&trail->latest, 0);
    uint32_t next = 0; /* The first row that has not been passed on. */
    pd_table_clear(past);
    for (uint32_t i = 0; i < trail->latest.count; i++) {
        if (changes[i].state <= state)
            continue;
        pred_entity entity = trail->latest.ids[i];
        uint32_t row = pd_table_advance(table, next, entity);
        const pd_table same = pd_table_slice(table, next, row);
        pd_table_append_all(past, &same);
        next = row < table->count && table->ids[row] == entity ? row + 1 : row;
        const void *then = pd_trail_undo(trail, NULL, changes[i], state);
        if (then)
            memcpy(pd_table_append(past, entity), then, past->size);
    }
    const pd_table rest = pd_table_slice(table, next, table->count);
    pd_table_append_all(past, &rest);
}
