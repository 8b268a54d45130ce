#include "whim.h"

#include <math.h>

float between(uint64_t *dice, float low, float high)
{
    uint64_t bits = *dice += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return low + (high - low) * (float)(bits >> 40) * 0x1p-24F;
}

bool one_in(uint64_t *dice, float times)
{
    return between(dice, 0, times) < 1;
}

/* Counts down, and when the time is up starts again from a number of ticks in the range. */
static bool runs_out(uint64_t *dice, uint32_t *ticks, float least, float most)
{
    if (*ticks > 0) {
        --*ticks;
        return false;
    }
    *ticks = (uint32_t)between(dice, least, most);
    return true;
}

const Controls *whim_next(whim *it)
{
    uint64_t *dice = &it->dice;
    Controls *now = &it->controls;
    if (runs_out(dice, &it->walk_ticks, 8, 55)) {
        bool stands = one_in(dice, 8);
        now->forward = stands ? 0 : fminf(1, between(dice, -0.6F, 2.5F));
        now->sideways = stands ? 0 : roundf(between(dice, -1.3F, 1.3F));
    }
    if (runs_out(dice, &it->look_ticks, 10, 100)) {
        it->wanted_heading = now->heading + between(dice, -1.6F, 1.6F);
        it->wanted_tilt = between(dice, -0.1F, 0.5F);
    }
    float swing = remainderf(it->wanted_heading - now->heading, TURN_RAD);
    swing = swing * between(dice, 0.04F, 0.16F) + between(dice, -0.006F, 0.006F);
    now->heading = remainderf(now->heading + swing, TURN_RAD);
    now->tilt += (it->wanted_tilt - now->tilt) * 0.06F + between(dice, -0.003F, 0.003F);
    now->hop = one_in(dice, 200);
    if (runs_out(dice, &it->throw_ticks, 20, 70))
        now->throwing = one_in(dice, 12);
    return now;
}
