/* The one step that runs a tick for the room, the client, a re-run and the self-check. */
#ifndef PD_WORLD_STEP_H
#define PD_WORLD_STEP_H

#include "world/edits.h"
#include "world/field.h"
#include "world/rounding.h"

#include <pred/step.h>

/* In place of a system's index. */
#define PD_MOVE UINT32_MAX

/* What differs between the sides. Each function finds its side in the step's `context`. All but
 * `input` may be null. */
typedef struct pd_side {
    bool is_room;
    /* A player's input for this tick, or null for the rest input. */
    const void *(*input)(pred_step *step, pred_player player);
    /* A spawn is about to get this id. PRED_ERROR_EXISTS asks for the next one. */
    pred_result (*spawn)(pred_step *step, pred_entity entity, pred_entity spawner);
    /* An entity is about to leave the world. */
    void (*despawn)(pred_step *step, pred_entity entity);
    pred_result (*emit)(pred_step *step, const pred_effect *effect);
    void (*mark)(pred_step *step, const pred_mark *mark);
    /* An entity's trait as the command's player saw it. Without it, the present value is used. */
    pred_result (*rewind)(pred_step *step, const pred_command *command, pred_entity entity,
                          uint32_t trait, void *value);
    /* Fills a memo's result. Without it, the memo is computed. */
    void (*memo)(pred_step *step, const pred_memo *memo);
    /* A system has run and its edits are made. The game's `move` is PD_MOVE. */
    void (*after_system)(pred_step *step, uint32_t system);
} pd_side;

/* A command of this tick. */
typedef struct pd_order {
    pred_command command;
    uint32_t refusal; /* A reason, once it is refused. */
    bool seen;        /* By a system. */
} pd_order;

struct pred_step {
    const pd_schema *schema;
    const pd_side *side;
    void *context;
    void *user;
    uint64_t seed;
    uint64_t secret[2]; /* The room's. */

    /* Set for each tick. */
    pd_world *world;
    pd_order *orders;
    uint32_t order_count;
    pred_tick tick;
    float delta_s;
    bool rerun;
    bool room_only; /* The running system is. */

    /* On a client: the room's state, for what is not stepped. Its copies of the predicted set, and
     * of `player`'s spawns, are out of date and stay hidden. */
    pd_world *outside;
    pd_table *predicted;
    pred_player player;
    uint64_t outside_reads; /* The traits that systems have ever looked for there. */

    pd_edits edits;
    pd_rounding *roundings; /* By trait, for those that are rounded. */
};

/* For worlds that hold `traits` of up to `capacity` entities. */
pred_step pd_step_make(pd_arena *arena, pd_store *store, uint64_t traits, uint32_t capacity);

/* Runs the systems on `world`. Orders for entities that their player does not own are refused. */
void pd_step_run(pred_step *step);

#endif
