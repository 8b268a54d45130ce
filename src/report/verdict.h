/* Weighing the findings. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "findings.h"

#include <cJSON.h>

/* The object that `pred-report --json` prints. Null if there is no memory. */
cJSON *verdict_make(const story *told);

/* These two add to an object. An id goes as text, since JavaScript's numbers would round it. */
void json_add_number(cJSON *object, const char *key, double value);
cJSON *json_of_id(uint64_t id);

#endif
