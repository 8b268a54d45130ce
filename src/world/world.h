/* Entities at one moment: who exists, and a table for each trait. */
#ifndef PD_WORLD_WORLD_H
#define PD_WORLD_WORLD_H

#include "base/maths.h"
#include "world/schema.h"
#include "world/table.h"

#include <pred/event.h>

/* The bit that every spawned entity's id has. */
#define PD_SPAWNED ((pred_entity)1 << 63)

/* A row of the roster: a pred_role without its id. */
typedef struct pd_role {
    pred_player owner;
    uint32_t flags;
} pd_role;

/* What all worlds of one handle share. */
typedef struct pd_store {
    const pd_schema *schema;
    pd_stamper stamper;
} pd_store;

typedef struct pd_world {
    pd_table roster;
    pd_table *tables; /* By trait. */
    pd_store *store;
    uint64_t traits; /* The traits that it holds; other tables stay empty. */
} pd_world;

pd_world pd_world_make(pd_arena *arena, pd_store *store, uint64_t traits, uint32_t capacity);

void pd_world_clear(pd_world *world);

/* A trait's table, or the roster for PRED_WHOLE_ENTITY. */
static inline pd_table *pd_world_table(pd_world *world, uint32_t trait)
{
    return trait == PRED_WHOLE_ENTITY ? &world->roster : &world->tables[trait];
}

/* Copies the traits that `to` holds. */
static inline void pd_world_copy(pd_world *to, pd_world *from)
{
    pd_stamper *stamper = &to->store->stamper;
    pd_table_copy(&to->roster, &from->roster, stamper);
    PD_EACH_BIT (trait, to->traits)
        pd_table_copy(&to->tables[trait], &from->tables[trait], stamper);
}

/* Makes one entity in `to` what it is in `from`, which may be absent. */
void pd_world_copy_entity(pd_world *to, pd_world *from, pred_entity entity);

static inline void *pd_world_get(pd_world *world, pred_entity entity, uint32_t trait)
{
    return pd_table_get(&world->tables[trait], entity);
}

static inline const pd_role *pd_world_role(pd_world *world, pred_entity entity)
{
    return pd_table_get(&world->roster, entity);
}

/* The first row from `row` on with an owner or a flag, or else the count. Most have neither. */
static inline uint32_t pd_roster_next_role(const pd_table *roster, uint32_t row)
{
    enum { BLOCK = 32 };
    static const pd_role none[BLOCK];
    const pd_role *roles = pd_table_row(roster, 0);
    while (row < roster->count && !roles[row].owner && !roles[row].flags) {
        bool block = row % BLOCK == 0 && row + BLOCK <= roster->count;
        row += block && memcmp(roles + row, none, sizeof none) == 0 ? BLOCK : 1;
    }
    return row;
}

/* Adds the entity if it is new. False if the world is full. */
bool pd_world_set_role(pd_world *world, const pred_role *role);

/* Sets a trait of an entity that exists, with the local traits beside it. False if it is full. */
bool pd_world_set(pd_world *world, pred_entity entity, uint32_t trait, const void *value);

/* Removes a trait, or the entity for PRED_WHOLE_ENTITY. False if it was not there. */
bool pd_world_remove(pd_world *world, pred_entity entity, uint32_t trait);

/* For a report: whether a trait's row is there, or for PRED_WHOLE_ENTITY the role. */
pred_value pd_presence_value(const void *row, uint32_t trait);

/* A hash of who exists, their roles, and the described bytes of their traits. */
uint64_t pd_world_hash(const pd_world *world);

static inline bool pd_role_valid(const pred_role *role)
{
    return role && role->entity && role->flags <= PRED_ROLE_UNPREDICTED;
}

/* As the player in the next function: any but the owner. */
#define PD_ANOTHER_PLAYER UINT32_MAX

/* Whether a player's client predicts an entity, caps and tuning aside. `relayed` says that it has
 * the input of the entity's owner, if there is one. `role` may be null. */
static inline bool pd_role_predicted_by(const pd_role *role, pred_player player, bool relayed)
{
    if (!role || role->flags & PRED_ROLE_UNPREDICTED)
        return false;
    return role->flags & PRED_ROLE_PREDICTED || role->owner == player || (relayed && role->owner);
}

#endif
