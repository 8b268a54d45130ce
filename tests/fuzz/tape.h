/* A fuzzer's input, read as choices. Any bytes make sense, and zeros make the ordinary choice, as
 * does a tape that has run out. */
#ifndef TEST_FUZZ_TAPE_H
#define TEST_FUZZ_TAPE_H

#include <pred/base.h>

typedef struct fuzz_tape {
    const uint8_t *at, *end;
} fuzz_tape;

/* From 0 up to, but not, `sides`, which is at most 256. */
uint32_t tape_pick(fuzz_tape *choices, uint32_t sides);

#define TAPE_ONE_OF(choices, array) ((array)[tape_pick((choices), PRED_COUNT(array))])

bool tape_one_in(fuzz_tape *choices, uint32_t times);

/* The edge of some range, or any number at all. */
uint64_t tape_wild(fuzz_tape *choices);

/* Mostly `centre` or a number beside it, at times one further off, and rarely a wild one. */
uint64_t tape_near(fuzz_tape *choices, uint64_t centre);

/* Mostly within a few units of 0, and rarely huge, tiny or no number. */
float tape_real(fuzz_tape *choices);

enum { TAPE_FILL_BYTES = 2 };

/* Fills a struct by repeating that many reals, so that a long one does not use up the tape. */
void tape_fill(fuzz_tape *choices, void *bytes, size_t size);

#endif
