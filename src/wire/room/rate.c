#include "wire/room/rate.h"

#include "base/maths.h"

/* Rates, in bytes a second. The first does until a receipt shows what the link can take, and is
 * enough for a player's own entity. Loss alone cuts to no less than the second. A link that has
 * shown no queue may have the third without having carried it, so that a burst is not held up. */
#define FIRST_RATE 3e3
#define LEAST_LOSSY_RATE 32e3
#define UNPROVEN_RATE 256e3
#define LEAST_RATE 200.0
#define FIRST_CREDIT 1500.0   /* So that a small world comes whole at once. */
#define LONGEST_SERVING_S 0.1 /* A state that takes longer than this to pass counts as a queue. */
#define PACKET_BYTES 1500.0   /* So many may arrive together on any link. */
#define BURST_S 0.05          /* Of the rate, that may be saved up. */
/* On a narrow link a state waits until it can have this many bytes, so that headers take little,
 * but for no longer than two ticks at 60 Hz. */
#define WORTHWHILE_BYTES 400.0
#define LONGEST_SAVING_S 0.03

/* A queue is what outlasts this and half the jitter, and a state is overdue past the second and all
 * of the jitter. Jitter counts up to about what a client's timeline can cover. */
#define QUEUE_S 0.015
#define OVERDUE_S 0.06
#define FIRST_JITTER_S 0.02
#define MOST_JITTER_S 0.25
#define SILENCE_S 1.0 /* Until then it may be only the way up that is stalled, or the client. */
/* Probes go at a third of the lateness, within these. The longest is half the shortest timeout. */
#define SHORTEST_PROBE_S 0.05
#define LONGEST_PROBE_S 0.25

/* How long a least delay is kept: longer than any queue of ours stands. And jitter likewise, for a
 * stall every few seconds. */
#define DELAY_STRETCH_S 3.0
#define JITTER_STRETCH_S 6.0

/* How long a queue stands before a cut, if it grows and if not, and how long it may ignore one. */
#define GROWING_S 0.1
#define STANDING_S 0.25
#define TRIAL_S 0.3

/* As shares of the capacity: the rate while draining, where it climbs from, and how much it gains
 * in a second. So it passes the capacity about once a second. */
#define DRAINING_SHARE 0.7
#define CLIMB_FROM 0.87
#define CLIMB_PER_S 0.25
/* Past this share, which is more than a capacity is ever misjudged by, the excess also grows so
 * many times a second. */
#define WIDER_SHARE 1.1
#define WIDER_PER_S 3.0
#define DISPROVED_SHARE 1.5 /* Past this, the capacity that was found says nothing any more. */
#define LEAP_FACTOR                                                                                \
    3.0 /* The rate then leaps to one that a state proves, if that is so much more. */
#define SLOW_TRIP_S 0.25     /* With a longer round trip, all climbing is slower by as much. */
#define CAPACITY_LIFE_S 15.0 /* After this long with no queue, it climbs untested too. */
#define WARY_SHARE 0.8       /* Of the rate, while a queue stands and is being measured. */
/* Opening about doubles the rate every round trip, within these. */
#define QUICKEST_DOUBLING_S 0.05
#define SLOWEST_DOUBLING_S 0.4

/* Loss and use are counted over at least so many bytes and seconds. The rate stays within a
 * multiple of what arrives, which is small if more than a third is lost. */
#define TALLY_BYTES 32e3
#define TALLY_S 0.1
#define HEADROOM 4.0
#define LOSSY_HEADROOM 1.5

/* What a transport takes and withholds is averaged over this long. Withholding less than the share
 * is its answer to random loss, and passes. */
#define LATELY_S 0.5
#define WITHHELD_SHARE 0.15

/* A link is limiting if news was held back within the first, and it was congested within the
 * second. */
#define LIMITING_S 1.0
#define CONGESTED_S 5.0

static void reset_least(pd_least *least, double value, double ends_s)
{
    *least = (pd_least){{value, value}, .ends_s = ends_s};
}

static void add_to_least(pd_least *least, double value, double serving_s, double now_s,
                         double stretch_s)
{
    if (now_s >= least->ends_s)
        *least =
            (pd_least){{INFINITY, least->values[0]}, {0, least->serving_s[0]}, now_s + stretch_s};
    if (value < least->values[0]) {
        least->values[0] = value;
        least->serving_s[0] = serving_s;
    }
}

static double least_of(const pd_least *least)
{
    return PD_MIN(least->values[0], least->values[1]);
}

