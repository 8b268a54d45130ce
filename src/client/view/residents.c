#include "client/view/residents.h"

#include "base/error.h"
#include "client/client.h"

pd_resident *pd_resident_of(pred_client *client, pred_entity entity)
{
    return pd_table_get(&client->view.residents, entity);
}

pd_resident *pd_resident_judged(pred_client *client, pred_entity entity)
{
    pd_resident *resident = pd_resident_of(client, entity);
    if (resident && resident->judged_serial != client->reconciler.judged_serial) {
        resident->judged_serial = client->reconciler.judged_serial;
        resident->mispredicted = resident->unpredicted = 0;
    }
    return resident;
}

static pd_resident newcomer(const pred_client *client, pd_lifetime life)
{
    return (pd_resident){.tuning = client->config.tuning,
                         .life = life,
                         .riding.shifted_until = -INFINITY,
                         .gone_at = -INFINITY};
}

/* Null if there is no room. One that had to wait for room may be predicted by now. */
static pd_resident *house(pred_client *client, pred_entity entity, pred_tick tick)
{
    pd_resident *resident = pd_resident_of(client, entity);
    if (resident)
        return resident;
    resident = pd_table_put(&client->view.residents, entity);
    if (resident) {
        *resident = newcomer(client, (pd_lifetime){.newest_tick = tick});
        resident->predicted = pd_table_has(&client->view.present, entity);
    }
    return resident;
}

void pd_residents_replace(pred_client *client, pred_entity entity, pred_tick tick, uint64_t stamp)
{
    pd_resident *resident = pd_resident_of(client, entity);
    if (!resident)
        return;
    pd_lifetime *life = &resident->life;
    life->newest_tick = PD_MAX(life->newest_tick, tick);
    life->newest_stamp = stamp;
    if (!life->ends_stamp)
        life->ends_stamp = stamp;
    pd_teleports_add(&resident->teleports, tick);
    client->view.replacing = client->view.unswept = true;
}

void pd_residents_admit(pred_client *client, pd_state *state)
{
    pd_view *view = &client->view;
    pd_table *roster = &state->world.roster;
    view->admitted_lineup = roster->lineup;
    view->unswept = true;
    for (uint32_t row = 0; row < view->residents.count; row++) {
        pd_resident *resident = pd_table_row(&view->residents, row);
        if (resident->gone_at > state->time && !pd_table_has(roster, view->residents.ids[row]))
            resident->gone_at = state->time;
    }
    for (uint32_t row = 0; row < roster->count; row++) {
        pd_resident *resident = house(client, roster->ids[row], state->tick);
        if (resident)
            resident->gone_at = INFINITY;
        else
            view->admitted_lineup = 0;
    }
}

pred_result pd_residents_spawn(pred_step *step, pred_entity entity, pred_entity spawner)
{
    pred_client *client = step->context;
    (void)spawner;
    /* A selective re-run throws away a step that spawns, and runs it again for everybody. */
    if (step->world == &client->reconciler.selective.part)
        return PRED_OK;
    /* The room passes over an id that is in use, as one from before a rejoin may be. */
    pd_state *before = pd_states_through(&client->states, step->tick - 1);
    if (before->tick < step->tick && pd_table_has(&before->world.roster, entity) &&
        !pd_table_has(&client->reconciler.chosen, entity))
        return PRED_ERROR_EXISTS;
    pd_resident *resident = house(client, entity, step->tick);
    if (!resident)
        return PRED_ERROR_FULL;
    resident->withheld = !resident->predicted;
    resident->predicted_until = client->tick;
    client->view.unswept = true;
    return PRED_OK;
}

static void announce(pred_client *client, pred_entity entity, pred_presence change)
{
    bool enters = change == PRED_PRESENCE_APPEARED || change == PRED_PRESENCE_JOINED;
    pd_resident *resident = house(client, entity, client->tick);
    void *homeless = NULL;
    if (resident) {
        /* A switch of timeline must not show, and a re-run may yet bring back what vanishes. */
        pd_smoothing_hold(client, entity,
                          change >= PRED_PRESENCE_JOINED ? PD_CLOSE_SMOOTHLY : PD_CLOSE_BY_SIZE);
        resident->predicted = enters;
        resident->riding.base = change == PRED_PRESENCE_LEFT ? 0 : resident->riding.base;
        resident->withheld = change == PRED_PRESENCE_VANISHED;
        resident->predicted_until = client->tick;
    }
    if (client->config.hooks.presence)
        client->config.hooks.presence(entity, change, resident ? &resident->pointer : &homeless,
                                      client->config.user);
}

