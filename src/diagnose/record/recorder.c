/* Listens to a client, and hands its calls and observations to a sink or to a flight. */
#include "base/error.h"
#include "base/maths.h"
#include "diagnose/record/calls.h"
#include "diagnose/record/flight.h"
#include "diagnose/record/observations.h"
#include "diagnose/record/rows.h"
#include "diagnose/record/witness.h"

enum {
    /* Calls that take more than this go out without waiting for the frame. */
    FULL_ENTRY_SIZE = 4096,
    SCRATCH_ENTRY_SIZE = PD_ROW_GROWTH * PD_MAX(sizeof(pd_header), sizeof(pred_observation)),
    LEAST_FLIGHT_BYTES = 1 << 16,
    MOST_FLIGHT_BYTES = 1 << 30
};

#define SHORTEST_FLIGHT_S 1
#define LONGEST_FLIGHT_S 86400

/* A recording on its way to a sink. */
typedef struct outlet {
    pred_sink sink;
    void *user;
    uint32_t chain;
    bool failed;
} outlet;

struct pred_recorder {
    pd_arena arena;
    pred_client *client; /* Null once the recording has stopped. */
    outlet out;          /* Unless it has a flight. */
    pd_flight flight;
    pred_error status;
    bool in_sink;
    pd_witness witness;

    uint8_t *scratch; /* For any entry but calls. */
    uint8_t *call_entry;
    pd_bits calls;
    pred_role *roles; /* For retelling. */
    pd_header header;
    pd_call_coder coder;
    pd_schema schema;
};

/* --- Writing entries --- */

static void hand_to_sink(pred_recorder *recorder, outlet *out, const uint8_t *bytes, size_t size)
{
    recorder->in_sink = true;
    out->failed = out->failed || !out->sink(bytes, size, out->user);
    recorder->in_sink = false;
}

/* The payload has room around it for an entry's head and tail. */
static void seal_for_sink(pred_recorder *recorder, outlet *out, uint32_t kind, uint8_t *payload,
                          uint32_t size)
{
    uint8_t *entry = payload - PD_ENTRY_HEAD;
    hand_to_sink(recorder, out, entry, pd_entry_seal(entry, kind, size, &out->chain));
}

static pd_bits begin_scratch_entry(pred_recorder *recorder)
{
    return pd_bits_writer(recorder->scratch + PD_ENTRY_HEAD, SCRATCH_ENTRY_SIZE);
}

static void begin_file(pred_recorder *recorder, outlet *out)
{
    pd_preamble_write(recorder->scratch);
    hand_to_sink(recorder, out, recorder->scratch, PD_PREAMBLE_SIZE);
    pd_bits payload = begin_scratch_entry(recorder);
    pd_pass_header(&payload, &recorder->header);
    seal_for_sink(recorder, out, PD_ENTRY_HEADER, payload.out, pd_bits_finish(&payload));
}

static void end_file(pred_recorder *recorder, outlet *out)
{
    seal_for_sink(recorder, out, PD_ENTRY_END, recorder->scratch + PD_ENTRY_HEAD, 0);
}

static void stop_recording(pred_recorder *recorder)
{
    if (recorder->client)
        pd_client_tap(recorder->client, (pd_tap){0});
    recorder->client = NULL;
}

static void stop_for(pred_recorder *recorder, pred_result result, const char *why)
{
    if (recorder->client)
        pd_error_set(&recorder->status, result, "%s after %.1f s, so the recording stopped there",
                     why, recorder->witness.frame_at_s);
    stop_recording(recorder);
}

static void heed_sink(pred_recorder *recorder)
{
    if (recorder->out.failed)
        stop_for(recorder, PRED_ERROR_TRANSPORT, "the sink failed");
}

static void emit_entry(pred_recorder *recorder, pd_record_entry_kind kind, pd_bits *payload)
{
    const uint32_t size = pd_bits_finish(payload);
    if (!recorder->client)
        return;
    if (recorder->out.sink)
        seal_for_sink(recorder, &recorder->out, kind, payload->out, size);
    else if (!pd_flight_keep(&recorder->flight, kind, payload->out, size))
        stop_for(recorder, PRED_ERROR_FULL, "the world outgrew the recorder's bytes");
    heed_sink(recorder);
}

static void emit_calls_as(pred_recorder *recorder, pd_record_entry_kind kind)
{
    pd_bits *calls = &recorder->calls;
    pd_pass_call(calls, &recorder->coder, NULL);
    emit_entry(recorder, kind, calls);
    *calls = pd_bits_writer(calls->out, calls->end / 8);
}

static void emit_calls(pred_recorder *recorder)
{
    if (recorder->calls.at)
        emit_calls_as(recorder, PD_ENTRY_CALLS);
}

