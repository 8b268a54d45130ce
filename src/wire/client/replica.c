#include "wire/client/replica.h"

#include "world/capacity.h"

enum {
    /* The history's log: a second of a world that all moves, if that fits these bytes, and in any
     * case a round trip of 70 ms of as many as are likely to. Past that, entries come with no
     * baseline. */
    HELD_LOG_BYTES = 2000000,
    HELD_MOVING_COPIES = 5,
    HELD_MOST_COPIES = 64,
    WITHHELD_ENTITIES = 16, /* Whole ones that there is room for beside a full world. */
};

/* What a part does to an entity. */
enum { SLOT_NAMED = 1, UPDATED = 2, ENDED = 4, REPLACED = 8 };

#define NO_LANES UINT32_MAX

/* A run being read. */
typedef struct run_reader {
    pd_replica *replica;
    pd_replica_context context;
    pred_state *state;
    pd_entry_style style;
    pd_horizon horizon;
    size_t at, end; /* In bits. */
} run_reader;

/* In bytes, whether it comes as one message or in pieces. */
static size_t longest_part(const pd_format *format)
{
    return PD_MAX(pd_part_limit(format), PD_LARGEST_MESSAGE);
}

void pd_replica_lay_out(pd_replica *replica, const pd_format *format, uint32_t message_size,
                        pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    size_t withheld_lanes = (size_t)WITHHELD_ENTITIES * format->entity_lanes;
    replica->most_lanes = format->world_lanes + withheld_lanes;
    const pd_history_plan plan = {entities,
                                  format->entity_lanes,
                                  replica->most_lanes,
                                  HELD_LOG_BYTES,
                                  pd_copies_for_movers(HELD_MOVING_COPIES, &format->schema.game),
                                  HELD_MOST_COPIES,
                                  .indexed = false};
    replica->format = format;
    replica->entities = pd_map_make(arena, entities, sizeof(pd_replica_entity));
    replica->numbers = PD_TAKE(arena, PRED_MAX_ENTITIES, uint16_t);
    for (pd_rank rank = 0; rank < PD_RANK_DRAWN; rank++)
        replica->ranked[rank] = PD_TAKE(arena, entities / 8 + 1, uint8_t);
    replica->history = pd_history_make(arena, &plan);
    /* The state that is being read may itself change everything. */
    replica->baseline_words = replica->history.sure_words - (uint32_t)pd_history_copy_words(&plan);
    replica->most_entries = pd_part_most_entries(message_size);
    uint32_t entries = replica->most_additions = PD_MIN(entities, replica->most_entries);
    /* An entry may end its slot's entity, and take traits from the one with its id. */
    size_t removals = entries;
    replica->part_lanes = withheld_lanes;
    PD_EACH_BIT (trait, format->sent) {
        pd_replica_trait *it = &replica->traits[trait];
        const pd_shape *shape = &format->schema.traits[trait];
        uint32_t rows = PD_MIN(shape->capacity, replica->most_entries + 1); /* And one released. */
        it->capacity = shape->capacity;
        it->column_entities = PD_TAKE(arena, rows, pred_entity);
        it->column_values = pd_arena_take(arena, rows, shape->size);
        replica->part_lanes += (size_t)rows * pd_format_lanes(format, pd_bit(trait));
        removals += rows;
    }
    size_t padding = PD_LANES_READ_LIMIT(format->entity_lanes) + PD_HEAD_READ_LIMIT;
    replica->padded = PD_TAKE(arena, longest_part(format) + padding, uint8_t);
    replica->lanes = PD_TAKE(arena, replica->part_lanes + format->entity_lanes, uint32_t);
    replica->updates = PD_TAKE(arena, entries, pd_replica_update);
    replica->additions = PD_TAKE(arena, entries, pd_replica_addition);
    replica->ended = PD_TAKE(arena, entities, uint16_t);
    replica->roles = PD_TAKE(arena, entities + entries, pred_role);
    replica->removals = PD_TAKE(arena, removals, pred_removal);
}

static pd_replica_entity *entity_at(const pd_replica *replica, uint32_t number)
{
    return (pd_replica_entity *)replica->entities.rows + number;
}

