/* Making a client that is joined to a transport. */
#include "base/error.h"
#include "wire/client/connection.h"
#include "world/capacity.h"

void pred_connect_config_init(pred_connect_config *config, size_t size, pred_transport transport)
{
    const pred_connect_config defaults = {.transport = transport,
                                          .timeout_s = PD_DEFAULT_TIMEOUT_S};
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static void lay_out_connection(void *handle, pd_arena *arena)
{
    pd_connection *self = handle;
    pd_format_lay_out(&self->format, arena);
    self->receiver = (pd_receiver){&self->format, .channel = &self->channel, &self->log};
    pd_receiver_lay_out(&self->receiver, pd_transport_message_size(&self->config.transport),
                        self->predicted, arena);
    self->log.lanes =
        PD_TAKE(arena, (size_t)PD_INPUT_LOG * self->format.input.lanes.count, uint32_t);
    self->pieces.capacity = pd_part_limit(&self->format);
    self->pieces.data = PD_TAKE(arena, self->pieces.capacity, uint8_t);
    self->buffer = PD_TAKE(arena, PD_ACTIONS_CAPACITY + PD_BITS_SLACK, uint8_t);
    self->token = PD_TAKE(arena, PRED_MAX_TOKEN_SIZE, uint8_t);
    self->hello.token = PD_TAKE(arena, PRED_MAX_TOKEN_SIZE, uint8_t);
    pd_mail_lay_out(&self->mail, self->config.message ? PD_MAIL_QUEUE : 0, arena);
}

static const pd_blueprint connection_blueprint = PD_BLUEPRINT(pd_connection, lay_out_connection);

/* Checks both configs, and fills `core` and `plan` from them. */
static pred_result plan_connection(const pred_client_config *config,
                                   const pred_connect_config *connect, pred_client_config *core,
                                   pd_connection *plan, pred_error *error)
{
    if (!pd_sized_ready(config) || !connect)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "a config is null, or not from its init function");
    *plan = (pd_connection){0};
    pred_client_config_init(core, sizeof *core, config->game);
    pred_connect_config_init(&plan->config, sizeof plan->config, (pred_transport){0});
    if (!pd_sized_take(core, sizeof *core, config) ||
        !pd_sized_take(&plan->config, sizeof plan->config, connect))
        return pd_fail(error, PRED_ERROR_SETTING, "size: start each config with its init function");
    if (core->link.receive || core->link.send || core->link.destroy)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "link: must be empty, as the wire format is the link");
    if (core->flags & PRED_CLIENT_SEQUENCE)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "flags: a room does not serve PRED_CLIENT_SEQUENCE");
    const pred_connect_config *own = &plan->config;
    const pd_setting settings[] = {
        PD_SETTING(own, flags, 0, PRED_CONNECT_NO_REJOIN | PRED_CONNECT_SLOW_LOAD),
        PD_SETTING(own, token_size, 0, own->token ? PRED_MAX_TOKEN_SIZE : 0),
        PD_SETTING(own, timeout_s, PD_SHORTEST_TIMEOUT_S, PD_LONGEST_TIMEOUT_S),
    };
    pred_result result =
        pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
    if (result == PRED_OK)
        result = pd_transport_take(&plan->config.transport, &connect->transport, true, error);
    if (result == PRED_OK)
        result = pd_schema_init(&plan->format.schema, core->game, error);
    if (result != PRED_OK)
        return result;
    plan->predicted = pd_most_predicted(core, &plan->format.schema.game);
    pd_hello_init(&plan->hello, &plan->format.schema);
    plan->hello.game_version = own->game_version;
    plan->hello.takes_messages = own->message != NULL;
    return PRED_OK;
}

size_t pred_client_connect_memory(const pred_client_config *config,
                                  const pred_connect_config *connect)
{
    pred_client_config core;
    pd_connection plan;
    if (plan_connection(config, connect, &core, &plan, NULL) != PRED_OK)
        return 0;
    size_t size = pred_client_memory(&core);
    return size ? size + pd_handle_size(&connection_blueprint, &plan) : 0;
}

pred_result pred_client_connect(const pred_client_config *config,
                                const pred_connect_config *connect, pred_client **client,
                                pred_error *error)
{
    if (!client)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "client is null");
    *client = NULL;
    pred_client_config core;
    pd_connection plan;
    pred_result result = plan_connection(config, connect, &core, &plan, error);
    pd_connection *self =
        pd_handle_create(&connection_blueprint, &plan, &core.allocator, &result, error);
    if (!self)
        return result;
    core.link = pd_connection_link(self);
    result = pred_client_create(&core, client, error);
    if (result != PRED_OK) {
        pd_arena_close(&self->arena);
        return result;
    }
    self->client = self->receiver.client = *client;
    return pred_client_set_token(*client, connect->token, connect->token_size);
}
