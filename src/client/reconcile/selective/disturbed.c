#include "client/reconcile/selective/disturbed.h"

#include "world/reach.h"

void pd_disturbed_clear(pd_disturbed *disturbed)
{
    pd_table_clear(&disturbed->table);
    disturbed->clearance = 0;
    disturbed->tied_roster = pd_stamps_none();
}

/* True if the entity was not disturbed until now. `old` has it as the old run left it. */
static bool disturb(pd_disturbed *disturbed, pd_world *old, pred_entity entity)
{
    if (pd_table_has(&disturbed->table, entity))
        return false;
    pd_disturbance *added = pd_table_put(&disturbed->table, entity);
    *added = (pd_disturbance){.old_start = pd_place_in(old, entity), .is_new = true};
    return true;
}

static bool disturb_if_present(pd_disturbed *disturbed, pd_world *old, pred_entity entity)
{
    return pd_table_has(&old->roster, entity) && disturb(disturbed, old, entity);
}

static void disturb_references(pd_disturbed *disturbed, pd_world *old, const pred_layout *layout,
                               const void *value)
{
    pred_entity other;
    for (pd_references walk = {.layout = layout};
         value && pd_references_next(&walk, value, &other);)
        disturb_if_present(disturbed, old, other);
}

void pd_disturbed_seed(pd_disturbed *disturbed, pd_world *world, pred_entity entity)
{
    disturb(disturbed, world, entity);
    /* The new values may undo a reference that the old run followed. */
    PD_EACH_BIT (trait, world->store->schema->referring & world->traits)
        disturb_references(disturbed, world, world->store->schema->traits[trait].layout,
                           pd_world_get(world, entity, trait));
}

void pd_disturbed_add_differences(pd_disturbed *disturbed, pd_world *old, const pd_world *now)
{
    PD_EACH_DIFF (diff, &old->roster, &now->roster, PD_ANY_DIFFERENCE)
        pd_disturbed_seed(disturbed, old, diff.entity);
    PD_EACH_BIT (trait, old->traits)
        PD_EACH_DIFF (diff, &old->tables[trait], &now->tables[trait], PD_ANY_DIFFERENCE)
            pd_disturbed_seed(disturbed, old, diff.entity);
}

static void disturb_maker(pd_disturbed *disturbed, const pd_rerun_tick *tick,
                          const pred_effect *effect)
{
    if (pd_world_role(tick->before, effect->entity) || pd_world_role(tick->after, effect->entity))
        disturb(disturbed, tick->after, effect->entity);
}

void pd_disturbed_add_makers(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    const pd_effects *effects = disturbed->predictor->effects;
    for (uint32_t i = 0; i < effects->count; i++)
        if (effects->live[i].effect.tick == tick->number)
            disturb_maker(disturbed, tick, &effects->live[i].effect);
    for (uint32_t i = 0; i < effects->staged_count; i++)
        disturb_maker(disturbed, tick, &effects->staged[i]);
}

/* Disturbs those whose commands run on this tick, or did. False if one may act anywhere. */
static bool tie_by_commands(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    const pd_schema *schema = &disturbed->predictor->ledger->schema;
    const pd_commands *commands = &disturbed->predictor->ledger->commands;
    for (uint32_t id = commands->first; id != commands->unscheduled; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        const pred_command_type *type = &schema->game.command_types[kept->command.type];
        if (kept->runs != tick->number && kept->command.tick != tick->number)
            continue;
        if (pd_acts_anywhere(schema, &kept->command))
            return false;
        disturb_if_present(disturbed, tick->before, kept->command.entity);
        disturb_references(disturbed, tick->before, &type->layout, kept->command.payload);
    }
    return true;
}

