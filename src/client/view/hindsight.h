/* Hindsight: how far predicted entities were drawn from where the room later had them.
 *
 * A frame draws an entity between two ticks, and a *sighting* keeps where it had it on each. Once
 * the room's states for those have been judged, the two errors are blended as the frame was. So a
 * tick that no state tells of adds no error of its own. A frame sights only a few entities, which
 * bounds its cost; more take turns, and slowly while all is calm. */
#ifndef PD_CLIENT_HINDSIGHT_H
#define PD_CLIENT_HINDSIGHT_H

#include "client/view/looks.h"

typedef struct pd_sighting {
    pred_entity entity;
    pd_point to;   /* On the later tick, with its slide and whatever it rides. */
    pred_vec3 way; /* From the earlier one. */
    uint16_t trait;
    bool leaps;   /* It was drawn at the later tick throughout. */
    bool follows; /* It rides what is not predicted, or still slides from being interpolated. */
} pd_sighting;

/* One frame's sightings. */
typedef struct pd_glance {
    pred_tick tick; /* The earlier. */
    float share;
    float seconds; /* That each sighting stands for. */
    uint32_t count;
} pd_glance;

typedef struct pd_hindsight {
    pd_glance *glances;     /* A ring. */
    pd_sighting *sightings; /* `width` for each glance. */
    uint32_t first, count, width;
    uint32_t next_row; /* Of the predicted entities. */
    double glanced_s;
    uint64_t upsets; /* Re-runs and jumps, as last counted. */
    double upset_until_s;
    float unchecked_s; /* Of glances that no state told of. The next stands for them too. */
} pd_hindsight;

pd_hindsight pd_hindsight_make(pd_arena *arena, const pd_ledger *ledger);

/* At the end of a frame. */
void pd_hindsight_glance(pd_hindsight *hindsight, pd_looks *looks);

/* After a state has been judged. */
void pd_hindsight_review(pd_hindsight *hindsight, pd_looks *looks);

#endif
