#include "client/view/smoothing.h"

#include "client/view/misdraws.h"
#include "client/view/noticeable.h"
#include "client/view/riders.h"

#include <float.h>

typedef struct held_pose {
    pd_pose pose;
    uint32_t reasons;
    uint64_t traits; /* That it may be in. */
    const pd_known *known;
    pd_look *look; /* While it is released. */
} held_pose;

pd_smoothing pd_smoothing_make(pd_arena *arena, pd_looks *looks)
{
    uint32_t most = looks->offsets.capacity;
    pd_smoothing smoothing = {looks, .held = pd_map_make(arena, most, sizeof(held_pose))};
    smoothing.newcomers = pd_table_make(arena, most, 0);
    return smoothing;
}

static void read_sampled(pd_looks *looks, pred_entity entity, const pd_look *look, uint32_t trait,
                         pd_pose *pose)
{
    PD_ALIGNED uint8_t value[PRED_MAX_TRAIT_SIZE];
    if (!pd_looks_sample(looks, entity, look, trait, value))
        return;
    if (pd_look_is_carried(look))
        pd_riders_carry(looks, look, trait, value);
    pd_pose_read(pose, &looks->ledger->schema.traits[trait], trait, value, value, 0);
}

/* An entity's pose as it is drawn, but for its slide. It is in some of these traits. */
static inline void find_pose(pd_looks *looks, pred_entity entity, const pd_look *look,
                             uint64_t traits, pd_pose *pose)
{
    const pd_schema *schema = &looks->ledger->schema;
    pd_pose_clear(pose);
    for (uint64_t left = traits & (schema->placed | schema->turning); left;) {
        uint32_t trait = pd_lowest_bit(left);
        const void *rows[2];
        /* A correction may move hundreds, so those are spared the blending of their other fields.
         */
        if (!pd_look_is_recorded(looks, look, trait) || pd_look_is_carried(look))
            read_sampled(looks, entity, look, trait, pose);
        else if (pd_looks_recorded(looks, entity, trait, rows))
            pd_pose_read(pose, &schema->traits[trait], trait, rows[0], rows[1], looks->share);
        left &= ~pd_bit(trait) & ((pose->position_trait == PD_NO_TRAIT ? schema->placed : 0) |
                                  (pose->facing_trait == PD_NO_TRAIT ? schema->turning : 0));
    }
    if (pd_look_rides(look))
        pose->position = pd_point_add(pose->position, pd_riders_shift(looks, entity, look));
}

static bool hold_pose(pd_smoothing *smoothing, pred_entity entity, uint64_t traits,
                      uint32_t reasons)
{
    pd_looks *looks = smoothing->looks;
    uint32_t slot = pd_map_find(&smoothing->held, entity);
    const pd_known *known = slot == PD_NO_SLOT ? pd_entities_get(looks->entities, entity) : NULL;
    if (known)
        slot = pd_map_add(&smoothing->held, entity);
    if (slot == PD_NO_SLOT)
        return false;
    held_pose *held = pd_map_row(&smoothing->held, slot);
    if (known) {
        held->known = known;
        if (known->drawn)
            find_pose(looks, entity, pd_looks_get(looks, entity), traits, &held->pose);
        else
            pd_pose_clear(&held->pose);
    }
    held->reasons |= reasons;
    held->traits |= traits;
    return true;
}

bool pd_smoothing_hold(pd_smoothing *smoothing, pred_entity entity, uint32_t reasons)
{
    return hold_pose(smoothing, entity, UINT64_MAX, reasons);
}

/* The traits with a pose that any of a table's predicted entities have. Each kind of entity has its
 * own, so this spares looking for all the others in every one. */
static uint64_t poses_among(pd_looks *looks, const pd_table *table)
{
    const pd_schema *schema = &looks->ledger->schema;
    uint64_t traits = 0;
    PD_EACH_BIT (trait, schema->placed | schema->turning) {
        pd_world *world = schema->predicted & pd_bit(trait) ? &looks->predictor->world
                                                            : &looks->ledger->states.world;
        if (pd_tables_meet(table, &world->tables[trait]))
            traits |= pd_bit(trait);
    }
    return traits;
}

/* `other` is the record of the other drawn tick, or null. */
static void hold_revised_rows(pd_smoothing *smoothing, uint32_t trait, const pd_table *old,
                              const pd_table *revised, pd_record *other)
{
    const pd_schema *schema = &smoothing->looks->ledger->schema;
    pd_table *beside =
        other && pd_pose_is_plain(schema, trait) ? &other->world.tables[trait] : NULL;
    uint64_t traits = 0;
    PD_EACH_DIFF (diff, old, revised, PD_CHANGED) {
        const pd_revised_rows rows = {diff.a, diff.b,
                                      beside ? pd_table_get(beside, diff.entity) : NULL};
        if (rows.other && !pd_pose_changes_noticeably(&schema->traits[trait], rows))
            continue;
        if (!traits)
            traits = pd_bit(trait) | poses_among(smoothing->looks, old);
        hold_pose(smoothing, diff.entity, traits, 0);
    }
}

void pd_smoothing_hold_revised(pd_smoothing *smoothing)
{
    pd_ledger *ledger = smoothing->looks->ledger;
    pd_records *records = &ledger->records;
    for (uint32_t i = 0; i < PD_DRAWN_TICKS; i++) {
        pd_former *former = &records->formers[i];
        pd_record *record = pd_records_at(records, records->drawn + i);
        if (former->revision == PD_UNREVISED || !record)
            continue;
        PD_EACH_BIT (trait, (ledger->schema.placed | ledger->schema.turning) & record->world.traits)
            hold_revised_rows(smoothing, trait, &former->world.tables[trait],
                              &record->world.tables[trait],
                              pd_records_at(records, records->drawn + 1 - i));
    }
}

