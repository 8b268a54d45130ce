/* A struct in a recording: its described fields alone, as changes to an earlier value.
 *
 * The library's own structs go the same way, through field tables that are part of the format. */
#ifndef PD_DIAGNOSE_ROWS_H
#define PD_DIAGNOSE_ROWS_H

#include "base/bits.h"

#include <pred/game.h>

/* A row takes at most this many times the size of its struct. */
enum { PD_ROW_GROWTH = 4 };

/* Brings `kept` up to date: from `value` when writing, and from the stream when reading. */
void pd_pass_row(pd_bits *bits, const pred_layout *layout, const void *value, void *kept);

/* The same against zeros. A reader fills `row`; a writer leaves it. It is at most as large as a
 * trait. */
void pd_pass_fresh_row(pd_bits *bits, const pred_layout *layout, void *row);

#endif
