/* The host's view of a room's entities between ticks. */
#include "base/error.h"
#include "base/maths.h"
#include "room/room.h"

#include <string.h>

/* Whether the host may change an entity that exists, and that trait of it. */
static pred_result enter_entity(pred_room *room, pred_entity entity, uint32_t trait)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IN_DOOR_HOOK);
    if (result != PRED_OK)
        return result;
    if (trait != PRED_WHOLE_ENTITY &&
        (trait >= room->schema.game.trait_count || room->schema.local & pd_bit(trait)))
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "trait %u is unknown or local", trait);
    if (!pd_table_has(&room->world.roster, entity))
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "there is no entity %llu",
                       (unsigned long long)entity);
    return PRED_OK;
}

/* The same, where a trait must be named. */
static pred_result enter_trait(pred_room *room, pred_entity entity, uint32_t trait)
{
    return enter_entity(room, entity, trait == PRED_WHOLE_ENTITY ? UINT32_MAX : trait);
}

static pred_result enter_role(pred_room *room, const pred_role *role)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IN_DOOR_HOOK);
    if (result != PRED_OK)
        return result;
    if (!pd_role_valid(role))
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "role needs an entity and known flags");
    if (role->owner && !pd_room_seat(room, role->owner))
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "there is no player %u", role->owner);
    return PRED_OK;
}

pred_result pred_room_spawn(pred_room *room, const pred_role *role)
{
    pred_result result = enter_role(room, role);
    if (result != PRED_OK)
        return result;
    if (role->entity & PD_SPAWNED)
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "an entity's id must be below 2^63");
    if (pd_table_has(&room->world.roster, role->entity))
        return pd_fail(&room->error, PRED_ERROR_EXISTS, "entity %llu exists",
                       (unsigned long long)role->entity);
    if (!pd_world_set_role(&room->world, role))
        return pd_fail(&room->error, PRED_ERROR_FULL, "the game's max_entities is reached");
    pd_room_note_spawn(room, role->entity, room->tick + 1);
    return PRED_OK;
}

pred_result pred_room_despawn(pred_room *room, pred_entity entity)
{
    pred_result result = enter_entity(room, entity, PRED_WHOLE_ENTITY);
    if (result == PRED_OK) {
        pd_room_note_despawn(room, entity, room->tick + 1);
        pd_world_remove(&room->world, entity, PRED_WHOLE_ENTITY);
        pd_map_drop(&room->pointers, entity);
    }
    return result;
}

pred_result pred_room_set_role(pred_room *room, const pred_role *role)
{
    pred_result result = enter_role(room, role);
    if (result == PRED_OK)
        result = enter_entity(room, role->entity, PRED_WHOLE_ENTITY);
    if (result == PRED_OK)
        pd_world_set_role(&room->world, role);
    return result;
}

pred_result pred_room_set(pred_room *room, pred_entity entity, uint32_t trait, const void *value)
{
    pred_result result = enter_trait(room, entity, trait);
    if (result != PRED_OK)
        return result;
    if (!value)
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "value is null");
    if (!pd_world_set(&room->world, entity, trait, value))
        return pd_fail(&room->error, PRED_ERROR_FULL, "the capacity of trait %s is reached",
                       room->schema.traits[trait].layout->name);
    return PRED_OK;
}

pred_result pred_room_remove(pred_room *room, pred_entity entity, uint32_t trait)
{
    pred_result result = enter_trait(room, entity, trait);
    if (result == PRED_OK && !pd_world_remove(&room->world, entity, trait))
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "entity %llu has no %s",
                       (unsigned long long)entity, room->schema.traits[trait].layout->name);
    return result;
}

pred_result pred_room_mark(pred_room *room, pred_entity entity, uint32_t trait, pred_mark_kind kind)
{
    pred_result result = enter_trait(room, entity, trait);
    if (result != PRED_OK)
        return result;
    if ((uint32_t)kind > PRED_MARK_TELEPORT)
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "the kind of mark is unknown");
    pd_room_post_mark(room, &(pred_mark){room->tick + 1, entity, trait, (uint32_t)kind});
    return PRED_OK;
}

const void *pred_room_get(pred_room *room, pred_entity entity, uint32_t trait)
{
    if (!room || trait >= room->schema.game.trait_count)
        return NULL;
    return pd_world_get(&room->world, entity, trait);
}

pred_column pred_room_column(const pred_room *room, uint32_t trait)
{
    if (!room || trait >= room->schema.game.trait_count)
        return (pred_column){.trait = trait};
    const pd_table *table = &room->world.tables[trait];
    return (pred_column){table->ids, table->rows, table->count, trait, table->size};
}

const pred_role *pred_room_roles(const pred_room *room, uint32_t *count)
{
    if (count)
        *count = room ? room->world.roster.count : 0;
    if (!room)
        return NULL;
    const pd_table *roster = &room->world.roster;
    pd_role_list *list = room->role_list;
    if (!pd_table_unchanged(roster, list->roster)) {
        for (uint32_t row = 0; row < roster->count; row++) {
            const pd_role *role = pd_table_row(roster, row);
            list->roles[row] = (pred_role){roster->ids[row], role->owner, role->flags};
        }
        list->roster = roster->stamps;
    }
    return list->roles;
}

pred_result pred_room_set_pointer(pred_room *room, pred_entity entity, void *pointer)
{
    if (!room)
        return PRED_ERROR_ARGUMENT;
    bool known = room->call == PD_ROOM_IN_CALLBACK
                     ? pd_edits_knows(&room->step.edits, &room->world, entity)
                     : pd_table_has(&room->world.roster, entity);
    void **row = known ? pd_map_put(&room->pointers, entity) : NULL;
    if (!row)
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "there is no entity %llu",
                       (unsigned long long)entity);
    *row = pointer;
    return PRED_OK;
}

void *pred_room_pointer(pred_room *room, pred_entity entity)
{
    void **row = room ? pd_map_get(&room->pointers, entity) : NULL;
    return row ? *row : NULL;
}
