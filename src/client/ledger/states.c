#include "client/ledger/states.h"

enum {
    /* The trails of a small world hold every kept state whole. Those of a larger one stop at this
     * many bytes, since most of it rests, */
    TRAIL_BUDGET = 4 << 20,
    /* but not under this many copies: enough to draw from should all of it move. */
    FEWEST_COPIES = 8,
    /* A purge is a pass over a trail, so it comes once in this many states. */
    PURGE_EVERY = 16,
    /* Rows that are looked at to see whether a table is mostly moving, at first and as often. */
    DENSITY_SAMPLES = 8
};

static uint32_t copies_worth_keeping(const pd_schema *schema, uint32_t states)
{
    size_t copy = 1;
    PD_EACH_BIT (trait, schema->all & ~schema->local)
        copy += (size_t)schema->traits[trait].capacity *
                (schema->traits[trait].size + PD_TRAIL_OVERHEAD);
    return (uint32_t)PD_MIN(PD_MAX(TRAIL_BUDGET / copy, (size_t)FEWEST_COPIES), states);
}

void pd_states_lay_out(pd_states *states, pd_arena *arena, pd_store *store, uint32_t capacity,
                       uint32_t copies, uint32_t aliases)
{
    const pd_schema *schema = store->schema;
    uint32_t entities = schema->game.max_entities;
    uint32_t trait_count = schema->game.trait_count;
    uint64_t sent = schema->all & ~schema->local;
    *states = (pd_states){.capacity = capacity, .oldest = 1};
    states->world = pd_world_make(arena, store, sent, entities);
    states->mask = pd_power_of_two(capacity + PD_LONGEST_TURN + 1) - 1;
    states->ring = PD_TAKE(arena, states->mask + 1, pd_state);
    states->trails = PD_TAKE(arena, trait_count + 1, pd_trail);
    /* Entities come and go far less often than they move. */
    uint32_t roster_copies = copies ? copies : FEWEST_COPIES;
    if (!copies)
        copies = copies_worth_keeping(schema, capacity);
    for (uint32_t trait = 0; trait <= trait_count; trait++) {
        pd_trail trail = {0};
        if (trait == trait_count)
            trail = pd_trail_make(arena, entities, sizeof(pd_role), roster_copies);
        else if (sent & pd_bit(trait))
            trail = pd_trail_make(arena, PD_MIN(entities, schema->traits[trait].capacity),
                                  schema->traits[trait].size, copies);
        if (states->trails)
            states->trails[trait] = trail;
    }
    states->namings = pd_map_make(arena, entities, sizeof(pd_naming));
    states->aliases = pd_table_make(arena, aliases, sizeof(pred_entity));
    states->arrived = pd_table_make(arena, entities, 0);
    states->departed = pd_table_make(arena, entities, 0);
    states->incoming = pd_incoming_make(arena, store);
    states->rewrites = pd_table_make(arena, entities, sizeof(pd_rewrite));
}

pd_easel pd_easel_make(pd_arena *arena, pd_store *store, uint64_t traits)
{
    return (pd_easel){.world =
                          pd_world_make(arena, store, traits, store->schema->game.max_entities)};
}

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
    PD_EACH_BIT (trait, states->world.traits)
        end_blocks(states, trait);
    purge_trails(states);
    pd_world_clear(&states->world);
    pd_map_clear(&states->namings);
    pd_table_clear(&states->aliases);
}

void pd_states_drop_alias(pd_states *states, pred_entity spawned)
{
    pd_table *aliases = &states->aliases;
    for (uint32_t row = aliases->count; row-- > 0;)
        if (*(const pred_entity *)pd_table_row(aliases, row) == spawned)
            pd_table_drop(aliases, aliases->ids[row]);
}

/* --- Reading --- */

const void *pd_states_get(pd_states *states, uint64_t number, pred_entity entity, uint32_t trait)
{
    PD_ASSERT(number >= states->oldest && number <= states->newest);
    const void *row = pd_table_get(pd_world_table(&states->world, trait), entity);
    pd_trail *trail = pd_states_trail(states, trait);
    return pd_trail_undo(trail, row, pd_trail_latest(trail, entity), number);
}

static const void *get_from_states(const pd_source *source, pred_entity entity, uint32_t trait)
{
    return pd_states_get(source->keeper, source->moment, entity, trait);
}

pd_source pd_states_source(pd_states *states, uint64_t number)
{
    return (pd_source){get_from_states, states, number, states->world.store->schema,
                       states->world.traits};
}

