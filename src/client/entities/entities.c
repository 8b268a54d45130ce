#include "client/entities/entities.h"

void pd_entities_lay_out(pd_entities *entities, pd_arena *arena, pd_ledger *ledger)
{
    uint32_t most = pd_ledger_most_known(ledger);
    *entities = (pd_entities){ledger, .least_jump_m = ledger->config.tuning.jump_distance_m};
    entities->known = pd_map_make(arena, most, sizeof(pd_known));
    entities->predicted = pd_table_make(arena, pd_ledger_most_predicted(ledger), 0);
    entities->unsettled = PD_TAKE(arena, most, uint32_t);
}

void pd_entities_unsettle(pd_entities *entities, pd_known *known)
{
    entities->unswept = true;
    if (known->listed)
        return;
    uint32_t slot = (uint32_t)(known - (pd_known *)pd_map_row(&entities->known, 0));
    known->listed = true;
    entities->unsettled[entities->unsettled_count++] = slot;
}

void pd_entities_revise(pd_entities *entities, pd_known *known)
{
    entities->revised_count += known->revised ? 0 : 1;
    known->revised = true;
    pd_entities_unsettle(entities, known);
}

void pd_entities_acknowledge(pd_entities *entities, pd_known *known)
{
    entities->revised_count -= known->revised ? 1 : 0;
    known->revised = known->broke = false;
}

pd_known *pd_entities_meet(pd_entities *entities, pred_entity entity, pred_tick tick)
{
    pd_known *known = pd_entities_get(entities, entity);
    if (known)
        return known;
    uint32_t slot = pd_map_add(&entities->known, entity);
    if (slot == PD_NO_SLOT) {
        entities->overfull_in = entities->ledger->states.newest;
        return NULL;
    }
    known = pd_map_row(&entities->known, slot);
    known->tuning = entities->ledger->config.tuning;
    known->life.newest_tick = tick;
    /* One that had to wait for room may be predicted by now. */
    known->predicted = pd_table_has(&entities->predicted, entity);
    if (known->predicted || known->tuning.flags & PRED_TUNING_UNINTERPOLATED)
        pd_entities_revise(entities, known);
    else
        pd_entities_unsettle(entities, known);
    return known;
}

void pd_entities_tune(pd_entities *entities, pd_known *known, const pred_tuning *tuning)
{
    if (tuning->flags != known->tuning.flags) {
        entities->retunings++;
        pd_entities_revise(entities, known);
    }
    entities->tolerance_tuned |=
        tuning->position_tolerance_m != entities->ledger->config.tuning.position_tolerance_m;
    entities->least_jump_m = PD_MIN(entities->least_jump_m, tuning->jump_distance_m);
    known->tuning = *tuning;
}

void pd_entities_raise(pd_entities *entities, pred_event *event)
{
    const pd_known *known = pd_entities_get(entities, event->entity);
    event->pointer = known ? known->pointer : NULL;
    pd_events_raise(&entities->ledger->events, event);
}

/* False if it was already known. */
static bool add_teleport(pd_entities *entities, pd_teleports *teleports, pred_tick tick)
{
    entities->newest_teleport = PD_MAX(entities->newest_teleport, tick);
    return pd_teleports_add(teleports, tick);
}

/* The room's, which the state with that number is the first to show. */
static void add_told_teleport(pd_entities *entities, pd_known *known, pred_tick tick,
                              uint64_t number)
{
    if (!pd_ledger_in_sequence(entities->ledger)) {
        add_teleport(entities, &known->teleports, tick);
        return;
    }
    bool repeated = !add_teleport(entities, &known->predicted_teleports, tick) &&
                    (uint32_t)number - known->teleport_heard <= PD_REPEATING_STATES;
    known->teleport_heard = (uint32_t)number;
    if (!repeated)
        pd_teleports_add(&known->teleports, number);
    /* The state before it may have the same tick. */
    entities->newest_teleport = PD_MAX(entities->newest_teleport, tick + 1);
}

/* From that tick, and from the state with that `when`, the id names another entity. */
static void replace(pd_entities *entities, pd_known *known, pred_tick tick, uint64_t when)
{
    pd_lifetime *life = &known->life;
    life->newest_tick = PD_MAX(life->newest_tick, tick);
    life->newest = when;
    if (!life->ends)
        life->ends = when;
    const pd_state *newest = pd_states_newest(&entities->ledger->states);
    add_told_teleport(entities, known, tick, newest->number + (when > newest->when ? 1 : 0));
    entities->replacing = true;
    pd_entities_unsettle(entities, known);
}

static void note_move(pd_entities *entities, pd_known *known, bool received)
{
    if (!known || known->received == received)
        return;
    known->received = received;
    known->moved_in = entities->ledger->states.newest;
    pd_entities_unsettle(entities, known);
}

