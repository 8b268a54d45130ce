/* A slide: an offset from an entity's pose that shrinks to nothing. */
#ifndef PD_CLIENT_SLIDE_H
#define PD_CLIENT_SLIDE_H

#include "world/field.h"

/* A position and a facing, or the difference between two. */
typedef struct pd_pose {
    pred_vec3 position;
    float angle;
    pred_quat rotation;
    uint32_t position_trait, facing_trait; /* PD_NO_TRAIT if there is none. */
} pd_pose;

enum { PD_NO_TRAIT = PRED_MAX_TRAITS };

typedef struct pd_slide {
    double ends_s;
    float length_s; /* 0 if there is none. */
    pd_pose offset;
} pd_slide;

static inline void pd_pose_clear(pd_pose *pose)
{
    static const pd_pose none = {
        .rotation.w = 1, .position_trait = PD_NO_TRAIT, .facing_trait = PD_NO_TRAIT};
    *pose = none;
}

/* Takes the position and the facing that the pose still lacks from a trait between two rows. */
static inline void pd_pose_read(pd_pose *pose, const pd_shape *shape, uint32_t trait, const void *a,
                                const void *b, float share)
{
    if (shape->position && pose->position_trait == PD_NO_TRAIT) {
        pred_vec3 from = pd_field_vec3(shape->position, a);
        pred_vec3 moved = pd_vec3_sub(pd_field_vec3(shape->position, b), from);
        pose->position_trait = trait;
        pose->position = pd_vec3_add(from, pd_vec3_scale(moved, share));
    }
    if (!shape->facing || pose->facing_trait != PD_NO_TRAIT)
        return;
    uint32_t at = shape->facing->offset;
    pose->facing_trait = trait;
    if (shape->facing->type == PRED_ANGLE)
        pose->angle = pd_angle_mix(pd_float_at(a, at), pd_float_at(b, at), share);
    else
        pose->rotation = pd_quat_blend(pd_quat_at(a, at), pd_quat_at(b, at), share);
}

static inline bool pd_same_rotation(pred_quat a, pred_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* What leads from `after` to `before`, as far as both have it. False if that is nothing. */
static inline bool pd_pose_error(const pd_pose *before, const pd_pose *after, pd_pose *error)
{
    *error = (pd_pose){.rotation = pd_quat_identity(),
                       .position_trait = after->position_trait,
                       .facing_trait = after->facing_trait};
    if (before->position_trait != PD_NO_TRAIT && after->position_trait != PD_NO_TRAIT)
        error->position = pd_vec3_sub(before->position, after->position);
    bool turned =
        before->facing_trait == after->facing_trait &&
        (before->angle != after->angle || !pd_same_rotation(before->rotation, after->rotation));
    if (turned) {
        error->angle = pd_angle_wrap(before->angle - after->angle);
        error->rotation = pd_quat_multiply(before->rotation, pd_quat_inverse(after->rotation));
    }
    return turned || error->position.x != 0 || error->position.y != 0 || error->position.z != 0;
}

static inline bool pd_slide_goes_on(const pd_slide *slide, double now_s)
{
    return now_s < slide->ends_s;
}

/* The share of the offset that is left. It closes fastest at first, so that a run of corrections
 * still converges. */
static inline float pd_slide_share_left(const pd_slide *slide, double now_s)
{
    float time = (float)(slide->ends_s - now_s) / slide->length_s;
    return time * time;
}

static inline pred_quat pd_pose_turn_left(const pd_pose *offset, float share)
{
    return pd_quat_blend(pd_quat_identity(), offset->rotation, share);
}

/* Starts a slide of an error and of what is left of this one. */
static inline void pd_slide_add(pd_slide *slide, const pd_pose *error, float length_s, double now_s)
{
    pd_pose *offset = &slide->offset;
    if (pd_slide_goes_on(slide, now_s)) {
        float left = pd_slide_share_left(slide, now_s);
        offset->position = pd_vec3_add(pd_vec3_scale(offset->position, left), error->position);
        offset->angle = pd_angle_wrap(offset->angle * left + error->angle);
        offset->rotation = pd_quat_multiply(pd_pose_turn_left(offset, left), error->rotation);
        offset->position_trait = error->position_trait;
        offset->facing_trait = error->facing_trait;
    } else {
        *offset = *error;
    }
    slide->ends_s = now_s + length_s;
    slide->length_s = length_s;
}

/* Adds what is left of a slide that goes on to one of its entity's traits. */
static inline void pd_slide_apply(const pd_slide *slide, double now_s, const pd_shape *shape,
                                  uint32_t trait, void *value)
{
    const pd_pose *offset = &slide->offset;
    float left = pd_slide_share_left(slide, now_s);
    if (shape->position && trait == offset->position_trait)
        pd_field_move(shape->position, value, pd_vec3_scale(offset->position, left));
    if (!shape->facing || trait != offset->facing_trait)
        return;
    uint32_t at = shape->facing->offset;
    if (shape->facing->type == PRED_ANGLE)
        pd_float_set(value, at, pd_float_at(value, at) + offset->angle * left);
    else
        pd_quat_set(value, at,
                    pd_quat_multiply(pd_pose_turn_left(offset, left), pd_quat_at(value, at)));
}

#endif
