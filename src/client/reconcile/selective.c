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
    pd_world *before, *after;
    float reach, travel;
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
    pd_selective selective = {.disturbed = pd_table_make(arena, 2 * entities, sizeof(disturbance))};
    selective.part =
        pd_world_make(arena, store, store->schema->predicted | store->schema->local, entities);
    return selective;
}

float pd_selective_travel(const pd_world *before, const pd_world *after)
{
    const pd_schema *schema = after->store->schema;
    if (!pd_table_same_ids(&before->roster, &after->roster))
        return INFINITY;
    float travel = 0;
    PD_EACH_BIT (trait, schema->placed & after->traits) {
        const pd_table *a = &before->tables[trait];
        const pd_table *b = &after->tables[trait];
        if (!pd_table_same_ids(a, b))
            return INFINITY;
        float most =
            pd_field_travel(schema->traits[trait].position, a->rows, b->rows, a->size, a->count);
        travel = PD_MAX(travel, most);
    }
    return travel;
}

static pd_box place_in(pd_world *world, pred_entity entity)
{
    pd_body body = pd_world_body(world, entity);
    return body.shape ? pd_box_at(body.position) : pd_box_empty();
}

/* True if the entity was not disturbed until now. `start` is the world at the start of the tick. */
static bool disturb(pred_client *client, pd_world *start, pred_entity entity)
{
    pd_selective *selective = &client->reconciler.selective;
    if (!entity || pd_table_has(&selective->disturbed, entity))
        return false;
    disturbance *added = pd_table_put(&selective->disturbed, entity);
    selective->overflowed |= !added;
    if (added)
        *added = (disturbance){.old_start = place_in(start, entity), .is_new = true};
    return added != NULL;
}

static void disturb_references(pred_client *client, pd_world *start, const pred_layout *layout,
                               const void *value)
{
    pred_entity other;
    for (pd_references walk = {.layout = layout};
         value && pd_references_next(&walk, value, &other);)
        if (other & PD_SPAWNED || pd_table_has(&start->roster, other))
            disturb(client, start, other);
}

