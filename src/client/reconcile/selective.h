/* Re-running only the entities that a correction disturbs.
 *
 * The disturbed entities are stepped as a small world of their own and written back into each
 * record. Any other entity whose path comes within reach of their old or new ones, or that a
 * reference ties to them, joins them from that tick on.
 *
 * A tick that adds or removes anything is run for everybody, since no record holds the path of a
 * bullet that is fired or lands in it. Those that come out differently are disturbed after it. */
#ifndef PD_CLIENT_SELECTIVE_H
#define PD_CLIENT_SELECTIVE_H

#include "world/world.h"

#include <pred/client.h>

typedef struct pd_selective {
    pd_table disturbed;
    pd_world part;
    /* How far the undisturbed entities were out of reach at the last scan, less what they may have
     * travelled since. While it lasts, no scan is needed. */
    float clearance;
    uint64_t tied_roster; /* The version of the last roster whose owners were looked at. */
    bool rewound;         /* The client's own world no longer has the newest tick. */
} pd_selective;

/* Whether the game and the config allow it at all. */
bool pd_selective_possible(const pred_client *client);

pd_selective pd_selective_make(pd_arena *arena, pd_store *store, uint32_t entities);

/* The most that any position differs between two worlds along an axis; infinite if anything
 * was added or removed between them. */
float pd_selective_travel(const pd_world *before, const pd_world *after);

/* Called before the record of `from` is restored. False if the whole set must be re-run. */
bool pd_selective_begin(pred_client *client, pred_tick from);

/* An entity is about to change in the record that the re-run starts from. */
void pd_selective_seed(pred_client *client, pd_world *world, pred_entity entity);

/* Returns the last tick that it re-ran, with the client's world as it was after that. It stops
 * early if the rest is better or safer done whole. */
pred_tick pd_selective_rerun(pred_client *client, pred_tick from, pred_correction *work);

#endif
