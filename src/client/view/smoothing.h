/* Hiding corrections. The drawn pose of an entity is held before its records change; afterwards,
 * the difference becomes an offset that slides to nothing. */
#ifndef PD_CLIENT_SMOOTHING_H
#define PD_CLIENT_SMOOTHING_H

#include <pred/client.h>

/* How a difference closes. A later one here outranks an earlier. */
typedef enum pd_closing {
    PD_CLOSE_BY_SIZE,  /* It slides, or jumps if it is large. */
    PD_CLOSE_SMOOTHLY, /* It slides at any size. */
    PD_CLOSE_QUICKLY,
    PD_CLOSE_AT_ONCE
} pd_closing;

/* A position and a facing, or the difference between two. */
typedef struct pd_pose {
    pred_vec3 position;
    float angle;
    pred_quat rotation;
    uint8_t position_trait, facing_trait; /* PRED_MAX_TRAITS if there is none. */
} pd_pose;

typedef struct pd_slide {
    float length_s; /* 0 if there is none. */
    pd_pose offset;
    double began_s;
} pd_slide;

typedef struct pd_held_pose {
    pd_pose pose;
    pd_closing closing;
    bool leapt; /* The run that is being replaced had put it elsewhere. */
} pd_held_pose;

struct pd_resident;

void pd_smoothing_hold(pred_client *client, pred_entity entity, pd_closing closing);
void pd_smoothing_hold_all(pred_client *client);

/* Holds the entities whose drawn pose changes if the predicted world becomes this tick's record. It
 * writes their rows into the record as it finds them, which spares copying the rest. */
void pd_smoothing_revise(pred_client *client, pred_tick tick);

/* A trait of a tick's record is about to take the room's value. If earlier ticks have yet to be
 * drawn, they take it too: else the entity would rush from their old values to the new one. */
void pd_smoothing_backdate(pred_client *client, pred_tick tick, pred_entity entity, uint32_t trait,
                           const void *value);

void pd_smoothing_release(pred_client *client);

bool pd_smoothing_is_sliding(const pred_client *client, const struct pd_resident *resident);

/* Adds what is left of an entity's slide to one of its traits. */
void pd_smoothing_apply(const pred_client *client, const struct pd_resident *resident,
                        uint32_t trait, void *value);

#endif