static void commit_end(pd_replica *replica, uint32_t number)
{
    const pd_replica_entity *entity = entity_at(replica, number);
    PD_EACH_BIT (trait, entity->identity.traits & ~entity->withheld)
        replica->traits[trait].held--;
    replica->withholders -= entity->withheld != 0;
    replica->lanes_held -= replica->history.items[number].lanes;
    for (pd_rank rank = 0; rank < PD_RANK_DRAWN; rank++)
        pd_bitset_put(replica->ranked[rank], number, false);
    replica->numbers[entity->slot] = 0;
    pd_history_end(&replica->history, number);
    pd_map_drop(&replica->entities, entity->identity.entity);
}

void pd_replica_start(pd_replica *replica, pred_player player, bool relays)
{
    for (uint32_t number = 0; number < replica->entities.issued; number++)
        if (replica->entities.ids[number])
            commit_end(replica, number);
    pd_map_clear(&replica->entities);
    pd_history_clear(&replica->history);
    replica->player = player;
    replica->relays = relays;
}

/* --- Reading --- */

/* What the part that is being read has done to an entity. */
static uint8_t *deeds_to(const pd_replica *replica, pd_replica_entity *entity)
{
    if (entity->part != replica->part)
        entity->deeds = 0;
    entity->part = replica->part;
    return &entity->deeds;
}

static bool same_lanes(const uint32_t *a, const uint32_t *b, size_t count)
{
    /* Not memcmp: there are few, and the first mostly decides. */
    for (size_t lane = 0; lane < count; lane++)
        if (a[lane] != b[lane])
            return false;
    return true;
}

/* Null if the column is full. */
static inline void *add_to_column(pd_replica *replica, uint32_t trait, pred_entity entity)
{
    pd_replica_trait *it = &replica->traits[trait];
    if (it->column_count == it->capacity)
        return NULL;
    it->column_entities[it->column_count] = entity;
    return it->column_values +
           (size_t)it->column_count++ * replica->format->schema.traits[trait].size;
}

/* Gives the core what it predicted, as it would have come on the wire. `lanes` is only worked in.
 */
static uint32_t give_foreseen(const run_reader *reader, const pd_identity *identity, uint32_t trait,
                              uint32_t *lanes)
{
    pd_replica *replica = reader->replica;
    pd_open_claim *open = reader->context.claim;
    const pd_lanes *plan = &replica->format->traits[PD_FORM_EXACT][trait].lanes;
    const void *predicted = open ? pd_world_get(&open->world, identity->entity, trait) : NULL;
    if (!predicted)
        return PRED_DROP_BASELINE;
    void *row = add_to_column(replica, trait, identity->entity);
    if (!row)
        return PRED_DROP_OVERSIZED;
    pd_lanes_pack(plan, predicted, lanes);
    pd_lanes_unpack(plan, lanes, row);
    open->agreed |=
        1U << pd_claim_group(identity->entity, &(pd_role){identity->owner, identity->flags},
                             replica->player, open->claim.group_count);
    return PD_INTACT;
}

/* What reading an entry's traits starts from, and what it finds. */
typedef struct entry_reading {
    const pd_identity *identity;
    pd_forecast baselines;
    const uint32_t *held; /* The history's newest lanes, or null. */
    uint64_t told;        /* The traits of which the core has just those, */
    uint64_t withheld;    /* and those that it is not to have. */
    bool named, changed;
} entry_reading;

