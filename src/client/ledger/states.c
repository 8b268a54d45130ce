#include "client/ledger/states.h"

#include "base/maths.h"
#include "world/field.h"

#include <string.h>

#define STATE_TAKEN PRED_DROP_COUNT

/* Rows in a message: a column, or the roles. */
typedef struct given_rows {
    const uint8_t *ids, *data;
    size_t id_stride, data_stride;
    uint32_t count;
} given_rows;

pd_states pd_states_make(pd_arena *arena, pd_store *store, uint32_t capacity, uint32_t aliases)
{
    const pd_schema *schema = store->schema;
    uint32_t entities = schema->game.max_entities;
    pd_states states = {.capacity = capacity};
    states.kept = PD_TAKE(arena, capacity + 1, pd_state *);
    states.aliases = pd_table_make(arena, aliases, sizeof(pred_entity));
    states.removed = pd_table_make(arena, entities, sizeof(uint64_t));
    states.order = PD_TAKE(arena, entities, pd_ranked);
    for (uint32_t i = 0; i <= capacity; i++) {
        pd_state *state = PD_TAKE(arena, 1, pd_state);
        pd_world world = pd_world_make(arena, store, schema->all & ~schema->local, entities);
        pd_table fresh = pd_table_make(arena, entities, 0);
        if (state && states.kept) {
            *state = (pd_state){.world = world, .fresh = fresh};
            states.kept[i] = state;
        }
    }
    return states;
}

void pd_states_release(pd_states *states, uint32_t count)
{
    for (; count > 0; count--) {
        pd_state *oldest = states->kept[0];
        memmove((void *)states->kept, (void *)(states->kept + 1),
                --states->count * sizeof(pd_state *));
        states->kept[states->count] = oldest;
    }
}

static given_rows rows_of_column(const pred_column *column)
{
    return (given_rows){(const uint8_t *)column->entities, column->data, sizeof(pred_entity),
                        column->size, column->count};
}

static given_rows rows_of_roles(const pred_state *message)
{
    if (!message->role_count)
        return (given_rows){0};
    const uint8_t *roles = (const uint8_t *)message->roles;
    return (given_rows){roles, roles + offsetof(pred_role, owner), sizeof(pred_role),
                        sizeof(pred_role), message->role_count};
}

static pred_entity given_id(const given_rows *given, uint32_t index)
{
    pred_entity id;
    memcpy(&id, given->ids + index * given->id_stride, sizeof id);
    return id;
}

static pred_drop screen_state(const pd_states *states, const pred_state *message)
{
    const pd_world *world = &states->kept[0]->world;
    if (message->omitted > PRED_OMITTED_GONE || message->part_count > PRED_MAX_PARTS ||
        message->part >= PD_MAX(message->part_count, 1U) ||
        (message->omitted == PRED_OMITTED_GONE && message->part_count > 1) ||
        (message->role_count && !message->roles) || (message->column_count && !message->columns) ||
        (message->removal_count && !message->removals))
        return PRED_DROP_MALFORMED;
    uint64_t open = world->traits;
    for (uint32_t i = 0; i < message->column_count; i++) {
        const pred_column *column = &message->columns[i];
        if (column->trait >= PRED_MAX_TRAITS || !(open & pd_bit(column->trait)))
            return PRED_DROP_MALFORMED;
        const pd_table *table = &world->tables[column->trait];
        if (column->count && (column->size != table->size || !column->entities || !column->data))
            return PRED_DROP_MALFORMED;
        if (column->count > table->capacity)
            return PRED_DROP_OVERSIZED;
        open &= ~pd_bit(column->trait);
    }
    if (message->role_count > world->roster.capacity ||
        message->removal_count > (uint64_t)world->roster.capacity * PRED_MAX_TRAITS)
        return PRED_DROP_OVERSIZED;
    for (uint32_t i = 0; i < message->role_count; i++)
        if (!pd_role_valid(&message->roles[i]))
            return PRED_DROP_MALFORMED;
    for (uint32_t i = 0; i < message->removal_count; i++) {
        uint32_t trait = message->removals[i].trait;
        if (trait != PRED_WHOLE_ENTITY &&
            (trait >= PRED_MAX_TRAITS || !(world->traits & pd_bit(trait))))
            return PRED_DROP_MALFORMED;
    }
    return STATE_TAKEN;
}

