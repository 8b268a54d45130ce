#include "client/reconcile/reconcile.h"

#include "client/entities/presence.h"
#include "client/reconcile/cause.h"
#include "client/reconcile/decide.h"

/* One state, on its way through. */
typedef struct judged_state {
    pd_picture actual; /* With no state, the record itself is re-run from. */
    pd_record *record; /* Null if there is none to compare it with. */
    pd_finding finding;
    pred_update_kind kind;
} judged_state;

void pd_reconciler_lay_out(pd_reconciler *reconciler, pd_arena *arena, pd_predictor *predictor)
{
    pd_ledger *ledger = predictor->ledger;
    const pd_schema *schema = &ledger->schema;
    reconciler->ledger = ledger;
    reconciler->predictor = predictor;
    /* Choosing and explaining also ask where things are. */
    reconciler->readiness.easel =
        pd_easel_borrow(&ledger->states, (schema->predicted | schema->placed) & ~schema->local);
    pd_judge_lay_out(&reconciler->judge, arena, predictor);
    pd_restorer_lay_out(&reconciler->restorer, arena, predictor);
    pd_selective_lay_out(&reconciler->selective, arena, predictor);
}

void pd_reconciler_reset(pd_reconciler *reconciler)
{
    pd_map_clear(&reconciler->judge.rulings);
    reconciler->judge.marks.count = 0;
    reconciler->readiness.waits_since = reconciler->drifts_since = 0;
}

void pd_reconciler_demand(pd_reconciler *reconciler, pred_cause cause)
{
    pd_progress *progress = &reconciler->ledger->progress;
    /* A refusal explains more than a move, and either more than late input. */
    if (!progress->demanded || progress->demand == PRED_CAUSE_LATE_INPUT ||
        cause == PRED_CAUSE_COMMAND_REFUSED)
        progress->demand = cause;
    progress->demanded = true;
}

void pd_reconciler_answer(pd_reconciler *reconciler, pred_verdict verdict)
{
    pd_ledger *ledger = reconciler->ledger;
    const pd_kept_command *kept = pd_commands_answer(&ledger->commands, &verdict);
    if (!kept)
        return;
    pd_entities_raise(reconciler->predictor->entities, &(pred_event){.kind = PRED_EVENT_VERDICT,
                                                                     .tick = verdict.tick,
                                                                     .entity = kept->command.entity,
                                                                     .verdict = verdict});
    /* A re-run from its tick or later has already left it out. */
    bool undone = kept->command.tick <= ledger->progress.restored;
    bool foreseen = kept->refused_here && verdict.reason >= PRED_REASON_GAME &&
                    verdict.tick == kept->command.tick;
    if (verdict.outcome == PRED_MOVED)
        pd_reconciler_demand(reconciler, PRED_CAUSE_COMMAND_MOVED);
    else if (verdict.outcome == PRED_REFUSED && !undone && !foreseen)
        pd_reconciler_demand(reconciler, PRED_CAUSE_COMMAND_REFUSED);
}

void pd_reconciler_skip(pd_reconciler *reconciler, pred_tick tick)
{
    pd_predictor *predictor = reconciler->predictor;
    predictor->tick = PD_MAX(predictor->tick, tick);
    reconciler->ledger->progress.skipped = predictor->tick;
    pd_predictor_record(predictor, predictor->tick);
}

/* --- Taking the room's values --- */

/* Gives the predicted world the state's values, and with no `differing` its structure too. */
static void restore_world(pd_reconciler *reconciler, const pd_picture *actual,
                          const pd_row_span *differing)
{
    pd_predictor *predictor = reconciler->predictor;
    const pd_handover handover = {&predictor->choice.chosen, &predictor->choice.was_chosen,
                                  &actual->world->roster};
    if (!differing)
        pd_restore_structure(&reconciler->restorer, actual);
    pd_presence_follow(predictor->entities, &predictor->world.roster, predictor->tick, &handover);
    pd_restore_list(&reconciler->restorer, &predictor->world, actual, differing);
    pd_restore_write(&reconciler->restorer, &predictor->world, actual->state->tick);
}

