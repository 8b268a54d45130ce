/* The first difference between two worlds. */
#ifndef PD_DIAGNOSE_DIFFERENCE_H
#define PD_DIAGNOSE_DIFFERENCE_H

#include "world/world.h"

#include <pred/check.h>

/* Compares who exists, and then every described field exactly, by trait, entity and field. If any
 * differs it fills in where, with both values. */
bool pd_worlds_differ(pd_world *first, pd_world *second, pred_check_finding *finding);

#endif