/* Puts the rows' numbers in order of id. False if an id is 0 or comes twice. */
static bool order_rows(pd_states *states, const given_rows *given)
{
    for (uint32_t i = 0; i < given->count; i++)
        states->order[i] = (pd_ranked){pd_states_resolve(states, given_id(given, i)), i};
    pd_sort(states->order, given->count);
    for (uint32_t i = 0; i < given->count; i++)
        if (states->order[i].key == (i ? states->order[i - 1].key : 0))
            return false;
    return true;
}

static void write_rows(const pd_states *states, pd_table *table, const given_rows *given)
{
    for (const pd_ranked *it = states->order; it < states->order + given->count; it++)
        memcpy(pd_table_get(table, it->key), given->data + it->index * given->data_stride,
               table->size);
    table->version = 0;
}

/* Whether the rows are for just the entities that the table has, in its order. */
static bool covers(const pd_table *table, const pred_column *column)
{
    return column->count == table->count && column->count &&
           memcmp(column->entities, table->ids, table->count * sizeof *table->ids) == 0;
}

static void list_removals(pd_states *states, pd_world *before, const pred_state *message)
{
    pd_table_clear(&states->removed);
    for (uint32_t i = 0; i < message->removal_count; i++) {
        const pred_removal *removal = &message->removals[i];
        pred_entity entity = pd_states_resolve(states, removal->entity);
        if (!pd_table_has(&before->roster, entity))
            continue;
        uint64_t *traits = pd_table_put(&states->removed, entity);
        *traits |= removal->trait == PRED_WHOLE_ENTITY ? UINT64_MAX : pd_bit(removal->trait);
    }
}

/* Drops the rows of entities that lose all of `traits`. */
static void drop_removed(pd_states *states, pd_table *table, uint64_t traits)
{
    uint32_t kept = 0;
    for (uint32_t row = 0; row < table->count; row++) {
        const uint64_t *lost = pd_table_get(&states->removed, table->ids[row]);
        if (!lost || (*lost & traits) != traits)
            pd_table_move_row(table, kept++, row);
    }
    pd_table_truncate(table, kept);
}

static void resolve_references(pd_states *states, pd_table *table, const pred_layout *layout)
{
    for (uint32_t row = 0; row < table->count; row++) {
        uint8_t *value = pd_table_row(table, row);
        pred_entity entity;
        for (pd_references walk = {.layout = layout}; pd_references_next(&walk, value, &entity);) {
            entity = pd_states_resolve(states, entity);
            memcpy(value + walk.offset, &entity, sizeof entity);
        }
    }
}

/* Makes `to` the state `from` without what the message removes. A table that a column covers is
 * taken from the message at once; those traits are returned. */
static uint64_t carry_over(pd_states *states, pd_state *to, pd_state *from,
                           const pred_state *message)
{
    pd_world *world = &to->world;
    uint64_t *stamps = &world->store->stamps;
    bool gone = message->omitted == PRED_OMITTED_GONE;
    list_removals(states, &from->world, message);
    uint64_t covered = 0;
    for (uint32_t i = 0; i < message->column_count && !states->removed.count; i++) {
        const pred_column *column = &message->columns[i];
        pd_table *before = &from->world.tables[column->trait];
        if (!states->aliases.count && covers(before, column)) {
            pd_table_assign(&world->tables[column->trait], before, column->data, stamps);
            covered |= pd_bit(column->trait);
        }
    }
    pd_table_copy(&world->roster, &from->world.roster, stamps);
    pd_table_clear(&to->fresh);
    if (from->stamp == to->stamp)
        pd_table_copy(&to->fresh, &from->fresh, stamps);
    PD_EACH_BIT (trait, world->traits & ~covered) {
        if (gone)
            pd_table_clear(&world->tables[trait]);
        else
            pd_table_copy(&world->tables[trait], &from->world.tables[trait], stamps);
        if (states->removed.count)
            drop_removed(states, &world->tables[trait], pd_bit(trait));
    }
    if (states->removed.count) {
        drop_removed(states, &world->roster, UINT64_MAX);
        drop_removed(states, &to->fresh, UINT64_MAX);
    }
    return covered;
}

