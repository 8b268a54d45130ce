#include "wire/forecast.h"

#include "base/wide.h"

enum {
    REACH_BITS = 8,
    POSITION_MEASURE_BITS = 16,
    ROTATION_LANES = 4,
    /* Without a model, a forecast is taken to miss by about a 32nd of the change that it expects.
     */
    MISS_SHIFT = 5,
    LENGTH_BITS = 5 /* Of a lane that has no baseline. */
};

/* One walk over the lanes serves all three. The compiler makes a copy of it for each. */
typedef enum lane_task { WRITING, READING, TALLYING } lane_task;

typedef struct lane_walk {
    const uint32_t *lanes, *newer, *older;
    const pd_horizon *horizon;
    bool calm;
    pd_bits out;       /* For writing. */
    const uint8_t *in; /* For reading: from where, */
    size_t at;
    uint64_t ahead;  /* At least its next PD_NUMBER_STEPS bits, */
    uint32_t *read;  /* and into which, the same as `lanes`. */
    pd_tally *tally; /* For tallying. */
} lane_walk;

pd_horizon pd_horizon_of(const pd_model *model, int64_t age, int64_t gap)
{
    bool spans = age > 0 && age <= PD_LONGEST_AGE && gap > 0 && gap <= PD_LONGEST_AGE;
    int32_t reach = spans ? ((int32_t)age << REACH_BITS) / (int32_t)gap : 0;
    return (pd_horizon){
        model, {0, reach / 2, reach * 3 / 4, reach}, (uint32_t)age, pd_age_widening((uint32_t)age)};
}

/* --- Reading bits quickly --- */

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
 * keeps. Its length comes from the last peek, so that the next lane need not wait for this one's.
 */
PD_COPIED uint32_t read_miss(lane_walk *walk, size_t order)
{
    uint64_t word = peek_padded(walk->in, walk->at);
    uint64_t number;
    if (pd_low_bits(walk->ahead, PD_NUMBER_STEPS)) {
        size_t steps = pd_lowest_bit(walk->ahead);
        uint64_t mask = low_masks[steps + order];
        number = (word >> 1 >> steps & mask) + mask - low_masks[order];
        walk->at += 2 * steps + order + 1;
        walk->ahead = word >> (2 * steps + order + 1);
    } else {
        size_t length = (size_t)pd_low_bits(word >> PD_NUMBER_STEPS, PD_NUMBER_LENGTH);
        uint64_t mask = low_masks[length];
        number = (word >> (PD_NUMBER_STEPS + PD_NUMBER_LENGTH) & mask) + mask + 1;
        walk->at += PD_NUMBER_STEPS + PD_NUMBER_LENGTH + length;
        walk->ahead = peek_padded(walk->in, walk->at);
    }
    return (uint32_t)pd_unzigzag(number);
}

/* --- Forecasts --- */

/* The nearest whole number to a wrapped product with so many bits of fraction. */
static inline uint32_t nearest(uint64_t product, uint32_t fraction_bits)
{
    return (uint32_t)((product + pd_bit(fraction_bits - 1)) >> fraction_bits);
}

static inline uint32_t extend_trend(const lane_walk *walk, int64_t trend, uint32_t guess)
{
    return nearest((uint64_t)(trend * walk->horizon->reaches[guess]), REACH_BITS);
}

/* An angle is taken to go the short way, and to wrap at half a turn. One that is past there wraps
 * at a whole turn. */
static inline uint32_t expect_angle(const lane_walk *walk, const pd_lane_rule *rule, int64_t trend,
                                    uint32_t guess)
{
    int64_t turn = (int64_t)rule->measure;
    int64_t half = (int64_t)(rule->measure / 2);
    int64_t newer = (int32_t)walk->newer[rule->lane];
    if (trend < -half || trend > half)
        trend += trend < 0 ? turn : -turn;
    int64_t angle = newer + (int32_t)extend_trend(walk, trend, guess);
    int64_t top = newer > half ? turn : half;
    if ((angle > top || angle < top - turn) && newer <= turn && newer >= -half)
        angle += angle > top ? -turn : turn;
    return (uint32_t)angle;
}

