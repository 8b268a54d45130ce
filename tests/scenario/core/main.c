#include "scenario/core/core.h"

int main(void)
{
    return test_input() != 0;
}
