#include "wire/client/replica.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/tick.h"

#define NO_NUMBER UINT32_MAX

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

static void index_lay_out(pd_replica_index *index, uint32_t capacity, pd_arena *arena)
{
    index->mask = pd_power_of_two(capacity) - 1;
    index->keys = PD_TAKE(arena, capacity, uint64_t);
    index->links = PD_TAKE(arena, capacity, uint16_t);
    index->heads = PD_TAKE(arena, index->mask + 1, uint16_t);
}

/* Keys below 2^16, such as slots, keep their order and so their cache lines. */
static uint16_t *index_head(const pd_replica_index *index, uint64_t key)
{
    return &index->heads[(key + ((key >> 16) * PD_GOLDEN_RATIO >> 48)) & index->mask];
}

/* NO_NUMBER if the key is not there. */
static uint32_t index_find(const pd_replica_index *index, uint64_t key)
{
    uint32_t link = *index_head(index, key);
    while (link && index->keys[link - 1] != key)
        link = index->links[link - 1];
    return link - 1;
}

static void index_add(pd_replica_index *index, uint64_t key, uint32_t number)
{
    uint16_t *head = index_head(index, key);
    index->keys[number] = key;
    index->links[number] = *head;
    *head = (uint16_t)(number + 1);
}

static void index_remove(pd_replica_index *index, uint32_t number)
{
    uint16_t *link = index_head(index, index->keys[number]);
    while (*link != number + 1) {
        PD_ASSERT(*link != 0);
        link = &index->links[*link - 1];
    }
    *link = index->links[number];
}

/* In bytes, whether it comes as one message or in pieces. */
static size_t longest_part(const pd_format *format)
{
    return PD_MAX(pd_part_limit(format), PD_LARGEST_MESSAGE);
}

void pd_replica_lay_out(pd_replica *replica, const pd_format *format, bool ordered, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    size_t removals = entities;
    replica->format = format;
    replica->depth = ordered ? PD_ORDERED_DEPTH : PD_DATAGRAM_DEPTH;
    size_t places = replica->depth + 1;
    replica->entities = PD_TAKE(arena, entities, pd_replica_entity);
    replica->lanes = pd_arena_take(arena, format->world_lanes, places * sizeof(uint32_t));
    replica->ticks = PD_TAKE(arena, entities * places, pred_tick);
    replica->rows = PD_TAKE(arena, (size_t)entities * format->schema.game.trait_count, uint16_t);
    replica->numbers.returned = PD_TAKE(arena, entities, uint16_t);
    index_lay_out(&replica->by_slot, entities, arena);
    index_lay_out(&replica->by_id, entities, arena);
    size_t first_lane = 0;
    PD_EACH_BIT (trait, format->sent) {
        pd_replica_trait *it = &replica->traits[trait];
        const pd_shape *shape = &format->schema.traits[trait];
        it->capacity = shape->capacity;
        it->plan = format->traits[trait];
        it->first_lane = first_lane;
        first_lane += (size_t)it->capacity * it->plan.count;
        it->rows.returned = PD_TAKE(arena, shape->capacity, uint16_t);
        it->added_lanes = pd_arena_take(arena, it->capacity, it->plan.count * sizeof(uint32_t));
        it->column_entities = PD_TAKE(arena, shape->capacity, pred_entity);
        it->column_values = pd_arena_take(arena, shape->capacity, shape->size);
        removals += shape->capacity;
    }
    size_t padding = PD_MAX(PD_LANES_READ_LIMIT(format->entity_lanes), PD_HEAD_READ_LIMIT);
    replica->padded = PD_TAKE(arena, longest_part(format) + padding, uint8_t);
    replica->updated = PD_TAKE(arena, entities, uint16_t);
    replica->ended = PD_TAKE(arena, entities, uint16_t);
    replica->additions = PD_TAKE(arena, entities, pd_replica_addition);
    replica->roles = PD_TAKE(arena, 2 * (size_t)entities, pred_role); /* Updates and additions. */
    replica->removals = PD_TAKE(arena, removals, pred_removal);
}

