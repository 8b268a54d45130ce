/* Makes a recording's calls again, on a client of its own. */
#include "base/error.h"
#include "base/maths.h"
#include "diagnose/record/calls.h"
#include "diagnose/record/reader.h"

enum { FIRST_AFTER_HEADER = 2 }; /* Entries are counted from 1. */

struct pred_replay {
    pd_arena arena;
    pred_client *client;
    pd_entries entries;
    pred_replay_stats stats;
    pred_error status;
    bool playing;
    pd_bits calls;   /* Of the entry that is being played, */
    size_t entry_at; /* which begins there. */
    bool in_entry;
    bool retold;    /* Its calls are a retelling, which has no checks, */
    bool passes_by; /* and are only read. */
    bool began_late;
    pd_call next; /* Read and not yet made, if `has_next`. */
    bool has_next;
    const pd_header *header; /* Only while it is laid out. */
    pd_call_coder coder;
    pd_schema schema;
};

static void lay_out_replay(void *handle, pd_arena *arena)
{
    pred_replay *replay = handle;
    pd_call_coder_lay_out(&replay->coder, arena, &replay->schema, replay->header, true);
}

static const pd_blueprint replay_blueprint = PD_BLUEPRINT(pred_replay, lay_out_replay);

/* All that is worked out before anything is allocated. */
typedef struct replay_plan {
    pred_replay draft;
    pd_recording recording;
    pred_client_config config;
} replay_plan;

static pred_result plan_replay(replay_plan *plan, const pred_client_config *given,
                               const void *bytes, size_t size, pred_error *error)
{
    pred_replay *draft = &plan->draft;
    pred_client_config *config = &plan->config;
    const pd_header *header = &plan->recording.header;
    memset(draft, 0, sizeof *draft);
    pred_client_config_init(config, sizeof *config, NULL);
    if (!pd_sized_take(config, sizeof *config, given))
        return pd_fail(error, PRED_ERROR_SETTING, "a replay needs a client's config");
    pred_result result = pd_schema_init(&draft->schema, config->game, error);
    if (result == PRED_OK)
        result = pd_recording_open(&plan->recording, bytes, size, error);
    if (result == PRED_OK)
        result = pd_header_match(header, &draft->schema, error);
    if (result != PRED_OK)
        return result;
    pd_header_configure(header, config);
    config->link = (pred_client_link){0};
    draft->entries = plan->recording.entries;
    draft->stats.cut_short = plan->recording.summary.cut_short;
    draft->began_late = plan->recording.summary.began_late;
    draft->header = header;
    return PRED_OK;
}

size_t pred_replay_memory(const pred_client_config *config, const void *bytes, size_t size)
{
    replay_plan plan;
    if (plan_replay(&plan, config, bytes, size, NULL) != PRED_OK)
        return 0;
    size_t client = pred_client_memory(&plan.config);
    return client ? client + pd_handle_size(&replay_blueprint, &plan.draft) : 0;
}

pred_result pred_replay_create(const pred_client_config *config, const void *bytes, size_t size,
                               pred_replay **created, pred_error *error)
{
    if (!created)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "replay is null");
    *created = NULL;
    replay_plan plan;
    pred_result result = plan_replay(&plan, config, bytes, size, error);
    if (result == PRED_OK)
        result = pred_client_create(&plan.config, &plan.draft.client, error);
    if (result == PRED_OK && plan.draft.began_late)
        pred_client_set_predicting(plan.draft.client, false);
    *created =
        pd_handle_create(&replay_blueprint, &plan.draft, &plan.config.allocator, &result, error);
    if (!*created)
        pred_client_destroy(plan.draft.client);
    return result;
}

void pred_replay_destroy(pred_replay *replay)
{
    if (!replay || replay->playing)
        return;
    pred_client_destroy(replay->client);
    pd_arena_close(&replay->arena);
}

pred_client *pred_replay_client(pred_replay *replay)
{
    return replay ? replay->client : NULL;
}

