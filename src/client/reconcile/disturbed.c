#include "client/reconcile/disturbed.h"

#include "client/client.h"
#include "world/field.h"

pd_box pd_place_in(pd_world *world, pred_entity entity)
{
    pd_body body = pd_world_body(world, entity);
    return body.shape ? pd_box_at(body.position) : pd_box_empty();
}

/* True if the entity was not disturbed until now. `old` has it as the old run left it. */
static bool disturb(pred_client *client, pd_world *old, pred_entity entity)
{
    pd_table *disturbed = &client->reconciler.selective.disturbed;
    if (pd_table_has(disturbed, entity))
        return false;
    pd_disturbance *added = pd_table_put(disturbed, entity);
    *added = (pd_disturbance){.old_start = pd_place_in(old, entity), .is_new = true};
    return true;
}

static bool disturb_if_present(pred_client *client, pd_world *old, pred_entity entity)
{
    return pd_table_has(&old->roster, entity) && disturb(client, old, entity);
}

static void disturb_references(pred_client *client, pd_world *old, const pred_layout *layout,
                               const void *value)
{
    pred_entity other;
    for (pd_references walk = {.layout = layout};
         value && pd_references_next(&walk, value, &other);)
        disturb_if_present(client, old, other);
}

void pd_selective_seed(pred_client *client, pd_world *world, pred_entity entity)
{
    disturb(client, world, entity);
    pd_smoothing_hold(client, entity, PD_CLOSE_BY_SIZE);
    /* The new values may undo a reference that the old run followed. */
    PD_EACH_BIT (trait, client->schema.referring & world->traits)
        disturb_references(client, world, client->schema.traits[trait].layout,
                           pd_world_get(world, entity, trait));
}

static void seed_rows(pred_client *client, pd_world *old, const pd_table *a, const pd_table *b)
{
    for (pd_run run = {0}; pd_run_next(a, b, &run);)
        for (uint32_t i = 0; (i = pd_run_next_change(a, b, &run, i)) < run.count; i++)
            pd_selective_seed(client, old, pd_run_entity(a, b, &run, i));
}

void pd_disturb_differences(pred_client *client, pd_world *old, const pd_world *now)
{
    seed_rows(client, old, &old->roster, &now->roster);
    PD_EACH_BIT (trait, old->traits)
        seed_rows(client, old, &old->tables[trait], &now->tables[trait]);
}

static void disturb_maker(const pd_stretch *tick, const pred_effect *effect)
{
    if (pd_world_role(tick->before, effect->entity) || pd_world_role(tick->after, effect->entity))
        disturb(tick->client, tick->after, effect->entity);
}

void pd_disturb_makers(const pd_stretch *tick)
{
    const pd_effects *effects = &tick->client->view.effects;
    for (uint32_t i = 0; i < effects->count; i++)
        if (effects->known[i].effect.tick == tick->number)
            disturb_maker(tick, &effects->known[i].effect);
    for (uint32_t i = 0; i < effects->staged_count; i++)
        disturb_maker(tick, &effects->staged[i]);
}

/* Disturbs those whose commands run on this tick, or did. False if one may act anywhere. */
static bool tie_by_commands(const pd_stretch *tick)
{
    pred_client *client = tick->client;
    const pd_commands *commands = &client->commands;
    for (uint32_t id = commands->first; id != commands->unstamped; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        const pred_command_type *type = &client->schema.game.command_types[kept->command.type];
        if (kept->runs != tick->number && kept->command.tick != tick->number)
            continue;
        if (!kept->command.entity || type->flags & PRED_COMMAND_REWINDS)
            return false;
        disturb_if_present(client, tick->before, kept->command.entity);
        disturb_references(client, tick->before, &type->layout, kept->command.payload);
    }
    return true;
}

/* Disturbs those whose input may differ. Other players' is a guess, which any report revises. */
static void tie_by_input(const pd_stretch *tick)
{
    pred_client *client = tick->client;
    const pd_world *worlds[] = {tick->before, tick->after};
    for (size_t i = 0; i < 2; i++) {
        const pd_table *roster = &worlds[i]->roster;
        const pd_role *roles = (const pd_role *)roster->rows;
        if (roster->version && roster->version == client->reconciler.selective.tied_roster)
            continue;
        client->reconciler.selective.tied_roster = roster->version;
        for (uint32_t row = 0; row < roster->count; row++)
            if (roles[row].owner == client->player ? client->reconciler.demanded : roles[row].owner)
                disturb(client, tick->before, roster->ids[row]);
    }
}

/* Disturbs those whose streamed traits changed, and spawns that the room has named but that are not
 * chosen yet: left out of the part, they would show in it as stand-ins. */
static void tie_by_room(const pd_stretch *tick)
{
    pred_client *client = tick->client;
    const pd_table *changed = &client->reconciler.changes.entities;
    const pd_table *roster = &tick->before->roster;
    for (uint32_t row = 0; row < changed->count; row++)
        disturb_if_present(client, tick->before, changed->ids[row]);
    for (uint32_t row = pd_table_seek(roster, 0, PD_SPAWNED); row < roster->count; row++)
        if (!pd_table_has(&client->reconciler.chosen, roster->ids[row]) &&
            pd_world_role(&pd_client_outside(client, tick->number)->world, roster->ids[row]))
            disturb(client, tick->before, roster->ids[row]);
}

/* Disturbs `other` if `entity` is disturbed or has changed. */
static bool tie(const pd_stretch *tick, pred_entity entity, pred_entity other)
{
    pd_reconciler *reconciler = &tick->client->reconciler;
    return (pd_table_has(&reconciler->selective.disturbed, entity) ||
            pd_table_has(&reconciler->changes.entities, entity)) &&
           disturb_if_present(tick->client, tick->before, other);
}

