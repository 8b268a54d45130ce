#ifndef TESTS_UNIT_WORLD_TEST_H
#define TESTS_UNIT_WORLD_TEST_H

#include "support/test.h"

int test_fields(void);
int test_tables(void);

#endif
