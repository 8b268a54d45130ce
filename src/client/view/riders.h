/* Drawing a rider on its base when one of them is predicted and the other is not. */
#ifndef PD_CLIENT_RIDERS_H
#define PD_CLIENT_RIDERS_H

#include "client/view/looks.h"

/* The course that a predicted entity stands on now. False if it is still on the one that it had;
 * its slide then turns with the base. */
bool pd_riders_find_course(pd_looks *looks, pred_entity entity, pd_offsets *offsets,
                           pd_course *course);

/* Notes which interpolated entities may be carried by a base that is drawn ahead. */
void pd_riders_find_lifted(pd_looks *looks);

static inline bool pd_look_is_carried(const pd_look *look)
{
    return look->offsets && look->offsets->course.base && look->offsets->course.carried;
}

/* Puts one of such an entity's traits on its base as that is drawn. */
void pd_riders_carry(pd_looks *looks, const pd_look *look, uint32_t trait, void *value);

static inline bool pd_look_rides(const pd_look *look)
{
    return (look->offsets && look->offsets->course.base && !look->offsets->course.carried) ||
           look->lifted_until;
}

/* How far such an entity is drawn from where its own basis has it. */
pred_vec3 pd_riders_shift(pd_looks *looks, pred_entity entity, const pd_look *look);

#endif
