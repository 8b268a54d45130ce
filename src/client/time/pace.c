#include "client/time/pace.h"

#include "base/maths.h"
#include "base/sort.h"

#define PACE_BUCKET_S 0.25
/* A room this close to its stated rate is taken to keep it; less is lost in the noise. */
#define PACE_DEAD_BAND 0.005
#define FIRST_TRIP_ALLOWANCE_S 0.25

void pd_pace_reset(pd_pace *pace, double round_trip)
{
    *pace = (pd_pace){.speed = 1, .state_staleness = INFINITY, .round_trip = round_trip};
}

void pd_pace_hear_state(pd_pace *pace, double tick, double waited)
{
    if (!pace->state_waits || tick + waited > pace->state_freshness)
        pace->state_freshness = tick + waited;
    if (waited > 0 && pace->mark_count)
        pace->state_staleness = PD_MIN(pace->state_staleness, pace->newest + waited);
    pace->state_waits = true;
    pace->newest = tick;
}

void pd_pace_hear_answer(pd_pace *pace, double began)
{
    pace->trip_began = began;
    pace->trip_waits = true;
}

/* The slope of the marks. Steps far from the median one are a change of route or a stall and are
 * left out; the others' noise cancels as they add up. */
static void measure_speed(pd_pace *pace, double frame)
{
    uint32_t steps = PD_MIN(pace->mark_count, (uint32_t)PD_PACE_MARKS) - 1;
    /* Two ticks over the whole span can be frame phase and jitter alone. */
    double noise = 1 + frame;
    double drift = pace->marks[(pace->mark_count - 1) % PD_PACE_MARKS].lag -
                   pace->marks[(pace->mark_count - 1 - steps) % PD_PACE_MARKS].lag;
    if (steps < 3 || (pace->speed == 1 && fabs(drift) <= noise))
        return;
    pd_pace_mark moves[PD_PACE_MARKS];
    double slopes[PD_PACE_MARKS];
    for (uint32_t i = 0; i < steps; i++) {
        pd_pace_mark later = pace->marks[(pace->mark_count - 1 - i) % PD_PACE_MARKS];
        pd_pace_mark earlier = pace->marks[(pace->mark_count - 2 - i) % PD_PACE_MARKS];
        moves[i] = (pd_pace_mark){later.at - earlier.at, later.lag - earlier.lag};
        slopes[i] = moves[i].lag / PD_MAX(moves[i].at, 1e-6);
    }
    double usual = pd_median(slopes, steps);
    pd_pace_mark sum = {0, 0};
    for (uint32_t i = 0; i < steps; i++) {
        if (fabs(moves[i].lag - usual * moves[i].at) <= noise) {
            sum.at += moves[i].at;
            sum.lag += moves[i].lag;
        }
    }
    bool clear = sum.at > 0 && fabs(sum.lag) > PD_MAX(PACE_DEAD_BAND * sum.at, noise);
    pace->speed = clear ? pd_clamp(1 - sum.lag / sum.at, 0.25, 2) : 1;
}

static void time_state(pd_pace *pace, double frame, double ticks_per_s)
{
    pd_pace_mark mark = {pace->stated, pace->stated - pace->state_freshness};
    double lag = pace->local - pace->state_freshness;
    if (pace->mark_count == 0 || pace->stated >= pace->bucket_ends) {
        if (pace->mark_count)
            measure_speed(pace, frame);
        pace->lags[1] = pace->mark_count ? pace->lags[0] : lag;
        pace->lags[0] = INFINITY;
        pace->mark_count++;
        pace->bucket_ends = pace->stated + PACE_BUCKET_S * ticks_per_s;
    }
    if (lag < pace->lags[0]) {
        pace->lags[0] = lag;
        pace->marks[(pace->mark_count - 1) % PD_PACE_MARKS] = mark;
    }
    pace->lag = PD_MIN(pace->lags[0], pace->lags[1]);
}

static void time_trip(pd_pace *pace, double ticks_per_s)
{
    double trip = PD_MAX(pace->local - pace->trip_began, 0);
    /* A stall moves the estimate little; a lasting change gets there in about a second. */
    trip = PD_MIN(trip,
                  2 * pace->round_trip + (pace->trips ? 4 : FIRST_TRIP_ALLOWANCE_S * ticks_per_s));
    pace->trips += pace->trips < 16;
    pace->round_trip += (trip - pace->round_trip) / pace->trips;
}

void pd_pace_advance(pd_pace *pace, double ticks, double frame, double ticks_per_s)
{
    pace->stated += ticks;
    pace->local += ticks * pace->speed;
    if (pace->state_waits)
        time_state(pace, frame, ticks_per_s);
    if (pace->trip_waits)
        time_trip(pace, ticks_per_s);
    pace->worst_staleness = pace->local - pace->state_staleness;
    pace->state_staleness = INFINITY;
    pace->state_waits = pace->trip_waits = false;
}
