/* The engine's server, with one player and a guard. It includes and links nothing of libpredict. */
#ifndef ENGINE_SERVER_H
#define ENGINE_SERVER_H

#include "packets.h"

enum { PLAYER_SLOT, GUARD_SLOT };
enum { HELD_STEPS = 128 };

/* What the player asked for one step. */
typedef struct order {
    bool has_move, has_dash;
    Stick stick;
    dash asked;
} order;

typedef struct server {
    stage stage;
    world world;
    bool connected;
    int64_t beats; /* Of its clock, which starts at time 0. */
    uint16_t step; /* The last one run. */
    order orders[HELD_STEPS];
    uint16_t newest_move, newest_dash;
    uint32_t steps_without_move;
    uint16_t echo_offset_ms;
    server_packet news; /* The reports for the next packet. */
} server;

void server_start(server *self, stage chosen, uint16_t first_step);

void server_receive(server *self, const client_packet *packet, int64_t now_ns);

/* Steps if it is time. True if `packet` is then to be sent. */
bool server_update(server *self, int64_t now_ns, server_packet *packet);

/* Two things that a client cannot foresee. */
void server_knock_player(server *self);
void server_drain_player(server *self);

#endif
