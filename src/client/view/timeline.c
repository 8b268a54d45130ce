#include "client/view/timeline.h"

#include "client/client.h"
#include "world/ride.h"

#define TIMELINE_MARGIN_S 0.001

enum {
    TIMELINE_EPISODES = 3,
    MOMENT_STEPS = 1024,      /* A moment is in whole numbers of these, to travel exactly. */
    LONGEST_EXTRAPOLATION = 8 /* In spans between two states. */
};

static void find_shown(pred_client *client)
{
    const pd_states *states = &client->states;
    pd_timeline *timeline = &client->view.timeline;
    timeline->shown = states->count - 1;
    while (timeline->shown > 0 && states->kept[timeline->shown]->time > timeline->at)
        timeline->shown--;
}

void pd_timeline_hear_state(pred_client *client)
{
    const pd_states *states = &client->states;
    /* The shortest of the last few gaps, since a lost state makes a long one. */
    double interval = states->count > 1 ? INFINITY : 1;
    for (uint32_t i = states->count - 1; i > 0 && i + 4 > states->count; i--)
        interval = PD_MIN(interval, states->kept[i]->time - states->kept[i - 1]->time);
    client->view.timeline.send_interval = interval;
    find_shown(client);
}

static double wanted_offset(const pred_client *client)
{
    const pd_timeline *timeline = &client->view.timeline;
    const pred_client_config *config = &client->config;
    double rate = client->schema.game.tick_rate_hz;
    double lag = client->clock.pace.lag;
    double delay = timeline->staleness.floor + timeline->staleness.cover - lag;
    delay = PD_MAX(delay, timeline->send_interval) + TIMELINE_MARGIN_S * rate;
    return lag +
           pd_clamp(delay, config->min_interpolation_s * rate, config->max_interpolation_s * rate);
}

void pd_timeline_advance(pred_client *client)
{
    pd_timeline *timeline = &client->view.timeline;
    const pred_client_config *config = &client->config;
    double rate = client->schema.game.tick_rate_hz;
    double local = client->clock.pace.local;
    double newest = pd_states_newest(&client->states)->time;
    /* Frames alone would hide the worst for as long as their phase happens to miss it. */
    double staleness = PD_MAX(local - newest, client->clock.pace.drought);
    pd_envelope_add(&timeline->staleness, client->now_s, staleness, TIMELINE_EPISODES);

    double behind = timeline->offset - wanted_offset(client);
    bool jumps = !timeline->started || behind > config->jump_s * rate;
    timeline->offset -= jumps ? behind : pd_clock_slew(config, behind, local - timeline->local);
    timeline->local = local;
    double at = PD_MIN(local - timeline->offset, newest + config->max_extrapolation_s * rate);
    timeline->at = timeline->started ? PD_MAX(at, timeline->at) : at;
    timeline->started = true;
    client->stats.frames++;
    client->stats.starved_frames += timeline->at > newest;
    find_shown(client);
}

pd_state *pd_timeline_shown(const pred_client *client)
{
    return client->states.kept[client->view.timeline.shown];
}

/* The two states that a frame is drawn between, or past. */
static void find_pair(const pred_client *client, uint32_t pair[2])
{
    uint32_t shown = client->view.timeline.shown;
    bool starved = shown + 1 == client->states.count;
    pair[0] = starved && shown > 0 ? shown - 1 : shown;
    pair[1] = starved ? shown : shown + 1;
}

static double share_between(const pd_state *a, const pd_state *b, double at)
{
    return b->time > a->time
               ? pd_clamp((at - a->time) / (b->time - a->time), 0, LONGEST_EXTRAPOLATION)
               : 0;
}

pred_moment pd_timeline_moment(const pred_client *client)
{
    uint32_t pair[2];
    find_pair(client, pair);
    const pd_state *a = client->states.kept[pair[0]];
    const pd_state *b = client->states.kept[pair[1]];
    double share = share_between(a, b, client->view.timeline.at);
    double lead = pd_client_in_sequence(client) ? 0 : fmax(client->view.predicted_at - a->time, 0);
    return (pred_moment){a->stamp, b->stamp, (float)(floor(share * MOMENT_STEPS) / MOMENT_STEPS),
                         (float)(floor(lead * MOMENT_STEPS) / MOMENT_STEPS),
                         .relayed = client->relays.count && !client->reconciler.predicts_nothing};
}

static bool blend_states(const pred_client *client, pd_state *a, pd_state *b, float share,
                         pred_entity entity, const pd_resident *resident, uint32_t trait,
                         void *value)
{
    float seconds = (float)(b->time - a->time) * client->schema.tick_s;
    bool teleported = resident && (pd_teleports_between(&resident->teleports, a->tick, b->tick) ||
                                   pd_world_leapt(&a->world, &b->world, entity, trait, seconds,
                                                  resident->tuning.jump_distance_m));
    return pd_world_blend(&a->world, &b->world, entity, trait, share, teleported, value);
}

