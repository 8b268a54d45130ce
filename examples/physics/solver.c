/* Finds the islands that are awake. island.c solves each. */
#include "solver.h"

#include "island.h"

#include <math.h>
#include <stdlib.h>

#define SLEEP_AFTER_S 0.5F
#define STILL_SPEED_MPS 0.08F
#define STILL_SPIN_RADPS 0.25F
#define SANE_LIMIT 1e4F

struct solver {
    dynamics *engine;
    member *known; /* Every body of this tick, by rising id. */
    uint32_t known_count;
    uint32_t capacity;
    member **island;
};

solver *solver_create(uint32_t max_bodies)
{
    solver *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->capacity = max_bodies;
    self->known = calloc(max_bodies, sizeof(member));
    self->island = calloc(max_bodies, sizeof(member *));
    self->engine = dynamics_create();
    if (self->known && self->island && self->engine)
        return self;
    solver_destroy(self);
    return NULL;
}

void solver_destroy(solver *self)
{
    if (!self)
        return;
    dynamics_destroy(self->engine);
    free(self->island);
    free(self->known);
    free(self);
}

static bool is_below(pred_vec3 v, float length)
{
    return v.x * v.x + v.y * v.y + v.z * v.z < length * length;
}

/* ODE aborts on a NaN or a zero quaternion, and these values may have come over the network. */
static bool is_sane(const Body *body)
{
    const pred_quat q = body->rotation;
    return body->kind < BODY_KIND_COUNT && is_below(body->position, SANE_LIMIT) &&
           is_below(body->velocity, SANE_LIMIT) && is_below(body->spin, SANE_LIMIT) &&
           fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.5F;
}

static void gather(solver *self, pred_step *step, uint16_t sleep_ticks)
{
    self->known_count = 0;
    for (pred_cursor at = {0};
         self->known_count < self->capacity && pred_step_next(step, PHYSICS_BODY, &at);) {
        const Body *body = at.data;
        if (is_sane(body))
            self->known[self->known_count++] = (member){.entity = at.entity,
                                                        .start = *body,
                                                        .result = at.stepped,
                                                        .awake = body->still_ticks < sleep_ticks};
    }
}

static void wake_near_stand_ins(solver *self)
{
    member *end = self->known + self->known_count;
    member **sleepers = self->island; /* Not in use yet. */
    uint32_t count = 0;
    for (member *one = self->known; one < end; one++)
        if (one->result && !one->awake)
            sleepers[count++] = one;
    for (member *one = self->known; one < end; one++)
        for (uint32_t i = 0; !one->result && one->awake && i < count; i++)
            sleepers[i]->awake |= members_near(sleepers[i], one);
}

/* Lists, by rising id, all that a chain of neighbours ties to `first`. A stand-in cannot be moved,
 * so it ends a chain and may border on several islands. */
static uint32_t find_island(solver *self, member *first)
{
    member *end = self->known + self->known_count;
    uint32_t count = 1;
    self->island[0] = first->island = first;
    for (uint32_t i = 0; i < count; i++) {
        for (member *other = self->known; self->island[i]->result && other < end; other++) {
            if (other->island != first && members_near(self->island[i], other)) {
                other->island = first;
                self->island[count++] = other;
            }
        }
    }
    count = 0;
    for (member *other = self->known; other < end; other++)
        if (other->island == first)
            self->island[count++] = other;
    return count;
}

static void count_stillness(Body *body, uint16_t sleep_ticks)
{
    if (!is_below(body->velocity, STILL_SPEED_MPS) || !is_below(body->spin, STILL_SPIN_RADPS))
        body->still_ticks = 0;
    else if (body->still_ticks < sleep_ticks)
        body->still_ticks++;
}

void solver_step(solver *self, pred_step *step)
{
    const float delta_s = pred_step_delta(step);
    const uint16_t sleep_ticks = (uint16_t)(SLEEP_AFTER_S / delta_s);
    const Rink *rink = pred_step_read(step, RINK_ENTITY, PHYSICS_RINK);
    dynamics_place_walls(self->engine, rink && rink->half_m > 0 ? rink->half_m : SANE_LIMIT);
    gather(self, step, sleep_ticks);
    wake_near_stand_ins(self);
    for (member *first = self->known; first < self->known + self->known_count; first++) {
        if (!first->result || !first->awake || first->island)
            continue;
        const uint32_t count = find_island(self, first);
        const uint32_t seed = pred_step_random(step, self->island[0]->entity, 0);
        dynamics_solve(self->engine, self->island, count, seed, delta_s);
        for (uint32_t i = 0; i < count; i++)
            if (self->island[i]->result)
                count_stillness(self->island[i]->result, sleep_ticks);
    }
}
