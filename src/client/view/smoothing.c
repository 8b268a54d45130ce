#include "client/view/smoothing.h"

#include "client/client.h"
#include "world/field.h"

#include <string.h>

static pd_pose pose_of(pred_client *client, pred_entity entity, const pd_resident *resident)
{
    const pd_schema *schema = &client->schema;
    pd_pose pose = {.rotation = pd_quat_identity(),
                    .position_trait = PRED_MAX_TRAITS,
                    .facing_trait = PRED_MAX_TRAITS};
    PD_ALIGNED uint8_t value[PRED_MAX_TRAIT_SIZE];
    PD_EACH_BIT (trait, schema->placed | schema->turning) {
        const pd_shape *shape = &schema->traits[trait];
        bool places = shape->position && pose.position_trait == PRED_MAX_TRAITS;
        bool turns = shape->facing && pose.facing_trait == PRED_MAX_TRAITS;
        if (!(places || turns) || !pd_view_sample(client, entity, resident, trait, value))
            continue;
        if (places) {
            pose.position_trait = (uint8_t)trait;
            pose.position = pd_field_vec3(shape->position, value);
        }
        if (turns) {
            pose.facing_trait = (uint8_t)trait;
            if (shape->facing->type == PRED_ANGLE)
                memcpy(&pose.angle, value + shape->facing->offset, sizeof pose.angle);
            else
                memcpy(&pose.rotation, value + shape->facing->offset, sizeof pose.rotation);
        }
    }
    return pose;
}

/* Whether the entity teleported on a tick that is still drawn or judged, with a mark or without. */
static bool leapt_lately(pred_client *client, pred_entity entity, const pd_resident *resident)
{
    const pd_records *records = &client->records;
    pred_tick since = PD_MIN(pd_timeline_shown(client)->tick, records->first);
    if (resident->teleports.newest > since || resident->predicted_teleports.newest > since)
        return true;
    for (pred_tick tick = records->first + 1; tick < records->end; tick++) {
        pd_record *before = pd_records_at(records, tick - 1);
        pd_record *after = pd_records_at(records, tick);
        if (before && after &&
            pd_world_leapt(&before->world, &after->world, entity,
                           pd_world_body(&after->world, entity).trait, client->schema.tick_s,
                           resident->tuning.jump_distance_m))
            return true;
    }
    return false;
}

void pd_smoothing_hold(pred_client *client, pred_entity entity, pd_closing closing)
{
    const pd_resident *resident = pd_resident_of(client, entity);
    if (!resident || !resident->drawn || !client->states.count)
        return;
    pd_held_pose *held = pd_table_get(&client->view.held, entity);
    if (!held) {
        held = pd_table_put(&client->view.held, entity);
        if (!held)
            return;
        held->pose = pose_of(client, entity, resident);
    }
    held->closing = PD_MAX(held->closing, closing);
    /* Other errors jump if they are large, so only a shove needs to know. */
    held->leapt |= closing == PD_CLOSE_QUICKLY && leapt_lately(client, entity, resident);
}

void pd_smoothing_backdate(pred_client *client, pred_tick tick, pred_entity entity, uint32_t trait,
                           const void *value)
{
    for (pred_tick earlier = pd_view_first_drawn(client); earlier < tick; earlier++) {
        pd_record *record = pd_records_at(&client->records, earlier);
        if (!record || !pd_world_get(&record->world, entity, trait))
            continue;
        pd_smoothing_hold(client, entity, PD_CLOSE_BY_SIZE);
        pd_layout_take(client->schema.traits[trait].layout, value,
                       pd_table_put(&record->world.tables[trait], entity));
    }
}

void pd_smoothing_hold_all(pred_client *client)
{
    for (uint32_t row = 0; row < client->world.roster.count; row++)
        pd_smoothing_hold(client, client->world.roster.ids[row], PD_CLOSE_BY_SIZE);
}

void pd_smoothing_revise(pred_client *client, pred_tick tick)
{
    const pd_schema *schema = &client->schema;
    pd_record *record = pd_records_at(&client->records, tick);
    if (!record || tick - pd_view_first_drawn(client) > 1)
        return;
    PD_EACH_BIT (trait, (schema->placed | schema->turning) & schema->predicted) {
        pd_table *old = &record->world.tables[trait];
        pd_table *now = &client->world.tables[trait];
        for (pd_run run = {0}; pd_run_next(old, now, &run);) {
            for (uint32_t i = 0;
                 run.side == PD_IN_BOTH && (i = pd_run_differs(old, now, &run, i)) < run.count;
                 i++) {
                pd_smoothing_hold(client, old->ids[run.a + i], PD_CLOSE_BY_SIZE);
                memcpy(pd_table_row(old, run.a + i), pd_table_row(now, run.b + i), now->size);
            }
        }
        pd_table_stamp(now, &client->store.stamps);
        old->version = old->lineup == now->lineup ? now->version : 0;
    }
}

static float time_left(const pred_client *client, const pd_slide *slide)
{
    return slide->length_s - (float)(client->view.presented_s - slide->began_s);
}

bool pd_smoothing_is_sliding(const pred_client *client, const pd_resident *resident)
{
    return time_left(client, &resident->slide) > 0;
}

