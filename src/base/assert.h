/* Assertions of the library's own invariants. Bad input and misuse are errors, never assertions.
 *
 * They exist only with PD_CHECKS, which the `checks` option sets for the project's own tests. In
 * any other build the condition is compiled but not evaluated. */
#ifndef PD_BASE_ASSERT_H
#define PD_BASE_ASSERT_H

#ifdef PD_CHECKS
#undef NDEBUG
#include <assert.h>
#define PD_ASSERT(condition) assert(condition)
/* Runs a validator, which exists only in such a build. */
#define PD_VALIDATE(call) (call)
#else
#define PD_ASSERT(condition) ((void)sizeof(!(condition)))
#define PD_VALIDATE(call) ((void)0)
#endif

#endif