void pd_replica_clear(pd_replica *replica)
{
    size_t heads = (replica->by_slot.mask + 1) * sizeof(uint16_t);
    memset(replica->by_slot.heads, 0, heads);
    memset(replica->by_id.heads, 0, heads);
    replica->numbers.issued = replica->numbers.returned_count = 0;
    PD_EACH_BIT (trait, replica->format->sent)
        replica->traits[trait].rows.issued = replica->traits[trait].rows.returned_count = 0;
}

/* By trait. */
static uint16_t *entity_rows(const pd_replica *replica, uint32_t number)
{
    return &replica->rows[(size_t)number * replica->format->schema.game.trait_count];
}

/* By place in the ring. */
static pred_tick *entity_ticks(const pd_replica *replica, uint32_t number)
{
    return &replica->ticks[(size_t)number * (replica->depth + 1)];
}

static uint32_t *place_lanes(const pd_replica *replica, size_t place)
{
    return replica->lanes + place * replica->format->world_lanes;
}

/* Where a row's lanes are within each place. */
static size_t row_offset(const pd_replica_trait *it, size_t row)
{
    return it->first_lane + row * it->plan.count;
}

static uint32_t next_place(const pd_replica *replica, uint32_t place)
{
    return place == replica->depth ? 0 : place + 1;
}

/* Goes back from `place` to the value at a tick, which the ring must reach. The room does not send
 * what rests, so that is the newest that is not after it. */
static size_t place_at(const pd_replica *replica, const pred_tick *ticks, size_t newest,
                       size_t place, pred_tick tick)
{
    /* Places up to the newest hold the later values, and those past it the earlier. */
    if (place <= newest && ticks[0] > tick)
        place = replica->depth;
    while (ticks[place] > tick)
        place--;
    return place;
}

/* False if the ring has no value as old as the older baseline. */
static bool find_baselines(const pd_replica *replica, uint32_t number, pred_tick tick,
                           const pd_entry_head *head, pd_forecast *forecast)
{
    const pd_replica_entity *entity = &replica->entities[number];
    const pred_tick *ticks = entity_ticks(replica, number);
    pred_tick newer_tick = pd_tick_back(tick, head->age);
    pred_tick older_tick = pd_tick_back(newer_tick, head->gap);
    if (ticks[entity->oldest] > older_tick)
        return false;
    size_t newer = place_at(replica, ticks, entity->newest, entity->newest, newer_tick);
    size_t older = place_at(replica, ticks, entity->newest, newer, older_tick);
    *forecast =
        (pd_forecast){place_lanes(replica, newer), place_lanes(replica, older), head->reach};
    return true;
}

static bool same_lanes(const uint32_t *a, const uint32_t *b, size_t count)
{
    /* Not memcmp: there are few, and the first mostly decides. */
    for (size_t lane = 0; lane < count; lane++)
        if (a[lane] != b[lane])
            return false;
    return true;
}

/* False if the column is full. */
static inline bool add_to_column(pd_replica_trait *it, const pd_identity *identity,
                                 const uint32_t *lanes)
{
    if (it->column_count == it->capacity)
        return false;
    size_t row = it->column_count++;
    it->column_entities[row] = identity->role.entity;
    pd_lanes_unpack(&it->plan, lanes, identity->rounded, it->column_values + row * it->plan.size);
    return true;
}

/* Moves the stream on to where a read of the padded copy ended. False if that is past its end. */
static bool move_to(pd_bits *bits, size_t at)
{
    if (at > bits->end)
        return false;
    bits->at = at;
    return true;
}