/* Disturbs those whose input may differ. Other players' is a guess, which any report revises. */
static void tie_by_input(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    pd_ledger *ledger = disturbed->predictor->ledger;
    pd_table *rosters[] = {&tick->before->roster, &tick->after->roster};
    for (size_t i = 0; i < PRED_COUNT(rosters); i++) {
        const pd_role *roles = pd_table_row(rosters[i], 0);
        if (pd_table_unchanged(rosters[i], disturbed->tied_roster))
            continue;
        disturbed->tied_roster = pd_table_stamp(rosters[i], &ledger->store.stamper);
        for (uint32_t row = 0; row < rosters[i]->count; row++) {
            bool own = roles[row].owner == ledger->session.player;
            if (own ? ledger->progress.demanded : roles[row].owner != 0)
                disturb(disturbed, tick->before, rosters[i]->ids[row]);
        }
    }
}

/* Disturbs those whose streamed traits changed, and spawns that the room has named but that are not
 * chosen yet: left out of the part, they would show in it as stand-ins. */
static void tie_by_room(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    const pd_table *changed = &disturbed->predictor->changes.entities;
    const pd_table *roster = &tick->before->roster;
    for (uint32_t row = 0; row < changed->count; row++)
        disturb_if_present(disturbed, tick->before, changed->ids[row]);
    for (uint32_t row = pd_table_seek(roster, PD_SPAWNED); row < roster->count; row++)
        if (!pd_table_has(&disturbed->predictor->choice.chosen, roster->ids[row]) &&
            pd_world_role(pd_predictor_outside_world(disturbed->predictor, tick->number),
                          roster->ids[row]))
            disturb(disturbed, tick->before, roster->ids[row]);
}

/* Disturbs `other` if `entity` is disturbed or has changed. */
static bool tie(pd_disturbed *disturbed, const pd_rerun_tick *tick, pred_entity entity,
                pred_entity other)
{
    return (pd_table_has(&disturbed->table, entity) ||
            pd_table_has(&disturbed->predictor->changes.entities, entity)) &&
           disturb_if_present(disturbed, tick->before, other);
}

static bool tie_by_references(pd_disturbed *disturbed, const pd_rerun_tick *tick,
                              const pd_world *world, uint64_t traits)
{
    const pd_schema *schema = &disturbed->predictor->ledger->schema;
    bool grew = false;
    PD_EACH_BIT (trait, schema->referring & traits) {
        const pd_table *table = &world->tables[trait];
        for (uint32_t row = 0; row < table->count; row++) {
            pred_entity other;
            for (pd_references walk = {.layout = schema->traits[trait].layout};
                 pd_references_next(&walk, pd_table_row(table, row), &other);)
                grew |= other && (tie(disturbed, tick, table->ids[row], other) ||
                                  tie(disturbed, tick, other, table->ids[row]));
        }
    }
    return grew;
}

/* How far an undisturbed entity's path is beyond the reach of all that differs. */
static float clearance_of(pd_disturbed *disturbed, const pd_rerun_tick *tick, pred_entity entity)
{
    pd_box path = pd_path_between(tick->before, tick->after, entity);
    const pd_schema *schema = &disturbed->predictor->ledger->schema;
    const pd_table *changes = &disturbed->predictor->changes.entities;
    const pd_disturbance *rows = (const pd_disturbance *)disturbed->table.rows;
    const pd_box *changed = pd_table_row(changes, 0);
    float gap = INFINITY;
    for (uint32_t row = 0; row < disturbed->table.count; row++)
        if (!rows[row].is_new)
            gap = fminf(gap, pd_clearance(schema, path, rows[row].paths));
    for (uint32_t row = 0; row < changes->count; row++)
        gap = fminf(gap, pd_clearance(schema, path, changed[row]));
    return gap;
}

/* Disturbs an entity that is within reach, or else counts it in the clearance. */
static bool tie_by_reach(pd_disturbed *disturbed, const pd_rerun_tick *tick, pred_entity entity)
{
    if (pd_table_has(&disturbed->table, entity))
        return false;
    float clearance = clearance_of(disturbed, tick, entity);
    if (clearance <= 0)
        return disturb(disturbed, tick->before, entity);
    disturbed->clearance = PD_MIN(disturbed->clearance, clearance);
    return false;
}

/* The first row from `row` on whose x is within a range. One axis rules out most of a wide world.
 */
