/* Bit streams, lowest bit first.
 *
 * A stream that runs out of room or of data sets `failed` and carries on with zeros, so callers
 * check once, at the end. The `pass` functions write their value or read one, by the stream's
 * direction, and return it: one function then describes a message for both sides. */
#ifndef PD_BASE_BITS_H
#define PD_BASE_BITS_H

#include "base/maths.h"

#include <string.h>

enum {
    PD_BITS_SLACK = 8,   /* Bytes that a writer may touch past its capacity. */
    PD_BITS_WIDEST = 56, /* Bits in one put or get. */
    PD_NUMBER_STEPS = 8, /* Zeros that begin a number in its long form. */
    PD_NUMBER_LENGTH = 6 /* Bits that give the long form's length. */
};

/* A copy of a stream marks its place: assign it back to undo what was written since. */
typedef struct pd_bits {
    uint8_t *out; /* Null when reading. */
    const uint8_t *in;
    size_t at, end;   /* In bits. */
    uint64_t pending; /* The bits of the byte that is being written. */
    bool failed;
} pd_bits;

static inline pd_bits pd_bits_writer(uint8_t *data, size_t capacity)
{
    return (pd_bits){.out = data, .end = capacity * 8};
}

/* A copy of a writer whose caller has made sure of the room. The compiler drops its checks. */
static inline pd_bits pd_bits_unbounded(const pd_bits *bits)
{
    return (pd_bits){bits->out, .at = bits->at, .end = SIZE_MAX, .pending = bits->pending};
}

/* Goes on from where such a copy has got to. */
static inline void pd_bits_resume(pd_bits *bits, const pd_bits *unbounded)
{
    PD_ASSERT(unbounded->at <= bits->end && !unbounded->failed);
    bits->at = unbounded->at;
    bits->pending = unbounded->pending;
}

static inline pd_bits pd_bits_reader(const void *data, size_t size)
{
    return (pd_bits){.in = data, .end = size * 8};
}

/* `count` is below 64. */
static inline uint64_t pd_low_bits(uint64_t value, uint32_t count)
{
    return value & (((uint64_t)1 << count) - 1);
}

/* `value` is not 0. */
static inline uint32_t pd_highest_bit(uint64_t value)
{
#ifdef __GNUC__
    return 63 ^ (uint32_t)__builtin_clzll(value);
#else
    uint32_t bit = 0;
    while (value >>= 1)
        bit++;
    return bit;
#endif
}

/* How many bits a value needs; 0 for 0. */
static inline uint32_t pd_bit_length(uint64_t value)
{
    return value ? pd_highest_bit(value) + 1 : 0;
}

/* Maps 0, -1, 1, -2... to 0, 1, 2, 3... */
static inline uint64_t pd_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (0 - ((uint64_t)value >> 63));
}

static inline int64_t pd_unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

/* `value` fits in `count` bits, at most PD_BITS_WIDEST. */
static inline void pd_bits_put(pd_bits *bits, uint64_t value, uint32_t count)
{
    PD_ASSERT(count <= PD_BITS_WIDEST && value >> count == 0);
    size_t at = bits->at;
    if (at + count > bits->end) {
        bits->failed = true;
        return;
    }
    uint64_t word = bits->pending | value << at % 8;
    bits->pending = word >> (at % 8 + count) / 8 * 8;
    bits->at = at + count;
    memcpy(bits->out + at / 8, &word, sizeof word);
}

/* At least the next PD_BITS_WIDEST bits, with zeros past the end. */
static inline uint64_t pd_bits_peek(const pd_bits *bits)
{
    uint64_t word = 0;
    size_t first = bits->at / 8;
    if (first + sizeof word <= bits->end / 8)
        memcpy(&word, bits->in + first, sizeof word);
    else
        for (size_t at = bits->end / 8; at > first; at--)
            word = word << 8 | bits->in[at - 1];
    return word >> bits->at % 8;
}

static inline bool pd_bits_skip(pd_bits *bits, uint32_t count)
{
    bool fits = count <= bits->end - bits->at;
    bits->failed |= !fits;
    bits->at = fits ? bits->at + count : bits->end;
    return fits;
}

static inline uint64_t pd_bits_get(pd_bits *bits, uint32_t count)
{
    uint64_t value = pd_low_bits(pd_bits_peek(bits), count);
    return pd_bits_skip(bits, count) ? value : 0;
}

/* The lowest `count` bits of a value, up to 64. */
static inline uint64_t pd_pass_bits(pd_bits *bits, uint64_t value, uint32_t count)
{
    uint32_t low = count > 32 ? 32 : count;
    if (!bits->out) {
        value = pd_bits_get(bits, low);
        return count > low ? value | pd_bits_get(bits, count - low) << low : value;
    }
    pd_bits_put(bits, pd_low_bits(value, low), low);
    if (count > low)
        pd_bits_put(bits, pd_low_bits(value >> low, count - low), count - low);
    return value;
}

/* An Exp-Golomb code of order `k`, at most 32: values below 2^k take k + 1 bits, and each doubling
 * two more. From 255 * 2^k on, a long form gives the length and then the bits. */
