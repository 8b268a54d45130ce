/* The groups of tests in this folder. Each returns its number of failures. */
#ifndef TESTS_SCENARIO_DIAGNOSE_SUITES_H
#define TESTS_SCENARIO_DIAGNOSE_SUITES_H

#include "support/test.h"

int test_cause(void);
int test_check(void);
int test_check_reach(void);
int test_check_state(void);
int test_reader(void);
int test_replay(void);
int test_flight(void);
int test_seen(void);
int test_walk(void);

/* Writes a recording in this version of the format. */
void write_walk(const char *path);

#endif
