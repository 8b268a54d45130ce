/* How fast mail may go: as fast as it can while it adds no delay.
 *
 * Each receipt times a round trip. What that takes beyond the least is a queue, which state and
 * input would wait in too. The rate grows while the queue is below a target, and falls when it is
 * above. A chunk is a fixed time's worth of the rate, so its own passage shows as a queue before
 * the link is full. The target is below what makes the room's rate control yield. */
#ifndef PD_WIRE_MAIL_TEMPO_H
#define PD_WIRE_MAIL_TEMPO_H

#include <stdbool.h>

enum { PD_TEMPO_TRIPS = 3 }; /* The least of so many is little moved by jitter. */

typedef struct pd_tempo {
    double bytes_per_s, credit;
    double granted_s, timed_s;      /* When last. */
    double trips_s[PD_TEMPO_TRIPS]; /* The newest first. */
    double least_s, usual_s, jitter_s;
} pd_tempo;

void pd_tempo_start(pd_tempo *tempo, double now_s);

/* How many bytes are worth a chunk of their own. */
double pd_tempo_chunk(const pd_tempo *tempo);

/* Adds to the credit, for the time since the last call. `queued` is the bytes with no receipt. */
void pd_tempo_grant(pd_tempo *tempo, double now_s, double queued);

/* The bytes that may be on their way. */
double pd_tempo_window(const pd_tempo *tempo);

/* How long a receipt may take before its chunk counts as lost. */
double pd_tempo_patience_s(const pd_tempo *tempo);

/* `waiting` says that more would have gone if the rate allowed. */
void pd_tempo_hear(pd_tempo *tempo, double now_s, double trip_s, bool waiting);

/* A chunk has been lost more than once. */
void pd_tempo_ease(pd_tempo *tempo);

#endif
