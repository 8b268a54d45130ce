#include "net_test.h"

int main(void)
{
    int failed = test_sim();
#ifdef HAVE_POSIX
    failed += test_conformance();
#endif
    return failed != 0;
}