/* Where only values change, they go straight into the record, and a selective re-run can follow. */
static pred_tick restore_record(pd_reconciler *reconciler, judged_state *it)
{
    pd_restorer *restorer = &reconciler->restorer;
    pred_tick tick = it->actual.state->tick;
    pd_restore_list(restorer, &it->record->world, &it->actual, reconciler->judge.differing);
    bool selects =
        !reconciler->ledger->progress.outdated &&
        it->record != &reconciler->ledger->records.anchor &&
        pd_selective_begin(&reconciler->selective, tick, restorer->entities, restorer->count);
    for (uint32_t i = 0; tick >= reconciler->ledger->records.drawn && i < restorer->count; i++)
        pd_records_amend(&reconciler->ledger->records, tick, restorer->entities[i]);
    pd_restore_write(restorer, &it->record->world, tick);
    pd_records_anchor(&reconciler->ledger->records, tick, &it->record->world);
    if (selects)
        return pd_selective_rerun(&reconciler->selective, tick, &it->finding.first);
    pd_predictor_go_back(reconciler->predictor, &it->record->world);
    return tick;
}

/* Returns the tick that the predicted world is then at: a selective re-run takes it further. */
static pred_tick restore(pd_reconciler *reconciler, judged_state *it)
{
    const pred_client_config *config = &reconciler->ledger->config;
    bool values_only = it->record && !it->finding.structural;
    if (!it->actual.state) {
        pd_predictor_go_back(reconciler->predictor, &it->record->world);
        if (config->hooks.load)
            config->hooks.load(it->record->host_state, config->user);
        return it->record->tick;
    }
    if (values_only && !config->host_state_size)
        return restore_record(reconciler, it);
    if (it->record)
        pd_world_copy(&reconciler->predictor->world, &it->record->world);
    if (it->record && config->hooks.load)
        config->hooks.load(it->record->host_state, config->user);
    restore_world(reconciler, &it->actual, values_only ? reconciler->judge.differing : NULL);
    pd_predictor_record(reconciler->predictor, it->actual.state->tick);
    pd_records_anchor(&reconciler->ledger->records, it->actual.state->tick,
                      &reconciler->predictor->world);
    return it->actual.state->tick;
}

static void restore_and_rerun(pd_reconciler *reconciler, judged_state *it, double now_s,
                              double frame_s)
{
    pd_ledger *ledger = reconciler->ledger;
    pd_predictor *predictor = reconciler->predictor;
    const pred_client_hooks *hooks = &ledger->config.hooks;
    void *user = ledger->config.user;
    pred_correction *work = &it->finding.first;
    pred_tick from = it->actual.state ? it->actual.state->tick : it->record->tick;
    int64_t began_ns = hooks->profile_ns ? hooks->profile_ns(user) : 0;
    if (hooks->rerun)
        hooks->rerun(true, from, predictor->tick, user);
    pd_changes_begin(&predictor->changes, pd_records_at(&ledger->records, from + 1));
    pd_effects_expect_shifts(predictor->effects, from);
    if (ledger->progress.outdated)
        pd_memos_clear(&predictor->memos);

    pred_tick done = restore(reconciler, it);
    pd_effects_orphan(predictor->effects, done, 0);
    uint32_t entities = pd_predictor_rerun(predictor, done);

    work->rerun_entities = PD_MAX(work->rerun_entities, entities);
    work->rerun_ticks = (uint32_t)(predictor->tick - from);
    ledger->stats.rerun_ticks += work->rerun_ticks;
    ledger->progress.restored = from;
    ledger->progress.snapped = ledger->progress.skipped = 0;
    ledger->progress.outdated = ledger->relays.revised = false;
    if (hooks->rerun)
        hooks->rerun(false, from, predictor->tick, user);
    if (hooks->profile_ns)
        pd_profile_rerun(&reconciler->profile, ledger, began_ns, work, now_s, frame_s);
}

