#include "world/edits.h"

#include "base/hash.h"
#include "base/maths.h"
#include "world/step.h"

#include <string.h>

typedef enum edit_kind { EDIT_SPAWN, EDIT_ROLE, EDIT_SET, EDIT_REMOVE } edit_kind;

struct pd_edit {
    pred_role role;
    const void *value;
    uint32_t trait;
    edit_kind kind;
};

pd_edits pd_edits_make(pd_arena *arena, const pd_schema *schema, uint64_t traits, uint32_t capacity)
{
    /* Enough for one system to replace the whole world. */
    pd_edits edits = {.capacity = 2 * capacity + 16};
    PD_EACH_BIT (trait, traits) {
        uint32_t rows = PD_MIN(capacity, schema->traits[trait].capacity);
        edits.capacity += rows;
        edits.values_size += (size_t)rows * schema->traits[trait].size;
    }
    edits.queue = PD_TAKE(arena, edits.capacity, pd_edit);
    edits.values = PD_TAKE(arena, edits.values_size, uint8_t);
    edits.spawned = pd_table_make(arena, capacity, sizeof(pd_role));
    return edits;
}

bool pd_edits_knows(pd_edits *edits, pd_world *world, pred_entity entity)
{
    return pd_table_has(&world->roster, entity) || pd_table_has(&edits->spawned, entity);
}

void pd_edits_apply(pred_step *step)
{
    pd_edits *edits = &step->edits;
    pd_world *world = step->world;
    for (const pd_edit *edit = edits->queue; edit < edits->queue + edits->count; edit++) {
        pred_entity entity = edit->role.entity;
        if (edit->kind != EDIT_SPAWN && !pd_table_has(&world->roster, entity))
            continue;
        bool despawns = edit->kind == EDIT_REMOVE && edit->trait == PRED_WHOLE_ENTITY;
        if (despawns && step->side->despawn)
            step->side->despawn(step, entity);
        if (edit->kind == EDIT_SET)
            pd_world_set(world, entity, edit->trait, edit->value);
        else if (edit->kind == EDIT_REMOVE)
            pd_world_remove(world, entity, edit->trait);
        else
            pd_world_set_role(world, &edit->role);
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
        parent = pd_table_get(&edits->spawned, spawner);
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
    memcpy(pd_table_put(&edits->spawned, entity), &role, sizeof role);
    *spawned = entity;
    return queue_edit(step, (pd_edit){{entity, role.owner, role.flags}, .kind = EDIT_SPAWN});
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
