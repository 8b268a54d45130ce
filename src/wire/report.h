/* The report that part 0 of each state carries. */
#ifndef PD_WIRE_REPORT_H
#define PD_WIRE_REPORT_H

#include "wire/part.h"

/* In each list of one report. They size the client's store. */
enum { PD_MOST_NOTICES = 512, PD_MOST_RELAYS = 256 };

/* Room for the lists of a report that is read. */
typedef struct pd_report_store {
    pred_verdict verdicts[PD_MOST_NOTICES];
    pred_late_press late_presses[PD_MOST_NOTICES];
    pred_mark marks[PD_MOST_NOTICES];
    pred_effect effects[PD_MOST_NOTICES];
    pred_input relays[PD_MOST_RELAYS];
    PD_ALIGNED uint8_t relay_data[PD_MOST_RELAYS][PRED_MAX_INPUT_SIZE];
} pd_report_store;

/* Who a report is for. */
typedef struct pd_audience {
    const pred_role *roles; /* Every entity's, by rising id. */
    uint32_t role_count;
    pred_player player;
    uint32_t spare_bytes; /* For relays, and marks and effects of what the player only draws. */
} pd_audience;

/* Writes at most PD_REPORT_BYTES. All the verdicts and late presses that a room keeps fit in half
 * of that, and they go first. */
void pd_report_write(pd_bits *bits, const pd_format *format, const pred_report *report,
                     const pd_audience *audience);

void pd_report_read(pd_bits *bits, const pd_format *format, pred_tick tick, pd_report_store *store,
                    pred_report *report);

#endif