/* Takes a state that is too old to re-run from as the present. */
static void snap(pd_reconciler *reconciler, const pd_picture *actual)
{
    pd_ledger *ledger = reconciler->ledger;
    pd_predictor *predictor = reconciler->predictor;
    restore_world(reconciler, actual, NULL);
    for (pred_tick tick = PD_MAX(ledger->records.drawn, actual->state->tick + 1);
         tick <= predictor->tick; tick++)
        if (tick == predictor->tick || pd_records_at(&ledger->records, tick))
            pd_predictor_record(predictor, tick);
    ledger->progress.restored = ledger->progress.snapped = predictor->tick;
    pd_records_anchor(&ledger->records, predictor->tick, &predictor->world);
    ledger->stats.snaps++;
    pd_events_raise(&ledger->events,
                    &(pred_event){.kind = PRED_EVENT_SNAP, .tick = actual->state->tick});
}

static void report_correction(pd_reconciler *reconciler, const judged_state *it)
{
    pred_stats *stats = &reconciler->ledger->stats;
    const pred_correction *correction = &it->finding.first;
    stats->corrections++;
    stats->causes[correction->cause]++;
    if (it->kind == PRED_UPDATE_MISPREDICTED) {
        stats->mispredictions++;
        stats->error_last_m = it->finding.mispredicted ? correction->error_m : 0;
        stats->error_sum_m += stats->error_last_m;
        stats->error_max_m = PD_MAX(stats->error_max_m, stats->error_last_m);
    }
    pd_entities_raise(reconciler->predictor->entities, &(pred_event){.kind = PRED_EVENT_CORRECTION,
                                                                     .tick = correction->tick,
                                                                     .entity = correction->entity,
                                                                     .detail = it->kind,
                                                                     .correction = *correction});
}

/* --- Weighing a state --- */

static pred_cause explain(pd_reconciler *reconciler, judged_state *it)
{
    pred_cause cause =
        pd_cause_told(reconciler->ledger, it->record, it->actual.state, &it->finding);
    /* An error that grew out of tolerance has the cause that it began with. */
    if (cause == PRED_CAUSE_UNEXPLAINED && reconciler->drifts_since && it->finding.mispredicted)
        cause = reconciler->drift_cause;
    if (cause == PRED_CAUSE_UNEXPLAINED)
        cause = pd_cause_inferred(reconciler->predictor, it->record, &it->actual, &it->finding);
    return cause;
}

static void explain_rebase(const pd_reconciler *reconciler)
{
    pd_ledger *ledger = reconciler->ledger;
    if (ledger->relays.revised)
        ledger->progress.rerun_cause = PRED_CAUSE_PEER_INPUT;
    else if (ledger->progress.outdated)
        ledger->progress.rerun_cause = PRED_CAUSE_CONTACT;
    else if (reconciler->drifts_since)
        ledger->progress.rerun_cause = reconciler->drift_cause;
}

/* Keeps track of differences within tolerance. True once they have lasted long enough to mend. */
static bool follow_drift(pd_reconciler *reconciler, judged_state *it)
{
    const pd_ledger *ledger = reconciler->ledger;
    const pd_state *state = it->actual.state;
    bool begins = !reconciler->drifts_since;
    if (!it->finding.close) {
        reconciler->drifts_since = 0;
        return false;
    }
    if (begins) {
        reconciler->drifts_since = state->tick + 1;
        reconciler->drift_cause = explain(reconciler, it);
    } else if (reconciler->drift_cause == PRED_CAUSE_UNEXPLAINED) {
        reconciler->drift_cause = pd_cause_told(ledger, it->record, state, &it->finding);
    }
    /* In sequence mode a resting player's ticks may stand still, so there is no time to wait. */
    bool stands =
        !begins && state->tick == ledger->progress.judged && pd_ledger_in_sequence(ledger);
    return stands ||
           pd_ledger_gap(ledger, state->tick, reconciler->drifts_since - 1) >= ledger->spans.drift;
}

static pred_update_kind kind_of(const pd_reconciler *reconciler, const judged_state *it)
{
    bool demanded =
        reconciler->ledger->progress.demanded && reconciler->predictor->choice.was_chosen.count;
    if (it->finding.mispredicted || demanded)
        return PRED_UPDATE_MISPREDICTED;
    return it->record && !it->finding.deliberate ? PRED_UPDATE_SUPPRESSED : PRED_UPDATE_UNPREDICTED;
}

