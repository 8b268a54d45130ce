/* Turns any game's recording into one self-contained page. It needs nothing of the game. */
#ifndef REPORT_H
#define REPORT_H

#include <pred/record.h>

/* The page, for the caller to free. Null, with `error` set, if the recording is refused or memory
 * runs out. */
char *report_make(const void *recording, size_t size, pred_error *error);

#endif