static void rebuild_table(pd_states *states, pd_easel *easel, uint32_t trait)
{
    pd_table *now = pd_world_table(&states->world, trait);
    pd_table *then = pd_world_table(&easel->world, trait);
    pd_trail_rebuild(pd_states_trail(states, trait), now, easel->number, then);
    pd_table_inherit(then, now, &states->world.store->stamper);
}

pd_world *pd_states_rebuild(pd_states *states, uint64_t number, pd_easel *easel)
{
    PD_ASSERT(number >= states->oldest && number <= states->newest);
    if (easel->number != number || easel->serial != states->serial) {
        easel->number = number;
        easel->serial = states->serial;
        rebuild_table(states, easel, PRED_WHOLE_ENTITY);
        PD_EACH_BIT (trait, easel->world.traits)
            rebuild_table(states, easel, trait);
    }
    return &easel->world;
}

uint64_t pd_namings_before(const pd_map *namings, pred_entity entity, uint64_t number)
{
    const pd_naming *naming = pd_map_get(namings, entity);
    if (!naming || number >= naming->newest + PD_LONGEST_TURN ||
        naming->newest >= number + PD_LONGEST_TURN)
        return 0;
    return number > naming->newest ? naming->states << (number - naming->newest)
                                   : naming->states >> (naming->newest - number);
}

/* --- Taking a message --- */

static void keep_at_most(pd_states *states, uint64_t before_newest)
{
    if (states->newest - states->oldest > before_newest) {
        states->oldest = states->newest - before_newest;
        states->overflows = true;
    }
}

/* An entity that was not given for some states either rested or was waiting its turn. It is taken
 * to have waited, and so is drawn moving all the while, only if it had a speed or has been coming
 * at about this rate. Otherwise what set off would be drawn to move before it did. */
static void note_turn(pd_states *states, uint32_t trait, pred_entity entity, pd_change *change)
{
    const pd_schema *schema = states->world.store->schema;
    const pd_trail *trail = &states->trails[trait];
    uint64_t given = pd_namings_before(&states->namings, entity, states->newest - 1);
    uint64_t turn = given ? pd_lowest_bit(given) + 1 : PD_LONGEST_TURN;
    turn = PD_MIN(turn, states->newest - states->last_all_fresh);
    change->turn = (uint8_t)turn;

    const pred_field *velocity = schema->traits[trait].velocity;
    pd_change earlier = trail->earlier[change->slot];
    bool regular = earlier.state + turn == states->newest && turn <= 2U * earlier.turn + 1;
    if (regular ||
        (velocity && pd_vec3_length(pd_field_vec3(velocity, pd_trail_before(trail, *change))) > 0))
        change->span = (uint8_t)turn;
    if ((schema->placed | schema->turning) & pd_bit(trait))
        pd_states_newest(states)->spans |= pd_bit(change->span - 1U);
}

/* Gives a trail a latest change for some entities, for which old states may have to give way. False
 * if all did, so that there is nothing to remember for. */
static bool enrol(pd_states *states, pd_trail *trail, const pd_table *entities)
{
    for (bool purged = false; states->oldest < states->newest; purged = true) {
        if (pd_table_unite(&trail->latest, entities, &states->incoming.spare))
            return true;
        if (purged)
            keep_at_most(states, states->newest - states->oldest - 1);
        pd_trail_purge(trail, states->oldest);
    }
    return false;
}

/* Keeps the rows that `rewrites` lists. */
static void remember(pd_states *states, uint32_t trait)
{
    pd_trail *trail = pd_states_trail(states, trait);
    keep_at_most(states, pd_trail_reach(trail, states->newest, states->rewrites.count));
    if (enrol(states, trail, &states->rewrites))
        pd_trail_note(trail, pd_world_table(&states->world, trait), &states->rewrites,
                      states->newest);
}

/* Whether about half or more of two tables' rows differ, going by a few. */
static bool mostly_differ(const pd_table *a, const pd_table *b)
{
    uint32_t stride = a->count / DENSITY_SAMPLES + 1;
    int32_t balance = 0;
    for (uint32_t row = stride / 2; row < a->count; row += stride)
        balance += pd_same_row(pd_table_row(a, row), pd_table_row(b, row), a->size) ? -1 : 1;
    return balance >= 0;
}

/* Writes a new state's whole column as a block. False if it is better done row by row. */
static bool write_block(pd_states *states, uint32_t trait)
{
    pd_table *table = &states->world.tables[trait];
    const pd_table *given = &states->incoming.given.tables[trait];
    pd_trail *trail = &states->trails[trait];
    uint64_t state = states->newest;
    bool goes_on = trail->home && trail->last_block + 1 == state;
    if ((!goes_on || state % PURGE_EVERY == 0) && !mostly_differ(table, given))
        return false;
    if (!goes_on) {
        end_blocks(states, trait);
        if (!enrol(states, trail, table) || trail->latest.count != table->count)
            return false;
        keep_at_most(states, pd_trail_start_blocks(trail, table, state));
    }
    keep_at_most(states, pd_trail_add_block(trail, table, given->rows, state));
    return true;
}

