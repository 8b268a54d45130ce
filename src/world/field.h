/* Reading and cleaning the host's structs through their field tables. */
#ifndef PD_WORLD_FIELD_H
#define PD_WORLD_FIELD_H

#include "base/maths.h"
#include "world/schema.h"

#include <pred/event.h>

#include <string.h>

static inline float pd_float_at(const void *row, size_t offset)
{
    float value;
    memcpy(&value, (const uint8_t *)row + offset, sizeof value);
    return value;
}

static inline void pd_float_set(void *row, size_t offset, float value)
{
    memcpy((uint8_t *)row + offset, &value, sizeof value);
}

/* A position or velocity field's first element. A flat one has a z of 0. */
static inline pred_vec3 pd_field_vec3(const pred_field *field, const void *row)
{
    const uint8_t *at = (const uint8_t *)row + field->offset;
    bool flat = field->type != PRED_POSITION && field->type != PRED_VELOCITY;
    return (pred_vec3){pd_float_at(at, offsetof(pred_vec3, x)),
                       pd_float_at(at, offsetof(pred_vec3, y)),
                       flat ? 0 : pd_float_at(at, offsetof(pred_vec3, z))};
}

static inline void pd_field_move(const pred_field *position, void *row, pred_vec3 by)
{
    pred_vec3 moved = pd_vec3_add(pd_field_vec3(position, row), by);
    pd_float_set(row, position->offset + offsetof(pred_vec3, x), moved.x);
    pd_float_set(row, position->offset + offsetof(pred_vec3, y), moved.y);
    if (position->type == PRED_POSITION)
        pd_float_set(row, position->offset + offsetof(pred_vec3, z), moved.z);
}

static inline pred_quat pd_quat_at(const void *row, size_t offset)
{
    pred_quat value;
    memcpy(&value, (const uint8_t *)row + offset, sizeof value);
    return value;
}

static inline void pd_quat_set(void *row, size_t offset, pred_quat value)
{
    memcpy((uint8_t *)row + offset, &value, sizeof value);
}

/* The most that a position field differs along any axis between two arrays of rows. */
float pd_field_travel(const pred_field *field, const uint8_t *a, const uint8_t *b, uint32_t size,
                      uint32_t count);

/* The reference `at` bytes into a field. */
static inline pred_entity pd_field_entity(const pred_field *field, const void *row, uint32_t at)
{
    pred_entity entity;
    memcpy(&entity, (const uint8_t *)row + field->offset + at, sizeof entity);
    return entity;
}

/* Walks the references of a struct. Start it as {layout}. */
typedef struct pd_references {
    const pred_layout *layout;
    uint32_t field, at;
    uint32_t offset; /* Of the current reference in the struct. */
} pd_references;

bool pd_references_next(pd_references *walk, const void *row, pred_entity *entity);

/* Whether an integer field's range, if it has one, holds a value of its type. */
bool pd_field_range_fits(const pred_field *field);

/* Copies input or a payload in the one form that both sides use: rounded, clamped, finite, and
 * with every undescribed byte zero. Cleaning it again changes nothing. */
void pd_layout_clean(const pred_layout *layout, const void *from, void *to);

/* Copies the described bytes and leaves the rest. True if that changed any. */
bool pd_layout_take(const pred_layout *layout, const void *from, void *to);

/* The numbers of one element of a field; text has none. */
void pd_field_numbers(const pred_field *field, const void *row, uint32_t element,
                      double numbers[4]);

/* One element of a field, for a report. Text is a single element. */
pred_value pd_field_value(const pred_field *field, const void *row, uint32_t element);

#endif