static inline void pd_bits_put_number(pd_bits *bits, uint64_t value, uint32_t k)
{
    if (value >> k >= (1U << PD_NUMBER_STEPS) - 1) {
        uint32_t length = pd_bit_length(value) - 1;
        pd_bits_put(bits, (uint64_t)length << PD_NUMBER_STEPS, PD_NUMBER_STEPS + PD_NUMBER_LENGTH);
        pd_pass_bits(bits, value, length);
        return;
    }
    /* This sum's highest bit is left out, and a 1 ends the zeros that say which it was. */
    uint64_t sum = value + pd_bit(k);
    uint32_t highest = pd_highest_bit(sum);
    uint32_t steps = highest - k;
    pd_bits_put(bits, (2 * (sum ^ pd_bit(highest)) + 1) << steps, steps + highest + 1);
}

/* The bits that it takes. */
static inline uint32_t pd_number_length(uint64_t value, uint32_t k)
{
    if (value >> k >= (1U << PD_NUMBER_STEPS) - 1)
        return PD_NUMBER_STEPS + PD_NUMBER_LENGTH + pd_bit_length(value) - 1;
    return 2 * pd_bit_length((value >> k) + 1) + k - 1;
}

static inline uint64_t pd_bits_get_number(pd_bits *bits, uint32_t k)
{
    uint64_t word = pd_bits_peek(bits);
    if (!pd_low_bits(word, PD_NUMBER_STEPS)) {
        uint64_t head = pd_bits_get(bits, PD_NUMBER_STEPS + PD_NUMBER_LENGTH);
        uint32_t length = (uint32_t)pd_low_bits(head >> PD_NUMBER_STEPS, PD_NUMBER_LENGTH);
        return (uint64_t)1 << length | pd_pass_bits(bits, 0, length);
    }
    uint32_t steps = pd_lowest_bit(word);
    uint64_t value = pd_low_bits(word >> (steps + 1), steps + k) + (pd_low_bits(~0U, steps) << k);
    return pd_bits_skip(bits, 2 * steps + k + 1) ? value : 0;
}

/* Marks the stream as failed unless a condition holds, and says whether it is still good. */
static inline bool pd_bits_require(pd_bits *bits, bool condition)
{
    if (bits->out && bits->end == SIZE_MAX) { /* An unbounded writer cannot fail. */
        PD_ASSERT(condition);
        return true;
    }
    bits->failed |= !condition;
    return !bits->failed;
}

static inline bool pd_pass_flag(pd_bits *bits, bool flag)
{
    return pd_pass_bits(bits, flag, 1) != 0;
}

static inline uint64_t pd_pass_number(pd_bits *bits, uint64_t value, uint32_t k)
{
    if (!bits->out)
        return pd_bits_get_number(bits, k);
    pd_bits_put_number(bits, value, k);
    return value;
}

/* A number of order 0 that fails the stream, and gives 0, if it is over `most`. */
static inline uint32_t pd_pass_count(pd_bits *bits, uint32_t value, uint32_t most)
{
    uint64_t count = pd_pass_number(bits, value, 0);
    return pd_bits_require(bits, count <= most) ? (uint32_t)count : 0;
}

/* A value as its distance, either way, from one that both sides know. */
static inline uint64_t pd_pass_near(pd_bits *bits, uint64_t value, uint64_t known, uint32_t k)
{
    uint64_t distance = pd_pass_number(bits, pd_zigzag((int64_t)(value - known)), k);
    return bits->out ? value : known + (uint64_t)pd_unzigzag(distance);
}

/* Zero costs one bit. */
static inline float pd_pass_float(pd_bits *bits, float value)
{
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    word = pd_pass_flag(bits, word != 0) ? (uint32_t)pd_pass_bits(bits, word, 32) : 0;
    memcpy(&value, &word, sizeof word);
    return value;
}

/* A count of bytes, at most `most`, and then the bytes. Returns the count. */
static inline uint32_t pd_pass_bytes(pd_bits *bits, void *data, uint32_t size, uint32_t most)
{
    size = pd_pass_count(bits, size, most);
    uint8_t *bytes = data;
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)pd_pass_bits(bits, bytes[i], 8);
    return size;
}

/* Appends the first `count` bits of what another writer finished. */
static inline void pd_bits_append(pd_bits *bits, const uint8_t *from, uint32_t count)
{
    for (;; from += PD_BITS_WIDEST / 8, count -= PD_BITS_WIDEST) {
        uint64_t word;
        memcpy(&word, from, sizeof word);
        uint32_t step = count < PD_BITS_WIDEST ? count : PD_BITS_WIDEST;
        pd_bits_put(bits, pd_low_bits(word, step), step);
        if (step == count)
            return;
    }
}

/* Sets bits that a finished writer left as zeros. */
static inline void pd_bits_patch(uint8_t *data, size_t at, uint32_t value)
{
    uint64_t rest = (uint64_t)value << at % 8;
    for (data += at / 8; rest; rest >>= 8)
        *data++ |= (uint8_t)rest;
}

/* Pads what was written to whole bytes, and gives their number. */
static inline uint32_t pd_bits_finish(pd_bits *bits)
{
    pd_bits_put(bits, 0, (uint32_t)((0 - bits->at) % 8));
    return (uint32_t)(bits->at / 8);
}

/* Whether a reader got all that it asked for, and nothing but padding is left. */
static inline bool pd_bits_complete(const pd_bits *bits)
{
    return !bits->failed && bits->end - bits->at < 8 && !pd_bits_peek(bits);
}

#endif
