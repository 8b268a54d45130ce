/* What the host sees of a client: who is there, where to draw them, and what to play. Nothing here
 * feeds back into the simulation. */
#ifndef PD_CLIENT_VIEW_H
#define PD_CLIENT_VIEW_H

#include "client/view/effects.h"
#include "client/view/residents.h"
#include "client/view/smoothing.h"
#include "client/view/timeline.h"

typedef struct pd_view {
    pd_table residents;
    pd_table present; /* The predicted entities that the host has been told of. */
    pd_table held;    /* Poses from before the correction that is under way. */
    uint64_t admitted_lineup, shown_lineup;
    bool unswept;   /* Somebody may appear, vanish or be forgotten. */
    bool replacing; /* Some id is about to name another entity. */

    double predicted_at; /* Where predicted entities are drawn, in ticks since the first state. */
    double presented_s;
    pd_timeline timeline;
    pd_effects effects;
} pd_view;

void pd_view_lay_out(pred_client *client, pd_arena *arena, uint32_t predicted);

/* Ends every effect and forgets every entity. */
void pd_view_reset(pred_client *client);

void pd_view_hear_state(pred_client *client, pd_state *state, const pred_state *message);
void pd_view_hear_mark(pred_client *client, const pred_mark *mark);
void pd_view_predict_mark(pred_step *step, const pred_mark *mark);

/* The clock has skipped to the client's tick. */
void pd_view_skip(pred_client *client);

void pd_view_present(pred_client *client);

/* The oldest tick whose record is still drawn from. */
pred_tick pd_view_first_drawn(const pred_client *client);

/* A trait as it is drawn, but for the slide. False if the entity does not have it. */
bool pd_view_sample(pred_client *client, pred_entity entity, const pd_resident *resident,
                    uint32_t trait, void *value);

/* The same, on the entity's own timeline, whatever it rides. */
bool pd_view_sample_alone(pred_client *client, pred_entity entity, const pd_resident *resident,
                          uint32_t trait, void *value);

#endif
