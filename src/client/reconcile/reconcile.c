#include "base/maths.h"
#include "client/client.h"

#include <stdio.h>

void pd_reconciler_lay_out(pred_client *client, pd_arena *arena, uint32_t predicted,
                           uint32_t record_ticks)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pd_schema *schema = &client->schema;
    const pred_client_config *config = &client->config;
    float position = config->tuning.position_tolerance_m;
    float velocity = config->velocity_tolerance_mps;
    reconciler->tolerances =
        (pd_tolerances){position, velocity < 0 ? position / schema->tick_s : velocity,
                        config->rotation_tolerance_rad, config->number_tolerance};
    reconciler->screens = PD_TAKE(arena, schema->game.trait_count, pd_screen);
    PD_EACH_BIT (trait, schema->predicted) {
        pd_screen screen =
            pd_screen_make(arena, schema->traits[trait].layout, &reconciler->tolerances);
        if (reconciler->screens)
            reconciler->screens[trait] = screen;
    }
    reconciler->differing = PD_TAKE(arena, schema->game.trait_count, pd_row_span);
    reconciler->chosen = pd_table_make(arena, predicted, 0);
    reconciler->was_chosen = pd_table_make(arena, predicted, 0);
    reconciler->ranking = PD_TAKE(arena, schema->game.max_entities, pd_ranked);
    reconciler->mark_capacity = 2 * predicted + 64;
    reconciler->marks = PD_TAKE(arena, reconciler->mark_capacity, pd_pending_mark);
    reconciler->changed = pd_table_make(arena, predicted, 0);
    reconciler->settling = PD_TAKE(arena, predicted, pred_entity);
    reconciler->selects = pd_selective_possible(client);
    reconciler->selective =
        pd_selective_make(arena, &client->store, reconciler->selects ? predicted : 0);
    reconciler->changes = pd_changes_make(arena, schema->game.max_entities);
    reconciler->memos = pd_memos_make(arena, record_ticks, config->max_memos);
}

void pd_reconciler_reset(pred_client *client)
{
    pd_reconciler *reconciler = &client->reconciler;
    pd_table_clear(&reconciler->chosen);
    pd_table_clear(&reconciler->was_chosen);
    pd_memos_clear(&reconciler->memos);
    reconciler->rechoose = true;
    reconciler->demanded = false;
    reconciler->over_cap = reconciler->mark_count = 0;
    reconciler->judged_tick = reconciler->restored_tick = reconciler->snapped_tick = 0;
    reconciler->skipped_tick = reconciler->waits_since = reconciler->drifts_since = 0;
}

void pd_reconciler_demand(pred_client *client, pred_cause cause)
{
    pd_reconciler *reconciler = &client->reconciler;
    /* Refused outranks moved, and moved outranks late input. */
    if (!reconciler->demanded || cause > reconciler->demand_cause)
        reconciler->demand_cause = cause;
    reconciler->demanded = true;
}

int64_t pd_reconciler_slowest(const pred_client *client)
{
    const pd_reconciler *reconciler = &client->reconciler;
    double idle_s = client->now_s - reconciler->second_ends_s;
    if (idle_s >= 0)
        return idle_s < 1 ? reconciler->slowest_ns[0] : 0;
    return PD_MAX(reconciler->slowest_ns[0], reconciler->slowest_ns[1]);
}

static int64_t profile_now(const pred_client *client)
{
    const pred_client_hooks *hooks = &client->config.hooks;
    return hooks->profile_ns ? hooks->profile_ns(client->config.user) : 0;
}

static void profile_rerun(pred_client *client, int64_t took_ns, const pred_correction *work)
{
    pd_reconciler *reconciler = &client->reconciler;
    if (client->now_s >= reconciler->second_ends_s) {
        reconciler->slowest_ns[1] = pd_reconciler_slowest(client);
        reconciler->slowest_ns[0] = 0;
        reconciler->second_ends_s = floor(client->now_s) + 1;
    }
    client->stats.rerun_last_ns = took_ns;
    reconciler->slowest_ns[0] = PD_MAX(reconciler->slowest_ns[0], took_ns);
    double frame_ns = client->frames.median * client->schema.tick_s * 1e9;
    if (frame_ns > 0 && (double)took_ns > frame_ns / 4 &&
        client->now_s >= reconciler->warns_after_s) {
        char text[160];
        (void)snprintf(
            text, sizeof text,
            "re-running %u entities for %u ticks took %.2f ms, over a quarter of a frame",
            work->rerun_entities, work->rerun_ticks, (double)took_ns * 1e-6);
        pd_client_warn(client, PRED_WARNING_SLOW_RERUN, text);
        reconciler->warns_after_s = client->now_s + 1;
    }
}

/* Restores and re-runs as far as that can be done selectively. Returns the tick that the client's
 * world is then at. */