/* A call that fails here went well when it was recorded, so the next check tells of it. */
static void make_call(pred_client *client, const pd_call *call)
{
    pred_actions actions;
    switch (call->kind) {
    case PD_CALL_JOIN:
        pred_client_join(client, call->data);
        break;
    case PD_CALL_LEAVE:
        pred_client_leave(client, (pred_leave_reason)call->number, NULL);
        break;
    case PD_CALL_SET_INPUT:
        pred_client_set_input(client, call->data);
        break;
    case PD_CALL_RELEASE_INPUT:
        pred_client_release_input(client);
        break;
    case PD_CALL_COMMAND:
        pred_client_command(client, (uint32_t)call->number, call->entity, call->data, NULL);
        break;
    case PD_CALL_STATE:
        pred_client_receive_state(client, call->data);
        break;
    case PD_CALL_REPORT:
        pred_client_receive_report(client, call->data);
        break;
    case PD_CALL_ADVANCE:
        pred_client_advance(client, call->number, NULL);
        break;
    case PD_CALL_RECONCILE:
        pred_client_reconcile(client);
        break;
    case PD_CALL_STEP:
        pred_client_step(client, *(const float *)call->data);
        break;
    case PD_CALL_STEP_AS:
        pd_client_step_as(client, call->entity, *(const float *)call->data);
        break;
    case PD_CALL_TELL_WORLD:
        pred_client_tell_world(client, (uint32_t)call->number, call->data, (uint32_t)call->entity);
        break;
    case PD_CALL_PRESENT:
        pred_client_present(client);
        break;
    case PD_CALL_TAKE_ACTIONS:
        pred_client_take_actions(client, (pred_delivery)call->number, &actions);
        break;
    case PD_CALL_SET_ROUND_TRIP:
        pred_client_set_round_trip(client, call->number);
        break;
    case PD_CALL_ALIAS:
        pred_client_alias(client, call->entity, *(const pred_entity *)call->data);
        break;
    case PD_CALL_SET_PREDICTING:
        pred_client_set_predicting(client, call->number != 0);
        break;
    default:
        pred_client_tune(client, call->entity, call->data);
    }
}

/* False at the end, or if the recording is damaged. */
static bool read_next_call(pred_replay *replay)
{
    while (!replay->has_next && replay->status.result == PRED_OK) {
        if (!replay->in_entry) {
            replay->entry_at = replay->entries.at;
            uint32_t kind = pd_entries_next(&replay->entries, &replay->calls);
            if (!kind)
                return false;
            replay->retold = kind == PD_ENTRY_RETELLING;
            replay->passes_by = replay->retold && replay->entries.count > FIRST_AFTER_HEADER;
            replay->in_entry = kind == PD_ENTRY_CALLS || replay->retold;
            if (replay->retold)
                pd_call_coder_restart(&replay->coder);
            continue;
        }
        replay->next = (pd_call){0};
        replay->in_entry = pd_pass_call(&replay->calls, &replay->coder, &replay->next);
        replay->has_next = replay->in_entry && !replay->passes_by;
        if (!replay->in_entry && !pd_bits_complete(&replay->calls))
            pd_recording_damaged(replay->entries.count, replay->entry_at, &replay->status);
    }
    return replay->has_next;
}

static void play_next_call(pred_replay *replay)
{
    pred_replay_stats *stats = &replay->stats;
    const pd_call *call = &replay->next;
    replay->has_next = false;
    if (!replay->began_late || call->kind != PD_CALL_SET_PREDICTING)
        make_call(replay->client, call);
    if (replay->retold)
        return;
    stats->ticks += pd_call_steps(call);
    if (!pd_call_is_checked(call) ||
        pd_pass_check(&replay->calls, &replay->coder, replay->client) || replay->began_late)
        return;
    pred_clock clock = {.size = sizeof clock};
    pred_client_clock(replay->client, &clock);
    if (stats->differences++ == 0)
        stats->first_difference = clock.tick;
}

/* A frame ends where the host drew. One that presented nothing ends as the next advances. */
bool pred_replay_next(pred_replay *replay)
{
    if (!replay || replay->playing)
        return false;
    bool played = false;
    bool advanced = false;
    replay->playing = true;
    while (read_next_call(replay) && !(advanced && replay->next.kind == PD_CALL_ADVANCE)) {
        play_next_call(replay);
        played = true;
        advanced |= replay->next.kind == PD_CALL_ADVANCE;
        if (replay->next.kind == PD_CALL_PRESENT)
            break;
    }
    replay->playing = false;
    return played && replay->status.result == PRED_OK;
}

pred_result pred_replay_get_stats(const pred_replay *replay, pred_replay_stats *stats,
                                  pred_error *error)
{
    if (!replay || !pd_sized_ready(stats))
        return pd_fail(error, PRED_ERROR_ARGUMENT, "replay is null, or the stats have no size");
    pd_sized_give(stats, stats->size, &replay->stats, sizeof replay->stats);
    if (error && replay->status.result != PRED_OK)
        *error = replay->status;
    return (pred_result)replay->status.result;
}
