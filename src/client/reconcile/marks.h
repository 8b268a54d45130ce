/* The room's marks on predicted entities, kept until a judged state shows them. */
#ifndef PD_CLIENT_MARKS_H
#define PD_CLIENT_MARKS_H

#include "client/predict/predictor.h"

typedef struct pd_marks {
    pred_mark *pending;
    uint32_t count, capacity;
} pd_marks;

pd_marks pd_marks_make(pd_arena *arena, uint32_t predicted);

void pd_marks_hear(pd_marks *marks, pd_predictor *predictor, const pred_mark *mark);

/* Forgets those that a judged state has shown. */
void pd_marks_retire(pd_marks *marks, const pd_picture *judged, pd_table *chosen);

#endif