/* Reads the lanes of an entry that keeps its slot's identity. */
static uint32_t read_update(pd_replica *replica, pd_bits *bits, const pd_entry_head *head,
                            uint32_t number, pred_state *state)
{
    pd_replica_entity *entity = &replica->entities[number];
    bool delta = head->kind == PD_ENTRY_DELTA;
    pd_forecast forecast = {0};
    if (delta && !find_baselines(replica, number, state->tick, head, &forecast))
        return PRED_DROP_BASELINE;
    entity->updated_part = replica->part;
    replica->updated[replica->updated_count++] = (uint16_t)number;

    const uint32_t *newest = place_lanes(replica, entity->newest);
    uint32_t *spare = place_lanes(replica, entity->spare);
    const uint16_t *rows = entity_rows(replica, number);
    /* A client that refuses states may go on to forget its world, so it is then told all again. */
    bool known = delta && entity->refusals == replica->refusals;
    bool named = false;
    size_t at = bits->at;
    PD_EACH_BIT (trait, entity->identity.traits) {
        pd_replica_trait *it = &replica->traits[trait];
        size_t offset = row_offset(it, rows[trait]);
        at = pd_lanes_read(replica->padded, at, &it->plan, spare, &forecast, offset);
        if (known && same_lanes(spare + offset, newest + offset, it->plan.count))
            continue;
        if (!add_to_column(it, &entity->identity, spare + offset))
            return PRED_DROP_OVERSIZED;
        named = true;
    }
    if (!known || !named)
        replica->roles[state->role_count++] = entity->identity.role;
    return move_to(bits, at) ? PD_INTACT : PRED_DROP_MALFORMED;
}

static void note_end(pd_replica *replica, uint32_t number)
{
    if (number == NO_NUMBER || replica->entities[number].ended_part == replica->part)
        return;
    replica->entities[number].ended_part = replica->part;
    replica->entities[number].replacement = NO_NUMBER;
    replica->ended[replica->ended_count++] = (uint16_t)number;
}

/* Reads the lanes of an entry with a new identity, which ends any other with the same id. */
static uint32_t read_addition(pd_replica *replica, pd_bits *bits, uint32_t slot,
                              const pd_identity *identity, pred_state *state)
{
    if (replica->addition_count == replica->format->schema.game.max_entities)
        return PRED_DROP_OVERSIZED;
    uint32_t former = index_find(&replica->by_id, identity->role.entity);
    if (former != NO_NUMBER) {
        note_end(replica, former);
        replica->entities[former].replacement = replica->addition_count;
    }
    replica->additions[replica->addition_count++] = (pd_replica_addition){*identity, slot};
    replica->roles[state->role_count++] = identity->role;
    const pd_forecast from_zeros = {0};
    size_t at = bits->at;
    PD_EACH_BIT (trait, identity->traits) {
        pd_replica_trait *it = &replica->traits[trait];
        if (it->added_count == it->capacity)
            return PRED_DROP_OVERSIZED;
        uint32_t *lanes = it->added_lanes + (size_t)it->added_count++ * it->plan.count;
        at = pd_lanes_read(replica->padded, at, &it->plan, lanes, &from_zeros, 0);
        if (!add_to_column(it, identity, lanes))
            return PRED_DROP_OVERSIZED;
    }
    return move_to(bits, at) ? PD_INTACT : PRED_DROP_MALFORMED;
}

static uint32_t read_slot_entry(pd_replica *replica, pd_bits *bits, const pd_entry_head *head,
                                pred_state *state)
{
    uint32_t number = index_find(&replica->by_slot, (uint16_t)head->slot);
    bool empty = number == NO_NUMBER;
    if (!empty) {
        pd_replica_entity *entity = &replica->entities[number];
        if (entity->named_part == replica->part)
            return PRED_DROP_MALFORMED; /* Two entries for one slot. */
        entity->named_part = replica->part;
    }
    if (head->kind == PD_ENTRY_GONE) {
        note_end(replica, number);
        return PD_INTACT;
    }
    if (head->kind == PD_ENTRY_DELTA && empty)
        return PRED_DROP_BASELINE;
    if (head->kind == PD_ENTRY_FRESH) {
        pd_identity identity;
        if (!move_to(bits, pd_identity_read(replica->padded, bits->at, replica->format, &identity)))
            return PRED_DROP_MALFORMED;
        if (empty || !pd_identity_equal(&identity, &replica->entities[number].identity)) {
            note_end(replica, number);
            return read_addition(replica, bits, head->slot, &identity, state);
        }
    }
    return read_update(replica, bits, head, number, state);
}

