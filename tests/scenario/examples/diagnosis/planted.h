/* The arena, with a bug planted in one more system. */
#ifndef TESTS_DIAGNOSE_PLANTED_H
#define TESTS_DIAGNOSE_PLANTED_H

#include "scene/scene.h"

typedef enum planted_bug {
    BUG_NONE,
    BUG_STATIC_STUMBLE, /* A timer in a static variable moves walkers by 20 cm. */
    BUG_RANDOM_WIND,    /* An unshared random number moves them, within tolerance each tick. */
    BUG_RANDOM_CHARGE,  /* The same gives them a charge now and then. */
    BUG_COUNT
} planted_bug;

/* It lasts until the next call. */
const scene *planted_arena(planted_bug bug);

#endif
