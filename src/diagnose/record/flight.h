/* A flight recorder's memory: the latest entries, unsealed, in *legs*. Each but the very first
 * starts with a retelling, so the oldest can be dropped whole and the rest still be read. */
#ifndef PD_DIAGNOSE_FLIGHT_H
#define PD_DIAGNOSE_FLIGHT_H

#include "base/ring.h"
#include "diagnose/record/entries.h"

enum {
    PD_LEGS = 4,                   /* That the time and the memory are divided into. */
    PD_MOST_LEGS = 2 * PD_LEGS + 2 /* So many may end for each reason, and one at each end. */
};

typedef struct pd_leg {
    double began_s;
    uint32_t size;
    uint32_t retold_size; /* The part of that which it starts with. */
} pd_leg;

typedef struct pd_flight {
    pd_bytes ring; /* With no capacity, the recorder is no flight recorder. */
    double kept_s;
    pd_leg legs[PD_MOST_LEGS]; /* The oldest first. */
    uint32_t count;
} pd_flight;

bool pd_flight_wants_leg(const pd_flight *flight, double now_s);

/* Drops those that are no longer needed. */
void pd_flight_begin_leg(pd_flight *flight, double now_s);

/* Drops older legs if it must. False if the newest alone has no room for it. */
bool pd_flight_keep(pd_flight *flight, pd_record_entry_kind kind, const uint8_t *payload,
                    uint32_t size);

/* Copies out the entry that is `*at` bytes in, and moves past it. Gives its kind, or 0 at the end.
 */
uint32_t pd_flight_read(const pd_flight *flight, uint32_t *at, uint8_t *payload, uint32_t *size);

#endif
