#include "diagnose/check/difference.h"

#include "base/error.h"
#include "world/compare.h"
#include "world/diff.h"
#include "world/field.h"

#include <stdio.h>

/* Either row may be null. `layout` is null for the roster. */
static bool rows_differ(const pred_layout *layout, const void *first, const void *second,
                        pred_check_finding *finding)
{
    if (!layout || !first || !second) {
        finding->field = PRED_NO_FIELD;
        finding->element = 0;
        finding->first = pd_presence_value(first, finding->trait);
        finding->second = pd_presence_value(second, finding->trait);
        return true;
    }
    pd_difference difference = pd_compare_row(layout, NULL, first, second);
    if (difference.likeness != PD_APART)
        return false;
    finding->field = difference.field;
    finding->element = difference.element;
    finding->first = pd_field_value(&layout->fields[difference.field], first, difference.element);
    finding->second = pd_field_value(&layout->fields[difference.field], second, difference.element);
    return true;
}

static bool tables_differ(const pred_layout *layout, const pd_table *first, const pd_table *second,
                          pred_check_finding *finding)
{
    /* A slice has no stamps. Those of two rooms have nothing to do with each other. */
    const pd_table unstamped = pd_table_slice(first, 0, first->count);
    PD_EACH_DIFF (diff, &unstamped, second, PD_ANY_DIFFERENCE) {
        finding->entity = diff.entity;
        if (rows_differ(layout, diff.a, diff.b, finding))
            return true;
    }
    return false;
}

bool pd_worlds_differ(pd_world *first, pd_world *second, pred_check_finding *finding)
{
    pred_check_finding found = *finding;
    found.trait = PRED_WHOLE_ENTITY;
    bool differ = tables_differ(NULL, &first->roster, &second->roster, &found);
    PD_EACH_BIT (trait, first->traits) {
        if (differ)
            break;
        found.trait = trait;
        differ = tables_differ(first->store->schema->traits[trait].layout, &first->tables[trait],
                               &second->tables[trait], &found);
    }
    if (differ)
        *finding = found;
    return differ;
}

pred_result pd_finding_explain(const pd_schema *schema, const pred_check_finding *finding,
                               pred_error *error)
{
    static const char *const advice[] = {
        [PRED_FAULT_BUILD] = "differs between two builds of the world",
        [PRED_FAULT_RERUN] = "differs in a re-run, so it depends on something outside the traits",
        [PRED_FAULT_UNDESCRIBED] = "depends on a member that is missing from a field table",
        [PRED_FAULT_REACH] = "depends on an entity that is further away than reach_m",
    };
    char first[PRED_VALUE_TEXT_SIZE];
    char second[PRED_VALUE_TEXT_SIZE];
    char name[96] = "the existence or role";
    const pred_layout *layout =
        finding->trait == PRED_WHOLE_ENTITY ? NULL : schema->traits[finding->trait].layout;
    const pred_field *field =
        layout && finding->field != PRED_NO_FIELD ? &layout->fields[finding->field] : NULL;
    if (field)
        (void)snprintf(name, sizeof name, finding->element ? "%s.%s[%u]" : "%s.%s", layout->name,
                       field->name, finding->element);
    else if (layout)
        (void)snprintf(name, sizeof name, "%s", layout->name);
    return pd_fail(error, PRED_ERROR_DESCRIPTION, "tick %llu: %s of entity %llu %s: %s, then %s",
                   (unsigned long long)finding->tick, name, (unsigned long long)finding->entity,
                   advice[finding->fault], pred_value_text(&finding->first, first),
                   pred_value_text(&finding->second, second));
}
