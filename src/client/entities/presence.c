#include "client/entities/presence.h"

static void tell_one(pd_entities *entities, pred_entity entity, pred_tick tick,
                     pred_presence change)
{
    const pred_client_config *config = &entities->ledger->config;
    pd_known *known = pd_entities_meet(entities, entity, tick);
    void *nowhere = NULL;
    if (known) {
        known->predicted = change == PRED_PRESENCE_APPEARED || change == PRED_PRESENCE_JOINED;
        known->withheld = change == PRED_PRESENCE_VANISHED;
        known->ahead = change == PRED_PRESENCE_LEFT && known->drawn && known->received &&
                       known->moved_in > entities->shown;
        known->predicted_until = tick;
        pd_entities_revise(entities, known);
    }
    if (config->hooks.presence)
        config->hooks.presence(entity, change, known ? &known->pointer : &nowhere, config->user);
}

static pred_presence why_it_went(pred_entity entity, const pd_handover *handover)
{
    bool lives_on = handover && !pd_table_has(handover->chosen, entity) &&
                    pd_table_has(handover->roster, entity);
    return lives_on ? PRED_PRESENCE_LEFT : PRED_PRESENCE_VANISHED;
}

static pred_presence why_it_came(const pd_known *known, pred_entity entity,
                                 const pd_handover *handover)
{
    bool joins =
        handover && !(known && known->withheld) && !pd_table_has(handover->was_chosen, entity);
    return joins ? PRED_PRESENCE_JOINED : PRED_PRESENCE_APPEARED;
}

void pd_presence_tell(pd_entities *entities, pd_table *roster, pred_tick tick,
                      const pd_handover *handover)
{
    PD_EACH_DIFF (diff, &entities->predicted, roster, PD_LOST | PD_GAINED)
        tell_one(entities, diff.entity, tick,
                 diff.a
                     ? why_it_went(diff.entity, handover)
                     : why_it_came(pd_entities_get(entities, diff.entity), diff.entity, handover));
    pd_table_copy(&entities->predicted, roster, &entities->ledger->store.stamper);
}

bool pd_presence_expect(pd_entities *entities, pred_entity entity, pred_tick tick, pred_tick newest)
{
    pd_known *known = pd_entities_meet(entities, entity, tick);
    if (!known)
        return false;
    /* It may be despawned before the tick ends, and so never be seen in the world. */
    known->withheld = !known->predicted;
    known->predicted_until = newest;
    pd_entities_revise(entities, known);
    return true;
}

void pd_presence_reveal(pd_entities *entities, pd_table *roster, pd_table *chosen)
{
    for (uint32_t i = 0; i < entities->unsettled_count; i++) {
        pd_known *known = pd_entities_unsettled(entities, i);
        pred_entity entity = pd_entities_id(entities, known);
        if (known->withheld && pd_table_has(roster, entity) && !pd_table_has(chosen, entity)) {
            known->withheld = false;
            pd_entities_revise(entities, known);
        }
    }
}

static void set_drawn(pd_entities *entities, pred_entity entity, pd_known *known, bool drawn)
{
    if (drawn != known->drawn)
        pd_events_announce(&entities->ledger->events,
                           drawn ? PRED_EVENT_APPEARED : PRED_EVENT_VANISHED, entity,
                           known->pointer);
    known->drawn = drawn;
}

static void take_leave(pd_entities *entities, pred_entity entity, pd_known *known)
{
    set_drawn(entities, entity, known, false);
    pd_events_announce(&entities->ledger->events, PRED_EVENT_FORGOTTEN, entity, known->pointer);
}

void pd_presence_renew(pd_entities *entities, pred_entity entity, pd_known *known,
                       const pd_state *state)
{
    take_leave(entities, entity, known);
    pd_lifetime life = known->life;
    bool is_last = life.newest <= state->when;
    life.began = is_last ? life.newest : life.ends;
    life.ends = is_last ? 0 : life.newest;
    *known = (pd_known){.received = known->received,
                        .listed = known->listed,
                        .revised = known->revised,
                        .broke = true,
                        .unborn = true,
                        .moved_in = known->moved_in,
                        .tuning = entities->ledger->config.tuning,
                        .life = life,
                        .teleports = known->teleports};
    entities->retunings++;
    pd_entities_revise(entities, known);
}