/* Sets an entry's lanes aside, and puts in the columns those traits that are news to the core. */
static inline uint32_t read_traits(run_reader *reader, entry_reading *it)
{
    pd_replica *replica = reader->replica;
    const pd_format *format = replica->format;
    const pd_identity *identity = it->identity;
    uint32_t *lanes = replica->lanes + replica->lane_count;
    size_t first = 0;
    if (replica->lane_count > replica->part_lanes)
        return PRED_DROP_OVERSIZED;
    const pd_structs structs = pd_entry_structs(format, identity, reader->style);
    reader->at = pd_lanes_read(replica->padded, reader->at, &structs, lanes, &it->baselines);
    PD_EACH_BIT (trait, identity->traits) {
        const pd_coding *coding = &structs.codings[trait];
        size_t count = coding->lanes.count;
        if (structs.absent & pd_bit(trait)) {
            if (it->withheld & pd_bit(trait))
                return PRED_DROP_BASELINE;
            uint32_t drop = give_foreseen(reader, identity, trait, lanes + first);
            if (drop != PD_INTACT)
                return drop;
            if (it->held)
                pd_copy_row(lanes + first, it->held + first, count * sizeof *lanes);
            it->named = true;
        } else {
            bool same = it->held && same_lanes(lanes + first, it->held + first, count);
            if ((!same || !(it->told & pd_bit(trait))) && !(it->withheld & pd_bit(trait))) {
                void *row = add_to_column(replica, trait, identity->entity);
                if (!row)
                    return PRED_DROP_OVERSIZED;
                pd_lanes_unpack(&coding->lanes, lanes + first, row);
                it->named = true;
            }
            it->changed |= !same;
        }
        first += count;
    }
    replica->lane_count += (uint32_t)first;
    return reader->at <= reader->end ? PD_INTACT : PRED_DROP_MALFORMED;
}

/* Reads an entry that keeps its slot's identity. */
static uint32_t read_update(run_reader *reader, uint32_t number)
{
    pd_replica *replica = reader->replica;
    pd_replica_entity *entity = entity_at(replica, number);
    entry_reading it = {&entity->identity,
                        {.horizon = &reader->horizon},
                        .held = pd_history_newest(&replica->history, number),
                        .withheld = entity->withheld};
    if (!pd_history_baselines(&replica->history, number, reader->state->tick, reader->style,
                              &it.baselines))
        return PRED_DROP_BASELINE;
    /* A client that refuses states may go on to forget its world, so it is then told all again. */
    bool known = reader->style.kind == PD_ENTRY_KNOWN && entity->refusals == replica->refusals;
    if (known)
        it.told = entity->foreseen ? ~replica->format->schema.predicted : UINT64_MAX;
    uint32_t lanes = replica->lane_count;
    uint32_t drop = read_traits(reader, &it);
    entity->deeds |= UPDATED;
    replica->updates[replica->update_count++] = (pd_replica_update){
        it.changed ? lanes : NO_LANES, (uint16_t)number, reader->style.manner == PD_FORESEEN};
    if (!known || !it.named)
        replica->roles[reader->state->role_count++] = pd_identity_role(&entity->identity);
    return drop;
}

static void note_end(pd_replica *replica, uint32_t number)
{
    uint8_t *deeds = number == PD_NO_SLOT ? NULL : deeds_to(replica, entity_at(replica, number));
    if (!deeds || *deeds & ENDED)
        return;
    *deeds |= ENDED;
    replica->ended[replica->ended_count++] = (uint16_t)number;
}

/* Reads an entry with a new identity, which ends any other with the same id. */
static uint32_t read_addition(run_reader *reader, uint32_t slot, const pd_identity *identity)
{
    pd_replica *replica = reader->replica;
    if (replica->addition_count == replica->most_additions)
        return PRED_DROP_OVERSIZED;
    note_end(replica, pd_map_find(&replica->entities, identity->entity));
    replica->additions[replica->addition_count++] =
        (pd_replica_addition){*identity, .lanes = replica->lane_count, (uint16_t)slot,
                              reader->style.manner == PD_FORESEEN};
    replica->roles[reader->state->role_count++] = pd_identity_role(identity);
    PD_EACH_BIT (trait, identity->traits)
        replica->traits[trait].added_count++;
    return read_traits(reader, &(entry_reading){.identity = identity});
}

