/* All that joins the engine's client to libpredict. */
#ifndef ENGINE_GLUE_H
#define ENGINE_GLUE_H

#include "packets.h"

#include <pred/client.h>

enum { TRAIT_MOTION, TRAIT_ENERGY };

typedef struct glue {
    pred_client *client; /* Destroy it when done. */
    stage stage;
    unit_id me;
    pred_tick step, time_ms, dash_id; /* In full, for unwrapping the packets' short numbers. */
} glue;

pred_result glue_create(glue *self, stage chosen, pred_error *error);

pred_result glue_receive(glue *self, const server_packet *packet, int64_t now_ns);

/* Corrects what the packets showed to be wrong. Gives how fast the engine's time should pass. */
double glue_begin_frame(glue *self, int64_t now_ns);

void glue_dash(glue *self);
void glue_step(glue *self, Stick stick);

/* Fills in the units to draw and the packet to send. */
void glue_end_frame(glue *self, int64_t now_ns, world *drawn, client_packet *packet);

#endif
