/* A client's memory, and its creation from a config. */
#include "client/client.h"
#include "client/settings.h"

static void lay_out_client(void *handle, pd_arena *arena)
{
    pred_client *client = handle;
    pd_ledger *ledger = &client->ledger;
    ledger->config.game = &ledger->schema.game;
    pd_ledger_lay_out(ledger, arena);
    pd_entities_lay_out(&client->entities, arena, ledger);
    pd_effects_lay_out(&client->effects, arena, &client->entities);
    pd_predictor_lay_out(&client->predictor, arena, &client->effects);
    pd_reconciler_lay_out(&client->reconciler, arena, &client->predictor);
    pd_view_lay_out(&client->view, arena, &client->predictor);
}

static const pd_blueprint client_blueprint = PD_BLUEPRINT(pred_client, lay_out_client);

static pred_result draft_client(pred_client *draft, const pred_client_config *given,
                                pred_error *error)
{
    memset(draft, 0, sizeof *draft);
    pred_client_config *config = &draft->ledger.config;
    pred_client_config_init(config, sizeof *config, NULL);
    if (!pd_sized_take(config, sizeof *config, given))
        return pd_fail(error, PRED_ERROR_SETTING,
                       "config is null, or not from pred_client_config_init with this library's "
                       "headers");
    pred_result result = pd_client_settings_check(config, error);
    if (result == PRED_OK)
        result = pd_schema_init(&draft->ledger.schema, config->game, error);
    if (draft->ledger.schema.carried && config->flags & PRED_CLIENT_STREAMED_AT_TICK)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "flags: carried fields stand on the newest state, so they rule out "
                       "PRED_CLIENT_STREAMED_AT_TICK");
    return result;
}

size_t pred_client_memory(const pred_client_config *config)
{
    pred_client draft;
    return draft_client(&draft, config, NULL) == PRED_OK ? pd_handle_size(&client_blueprint, &draft)
                                                         : 0;
}

static void warn_of_missing_velocities(pd_ledger *ledger)
{
    const pd_schema *schema = &ledger->schema;
    /* A velocity in a trait of its own may serve any of them. */
    if (schema->predicted & schema->moving & ~schema->placed)
        return;
    PD_EACH_BIT (trait, schema->predicted & schema->placed & ~schema->moving)
        pd_events_warn(
            &ledger->events, 0, PRED_WARNING_NO_VELOCITY,
            "trait %.60s has a position but no velocity, so its speed is never corrected",
            schema->traits[trait].layout->name);
}

void pd_client_repeat_warnings(pred_client *client)
{
    pd_events *events = &client->ledger.events;
    const uint32_t mask = events->mask;
    events->mask = 0;
    warn_of_missing_velocities(&client->ledger);
    events->mask = mask;
}

pred_result pred_client_create(const pred_client_config *config, pred_client **created,
                               pred_error *error)
{
    if (!created)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "client is null");
    pred_client draft;
    pred_result result = draft_client(&draft, config, error);
    *created =
        pd_handle_create(&client_blueprint, &draft, &draft.ledger.config.allocator, &result, error);
    if (*created) {
        pd_client_start_over(*created);
        warn_of_missing_velocities(&(*created)->ledger);
    }
    return result;
}

void pred_client_destroy(pred_client *client)
{
    if (!client || client->in_callback || client->in_link)
        return;
    const pred_client_link *link = &client->ledger.config.link;
    pd_client_done(client, (pd_call){.kind = PD_CALL_DESTROY});
    if (link->destroy)
        link->destroy(link->user);
    pd_arena_close(&client->arena);
}
