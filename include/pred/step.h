/* What a system can do during a tick.
 *
 * The room steps every entity. A client steps its predicted set and can read the rest. Pointers
 * that these functions give last until the system returns. Spawning, despawning, adding, removing
 * and new roles take effect then too, so rows never shift under a loop. */
#ifndef PRED_STEP_H
#define PRED_STEP_H

#include <pred/game.h>
#include <pred/message.h>

#ifdef __cplusplus
extern "C" {
#endif

/* --- Every tick --- */

/* Dense rows of one trait, by rising entity id on every side. */
typedef struct pred_rows {
    const pred_entity *entities;
    void *data;
    uint32_t count;
} pred_rows;

/* The rows to step. On a client a streamed trait has none. */
PRED_API pred_rows pred_step_rows(pred_step *step, uint32_t trait);

/* This tick's input of the entity's owner, or the rest input if there is none. Null only if `step`
 * is. */
PRED_API const void *pred_step_input(pred_step *step, pred_entity entity);

/* The tick's length in seconds. */
PRED_API float pred_step_delta(const pred_step *step);

PRED_API pred_tick pred_step_tick(const pred_step *step);

/* Any known entity's trait, stepped here or not, or null. */
PRED_API const void *pred_step_read(pred_step *step, pred_entity entity, uint32_t trait);

/* An entity's trait to change, or null if it has none or is not stepped here. */
PRED_API void *pred_step_write(pred_step *step, pred_entity entity, uint32_t trait);

/* --- Commands, effects and spawns --- */

/* This tick's commands of one type, by player and then in the order sent. Pass null for the first
 * and the previous one for the next. The command's entity is stepped here and is its player's. */
PRED_API const pred_command *pred_step_command(pred_step *step, uint32_t type,
                                               const pred_command *previous);

/* Refuses a command, with a reason from PRED_REASON_GAME to 65535. It undoes nothing, so refuse
 * before acting. Later systems do not see the command. */
PRED_API pred_result pred_step_refuse(pred_step *step, const pred_command *command,
                                      uint32_t reason);

/* Emits an effect. The host hears of it once, however often the tick is re-run. It reaches the
 * players that may learn of its entity, or that knew of it if it has just been despawned. */
PRED_API pred_result pred_step_emit(pred_step *step, const pred_effect *effect);

/* 32 random bits that depend only on the seed, the tick, the entity and `draw`. In a room-only
 * system they also depend on the room's `secret`, so that no client can foresee them. */
PRED_API uint32_t pred_step_random(const pred_step *step, pred_entity entity, uint32_t draw);

/* Spawns an entity with no traits and its spawner's role. Its id comes from the spawner, the
 * command (or the tick if that is null) and how many such spawns came before it in this tick, so
 * both sides give it the same one. Both pass over an id that is still in use. The spawner may be 0
 * in a room-only system. */
PRED_API pred_result pred_step_spawn(pred_step *step, pred_entity spawner,
                                     const pred_command *command, pred_entity *spawned);

PRED_API pred_result pred_step_despawn(pred_step *step, pred_entity entity);

/* Gives a stepped or just spawned entity a trait, or a new value for it. A client ignores streamed
 * traits. */
PRED_API pred_result pred_step_add(pred_step *step, pred_entity entity, uint32_t trait,
                                   const void *value);

PRED_API pred_result pred_step_remove(pred_step *step, pred_entity entity, uint32_t trait);

/* Says that this tick changed a stepped entity's trait on purpose. Marking any trait of an entity
 * that it despawns covers the despawn. */
PRED_API pred_result pred_step_mark(pred_step *step, pred_entity entity, uint32_t trait,
                                    pred_mark_kind kind);

/* --- Less often --- */

/* A place in a walk over a trait. Start it as zeros. */
typedef struct pred_cursor {
    pred_entity entity;
    const void *data;
    void *stepped; /* `data` again if the row may be changed; null for a stand-in. */
    uint32_t next[2];
} pred_cursor;

/* Walks every known entity that has the trait, stepped here or not, by rising id. */
PRED_API bool pred_step_next(pred_step *step, uint32_t trait, pred_cursor *cursor);

/* A known entity's role; all zeros for any other. */
PRED_API pred_role pred_step_role(pred_step *step, pred_entity entity);

/* Hands a stepped entity to another owner, or changes who predicts it. On the room, an owner who is
 * not present gives PRED_ERROR_NOT_FOUND. */
PRED_API pred_result pred_step_set_role(pred_step *step, const pred_role *role);

/* Whether this tick has been run before. Nothing that reaches a trait may depend on it. */
PRED_API bool pred_step_is_rerun(const pred_step *step);

/* Copies out an entity's trait as the command's player saw it drawn, to judge an instant hit. The
 * command's type must have PRED_COMMAND_REWINDS. What that player owns, or all predict, is given as
 * it is now. Other players that it predicts from relayed input are given at the tick that it drew.
 */
PRED_API pred_result pred_step_rewind(pred_step *step, const pred_command *command,
                                      pred_entity entity, uint32_t trait, void *value);

enum {
    PRED_MAX_MEMO_RESULT = 64, /* Bytes. */
    PRED_MEMOS_PER_ENTITY = 4  /* In one tick. Later calls always run. */
};

/* A costly call, such as a collision sweep, that depends only on its arguments, the entity's body
 * and what lies within `reach_m` of it. */
typedef struct pred_memo {
    pred_entity entity;
    void (*compute)(pred_step *step, const void *arguments, void *result, void *user);
    void *user;
    const void *arguments; /* Compared as bytes, so clear any padding. */
    void *result;
    uint32_t arguments_size;
    uint32_t result_size;
    float reach_m; /* Between positions, so include the size of what it may hit. */
} pred_memo;

/* Fills the result: by calling `compute`, or in a re-run from the earlier call if nothing that it
 * depends on has changed and the entity rides nothing that moves. */
PRED_API pred_result pred_step_memo(pred_step *step, const pred_memo *memo);

/* The id that pred_step_spawn gives, for a server of one's own. `tick` counts only if `command`
 * is 0. */
PRED_API pred_entity pred_spawn_id(pred_entity spawner, uint32_t command, pred_tick tick,
                                   uint32_t ordinal);

#ifdef __cplusplus
}
#endif

#endif
