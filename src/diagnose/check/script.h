/* What the self-check's players do: random input and commands, drawn from the field tables. */
#ifndef PD_DIAGNOSE_SCRIPT_H
#define PD_DIAGNOSE_SCRIPT_H

#include "world/step.h"

#include <pred/check.h>

/* One tick's actions. Each player has an input and at most one command. */
typedef struct pd_script_tick {
    uint8_t *inputs, *payloads;
    pd_order *orders;
    uint32_t order_count;
} pd_script_tick;

typedef struct pd_script {
    const pred_check_config *config;
    const pd_schema *schema;
    uint64_t seed;
    void *user;
    double *paid_until; /* By player and command type. */
} pd_script;

pd_script_tick pd_script_tick_make(pd_arena *arena, uint32_t players);

static inline uint8_t *pd_turn_input(const pd_script_tick *turn, pred_player player)
{
    return turn->inputs + (size_t)(player - 1) * PRED_MAX_INPUT_SIZE;
}

void pd_script_write(pd_script *script, pd_world *world, pred_tick tick, pd_script_tick *turn);

#endif
