/* One measured run of the bots: warm up, play, rest, and report. */
#ifndef BOTS_HARNESS_H
#define BOTS_HARNESS_H

#include "figures.h"
#include "options.h"

#include <stdio.h>

/* Gives the figures, to release with cJSON_Delete, or null if the run could not start. A run on
 * true time shows its progress on `status`, unless that is null. */
cJSON *harness_run(const options *chosen, FILE *status, pred_error *error);

#endif
