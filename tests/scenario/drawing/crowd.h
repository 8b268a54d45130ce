/* A game for property tests: a seeded crowd that does all that can make a re-run hard to limit,
 * while it keeps the promises of its reach and its memos. */
#ifndef TESTS_DRAWING_CROWD_H
#define TESTS_DRAWING_CROWD_H

#include "support/rig.h"

enum { CROWD_MAX_ENTITIES = 96 };

/* A rig, not yet started, whose settings, scene, faults and players all follow from the seed. */
test_rig *crowd_create(uint64_t seed);
void crowd_destroy(test_rig *rig);

#endif
