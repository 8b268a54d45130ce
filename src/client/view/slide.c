#include "client/view/slide.h"

void pd_pose_read(pd_pose *pose, const pd_shape *shape, uint32_t trait, const void *value)
{
    if (shape->position && pose->position_trait == PD_NO_TRAIT) {
        pose->position_trait = (uint8_t)trait;
        pose->position = pd_field_vec3(shape->position, value);
    }
    if (!shape->facing || pose->facing_trait != PD_NO_TRAIT)
        return;
    const uint8_t *facing = (const uint8_t *)value + shape->facing->offset;
    pose->facing_trait = (uint8_t)trait;
    if (shape->facing->type == PRED_ANGLE)
        memcpy(&pose->angle, facing, sizeof pose->angle);
    else
        memcpy(&pose->rotation, facing, sizeof pose->rotation);
}

static bool same_rotation(pred_quat a, pred_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

bool pd_pose_error(const pd_pose *before, const pd_pose *after, pd_pose *error)
{
    *error = (pd_pose){.rotation = pd_quat_identity(),
                       .position_trait = after->position_trait,
                       .facing_trait = after->facing_trait};
    if (before->position_trait != PD_NO_TRAIT && after->position_trait != PD_NO_TRAIT)
        error->position = pd_vec3_sub(before->position, after->position);
    bool turned = before->facing_trait == after->facing_trait &&
                  (before->angle != after->angle || !same_rotation(before->rotation, after->rotation));
    if (turned) {
        error->angle = pd_angle_wrap(before->angle - after->angle);
        error->rotation = pd_quat_multiply(before->rotation, pd_quat_inverse(after->rotation));
    }
    return turned || error->position.x != 0 || error->position.y != 0 || error->position.z != 0;
}

/* The share of the offset that is left. It closes fastest at first, so that a run of corrections
 * still converges. */
static float share_left(const pd_slide *slide, double now_s)
{
    float time = (float)(slide->ends_s - now_s) / slide->length_s;
    return time * time;
}

void pd_slide_add(pd_slide *slide, const pd_pose *error, float length_s, double now_s)
{
    pd_pose offset = *error;
    if (pd_slide_goes_on(slide, now_s)) {
        const pd_pose *old = &slide->offset;
        float left = share_left(slide, now_s);
        offset.position = pd_vec3_add(pd_vec3_scale(old->position, left), error->position);
        offset.angle = pd_angle_wrap(old->angle * left + error->angle);
        offset.rotation =
            pd_quat_multiply(pd_quat_blend(pd_quat_identity(), old->rotation, left), error->rotation);
    }
    *slide = (pd_slide){now_s + length_s, length_s, offset};
}

void pd_slide_apply(const pd_slide *slide, double now_s, const pd_shape *shape, uint32_t trait,
                    void *value)
{
    const pd_pose *offset = &slide->offset;
    float left = share_left(slide, now_s);
    if (trait == offset->position_trait)
        pd_field_move(shape->position, value, pd_vec3_scale(offset->position, left));
    if (trait != offset->facing_trait)
        return;
    uint8_t *facing = (uint8_t *)value + shape->facing->offset;
    if (shape->facing->type == PRED_ANGLE) {
        float angle;
        memcpy(&angle, facing, sizeof angle);
        angle += offset->angle * left;
        memcpy(facing, &angle, sizeof angle);
    } else {
        pred_quat rotation;
        memcpy(&rotation, facing, sizeof rotation);
        rotation =
            pd_quat_multiply(pd_quat_blend(pd_quat_identity(), offset->rotation, left), rotation);
        memcpy(facing, &rotation, sizeof rotation);
    }
}