static pd_need need_of(pd_reconciler *reconciler, judged_state *it)
{
    const pd_ledger *ledger = reconciler->ledger;
    if (it->kind == PRED_UPDATE_MISPREDICTED || it->finding.deliberate)
        return PD_NEEDS_CORRECTION;
    if (follow_drift(reconciler, it) || !it->record || it->finding.structural ||
        it->finding.overruled)
        return PD_NEEDS_REBASE;
    bool refreshes = ledger->relays.revised || ledger->progress.outdated ||
                     ledger->config.flags & PRED_CLIENT_REBASE;
    return refreshes ? PD_NEEDS_REFRESH : PD_NEEDS_NOTHING;
}

static pd_depth depth_of(const pd_reconciler *reconciler, pred_tick tick)
{
    const pd_ledger *ledger = reconciler->ledger;
    /* In sequence mode the host may have gone on sending, so all that is still kept counts. */
    uint32_t kept =
        pd_ledger_in_sequence(ledger) ? ledger->inputs.ring_size - 1 : ledger->spans.history;
    if (tick + kept < ledger->inputs.newest)
        return PD_PAST_HISTORY;
    bool within =
        pd_ledger_gap(ledger, reconciler->predictor->tick, tick) <= ledger->spans.max_rerun;
    return within ? PD_WITHIN_LIMIT : PD_PAST_LIMIT;
}

/* Takes out of the predicted world each entity whose id names another in this state. The newcomer
 * then joins the set as any other does. */
static void retire_replaced(pd_predictor *predictor, const pd_picture *actual)
{
    pd_entities *entities = predictor->entities;
    for (uint32_t i = 0; i < entities->unsettled_count; i++) {
        pd_known *known = pd_entities_unsettled(entities, i);
        pred_entity entity = pd_entities_id(entities, known);
        if (!pd_known_is_replaced(known, actual->state) || !pd_picture_is_fresh(actual, entity) ||
            !(known->predicted || pd_table_has(&predictor->choice.chosen, entity)))
            continue;
        pd_table_drop(&predictor->choice.was_chosen, entity);
        pd_world_remove(&predictor->world, entity, PRED_WHOLE_ENTITY);
        pd_records_remove(&predictor->ledger->records, entity);
        pd_presence_follow(entities, &predictor->world.roster, predictor->tick, NULL);
        pd_presence_renew(entities, entity, known, actual->state);
    }
}

/* Judges a state, and says what that calls for. */
static pd_decision weigh(pd_reconciler *reconciler, judged_state *it)
{
    pd_ledger *ledger = reconciler->ledger;
    pd_predictor *predictor = reconciler->predictor;
    const pd_choice *choice = &predictor->choice;
    pred_tick tick = it->actual.state->tick;
    pd_depth depth = depth_of(reconciler, tick);
    pd_record *record = depth == PD_PAST_HISTORY ? NULL : pd_predictor_recall(predictor, tick);
    bool idle = !choice->chosen.count && !predictor->world.roster.count &&
                !(record && record->world.roster.count);
    it->record = idle || tick < ledger->progress.snapped ? NULL : record;
    pd_judge_state(&reconciler->judge, it->record ? &record->world : NULL, &it->actual,
                   &it->finding);
    it->kind = PRED_UPDATE_UNPREDICTED;
    if (idle) {
        ledger->progress.demanded = ledger->progress.outdated = false;
        return PD_DO_NOTHING;
    }
    /* After a snap, prediction runs on by itself until its own records come up. */
    if (tick < ledger->progress.snapped && depth == PD_PAST_LIMIT &&
        pd_table_same_ids(&choice->chosen, &choice->was_chosen))
        return PD_DO_NOTHING;

    it->kind = kind_of(reconciler, it);
    pd_need need = need_of(reconciler, it);
    if (need != PD_NEEDS_NOTHING && !it->finding.first.entity)
        it->finding.first =
            (pred_correction){tick, .trait = PRED_WHOLE_ENTITY, .field = PRED_NO_FIELD};
    if (need == PD_NEEDS_CORRECTION)
        ledger->progress.rerun_cause = it->finding.first.cause = explain(reconciler, it);
    else
        explain_rebase(reconciler);
    if (predictor->effects->count)
        pd_effects_judge(predictor->effects, tick,
                         it->kind == PRED_UPDATE_MISPREDICTED || !it->record);
    if (it->kind == PRED_UPDATE_SUPPRESSED)
        ledger->stats.suppressed++;
    return pd_decide(need, depth, !choice->was_chosen.count);
}

