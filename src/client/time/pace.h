/* What the client knows of the room's clock, from when states and acknowledgements arrive.
 *
 * The state that is quickest in each quarter of a second met the least delay, so it is a *fix*
 * of the room's clock. The last two give the lag to that clock, and the slope of all gives its
 * rate.
 *
 * All is in ticks. `local` is the client's time, passing at the room's measured rate; room ticks
 * are counted from the session's first state. */
#ifndef PD_CLIENT_PACE_H
#define PD_CLIENT_PACE_H

#include <stdbool.h>
#include <stdint.h>

enum { PD_CLOCK_FIXES = 17 }; /* Four seconds, over which a rate that is 1% off shows. */

/* A room is believed to run at up to this many times its stated rate. */
#define PD_FASTEST_ROOM 2.0

/* The state that came by the fastest path in a quarter of a second. */
typedef struct pd_clock_fix {
    double at;   /* On a clock that runs at the game's stated rate. */
    double lag;  /* That clock less the state's tick. */
    double trip; /* The last round trip that was measured by then. */
} pd_clock_fix;

typedef struct pd_pace {
    double local;
    double speed;      /* The room's rate over its stated one. */
    double lag;        /* `local` less the tick of a state that arrives by the fastest path. */
    double round_trip; /* Smoothed. */
    /* How far the newest state was behind `local` just before the next arrived, at worst, in the
     * last frame. Minus infinity if no arrival was timed. */
    double worst_staleness;
    double newest; /* The newest state. */

    double stated;  /* The clock of pd_clock_fix. */
    double lags[2]; /* The least `lag` in this bucket and the last. */
    double bucket_ends;
    pd_clock_fix fixes[PD_CLOCK_FIXES];
    uint32_t fix_count;
    uint32_t trips; /* Measured so far. */
    double last_trip;

    /* Messages are handed in before their frame's time is known, so they wait here for it. */
    bool state_waits, trip_waits;
    double state_freshness; /* The state's tick, and how long it had waited. */
    double state_staleness; /* The tick before a state, and how long that state had waited. */
    double trip_began;
} pd_pace;

void pd_pace_reset(pd_pace *pace, double round_trip);

void pd_pace_hear_state(pd_pace *pace, double tick, double waited);

/* An answer has come. `began` is when its question left, plus the time that either was held. */
void pd_pace_hear_answer(pd_pace *pace, double began);

/* Lets `ticks` pass at the stated rate. `frame` is the usual frame's length. */
void pd_pace_advance(pd_pace *pace, double ticks, double frame, double ticks_per_s);

/* Where the room is now, if it has run on since it was last heard. */
static inline double pd_pace_room(const pd_pace *pace)
{
    return pace->local - pace->lag + pace->round_trip / 2;
}

#endif
