/* Adding up what links count. */
#ifndef PD_BASE_TRAFFIC_H
#define PD_BASE_TRAFFIC_H

#include <pred/message.h>

static inline void pd_traffic_add(pred_traffic *total, const pred_traffic *more)
{
    total->bytes_sent += more->bytes_sent;
    total->bytes_received += more->bytes_received;
    for (uint32_t drop = 0; drop < PRED_DROP_COUNT; drop++)
        total->drops[drop] += more->drops[drop];
}

#endif