/* What is left of a slide. It closes fastest at first, so a run of corrections still converges. */
static pd_pose offset_now(const pred_client *client, const pd_slide *slide)
{
    float left = time_left(client, slide);
    left = left > 0 ? left / slide->length_s : 0;
    pd_pose offset = slide->offset;
    left *= left;
    offset.position = pd_vec3_scale(offset.position, left);
    offset.angle *= left;
    offset.rotation =
        left > 0 ? pd_quat_blend(pd_quat_identity(), offset.rotation, left) : pd_quat_identity();
    return offset;
}

/* How long an error takes to close; 0 is a jump. */
static float slide_length(pred_client *client, pred_entity entity, const pred_tuning *tuning,
                          const pd_pose *error, pd_closing closing)
{
    const pred_quat *turn = &error->rotation;
    float distance = pd_vec3_length(error->position);
    float turned = fabsf(error->angle) / 2 + pd_vec3_length((pred_vec3){turn->x, turn->y, turn->z});
    float shortest = PD_MIN(tuning->slide_min_s, tuning->slide_max_s);
    if (closing == PD_CLOSE_AT_ONCE || !isfinite(distance + turned))
        return 0;
    if (closing == PD_CLOSE_QUICKLY)
        return shortest;
    if (closing == PD_CLOSE_BY_SIZE && distance > tuning->jump_distance_m) {
        pred_vec3 velocity = pd_world_velocity(&pd_states_newest(&client->states)->world, entity);
        if (!(distance <= pd_vec3_length(velocity) * tuning->jump_travel_s))
            return 0;
    }
    float size = fmaxf(distance / fmaxf(tuning->jump_distance_m, 1e-6F), turned);
    return shortest + (tuning->slide_max_s - shortest) * fminf(size, 1);
}

static bool same_pose(const pd_pose *a, const pd_pose *b)
{
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->angle == b->angle &&
           a->rotation.x == b->rotation.x && a->rotation.y == b->rotation.y &&
           a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

static void release_pose(pred_client *client, pred_entity entity, const pd_held_pose *held)
{
    pd_resident *resident = pd_resident_of(client, entity);
    if (!resident || resident->withheld)
        return;
    const pd_pose *before = &held->pose;
    pd_pose after = pose_of(client, entity, resident);
    if (held->closing != PD_CLOSE_AT_ONCE && same_pose(before, &after))
        return;
    pd_pose error = {.rotation = pd_quat_identity()};
    if (before->position_trait != PRED_MAX_TRAITS && after.position_trait != PRED_MAX_TRAITS)
        error.position = pd_vec3_sub(before->position, after.position);
    if (before->facing_trait == after.facing_trait) {
        error.angle = pd_angle_wrap(before->angle - after.angle);
        error.rotation = pd_quat_multiply(before->rotation, pd_quat_inverse(after.rotation));
    }
    /* An error that spans a teleport, as when a shove moves the tick of a wrap, is no distance to
     * slide across. */
    bool spans_teleport = pd_vec3_length(error.position) > resident->tuning.jump_distance_m &&
                          (held->leapt || leapt_lately(client, entity, resident));
    pd_closing closing = spans_teleport ? PD_CLOSE_AT_ONCE : held->closing;
    /* Only the new error decides on a jump, and a small one does not hurry a slide under way. */
    float length_s = slide_length(client, entity, &resident->tuning, &error, closing);
    if (length_s > 0 && held->closing != PD_CLOSE_QUICKLY)
        length_s = fmaxf(length_s, time_left(client, &resident->slide));
    pd_pose left = offset_now(client, &resident->slide);
    const pd_pose offset = {
        pd_vec3_add(left.position, error.position), pd_angle_wrap(left.angle + error.angle),
        pd_quat_multiply(left.rotation, error.rotation), after.position_trait, after.facing_trait};
    resident->slide =
        length_s > 0 ? (pd_slide){length_s, offset, client->view.presented_s} : (pd_slide){0};
}

void pd_smoothing_release(pred_client *client)
{
    pd_table *held = &client->view.held;
    for (uint32_t row = 0; row < held->count; row++)
        release_pose(client, held->ids[row], pd_table_row(held, row));
    pd_table_clear(held);
}

void pd_smoothing_apply(const pred_client *client, const pd_resident *resident, uint32_t trait,
                        void *value)
{
    const pd_slide *slide = &resident->slide;
    if (!pd_smoothing_is_sliding(client, resident))
        return;
    const pd_shape *shape = &client->schema.traits[trait];
    pd_pose offset = offset_now(client, slide);
    if (trait == offset.position_trait)
        pd_field_move(shape->position, value, offset.position);
    if (trait != offset.facing_trait)
        return;
    uint8_t *facing = (uint8_t *)value + shape->facing->offset;
    if (shape->facing->type == PRED_ANGLE) {
        float angle;
        memcpy(&angle, facing, sizeof angle);
        angle += offset.angle;
        memcpy(facing, &angle, sizeof angle);
    } else {
        pred_quat rotation;
        memcpy(&rotation, facing, sizeof rotation);
        rotation = pd_quat_multiply(offset.rotation, rotation);
        memcpy(facing, &rotation, sizeof rotation);
    }
}
