/* What the host sees of a client. It reads the parts below it, and nothing here feeds back into the
 * simulation. */
#ifndef PD_CLIENT_VIEW_H
#define PD_CLIENT_VIEW_H

#include "client/view/hindsight.h"
#include "client/view/smoothing.h"

typedef struct pd_view {
    pd_looks looks;
    pd_smoothing smoothing;
    pd_hindsight hindsight;
} pd_view;

void pd_view_lay_out(pd_view *view, pd_arena *arena, pd_predictor *predictor);
void pd_view_reset(pd_view *view);

/* Draws predicted entities at a moment, in ticks since the first state. It never goes back. Returns
 * the tick of the first record to draw from. */
pred_tick pd_view_move_to(pd_view *view, double at);

/* The clock is about to skip, so that every predicted entity will be drawn from another tick. */
void pd_view_hold_all(pd_view *view);

/* Holds what a reconciling has changed, while the records still have the former run. `rulings` are
 * the judge's. */
void pd_view_compare(pd_view *view, const pd_map *rulings);

void pd_view_release(pd_view *view);

/* Catches up with the entities, and turns all that is held into slides. */
static inline void pd_view_settle(pd_view *view)
{
    if (view->smoothing.held.count || view->looks.entities->revised_count)
        pd_view_release(view);
}

/* Ends a frame, once the entities have been swept. */
void pd_view_finish(pd_view *view);

#endif
