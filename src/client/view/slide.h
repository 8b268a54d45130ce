/* A slide: an offset from an entity's pose that shrinks to nothing. */
#ifndef PD_CLIENT_SLIDE_H
#define PD_CLIENT_SLIDE_H

#include "world/field.h"

/* A position and a facing, or the difference between two. */
typedef struct pd_pose {
    pred_vec3 position;
    float angle;
    pred_quat rotation;
    uint8_t position_trait, facing_trait; /* PD_NO_TRAIT if there is none. */
} pd_pose;

enum { PD_NO_TRAIT = PRED_MAX_TRAITS };

typedef struct pd_slide {
    double ends_s;
    float length_s; /* 0 if there is none. */
    pd_pose offset;
} pd_slide;

static inline pd_pose pd_pose_none(void)
{
    return (pd_pose){.rotation = pd_quat_identity(),
                     .position_trait = PD_NO_TRAIT,
                     .facing_trait = PD_NO_TRAIT};
}

/* Takes from a trait the position and the facing that the pose still lacks. */
void pd_pose_read(pd_pose *pose, const pd_shape *shape, uint32_t trait, const void *value);

/* What leads from `after` to `before`, as far as both have it. False if that is nothing. */
bool pd_pose_error(const pd_pose *before, const pd_pose *after, pd_pose *error);

static inline bool pd_slide_goes_on(const pd_slide *slide, double now_s)
{
    return now_s < slide->ends_s;
}

/* Starts a slide of an error and of what is left of this one. */
void pd_slide_add(pd_slide *slide, const pd_pose *error, float length_s, double now_s);

/* Adds what is left of a slide that goes on to one of its entity's traits. */
void pd_slide_apply(const pd_slide *slide, double now_s, const pd_shape *shape, uint32_t trait,
                    void *value);

#endif