static void remove_rows(pd_states *states, uint32_t trait)
{
    pd_table *table = pd_world_table(&states->world, trait);
    const pd_table *lost = pd_incoming_lost(&states->incoming, &states->world, trait);
    if (!lost->count)
        return;
    end_blocks(states, trait);
    pd_table_clear(&states->rewrites);
    for (uint32_t i = 0, row = 0; i < lost->count; i++) {
        row = pd_table_advance(table, row, lost->ids[i]);
        *(pd_rewrite *)pd_table_append(&states->rewrites, lost->ids[i]) = (pd_rewrite){row, 0};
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
            *(pd_rewrite *)pd_table_append(rewrites, table->ids[row]) = (pd_rewrite){row, row};
        return;
    }
    for (uint32_t i = 0, row = 0; i < given->count; i++) {
        pred_entity entity = given->ids[i];
        pd_rewrite rewrite = {PD_NO_ROW, i};
        row = pd_table_advance(table, row, entity);
        if (row == table->count || table->ids[row] != entity)
            pd_table_append(added, entity);
        else if (pd_same_row(pd_table_row(table, rewrite.row = row++), pd_table_row(given, i),
                             table->size))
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
    end_blocks(states, trait);
    remember(states, trait);
    bool in_turns = trait != PRED_WHOLE_ENTITY && states->oldest < states->newest &&
                    states->last_all_fresh + 1 < states->newest;
    for (uint32_t i = 0; in_turns && i < rewrites->count; i++) {
        pd_change *change = pd_table_get(&states->trails[trait].latest, rewrites->ids[i]);
        if (change->span)
            note_turn(states, trait, rewrites->ids[i], change);
    }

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
    if (!incoming->steady) {
        remove_rows(states, PRED_WHOLE_ENTITY);
        write_rows(states, PRED_WHOLE_ENTITY);
        PD_EACH_BIT (trait, states->world.traits)
            remove_rows(states, trait);
        for (uint32_t i = 0; i < states->departed.count; i++)
            pd_map_drop(&states->namings, states->departed.ids[i]);
    }
    bool blocks = incoming->steady && !further && states->last_all_fresh + 1 == states->newest;
    PD_EACH_BIT (trait, incoming->given.traits)
        if (!blocks || !write_block(states, trait))
            write_rows(states, trait);
}

static void note_named(pd_states *states, pd_state *state, const pred_state *message)
{
    const pd_table *named = &states->incoming.named;
    state->all_fresh |=
        states->incoming.names_all || named->count == states->world.roster.count ||
        (message->omitted == PRED_OMITTED_UNCHANGED && pd_state_has_all_parts(state));
    for (uint32_t i = 0; !state->all_fresh && i < named->count; i++) {
        pd_naming *naming = pd_map_put(&states->namings, named->ids[i]);
        uint64_t since = state->number - naming->newest;
        *naming =
            (pd_naming){state->number, (since < PD_LONGEST_TURN ? naming->states << since : 0) | 1};
    }
}

static pd_state *open_state(pd_states *states, const pred_state *message, uint64_t when)
{
    const pd_state *last = pd_states_any(states) ? pd_states_newest(states) : NULL;
    /* The first state has no earlier one for an entity to have waited since. */
    if (!last || last->all_fresh)
        states->last_all_fresh = states->newest + (last ? 0 : 1);
    pd_state *state = pd_states_at(states, ++states->newest);
    *state = (pd_state){.number = states->newest,
                        .tick = message->tick,
                        .input_tick = last ? last->input_tick : 0,
                        .when = when,
                        .part_count = PD_MAX(message->part_count, 1U)};
    keep_at_most(states, states->capacity - 1);
    if (state->number % PURGE_EVERY == 0)
        purge_trails(states);
    return state;
}

bool pd_states_take(pd_states *states, const pred_state *message, uint64_t when, pred_drop *why)
{
    pd_state *state = pd_states_any(states) ? pd_states_newest(states) : NULL;
    bool further = state && state->when == when;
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
        state = open_state(states, message, when);
    state->serial = ++states->serial;
    state->parts |= pd_bit(message->part);
    state->input_tick = PD_MAX(state->input_tick, message->input_tick);
    write_message(states, further);
    note_named(states, state, message);
    return true;
}
