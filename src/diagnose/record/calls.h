/* The calls that changed a client, in a recording. One coder serves a whole recording, since each
 * value goes as a change to the last of its kind. */
#ifndef PD_DIAGNOSE_CALLS_H
#define PD_DIAGNOSE_CALLS_H

#include "client/link.h"
#include "diagnose/record/header.h"
#include "world/table.h"

/* The lists of a state and of a report. */
typedef enum pd_list_kind {
    PD_LIST_ROLES,
    PD_LIST_REMOVALS,
    PD_LIST_VERDICTS,
    PD_LIST_LATE_PRESSES,
    PD_LIST_MARKS,
    PD_LIST_EFFECTS,
    PD_LIST_RELAYS,
    PD_LIST_KINDS
} pd_list_kind;

typedef struct pd_call_coder {
    const pd_schema *schema;
    uint32_t max_items;
    size_t largest_call;            /* Bytes. */
    pd_table rows[PRED_MAX_TRAITS]; /* The last of each entity. */

    /* The last of each kind. pd_call_coder_restart zeroes from here to the lists. */
    int64_t now_ns, frame_ns;
    float delta_s;
    uint64_t number;
    uint32_t check;
    pred_entity alias;
    pred_session session;
    pred_tuning tuning;
    pred_state state;
    pred_report report;
    pred_effect items[PD_LIST_KINDS]; /* An effect is the largest item. */
    PD_ALIGNED uint8_t input[PRED_MAX_INPUT_SIZE];
    PD_ALIGNED uint8_t relayed[PRED_MAX_INPUT_SIZE];
    PD_ALIGNED uint8_t payload[PRED_MAX_COMMAND_SIZE];
    PD_ALIGNED uint8_t level[PRED_MAX_LEVEL_SIZE];
    PD_ALIGNED uint8_t world[PRED_MAX_WORLD_SIZE];

    /* What a reader's messages point to. */
    uint8_t *lists[PD_LIST_KINDS];
    uint8_t *relayed_inputs;
    pd_table given[PRED_MAX_TRAITS];
    pred_column columns[PRED_MAX_TRAITS];
} pd_call_coder;

/* Takes its capacities from the header, which matches the schema. */
void pd_call_coder_lay_out(pd_call_coder *coder, pd_arena *arena, const pd_schema *schema,
                           const pd_header *header, bool reads);

/* Forgets all earlier calls. */
void pd_call_coder_restart(pd_call_coder *coder);

/* Writes a call, or reads one that lasts until the next. With `call` null, it writes the end of an
 * entry's calls. False at that end, or if the stream has failed. */
bool pd_pass_call(pd_bits *bits, pd_call_coder *coder, pd_call *call);

/* After a step or a reconcile, writes or reads a check of the client's world and its count of
 * corrections. Returns whether it is this client's. */
bool pd_pass_check(pd_bits *bits, pd_call_coder *coder, pred_client *client);

static inline bool pd_call_steps(const pd_call *call)
{
    return call->kind == PD_CALL_STEP || call->kind == PD_CALL_STEP_AS;
}

static inline bool pd_call_is_checked(const pd_call *call)
{
    return pd_call_steps(call) || call->kind == PD_CALL_RECONCILE;
}

#endif
