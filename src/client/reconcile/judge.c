/* Comparing the room's state with the record of its tick. */
#include "base/maths.h"
#include "client/client.h"
#include "world/field.h"

#include <stdio.h>
#include <string.h>

typedef struct hearing {
    pred_client *client;
    pd_world *recorded;
    pd_state *state;
    pd_finding *finding;
} hearing;

void pd_reconciler_hear_mark(pred_client *client, const pred_mark *mark)
{
    pd_reconciler *reconciler = &client->reconciler;
    /* In sequence mode, several states can name one tick. */
    if (mark->tick + pd_client_in_sequence(client) <= reconciler->judged_tick ||
        reconciler->mark_count == reconciler->mark_capacity ||
        !(pd_table_has(&reconciler->chosen, mark->entity) ||
          pd_table_has(&client->world.roster, mark->entity)))
        return;
    for (uint32_t i = 0; i < reconciler->mark_count; i++) {
        const pred_mark *known = &reconciler->marks[i].mark;
        if (known->tick == mark->tick && known->entity == mark->entity &&
            known->trait == mark->trait && known->kind == mark->kind)
            return;
    }
    reconciler->marks[reconciler->mark_count++] = (pd_pending_mark){.mark = *mark};
}

void pd_retire_marks(pred_client *client, pd_state *state)
{
    pd_reconciler *reconciler = &client->reconciler;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < reconciler->mark_count; i++) {
        const pred_mark *mark = &reconciler->marks[i].mark;
        if (mark->tick > state->tick || (!pd_state_is_fresh(state, mark->entity) &&
                                         pd_table_has(&reconciler->chosen, mark->entity)))
            reconciler->marks[kept++] = (pd_pending_mark){.mark = *mark};
    }
    reconciler->mark_count = kept;
}

static bool is_judged(const hearing *trial, pred_entity entity)
{
    return pd_state_is_fresh(trial->state, entity) &&
           pd_table_has(&trial->client->reconciler.chosen, entity) &&
           pd_table_has(&trial->recorded->roster, entity);
}

static pred_value word_value(const char *word, double number)
{
    pred_value value = {.numbers = {number}, .type = PRED_TEXT};
    (void)snprintf(value.words, sizeof value.words, "%s", word);
    return value;
}

static pred_value owner_value(const pd_role *role)
{
    pred_value value = {.numbers = {role->owner, role->flags}, .type = PRED_TEXT};
    (void)snprintf(value.words, sizeof value.words, "owner %u, flags %u", role->owner, role->flags);
    return value;
}

/* Notes a difference. Returns the report to fill in if it is the one to tell of: the first
 * misprediction, or else the first deliberate change. */
static pred_correction *note_difference(const hearing *trial, pred_entity entity, uint32_t trait,
                                        bool deliberate)
{
    pred_client *client = trial->client;
    pd_finding *finding = trial->finding;
    bool first = deliberate ? !finding->first.entity : !finding->mispredicted;
    *(deliberate ? &finding->deliberate : &finding->mispredicted) = true;
    const pd_role *role = pd_world_role(trial->recorded, entity);
    finding->peer_differs |=
        role && role->owner != client->player && pd_relays_peer(&client->relays, role->owner);
    pd_resident *resident = pd_resident_judged(client, entity);
    if (resident)
        *(deliberate ? &resident->unpredicted : &resident->mispredicted) |=
            trait == PRED_WHOLE_ENTITY ? (deliberate ? 0 : UINT64_MAX) : pd_bit(trait);
    if (!first)
        return NULL;
    finding->first = (pred_correction){.tick = trial->state->tick,
                                       .entity = entity,
                                       .trait = trait,
                                       .field = PRED_NO_FIELD,
                                       .error_m = finding->first.error_m};
    return &finding->first;
}

static bool is_marked(const hearing *trial, pred_entity entity, uint32_t trait)
{
    const pd_reconciler *reconciler = &trial->client->reconciler;
    for (uint32_t i = 0; trial->finding->deliberate && i < reconciler->mark_count; i++) {
        const pd_pending_mark *pending = &reconciler->marks[i];
        if (pending->differs && pending->mark.entity == entity && pending->mark.trait == trait)
            return true;
    }
    return false;
}

static void note_presence(const hearing *trial, pred_entity entity, uint32_t trait, bool recorded,
                          bool deliberate)
{
    trial->finding->structural = true;
    pred_correction *report = note_difference(trial, entity, trait, deliberate);
    if (report) {
        report->predicted = word_value(recorded ? "present" : "absent", recorded);
        report->actual = word_value(recorded ? "absent" : "present", !recorded);
    }
}

