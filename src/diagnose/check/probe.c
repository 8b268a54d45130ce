#include "diagnose/check/probe.h"

#include "base/hash.h"
#include "world/reach.h"

/* Out of range of any sweep. */
#define PROBE_PUSH_M 1000.0F
/* A real number changes by this share of its size and of 1: it shows, and is harmless. */
#define PROBE_NUDGE 0.125

/* The serial of the one state of the room that every run reads. */
enum { PROBE_SERIAL = 1 };

void pd_probe_lay_out(pd_probe *probe, pd_arena *arena, uint32_t entities)
{
    probe->changes = (pd_changes){.entities = pd_table_make(arena, entities, sizeof(pd_box)),
                                  .since = PROBE_SERIAL,
                                  .known = true};
    probe->memos = pd_memos_make(arena, &probe->changes, 1, PRED_MEMOS_PER_ENTITY);
}

void pd_probe_clear(pd_probe *probe)
{
    pd_memos_clear(&probe->memos);
    pd_table_clear(&probe->changes.entities);
}

/* The nth call takes the place of the one before with a chance of 1 in n, so all have the same. */
static void enter_lot(pd_probe *probe, pred_step *step, const pred_memo *memo)
{
    pd_body body = pd_world_body(step->world, memo->entity);
    if (!body.shape)
        return;
    probe->calls++;
    if (pd_hash(step->tick, probe->calls) % probe->calls != 0)
        return;
    probe->entity = memo->entity;
    probe->base = pd_world_base(step->world, memo->entity);
    probe->position = body.position;
    probe->reach_m = memo->reach_m;
    probe->body_trait = body.trait;
}

void pd_probe_call(pd_probe *probe, pred_step *step, const pred_memo *memo)
{
    if (!step->rerun)
        enter_lot(probe, step, memo);
    if (probe->remembers && memo->entity == probe->entity)
        pd_memos_call(&probe->memos, step, memo, probe->pass, PROBE_SERIAL);
    else
        memo->compute(step, memo->arguments, memo->result, memo->user);
}

static void nudge_field(const pred_field *field, void *row)
{
    for (uint32_t element = 0; element < field->size / pd_field_element(field); element++) {
        double numbers[PD_MOST_NUMBERS];
        pd_field_numbers(field, row, element, numbers);
        for (uint32_t i = 0; i < pd_type_of(field->type)->numbers; i++) {
            double *number = &numbers[i];
            double nudge = PROBE_NUDGE * (1 + fabs(*number));
            bool too_high = (field->min < field->max) && (*number + nudge > field->max);
            *number = too_high ? fmax(*number - nudge, field->min) : *number + nudge;
        }
        pd_field_set_numbers(field, row, element, numbers);
    }
}

/* A made-up whole number could be an index out of bounds, so those only get values that they have
 * had. Entities and traits all stay, since a system may count on them. */
static void change_entity(pd_probed_world world, pred_entity entity, uint64_t traits,
                          pred_vec3 push)
{
    PD_EACH_BIT (trait, traits & world.now->traits) {
        pd_table *table = &world.now->tables[trait];
        if (!pd_table_has(table, entity))
            continue;
        const pd_shape *shape = &world.now->store->schema->traits[trait];
        void *row = pd_table_put(table, entity);
        const void *earlier = pd_world_get(world.earlier, entity, trait);
        if (earlier)
            memcpy(row, earlier, shape->size);
        for (uint32_t i = 0; i < shape->layout->field_count; i++) {
            const pred_field *field = &shape->layout->fields[i];
            if (field == shape->position)
                pd_shape_move(shape, row, push);
            else if (pd_type_of(field->type)->class == PD_REAL && !pd_field_is_rotation(field))
                nudge_field(field, row);
        }
    }
}

/* Of an entity that is stepped, systems see the room's streamed traits and no others. */
static void change_stepped(pd_probed_world stepped, pd_probed_world outside, pred_entity entity,
                           uint64_t traits, pred_vec3 push)
{
    change_entity(stepped, entity, traits, push);
    change_entity(outside, entity, traits & outside.now->store->schema->streamed, push);
}

void pd_probe_change_traits(const pd_probe *probe, pd_probed_world stepped, pd_probed_world outside)
{
    change_stepped(stepped, outside, probe->entity, ~pd_bit(probe->body_trait), (pred_vec3){0});
}

void pd_probe_change_beyond(pd_probe *probe, pd_probed_world stepped, pd_probed_world outside)
{
    const pd_table *roster = &outside.now->roster;
    for (uint32_t row = 0; row < roster->count; row++) {
        pred_entity entity = roster->ids[row];
        /* Nothing is reused on a base that moves. */
        if (entity == probe->entity || entity == probe->base)
            continue;
        bool is_stepped = pd_table_has(&stepped.now->roster, entity);
        pd_body body = pd_world_body(is_stepped ? stepped.now : outside.now, entity);
        pred_vec3 way = body.shape ? pd_vec3_sub(body.position, probe->position) : (pred_vec3){0};
        float distance = pd_vec3_length(way);
        pred_vec3 push = pd_vec3_scale(way, distance > 0 ? PROBE_PUSH_M / distance : 0);
        pd_box place = pd_box_at(body.position);
        if (is_stepped) {
            if (!body.shape || distance > probe->reach_m)
                change_stepped(stepped, outside, entity, UINT64_MAX, push);
        } else if (body.shape && pd_box_gap(place, pd_box_at(probe->position)) > probe->reach_m) {
            change_entity(outside, entity, UINT64_MAX, push);
            *(pd_box *)pd_table_append(&probe->changes.entities, entity) =
                pd_box_join(place, pd_place_in(outside.now, entity));
        }
    }
}
