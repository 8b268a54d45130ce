/* Follows a delay: its floor of the moment, and how far above that it rises again and again.
 *
 * The floor follows a change of route within a second. A rise is covered only once it has come in
 * several separate episodes, so a one-off outage buys nothing. */
#ifndef PD_CLIENT_ENVELOPE_H
#define PD_CLIENT_ENVELOPE_H

#include <stdbool.h>
#include <stdint.h>

enum { PD_ENVELOPE_BUCKETS = 64, PD_ENVELOPE_FLOORS = 5 };

typedef struct pd_envelope {
    double floor, cover;
    double low, high; /* Of the open bucket. */
    double bucket_ends_s;
    bool started;
    uint32_t buckets; /* Ever closed. */
    double lows[PD_ENVELOPE_FLOORS];
    /* Each bucket's rise, with its index in the low bits so that a plain maximum finds both. */
    int32_t rises[PD_ENVELOPE_BUCKETS];
} pd_envelope;

/* `episodes` is how often a rise must have come to be covered. */
void pd_envelope_add(pd_envelope *envelope, double now_s, double delay, uint32_t episodes);

/* The delay has stepped up to a new floor. */
void pd_envelope_raise(pd_envelope *envelope, double floor);

/* From 1 with no samples to 0 once there are enough to trust. */
double pd_envelope_doubt(const pd_envelope *envelope);

#endif
