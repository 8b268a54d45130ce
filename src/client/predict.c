/* The client's side of the step, and recording what it gives. */
#include "base/maths.h"
#include "client/client.h"

static const void *client_input(pred_step *step, pred_player player)
{
    pred_client *client = step->context;
    if (player == client->player)
        return client->step_input;
    return pd_relays_input(&client->relays, player, step->tick, step->user);
}

const pd_side *pd_client_side(void)
{
    static const pd_side side = {
        .input = client_input,
        .spawn = pd_residents_spawn,
        .emit = pd_effects_emit,
        .mark = pd_view_predict_mark,
        .rewind = pd_timeline_rewind,
        .memo = pd_memo_call,
    };
    return &side;
}

pd_state *pd_client_outside(const pred_client *client, pred_tick tick)
{
    if (client->config.flags & PRED_CLIENT_STREAMED_AT_TICK)
        return pd_states_through(&client->states, tick);
    return client->states.kept[client->states.count - 1];
}

static inline void aim_step(pred_client *client, pd_world *world, pred_tick tick, bool rerun)
{
    pred_step *step = &client->step;
    step->world = world;
    step->outside = &pd_client_outside(client, tick)->world;
    step->tick = tick;
    step->rerun = rerun;
    step->order_count = 0;
    client->reconciler.passes++;
    client->view.effects.staged_count = 0;
    step->delta_s = pd_inputs_prepare(&client->inputs, tick, client->step_input, step->user);
}

static inline void run_tick(pred_client *client, pd_world *world, pred_tick tick, bool rerun)
{
    aim_step(client, world, tick, rerun);
    if (client->commands.first != client->commands.unstamped)
        client->step.order_count = pd_commands_orders(&client->commands, tick, client->step.orders);
    pd_step_run(&client->step);
    if (client->step.order_count)
        pd_commands_note_refusals(&client->commands, client->step.orders, client->step.order_count);
}

static inline pd_record *record_tick(pred_client *client, pred_tick tick)
{
    pd_record *record = pd_records_at(&client->records, tick);
    if (!record && (record = pd_records_open(&client->records, tick)) == NULL)
        return NULL;
    record->read_serial = pd_client_outside(client, tick)->serial;
    record->travel = INFINITY;
    pd_world_copy(&record->world, &client->world);
    if (client->config.hooks.save) {
        bool was_in_callback = client->in_callback;
        client->in_callback = true;
        client->config.hooks.save(record->host_state, client->config.user);
        client->in_callback = was_in_callback;
    }
    return record;
}

void pd_client_aim_step(pred_client *client, pd_world *world, pred_tick tick, bool rerun)
{
    aim_step(client, world, tick, rerun);
}

void pd_client_run_tick(pred_client *client, pd_world *world, pred_tick tick, bool rerun)
{
    run_tick(client, world, tick, rerun);
}

pd_record *pd_client_record(pred_client *client, pred_tick tick)
{
    return record_tick(client, tick);
}

uint32_t pd_client_run(pred_client *client, pred_tick after, pred_tick through, bool rerun)
{
    const pd_table *roster = &client->world.roster;
    pred_tick first_drawn = pd_view_first_drawn(client);
    uint32_t most = 0;
    for (pred_tick tick = after + 1; tick <= through; tick++) {
        if (rerun) {
            most = PD_MAX(most, roster->count);
            client->stats.rerun_entity_ticks += roster->count;
        } else {
            client->tick = tick;
            client->stats.ticks++;
        }
        run_tick(client, &client->world, tick, rerun);
        if (!roster->lineup || roster->lineup != client->view.present.lineup)
            pd_residents_follow(client);
        if (client->view.effects.staged_count)
            pd_effects_commit(client);
        if (rerun && tick >= first_drawn)
            pd_smoothing_revise(client, tick);
        pd_record *record = record_tick(client, tick);
        pd_record *before =
            client->reconciler.selects && !rerun ? pd_records_at(&client->records, tick - 1) : NULL;
        if (record && before)
            record->travel = pd_selective_travel(&before->world, &client->world);
    }
    return most;
}
