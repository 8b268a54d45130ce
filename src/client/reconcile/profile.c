#include "client/reconcile/profile.h"

int64_t pd_profile_slowest(const pd_profile *profile, double now_s)
{
    double idle_s = now_s - profile->second_ends_s;
    if (idle_s >= 0)
        return idle_s < 1 ? profile->slowest_ns[0] : 0;
    return PD_MAX(profile->slowest_ns[0], profile->slowest_ns[1]);
}

void pd_profile_rerun(pd_profile *profile, pd_ledger *ledger, int64_t began_ns,
                      const pred_correction *work, double now_s, double frame_s)
{
    int64_t took_ns = ledger->config.hooks.profile_ns(ledger->config.user) - began_ns;
    if (now_s >= profile->second_ends_s) {
        profile->slowest_ns[1] = pd_profile_slowest(profile, now_s);
        profile->slowest_ns[0] = 0;
        profile->second_ends_s = floor(now_s) + 1;
    }
    ledger->stats.rerun_last_ns = took_ns;
    profile->slowest_ns[0] = PD_MAX(profile->slowest_ns[0], took_ns);
    if (frame_s > 0 && (double)took_ns * 1e-9 > frame_s / 4 && now_s >= profile->warns_after_s) {
        pd_events_warn(
            &ledger->events, work->tick + work->rerun_ticks, PRED_WARNING_SLOW_RERUN,
            "re-running %u entities for %u ticks took %.2f ms, over a quarter of a frame",
            work->rerun_entities, work->rerun_ticks, (double)took_ns * 1e-6);
        profile->warns_after_s = now_s + 1;
    }
}
