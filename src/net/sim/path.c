#include "net/sim/path.h"

#include "base/hash.h"
#include "net/common/rules.h"

#include <limits.h>

enum {
    MAX_DELAY_MS = 3600000, /* An hour, which outlasts every timeout. */
    MAX_TRIES = 10000       /* Of a reliable packet, before it counts as not getting through. */
};

/* The least bandwidth and the largest queue keep any wait under a day. */
#define LEAST_KBPS 1
#define MOST_KBPS 1e9
#define MOST_QUEUE_KB 10000
#define USUAL_QUEUE_KB 128 /* A home router's. */

#define MAX_TIME_MS 1e10 /* About four months. Sums of such times in nanoseconds fit 64 bits. */

static int64_t to_ns(double ms)
{
    return (int64_t)(ms * PD_NET_NS_PER_MS + 0.5);
}

static double byte_ns(float kbps)
{
    return kbps > 0 ? CHAR_BIT * PD_NET_NS_PER_MS / (double)kbps : 0;
}

/* Uniform in [0, 1), from the 53 bits that a double holds. */
static double draw(uint64_t *random)
{
    return (double)(pd_hash(0, (*random)++) >> 11) * 0x1p-53;
}

static int64_t phase_of(int64_t time_ns, int64_t period_ns)
{
    int64_t phase = time_ns % period_ns;
    return phase < 0 ? phase + period_ns : phase;
}

static pred_result use_trace(pd_path *path, pred_error *error)
{
    const pred_sim_sample *rows = path->trace;
    uint32_t count = path->trace_count;
    if (!rows)
        return pd_fail(error, PRED_ERROR_SETTING, "trace is null, but trace_count is not 0");
    double round_trips_ms = 0;
    uint32_t delivered = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pred_sim_sample *row = &rows[i];
        const pd_setting settings[] = {
            PD_SETTING(row, time_ms, i ? (double)rows[i - 1].time_ms : 0, MAX_TIME_MS),
            PD_SETTING(row, up_ms, -MAX_DELAY_MS, MAX_DELAY_MS),
            PD_SETTING(row, down_ms, -MAX_DELAY_MS, MAX_DELAY_MS),
        };
        pred_error why;
        if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, &why))
            return pd_fail(error, PRED_ERROR_SETTING, "trace[%u]: %.200s", i, why.message);
        if (row->up_ms >= 0 && row->down_ms >= 0) {
            round_trips_ms += (double)row->up_ms + (double)row->down_ms;
            delivered++;
        }
    }
    /* The last row lasts as long as the others do on average. */
    int64_t span_ns = to_ns(rows[count - 1].time_ms) - to_ns(rows[0].time_ms);
    path->trace_period_ns = count > 1 && span_ns ? span_ns + span_ns / (count - 1) : 1;
    /* Above zero, so that a packet that is sent again gets past the rows that lost it. */
    double round_trip_ms = delivered ? round_trips_ms / delivered : 0;
    path->round_trip_ns = to_ns(round_trip_ms > 1 ? round_trip_ms : 1);
    return PRED_OK;
}

pred_result pd_path_make(pd_path *path, const pred_sim_conditions *conditions, pred_error *error)
{
    const pd_setting settings[] = {
        PD_SETTING(conditions, round_trip_ms, 0, MAX_DELAY_MS),
        PD_SETTING(conditions, jitter_ms, 0, MAX_DELAY_MS),
        PD_SETTING(conditions, loss_pct, 0, 100),
        PD_SETTING(conditions, duplicate_pct, 0, 100),
        PD_SETTING(conditions, stall_every_ms, 0, MAX_TIME_MS),
        PD_SETTING(conditions, stall_ms, 0, (double)conditions->stall_every_ms),
        PD_SETTING(conditions, down_kbps, conditions->down_kbps > 0 ? LEAST_KBPS : 0, MOST_KBPS),
        PD_SETTING(conditions, up_kbps, conditions->up_kbps > 0 ? LEAST_KBPS : 0, MOST_KBPS),
        PD_SETTING(conditions, queue_kb, 0, MOST_QUEUE_KB),
    };
    if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error))
        return PRED_ERROR_SETTING;
    *path = (pd_path){
        .trace = conditions->trace,
        .trace_count = conditions->trace_count,
        .round_trip_ns = to_ns(conditions->round_trip_ms),
        .jitter_ns = to_ns(conditions->jitter_ms),
        .stall_ns = to_ns(conditions->stall_ms),
        .stall_every_ns = to_ns(conditions->stall_every_ms),
        .loss = (double)conditions->loss_pct / 100,
        .duplicate = (double)conditions->duplicate_pct / 100,
        .down_byte_ns = byte_ns(conditions->down_kbps),
        .up_byte_ns = byte_ns(conditions->up_kbps),
        .queue_bytes =
            1000 * (conditions->queue_kb > 0 ? (double)conditions->queue_kb : USUAL_QUEUE_KB),
    };
    return path->trace_count ? use_trace(path, error) : PRED_OK;
}

static const pred_sim_sample *row_at(const pd_path *path, int64_t time_ns)
{
    int64_t at_ns = to_ns(path->trace[0].time_ms) + phase_of(time_ns, path->trace_period_ns);
    uint32_t low = 0;
    for (uint32_t high = path->trace_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (to_ns(path->trace[middle].time_ms) <= at_ns)
            low = middle;
        else
            high = middle;
    }
    return &path->trace[low];
}

/* The delay of one try, or PD_NEVER. */
static int64_t try_once(const pd_path *path, bool up, int64_t sent_ns, uint64_t *random)
{
    if (path->loss > 0 && draw(random) < path->loss)
        return PD_NEVER;
    if (path->trace_count) {
        const pred_sim_sample *row = row_at(path, sent_ns);
        float delay_ms = up ? row->up_ms : row->down_ms;
        return delay_ms < 0 ? PD_NEVER : to_ns(delay_ms);
    }
    int64_t delay_ns =
        path->round_trip_ns / 2 + (int64_t)((2 * draw(random) - 1) * (double)path->jitter_ns);
    return delay_ns > 0 ? delay_ns : 0;
}

static int64_t after_stall(const pd_path *path, int64_t arrival_ns)
{
    if (!path->stall_ns)
        return arrival_ns;
    int64_t left_ns = path->stall_every_ns - phase_of(arrival_ns, path->stall_every_ns);
    return left_ns <= path->stall_ns ? arrival_ns + left_ns : arrival_ns;
}

int64_t pd_path_arrival(const pd_path *path, bool up, bool reliable, int64_t sent_ns,
                        uint64_t *random)
{
    for (int tries = reliable && path->loss < 1 ? MAX_TRIES : 1; tries > 0; tries--) {
        int64_t delay_ns = try_once(path, up, sent_ns, random);
        if (delay_ns != PD_NEVER)
            return after_stall(path, sent_ns + delay_ns);
        sent_ns += path->round_trip_ns;
    }
    return PD_NEVER;
}

bool pd_path_doubles(const pd_path *path, uint64_t *random)
{
    return path->duplicate > 0 && draw(random) < path->duplicate;
}
