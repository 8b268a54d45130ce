#include "client/reconcile/judge.h"

typedef struct comparison {
    pd_judge *judge;
    pd_ledger *ledger;
    pd_choice *choice;
    pd_world *recorded;
    const pd_picture *actual;
    pd_finding *finding;
} comparison;

typedef enum blame { MISPREDICTED, DELIBERATE } blame;

void pd_judge_lay_out(pd_judge *judge, pd_arena *arena, pd_predictor *predictor)
{
    const pd_schema *schema = &predictor->ledger->schema;
    const pred_client_config *config = &predictor->ledger->config;
    uint32_t predicted = pd_ledger_most_predicted(predictor->ledger);
    float position = config->tuning.position_tolerance_m * schema->game.units_per_m;
    float velocity = config->velocity_tolerance_mps * schema->game.units_per_m;
    judge->predictor = predictor;
    judge->tolerances =
        (pd_tolerances){position, velocity < 0 ? position / schema->tick_s : velocity,
                        config->rotation_tolerance_rad, config->number_tolerance};
    judge->screens = PD_TAKE(arena, schema->game.trait_count, pd_screen);
    PD_EACH_BIT (trait, schema->predicted) {
        pd_screen screen = pd_screen_make(arena, schema->traits[trait].layout, &judge->tolerances);
        if (judge->screens)
            judge->screens[trait] = screen;
    }
    judge->marks = pd_marks_make(arena, predicted);
    /* For those of the record and those of the state. */
    judge->rulings = pd_map_make(arena, 2 * predicted, sizeof(pd_ruling));
    judge->differing = PD_TAKE(arena, schema->game.trait_count, pd_row_span);
}

static bool is_judged(const comparison *it, pred_entity entity)
{
    return pd_picture_is_fresh(it->actual, entity) && pd_table_has(&it->choice->chosen, entity) &&
           pd_table_has(&it->recorded->roster, entity);
}

static bool is_marked(const comparison *it, pred_entity entity, uint32_t trait)
{
    const pd_ruling *ruling =
        it->finding->deliberate ? pd_map_get(&it->judge->rulings, entity) : NULL;
    return ruling && ruling->marked & pd_bit(trait);
}

/* A teleport explains more than a shove, and a shove more than a grant. */
static void note_cause(pd_finding *finding, pred_cause cause)
{
    if (finding->deliberate_cause != PRED_CAUSE_TELEPORT &&
        (finding->deliberate_cause != PRED_CAUSE_SHOVE || cause == PRED_CAUSE_TELEPORT))
        finding->deliberate_cause = cause;
}

/* Notes a difference. Returns the report to fill in if it is the one to tell of: the first
 * misprediction, or else the first deliberate change. */
static pred_correction *note_difference(const comparison *it, pred_entity entity, uint32_t trait,
                                        blame why)
{
    pd_finding *finding = it->finding;
    pd_ruling *ruling = pd_map_put(&it->judge->rulings, entity);
    bool whole = trait == PRED_WHOLE_ENTITY;
    bool first = why == DELIBERATE ? !finding->first.entity : !finding->mispredicted;
    if (why == DELIBERATE) {
        finding->deliberate = true;
        ruling->unpredicted |= whole ? 0 : pd_bit(trait);
    } else {
        finding->mispredicted = true;
        ruling->mispredicted |= whole ? UINT64_MAX : pd_bit(trait);
    }
    if (it->ledger->relays.count)
        finding->peer_differs |=
            pd_ledger_is_peers(it->ledger, pd_world_role(it->recorded, entity));
    if (!first)
        return NULL;
    finding->first = (pred_correction){.tick = it->actual->state->tick,
                                       .entity = entity,
                                       .trait = trait,
                                       .field = PRED_NO_FIELD,
                                       .error_m = why == DELIBERATE ? finding->first.error_m : 0};
    return &finding->first;
}

/* One side lacks the entity or the trait, or they differ in its role. */
static void note_structure(const comparison *it, pred_entity entity, uint32_t trait, blame why)
{
    it->finding->structural = true;
    pred_correction *report = note_difference(it, entity, trait, why);
    if (!report)
        return;
    const void *predicted = pd_table_get(pd_world_table(it->recorded, trait), entity);
    const void *actual = pd_table_get(pd_world_table(it->actual->world, trait), entity);
    /* A role is told only beside another. */
    uint32_t told = predicted && actual ? trait : 0;
    report->predicted = pd_presence_value(predicted, told);
    report->actual = pd_presence_value(actual, told);
}

