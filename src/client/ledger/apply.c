#include "client/ledger/apply.h"

#include "client/ledger/turns.h"

enum {
    /* A purge is a pass over a trail, so it comes once in this many states. So does a look at
       whether a table still mostly moves. */
    PURGE_EVERY = 16,
    /* A run of blocks begins with a gap of up to one, the table's old rows, and its new ones. */
    BLOCKS_TO_START = 3
};

static void end_blocks(pd_states *states, uint32_t trait)
{
    if (pd_states_trail(states, trait)->home)
        pd_trail_end_blocks(&states->trails[trait], &states->world.tables[trait], states->oldest);
}

static void purge_trails(pd_states *states)
{
    pd_trail_purge(pd_states_trail(states, PRED_WHOLE_ENTITY), states->oldest);
    PD_EACH_BIT (trait, states->world.traits)
        pd_trail_purge(&states->trails[trait], states->oldest);
}

void pd_states_clear(pd_states *states)
{
    states->oldest = states->newest + 1;
    states->overflows = false;
    states->lags_until = -INFINITY;
    PD_EACH_BIT (trait, states->world.traits)
        end_blocks(states, trait);
    purge_trails(states);
    pd_world_clear(&states->world);
    pd_map_clear(&states->namings);
    pd_table_clear(&states->aliases);
}

static void give_way(pd_states *states)
{
    states->oldest++;
    states->overflows = true;
}

/* Old states give way until a trail has room for that many rows besides theirs. */
static void fit_trail(pd_states *states, const pd_trail *trail, uint32_t rows)
{
    while (states->oldest < states->newest &&
           !pd_trail_reaches(trail, trail->passed_by[states->oldest & states->mask], rows))
        give_way(states);
}

/* Whether a trail has room for that many rows besides those of the states that are to be drawn. */
static bool spares_drawn(const pd_states *states, const pd_trail *trail, uint32_t rows)
{
    uint64_t drawn = PD_MAX(states->drawn, states->oldest);
    return !states->scarce || pd_trail_reaches(trail, trail->passed_by[drawn & states->mask], rows);
}

/* Gives a trail a latest change for some entities, for which old states may have to give way. False
 * if all did, so that there is nothing to remember for. */
static bool enrol(pd_states *states, pd_trail *trail, const pd_table *entities)
{
    for (bool purged = false; states->oldest < states->newest; purged = true) {
        if (pd_table_unite(&trail->latest, entities, &states->incoming.spare))
            return true;
        if (purged)
            give_way(states);
        pd_trail_purge(trail, states->oldest);
    }
    return false;
}

/* Keeps the rows that `rewrites` lists. False if no state is left to keep them for. */
static bool remember(pd_states *states, uint32_t trait)
{
    pd_trail *trail = pd_states_trail(states, trait);
    pd_table *rewrites = &states->rewrites;
    if (states->oldest == states->newest ||
        (!pd_trail_locate(trail, rewrites) &&
         !(enrol(states, trail, rewrites) && pd_trail_locate(trail, rewrites))))
        return false;
    pd_trail_note(trail, pd_world_table(&states->world, trait), rewrites, states->newest);
    fit_trail(states, trail, 0);
    return states->oldest < states->newest;
}

/* Writes a new state's whole column as a block. False if it is better done row by row. */
static bool write_block(pd_states *states, uint32_t trait)
{
    pd_table *table = &states->world.tables[trait];
    const pd_table *given = &states->incoming.given.tables[trait];
    pd_trail *trail = &states->trails[trait];
    uint64_t state = states->newest;
    bool goes_on = trail->home && trail->last_block + 1 == state;
    if (trail->group < state ||
        ((!goes_on || state % PURGE_EVERY == 0) && !pd_tables_mostly_differ(table, given)))
        return false;
    if (!goes_on) {
        end_blocks(states, trait);
        if (!spares_drawn(states, trail, BLOCKS_TO_START * table->count) ||
            !enrol(states, trail, table) || trail->latest.count != table->count)
            return false;
        pd_trail_start_blocks(trail, table, state);
    }
    pd_trail_add_block(trail, table, given->rows, state);
    fit_trail(states, trail, table->count);
    return true;
}

