/* The game of the plain-message fuzzers. It uses all that a system can do, on any values. */
#ifndef TEST_FUZZ_GAME_H
#define TEST_FUZZ_GAME_H

#include "tape.h"

#include <pred/step.h>

/* Messages carry the traits before CACHE, which is local. */
enum { BODY, RIDER, FUSE, HEALTH, CACHE, TRAITS };
enum { BUY, DASH, THROW, SHOOT, COMMAND_TYPES };
enum { JUMP_EFFECT, COMMAND_EFFECT, EFFECT_TYPES };
enum { PRESSES = 2, MOST_ENTITIES = 10, MARK_KINDS = PRED_MARK_REPLACED + 1 };

typedef struct Body {
    pred_vec3 position, velocity;
    pred_quat turn;
    float facing;
} Body;

typedef struct Rider {
    pred_entity base, target;
} Rider;

/* A fuse, a health or a cache. */
typedef struct Count {
    uint32_t count;
} Count;

typedef union any_trait {
    Body body;
    Rider rider;
    Count count;
} any_trait;

typedef struct Input {
    uint8_t jump, board, unused[2]; /* Not bools, since they are given any bytes. */
    float move;
} Input;

/* The payload of every command but BUY. */
typedef struct Order {
    float power; /* The game refuses a negative one. */
} Order;

/* The `user` of a room or a client. */
typedef struct game_watcher {
    void (*saw_command)(const pred_command *command, pred_tick tick, void *user);
    void *user;
} game_watcher;

pred_game game_choose(fuzz_tape *choices);

/* One of a few ids, so that choices meet, or rarely any. */
pred_entity game_entity(fuzz_tape *choices);

/* Changes a value of a trait, which may start as zeros. */
void game_disturb(fuzz_tape *choices, uint32_t trait, any_trait *value);

#endif