/* The last of the room is for those that are predicted, which cannot wait for it. */
static pd_known *meet_received(pd_entities *entities, pred_entity entity, pred_tick tick)
{
    uint32_t room = entities->known.capacity - entities->known.count;
    if (room > pd_ledger_most_predicted(entities->ledger) || pd_entities_get(entities, entity))
        return pd_entities_meet(entities, entity, tick);
    entities->overfull_in = entities->ledger->states.newest;
    return NULL;
}

static void receive_all(pd_entities *entities, const pd_table *received)
{
    pred_tick tick = pd_states_newest(&entities->ledger->states)->tick;
    for (uint32_t i = 0; i < received->count; i++)
        note_move(entities, meet_received(entities, received->ids[i], tick), true);
}

void pd_entities_hear_state(pd_entities *entities, const pred_state *message)
{
    pd_states *states = &entities->ledger->states;
    const pd_state *state = pd_states_newest(states);
    for (uint32_t i = 0; i < message->removal_count; i++) {
        pred_entity entity = pd_alias_resolve(&states->aliases, message->removals[i].entity);
        pd_known *known = pd_entities_get(entities, entity);
        if (known && message->removals[i].trait == PRED_WHOLE_ENTITY &&
            pd_table_has(&states->world.roster, entity))
            replace(entities, known, state->tick, state->when);
    }
    for (uint32_t i = 0; i < states->departed.count; i++)
        note_move(entities, pd_entities_get(entities, states->departed.ids[i]), false);
    bool some_wait = entities->overfull_in && entities->overfull_in + 1 >= state->number;
    receive_all(entities, some_wait ? &states->world.roster : &states->arrived);
}

bool pd_entities_admit(pd_entities *entities)
{
    const pd_states *states = &entities->ledger->states;
    uint32_t count = entities->known.count;
    if (entities->overfull_in == states->newest)
        receive_all(entities, &states->world.roster);
    return entities->known.count > count;
}

void pd_entities_hear_mark(pd_entities *entities, const pred_mark *mark)
{
    const pd_ledger *ledger = entities->ledger;
    pd_known *known = pd_entities_get(entities, mark->entity);
    if (known && mark->kind == PRED_MARK_TELEPORT)
        add_told_teleport(entities, known, mark->tick, ledger->states.newest + 1);
    if (!known || mark->kind != PRED_MARK_REPLACED || mark->tick <= known->life.newest_tick)
        return;
    /* In sequence mode a tick says little of time, but a report comes just before its state. */
    uint64_t when =
        pd_ledger_in_sequence(ledger) ? pd_states_newest(&ledger->states)->when + 1 : mark->tick;
    replace(entities, known, mark->tick, when);
}

void pd_entities_predict_mark(pd_entities *entities, const pred_mark *mark)
{
    pd_known *known = pd_entities_get(entities, mark->entity);
    if (known && mark->kind == PRED_MARK_TELEPORT &&
        add_teleport(entities, &known->predicted_teleports, mark->tick)) {
        pd_entities_revise(entities, known);
        known->broke = true;
    }
}

pd_passage pd_passage_of_records(pd_world *from, pd_world *to, pred_tick from_tick,
                                 pred_tick to_tick)
{
    return (pd_passage){pd_world_source(from),       pd_world_source(to), from_tick, to_tick,
                        from->store->schema->tick_s, .predicted = true};
}

bool pd_entities_leapt(const pd_entities *entities, pred_entity entity, const pd_passage *passage,
                       const pd_shape *shape, const void *a, const void *b)
{
    const pd_known *known = pd_entities_get(entities, entity);
    if (!known)
        return false;
    bool by_ticks = !pd_ledger_in_sequence(entities->ledger);
    if (((by_ticks || !passage->predicted) &&
         pd_teleports_between(&known->teleports, passage->from_tick, passage->to_tick)) ||
        (passage->predicted &&
         pd_teleports_between(&known->predicted_teleports, passage->from_tick, passage->to_tick)))
        return true;
    float beyond_m = pd_moved_beyond(shape, a, b, known->tuning.jump_distance_m);
    return beyond_m > 0 &&
           pd_is_leap(&passage->from, &passage->to, entity, beyond_m, passage->seconds);
}

bool pd_change_is_cut(const pd_entities *entities, const pd_shape *shape, pred_entity entity,
                      pd_change change, const void *before, const void *after)
{
    pd_ledger *ledger = entities->ledger;
    pd_states *states = &ledger->states;
    if (!before || !after)
        return true;
    /* A teleport may have waited for the entity's turn, whatever the change is drawn over. */
    const pd_state *given = pd_states_at(states, change.state - change.turn);
    if (!pd_entities_may_leap(entities, given->tick, shape, before, after))
        return false;
    const pd_state *from = pd_states_at(states, change.state - change.span);
    const pd_state *to = pd_states_at(states, change.state);
    const pd_passage passage = {pd_states_source(states, PD_MAX(from->number, states->oldest)),
                                pd_states_source(states, to->number), pd_ledger_beat(ledger, given),
                                pd_ledger_beat(ledger, to),
                                .seconds = (float)(to->time - from->time) * ledger->schema.tick_s};
    return pd_entities_leapt(entities, entity, &passage, shape, before, after);
}
