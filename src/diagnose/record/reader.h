/* Checking a whole recording before any of it is used. */
#ifndef PD_DIAGNOSE_READER_H
#define PD_DIAGNOSE_READER_H

#include "diagnose/record/entries.h"
#include "diagnose/record/header.h"

typedef struct pd_recording {
    pred_recording summary;
    pd_header header;
    pd_entries entries; /* At the one after the header. */
} pd_recording;

/* Checks every checksum and decodes all but the calls, which takes the game. */
pred_result pd_recording_open(pd_recording *recording, const void *bytes, size_t size,
                              pred_error *error);

/* Fails on the entry of that number, counted from 1, which begins at that byte. */
pred_result pd_recording_damaged(uint64_t entry, size_t at, pred_error *error);

#endif
