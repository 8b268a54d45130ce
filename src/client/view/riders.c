#include "client/view/riders.h"

#include "client/predict/past.h"

/* A base that strays less than this from its course is still on it. */
#define COURSE_SLACK_M 0.001F

static pd_point on_course(const pd_looks *looks, const pd_course *course)
{
    const pd_ledger *ledger = looks->ledger;
    double drawn_at = pd_ledger_time(ledger, ledger->records.drawn) + looks->share;
    float ahead_s = (float)(drawn_at - course->time) * ledger->schema.tick_s;
    return pd_point_add(course->position, pd_vec3_scale(course->velocity, ahead_s));
}

/* Where a look draws a base, but for what that rides. False if nowhere. */
static bool pose_base(pd_looks *looks, pred_entity entity, const pd_look *look, pd_pose *pose)
{
    const pd_schema *schema = &looks->ledger->schema;
    const pd_known *base = pd_entities_get(looks->entities, entity);
    PD_ALIGNED uint8_t value[PRED_MAX_TRAIT_SIZE];
    pd_pose_clear(pose);
    PD_EACH_BIT (trait, base && base->drawn ? schema->placed | schema->turning : 0) {
        if (!pd_looks_sample(looks, entity, look, trait, value))
            continue;
        if (pd_look_slides(looks, look))
            pd_slide_apply(&look->offsets->slide, looks->presented_s, &schema->traits[trait], trait,
                           value);
        pd_pose_read(pose, &schema->traits[trait], trait, value, value, 0);
    }
    return pose->position_trait != PD_NO_TRAIT;
}

/* --- Riders with carried fields --- */

static bool pose_carrier(pd_looks *looks, pred_entity base, pd_pose *pose)
{
    const pd_ledger *ledger = looks->ledger;
    int64_t time_ns = pd_bases_time_ns(ledger, pd_timeline_server_ticks(&looks->timeline));
    if (pd_bases_ask_host(ledger, base, time_ns, true, pose))
        return true;
    const pd_look *look = pd_looks_get(looks, base);
    if (!pose_base(looks, base, look, pose))
        return false;
    /* It may ride something predicted in its turn, and so on, or in a circle. */
    if (look->lifted_until && !looks->lifts_carrier) {
        looks->lifts_carrier = true;
        pose->position = pd_point_add(pose->position, pd_riders_shift(looks, base, look));
        looks->lifts_carrier = false;
    }
    return true;
}

/* From where predictions have the base to where it is drawn. False if that is nothing. */
static bool find_carry(pd_looks *looks, const pd_course *course, pd_carry *carry)
{
    const pd_pose *stood = pd_bases_kept_pose(&looks->predictor->bases, course->base);
    pd_pose drawn;
    return stood && pose_carrier(looks, course->base, &drawn) &&
           pd_carry_between(&looks->ledger->schema, stood, &drawn, carry);
}

void pd_riders_carry(pd_looks *looks, const pd_look *look, uint32_t trait, void *value)
{
    const pd_schema *schema = &looks->ledger->schema;
    pd_carry carry;
    if (schema->carried & pd_bit(trait) && pd_look_is_recorded(looks, look, trait) &&
        find_carry(looks, &look->offsets->course, &carry))
        pd_carry_row(&carry, &schema->traits[trait], value);
}

static bool has_carried_fields(pd_world *world, pred_entity entity)
{
    PD_EACH_BIT (trait, world->store->schema->carried & world->traits)
        if (pd_world_get(world, entity, trait))
            return true;
    return false;
}

static pd_course carried_course(pd_looks *looks, pred_entity entity)
{
    pd_world *drawn = pd_records_drawn(&looks->ledger->records, looks->share > 0 ? 1 : 0, entity);
    drawn = drawn ? drawn : &looks->predictor->world;
    pred_entity base = pd_world_carrier(drawn, entity, &drawn->roster);
    pd_pose pose;
    if (!pd_bases_kept_pose(&looks->predictor->bases, base) || !pose_carrier(looks, base, &pose))
        return (pd_course){0};
    return (pd_course){base, true,
                       .drawn_rotation = pd_facing_rotation(&looks->ledger->schema, &pose.facing)};
}

/* --- Courses --- */

static pd_course own_course(pd_looks *looks, pred_entity entity)
{
    pd_states *states = &looks->ledger->states;
    pd_world *predicted = &looks->predictor->world;
    pred_entity base = pd_world_carrier(predicted, entity, &predicted->roster);
    const pd_known *carrier = base ? pd_entities_get(looks->entities, base) : NULL;
    pd_body body = carrier && carrier->drawn ? pd_world_body(&states->world, base) : (pd_body){0};
    if (!body.shape)
        return (pd_course){0};
    return (pd_course){base, .position = pd_shape_point(body.shape, body.row),
                       .velocity = pd_world_velocity(&states->world, base),
                       .time = pd_ledger_time(looks->ledger, pd_states_newest(states)->tick)};
}

