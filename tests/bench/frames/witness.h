/* Checks what a client draws against its room, so that no figure comes from an empty frame. */
#ifndef WITNESS_H
#define WITNESS_H

#include "picture.h"

typedef struct witness {
    const scene *scene;
    uint32_t frames;
    pred_stats at_start;
    pred_vec3 *last_heard; /* Each kid's received position, by id. */

    /* Sums over the frames. */
    uint64_t kids, kids_with_news, crates, trailing_crates, own_snowballs, other_snowballs;
    double kid_error_m;
} witness;

/* Call it once the join is over. */
witness witness_begin(const snowfight *fight, pred_client *client);

void witness_frame(witness *it, pred_room *room, pred_client *client, const picture *drawn);

/* Stops the run unless the game was played and drawn as its scene says. Gives the mean number of
 * entities drawn. */
double witness_end(witness *it, pred_client *client);

/* Since the witness began. */
uint64_t witness_bytes_received(const witness *it, pred_client *client);

#endif
