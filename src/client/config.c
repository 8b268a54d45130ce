/* A client's settings, its memory, and its creation from them. */
#include "base/error.h"
#include "base/maths.h"
#include "client/client.h"

#include <stdio.h>
#include <string.h>

/* How long states are kept by default: for the timeline and its riders, or else for as far as a
 * room lets a command look back, and the wait for its verdict to be judged. */
#define DRAWN_STATES_S (2.0F / 3)
#define REWOUND_STATES_S 1.1F

void pred_client_config_init(pred_client_config *config, size_t size, const pred_game *game)
{
    const pred_client_config defaults = {
        .game = game,
        .caution = 0.5F,
        .max_lead_s = 0.75F,
        .max_slew = 0.05F,
        .jump_s = 10.0F / 60,
        .max_fill_s = 0.2F,
        .max_ticks_per_update = 5,
        .repeated_inputs = 2,
        .max_input_delay_s = 0.1F,
        .history_s = 3.2F,
        .record_s = 2,
        .drift_s = 0.5F,
        .velocity_tolerance_mps = -1,
        .rotation_tolerance_rad = 0.0002F,
        .number_tolerance = 0.0001F,
        .contact_distance_m = 3,
        .tuning = {.position_tolerance_m = 0.05F,
                   .jump_distance_m = PD_JUMP_DISTANCE_M,
                   .jump_travel_s = 0.4F,
                   .slide_min_s = 0.1F,
                   .slide_max_s = 0.4F},
        .max_interpolation_s = 0.2F,
        .max_extrapolation_s = 0.05F,
        .effect_match_s = 0.1F,
        .max_owned = 64,
        .max_unowned = 64,
        .max_relayed = 16,
        .max_effects = 256,
        .max_memos = 16,
        .max_events = 256,
        .event_mask = ~(1U << PRED_EVENT_JUDGED),
    };
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static pred_result check_client_settings(const pred_client_config *config, pred_error *error)
{
    const pd_setting settings[] = {
        PD_SETTING(config, flags, 0, 2 * PRED_CLIENT_IGNORE_RELAYS - 1),
        PD_SETTING(config, estimator, 0, PRED_LEAD_RTT),
        PD_SETTING(config, caution, 0, 1),
        PD_SETTING(config, max_lead_s, 0.01F, 10),
        PD_SETTING(config, max_slew, 0.001F, 0.5),
        PD_SETTING(config, jump_s, 0.01F, 10),
        PD_SETTING(config, max_fill_s, 0, 2),
        PD_SETTING(config, max_ticks_per_update, 1, 1000),
        PD_SETTING(config, repeated_inputs, 0, 32),
        PD_SETTING(config, input_delay_s, 0, 1),
        PD_SETTING(config, input_delay_share, 0, 2),
        PD_SETTING(config, max_input_delay_s, 0, 1),
        PD_SETTING(config, history_s, 0.1F, 60),
        PD_SETTING(config, record_s, 0.1F, 60),
        PD_SETTING(config, max_rerun_s, 0, 60),
        PD_SETTING(config, drift_s, 0, 1e6),
        PD_SETTING(config, velocity_tolerance_mps, -1e9, 1e9),
        PD_SETTING(config, rotation_tolerance_rad, 0, 7),
        PD_SETTING(config, number_tolerance, 0, 1e9),
        PD_SETTING(config, contact_distance_m, 0, 1e9),
        PD_SETTING(config, max_interpolation_s, 0, 10),
        PD_SETTING(config, min_interpolation_s, 0, config->max_interpolation_s),
        PD_SETTING(config, max_extrapolation_s, 0, 0.2F),
        PD_SETTING(config, effect_match_s, 0, 10),
        PD_SETTING(config, max_owned, 0, PRED_MAX_ENTITIES),
        PD_SETTING(config, max_unowned, 0, PRED_MAX_ENTITIES),
        PD_SETTING(config, max_relayed, 0, 4096),
        PD_SETTING(config, max_states, config->max_states ? 2 : 0, 4096),
        PD_SETTING(config, max_effects, 0, 1 << 16),
        PD_SETTING(config, max_memos, 0, 1 << 16),
        PD_SETTING(config, max_events, 1, 1 << 20),
        PD_SETTING(config, host_state_size, 0, 1 << 30),
    };
    if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error) ||
        pd_tuning_check(&config->tuning, error))
        return PRED_ERROR_SETTING;
    bool has_host_state = config->host_state_size > 0;
    if (has_host_state != !!config->hooks.save || has_host_state != !!config->hooks.load)
        return pd_fail(error, PRED_ERROR_SETTING,
                       "host_state_size, hooks.save and hooks.load go together");
    return PRED_OK;
}

