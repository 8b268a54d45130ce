#include "world/field.h"

#include "base/error.h"
#include "base/maths.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* One number of any type. Copying a type's size in or out reaches its member on any byte order. */
typedef union any_number {
    float f32;
    double f64;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
} any_number;

/* Each type with the member that holds its numbers. */
#define EACH_NUMBER(X)                                                                             \
    X(PRED_DOUBLE, f64, double)                                                                    \
    X(PRED_I8, i8, int8_t)                                                                         \
    X(PRED_U8, u8, uint8_t)                                                                        \
    X(PRED_I16, i16, int16_t)                                                                      \
    X(PRED_U16, u16, uint16_t)                                                                     \
    X(PRED_I32, i32, int32_t)                                                                      \
    X(PRED_U32, u32, uint32_t)                                                                     \
    X(PRED_I64, i64, int64_t)                                                                      \
    X(PRED_U64, u64, uint64_t)

static double load_number(uint32_t type, const uint8_t *at)
{
    any_number number;
    switch (type) {
#define LOAD(type, member, Type)                                                                   \
    case type:                                                                                     \
        memcpy(&number.member, at, sizeof(Type));                                                  \
        return (double)number.member;
        EACH_NUMBER(LOAD)
    case PRED_BOOL:
    case PRED_PRESS:
        return *at != 0;
    case PRED_ENTITY:
    case PRED_BASE:
        memcpy(&number.u64, at, sizeof number.u64);
        return (double)number.u64;
    default:
        memcpy(&number.f32, at, sizeof number.f32);
        return number.f32;
    }
}

static void store_number(uint32_t type, uint8_t *at, double value)
{
    any_number number;
    switch (type) {
#define STORE(type, member, Type)                                                                  \
    case type:                                                                                     \
        number.member = (Type)value;                                                               \
        memcpy(at, &number.member, sizeof(Type));                                                  \
        return;
        EACH_NUMBER(STORE)
    default:
        number.f32 = (float)value;
        memcpy(at, &number.f32, sizeof number.f32);
    }
}

/* Four floats at a time is one vector instruction. Lanes past the position are ignored. */
static void widen_travel(float most[4], const uint8_t *a, const uint8_t *b, size_t bytes)
{
    float from[4] = {0, 0, 0, 0};
    float to[4] = {0, 0, 0, 0};
    memcpy(from, a, bytes);
    memcpy(to, b, bytes);
    for (size_t lane = 0; lane < 4; lane++) {
        float step = fabsf(to[lane] - from[lane]);
        most[lane] = PD_MAX(step, most[lane]);
    }
}

float pd_field_travel(const pred_field *field, const uint8_t *a, const uint8_t *b, uint32_t size,
                      uint32_t count)
{
    bool flat = field->type == PRED_POSITION2;
    float most[4] = {0, 0, 0, 0};
    size_t end = (size_t)count * size;
    size_t at = field->offset;
    for (; at + sizeof most <= end; at += size)
        widen_travel(most, a + at, b + at, sizeof most);
    float last[4] = {most[0], most[1], most[2], 0};
    for (; at < end; at += size)
        widen_travel(last, a + at, b + at, flat ? sizeof(pred_vec2) : sizeof(pred_vec3));
    return fmaxf(fmaxf(last[0], last[1]), flat ? 0 : last[2]);
}

bool pd_references_next(pd_references *walk, const void *row, pred_entity *entity)
{
    for (; walk->field < walk->layout->field_count; walk->field++, walk->at = 0) {
        const pred_field *field = &walk->layout->fields[walk->field];
        if ((field->type == PRED_ENTITY || field->type == PRED_BASE) && walk->at < field->size) {
            *entity = pd_field_entity(field, row, walk->at);
            walk->offset = field->offset + walk->at;
            walk->at += (uint32_t)sizeof *entity;
            return true;
        }
    }
    return false;
}

bool pd_field_range_fits(const pred_field *field)
{
    const pd_type *type = pd_type_of(field->type);
    if (field->min >= field->max || (type->class != PD_SIGNED && type->class != PD_UNSIGNED))
        return true;
    double values = ldexp(1, 8 * type->size);
    double lowest = type->class == PD_SIGNED ? -values / 2 : 0;
    double low = fmax(ceil(field->min), lowest);
    return low <= floor(field->max) && low < lowest + values;
}

