/* Telling the host what the player saw go wrong. */
#ifndef PD_CLIENT_MISDRAWS_H
#define PD_CLIENT_MISDRAWS_H

#include "client/entities/entities.h"

/* Counts it in the stats, and raises an event if it is large enough to see. */
void pd_misdraw_report(pd_entities *entities, pred_misdraw_kind kind, pred_entity entity,
                       pred_tick tick, pred_misdraw misdraw);

#endif
