/* One island's tick in ODE. Nothing else in the scene knows of ODE. */
#ifndef PHYSICS_ISLAND_H
#define PHYSICS_ISLAND_H

#include "body.h"

/* A body, for the length of one tick. */
typedef struct member {
    pred_entity entity;
    Body start;
    Body *result;          /* Null for a stand-in. */
    struct member *island; /* Names the last island that it was found in. */
    struct dxBody *loaded; /* ODE's, while the island is being solved. */
    bool awake;
} member;

static inline bool members_near(const member *a, const member *b)
{
    const float x = a->start.position.x - b->start.position.x;
    const float y = a->start.position.y - b->start.position.y;
    const float z = a->start.position.z - b->start.position.z;
    return x * x + y * y + z * z < BODY_REACH_M * BODY_REACH_M;
}

typedef struct dynamics dynamics;

/* The world that both sides build. Step it on the thread that made it. Null means no memory. */
dynamics *dynamics_create(void);

void dynamics_destroy(dynamics *self);

void dynamics_place_walls(dynamics *self, float half_m);

/* Writes each member's `result`. They must come in the same order on every side. */
void dynamics_solve(dynamics *self, member *const *island, uint32_t count, uint32_t seed,
                    float delta_s);

#endif
