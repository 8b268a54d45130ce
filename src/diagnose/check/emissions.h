/* The effects that a run of a tick emitted, and the first that another run does not match. */
#ifndef PD_DIAGNOSE_EMISSIONS_H
#define PD_DIAGNOSE_EMISSIONS_H

#include "diagnose/check/flaw.h"

typedef struct pd_emission {
    pred_effect effect;
    uint64_t identity;
    uint32_t stage; /* Of the run's trace. */
} pd_emission;

typedef struct pd_emissions {
    pd_emission *list;
    uint32_t count; /* It goes on rising when the list is full. */
} pd_emissions;

pd_emissions pd_emissions_make(pd_arena *arena);
void pd_emissions_add(pd_emissions *emissions, const pred_effect *effect, uint32_t stage);

/* If an effect is emitted more often in one run, this fills in the earliest such and its stage.
 * Without `counted`, any number of emissions is as good as one. */
bool pd_emissions_differ(const pd_emissions *first, const pd_emissions *second, bool counted,
                         pd_flaw *flaw, uint32_t *stage);

#endif
