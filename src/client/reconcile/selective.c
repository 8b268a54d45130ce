#include "client/reconcile/selective.h"

#include "client/client.h"
#include "world/field.h"

typedef struct disturbance {
    pd_box old_start; /* Where the old run began this tick; empty if it did not exist. */
    pd_box paths;     /* Its old and new paths in this tick. */
    pd_box scanned;   /* `paths` at the last scan. */
    bool is_new;      /* No scan has taken it in yet. */
    bool announced;   /* Smoothing and effects know of it. */
} disturbance;

/* One tick of the re-run. `before` is already new; `after` is still the old run's. */
typedef struct stretch {
    pred_client *client;
    pred_tick number;
    pd_record *record;
    pd_world *before, *after;
} stretch;

static bool has_references(const pred_layout *layout)
{
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (pd_type_of(layout->fields[i].type)->class == PD_REFERENCE)
            return true;
    return false;
}

bool pd_selective_possible(const pred_client *client)
{
    return client->schema.game.reach_m > 0 && !client->config.host_state_size &&
           !(client->config.flags & PRED_CLIENT_WHOLE_RERUN) &&
           !has_references(&client->schema.game.input);
}

pd_selective pd_selective_make(pd_arena *arena, pd_store *store, uint32_t entities)
{
    /* A tick starts with little over half of the set disturbed, and can add only entities of its
     * start and of its old and new ends, so the table never fills. */
    pd_selective selective = {.disturbed = pd_table_make(arena, 4 * entities, sizeof(disturbance))};
    selective.part =
        pd_world_make(arena, store, store->schema->predicted | store->schema->local, entities);
    return selective;
}

/* By the stamps, which also show a row that came and went between the two. */
static bool kept_its_rows(const pd_table *before, const pd_table *after)
{
    return (before->lineup && before->lineup == after->lineup) ||
           (before->version && before->version == after->version);
}

float pd_selective_travel(const pd_world *before, const pd_world *after)
{
    if (!kept_its_rows(&before->roster, &after->roster))
        return INFINITY;
    float travel = 0;
    PD_EACH_BIT (trait, after->traits) {
        const pd_table *a = &before->tables[trait];
        const pd_table *b = &after->tables[trait];
        const pred_field *position = after->store->schema->traits[trait].position;
        if (!kept_its_rows(a, b))
            return INFINITY;
        if (position)
            travel = fmaxf(travel, pd_field_travel(position, a->rows, b->rows, a->size, a->count));
    }
    return travel;
}

static pd_box place_in(pd_world *world, pred_entity entity)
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
    disturbance *added = pd_table_put(disturbed, entity);
    *added = (disturbance){.old_start = place_in(old, entity), .is_new = true};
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

static void seed_differences(pred_client *client, pd_world *old, const pd_world *now)
{
    seed_rows(client, old, &old->roster, &now->roster);
    PD_EACH_BIT (trait, old->traits)
        seed_rows(client, old, &old->tables[trait], &now->tables[trait]);
}

/* An entity with no position could be anywhere, so nothing is out of its reach. */
static bool all_placed(pd_world *world)
{
    PD_EACH_BIT (trait, world->store->schema->placed & world->traits)
        if (world->tables[trait].count == world->roster.count)
            return true;
    for (uint32_t row = 0; row < world->roster.count; row++)
        if (!pd_world_body(world, world->roster.ids[row]).shape)
            return false;
    return true;
}

static pd_world *recorded_world(const pred_client *client, pred_tick tick)
{
    return &pd_records_at(&client->records, tick)->world;
}

/* An effect is undone with its entity. If that was not stepped, who emitted it is unknown. */
static bool effects_have_makers(pred_client *client, pred_tick from)
{
    const pd_effects *effects = &client->view.effects;
    for (const pd_known_effect *it = effects->known; it < effects->known + effects->count; it++) {
        pred_tick tick = PD_MIN(it->effect.tick, client->tick);
        if (tick > from && !it->dropped &&
            !pd_world_role(recorded_world(client, tick - 1), it->effect.entity) &&
            !pd_world_role(recorded_world(client, tick), it->effect.entity))
            return false;
    }
    return true;
}

/* Makes the client's own world an earlier one, with the host told who is in it. */
static void rewind_world(pred_client *client, pd_world *earlier)
{
    pd_world_copy(&client->world, earlier);
    pd_residents_follow(client);
    client->reconciler.selective.rewound = true;
}

