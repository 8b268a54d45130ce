#include "diagnose/record/witness.h"

#include "base/maths.h"

#include <stdio.h>

#define SAMPLE_INTERVAL_S 0.1

pd_witness pd_witness_start(const pred_client *client)
{
    return (pd_witness){.frame_at_s = pd_client_now_s(client), .least_early = INFINITY};
}

/* What came during a long frame is handed in before it ends, so that is no silence. */
static void end_frame(pd_witness *witness, const pred_client *client)
{
    const double frame_s = pd_client_now_s(client) - witness->frame_at_s;
    witness->frame_at_s += frame_s;
    witness->silence_s =
        witness->heard || !pred_client_player(client) ? 0 : witness->silence_s + frame_s;
    witness->heard = false;
    witness->longest_frame_s = PD_MAX(witness->longest_frame_s, frame_s);
    witness->longest_silence_s = PD_MAX(witness->longest_silence_s, witness->silence_s);
}

bool pd_witness_hear(pd_witness *witness, const pred_client *client, const pd_call *call)
{
    const pred_report *report = call->kind == PD_CALL_REPORT ? call->data : NULL;
    if (report && report->arrival_tick)
        witness->least_early = fminf(witness->least_early, report->early_ticks);
    if (call->kind == PD_CALL_STATE) {
        const pred_state *state = call->data;
        witness->states += state->tick != witness->state_tick;
        witness->state_tick = state->tick;
        witness->heard = true;
    }
    if (call->kind != PD_CALL_ADVANCE)
        return false;
    end_frame(witness, client);
    return witness->frame_at_s >= witness->sample_at_s;
}

static pred_observation observe_now(const pred_client *client, pred_observation_kind kind,
                                    bool with_stats)
{
    pred_observation seen = {
        .kind = kind, .time_s = pd_client_now_s(client), .stats.size = sizeof seen.stats};
    if (with_stats) {
        pred_clock clock = {.size = sizeof clock};
        pred_client_clock(client, &clock);
        pred_client_stats(client, &seen.stats);
        seen.tick = clock.tick;
        seen.state_tick = clock.state_tick;
    }
    return seen;
}

pred_observation pd_witness_sample(pd_witness *witness, pred_client *client)
{
    pred_observation seen = observe_now(client, PRED_OBSERVED_SAMPLE, true);
    seen.state_hash = pd_client_hash(client);
    seen.stats.early_ticks = fmin(seen.stats.early_ticks, witness->least_early);
    seen.states = witness->states;
    seen.longest_frame_s = witness->longest_frame_s;
    seen.longest_silence_s = witness->longest_silence_s;
    witness->states = 0;
    witness->least_early = INFINITY;
    witness->longest_frame_s = witness->longest_silence_s = 0;
    witness->sample_at_s = (floor(seen.time_s / SAMPLE_INTERVAL_S) + 1) * SAMPLE_INTERVAL_S;
    return seen;
}

static void name_correction(const pred_game *game, const pred_correction *correction, char *name,
                            size_t size)
{
    if (correction->trait == PRED_WHOLE_ENTITY)
        return;
    const pred_layout *layout = &game->traits[correction->trait].layout;
    if (correction->field == PRED_NO_FIELD)
        (void)snprintf(name, size, "%s", layout->name);
    else
        (void)snprintf(name, size, "%s.%s", layout->name, layout->fields[correction->field].name);
}

bool pd_observe_event(const pred_client *client, const pred_event *event, pred_observation *seen)
{
    static const uint32_t kept = 1U << PRED_EVENT_JOINED | 1U << PRED_EVENT_LEFT |
                                 1U << PRED_EVENT_DEGRADED | 1U << PRED_EVENT_RECOVERED |
                                 1U << PRED_EVENT_CORRECTION | 1U << PRED_EVENT_SNAP |
                                 1U << PRED_EVENT_WARNING | 1U << PRED_EVENT_MISDRAWN;
    const pred_game *game = pd_client_config(client)->game;
    bool unexpected = event->kind == PRED_EVENT_VERDICT && event->verdict.outcome != PRED_ACCEPTED;
    if (!(kept >> event->kind & 1) && !unexpected)
        return false;
    *seen = observe_now(client, PRED_OBSERVED_EVENT, event->kind != PRED_EVENT_MISDRAWN);
    seen->event = *event;
    if (event->kind == PRED_EVENT_CORRECTION)
        name_correction(game, &event->correction, seen->name, sizeof seen->name);
    if (unexpected)
        (void)snprintf(seen->name, sizeof seen->name, "%s",
                       game->command_types[event->verdict.type].layout.name);
    /* As with the call, the text stays out. */
    if (event->kind == PRED_EVENT_LEFT)
        memset(seen->event.text, 0, sizeof seen->event.text);
    return true;
}
