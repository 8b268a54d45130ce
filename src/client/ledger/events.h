/* The event queue.
 *
 * What is promised exactly once has a lane of its own, with room for all that one update can raise,
 * and is never pushed out of it. The rest share a lane whose oldest gives way. So does what finds
 * its own lane full, which happens only to a host that leaves events unread. */
#ifndef PD_CLIENT_EVENTS_H
#define PD_CLIENT_EVENTS_H

#include "base/error.h"
#include "base/memory.h"

#include <pred/client.h>

typedef enum pd_lane_kind {
    PD_LANE_SHARED,
    PD_LANE_SESSIONS,
    PD_LANE_VERDICTS,
    PD_LANE_EFFECTS,
    PD_LANE_ENTITIES,
    PD_LANE_KINDS
} pd_lane_kind;

/* A ring of events, each cut down to its number, its kind and the members that its kinds use. */
typedef struct pd_event_lane {
    uint8_t *items;
    uint32_t first, count, capacity;
    uint32_t offset, size; /* Of those members in an event. */
} pd_event_lane;

typedef struct pd_events {
    pd_event_lane lanes[PD_LANE_KINDS];
    uint32_t mask;
    uint32_t unread; /* Items. */
    uint32_t number; /* Of the next one. */
    uint64_t dropped;
    /* Hears of each event that is raised, masked or not. It may be null. */
    void (*listen)(const pred_event *event, void *listener);
    void *listener;
} pd_events;

/* `known` is the most entities that the host may know at once. */
pd_events pd_events_make(pd_arena *arena, const pred_client_config *config, uint32_t known);

/* Whether anything would hear of an event of this kind. */
static inline bool pd_events_heed(const pd_events *events, pred_event_kind kind)
{
    return events->listen || events->mask >> kind & 1;
}

void pd_events_raise(pd_events *events, pred_event *event);

void pd_events_warn(pd_events *events, pred_tick tick, pred_warning warning, const char *format,
                    ...) PD_PRINTF(4, 5);

/* Queues an entity's coming or going. These follow from the rest, so the listener is not told. */
void pd_events_announce(pd_events *events, pred_event_kind kind, pred_entity entity, void *pointer);

/* Writes as much of the oldest event as `event->size` has room for. */
bool pd_events_pop(pd_events *events, pred_event *event);

#endif
