/* The model of a path: when a packet that is sent one way arrives. Times count from the link's
 * first poll. */
#ifndef PD_SIM_PATH_H
#define PD_SIM_PATH_H

#include <pred/sim.h>

#define PD_NEVER INT64_MAX

typedef struct pd_path {
    const pred_sim_sample *trace;
    uint32_t trace_count;
    int64_t trace_period_ns;
    int64_t round_trip_ns; /* With a trace, its mean. */
    int64_t jitter_ns, stall_ns, stall_every_ns;
    double loss, duplicate;          /* From 0 to 1. */
    double down_byte_ns, up_byte_ns; /* What a byte takes at the bottleneck; 0 if there is none. */
    double queue_bytes;
} pd_path;

/* Checks the conditions and works out the path. */
pred_result pd_path_make(pd_path *path, const pred_sim_conditions *conditions, pred_error *error);

/* PD_NEVER if the packet is lost, which a reliable one is only while nothing gets through. */
int64_t pd_path_arrival(const pd_path *path, bool up, bool reliable, int64_t sent_ns,
                        uint64_t *random);

bool pd_path_doubles(const pd_path *path, uint64_t *random);

#endif
