/* Writing the room's state into the predicted set. */
#ifndef PD_CLIENT_RESTORE_H
#define PD_CLIENT_RESTORE_H

#include "client/reconcile/judge.h"

typedef struct pd_wrong_row pd_wrong_row;

typedef struct pd_restorer {
    pd_predictor *predictor;
    /* The rows that are to be written, and whose they are. */
    pd_wrong_row *rows;
    pred_entity *entities;
    uint32_t count;

    pd_table batch, spare;
    pd_table changed; /* For the `settle` hook. */
    pd_ranked *depths;
} pd_restorer;

void pd_restorer_lay_out(pd_restorer *restorer, pd_arena *arena, pd_predictor *predictor);

/* Gives the predicted world the state's predicted set and their traits. Rows that it already has
 * keep their values. */
void pd_restore_structure(pd_restorer *restorer, const pd_picture *actual);

/* Lists the rows of a world that the state has otherwise. `differing` is the judge's, if the world
 * has the rows that it judged, and else null. */
void pd_restore_list(pd_restorer *restorer, pd_world *world, const pd_picture *actual,
                     const pd_row_span *differing);

/* Writes those rows into that world, which is at `tick`, and lets the host settle what changed. */
void pd_restore_write(pd_restorer *restorer, pd_world *world, pred_tick tick);

#endif