void pd_rate_start(pd_rate *rate, double now_s)
{
    *rate = (pd_rate){.bytes_per_s = FIRST_RATE,
                      .credit = FIRST_CREDIT,
                      .granted_s = now_s,
                      .sent_s = now_s,
                      .heard_s = now_s,
                      .eased_s = INFINITY,
                      .ceiling = UNPROVEN_RATE,
                      .limited_s = -INFINITY,
                      .congested_s = -INFINITY};
    for (pd_clock_kind clock = 0; clock < PD_CLOCKS; clock++)
        reset_least(&rate->delays[clock], INFINITY, now_s);
    reset_least(&rate->falls, -FIRST_JITTER_S, now_s);
}

/* --- Measuring --- */

static double jitter_s(const pd_rate *rate)
{
    return pd_clamp(-least_of(&rate->falls), 0, MOST_JITTER_S);
}

/* How much a queue may seem to differ by chance. */
static double noise_s(const pd_rate *rate)
{
    return QUEUE_S + jitter_s(rate) / 2;
}

/* How long a state's own bytes take to pass, as far as is known. */
static double serving_s(const pd_rate *rate, const pd_transit *transit)
{
    if (rate->phase == PD_RATE_OPENING)
        return 0;
    return fmin((double)transit->bytes / PD_MAX(rate->bytes_per_s, rate->capacity),
                LONGEST_SERVING_S);
}

static double queue_of(const pd_rate *rate, const pd_transit *transit)
{
    double queue_s = INFINITY;
    for (pd_clock_kind clock = 0; clock < PD_CLOCKS; clock++) {
        const pd_least *least = &rate->delays[clock];
        double served_s = least->serving_s[least->values[1] < least->values[0]];
        double beyond_s = transit->delays_s[clock] - least_of(least) -
                          fmax(serving_s(rate, transit) - served_s, 0);
        queue_s = PD_MIN(queue_s, beyond_s);
    }
    return PD_MAX(queue_s, 0);
}

/* From one arrival to the other. */
static double time_between(const pd_transit *from, const pd_transit *to)
{
    /* The way down has half the jitter of the round trip. */
    double longer_s = to->delays_s[PD_WAY_DOWN] - from->delays_s[PD_WAY_DOWN];
    return fmax(to->sent_s - from->sent_s + longer_s, QUEUE_S);
}

static double rate_between(const pd_transit *from, const pd_transit *to)
{
    return (double)(to->delivered - from->delivered) / time_between(from, to);
}

static void tally_loss(pd_rate *rate, const pd_transit *transit)
{
    double sent = (double)(transit->sent - rate->tallied.sent);
    double delivered = (double)(transit->delivered - rate->tallied.delivered);
    double seconds = transit->sent_s - rate->tallied.sent_s;
    if (sent < TALLY_BYTES || seconds < TALLY_S)
        return;
    bool lossy = delivered * LOSSY_HEADROOM < sent;
    rate->ceiling = lossy ? fmax(LEAST_LOSSY_RATE, LOSSY_HEADROOM * delivered / seconds)
                          : fmax(UNPROVEN_RATE, HEADROOM * delivered / seconds);
    if (lossy)
        rate->congested_s = rate->granted_s;
    rate->tallied = *transit;
}

/* --- Steering --- */

/* What a state shows the link to carry, by how little longer it took than the quickest. */
static double proven_rate(const pd_rate *rate, const pd_transit *transit)
{
    double longer_s = transit->delays_s[PD_WAY_DOWN] - least_of(&rate->delays[PD_WAY_DOWN]);
    return (double)transit->bytes / (longer_s + noise_s(rate));
}

static void raise_rate(pd_rate *rate, const pd_transit *transit)
{
    double elapsed_s = pd_clamp(transit->sent_s - rate->last.sent_s, 0, LONGEST_PROBE_S);
    double trip_s = least_of(&rate->delays[PD_ROUND_TRIP]);
    if (rate->phase == PD_RATE_OPENING) {
        /* Sums and not powers, so that every platform sends the same. */
        double doublings = elapsed_s / pd_clamp(trip_s, QUICKEST_DOUBLING_S, SLOWEST_DOUBLING_S);
        rate->bytes_per_s *= 1 + fmin(doublings, 1);
        return;
    }
    /* A rate that is not used is not tested, and would fill the queue once the game needs it. */
    bool tested = rate->granted_s - rate->limited_s < trip_s + LONGEST_PROBE_S ||
                  rate->granted_s - rate->congested_s > CAPACITY_LIFE_S;
    double gain_per_s = CLIMB_PER_S + WIDER_PER_S * fmax(rate->share - WIDER_SHARE, 0);
    if (rate->phase == PD_RATE_DRAINING)
        rate->share = CLIMB_FROM;
    else if (tested || rate->share < 1)
        rate->share += gain_per_s * elapsed_s / fmax(trip_s / SLOW_TRIP_S, 1);
    double proven_share = proven_rate(rate, transit) / rate->capacity;
    if (rate->share > DISPROVED_SHARE && proven_share > LEAP_FACTOR * rate->share)
        rate->share = proven_share;
    rate->share = fmin(rate->share, rate->ceiling / rate->capacity);
    rate->phase = PD_RATE_CLIMBING;
    rate->bytes_per_s = rate->capacity * rate->share;
}