static void note_field(const comparison *it, pred_entity entity, uint32_t trait,
                       const pd_difference *difference, const void *rows[2], blame why)
{
    const pd_shape *shape = &it->ledger->schema.traits[trait];
    pred_correction *report = note_difference(it, entity, trait, why);
    if (report) {
        const pred_field *field = &shape->layout->fields[difference->field];
        report->field = difference->field;
        report->element = difference->element;
        report->tolerance = difference->tolerance;
        report->predicted = pd_field_value(field, rows[0], difference->element);
        report->actual = pd_field_value(field, rows[1], difference->element);
    }
    float error = why == MISPREDICTED || !it->finding->mispredicted
                      ? pd_moved_beyond(shape, rows[0], rows[1], 0)
                      : 0;
    if (isfinite(error) && error > it->finding->first.error_m)
        it->finding->first.error_m = error;
}

/* A marked trait is taken whatever the tolerance, unless it was predicted exactly. */
static void judge_mark(const comparison *it, const pred_mark *mark)
{
    static const pred_cause causes[] = {[PRED_MARK_GRANT] = PRED_CAUSE_GRANT,
                                        [PRED_MARK_SHOVE] = PRED_CAUSE_SHOVE,
                                        [PRED_MARK_TELEPORT] = PRED_CAUSE_TELEPORT};
    const pd_schema *schema = &it->ledger->schema;
    if (mark->tick > it->actual->state->tick || !(schema->predicted & pd_bit(mark->trait)) ||
        !is_judged(it, mark->entity))
        return;
    const void *rows[2] = {pd_world_get(it->recorded, mark->entity, mark->trait),
                           pd_world_get(it->actual->world, mark->entity, mark->trait)};
    if (rows[0] && rows[1]) {
        pd_difference difference =
            pd_compare_row(schema->traits[mark->trait].layout, NULL, rows[0], rows[1]);
        if (difference.likeness != PD_APART)
            return;
        note_field(it, mark->entity, mark->trait, &difference, rows, DELIBERATE);
    } else if (rows[0] || rows[1]) {
        note_structure(it, mark->entity, mark->trait, DELIBERATE);
    } else {
        return;
    }
    note_cause(it->finding, causes[mark->kind]);
    pd_ruling *ruling = pd_map_get(&it->judge->rulings, mark->entity);
    const pd_known *known = pd_entities_get(it->choice->entities, mark->entity);
    ruling->marked |= pd_bit(mark->trait);
    ruling->teleported |= mark->kind == PRED_MARK_TELEPORT;
    if (mark->kind == PRED_MARK_SHOVE && known) {
        ruling->shoved = true;
        ruling->had_leapt =
            pd_records_show_leap(&it->ledger->records, mark->entity, known->tuning.jump_distance_m);
    }
}

/* A mark on any trait of an entity that is gone says that the room despawned it on purpose. */
static blame blame_despawn(const comparison *it, pred_entity entity)
{
    const pd_marks *marks = &it->judge->marks;
    for (const pred_mark *mark = marks->pending; mark < marks->pending + marks->count; mark++) {
        if (mark->entity == entity && mark->tick <= it->actual->state->tick) {
            note_cause(it->finding, PRED_CAUSE_GRANT);
            return DELIBERATE;
        }
    }
    return MISPREDICTED;
}

static void judge_existence(const comparison *it)
{
    PD_EACH_DIFF (diff, &it->recorded->roster, &it->choice->chosen, PD_LOST | PD_GAINED) {
        pred_entity entity = diff.entity;
        bool was_chosen = pd_table_has(&it->choice->was_chosen, entity);
        const pd_role *recorded = diff.a;
        if (recorded) {
            /* What others own may simply have gone out of sight. */
            bool expected = recorded->owner == it->ledger->session.player || !was_chosen;
            it->finding->structural = true;
            if (expected && !pd_table_has(&it->actual->world->roster, entity))
                note_structure(it, entity, PRED_WHOLE_ENTITY, blame_despawn(it, entity));
        } else if (!was_chosen) {
            it->finding->structural = true;
            ((pd_ruling *)pd_map_put(&it->judge->rulings, entity))->unpredicted = UINT64_MAX;
        } else if (pd_picture_is_fresh(it->actual, entity)) {
            note_structure(it, entity, PRED_WHOLE_ENTITY, MISPREDICTED);
        }
    }
}

/* Only the room hands out control, so a role that differs is taken as granted. */
static void judge_roles(const comparison *it)
{
    PD_EACH_DIFF (diff, &it->recorded->roster, &it->actual->world->roster, PD_CHANGED) {
        if (is_judged(it, diff.entity)) {
            note_cause(it->finding, PRED_CAUSE_GRANT);
            note_structure(it, diff.entity, PRED_WHOLE_ENTITY, DELIBERATE);
        }
    }
}

