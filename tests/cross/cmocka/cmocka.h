/* As much of cmocka's interface as the scenarios use, for platforms that it is not packaged for.
 * The first failure ends the program. */
#ifndef TESTS_CROSS_CMOCKA_H
#define TESTS_CROSS_CMOCKA_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int (*CMFixtureFunction)(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    CMFixtureFunction setup_func;
    CMFixtureFunction teardown_func;
    void *initial_state;
};

#define print_message(...) ((void)printf(__VA_ARGS__))
#define print_error(...) ((void)fprintf(stderr, __VA_ARGS__))

static inline void cross_check(bool holds, const char *what, const char *file, int line)
{
    if (holds)
        return;
    print_error("\n%s:%d: failed: %s\n", file, line, what);
    exit(EXIT_FAILURE);
}

static inline bool cross_within(uintmax_t value, uintmax_t low, uintmax_t high, bool wanted)
{
    bool holds = (value >= low && value <= high) == wanted;
    if (!holds)
        print_error("%#llx against %#llx to %#llx", (unsigned long long)value,
                    (unsigned long long)low, (unsigned long long)high);
    return holds;
}

static inline bool cross_equal(uintmax_t value, uintmax_t other, bool wanted)
{
    return cross_within(value, other, other, wanted);
}

/* As in cmocka, a difference in the last place always passes. */
static inline bool cross_near(float a, float b, float epsilon)
{
    return a == b || fabsf(a - b) <= fmaxf(epsilon, fmaxf(fabsf(a), fabsf(b)) * 0x1p-23F);
}

#define assert_true(holds) cross_check((holds), #holds, __FILE__, __LINE__)
#define assert_false(holds) assert_true(!(holds))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b) assert_true(cross_equal((uintmax_t)(a), (uintmax_t)(b), true))
#define assert_int_not_equal(a, b) assert_true(cross_equal((uintmax_t)(a), (uintmax_t)(b), false))
#define assert_in_range(value, low, high)                                                          \
    assert_true(cross_within((uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high), true))
#define assert_not_in_range(value, low, high)                                                      \
    assert_true(cross_within((uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high), false))
#define assert_float_equal(a, b, epsilon)                                                          \
    assert_true(cross_near((float)(a), (float)(b), (float)(epsilon)))
#define assert_float_not_equal(a, b, epsilon)                                                      \
    assert_false(cross_near((float)(a), (float)(b), (float)(epsilon)))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)
#define fail() assert_true(false)
#define fail_msg(...) (print_error(__VA_ARGS__), fail())

/* For helpers that report their caller's line. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are cmocka's. */
#define _assert_true(holds, what, file, line) cross_check((holds), what, file, line)
#define _fail(file, line) cross_check(false, "", file, line)
/* NOLINTEND(bugprone-reserved-identifier) */

#define cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, state)                     \
    {                                                                                              \
#test, test, setup, teardown, state                                                        \
    }
#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
    cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, NULL)
#define cmocka_unit_test_prestate(test, state)                                                     \
    cmocka_unit_test_prestate_setup_teardown(test, NULL, NULL, state)
#define cmocka_unit_test_setup(test, setup) cmocka_unit_test_setup_teardown(test, setup, NULL)
#define cmocka_unit_test_teardown(test, teardown)                                                  \
    cmocka_unit_test_setup_teardown(test, NULL, teardown)
#define cmocka_unit_test(test) cmocka_unit_test_prestate(test, NULL)

static inline int cross_run(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                            CMFixtureFunction teardown)
{
    void *group_state = NULL;
    assert_true(!setup || setup(&group_state) == 0);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        void *state = group_state ? group_state : test->initial_state;
        print_message("[ RUN      ] %s\n", test->name);
        (void)fflush(stdout);
        assert_true(!test->setup_func || test->setup_func(&state) == 0);
        test->test_func(&state);
        assert_true(!test->teardown_func || test->teardown_func(&state) == 0);
        print_message("[       OK ] %s\n", test->name);
    }
    assert_true(!teardown || teardown(&group_state) == 0);
    return 0;
}

#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    cross_run(tests, sizeof(tests) / sizeof((tests)[0]), setup, teardown)
#define cmocka_run_group_tests_name(name, tests, setup, teardown)                                  \
    ((void)(name), cmocka_run_group_tests(tests, setup, teardown))
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the name is cmocka's. */
#define _cmocka_run_group_tests(name, ...) ((void)(name), cross_run(__VA_ARGS__))

#endif
