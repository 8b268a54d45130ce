/* Entities at one moment: who exists, and a table for each trait. */
#ifndef PD_WORLD_WORLD_H
#define PD_WORLD_WORLD_H

#include "base/maths.h"
#include "world/schema.h"
#include "world/table.h"

#include <pred/message.h>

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
    uint64_t stamps;
} pd_store;

typedef struct pd_world {
    pd_table roster;
    pd_table *tables; /* By trait. */
    pd_store *store;
    uint64_t traits; /* The traits that it holds; other tables stay empty. */
} pd_world;

pd_world pd_world_make(pd_arena *arena, pd_store *store, uint64_t traits, uint32_t capacity);

void pd_world_clear(pd_world *world);

/* Copies the traits that `to` holds. */
static inline void pd_world_copy(pd_world *to, pd_world *from)
{
    uint64_t *stamps = &to->store->stamps;
    pd_table_copy(&to->roster, &from->roster, stamps);
    PD_EACH_BIT (trait, to->traits)
        pd_table_copy(&to->tables[trait], &from->tables[trait], stamps);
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

/* Adds the entity if it is new. False if the world is full. */
bool pd_world_set_role(pd_world *world, const pred_role *role);

/* Sets a trait of an entity that exists, with the local traits beside it. False if it is full. */
bool pd_world_set(pd_world *world, pred_entity entity, uint32_t trait, const void *value);

/* Removes a trait, or the entity for PRED_WHOLE_ENTITY. False if it was not there. */
bool pd_world_remove(pd_world *world, pred_entity entity, uint32_t trait);

/* An entity's body: its first trait with a position. */
typedef struct pd_body {
    const pd_shape *shape; /* Null if it has none. */
    const void *row;
    uint32_t trait;
    pred_vec3 position;
} pd_body;

pd_body pd_world_body(pd_world *world, pred_entity entity);

/* The first velocity among the entity's traits, or zero. */
pred_vec3 pd_world_velocity(pd_world *world, pred_entity entity);

/* How long a chain of riders is followed. A longer one is a circle. */
enum { PD_DEEPEST_RIDER = 16 };

/* What the entity rides, or 0. */
pred_entity pd_world_base(pd_world *world, pred_entity entity);

/* The default of pred_tuning's `jump_distance_m`, which is all that a room knows of it. */
#define PD_JUMP_DISTANCE_M 2.0F

/* Whether a trait's position was put elsewhere between two worlds `seconds` apart: it is over
 * `slack_m` further than the entity's velocity can have taken it. False if none is described. */
bool pd_world_leapt(pd_world *a, pd_world *b, pred_entity entity, uint32_t trait, float seconds,
                    float slack_m);

/* Copies out a trait `share` of the way from one world to another. Across a `cut`, or where one
 * lacks it, it is `a`'s until `share` reaches 1. False if it is absent at that moment. */
bool pd_world_blend(pd_world *a, pd_world *b, pred_entity entity, uint32_t trait, float share,
                    bool cut, void *value);

/* A hash of who exists, their roles, and the described bytes of their traits. */
uint64_t pd_world_hash(const pd_world *world);

static inline bool pd_role_valid(const pred_role *role)
{
    return role && role->entity && role->flags <= PRED_ROLE_UNPREDICTED;
}

#endif
