/* The workload of the tick benchmarks: entities of 13 floats, a trivial step, and the room's state
 * for 18 ticks ago handed in as plain structs. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <pred/client.h>

/* With no arrival reports, this round trip and wait keep a client 18 ticks past each state. */
enum { WORKLOAD_LAG = 18, WORKLOAD_ROUND_TRIP_NS = 283000000, WORKLOAD_WAITED_NS = 17000000 };

typedef struct Body {
    pred_vec3 position, velocity;
    pred_quat rotation;
    pred_vec3 spin;
} Body;

/* How the room's state differs from the prediction, on every tick. */
typedef enum surprise { AGREES, DIFFERS_SLIGHTLY, ONE_IS_WRONG, ALL_ARE_WRONG } surprise;

typedef struct workload {
    uint32_t count;
    surprise surprise;
    bool spins;     /* The step turns each body too, which makes it several times dearer. */
    pred_tick tick; /* The room's. */
    Body *room;
    Body *told; /* What is handed in: `room`, or a blurred copy. */
    pred_entity *ids;
    uint64_t steps; /* Calls of the step on the predicting side. */

    pred_client *client;
    Body *live, *ring; /* The floor's. */
} workload;

/* A game with one trait, Body. */
pred_game workload_game(uint32_t count);

workload workload_make(uint32_t count, surprise kind);
void workload_free(workload *load);

/* Adds a client that predicts everything, and plays until it is steady. */
void workload_add_client(workload *load, float reach_m);

/* Adds plain C that does the least that any rollback must. */
void workload_add_floor(workload *load);

/* One tick of the room alone, or with the client or the floor. Each takes a workload. */
void workload_room_tick(void *context);
void workload_client_tick(void *context);
void workload_floor_tick(void *context);
void workload_bare_step(void *context);

#endif
