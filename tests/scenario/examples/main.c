#include "support.h"

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const int failed =
        test_options() + test_trace() + test_mechanics() + test_bots() + test_programs();
    return failed != 0;
}
