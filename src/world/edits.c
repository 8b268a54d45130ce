#include "world/edits.h"

#include "base/hash.h"
#include "base/maths.h"
#include "world/step.h"

#include <string.h>

typedef enum edit_kind { EDIT_SPAWN, EDIT_ROLE, EDIT_SET, EDIT_REMOVE } edit_kind;

/* So that even the smallest world has room for some new roles and removed traits. */
enum { SPARE_EDITS = 16 };

struct pd_edit {
    pred_role role;
    const void *value;
    uint32_t trait;
    edit_kind kind;
};

/* What an entity loses. */
typedef struct pd_loss {
    uint64_t traits;
    bool whole;
} pd_loss;

pd_edits pd_edits_make(pd_arena *arena, const pd_schema *schema, uint64_t traits, uint32_t capacity)
{
    /* Enough for one system to replace the whole world. */
    pd_edits edits = {.capacity = 2 * capacity + SPARE_EDITS};
    PD_EACH_BIT (trait, traits) {
        uint32_t rows = PD_MIN(capacity, schema->traits[trait].capacity);
        edits.capacity += rows;
        edits.values_size += (size_t)rows * schema->traits[trait].size;
    }
    edits.queue = PD_TAKE(arena, edits.capacity, pd_edit);
    edits.values = PD_TAKE(arena, edits.values_size, uint8_t);
    edits.spawned = pd_map_make(arena, capacity, sizeof(pd_role));
    edits.order = PD_TAKE(arena, edits.capacity, pd_ranked);
    edits.losses = pd_table_make(arena, capacity, sizeof(pd_loss));
    edits.batch = pd_table_make(arena, capacity, 0);
    return edits;
}

bool pd_edits_knows(pd_edits *edits, pd_world *world, pred_entity entity)
{
    return pd_table_has(&world->roster, entity) || pd_map_get(&edits->spawned, entity);
}

/* Gives a table zeroed rows for the entities that edits of that kind and trait will write. */
static void add_rows(pd_edits *edits, pd_world *world, edit_kind kind, uint32_t trait)
{
    pd_table *table = pd_world_table(world, trait);
    pd_table *batch = &edits->batch;
    pd_table_clear(batch);
    for (const pd_ranked *it = edits->order; it < edits->order + edits->count; it++) {
        const pd_edit *edit = &edits->queue[it->index];
        bool listed = batch->count && batch->ids[batch->count - 1] == it->key;
        if (edit->kind == kind && edit->trait == trait && !listed &&
            !pd_table_has(table, it->key) &&
            (kind == EDIT_SPAWN || pd_table_has(&world->roster, it->key)))
            pd_table_append(batch, it->key);
    }
    pd_table_merge(table, batch);
    PD_EACH_BIT (local, kind == EDIT_SET ? world->store->schema->traits[trait].locals : 0)
        pd_table_merge(&world->tables[local], batch);
}

/* Makes one edit, but only notes the rows that it drops. */
static void make_edit(pred_step *step, const pd_edit *edit, pd_loss *lost)
{
    pd_world *world = step->world;
    pred_entity entity = edit->role.entity;
    if (edit->kind == EDIT_SPAWN || edit->kind == EDIT_ROLE) {
        pd_world_set_role(world, &edit->role);
    } else if (edit->trait == PRED_WHOLE_ENTITY) {
        if (step->side->despawn)
            step->side->despawn(step, entity);
        lost->whole = true;
    } else if (edit->kind == EDIT_REMOVE) {
        lost->traits |= pd_bit(edit->trait) | step->schema->traits[edit->trait].locals;
    } else {
        const pd_shape *shape = &step->schema->traits[edit->trait];
        memcpy(pd_table_put(&world->tables[edit->trait], entity), edit->value, shape->size);
        /* If the trait was just removed, its local traits went with it and start anew. */
        PD_EACH_BIT (local, lost->traits & shape->locals)
            memset(pd_table_put(&world->tables[local], entity), 0, world->tables[local].size);
        lost->traits &= ~(pd_bit(edit->trait) | shape->locals);
    }
}

static void drop_rows(pd_edits *edits, pd_world *world, uint32_t trait)
{
    uint64_t bit = trait == PRED_WHOLE_ENTITY ? 0 : pd_bit(trait);
    pd_table_clear(&edits->batch);
    for (uint32_t row = 0; row < edits->losses.count; row++) {
        const pd_loss *loss = pd_table_row(&edits->losses, row);
        if (loss->whole || loss->traits & bit)
            pd_table_append(&edits->batch, edits->losses.ids[row]);
    }
    pd_table_subtract(pd_world_table(world, trait), &edits->batch);
}

void pd_edits_apply(pred_step *step)
{
    pd_edits *edits = &step->edits;
    pd_world *world = step->world;
    for (uint32_t i = 0; i < edits->count; i++)
        edits->order[i] = (pd_ranked){edits->queue[i].role.entity, i};
    pd_sort(edits->order, edits->count);
    add_rows(edits, world, EDIT_SPAWN, PRED_WHOLE_ENTITY);
    PD_EACH_BIT (trait, world->traits)
        if (edits->new_rows[trait])
            add_rows(edits, world, EDIT_SET, trait);

    pd_table_clear(&edits->losses);
    const pd_ranked *end = edits->order + edits->count;
    for (const pd_ranked *it = edits->order; it < end;) {
        pred_entity entity = it->key;
        bool exists = pd_table_has(&world->roster, entity);
        pd_loss lost = {0};
        for (; it < end && it->key == entity; it++)
            if (exists && !lost.whole)
                make_edit(step, &edits->queue[it->index], &lost);
        if (lost.whole || lost.traits)
            *(pd_loss *)pd_table_append(&edits->losses, entity) = lost;
    }
    if (edits->losses.count) {
        drop_rows(edits, world, PRED_WHOLE_ENTITY);
        PD_EACH_BIT (trait, world->traits)
            drop_rows(edits, world, trait);
    }
    edits->count = edits->new_entities = 0;
    edits->values_used = 0;
    memset(edits->new_rows, 0, sizeof edits->new_rows);
}

