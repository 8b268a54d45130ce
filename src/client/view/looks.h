/* How each entity is drawn. Nearly all are simply interpolated and have no entry here, so that they
 * can be drawn without being looked up. */
#ifndef PD_CLIENT_LOOKS_H
#define PD_CLIENT_LOOKS_H

#include "client/predict/predictor.h"
#include "client/view/slide.h"
#include "client/view/timeline.h"

/* Where an entity's drawn values come from. */
typedef enum pd_basis {
    PD_FROM_TIMELINE,
    PD_FROM_RECORDS,
    PD_FROM_NEWEST,
    PD_FROM_FIRST_STATE, /* Its own first, until the timeline comes to that. */
    PD_FROM_NOWHERE
} pd_basis;

/* A predicted rider is carried along by the velocity that it reads from an interpolated base, so it
 * stands on the course from the base's newest state. Its own predicted riders stand on the same. */
typedef struct pd_course {
    pred_entity base; /* 0 for any other entity. */
    pred_vec3 position, velocity;
    double time;
} pd_course;

typedef struct pd_look {
    pd_basis basis;
    bool lifted;    /* It is interpolated, and may be carried by a base that is drawn ahead, */
    double lifted_until; /* up to this moment on the timeline. */
    pd_slide slide;
    pd_course course;
} pd_look;

typedef struct pd_looks {
    pd_ledger *ledger;
    pd_entities *entities;
    pd_predictor *predictor;
    pd_table table; /* Rows of pd_look. */
    pd_timeline timeline;
    double predicted_at; /* Where predicted entities are drawn, in ticks since the first state: */
    float share;         /* so far past the first drawn record. */
    double presented_s;
} pd_looks;

pd_basis pd_basis_of(const pd_known *known);

/* Never null: one with no entry gets the plain look. */
const pd_look *pd_looks_get(pd_looks *looks, pred_entity entity);

/* Copies out a trait from the entity's basis, with no slide and whatever it rides. False if the
 * entity does not have it. */
bool pd_looks_sample(pd_looks *looks, pred_entity entity, const pd_look *look, uint32_t trait,
                     void *value);

/* Drops the entries that are no longer needed. */
void pd_looks_prune(pd_looks *looks);

#endif
