/* The first difference between two worlds, and what to tell the programmer of it. */
#ifndef PD_DIAGNOSE_DIFFERENCE_H
#define PD_DIAGNOSE_DIFFERENCE_H

#include "world/world.h"

#include <pred/check.h>

/* Compares who exists, and then every described field exactly, by trait, entity and field. If any
 * differs it fills in where, with both values. */
bool pd_worlds_differ(pd_world *first, pd_world *second, pred_check_finding *finding);

pred_result pd_finding_explain(const pd_schema *schema, const pred_check_finding *finding,
                               pred_error *error);

#endif