/* Takes a trait from all but the first `fitting` additions that have it. */
static void cut_additions(pd_replica *replica, uint32_t trait, uint32_t fitting)
{
    pd_replica_trait *it = &replica->traits[trait];
    size_t size = it->plan.size;
    /* The column is in the order of the entries, so one walk finds every row. No entity is 0. */
    uint32_t row = 0;
    uint32_t met = 0;
    for (uint32_t i = 0; i < replica->addition_count; i++) {
        pd_identity *identity = &replica->additions[i].identity;
        if (!(identity->traits & pd_bit(trait)) || ++met <= fitting)
            continue;
        identity->traits &= ~pd_bit(trait);
        while (it->column_entities[row] != identity->role.entity)
            row++;
        PD_ASSERT(row < it->column_count);
        it->column_entities[row] = 0;
    }
    uint32_t kept = 0;
    for (row = 0; row < it->column_count; row++) {
        if (!it->column_entities[row])
            continue;
        it->column_entities[kept] = it->column_entities[row];
        memmove(it->column_values + kept * size, it->column_values + row * size, size);
        kept++;
    }
    it->column_count = kept;
    replica->partial = true;
}

static uint32_t ended_with_trait(const pd_replica *replica, uint32_t trait)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < replica->ended_count; i++)
        if (replica->entities[replica->ended[i]].identity.traits & pd_bit(trait))
            count++;
    return count;
}

/* Checks that the part's new identities have room. A trait may be full only because the news of who
 * lost it has yet to come. Dropping the part could drop that news for ever, so the entity goes
 * without the trait for now. */
static uint32_t fit_additions(pd_replica *replica)
{
    for (uint32_t i = 0; i < replica->ended_count; i++)
        if (replica->entities[replica->ended[i]].updated_part == replica->part)
            return PRED_DROP_MALFORMED; /* One id in two slots. */
    uint32_t staying = pool_in_use(&replica->numbers) - replica->ended_count;
    if (staying + replica->addition_count > replica->format->schema.game.max_entities)
        return PRED_DROP_OVERSIZED;
    PD_EACH_BIT (trait, replica->format->sent) {
        const pd_replica_trait *it = &replica->traits[trait];
        uint32_t fitting = it->capacity - pool_in_use(&it->rows);
        if (it->added_count > fitting)
            fitting += ended_with_trait(replica, trait);
        if (it->added_count > fitting)
            cut_additions(replica, trait, fitting);
    }
    return PD_INTACT;
}

/* An id whose identity ends is gone, unless it has a new one: then only some traits may be. */
static void list_losses(pd_replica *replica, pred_state *state)
{
    for (uint32_t i = 0; i < replica->ended_count; i++) {
        const pd_replica_entity *entity = &replica->entities[replica->ended[i]];
        pred_entity id = entity->identity.role.entity;
        if (entity->replacement == NO_NUMBER) {
            replica->removals[state->removal_count++] = (pred_removal){id, PRED_WHOLE_ENTITY};
            continue;
        }
        uint64_t kept = replica->additions[entity->replacement].identity.traits;
        PD_EACH_BIT (trait, entity->identity.traits & ~kept)
            replica->removals[state->removal_count++] = (pred_removal){id, trait};
    }
}

static void begin_reading(pd_replica *replica, const pd_bits *bits, pred_state *state)
{
    PD_ASSERT(bits->end / 8 <= longest_part(replica->format));
    memcpy(replica->padded, bits->in, bits->end / 8);
    if (replica->uncommitted)
        replica->refusals++;
    replica->uncommitted = true;
    replica->partial = false;
    replica->part++;
    replica->updated_count = replica->ended_count = replica->addition_count = 0;
    PD_EACH_BIT (trait, replica->format->sent)
        replica->traits[trait].column_count = replica->traits[trait].added_count = 0;
    state->roles = replica->roles;
    state->removals = replica->removals;
    state->columns = replica->columns;
}

