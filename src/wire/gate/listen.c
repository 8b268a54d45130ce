/* Making a room that is served by a gate: the host's, or one of its own around a transport. */
#include "wire/gate/gate.h"
#include "wire/gate/guests.h"

/* The plans of a room's two handles. The gate's is used only if the host gives none. */
typedef struct listen_plan {
    pd_gated_room room;
    pred_gate own_gate;
} listen_plan;

void pred_listen_config_init(pred_listen_config *config, size_t size, pred_transport transport)
{
    const pred_listen_config defaults = {.transport = transport,
                                         .timeout_s = PD_DEFAULT_TIMEOUT_S,
                                         .join_timeout_s = PD_DEFAULT_JOIN_TIMEOUT_S};
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static void lay_out_gated_room(void *handle, pd_arena *arena)
{
    pd_gated_room *self = handle;
    pd_listener_lay_out(&self->listener, arena);
    self->guests = PD_TAKE(arena, self->listener.room_config.max_players, pd_guest *);
}

static const pd_blueprint gated_room_blueprint = PD_BLUEPRINT(pd_gated_room, lay_out_gated_room);

/* The core's own refusal comes first, so that nothing is measured from a setting that is wrong. */
static pred_result check_room_config(const pred_room_config *config, pred_error *error)
{
    if (config->link.receive || config->link.send || config->link.left || config->link.destroy)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "link: must be empty, as the wire format is the link");
    pred_room *refused = NULL;
    return pred_room_memory(config) ? PRED_OK : pred_room_create(config, &refused, error);
}

static pred_result plan_own_gate(const pd_listener *listener, pred_gate *plan, pred_error *error)
{
    const pred_listen_config *listen = &listener->config;
    pred_gate_config config;
    pred_gate_config_init(&config, sizeof config);
    config.transports = &listen->transport;
    config.transport_count = 1;
    config.allocator = listener->room_config.allocator;
    config.max_players = listener->room_config.max_players;
    config.join_timeout_s = listen->join_timeout_s;
    config.queue_bytes = listen->message ? config.queue_bytes : 0;
    pred_result result = pd_gate_plan(&config, plan, error);
    plan->let_go = true;
    return result;
}

/* Checks that the gate's transports can serve the room, and notes their largest message. */
static pred_result check_transports(pd_listener *listener, const pred_gate *gate, pred_error *error)
{
    bool secrets = pd_secret_is_set(listener->room_config.secret);
    pd_format_lay_out(&listener->format, &(pd_arena){0}); /* For the size of its largest entity. */
    for (uint32_t i = 0; i < gate->config.transport_count; i++) {
        uint32_t size = pd_transport_message_size(&gate->transports[i].end);
        if (pd_part_limit(&listener->format) > PD_MOST_PIECES * (size - PD_PIECE_HEADER))
            return pd_fail(error, PRED_ERROR_SETTING,
                           "transport.max_message_size: %u messages of %u bytes may not hold one "
                           "entity with every trait",
                           (unsigned)PD_MOST_PIECES, (unsigned)size);
        listener->message_size = PD_MAX(listener->message_size, size);
        secrets |= gate->transports[i].end.entropy != NULL;
    }
    if (listener->config.hold_s > 0 && !secrets)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "hold_s: the transport has no entropy, so the room's config needs a secret");
    return PRED_OK;
}

static pred_result check_listen_config(const pred_listen_config *config, pred_error *error)
{
    const pd_setting settings[] = {
        PD_SETTING(config, timeout_s, PD_SHORTEST_TIMEOUT_S, PD_LONGEST_TIMEOUT_S),
        PD_SETTING(config, hold_s, 0, PD_LONGEST_TIMEOUT_S),
    };
    if (config->gate && config->transport.size)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "transport: must be all zeros if there is a gate");
    if (config->gate && config->message && !config->gate->config.queue_bytes)
        return pd_fail(error, PRED_ERROR_SETTING, "message: the gate's queue_bytes is 0");
    return pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
}

