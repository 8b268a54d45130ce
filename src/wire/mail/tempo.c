#include "wire/mail/tempo.h"

#include "base/maths.h"

/* Rates, in bytes a second. The first fits beside input on a link of 64 kbit/s. */
#define FIRST_MAIL_RATE 1e3
#define LEAST_MAIL_RATE 500.0
#define MOST_MAIL_RATE 128e3
#define CHUNK_S 0.02      /* Over a frame at 60 Hz, so that a narrow link is idle between chunks. */
#define LEAST_CHUNK 48.0  /* Bytes. Headers take about as many more. */
#define LEAST_BURST 256.0 /* Bytes, so that a line of chat goes whole at once. */
#define MAIL_BURST_S 0.04 /* Of the rate, that may be saved up: a slow frame's worth. */

#define TARGET_QUEUE_S 0.008
#define GAIN_PER_TRIP 0.5    /* Of the rate, with no queue. It falls at most twice as fast. */
#define SHORTEST_TRIP_S 0.05 /* Nothing is learnt faster than this, with frames and chunks. */
#define GUESSED_TRIP_S 0.25
#define MOST_SWING_S 0.06 /* Between two trips. More is a stall, and no jitter. */
#define SMOOTHING 0.125
#define LEAST_TRIP_RISE 2e-4 /* Seconds a second, so that a slightly longer path is learnt. */
#define STALE_S 5.0          /* After so long unused, nothing is known of the link. */
#define RECEIPT_WAIT_S 0.05  /* For the other side's next frame. */
#define EASED_SHARE 0.8

static void forget_link(pd_tempo *tempo)
{
    tempo->bytes_per_s = FIRST_MAIL_RATE;
    tempo->least_s = INFINITY;
}

void pd_tempo_start(pd_tempo *tempo, double now_s)
{
    *tempo = (pd_tempo){
        .credit = LEAST_BURST, .granted_s = now_s, .timed_s = now_s, .usual_s = GUESSED_TRIP_S};
    forget_link(tempo);
}

double pd_tempo_chunk(const pd_tempo *tempo)
{
    return fmax(tempo->bytes_per_s * CHUNK_S, LEAST_CHUNK);
}

void pd_tempo_grant(pd_tempo *tempo, double now_s, double queued)
{
    if (now_s - tempo->granted_s > STALE_S)
        forget_link(tempo);
    double burst = queued <= LEAST_BURST ? LEAST_BURST : LEAST_CHUNK;
    tempo->credit = fmin(tempo->credit + tempo->bytes_per_s * (now_s - tempo->granted_s),
                         fmax(tempo->bytes_per_s * MAIL_BURST_S, burst));
    tempo->granted_s = now_s;
}

double pd_tempo_patience_s(const pd_tempo *tempo)
{
    return tempo->usual_s + 3 * tempo->jitter_s + RECEIPT_WAIT_S;
}

double pd_tempo_window(const pd_tempo *tempo)
{
    return tempo->bytes_per_s * pd_tempo_patience_s(tempo) + LEAST_BURST;
}

/* Returns the queue that the latest trips show. */
static double queue_shown(pd_tempo *tempo, double elapsed_s, double trip_s)
{
    bool first = isinf(tempo->least_s);
    double swing_s = first ? 0 : fmin(fabs(trip_s - tempo->trips_s[0]), MOST_SWING_S);
    tempo->jitter_s += SMOOTHING * (swing_s - tempo->jitter_s);
    tempo->usual_s += (first ? 1 : SMOOTHING) * (trip_s - tempo->usual_s);
    tempo->least_s = fmin(tempo->least_s + LEAST_TRIP_RISE * elapsed_s, trip_s);
    double lately_s = trip_s;
    for (int i = PD_TEMPO_TRIPS - 1; i > 0; i--) {
        tempo->trips_s[i] = first ? trip_s : tempo->trips_s[i - 1];
        lately_s = fmin(lately_s, tempo->trips_s[i]);
    }
    tempo->trips_s[0] = trip_s;
    if (tempo->bytes_per_s <= LEAST_MAIL_RATE)
        tempo->least_s = lately_s; /* What delay is left is not of our making. */
    return fmax(lately_s - tempo->least_s, 0);
}

void pd_tempo_hear(pd_tempo *tempo, double now_s, double trip_s, bool waiting)
{
    double elapsed_s = now_s - tempo->timed_s;
    tempo->timed_s = now_s;
    double queue_s = queue_shown(tempo, elapsed_s, trip_s);
    double spare = pd_clamp(1 - queue_s / (TARGET_QUEUE_S + tempo->jitter_s), -2, waiting ? 1 : 0);
    /* At most half a trip counts, so that one receipt at most halves the rate. */
    double trips = fmin(elapsed_s / fmax(tempo->least_s, SHORTEST_TRIP_S), 0.5);
    tempo->bytes_per_s = pd_clamp(tempo->bytes_per_s * (1 + GAIN_PER_TRIP * spare * trips),
                                  LEAST_MAIL_RATE, MOST_MAIL_RATE);
}

void pd_tempo_ease(pd_tempo *tempo)
{
    tempo->bytes_per_s = fmax(tempo->bytes_per_s * EASED_SHARE, LEAST_MAIL_RATE);
}
