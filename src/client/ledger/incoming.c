#include "client/ledger/incoming.h"

#include "world/diff.h"
#include "world/field.h"

enum { WORD_BITS = 64 };

pd_incoming pd_incoming_make(pd_arena *arena, pd_store *store, pd_ranked *order)
{
    const pd_schema *schema = store->schema;
    uint32_t entities = schema->game.max_entities;
    pd_incoming incoming = {.given = pd_world_make(arena, store, 0, 0), .order = order};
    incoming.sorted = pd_world_make(arena, store, schema->all & ~schema->local, entities);
    incoming.removed = PD_TAKE(arena, entities / WORD_BITS + 1, uint64_t);
    incoming.batch = pd_table_make(arena, entities, 0);
    incoming.spare = pd_table_make(arena, entities, 0);
    return incoming;
}

static bool refuse(pred_drop *why, pred_drop drop)
{
    *why = drop;
    return false;
}

static bool is_one_of(uint64_t traits, uint32_t trait)
{
    return trait < PRED_MAX_TRAITS && traits & pd_bit(trait);
}

/* Checks all but the ids. */
static bool screen(const pred_state *message, const pd_world *world, pred_drop *why)
{
    if (message->omitted > PRED_OMITTED_GONE || message->part_count > PRED_MAX_PARTS ||
        message->part >= PD_MAX(message->part_count, 1U) ||
        (message->omitted == PRED_OMITTED_GONE && message->part_count > 1) ||
        (message->role_count && !message->roles) || (message->column_count && !message->columns) ||
        (message->removal_count && !message->removals))
        return refuse(why, PRED_DROP_MALFORMED);
    uint64_t open = world->traits;
    for (uint32_t i = 0; i < message->column_count; i++) {
        const pred_column *column = &message->columns[i];
        if (!is_one_of(open, column->trait))
            return refuse(why, PRED_DROP_MALFORMED);
        const pd_table *table = &world->tables[column->trait];
        if (column->count && (column->size != table->size || !column->entities || !column->data))
            return refuse(why, PRED_DROP_MALFORMED);
        if (column->count > table->capacity)
            return refuse(why, PRED_DROP_OVERSIZED);
        open &= ~pd_bit(column->trait);
    }
    if (message->role_count > world->roster.capacity ||
        message->removal_count > (uint64_t)world->roster.capacity * PRED_MAX_TRAITS)
        return refuse(why, PRED_DROP_OVERSIZED);
    for (uint32_t i = 0; i < message->removal_count; i++) {
        uint32_t trait = message->removals[i].trait;
        if (trait != PRED_WHOLE_ENTITY && !is_one_of(world->traits, trait))
            return refuse(why, PRED_DROP_MALFORMED);
    }
    return true;
}

/* Fills a table from the rows that `order` numbers. False if an id is 0 or comes twice. */
static bool sort_rows(pd_table *table, pd_ranked *order, uint32_t count, const uint8_t *rows,
                      size_t stride)
{
    pd_sort(order, count);
    pd_table_clear(table);
    for (uint32_t i = 0; i < count; i++) {
        if (order[i].key == (i ? order[i - 1].key : 0))
            return false;
        pd_copy_row(pd_table_append(table, order[i].key), rows + order[i].index * stride,
                    table->size);
    }
    return true;
}

static bool ids_rise(const pred_column *column)
{
    bool rise = column->entities[0] != 0;
    for (uint32_t i = 1; i < column->count; i++)
        rise &= column->entities[i - 1] < column->entities[i];
    return rise;
}

static void resolve_references(pd_table *table, const pred_layout *layout, pd_table *aliases)
{
    for (uint32_t row = 0; row < table->count; row++) {
        uint8_t *value = pd_table_edit(table, row);
        pred_entity entity;
        for (pd_references walk = {.layout = layout}; pd_references_next(&walk, value, &entity);) {
            pred_entity spawned = pd_alias_resolve(aliases, entity);
            /* A narrower one cannot hold a spawn's id, so it keeps the server's. */
            if (spawned != entity && walk.size == sizeof spawned)
                memcpy(value + walk.offset, &spawned, sizeof spawned);
        }
    }
}

