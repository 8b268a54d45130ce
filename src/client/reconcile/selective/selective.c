#include "client/reconcile/selective/selective.h"

#include "client/entities/presence.h"
#include "world/reach.h"

enum {
    /* A tick starts with little over half of the set disturbed, and can add only entities of its
     * start and of its old and new ends, so a table of this many sets never fills. */
    DISTURBED_SETS = 4,
    /* A set this small is stepped whole in less time than it takes to choose from it. */
    TOO_FEW_TO_SELECT = 2
};

void pd_selective_lay_out(pd_selective *selective, pd_arena *arena, pd_predictor *predictor)
{
    uint32_t most = predictor->selects ? pd_ledger_most_predicted(predictor->ledger) : 0;
    selective->disturbed = (pd_disturbed){
        predictor, .table = pd_table_make(arena, DISTURBED_SETS * most, sizeof(pd_disturbance))};
    selective->part =
        pd_world_make(arena, &predictor->ledger->store, predictor->world.traits, most);
}

/* For a tick that is known to have a record. */
static pd_record *record_of(const pd_predictor *predictor, pred_tick tick)
{
    const pd_records *records = &predictor->ledger->records;
    PD_ASSERT(pd_records_at(records, tick));
    return records->by_tick[tick & records->mask];
}

static pd_world *recorded(const pd_predictor *predictor, pred_tick tick)
{
    return &record_of(predictor, tick)->world;
}

/* An effect is undone with its entity. If that was not stepped, who emitted it is unknown. */
static bool effects_have_makers(const pd_predictor *predictor, pred_tick from)
{
    const pd_effects *effects = predictor->effects;
    for (const pd_live_effect *it = effects->live; it < effects->live + effects->count; it++) {
        pred_tick tick = PD_MIN(it->effect.tick, predictor->tick);
        if (tick > from && !it->dropped &&
            !pd_world_role(recorded(predictor, tick - 1), it->effect.entity) &&
            !pd_world_role(recorded(predictor, tick), it->effect.entity))
            return false;
    }
    return true;
}

static void go_back(pd_selective *selective, pd_world *earlier)
{
    pd_predictor_go_back(selective->disturbed.predictor, earlier);
    selective->went_back = true;
}

bool pd_selective_begin(pd_selective *selective, pred_tick from, const pred_entity *seeds,
                        uint32_t count)
{
    pd_predictor *predictor = selective->disturbed.predictor;
    const pd_ledger *ledger = predictor->ledger;
    pd_world *start = recorded(predictor, from);
    if (!predictor->selects || ledger->progress.skipped > from ||
        start->roster.count <= TOO_FEW_TO_SELECT || !pd_all_placed(start))
        return false;
    for (pred_tick tick = from + 1; tick <= predictor->tick; tick++) {
        pd_record *record = pd_records_at(&ledger->records, tick);
        if (!record)
            return false;
        if (isinf(record->travel))
            record->travel = pd_world_travel(recorded(predictor, tick - 1), &record->world);
    }
    if (pd_changes_find(&predictor->changes, &predictor->step)->everywhere ||
        !effects_have_makers(predictor, from))
        return false;

    selective->went_back = false;
    if (ledger->config.hooks.settle || !pd_table_same_ids(&start->roster, &predictor->world.roster))
        go_back(selective, start);
    pd_disturbed_clear(&selective->disturbed);
    for (uint32_t i = 0; i < count; i++)
        pd_disturbed_seed(&selective->disturbed, start, seeds[i]);
    return true;
}

/* Past a half, tracking the disturbed entities costs more than it saves. */
static bool is_worth_it(const pd_selective *selective, const pd_rerun_tick *tick)
{
    return selective->disturbed.table.count <= tick->before->roster.count / 2 + 1;
}

static void run_world(pd_predictor *predictor, pd_world *world, pred_tick tick, pd_run_kind kind,
                      pred_correction *work)
{
    work->rerun_entities = PD_MAX(work->rerun_entities, world->roster.count);
    predictor->ledger->stats.rerun_entity_ticks += world->roster.count;
    pd_predictor_step(predictor, world, tick, kind);
}

/* Steps the disturbed entities alone. False if that added or removed anything. */
static bool step_part(pd_selective *selective, const pd_rerun_tick *tick, pred_correction *work)
{
    const pd_table *disturbed = &selective->disturbed.table;
    pd_world *part = &selective->part;
    pd_stamps began[PRED_MAX_TRAITS];
    pd_world_clear(part);
    for (uint32_t row = 0; row < disturbed->count; row++)
        pd_world_copy_entity(part, tick->before, disturbed->ids[row]);
    pd_stamps roster = pd_table_stamp(&part->roster, &part->store->stamper);
    PD_EACH_BIT (trait, part->traits)
        began[trait] = pd_table_stamp(&part->tables[trait], &part->store->stamper);
    run_world(selective->disturbed.predictor, part, tick->number, PD_TRIAL_RUN, work);
    bool kept = pd_table_kept_ids(&part->roster, roster);
    PD_EACH_BIT (trait, part->traits)
        kept &= pd_table_kept_ids(&part->tables[trait], began[trait]);
    return kept;
}