static uint32_t read_slot_entry(run_reader *reader, uint32_t slot)
{
    pd_replica *replica = reader->replica;
    uint32_t number = replica->numbers[slot] - 1U;
    bool empty = number == PD_NO_SLOT;
    if (!empty) {
        uint8_t *deeds = deeds_to(replica, entity_at(replica, number));
        if (*deeds & SLOT_NAMED)
            return PRED_DROP_MALFORMED; /* Two entries for one slot. */
        *deeds |= SLOT_NAMED;
    }
    if (reader->style.kind == PD_ENTRY_GONE) {
        note_end(replica, number);
        return PD_INTACT;
    }
    if (reader->style.kind == PD_ENTRY_FRESH) {
        pd_identity identity;
        reader->at = pd_identity_read(replica->padded, reader->at, replica->format, &identity);
        if (reader->at > reader->end)
            return PRED_DROP_MALFORMED;
        if (empty || !pd_identity_equal(&identity, &entity_at(replica, number)->identity)) {
            note_end(replica, number);
            return read_addition(reader, slot, &identity);
        }
    }
    return empty ? PRED_DROP_BASELINE : read_update(reader, number);
}

static uint32_t read_runs(run_reader *reader)
{
    uint32_t restarts = 0; /* Slots rise within a rank. */
    uint32_t entries = 0;
    for (pd_run_head head = pd_run_origin();;) {
        uint32_t next = head.slot + head.count;
        reader->at = pd_run_head_read(reader->replica->padded, reader->at, &head);
        if (reader->at > reader->end)
            return PRED_DROP_MALFORMED;
        if (head.style.kind == PD_ENTRY_NONE)
            return PD_INTACT;
        entries += head.count;
        if ((head.slot < next && ++restarts == PD_RANKS) || entries > reader->replica->most_entries)
            return PRED_DROP_MALFORMED;
        if (head.style.age != reader->style.age || head.style.gap != reader->style.gap)
            reader->horizon = pd_horizon_of(reader->context.model, head.style.age, head.style.gap);
        reader->style = head.style;
        for (uint32_t slot = head.slot; slot < head.slot + head.count; slot++) {
            uint32_t drop = read_slot_entry(reader, slot);
            if (drop != PD_INTACT)
                return drop;
        }
    }
}

/* --- Checking what a part adds and removes --- */

/* Withholds a trait from all but the first `fitting` additions that have it. */
static void cut_additions(pd_replica *replica, uint32_t trait, uint32_t fitting)
{
    pd_replica_trait *it = &replica->traits[trait];
    size_t size = replica->format->schema.traits[trait].size;
    /* The column is in the order of the entries, so one walk finds every row. No entity is 0. */
    uint32_t row = 0;
    uint32_t met = 0;
    for (uint32_t i = 0; i < replica->addition_count; i++) {
        pd_replica_addition *addition = &replica->additions[i];
        if (!(addition->identity.traits & pd_bit(trait)) || ++met <= fitting)
            continue;
        addition->withheld |= pd_bit(trait);
        while (it->column_entities[row] != addition->identity.entity)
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
    replica->overflows = true;
}

static uint32_t ended_with_trait(const pd_replica *replica, uint32_t trait)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < replica->ended_count; i++) {
        const pd_replica_entity *entity = entity_at(replica, replica->ended[i]);
        if (entity->identity.traits & ~entity->withheld & pd_bit(trait))
            count++;
    }
    return count;
}

/* Checks that the part's new identities have room. */
static uint32_t fit_additions(pd_replica *replica)
{
    size_t lanes = replica->lanes_held;
    for (uint32_t i = 0; i < replica->addition_count; i++)
        lanes += pd_format_lanes(replica->format, replica->additions[i].identity.traits);
    for (uint32_t i = 0; i < replica->ended_count; i++) {
        if (entity_at(replica, replica->ended[i])->deeds & UPDATED)
            return PRED_DROP_MALFORMED; /* One id in two slots. */
        lanes -= replica->history.items[replica->ended[i]].lanes;
    }
    if (lanes > replica->most_lanes ||
        replica->entities.count - replica->ended_count + replica->addition_count >
            replica->entities.capacity)
        return PRED_DROP_OVERSIZED;
    PD_EACH_BIT (trait, replica->format->sent) {
        const pd_replica_trait *it = &replica->traits[trait];
        uint32_t fitting = it->capacity - it->held;
        if (it->added_count > fitting)
            fitting += ended_with_trait(replica, trait);
        if (it->added_count > fitting)
            cut_additions(replica, trait, fitting);
    }
    return PD_INTACT;
}