static void note_field(const hearing *trial, pred_entity entity, uint32_t trait,
                       const pd_difference *difference, const void *rows[2], bool deliberate)
{
    const pd_shape *shape = &trial->client->schema.traits[trait];
    pred_correction *report = note_difference(trial, entity, trait, deliberate);
    if (report) {
        const pred_field *field = &shape->layout->fields[difference->field];
        report->field = difference->field;
        report->element = difference->element;
        report->tolerance = difference->tolerance;
        report->predicted = pd_field_value(field, rows[0], difference->element);
        report->actual = pd_field_value(field, rows[1], difference->element);
    }
    if (shape->position && !deliberate) {
        float error = pd_vec3_length(pd_vec3_sub(pd_field_vec3(shape->position, rows[0]),
                                                 pd_field_vec3(shape->position, rows[1])));
        if (isfinite(error) && error > trial->finding->first.error_m)
            trial->finding->first.error_m = error;
    }
}

/* A marked trait is taken whatever the tolerance, unless it was predicted exactly. */
static void judge_mark(const hearing *trial, pd_pending_mark *pending)
{
    static const pred_cause causes[] = {PRED_CAUSE_GRANT, PRED_CAUSE_SHOVE, PRED_CAUSE_TELEPORT};
    pred_client *client = trial->client;
    const pred_mark *mark = &pending->mark;
    if (mark->tick > trial->state->tick || !(client->schema.predicted & pd_bit(mark->trait)) ||
        !is_judged(trial, mark->entity))
        return;
    const void *rows[2] = {pd_world_get(trial->recorded, mark->entity, mark->trait),
                           pd_world_get(&trial->state->world, mark->entity, mark->trait)};
    if (rows[0] && rows[1]) {
        pd_difference difference =
            pd_compare_row(client->schema.traits[mark->trait].layout, NULL, rows[0], rows[1]);
        if (difference.likeness != PD_APART)
            return;
        note_field(trial, mark->entity, mark->trait, &difference, rows, true);
    } else if (rows[0] || rows[1]) {
        note_presence(trial, mark->entity, mark->trait, rows[0] != NULL, true);
    } else {
        return;
    }
    pending->differs = true;
    trial->finding->deliberate_cause = PD_MAX(trial->finding->deliberate_cause, causes[mark->kind]);
    if (mark->kind != PRED_MARK_GRANT)
        pd_smoothing_hold(client, mark->entity,
                          mark->kind == PRED_MARK_SHOVE ? PD_CLOSE_QUICKLY : PD_CLOSE_AT_ONCE);
}

/* A mark on any trait of an entity that is gone says that the room despawned it on purpose. */
static bool was_despawned_on_purpose(const hearing *trial, pred_entity entity)
{
    const pd_reconciler *reconciler = &trial->client->reconciler;
    for (uint32_t i = 0; i < reconciler->mark_count; i++) {
        const pred_mark *mark = &reconciler->marks[i].mark;
        if (mark->entity == entity && mark->tick <= trial->state->tick) {
            pd_finding *finding = trial->finding;
            finding->deliberate_cause = PD_MAX(finding->deliberate_cause, PRED_CAUSE_GRANT);
            return true;
        }
    }
    return false;
}

static void judge_existence(const hearing *trial)
{
    pred_client *client = trial->client;
    pd_reconciler *reconciler = &client->reconciler;
    const pd_table *recorded = &trial->recorded->roster;
    for (pd_run run = {0}; pd_run_next(recorded, &reconciler->chosen, &run);) {
        for (uint32_t i = 0; run.side == PD_ONLY_A && i < run.count; i++) {
            /* What others own may simply have gone out of sight. */
            pred_entity entity = recorded->ids[run.a + i];
            const pd_role *role = pd_table_row(recorded, run.a + i);
            bool expected =
                role->owner == client->player || !pd_table_has(&reconciler->was_chosen, entity);
            trial->finding->structural = true;
            if (expected && !pd_table_has(&trial->state->world.roster, entity))
                note_presence(trial, entity, PRED_WHOLE_ENTITY, true,
                              was_despawned_on_purpose(trial, entity));
        }
        for (uint32_t i = 0; run.side == PD_ONLY_B && i < run.count; i++) {
            pred_entity entity = reconciler->chosen.ids[run.b + i];
            if (!pd_table_has(&reconciler->was_chosen, entity)) {
                pd_resident *resident = pd_resident_judged(client, entity);
                if (resident)
                    resident->unpredicted = UINT64_MAX;
                trial->finding->structural = true;
            } else if (pd_state_is_fresh(trial->state, entity)) {
                note_presence(trial, entity, PRED_WHOLE_ENTITY, false, false);
            }
        }
    }
}

