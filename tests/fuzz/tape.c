#include "tape.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Wild values are rare, since one spoils a message that holds many. */
enum { FIRST_BESIDE = 128, FIRST_FURTHER = 232, FIRST_WILD = 252 };

uint32_t tape_pick(fuzz_tape *choices, uint32_t sides)
{
    return choices->at < choices->end ? *choices->at++ % sides : 0;
}

bool tape_one_in(fuzz_tape *choices, uint32_t times)
{
    return tape_pick(choices, times) == times - 1;
}

uint64_t tape_wild(fuzz_tape *choices)
{
    /* The widths of counts, ids, ticks and times. */
    static const uint32_t widths[] = {0, 8, 16, 31, 32, 47, 48, 63};
    if (tape_one_in(choices, 4)) {
        uint64_t any = 0;
        for (size_t i = 0; i < sizeof any; i++)
            any = any << 8 | tape_pick(choices, 256);
        return any;
    }
    uint64_t edge = UINT64_C(1) << TAPE_ONE_OF(choices, widths);
    return edge - tape_pick(choices, 3);
}

uint64_t tape_near(fuzz_tape *choices, uint64_t centre)
{
    uint32_t byte = tape_pick(choices, 256);
    if (byte >= FIRST_WILD)
        return tape_wild(choices);
    uint64_t distance = byte >= FIRST_FURTHER  ? tape_pick(choices, 256)
                        : byte >= FIRST_BESIDE ? 1 + byte / 2 % 4
                                               : 0;
    if (byte % 2)
        return centre + distance;
    return centre > distance ? centre - distance : 0;
}

float tape_real(fuzz_tape *choices)
{
    static const float wild[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN, 1e9F, -1e5F};
    uint32_t byte = tape_pick(choices, 256);
    if (byte >= FIRST_WILD)
        return TAPE_ONE_OF(choices, wild);
    return (float)(byte >> 1) / (byte % 2 ? -32.0F : 32.0F);
}

void tape_fill(fuzz_tape *choices, void *bytes, size_t size)
{
    float words[TAPE_FILL_BYTES];
    for (size_t i = 0; i < PRED_COUNT(words); i++)
        words[i] = tape_real(choices);
    for (size_t at = 0; at < size; at += sizeof words)
        memcpy((uint8_t *)bytes + at, words, size - at < sizeof words ? size - at : sizeof words);
}
