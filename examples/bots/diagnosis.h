/* --record, --report, --replay and --self-check. */
#ifndef BOTS_DIAGNOSIS_H
#define BOTS_DIAGNOSIS_H

#include "match.h"

#include <pred/record.h>
#include <stdio.h>

/* The first bot's recording, on its way to a file, a report or both. Start it as zeros. */
typedef struct tape {
    const options *chosen;
    pred_recorder *recorder;
    FILE *file;
    FILE *memory; /* For the report. */
    char *bytes;
    size_t size;
    int file_error; /* An errno. */
} tape;

/* Refuses diagnosis options that do not go together, or that would overwrite a file being read. */
bool diagnosis_check_options(const options *chosen, pred_error *error);

/* Does nothing without --record or --report. Call tape_finish afterwards, also if this fails. */
bool tape_start(tape *self, const match *played, pred_error *error);

/* Ends the recording, and writes the report. */
bool tape_finish(tape *self, pred_error *error);

/* These two print their outcome, and return the program's exit status. */
int diagnosis_replay(const options *chosen);
int diagnosis_self_check(const options *chosen);

#endif
