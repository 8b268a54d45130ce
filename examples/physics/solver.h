/* ODE as a function from one tick's bodies to the next's.
 *
 * It remembers nothing, so a re-run repeats the first run bit for bit. Each island of neighbouring
 * bodies is solved alone, so that also holds for a re-run of only some of them. */
#ifndef PHYSICS_SOLVER_H
#define PHYSICS_SOLVER_H

#include <pred/step.h>

typedef struct solver solver;

/* Null means no memory. All solvers must stay on one thread, since
 * ODE has one random seed for the whole process. */
solver *solver_create(uint32_t max_bodies);

void solver_destroy(solver *self);

/* Moves the bodies that are stepped here. All others are solid stand-ins. */
void solver_step(solver *self, pred_step *step);

#endif