static void emit_observation(pred_recorder *recorder, pred_observation *seen)
{
    pd_bits payload = begin_scratch_entry(recorder);
    pd_pass_observation(&payload, PRED_RECORDING_VERSION, seen);
    emit_entry(recorder, PD_ENTRY_OBSERVATION, &payload);
}

static void emit_sample(pred_recorder *recorder)
{
    if (!recorder->client)
        return;
    pred_observation seen = pd_witness_sample(&recorder->witness, recorder->client);
    emit_observation(recorder, &seen);
}

/* --- Listening --- */

static void hear_retold_call(pred_client *client, const pd_call *call, void *user)
{
    (void)client;
    pred_recorder *recorder = user;
    pd_call copy = *call;
    pd_pass_call(&recorder->calls, &recorder->coder, &copy);
}

static void emit_retelling(pred_recorder *recorder)
{
    pred_client *client = recorder->client;
    pd_call_coder_restart(&recorder->coder);
    pd_client_retell(client, recorder->roles, (pd_tap){hear_retold_call, recorder});
    if (recorder->calls.failed)
        stop_for(recorder, PRED_ERROR_FULL, "the world was too large to start from");
    emit_calls_as(recorder, PD_ENTRY_RETELLING);
    emit_sample(recorder);
}

/* Makes what follows readable without what came before. */
static void start_afresh(pred_recorder *recorder)
{
    pred_client *client = recorder->client;
    emit_calls(recorder);
    if (!recorder->out.sink)
        pd_flight_begin_leg(&recorder->flight, pd_client_now_s(client));
    if (!pd_client_is_new(client))
        emit_retelling(recorder);
    pd_client_repeat_warnings(client);
}

static void record_call(pred_recorder *recorder, pred_client *client, pd_call call)
{
    const pd_bits before = recorder->calls;
    if (pd_pass_call(&recorder->calls, &recorder->coder, &call) && pd_call_is_checked(&call))
        pd_pass_check(&recorder->calls, &recorder->coder, client);
    if (recorder->calls.failed) {
        recorder->calls = before;
        emit_calls(recorder);
        pd_error_set(&recorder->status, PRED_ERROR_FULL,
                     "a message had a list of over %u entries, so the recording stopped there",
                     recorder->coder.max_items);
        stop_recording(recorder);
    }
    /* A frame goes out before its systems run, so that it is there if one of them crashes. */
    if (call.kind == PD_CALL_ADVANCE || recorder->calls.at / 8 >= FULL_ENTRY_SIZE)
        emit_calls(recorder);
}

static void end_recording(pred_recorder *recorder)
{
    emit_sample(recorder);
    emit_calls(recorder);
    if (recorder->client && recorder->out.sink)
        end_file(recorder, &recorder->out);
    heed_sink(recorder);
    stop_recording(recorder);
}

static void hear_call(pred_client *client, const pd_call *call, void *user)
{
    pred_recorder *recorder = user;
    pred_observation seen;
    if (call->kind == PD_CALL_DESTROY)
        end_recording(recorder);
    else if (call->kind != PD_CALL_EVENT)
        record_call(recorder, client, *call);
    else if (pd_observe_event(client, call->data, &seen))
        emit_observation(recorder, &seen);

    if (pd_witness_hear(&recorder->witness, client, call))
        emit_sample(recorder);
    /* Also between frames, since the backlog after a long one may be more than there is room for.
     */
    if ((call->kind == PD_CALL_ADVANCE || call->kind == PD_CALL_STATE) && recorder->client &&
        pd_flight_wants_leg(&recorder->flight, pd_client_now_s(client)))
        start_afresh(recorder);
}

/* --- The handle --- */

/* A retelling is a whole state and a few small calls. A flight is saved through this buffer too. */
static size_t call_entry_size(const pred_recorder *recorder)
{
    return PD_MAX((size_t)SCRATCH_ENTRY_SIZE, FULL_ENTRY_SIZE + recorder->coder.largest_call);
}

static void lay_out_recorder(void *handle, pd_arena *arena)
{
    pred_recorder *recorder = handle;
    pd_call_coder_lay_out(&recorder->coder, arena, &recorder->schema, &recorder->header, false);
    recorder->scratch = PD_TAKE(arena, SCRATCH_ENTRY_SIZE + PD_ENTRY_MARGIN, uint8_t);
    recorder->call_entry = PD_TAKE(arena, call_entry_size(recorder) + PD_ENTRY_MARGIN, uint8_t);
    recorder->roles = PD_TAKE(arena, recorder->header.max_entities, pred_role);
    recorder->flight.ring = pd_bytes_take(arena, recorder->flight.ring.capacity);
}

static const pd_blueprint recorder_blueprint = PD_BLUEPRINT(pred_recorder, lay_out_recorder);

