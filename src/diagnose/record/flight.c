#include "diagnose/record/flight.h"

typedef struct kept_head {
    uint32_t kind, size;
} kept_head;

static void drop_oldest_stretch(pd_flight *flight)
{
    pd_bytes_drop(&flight->ring, flight->stretches[0].size);
    memmove(flight->stretches, flight->stretches + 1, --flight->count * sizeof(pd_stretch));
}

bool pd_flight_wants_stretch(const pd_flight *flight, double now_s)
{
    if (!flight->count)
        return false;
    const pd_stretch *newest = &flight->stretches[flight->count - 1];
    return now_s - newest->began_s >= flight->kept_s / PD_STRETCHES ||
           newest->size >= flight->ring.capacity / PD_STRETCHES;
}

void pd_flight_begin_stretch(pd_flight *flight, double now_s)
{
    while (flight->count == PD_MOST_STRETCHES ||
           (flight->count > 1 && now_s - flight->stretches[1].began_s >= flight->kept_s))
        drop_oldest_stretch(flight);
    flight->stretches[flight->count++] = (pd_stretch){.began_s = now_s};
}

bool pd_flight_keep(pd_flight *flight, pd_record_entry_kind kind, const uint8_t *payload,
                    uint32_t size)
{
    const uint64_t needed = sizeof(kept_head) + (uint64_t)size;
    if (flight->stretches[flight->count - 1].size + needed > flight->ring.capacity)
        return false;
    while (pd_bytes_free(&flight->ring) < needed)
        drop_oldest_stretch(flight);
    pd_bytes_push(&flight->ring, &(kept_head){kind, size}, sizeof(kept_head));
    pd_bytes_push(&flight->ring, payload, size);
    flight->stretches[flight->count - 1].size += (uint32_t)needed;
    return true;
}

uint32_t pd_flight_read(const pd_flight *flight, uint32_t *at, uint8_t *payload, uint32_t *size)
{
    const pd_bytes *ring = &flight->ring;
    kept_head head;
    if (*at == ring->used)
        return 0;
    pd_bytes_read(ring, pd_bytes_wrap(ring, ring->first + *at), &head, sizeof head);
    *at += sizeof head;
    pd_bytes_read(ring, pd_bytes_wrap(ring, ring->first + *at), payload, head.size);
    *at += head.size;
    *size = head.size;
    return head.kind;
}
