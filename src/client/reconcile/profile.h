/* How long re-runs take, by the host's `profile_ns` hook. */
#ifndef PD_CLIENT_PROFILE_H
#define PD_CLIENT_PROFILE_H

#include "client/ledger/ledger.h"

typedef struct pd_profile {
    int64_t slowest_ns[2]; /* In this second and the last. */
    double second_ends_s, warns_after_s;
} pd_profile;

/* A re-run that began at `began_ns` has just ended. `frame_s` is the usual frame. */
void pd_profile_rerun(pd_profile *profile, pd_ledger *ledger, int64_t began_ns,
                      const pred_correction *work, double now_s, double frame_s);

int64_t pd_profile_slowest(const pd_profile *profile, double now_s);

#endif
