/* Seeded chance, and the irregular play that comes of it. */
#ifndef WHIM_H
#define WHIM_H

#include <pred/base.h>

#define TURN_RAD 6.2831853F

float between(uint64_t *dice, float low, float high);
bool one_in(uint64_t *dice, float times);

typedef struct Controls {
    float forward, sideways, heading, tilt;
    bool hop, throwing;
} Controls;

/* What moves a kid's controls, for the player and for the room's kids alike. */
typedef struct whim {
    uint64_t dice;
    Controls controls;
    float wanted_heading, wanted_tilt;
    uint32_t walk_ticks, look_ticks, throw_ticks; /* Until each is chosen anew. */
} whim;

/* A kid runs, sidesteps or stands for a moment at a time, swings an unsteady gaze from one thing to
 * the next, hops now and then, and throws in flurries. */
const Controls *whim_next(whim *it);

#endif
