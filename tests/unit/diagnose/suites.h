/* The groups of tests in this folder. Each returns its number of failures. */
#ifndef TESTS_UNIT_DIAGNOSE_SUITES_H
#define TESTS_UNIT_DIAGNOSE_SUITES_H

#include "support/test.h"

/* An allocator that counts, and refuses its `refuses`th request. */
typedef struct ledger {
    size_t bytes;
    uint32_t requests, refuses;
} ledger;

pred_allocator ledger_allocator(ledger *books);

int test_cause(void);
int test_check(void);
int test_reader(void);
int test_replay(void);

#endif