void pd_residents_follow(pred_client *client)
{
    pd_table *present = &client->view.present;
    pd_table *roster = &client->world.roster;
    pd_reconciler *reconciler = &client->reconciler;
    if (roster->lineup && present->lineup == roster->lineup)
        return;
    for (pd_run run = {0}; pd_run_next(present, roster, &run);) {
        for (uint32_t i = 0; run.side == PD_ONLY_A && i < run.count; i++) {
            pred_entity entity = present->ids[run.a + i];
            bool lives_on = reconciler->restoring && !pd_table_has(&reconciler->chosen, entity) &&
                            pd_table_has(&reconciler->restoring->world.roster, entity);
            announce(client, entity, lives_on ? PRED_PRESENCE_LEFT : PRED_PRESENCE_VANISHED);
        }
        for (uint32_t i = 0; run.side == PD_ONLY_B && i < run.count; i++) {
            pred_entity entity = roster->ids[run.b + i];
            const pd_resident *resident = pd_resident_of(client, entity);
            bool joins = reconciler->restoring && !(resident && resident->withheld) &&
                         !pd_table_has(&reconciler->was_chosen, entity);
            announce(client, entity, joins ? PRED_PRESENCE_JOINED : PRED_PRESENCE_APPEARED);
        }
        client->view.unswept |= run.side != PD_IN_BOTH;
    }
    pd_table_assign(present, roster, roster->rows, &client->store.stamps);
}

void pd_residents_reveal(pred_client *client, pd_state *state)
{
    const pd_table *residents = &client->view.residents;
    for (uint32_t row = 0; row < residents->count; row++) {
        pd_resident *resident = pd_table_row(residents, row);
        if (resident->withheld && pd_table_has(&state->world.roster, residents->ids[row]) &&
            !pd_table_has(&client->reconciler.chosen, residents->ids[row])) {
            resident->withheld = false;
            client->view.unswept = true;
        }
    }
}

static void raise_presence(pred_client *client, pred_event_kind kind, pred_entity entity,
                           const pd_resident *resident)
{
    pd_events_push(&client->events,
                   &(pred_event){.kind = kind, .entity = entity, .pointer = resident->pointer});
}

static void set_drawn(pred_client *client, pred_entity entity, pd_resident *resident, bool drawn)
{
    if (drawn != resident->drawn)
        raise_presence(client, drawn ? PRED_EVENT_APPEARED : PRED_EVENT_VANISHED, entity, resident);
    resident->drawn = drawn;
}

void pd_resident_renew(pred_client *client, pred_entity entity, pd_resident *resident,
                       const pd_state *state)
{
    set_drawn(client, entity, resident, false);
    raise_presence(client, PRED_EVENT_FORGOTTEN, entity, resident);
    pd_resident former = *resident;
    pd_lifetime life = former.life;
    bool is_last = life.newest_stamp <= state->stamp;
    life.began_stamp = is_last ? life.newest_stamp : life.ends_stamp;
    life.ends_stamp = is_last ? 0 : life.newest_stamp;
    *resident = newcomer(client, life);
    resident->teleports = former.teleports;
    resident->gone_at = former.gone_at;
    client->reconciler.rechoose = client->view.unswept = true;
}

static void forget(pred_client *client, pred_entity entity, pd_resident *resident)
{
    set_drawn(client, entity, resident, false);
    raise_presence(client, PRED_EVENT_FORGOTTEN, entity, resident);
    pd_table *aliases = &client->states.aliases;
    for (uint32_t row = aliases->count; row-- > 0;)
        if (*(const pred_entity *)pd_table_row(aliases, row) == entity)
            pd_table_drop(aliases, aliases->ids[row]);
}

