/* Which state is ready to be judged. */
#ifndef PD_CLIENT_READY_H
#define PD_CLIENT_READY_H

#include "client/predict/predictor.h"

typedef struct pd_readiness {
    pd_easel easel;        /* For a state that is judged after a newer one has come. */
    pred_tick waits_since; /* The first state that judging waited on, or 0. */
} pd_readiness;

/* Finds the newest state that is complete, has been reached and need not wait. False if there is
 * none. */
bool pd_ready_state(pd_readiness *readiness, pd_predictor *predictor, pd_picture *ready);

#endif