/* The lanes of an entity once the part is committed. */
static const uint32_t *lanes_after(const pd_replica *replica, uint32_t number)
{
    for (const pd_replica_update *it = replica->updates;
         it < replica->updates + replica->update_count; it++)
        if (it->number == number && it->lanes != NO_LANES)
            return replica->lanes + it->lanes;
    return pd_history_newest(&replica->history, number);
}

/* Gives the core the withheld traits of one entity for which it now has room. */
static void release_traits(pd_replica *replica)
{
    const pd_format *format = replica->format;
    uint64_t full = 0;
    PD_EACH_BIT (trait, format->sent) {
        const pd_replica_trait *it = &replica->traits[trait];
        full |= it->held + it->added_count >= it->capacity || it->column_count == it->capacity
                    ? pd_bit(trait)
                    : 0;
    }
    for (uint32_t number = 0; number < replica->entities.issued; number++) {
        pd_replica_entity *entity = entity_at(replica, number);
        const pd_identity *identity = &entity->identity;
        if (!replica->entities.ids[number] || !entity->withheld || entity->withheld & full ||
            entity->foreseen || *deeds_to(replica, entity) & ENDED)
            continue;
        PD_EACH_BIT (trait, entity->withheld)
            pd_lanes_unpack(&format->traits[identity->form][trait].lanes,
                            lanes_after(replica, number) +
                                pd_format_lanes(format, identity->traits & (pd_bit(trait) - 1)),
                            add_to_column(replica, trait, identity->entity));
        replica->released = number;
        return;
    }
}

/* An id whose identity ends is gone, unless it has a new one: then only some traits may be. */
static void list_losses(pd_replica *replica, pred_state *state)
{
    for (uint32_t i = 0; i < replica->addition_count; i++) {
        const pd_identity *identity = &replica->additions[i].identity;
        pd_replica_entity *former = pd_map_get(&replica->entities, identity->entity);
        if (!former || former->deeds & REPLACED)
            continue;
        former->deeds |= REPLACED;
        PD_EACH_BIT (trait, former->identity.traits & ~former->withheld &
                                ~(identity->traits & ~replica->additions[i].withheld))
            replica->removals[state->removal_count++] = (pred_removal){identity->entity, trait};
    }
    for (uint32_t i = 0; i < replica->ended_count; i++) {
        const pd_replica_entity *entity = entity_at(replica, replica->ended[i]);
        if (!(entity->deeds & REPLACED))
            replica->removals[state->removal_count++] =
                (pred_removal){entity->identity.entity, PRED_WHOLE_ENTITY};
    }
}

static void begin_reading(pd_replica *replica, const pd_bits *bits, pred_state *state)
{
    PD_ASSERT(bits->end / 8 <= longest_part(replica->format));
    memcpy(replica->padded, bits->in, bits->end / 8);
    if (replica->uncommitted)
        replica->refusals++;
    replica->uncommitted = true;
    replica->overflows = false;
    replica->released = PD_NO_SLOT;
    replica->part++;
    replica->lane_count = replica->update_count = replica->ended_count = replica->addition_count =
        0;
    PD_EACH_BIT (trait, replica->format->sent)
        replica->traits[trait].column_count = replica->traits[trait].added_count = 0;
    state->roles = replica->roles;
    state->removals = replica->removals;
    state->columns = replica->columns;
}

uint32_t pd_replica_read(pd_replica *replica, pd_bits *bits, pd_replica_context context,
                         pred_state *state)
{
    const pd_format *format = replica->format;
    run_reader reader = {replica, context, state, .at = bits->at, .end = bits->end};
    begin_reading(replica, bits, state);
    uint32_t drop = read_runs(&reader);
    if (drop != PD_INTACT)
        return drop;
    bits->at = reader.at;
    if (!pd_bits_complete(bits))
        return PRED_DROP_MALFORMED;
    drop = replica->addition_count ? fit_additions(replica) : PD_INTACT;
    if (drop != PD_INTACT)
        return drop;
    if (replica->ended_count)
        list_losses(replica, state);
    if (replica->withholders)
        release_traits(replica);
    PD_EACH_BIT (trait, format->sent) {
        const pd_replica_trait *it = &replica->traits[trait];
        if (it->column_count)
            replica->columns[state->column_count++] =
                (pred_column){it->column_entities, it->column_values, it->column_count, trait,
                              format->schema.traits[trait].size};
    }
    return PD_INTACT;
}

