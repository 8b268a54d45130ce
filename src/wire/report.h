/* The report that part 0 of each state carries, but for its marks and effects. */
#ifndef PD_WIRE_REPORT_H
#define PD_WIRE_REPORT_H

#include "wire/part.h"

enum {
    PD_MOST_ANSWERS =
        2 * PRED_MAX_PENDING_COMMANDS, /* Verdicts, or late presses: all that a room keeps. */
    PD_MOST_RELAYS = 256
};

/* Room for the lists of a report that is read. */
typedef struct pd_report_store {
    pred_verdict verdicts[PD_MOST_ANSWERS];
    pred_late_press late_presses[PD_MOST_ANSWERS];
    pred_input relays[PD_MOST_RELAYS];
    PD_ALIGNED uint8_t relay_data[PD_MOST_RELAYS][PRED_MAX_INPUT_SIZE];
} pd_report_store;

/* What comes before the report: why states are fewer than they should be. */
typedef struct pd_hindrance {
    uint32_t limit_kbps; /* The rate that the link holds the room to, or 0. */
    uint32_t stalled_ms; /* In all this session, if the room has just stood still; or 0. */
    uint32_t interval;   /* On datagrams, ticks since the last state if that is unusual; or 0. */
} pd_hindrance;

static inline void pd_hindrance_pass(pd_bits *bits, pd_hindrance *it)
{
    enum { KBPS_ORDER = 8 };
    if (!pd_pass_flag(bits, it->limit_kbps || it->stalled_ms || it->interval))
        return;
    it->limit_kbps = (uint32_t)pd_pass_number(bits, it->limit_kbps, KBPS_ORDER);
    it->stalled_ms = (uint32_t)pd_pass_number(bits, it->stalled_ms, 0);
    it->interval = (uint32_t)pd_pass_number(bits, it->interval, 0);
}

/* Writes every verdict and late press, which fit half of PD_REPORT_BYTES, and as many relays as fit
 * `relay_bytes`. */
void pd_report_write(pd_bits *bits, const pd_format *format, const pred_report *report,
                     uint32_t relay_bytes);

void pd_report_read(pd_bits *bits, const pd_format *format, pred_tick tick, pd_report_store *store,
                    pred_report *report);

#endif
