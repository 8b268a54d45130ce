#include "wire/room/snapshots.h"

#include "base/maths.h"
#include "world/world.h"

enum {
    NO_SLOT = 0xFFFF,
    /* The pool holds two worlds of bodies at their longest, which is many of the usual length, up
     * to this many bytes. When it is full it starts over. */
    POOL_WORLDS = 2,
    MOST_POOL = 1 << 26,
    ORDERED_BODY_TABLES = 8 /* Its depth allows no more sets of baselines than this. */
};

size_t pd_world_limit(const pd_format *format)
{
    return (size_t)format->schema.game.max_entities * (PD_ENTRY_HEAD_BYTES + PD_IDENTITY_BYTES) +
           format->world_lanes * PD_LANE_BYTES;
}

void pd_snapshots_lay_out(pd_snapshots *snapshots, const pd_format *format,
                          const pred_room_config *config, bool ordered, pd_arena *arena)
{
    uint32_t entities = format->schema.game.max_entities;
    uint32_t depth = ordered ? PD_ORDERED_DEPTH : PD_DATAGRAM_DEPTH;
    *snapshots = (pd_snapshots){
        .format = format,
        .depth = depth,
        .relays = config->flags & PRED_ROOM_RELAY_INPUT,
        .most_tables = ordered ? ORDERED_BODY_TABLES : PD_BODY_TABLES,
        .pool_size = (uint32_t)PD_MIN(POOL_WORLDS * pd_world_limit(format), MOST_POOL) +
                     pd_entry_limit(format)};
    snapshots->slots = PD_TAKE(arena, entities, pd_slot);
    snapshots->order = PD_TAKE(arena, entities, uint16_t);
    snapshots->next_order = PD_TAKE(arena, entities, uint16_t);
    snapshots->free_slots = PD_TAKE(arena, entities, uint16_t);
    for (uint32_t sight = 0; sight < PD_PACKED_SIGHTS; sight++) {
        snapshots->lanes[sight] =
            pd_arena_take(arena, format->world_lanes, depth * sizeof(uint32_t));
        snapshots->offsets[sight] = PD_TAKE(arena, (size_t)entities * depth, uint32_t);
    }
    snapshots->pool = PD_TAKE(arena, snapshots->pool_size + PD_BITS_SLACK, uint8_t);
    snapshots->tables = PD_TAKE(arena, (size_t)entities * snapshots->most_tables, pd_entry_body);
}

static size_t ring_place(const pd_snapshots *snapshots, uint32_t age)
{
    PD_ASSERT(age < snapshots->depth);
    return (snapshots->sends - age) & (snapshots->depth - 1);
}

static uint32_t *slot_offset(const pd_snapshots *snapshots, uint32_t sight, uint32_t age,
                             uint32_t slot)
{
    size_t entities = snapshots->format->schema.game.max_entities;
    return &snapshots->offsets[sight][ring_place(snapshots, age) * entities + slot];
}

static uint32_t *slot_lanes(const pd_snapshots *snapshots, uint32_t sight, uint32_t age,
                            uint32_t slot)
{
    return snapshots->lanes[sight] + ring_place(snapshots, age) * snapshots->format->world_lanes +
           *slot_offset(snapshots, sight, age, slot);
}

static pd_identity identity_in_sight(const pd_format *format, pd_identity identity, uint32_t sight)
{
    if (sight == PD_SIGHT_OWNED)
        identity.rounded = false;
    else
        identity.traits &= ~format->schema.owner_only;
    return identity;
}

