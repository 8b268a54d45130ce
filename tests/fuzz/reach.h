/* The cases that a fuzzer must reach. Code coverage does not tell them apart, so each is shown to
 * libFuzzer as a feature of its own, and an input that reaches a new one is kept. */
#ifndef TEST_FUZZ_REACH_H
#define TEST_FUZZ_REACH_H

#include <stdint.h>

/* Cases are numbered below `count`. At exit, standard error gets a line that starts "Unreached: "
 * for each that was never noted, which `describe` finishes. Later calls do nothing. */
void reach_expect(uint32_t count, void (*describe)(uint32_t number));

void reach_note(uint32_t number);

#endif
