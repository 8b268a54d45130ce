#include "suites.h"

int main(void)
{
    return test_arena() + test_program() + test_verdict() != 0;
}
