#include "client/ledger/trail.h"

#include "base/maths.h"
#include "world/turn.h"

enum {
    /* Even a spark lasts a few states, so at most one change in so many is an entity's last. */
    SHORT_LIFE = 4,
    /* Up to this many, it costs too little to count on that: some 12 KB. */
    FEW_ENTITIES = 512
};

pd_trail pd_trail_make(pd_arena *arena, const pd_trail_plan *plan)
{
    pd_trail trail = {.size = plan->size, .capacity = plan->slots};
    /* For a full table, and those that have gone from it. */
    uint32_t gone =
        PD_MAX(trail.capacity / SHORT_LIFE, PD_MIN(trail.capacity, (uint32_t)FEW_ENTITIES));
    gone = PD_MIN(PD_MAX(gone, plan->rows), plan->leavers);
    trail.latest = pd_table_make(arena, plan->rows + gone, sizeof(pd_change));
    trail.rows = pd_arena_take(arena, trail.capacity, trail.size);
    trail.earlier = PD_TAKE(arena, trail.capacity, pd_link);
    trail.back = PD_TAKE(arena, trail.capacity, uint16_t);
    trail.passed_by = PD_TAKE(arena, plan->mask + 1, uint32_t);
    return trail;
}

static uint8_t *slot_row(const pd_trail *trail, uint32_t slot)
{
    return trail->rows + (size_t)slot * trail->size;
}

/* Makes a slot an entity's latest change. */
static inline void link_slot(pd_trail *trail, pd_change *latest, pd_change change)
{
    trail->earlier[change.slot] = (pd_link){latest->slot, latest->span, latest->turn, latest->lag};
    trail->back[change.slot] = (uint16_t)PD_MIN(change.state - latest->state, UINT16_MAX);
    *latest = change;
}

bool pd_trail_locate(const pd_trail *trail, pd_table *rewrites)
{
    const pd_table *latest = &trail->latest;
    pd_rewrite *rewrite = pd_table_edit(rewrites, 0);
    /* Where most of a table changes, `latest` has much the same ids, so rows are as far apart. */
    for (uint32_t i = 0, next = 0, shift = 0; i < rewrites->count; i++) {
        uint32_t at = rewrite[i].row + shift;
        if (at >= latest->count || latest->ids[at] != rewrites->ids[i]) {
            at = pd_table_advance(latest, next, rewrites->ids[i]);
            if (pd_table_id(latest, at) != rewrites->ids[i] || at == latest->count)
                return false;
            shift = at - rewrite[i].row;
        }
        rewrite[i].change = at;
        next = at + 1;
    }
    return true;
}

/* Has a change of the group end with a later state, and without any lag, which would otherwise grow
 * from group to group. False if it is not a plain step to a value. */
static bool lengthen(pd_trail *trail, pd_change *change, const pd_rewrite *rewrite, uint64_t state)
{
    uint64_t longer = state - change->state;
    if (!change->span || change->turn + longer > PD_LONGEST_TURN || rewrite->row == PD_NO_ROW ||
        rewrite->given == PD_NO_ROW)
        return false;
    uint16_t *back = &trail->back[change->slot];
    *back = (uint16_t)PD_MIN(*back + longer, UINT16_MAX);
    *change = (pd_change){state, change->slot, .span = (uint8_t)(change->span + longer),
                          .turn = (uint8_t)(change->turn + longer)};
    return true;
}