void pd_selective_seed(pred_client *client, pd_world *world, pred_entity entity)
{
    disturb(client, world, entity);
    pd_smoothing_hold(client, entity, PD_CLOSE_BY_SIZE);
    /* The room's values may undo a reference that the old run followed. */
    PD_EACH_BIT (trait, client->schema.referring & world->traits)
        disturb_references(client, world, client->schema.traits[trait].layout,
                           pd_world_get(world, entity, trait));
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

bool pd_selective_begin(pred_client *client, pred_tick from)
{
    pd_reconciler *reconciler = &client->reconciler;
    pd_selective *selective = &reconciler->selective;
    pd_world *start = &pd_records_at(&client->records, from)->world;
    if (!reconciler->selects || start->roster.count <= 2 || !all_placed(start))
        return false;
    for (pred_tick tick = from + 1; tick <= client->tick; tick++)
        if (!pd_records_at(&client->records, tick))
            return false;
    const pd_changes *changes = pd_changes_find(client);
    if (changes->everywhere || reconciler->skipped_tick > from)
        return false;

    pd_table_clear(&selective->disturbed);
    selective->overflowed = false;
    selective->clearance = 0;
    const pd_commands *commands = &client->commands;
    for (uint32_t id = commands->first; id != commands->unstamped; id++) {
        const pd_kept_command *kept = pd_commands_at(commands, id);
        if (PD_MAX(kept->runs, kept->command.tick) <= from)
            continue;
        if (!kept->command.entity)
            return false;
        disturb(client, start, kept->command.entity);
        disturb_references(client, start,
                           &client->schema.game.command_types[kept->command.type].layout,
                           kept->command.payload);
    }
    for (uint32_t row = 0; row < changes->entities.count; row++)
        if (pd_table_has(&start->roster, changes->entities.ids[row]))
            disturb(client, start, changes->entities.ids[row]);
    return true;
}

/* Whoever has other input now is disturbed, whenever it came to have that owner. */
static void tie_by_input(const stretch *tick)
{
    pred_client *client = tick->client;
    bool own = client->reconciler.demanded;
    pd_world *worlds[] = {tick->before, tick->after};
    for (size_t i = 0; (own || client->relays.revised) && i < 2; i++) {
        const pd_table *roster = &worlds[i]->roster;
        for (uint32_t row = 0; row < roster->count; row++) {
            pred_player owner = ((const pd_role *)pd_table_row(roster, row))->owner;
            if (owner && (owner == client->player ? own : client->relays.revised))
                disturb(client, tick->before, roster->ids[row]);
        }
    }
}

static bool is_predicted_in(const stretch *tick, pred_entity entity)
{
    return pd_table_has(&tick->before->roster, entity) ||
           pd_table_has(&tick->after->roster, entity);
}

/* If either of two entities is disturbed, so is the other. */
static bool tie(const stretch *tick, pred_entity entity, pred_entity other)
{
    pred_client *client = tick->client;
    pd_table *disturbed = &client->reconciler.selective.disturbed;
    if (pd_table_has(disturbed, entity) || !is_predicted_in(tick, entity))
        return is_predicted_in(tick, other) && disturb(client, tick->before, other);
    return (pd_table_has(disturbed, other) ||
            pd_table_has(&client->reconciler.changes.entities, other)) &&
           disturb(client, tick->before, entity);
}

static bool tie_by_references(const stretch *tick, pd_world *world)
{
    const pd_schema *schema = &tick->client->schema;
    bool grew = false;
    PD_EACH_BIT (trait, schema->referring & world->traits) {
        const pd_table *table = &world->tables[trait];
        for (uint32_t row = 0; row < table->count; row++) {
            pred_entity other;
            for (pd_references walk = {.layout = schema->traits[trait].layout};
                 pd_references_next(&walk, pd_table_row(table, row), &other);)
                grew |= other && tie(tick, table->ids[row], other);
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
    return gap - tick->reach;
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
    float margin = tick->travel + tick->reach;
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

/* An entity that the old run spawned in this tick goes with its spawner. */
static bool tie_spawns(const stretch *tick)
{
    const pd_table *after = &tick->after->roster;
    bool grew = false;
    for (pd_run run = {0}; pd_run_next(&tick->before->roster, after, &run);) {
        for (uint32_t i = 0; run.side == PD_ONLY_B && i < run.count; i++) {
            pred_entity entity = after->ids[run.b + i];
            const pd_resident *resident = pd_resident_of(tick->client, entity);
            grew |= tie_by_reach(tick, entity);
            grew |= resident && resident->spawner && tie(tick, entity, resident->spawner);
        }
    }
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
    bool ever = false;
    for (bool grew = true; grew; ever |= grew) {
        grew = trace_paths(tick, stepped) && scan(tick);
        grew |= tie_by_references(tick, tick->before);
        grew |= tie_by_references(tick, tick->after);
        grew |= stepped && tie_by_references(tick, stepped);
        grew |= isinf(tick->travel) && tie_spawns(tick);
    }
    return ever;
}

/* Whether a table was so full that a spawn's fate could depend on entities far away. */
static bool is_tight(const pd_table *before, const pd_table *after, const pd_table *part, bool grew)
{
    return (grew || !pd_table_same_ids(before, after)) &&
           PD_MAX(before->count, after->count) + part->count >= before->capacity;
}

/* Steps the disturbed entities alone. False if the outcome cannot be trusted. */
static bool step_part(const stretch *tick, pred_tick number)
{
    pd_selective *selective = &tick->client->reconciler.selective;
    pd_world *part = &selective->part;
    pd_world_clear(part);
    for (uint32_t row = 0; row < selective->disturbed.count; row++)
        pd_world_copy_entity(part, tick->before, selective->disturbed.ids[row]);
    uint64_t *stamps = &part->store->stamps;
    pd_table_stamp(&part->roster, stamps);
    PD_EACH_BIT (trait, part->traits)
        pd_table_stamp(&part->tables[trait], stamps);
    tick->client->stats.rerun_entity_ticks += part->roster.count;
    pd_client_run_tick(tick->client, part, number, true);

    bool tight =
        is_tight(&tick->before->roster, &tick->after->roster, &part->roster, !part->roster.lineup);
    PD_EACH_BIT (trait, part->traits)
        tight |= is_tight(&tick->before->tables[trait], &tick->after->tables[trait],
                          &part->tables[trait], !part->tables[trait].lineup);
    return !tight && all_placed(part) && (!isinf(tick->travel) || all_placed(tick->after));
}

static void write_back(const stretch *tick, pd_record *record, pred_tick number)
{
    pred_client *client = tick->client;
    pd_selective *selective = &client->reconciler.selective;
    for (uint32_t row = 0; row < selective->disturbed.count; row++) {
        disturbance *it = pd_table_row(&selective->disturbed, row);
        pred_entity entity = selective->disturbed.ids[row];
        if (!it->announced) {
            pd_smoothing_hold(client, entity, PD_CLOSE_BY_SIZE);
            pd_effects_orphan(client, number - 1, entity);
        }
        it->announced = true;
        it->old_start = place_in(tick->after, entity);
        pd_world_copy_entity(tick->after, &selective->part, entity);
        pd_box start = place_in(tick->before, entity);
        pd_box end = place_in(tick->after, entity);
        record->travel =
            fmaxf(record->travel, fmaxf(pd_box_excess(end, start), pd_box_excess(start, end)));
    }
    /* Its new spawns are disturbed from their birth, with no old path. */
    const pd_table *roster = &selective->part.roster;
    for (uint32_t row = pd_table_seek(roster, 0, PD_SPAWNED); row < roster->count; row++) {
        if (disturb(client, tick->after, roster->ids[row])) {
            pd_world_copy_entity(tick->after, &selective->part, roster->ids[row]);
            record->travel = INFINITY;
        }
    }
    pd_effects_commit(client);
}

static bool rerun_tick(pred_client *client, pred_tick number, pred_correction *work)
{
    pd_selective *selective = &client->reconciler.selective;
    pd_record *record = pd_records_at(&client->records, number);
    const stretch tick = {client, &pd_records_at(&client->records, number - 1)->world,
                          &record->world, client->schema.game.reach_m, record->travel};
    selective->clearance -= record->travel;
    tie_by_input(&tick);
    spread(&tick, NULL);
    if (selective->disturbed.count) {
        do {
            /* Past a half, tracking them costs more than it saves. */
            if (selective->overflowed ||
                2 * selective->disturbed.count > tick.before->roster.count + 2 ||
                !step_part(&tick, number))
                return false;
        } while (spread(&tick, &selective->part));
        if (selective->overflowed || selective->disturbed.count + selective->part.roster.count >
                                         selective->disturbed.capacity)
            return false;
        work->rerun_entities = PD_MAX(work->rerun_entities, selective->part.roster.count);
        write_back(&tick, record, number);
    }
    record->read_serial = pd_client_outside(client, number)->serial;
    return true;
}

pred_tick pd_selective_rerun(pred_client *client, pred_tick from, pred_correction *work)
{
    const pd_table *disturbed = &client->reconciler.selective.disturbed;
    pred_tick done = from;
    while (done < client->tick && rerun_tick(client, done + 1, work))
        done++;
    pd_world *result = &pd_records_at(&client->records, done)->world;
    if (done < client->tick || client->reconciler.selective.overflowed) {
        pd_world_copy(&client->world, result);
    } else {
        for (uint32_t row = 0; row < disturbed->count; row++)
            if (!pd_table_has(&result->roster, disturbed->ids[row]))
                pd_world_remove(&client->world, disturbed->ids[row], PRED_WHOLE_ENTITY);
        for (uint32_t row = 0; row < disturbed->count; row++)
            pd_world_copy_entity(&client->world, result, disturbed->ids[row]);
    }
    pd_residents_follow(client);
    return done;
}
