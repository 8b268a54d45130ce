#include "wire/lanes.h"

#include "base/maths.h"

enum {
    LANE_SIZE = sizeof(uint32_t),
    QUAT_LANES = 4,
    DOUBLE_LANES = 2,
    /* A forecast is taken to miss by about a 32nd of the change that it expects. */
    MISS_SHIFT = 5,
    /* An error in a quaternion's three smallest components turns it by up to four times as much. */
    STEPS_PER_ROTATION_STEP = 4
};

/* 2^30, so that the difference of any two counts of steps fits a lane. */
#define MOST_STEPS 1073741824.0
/* How far a rotation's squared length may be from 1. A rounded one comes back with length 1. */
#define UNIT_TOLERANCE 1e-4F

typedef enum lane_span_kind {
    SPAN_WORDS,  /* Numbers of 32 or 64 bits, as they are. */
    SPAN_FLOATS, /* These three are rounded. */
    SPAN_DOUBLES,
    SPAN_ROTATIONS,
    SPAN_FLAGS,
    SPAN_BYTES,
    SPAN_SHORTS,
    SPAN_TEXT
} lane_span_kind;

struct pd_lane_span {
    double step; /* What one count of a rounded number is worth. */
    lane_span_kind kind;
    uint32_t offset, size; /* In bytes of the struct. */
    uint32_t lanes;
    uint32_t sign_bit; /* Of signed bytes and shorts, and otherwise 0. */
};

static bool field_rounds(const pred_field *field)
{
    return field->precision > 0 && pd_type_of(field->type)->class == PD_REAL;
}

static pd_lane_span exact_span(const pred_field *field)
{
    const pd_type *type = pd_type_of(field->type);
    pd_lane_span span = {.kind = SPAN_WORDS,
                         .offset = field->offset,
                         .size = field->size,
                         .lanes = (field->size + LANE_SIZE - 1) / LANE_SIZE};
    if (type->class == PD_TEXT) {
        span.kind = SPAN_TEXT;
    } else if (type->class == PD_FLAG) {
        span.kind = SPAN_FLAGS;
        span.lanes = field->size;
    } else if (type->size < LANE_SIZE) {
        span.kind = type->size == 1 ? SPAN_BYTES : SPAN_SHORTS;
        span.lanes = field->size / type->size;
        span.sign_bit = type->class == PD_SIGNED ? 1U << (type->size * 8 - 1) : 0;
    }
    return span;
}

static pd_lane_span rounded_span(const pred_field *field)
{
    pd_lane_span span = exact_span(field);
    if (!field_rounds(field))
        return span;
    span.step = field->precision;
    if (field->type == PRED_ROTATION) {
        span.kind = SPAN_ROTATIONS;
        span.step /= STEPS_PER_ROTATION_STEP;
    } else {
        span.kind = field->type == PRED_DOUBLE ? SPAN_DOUBLES : SPAN_FLOATS;
    }
    return span;
}

/* Like neighbours share a span, so that most exact structs are one copy. Each text has its own
 * end, and so its own span. */
static void add_span(pd_lane_spans *spans, pd_lane_span next)
{
    pd_lane_span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (last && last->offset + last->size == next.offset && last->kind == next.kind &&
        last->step == next.step && last->sign_bit == next.sign_bit && next.kind != SPAN_TEXT) {
        last->size += next.size;
        last->lanes += next.lanes;
    } else {
        spans->items[spans->count++] = next;
    }
}

pd_lanes pd_lanes_plan(const pred_layout *layout, pd_arena *arena)
{
    pd_lanes plan = {.size = layout->size};
    uint32_t covered = 0;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        pd_lane_span span = exact_span(&layout->fields[i]);
        plan.count += span.lanes;
        if (span.kind != SPAN_TEXT)
            covered += span.size;
        if (field_rounds(&layout->fields[i]))
            plan.rounds = true;
    }
    plan.dense = covered == layout->size;
    plan.exact.items = PD_TAKE(arena, layout->field_count, pd_lane_span);
    plan.rounded.items = PD_TAKE(arena, layout->field_count, pd_lane_span);
    plan.trend_masks = PD_TAKE(arena, plan.count, uint32_t);
    if (!plan.trend_masks)
        return plan;
    uint32_t *mask = plan.trend_masks;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const pred_field *field = &layout->fields[i];
        uint32_t class = pd_type_of(field->type)->class;
        bool trends = class == PD_REAL || class == PD_SIGNED || class == PD_UNSIGNED;
        pd_lane_span span = exact_span(field);
        add_span(&plan.exact, span);
        add_span(&plan.rounded, rounded_span(field));
        for (uint32_t lane = 0; lane < span.lanes; lane++)
            *mask++ = trends ? UINT32_MAX : 0;
    }
    return plan;
}

