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

void pd_riders_follow(pred_client *client)
{
    pd_view *view = &client->view;
    for (uint32_t row = 0; row < client->world.roster.count; row++) {
        pred_entity entity = client->world.roster.ids[row];
        pd_resident *rider = pd_resident_of(client, entity);
        if (rider)
            follow_course(client, entity, rider, pd_world_base(&client->world, entity));
    }
    pd_smoothing_release(client);

    /* The shown state lasts until the next, and its riders then take a while to ease off. */
    const pd_world *shown = &pd_timeline_shown(client)->world;
    double until = view->timeline.at + 2 * PD_RIDE_EASE_S * client->schema.game.tick_rate_hz;
    PD_EACH_BIT (trait, client->schema.riding & shown->traits) {
        const pd_table *table = &shown->tables[trait];
        for (uint32_t row = 0; row < table->count; row++) {
            pred_entity base =
                pd_field_entity(client->schema.traits[trait].base, pd_table_row(table, row), 0);
            const pd_resident *carrier = base ? pd_resident_of(client, base) : NULL;
            pd_resident *rider = carrier ? pd_resident_of(client, table->ids[row]) : NULL;
            if (rider && (carrier->predicted || pd_smoothing_is_sliding(client, carrier)))
                rider->riding.shifted_until = until;
        }
    }
}

/* Where a base is drawn, and with `on_timeline` where the timeline has it. False if nowhere. */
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

static pred_vec3 lift_as_drawn(const pd_ride *ride, pred_entity base)
{
    pred_vec3 drawn;
    pred_vec3 then;
    return place_base(ride->side, base, false, &drawn) && place_base(ride->side, base, true, &then)
               ? pd_vec3_sub(drawn, then)
               : (pred_vec3){0, 0, 0};
}

pred_vec3 pd_riders_shift(pred_client *client, pred_entity entity, const pd_resident *rider)
{
    pred_vec3 drawn;
    if (rider->predicted && place_base(client, rider->riding.base, false, &drawn))
        return pd_vec3_sub(drawn, on_course(client, &rider->riding));
    if (rider->predicted || rider->tuning.flags & PRED_TUNING_UNINTERPOLATED)
        return (pred_vec3){0, 0, 0};
    pd_ride ride = pd_timeline_ride(client);
    ride.lift = lift_as_drawn;
    return pd_ride_shift(&ride, &client->schema, entity);
}