static pred_tick restore(pred_client *client, pd_state *state, pd_record *record,
                         pd_finding *finding)
{
    pred_tick tick = state->tick;
    if (record && !finding->structural && !client->config.host_state_size) {
        /* Only values change, so they go straight into the record. */
        bool selective = pd_selective_begin(client, tick);
        pd_restore(client, &record->world, state, selective ? PD_RESTORE_SEEDS : PD_RESTORE_VALUES);
        if (selective)
            return pd_selective_rerun(client, tick, &finding->first);
        pd_world_copy(&client->world, &record->world);
        pd_residents_follow(client);
        return tick;
    }
    if (record)
        pd_world_copy(&client->world, &record->world);
    if (record && client->config.hooks.load)
        client->config.hooks.load(record->host_state, client->config.user);
    pd_restore(client, &client->world, state,
               record && !finding->structural ? PD_RESTORE_VALUES : PD_RESTORE_ALL);
    pd_smoothing_revise(client, tick);
    pd_client_record(client, tick);
    return tick;
}

static void restore_and_rerun(pred_client *client, pd_state *state, pd_record *record,
                              pd_finding *finding)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pred_client_hooks *hooks = &client->config.hooks;
    void *user = client->config.user;
    pred_tick from = state->tick;
    int64_t began_ns = profile_now(client);
    if (hooks->rerun)
        hooks->rerun(true, from, client->tick, user);
    pd_changes_begin(client, from);
    pd_effects_expect_shifts(client, from);

    pred_tick done = restore(client, state, record, finding);
    pd_effects_orphan(client, done, 0);
    uint32_t entities = pd_client_run(client, done, client->tick, true);

    finding->first.rerun_entities = PD_MAX(finding->first.rerun_entities, entities);
    finding->first.rerun_ticks = (uint32_t)(client->tick - from);
    client->stats.rerun_ticks += client->tick - from;
    reconciler->restored_tick = from;
    reconciler->snapped_tick = reconciler->skipped_tick = 0;
    if (hooks->rerun)
        hooks->rerun(false, from, client->tick, user);
    if (hooks->profile_ns)
        profile_rerun(client, profile_now(client) - began_ns, &finding->first);
}

static void snap(pred_client *client, pd_state *state)
{
    pd_smoothing_hold_all(client);
    pd_restore(client, &client->world, state, PD_RESTORE_ALL);
    for (pred_tick tick = PD_MAX(pd_view_first_drawn(client), state->tick + 1);
         tick <= client->tick; tick++)
        if (tick == client->tick || pd_records_at(&client->records, tick))
            pd_client_record(client, tick);
    client->reconciler.restored_tick = client->reconciler.snapped_tick = client->tick;
    client->stats.snaps++;
    pd_client_raise(client, &(pred_event){.kind = PRED_EVENT_SNAP, .tick = state->tick});
}

static void report_correction(pred_client *client, const pd_finding *finding, pred_update_kind kind)
{
    pred_stats *stats = &client->stats;
    const pred_correction *correction = &finding->first;
    stats->corrections++;
    stats->causes[correction->cause]++;
    if (kind == PRED_UPDATE_MISPREDICTED) {
        stats->mispredictions++;
        stats->error_last_m = correction->error_m;
        stats->error_sum_m += correction->error_m;
        stats->error_max_m = PD_MAX(stats->error_max_m, correction->error_m);
    }
    pd_client_raise(client, &(pred_event){.kind = PRED_EVENT_CORRECTION,
                                          .tick = correction->tick,
                                          .entity = correction->entity,
                                          .detail = kind,
                                          .correction = *correction});
}

/* Keeps track of differences within tolerance. True once they have lasted long enough to mend. */
static bool follow_drift(pred_client *client, pd_record *record, pd_state *state,
                         const pd_finding *finding)
{
    pd_reconciler *reconciler = &client->reconciler;
    bool begins = !reconciler->drifts_since;
    if (!finding->close) {
        reconciler->drifts_since = 0;
        return false;
    }
    if (begins)
        reconciler->drifts_since = state->tick + 1;
    if (begins || reconciler->drift_cause == PRED_CAUSE_UNEXPLAINED)
        reconciler->drift_cause = pd_explain(client, record, state, finding, begins);
    /* In sequence mode a resting player's ticks may stand still, so there is no time to wait. */
    bool stands =
        !begins && state->tick == reconciler->judged_tick && pd_client_in_sequence(client);
    return stands || state->tick + 1 >= reconciler->drifts_since + client->spans.drift;
}

/* Takes out of the predicted world each entity whose id names another in this state. The newcomer
 * then joins the set as any other does. */