/* The velocity is taken to have changed evenly, and each tick to have moved by its new one. */
static inline uint32_t expect_position(const lane_walk *walk, const pd_lane_rule *rule)
{
    int64_t age = walk->horizon->age;
    int64_t twice = (int32_t)walk->newer[rule->velocity] * (age - 1) +
                    (int32_t)walk->lanes[rule->velocity] * (age + 1);
    return walk->newer[rule->lane] +
           nearest((uint64_t)twice * rule->measure, POSITION_MEASURE_BITS + 1);
}

static inline uint32_t expect_count(const lane_walk *walk, const pd_lane_rule *rule, int32_t trend,
                                    uint32_t guess)
{
    if (rule->kind == PD_RULE_ANGLE)
        return expect_angle(walk, rule, trend, guess);
    if (rule->kind == PD_RULE_POSITION && guess == PD_GUESS_HALF)
        return expect_position(walk, rule);
    return walk->newer[rule->lane] + extend_trend(walk, trend, guess);
}

static inline uint64_t square(uint32_t lane)
{
    return (uint64_t)((int64_t)(int32_t)lane * (int32_t)lane);
}

/* What the other three leave of a rotation's length. */
static inline uint32_t expect_largest(const lane_walk *walk, const pd_lane_rule *four,
                                      uint32_t largest)
{
    uint64_t squares = 0;
    for (uint32_t i = 1; i < ROTATION_LANES; i++)
        squares += square(walk->lanes[four->lane + (largest + i) % ROTATION_LANES]);
    int64_t left = (int64_t)(four->measure - PD_MIN(squares, four->measure));
    uint32_t size = (uint32_t)(sqrt((double)left) + 0.5);
    return (int32_t)walk->newer[four->lane + largest] < 0 ? 0 - size : size;
}

/* --- The walk --- */

/* As pd_zigzag, in 32 bits. */
static inline uint32_t miss_of(uint32_t lane, uint32_t expected)
{
    uint32_t miss = lane - expected;
    return miss << 1 ^ (0 - (miss >> 31));
}

static void tally_lane(const lane_walk *walk, const pd_lane_rule *rule, int32_t trend)
{
    for (uint32_t guess = 0; guess < PD_GUESSES; guess++) {
        uint64_t miss = miss_of(walk->lanes[rule->lane], expect_count(walk, rule, trend, guess));
        uint32_t *bits = walk->tally->bits[rule->code][guess][trend != 0];
        for (uint32_t width = 0; width < PD_CODE_WIDTHS; width++)
            bits[width] += pd_number_length(miss, pd_width_order(width, walk->horizon->widening));
    }
}

PD_COPIED void pass_miss(lane_walk *walk, lane_task task, size_t lane, uint32_t expected,
                         uint32_t order)
{
    if (task == WRITING)
        pd_bits_put_number(&walk->out, miss_of(walk->lanes[lane], expected), order);
    else if (task == READING)
        walk->read[lane] = expected + read_miss(walk, order);
}

/* Whether a lane costs nothing. */
PD_COPIED bool pass_calm_lane(lane_walk *walk, lane_task task, size_t lane)
{
    if (walk->newer[lane] != walk->older[lane] || !walk->calm)
        return false;
    if (task == READING)
        walk->read[lane] = walk->newer[lane];
    return true;
}

PD_COPIED void pass_lane(lane_walk *walk, lane_task task, const pd_lane_rule *rule)
{
    size_t lane = rule->lane;
    int32_t trend = (int32_t)(walk->newer[lane] - walk->older[lane]);
    if (pass_calm_lane(walk, task, lane))
        return;
    if (rule->kind == PD_RULE_BITS) {
        uint32_t change = extend_trend(walk, trend, PD_GUESS_ALL);
        pass_miss(walk, task, lane, walk->newer[lane] + change,
                  pd_bit_length(miss_of(change, 0) >> (MISS_SHIFT + 1)));
    } else if (task == TALLYING) {
        tally_lane(walk, rule, trend);
    } else {
        const pd_code *code = &walk->horizon->model->codes[rule->code];
        pass_miss(walk, task, lane, expect_count(walk, rule, trend, code->guess),
                  pd_width_order(code->widths[trend != 0], walk->horizon->widening));
    }
}

