#include "client/ledger/events.h"

pd_events pd_events_make(pd_arena *arena, uint32_t general, uint32_t entities, uint32_t mask)
{
    pd_events events = {
        .general_ring.capacity = general, .entity_ring.capacity = entities, .mask = mask};
    events.general = PD_TAKE(arena, general, pred_event);
    events.entities = PD_TAKE(arena, entities, pd_entity_event);
    return events;
}

/* The place to write, which is the oldest event's if the ring is full. */
static size_t claim_event(pd_events *events, pd_event_ring *ring)
{
    if (ring->written - ring->read == ring->capacity) {
        ring->read++;
        events->dropped++;
    }
    return (size_t)(ring->written++ % ring->capacity);
}

void pd_events_push(pd_events *events, const pred_event *event)
{
    if (events->mask >> event->kind & 1)
        events->general[claim_event(events, &events->general_ring)] = *event;
}

void pd_events_push_entity(pd_events *events, pred_event_kind kind, pred_entity entity,
                           void *pointer)
{
    if (events->mask >> kind & 1)
        events->entities[claim_event(events, &events->entity_ring)] =
            (pd_entity_event){events->general_ring.written, entity, pointer, (uint32_t)kind};
}

bool pd_events_pop(pd_events *events, pred_event *event)
{
    pd_event_ring *general = &events->general_ring;
    pd_event_ring *ring = &events->entity_ring;
    if (ring->read != ring->written) {
        const pd_entity_event *next = &events->entities[ring->read % ring->capacity];
        if (next->after <= general->read) {
            const pred_event whole = {
                .kind = next->kind, .entity = next->entity, .pointer = next->pointer};
            pd_sized_give(event, event->size, &whole, sizeof whole);
            ring->read++;
            return true;
        }
    }
    if (general->read == general->written)
        return false;
    pd_sized_give(event, event->size, &events->general[general->read++ % general->capacity],
                  sizeof *event);
    return true;
}
