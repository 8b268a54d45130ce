/* Lanes: a struct of the host's as a vector of 32-bit integers, and their code on the wire.
 *
 * Each number in a struct gets a lane, or two if it has 64 bits: its own bits if it travels
 * exactly, or a count of its field's precision if it is rounded. Lanes are then delta coded. Both
 * sides hold up to two earlier values, the baselines, and extend the line through them to forecast
 * each lane. Only the miss is sent, in a code that is short for small numbers and is widened to
 * suit the change that was forecast. So steady motion costs a few bits a lane, and a struct that
 * equals its newer baseline costs one bit. All of this is wrapping integer arithmetic, and loses
 * nothing. */
#ifndef PD_WIRE_LANES_H
#define PD_WIRE_LANES_H

#include "base/bits.h"
#include "world/schema.h"

enum {
    PD_LANE_BYTES = 6, /* The most on the wire: 14 bits of length, 31 of value. */
    PD_SMALL_LANES = PRED_MAX_INPUT_SIZE, /* The most in an input or a command: one a byte. */
    PD_LONGEST_AGE = 0xFFFF, /* Ticks that a forecast spans, so a reach fits 24 bits. */
    PD_REACH_ONE = 256       /* A reach that expects the last change once more. */
};

/* The orders of the codes that parts, reports and actions share. */
enum {
    PD_NEAR_TICK_ORDER = 2, /* For a tick that is mostly within 2 of a known one. */
    PD_ENTITY_ORDER = 4     /* Ids of a few dozen are short, and larger ones cost little more. */
};

/* Neighbouring bytes of a struct that all become lanes in the same way. */
typedef struct pd_lane_span pd_lane_span;

typedef struct pd_lane_spans {
    pd_lane_span *items;
    uint32_t count;
} pd_lane_spans;

/* How one layout maps to lanes. */
typedef struct pd_lanes {
    pd_lane_spans exact, rounded;
    /* For each lane: all ones if its last change is expected to go on, and otherwise 0. */
    uint32_t *trend_masks;
    uint32_t count;
    uint32_t size; /* Bytes of the struct. */
    bool rounds;   /* Some field has a precision. */
    bool dense;    /* Lanes give every byte of the struct. */
} pd_lanes;

/* Two earlier values that both sides hold. With no `newer`, lanes are coded against zeros. */
typedef struct pd_forecast {
    const uint32_t *newer, *older; /* With only one value, give it twice. */
    uint32_t reach;                /* From pd_forecast_reach. */
} pd_forecast;

/* The lanes of a whole game. */
typedef struct pd_format {
    pd_schema schema;
    pd_lanes input;
    pd_lanes traits[PRED_MAX_TRAITS];
    pd_lanes commands[PRED_MAX_COMMAND_TYPES];
    uint64_t sent;         /* The traits that travel. */
    uint64_t rounding;     /* Those of them that have a precision. */
    uint32_t entity_lanes; /* Of an entity that has them all. */
    size_t world_lanes;    /* Of all entities, with every trait at its capacity. */
} pd_format;

/* The layout must be a checked one. While the arena measures, the plan cannot pack or code. */
pd_lanes pd_lanes_plan(const pred_layout *layout, pd_arena *arena);

/* The format's schema must be filled. */
void pd_format_lay_out(pd_format *format, pd_arena *arena);

/* With `rounded`, fields that have a precision become counts of steps, and the result is false if
 * one cannot: it is not finite, too large, or a rotation that is not of unit length. */
bool pd_lanes_pack(const pd_lanes *plan, const void *value, bool rounded, uint32_t *lanes);

/* Bytes outside the fields become zeros. */
void pd_lanes_unpack(const pd_lanes *plan, const uint32_t *lanes, bool rounded, void *value);

/* How much of the change between two baselines to expect again, for a value `age` ticks after the
 * newer one, which is itself `gap` ticks after the older. */
static inline uint32_t pd_forecast_reach(int64_t age, int64_t gap)
{
    if (age <= 0 || age > PD_LONGEST_AGE || gap <= 0 || gap > PD_LONGEST_AGE)
        return 0;
    return (uint32_t)age * PD_REACH_ONE / (uint32_t)gap;
}

/* Here and in pd_lanes_read, the struct begins at index `first` of `lanes` and of both baselines.
 */
void pd_lanes_write(pd_bits *bits, const pd_lanes *plan, const uint32_t *lanes,
                    const pd_forecast *forecast, size_t first);

/* The bytes that reading so many lanes, of one entity, may touch. A bad stream can claim 77 bits
 * for a lane. Each struct has a flag, the start may be within a byte, and each read is of a whole
 * word.
 */
#define PD_LANES_READ_LIMIT(lanes) ((size_t)(lanes)*10 + PRED_MAX_TRAITS / 8 + 1 + sizeof(uint64_t))

/* Reads from bit `at` of `in`, and returns the bit that follows. It checks no bounds: `in` must be
 * readable for PD_LANES_READ_LIMIT from there, and the caller compares the result with the stream's
 * end. `lanes` must not overlap the baselines. */
size_t pd_lanes_read(const uint8_t *in, size_t at, const pd_lanes *plan, uint32_t *lanes,
                     const pd_forecast *forecast, size_t first);

/* An input or a command's payload: writes `value`, or reads into `store`. Returns whichever holds
 * it, and leaves its exact lanes in `lanes`. */
const void *pd_struct_pass(pd_bits *bits, const pd_lanes *plan, const void *value, void *store,
                           uint32_t *lanes, pd_forecast forecast);

#endif
