/* Drawing an entity between its own values, as its trail has them, over the times that
 * ledger/turns.h gives each change. */
#ifndef PD_CLIENT_INTERPOLATE_H
#define PD_CLIENT_INTERPOLATE_H

#include "client/entities/entities.h"
#include "client/view/timeline.h"

/* The host's arrays, as pred_client_drawn_rows fills them. */
typedef struct pd_listing {
    pred_entity *entities;
    uint8_t *values; /* May be null. */
    uint32_t count, capacity;
} pd_listing;

/* For one trait, or for the roster. It walks the newest state's table beside the trail's. */
typedef struct pd_interpolator {
    const pd_timeline *timeline;
    const pd_entities *entities;
    const pd_shape *shape;
    pd_table *table;
    pd_trail *trail;
    uint32_t row, change; /* The first of each that has not been passed. */
} pd_interpolator;

static inline pd_interpolator pd_interpolator_make(const pd_timeline *timeline,
                                                   const pd_entities *entities, uint32_t trait)
{
    static const pred_layout no_fields;
    static const pd_shape roster = {.layout = &no_fields};
    pd_states *states = &timeline->ledger->states;
    const pd_shape *shape =
        trait == PRED_WHOLE_ENTITY ? &roster : &timeline->ledger->schema.traits[trait];
    return (pd_interpolator){timeline,
                             entities,
                             shape,
                             pd_world_table(&states->world, trait),
                             pd_states_trail(states, trait),
                             .row = 0};
}

/* The least id that has not been passed, or UINT64_MAX. */
static inline pred_entity pd_interpolator_next(const pd_interpolator *it)
{
    return PD_MIN(pd_table_id(it->table, it->row), pd_table_id(&it->trail->latest, it->change));
}

/* Passes an id, all before which have been. False if neither table has it. */
static inline bool pd_interpolator_pass(pd_interpolator *it, pred_entity entity)
{
    bool in_table = pd_table_take(it->table, &it->row, entity);
    return pd_table_take(&it->trail->latest, &it->change, entity) || in_table;
}

/* Lists and passes the entities with ids below `until`. Those that rest are copied a run at a time.
 */
void pd_interpolate_rows(pd_interpolator *it, pred_entity until, pd_listing *out);

/* Copies out one entity's trait. False if it does not have it on the timeline. */
bool pd_interpolate(const pd_timeline *timeline, const pd_entities *entities, pred_entity entity,
                    uint32_t trait, void *value);

#endif