/* Checks both configs and fills `plan` from them. */
static pred_result plan_listening(const pred_room_config *config, const pred_listen_config *listen,
                                  listen_plan *plan, pred_error *error)
{
    if (!pd_sized_ready(config) || !listen)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "a config is null, or not from its init function");
    pd_listener *listener = &plan->room.listener;
    plan->room = (pd_gated_room){0};
    if (!pd_sized_take(&listener->room_config, sizeof listener->room_config, config) ||
        !pd_sized_take(&listener->config, sizeof listener->config, listen))
        return pd_fail(error, PRED_ERROR_SETTING, "size: start each config with its init function");
    pred_result result = check_room_config(&listener->room_config, error);
    if (result == PRED_OK)
        result = check_listen_config(listen, error);
    if (result == PRED_OK && !listen->gate)
        result = plan_own_gate(listener, &plan->own_gate, error);
    if (result == PRED_OK)
        result = pd_schema_init(&listener->format.schema, config->game, error);
    if (result != PRED_OK)
        return result;
    pd_hello_init(&listener->hello, &listener->format.schema);
    listener->hello.game_version = listen->game_version;
    return check_transports(listener, listen->gate ? listen->gate : &plan->own_gate, error);
}

size_t pred_room_listen_memory(const pred_room_config *config, const pred_listen_config *listen)
{
    listen_plan plan;
    if (plan_listening(config, listen, &plan, NULL) != PRED_OK)
        return 0;
    return pred_room_memory(config) + pd_handle_size(&gated_room_blueprint, &plan.room) +
           (listen->gate ? 0 : pd_gate_size(&plan.own_gate));
}

static pred_result draw_secret(pred_room_config *config, const pred_gate *gate, pred_error *error)
{
    for (uint32_t i = 0; i < gate->config.transport_count && !pd_secret_is_set(config->secret);
         i++) {
        const pred_transport *end = &gate->transports[i].end;
        if (end->entropy && !end->entropy(config->secret, sizeof config->secret))
            return pd_fail(
                error, PRED_ERROR_TRANSPORT,
                "secret: the transport has no random bytes for it, so the config must give it");
    }
    return PRED_OK;
}

/* --- The room's link --- */

static void poll_own_gate(pred_room *room, int64_t now_ns, void *user)
{
    (void)room;
    const pd_gated_room *self = user;
    if (!self->listener.config.gate)
        pred_gate_poll(self->gate, now_ns);
}

/* A broken connection ends only in the gate's flush. Removing its player despawns entities, which
 * the relevance hook must find in the world until all have been sent the capture. */
static void send_states(pred_room *room, bool state_due, void *user)
{
    (void)room;
    pd_gated_room *self = user;
    if (state_due)
        pd_listener_send_states(&self->listener, self->gate->now_s);
    if (!self->listener.config.gate)
        pred_gate_flush(self->gate);
}

static void destroy_gated_room(void *user)
{
    pd_gated_room *self = user;
    pd_gate_remove_room(self);
    pd_arena_close(&self->arena);
}

pred_result pred_room_listen(const pred_room_config *config, const pred_listen_config *listen,
                             pred_room **room, pred_error *error)
{
    if (!room)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "room is null");
    *room = NULL;
    listen_plan plan;
    pred_room_config *core = &plan.room.listener.room_config;
    pred_result result = plan_listening(config, listen, &plan, error);
    if (result != PRED_OK)
        return result;
    result = draw_secret(core, listen->gate ? listen->gate : &plan.own_gate, error);
    pred_gate *own_gate = listen->gate ? NULL : pd_gate_make(&plan.own_gate, &result, error);
    pd_gated_room *self =
        pd_handle_create(&gated_room_blueprint, &plan.room, &core->allocator, &result, error);
    core->link =
        (pred_room_link){poll_own_gate, send_states, pd_guest_left, destroy_gated_room, self};
    if (self)
        result = pred_room_create(core, room, error);
    if (self && result == PRED_OK) {
        self->listener.room = self->listener.streamer.room = *room;
        pd_room_find_turns_with(*room, pd_listener_find_turn);
        pd_gate_add_room(listen->gate ? listen->gate : own_gate, self);
        return PRED_OK;
    }
    if (self)
        pd_arena_close(&self->arena);
    if (own_gate)
        pd_arena_close(&own_gate->arena);
    return result;
}
