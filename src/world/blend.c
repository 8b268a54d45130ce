#include "world/blend.h"

#include "world/field.h"
#include "world/table.h"

static inline void blend_floats(const uint8_t *a, const uint8_t *b, float share, uint8_t *to,
                                uint32_t size)
{
    /* pd_mix four at a time, in a form that compilers turn into one vector. The last four may
     * overlap. */
    enum { LANES = 4, VECTOR = LANES * sizeof(float) };
    for (uint32_t at = 0; size >= VECTOR && at < size; at += VECTOR) {
        uint32_t start = PD_MIN(at, size - (uint32_t)VECTOR);
        float from[LANES];
        float until[LANES];
        memcpy(from, a + start, VECTOR);
        memcpy(until, b + start, VECTOR);
        for (size_t i = 0; i < LANES; i++) {
            float change = until[i] - from[i];
            uint32_t bits;
            memcpy(&bits, &change, sizeof bits);
            bits &= from[i] == until[i] ? 0 : UINT32_MAX;
            memcpy(&change, &bits, sizeof bits);
            from[i] += change * share;
        }
        memcpy(to + start, from, VECTOR);
    }
    for (uint32_t at = 0; size < VECTOR && at < size; at += sizeof(float))
        pd_float_set(to, at, pd_mix(pd_float_at(a, at), pd_float_at(b, at), share));
}

static inline void blend_run(pd_real_run run, const uint8_t *a, const uint8_t *b, float share,
                             uint8_t *to)
{
    uint32_t end = (uint32_t)run.offset + run.size;
    if (run.type == PRED_ROTATION) {
        for (uint32_t at = run.offset; at < end; at += sizeof(pred_quat))
            pd_quat_set(to, at, pd_quat_blend(pd_quat_at(a, at), pd_quat_at(b, at), share));
    } else if (run.type == PRED_ANGLE) {
        for (uint32_t at = run.offset; at < end; at += sizeof(float))
            pd_float_set(to, at, pd_angle_mix(pd_float_at(a, at), pd_float_at(b, at), share));
    } else if (run.type == PRED_DOUBLE) {
        for (uint32_t at = run.offset; at < end; at += sizeof(double)) {
            double from;
            double until;
            memcpy(&from, a + at, sizeof from);
            memcpy(&until, b + at, sizeof until);
            from += (from == until ? 0 : until - from) * share;
            memcpy(to + at, &from, sizeof from);
        }
    } else {
        blend_floats(a + run.offset, b + run.offset, share, to + run.offset, run.size);
    }
}

static bool is_motion(uint32_t type)
{
    return type == PRED_POSITION || type == PRED_POSITION2 || type == PRED_ROTATION ||
           type == PRED_ANGLE;
}

static void blend_fields(const pred_layout *layout, uint32_t first, const void *a, const void *b,
                         float share, void *to)
{
    for (const pred_field *it = layout->fields + first; it < layout->fields + layout->field_count;
         it++)
        if (share < 1 ? pd_type_of(it->type)->class == PD_REAL : is_motion(it->type))
            blend_run((pd_real_run){(uint16_t)it->offset, (uint16_t)it->size, (uint16_t)it->type},
                      a, b, share, to);
}

void pd_blend(const pd_shape *shape, const void *a, const void *b, float share, void *to)
{
    pd_copy_row(to, share < 1 ? a : b, shape->size);
    if (share <= 0 || share == 1 || a == b)
        return;
    for (uint32_t i = 0; share < 1 && i < shape->run_count; i++)
        blend_run(shape->runs[i], a, b, share, to);
    if (share > 1 || shape->run_count == PD_REAL_RUNS)
        blend_fields(shape->layout, share > 1 ? 0 : shape->fields_in_runs, a, b, share, to);
}