void pd_format_lay_out(pd_format *format, pd_arena *arena)
{
    const pred_game *game = &format->schema.game;
    format->input = pd_lanes_plan(&game->input, arena);
    for (uint32_t type = 0; type < game->command_type_count; type++)
        format->commands[type] = pd_lanes_plan(&game->command_types[type].layout, arena);
    format->sent = format->schema.all & ~format->schema.local;
    format->entity_lanes = 0;
    format->world_lanes = 0;
    PD_EACH_BIT (trait, format->sent) {
        pd_lanes plan = format->traits[trait] = pd_lanes_plan(&game->traits[trait].layout, arena);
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

static float restore_float(uint32_t lane, double step)
{
    return (float)((int32_t)lane * step);
}

/* The index of the largest component, then the other three with the sign that makes it positive. */
static bool round_rotation(const uint8_t *from, double step, uint32_t *lanes)
{
    float quat[QUAT_LANES];
    memcpy(quat, from, sizeof quat);
    uint32_t largest = 0;
    float squares = 0;
    for (uint32_t i = 0; i < QUAT_LANES; i++) {
        squares += quat[i] * quat[i];
        largest = fabsf(quat[i]) > fabsf(quat[largest]) ? i : largest;
    }
    bool good = fabsf(squares - 1) < UNIT_TOLERANCE;
    *lanes++ = largest;
    for (uint32_t i = 0; good && i < QUAT_LANES; i++)
        if (i != largest)
            good = count_steps(quat[largest] < 0 ? -quat[i] : quat[i], step, lanes++);
    return good;
}

static void restore_rotation(const uint32_t *lanes, double step, uint8_t *to)
{
    uint32_t largest = *lanes++ % QUAT_LANES;
    float rest = 1;
    for (uint32_t i = 0; i < QUAT_LANES; i++) {
        if (i == largest)
            continue;
        float component = restore_float(*lanes++, step);
        memcpy(to + i * sizeof component, &component, sizeof component);
        rest -= component * component;
    }
    rest = sqrtf(PD_MAX(rest, 0));
    memcpy(to + largest * sizeof rest, &rest, sizeof rest);
}

/* What follows the first zero may be an earlier, longer text, and must not travel. */
static size_t text_length(const void *text, size_t size)
{
    const uint8_t *zero = memchr(text, 0, size);
    return zero ? (size_t)(zero - (const uint8_t *)text) : size;
}

static uint32_t extend_sign(uint32_t value, uint32_t sign_bit)
{
    return (value ^ sign_bit) - sign_bit;
}

static bool pack_span(const pd_lane_span *span, const uint8_t *from, uint32_t *lanes)
{
    const uint32_t *end = lanes + span->lanes;
    bool good = true;
    switch (span->kind) {
    case SPAN_WORDS:
        memcpy(lanes, from, span->size);
        break;
    case SPAN_FLOATS:
        for (float value; good && lanes < end; lanes++, from += sizeof value) {
            memcpy(&value, from, sizeof value);
            good = count_steps(value, span->step, lanes);
        }
        break;
    case SPAN_DOUBLES:
        for (double value; good && lanes < end; lanes += DOUBLE_LANES, from += sizeof value) {
            memcpy(&value, from, sizeof value);
            good = count_steps(value, span->step, lanes);
            lanes[1] = 0;
        }
        break;
    case SPAN_ROTATIONS:
        for (; good && lanes < end; lanes += QUAT_LANES, from += sizeof(pred_quat))
            good = round_rotation(from, span->step, lanes);
        break;
    case SPAN_FLAGS:
        for (; lanes < end; lanes++, from++)
            *lanes = *from ? 1 : 0;
        break;
    case SPAN_BYTES:
        for (; lanes < end; lanes++, from++)
            *lanes = extend_sign(*from, span->sign_bit);
        break;
    case SPAN_SHORTS:
        for (uint16_t value; lanes < end; lanes++, from += sizeof value) {
            memcpy(&value, from, sizeof value);
            *lanes = extend_sign(value, span->sign_bit);
        }
        break;
    case SPAN_TEXT:
        memset(lanes, 0, span->lanes * sizeof *lanes);
        memcpy(lanes, from, text_length(from, span->size));
        break;
    }
    return good;
}

static void unpack_span(const pd_lane_span *span, const uint32_t *lanes, uint8_t *to)
{
    /* The commonest kinds come first. */
    if (span->kind == SPAN_FLOATS) {
        for (size_t i = 0; i < span->lanes; i++) {
            float value = restore_float(lanes[i], span->step);
            memcpy(to + i * sizeof value, &value, sizeof value);
        }
    } else if (span->kind == SPAN_WORDS) {
        memcpy(to, lanes, span->size);
    } else if (span->kind == SPAN_ROTATIONS) {
        for (size_t i = 0; i < span->lanes; i += QUAT_LANES)
            restore_rotation(&lanes[i], span->step, to + i * LANE_SIZE);
    } else if (span->kind == SPAN_DOUBLES) {
        for (size_t i = 0; i < span->lanes; i += DOUBLE_LANES) {
            double value = (int32_t)lanes[i] * span->step;
            memcpy(to + i * LANE_SIZE, &value, sizeof value);
        }
    } else if (span->kind == SPAN_FLAGS) {
        for (size_t i = 0; i < span->lanes; i++)
            to[i] = lanes[i] ? 1 : 0;
    } else if (span->kind == SPAN_BYTES) {
        for (size_t i = 0; i < span->lanes; i++)
            to[i] = (uint8_t)lanes[i];
    } else if (span->kind == SPAN_SHORTS) {
        for (size_t i = 0; i < span->lanes; i++) {
            uint16_t value = (uint16_t)lanes[i];
            memcpy(to + i * sizeof value, &value, sizeof value);
        }
    } else {
        memcpy(to, lanes, text_length(lanes, span->size));
    }
}

bool pd_lanes_pack(const pd_lanes *plan, const void *value, bool rounded, uint32_t *lanes)
{
    const pd_lane_spans spans = rounded ? plan->rounded : plan->exact;
    for (const pd_lane_span *span = spans.items; span < spans.items + spans.count; span++) {
        if (!pack_span(span, (const uint8_t *)value + span->offset, lanes))
            return false;
        lanes += span->lanes;
    }
    return true;
}

void pd_lanes_unpack(const pd_lanes *plan, const uint32_t *lanes, bool rounded, void *value)
{
    const pd_lane_spans spans = rounded ? plan->rounded : plan->exact;
    if (!plan->dense) {
        memset(value, 0, plan->size);
    } else if (spans.count == 1 && spans.items->kind == SPAN_WORDS) {
        memcpy(value, lanes, plan->size); /* As for most that is predicted. */
        return;
    }
    for (const pd_lane_span *span = spans.items; span < spans.items + spans.count; span++) {
        unpack_span(span, lanes, (uint8_t *)value + span->offset);
        lanes += span->lanes;
    }
}

/* The index of the highest set bit of a word that has one. In this form, compilers make it one
 * instruction. */
static inline uint32_t highest_bit(uint64_t word)
{
    return 63 ^ (64 - pd_bit_length(word));
}

/* A lane's expected value, given baselines, and the order of the code for its miss. */
static inline uint32_t expect_lane(pd_forecast forecast, uint32_t trend_mask, size_t lane,
                                   uint32_t *order)
{
    uint32_t newer = forecast.newer[lane];
    int64_t last = (int32_t)((newer - forecast.older[lane]) & trend_mask);
    uint64_t scaled = (uint64_t)(last * forecast.reach + PD_REACH_ONE / 2);
    uint32_t change = (uint32_t)(scaled / PD_REACH_ONE);
    /* The highest bit that differs from the one below it gives the change's length, whatever its
     * sign. */
    *order = highest_bit((change ^ change << 1) >> MISS_SHIFT | 1);
    return newer + change;
}

void pd_lanes_write(pd_bits *bits, const pd_lanes *plan, const uint32_t *lanes,
                    const pd_forecast *forecast, size_t first)
{
    size_t size = plan->count * sizeof *lanes;
    if (forecast->newer &&
        pd_pass_flag(bits, memcmp(lanes + first, forecast->newer + first, size) == 0))
        return;
    /* Copies stay in registers while the loop stores. */
    const pd_forecast baselines = *forecast;
    const uint32_t *trend_mask = plan->trend_masks;
    pd_bits stream = *bits;
    for (size_t lane = first, end = first + plan->count; lane < end; lane++, trend_mask++) {
        uint32_t order = 0;
        uint32_t expected = baselines.newer ? expect_lane(baselines, *trend_mask, lane, &order) : 0;
        pd_bits_put_number(&stream, pd_zigzag((int32_t)(lanes[lane] - expected)), order);
    }
    *bits = stream;
}

/* By count, that many low bits. Looking one up is quicker than shifting it into place. */
#define MASKS_4(n) (1ULL << (n)) - 1, (2ULL << (n)) - 1, (4ULL << (n)) - 1, (8ULL << (n)) - 1
#define MASKS_16(n) MASKS_4(n), MASKS_4((n) + 4), MASKS_4((n) + 8), MASKS_4((n) + 12)
static const uint64_t low_masks[] = {MASKS_16(0), MASKS_16(16), MASKS_16(32), MASKS_16(48)};

/* At least PD_BITS_WIDEST bits, from bit `at` on. */
static inline uint64_t peek_padded(const uint8_t *in, size_t at)
{
    uint64_t word;
    memcpy(&word, in + at / 8, sizeof word);
    return word >> at % 8;
}

/* Reads what pd_bits_put_number wrote. A client's decoding spends most of its time here, so unlike
 * pd_bits_get_number it checks no bounds and peeks once, which gives all the bits that a lane
 * keeps.
 */
static inline uint32_t read_miss(const uint8_t *in, size_t *at, size_t order)
{
    uint64_t word = peek_padded(in, *at);
    uint64_t number;
    if (pd_low_bits(word, PD_NUMBER_STEPS)) {
        size_t steps = pd_lowest_bit(word);
        uint64_t mask = low_masks[steps + order];
        number = (word >> 1 >> steps & mask) + mask - low_masks[order];
        *at += 2 * steps + order + 1;
    } else {
        size_t length = (size_t)pd_low_bits(word >> PD_NUMBER_STEPS, PD_NUMBER_LENGTH);
        uint64_t mask = low_masks[length];
        number = (word >> (PD_NUMBER_STEPS + PD_NUMBER_LENGTH) & mask) + mask + 1;
        *at += PD_NUMBER_STEPS + PD_NUMBER_LENGTH + length;
    }
    return (uint32_t)pd_unzigzag(number);
}

size_t pd_lanes_read(const uint8_t *in, size_t at, const pd_lanes *plan, uint32_t *lanes,
                     const pd_forecast *forecast, size_t first)
{
    size_t count = plan->count;
    lanes += first;
    if (!forecast->newer) {
        for (size_t lane = 0; lane < count; lane++)
            lanes[lane] = read_miss(in, &at, 0);
    } else if (peek_padded(in, at++) & 1) {
        memcpy(lanes, forecast->newer + first, count * sizeof *lanes);
    } else {
        const pd_forecast own = {forecast->newer + first, forecast->older + first, forecast->reach};
        const uint32_t *trend_masks = plan->trend_masks;
        for (size_t lane = 0; lane < count; lane++) {
            uint32_t order;
            uint32_t expected = expect_lane(own, trend_masks[lane], lane, &order);
            lanes[lane] = expected + read_miss(in, &at, order);
        }
    }
    return at;
}

/* Reads from a stream of any length, through a copy that is as long as the lanes can claim. */
static void read_small_lanes(pd_bits *bits, const pd_lanes *plan, uint32_t *lanes,
                             const pd_forecast *forecast)
{
    PD_ASSERT(plan->count <= PD_SMALL_LANES);
    uint8_t padded[PD_LANES_READ_LIMIT(PD_SMALL_LANES)];
    size_t limit = PD_LANES_READ_LIMIT(plan->count);
    size_t size = PD_MIN(bits->end / 8 - bits->at / 8, limit);
    memset(padded, 0, limit);
    if (size)
        memcpy(padded, bits->in + bits->at / 8, size);
    size_t start = bits->at % 8;
    pd_bits_skip(bits, (uint32_t)(pd_lanes_read(padded, start, plan, lanes, forecast, 0) - start));
}

const void *pd_struct_pass(pd_bits *bits, const pd_lanes *plan, const void *value, void *store,
                           uint32_t *lanes, pd_forecast forecast)
{
    if (bits->out) {
        pd_lanes_pack(plan, value, false, lanes);
        pd_lanes_write(bits, plan, lanes, &forecast, 0);
        return value;
    }
    read_small_lanes(bits, plan, lanes, &forecast);
    pd_lanes_unpack(plan, lanes, false, store);
    return store;
}
