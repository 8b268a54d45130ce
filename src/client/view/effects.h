/* Effects: each starts once and ends once, however often its tick is run. */
#ifndef PD_CLIENT_EFFECTS_H
#define PD_CLIENT_EFFECTS_H

#include "base/memory.h"

#include <pred/client.h>

typedef struct pd_known_effect {
    pred_effect effect;  /* As last emitted. */
    pred_tick room_tick; /* Where the room had it, or 0. */
    uint64_t pass;       /* The run of a tick that last emitted it. */
    bool ended;          /* It is kept a little longer, so that a shifted twin does not start. */
    bool dropped;        /* The last run of its tick did not emit it. */
    bool open;           /* An emission nearby is taken to be it. */
} pd_known_effect;

typedef struct pd_effects {
    pd_known_effect *known;
    pred_effect *staged; /* Of the tick being run. */
    pred_effect *told;   /* By the room, and not yet matched or played. */
    uint32_t count, staged_count, told_count, capacity;
    pred_tick told_through;
} pd_effects;

pd_effects pd_effects_make(pd_arena *arena, uint32_t capacity);

pred_result pd_effects_emit(pred_step *step, const pred_effect *effect);

/* The tick that was just run stands: starts those of its effects that are new. */
void pd_effects_commit(pred_client *client);

/* A re-run from a tick begins, so the unconfirmed effects up to it may turn up later. */
void pd_effects_expect_shifts(pred_client *client, pred_tick from);

/* The ticks after `from` are run again for one entity, or for all if it is 0. */
void pd_effects_orphan(pred_client *client, pred_tick from, pred_entity entity);

void pd_effects_hear(pred_client *client, const pred_report *report);

/* With a server that lists no effects, a judged state ends those up to its tick. */
void pd_effects_judge(pred_client *client, pred_tick tick, bool mispredicted);

/* Confirms, plays and cancels what is due. */
void pd_effects_present(pred_client *client);

void pd_effects_end_all(pred_client *client);

#endif
