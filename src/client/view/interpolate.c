#include "client/view/interpolate.h"

#include "base/wide.h"
#include "client/ledger/turns.h"
#include "world/blend.h"

/* Copies out the value, given the row that a change led to, which may be null. */
static bool draw_any(const pd_interpolator *it, pred_entity entity, const void *after,
                     pd_change change, void *value)
{
    const pd_timeline *timeline = it->timeline;
    const pd_states *states = &timeline->ledger->states;
    const pd_instant now = {timeline->at, timeline->to, (float)timeline->share, states->newest};
    for (float share; (share = pd_change_share(states, it->trail, change, &now)) != 1;) {
        const void *before = pd_trail_before(it->trail, change);
        bool passed = change.state <= timeline->shown;
        bool cut = (share > 0 || passed) &&
                   pd_change_is_cut(it->entities, it->shape, entity, change, before, after);
        if (cut && passed)
            break;
        if (!cut && share > 0) {
            pd_blend(it->shape, before, after, share, value);
            return true;
        }
        after = before;
        change = pd_trail_earlier(it->trail, change);
    }
    if (after)
        pd_copy_row(value, after, it->shape->size);
    return after != NULL;
}

/* The same, with a short cut for a change that is under way and does not lag, as most are. */
PD_COPIED bool draw_changed(const pd_interpolator *it, pred_entity entity, const void *after,
                            pd_change change, void *value)
{
    const pd_timeline *timeline = it->timeline;
    const pd_states *states = &timeline->ledger->states;
    for (; change.state >= timeline->to + change.span && change.span && !change.lag;
         change = pd_trail_earlier(it->trail, change))
        after = pd_trail_before(it->trail, change);
    if (change.state < timeline->to || !change.span || change.lag || !after ||
        timeline->to == states->oldest)
        return draw_any(it, entity, after, change, value);
    const void *before = pd_trail_before(it->trail, change);
    pred_tick from_tick = timeline->from_tick;
    float share = (float)timeline->share;
    if (change.turn > 1)
        from_tick = pd_states_at(states, change.state - change.turn)->tick;
    if (change.span > 1)
        share = pd_turn_share(pd_states_at(states, change.state - change.span)->time,
                              pd_states_at(states, change.state)->time, timeline->at,
                              change.state == states->newest);
    if (pd_entities_may_leap(it->entities, from_tick, it->shape, before, after))
        return draw_any(it, entity, after, change, value);
    pd_blend(it->shape, before, after, share, value);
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
        if (change.lag ? change.state <= oldest : change.state < it->timeline->to)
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
