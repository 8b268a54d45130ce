/* What a run of a tick had made of the world after each system, to tell where two runs parted.
 *
 * Every run is traced as it goes, since a bug may not strike again when asked. A digest is a sum
 * over rows, so the traces of a tick's islands add up to that of the whole. */
#ifndef PD_DIAGNOSE_TRACE_H
#define PD_DIAGNOSE_TRACE_H

#include "world/step.h"

typedef struct pd_digest {
    uint64_t restored; /* Of what a correction restores: described fields, and local traits. */
    uint64_t whole;    /* With the undescribed bytes too. */
} pd_digest;

/* There is one for each system that ran, in order. */
typedef struct pd_stage {
    pd_digest digest;
    uint32_t system;
} pd_stage;

typedef struct pd_trace {
    pd_stage *stages;
    uint32_t count; /* In the latest island. */
    uint32_t capacity;
} pd_trace;

typedef struct pd_table_digest {
    uint8_t *restored; /* A row with every bit set that a correction restores. */
    uint64_t seed;
    pd_digest digest; /* Good while the table has these stamps. */
    pd_stamps stamps;
} pd_table_digest;

/* Spares digesting the tables that a system left alone. */
typedef struct pd_digester {
    pd_table_digest roster, *traits;
} pd_digester;

pd_digester pd_digester_make(pd_arena *arena, const pd_schema *schema);

pd_trace pd_trace_make(pd_arena *arena, const pred_game *game);
void pd_trace_clear(pd_trace *trace);

/* Adds the step's world to the next stage. The tick began with `start`. */
void pd_trace_add(pd_trace *trace, pd_digester *digester, pred_step *step, pd_world *start,
                  uint32_t system);

/* The system since which two runs have differed without a break, given that they do at a stage.
 * `poisoned` says that their undescribed bytes were never the same. */
uint32_t pd_trace_blame(const pd_trace *first, const pd_trace *second, uint32_t stage,
                        bool poisoned);

#endif
