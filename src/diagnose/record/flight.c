#include "diagnose/record/flight.h"

typedef struct kept_head {
    uint32_t kind, size;
} kept_head;

static void drop_oldest_leg(pd_flight *flight)
{
    pd_bytes_drop(&flight->ring, flight->legs[0].size);
    memmove(flight->legs, flight->legs + 1, --flight->count * sizeof(pd_leg));
}

bool pd_flight_wants_leg(const pd_flight *flight, double now_s)
{
    if (!flight->count)
        return false;
    const pd_leg *newest = &flight->legs[flight->count - 1];
    return now_s - newest->began_s >= flight->kept_s / PD_LEGS ||
           newest->size - newest->retold_size >= flight->ring.capacity / PD_LEGS;
}

void pd_flight_begin_leg(pd_flight *flight, double now_s)
{
    while (flight->count == PD_MOST_LEGS ||
           (flight->count > 1 && now_s - flight->legs[1].began_s >= flight->kept_s))
        drop_oldest_leg(flight);
    flight->legs[flight->count++] = (pd_leg){.began_s = now_s};
}

bool pd_flight_keep(pd_flight *flight, pd_record_entry_kind kind, const uint8_t *payload,
                    uint32_t size)
{
    const uint64_t needed = sizeof(kept_head) + (uint64_t)size;
    if (flight->legs[flight->count - 1].size + needed > flight->ring.capacity)
        return false;
    while (pd_bytes_free(&flight->ring) < needed)
        drop_oldest_leg(flight);
    pd_bytes_push(&flight->ring, &(kept_head){kind, size}, sizeof(kept_head));
    pd_bytes_push(&flight->ring, payload, size);
    flight->legs[flight->count - 1].size += (uint32_t)needed;
    if (kind == PD_ENTRY_RETELLING)
        flight->legs[flight->count - 1].retold_size = (uint32_t)needed;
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
