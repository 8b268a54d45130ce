/* Turns any game's recording into a verdict and a page. It needs nothing of the game. */
#ifndef PRED_REPORT_H
#define PRED_REPORT_H

#include <pred/record.h>

typedef enum report_form { REPORT_PAGE, REPORT_JSON, REPORT_TEXT } report_form;

/* The report, for the caller to free. Null, with `error` set, if the recording is refused or memory
 * runs out. */
char *report_make(const void *recording, size_t size, report_form form, pred_error *error);

#endif
