/* The values that the host draws. */
#ifndef PD_CLIENT_DRAW_H
#define PD_CLIENT_DRAW_H

#include "client/view/looks.h"

/* False if the entity is not drawn, or does not have the trait. */
bool pd_draw(pd_looks *looks, pred_entity entity, uint32_t trait, void *value);

/* As pred_client_drawn_rows. Between the few entities that have a look, whole stretches are left to
 * the interpolator. */
uint32_t pd_draw_rows(pd_looks *looks, uint32_t trait, pred_entity *entities, void *values,
                      uint32_t capacity);

#endif