bool pd_timeline_sample(pred_client *client, pred_entity entity, const pd_resident *resident,
                        uint32_t trait, void *value)
{
    pd_state *const *kept = client->states.kept;
    uint32_t pair[2];
    find_pair(client, pair);
    /* A state that did not give the entity only repeats an older value, so look past it. */
    uint32_t from = pair[0];
    uint32_t to = pair[1];
    while (from > 0 && !pd_state_is_fresh(kept[from], entity) &&
           pd_table_has(&kept[from - 1]->world.roster, entity))
        from--;
    while (to < client->states.count && !pd_state_is_fresh(kept[to], entity))
        to++;
    if (to == client->states.count)
        to = pair[1];
    pd_state *a = kept[pd_world_get(&kept[from]->world, entity, trait) ? from : pair[0]];
    float share = (float)share_between(a, kept[to], client->view.timeline.at);
    return blend_states(client, a, kept[to], share, entity, resident, trait, value);
}

static pd_world *earlier_kept(const pd_ride *ride, uint64_t *cursor, double *time)
{
    const pred_client *client = ride->side;
    if (*cursor == 0)
        return NULL;
    pd_state *state = client->states.kept[--*cursor];
    *time = state->time;
    return &state->world;
}

pd_ride pd_timeline_ride(pred_client *client)
{
    const pd_timeline *timeline = &client->view.timeline;
    return (pd_ride){client, .at = timeline->at, earlier_kept, timeline->shown + 1};
}

/* The index of the last kept state at or before a stamp, or else of the oldest. */
static uint32_t index_at(const pd_states *states, uint64_t stamp)
{
    uint32_t index = states->count - 1;
    while (index > 0 && states->kept[index]->stamp > stamp)
        index--;
    return index;
}

/* A re-run may start after the moment that was drawn. Its first record then has to serve. */
static pd_record *record_near(const pred_client *client, double tick)
{
    return pd_records_at(&client->records, PD_MAX((pred_tick)tick, client->records.first));
}

static pred_vec3 lift_as_recorded(pd_ride *ride, pred_entity base)
{
    pred_client *client = ride->side;
    const pd_states *states = &client->states;
    const pred_moment *seen = &ride->command->seen;
    double drew_at = pd_command_drew_at(ride->command);
    pd_record *records[] = {record_near(client, drew_at), record_near(client, ceil(drew_at))};
    pred_vec3 then;
    pred_vec3 drawn;
    bool lifted = records[0] && records[1] &&
                  pd_ride_place(&states->kept[index_at(states, seen->from)]->world,
                                &states->kept[index_at(states, seen->to)]->world, base,
                                seen->fraction, &then) &&
                  pd_ride_place(&records[0]->world, &records[1]->world, base,
                                (float)(drew_at - floor(drew_at)), &drawn);
    if (!lifted)
        return pd_ride_shift(ride, &client->schema, base);
    /* A predicted base is drawn ahead, but stays on any interpolated one that carries it. */
    pred_entity carrier = pd_riders_carrier(&records[0]->world, base);
    pd_world *world = &states->kept[index_at(states, seen->to)]->world;
    float ahead_s = (float)(drew_at - pd_moment_tick(seen)) * client->schema.tick_s;
    pred_vec3 lift = pd_vec3_sub(pd_vec3_sub(drawn, then),
                                 pd_vec3_scale(pd_world_velocity(world, carrier), ahead_s));
    return pd_vec3_add(lift, pd_ride_shift(ride, &client->schema, carrier));
}

static bool blend_records(pred_client *client, double at, pred_entity entity, uint32_t trait,
                          void *value)
{
    pd_record *a = record_near(client, at);
    pd_record *b = record_near(client, ceil(at));
    const pd_resident *resident = pd_resident_of(client, entity);
    if (!a || !b)
        return false;
    bool cut =
        resident &&
        (pd_teleports_between(&resident->predicted_teleports, (pred_tick)at, (pred_tick)ceil(at)) ||
         pd_world_leapt(&a->world, &b->world, entity, trait, client->schema.tick_s,
                        resident->tuning.jump_distance_m));
    return pd_world_blend(&a->world, &b->world, entity, trait, cut ? 1 : (float)(at - floor(at)),
                          cut, value);
}

pred_result pd_timeline_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                               uint32_t trait, void *value)
{
    pred_client *client = step->context;
    const pred_moment *seen = &command->seen;
    /* What the player saw under this id may have been another entity. */
    const pd_resident *resident = pd_resident_of(client, entity);
    if (resident && resident->life.newest_stamp > (seen->fraction < 1 ? seen->from : seen->to))
        return PRED_ERROR_NOT_FOUND;
    if (seen->relayed && blend_records(client, pd_command_drew_at(command), entity, trait, value))
        return PRED_OK;
    uint32_t from = index_at(&client->states, seen->from);
    uint32_t to = index_at(&client->states, seen->to);
    if (!blend_states(client, client->states.kept[from], client->states.kept[to], seen->fraction,
                      entity, resident, trait, value))
        return PRED_ERROR_NOT_FOUND;
    const pred_field *position = client->schema.traits[trait].position;
    if (position && client->schema.riding && seen->lead > 0) {
        pd_ride ride = {client,
                        command,
                        pd_moment_tick(seen) - (double)client->origin,
                        earlier_kept,
                        (seen->fraction < 1 ? from : to) + 1,
                        .lift = lift_as_recorded};
        pd_field_move(position, value, pd_ride_shift(&ride, &client->schema, entity));
    }
    return PRED_OK;
}
