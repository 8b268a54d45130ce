#include "diagnose/record/rows.h"

#include "world/schema.h"

static void pass_changed_field(pd_bits *bits, const pred_field *field, const uint8_t *value,
                               uint8_t *kept)
{
    const pd_type *type = pd_field_storage(field);
    /* A float's bits move by thousands where an integer moves by one, and a letter anywhere. */
    enum { REAL_ORDER = 14, TEXT_ORDER = 8 };
    uint32_t order = type->class == PD_TEXT ? TEXT_ORDER : 0;
    if (type->class == PD_REAL)
        order = REAL_ORDER;
    uint32_t unit = type->size;
    for (uint32_t at = field->offset; at < field->offset + field->size; at += unit) {
        uint64_t old = 0;
        uint64_t number = 0;
        memcpy(&old, kept + at, unit);
        if (bits->out)
            memcpy(&number, value + at, unit);
        if (!pd_pass_flag(bits, number != old))
            continue;
        number = pd_pass_near(bits, number, old, order);
        number = type->class == PD_FLAG ? number != 0 : number;
        memcpy(kept + at, &number, unit);
    }
}

void pd_pass_row(pd_bits *bits, const pred_layout *layout, const void *value, void *kept)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const pred_field *field = &layout->fields[i];
        bool changed = bits->out && memcmp((const uint8_t *)value + field->offset,
                                           (uint8_t *)kept + field->offset, field->size) != 0;
        if (pd_pass_flag(bits, changed))
            pass_changed_field(bits, field, value, kept);
    }
}

void pd_pass_fresh_row(pd_bits *bits, const pred_layout *layout, void *row)
{
    uint8_t zeros[PRED_MAX_TRAIT_SIZE];
    void *kept = bits->out ? zeros : row;
    memset(kept, 0, layout->size);
    pd_pass_row(bits, layout, row, kept);
}