static void set_capacity(pd_rate *rate, double capacity)
{
    rate->capacity = pd_clamp(capacity, LEAST_RATE, rate->uncut_bytes_per_s);
    rate->bytes_per_s = rate->capacity * DRAINING_SHARE;
    rate->congested_s = rate->granted_s;
}

/* The rate at which bytes have arrived since the mark. Unless the queue grew meanwhile, that may
 * show only how little was sent, and so counts as no less than `least`. */
static double measure_capacity(const pd_rate *rate, const pd_transit *transit, double least)
{
    bool grew = transit->queue_s - rate->mark.queue_s > noise_s(rate);
    return fmax(rate_between(&rate->mark, transit), grew ? 0 : least);
}

static void cut_rate(pd_rate *rate, const pd_transit *transit)
{
    double known = rate->phase == PD_RATE_OPENING ? 0 : rate->capacity;
    rate->phase = PD_RATE_DRAINING;
    rate->credit = fmin(rate->credit, 0);
    rate->eased_s = fmin(rate->eased_s, rate->granted_s);
    set_capacity(rate, measure_capacity(rate, transit, known / 2));
}

static void take_as_the_paths_delay(pd_rate *rate, const pd_transit *transit)
{
    for (pd_clock_kind clock = 0; clock < PD_CLOCKS; clock++)
        reset_least(&rate->delays[clock], transit->delays_s[clock],
                    transit->sent_s + DELAY_STRETCH_S);
    rate->bytes_per_s = rate->uncut_bytes_per_s;
    rate->phase = rate->uncut_phase;
    rate->capacity = rate->phase == PD_RATE_OPENING ? 0 : rate->bytes_per_s / rate->share;
    rate->stands = false;
}

/* Sees what the cut has done to the queue. The mark is first where the queue began, then the first
 * state that was sent after the easing, and then the last by which the queue had fallen. */
static void follow_drain(pd_rate *rate, const pd_transit *transit)
{
    double growth_s = transit->queue_s - rate->mark.queue_s;
    if (transit->sent_s <= rate->eased_s) {
        set_capacity(rate, measure_capacity(rate, transit, rate->capacity)); /* A longer look. */
    } else if (rate->mark.sent_s <= rate->eased_s || growth_s < -noise_s(rate)) {
        rate->mark = *transit;
    } else if (growth_s > noise_s(rate) && time_between(&rate->mark, transit) >= GROWING_S) {
        /* It may be a stall, in which nothing arrives, so each cut is at most by half. */
        set_capacity(
            rate, pd_clamp(rate_between(&rate->mark, transit), rate->capacity / 2, rate->capacity));
        rate->eased_s = rate->granted_s;
        rate->mark = *transit;
    } else if (transit->sent_s - rate->mark.sent_s >= TRIAL_S + 2 * jitter_s(rate)) {
        take_as_the_paths_delay(rate, transit);
    }
}

static void follow_queue(pd_rate *rate, const pd_transit *transit)
{
    if (!rate->stands) {
        rate->stands = true;
        rate->burst = 0;
        rate->mark = *transit;
        rate->uncut_bytes_per_s = rate->bytes_per_s;
        rate->uncut_phase = rate->phase;
        if (rate->phase == PD_RATE_CLIMBING)
            rate->bytes_per_s *= WARY_SHARE;
    } else if (rate->phase == PD_RATE_DRAINING) {
        follow_drain(rate, transit);
    } else {
        double needed_s = transit->queue_s > rate->mark.queue_s ? GROWING_S : STANDING_S;
        if (time_between(&rate->mark, transit) >= needed_s + jitter_s(rate))
            cut_rate(rate, transit);
    }
}

/* A stall passes for a narrow link, until all that it held up comes at once. */
static void notice_burst(pd_rate *rate, const pd_transit *transit)
{
    double passed = ((double)(transit->delivered - rate->last.delivered) - PACKET_BYTES) /
                    (time_between(&rate->last, transit) + jitter_s(rate));
    rate->burst = fmax(rate->burst, passed);
}

