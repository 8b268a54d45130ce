#include "client/predict/past.h"

#include "world/rewind.h"

static bool earlier_kept(const pd_ride *ride, uint64_t *cursor, pd_source *state, double *time)
{
    pd_states *states = ride->states;
    if (*cursor < states->oldest)
        return false;
    *time = pd_states_at(states, *cursor)->time;
    *state = pd_states_source(states, (*cursor)--);
    return true;
}

pd_ride pd_past_ride(pd_states *states, uint64_t number, double at)
{
    return (pd_ride){states->world.store->schema, at, earlier_kept, states, .cursor = number};
}

static bool blend_passage(const pd_past *past, const pd_passage *passage, float share,
                          pred_entity entity, uint32_t trait, void *value)
{
    const pd_entities *entities = past->side;
    const pd_shape *shape = &entities->ledger->schema.traits[trait];
    /* What the player saw under this id may have been another entity. */
    const pd_known *known = pd_entities_get(entities, entity);
    if (known && known->life.newest > pd_moment_shown(&past->command->seen))
        return false;
    const void *a = passage->from.get(&passage->from, entity, trait);
    const void *b = passage->to.get(&passage->to, entity, trait);
    bool cut = a && b && pd_entities_leapt(entities, entity, passage, shape, a, b);
    /* What is predicted is drawn at a teleport's end from the start of its tick. */
    return pd_layout_between(shape->layout, a, b, cut && passage->predicted ? 1 : share, cut, value);
}

static bool client_behind(const pd_past *past, pred_entity entity, uint32_t trait, void *value)
{
    pd_states *states = past->ride.states;
    const pred_moment *seen = &past->command->seen;
    const pd_passage passage = pd_passage_of_states(states, pd_states_by_when(states, seen->from),
                                                    pd_states_by_when(states, seen->to));
    return blend_passage(past, &passage, seen->fraction, entity, trait, value);
}

/* A re-run may start after the moment that was drawn. Its first record then has to serve. */
static pd_record *record_near(const pd_past *past, double tick)
{
    const pd_records *records = &((const pd_entities *)past->side)->ledger->records;
    return pd_records_at(records, PD_MAX((pred_tick)tick, records->first));
}

static bool client_ahead(const pd_past *past, pred_entity entity, uint32_t trait, void *value)
{
    double at = pd_command_drew_at(past->command);
    pd_record *from = record_near(past, at);
    pd_record *to = record_near(past, ceil(at));
    if (!from || !to)
        return false;
    const pd_passage passage =
        pd_passage_of_records(&from->world, &to->world, (pred_tick)at, (pred_tick)ceil(at));
    return blend_passage(past, &passage, (float)(at - floor(at)), entity, trait, value);
}

static bool client_predicts(const pd_past *past, pred_entity entity)
{
    pd_record *record = record_near(past, pd_command_drew_at(past->command));
    return record && pd_table_has(&record->world.roster, entity);
}

pred_result pd_past_rewind(pd_entities *entities, const pred_command *command, pred_entity entity,
                           uint32_t trait, void *value)
{
    pd_ledger *ledger = entities->ledger;
    pd_states *states = &ledger->states;
    uint64_t shown = pd_states_by_when(states, pd_moment_shown(&command->seen))->number;
    double at = pd_moment_tick(&command->seen) - (double)ledger->session.origin;
    pd_past past = {.side = entities,
                    .command = command,
                    .behind = client_behind,
                    .ahead = client_ahead,
                    .predicts = client_predicts,
                    .shown = pd_states_source(states, shown),
                    .ride = pd_past_ride(states, shown, at)};
    return pd_rewind(&past, entity, trait, value);
}