static bool tie_by_references(const pd_stretch *tick, const pd_world *world, uint64_t traits)
{
    const pd_schema *schema = &tick->client->schema;
    bool grew = false;
    PD_EACH_BIT (trait, schema->referring & traits) {
        const pd_table *table = &world->tables[trait];
        for (uint32_t row = 0; row < table->count; row++) {
            pred_entity other;
            for (pd_references walk = {.layout = schema->traits[trait].layout};
                 pd_references_next(&walk, pd_table_row(table, row), &other);)
                grew |= other &&
                        (tie(tick, table->ids[row], other) || tie(tick, other, table->ids[row]));
        }
    }
    return grew;
}

/* How far an undisturbed entity's path is beyond the reach of all that differs. */
static float clearance_of(const pd_stretch *tick, pred_entity entity)
{
    const pd_reconciler *reconciler = &tick->client->reconciler;
    pd_box path = pd_box_join(pd_place_in(tick->before, entity), pd_place_in(tick->after, entity));
    const pd_disturbance *rows = (const pd_disturbance *)reconciler->selective.disturbed.rows;
    const pd_box *changed = (const pd_box *)reconciler->changes.entities.rows;
    float gap = INFINITY;
    for (uint32_t row = 0; row < reconciler->selective.disturbed.count; row++)
        if (!rows[row].is_new)
            gap = fminf(gap, pd_box_gap(path, rows[row].paths));
    for (uint32_t row = 0; row < reconciler->changes.entities.count; row++)
        gap = fminf(gap, pd_box_gap(path, changed[row]));
    return gap - tick->client->schema.game.reach_m;
}

/* Disturbs an entity that is within reach, or else counts it in the clearance. */
static bool tie_by_reach(const pd_stretch *tick, pred_entity entity)
{
    pd_selective *selective = &tick->client->reconciler.selective;
    if (pd_table_has(&selective->disturbed, entity))
        return false;
    float clearance = clearance_of(tick, entity);
    if (clearance <= 0)
        return disturb(tick->client, tick->before, entity);
    selective->clearance = PD_MIN(selective->clearance, clearance);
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

static bool scan(const pd_stretch *tick)
{
    pd_reconciler *reconciler = &tick->client->reconciler;
    pd_selective *selective = &reconciler->selective;
    const pd_schema *schema = &tick->client->schema;
    pd_box all = pd_box_empty();
    for (uint32_t row = 0; row < selective->disturbed.count; row++) {
        pd_disturbance *it = pd_table_row(&selective->disturbed, row);
        it->scanned = it->paths;
        it->is_new = false;
        all = pd_box_join(all, it->paths);
    }
    for (uint32_t row = 0; row < reconciler->changes.entities.count; row++)
        all = pd_box_join(all, *(const pd_box *)pd_table_row(&reconciler->changes.entities, row));

    bool grew = false;
    float margin = tick->record->travel + schema->game.reach_m;
    float nearest = INFINITY;
    selective->clearance = INFINITY;
    PD_EACH_BIT (trait, schema->placed & tick->before->traits) {
        const pd_table *table = &tick->before->tables[trait];
        const pred_field *position = schema->traits[trait].position;
        for (uint32_t row = 0; row < table->count; row++) {
            row = next_within(table, position, row, all.low.x - nearest, all.high.x + nearest);
            if (row == table->count)
                break;
            float gap =
                pd_box_gap(pd_box_at(pd_field_vec3(position, pd_table_row(table, row))), all);
            if (gap > margin)
                nearest = PD_MIN(nearest, gap);
            else
                grew |= tie_by_reach(tick, table->ids[row]);
        }
    }
    if (nearest - margin < selective->clearance)
        selective->clearance = nearest - margin;
    return grew;
}

/* Brings each disturbed entity's paths up to date. True if they may have come within reach of an
 * undisturbed one. */
static bool trace_paths(const pd_stretch *tick, pd_world *stepped)
{
    pd_selective *selective = &tick->client->reconciler.selective;
    float strayed = 0;
    for (uint32_t row = 0; row < selective->disturbed.count; row++) {
        pd_disturbance *it = pd_table_row(&selective->disturbed, row);
        pred_entity entity = selective->disturbed.ids[row];
        it->paths = pd_box_join(pd_box_join(it->old_start, pd_place_in(tick->before, entity)),
                                pd_place_in(tick->after, entity));
        if (stepped)
            it->paths = pd_box_join(it->paths, pd_place_in(stepped, entity));
        strayed = it->is_new ? INFINITY : fmaxf(strayed, pd_box_excess(it->paths, it->scanned));
    }
    return !(strayed < selective->clearance);
}

bool pd_disturb_touched(const pd_stretch *tick, pd_world *stepped)
{
    pred_client *client = tick->client;
    const pd_world *outside = &pd_client_outside(client, tick->number)->world;
    uint64_t traits = tick->before->traits;
    bool ever = false;
    for (bool grew = true; grew; ever |= grew) {
        grew = trace_paths(tick, stepped) && scan(tick);
        grew |= tie_by_references(tick, tick->before, traits);
        grew |= tie_by_references(tick, tick->after, traits);
        grew |= stepped && tie_by_references(tick, stepped, traits);
        grew |=
            tie_by_references(tick, outside, client->schema.streamed & client->step.outside_reads);
    }
    return ever;
}

bool pd_disturb_before(const pd_stretch *tick)
{
    if (!tie_by_commands(tick))
        return false;
    tick->client->reconciler.selective.clearance -= tick->record->travel;
    tie_by_input(tick);
    tie_by_room(tick);
    pd_disturb_touched(tick, NULL);
    return true;
}