static const pd_state *drawn_from(const pd_entities *entities, const pd_known *known,
                                  const pd_state *shown)
{
    return known->tuning.flags & PRED_TUNING_UNINTERPOLATED
               ? pd_states_newest(&entities->ledger->states)
               : shown;
}

static void show(pd_entities *entities, pred_entity entity, pd_known *known, const pd_state *shown)
{
    const pd_state *source = drawn_from(entities, known, shown);
    bool caught_up = known->moved_in <= source->number;
    bool exists = caught_up ? known->received
                            : pd_states_get(&entities->ledger->states, source->number, entity,
                                            PRED_WHOLE_ENTITY) != NULL;
    bool unborn = known->life.began > source->when;
    bool ahead = known->ahead && known->received && !exists;
    if (unborn != known->unborn || ahead != known->ahead)
        pd_entities_revise(entities, known);
    known->unborn = unborn;
    known->ahead = ahead;
    set_drawn(entities, entity, known,
              known->predicted || ahead || (exists && !unborn && !known->withheld));
}

/* The unsettled, by rising id, with their slots. */
static const pd_ranked *sort_unsettled(const pd_entities *entities)
{
    pd_ranked *order = entities->ledger->order;
    for (uint32_t i = 0; i < entities->unsettled_count; i++)
        order[i] = (pd_ranked){entities->known.ids[entities->unsettled[i]], entities->unsettled[i]};
    pd_sort(order, entities->unsettled_count);
    return order;
}

void pd_presence_sweep(pd_entities *entities, const pd_state *shown, pd_table *chosen)
{
    pd_ledger *ledger = entities->ledger;
    uint32_t kept = 0;
    entities->shown = shown->number;
    entities->replacing = false;
    if (!entities->unsettled_count)
        return;
    const pd_ranked *order = sort_unsettled(entities);
    for (uint32_t i = 0; i < entities->unsettled_count; i++) {
        pred_entity entity = order[i].key;
        pd_known *known = pd_map_row(&entities->known, order[i].index);
        /* What is predicted is replaced as the state is judged. */
        if (pd_known_is_replaced(known, drawn_from(entities, known, shown)) && !known->predicted &&
            !pd_table_has(chosen, entity))
            pd_presence_renew(entities, entity, known, drawn_from(entities, known, shown));
        show(entities, entity, known, shown);
        entities->replacing |= known->life.ends != 0;

        bool passing = known->moved_in > shown->number;
        bool leaving = !known->predicted && !known->received;
        if (leaving && !passing && known->predicted_until <= ledger->progress.judged &&
            !pd_table_has(chosen, entity)) {
            take_leave(entities, entity, known);
            pd_states_drop_alias(&ledger->states, entity);
            pd_entities_acknowledge(entities, known);
            pd_map_drop(&entities->known, entity);
            continue;
        }
        /* One that this sweep revised stays on the list for the view to find. */
        known->listed = passing || leaving || known->withheld || known->unborn ||
                        known->life.ends || known->revised;
        if (known->listed)
            entities->unsettled[kept++] = order[i].index;
    }
    entities->unsettled_count = kept;
    entities->unswept = false;
}

void pd_presence_forget_all(pd_entities *entities)
{
    pd_map *map = &entities->known;
    for (uint32_t slot = 0; slot < map->issued; slot++)
        if (map->ids[slot])
            pd_entities_unsettle(entities, pd_map_row(map, slot));
    const pd_ranked *order = sort_unsettled(entities);
    for (uint32_t i = 0; i < entities->unsettled_count; i++)
        take_leave(entities, order[i].key, pd_map_row(map, order[i].index));
    pd_map_clear(map);
    entities->unsettled_count = entities->revised_count = 0;
    entities->newest_teleport = entities->shown = entities->overfull_in = 0;
    entities->replacing = entities->unswept = false;
}
