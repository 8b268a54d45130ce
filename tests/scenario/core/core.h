/* What the scenarios of the core share. */
#ifndef TESTS_SCENARIO_CORE_H
#define TESTS_SCENARIO_CORE_H

#include "support/toy.h"

int test_input(void);

#endif
