/* With a path as its argument, this writes a recording there for the tests to keep. Each version of
 * the format gets one, and none that has been released is ever replaced. */
#include "suites.h"

int main(int argc, char **argv)
{
    if (argc == 2) {
        write_walk(argv[1]);
        return 0;
    }
    int failed = test_cause() + test_check() + test_check_state() + test_check_reach();
    failed += test_reader() + test_replay() + test_walk() + test_flight() + test_seen();
    return failed != 0;
}
