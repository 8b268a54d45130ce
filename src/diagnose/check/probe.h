/* Probing one memo of a tick: changing what it may not depend on, to see whether it goes stale.
 *
 * The calls go through a client's own store of memos, so that its rule alone says what is reused.
 * A change that the rule notices only wastes the probe. */
#ifndef PD_DIAGNOSE_PROBE_H
#define PD_DIAGNOSE_PROBE_H

#include "client/predict/memo.h"

typedef struct pd_probe {
    pd_memos memos;
    pd_changes changes;
    uint64_t pass;
    bool remembers; /* Otherwise every call is computed. */

    /* The call that is probed, drawn by lot from those of the tick's first run. */
    pred_entity entity; /* 0 if there was none. */
    pred_entity base;
    pred_vec3 position;
    float reach_m;
    uint32_t body_trait;
    uint32_t calls;
} pd_probe;

/* A world to change, and the same of an earlier tick to take values from. */
typedef struct pd_probed_world {
    pd_world *now, *earlier;
} pd_probed_world;

void pd_probe_lay_out(pd_probe *probe, pd_arena *arena, uint32_t entities);

/* Forgets all results and changes. */
void pd_probe_clear(pd_probe *probe);

/* Fills a memo's result. */
void pd_probe_call(pd_probe *probe, pred_step *step, const pred_memo *memo);

/* Changes the entity's traits other than its body. */
void pd_probe_change_traits(const pd_probe *probe, pd_probed_world stepped,
                            pd_probed_world outside);

/* Changes the other entities that are not within the memo's reach, and moves them further off. */
void pd_probe_change_beyond(pd_probe *probe, pd_probed_world stepped, pd_probed_world outside);

#endif
