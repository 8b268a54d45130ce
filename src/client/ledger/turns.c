#include "client/ledger/turns.h"

static double time_back(const pd_states *states, pd_change change, uint32_t back)
{
    return pd_states_at(states, change.state - back)->time;
}

static double end_of(const pd_states *states, pd_change change)
{
    return time_back(states, change, 0) + (double)change.lag / PD_LAG_STEPS;
}

static pd_turn turn_of(const pd_states *states, const pd_trail *trail, pd_change change)
{
    pd_change earlier = pd_trail_linked(trail, change);
    bool follows_on = earlier.lag && earlier.state > states->oldest;
    return (pd_turn){time_back(states, change, 0), time_back(states, change, 1),
                     time_back(states, change, change.span),
                     follows_on ? end_of(states, earlier) : -INFINITY, states->plan.longest_wait};
}

float pd_change_share(const pd_states *states, const pd_trail *trail, pd_change change,
                      const pd_instant *instant)
{
    if (change.state <= states->oldest)
        return 1;
    if (change.state > instant->newest)
        return 0;
    bool prompt = change.span <= 1 && !change.lag; /* From one state to the next. */
    if (prompt && change.state == instant->to)
        return instant->share;
    if (prompt)
        return change.state < instant->to ? 1 : 0;
    const pd_turn turn = turn_of(states, trail, change);
    return pd_turn_share(change.lag ? pd_turn_lagging_start(&turn) : turn.spans_from,
                         end_of(states, change), instant->at, change.state == instant->newest);
}

static void find_span(pd_states *states, uint32_t trait, pred_entity entity, pd_change *change)
{
    const pd_trail *trail = &states->trails[trait];
    uint64_t given = pd_namings_before(&states->namings, entity, states->newest - 1);
    uint64_t length = given ? pd_lowest_bit(given) + 1 : PD_LONGEST_TURN;
    length = PD_MIN(length, states->newest - states->last_all_fresh);
    change->turn = change->span = (uint8_t)length;
    if (length == 1)
        return;
    pd_change earlier = pd_trail_linked(trail, *change);
    const pd_turn turn = turn_of(states, trail, *change);
    if (!pd_turn_is_spanned(&turn, states->world.store->schema, trait, change->turn,
                            earlier.state + length == states->newest ? earlier.turn : 0,
                            pd_trail_before(trail, *change)))
        change->span = 1;
}

static void find_lag(pd_states *states, const pd_trail *trail, pd_change *change)
{
    pd_state *state = pd_states_newest(states);
    const pd_turn turn = turn_of(states, trail, *change);
    if (turn.time - turn.spans_from <= turn.longest_wait)
        state->turn_wait = PD_MAX(state->turn_wait, turn.known - turn.spans_from);
    change->lag = pd_turn_lag(&turn, states->world.store->schema);
    if (change->lag)
        states->lags_until = PD_MAX(states->lags_until, end_of(states, *change));
}

void pd_turns_note(pd_states *states, uint32_t trait, const pd_table *changed)
{
    pd_trail *trail = &states->trails[trait];
    bool is_pose = pd_trait_is_pose(states->world.store->schema, trait);
    const pd_rewrite *rewrites = pd_table_row(changed, 0);
    pd_change *changes = pd_table_edit(&trail->latest, 0);
    for (uint32_t i = 0; i < changed->count; i++) {
        pd_change *change = &changes[rewrites[i].change];
        if (change->turn != 1)
            continue; /* There was no row before, or it has its span already. */
        pd_change earlier = pd_trail_linked(trail, *change);
        /* Most were changed by the last state too, so their turn is known. */
        if (earlier.state + 1 != states->newest || earlier.state <= states->oldest)
            find_span(states, trait, changed->ids[i], change);
        if (is_pose && (change->span > 1 || earlier.lag))
            find_lag(states, trail, change);
    }
}

void pd_turns_note_named(pd_states *states, const pred_state *message)
{
    pd_state *state = pd_states_newest(states);
    state->all_fresh |= states->incoming.names_all || (message->omitted == PRED_OMITTED_UNCHANGED &&
                                                       pd_state_has_all_parts(state));
    if (state->all_fresh)
        return;
    const pd_table *named = pd_incoming_named(&states->incoming);
    state->all_fresh = named->count == states->world.roster.count;
    for (uint32_t i = 0; !state->all_fresh && i < named->count; i++) {
        pd_naming *naming = pd_map_put(&states->namings, named->ids[i]);
        uint64_t since = state->number - naming->newest;
        *naming =
            (pd_naming){state->number, (since < PD_LONGEST_TURN ? naming->states << since : 0) | 1};
    }
}
