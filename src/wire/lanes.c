#include "wire/lanes.h"

#include "base/maths.h"

enum { LANE_SIZE = sizeof(uint32_t), REACH_ONE = 256, ORDER_SHIFT = 5 };

#define MOST_STEPS 1073741824.0
/* An error in a quaternion's three smallest parts can turn it by up to four times as much. */
#define STEPS_PER_ROTATION_STEP 4

/* The bytes in one of a field's numbers. */
static uint32_t number_width(const pred_field *field)
{
    const pd_type *type = pd_type_of(field->type);
    return field->type == PRED_TEXT ? 1 : (uint32_t)type->size / type->numbers;
}

static uint32_t field_lanes(const pred_field *field)
{
    uint32_t width = field->type == PRED_TEXT ? LANE_SIZE : number_width(field);
    return width < LANE_SIZE ? field->size / width : (field->size + LANE_SIZE - 1) / LANE_SIZE;
}

static bool field_rounds(const pred_field *field)
{
    return field->precision > 0 && pd_type_of(field->type)->class == PD_REAL;
}

static pd_lanes plan_lanes(const pred_layout *layout, pd_arena *arena)
{
    pd_lanes plan = {.layout = *layout};
    for (uint32_t i = 0; i < layout->field_count; i++) {
        plan.count += field_lanes(&layout->fields[i]);
        plan.rounds |= field_rounds(&layout->fields[i]);
    }
    bool *linear = plan.linear = PD_TAKE(arena, plan.count, bool);
    for (uint32_t i = 0; linear && i < layout->field_count; i++) {
        uint32_t class = pd_type_of(layout->fields[i].type)->class;
        for (uint32_t lane = field_lanes(&layout->fields[i]); lane > 0; lane--)
            *linear++ = class == PD_REAL || class == PD_SIGNED || class == PD_UNSIGNED;
    }
    return plan;
}

void pd_format_lay_out(pd_format *format, pd_arena *arena)
{
    const pred_game *game = &format->schema.game;
    format->input = plan_lanes(&game->input, arena);
    for (uint32_t type = 0; type < game->command_type_count; type++)
        format->commands[type] = plan_lanes(&game->command_types[type].layout, arena);
    format->sent = format->schema.all & ~format->schema.local;
    format->entity_lanes = 0;
    format->world_lanes = 0;
    PD_EACH_BIT (trait, format->sent) {
        pd_lanes plan = format->traits[trait] = plan_lanes(&game->traits[trait].layout, arena);
        format->rounding |= plan.rounds ? pd_bit(trait) : 0;
        format->entity_lanes += plan.count;
        format->world_lanes += (size_t)plan.count * format->schema.traits[trait].capacity;
    }
}

static bool count_steps(double value, double step, uint32_t *lane)
{
    double steps = value / step;
    if (!(fabs(steps) < MOST_STEPS))
        return false;
    *lane = (uint32_t)(int32_t)(steps + copysign(0.5, steps));
    return true;
}

/* The index of the largest part, then the other three with the sign that makes it positive. */
static bool round_rotation(const uint8_t *from, double step, uint32_t *lanes)
{
    float parts[4];
    memcpy(parts, from, sizeof parts);
    uint32_t largest = 0;
    float squares = 0;
    for (uint32_t i = 0; i < 4; i++) {
        squares += parts[i] * parts[i];
        largest = fabsf(parts[i]) > fabsf(parts[largest]) ? i : largest;
    }
    bool good = fabsf(squares - 1) < 1e-4F;
    *lanes++ = largest;
    for (uint32_t i = 0; good && i < 4; i++)
        if (i != largest)
            good = count_steps(parts[largest] < 0 ? -parts[i] : parts[i], step, lanes++);
    return good;
}

