#include "support.h"

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const int failed =
        options_tests() + trace_tests() + mechanics_tests() + bots_tests() + programs_tests();
    return failed != 0;
}