/* Lets go of what only this state or an earlier one could need. */
static void move_past(pd_reconciler *reconciler, const pd_picture *actual)
{
    pd_ledger *ledger = reconciler->ledger;
    pd_choice *choice = &reconciler->predictor->choice;
    pred_tick tick = actual->state->tick;
    ledger->progress.judged_serial = actual->state->serial;
    ledger->progress.judged = tick;
    pd_table_copy(&choice->was_chosen, &choice->chosen, &ledger->store.stamper);
    if (reconciler->judge.marks.count)
        pd_marks_retire(&reconciler->judge.marks, actual, &choice->chosen);
    pd_commands_release(&ledger->commands, tick);
    pd_records_release(&ledger->records, PD_MIN(tick, ledger->records.drawn));
}

/* The world has changed and no state has come, so the last one is gone on from again. */
static bool refresh_records(pd_reconciler *reconciler, double now_s, double frame_s)
{
    pd_ledger *ledger = reconciler->ledger;
    pred_tick tick = ledger->progress.judged;
    judged_state it = {.record = pd_predictor_recall(reconciler->predictor, tick),
                       .finding.first.tick = tick};
    if (!it.record || !ledger->progress.judged_serial || tick < ledger->progress.snapped ||
        !it.record->world.roster.count || depth_of(reconciler, tick) != PD_WITHIN_LIMIT)
        return false;
    pd_judge_forget_marks(&reconciler->judge);
    explain_rebase(reconciler);
    restore_and_rerun(reconciler, &it, now_s, frame_s);
    ledger->stats.rebases++;
    return true;
}

bool pd_reconcile(pd_reconciler *reconciler, double now_s, double frame_s)
{
    pd_ledger *ledger = reconciler->ledger;
    pd_predictor *predictor = reconciler->predictor;
    judged_state it;
    if (!pd_ready_state(&reconciler->readiness, predictor, &it.actual))
        return ledger->progress.outdated && refresh_records(reconciler, now_s, frame_s);
    pd_choice_update(&predictor->choice, &it.actual, predictor->tick);
    if (ledger->schema.carried && it.actual.world != &ledger->states.world) {
        pd_bases_bring_forward(&predictor->bases, &it.actual, &predictor->choice.chosen);
        reconciler->readiness.easel.number = 0; /* It no longer shows that state as it was. */
    }
    if (predictor->entities->replacing)
        retire_replaced(predictor, &it.actual);

    pd_decision decision = weigh(reconciler, &it);
    if (decision == PD_DO_NOTHING && it.record)
        pd_records_anchor(&ledger->records, it.record->tick, &it.record->world);
    else if (decision == PD_SNAP)
        snap(reconciler, &it.actual);
    else if (decision != PD_DO_NOTHING)
        restore_and_rerun(reconciler, &it, now_s, frame_s);
    if (decision == PD_CORRECT)
        report_correction(reconciler, &it);
    else if (decision == PD_REBASE)
        ledger->stats.rebases++;
    if (decision != PD_DO_NOTHING) {
        ledger->progress.demanded = ledger->relays.revised = false;
        reconciler->drifts_since = 0;
    }

    move_past(reconciler, &it.actual);
    if (ledger->events.mask >> PRED_EVENT_JUDGED & 1)
        pd_events_raise(&ledger->events, &(pred_event){.kind = PRED_EVENT_JUDGED,
                                                       .tick = it.actual.state->tick,
                                                       .detail = it.kind});
    return decision != PD_DO_NOTHING;
}
