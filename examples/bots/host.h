/* The rooms that play a scene, behind one gate, on a clock that may run slow or fast. */
#ifndef BOTS_HOST_H
#define BOTS_HOST_H

#include "options.h"

enum { HOST_MOST_ROOMS = 3 * MOST_MATCHES };

typedef struct host host;

typedef struct host_end {
    const host *owner;
    pred_transport transport;
} host_end;

struct host {
    pred_room *room; /* The first. All step the same ticks together. */
    scene_room rooms[HOST_MOST_ROOMS];
    uint32_t room_count;
    pred_gate *gate;
    const options *chosen;
    host_end ends[TRANSPORT_KINDS];
    int64_t now_ns;       /* True time, like the two below. */
    int64_t start_ns;     /* Of the first update; negative before it. */
    int64_t next_tick_ns; /* When the rooms next have a tick to step. */
};

/* `self` must stay where it is. Call host_destroy afterwards, also if this fails. */
bool host_create(host *self, const options *chosen, const scene_setup *setup, const pred_game *game,
                 const pred_transport *ends, uint32_t end_count, pred_error *error);

void host_destroy(host *self);

void host_update(host *self, int64_t now_ns, bool resting);

/* Of all the rooms, added up. */
pred_room_stats host_stats(const host *self);

#endif
