/* A player who lies to the room in plain messages, and the limits that the room must hold it to. */
#ifndef SOAK_LIAR_H
#define SOAK_LIAR_H

#include "model.h"

/* More than it sends while a command waits, and more ticks than a command looks back. */
enum { LIAR_MEMORY = 512 };

/* The first message that acknowledged a state. */
typedef struct acknowledgement {
    pred_tick tick;
    uint32_t message;
} acknowledgement;

typedef struct allowance {
    double commands; /* How many more may run at `tick`. */
    pred_tick tick;
} allowance;

/* Start it as zeros, but for the first four. */
typedef struct liar {
    dice cup;
    model *oracle;
    const random_game *game;
    const pred_room_config *room_config;
    pred_player player; /* 0 while it has no seat. */
    pred_tick told;
    uint32_t messages, last_id;
    pred_tick newest_acknowledged[LIAR_MEMORY];    /* By message: before that one was sent. */
    acknowledgement acknowledgements[LIAR_MEMORY]; /* By tick. */
    allowance allowances[COMMAND_TYPES];
    uint32_t ran[PRED_MAX_PENDING_COMMANDS]; /* The ids of its last commands that ran. */
    uint32_t ran_count;
} liar;

/* Joins if it must, and tells a lie or two. Due after the room has stepped. */
void liar_play(liar *it, pred_room *room);

/* Gives up its seat. `room` is null if that is gone already. */
void liar_leave(liar *it, pred_room *room);

/* Called by the room's systems, for every player. */
void liar_see_input(liar *it, pred_step *step, pred_entity entity, const Input *input);
void liar_see_command(liar *it, pred_step *step, const pred_command *command);

#endif
