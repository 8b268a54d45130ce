/* The code of a struct's lanes: only their surprise is sent.
 *
 * Both sides hold up to two earlier values, the baselines. A lane's *trend* is the difference
 * between them. Each lane is forecast from its trend, a position from its velocity, and a
 * rotation's largest number from the other three. The miss is sent, in a code as wide as the model
 * says. One flag tells that the struct is *calm*: every lane without a trend is as it was, and then
 * costs nothing. All of this is wrapping integer arithmetic, and loses nothing. */
#ifndef PD_WIRE_FORECAST_H
#define PD_WIRE_FORECAST_H

#include "wire/format.h"

enum {
    PD_LANE_BYTES = 6,      /* The most on the wire: 14 bits of length, 31 of value, and a flag. */
    PD_LONGEST_AGE = 0xFFFF /* Ticks that a forecast spans, so a reach fits 24 bits. */
};

/* The orders of the codes that parts, reports and actions share. */
enum {
    PD_NEAR_TICK_ORDER = 2, /* For a tick that is mostly within 2 of a known one. */
    PD_ENTITY_ORDER = 4     /* Ids of a few dozen are short, and larger ones cost little more. */
};

/* What follows from the baselines' ages. */
typedef struct pd_horizon {
    const pd_model *model;       /* Null for an input or a payload. */
    int32_t reaches[PD_GUESSES]; /* How much of a trend each guess expects, in 256ths. */
    uint32_t age;
    int32_t widening;
} pd_horizon;

typedef struct pd_forecast {
    const uint32_t *newer, *older; /* Null if there is none. With only one, give it twice. */
    const pd_horizon *horizon;
} pd_forecast;

/* For a value `age` ticks after the newer baseline, which is `gap` ticks after the older. */
pd_horizon pd_horizon_of(const pd_model *model, int64_t age, int64_t gap);

/* Structs whose lanes lie one after another, such as an entity's traits. The sets have a bit for
 * each coding. */
typedef struct pd_structs {
    const pd_coding *codings;
    uint64_t present;
    uint64_t anew;   /* Those that travel with no baseline, */
    uint64_t absent; /* and those that do not travel. */
} pd_structs;

static inline pd_structs pd_one_struct(const pd_coding *coding)
{
    return (pd_structs){coding, .present = 1};
}

/* It checks no bounds: `bits` must have room for PD_LANE_BYTES a lane. */
void pd_lanes_write(pd_bits *bits, const pd_structs *structs, const uint32_t *lanes,
                    const pd_forecast *forecast);

/* The bytes that reading so many lanes, of one entity, may touch. A bad stream can claim 77 bits
 * for a lane. Each struct has a flag, the start may be within a byte, and each read is of a whole
 * word. */
#define PD_LANES_READ_LIMIT(lanes) ((size_t)(lanes)*10 + PRED_MAX_TRAITS / 8 + 1 + sizeof(uint64_t))

/* Reads from bit `at` of `in`, and returns the bit that follows. It checks no bounds: `in` must be
 * readable for PD_LANES_READ_LIMIT from there, and the caller compares the result with the stream's
 * end. `lanes` must not overlap the baselines. */
size_t pd_lanes_read(const uint8_t *in, size_t at, const pd_structs *structs, uint32_t *lanes,
                     const pd_forecast *forecast);

/* The bits that lanes would have taken, by code, guess, whether they had a trend, and width. */
typedef struct pd_tally {
    uint32_t bits[PD_MOST_CODES][PD_GUESSES][2][PD_CODE_WIDTHS];
} pd_tally;

/* Adds up what writing would take with each code. */
void pd_lanes_tally(pd_tally *tally, const pd_structs *structs, const uint32_t *lanes,
                    const pd_forecast *forecast);

/* An input or a command's payload: writes `value`, or reads into `store`. Returns whichever holds
 * it, and leaves its lanes in `lanes`. */
const void *pd_struct_pass(pd_bits *bits, const pd_coding *coding, const void *value, void *store,
                           uint32_t *lanes, pd_forecast forecast);

#endif