bool pd_riders_find_course(pd_looks *looks, pred_entity entity, pd_offsets *offsets,
                           pd_course *course)
{
    pd_course *had = &offsets->course;
    *course = has_carried_fields(&looks->predictor->world, entity) ? carried_course(looks, entity)
                                                                   : own_course(looks, entity);
    if (!course->base || course->base != had->base || course->carried != had->carried)
        return course->base || had->base;
    if (!course->carried) {
        pred_vec3 strayed = pd_point_sub(on_course(looks, course), on_course(looks, had));
        return !(pd_vec3_length(strayed) < COURSE_SLACK_M);
    }
    pred_quat turn = pd_quat_multiply(course->drawn_rotation, pd_quat_inverse(had->drawn_rotation));
    if (isfinite(turn.w))
        offsets->slide.offset.way = pd_quat_rotate(turn, offsets->slide.offset.way);
    *had = *course;
    return false;
}

/* --- Interpolated riders of what is predicted --- */

static void note_lift(pd_looks *looks, pred_entity rider)
{
    const pd_source shown = pd_states_source(&looks->ledger->states, looks->timeline.shown);
    /* The shown state lasts until the next, and its riders then take a while to ease off. */
    double eased = looks->timeline.at + 2 * PD_RIDE_EASE_S * shown.schema->game.tick_rate_hz;
    double until = -INFINITY;
    pred_entity base = rider;
    for (uint32_t depth = 0; depth < PD_DEEPEST_RIDER && until < eased; depth++) {
        if ((base = pd_source_base(&shown, base)) == 0)
            break;
        const pd_look *carrier = pd_looks_get(looks, base);
        if (carrier->basis == PD_FROM_RECORDS || pd_look_slides(looks, carrier))
            until = eased;
        else if (carrier->lifted_until)
            until = fmax(until, carrier->lifted_until);
    }
    if (until <= looks->timeline.at || !pd_entities_get(looks->entities, rider))
        return;
    pd_look *look = pd_table_put(&looks->table, rider);
    look->lifted_until =
        (uint32_t)pd_clamp(ceil(until), PD_MAX(look->lifted_until, 1U), UINT32_MAX);
}

void pd_riders_find_lifted(pd_looks *looks)
{
    pd_states *states = &looks->ledger->states;
    const pd_schema *schema = &looks->ledger->schema;
    /* An entity rides in the shown state only if it does in the newest, or has changed since. */
    PD_EACH_BIT (trait, schema->riding & states->world.traits) {
        const pred_field *base = schema->traits[trait].base;
        const pd_table *table = &states->world.tables[trait];
        const pd_trail *trail = &states->trails[trait];
        for (uint32_t row = 0; row < table->count; row++)
            if (pd_field_entity(base, pd_table_row(table, row), 0))
                note_lift(looks, table->ids[row]);
        for (uint32_t row = 0; row < trail->latest.count; row++) {
            const void *then =
                pd_trail_undo(trail, NULL, pd_trail_change(trail, row), looks->timeline.shown);
            if (then && pd_field_entity(base, then, 0))
                note_lift(looks, trail->latest.ids[row]);
        }
    }
}

static pred_vec3 shift_interpolated(pd_ride *ride, pred_entity entity, const pd_look *look)
{
    return look->basis == PD_FROM_NEWEST ? (pred_vec3){0, 0, 0} : pd_ride_shift(ride, entity);
}

static pred_vec3 shift_rider(pd_ride *ride, pred_entity entity, const pd_look *look)
{
    pd_looks *looks = ride->lifter;
    if (look->basis != PD_FROM_RECORDS)
        return shift_interpolated(ride, entity, look);
    if (!look->offsets || pd_look_is_carried(look))
        return (pred_vec3){0, 0, 0};
    const pd_course *course = &look->offsets->course;
    const pd_look *base = pd_looks_get(looks, course->base);
    pd_pose drawn;
    if (!pose_base(looks, course->base, base, &drawn))
        return (pred_vec3){0, 0, 0};
    return pd_vec3_add(pd_point_sub(drawn.position, on_course(looks, course)),
                       shift_interpolated(ride, course->base, base));
}

static pred_vec3 lift_as_drawn(pd_ride *ride, pred_entity base)
{
    pd_looks *looks = ride->lifter;
    const pd_look *look = pd_looks_get(looks, base);
    pd_pose drawn;
    pd_pose then;
    pd_carry carry;
    if (!pose_base(looks, base, look, &drawn) ||
        !pose_base(looks, base, &(pd_look){.basis = PD_FROM_TIMELINE}, &then))
        return (pred_vec3){0, 0, 0};
    if (pd_look_is_carried(look) && find_carry(looks, &look->offsets->course, &carry))
        drawn.position = pd_carry_point(&carry, drawn.position);
    return pd_vec3_add(pd_point_sub(drawn.position, then.position), shift_rider(ride, base, look));
}

pred_vec3 pd_riders_shift(pd_looks *looks, pred_entity entity, const pd_look *look)
{
    pd_ride ride = pd_past_ride(&looks->ledger->states, looks->timeline.shown, looks->timeline.at);
    ride.lift = lift_as_drawn;
    ride.lifter = looks;
    return shift_rider(&ride, entity, look);
}
