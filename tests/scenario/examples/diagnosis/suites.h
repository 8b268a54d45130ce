/* The groups of tests in this folder. Each returns its number of failures. */
#ifndef TESTS_SCENARIO_DIAGNOSIS_SUITES_H
#define TESTS_SCENARIO_DIAGNOSIS_SUITES_H

#include "support/test.h"

int test_arena(void);
int test_program(void);
int test_verdict(void);

#endif
