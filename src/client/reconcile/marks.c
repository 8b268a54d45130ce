#include "client/reconcile/marks.h"

/* A blast may shove and hurt every predicted entity at once, and a small set be marked often. A
 * mark that finds no room only makes its change count as a misprediction. */
enum { MARKS_PER_ENTITY = 2, SPARE_MARKS = 64 };

pd_marks pd_marks_make(pd_arena *arena, uint32_t predicted)
{
    uint32_t capacity = MARKS_PER_ENTITY * predicted + SPARE_MARKS;
    return (pd_marks){PD_TAKE(arena, capacity, pred_mark), .capacity = capacity};
}

void pd_marks_hear(pd_marks *marks, pd_predictor *predictor, const pred_mark *mark)
{
    pred_tick judged = predictor->ledger->progress.judged;
    /* In sequence mode, several states can name one tick. */
    bool shown =
        pd_ledger_in_sequence(predictor->ledger) ? mark->tick < judged : mark->tick <= judged;
    bool predicted = pd_table_has(&predictor->choice.chosen, mark->entity) ||
                     pd_table_has(&predictor->world.roster, mark->entity);
    if (shown || !predicted || mark->kind == PRED_MARK_REPLACED || marks->count == marks->capacity)
        return;
    for (const pred_mark *it = marks->pending; it < marks->pending + marks->count; it++)
        if (it->tick == mark->tick && it->entity == mark->entity && it->trait == mark->trait &&
            it->kind == mark->kind)
            return;
    marks->pending[marks->count++] = *mark;
}

void pd_marks_retire(pd_marks *marks, const pd_picture *judged, pd_table *chosen)
{
    uint32_t kept = 0;
    for (const pred_mark *it = marks->pending; it < marks->pending + marks->count; it++)
        if (it->tick > judged->state->tick ||
            (!pd_picture_is_fresh(judged, it->entity) && pd_table_has(chosen, it->entity)))
            marks->pending[kept++] = *it;
    marks->count = kept;
}