void pd_residents_sweep(pred_client *client)
{
    pd_view *view = &client->view;
    pd_state *shown = pd_timeline_shown(client);
    pd_state *newest = pd_states_newest(&client->states);
    view->shown_lineup = shown->world.roster.lineup;
    view->unswept = view->replacing = false;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < view->residents.count; row++) {
        pred_entity entity = view->residents.ids[row];
        pd_resident *resident = pd_table_row(&view->residents, row);
        pd_state *source = resident->tuning.flags & PRED_TUNING_UNINTERPOLATED ? newest : shown;
        /* What is predicted is replaced as the state is judged. */
        if (pd_resident_is_replaced(resident, source) && !resident->predicted &&
            !pd_table_has(&client->reconciler.chosen, entity))
            pd_resident_renew(client, entity, resident, source);
        bool begun = resident->life.began_stamp <= source->stamp;
        view->replacing |= resident->life.ends_stamp != 0;
        view->unswept |= resident->life.ends_stamp || !begun;
        set_drawn(client, entity, resident,
                  resident->predicted || (begun && !resident->withheld &&
                                          pd_table_has(&source->world.roster, entity)));
        bool leaving = !resident->predicted && resident->gone_at < INFINITY;
        if (leaving && !resident->drawn && resident->gone_at <= shown->time &&
            resident->predicted_until <= client->reconciler.judged_tick &&
            !pd_table_has(&client->reconciler.chosen, entity)) {
            forget(client, entity, resident);
        } else {
            view->unswept |= leaving;
            pd_table_move_row(&view->residents, kept++, row);
        }
    }
    pd_table_truncate(&view->residents, kept);
}

void pd_residents_forget_all(pred_client *client)
{
    pd_table *residents = &client->view.residents;
    pd_residents_follow(client);
    for (uint32_t row = 0; row < residents->count; row++)
        forget(client, residents->ids[row], pd_table_row(residents, row));
    pd_table_clear(residents);
}

pred_result pd_tuning_check(const pred_tuning *tuning, pred_error *error)
{
    const pd_setting settings[] = {
        {"tuning.flags", tuning->flags, 0, PRED_TUNING_UNPREDICTED | PRED_TUNING_UNINTERPOLATED},
        PD_SETTING(tuning, position_tolerance_m, 0, 1e9),
        PD_SETTING(tuning, jump_distance_m, 0, 1e9),
        PD_SETTING(tuning, jump_travel_s, 0, 1e9),
        PD_SETTING(tuning, slide_min_s, 0, 60),
        PD_SETTING(tuning, slide_max_s, 0, 60),
    };
    return pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
}

static pd_resident *known_resident(pred_client *client, pred_entity entity)
{
    pd_resident *resident = pd_resident_of(client, entity);
    if (!resident)
        pd_error_set(&client->error, PRED_ERROR_NOT_FOUND, "entity %llu is not known",
                     (unsigned long long)entity);
    return resident;
}

pred_result pred_client_tune(pred_client *client, pred_entity entity, const pred_tuning *tuning)
{
    pred_result result = pd_client_enter(client);
    if (result != PRED_OK)
        return result;
    if (!tuning)
        return pd_fail(&client->error, PRED_ERROR_ARGUMENT, "tuning is null");
    if (pd_tuning_check(tuning, &client->error))
        return PRED_ERROR_SETTING;
    pd_resident *resident = known_resident(client, entity);
    if (!resident)
        return PRED_ERROR_NOT_FOUND;
    pd_reconciler *reconciler = &client->reconciler;
    reconciler->rechoose |= tuning->flags != resident->tuning.flags;
    reconciler->tolerance_tuned |= tuning->position_tolerance_m != reconciler->tolerances.position;
    client->view.unswept = true;
    pd_smoothing_hold(client, entity, PD_CLOSE_SMOOTHLY);
    resident->tuning = *tuning;
    pd_smoothing_release(client);
    return pd_client_done(client, (pd_call){PD_CALL_TUNE, .entity = entity, tuning});
}

pred_result pred_client_set_pointer(pred_client *client, pred_entity entity, void *pointer)
{
    if (!client)
        return PRED_ERROR_ARGUMENT;
    pd_resident *resident = known_resident(client, entity);
    if (resident)
        resident->pointer = pointer;
    return resident ? PRED_OK : PRED_ERROR_NOT_FOUND;
}

void *pred_client_pointer(pred_client *client, pred_entity entity)
{
    const pd_resident *resident = client ? pd_resident_of(client, entity) : NULL;
    return resident ? resident->pointer : NULL;
}