/* Leaves each entity's slot in `order`. Slots are freed first, as a full room has none to spare. */
static void assign_slots(pd_snapshots *snapshots, const pred_role *roles, uint32_t count)
{
    uint16_t *order = snapshots->next_order;
    memset(order, 0xFF, count * sizeof *order);
    for (uint32_t old = 0, i = 0; old < snapshots->count; old++) {
        uint16_t slot = snapshots->order[old];
        pred_entity entity = snapshots->slots[slot].identity.role.entity;
        while (i < count && roles[i].entity < entity)
            i++;
        if (i < count && roles[i].entity == entity) {
            order[i] = slot;
        } else {
            snapshots->slots[slot].identity = (pd_identity){0};
            snapshots->free_slots[snapshots->free_count++] = slot;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (order[i] == NO_SLOT)
            order[i] = snapshots->free_count ? snapshots->free_slots[--snapshots->free_count]
                                             : (uint16_t)snapshots->slot_limit++;
    snapshots->next_order = snapshots->order;
    snapshots->order = order;
    snapshots->count = count;
}

/* Packs one sight of an entity at `*used`. False if it was to be rounded and cannot be. */
static bool capture_sight(pd_snapshots *snapshots, uint32_t slot, uint32_t sight,
                          const pd_identity *identity, const void *const *values, uint32_t *used)
{
    const pd_format *format = snapshots->format;
    *slot_offset(snapshots, sight, 0, slot) = *used;
    uint32_t *lanes = slot_lanes(snapshots, sight, 0, slot);
    uint32_t count = 0;
    const pd_identity seen = identity_in_sight(format, *identity, sight);
    PD_EACH_BIT (trait, seen.traits) {
        if (!pd_lanes_pack(&format->traits[trait], values[trait], seen.rounded, lanes + count))
            return false;
        count += format->traits[trait].count;
    }
    pd_slot *it = &snapshots->slots[slot];
    const pd_identity before = identity_in_sight(format, it->identity, sight);
    it->new_identity[sight] = !pd_identity_equal(&seen, &before);
    bool unchanged = !it->new_identity[sight] &&
                     !memcmp(lanes, slot_lanes(snapshots, sight, 1, slot), count * sizeof *lanes);
    it->unchanged[sight] = unchanged ? it->unchanged[sight] << 1 | 1 : 1;
    *used += count;
    PD_ASSERT(*used <= format->world_lanes);
    return true;
}

void pd_snapshots_capture(pd_snapshots *snapshots, const pred_room *room)
{
    const pd_format *format = snapshots->format;
    uint32_t count = 0;
    const pred_role *roles = pred_room_roles(room, &count);
    assign_slots(snapshots, roles, count);
    snapshots->ticks[++snapshots->sends % PD_DATAGRAM_DEPTH] = pred_room_tick(room);
    snapshots->table_count = snapshots->pool_used = 0;
    memset(snapshots->table_numbers, 0, sizeof snapshots->table_numbers);

    pred_column columns[PRED_MAX_TRAITS];
    uint32_t rows[PRED_MAX_TRAITS] = {0};
    uint32_t used[PD_PACKED_SIGHTS] = {0};
    PD_EACH_BIT (trait, format->sent)
        columns[trait] = pred_room_column(room, trait);
    for (uint32_t i = 0; i < count; i++) {
        const void *values[PRED_MAX_TRAITS];
        pd_identity identity = {.role = roles[i]};
        PD_EACH_BIT (trait, format->sent) {
            const pred_column *column = &columns[trait];
            if (rows[trait] == column->count || column->entities[rows[trait]] != roles[i].entity)
                continue;
            values[trait] = (const uint8_t *)column->data + (size_t)rows[trait]++ * column->size;
            identity.traits |= pd_bit(trait);
        }
        uint32_t slot = snapshots->order[i];
        pd_slot *it = &snapshots->slots[slot];
        it->predictable = pd_role_predicted_by(&(pd_role){roles[i].owner, roles[i].flags},
                                               PD_ANOTHER_PLAYER, snapshots->relays);
        identity.rounded =
            !it->predictable && identity.traits & format->rounding & ~format->schema.owner_only;
        /* What cannot be rounded travels exactly, so nothing is ever clamped or lost. */
        while (!capture_sight(snapshots, slot, PD_SIGHT_SHARED, &identity, values,
                              &used[PD_SIGHT_SHARED]))
            identity.rounded = false;
        if (roles[i].owner)
            capture_sight(snapshots, slot, PD_SIGHT_OWNED, &identity, values,
                          &used[PD_SIGHT_OWNED]);
        it->identity = identity;
        it->unchanged[PD_SIGHT_NONE] = UINT32_MAX;
    }
}

/* The ages, in sends, of the newer and the older of one or two baselines. */
static uint32_t newer_age(uint32_t baselines)
{
    return pd_lowest_bit(baselines);
}

static uint32_t older_age(uint32_t baselines)
{
    return pd_bit_length(baselines >> 1);
}

pd_entry_head pd_snapshots_head(const pd_snapshots *snapshots, uint32_t baselines)
{
    if (!baselines)
        return (pd_entry_head){.kind = PD_ENTRY_FRESH};
    pred_tick newer = pd_snapshots_tick(snapshots, newer_age(baselines));
    pred_tick older = pd_snapshots_tick(snapshots, older_age(baselines));
    uint32_t age = (uint32_t)(pd_snapshots_tick(snapshots, 0) - newer);
    uint32_t gap = (uint32_t)(newer - older);
    return (pd_entry_head){
        .kind = PD_ENTRY_DELTA, .age = age, .gap = gap, .reach = pd_forecast_reach(age, gap)};
}

static pd_entry_body *table_at(const pd_snapshots *snapshots, uint32_t index)
{
    return snapshots->tables + (size_t)index * snapshots->format->schema.game.max_entities;
}

static void empty_table(pd_snapshots *snapshots, uint32_t index)
{
    memset(table_at(snapshots, index), 0, snapshots->slot_limit * sizeof(pd_entry_body));
}

pd_entry_body pd_snapshots_encode(pd_snapshots *snapshots, uint32_t slot, pd_sight sight,
                                  uint32_t baselines)
{
    const pd_format *format = snapshots->format;
    if (snapshots->pool_size - snapshots->pool_used < pd_entry_limit(format)) {
        snapshots->pool_used = 0;
        for (uint32_t i = 0; i < snapshots->table_count; i++)
            empty_table(snapshots, i);
    }
    pd_entry_body body = {.offset = snapshots->pool_used};
    pd_bits bits =
        pd_bits_writer(snapshots->pool + body.offset, snapshots->pool_size - body.offset);
    pd_identity identity = identity_in_sight(format, snapshots->slots[slot].identity, sight);
    uint32_t *lanes = slot_lanes(snapshots, sight, 0, slot);
    pd_forecast forecast = {0};
    if (baselines) {
        pd_entry_head head = pd_snapshots_head(snapshots, baselines);
        forecast =
            (pd_forecast){slot_lanes(snapshots, sight, newer_age(baselines), slot),
                          slot_lanes(snapshots, sight, older_age(baselines), slot), head.reach};
    } else {
        pd_identity_write(&bits, format, identity);
    }
    size_t first = 0;
    PD_EACH_BIT (trait, identity.traits) {
        pd_lanes_write(&bits, &format->traits[trait], lanes, &forecast, first);
        first += format->traits[trait].count;
    }
    PD_ASSERT(!bits.failed);
    body.bits = (uint32_t)bits.at;
    snapshots->pool_used += pd_bits_finish(&bits);
    return body;
}

pd_entry_body *pd_snapshots_table(pd_snapshots *snapshots, uint32_t baselines)
{
    uint8_t *number =
        &snapshots->table_numbers[baselines ? newer_age(baselines) : 0][older_age(baselines)];
    if (!*number && snapshots->table_count < snapshots->most_tables) {
        empty_table(snapshots, snapshots->table_count++);
        *number = (uint8_t)snapshots->table_count;
    }
    return *number ? table_at(snapshots, *number - 1U) : NULL;
}
