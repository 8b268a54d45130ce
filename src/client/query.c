/* Reading a client. */
#include "base/hash.h"
#include "client/client.h"
#include "client/view/draw.h"

const char *pred_client_error(const pred_client *client)
{
    return client ? client->error.message : "client is null";
}

pred_error *pd_client_error(pred_client *client)
{
    return &client->error;
}

pred_result pred_client_clock(const pred_client *client, pred_clock *clock)
{
    if (!client || !pd_sized_ready(clock))
        return PRED_ERROR_ARGUMENT;
    const pd_ledger *ledger = &client->ledger;
    const pd_looks *looks = &client->view.looks;
    pred_clock reading = {.player = ledger->session.player, .speed = client->clock.speed};
    if (client->clock.running) {
        reading.tick = client->predictor.tick;
        reading.input_tick = ledger->inputs.newest;
        reading.judged_tick = ledger->progress.judged;
        reading.predicted_at = (double)ledger->session.origin + looks->predicted_at;
        reading.interpolated_at = pd_timeline_server_ticks(&looks->timeline);
    }
    if (pd_states_any(&ledger->states))
        reading.state_tick = pd_states_newest(&ledger->states)->tick;
    pd_sized_give(clock, clock->size, &reading, sizeof reading);
    return PRED_OK;
}

pred_player pred_client_player(const pred_client *client)
{
    return client ? client->ledger.session.player : 0;
}

pred_result pred_client_stats(const pred_client *client, pred_stats *stats)
{
    if (!client || !pd_sized_ready(stats))
        return PRED_ERROR_ARGUMENT;
    const pd_ledger *ledger = &client->ledger;
    const pd_clock *clock = &client->clock;
    double tick_s = 1.0 / ledger->schema.game.tick_rate_hz;
    pred_stats figures = ledger->stats;
    figures.over_cap = client->predictor.choice.over_cap;
    figures.predicted_entities = client->predictor.world.roster.count;
    figures.degraded = clock->degraded;
    figures.round_trip_s = clock->pace.round_trip * tick_s / clock->pace.speed;
    figures.room_speed = clock->pace.speed;
    figures.input_delay_ticks = clock->input_delay;
    figures.events_dropped = ledger->events.dropped;
    figures.rerun_slowest_ns = pd_profile_slowest(&client->reconciler.profile, client->now_s);
    if (clock->running) {
        figures.interpolation_delay_s =
            (client->view.looks.timeline.offset - clock->pace.lag) * tick_s;
        if (!pd_ledger_in_sequence(ledger))
            figures.lead_ticks = clock->phase - pd_pace_room(&clock->pace);
    }
    pd_sized_give(stats, stats->size, &figures, sizeof figures);
    return PRED_OK;
}

static bool has_trait(const pred_client *client, uint32_t trait)
{
    return client && trait < client->ledger.schema.game.trait_count;
}

pred_result pred_client_drawn(pred_client *client, pred_entity entity, uint32_t trait, void *value)
{
    if (!has_trait(client, trait) || !value)
        return PRED_ERROR_ARGUMENT;
    return pd_draw(&client->view.looks, entity, trait, value) ? PRED_OK : PRED_ERROR_NOT_FOUND;
}

uint32_t pred_client_drawn_rows(pred_client *client, uint32_t trait, pred_entity *entities,
                                void *values, uint32_t capacity)
{
    if (!client || !entities || (trait != PRED_WHOLE_ENTITY && !has_trait(client, trait)))
        return 0;
    return pd_draw_rows(&client->view.looks, trait, entities, values, capacity);
}

const void *pred_client_received(pred_client *client, pred_entity entity, uint32_t trait)
{
    return has_trait(client, trait) ? pd_world_get(&client->ledger.states.world, entity, trait)
                                    : NULL;
}

const void *pred_client_simulated(pred_client *client, pred_entity entity, uint32_t trait)
{
    if (!has_trait(client, trait))
        return NULL;
    const pd_known *known = pd_entities_get(&client->entities, entity);
    if (known && known->withheld)
        return NULL;
    if (known && known->predicted && client->predictor.world.traits & pd_bit(trait))
        return pd_world_get(&client->predictor.world, entity, trait);
    return pred_client_received(client, entity, trait);
}

const void *pred_client_recorded(pred_client *client, pred_tick tick, pred_entity entity,
                                 uint32_t trait)
{
    pd_record *record =
        has_trait(client, trait) ? pd_records_at(&client->ledger.records, tick) : NULL;
    return record ? pd_world_get(&record->world, entity, trait) : NULL;
}

uint32_t pred_client_controlled(pred_client *client, pred_entity *entities, uint32_t capacity)
{
    if (!client || !entities)
        return 0;
    const pd_table *predicted = &client->predictor.world.roster;
    const pd_table *received = &client->ledger.states.world.roster;
    uint32_t count = 0;
    for (uint32_t a = 0, b = 0; count < capacity;) {
        b = pd_roster_next_role(received, b);
        if (a == predicted->count && b == received->count)
            break;
        pred_entity entity = PD_MIN(pd_table_id(predicted, a), pd_table_id(received, b));
        const pd_role *ours = pd_table_take(predicted, &a, entity);
        const pd_role *rooms = pd_table_take(received, &b, entity);
        const pd_role *role = ours ? ours : rooms;
        const pd_known *known = pd_entities_get(&client->entities, entity);
        if (known && !known->withheld && role && role->owner == client->ledger.session.player)
            entities[count++] = entity;
    }
    return count;
}

bool pred_client_is_predicted(pred_client *client, pred_entity entity)
{
    return client && pd_table_has(&client->predictor.world.roster, entity);
}

pred_update_kind pred_client_update_kind(pred_client *client, pred_entity entity, uint32_t trait)
{
    if (!has_trait(client, trait) || !(client->ledger.schema.predicted & pd_bit(trait)) ||
        !pd_table_has(&client->predictor.choice.chosen, entity))
        return PRED_UPDATE_UNPREDICTED;
    const pd_ruling *ruling = pd_map_get(&client->reconciler.judge.rulings, entity);
    if (ruling && ruling->mispredicted & pd_bit(trait))
        return PRED_UPDATE_MISPREDICTED;
    bool unpredicted = ruling && ruling->unpredicted & pd_bit(trait);
    return unpredicted ? PRED_UPDATE_UNPREDICTED : PRED_UPDATE_SUPPRESSED;
}

void *pred_client_pointer(pred_client *client, pred_entity entity)
{
    const pd_known *known = client ? pd_entities_get(&client->entities, entity) : NULL;
    return known ? known->pointer : NULL;
}

const pred_client_config *pd_client_config(const pred_client *client)
{
    return &client->ledger.config;
}

uint64_t pd_client_hash(pred_client *client)
{
    return pd_hash(pd_world_hash(&client->predictor.world), client->predictor.tick);
}

pred_tick pd_client_predicted_tick(const pred_client *client)
{
    return client->predictor.tick;
}

pd_world *pd_client_prediction(pred_client *client, pred_tick tick)
{
    pd_record *record = pd_records_at(&client->ledger.records, tick);
    return record ? &record->world : NULL;
}

double pd_client_longest_wait(const pred_client *client)
{
    return client->ledger.states.plan.longest_wait;
}

pred_stats *pd_client_tally(pred_client *client)
{
    return &client->ledger.stats;
}
