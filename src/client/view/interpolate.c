#include "client/view/interpolate.h"

#include "world/blend.h"

/* The longest that a late change is spread over. With the timeline's delay, it is still within the
 * states that are kept. */
#define LONGEST_LAG_S 0.4

/* How much of a change has been drawn: 0 or less is none, and over 1 is extrapolation. */
static float share_of(const pd_interpolator *it, pd_change change)
{
    const pd_timeline *timeline = it->timeline;
    const pd_states *states = &timeline->ledger->states;
    if (change.state <= states->oldest)
        return 1;
    if (change.span <= 1 && change.state == timeline->to)
        return (float)timeline->share;
    if (change.span <= 1)
        return change.state < timeline->to ? 1 : 0;

    double end = pd_states_at(states, change.state)->time;
    double start = pd_states_at(states, change.state - change.span)->time;
    double length = end - start;
    if (length > pd_timeline_longest_turn(timeline)) {
        double longest =
            it->is_pose ? LONGEST_LAG_S * timeline->ledger->schema.game.tick_rate_hz : 0;
        start = pd_states_at(states, change.state - 1)->time;
        length = PD_MAX(PD_MIN(length, longest), end - start);
    }
    double share = (timeline->at - start) / length;
    return (float)(change.state == states->newest ? share : PD_MIN(share, 1));
}

/* Whether a change must be drawn as a jump at its end. */
static bool is_cut(const pd_interpolator *it, pred_entity entity, pd_change change,
                   const void *before, const void *after)
{
    pd_states *states = &it->timeline->ledger->states;
    if (!before || !after)
        return true;
    const pd_state *from = pd_states_at(states, change.state - change.span);
    if (!pd_entities_may_leap(it->entities, from->tick, it->shape, before, after))
        return false;
    const pd_passage passage =
        pd_passage_of_states(states, from, pd_states_at(states, change.state));
    return pd_entities_leapt(it->entities, entity, &passage, it->shape, before, after);
}

/* Copies out the value, given the row that a change led to, which may be null. */
static bool draw_any(const pd_interpolator *it, pred_entity entity, const void *after,
                     pd_change change, void *value)
{
    for (float share; (share = share_of(it, change)) != 1;) {
        const void *before = pd_trail_before(it->trail, change);
        pd_change earlier = pd_trail_earlier(it->trail, change);
        if (share > 0 && !is_cut(it, entity, change, before, after)) {
            /* A late change may still be under way. This one then starts from wherever that is. */
            PD_ALIGNED uint8_t start[PRED_MAX_TRAIT_SIZE];
            float lagging = earlier.span > 1 ? share_of(it, earlier) : 1;
            const void *first = lagging < 1 ? pd_trail_before(it->trail, earlier) : NULL;
            if (first && !is_cut(it, entity, earlier, first, before)) {
                pd_blend(it->shape, first, before, lagging, start);
                before = start;
            }
            pd_blend(it->shape, before, after, share, value);
            return true;
        }
        if (change.state <= it->timeline->shown)
            break;
        after = before;
        change = earlier;
    }
    if (after)
        pd_copy_row(value, after, it->shape->size);
    return after != NULL;
}

/* The same, with a short cut for what moves in every state, as most does that moves at all. */
static inline bool draw_changed(const pd_interpolator *it, pred_entity entity, const void *after,
                                pd_change change, void *value)
{
    const pd_timeline *timeline = it->timeline;
    for (; change.state > timeline->to && change.span == 1;
         change = pd_trail_earlier(it->trail, change))
        after = pd_trail_before(it->trail, change);
    const void *before = pd_trail_before(it->trail, change);
    if (change.state != timeline->to || change.span != 1 || !after ||
        timeline->to == timeline->ledger->states.oldest ||
        (!it->trail->home && it->trail->earlier[change.slot].span > 1) ||
        pd_entities_may_leap(it->entities, timeline->from_tick, it->shape, before, after))
        return draw_any(it, entity, after, change, value);
    pd_blend(it->shape, before, after, (float)timeline->share, value);
    return true;
}

bool pd_interpolate(const pd_timeline *timeline, const pd_entities *entities, pred_entity entity,
                    uint32_t trait, void *value)
{
    const pd_interpolator it = pd_interpolator_make(timeline, entities, trait);
    return draw_changed(&it, entity, pd_table_get(it.table, entity),
                        pd_trail_latest(it.trail, entity), value);
}

static void list_resting(pd_interpolator *it, pred_entity until, pd_listing *out)
{
    const pd_table *table = it->table;
    uint32_t count = pd_table_advance(table, it->row, until) - it->row;
    count = PD_MIN(count, out->capacity - out->count);
    memcpy(out->entities + out->count, table->ids + it->row, count * sizeof *table->ids);
    if (out->values)
        memcpy(out->values + (size_t)out->count * table->size, pd_table_row(table, it->row),
               (size_t)count * table->size);
    it->row += count;
    out->count += count;
}

void pd_interpolate_rows(pd_interpolator *it, pred_entity until, pd_listing *out)
{
    const pd_table *latest = &it->trail->latest;
    uint64_t oldest = it->timeline->ledger->states.oldest;
    PD_ALIGNED uint8_t unwanted[PRED_MAX_TRAIT_SIZE];
    for (pred_entity entity; (entity = pd_table_id(latest, it->change)) < until; it->change++) {
        pd_change change = pd_trail_change(it->trail, it->change);
        if (change.span <= 1 ? change.state < it->timeline->to : change.state <= oldest)
            continue; /* It has been drawn to its end. */
        if (pd_table_id(it->table, it->row) < entity)
            list_resting(it, entity, out);
        if (out->count == out->capacity)
            return;
        void *value = out->values ? out->values + (size_t)out->count * it->table->size : unwanted;
        if (draw_changed(it, entity, pd_table_take(it->table, &it->row, entity), change, value))
            out->entities[out->count++] = entity;
    }
    if (pd_table_id(it->table, it->row) < until)
        list_resting(it, until, out);
}