static void note_changed_table(pd_states *states, uint32_t trait)
{
    states->changed |= trait == PRED_WHOLE_ENTITY ? 0 : pd_bit(trait);
}

static void remove_rows(pd_states *states, uint32_t trait)
{
    pd_table *table = pd_world_table(&states->world, trait);
    const pd_table *lost = pd_incoming_lost(&states->incoming, &states->world, trait);
    if (!lost->count)
        return;
    note_changed_table(states, trait);
    end_blocks(states, trait);
    pd_table_clear(&states->rewrites);
    for (uint32_t i = 0, row = 0; i < lost->count; i++) {
        row = pd_table_advance(table, row, lost->ids[i]);
        *(pd_rewrite *)pd_table_append(&states->rewrites, lost->ids[i]) =
            (pd_rewrite){row, .given = PD_NO_ROW};
    }
    remember(states, trait);
    pd_table_subtract(table, lost);
    if (trait == PRED_WHOLE_ENTITY)
        pd_table_append_all(&states->departed, lost);
}

/* Lists the given rows that the table lacks or has otherwise. The ids that it lacks go in `added`.
 */
static void list_rewrites(const pd_table *table, const pd_table *given, pd_table *rewrites,
                          pd_table *added)
{
    pd_table_clear(rewrites);
    pd_table_clear(added);
    if (pd_table_same_ids(table, given)) {
        const pd_run all = {.count = table->count};
        for (uint32_t row = 0; (row = pd_run_differs(table, given, &all, row)) < all.count; row++)
            *(pd_rewrite *)pd_table_append(rewrites, table->ids[row]) =
                (pd_rewrite){row, .given = row};
        return;
    }
    for (uint32_t i = 0, row = 0; i < given->count; i++) {
        pred_entity entity = given->ids[i];
        row = pd_table_advance(table, row, entity);
        bool is_new = row == table->count || table->ids[row] != entity;
        const pd_rewrite rewrite = {is_new ? PD_NO_ROW : row, .given = i};
        row += is_new ? 0 : 1;
        if (is_new)
            pd_table_append(added, entity);
        else if (pd_same_row(pd_table_row(table, rewrite.row), pd_table_row(given, i), table->size))
            continue;
        *(pd_rewrite *)pd_table_append(rewrites, entity) = rewrite;
    }
}

static void write_rows(pd_states *states, uint32_t trait)
{
    pd_table *table = pd_world_table(&states->world, trait);
    const pd_table *given = pd_world_table(&states->incoming.given, trait);
    pd_table *rewrites = &states->rewrites;
    pd_table *added = trait == PRED_WHOLE_ENTITY ? &states->arrived : &states->incoming.batch;
    list_rewrites(table, given, rewrites, added);
    if (!rewrites->count)
        return;
    note_changed_table(states, trait);
    end_blocks(states, trait);
    if (remember(states, trait) && trait != PRED_WHOLE_ENTITY && pd_turns_matter(states))
        pd_turns_note(states, trait, rewrites);

    const pd_rewrite *rewrite = pd_table_row(rewrites, 0);
    pd_table_merge(table, added);
    for (uint32_t i = 0, row = 0, inserted = 0; i < rewrites->count; i++, row++) {
        bool is_new = rewrite[i].row == PD_NO_ROW;
        row = is_new ? pd_table_advance(table, row, rewrites->ids[i]) : rewrite[i].row + inserted;
        inserted += is_new ? 1 : 0;
        pd_copy_row(pd_table_edit(table, row), pd_table_row(given, rewrite[i].given), table->size);
    }
}

