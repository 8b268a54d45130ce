#include "scenario/core/core.h"

/* Runs every group, or the one that is named. */
int main(int argc, char **argv)
{
    int failures = 0;
#define RUN_GROUP(name) failures += argc < 2 || strcmp(argv[1], #name) == 0 ? test_##name() : 0;
    EACH_CORE_GROUP(RUN_GROUP)
    return failures != 0;
}
