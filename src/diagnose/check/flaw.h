/* What the self-check found, and what to tell the programmer of it. */
#ifndef PD_DIAGNOSE_FLAW_H
#define PD_DIAGNOSE_FLAW_H

#include "world/schema.h"

#include <pred/check.h>

/* What was not the same for two runs. */
typedef enum pd_variation {
    PD_VARY_NOTHING,
    PD_VARY_BUILD,
    PD_VARY_UNDESCRIBED,
    PD_VARY_ISLANDS,
    PD_VARY_MEMO_REUSE,
    /* One of the runs reused a memo from before these changed: */
    PD_VARY_BEYOND_MEMO,
    PD_VARY_MEMO_TRAITS,
    PD_VARY_MEMO_ACTIONS
} pd_variation;

typedef struct pd_flaw {
    pred_check_finding finding;
    pd_variation variation;
    bool in_effect; /* And in no field. */
    pred_effect effect;
    bool in_tick;    /* And not in the worlds as built. */
    uint32_t system; /* Or PD_MOVE. */
} pd_flaw;

/* Completes the finding, and fails with the line that explains it. */
pred_result pd_flaw_report(pd_flaw *flaw, const pd_schema *schema, pred_error *error);

#endif
