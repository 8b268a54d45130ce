#include "client/ledger/ledger.h"

#include "client/ledger/apply.h"

/* How long states are kept by default: for the timeline and its riders, or else for as far as a
 * room lets a command look back, and the wait for its verdict to be judged. */
#define DRAWN_STATES_S (2.0F / 3)
#define REWOUND_STATES_S 1.1F
/* Waiting for turns may use this much of the greatest delay. The rest is left for the link. */
#define TURNS_SHARE 0.75
/* Sequence mode keeps its seconds of input for up to this many steps a second. */
#define FASTEST_STEPS_HZ 1000

enum {
    /* It keeps its seconds of records too, as far as this many bytes go. */
    SHORT_STEP_RECORD_BUDGET = 4 << 20,
    FEWEST_RECORDS = 5, /* The newest few ticks are kept to be drawn, whatever the setting. */
    FEWEST_STATES = 2   /* To draw between. */
};

static pd_states_plan plan_states(const pd_ledger *ledger)
{
    const pd_schema *schema = &ledger->schema;
    const pred_client_config *config = &ledger->config;
    uint32_t predicted = pd_ledger_most_predicted(ledger);
    /* An alias outlasts its spawn's time in the predicted set, so there is room for two sets. */
    pd_states_plan plan = {config->max_states, config->max_states, UINT32_MAX, 2 * predicted,
                           TURNS_SHARE * config->max_interpolation_s * schema->game.tick_rate_hz};
    if (config->max_states)
        return plan;
    float usual_delay_s = PD_MAX(config->min_interpolation_s, config->max_interpolation_s / 2);
    uint32_t drawn = pd_schema_ticks(schema, usual_delay_s) + FEWEST_STATES;
    /* Drawing can do with thinned trails. A rewind must find what the room does. */
    plan.fewest_copies = schema->rewinds ? drawn : pd_copies_for_movers(drawn, &schema->game);
    plan.leavers = pd_ledger_most_leavers(ledger);
    plan.capacity = pd_schema_ticks(schema, schema->rewinds ? REWOUND_STATES_S : DRAWN_STATES_S);
    plan.capacity = PD_MAX(plan.capacity, drawn);
    return plan;
}

/* How many of the shortest steps fit in a time. 0 with a tick clock. */
static uint32_t steps_in(const pd_ledger *ledger, float seconds)
{
    return pd_ledger_in_sequence(ledger) ? (uint32_t)lroundf(seconds * FASTEST_STEPS_HZ) : 0;
}

static pd_records make_records(pd_ledger *ledger, pd_arena *arena)
{
    const pred_client_config *config = &ledger->config;
    uint32_t predicted = pd_ledger_most_predicted(ledger);
    pd_arena one = {0};
    pd_world_make(&one, &ledger->store, ledger->schema.predicted | ledger->schema.local, predicted);
    size_t affordable = SHORT_STEP_RECORD_BUDGET / (pd_arena_size(&one) + config->host_state_size);
    uint32_t steps = steps_in(ledger, PD_MIN(config->record_s, config->history_s));
    uint32_t count = PD_MAX(ledger->spans.record, (uint32_t)PD_MIN(steps, affordable)) + 1;
    return pd_records_make(arena, &ledger->store, count, predicted, config->host_state_size,
                           pd_ledger_in_sequence(ledger) && !config->host_state_size);
}

void pd_ledger_lay_out(pd_ledger *ledger, pd_arena *arena)
{
    const pd_schema *schema = &ledger->schema;
    const pred_client_config *config = &ledger->config;
    uint32_t record = pd_schema_ticks(schema, PD_MIN(config->record_s, config->history_s));
    ledger->store.schema = schema;
    ledger->spans = (pd_spans){
        .history = pd_schema_ticks(schema, config->history_s),
        .record = PD_MAX(record, (uint32_t)FEWEST_RECORDS - 1),
        .max_rerun =
            config->max_rerun_s > 0 ? pd_schema_ticks(schema, config->max_rerun_s) : UINT32_MAX,
        .drift = pd_schema_ticks(schema, config->drift_s),
        .effect_match = pd_schema_ticks(schema, config->effect_match_s),
    };
    pd_inputs_lay_out(&ledger->inputs, arena, schema, ledger->spans.history,
                      steps_in(ledger, config->history_s));
    pd_commands_lay_out(&ledger->commands, arena, schema);
    ledger->relays = pd_relays_make(
        arena, schema, config->flags & PRED_CLIENT_IGNORE_RELAYS ? 0 : config->max_relayed);
    ledger->records = make_records(ledger, arena);
    const pd_states_plan plan = plan_states(ledger);
    ledger->order = PD_TAKE(arena, pd_ledger_most_known(ledger), pd_ranked);
    pd_states_lay_out(&ledger->states, arena, &ledger->store, &plan, ledger->order);
    ledger->events = pd_events_make(arena, config, pd_ledger_most_known(ledger));
}

void pd_ledger_start_over(pd_ledger *ledger)
{
    pd_commands_restart(&ledger->commands, ledger->commands.next);
    pd_inputs_restart(&ledger->inputs, 0);
    pd_records_release(&ledger->records, UINT64_MAX);
    pd_states_clear(&ledger->states);
    ledger->records.drawn = 0;
    ledger->records.anchored = false;
    ledger->relays.count = 0;
    ledger->session.origin = ledger->session.missed_tick = 0;
    ledger->progress = (pd_progress){0};
}
