#include "client/view/view.h"

#include "client/reconcile/judge.h"
#include "client/view/riders.h"

void pd_view_lay_out(pd_view *view, pd_arena *arena, pd_predictor *predictor)
{
    pd_looks_lay_out(&view->looks, arena, predictor);
    view->smoothing = pd_smoothing_make(arena, &view->looks);
    view->hindsight = pd_hindsight_make(arena, predictor->ledger);
}

void pd_view_reset(pd_view *view)
{
    pd_looks *looks = &view->looks;
    pd_table_clear(&looks->table);
    pd_map_clear(&looks->offsets);
    pd_map_clear(&view->smoothing.held);
    pd_timeline_reset(&looks->timeline, looks->ledger);
    looks->predicted_at = looks->share = 0;
    view->hindsight.count = 0;
}

pred_tick pd_view_move_to(pd_view *view, double at)
{
    pd_looks *looks = &view->looks;
    looks->predicted_at = PD_MAX(at, looks->predicted_at);
    pred_tick whole = (pred_tick)looks->predicted_at;
    looks->share = (float)(looks->predicted_at - (double)whole);
    return looks->ledger->session.origin + whole;
}

void pd_view_hold_all(pd_view *view)
{
    const pd_table *predicted = &view->looks.entities->predicted;
    for (uint32_t row = 0; row < predicted->count; row++)
        pd_smoothing_hold(&view->smoothing, predicted->ids[row], 0);
}

/* As many as can be held. */
static void hold_revised_entities(pd_view *view)
{
    pd_entities *entities = view->looks.entities;
    for (uint32_t i = 0; entities->revised_count && i < entities->unsettled_count; i++) {
        pd_known *known = pd_entities_unsettled(entities, i);
        if (known->revised && pd_smoothing_hold(&view->smoothing, pd_entities_id(entities, known),
                                                known->broke ? PD_TELEPORTED : 0))
            pd_entities_acknowledge(entities, known);
    }
}

void pd_view_compare(pd_view *view, const pd_map *rulings)
{
    pd_smoothing_hold_revised(&view->smoothing);
    hold_revised_entities(view);
    for (uint32_t slot = 0; slot < rulings->count; slot++) {
        const pd_ruling *ruling = pd_map_row(rulings, slot);
        if (ruling->teleported)
            pd_smoothing_hold(&view->smoothing, rulings->ids[slot], PD_TELEPORTED);
        else if (ruling->shoved)
            pd_smoothing_hold(&view->smoothing, rulings->ids[slot],
                              PD_SHOVED | (ruling->had_leapt ? PD_HAD_LEAPT : 0));
    }
}

void pd_view_release(pd_view *view)
{
    do {
        hold_revised_entities(view);
        pd_smoothing_release(&view->smoothing);
    } while (view->looks.entities->revised_count);
}

/* Boarding, leaving and a change of course all move a rider, so they slide. */
static void follow_courses(pd_view *view)
{
    pd_looks *looks = &view->looks;
    for (uint32_t row = 0; row < looks->table.count; row++) {
        pred_entity entity = looks->table.ids[row];
        pd_look *look = pd_table_row(&looks->table, row);
        pd_course course;
        if (look->basis != PD_FROM_RECORDS || !pd_looks_equip(looks, entity, look))
            continue;
        if (pd_riders_find_course(looks, entity, look->offsets, &course)) {
            if (!look->offsets->teleported)
                pd_smoothing_hold(&view->smoothing, entity, PD_SWITCHED);
            look->offsets->course = course;
        }
        look->offsets->teleported = false;
    }
}

void pd_view_finish(pd_view *view)
{
    pd_looks *looks = &view->looks;
    /* First, so that those of forgotten entities make room. */
    if (looks->table.count > looks->entities->predicted.count ||
        !pd_entities_all_told(looks->entities))
        pd_looks_prune(looks);
    pd_view_settle(view);
    if (looks->ledger->schema.riding) {
        follow_courses(view);
        pd_view_settle(view);
        pd_riders_find_lifted(looks);
    }
}