static void lay_out_client(pred_client *client, pd_arena *arena)
{
    const pd_schema *schema = &client->schema;
    const pred_client_config *config = &client->config;
    pd_store *store = &client->store;
    uint64_t stepped = schema->predicted | schema->local;
    uint32_t entities = schema->game.max_entities;
    uint32_t predicted = PD_MIN(config->max_owned + config->max_unowned, entities);
    /* The newest few ticks are kept to be drawn, whatever the setting. */
    uint32_t record_ticks =
        PD_MAX(pd_schema_ticks(schema, PD_MIN(config->record_s, config->history_s)) + 1, 5U);
    uint32_t states = config->max_states;
    if (!states)
        states = pd_schema_ticks(schema, schema->rewinds ? REWOUND_STATES_S : DRAWN_STATES_S);
    store->schema = schema;
    client->spans = (pd_spans){
        .history = pd_schema_ticks(schema, config->history_s),
        .max_rerun =
            config->max_rerun_s > 0 ? pd_schema_ticks(schema, config->max_rerun_s) : UINT32_MAX,
        .drift = pd_schema_ticks(schema, config->drift_s),
        .effect_match = pd_schema_ticks(schema, config->effect_match_s),
    };
    client->world = pd_world_make(arena, store, stepped, predicted);
    client->step = pd_step_make(arena, store, stepped, predicted);
    client->step.orders =
        PD_TAKE(arena, schema->game.command_type_count ? PD_KEPT_COMMANDS : 0, pd_order);
    pd_inputs_lay_out(&client->inputs, arena, schema, client->spans.history);
    pd_commands_lay_out(&client->commands, arena, schema);
    client->relays = pd_relays_make(
        arena, schema, config->flags & PRED_CLIENT_IGNORE_RELAYS ? 0 : config->max_relayed);
    client->records =
        pd_records_make(arena, store, record_ticks, predicted, config->host_state_size);
    client->states = pd_states_make(arena, store, states, 2 * predicted);
    pd_reconciler_lay_out(client, arena, predicted, record_ticks);
    pd_view_lay_out(client, arena, predicted);
    client->events = pd_events_make(arena, config, client->view.residents.capacity);
}

static pred_result measure_client(pred_client *draft, const pred_client_config *given,
                                  pred_error *error)
{
    memset(draft, 0, sizeof *draft);
    pred_client_config *config = &draft->config;
    pred_client_config_init(config, sizeof *config, NULL);
    if (!pd_sized_take(config, sizeof *config, given))
        return pd_fail(error, PRED_ERROR_SETTING,
                       "config is null, or not from pred_client_config_init");
    pred_result result = check_client_settings(config, error);
    if (result == PRED_OK)
        result = pd_schema_init(&draft->schema, config->game, error);
    if (result == PRED_OK) {
        config->game = &draft->schema.game;
        PD_TAKE(&draft->arena, 1, pred_client);
        lay_out_client(draft, &draft->arena);
    }
    return result;
}

size_t pred_client_memory(const pred_client_config *config)
{
    pred_client draft;
    return measure_client(&draft, config, NULL) == PRED_OK ? pd_arena_size(&draft.arena) : 0;
}

static void warn_of_missing_velocities(pred_client *client)
{
    const pd_schema *schema = &client->schema;
    PD_EACH_BIT (trait, schema->predicted & ~schema->placed)
        if (schema->traits[trait].velocity)
            return;
    PD_EACH_BIT (trait, schema->predicted & schema->placed) {
        char text[160];
        (void)snprintf(
            text, sizeof text,
            "trait %.60s has a position but no velocity, so its speed is never corrected",
            schema->traits[trait].layout->name);
        if (!schema->traits[trait].velocity)
            pd_client_warn(client, PRED_WARNING_NO_VELOCITY, text);
    }
}

pred_result pred_client_create(const pred_client_config *config, pred_client **created,
                               pred_error *error)
{
    if (!created)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "client is null");
    *created = NULL;
    pred_client draft;
    pred_result result = measure_client(&draft, config, error);
    if (result == PRED_OK)
        result = pd_arena_open(&draft.arena, &draft.config.allocator, error);
    if (result != PRED_OK)
        return result;

    pred_client *client = PD_TAKE(&draft.arena, 1, pred_client);
    *client = draft;
    client->config.game = &client->schema.game;
    lay_out_client(client, &client->arena);
    client->step.side = pd_client_side();
    client->step.context = client;
    client->step.user = client->config.user;
    client->step.predicted = &client->reconciler.chosen;
    pd_client_start_over(client);
    warn_of_missing_velocities(client);
    *created = client;
    return PRED_OK;
}

void pred_client_destroy(pred_client *client)
{
    if (!client || client->in_callback || client->in_link)
        return;
    pd_client_done(client, (pd_call){.kind = PD_CALL_DESTROY});
    if (client->config.link.destroy)
        client->config.link.destroy(client->config.link.user);
    pd_arena_close(&client->arena);
}
