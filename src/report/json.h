/* How the report's values go into JSON. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* To six places. NaN becomes null. */
static inline void json_add_number(cJSON *object, const char *key, double value)
{
    cJSON_AddNumberToObject(object, key, round(value * 1e6) / 1e6);
}

/* As text, since JavaScript's numbers would round it. */
static inline cJSON *json_of_id(uint64_t id)
{
    char text[sizeof "18446744073709551615"];
    (void)snprintf(text, sizeof text, "%" PRIu64, id);
    return cJSON_CreateString(text);
}

#endif
