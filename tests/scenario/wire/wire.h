/* What the scenarios of the wire share. */
#ifndef TESTS_SCENARIO_WIRE_H
#define TESTS_SCENARIO_WIRE_H

#include "game.h"
#include "support/rig.h"

enum { CRATE = 100 }; /* The first id that no player's body has. */

/* What the systems and hooks of the newest rig saw. Each side's `user` is its witness. */
typedef struct wire_notes {
    wire_witness room, clients[RIG_MAX_CLIENTS];
    uint32_t leaves[PRED_LEAVE_MOVED + 1]; /* That the room's hook heard of, by reason. */
} wire_notes;

extern wire_notes notes;

/* A rig of the wire's game on the wire. The room updates 60 times a second, and each client's frame
 * follows at once, so that the delays are the link's alone. */
test_rig *wire_create(pred_delivery delivery);

/* A group's setup, which has its fixtures use wire_create. */
int use_the_wire(void **state);

/* Starts and runs two seconds. Unlike rig_settle it forgets nothing, so that the log and the counts
 * cover the join. Returns the first client. */
rig_client *warm_up(test_rig *rig);

void hold(rig_client *client, Input input);

/* Adds an entity with a body to the room. */
void spawn_body(test_rig *rig, pred_role role, Body body);

/* The room's copy of the client's body. */
Body room_body(const test_rig *rig, const rig_client *client);

/* Logged verdicts with that outcome. */
uint32_t count_outcomes(const rig_client *client, pred_outcome outcome);

/* Asserts that a jump and a purchase reach the room once, and that both sides then agree. */
void assert_plays(test_rig *rig, rig_client *client);

/* The groups of tests, each in the file of its name. They return how many failed. */
int test_joining(void);
int test_input(void);
int test_state(void);
int test_faults(void);
int test_churn(void);

#endif
