/* Drawing a rider on its base when one of them is predicted and the other is not. */
#ifndef PD_CLIENT_RIDERS_H
#define PD_CLIENT_RIDERS_H

#include "client/view/looks.h"

/* The course that a predicted entity stands on now. False if it is still on the one that it had. */
bool pd_riders_find_course(pd_looks *looks, pred_entity entity, const pd_course *had,
                           pd_course *course);

/* Notes which interpolated entities may be carried by a base that is drawn ahead. */
void pd_riders_find_lifted(pd_looks *looks);

pred_vec3 pd_riders_shift(pd_looks *looks, pred_entity entity, const pd_look *look);

/* pd_looks_sample, with a rider moved onto its base. */
static inline bool pd_riders_sample(pd_looks *looks, pred_entity entity, const pd_look *look,
                                    uint32_t trait, void *value)
{
    const pred_field *position = looks->ledger->schema.traits[trait].position;
    if (!pd_looks_sample(looks, entity, look, trait, value))
        return false;
    if (position && (look->course.base || look->lifted))
        pd_field_move(position, value, pd_riders_shift(looks, entity, look));
    return true;
}

#endif
