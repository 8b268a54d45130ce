#include "suites.h"

int main(void)
{
    return arena_tests() + program_tests() != 0;
}
