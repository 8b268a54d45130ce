#include "client/reconcile/selective.h"

#include "client/client.h"
#include "client/reconcile/disturbed.h"
#include "world/field.h"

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
    pd_selective selective = {.disturbed =
                                  pd_table_make(arena, 4 * entities, sizeof(pd_disturbance))};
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

/* For a tick that is known to have a record. */
static pd_record *kept_record(const pred_client *client, pred_tick tick)
{
    return client->records.by_tick[tick & client->records.mask];
}

static pd_world *recorded_world(const pred_client *client, pred_tick tick)
{
    return &kept_record(client, tick)->world;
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

/* Past a half, tracking the disturbed entities costs more than it saves. */
static bool is_worth_it(const pd_stretch *tick)
{
    return 2 * tick->client->reconciler.selective.disturbed.count <= tick->before->roster.count + 2;
}

static void run_world(const pd_stretch *tick, pd_world *world, pred_correction *work)
{
    work->rerun_entities = PD_MAX(work->rerun_entities, world->roster.count);
    tick->client->stats.rerun_entity_ticks += world->roster.count;
    pd_client_run_tick(tick->client, world, tick->number, true);
}

/* Steps the disturbed entities alone. False if that added or removed anything. */
static bool step_part(const pd_stretch *tick, pred_correction *work)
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
static void supersede(const pd_stretch *tick)
{
    pred_client *client = tick->client;
    const pd_table *disturbed = &client->reconciler.selective.disturbed;
    for (uint32_t row = 0; row < disturbed->count; row++) {
        pd_disturbance *it = pd_table_row(disturbed, row);
        if (!it->announced) {
            pd_smoothing_hold(client, disturbed->ids[row], PD_CLOSE_BY_SIZE);
            pd_effects_orphan(client, tick->number - 1, disturbed->ids[row]);
        }
        it->announced = true;
        it->old_start = pd_place_in(tick->after, disturbed->ids[row]);
    }
    pd_effects_commit(client);
}

static void write_back(const pd_stretch *tick)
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
        pd_box start = pd_place_in(tick->before, disturbed->ids[row]);
        pd_box end = pd_place_in(tick->after, disturbed->ids[row]);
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
static bool rerun_part(const pd_stretch *tick, pred_correction *work)
{
    pred_client *client = tick->client;
    pd_selective *selective = &client->reconciler.selective;
    bool reshaped =
        isinf(tick->record->travel) || has_room_now(&tick->before->roster, &tick->after->roster);
    PD_EACH_BIT (trait, tick->after->traits)
        reshaped |= has_room_now(&tick->before->tables[trait], &tick->after->tables[trait]);
    if (reshaped || !pd_disturb_before(tick))
        return false;
    if (selective->disturbed.count) {
        do {
            if (!is_worth_it(tick) || !step_part(tick, work))
                return false;
        } while (pd_disturb_touched(tick, &selective->part));
        supersede(tick);
        write_back(tick);
    }
    tick->record->read_serial = pd_client_outside(client, tick->number)->serial;
    return true;
}

/* Re-runs a tick for everybody, and sees who came out differently. False if the ticks after it must
 * be whole too. */
static bool rerun_all(const pd_stretch *tick, pred_correction *work)
{
    pred_client *client = tick->client;
    rewind_world(client, tick->before);
    run_world(tick, &client->world, work);
    pd_residents_follow(client);
    pd_disturb_differences(client, tick->after, &client->world);
    pd_disturb_makers(tick);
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
        pd_disturb_differences(client, &client->world, recorded_world(client, from));
        goes_on = all_placed(recorded_world(client, from));
    }
    for (; goes_on && done < client->tick; done++) {
        pd_record *record = kept_record(client, done + 1);
        const pd_stretch tick = {client, done + 1, record, recorded_world(client, done),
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
