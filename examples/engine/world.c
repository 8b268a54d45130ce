#include "world.h"

#define TOP_SPEED_MPS 6.0F
#define GRIP 0.15F
#define DASH_MPS 12.0F

enum { FULL_ENERGY = 240, DASH_ENERGY = 60 };

void world_step(world *self, uint32_t slot)
{
    Motion *motion = &self->motions[slot];
    const float wish[2] = {(float)self->sticks[slot].x / 127, (float)self->sticks[slot].y / 127};
    for (int axis = 0; axis < 2; axis++) {
        motion->velocity[axis] += (wish[axis] * TOP_SPEED_MPS - motion->velocity[axis]) * GRIP;
        motion->position[axis] += motion->velocity[axis] * STEP_S;
    }
    if (self->energies[slot].points < FULL_ENERGY)
        self->energies[slot].points++;
}

bool world_dash(world *self, uint32_t slot)
{
    if (self->energies[slot].points < DASH_ENERGY)
        return false;
    self->energies[slot].points -= DASH_ENERGY;
    self->motions[slot].velocity[0] += DASH_MPS;
    return true;
}