PD_COPIED void pass_rotation(lane_walk *walk, lane_task task, const pd_lane_rule *four)
{
    /* The greatest, and of equals the first. A branch would be mispredicted. */
    uint64_t best = 0;
    for (uint32_t i = 0; i < ROTATION_LANES; i++) {
        uint32_t lane = walk->newer[four->lane + i];
        uint64_t size = (int32_t)lane < 0 ? 0 - lane : lane;
        best = PD_MAX(best, size * ROTATION_LANES + (ROTATION_LANES - 1 - i));
    }
    uint32_t largest = ROTATION_LANES - 1 - (uint32_t)(best % ROTATION_LANES);
    for (uint32_t i = 1; i < ROTATION_LANES; i++)
        pass_lane(walk, task, &four[(largest + i) % ROTATION_LANES]);
    if (!pass_calm_lane(walk, task, four->lane + largest))
        pass_miss(walk, task, four->lane + largest, expect_largest(walk, four, largest), 0);
}

PD_COPIED void pass_lanes(lane_walk *walk, lane_task task, const pd_coding *coding)
{
    const pd_lane_rule *end = coding->rules + coding->lanes.count;
    for (const pd_lane_rule *rule = coding->rules; rule < end;) {
        if (rule->kind == PD_RULE_ROTATION) {
            pass_rotation(walk, task, rule);
            rule += ROTATION_LANES;
        } else {
            pass_lane(walk, task, rule++);
        }
    }
}

/* With no baseline: a flag if it is not 0, then its length, and its bits below the highest. */
PD_COPIED void write_plain(pd_bits *bits, const uint32_t *lanes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t number = miss_of(lanes[i], 0);
        if (!pd_pass_flag(bits, number != 0))
            continue;
        uint32_t length = pd_highest_bit(number);
        pd_bits_put(bits, pd_low_bits(number, length) << LENGTH_BITS | length,
                    LENGTH_BITS + length);
    }
}

static size_t read_plain(const uint8_t *in, size_t at, uint32_t *lanes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word = peek_padded(in, at++);
        lanes[i] = 0;
        if (!(word & 1))
            continue;
        uint32_t length = (uint32_t)pd_low_bits(word >> 1, LENGTH_BITS);
        at += LENGTH_BITS + length;
        lanes[i] =
            (uint32_t)pd_unzigzag(pd_bit(length) | pd_low_bits(word >> (1 + LENGTH_BITS), length));
    }
    return at;
}

/* How a struct has changed. A still one is calm, with no lane that has a trend. */
typedef enum unrest { STILL, CALM, STIRRED } unrest;

PD_COPIED unrest unrest_of(const lane_walk *walk, size_t count)
{
    unrest found = STILL;
    for (size_t i = 0; i < count; i++) {
        if (walk->newer[i] != walk->older[i])
            found = CALM;
        else if (walk->lanes[i] != walk->newer[i])
            return STIRRED;
    }
    return found;
}

PD_COPIED unrest pass_unrest(lane_walk *walk, lane_task task, size_t count)
{
    if (task == READING) {
        uint64_t word = peek_padded(walk->in, walk->at++);
        walk->ahead = word >> 1;
        return word & 1 ? CALM : STIRRED;
    }
    unrest found = unrest_of(walk, count);
    if (task == WRITING)
        pd_bits_put(&walk->out, found != STIRRED, 1);
    return found;
}

/* Each case has its own copy of the walk, in which no lane need ask. */
PD_COPIED void pass_struct(lane_walk *walk, lane_task task, const pd_coding *coding)
{
    unrest found = pass_unrest(walk, task, coding->lanes.count);
    if (found == CALM) {
        walk->calm = true;
        pass_lanes(walk, task, coding);
    } else if (found == STIRRED) {
        walk->calm = false;
        pass_lanes(walk, task, coding);
    }
}

PD_COPIED void pass_structs(lane_walk *walk, lane_task task, const pd_structs *structs,
                            const pd_forecast *forecast)
{
    uint64_t forecasted = forecast->newer ? ~(structs->anew | structs->absent) : 0;
    walk->horizon = forecast->horizon;
    walk->newer = forecast->newer ? forecast->newer : walk->lanes;
    walk->older = forecast->newer ? forecast->older : walk->lanes;
    PD_EACH_BIT (i, structs->present) {
        const pd_coding *coding = &structs->codings[i];
        size_t count = coding->lanes.count;
        if (forecasted >> i & 1)
            pass_struct(walk, task, coding);
        else if (task == WRITING && !(structs->absent & pd_bit(i)))
            write_plain(&walk->out, walk->lanes, count);
        else if (task == READING && !(structs->absent & pd_bit(i)))
            walk->at = read_plain(walk->in, walk->at, walk->read, count);
        walk->newer += count;
        walk->older += count;
        walk->lanes += count;
        if (task == READING)
            walk->read += count;
    }
}

