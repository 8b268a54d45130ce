/* The game of the frame benchmarks: a snowball fight among crates. One kid is the player's, and the
 * room steers the others. */
#ifndef SNOWFIGHT_H
#define SNOWFIGHT_H

#include "whim.h"

#include <pred/client.h>
#include <pred/room.h>

/* A kid has the first five. Every member is 32 bits wide, and real numbers come first. */
enum { MOTION, GAZE, ARM, WARMTH, STRIDE, CRATE, SNOWBALL, TRAIT_COUNT };
enum { PLAYERS_KID = 1, MOST_TRAIT_WORDS = 7, TICK_RATE_HZ = 60 };

typedef struct scene {
    const char *name;
    uint32_t kids, crates;
    float side_m;          /* Of the square field. */
    float sight_m;         /* How far the relevance hook lets the player see; 0 is no hook. */
    uint32_t budget_bytes; /* For each send; 0 is none. */
    uint32_t join_frames, timed_frames;
} scene;

/* The `user` of the room's config and of the client's. */
typedef struct snowfight {
    const scene *scene;
    pred_trait traits[TRAIT_COUNT];
    pred_game game;
    double systems_us; /* Spent in the systems that a client runs, and in timing them. */

    uint64_t dice; /* This and the rest are the room's. */
    whim *whims;
    struct skid *skids;
} snowfight;

snowfight *snowfight_make(const scene *where);
void snowfight_free(snowfight *fight);

pred_room_config snowfight_room_config(snowfight *fight);
pred_client_config snowfight_client_config(snowfight *fight);

/* Puts in everything but the player's kid, which comes with the player. */
void snowfight_populate(snowfight *fight, pred_room *room);

#endif
