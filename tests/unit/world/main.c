#include "unit/world/world_test.h"

int main(void)
{
    return test_fields() + test_tables() != 0;
}
