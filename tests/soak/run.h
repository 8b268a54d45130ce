/* One seed's run: a random game, played through random faults and then in peace. */
#ifndef SOAK_RUN_H
#define SOAK_RUN_H

#include <stdint.h>

/* What the runs have exercised. */
typedef struct totals {
    uint64_t updates, corrections, verdicts[4], joins, restarts, narrowings;
    uint64_t liar_commands, liar_rewinds, forged_verdicts, replacements;
    uint64_t messages, resumes, moves;
} totals;

typedef struct failure {
    const char *rule; /* Null if all held. */
    double at_s, peace_began_s;
} failure;

failure run_seed(uint64_t seed, totals *sum);

/* The same for a gate and its rooms. */
failure run_evening(uint64_t seed, totals *sum);

#endif
