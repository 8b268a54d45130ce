#include "diagnose/check/difference.h"

#include "world/compare.h"
#include "world/diff.h"
#include "world/field.h"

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
