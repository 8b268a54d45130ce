/* The groups of the drawing scenarios. Each returns how many of its tests failed. */
#ifndef TESTS_DRAWING_DRAWING_H
#define TESTS_DRAWING_DRAWING_H

#include "support/toy.h"

int test_shortcuts(void);

#endif
