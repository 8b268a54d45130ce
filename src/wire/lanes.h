/* Lanes: a struct of the host's as a vector of 32-bit integers, and their code on the wire. */
#ifndef PD_WIRE_LANES_H
#define PD_WIRE_LANES_H

#include "base/bits.h"
#include "world/schema.h"

enum {
    PD_LANE_BYTES = 6,                    /* The most that one lane takes on the wire. */
    PD_SMALL_LANES = PRED_MAX_INPUT_SIZE, /* The most in an input or a command. */
    PD_LONGEST_AGE = 0xFFFF               /* Ticks that a forecast reaches. */
};

/* How one layout maps to lanes. */
typedef struct pd_lanes {
    pred_layout layout;
    bool *linear; /* For each lane: whether its last change is expected to go on. */
    uint32_t count;
    bool rounds; /* Some field has a precision. */
} pd_lanes;

/* Two earlier values that both sides hold. With no `newer`, lanes are coded against zeros. */
typedef struct pd_forecast {
    const uint32_t *newer, *older;
    uint32_t reach; /* How many 256ths of the change between them to expect; 0 needs no `older`. */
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

/* The format's schema must be filled. */
void pd_format_lay_out(pd_format *format, pd_arena *arena);

/* With `rounded`, fields that have a precision become counts of steps, and the result is false if
 * one cannot: it is not finite, too large, or a rotation that is not of unit length. */
bool pd_lanes_pack(const pd_lanes *plan, const void *value, bool rounded, uint32_t *lanes);

/* Bytes outside the fields become zeros. */
void pd_lanes_unpack(const pd_lanes *plan, const uint32_t *lanes, bool rounded, void *value);

/* The forecast's reach for a value `age` ticks after the newer one, itself `gap` after the older.
 */
uint32_t pd_forecast_reach(int64_t age, int64_t gap);

void pd_lanes_pass(pd_bits *bits, const pd_lanes *plan, uint32_t *lanes, pd_forecast forecast);

/* An input or a command's payload: writes `value`, or reads into `store`. Returns whichever holds
 * it, and leaves its exact lanes in `lanes`. */
const void *pd_struct_pass(pd_bits *bits, const pd_lanes *plan, const void *value, void *store,
                           uint32_t *lanes, pd_forecast forecast);

#endif