static pred_result queue_edit(pred_step *step, pd_edit edit)
{
    pd_edits *edits = &step->edits;
    if (!pd_edits_knows(edits, step->world, edit.role.entity))
        return PRED_ERROR_NOT_FOUND;
    if (edits->count == edits->capacity)
        return PRED_ERROR_FULL;
    edits->queue[edits->count++] = edit;
    return PRED_OK;
}

pred_entity pred_spawn_id(pred_entity spawner, uint32_t command, pred_tick tick, uint32_t ordinal)
{
    uint64_t family = pd_hash(pd_hash(spawner, command), command ? 0 : tick);
    return pd_hash(family, ordinal) | PD_SPAWNED;
}

pred_result pred_step_spawn(pred_step *step, pred_entity spawner, const pred_command *command,
                            pred_entity *spawned)
{
    if (!step || !spawned || (!spawner && !step->side->is_room))
        return PRED_ERROR_ARGUMENT;
    *spawned = 0;
    pd_edits *edits = &step->edits;
    const pd_table *roster = &step->world->roster;
    const pd_role *parent = pd_world_role(step->world, spawner);
    if (!parent)
        parent = pd_map_get(&edits->spawned, spawner);
    if (spawner && !parent)
        return PRED_ERROR_NOT_FOUND;
    if (roster->count + edits->new_entities >= roster->capacity ||
        edits->count == edits->capacity || edits->spawned.count == edits->spawned.capacity)
        return PRED_ERROR_FULL;

    pd_role role = parent ? *parent : (pd_role){0};
    uint32_t cause = command ? command->id : 0;
    uint64_t family = pred_spawn_id(spawner, cause, step->tick, 0);
    uint32_t ordinal = family == edits->last_family ? edits->next_ordinal : 0;
    pred_entity entity = 0;
    pred_result result = PRED_ERROR_EXISTS;
    while (result == PRED_ERROR_EXISTS) {
        entity = pred_spawn_id(spawner, cause, step->tick, ordinal++);
        if (!pd_edits_knows(edits, step->world, entity))
            result = step->side->spawn ? step->side->spawn(step, entity, spawner) : PRED_OK;
    }
    if (result != PRED_OK)
        return result;

    edits->last_family = family;
    edits->next_ordinal = ordinal;
    edits->new_entities++;
    memcpy(pd_map_put(&edits->spawned, entity), &role, sizeof role);
    *spawned = entity;
    return queue_edit(
        step, (pd_edit){{entity, role.owner, role.flags}, .trait = PRED_WHOLE_ENTITY, EDIT_SPAWN});
}

pred_result pred_step_despawn(pred_step *step, pred_entity entity)
{
    if (!step)
        return PRED_ERROR_ARGUMENT;
    return queue_edit(step,
                      (pd_edit){.role.entity = entity, .trait = PRED_WHOLE_ENTITY, EDIT_REMOVE});
}

pred_result pred_step_set_role(pred_step *step, const pred_role *role)
{
    if (!step || !pd_role_valid(role))
        return PRED_ERROR_ARGUMENT;
    /* Only the room knows who is there. The next player with that id must inherit nothing. */
    if (role->owner && step->side->is_room && !step->side->input(step, role->owner))
        return PRED_ERROR_NOT_FOUND;
    return queue_edit(step, (pd_edit){*role, .kind = EDIT_ROLE});
}

/* Local traits come and go only with the trait that they are beside. */
static bool is_editable(const pred_step *step, uint32_t trait)
{
    return step && trait < step->schema->game.trait_count && !(step->schema->local & pd_bit(trait));
}

pred_result pred_step_add(pred_step *step, pred_entity entity, uint32_t trait, const void *value)
{
    if (!is_editable(step, trait) || !value)
        return PRED_ERROR_ARGUMENT;
    if (!(step->world->traits & pd_bit(trait)))
        return PRED_OK;
    pd_edits *edits = &step->edits;
    pd_table *table = &step->world->tables[trait];
    bool is_new = !pd_table_has(table, entity);
    if ((is_new && table->count + edits->new_rows[trait] >= table->capacity) ||
        edits->values_used + table->size > edits->values_size)
        return PRED_ERROR_FULL;
    uint8_t *copy = edits->values + edits->values_used;
    pred_result result =
        queue_edit(step, (pd_edit){.role.entity = entity, .value = copy, trait, EDIT_SET});
    if (result == PRED_OK) {
        memcpy(copy, value, table->size);
        edits->values_used += table->size;
        edits->new_rows[trait] = (uint16_t)(edits->new_rows[trait] + is_new);
    }
    return result;
}

pred_result pred_step_remove(pred_step *step, pred_entity entity, uint32_t trait)
{
    if (!is_editable(step, trait))
        return PRED_ERROR_ARGUMENT;
    return queue_edit(step, (pd_edit){.role.entity = entity, .trait = trait, EDIT_REMOVE});
}