uint32_t pd_replica_read(pd_replica *replica, pd_bits *bits, pred_state *state)
{
    const pd_format *format = replica->format;
    begin_reading(replica, bits, state);
    for (pd_entry_head head = pd_entry_origin();;) {
        if (!move_to(bits, pd_entry_head_read(replica->padded, bits->at, &head)))
            return PRED_DROP_MALFORMED;
        if (head.kind == PD_ENTRY_NONE)
            break;
        uint32_t drop = read_slot_entry(replica, bits, &head, state);
        if (drop != PD_INTACT)
            return drop;
    }
    if (!pd_bits_complete(bits))
        return PRED_DROP_MALFORMED;
    uint32_t drop = replica->addition_count ? fit_additions(replica) : PD_INTACT;
    if (drop != PD_INTACT)
        return drop;
    list_losses(replica, state);
    if (replica->partial)
        state->omitted = PRED_OMITTED_UNKNOWN;
    PD_EACH_BIT (trait, format->sent) {
        const pd_replica_trait *it = &replica->traits[trait];
        if (it->column_count)
            replica->columns[state->column_count++] = (pred_column){
                it->column_entities, it->column_values, it->column_count, trait, it->plan.size};
    }
    return PD_INTACT;
}

static void commit_end(pd_replica *replica, uint32_t number)
{
    PD_EACH_BIT (trait, replica->entities[number].identity.traits)
        pool_return(&replica->traits[trait].rows, entity_rows(replica, number)[trait]);
    index_remove(&replica->by_slot, number);
    index_remove(&replica->by_id, number);
    pool_return(&replica->numbers, number);
}

static void commit_update(pd_replica *replica, uint32_t number, pred_tick tick)
{
    pd_replica_entity *entity = &replica->entities[number];
    PD_ASSERT(entity_ticks(replica, number)[entity->newest] <= tick);
    entity->newest = entity->spare;
    entity->spare = (uint8_t)next_place(replica, entity->spare);
    if (entity->spare == entity->oldest)
        entity->oldest = (uint8_t)next_place(replica, entity->oldest);
    entity->refusals = replica->refusals;
    entity_ticks(replica, number)[entity->newest] = tick;
}

/* Starts a ring at place 0, with the next of each trait's added lanes. */
static void commit_addition(pd_replica *replica, const pd_replica_addition *addition,
                            pred_tick tick)
{
    uint32_t number = pool_take(&replica->numbers);
    PD_ASSERT(number < replica->format->schema.game.max_entities);
    replica->entities[number] = (pd_replica_entity){
        .identity = addition->identity, .refusals = replica->refusals, .spare = 1};
    entity_ticks(replica, number)[0] = tick;
    index_add(&replica->by_slot, addition->slot, number);
    index_add(&replica->by_id, addition->identity.role.entity, number);
    PD_EACH_BIT (trait, addition->identity.traits) {
        pd_replica_trait *it = &replica->traits[trait];
        size_t count = it->plan.count;
        uint16_t row = entity_rows(replica, number)[trait] = pool_take(&it->rows);
        PD_ASSERT(row < it->capacity);
        memcpy(place_lanes(replica, 0) + row_offset(it, row),
               it->added_lanes + it->added_count++ * count, count * sizeof(uint32_t));
    }
}

void pd_replica_commit(pd_replica *replica, pred_tick tick)
{
    PD_ASSERT(replica->uncommitted);
    replica->uncommitted = false;
    for (uint32_t i = 0; i < replica->ended_count; i++)
        commit_end(replica, replica->ended[i]);
    for (uint32_t i = 0; i < replica->updated_count; i++)
        commit_update(replica, replica->updated[i], tick);
    if (!replica->addition_count)
        return;
    PD_EACH_BIT (trait, replica->format->sent)
        replica->traits[trait].added_count = 0;
    for (uint32_t i = 0; i < replica->addition_count; i++)
        commit_addition(replica, &replica->additions[i], tick);
}
