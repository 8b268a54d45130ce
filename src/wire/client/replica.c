#include "wire/client/replica.h"

#include "base/maths.h"
#include "base/tick.h"

#define NO_TWIN UINT32_MAX

static uint16_t pool_take(pd_number_pool *pool)
{
    return pool->returned_count ? pool->returned[--pool->returned_count] : (uint16_t)pool->issued++;
}

static void pool_return(pd_number_pool *pool, uint32_t number)
{
    pool->returned[pool->returned_count++] = (uint16_t)number;
}

static uint32_t pool_in_use(const pd_number_pool *pool)
{
    return pool->issued - pool->returned_count;
}

static void index_lay_out(pd_twin_index *index, uint32_t capacity, pd_arena *arena)
{
    index->mask = pd_power_of_two(capacity) - 1;
    index->keys = PD_TAKE(arena, capacity, uint64_t);
    index->links = PD_TAKE(arena, capacity, uint16_t);
    index->heads = PD_TAKE(arena, index->mask + 1, uint16_t);
}

/* Keys below 2^16, such as slots, keep their order and so their cache lines. */
static uint16_t *index_head(const pd_twin_index *index, uint64_t key)
{
    return &index->heads[(key + ((key >> 16) * 0x9E3779B97F4A7C15U >> 48)) & index->mask];
}

static uint32_t index_find(const pd_twin_index *index, uint64_t key)
{
    uint32_t link = *index_head(index, key);
    while (link && index->keys[link - 1] != key)
        link = index->links[link - 1];
    return link - 1;
}

static void index_add(pd_twin_index *index, uint64_t key, uint32_t twin)
{
    uint16_t *head = index_head(index, key);
    index->keys[twin] = key;
    index->links[twin] = *head;
    *head = (uint16_t)(twin + 1);
}

static void index_remove(pd_twin_index *index, uint32_t twin)
{
    uint16_t *link = index_head(index, index->keys[twin]);
    while (*link != twin + 1)
        link = &index->links[*link - 1];
    *link = index->links[twin];
}

void pd_replica_lay_out(pd_replica *replica, const pd_format *format, bool ordered, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    size_t removals = entities;
    replica->format = format;
    replica->depth = ordered ? PD_ORDERED_DEPTH : PD_DATAGRAM_DEPTH;
    replica->twins = PD_TAKE(arena, entities, pd_twin);
    replica->ticks = PD_TAKE(arena, (size_t)entities * replica->depth, pred_tick);
    replica->rows = PD_TAKE(arena, (size_t)entities * format->schema.game.trait_count, uint16_t);
    replica->numbers.returned = PD_TAKE(arena, entities, uint16_t);
    index_lay_out(&replica->by_slot, entities, arena);
    index_lay_out(&replica->by_entity, entities, arena);
    PD_EACH_BIT (trait, format->sent) {
        pd_replica_trait *it = &replica->traits[trait];
        const pd_shape *shape = &format->schema.traits[trait];
        size_t row_size = format->traits[trait].count * sizeof(uint32_t);
        it->rows.returned = PD_TAKE(arena, shape->capacity, uint16_t);
        it->lanes = pd_arena_take(arena, (size_t)shape->capacity * replica->depth, row_size);
        it->staged_lanes = pd_arena_take(arena, shape->capacity, row_size);
        it->entities = PD_TAKE(arena, shape->capacity, pred_entity);
        it->values = pd_arena_take(arena, shape->capacity, shape->size);
        removals += shape->capacity;
    }
    replica->records = PD_TAKE(arena, entities, pd_staged_record);
    replica->ending = PD_TAKE(arena, entities, uint16_t);
    replica->roles = PD_TAKE(arena, entities, pred_role);
    replica->removals = PD_TAKE(arena, removals, pred_removal);
}

void pd_replica_clear(pd_replica *replica)
{
    size_t heads = (replica->by_slot.mask + 1) * sizeof(uint16_t);
    memset(replica->by_slot.heads, 0, heads);
    memset(replica->by_entity.heads, 0, heads);
    replica->numbers.issued = replica->numbers.returned_count = 0;
    PD_EACH_BIT (trait, replica->format->sent)
        replica->traits[trait].rows.issued = replica->traits[trait].rows.returned_count = 0;
}

static uint16_t *twin_row(const pd_replica *replica, uint32_t twin, uint32_t trait)
{
    return &replica->rows[(size_t)twin * replica->format->schema.game.trait_count + trait];
}

static pred_tick *twin_tick(const pd_replica *replica, uint32_t twin, uint32_t place)
{
    return &replica->ticks[(size_t)place * replica->format->schema.game.max_entities + twin];
}

static uint32_t *twin_lanes(const pd_replica *replica, uint32_t twin, uint32_t trait,
                            uint32_t place)
{
    size_t row = (size_t)place * replica->format->schema.traits[trait].capacity +
                 *twin_row(replica, twin, trait);
    return replica->traits[trait].lanes + row * replica->format->traits[trait].count;
}

/* Finds where a twin keeps its values for a record's two baselines. The room does not restate what
 * rests, so the value at a tick is the newest that is not after it. */