static uint32_t next_within(const pd_table *table, const pred_field *position, uint32_t row,
                            float low, float high)
{
    const uint8_t *at = (const uint8_t *)pd_table_row(table, row) + position->offset;
    for (; row < table->count; row++, at += table->size) {
        float x;
        memcpy(&x, at, sizeof x);
        if (!(x < low || x > high))
            break;
    }
    return row;
}

/* Disturbs all within reach of what differs, and measures the clearance. True if that was any. */
static bool scan(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    const pd_schema *schema = &disturbed->predictor->ledger->schema;
    pd_box all = pd_box_empty();
    for (uint32_t row = 0; row < disturbed->table.count; row++) {
        pd_disturbance *it = pd_table_row(&disturbed->table, row);
        it->scanned = it->paths;
        it->is_new = false;
        all = pd_box_join(all, it->paths);
    }
    for (uint32_t row = 0; row < disturbed->predictor->changes.entities.count; row++)
        all = pd_box_join(
            all, *(const pd_box *)pd_table_row(&disturbed->predictor->changes.entities, row));

    bool grew = false;
    float margin = tick->record->travel + schema->game.reach_m;
    float nearest = INFINITY;
    disturbed->clearance = INFINITY;
    PD_EACH_BIT (trait, schema->placed & tick->before->traits) {
        const pd_table *table = &tick->before->tables[trait];
        const pd_shape *shape = &schema->traits[trait];
        float per_m = (float)pd_field_scale(shape->position) * shape->units_per_m;
        for (uint32_t row = 0; row < table->count; row++) {
            row = next_within(table, shape->position, row, (all.low.x - nearest) * per_m,
                              (all.high.x + nearest) * per_m);
            if (row == table->count)
                break;
            float gap =
                pd_box_gap(pd_box_at(pd_shape_position(shape, pd_table_row(table, row))), all);
            if (gap > margin)
                nearest = PD_MIN(nearest, gap);
            else
                grew |= tie_by_reach(disturbed, tick, table->ids[row]);
        }
    }
    if (nearest - margin < disturbed->clearance)
        disturbed->clearance = nearest - margin;
    return grew;
}

/* Brings each disturbed entity's paths up to date. True if they may have come within reach of an
 * undisturbed one. */
static bool trace_paths(pd_disturbed *disturbed, const pd_rerun_tick *tick, pd_world *stepped)
{
    float strayed = 0;
    for (uint32_t row = 0; row < disturbed->table.count; row++) {
        pd_disturbance *it = pd_table_row(&disturbed->table, row);
        pred_entity entity = disturbed->table.ids[row];
        it->paths = pd_box_join(it->old_start, pd_path_between(tick->before, tick->after, entity));
        if (stepped)
            it->paths = pd_box_join(it->paths, pd_place_in(stepped, entity));
        strayed = it->is_new ? INFINITY : fmaxf(strayed, pd_box_excess(it->paths, it->scanned));
    }
    return !(strayed < disturbed->clearance);
}

bool pd_disturbed_add_touched(pd_disturbed *disturbed, const pd_rerun_tick *tick, pd_world *stepped)
{
    const pd_world *outside = pd_predictor_outside_world(disturbed->predictor, tick->number);
    uint64_t traits = tick->before->traits;
    bool ever = false;
    for (bool grew = true; grew; ever |= grew) {
        grew = trace_paths(disturbed, tick, stepped) && scan(disturbed, tick);
        grew |= tie_by_references(disturbed, tick, tick->before, traits);
        grew |= tie_by_references(disturbed, tick, tick->after, traits);
        grew |= stepped && tie_by_references(disturbed, tick, stepped, traits);
        grew |= tie_by_references(disturbed, tick, outside,
                                  outside->store->schema->streamed &
                                      disturbed->predictor->step.outside_reads);
    }
    return ever;
}

bool pd_disturbed_add_foreseen(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    if (!tie_by_commands(disturbed, tick))
        return false;
    disturbed->clearance -= tick->record->travel;
    tie_by_input(disturbed, tick);
    tie_by_room(disturbed, tick);
    pd_disturbed_add_touched(disturbed, tick, NULL);
    return true;
}
