#include "client/view/misdraws.h"

#include "client/view/noticeable.h"

void pd_misdraw_report(pd_entities *entities, pred_misdraw_kind kind, pred_entity entity,
                       pred_tick tick, pred_misdraw misdraw)
{
    pred_stats *stats = &entities->ledger->stats;
    double *largest[] = {[PRED_MISDRAW_OFF] = &stats->drawn_error_max_m,
                         [PRED_MISDRAW_SLID] = &stats->slid_max_m,
                         [PRED_MISDRAW_JUMPED] = &stats->jumped_max_m};
    if (!isfinite(misdraw.distance_m))
        return;
    *largest[kind] = PD_MAX(*largest[kind], misdraw.distance_m);
    if (misdraw.distance_m > PD_VISIBLE &&
        pd_events_heed(&entities->ledger->events, PRED_EVENT_MISDRAWN))
        pd_entities_raise(entities, &(pred_event){.kind = PRED_EVENT_MISDRAWN,
                                                  .tick = tick,
                                                  .entity = entity,
                                                  .detail = kind,
                                                  .misdraw = misdraw});
}
