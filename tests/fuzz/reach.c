#include "reach.h"

#include "target.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_CASES = 2048 };

/* libFuzzer clears these before each input. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t features[MOST_CASES];
static uint32_t hits[MOST_CASES];
static uint32_t case_count;
static void (*describe_case)(uint32_t number);

static void tell_reach(void)
{
    uint32_t reached = 0;
    uint32_t rarest = UINT32_MAX;
    for (uint32_t number = 0; number < case_count; number++) {
        reached += hits[number] > 0;
        rarest = hits[number] < rarest ? hits[number] : rarest;
        if (!hits[number]) {
            (void)fputs("Unreached: ", stderr);
            describe_case(number);
        }
    }
    (void)fprintf(stderr, "Reached %u of %u cases, the rarest in %u inputs\n", reached, case_count,
                  rarest);
}

void reach_expect(uint32_t count, void (*describe)(uint32_t number))
{
    if (case_count)
        return;
    require(count <= MOST_CASES && atexit(tell_reach) == 0, "the cases can be counted");
    case_count = count;
    describe_case = describe;
}

void reach_note(uint32_t number)
{
    hits[number] += !features[number];
    features[number] = 1;
}