static void restore_rotation(const uint32_t *lanes, double step, uint8_t *to)
{
    float parts[4];
    uint32_t largest = *lanes++ % 4;
    float rest = 1;
    for (uint32_t i = 0; i < 4; i++) {
        parts[i] = i == largest ? 0 : (float)((int32_t)*lanes++ * step);
        rest -= parts[i] * parts[i];
    }
    parts[largest] = sqrtf(PD_MAX(rest, 0));
    memcpy(to, parts, sizeof parts);
}

static bool round_field(const pred_field *field, const uint8_t *from, uint32_t *lanes)
{
    double step = field->precision;
    bool good = true;
    for (uint32_t at = 0; good && at < field->size;) {
        uint32_t *lane = lanes + at / LANE_SIZE;
        if (field->type == PRED_ROTATION) {
            good = round_rotation(from + at, step / STEPS_PER_ROTATION_STEP, lane);
            at += sizeof(pred_quat);
        } else if (field->type == PRED_DOUBLE) {
            double value;
            memcpy(&value, from + at, sizeof value);
            good = count_steps(value, step, lane);
            lane[1] = 0;
            at += sizeof value;
        } else {
            float value;
            memcpy(&value, from + at, sizeof value);
            good = count_steps(value, step, lane);
            at += sizeof value;
        }
    }
    return good;
}

static void restore_field(const pred_field *field, const uint32_t *lanes, uint8_t *to)
{
    double step = field->precision;
    for (uint32_t at = 0; at < field->size;) {
        const uint32_t *lane = lanes + at / LANE_SIZE;
        double value = (int32_t)*lane * step;
        if (field->type == PRED_ROTATION) {
            restore_rotation(lane, step / STEPS_PER_ROTATION_STEP, to + at);
            at += sizeof(pred_quat);
        } else if (field->type == PRED_DOUBLE) {
            memcpy(to + at, &value, sizeof value);
            at += sizeof value;
        } else {
            float single = (float)value;
            memcpy(to + at, &single, sizeof single);
            at += sizeof single;
        }
    }
}

/* Gives each number of one or two bytes a lane of its own. */
static void widen_field(const pred_field *field, const uint8_t *from, uint32_t *lanes)
{
    uint32_t width = number_width(field);
    uint32_t class = pd_type_of(field->type)->class;
    uint32_t sign = class == PD_SIGNED ? 1U << (width * 8 - 1) : 0;
    for (uint32_t at = 0; at < field->size; at += width) {
        uint32_t value = from[at] | (width == 2 ? (uint32_t)from[at + 1] << 8 : 0);
        *lanes++ = class == PD_FLAG ? value != 0 : (value ^ sign) - sign;
    }
}

static void narrow_field(const pred_field *field, const uint32_t *lanes, uint8_t *to)
{
    uint32_t width = number_width(field);
    bool flag = pd_type_of(field->type)->class == PD_FLAG;
    for (uint32_t at = 0; at < field->size; at += width, lanes++) {
        to[at] = (uint8_t)(flag ? *lanes != 0 : *lanes);
        if (width == 2)
            to[at + 1] = (uint8_t)(*lanes >> 8);
    }
}

/* What follows the first zero may be an earlier, longer text, and must not travel. */
static size_t text_length(const void *text, size_t size)
{
    const uint8_t *zero = memchr(text, 0, size);
    return zero ? (size_t)(zero - (const uint8_t *)text) : size;
}

bool pd_lanes_pack(const pd_lanes *plan, const void *value, bool rounded, uint32_t *lanes)
{
    for (uint32_t i = 0; i < plan->layout.field_count; i++) {
        const pred_field *field = &plan->layout.fields[i];
        const uint8_t *from = (const uint8_t *)value + field->offset;
        uint32_t count = field_lanes(field);
        if (rounded && field_rounds(field)) {
            if (!round_field(field, from, lanes))
                return false;
        } else if (field->type == PRED_TEXT) {
            memset(lanes, 0, count * sizeof *lanes);
            memcpy(lanes, from, text_length(from, field->size));
        } else if (count * LANE_SIZE == field->size) {
            memcpy(lanes, from, field->size);
        } else {
            widen_field(field, from, lanes);
        }
        lanes += count;
    }
    return true;
}