void pd_replica_name_resting(pd_replica *replica, pd_rank rank, pred_state *state)
{
    for (uint32_t byte = 0; byte * 8 < replica->entities.issued; byte++) {
        PD_EACH_BIT (bit, replica->ranked[rank][byte]) {
            pd_replica_entity *entity = entity_at(replica, byte * 8 + bit);
            if (!(*deeds_to(replica, entity) & (UPDATED | ENDED)) &&
                entity->tick != (uint32_t)state->tick)
                replica->roles[state->role_count++] = pd_identity_role(&entity->identity);
        }
    }
}

/* --- Committing --- */

static void commit_update(pd_replica *replica, const pd_replica_update *update, pred_tick tick)
{
    pd_replica_entity *entity = entity_at(replica, update->number);
    entity->refusals = replica->refusals;
    entity->tick = (uint32_t)tick;
    entity->foreseen = update->foreseen;
    if (update->lanes != NO_LANES)
        pd_copy_row(pd_history_revise(&replica->history, update->number, tick),
                    replica->lanes + update->lanes,
                    replica->history.items[update->number].lanes * sizeof *replica->lanes);
}

static void commit_addition(pd_replica *replica, const pd_replica_addition *addition,
                            pred_tick tick)
{
    const pd_identity *identity = &addition->identity;
    /* Only a bad part has two additions for one slot, which is not worth refusing it for. */
    if (replica->numbers[addition->slot])
        commit_end(replica, replica->numbers[addition->slot] - 1U);
    uint32_t number = pd_map_add(&replica->entities, identity->entity);
    *entity_at(replica, number) =
        (pd_replica_entity){*identity,      addition->withheld, .refusals = replica->refusals,
                            (uint32_t)tick, addition->slot,     .foreseen = addition->foreseen};
    replica->numbers[addition->slot] = (uint16_t)(number + 1);
    if (identity->owner == replica->player)
        pd_bitset_put(replica->ranked[PD_RANK_OWNED], number, true);
    else if (pd_role_predicted_by(&(pd_role){identity->owner, identity->flags}, PD_ANOTHER_PLAYER,
                                  replica->relays))
        pd_bitset_put(replica->ranked[PD_RANK_PREDICTABLE], number, true);
    uint32_t lanes = pd_format_lanes(replica->format, identity->traits);
    memcpy(pd_history_begin(&replica->history, number, lanes, tick),
           replica->lanes + addition->lanes, lanes * sizeof *replica->lanes);
    replica->lanes_held += lanes;
    replica->withholders += addition->withheld != 0;
    PD_EACH_BIT (trait, identity->traits & ~addition->withheld)
        replica->traits[trait].held++;
}

static void commit_release(pd_replica *replica, pd_replica_entity *entity)
{
    PD_EACH_BIT (trait, entity->withheld)
        replica->traits[trait].held++;
    entity->withheld = 0;
    replica->withholders--;
}

void pd_replica_commit(pd_replica *replica, pred_tick tick)
{
    PD_ASSERT(replica->uncommitted);
    replica->uncommitted = false;
    if (replica->released != PD_NO_SLOT)
        commit_release(replica, entity_at(replica, replica->released));
    for (uint32_t i = 0; i < replica->ended_count; i++)
        commit_end(replica, replica->ended[i]);
    for (uint32_t i = 0; i < replica->update_count; i++)
        commit_update(replica, &replica->updates[i], tick);
    for (uint32_t i = 0; i < replica->addition_count; i++)
        commit_addition(replica, &replica->additions[i], tick);
}
