/* The room's stream as the client takes it: parts and notices in, and feedback out. */
#ifndef PD_WIRE_CLIENT_RECEIVER_H
#define PD_WIRE_CLIENT_RECEIVER_H

#include "wire/client/inbox.h"
#include "wire/client/losses.h"
#include "wire/client/replica.h"
#include "wire/handshake.h"
#include "wire/report.h"

/* What starts over with each session. */
typedef struct pd_reception {
    pd_receipt receipts[PD_MOST_RECEIPTS]; /* The newest state's, and then by falling tick. */
    uint32_t receipt_count;
    uint32_t untold;                 /* States taken since the last feedback. */
    uint8_t settled[PRED_MAX_PARTS]; /* As each part of the newest state said. */
    uint32_t named_ranks; /* Those of them whose resting entities the core was told of. */
    double arrived_s;     /* The last part that was taken, or the welcome. */
    double lateness_s;    /* As in pd_feedback. */
    pd_model model;
    pred_tick missed_tick;
    pd_losses losses;
    uint32_t stalled_ms; /* As in pd_hindrance. */
    double restate_s;    /* When to ask for a restate, if one is needed. */
    bool receipt_due;
    bool needs_restate; /* A state of an ordered stream was not taken, and later ones rest on it. */
} pd_reception;

typedef struct pd_receiver {
    const pd_format *format;
    pred_client *client;
    pd_channel *channel;
    pd_action_log *log;
    pd_replica replica;
    pd_foresight foresight;
    pd_inbox inboxes[PD_FEEDS];
    pd_report_store *report_store;
    pd_reception now;
} pd_receiver;

/* Its first four members are the caller's to set. */
void pd_receiver_lay_out(pd_receiver *receiver, uint32_t message_size, uint32_t predicted,
                         pd_arena *arena);

void pd_receiver_start(pd_receiver *receiver, const pd_welcome *welcome, double arrived_s);

/* These return a pred_drop, or PD_INTACT. What the core drops, the core counts. `envelope_drop` is
 * what pd_channel_check made of the message. */
uint32_t pd_receiver_take_part(pd_receiver *receiver, pd_message *message, uint32_t envelope_drop,
                               double now_s);
uint32_t pd_receiver_take_notices(pd_receiver *receiver, pd_message *message);

/* For a message that is about to be sent. */
void pd_receiver_give_feedback(pd_receiver *receiver, double now_s, pd_feedback *feedback);

#endif