void pd_rate_hear_arrival(pd_rate *rate, pd_transit transit)
{
    for (pd_clock_kind clock = 0; clock < PD_CLOCKS; clock++)
        add_to_least(&rate->delays[clock], transit.delays_s[clock], serving_s(rate, &transit),
                     transit.sent_s, DELAY_STRETCH_S);
    transit.queue_s = queue_of(rate, &transit);
    if (!rate->measures)
        rate->last = rate->tallied = transit;
    rate->measures = true;
    /* A queue that falls after the first state, or while we drain it, says nothing of the path. */
    bool ours = rate->phase == PD_RATE_DRAINING || !rate->was_clear;
    double change_s = ours ? 0 : transit.queue_s - rate->last.queue_s;
    add_to_least(&rate->falls, change_s, 0, transit.sent_s, JITTER_STRETCH_S);
    tally_loss(rate, &transit);
    if (rate->phase == PD_RATE_OPENING)
        rate->bytes_per_s = fmax(rate->bytes_per_s, proven_rate(rate, &transit));
    rate->arrived_s = rate->granted_s;
    if (rate->stands)
        notice_burst(rate, &transit);
    /* A queue that only hovers about the noise has not been drained. */
    if (transit.queue_s > noise_s(rate) - (rate->stands ? QUEUE_S / 2 : 0)) {
        follow_queue(rate, &transit);
    } else {
        if (rate->phase == PD_RATE_DRAINING && rate->burst > DISPROVED_SHARE * rate->capacity)
            set_capacity(rate, rate->burst);
        rate->was_clear |= transit.bytes > 0;
        rate->stands = false;
        rate->eased_s = INFINITY;
        raise_rate(rate, &transit);
    }
    rate->bytes_per_s = fmin(rate->bytes_per_s, rate->ceiling);
    rate->last = transit;
}

void pd_rate_hear_absence(pd_rate *rate, double now_s, const pd_transit *transit)
{
    rate->heard_s = now_s;
    rate->overdue_s = transit && rate->measures ? queue_of(rate, transit) : 0;
}

void pd_rate_hear_refusal(pd_rate *rate, uint64_t bytes)
{
    rate->withheld += (double)bytes / LATELY_S;
    if (rate->withheld < WITHHELD_SHARE * rate->taken ||
        rate->taken * CLIMB_FROM >= rate->bytes_per_s || rate->stands)
        return;
    rate->withheld = 0;
    rate->phase = PD_RATE_CLIMBING;
    rate->capacity = fmax(rate->taken, FIRST_RATE);
    rate->share = CLIMB_FROM;
    rate->bytes_per_s = rate->capacity * rate->share;
    rate->credit = fmin(rate->credit, 0);
    rate->congested_s = rate->limited_s = rate->granted_s;
}

/* --- Spending --- */

pd_grant pd_rate_grant(pd_rate *rate, double now_s, double interval_s, bool crowded)
{
    double most = rate->bytes_per_s * fmax(BURST_S, interval_s);
    if (rate->credit < most)
        rate->credit = fmin(rate->credit + rate->bytes_per_s * (now_s - rate->granted_s), most);
    double kept = LATELY_S / (LATELY_S + now_s - rate->granted_s);
    rate->taken *= kept;
    rate->withheld *= kept;
    rate->granted_s = now_s;
    double late_s =
        fmax(rate->overdue_s - jitter_s(rate), now_s - rate->heard_s - SILENCE_S + OVERDUE_S);
    double probe_s = LONGEST_PROBE_S;
    if (late_s > OVERDUE_S) {
        probe_s = pd_clamp(late_s / 3, SHORTEST_PROBE_S, LONGEST_PROBE_S);
        rate->eased_s = fmin(rate->eased_s, now_s);
    } else if (!crowded) {
        double worthwhile = fmin(WORTHWHILE_BYTES, rate->bytes_per_s * LONGEST_SAVING_S);
        if (rate->credit > (rate->held_back ? worthwhile : 0))
            return PD_SEND_STATE;
    }
    rate->limited_s = now_s;
    /* While earlier states still arrive, they do a probe's job. */
    double quiet_s =
        now_s - (late_s > OVERDUE_S ? fmax(rate->sent_s, rate->arrived_s) : rate->sent_s);
    return quiet_s + interval_s > probe_s ? PD_SEND_PROBE : PD_SEND_NOTHING;
}

void pd_rate_spend(pd_rate *rate, double now_s, uint64_t bytes, bool held_back)
{
    /* A debt is forgiven past a second, so that probes alone cannot keep state out for ever. */
    rate->credit = fmax(rate->credit - (double)bytes, -fmax(rate->bytes_per_s, (double)bytes));
    rate->taken += (double)bytes / LATELY_S;
    rate->sent_s = now_s;
    rate->held_back = held_back;
    if (held_back)
        rate->limited_s = now_s;
}

double pd_rate_limit_kbps(const pd_rate *rate, double now_s)
{
    if (now_s - rate->limited_s > LIMITING_S || now_s - rate->congested_s > CONGESTED_S)
        return 0;
    bool found = rate->phase == PD_RATE_DRAINING ||
                 (rate->phase == PD_RATE_CLIMBING && rate->share < DISPROVED_SHARE);
    return (found ? rate->capacity : rate->bytes_per_s) * 8e-3;
}
