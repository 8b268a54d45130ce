/* What the programs measure, as one JSON object, and printing it. */
#ifndef BOTS_FIGURES_H
#define BOTS_FIGURES_H

#include <cJSON.h>
#include <pred/message.h>

/* Adds a number, rounded to a millionth. One that is not finite, as 0.0 / 0 is not, becomes null:
 * it is not known. */
void figures_add(cJSON *figures, const char *key, double value);

/* A number, or NaN if it is null or absent. */
double figures_get(const cJSON *figures, const char *key);

/* Adds "drops": the messages dropped between two readings, by reason. */
void figures_add_drops(cJSON *figures, const pred_traffic *before, const pred_traffic *after);

/* What this process has used so far. */
typedef struct usage {
    double time_s, processor_s, peak_mb;
} usage;

usage usage_now(int64_t now_ns);

/* Adds the share of a core used between two readings, and the memory at each. */
void figures_add_usage(cJSON *figures, usage before, usage after);

typedef struct figure_row {
    const char *label, *key, *unit;
    int decimals;
} figure_row;

/* Prints the object as JSON, or else as a table of those rows that are known. */
void figures_print(const cJSON *figures, bool json, const figure_row *rows, uint32_t row_count);

#endif
