/* What the examples' tests share. */
#ifndef EXAMPLES_TEST_SUPPORT_H
#define EXAMPLES_TEST_SUPPORT_H

#include "bots/harness.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* options_parse, from one string. */
bool parse_line(options *chosen, program which, const char *line, pred_error *error);

/* Runs the bots in this process with these options, and gives their figures. */
__attribute__((format(printf, 1, 2))) cJSON *run_bots(const char *format, ...);

/* Fails, showing all the figures, unless this one is in the range. */
void expect(const cJSON *figures, const char *key, double least, double most);

void expect_converged(const cJSON *figures);

double caused_by(const cJSON *figures, pred_cause cause);

int test_bots(void);
int test_mechanics(void);
int test_options(void);
int test_programs(void);
int test_trace(void);

#endif
