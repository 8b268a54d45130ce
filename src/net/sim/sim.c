/* Making a simulated link, and its clock and conditions. */
#include "base/hash.h"
#include "net/common/rules.h"
#include "net/sim/link.h"

/* About 36 years either way, so that no sum of times overflows. */
#define MAX_ELAPSED_NS (INT64_C(1) << 60)

static const pred_sim_config defaults = {
    .size = sizeof defaults,
    .delivery = PRED_ORDERED,
    .max_clients = PD_NET_DEFAULT_PEERS,
    /* Seconds of a busy game, so that only a test of full queues meets one. */
    .queue_bytes = 1 << 20,
    .queue_packets = 4096,
};

void pred_sim_config_init(pred_sim_config *config, size_t size)
{
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static pred_result settle(pred_sim_config *config, const pred_transport *inner, pred_error *error)
{
    if (inner->size) {
        config->delivery = inner->delivery;
        config->max_message_size = inner->max_message_size;
        config->max_clients = 1;
    } else if (!config->max_message_size) {
        config->max_message_size =
            config->delivery == PRED_ORDERED ? PD_NET_ORDERED_SIZE : PD_NET_DATAGRAM_SIZE;
    }
    const pd_setting settings[] = {
        PD_SETTING(config, delivery, PRED_ORDERED, PRED_DATAGRAM),
        PD_SETTING(config, max_clients, 1, PD_NET_MAX_PEERS),
        PD_SETTING(config, max_message_size, PD_NET_MIN_MESSAGE, PD_NET_MAX_MESSAGE),
        PD_SETTING(config, queue_bytes, config->max_message_size, PD_NET_MAX_QUEUE),
        PD_SETTING(config, queue_packets, 1, PD_NET_MAX_QUEUE),
    };
    return pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
}

static pred_sim *lay_out(pd_arena *arena, const pred_sim_config *config)
{
    pred_sim *sim = PD_TAKE(arena, 1, pred_sim);
    pd_link *links = PD_TAKE(arena, config->max_clients, pd_link);
    uint8_t *buffer = PD_TAKE(arena, config->max_message_size, uint8_t);
    for (uint32_t i = 0; i < config->max_clients; i++) {
        pd_link link = {.sim = sim, .now_ns = INT64_MIN};
        link.buffer = PD_TAKE(arena, config->max_message_size, uint8_t);
        link.client.out = pd_pipe_take(arena, config->queue_bytes, config->queue_packets);
        link.server.out = pd_pipe_take(arena, config->queue_bytes, config->queue_packets);
        if (links)
            links[i] = link;
    }
    if (sim)
        *sim = (pred_sim){.config = *config, .links = links, .buffer = buffer, .now_ns = INT64_MIN};
    return sim;
}

/* Each pipe draws its own numbers, so one client's traffic never changes another's delays. */
static void join_pipe(pred_sim *sim, uint32_t client, bool up)
{
    pd_link *link = &sim->links[client];
    pd_pipe *pipe = up ? &link->client.out : &link->server.out;
    pipe->path = &link->path;
    pipe->observer = &sim->observer;
    pipe->client = client;
    pipe->up = up;
    pipe->ordered = sim->config.delivery == PRED_ORDERED;
    pipe->random = pd_hash(pd_hash(pd_hash(0, sim->config.seed), client), up);
    pd_pipe_follow_path(pipe, 0);
}

static pred_result create(const pred_sim_config *given, const pred_transport *inner, pred_sim **out,
                          pred_error *error)
{
    if (!out)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "sim is null");
    *out = NULL;
    pred_sim_config config = defaults;
    pd_path path;
    if (pd_net_config_take(&config, sizeof config, given, error) || settle(&config, inner, error) ||
        pd_path_make(&path, &config.conditions, error))
        return PRED_ERROR_SETTING;

    pd_arena arena = {0};
    lay_out(&arena, &config);
    pred_result result = pd_arena_open(&arena, &config.allocator, error);
    if (result)
        return result;
    pred_sim *sim = lay_out(&arena, &config);
    sim->arena = arena;
    sim->inner = *inner;
    for (uint32_t i = 0; i < config.max_clients; i++) {
        sim->links[i].path = path;
        join_pipe(sim, i, true);
        join_pipe(sim, i, false);
    }
    *out = sim;
    return PRED_OK;
}

pred_result pred_sim_create(const pred_sim_config *config, pred_sim **sim, pred_error *error)
{
    return create(config, &(pred_transport){0}, sim, error);
}

pred_result pred_sim_wrap(const pred_sim_config *config, pred_transport inner, pred_sim **sim,
                          pred_error *error)
{
    if (!inner.size || !inner.open || !inner.poll || !inner.receive || !inner.send ||
        !inner.flush || !inner.close)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "inner must be a client's end of a transport");
    return create(config, &inner, sim, error);
}

void pred_sim_destroy(pred_sim *sim)
{
    if (!sim)
        return;
    /* A client's last words are still on their way. */
    pd_wrapper_pass_up(sim, PD_NEVER - 1);
    pd_arena_close(&sim->arena);
}

int64_t pd_sim_time(pred_sim *sim, int64_t host_ns)
{
    if (sim->own_clock)
        return sim->latest_ns;
    if (!sim->started)
        sim->origin_ns = host_ns;
    sim->started = true;
    int64_t elapsed_ns = (int64_t)((uint64_t)host_ns - (uint64_t)sim->origin_ns);
    if (elapsed_ns > MAX_ELAPSED_NS || elapsed_ns < -MAX_ELAPSED_NS)
        elapsed_ns = elapsed_ns > 0 ? MAX_ELAPSED_NS : -MAX_ELAPSED_NS;
    if (elapsed_ns > sim->latest_ns)
        sim->latest_ns = elapsed_ns;
    return elapsed_ns;
}

void pred_sim_set_time(pred_sim *sim, int64_t now_ns)
{
    if (!sim)
        return;
    sim->own_clock = false;
    pd_sim_time(sim, now_ns);
    sim->own_clock = true;
}

pred_result pred_sim_set_conditions(pred_sim *sim, uint32_t client,
                                    const pred_sim_conditions *conditions, pred_error *error)
{
    if (!sim || !conditions)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "sim or conditions is null");
    if (client != PRED_SIM_ALL_CLIENTS && client >= sim->config.max_clients)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "there is no client %u", client);
    pd_path path;
    if (pd_path_make(&path, conditions, error))
        return PRED_ERROR_SETTING;
    for (uint32_t i = 0; i < sim->config.max_clients; i++) {
        if (client != PRED_SIM_ALL_CLIENTS && client != i)
            continue;
        sim->links[i].path = path;
        pd_pipe_follow_path(&sim->links[i].client.out, sim->latest_ns);
        pd_pipe_follow_path(&sim->links[i].server.out, sim->latest_ns);
    }
    return PRED_OK;
}

void pred_sim_observe(pred_sim *sim,
                      void (*observe)(uint32_t client, bool up, uint32_t size, int64_t delay_ns,
                                      void *user),
                      void *user)
{
    if (sim)
        sim->observer = (pd_observer){observe, user};
}
