/* Choosing the predicted set: the player's own entities, and of those that it may also predict the
 * most relevant, up to the cap. */
#ifndef PD_CLIENT_CHOICE_H
#define PD_CLIENT_CHOICE_H

#include "client/entities/entities.h"

typedef struct pd_choice {
    pd_ledger *ledger;
    pd_entities *entities;
    pd_table chosen, was_chosen; /* From the judged state, and from the one before. */
    uint32_t over_cap;
    bool predicts_nothing;

    /* What it was made from. */
    bool outdated;
    pd_stamps roster;
    uint64_t retunings;
    pred_tick ranked_tick;

    bool warned_of_cap;
    pd_ranked *ranking;
    pd_table others;
} pd_choice;

void pd_choice_lay_out(pd_choice *choice, pd_arena *arena, pd_entities *entities);
void pd_choice_reset(pd_choice *choice);

/* Brings `chosen` up to date with a state. `tick` is the newest predicted. */
void pd_choice_update(pd_choice *choice, const pd_picture *actual, pred_tick tick);

#endif