static void judge_row(const comparison *it, pred_entity entity, uint32_t trait, const void *rows[2])
{
    if (!is_judged(it, entity))
        return;
    const pd_entities *entities = it->choice->entities;
    const pd_known *known = entities->tolerance_tuned ? pd_entities_get(entities, entity) : NULL;
    pd_tolerances tolerances = it->judge->tolerances;
    if (known)
        tolerances.position =
            known->tuning.position_tolerance_m * it->ledger->schema.game.units_per_m;
    pd_difference difference =
        pd_compare_row(it->ledger->schema.traits[trait].layout, &tolerances, rows[0], rows[1]);
    it->finding->close |= difference.likeness == PD_CLOSE;
    it->finding->overruled |= difference.likeness == PD_OVERRULED;
    if (difference.likeness == PD_APART && !is_marked(it, entity, trait))
        note_field(it, entity, trait, &difference, rows, MISPREDICTED);
}

/* Equal rows are passed by the thousand, and close ones by the block. The rest go field by field.
 */
static void judge_run(const comparison *it, uint32_t trait, const pd_run *run)
{
    const pd_table *a = &it->recorded->tables[trait];
    const pd_table *b = &it->actual->world->tables[trait];
    bool screens = it->actual->state->all_fresh && !it->choice->entities->tolerance_tuned;
    pd_row_span *differing = &it->judge->differing[trait];
    for (uint32_t i = 0; (i = pd_run_differs(a, b, run, i)) < run->count;) {
        differing->first = PD_MIN(differing->first, run->a + i);
        if (screens)
            i += pd_screen_rows(&it->judge->screens[trait], pd_table_row(a, run->a + i),
                                pd_table_row(b, run->b + i), run->count - i, &it->finding->close);
        for (uint32_t end = PD_MIN(i + PD_SCREEN_ROWS, run->count); i < end; i++) {
            const void *rows[2] = {pd_table_row(a, run->a + i), pd_table_row(b, run->b + i)};
            if (!pd_same_row(rows[0], rows[1], a->size))
                judge_row(it, a->ids[run->a + i], trait, rows);
        }
        differing->end = run->a + i;
    }
}

static void judge_having(const comparison *it, pred_entity entity, uint32_t trait)
{
    if (is_judged(it, entity) && !is_marked(it, entity, trait))
        note_structure(it, entity, trait, MISPREDICTED);
}

static void judge_trait(const comparison *it, uint32_t trait)
{
    pd_table *recorded = &it->recorded->tables[trait];
    pd_table *actual = &it->actual->world->tables[trait];
    it->judge->differing[trait] = (pd_row_span){UINT32_MAX, 0};
    if (pd_table_same_ids(recorded, actual)) {
        judge_run(it, trait, &(pd_run){.count = recorded->count});
        return;
    }
    for (pd_run run = {0}; pd_run_next(recorded, actual, &run);) {
        if (run.side == PD_IN_BOTH)
            judge_run(it, trait, &run);
        for (uint32_t i = 0; run.side == PD_ONLY_A && i < run.count; i++)
            judge_having(it, recorded->ids[run.a + i], trait);
    }
    PD_EACH_DIFF (diff, &it->recorded->roster, recorded, PD_LOST)
        if (pd_table_has(actual, diff.entity))
            judge_having(it, diff.entity, trait);
}

void pd_judge_state(pd_judge *judge, pd_world *recorded, const pd_picture *actual,
                    pd_finding *finding)
{
    pd_predictor *predictor = judge->predictor;
    /* Most states differ in nothing, so the report is cleared only as far as they need. */
    memset(finding, 0, offsetof(pd_finding, first.predicted));
    finding->first.error_m = 0;
    const comparison it = {judge, predictor->ledger, &predictor->choice, recorded, actual, finding};
    if (judge->rulings.count)
        pd_map_clear(&judge->rulings);
    if (!recorded)
        return;
    for (uint32_t i = 0; i < judge->marks.count; i++)
        judge_mark(&it, &judge->marks.pending[i]);
    PD_EACH_BIT (trait, predictor->ledger->schema.predicted)
        judge_trait(&it, trait);
    if (!pd_table_same_ids(&recorded->roster, &predictor->choice.chosen))
        judge_existence(&it);
    if (!pd_table_unchanged(&recorded->roster, actual->world->roster.stamps))
        judge_roles(&it);
}

void pd_judge_forget_marks(pd_judge *judge)
{
    for (uint32_t slot = 0; slot < judge->rulings.count; slot++) {
        pd_ruling *ruling = pd_map_row(&judge->rulings, slot);
        ruling->shoved = ruling->teleported = false;
    }
}
