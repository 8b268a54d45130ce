/* Drawing a rider on its base when one of them is predicted and the other is not. */
#ifndef PD_CLIENT_RIDERS_H
#define PD_CLIENT_RIDERS_H

#include "world/world.h"

#include <pred/client.h>

typedef struct pd_riding {
    /* A predicted rider is carried along by the velocity that it reads from an interpolated base,
     * so it stands on the course from the base's newest state. Its own predicted riders stand on
     * the same course. `base` is 0 for any other. */
    pred_entity base;
    pred_vec3 position, velocity;
    double time;
    /* The moment on the timeline at which an interpolated rider is clear of the last base. */
    double shifted_until;
} pd_riding;

struct pd_resident;

/* The first base under an entity that is not in the predicted world, or 0. */
pred_entity pd_riders_carrier(pd_world *predicted, pred_entity entity);

/* Notes who rides what in this frame. */
void pd_riders_follow(pred_client *client);

/* How far an entity is drawn from where its own timeline has it. */
pred_vec3 pd_riders_shift(pred_client *client, pred_entity entity, const struct pd_resident *rider);

#endif
