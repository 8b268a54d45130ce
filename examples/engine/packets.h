/* The engine's own datagrams. Every count of steps, dashes or milliseconds is 16 bits and wraps. */
#ifndef ENGINE_PACKETS_H
#define ENGINE_PACKETS_H

#include "world.h"

/* How much the server does for prediction. Each stage is a server that somebody already has. */
typedef enum stage {
    STAGE_SEQUENCE, /* Runs each move as it arrives, and acknowledges its number. */
    STAGE_CLOCK,    /* Steps on a clock, holding each move until its step. Reports nothing. */
    STAGE_REPORTS,  /* Also says how early moves arrive, and answers each dash. */
    STAGE_COUNT
} stage;

enum { MAX_MOVES = 32, MAX_DASHES = 4, EARLY_UNITS_PER_STEP = 256 };

typedef struct move {
    uint16_t step;
    Stick stick;
} move;

typedef struct dash {
    uint16_t id;
    uint16_t step;
} dash;

typedef struct client_packet {
    uint16_t sent_ms;
    uint8_t move_count, dash_count;
    move moves[MAX_MOVES];
    dash dashes[MAX_DASHES];
} client_packet;

typedef enum dash_result { DASH_DONE, DASH_LATE, DASH_TIRED } dash_result;

typedef struct answer {
    dash asked;
    uint16_t result; /* A dash_result. */
} answer;

typedef struct server_packet {
    uint16_t step; /* The last one run. */
    uint16_t time_ms;
    uint16_t echo_ms; /* The newest `sent_ms`, plus the time that the server has held it. */
    unit_id yours;
    uint32_t unit_count;
    unit_id ids[MAX_UNITS];
    Motion motions[MAX_UNITS];
    Energy energies[MAX_UNITS];

    /* Only in STAGE_REPORTS. */
    bool arrived, missed;  /* Since the last packet: a move came; a step had none. */
    uint16_t arrival_step; /* The move with the least time to spare, */
    int16_t early;         /* and that time. */
    uint16_t answer_count;
    answer answers[MAX_DASHES]; /* The newest, repeated in case a packet is lost. */
} server_packet;

#endif