static bool take_column(pd_incoming *incoming, const pred_column *column, pd_world *world,
                        pd_table *aliases)
{
    const pd_schema *schema = world->store->schema;
    pd_table *given = &incoming->given.tables[column->trait];
    pd_table_look_at(given, column->entities, column->data, column->count);
    if (!aliases->count && pd_table_same_ids(given, &world->tables[column->trait])) {
        incoming->names_all |= given->count == world->roster.count;
        return true;
    }
    incoming->steady = false;
    if (!aliases->count && ids_rise(column))
        return true;
    pd_table *sorted = &incoming->sorted.tables[column->trait];
    for (uint32_t i = 0; i < column->count; i++)
        incoming->order[i] = (pd_ranked){pd_alias_resolve(aliases, column->entities[i]), i};
    if (!sort_rows(sorted, incoming->order, column->count, column->data, column->size))
        return false;
    if (aliases->count && schema->referring & pd_bit(column->trait))
        resolve_references(sorted, schema->traits[column->trait].layout, aliases);
    pd_table_look_at(given, sorted->ids, sorted->rows, sorted->count);
    return true;
}

static bool repeats_roster(const pred_state *message, const pd_table *roster)
{
    if (message->role_count != roster->count || message->removal_count)
        return false;
    const pd_role *known = pd_table_row(roster, 0);
    for (uint32_t i = 0; i < roster->count; i++) {
        const pred_role *role = &message->roles[i];
        if (role->entity != roster->ids[i] || role->owner != known[i].owner ||
            role->flags != known[i].flags)
            return false;
    }
    return true;
}

static bool sort_roles(pd_incoming *incoming, const pred_state *message, pd_table *aliases)
{
    _Static_assert(sizeof(pred_role) == offsetof(pred_role, owner) + sizeof(pd_role),
                   "a role ends with a row of the roster");
    pd_table_clear(&incoming->sorted.roster);
    for (uint32_t i = 0; i < message->role_count; i++) {
        if (!pd_role_valid(&message->roles[i]))
            return false;
        incoming->order[i] = (pd_ranked){pd_alias_resolve(aliases, message->roles[i].entity), i};
    }
    return !message->role_count ||
           sort_rows(&incoming->sorted.roster, incoming->order, message->role_count,
                     (const uint8_t *)&message->roles->owner, sizeof(pred_role));
}

/* Makes a set of the ids that the removals take from a trait's table. They come in any order, and
 * may repeat. */
static void list_removed(pd_incoming *incoming, pd_table *table, uint32_t trait, pd_table *set)
{
    const pred_state *message = incoming->message;
    uint32_t words = 0;
    for (uint32_t i = 0; i < message->removal_count && table->count; i++) {
        const pred_removal *removal = &message->removals[i];
        if (removal->trait != trait && removal->trait != PRED_WHOLE_ENTITY)
            continue;
        uint32_t row = pd_table_find(table, pd_alias_resolve(incoming->aliases, removal->entity));
        if (row == PD_NO_ROW)
            continue;
        incoming->removed[row / WORD_BITS] |= pd_bit(row % WORD_BITS);
        words = PD_MAX(words, row / WORD_BITS + 1);
    }
    pd_table_clear(set);
    for (uint32_t word = 0; word < words; word++) {
        PD_EACH_BIT (bit, incoming->removed[word])
            pd_table_append(set, table->ids[word * WORD_BITS + bit]);
        incoming->removed[word] = 0;
    }
}

const pd_table *pd_incoming_named(pd_incoming *incoming)
{
    pd_table *named = &incoming->batch;
    bool fit = true;
    pd_table_clear(named);
    pd_table_append_all(named, &incoming->sorted.roster);
    PD_EACH_BIT (trait, incoming->given.traits)
        fit &= pd_table_unite(named, &incoming->given.tables[trait], &incoming->spare);
    PD_ASSERT(fit); /* A world has taken them all. */
    return named;
}

/* Makes a set of the roster's entities that have neither a role nor a row in the message. */
static void list_unnamed(const pd_incoming *incoming, const pd_table *roster, pd_table *set)
{
    pd_table_clear(set);
    if (incoming->names_all)
        return;
    pd_table_lacks(&incoming->given.roster, roster, set);
    PD_EACH_BIT (trait, incoming->given.traits)
        pd_table_subtract(set, &incoming->given.tables[trait]);
}

