/* Ticks and the host's time. */
#ifndef PD_BASE_TICK_H
#define PD_BASE_TICK_H

#include <pred/base.h>

/* Every tick is below this, so that a double holds it with a fine fraction. */
#define PD_TICK_LIMIT ((pred_tick)1 << 48)

/* Turns the host's time into frame lengths that are never negative. */
typedef struct pd_stopwatch {
    int64_t host_ns;
    int64_t frame_ns;
    bool started;
} pd_stopwatch;

/* The seconds since the last lap. A time that steps backward counts as a frame like the last. */
static inline double pd_stopwatch_lap(pd_stopwatch *watch, int64_t now_ns)
{
    if (watch->started && now_ns >= watch->host_ns)
        watch->frame_ns = (int64_t)(((uint64_t)now_ns - (uint64_t)watch->host_ns) & INT64_MAX);
    watch->started = true;
    watch->host_ns = now_ns;
    return (double)watch->frame_ns * 1e-9;
}

/* `tick - ticks`, or 0 if that would be negative. */
static inline pred_tick pd_tick_back(pred_tick tick, pred_tick ticks)
{
    return tick > ticks ? tick - ticks : 0;
}

/* Whether a room that sends so many states a second sends that of a tick. */
static inline bool pd_tick_is_sent(pred_tick tick, uint32_t send_rate_hz, uint32_t tick_rate_hz)
{
    return tick * send_rate_hz % tick_rate_hz < send_rate_hz;
}

/* How many ticks `a` is after `b`; negative if it is before. */
static inline double pd_tick_gap(pred_tick a, pred_tick b)
{
    return (double)(int64_t)(a - b);
}

/* The most ticks from one that is sent to the next. */
static inline uint32_t pd_send_interval(uint32_t send_rate_hz, uint32_t tick_rate_hz)
{
    return (tick_rate_hz - 1) / send_rate_hz + 1;
}

#endif
