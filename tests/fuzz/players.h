/* A room's players, whose messages come from the tape, and what the room owes each of them. */
#ifndef TEST_FUZZ_PLAYERS_H
#define TEST_FUZZ_PLAYERS_H

#include "game.h"

#include <pred/room.h>

/* Commands with higher ids are sent, but not followed. */
enum { FOLLOWED_IDS = 512 };

typedef struct command_fate {
    pred_tick ran_at;
    bool answered;
} command_fate;

/* Start it as zeros, but for `id` and `told`. */
typedef struct player {
    pred_player id;
    pred_tick told; /* The tick of its last report. */
    uint32_t heard; /* The highest command id that the room must answer. */
    uint32_t answered;
    bool overdrawn; /* It has had more commands waiting than a room need answer. */
    command_fate fates[FOLLOWED_IDS];
} player;

/* Sends a message. `far` is set if it was dropped as far. */
pred_result player_send(player *who, pred_room *room, fuzz_tape *choices, bool *far);

/* A system was given one of its commands. */
void player_see_command(player *who, const pred_command *command, pred_tick tick);

/* Reads its report, as an ordered stream would. Due after every step. */
void player_hear(player *who, pred_room *room);

/* Whether it has a verdict for every command that it is owed one for. */
bool player_is_answered(const player *who);

#endif
