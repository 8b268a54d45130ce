#include "client/view/interpolate.h"

/* The longest that a late change is spread over. With the timeline's delay, it is still within the
 * states that are kept. */
#define LONGEST_LAG_S 0.4

/* How much of a change has been drawn: 0 or less is none, and over 1 is extrapolation. */
static inline float share_of(const pd_timeline *timeline, uint32_t trait, pd_change change)
{
    const pd_states *states = &timeline->ledger->states;
    if (change.state <= states->oldest)
        return 1;
    if (change.span <= 1)
        return change.state == timeline->to ? (float)timeline->share : change.state < timeline->to;

    const pd_schema *schema = &timeline->ledger->schema;
    double end = pd_states_at(states, change.state)->time;
    double start = pd_states_at(states, change.state - change.span)->time;
    double length = end - start;
    if (length > pd_timeline_longest_turn(timeline)) {
        bool is_pose = (schema->placed | schema->turning) & pd_bit(trait);
        start = pd_states_at(states, change.state - 1)->time;
        length = PD_MAX(is_pose ? PD_MIN(length, LONGEST_LAG_S * schema->game.tick_rate_hz) : 0,
                        end - start);
    }
    double share = (timeline->at - start) / length;
    return (float)(change.state == states->newest ? share : PD_MIN(share, 1));
}

/* Whether a change must be drawn as a jump at its end. */
static inline bool is_cut(const pd_timeline *timeline, const pd_entities *entities,
                          pred_entity entity, const pd_shape *shape, pd_change change,
                          const void *before, const void *after)
{
    pd_states *states = &timeline->ledger->states;
    if (!before || !after)
        return true;
    const pd_state *from = pd_states_at(states, change.state - change.span);
    if (!pd_entities_may_leap(entities, from->tick, shape, before, after))
        return false;
    const pd_passage passage = pd_passage_of_states(states, from, pd_states_at(states, change.state));
    return pd_entities_leapt(entities, entity, &passage, shape, before, after);
}

bool pd_interpolate(const pd_timeline *timeline, const pd_entities *entities, pred_entity entity,
                    uint32_t trait, const void *newest, pd_change change, void *value)
{
    const pd_shape *shape = &timeline->ledger->schema.traits[trait];
    const pd_trail *trail = &timeline->ledger->states.trails[trait];
    const void *after = newest;
    for (float share; (share = share_of(timeline, trait, change)) != 1;) {
        const void *before = pd_trail_before(trail, change);
        pd_change earlier = trail->earlier[change.slot];
        if (share > 0 && !is_cut(timeline, entities, entity, shape, change, before, after)) {
            /* A late change may still be under way. This one then starts from wherever that is. */
            PD_ALIGNED uint8_t start[PRED_MAX_TRAIT_SIZE];
            float lagging = earlier.span > 1 ? share_of(timeline, trait, earlier) : 1;
            const void *first = lagging < 1 ? pd_trail_before(trail, earlier) : NULL;
            if (first && !is_cut(timeline, entities, entity, shape, earlier, first, before)) {
                pd_layout_blend(shape->layout, first, before, lagging, start);
                before = start;
            }
            pd_layout_blend(shape->layout, before, after, share, value);
            return true;
        }
        if (change.state <= timeline->shown)
            break;
        after = before;
        change = earlier;
    }
    if (after)
        pd_copy_row(value, after, shape->size);
    return after != NULL;
}

bool pd_interpolate_entity(const pd_timeline *timeline, const pd_entities *entities,
                           pred_entity entity, uint32_t trait, void *value)
{
    pd_states *states = &timeline->ledger->states;
    return pd_interpolate(timeline, entities, entity, trait,
                          pd_world_get(&states->world, entity, trait),
                          pd_trail_latest(&states->trails[trait], entity), value);
}