/* Whether the entity teleported on a tick that is still drawn or judged, with a mark or without. */
static bool leapt_lately(const pd_looks *looks, pred_entity entity, const pd_known *known)
{
    const pd_ledger *ledger = looks->ledger;
    pred_tick since =
        PD_MIN(pd_states_at(&ledger->states, looks->timeline.shown)->tick, ledger->records.first);
    bool told = !pd_ledger_in_sequence(ledger) && known->teleports.newest > since;
    return told || known->predicted_teleports.newest > since ||
           pd_records_show_leap(&ledger->records, entity, known->tuning.jump_distance_m);
}

/* Whether an error that is over the jump distance is still one to slide across. */
static bool slides_far(pd_looks *looks, pred_entity entity, const held_pose *held, float distance_m)
{
    /* One that spans a teleport, as when a shove moves the tick of a wrap, was never travelled. */
    if (held->reasons & PD_HAD_LEAPT || leapt_lately(looks, entity, held->known))
        return false;
    pred_vec3 velocity = pd_world_velocity(&looks->ledger->states.world, entity);
    return held->reasons & (PD_SWITCHED | PD_SHOVED) ||
           distance_m <= pd_vec3_length(velocity) * held->known->tuning.jump_travel_s;
}

/* How long an error takes to close; 0 is a jump. */
static float slide_length(pd_looks *looks, pred_entity entity, const held_pose *held,
                          const pd_offset *error)
{
    const pred_tuning *tuning = &held->known->tuning;
    const pred_quat *turn = &error->turn.rotation;
    float distance = pd_vec3_length(error->way);
    /* About half of the angle, as a quaternion's axis has it: two radians are a large error. */
    float turned =
        fabsf(error->turn.angle) / 2 + pd_vec3_length((pred_vec3){turn->x, turn->y, turn->z});
    float shortest = PD_MIN(tuning->slide_min_s, tuning->slide_max_s);
    if (!isfinite(distance + turned) ||
        (distance > tuning->jump_distance_m && !slides_far(looks, entity, held, distance)))
        return 0;
    if (held->reasons & PD_SHOVED)
        return shortest;
    float far = distance / (tuning->jump_distance_m + FLT_MIN);
    float size = PD_MAX(far, turned);
    return shortest + (tuning->slide_max_s - shortest) * PD_MIN(size, 1.0F);
}

static void start_slide(pd_looks *looks, pred_entity entity, const held_pose *held)
{
    pd_look *look = held->look;
    if (held->reasons & PD_TELEPORTED && look->offsets) {
        look->offsets->slide = (pd_slide){0};
        look->offsets->teleported = true;
    }
    if (held->reasons & PD_TELEPORTED || !held->known->drawn)
        return;
    pd_pose after;
    pd_offset error;
    find_pose(looks, entity, look, held->traits, &after);
    if (!pd_pose_error(&held->pose, &after, &error) || !pd_looks_equip(looks, entity, look))
        return;
    pd_slide *slide = &look->offsets->slide;
    /* Only the new error decides on a jump, and a small one does not hurry a slide under way. */
    float length_s = slide_length(looks, entity, held, &error);
    if (length_s > 0 && !(held->reasons & PD_SHOVED))
        length_s = PD_MAX(length_s, (float)(slide->ends_s - looks->presented_s));
    look->offsets->switched =
        held->reasons & PD_SWITCHED ||
        (look->offsets->switched && pd_slide_goes_on(slide, looks->presented_s));
    pd_slide_add(slide, &error, length_s, looks->presented_s);
    /* One that only changes how it is drawn was not wrong. */
    if (!(held->reasons & PD_SWITCHED))
        pd_misdraw_report(looks->entities, length_s > 0 ? PRED_MISDRAW_SLID : PRED_MISDRAW_JUMPED,
                          entity, looks->ledger->records.drawn,
                          (pred_misdraw){pd_vec3_length(error.way), length_s,
                                         .cause = looks->ledger->progress.rerun_cause});
}

/* Gives each held entity a look, those that are new in one merge. */
static void find_looks(pd_smoothing *smoothing)
{
    const pd_map *all = &smoothing->held;
    pd_table *table = &smoothing->looks->table;
    pd_ranked *order = smoothing->looks->ledger->order;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < all->count; slot++)
        if (!pd_table_has(table, all->ids[slot]))
            order[count++] = (pd_ranked){all->ids[slot], 0};
    pd_table_gather(&smoothing->newcomers, order, count);
    pd_table_merge(table, &smoothing->newcomers);
}

/* False if the look had that basis already. */
static bool switch_basis(pd_look *look, const pd_known *known)
{
    pd_basis basis = pd_basis_of(known);
    if (basis == look->basis)
        return false;
    look->basis = basis;
    if (look->offsets)
        look->offsets->course.base = 0;
    return true;
}

void pd_smoothing_release(pd_smoothing *smoothing)
{
    pd_looks *looks = smoothing->looks;
    pd_map *all = &smoothing->held;
    held_pose *poses = pd_map_row(all, 0);
    find_looks(smoothing);
    /* All bases first, since a rider's pose depends on its base's. */
    for (uint32_t slot = 0; slot < all->count; slot++) {
        held_pose *held = &poses[slot];
        held->look = pd_table_get(&looks->table, all->ids[slot]);
        held->reasons |= switch_basis(held->look, held->known) ? PD_SWITCHED : 0;
    }
    for (uint32_t slot = 0; slot < all->count; slot++)
        start_slide(looks, all->ids[slot], &poses[slot]);
    pd_map_clear(all);
}
