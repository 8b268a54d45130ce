#include "client/time/pace.h"

#include "base/maths.h"
#include "base/sort.h"

#include <float.h>

#define PACE_BUCKET_S 0.25
/* A room this close to its stated rate is taken to keep it; less is lost in the noise. */
#define PACE_DEAD_BAND 0.005
/* A room slower than this has stopped rather than slowed. */
#define SLOWEST_ROOM 0.25
/* A round trip counts for at most twice the estimate and this much. The first replaces a guess. */
#define TRIP_ALLOWANCE_TICKS 4
#define FIRST_TRIP_ALLOWANCE_S 0.25

enum {
    FEWEST_SLOPES = 3, /* For a median that one stall does not move. */
    AVERAGED_TRIPS = 16
};

void pd_pace_reset(pd_pace *pace, double round_trip)
{
    *pace = (pd_pace){.speed = 1, .state_staleness = INFINITY, .round_trip = round_trip};
}

void pd_pace_hear_state(pd_pace *pace, double tick, double waited)
{
    if (!pace->state_waits || tick + waited > pace->state_freshness)
        pace->state_freshness = tick + waited;
    if (waited > 0 && pace->fix_count)
        pace->state_staleness = PD_MIN(pace->state_staleness, pace->newest + waited);
    pace->state_waits = true;
    pace->newest = tick;
}

void pd_pace_hear_answer(pd_pace *pace, double began)
{
    pace->trip_began = began;
    pace->trip_waits = true;
}

/* The slope of the fixes. Steps far from the median one are a change of route or a stall and
 * are left out; the others' noise cancels as they add up. */
static void measure_speed(pd_pace *pace, double frame)
{
    uint32_t steps = PD_MIN(pace->fix_count, (uint32_t)PD_CLOCK_FIXES) - 1;
    /* Two ticks over the whole span can be frame phase and jitter alone. */
    double noise = 1 + frame;
    double drift = pace->fixes[(pace->fix_count - 1) % PD_CLOCK_FIXES].lag -
                   pace->fixes[(pace->fix_count - 1 - steps) % PD_CLOCK_FIXES].lag;
    if (steps < FEWEST_SLOPES || (pace->speed == 1 && fabs(drift) <= noise))
        return;
    pd_clock_fix moves[PD_CLOCK_FIXES];
    double slopes[PD_CLOCK_FIXES];
    for (uint32_t i = 0; i < steps; i++) {
        pd_clock_fix later = pace->fixes[(pace->fix_count - 1 - i) % PD_CLOCK_FIXES];
        pd_clock_fix earlier = pace->fixes[(pace->fix_count - 2 - i) % PD_CLOCK_FIXES];
        moves[i] = (pd_clock_fix){later.at - earlier.at, later.lag - earlier.lag,
                                  later.trip - earlier.trip};
        slopes[i] = moves[i].lag / PD_MAX(moves[i].at, DBL_EPSILON);
    }
    double usual = pd_median(slopes, steps);
    pd_clock_fix sum = {0};
    uint32_t agreeing = 0;
    for (uint32_t i = 0; i < steps; i++) {
        if (fabs(moves[i].lag - usual * moves[i].at) <= noise) {
            sum.at += moves[i].at;
            sum.lag += moves[i].lag;
            sum.trip += moves[i].trip;
            agreeing++;
        }
    }
    if (pace->speed == 1 && 2 * agreeing < steps)
        return;
    /* A queue that fills or drains moves the round trip along with the lag, and in the end gives
     * the lag back. A slow room does neither. */
    bool queued =
        2 * sum.trip * sum.lag > sum.lag * sum.lag || (sum.lag > 0 && 2 * drift < sum.lag);
    bool clear = sum.at > 0 && !queued && fabs(sum.lag) > PD_MAX(PACE_DEAD_BAND * sum.at, noise);
    pace->speed = clear ? pd_clamp(1 - sum.lag / sum.at, SLOWEST_ROOM, PD_FASTEST_ROOM) : 1;
}

static void time_state(pd_pace *pace, double frame, double ticks_per_s)
{
    pd_clock_fix fix = {pace->stated, pace->stated - pace->state_freshness, pace->last_trip};
    double lag = pace->local - pace->state_freshness;
    if (pace->fix_count == 0 || pace->stated >= pace->bucket_ends) {
        if (pace->fix_count)
            measure_speed(pace, frame);
        pace->lags[1] = pace->fix_count ? pace->lags[0] : lag;
        pace->lags[0] = INFINITY;
        pace->fix_count++;
        pace->bucket_ends = pace->stated + PACE_BUCKET_S * ticks_per_s;
    }
    if (lag < pace->lags[0]) {
        pace->lags[0] = lag;
        pace->fixes[(pace->fix_count - 1) % PD_CLOCK_FIXES] = fix;
    }
    pace->lag = PD_MIN(pace->lags[0], pace->lags[1]);
}

static void time_trip(pd_pace *pace, double ticks_per_s)
{
    double trip = pace->last_trip = PD_MAX(pace->local - pace->trip_began, 0);
    /* A stall moves the estimate little; a lasting change gets there in about a second. */
    trip =
        PD_MIN(trip, 2 * pace->round_trip + (pace->trips ? TRIP_ALLOWANCE_TICKS
                                                         : FIRST_TRIP_ALLOWANCE_S * ticks_per_s));
    if (pace->trips < AVERAGED_TRIPS)
        pace->trips++;
    pace->round_trip += (trip - pace->round_trip) / pace->trips;
}

void pd_pace_advance(pd_pace *pace, double ticks, double frame, double ticks_per_s)
{
    pace->stated += ticks;
    pace->local += ticks * pace->speed;
    if (pace->trip_waits)
        time_trip(pace, ticks_per_s);
    if (pace->state_waits)
        time_state(pace, frame, ticks_per_s);
    pace->worst_staleness = pace->local - pace->state_staleness;
    pace->state_staleness = INFINITY;
    pace->state_waits = pace->trip_waits = false;
}
