/* The reconciler: it chooses the predicted set, judges the room's state against the record,
 * restores, and re-runs. */
#ifndef PD_CLIENT_RECONCILE_H
#define PD_CLIENT_RECONCILE_H

#include "client/ledger/records.h"
#include "client/ledger/states.h"
#include "client/reconcile/changes.h"
#include "client/reconcile/memo.h"
#include "client/reconcile/selective.h"
#include "world/compare.h"

typedef struct pd_pending_mark {
    pred_mark mark;
    bool differs; /* In the state being judged. */
} pd_pending_mark;

typedef struct pd_row_span {
    uint32_t first, end;
} pd_row_span;

/* What judging one state found. */
typedef struct pd_finding {
    bool close;        /* Something differs within tolerance. */
    bool mispredicted; /* Something differs beyond it. */
    bool deliberate;   /* Something that the room changed on purpose differs. */
    bool structural;   /* Who is in the set, or has what, differs. */
    bool peer_differs; /* Another player's entity is among the differences. */
    pred_cause deliberate_cause;
    pred_correction first;
} pd_finding;

typedef struct pd_reconciler {
    /* The predicted set, as chosen from the judged state and from the one before. */
    pd_table chosen, was_chosen;
    pd_ranked *ranking;
    uint64_t chosen_from; /* The version of the roster. */
    pred_tick ranked_tick;
    uint32_t over_cap;
    bool rechoose, predicts_nothing, warned_of_cap;

    pd_tolerances tolerances;
    pd_screen *screens;     /* By trait. */
    bool tolerance_tuned;   /* Some entity has had its own position tolerance. */
    pd_row_span *differing; /* By trait: the judged record's rows that may differ. */
    pd_pending_mark *marks;
    uint32_t mark_count, mark_capacity;

    uint64_t judged_serial;
    pred_tick judged_tick;
    pred_tick restored_tick; /* Where the last re-run began. */
    pred_tick snapped_tick;  /* Records before it no longer lead to the present. */
    pred_tick skipped_tick;  /* Its record was never stepped. */
    pred_tick waits_since;   /* The first state that judging waited on, or 0. */
    pred_tick drifts_since; /* The first of the states that have differed within tolerance, or 0. */
    pred_cause drift_cause;
    bool demanded; /* The next state corrects, whatever its values. */
    pred_cause demand_cause;

    pd_state *restoring; /* While the host is told of the set that it gives. */
    pd_table changed;    /* For the settle hook. */
    pred_entity *settling;
    bool selects; /* A correction may re-run only what it disturbs. */
    pd_selective selective;
    pd_changes changes;
    pd_memos memos;
    uint64_t passes; /* Counts every run of a tick. */

    int64_t slowest_ns[2]; /* In this second and the last. */
    double second_ends_s, warns_after_s;
} pd_reconciler;

void pd_reconciler_lay_out(pred_client *client, pd_arena *arena, uint32_t predicted,
                           uint32_t record_ticks);
void pd_reconciler_reset(pred_client *client);

/* Makes the next state correct, even if its values agree. */
void pd_reconciler_demand(pred_client *client, pred_cause cause);

void pd_reconciler_hear_mark(pred_client *client, const pred_mark *mark);

int64_t pd_reconciler_slowest(const pred_client *client);

void pd_reconcile(pred_client *client);

/* The newest state that is complete, has been reached and need not wait. Null if there is none. */
pd_state *pd_state_to_judge(pred_client *client);

/* Brings `chosen` up to date with a state. */
void pd_choose(pred_client *client, pd_state *state);

void pd_judge(pred_client *client, pd_world *recorded, pd_state *state, pd_finding *finding);

/* Forgets the marks that a judged state has shown. */
void pd_retire_marks(pred_client *client, pd_state *state);

/* Why a state differs from its record. `thorough` also looks for contact, which costs a pass over
 * the state. */
pred_cause pd_explain(pred_client *client, pd_record *record, pd_state *state,
                      const pd_finding *finding, bool thorough);

typedef enum pd_restoring {
    PD_RESTORE_ALL,    /* Who is there, what they have, and their values. */
    PD_RESTORE_VALUES, /* Only the values that judging found to differ. */
    PD_RESTORE_SEEDS   /* The same, and a selective re-run starts from those entities. */
} pd_restoring;

/* Gives `world` the state's predicted set. It is the client's own world, or the record itself. */
void pd_restore(pred_client *client, pd_world *world, pd_state *state, pd_restoring what);

#endif
