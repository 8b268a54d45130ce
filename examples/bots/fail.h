/* The one line that a program prints when it cannot go on. */
#ifndef BOTS_FAIL_H
#define BOTS_FAIL_H

#include <pred/base.h>

enum { EXIT_NOT_CONVERGED = 1, EXIT_BAD_USE = 2 };

/* Writes the line into `error`, and returns false. */
__attribute__((format(printf, 2, 3))) bool fail(pred_error *error, const char *format, ...);

/* Prints the line, with any control characters replaced, and returns EXIT_BAD_USE. */
int fail_exit(const pred_error *error);

#endif