static void draft_recorder(pred_recorder *draft, const pred_client *client, const char *note)
{
    const pred_client_config *config = pd_client_config(client);
    memset(draft, 0, sizeof *draft);
    pd_schema_init(&draft->schema, config->game, NULL);
    pd_header_describe(&draft->header, &draft->schema, config, note);
}

size_t pred_recorder_memory(const pred_client *client)
{
    if (!client)
        return 0;
    pred_recorder draft;
    draft_recorder(&draft, client, NULL);
    return pd_handle_size(&recorder_blueprint, &draft);
}

static pred_result start_recorder(pred_recorder *draft, pred_client *client,
                                  pred_recorder **created, pred_error *error)
{
    pred_result result = PRED_OK;
    pred_recorder *recorder = pd_handle_create(
        &recorder_blueprint, draft, &pd_client_config(client)->allocator, &result, error);
    if (!recorder)
        return result;
    result = pd_client_tap(client, (pd_tap){hear_call, recorder});
    if (result != PRED_OK) {
        pd_arena_close(&recorder->arena);
        return pd_fail(error, result, "%s",
                       result == PRED_ERROR_BUSY ? "a recorder cannot start inside a callback"
                                                 : "this client has a recorder already");
    }
    recorder->client = client;
    recorder->witness = pd_witness_start(client);
    recorder->calls =
        pd_bits_writer(recorder->call_entry + PD_ENTRY_HEAD, call_entry_size(recorder));
    if (recorder->out.sink)
        begin_file(recorder, &recorder->out);
    start_afresh(recorder);
    heed_sink(recorder);
    if (!recorder->client)
        return pred_recorder_destroy(recorder, error);
    *created = recorder;
    return PRED_OK;
}

pred_result pred_recorder_create(pred_client *client, const char *note, pred_sink sink, void *user,
                                 pred_recorder **created, pred_error *error)
{
    if (created)
        *created = NULL;
    if (!client || !sink || !created)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "client, sink or recorder is null");
    pred_recorder draft;
    draft_recorder(&draft, client, note);
    draft.out = (outlet){sink, .user = user};
    return start_recorder(&draft, client, created, error);
}

pred_result pred_recorder_create_flight(pred_client *client, const char *note, float seconds,
                                        size_t bytes, pred_recorder **created, pred_error *error)
{
    if (created)
        *created = NULL;
    if (!client || !created)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "client or recorder is null");
    const pd_setting settings[] = {{"seconds", seconds, SHORTEST_FLIGHT_S, LONGEST_FLIGHT_S},
                                   {"bytes", (double)bytes, LEAST_FLIGHT_BYTES, MOST_FLIGHT_BYTES}};
    if (pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_ARGUMENT, error))
        return PRED_ERROR_ARGUMENT;
    pred_recorder draft;
    draft_recorder(&draft, client, note);
    draft.flight = (pd_flight){.ring.capacity = (uint32_t)bytes, .kept_s = seconds};
    return start_recorder(&draft, client, created, error);
}

pred_result pred_recorder_save(pred_recorder *recorder, pred_sink sink, void *user,
                               pred_error *error)
{
    if (!recorder || !sink || recorder->out.sink)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "saving takes a flight recorder and a sink");
    if (recorder->in_sink)
        return pd_fail(error, PRED_ERROR_BUSY, "a recorder cannot be saved inside its sink");
    emit_sample(recorder);
    emit_calls(recorder);
    outlet out = {sink, .user = user};
    uint8_t *payload = recorder->call_entry + PD_ENTRY_HEAD;
    begin_file(recorder, &out);
    for (uint32_t kind, size, at = 0;
         (kind = pd_flight_read(&recorder->flight, &at, payload, &size)) != 0;)
        seal_for_sink(recorder, &out, kind, payload, size);
    end_file(recorder, &out);
    recorder->calls = pd_bits_writer(payload, call_entry_size(recorder));
    return out.failed ? pd_fail(error, PRED_ERROR_TRANSPORT, "the sink failed") : PRED_OK;
}

pred_result pred_recorder_status(const pred_recorder *recorder, pred_error *error)
{
    if (!recorder)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "recorder is null");
    if (error && recorder->status.result != PRED_OK)
        *error = recorder->status;
    return (pred_result)recorder->status.result;
}

pred_result pred_recorder_destroy(pred_recorder *recorder, pred_error *error)
{
    if (!recorder)
        return PRED_OK;
    if (recorder->in_sink)
        return pd_fail(error, PRED_ERROR_BUSY, "a recorder cannot be destroyed inside its sink");
    end_recording(recorder);
    pred_result result = pred_recorder_status(recorder, error);
    pd_arena_close(&recorder->arena);
    return result;
}
