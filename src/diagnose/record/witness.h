/* What a recorder observes of its client, beside the calls. */
#ifndef PD_DIAGNOSE_WITNESS_H
#define PD_DIAGNOSE_WITNESS_H

#include "client/link.h"

#include <pred/record.h>

typedef struct pd_witness {
    double frame_at_s; /* The latest frame. */
    double sample_at_s;
    double silence_s;
    pred_tick state_tick;
    bool heard; /* A state has come since that frame. */
    /* Since the last sample. */
    uint32_t states;
    float least_early;
    double longest_frame_s, longest_silence_s;
} pd_witness;

pd_witness pd_witness_start(const pred_client *client);

/* Notes a call. True if a sample is now due. */
bool pd_witness_hear(pd_witness *witness, const pred_client *client, const pd_call *call);

pred_observation pd_witness_sample(pd_witness *witness, pred_client *client);

/* False for an event that recordings leave out. */
bool pd_observe_event(const pred_client *client, const pred_event *event, pred_observation *seen);

#endif