const pd_table *pd_incoming_lost(pd_incoming *incoming, pd_world *world, uint32_t trait)
{
    pd_table *table = pd_world_table(world, trait);
    pd_table *lost = &incoming->batch;
    const pd_table *given = pd_world_table(&incoming->given, trait);
    if (incoming->exclusive && trait == PRED_WHOLE_ENTITY) {
        list_unnamed(incoming, table, lost);
    } else if (incoming->exclusive) {
        pd_table_lacks(given, table, lost);
    } else {
        list_removed(incoming, table, trait, lost);
        pd_table_subtract(lost, given);
    }
    return lost;
}

static bool has_room(pd_incoming *incoming, pd_world *world, uint32_t trait, uint32_t added)
{
    const pd_table *table = pd_world_table(world, trait);
    return table->count + added <= table->capacity ||
           table->count + added <=
               table->capacity + pd_incoming_lost(incoming, world, trait)->count;
}

/* False if the world has no room for a column. An entity that only columns name gets a role with no
 * owner if it is new, or takes the id of one that goes. */
static bool admit_column(pd_incoming *incoming, pd_world *world, uint32_t trait)
{
    const pd_table *given = &incoming->given.tables[trait];
    pd_table *roles = &incoming->sorted.roster;
    pd_table *batch = &incoming->batch, *spare = &incoming->spare;
    const uint32_t added = pd_table_lacks(&world->tables[trait], given, batch);
    if (added && pd_table_lacks(&world->roster, batch, spare) &&
        !pd_table_unite(roles, spare, batch))
        return false;
    list_removed(incoming, &world->roster, PRED_WHOLE_ENTITY, batch);
    pd_table_intersect(batch, given);
    return (!batch->count || pd_table_unite(roles, batch, spare)) &&
           has_room(incoming, world, trait, added);
}

static bool admit_roles(pd_incoming *incoming, pd_world *world)
{
    const pd_table *roles = &incoming->sorted.roster;
    pd_table_look_at(&incoming->given.roster, roles->ids, roles->rows, roles->count);
    return has_room(incoming, world, PRED_WHOLE_ENTITY,
                    pd_table_lacks(&world->roster, roles, NULL));
}

static bool prepare(pd_incoming *incoming, const pred_state *message, pd_world *world,
                    pd_table *aliases, pred_drop *why)
{
    pd_world *given = &incoming->given;
    incoming->offered++;
    incoming->message = message;
    incoming->aliases = aliases;
    if (!screen(message, world, why))
        return false;
    bool same_roles = !aliases->count && repeats_roster(message, &world->roster);
    incoming->names_all = same_roles;
    incoming->steady = same_roles || (!message->role_count && !message->removal_count);
    pd_world_clear(given);
    given->traits = 0;
    for (uint32_t i = 0; i < message->column_count; i++) {
        const pred_column *column = &message->columns[i];
        if (!column->count)
            continue;
        given->traits |= pd_bit(column->trait);
        if (!take_column(incoming, column, world, aliases))
            return refuse(why, PRED_DROP_MALFORMED);
    }
    if (incoming->exclusive) {
        incoming->steady &= incoming->names_all;
        PD_EACH_BIT (trait, world->traits & ~given->traits)
            incoming->steady &= world->tables[trait].count == 0;
    }
    if (incoming->steady && incoming->names_all)
        return true;

    if (!sort_roles(incoming, same_roles ? &(pred_state){0} : message, aliases))
        return refuse(why, PRED_DROP_MALFORMED);
    bool fits = true;
    PD_EACH_BIT (trait, given->traits)
        fits &= admit_column(incoming, world, trait);
    return (fits && admit_roles(incoming, world)) || refuse(why, PRED_DROP_OVERSIZED);
}

bool pd_incoming_prepare(pd_incoming *incoming, const pred_state *message, pd_world *world,
                         pd_table *aliases, pred_drop *why)
{
    incoming->exclusive = message->omitted == PRED_OMITTED_GONE;
    return prepare(incoming, message, world, aliases, why);
}

bool pd_incoming_stands_alone(pd_incoming *incoming, const pred_state *message, pd_world *world,
                              pred_drop *why)
{
    incoming->exclusive = true;
    return prepare(incoming, message, world, &(pd_table){0}, why);
}
