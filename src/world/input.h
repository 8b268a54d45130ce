/* The rules for input and commands that the room applies and the client must foresee. */
#ifndef PD_WORLD_INPUT_H
#define PD_WORLD_INPUT_H

#include "world/schema.h"

#include <string.h>

/* Clears an input's presses and gives them as bits. */
static inline uint32_t pd_input_take_presses(const pd_schema *schema, uint8_t *input)
{
    uint32_t presses = 0;
    for (uint32_t i = 0; i < schema->press_count; i++) {
        presses |= (uint32_t)(input[schema->press_offsets[i]] != 0) << i;
        input[schema->press_offsets[i]] = 0;
    }
    return presses;
}

static inline void pd_input_compose(const pd_schema *schema, const uint8_t *held, uint32_t presses,
                                    uint8_t *input)
{
    memcpy(input, held, schema->game.input.size);
    for (uint32_t i = 0; i < schema->press_count; i++)
        input[schema->press_offsets[i]] = presses >> i & 1;
}

/* The input as systems see it. The hook runs on each side and never on what is sent, so it need
 * not give the same result when run twice. */
static inline void pd_input_prepare(const pd_schema *schema, const uint8_t *held, uint32_t presses,
                                    uint8_t *input, void *user)
{
    pd_input_compose(schema, held, presses, input);
    if (schema->game.validate_input)
        schema->game.validate_input(input, user);
}

/* Takes from an input what happens only once: its presses, and its fields that sum. */
void pd_input_keep_held(const pd_schema *schema, uint8_t *input);

/* Puts an input to rest, but for its fields that stay. */
void pd_input_rest(const pd_schema *schema, uint8_t *input);

/* Makes the last tick's input that of the `missing`th tick in a row without any, from 1. */
static inline void pd_input_stand_in(const pd_schema *schema, uint8_t *input, uint64_t missing)
{
    if (missing <= schema->repeat_ticks)
        pd_input_keep_held(schema, input);
    else
        pd_input_rest(schema, input);
}

/* Whether a command keeps to its type's rate; if so, it is charged to `paid_until`. Both times are
 * in ticks. */
static inline bool pd_rate_admit(const pd_command_rule *rule, double *paid_until, double now)
{
    const double slack = 1e-3; /* For the rounding of a sum of intervals. */
    if (now + rule->burst_ticks + slack < *paid_until)
        return false;
    *paid_until = (*paid_until > now ? *paid_until : now) + rule->interval_ticks;
    return true;
}

/* The distance between stored copies of a struct, so that each is aligned. */
static inline uint32_t pd_stride(uint32_t size)
{
    return size / 16 * 16 + 16 * (uint32_t)(size % 16 != 0 || size == 0);
}

#endif