/* The new run of this tick stands, and its record is about to change. */
static void supersede(pd_disturbed *disturbed, const pd_rerun_tick *tick)
{
    pd_predictor *predictor = disturbed->predictor;
    for (uint32_t row = 0; row < disturbed->table.count; row++) {
        pd_disturbance *it = pd_table_row(&disturbed->table, row);
        if (!it->orphaned)
            pd_effects_orphan(predictor->effects, tick->number - 1, disturbed->table.ids[row]);
        it->orphaned = true;
        it->old_start = pd_place_in(tick->after, disturbed->table.ids[row]);
    }
    pd_effects_commit(predictor->effects, predictor->tick);
}

static void write_back(pd_selective *selective, const pd_rerun_tick *tick)
{
    const pd_table *disturbed = &selective->disturbed.table;
    pd_records *records = &selective->disturbed.predictor->ledger->records;
    /* Those that are gone go first, so that a full record has room for the others. */
    for (uint32_t row = 0; row < disturbed->count; row++) {
        pred_entity entity = disturbed->ids[row];
        pd_records_amend(records, tick->number, entity);
        PD_EACH_BIT (trait, tick->after->traits)
            if (!pd_world_get(&selective->part, entity, trait))
                pd_table_drop(&tick->after->tables[trait], entity);
        if (!pd_world_role(&selective->part, entity))
            pd_table_drop(&tick->after->roster, entity);
    }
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
static bool rerun_part(pd_selective *selective, const pd_rerun_tick *tick, pred_correction *work)
{
    pd_disturbed *disturbed = &selective->disturbed;
    bool reshaped =
        isinf(tick->record->travel) || has_room_now(&tick->before->roster, &tick->after->roster);
    PD_EACH_BIT (trait, tick->after->traits)
        reshaped |= has_room_now(&tick->before->tables[trait], &tick->after->tables[trait]);
    if (reshaped || !pd_disturbed_add_foreseen(disturbed, tick))
        return false;
    if (disturbed->table.count) {
        do {
            if (!is_worth_it(selective, tick) || !step_part(selective, tick, work))
                return false;
        } while (pd_disturbed_add_touched(disturbed, tick, &selective->part));
        supersede(disturbed, tick);
        write_back(selective, tick);
    }
    tick->record->read_serial = pd_predictor_outside(disturbed->predictor, tick->number)->serial;
    return true;
}

/* Re-runs a tick for everybody, and sees who came out differently. False if the ticks after it must
 * be whole too. */
static bool rerun_all(pd_selective *selective, const pd_rerun_tick *tick, pred_correction *work)
{
    pd_disturbed *disturbed = &selective->disturbed;
    pd_predictor *predictor = disturbed->predictor;
    go_back(selective, tick->before);
    run_world(predictor, &predictor->world, tick->number, PD_RERUN, work);
    pd_presence_follow(predictor->entities, &predictor->world.roster, predictor->tick, NULL);
    pd_disturbed_add_differences(disturbed, tick->after, &predictor->world);
    pd_disturbed_add_makers(disturbed, tick);
    supersede(disturbed, tick);
    bool placed = pd_all_placed(tick->after) && pd_all_placed(&predictor->world);
    pd_predictor_record(predictor, tick->number);
    disturbed->clearance = 0;
    return placed;
}

pred_tick pd_selective_rerun(pd_selective *selective, pred_tick from, pred_correction *work)
{
    pd_disturbed *disturbed = &selective->disturbed;
    pd_predictor *predictor = disturbed->predictor;
    pred_tick done = from;
    bool goes_on = true;
    if (predictor->ledger->config.hooks.settle) {
        /* The hook may have changed any entity. The predicted world has them as they were. */
        pd_disturbed_add_differences(disturbed, &predictor->world, recorded(predictor, from));
        goes_on = pd_all_placed(recorded(predictor, from));
    }
    for (; goes_on && done < predictor->tick; done++) {
        pd_record *record = record_of(predictor, done + 1);
        const pd_rerun_tick tick = {done + 1, record, recorded(predictor, done), &record->world};
        if (is_worth_it(selective, &tick) && rerun_part(selective, &tick, work))
            continue;
        if (!is_worth_it(selective, &tick))
            break;
        goes_on = rerun_all(selective, &tick, work);
    }
    if (selective->went_back || done < predictor->tick)
        pd_predictor_go_back(predictor, recorded(predictor, done));
    else
        for (uint32_t row = 0; row < disturbed->table.count; row++)
            pd_world_copy_entity(&predictor->world, recorded(predictor, done),
                                 disturbed->table.ids[row]);
    return done;
}
