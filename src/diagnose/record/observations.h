/* Samples and events in a recording. Each stands alone, and is read without the game. */
#ifndef PD_DIAGNOSE_OBSERVATIONS_H
#define PD_DIAGNOSE_OBSERVATIONS_H

#include "base/bits.h"

#include <pred/record.h>

/* A reader fails on a code that a host could not index a table by. */
void pd_pass_observation(pd_bits *bits, uint32_t version, pred_observation *observation);

#endif