bool pd_selective_begin(pred_client *client, pred_tick from)
{
    pd_reconciler *reconciler = &client->reconciler;
    pd_selective *selective = &reconciler->selective;
    pd_world *start = recorded_world(client, from);
    if (!reconciler->selects || reconciler->skipped_tick > from || start->roster.count <= 2 ||
        !all_placed(start))
        return false;
    for (pred_tick tick = from + 1; tick <= client->tick; tick++) {
        pd_record *record = pd_records_at(&client->records, tick);
        if (!record)
            return false;
        if (isinf(record->travel))
            record->travel = pd_selective_travel(recorded_world(client, tick - 1), &record->world);
    }
    if (pd_changes_find(client)->everywhere || !effects_have_makers(client, from))
        return false;

    pd_table_clear(&selective->disturbed);
    selective->clearance = 0;
    selective->tied_roster = 0;
    selective->rewound = false;
    if (client->config.hooks.settle || !pd_table_same_ids(&start->roster, &client->world.roster))
        rewind_world(client, start);
    return true;
}

/* Disturbs those whose commands run on this tick, or did. False if one may act anywhere. */
static bool tie_by_commands(const stretch *tick)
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
static void tie_by_input(const stretch *tick)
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
static void tie_by_room(const stretch *tick)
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
static bool tie(const stretch *tick, pred_entity entity, pred_entity other)
{
    pd_reconciler *reconciler = &tick->client->reconciler;
    return (pd_table_has(&reconciler->selective.disturbed, entity) ||
            pd_table_has(&reconciler->changes.entities, entity)) &&
           disturb_if_present(tick->client, tick->before, other);
}

