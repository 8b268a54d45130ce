/* The command line of every program that plays a scene. docs/examples.md explains each option. */
#ifndef BOTS_OPTIONS_H
#define BOTS_OPTIONS_H

#include "scene/scene.h"

#include <pred/sim.h>

typedef enum program {
    PROGRAM_BOTS = 1,
    PROGRAM_ROOM = 2,
    PROGRAM_PLAY = 4,
    PROGRAM_WEB = 8
} program;

enum { TRANSPORT_WS, TRANSPORT_ENET, TRANSPORT_QUIC, TRANSPORT_SIM, TRANSPORT_MIXED };
enum { TRANSPORT_KINDS = 3 }; /* The most that a room has at once. */
enum { MOST_MATCHES = 16 };

typedef struct options {
    const scene *scene;
    pred_sim_conditions link; /* What the link options come to. */
    pred_sim_sample *samples; /* Behind `link.trace`. */
    const char *files;        /* A folder that a WebSocket room also serves. Set by the program. */

    char *scene_name, *connect, *proxy, *bind, *trace;
    char *certificate, *key, *authority;
    char *record, *replay, *report;
    uint64_t seed, start_tick;
    double seconds; /* Infinite for a program that runs until it is stopped. */
    double warmup_s, fps, room_speed, caution;
    double rtt_ms, jitter_ms, loss_pct;
    double bandwidth_kbps[2]; /* Down and up. */
    double queue_kb;
    double stall_ms[2];      /* How long, and how often. */
    double pause_ms[2];      /* How long, and when. */
    double room_stall_ms[2]; /* As stall_ms. */
    double flight_s;
    double drop_ms[2];  /* Likewise. */
    uint32_t transport; /* A TRANSPORT_ value. */
    uint32_t delivery;  /* A pred_delivery. */
    uint32_t estimator; /* A pred_estimator. */
    uint32_t bots, players, matches, bodies, port, tick_rate_hz, send_rate_hz;
    bool also_quic; /* Beside WebSocket, for a page. */
    bool relay, rebase, whole_rerun, self_check, from_join, json;
} options;

/* Fills `chosen` with the program's defaults and its command line, reading any trace file. --help
 * prints and exits. Call options_free afterwards, also if this fails. */
bool options_parse(options *chosen, program which, int argc, const char **argv, pred_error *error);

void options_free(options *chosen);

#endif
