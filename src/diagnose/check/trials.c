#include "diagnose/check/trials.h"

#include "base/error.h"
#include "base/hash.h"
#include "diagnose/check/difference.h"
#include "diagnose/check/runs.h"

typedef struct check_trial {
    pd_variation variation;
    pd_trial_run run; /* Null for a memo's, whose runs are both of a changed tick. */
} check_trial;

static const check_trial plain_trial = {PD_VARY_NOTHING, pd_run_plainly};

static bool outcomes_differ(pd_outcome *first, pd_outcome *second, pd_variation variation,
                            pd_flaw *flaw)
{
    uint32_t stage = first->trace.count - 1;
    /* Every island emits an effect that depends on none of them, and a client hears it once. */
    bool counted = variation != PD_VARY_ISLANDS;
    if (!pd_worlds_differ(&first->world, &second->world, &flaw->finding) &&
        !pd_emissions_differ(&first->emissions, &second->emissions, counted, flaw, &stage))
        return false;
    flaw->in_tick = first->trace.count > 0;
    if (flaw->in_tick)
        flaw->system =
            pd_trace_blame(&first->trace, &second->trace, stage, variation == PD_VARY_UNDESCRIBED);
    return true;
}

/* Runs the tick once more, with the trial's variation or without. */
static bool run_differs(pd_bench *bench, pd_kept_tick *kept, check_trial trial, bool varied,
                        pd_flaw *flaw)
{
    if (!trial.run)
        pd_run_changed(bench, kept, trial.variation, varied, &bench->outcome);
    else if (!(varied ? trial.run : pd_run_plainly)(bench, kept))
        return false;
    return outcomes_differ(trial.run ? &kept->expected : &bench->unmemoized, &bench->outcome,
                           trial.variation, flaw);
}

static bool fails_trial(pd_bench *bench, pd_kept_tick *kept, check_trial trial, pd_flaw *flaw)
{
    if (!run_differs(bench, kept, trial, true, flaw))
        return false;
    flaw->finding.tick = kept->tick;
    flaw->variation = trial.variation;
    /* Hidden state can strike in any run. What was varied is to blame only if it strikes again
     * whenever that is varied, and never otherwise. */
    pd_flaw unused = {0};
    /* The pattern has no period, so that no counter in a system stays in step with it. */
    static const bool pattern[] = {false, true, false, false, true};
    for (uint32_t again = 0; again < PRED_COUNT(pattern); again++)
        if (run_differs(bench, kept, trial, pattern[again], &unused) != pattern[again])
            flaw->variation = PD_VARY_NOTHING;
    return true;
}

static bool fails_memo_trial(pd_bench *bench, pd_kept_tick *kept, pd_variation change,
                             pd_flaw *flaw)
{
    pd_run_changed(bench, kept, change, false, &bench->unmemoized);
    return fails_trial(bench, kept, (check_trial){.variation = change}, flaw);
}

/* Each kind of change has runs of its own, or one that a memo's key notices would hide the rest. */
static bool fails_memo_trials(pd_bench *bench, pd_kept_tick *kept, pd_flaw *flaw)
{
    /* What arguments leave out shows wherever the entity is, so these two can share the ticks. */
    pd_variation left_out = pd_hash(kept->tick, 0) % 2 ? PD_VARY_MEMO_TRAITS : PD_VARY_MEMO_ACTIONS;
    pd_flaw unchanged = *flaw;
    if (!bench->probe.entity || (!fails_memo_trial(bench, kept, PD_VARY_BEYOND_MEMO, flaw) &&
                                 !fails_memo_trial(bench, kept, left_out, flaw)))
        return false;
    /* The change is not to blame if reuse alone does it. */
    if (fails_memo_trial(bench, kept, PD_VARY_MEMO_REUSE, &unchanged))
        *flaw = unchanged;
    return true;
}

static bool fails_any_trial(pd_bench *bench, pd_kept_tick *kept, pd_flaw *flaw)
{
    const check_trial trials[] = {plain_trial,
                                  {PD_VARY_UNDESCRIBED, pd_run_with_junk},
                                  {PD_VARY_UNDESCRIBED, pd_run_with_zeros},
                                  {PD_VARY_BUILD, pd_run_on_second_side},
                                  {PD_VARY_ISLANDS, pd_run_by_islands}};
    for (uint32_t i = 0; i < PRED_COUNT(trials); i++)
        if (fails_trial(bench, kept, trials[i], flaw))
            return true;
    if (fails_memo_trials(bench, kept, flaw))
        return true;
    /* The depth varies, so that no counter in a system stays in step with the runs. */
    for (pred_tick tick = bench->oldest + kept->tick % 2; tick < kept->tick; tick++)
        if (fails_trial(bench, pd_bench_kept(bench, tick), plain_trial, flaw))
            return true;
    return false;
}

static pred_result play_trials(pd_bench *bench, pd_flaw *flaw, pred_error *error)
{
    bool predicts = false;
    while (flaw->finding.ticks_checked < pd_schema_ticks(bench->schema, bench->config->play_s)) {
        pd_kept_tick *kept = pd_bench_advance(bench);
        predicts |= kept->start.roster.count > 0;
        flaw->finding.ticks_checked++;
        if (fails_any_trial(bench, kept, flaw))
            return pd_flaw_report(flaw, bench->schema, error);
        /* Were the room's run first, it would use up what hidden state does only once. */
        pd_bench_step_room(bench, kept);
    }
    return predicts ? PRED_OK
                    : pd_fail(error, PRED_ERROR_NOT_FOUND,
                              "nothing was checked: no entity is owned or marked as predicted");
}

pred_result pd_trials_run(pred_room *room, const pred_check_config *config, pd_flaw *flaw,
                          pred_error *error)
{
    pd_bench bench;
    pred_result result = pd_bench_open(&bench, room, config, error);
    if (result != PRED_OK)
        return result;
    result = play_trials(&bench, flaw, error);
    pd_bench_close(&bench);
    return result;
}
