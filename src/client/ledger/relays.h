/* Other players' input, as the room relays it. */
#ifndef PD_CLIENT_RELAYS_H
#define PD_CLIENT_RELAYS_H

#include "world/schema.h"

#include <pred/message.h>

/* A re-run starts at the newest state, and a room relays only a few ticks past that. */
enum { PD_RELAY_TICKS = 16 };

typedef struct pd_peer {
    pred_player player;
    pred_tick newest;
    pred_tick ticks[PD_RELAY_TICKS];
    pred_tick prepared_for;
    PD_ALIGNED uint8_t prepared[PRED_MAX_INPUT_SIZE];
    uint8_t inputs[PD_RELAY_TICKS][PRED_MAX_INPUT_SIZE];
} pd_peer;

typedef struct pd_relays {
    const pd_schema *schema;
    pd_peer *peers;
    uint32_t count, capacity;
    bool peers_changed; /* Somebody came or went. */
    bool revised;       /* A tick that was stepped on a guess has other input. */
} pd_relays;

pd_relays pd_relays_make(pd_arena *arena, const pd_schema *schema, uint32_t capacity);

/* Null if the player's input is not relayed. */
pd_peer *pd_relays_peer(const pd_relays *relays, pred_player player);

/* `stepped` is the client's newest predicted tick. */
void pd_relays_hear(pd_relays *relays, const pred_input *input, pred_tick stepped);

/* Forgets the players that have not been heard of since a tick. */
void pd_relays_expire(pd_relays *relays, pred_tick since);

/* A player's input for a tick, or the held fields of its last before that. Null if there is none.
 */
const void *pd_relays_input(pd_relays *relays, pred_player player, pred_tick tick, void *user);

#endif
