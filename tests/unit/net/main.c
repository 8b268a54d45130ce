#include "net_test.h"

int main(void)
{
    int failed = test_sim();
    return failed != 0;
}