static void retire_replaced(pred_client *client, pd_state *state)
{
    pd_reconciler *reconciler = &client->reconciler;
    const pd_table *residents = &client->view.residents;
    for (uint32_t row = 0; row < residents->count; row++) {
        pred_entity entity = residents->ids[row];
        pd_resident *resident = pd_table_row(residents, row);
        if (!pd_resident_is_replaced(resident, state) || !pd_state_is_fresh(state, entity) ||
            !(resident->predicted || pd_table_has(&reconciler->chosen, entity)))
            continue;
        pd_table_drop(&reconciler->was_chosen, entity);
        pd_world_remove(&client->world, entity, PRED_WHOLE_ENTITY);
        for (pred_tick tick = client->records.first; tick < client->records.end; tick++)
            if (pd_records_at(&client->records, tick))
                pd_world_remove(&pd_records_at(&client->records, tick)->world, entity,
                                PRED_WHOLE_ENTITY);
        pd_residents_follow(client);
        pd_resident_renew(client, entity, resident, state);
    }
}

/* Judges a state and does what that calls for. */
static pred_update_kind settle_with(pred_client *client, pd_state *state)
{
    pd_reconciler *reconciler = &client->reconciler;
    bool in_history = state->tick + client->spans.history >= client->inputs.newest;
    bool can_rerun = in_history && client->tick - state->tick <= client->spans.max_rerun;
    bool outdated = state->tick < reconciler->snapped_tick;
    pd_record *record = in_history ? pd_records_at(&client->records, state->tick) : NULL;
    pd_finding finding = {
        .first = {.tick = state->tick, .trait = PRED_WHOLE_ENTITY, .field = PRED_NO_FIELD}};
    pd_choose(client, state);
    if (client->view.replacing)
        retire_replaced(client, state);
    bool set_changed = !pd_table_same_ids(&reconciler->chosen, &reconciler->was_chosen);
    bool idle = !reconciler->chosen.count && !client->world.roster.count &&
                !(record && record->world.roster.count);
    /* After a snap, prediction runs on by itself until its own records come up. */
    if (idle || (outdated && in_history && !can_rerun && !set_changed)) {
        reconciler->demanded &= !idle;
        return PRED_UPDATE_UNPREDICTED;
    }
    if (outdated)
        record = NULL;
    if (record)
        pd_judge(client, &record->world, state, &finding);

    bool wrong = finding.mispredicted || (reconciler->demanded && reconciler->was_chosen.count);
    bool corrects = wrong || finding.deliberate;
    pred_update_kind kind = wrong                 ? PRED_UPDATE_MISPREDICTED
                            : corrects || !record ? PRED_UPDATE_UNPREDICTED
                                                  : PRED_UPDATE_SUPPRESSED;
    bool drifted = !corrects && follow_drift(client, record, state, &finding);
    bool rebases = !record || finding.structural || drifted;
    bool refreshes = client->relays.revised || client->config.flags & PRED_CLIENT_REBASE;
    if (corrects)
        finding.first.cause = pd_explain(client, record, state, &finding, true);
    if (client->view.effects.count)
        pd_effects_judge(client, state->tick, wrong || !record);
    client->stats.suppressed += kind == PRED_UPDATE_SUPPRESSED;
    if (!corrects && !rebases && !(refreshes && can_rerun))
        return kind;

    /* The first state of all is re-run however deep, since nothing has been predicted yet. */
    if (can_rerun || (in_history && !reconciler->was_chosen.count)) {
        restore_and_rerun(client, state, record, &finding);
        client->stats.rebases += !corrects;
        if (corrects)
            report_correction(client, &finding, kind);
    } else {
        snap(client, state);
    }
    reconciler->demanded = client->relays.revised = false;
    reconciler->drifts_since = 0;
    return kind;
}

/* Old states serve what is not predicted. With nothing of that kind, a few stay in the cache. */
static void release_states(pred_client *client, const pd_state *judged)
{
    pd_states *states = &client->states;
    if (client->reconciler.chosen.count != judged->world.roster.count ||
        client->step.outside_reads & client->schema.streamed)
        return;
    uint32_t *shown = &client->view.timeline.shown;
    while (*shown > 0 && states->count > 2 && states->kept[0] != judged &&
           states->kept[0]->world.roster.version == judged->world.roster.version) {
        pd_states_release(states, 1);
        --*shown;
    }
}

void pd_reconcile(pred_client *client)
{
    pd_reconciler *reconciler = &client->reconciler;
    pd_state *state = pd_state_to_judge(client);
    if (state) {
        reconciler->judged_serial = state->serial;
        pred_update_kind kind = settle_with(client, state);
        reconciler->judged_tick = state->tick;
        pd_table_copy(&reconciler->was_chosen, &reconciler->chosen, &client->store.stamps);
        if (reconciler->mark_count)
            pd_retire_marks(client, state);
        pd_commands_release(&client->commands, state->tick);
        pd_records_release(&client->records, PD_MIN(state->tick, pd_view_first_drawn(client)));
        release_states(client, state);
        if (client->events.mask >> PRED_EVENT_JUDGED & 1)
            pd_client_raise(
                client,
                &(pred_event){.kind = PRED_EVENT_JUDGED, .tick = state->tick, .detail = kind});
    }
    if (client->view.held.count)
        pd_smoothing_release(client);
}