void pd_trail_note(pd_trail *trail, const pd_table *table, const pd_table *rewrites, uint64_t state)
{
    const pd_rewrite *rewrite = pd_table_row(rewrites, 0);
    pd_change *changes = pd_table_edit(&trail->latest, 0);
    uint32_t slot = trail->next;
    uint32_t passed = 0;
    PD_ASSERT(!trail->home);
    for (uint32_t i = 0; i < rewrites->count; i++) {
        uint32_t at = rewrite[i].change;
        PD_ASSERT(trail->latest.ids[at] == rewrites->ids[i]);
        /* An earlier part of this state, or an earlier state of its group, may have kept a row. */
        if (changes[at].state >= trail->group &&
            (changes[at].state == state || lengthen(trail, &changes[at], &rewrite[i], state)))
            continue;
        bool existed = rewrite[i].row != PD_NO_ROW;
        if (existed)
            pd_copy_row(slot_row(trail, slot), pd_table_row(table, rewrite[i].row), trail->size);
        link_slot(trail, &changes[at], (pd_change){state, slot, .span = existed, .turn = existed});
        slot = slot + 1 < trail->capacity ? slot + 1 : 0;
        passed++;
    }
    trail->passed += passed;
    trail->next = slot;
}

/* Puts the table's rows in the first block from `slot` on, or else at the start of the ring. */
static void place_block(pd_trail *trail, pd_table *table, uint32_t slot, const void *rows)
{
    bool wraps = slot + table->count > trail->capacity;
    trail->passed += (wraps ? trail->capacity : slot) - trail->next;
    trail->next = wraps ? 0 : slot;
    table->rows = slot_row(trail, trail->next);
    memcpy(pd_table_edit(table, 0), rows, (size_t)table->count * table->size);
}

void pd_trail_start_blocks(pd_trail *trail, pd_table *table, uint64_t state)
{
    /* Blocks begin at multiples of their length, so that a slot says whose it is. */
    uint32_t slot = (trail->next + table->count - 1) / table->count * table->count;
    trail->home = table->rows;
    trail->first_block = state;
    trail->lap = trail->capacity - trail->capacity % table->count;
    place_block(trail, table, slot, trail->home);
}

void pd_trail_add_block(pd_trail *trail, pd_table *table, const void *rows, uint64_t state)
{
    trail->last_block = state;
    trail->last_slot = trail->next;
    place_block(trail, table, trail->next + table->count, rows);
}

void pd_trail_end_blocks(pd_trail *trail, pd_table *table, uint64_t oldest)
{
    pd_change *changes = pd_table_edit(&trail->latest, 0);
    for (uint64_t state = PD_MAX(trail->first_block, oldest + 1); state <= trail->last_block;
         state++) {
        uint32_t slot =
            pd_trail_blocks_back(trail, trail->last_slot, (uint32_t)(trail->last_block - state));
        for (uint32_t row = 0; row < table->count; row++)
            link_slot(trail, &changes[row], (pd_change){state, slot + row, .span = 1, .turn = 1});
    }
    table->rows = memcpy(trail->home, table->rows, (size_t)table->count * table->size);
    trail->home = NULL;
}

void pd_trail_purge(pd_trail *trail, uint64_t oldest)
{
    const pd_change *changes = pd_table_row(&trail->latest, 0);
    uint32_t kept = 0;
    if (trail->home)
        return;
    for (uint32_t row = 0; row < trail->latest.count; row++)
        if (changes[row].state > oldest)
            pd_table_move_row(&trail->latest, kept++, row);
    pd_table_truncate(&trail->latest, kept);
}

void pd_trail_rebuild(const pd_trail *trail, const pd_table *table, uint64_t state, pd_table *past)
{
    uint32_t next = 0; /* The first row that has not been passed on. */
    pd_table_clear(past);
    for (uint32_t i = 0; i < trail->latest.count; i++) {
        if (pd_trail_change(trail, i).state <= state)
            continue;
        pred_entity entity = trail->latest.ids[i];
        uint32_t row = pd_table_advance(table, next, entity);
        const pd_table same = pd_table_slice(table, next, row);
        pd_table_append_all(past, &same);
        next = row < table->count && table->ids[row] == entity ? row + 1 : row;
        const void *then = pd_trail_undo(trail, NULL, pd_trail_change(trail, i), state);
        if (then)
            memcpy(pd_table_append(past, entity), then, past->size);
    }
    const pd_table rest = pd_table_slice(table, next, table->count);
    pd_table_append_all(past, &rest);
}
