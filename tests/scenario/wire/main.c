#include "wire.h"

int main(void)
{
    return test_joining() + test_input() + test_state() + test_faults() + test_churn() != 0;
}