/* Only the room hands out control, so a role that differs is taken as granted. */
static void judge_roles(const hearing *trial)
{
    const pd_table *recorded = &trial->recorded->roster;
    const pd_table *actual = &trial->state->world.roster;
    pd_finding *finding = trial->finding;
    for (pd_run run = {0};
         recorded->version != actual->version && pd_run_next(recorded, actual, &run);) {
        for (uint32_t i = 0;
             run.side == PD_IN_BOTH && (i = pd_run_differs(recorded, actual, &run, i)) < run.count;
             i++) {
            pred_entity entity = recorded->ids[run.a + i];
            if (!is_judged(trial, entity))
                continue;
            finding->structural = true;
            finding->deliberate_cause = PD_MAX(finding->deliberate_cause, PRED_CAUSE_GRANT);
            pred_correction *report = note_difference(trial, entity, PRED_WHOLE_ENTITY, true);
            if (report) {
                const pd_role *roles[2] = {pd_table_row(recorded, run.a + i),
                                           pd_table_row(actual, run.b + i)};
                report->predicted = owner_value(roles[0]);
                report->actual = owner_value(roles[1]);
            }
        }
    }
}

static void judge_row(const hearing *trial, pred_entity entity, uint32_t trait, const void *rows[2])
{
    pred_client *client = trial->client;
    pd_reconciler *reconciler = &client->reconciler;
    if (!is_judged(trial, entity))
        return;
    const pd_resident *resident =
        reconciler->tolerance_tuned ? pd_resident_of(client, entity) : NULL;
    pd_tolerances tolerances = reconciler->tolerances;
    if (resident)
        tolerances.position = resident->tuning.position_tolerance_m;
    pd_difference difference =
        pd_compare_row(client->schema.traits[trait].layout, &tolerances, rows[0], rows[1]);
    trial->finding->close |= difference.likeness == PD_CLOSE;
    if (difference.likeness == PD_APART && !is_marked(trial, entity, trait))
        note_field(trial, entity, trait, &difference, rows, false);
}

static void judge_run(const hearing *trial, uint32_t trait, const pd_run *run)
{
    const pd_reconciler *reconciler = &trial->client->reconciler;
    const pd_table *a = &trial->recorded->tables[trait];
    const pd_table *b = &trial->state->world.tables[trait];
    bool screens = trial->state->all_fresh && !reconciler->tolerance_tuned;
    pd_row_span *differing = &reconciler->differing[trait];
    for (uint32_t i = 0; (i = pd_run_differs(a, b, run, i)) < run->count;
         differing->end = run->a + i) {
        differing->first = PD_MIN(differing->first, run->a + i);
        if (screens)
            i +=
                pd_screen_rows(&reconciler->screens[trait], pd_table_row(a, run->a + i),
                               pd_table_row(b, run->b + i), run->count - i, &trial->finding->close);
        for (uint32_t end = PD_MIN(i + PD_SCREEN_ROWS, run->count); i < end; i++) {
            const void *rows[2] = {pd_table_row(a, run->a + i), pd_table_row(b, run->b + i)};
            if (memcmp(rows[0], rows[1], a->size) != 0)
                judge_row(trial, a->ids[run->a + i], trait, rows);
        }
    }
}

static void judge_trait(const hearing *trial, uint32_t trait)
{
    pd_table *recorded = &trial->recorded->tables[trait];
    const pd_table *actual = &trial->state->world.tables[trait];
    bool more_actual = false;
    trial->client->reconciler.differing[trait] = (pd_row_span){UINT32_MAX, 0};
    if (pd_table_same_ids(recorded, actual)) {
        judge_run(trial, trait, &(pd_run){.count = recorded->count});
        return;
    }
    for (pd_run run = {0}; pd_run_next(recorded, actual, &run);) {
        more_actual |= run.side == PD_ONLY_B;
        if (run.side == PD_IN_BOTH)
            judge_run(trial, trait, &run);
        for (uint32_t i = 0; run.side == PD_ONLY_A && i < run.count; i++) {
            pred_entity entity = recorded->ids[run.a + i];
            if (is_judged(trial, entity) && !is_marked(trial, entity, trait))
                note_presence(trial, entity, trait, true, false);
        }
    }
    const pd_table *roster = &trial->recorded->roster;
    for (pd_run run = {0};
         more_actual && recorded->count < roster->count && pd_run_next(roster, actual, &run);) {
        for (uint32_t i = 0; run.side == PD_IN_BOTH && i < run.count; i++) {
            pred_entity entity = roster->ids[run.a + i];
            if (!pd_table_has(recorded, entity) && is_judged(trial, entity) &&
                !is_marked(trial, entity, trait))
                note_presence(trial, entity, trait, false, false);
        }
    }
}

void pd_judge(pred_client *client, pd_world *recorded, pd_state *state, pd_finding *finding)
{
    const hearing trial = {client, recorded, state, finding};
    pd_reconciler *reconciler = &client->reconciler;
    for (uint32_t i = 0; i < reconciler->mark_count; i++)
        judge_mark(&trial, &reconciler->marks[i]);
    PD_EACH_BIT (trait, client->schema.predicted)
        judge_trait(&trial, trait);
    if (!pd_table_same_ids(&recorded->roster, &reconciler->chosen))
        judge_existence(&trial);
    judge_roles(&trial);
}