static void write_message(pd_states *states, bool further)
{
    pd_incoming *incoming = &states->incoming;
    pd_table_clear(&states->arrived);
    pd_table_clear(&states->departed);
    states->changed = 0;
    if (!incoming->steady) {
        remove_rows(states, PRED_WHOLE_ENTITY);
        write_rows(states, PRED_WHOLE_ENTITY);
        PD_EACH_BIT (trait, states->world.traits)
            remove_rows(states, trait);
        for (uint32_t i = 0; i < states->departed.count; i++)
            pd_map_drop(&states->namings, states->departed.ids[i]);
    }
    bool blocks = incoming->steady && !further && !pd_turns_matter(states);
    /* A block does not say whether anything in it changed. */
    uint64_t by_row = blocks ? states->world.store->schema->scenery : UINT64_MAX;
    PD_EACH_BIT (trait, incoming->given.traits)
        if (by_row & pd_bit(trait) || !write_block(states, trait))
            write_rows(states, trait);
}

/* Whether the next state is to join the newest one's group in a trait's trail. */
static bool must_thin(const pd_states *states, uint32_t trait)
{
    const pd_trail *trail = &states->trails[trait];
    /* A change must stay as it is once it is being drawn. */
    if (trail->group <= states->drawn + 1)
        return false;
    uint64_t length = states->newest + 1 - trail->group;
    uint64_t last_length = trail->group - trail->last_group;
    /* Groups shrink a state at a time, or they would be long and short by turns. */
    return length + 1 < last_length ||
           !spares_drawn(states, trail, pd_trail_next_cost(trail, &states->world.tables[trait]));
}

/* The newest state has made its last change, and the next begins a group. */
static void end_group(pd_states *states, uint32_t trait)
{
    pd_trail *trail = pd_states_trail(states, trait);
    trail->passed_by[states->newest & states->mask] = trail->passed;
    trail->last_group = trail->group;
    trail->group = states->newest + 1;
}

/* The same, but the next goes on with the group, whose slots are all needed until it has passed. */
static void extend_group(pd_states *states, uint32_t trait)
{
    uint32_t *passed_by = states->trails[trait].passed_by;
    passed_by[states->newest & states->mask] = passed_by[(states->newest - 1) & states->mask];
    pd_states_newest(states)->thinned = true;
    states->last_thinned = states->newest;
}

static pd_state *open_state(pd_states *states, const pred_state *message, const pd_placing *placing)
{
    const pd_state *last = pd_states_any(states) ? pd_states_newest(states) : NULL;
    bool may_thin = last && states->scarce;
    if (may_thin)
        states->drawn = pd_states_by_time(states, placing->drawn_at)->number;
    /* The first state has no earlier one for an entity to have waited since. */
    if (!last || last->all_fresh)
        states->last_all_fresh = states->newest + (last ? 0 : 1);
    end_group(states, PRED_WHOLE_ENTITY);
    PD_EACH_BIT (trait, states->world.traits) {
        if (may_thin && must_thin(states, trait))
            extend_group(states, trait);
        else
            end_group(states, trait);
    }
    pd_state *state = pd_states_at(states, ++states->newest);
    *state = (pd_state){.number = states->newest,
                        .tick = message->tick,
                        .input_tick = last ? last->input_tick : 0,
                        .when = placing->when,
                        .time = placing->time,
                        .part_count = PD_MAX(message->part_count, 1U)};
    if (states->newest - states->oldest == states->plan.capacity)
        give_way(states);
    if (state->number % PURGE_EVERY == 0)
        purge_trails(states);
    return state;
}

bool pd_states_take(pd_states *states, const pred_state *message, const pd_placing *placing,
                    pred_drop *why)
{
    pd_state *state = pd_states_any(states) ? pd_states_newest(states) : NULL;
    bool further = state && state->when == placing->when;
    if (further && message->part < PRED_MAX_PARTS && state->parts & pd_bit(message->part)) {
        *why = PRED_DROP_OLD;
        return false;
    }
    if (further &&
        (state->part_count != PD_MAX(message->part_count, 1U) || state->tick != message->tick)) {
        *why = PRED_DROP_MALFORMED;
        return false;
    }
    if (!pd_incoming_prepare(&states->incoming, message, &states->world, &states->aliases, why))
        return false;
    if (!further)
        state = open_state(states, message, placing);
    state->serial = ++states->serial;
    state->parts |= pd_bit(message->part);
    state->input_tick = PD_MAX(state->input_tick, message->input_tick);
    write_message(states, further);
    pd_turns_note_named(states, message);
    return true;
}