static bool find_baselines(const pd_replica *replica, uint32_t twin, pred_tick tick,
                           const pd_record_head *head, uint32_t *places)
{
    const pd_twin *it = &replica->twins[twin];
    uint32_t back = 0;
    for (uint32_t i = 0; i < 2; i++) {
        tick = pd_tick_back(tick, i ? head->gap : head->age);
        for (;; back++) {
            places[i] = (it->newest - back) & (replica->depth - 1);
            if (back == it->count)
                return false;
            if (*twin_tick(replica, twin, places[i]) <= tick)
                break;
        }
    }
    return true;
}

static void stage_end(pd_replica *replica, uint32_t twin)
{
    if (twin == NO_TWIN || replica->twins[twin].ends == replica->part)
        return;
    replica->twins[twin].ends = replica->part;
    replica->twins[twin].heir = NO_TWIN;
    replica->ending[replica->ending_count++] = (uint16_t)twin;
}

/* Reads a fresh record's identity. A new one ends that of its slot, and that of its id. */
static void stage_identity(pd_replica *replica, pd_bits *bits, pd_staged_record *record)
{
    pd_identity_pass(bits, replica->format, &record->identity);
    if (record->twin != NO_TWIN &&
        pd_identity_equal(&record->identity, &replica->twins[record->twin].identity))
        return;
    stage_end(replica, record->twin);
    record->twin = NO_TWIN;
    uint32_t former = index_find(&replica->by_entity, record->identity.role.entity);
    stage_end(replica, former);
    if (former != NO_TWIN)
        replica->twins[former].heir = replica->record_count;
}

static uint32_t stage_record(pd_replica *replica, pd_bits *bits, const pd_record_head *head,
                             pred_state *state)
{
    const pd_format *format = replica->format;
    pd_staged_record record = {.slot = head->slot,
                               .twin = index_find(&replica->by_slot, head->slot)};
    if (record.twin != NO_TWIN) {
        if (replica->twins[record.twin].named == replica->part)
            return PRED_DROP_MALFORMED;
        replica->twins[record.twin].named = replica->part;
    }
    if (head->kind == PD_RECORD_GONE) {
        stage_end(replica, record.twin);
        return PD_INTACT;
    }
    uint32_t places[2] = {0};
    bool fresh = head->kind == PD_RECORD_FRESH;
    if (fresh)
        stage_identity(replica, bits, &record);
    else if (record.twin != NO_TWIN &&
             find_baselines(replica, record.twin, state->tick, head, places))
        record.identity = replica->twins[record.twin].identity;
    else
        return PRED_DROP_BASELINE;
    if (bits->failed)
        return PRED_DROP_MALFORMED;
    if (replica->record_count == format->schema.game.max_entities)
        return PRED_DROP_OVERSIZED;
    replica->records[replica->record_count++] = record;
    if (fresh || !record.identity.traits)
        replica->roles[state->role_count++] = record.identity.role;

    PD_EACH_BIT (trait, record.identity.traits) {
        const pd_lanes *plan = &format->traits[trait];
        pd_replica_trait *it = &replica->traits[trait];
        if (it->staged == format->schema.traits[trait].capacity)
            return PRED_DROP_OVERSIZED;
        size_t row = it->staged++;
        uint32_t *lanes = it->staged_lanes + row * plan->count;
        pd_forecast forecast = {0};
        if (!fresh)
            forecast = (pd_forecast){twin_lanes(replica, record.twin, trait, places[0]),
                                     twin_lanes(replica, record.twin, trait, places[1]),
                                     pd_forecast_reach(head->age, head->gap)};
        pd_lanes_pass(bits, plan, lanes, forecast);
        pd_lanes_unpack(plan, lanes, record.identity.rounded, it->values + row * plan->layout.size);
        it->entities[row] = record.identity.role.entity;
    }
    return PD_INTACT;
}

static void cut_row(void *rows, size_t size, uint32_t row, uint32_t left)
{
    uint8_t *at = (uint8_t *)rows + row * size;
    memmove(at, at + size, (left - row) * size);
}

static void unstage_row(pd_replica *replica, uint32_t trait, uint32_t row)
{
    const pd_lanes *plan = &replica->format->traits[trait];
    pd_replica_trait *it = &replica->traits[trait];
    it->staged--;
    cut_row(it->staged_lanes, plan->count * sizeof(uint32_t), row, it->staged);
    cut_row(it->entities, sizeof(pred_entity), row, it->staged);
    cut_row(it->values, plan->layout.size, row, it->staged);
    replica->partial = true;
}

/* Checks that the part's new identities have room. A trait may be full only because the news of who
 * lost it has yet to come. Dropping the part could drop that news for ever, so the entity goes
 * without the trait for now. */
