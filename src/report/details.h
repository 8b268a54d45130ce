/* All that page.js draws besides the verdict. */
#ifndef REPORT_DETAILS_H
#define REPORT_DETAILS_H

#include "verdict.h"

void details_add(cJSON *data, const story *told);

#endif
