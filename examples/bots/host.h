/* A room that plays a scene, on a clock that may run slow or fast. */
#ifndef BOTS_HOST_H
#define BOTS_HOST_H

#include "options.h"

typedef struct host {
    pred_room *room;
    void *side;
    const options *chosen;
    pred_transport transport;
    int64_t now_ns;       /* True time, like the two below. */
    int64_t start_ns;     /* Of the first update; negative before it. */
    int64_t next_tick_ns; /* When the room next has a tick to step. */
} host;

/* `self` must stay where it is. Call host_destroy afterwards, also if this fails. */
bool host_create(host *self, const options *chosen, const scene_setup *setup, const pred_game *game,
                 pred_transport transport, pred_error *error);

void host_destroy(host *self);

void host_update(host *self, int64_t now_ns);

#endif
