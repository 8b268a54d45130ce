/* The engine's entities, components and systems. They know nothing of prediction. */
#ifndef ENGINE_WORLD_H
#define ENGINE_WORLD_H

#include <stdbool.h>
#include <stdint.h>

enum { STEP_HZ = 60, MAX_UNITS = 8 };

#define STEP_S (1.0F / STEP_HZ)

typedef uint16_t unit_id;

typedef struct Motion {
    float position[2], velocity[2];
} Motion;

typedef struct Energy {
    uint16_t points;
} Energy;

typedef struct Stick {
    int8_t x, y;
} Stick;

/* One array for each component. A unit has the same slot in all of them. */
typedef struct world {
    uint32_t count;
    unit_id ids[MAX_UNITS];
    Motion motions[MAX_UNITS];
    Energy energies[MAX_UNITS];
    Stick sticks[MAX_UNITS];
} world;

/* Runs every system on one unit for one step. */
void world_step(world *self, uint32_t slot);

/* Spends energy on speed. False if the unit has too little. */
bool world_dash(world *self, uint32_t slot);

#endif
