/* The client's play message: acknowledgements, commands and input. */
#ifndef PD_WIRE_ACTIONS_H
#define PD_WIRE_ACTIONS_H

#include "wire/channel.h"
#include "wire/lanes.h"

enum {
    PD_INPUT_LOG = 64,  /* Ticks of input that are kept as baselines: more than a round trip. */
    PD_MOST_INPUTS = 64 /* In one message. It bounds the room's store, and its work. */
};

/* The parts of one tick's state that a client took. */
typedef struct pd_receipt {
    pred_tick tick;
    uint64_t parts; /* A bit each. */
} pd_receipt;

/* What a client keeps of the actions that it sent, and the room of those that it got. */
typedef struct pd_action_log {
    uint32_t *lanes; /* An input for each of `ticks`. */
    pred_tick ticks[PD_INPUT_LOG];
    pred_tick baselines[2]; /* The two newest inputs that the room is known to hold, or 0. */
    pred_tick seen;         /* The state that the last message acknowledged. */
} pd_action_log;

typedef struct pd_action_message {
    pd_receipt receipts[2]; /* The newest state, and on datagrams perhaps the one before. */
    pred_actions actions;
} pd_action_message;

/* Room for the lists of a message that is read. */
typedef struct pd_action_store {
    pred_input inputs[PD_MOST_INPUTS];
    pred_command commands[PRED_MAX_PENDING_COMMANDS];
    PD_ALIGNED uint8_t input_data[PD_MOST_INPUTS][PRED_MAX_INPUT_SIZE];
    PD_ALIGNED uint8_t payloads[PRED_MAX_PENDING_COMMANDS][PRED_MAX_COMMAND_SIZE];
} pd_action_store;

/* Empties the log for a session that was welcomed at `tick`. */
void pd_action_log_start(pd_action_log *log, pred_tick tick);

/* Notes that the room holds an input. */
void pd_action_log_confirm(pd_action_log *log, pred_tick tick);

/* Both sides call this for each message that goes through. */
void pd_action_log_keep(pd_action_log *log, const pd_format *format,
                        const pd_action_message *message, bool ordered);

/* Writes as many commands, and then inputs, as fit in `size` bytes, and cuts the message's counts
 * down to those. `bits` has room for twice PD_LARGEST_MESSAGE. */
void pd_actions_write(pd_bits *bits, uint32_t size, const pd_format *format,
                      const pd_action_log *log, bool ordered, pd_action_message *message);

/* `now` is the room's tick. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_actions_read(pd_bits *bits, const pd_format *format, const pd_action_log *log,
                         bool ordered, pred_tick now, pd_action_store *store,
                         pd_action_message *message);

#endif