static uint32_t fit_records(pd_replica *replica)
{
    const pd_schema *schema = &replica->format->schema;
    uint32_t twins = pool_in_use(&replica->numbers) - replica->ending_count;
    uint32_t used[PRED_MAX_TRAITS] = {0};
    uint32_t rows[PRED_MAX_TRAITS] = {0};
    PD_EACH_BIT (trait, replica->format->sent)
        used[trait] = pool_in_use(&replica->traits[trait].rows);
    for (uint32_t i = 0; i < replica->ending_count; i++)
        PD_EACH_BIT (trait, replica->twins[replica->ending[i]].identity.traits)
            used[trait]--;
    for (uint32_t i = 0; i < replica->record_count; i++) {
        pd_staged_record *record = &replica->records[i];
        bool begins = record->twin == NO_TWIN;
        if (!begins && replica->twins[record->twin].ends == replica->part)
            return PRED_DROP_MALFORMED; /* One id in two slots. */
        twins += begins;
        PD_EACH_BIT (trait, record->identity.traits) {
            if (begins && used[trait] == schema->traits[trait].capacity) {
                record->identity.traits &= ~pd_bit(trait);
                unstage_row(replica, trait, rows[trait]);
            } else {
                used[trait] += begins;
                rows[trait]++;
            }
        }
    }
    return twins <= schema->game.max_entities ? PD_INTACT : PRED_DROP_OVERSIZED;
}

/* An id whose identity ends is gone, unless it has a new one: then only some traits may be. */
static void list_losses(pd_replica *replica, pred_state *state)
{
    for (uint32_t i = 0; i < replica->ending_count; i++) {
        const pd_twin *twin = &replica->twins[replica->ending[i]];
        pred_entity entity = twin->identity.role.entity;
        if (twin->heir == NO_TWIN) {
            replica->removals[state->removal_count++] = (pred_removal){entity, PRED_WHOLE_ENTITY};
            continue;
        }
        PD_EACH_BIT (trait, twin->identity.traits & ~replica->records[twin->heir].identity.traits)
            replica->removals[state->removal_count++] = (pred_removal){entity, trait};
    }
}

uint32_t pd_replica_read(pd_replica *replica, pd_bits *bits, pred_state *state)
{
    const pd_format *format = replica->format;
    replica->part++;
    replica->record_count = replica->ending_count = 0;
    replica->partial = false;
    PD_EACH_BIT (trait, format->sent)
        replica->traits[trait].staged = 0;
    state->roles = replica->roles;
    state->removals = replica->removals;
    state->columns = replica->columns;
    for (pd_record_head head = pd_record_origin();;) {
        pd_record_head_pass(bits, &head, head);
        if (bits->failed || head.kind == PD_RECORD_END)
            break;
        uint32_t drop = stage_record(replica, bits, &head, state);
        if (drop != PD_INTACT)
            return drop;
    }
    uint32_t drop = pd_bits_complete(bits) ? fit_records(replica) : PRED_DROP_MALFORMED;
    list_losses(replica, state);
    if (replica->partial)
        state->omitted = PRED_OMITTED_UNKNOWN;
    PD_EACH_BIT (trait, format->sent) {
        const pd_replica_trait *it = &replica->traits[trait];
        if (it->staged)
            replica->columns[state->column_count++] = (pred_column){
                it->entities, it->values, it->staged, trait, format->schema.traits[trait].size};
    }
    return drop;
}

static void end_twin(pd_replica *replica, uint32_t twin)
{
    PD_EACH_BIT (trait, replica->twins[twin].identity.traits)
        pool_return(&replica->traits[trait].rows, *twin_row(replica, twin, trait));
    index_remove(&replica->by_slot, twin);
    index_remove(&replica->by_entity, twin);
    pool_return(&replica->numbers, twin);
}

static uint32_t begin_twin(pd_replica *replica, const pd_staged_record *record)
{
    uint32_t twin = pool_take(&replica->numbers);
    replica->twins[twin] = (pd_twin){.identity = record->identity};
    PD_EACH_BIT (trait, record->identity.traits)
        *twin_row(replica, twin, trait) = pool_take(&replica->traits[trait].rows);
    index_add(&replica->by_slot, record->slot, twin);
    index_add(&replica->by_entity, record->identity.role.entity, twin);
    return twin;
}

void pd_replica_commit(pd_replica *replica, pred_tick tick)
{
    const pd_format *format = replica->format;
    for (uint32_t i = 0; i < replica->ending_count; i++)
        end_twin(replica, replica->ending[i]);
    PD_EACH_BIT (trait, format->sent)
        replica->traits[trait].staged = 0;
    for (uint32_t i = 0; i < replica->record_count; i++) {
        const pd_staged_record *record = &replica->records[i];
        uint32_t twin = record->twin == NO_TWIN ? begin_twin(replica, record) : record->twin;
        pd_twin *it = &replica->twins[twin];
        it->newest = (uint8_t)((it->newest + 1U) & (replica->depth - 1));
        it->count = (uint8_t)PD_MIN(it->count + 1U, replica->depth);
        *twin_tick(replica, twin, it->newest) = tick;
        PD_EACH_BIT (trait, record->identity.traits) {
            pd_replica_trait *staging = &replica->traits[trait];
            size_t count = format->traits[trait].count;
            memcpy(twin_lanes(replica, twin, trait, it->newest),
                   staging->staged_lanes + staging->staged++ * count, count * sizeof(uint32_t));
        }
    }
}
