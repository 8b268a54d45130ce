#include "match.h"

int main(void)
{
    return test_messages() + test_admission() + test_returning() + test_rooms() != 0;
}
