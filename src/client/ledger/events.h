/* The event queue. Entities coming and going have a ring of their own, large enough for all of
 * them at once, so that they neither crowd out other events nor get lost. */
#ifndef PD_CLIENT_EVENTS_H
#define PD_CLIENT_EVENTS_H

#include "base/memory.h"

#include <pred/event.h>

typedef struct pd_entity_event {
    uint64_t after; /* How many other events came before it. */
    pred_entity entity;
    void *pointer;
    uint32_t kind;
} pd_entity_event;

/* Positions are totals, which index a ring. */
typedef struct pd_event_ring {
    uint64_t read, written;
    uint32_t capacity;
} pd_event_ring;

typedef struct pd_events {
    pred_event *general;
    pd_entity_event *entities;
    pd_event_ring general_ring, entity_ring;
    uint32_t mask;
    uint64_t dropped;
} pd_events;

pd_events pd_events_make(pd_arena *arena, uint32_t general, uint32_t entities, uint32_t mask);

void pd_events_push(pd_events *events, const pred_event *event);
void pd_events_push_entity(pd_events *events, pred_event_kind kind, pred_entity entity,
                           void *pointer);

/* Writes as much of the oldest event as `event->size` has room for. */
bool pd_events_pop(pd_events *events, pred_event *event);

#endif
