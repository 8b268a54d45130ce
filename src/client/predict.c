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
    const pd_states *states = &client->states;
    uint32_t index = states->count - 1;
    while (client->config.flags & PRED_CLIENT_STREAMED_AT_TICK && index > 0 &&
           states->kept[index]->tick > tick)
        index--;
    return states->kept[index];
}

void pd_client_aim_step(pred_client *client, pd_world *world, pred_tick tick, bool rerun)
{
    pred_step *step = &client->step;
    step->world = world;
    step->outside = &pd_client_outside(client, tick)->world;
    step->tick = tick;
    step->rerun = rerun;
    step->order_count = 0;
    step->delta_s = pd_inputs_prepare(&client->inputs, tick, client->step_input, step->user);
    client->reconciler.passes++;
    client->view.effects.staged_count = 0;
}

void pd_client_run_tick(pred_client *client, pd_world *world, pred_tick tick, bool rerun)
{
    pd_client_aim_step(client, world, tick, rerun);
    client->step.order_count = pd_commands_orders(&client->commands, tick, client->step.orders);
    pd_step_run(&client->step);
}

pd_record *pd_client_record(pred_client *client, pred_tick tick)
{
    pd_record *record = pd_records_open(&client->records, tick);
    if (!record)
        return NULL;
    pd_world_copy(&record->world, &client->world);
    record->read_serial = pd_client_outside(client, tick)->serial;
    record->travel = INFINITY;
    if (client->config.hooks.save) {
        bool was_in_callback = client->in_callback;
        client->in_callback = true;
        client->config.hooks.save(record->host_state, client->config.user);
        client->in_callback = was_in_callback;
    }
    return record;
}

void pd_client_predict(pred_client *client)
{
    pred_tick goal = pd_tick_back(client->inputs.newest, (pred_tick)client->clock.input_delay);
    while (client->tick < goal) {
        pred_tick tick = ++client->tick;
        pd_client_run_tick(client, &client->world, tick, false);
        pd_residents_follow(client);
        pd_effects_commit(client);
        pd_record *record = pd_client_record(client, tick);
        pd_record *before = pd_records_at(&client->records, tick - 1);
        if (client->reconciler.selects && before)
            record->travel = pd_selective_travel(&before->world, &client->world);
        client->stats.ticks++;
    }
}
