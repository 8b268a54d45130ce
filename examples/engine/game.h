/* The engine's client loop, its server and a delayed line between them, on virtual time. */
#ifndef ENGINE_GAME_H
#define ENGINE_GAME_H

#include "glue.h"
#include "server.h"

typedef struct game_plan {
    stage stage;
    uint16_t first_step;
    double frames_per_s;
    uint32_t round_trip_ms; /* Under a second. */
    uint32_t lose_every;    /* Of the packets each way; 0 loses none. */
} game_plan;

enum { LINE_MS = 512 };

/* What one millisecond of the line holds. */
typedef struct parcel {
    bool has_up, has_down;
    client_packet up;
    server_packet down;
} parcel;

typedef struct game {
    game_plan plan;
    server server;
    glue glue;
    world drawn;
    bool frozen; /* Set it to hold up the client's frames. */

    int64_t now_ms, read_ms, frame_ms; /* The time; how far the client has read; its last frame. */
    double next_frame_ms, unstepped_s;
    uint32_t steps, sent_up, sent_down;
    parcel line[LINE_MS];
} game;

/* Null if that fails. */
game *game_create(game_plan plan, pred_error *error);

void game_destroy(game *self);

/* The player zigzags and dashes every 1.5 s. */
void game_run(game *self, int64_t milliseconds);

pred_stats game_stats(const game *self);

#endif
