/* The groups of tests in this folder. Each returns its number of failures. */
#ifndef TESTS_SCENARIO_DIAGNOSE_SUITES_H
#define TESTS_SCENARIO_DIAGNOSE_SUITES_H

#include "support/test.h"

int arena_tests(void);
int program_tests(void);

#endif
