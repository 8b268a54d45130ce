/* The self-check: finds what makes a game mispredict, in one call from its own test suite.
 *
 * It builds the world twice and compares the two. It then plays with random input and commands, and
 * runs every tick again in the ways that a client might, to name the first field or effect that
 * does not come out the same, and the system at fault. Room-only systems run, but are not checked:
 * they are never re-run. */
#ifndef PRED_CHECK_H
#define PRED_CHECK_H

#include <pred/event.h>
#include <pred/room.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The hooks are all optional, and each gets the `user` of its side. */
typedef struct pred_check_config {
    uint32_t size;
    uint32_t players; /* How many join, through the room's join hook; 2, or all that fit. */
    /* The game, `user`, hooks, level, seed and allocator, as for a real room. Its link is unused.
     */
    const pred_room_config *room;
    /* The `user` of the second build. Give one if building keeps anything there, such as a level:
     * without `load`, every tick is then also run with it. Null, the default, is the room's again.
     */
    void *second_user;
    const void *token; /* For the join hook. */

    /* Puts in what is there before any player. */
    pred_result (*build)(pred_room *room, void *user, pred_error *error);
    /* May change a player's random input for a tick. */
    void (*play)(pred_player player, pred_tick tick, void *input, void *user);
    /* May change a random command's entity and payload, or return false to leave it out. */
    bool (*command)(pred_command *command, void *payload, void *user);
    /* For state outside the traits, as in a client's hooks. */
    void (*save)(void *bytes, void *user);
    void (*load)(const void *bytes, void *user);

    uint32_t host_state_size;
    uint32_t token_size;
    float play_s;     /* How long to play; 10. */
    float rollback_s; /* How far each tick rolls back; 0.1. The cost grows with it. */
} pred_check_config;

typedef enum pred_fault {
    PRED_FAULT_NONE,
    PRED_FAULT_BUILD,       /* Two builds of the world differ. */
    PRED_FAULT_RERUN,       /* State outside the traits, or a stray random number. */
    PRED_FAULT_UNDESCRIBED, /* The field depends on a member that no field table has. */
    PRED_FAULT_REACH,       /* The field depends on an entity beyond the game's reach. */
    PRED_FAULT_EFFECT,      /* Every field is the same, but an effect is missing or extra. */
    PRED_FAULT_MEMO         /* The field differs when a client reuses a memo. */
} pred_fault;

enum {
    PRED_NO_SYSTEM = 0x7FFFFFFF /* The fault is in the game's `move`, or in no tick at all. */
};

/* The first field or effect that did not come out the same. */
typedef struct pred_check_finding {
    uint32_t size;  /* Set it to sizeof the struct before reading into it. */
    uint32_t fault; /* A pred_fault. */
    pred_tick tick; /* The room's `start_tick` for worlds that differ as built. */
    pred_entity entity;
    pred_value first, second; /* What the two runs gave, or how often they emitted the effect. */
    uint32_t trait;           /* PRED_WHOLE_ENTITY for the entity's existence, role or effect. */
    uint32_t field;           /* Or PRED_NO_FIELD. */
    uint32_t element;
    uint32_t ticks_checked;
    uint32_t system;      /* The index of the first that made the runs differ, or PRED_NO_SYSTEM. */
    uint32_t effect_type; /* For PRED_FAULT_EFFECT. */
} pred_check_finding;

/* Fills in the defaults. `size` is sizeof *config. */
PRED_API void pred_check_config_init(pred_check_config *config, size_t size,
                                     const pred_room_config *room);

/* PRED_OK if nothing was found. A fault gives PRED_ERROR_DESCRIPTION and a line that explains it; a
 * world with nothing to predict gives PRED_ERROR_NOT_FOUND. Bytes that a predicted or streamed
 * trait leaves undescribed are overwritten on purpose, so they must not be pointers. Around a memo,
 * what it may not depend on is changed on purpose too. All memory is released before it returns.
 * `finding` and `error` may be null. */
PRED_API pred_result pred_self_check(const pred_check_config *config, pred_check_finding *finding,
                                     pred_error *error);

#ifdef __cplusplus
}
#endif

#endif
