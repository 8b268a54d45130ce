/* A state message, checked and put in order, so that writing it into a world cannot fail. It
 * lasts as long as the message does. */
#ifndef PD_CLIENT_INCOMING_H
#define PD_CLIENT_INCOMING_H

#include "world/world.h"

typedef struct pd_incoming {
    pd_world given; /* The rows to write: views of the message, or of `sorted`. */
    bool names_all; /* Of those that the world has. */
    bool steady;    /* It has whole columns of the world, and changes nothing but their values. */
    bool exclusive; /* What it does not give is gone. */
    const pred_state *message;
    pd_table *aliases;

    uint64_t offered; /* Counts messages, taken or not. */
    pd_world sorted;
    pd_table batch, spare;
    pd_ranked *order;
    uint64_t *removed; /* A bit for each row of a table. All are clear between uses. */
} pd_incoming;

pd_incoming pd_incoming_make(pd_arena *arena, pd_store *store, pd_ranked *order);

/* The entity that an id from the server means. `aliases` leads from the one to the other. */
static inline pred_entity pd_alias_resolve(pd_table *aliases, pred_entity id)
{
    const pred_entity *alias = aliases->count ? pd_table_get(aliases, id) : NULL;
    return alias ? *alias : id;
}

/* Prepares a message for a world. False, with the reason, if it must be dropped. */
bool pd_incoming_prepare(pd_incoming *incoming, const pred_state *message, pd_world *world,
                         pd_table *aliases, pred_drop *why);

/* Whether a message would do as the first of a session. */
bool pd_incoming_stands_alone(pd_incoming *incoming, const pred_state *message, pd_world *world,
                              pred_drop *why);

/* The entities that a message named, once it has been written. Not for one that `names_all`. This
 * set and the next last until either is called again. */
const pd_table *pd_incoming_named(pd_incoming *incoming);

/* The ids that one of the world's tables loses. */
const pd_table *pd_incoming_lost(pd_incoming *incoming, pd_world *world, uint32_t trait);

#endif
