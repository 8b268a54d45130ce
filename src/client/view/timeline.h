/* The interpolated timeline: the moment between the room's states at which all that is not
 * predicted is drawn. Times are in ticks since the session's first state. */
#ifndef PD_CLIENT_TIMELINE_H
#define PD_CLIENT_TIMELINE_H

#include "client/time/envelope.h"
#include "client/view/residents.h"
#include "world/ride.h"

typedef struct pd_timeline {
    double at;
    double offset; /* The pace's `local` less `at`, while it is not starved. */
    double local;  /* At the last frame. */
    double send_interval;
    pd_envelope staleness; /* How far the newest state is behind `local`, frame by frame. */
    uint32_t shown;        /* The index of the last state at or before `at`. */
    bool started;
} pd_timeline;

void pd_timeline_hear_state(pred_client *client);
void pd_timeline_advance(pred_client *client);

/* The state whose entities are drawn. */
pd_state *pd_timeline_shown(const pred_client *client);

pred_moment pd_timeline_moment(const pred_client *client);

bool pd_timeline_sample(pred_client *client, pred_entity entity, const pd_resident *resident,
                        uint32_t trait, void *value);

/* The moment that is drawn, for pd_ride_shift. It lacks its `lift`. */
pd_ride pd_timeline_ride(pred_client *client);

pred_result pd_timeline_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                               uint32_t trait, void *value);

#endif