void pd_lanes_unpack(const pd_lanes *plan, const uint32_t *lanes, bool rounded, void *value)
{
    memset(value, 0, plan->layout.size);
    for (uint32_t i = 0; i < plan->layout.field_count; i++) {
        const pred_field *field = &plan->layout.fields[i];
        uint8_t *to = (uint8_t *)value + field->offset;
        uint32_t count = field_lanes(field);
        if (rounded && field_rounds(field))
            restore_field(field, lanes, to);
        else if (field->type == PRED_TEXT)
            memcpy(to, lanes, text_length(lanes, field->size));
        else if (count * LANE_SIZE == field->size)
            memcpy(to, lanes, field->size);
        else
            narrow_field(field, lanes, to);
        lanes += count;
    }
}

uint32_t pd_forecast_reach(int64_t age, int64_t gap)
{
    bool usable = age > 0 && gap > 0 && age <= PD_LONGEST_AGE && gap <= PD_LONGEST_AGE;
    return usable ? (uint32_t)age * REACH_ONE / (uint32_t)gap : 0;
}

/* A lane's expected value. A larger expected change misses by more, so it sets the code's order. */
static inline uint32_t expect_lane(const pd_lanes *plan, pd_forecast forecast, uint32_t lane,
                                   uint32_t *order)
{
    *order = 0;
    if (!forecast.newer)
        return 0;
    if (!forecast.reach || forecast.newer[lane] == forecast.older[lane] || !plan->linear[lane])
        return forecast.newer[lane];
    int64_t last = (int32_t)(forecast.newer[lane] - forecast.older[lane]);
    int32_t change = (int32_t)(uint32_t)((uint64_t)(last * forecast.reach + REACH_ONE / 2) >> 8);
    *order = pd_bit_length(pd_zigzag(change) >> (ORDER_SHIFT + 1));
    return forecast.newer[lane] + (uint32_t)change;
}

/* These two work on copies of the stream and the plan, which stay in registers while they store. */
static void write_lanes(pd_bits *to, pd_lanes plan, const uint32_t *lanes, pd_forecast forecast)
{
    pd_bits bits = *to;
    for (uint32_t lane = 0; lane < plan.count; lane++) {
        uint32_t order;
        uint32_t expected = expect_lane(&plan, forecast, lane, &order);
        pd_bits_put_number(&bits, pd_zigzag((int32_t)(lanes[lane] - expected)), order);
    }
    *to = bits;
}

static void read_lanes(pd_bits *from, pd_lanes plan, uint32_t *lanes, pd_forecast forecast)
{
    pd_bits bits = *from;
    for (uint32_t lane = 0; lane < plan.count; lane++) {
        uint32_t order;
        uint32_t expected = expect_lane(&plan, forecast, lane, &order);
        lanes[lane] = expected + (uint32_t)pd_unzigzag(pd_bits_get_number(&bits, order));
    }
    *from = bits;
}

void pd_lanes_pass(pd_bits *bits, const pd_lanes *plan, uint32_t *lanes, pd_forecast forecast)
{
    size_t size = plan->count * sizeof *lanes;
    if (forecast.newer && pd_pass_flag(bits, bits->out && !memcmp(lanes, forecast.newer, size)))
        memmove(lanes, forecast.newer, size);
    else if (bits->out)
        write_lanes(bits, *plan, lanes, forecast);
    else
        read_lanes(bits, *plan, lanes, forecast);
}

const void *pd_struct_pass(pd_bits *bits, const pd_lanes *plan, const void *value, void *store,
                           uint32_t *lanes, pd_forecast forecast)
{
    if (bits->out)
        pd_lanes_pack(plan, value, false, lanes);
    pd_lanes_pass(bits, plan, lanes, forecast);
    if (bits->out)
        return value;
    pd_lanes_unpack(plan, lanes, false, store);
    return store;
}
