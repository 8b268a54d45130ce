#include "diagnose/check/flaw.h"

#include "base/error.h"
#include "world/step.h"

#include <stdio.h>

enum { FLAW_PHRASE_SIZE = 96 };

static const struct {
    pred_fault fault;
    const char *advice;
} flaw_meanings[] = {
    [PD_VARY_NOTHING] = {PRED_FAULT_RERUN,
                         "differs in a re-run, so it depends on something outside the traits"},
    [PD_VARY_BUILD] = {PRED_FAULT_BUILD, "differs between two builds of the world"},
    [PD_VARY_UNDESCRIBED] = {PRED_FAULT_UNDESCRIBED,
                             "depends on a member that is missing from a field table"},
    [PD_VARY_ISLANDS] = {PRED_FAULT_REACH,
                         "depends on an entity that is further away than reach_m"},
    [PD_VARY_MEMO_REUSE] = {PRED_FAULT_MEMO, "comes of a memo that does more than fill its result"},
    [PD_VARY_BEYOND_MEMO] =
        {PRED_FAULT_MEMO, "comes of a memo that depends on an entity outside the memo's reach_m"},
    [PD_VARY_MEMO_TRAITS] = {PRED_FAULT_MEMO,
                             "comes of a memo whose arguments leave out a trait of its entity"},
    [PD_VARY_MEMO_ACTIONS] = {PRED_FAULT_MEMO,
                              "comes of a memo whose arguments leave out input or a command"},
};

static void name_what_differs(const pd_flaw *flaw, const pd_schema *schema,
                              char name[FLAW_PHRASE_SIZE])
{
    const pred_check_finding *finding = &flaw->finding;
    const pred_effect *effect = &flaw->effect;
    const pred_layout *layout =
        finding->trait == PRED_WHOLE_ENTITY ? NULL : schema->traits[finding->trait].layout;
    if (flaw->in_effect)
        (void)snprintf(name, FLAW_PHRASE_SIZE,
                       effect->command ? "the count of effect %u (key %u, command %u)"
                                       : "the count of effect %u (key %u)",
                       effect->type, effect->key, effect->command);
    else if (layout && finding->field != PRED_NO_FIELD)
        (void)snprintf(name, FLAW_PHRASE_SIZE, finding->element ? "%s.%s[%u]" : "%s.%s",
                       layout->name, layout->fields[finding->field].name, finding->element);
    else
        (void)snprintf(name, FLAW_PHRASE_SIZE, "%s",
                       layout ? layout->name : "the existence or role");
}

static void name_culprit(const pd_flaw *flaw, const pred_game *game, char name[FLAW_PHRASE_SIZE])
{
    if (flaw->system == PD_MOVE) {
        (void)snprintf(name, FLAW_PHRASE_SIZE, "; it starts in the game's move");
        return;
    }
    const char *given = game->systems[flaw->system].name;
    (void)snprintf(name, FLAW_PHRASE_SIZE, "; it starts in system %u (%s)", flaw->system,
                   given ? given : "unnamed");
}

pred_result pd_flaw_report(pd_flaw *flaw, const pd_schema *schema, pred_error *error)
{
    pred_check_finding *finding = &flaw->finding;
    finding->fault = flaw->in_effect ? PRED_FAULT_EFFECT : flaw_meanings[flaw->variation].fault;
    finding->effect_type = flaw->effect.type;
    if (flaw->in_tick && flaw->system != PD_MOVE)
        finding->system = flaw->system;

    char name[FLAW_PHRASE_SIZE];
    char culprit[FLAW_PHRASE_SIZE] = "";
    char first[PRED_VALUE_TEXT_SIZE];
    char second[PRED_VALUE_TEXT_SIZE];
    name_what_differs(flaw, schema, name);
    if (flaw->in_tick)
        name_culprit(flaw, &schema->game, culprit);
    pred_error line;
    pd_error_set(&line, PRED_ERROR_DESCRIPTION, "tick %llu: %s of entity %llu %s: %s, then %s",
                 (unsigned long long)finding->tick, name, (unsigned long long)finding->entity,
                 flaw_meanings[flaw->variation].advice, pred_value_text(&finding->first, first),
                 pred_value_text(&finding->second, second));
    /* A line that is too long loses its values rather than its system. */
    int kept = (int)(sizeof line.message - 1 - strlen(culprit));
    return pd_fail(error, PRED_ERROR_DESCRIPTION, "%.*s%s", kept, line.message, culprit);
}
