/* Reading a client. */
#include "base/hash.h"
#include "base/maths.h"
#include "client/client.h"

const char *pred_client_error(const pred_client *client)
{
    return client ? client->error.message : "client is null";
}

pred_result pred_client_clock(const pred_client *client, pred_clock *clock)
{
    if (!client || !pd_sized_ready(clock))
        return PRED_ERROR_ARGUMENT;
    pred_clock reading = {.player = client->player, .speed = client->clock.speed};
    if (client->clock.running) {
        double unit = pd_client_stamp_ticks(client);
        reading.tick = client->tick;
        reading.input_tick = client->inputs.newest;
        reading.judged_tick = client->reconciler.judged_tick;
        reading.predicted_at = (double)client->origin + client->view.predicted_at;
        reading.interpolated_at = (double)client->origin_stamp * unit + client->view.timeline.at;
    }
    reading.state_tick = client->states.count ? pd_states_newest(&client->states)->tick : 0;
    pd_sized_give(clock, clock->size, &reading, sizeof reading);
    return PRED_OK;
}

pred_player pred_client_player(const pred_client *client)
{
    return client ? client->player : 0;
}

pred_result pred_client_stats(const pred_client *client, pred_stats *stats)
{
    if (!client || !pd_sized_ready(stats))
        return PRED_ERROR_ARGUMENT;
    const pd_clock *clock = &client->clock;
    double tick_s = 1.0 / client->schema.game.tick_rate_hz;
    pred_stats figures = client->stats;
    figures.over_cap = client->reconciler.over_cap;
    figures.predicted_entities = client->world.roster.count;
    figures.degraded = clock->degraded;
    figures.round_trip_s = clock->pace.round_trip * tick_s / clock->pace.speed;
    figures.room_speed = clock->pace.speed;
    figures.input_delay_ticks = clock->input_delay;
    figures.events_dropped = client->events.dropped;
    figures.rerun_slowest_ns = pd_reconciler_slowest(client);
    if (clock->running) {
        figures.interpolation_delay_s = (client->view.timeline.offset - clock->pace.lag) * tick_s;
        if (!pd_client_in_sequence(client))
            figures.lead_ticks = clock->phase - pd_pace_room(&clock->pace);
    }
    pd_sized_give(stats, stats->size, &figures, sizeof figures);
    return PRED_OK;
}

static bool has_trait(const pred_client *client, uint32_t trait)
{
    return client && client->states.count && trait < client->schema.game.trait_count;
}

const void *pred_client_received(pred_client *client, pred_entity entity, uint32_t trait)
{
    if (!has_trait(client, trait))
        return NULL;
    return pd_world_get(&pd_states_newest(&client->states)->world, entity, trait);
}

const void *pred_client_simulated(pred_client *client, pred_entity entity, uint32_t trait)
{
    if (!has_trait(client, trait))
        return NULL;
    const pd_resident *resident = pd_resident_of(client, entity);
    if (resident && resident->withheld)
        return NULL;
    if (resident && resident->predicted && client->world.traits & pd_bit(trait))
        return pd_world_get(&client->world, entity, trait);
    return pred_client_received(client, entity, trait);
}

const void *pred_client_recorded(pred_client *client, pred_tick tick, pred_entity entity,
                                 uint32_t trait)
{
    pd_record *record = has_trait(client, trait) ? pd_records_at(&client->records, tick) : NULL;
    return record ? pd_world_get(&record->world, entity, trait) : NULL;
}

uint32_t pred_client_controlled(pred_client *client, pred_entity *entities, uint32_t capacity)
{
    if (!has_trait(client, 0) || !entities)
        return 0;
    pd_world *received = &pd_states_newest(&client->states)->world;
    const pd_table *residents = &client->view.residents;
    uint32_t count = 0;
    for (uint32_t row = 0; row < residents->count && count < capacity; row++) {
        const pd_resident *resident = pd_table_row(residents, row);
        const pd_role *role =
            pd_world_role(resident->predicted ? &client->world : received, residents->ids[row]);
        if (role && role->owner == client->player && !resident->withheld)
            entities[count++] = residents->ids[row];
    }
    return count;
}

bool pred_client_is_predicted(pred_client *client, pred_entity entity)
{
    return client && pd_table_has(&client->world.roster, entity);
}

pred_update_kind pred_client_update_kind(pred_client *client, pred_entity entity, uint32_t trait)
{
    const pd_resident *resident = has_trait(client, trait) ? pd_resident_of(client, entity) : NULL;
    if (!resident || !(client->schema.predicted & pd_bit(trait)) ||
        !pd_table_has(&client->reconciler.chosen, entity))
        return PRED_UPDATE_UNPREDICTED;
    if (resident->judged_serial != client->reconciler.judged_serial)
        return PRED_UPDATE_SUPPRESSED;
    if (resident->mispredicted & pd_bit(trait))
        return PRED_UPDATE_MISPREDICTED;
    return resident->unpredicted & pd_bit(trait) ? PRED_UPDATE_UNPREDICTED : PRED_UPDATE_SUPPRESSED;
}

uint64_t pd_client_hash(pred_client *client)
{
    return pd_hash(pd_world_hash(&client->world), client->tick);
}
