#include "world/world.h"

#include "base/hash.h"
#include "base/maths.h"

#include <stdio.h>
#include <string.h>

pd_world pd_world_make(pd_arena *arena, pd_store *store, uint64_t traits, uint32_t capacity)
{
    const pd_schema *schema = store->schema;
    pd_world world = {.store = store, .traits = traits};
    world.tables = PD_TAKE(arena, schema->game.trait_count, pd_table);
    world.roster = pd_table_make(arena, capacity, sizeof(pd_role));
    PD_EACH_BIT (trait, schema->all) {
        const pd_shape *shape = &schema->traits[trait];
        uint32_t rows = traits & pd_bit(trait) ? PD_MIN(capacity, shape->capacity) : 0;
        pd_table table = pd_table_make(arena, rows, shape->size);
        if (world.tables)
            world.tables[trait] = table;
    }
    return world;
}

void pd_world_clear(pd_world *world)
{
    pd_table_clear(&world->roster);
    PD_EACH_BIT (trait, world->traits)
        pd_table_clear(&world->tables[trait]);
}

static void copy_row(pd_table *to, pd_table *from, pred_entity entity)
{
    const void *source = pd_table_get(from, entity);
    const void *old = source ? pd_table_get(to, entity) : NULL;
    if (!source) {
        pd_table_drop(to, entity);
    } else if (!old || memcmp(old, source, to->size) != 0) {
        void *target = pd_table_put(to, entity);
        if (target)
            memcpy(target, source, to->size);
    }
}

void pd_world_copy_entity(pd_world *to, pd_world *from, pred_entity entity)
{
    copy_row(&to->roster, &from->roster, entity);
    if (!pd_table_has(&to->roster, entity))
        pd_world_remove(to, entity, PRED_WHOLE_ENTITY);
    else
        PD_EACH_BIT (trait, to->traits)
            copy_row(&to->tables[trait], &from->tables[trait], entity);
}

bool pd_world_set_role(pd_world *world, const pred_role *role)
{
    pd_role *row = pd_table_put(&world->roster, role->entity);
    if (row)
        *row = (pd_role){role->owner, role->flags};
    return row != NULL;
}

bool pd_world_set(pd_world *world, pred_entity entity, uint32_t trait, const void *value)
{
    const pd_shape *shape = &world->store->schema->traits[trait];
    PD_ASSERT(world->traits & pd_bit(trait) && pd_table_has(&world->roster, entity));
    /* The value may be another row of this table, which a new row would shift. */
    uint8_t copy[PRED_MAX_TRAIT_SIZE];
    memcpy(copy, value, shape->size);
    void *row = pd_table_put(&world->tables[trait], entity);
    if (!row)
        return false;
    memcpy(row, copy, shape->size);
    PD_EACH_BIT (local, shape->locals)
        pd_table_put(&world->tables[local], entity);
    return true;
}

bool pd_world_remove(pd_world *world, pred_entity entity, uint32_t trait)
{
    bool whole = trait == PRED_WHOLE_ENTITY;
    bool found = pd_table_drop(whole ? &world->roster : &world->tables[trait], entity);
    PD_EACH_BIT (other, whole ? world->traits : world->store->schema->traits[trait].locals)
        pd_table_drop(&world->tables[other], entity);
    return found;
}

pred_value pd_presence_value(const void *row, uint32_t trait)
{
    pred_value value = {.numbers = {row != NULL}, .type = PRED_TEXT};
    if (!row || trait != PRED_WHOLE_ENTITY) {
        (void)snprintf(value.words, sizeof value.words, "%s", row ? "present" : "absent");
        return value;
    }
    const pd_role *role = row;
    value.numbers[0] = role->owner;
    value.numbers[1] = role->flags;
    (void)snprintf(value.words, sizeof value.words, "owner %u, flags %u", role->owner, role->flags);
    return value;
}

uint64_t pd_world_hash(const pd_world *world)
{
    const pd_table *roster = &world->roster;
    uint64_t hash = pd_hash_bytes(0, roster->ids, roster->count * sizeof *roster->ids);
    hash = pd_hash_bytes(hash, roster->rows, (size_t)roster->count * roster->size);
    PD_EACH_BIT (trait, world->traits) {
        const pd_table *table = &world->tables[trait];
        const pred_layout *layout = world->store->schema->traits[trait].layout;
        hash = pd_hash_bytes(hash, table->ids, table->count * sizeof *table->ids);
        for (uint32_t row = 0; row < table->count; row++) {
            const uint8_t *value = pd_table_row(table, row);
            for (uint32_t i = 0; i < layout->field_count; i++)
                hash =
                    pd_hash_bytes(hash, value + layout->fields[i].offset, layout->fields[i].size);
        }
    }
    return hash;
}
