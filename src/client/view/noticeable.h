/* Whether a change to a drawn pose would show, so that it needs a slide.
 *
 * One that is small in itself, and also beside the body's own motion in a tick, is lost in that
 * motion like an uneven frame. A solver that is not deterministic makes hundreds on every state. */
#ifndef PD_CLIENT_NOTICEABLE_H
#define PD_CLIENT_NOTICEABLE_H

#include "world/pose.h"

#define PD_UNNOTICED_SHARE 0.25F
/* The least that shows, in metres. As radians, or of a quaternion, it is a degree or two. */
#define PD_VISIBLE 0.02F

/* Rows of one trait: a drawn tick's before and after the change, and the other drawn tick's. */
typedef struct pd_revised_rows {
    const void *was, *is, *other;
} pd_revised_rows;

/* Whether the next can judge a trait: its pose is plain floats, and is all that places it. */
static inline bool pd_pose_is_plain(const pd_schema *schema, uint32_t trait)
{
    const pd_shape *shape = &schema->traits[trait];
    return !schema->carried && (!shape->position || shape->in_metres) &&
           (!shape->facing || pd_field_is_plain(shape->facing));
}

PD_COPIED bool pd_floats_change_noticeably(pd_revised_rows rows, uint32_t offset, uint32_t count)
{
    float change = 0;
    float motion = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t at = offset + i * sizeof(float);
        change += fabsf(pd_float_at(rows.is, at) - pd_float_at(rows.was, at));
        motion += fabsf(pd_float_at(rows.is, at) - pd_float_at(rows.other, at));
    }
    return !(change <= PD_MIN(motion * PD_UNNOTICED_SHARE, PD_VISIBLE));
}

/* Each count is a constant, so that its loop is unrolled. */
static inline bool pd_pose_changes_noticeably(const pd_shape *shape, pd_revised_rows rows)
{
    const pred_field *at = shape->position;
    const pred_field *facing = shape->facing;
    if (at && (at->type == PRED_POSITION ? pd_floats_change_noticeably(rows, at->offset, 3)
                                         : pd_floats_change_noticeably(rows, at->offset, 2)))
        return true;
    return facing &&
           (facing->type == PRED_ROTATION ? pd_floats_change_noticeably(rows, facing->offset, 4)
                                          : pd_floats_change_noticeably(rows, facing->offset, 1));
}

#endif