/* Notes the entities that a message names. `table` gets their rows, unless it has them already. */
static pred_drop take_rows(pd_states *states, pd_state *state, pd_table *table,
                           const given_rows *given, bool tracks_fresh)
{
    if (!order_rows(states, given))
        return PRED_DROP_MALFORMED;
    if ((table && !pd_table_admit(table, states->order, given->count)) ||
        (tracks_fresh && !pd_table_admit(&state->fresh, states->order, given->count)))
        return PRED_DROP_OVERSIZED;
    if (table)
        write_rows(states, table, given);
    return STATE_TAKEN;
}

/* With PRED_OMITTED_GONE, the roster keeps only the entities that the message names. */
static void drop_unnamed(pd_state *state)
{
    pd_table *roster = &state->world.roster;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < roster->count; row++)
        if (pd_table_has(&state->fresh, roster->ids[row]))
            pd_table_move_row(roster, kept++, row);
    pd_table_truncate(roster, kept);
}

static bool roles_unchanged(const pd_table *roster, const pred_state *message)
{
    if (message->role_count != roster->count)
        return false;
    const pd_role *known = (const pd_role *)roster->rows;
    for (uint32_t i = 0; i < roster->count; i++) {
        const pred_role *role = &message->roles[i];
        if (role->entity != roster->ids[i] || role->owner != known[i].owner ||
            role->flags != known[i].flags)
            return false;
    }
    return true;
}

static bool covers_all(const pred_state *message, uint64_t covered)
{
    for (uint32_t i = 0; i < message->column_count; i++)
        if (message->columns[i].count && !(covered & pd_bit(message->columns[i].trait)))
            return false;
    return true;
}

static pred_drop apply_message(pd_states *states, pd_state *state, const pred_state *message,
                               uint64_t covered)
{
    pd_world *world = &state->world;
    pd_table *roster = &world->roster;
    bool same_roles = roles_unchanged(roster, message);
    /* Whether the message names every entity that was known, which spares listing them. */
    bool names_all =
        same_roles || (message->omitted == PRED_OMITTED_UNCHANGED && pd_state_has_all_parts(state));
    PD_EACH_BIT (trait, covered)
        names_all |= world->tables[trait].count == roster->count;

    state->all_fresh |= names_all;
    /* In steady play the columns have been taken whole, and there is nothing more to do. */
    if (names_all && (same_roles || !message->role_count) && !states->aliases.count &&
        covers_all(message, covered))
        return STATE_TAKEN;

    pred_drop drop = STATE_TAKEN;
    for (uint32_t i = 0; i < message->column_count && drop == STATE_TAKEN; i++) {
        const pred_column *column = &message->columns[i];
        given_rows given = rows_of_column(column);
        bool written = (covered & pd_bit(column->trait)) != 0;
        if (!written || !names_all)
            drop = take_rows(states, state, written ? NULL : &world->tables[column->trait], &given,
                             !names_all);
    }
    given_rows roles = rows_of_roles(message);
    if (drop == STATE_TAKEN && !names_all)
        drop = take_rows(states, state, NULL, &roles, true);
    if (drop == STATE_TAKEN && !names_all && message->omitted == PRED_OMITTED_GONE)
        drop_unnamed(state);
    if (drop == STATE_TAKEN && !same_roles && roles.count)
        drop = take_rows(states, state, roster, &roles, false);
    /* An entity that only a column names is new, with no owner. */
    for (uint32_t i = 0; i < message->column_count && drop == STATE_TAKEN; i++) {
        const pred_column *column = &message->columns[i];
        given_rows given = rows_of_column(column);
        if (!(covered & pd_bit(column->trait)) && !world->tables[column->trait].lineup &&
            order_rows(states, &given) && !pd_table_admit(roster, states->order, given.count))
            drop = PRED_DROP_OVERSIZED;
        if (states->aliases.count && world->store->schema->referring & pd_bit(column->trait))
            resolve_references(states, &world->tables[column->trait],
                               world->store->schema->traits[column->trait].layout);
    }
    state->all_fresh |= state->fresh.count == roster->count;
    return drop;
}

