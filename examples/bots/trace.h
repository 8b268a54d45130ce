/* Reads a delay trace: a CSV file with the columns time_ms, up_ms and down_ms. */
#ifndef BOTS_TRACE_H
#define BOTS_TRACE_H

#include <pred/sim.h>

/* Takes the file as a spreadsheet or Windows may have saved it, or names the line and the cause.
 * The caller frees `*samples`. */
bool trace_read(const char *path, pred_sim_sample **samples, uint32_t *count, pred_error *error);

#endif
