#include "client/view/riders.h"

#include "client/client.h"

/* A base that strays less than this from its course is still on it. */
#define COURSE_SLACK_M 0.001F

static pred_vec3 on_course(const pred_client *client, const pd_riding *riding)
{
    float ahead_s = (float)(client->view.predicted_at - riding->time) * client->schema.tick_s;
    return pd_vec3_add(riding->position, pd_vec3_scale(riding->velocity, ahead_s));
}

/* Boarding, leaving and a change of course all move the rider, so they slide. */
static void follow_course(pred_client *client, pred_entity entity, pd_resident *rider,
                          pred_entity base)
{
    pd_state *newest = pd_states_newest(&client->states);
    const pd_resident *carrier = base ? pd_resident_of(client, base) : NULL;
    pd_riding riding = {.shifted_until = rider->riding.shifted_until};
    if (carrier && carrier->drawn && !carrier->predicted) {
        pd_body body = pd_world_body(&newest->world, base);
        riding.base = body.shape ? base : 0;
        riding.position = body.position;
        riding.velocity = pd_world_velocity(&newest->world, base);
        riding.time = pd_client_since(client, newest->tick);
    }
    if (riding.base == rider->riding.base &&
        (!riding.base ||
         pd_vec3_length(pd_vec3_sub(on_course(client, &riding),
                                    on_course(client, &rider->riding))) < COURSE_SLACK_M))
        return;
    pd_smoothing_hold(client, entity, PD_CLOSE_SMOOTHLY);
    rider->riding = riding;
}

pred_entity pd_riders_carrier(pd_world *predicted, pred_entity entity)
{
    for (uint32_t depth = 0; depth < PD_DEEPEST_RIDER; depth++) {
        entity = pd_world_base(predicted, entity);
        if (!pd_table_has(&predicted->roster, entity))
            return entity;
    }
    return 0;
}

/* The moment on the timeline until which an interpolated rider of this base may be shifted. */
static double lifts_until(pred_client *client, pd_world *shown, pred_entity base)
{
    double until = -INFINITY;
    for (uint32_t depth = 0; base && depth < PD_DEEPEST_RIDER; depth++) {
        const pd_resident *carrier = pd_resident_of(client, base);
        if (!carrier)
            break;
        /* The shown state lasts until the next, and its riders then take a while to ease off. */
        if (carrier->predicted || pd_smoothing_is_sliding(client, carrier))
            return client->view.timeline.at + 2 * PD_RIDE_EASE_S * client->schema.game.tick_rate_hz;
        until = fmax(until, carrier->riding.shifted_until);
        base = pd_world_base(shown, base);
    }
    return until;
}

void pd_riders_follow(pred_client *client)
{
    for (uint32_t row = 0; row < client->world.roster.count; row++) {
        pred_entity entity = client->world.roster.ids[row];
        pd_resident *rider = pd_resident_of(client, entity);
        if (rider)
            follow_course(client, entity, rider, pd_riders_carrier(&client->world, entity));
    }
    pd_smoothing_release(client);

    pd_world *shown = &pd_timeline_shown(client)->world;
    PD_EACH_BIT (trait, client->schema.riding & shown->traits) {
        const pd_table *table = &shown->tables[trait];
        for (uint32_t row = 0; row < table->count; row++) {
            pred_entity base =
                pd_field_entity(client->schema.traits[trait].base, pd_table_row(table, row), 0);
            pd_resident *rider = base ? pd_resident_of(client, table->ids[row]) : NULL;
            if (rider)
                rider->riding.shifted_until =
                    fmax(rider->riding.shifted_until, lifts_until(client, shown, base));
        }
    }
}

/* Where a base is drawn but for what it rides, or with `on_timeline` where the timeline has it.
 * False if nowhere. */
static bool place_base(pred_client *client, pred_entity entity, bool on_timeline, pred_vec3 *place)
{
    const pd_resident *base = pd_resident_of(client, entity);
    PD_ALIGNED uint8_t value[PRED_MAX_TRAIT_SIZE];
    PD_EACH_BIT (trait, base && base->drawn ? client->schema.placed : 0) {
        if (on_timeline ? !pd_timeline_sample(client, entity, base, trait, value)
                        : !pd_view_sample_alone(client, entity, base, trait, value))
            continue;
        if (!on_timeline)
            pd_smoothing_apply(client, base, trait, value);
        *place = pd_field_vec3(client->schema.traits[trait].position, value);
        return true;
    }
    return false;
}

static pred_vec3 shift_interpolated(pd_ride *ride, pred_entity entity)
{
    pred_client *client = ride->side;
    const pd_resident *rider = pd_resident_of(client, entity);
    if (rider->tuning.flags & PRED_TUNING_UNINTERPOLATED)
        return (pred_vec3){0, 0, 0};
    return pd_ride_shift(ride, &client->schema, entity);
}

static pred_vec3 shift_rider(pd_ride *ride, pred_entity entity, const pd_resident *rider)
{
    pred_client *client = ride->side;
    pred_vec3 drawn;
    if (!rider->predicted)
        return shift_interpolated(ride, entity);
    if (!place_base(client, rider->riding.base, false, &drawn))
        return (pred_vec3){0, 0, 0};
    drawn = pd_vec3_add(drawn, shift_interpolated(ride, rider->riding.base));
    return pd_vec3_sub(drawn, on_course(client, &rider->riding));
}

static pred_vec3 lift_as_drawn(pd_ride *ride, pred_entity base)
{
    pred_vec3 drawn;
    pred_vec3 then;
    if (!place_base(ride->side, base, false, &drawn) || !place_base(ride->side, base, true, &then))
        return (pred_vec3){0, 0, 0};
    drawn = pd_vec3_add(drawn, shift_rider(ride, base, pd_resident_of(ride->side, base)));
    return pd_vec3_sub(drawn, then);
}

pred_vec3 pd_riders_shift(pred_client *client, pred_entity entity, const pd_resident *rider)
{
    pd_ride ride = pd_timeline_ride(client);
    ride.lift = lift_as_drawn;
    return shift_rider(&ride, entity, rider);
}