static bool only_updates(pd_table *table, const given_rows *given)
{
    for (uint32_t i = 0; i < given->count; i++)
        if (!pd_table_has(table, given_id(given, i)) ||
            (i && given_id(given, i) <= given_id(given, i - 1)))
            return false;
    return true;
}

/* Whether a further part cannot fail, so that it may be written straight into its state. */
static bool part_only_updates(pd_state *state, const pred_state *message)
{
    given_rows given = rows_of_roles(message);
    bool safe = !message->removal_count && only_updates(&state->world.roster, &given);
    for (uint32_t i = 0; safe && i < message->column_count; i++) {
        given = rows_of_column(&message->columns[i]);
        safe = only_updates(&state->world.tables[message->columns[i].trait], &given);
    }
    return safe;
}

pred_drop pd_states_take(pd_states *states, const pred_state *message, uint64_t stamp)
{
    pd_state *newest = pd_states_newest(states);
    pd_state *state = states->kept[states->count];
    pred_drop drop = screen_state(states, message);
    if (drop != STATE_TAKEN)
        return drop;
    bool further = newest && newest->stamp == stamp;
    uint32_t part_count = PD_MAX(message->part_count, 1U);
    if (further && newest->parts & pd_bit(message->part))
        return PRED_DROP_OLD;
    if (further && (newest->part_count != part_count || newest->tick != message->tick))
        return PRED_DROP_MALFORMED;

    if (further && !states->aliases.count && part_only_updates(newest, message))
        state = newest;
    state->parts = (further ? newest->parts : 0) | pd_bit(message->part);
    state->all_fresh = further && newest->all_fresh;
    state->input_tick = PD_MAX(message->input_tick, newest ? newest->input_tick : 0);
    state->part_count = part_count;
    state->tick = message->tick;
    state->stamp = stamp;
    uint64_t covered = 0;
    if (!newest) {
        pd_world_clear(&state->world);
        pd_table_clear(&state->fresh);
    } else if (state != newest) {
        covered = carry_over(states, state, newest, message);
    }
    drop = apply_message(states, state, message, covered);
    if (drop != STATE_TAKEN)
        return drop;

    uint64_t *stamps = &state->world.store->stamps;
    if (newest && newest != state) {
        if (!state->world.roster.version)
            pd_table_inherit(&state->world.roster, &newest->world.roster);
        PD_EACH_BIT (trait, state->world.traits & ~covered)
            if (!state->world.tables[trait].version)
                pd_table_inherit(&state->world.tables[trait], &newest->world.tables[trait]);
    }
    pd_table_stamp(&state->world.roster, stamps);
    PD_EACH_BIT (trait, state->world.traits)
        pd_table_stamp(&state->world.tables[trait], stamps);
    state->serial = ++states->serial;
    if (further) {
        states->kept[states->count] = state == newest ? states->kept[states->count] : newest;
        states->kept[states->count - 1] = state;
    } else if (++states->count > states->capacity) {
        pd_states_release(states, 1);
    }
    return STATE_TAKEN;
}

pred_drop pd_states_try_alone(pd_states *states, const pred_state *message)
{
    /* An empty ledger, whose one state is this one's spare. */
    pd_states alone = *states;
    alone.kept += states->count;
    alone.count = alone.aliases.count = 0;
    return pd_states_take(&alone, message, 0);
}
