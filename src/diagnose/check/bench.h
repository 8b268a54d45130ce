/* Where the self-check runs ticks: it keeps the last few, and is the side that steps them. */
#ifndef PD_DIAGNOSE_BENCH_H
#define PD_DIAGNOSE_BENCH_H

#include "diagnose/check/emissions.h"
#include "diagnose/check/probe.h"
#include "diagnose/check/script.h"
#include "diagnose/check/trace.h"
#include "room/room.h"

/* What came of one run of a tick. */
typedef struct pd_outcome {
    pd_world world;
    pd_trace trace;
    pd_emissions emissions;
    uint32_t spawns;
} pd_outcome;

/* A tick, with all that it takes to run it again. */
typedef struct pd_kept_tick {
    pred_tick tick;
    pd_world before;     /* The room's whole world. */
    pd_world start;      /* What clients may predict of it, */
    pd_outcome expected; /* and what the first run made of that. */
    uint8_t *host_state;
    pd_script_tick turn;
} pd_kept_tick;

typedef struct pd_bench {
    const pred_check_config *config;
    pred_room *room;
    const pd_schema *schema;
    pd_arena arena;
    pd_script script;
    pd_kept_tick *kept; /* A ring, by tick. */
    uint32_t depth;     /* Of a rollback. The ring holds one tick more. */
    pred_tick oldest;   /* In the ring. */

    pred_step step; /* A client's. */
    pd_kept_tick *running;
    pd_outcome *filling;
    uint8_t *inputs; /* As systems see them. */
    bool hands_off;  /* Systems get the rest input and no commands. */
    pd_digester digester;
    pd_probe probe;
    pd_table islands;

    /* For trials to use as they need. */
    pd_outcome outcome, unmemoized;
    pd_world part, altered;
} pd_bench;

/* Takes over the stepping of a built room. The bench must not move until it is closed. */
pred_result pd_bench_open(pd_bench *bench, pred_room *room, const pred_check_config *config,
                          pred_error *error);
void pd_bench_close(pd_bench *bench);

pd_kept_tick *pd_bench_kept(const pd_bench *bench, pred_tick tick);

/* Keeps the room's next tick, and gives it its first run as a client. */
pd_kept_tick *pd_bench_advance(pd_bench *bench);

/* Starts an outcome as the world that the tick began with. Later steps are noted in it. */
void pd_bench_begin(pd_bench *bench, pd_kept_tick *kept, pd_outcome *outcome);

/* Steps `world` as a client would, with the rest of `outside` to read. */
void pd_bench_step(pd_bench *bench, pd_world *world, pd_world *outside);

void pd_bench_step_room(pd_bench *bench, pd_kept_tick *kept);

#endif