static bool tie_by_references(const stretch *tick, const pd_world *world, uint64_t traits)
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
static float clearance_of(const stretch *tick, pred_entity entity)
{
    const pd_reconciler *reconciler = &tick->client->reconciler;
    pd_box path = pd_box_join(place_in(tick->before, entity), place_in(tick->after, entity));
    const disturbance *rows = (const disturbance *)reconciler->selective.disturbed.rows;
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
static bool tie_by_reach(const stretch *tick, pred_entity entity)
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

static bool scan(const stretch *tick)
{
    pd_reconciler *reconciler = &tick->client->reconciler;
    pd_selective *selective = &reconciler->selective;
    const pd_schema *schema = &tick->client->schema;
    pd_box all = pd_box_empty();
    for (uint32_t row = 0; row < selective->disturbed.count; row++) {
        disturbance *it = pd_table_row(&selective->disturbed, row);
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
static bool trace_paths(const stretch *tick, pd_world *stepped)
{
    pd_selective *selective = &tick->client->reconciler.selective;
    float strayed = 0;
    for (uint32_t row = 0; row < selective->disturbed.count; row++) {
        disturbance *it = pd_table_row(&selective->disturbed, row);
        pred_entity entity = selective->disturbed.ids[row];
        it->paths = pd_box_join(pd_box_join(it->old_start, place_in(tick->before, entity)),
                                place_in(tick->after, entity));
        if (stepped)
            it->paths = pd_box_join(it->paths, place_in(stepped, entity));
        strayed = it->is_new ? INFINITY : fmaxf(strayed, pd_box_excess(it->paths, it->scanned));
    }
    return !(strayed < selective->clearance);
}

/* Takes in all that the disturbed entities touch. `stepped` is their new outcome, if there is one.
 * True if that was anybody. */
static bool spread(const stretch *tick, pd_world *stepped)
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

/* Past a half, tracking the disturbed entities costs more than it saves. */
static bool is_worth_it(const stretch *tick)
{
    return 2 * tick->client->reconciler.selective.disturbed.count <= tick->before->roster.count + 2;
}

static void run_world(const stretch *tick, pd_world *world, pred_correction *work)
{
    work->rerun_entities = PD_MAX(work->rerun_entities, world->roster.count);
    tick->client->stats.rerun_entity_ticks += world->roster.count;
    pd_client_run_tick(tick->client, world, tick->number, true);
}

/* Steps the disturbed entities alone. False if that added or removed anything. */
static bool step_part(const stretch *tick, pred_correction *work)
{
    pd_selective *selective = &tick->client->reconciler.selective;
    pd_world *part = &selective->part;
    pd_world_clear(part);
    for (uint32_t row = 0; row < selective->disturbed.count; row++)
        pd_world_copy_entity(part, tick->before, selective->disturbed.ids[row]);
    pd_table_stamp(&part->roster, &part->store->stamps);
    PD_EACH_BIT (trait, part->traits)
        pd_table_stamp(&part->tables[trait], &part->store->stamps);
    run_world(tick, part, work);
    bool kept = part->roster.lineup != 0;
    PD_EACH_BIT (trait, part->traits)
        kept &= part->tables[trait].lineup != 0;
    return kept;
}

/* The new run of this tick stands, and its record is about to change. */
static void supersede(const stretch *tick)
{
    pred_client *client = tick->client;
    const pd_table *disturbed = &client->reconciler.selective.disturbed;
    for (uint32_t row = 0; row < disturbed->count; row++) {
        disturbance *it = pd_table_row(disturbed, row);
        if (!it->announced) {
            pd_smoothing_hold(client, disturbed->ids[row], PD_CLOSE_BY_SIZE);
            pd_effects_orphan(client, tick->number - 1, disturbed->ids[row]);
        }
        it->announced = true;
        it->old_start = place_in(tick->after, disturbed->ids[row]);
    }
    pd_effects_commit(client);
}

static void write_back(const stretch *tick)
{
    pd_selective *selective = &tick->client->reconciler.selective;
    const pd_table *disturbed = &selective->disturbed;
    /* Those that are gone go first, so that a full record has room for the others. */
    for (uint32_t row = 0; row < disturbed->count; row++)
        PD_EACH_BIT (trait, tick->after->traits)
            if (!pd_world_get(&selective->part, disturbed->ids[row], trait))
                pd_table_drop(&tick->after->tables[trait], disturbed->ids[row]);
    for (uint32_t row = 0; row < disturbed->count; row++)
        if (!pd_world_role(&selective->part, disturbed->ids[row]))
            pd_table_drop(&tick->after->roster, disturbed->ids[row]);
    for (uint32_t row = 0; row < disturbed->count; row++) {
        pd_world_copy_entity(tick->after, &selective->part, disturbed->ids[row]);
        pd_box start = place_in(tick->before, disturbed->ids[row]);
        pd_box end = place_in(tick->after, disturbed->ids[row]);
        tick->record->travel = fmaxf(tick->record->travel,
                                     fmaxf(pd_box_excess(end, start), pd_box_excess(start, end)));
    }
}

/* Whether the old run may have refused, for want of room, a row that would now fit. */
static bool has_room_now(const pd_table *before, const pd_table *after)
{
    return after->count == after->capacity && before->count < after->count;
}

/* Re-runs a tick for the disturbed entities alone. False, with its record as it was, if it cannot.
 */
static bool rerun_part(const stretch *tick, pred_correction *work)
{
    pred_client *client = tick->client;
    pd_selective *selective = &client->reconciler.selective;
    bool reshaped =
        isinf(tick->record->travel) || has_room_now(&tick->before->roster, &tick->after->roster);
    PD_EACH_BIT (trait, tick->after->traits)
        reshaped |= has_room_now(&tick->before->tables[trait], &tick->after->tables[trait]);
    if (reshaped || !tie_by_commands(tick))
        return false;
    selective->clearance -= tick->record->travel;
    tie_by_input(tick);
    tie_by_room(tick);
    spread(tick, NULL);
    if (selective->disturbed.count) {
        do {
            if (!is_worth_it(tick) || !step_part(tick, work))
                return false;
        } while (spread(tick, &selective->part));
        supersede(tick);
        write_back(tick);
    }
    tick->record->read_serial = pd_client_outside(client, tick->number)->serial;
    return true;
}

static void disturb_maker(const stretch *tick, const pred_effect *effect)
{
    if (pd_world_role(tick->before, effect->entity) || pd_world_role(tick->after, effect->entity))
        disturb(tick->client, tick->after, effect->entity);
}

/* Re-runs a tick for everybody, and sees who came out differently. False if the ticks after it must
 * be whole too. */
static bool rerun_all(const stretch *tick, pred_correction *work)
{
    pred_client *client = tick->client;
    const pd_effects *effects = &client->view.effects;
    rewind_world(client, tick->before);
    run_world(tick, &client->world, work);
    pd_residents_follow(client);
    seed_differences(client, tick->after, &client->world);
    /* An entity may come out the same and yet emit something else. */
    for (uint32_t i = 0; i < effects->count; i++)
        if (effects->known[i].effect.tick == tick->number)
            disturb_maker(tick, &effects->known[i].effect);
    for (uint32_t i = 0; i < effects->staged_count; i++)
        disturb_maker(tick, &effects->staged[i]);
    supersede(tick);
    bool placed = all_placed(tick->after) && all_placed(&client->world);
    pd_client_record(client, tick->number);
    client->reconciler.selective.clearance = 0;
    return placed;
}

pred_tick pd_selective_rerun(pred_client *client, pred_tick from, pred_correction *work)
{
    pd_selective *selective = &client->reconciler.selective;
    pred_tick done = from;
    bool goes_on = true;
    if (client->config.hooks.settle) {
        /* The hook may have changed any entity. The client's world has them as they were. */
        seed_differences(client, &client->world, recorded_world(client, from));
        goes_on = all_placed(recorded_world(client, from));
    }
    for (; goes_on && done < client->tick; done++) {
        pd_record *record = pd_records_at(&client->records, done + 1);
        const stretch tick = {client, done + 1, record, recorded_world(client, done),
                              &record->world};
        if (is_worth_it(&tick) && rerun_part(&tick, work))
            continue;
        if (!is_worth_it(&tick))
            break;
        goes_on = rerun_all(&tick, work);
    }
    if (selective->rewound || done < client->tick)
        rewind_world(client, recorded_world(client, done));
    else
        for (uint32_t row = 0; row < selective->disturbed.count; row++)
            pd_world_copy_entity(&client->world, recorded_world(client, done),
                                 selective->disturbed.ids[row]);
    return done;
}
