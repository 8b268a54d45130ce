/* What the scenarios of a whole match share. */
#ifndef TESTS_SCENARIO_MATCH_H
#define TESTS_SCENARIO_MATCH_H

#include "support/test.h"
#include "venue.h"

int match_setup_ordered(void **state);
int match_setup_datagram(void **state);

/* Fails if the venue found a rule broken. */
int match_teardown(void **state);

#define MATCH_ONE(test) cmocka_unit_test_setup_teardown(test, match_setup_datagram, match_teardown)
#define MATCH_BOTH(test)                                                                           \
    MATCH_ONE(test),                                                                               \
    {                                                                                              \
        (#test " (ordered)"), test, match_setup_ordered, match_teardown, NULL                      \
    }

/* Opens the venue and runs two seconds. Returns the first visitor. */
visitor *arrive(void);

pred_stats stats_of(const visitor *it);
uint32_t players_in(uint32_t room);

void assert_left(const visitor *it, pred_leave_reason reason, uint32_t flags, const char *words);

/* Asserts that a command and a message each way arrive once, and that both sides then agree. */
void assert_plays(visitor *it);

/* The groups of tests, each in the file of its name. They return how many failed. */
int test_messages(void);
int test_admission(void);
int test_returning(void);
int test_rooms(void);

#endif