static double clean_real(const pred_field *field, double value)
{
    bool ranged = field->min < field->max;
    if (isnan(value) || (isinf(value) && !ranged))
        value = 0;
    if (ranged)
        value = pd_clamp(value, field->min, field->max);
    if (field->precision > 0 && field->type != PRED_ROTATION) {
        /* A range's ends stay as they are, even off the grid: a full stick is exactly 1. */
        bool at_end =
            ranged && ((float)value == (float)field->min || (float)value == (float)field->max);
        double rounded = rint(value / field->precision) * field->precision;
        if (!at_end)
            value = ranged ? pd_clamp(rounded, field->min, field->max) : rounded;
    }
    double largest = field->type == PRED_DOUBLE ? DBL_MAX : FLT_MAX;
    return pd_clamp(value, -largest, largest) + 0.0;
}

static void clean_field(const pred_field *field, uint8_t *at)
{
    const pd_type *type = pd_type_of(field->type);
    uint8_t *end = at + field->size;
    if (type->class == PD_REAL) {
        for (; at < end; at += field->type == PRED_DOUBLE ? sizeof(double) : sizeof(float))
            store_number(field->type, at, clean_real(field, load_number(field->type, at)));
    } else if (type->class == PD_FLAG) {
        for (; at < end; at++)
            *at = *at != 0;
    } else if (type->class == PD_TEXT) {
        while (at < end - 1 && *at)
            at++;
        memset(at, 0, (size_t)(end - at));
    } else if (type->class != PD_REFERENCE && field->min < field->max) {
        for (; at < end; at += type->size) {
            double value = load_number(field->type, at);
            if (value < field->min || value > field->max)
                store_number(field->type, at,
                             value < field->min ? ceil(field->min) : floor(field->max));
        }
    }
}

void pd_layout_clean(const pred_layout *layout, const void *from, void *to)
{
    memset(to, 0, layout->size);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const pred_field *field = &layout->fields[i];
        uint8_t *at = (uint8_t *)to + field->offset;
        memcpy(at, (const uint8_t *)from + field->offset, field->size);
        clean_field(field, at);
    }
}

bool pd_layout_take(const pred_layout *layout, const void *from, void *to)
{
    bool changed = false;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const pred_field *field = &layout->fields[i];
        const uint8_t *source = (const uint8_t *)from + field->offset;
        uint8_t *target = (uint8_t *)to + field->offset;
        if (memcmp(target, source, field->size) != 0) {
            memcpy(target, source, field->size);
            changed = true;
        }
    }
    return changed;
}

void pd_field_numbers(const pred_field *field, const void *row, uint32_t element, double numbers[4])
{
    const pd_type *type = pd_type_of(field->type);
    const uint8_t *at = (const uint8_t *)row + field->offset + (size_t)element * type->size;
    for (uint32_t i = 0; i < 4; i++) {
        bool present = i < type->numbers && type->class != PD_TEXT;
        numbers[i] = present ? load_number(field->type, at + i * sizeof(float)) : 0;
    }
}

pred_value pd_field_value(const pred_field *field, const void *row, uint32_t element)
{
    const pd_type *type = pd_type_of(field->type);
    const uint8_t *at = (const uint8_t *)row + field->offset + (size_t)element * type->size;
    pred_value value = {.type = field->type};
    pd_field_numbers(field, row, element, value.numbers);
    if (type->class == PD_TEXT)
        pd_text_copy(value.words, sizeof value.words, (const char *)at, field->size);
    else if (type->class != PD_REAL && type->size == sizeof value.exact)
        memcpy(&value.exact, at, sizeof value.exact);
    return value;
}

const char *pred_value_text(const pred_value *value, char text[PRED_VALUE_TEXT_SIZE])
{
    if (!value || !text || value->type > PRED_BASE)
        return "";
    const pd_type *type = pd_type_of(value->type);
    const double *n = value->numbers;
    size_t room = PRED_VALUE_TEXT_SIZE;
    if (type->class == PD_TEXT)
        pd_text_copy(text, room, value->words, sizeof value->words);
    else if (type->class == PD_FLAG)
        (void)snprintf(text, room, "%s", n[0] != 0 ? "true" : "false");
    else if (value->type == PRED_I64)
        (void)snprintf(text, room, "%lld", (long long)value->exact);
    else if (value->type == PRED_U64 || type->class == PD_REFERENCE)
        (void)snprintf(text, room, "%llu", (unsigned long long)value->exact);
    else if (type->numbers == 1)
        (void)snprintf(text, room, "%.*g", type->size == 4 && type->class == PD_REAL ? 9 : 17,
                       n[0]);
    else if (type->numbers == 2)
        (void)snprintf(text, room, "(%.7g, %.7g)", n[0], n[1]);
    else if (type->numbers == 3)
        (void)snprintf(text, room, "(%.7g, %.7g, %.7g)", n[0], n[1], n[2]);
    else
        (void)snprintf(text, room, "(%.7g, %.7g, %.7g, %.7g)", n[0], n[1], n[2], n[3]);
    return text;
}
