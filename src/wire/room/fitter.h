/* Fitting the model to what is sent.
 *
 * A few entries of each send are sampled, and what each of their lanes would have cost with every
 * code is added up. Twice a second the cheapest codes become the model, if that saves enough to be
 * worth telling every player. Old samples fade, so the model follows the game. */
#ifndef PD_WIRE_ROOM_FITTER_H
#define PD_WIRE_ROOM_FITTER_H

#include "wire/room/offers.h"

typedef struct pd_fitter {
    pd_tally *tally;
    uint32_t edition; /* Counts the changes of the model. */
    uint32_t offers;  /* In this send, to all players. */
    uint32_t stride;  /* Offers from one sample to the next, on average. */
    uint32_t skip;    /* Offers until the next. */
    uint64_t samples;
    pred_tick next_fit;
} pd_fitter;

/* Before each send. It may change the bodies' model. */
void pd_fitter_begin_send(pd_fitter *fitter, pd_bodies *bodies);

/* Looks at what was chosen for one player. */
void pd_fitter_sample(pd_fitter *fitter, const pd_chooser *chooser);

#endif
