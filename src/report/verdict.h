/* Weighing the findings. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "findings.h"
#include "json.h"

/* The object that `pred-report --json` prints. Null if there is no memory. */
cJSON *verdict_make(const story *told);

#endif