PD_COPIED void write_structs(pd_bits *bits, const pd_structs *structs, const uint32_t *lanes,
                             const pd_forecast *forecast)
{
    lane_walk walk = {lanes, .out = pd_bits_unbounded(bits)};
    pass_structs(&walk, WRITING, structs, forecast);
    pd_bits_resume(bits, &walk.out);
}

PD_WIDE void write_structs_wide(pd_bits *bits, const pd_structs *structs, const uint32_t *lanes,
                                const pd_forecast *forecast)
{
    write_structs(bits, structs, lanes, forecast);
}

void pd_lanes_write(pd_bits *bits, const pd_structs *structs, const uint32_t *lanes,
                    const pd_forecast *forecast)
{
    if (pd_is_wide())
        write_structs_wide(bits, structs, lanes, forecast);
    else
        write_structs(bits, structs, lanes, forecast);
}

PD_COPIED size_t read_structs(const uint8_t *in, size_t at, const pd_structs *structs,
                              uint32_t *lanes, const pd_forecast *forecast)
{
    lane_walk walk = {lanes, .in = in, .at = at, .read = lanes};
    pass_structs(&walk, READING, structs, forecast);
    return walk.at;
}

PD_WIDE size_t read_structs_wide(const uint8_t *in, size_t at, const pd_structs *structs,
                                 uint32_t *lanes, const pd_forecast *forecast)
{
    return read_structs(in, at, structs, lanes, forecast);
}

size_t pd_lanes_read(const uint8_t *in, size_t at, const pd_structs *structs, uint32_t *lanes,
                     const pd_forecast *forecast)
{
    return pd_is_wide() ? read_structs_wide(in, at, structs, lanes, forecast)
                        : read_structs(in, at, structs, lanes, forecast);
}

void pd_lanes_tally(pd_tally *tally, const pd_structs *structs, const uint32_t *lanes,
                    const pd_forecast *forecast)
{
    pass_structs(&(lane_walk){lanes, .tally = tally}, TALLYING, structs, forecast);
}

/* Writes to a stream with any room, through a copy that has enough. */
static void write_small_lanes(pd_bits *bits, const pd_coding *coding, const uint32_t *lanes,
                              const pd_forecast *forecast)
{
    PD_ASSERT(coding->lanes.count <= PD_SMALL_LANES);
    uint8_t data[PD_SMALL_LANES * PD_LANE_BYTES + 1 + PD_BITS_SLACK];
    pd_bits roomy = pd_bits_writer(data, sizeof data - PD_BITS_SLACK);
    const pd_structs one = pd_one_struct(coding);
    pd_lanes_write(&roomy, &one, lanes, forecast);
    uint32_t count = (uint32_t)roomy.at;
    pd_bits_finish(&roomy);
    pd_bits_append(bits, data, count);
}

/* Reads from a stream of any length, through a copy that is as long as the lanes can claim. */
static void read_small_lanes(pd_bits *bits, const pd_coding *coding, uint32_t *lanes,
                             const pd_forecast *forecast)
{
    PD_ASSERT(coding->lanes.count <= PD_SMALL_LANES);
    uint8_t padded[PD_LANES_READ_LIMIT(PD_SMALL_LANES)];
    size_t limit = PD_LANES_READ_LIMIT(coding->lanes.count);
    size_t size = PD_MIN(bits->end / 8 - bits->at / 8, limit);
    memset(padded, 0, limit);
    if (size)
        memcpy(padded, bits->in + bits->at / 8, size);
    size_t start = bits->at % 8;
    const pd_structs one = pd_one_struct(coding);
    pd_bits_skip(bits, (uint32_t)(pd_lanes_read(padded, start, &one, lanes, forecast) - start));
}

const void *pd_struct_pass(pd_bits *bits, const pd_coding *coding, const void *value, void *store,
                           uint32_t *lanes, pd_forecast forecast)
{
    if (bits->out) {
        pd_lanes_pack(&coding->lanes, value, lanes);
        write_small_lanes(bits, coding, lanes, &forecast);
        return value;
    }
    read_small_lanes(bits, coding, lanes, &forecast);
    pd_lanes_unpack(&coding->lanes, lanes, store);
    return store;
}
