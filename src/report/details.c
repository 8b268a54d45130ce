#include "details.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct number {
    const char *key;
    double value;
} number;

#define ADD_ENTRY(list, ...)                                                                       \
    add_entry(list, (const number[]){__VA_ARGS__},                                                 \
              sizeof((const number[]){__VA_ARGS__}) / sizeof(number))

static cJSON *add_entry(cJSON *list, const number *numbers, size_t count)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    for (const number *it = numbers; it < numbers + count; it++)
        json_add_number(entry, it->key, it->value);
    return entry;
}

static void add_hash(cJSON *object, const char *key, uint64_t hash)
{
    char text[2 * sizeof hash + 1];
    (void)snprintf(text, sizeof text, "%016" PRIx64, hash);
    cJSON_AddStringToObject(object, key, text);
}

static void add_span(cJSON *list, const span *it)
{
    cJSON *entry = ADD_ENTRY(
        list, {"time", it->time_s}, {"length", it->length_s}, {"tick", (double)it->tick},
        {"trip", it->trip_s * 1e3}, {"lead", it->lead_ticks}, {"early", it->early_ticks},
        {"frame", it->longest_frame_s * 1e3}, {"silence", it->silence_s * 1e3},
        {"limit", it->limit_kbps}, {"work", it->rerun_work}, {"slowest", it->slowest_rerun_s * 1e3},
        {"ticks", it->ticks}, {"late", it->late_inputs}, {"right", it->suppressed});
    add_hash(entry, "hash", it->state_hash);
}

static void add_blemish(cJSON *list, const blemish *it)
{
    cJSON *entry = ADD_ENTRY(list, {"time", it->time_s}, {"off", it->off_m}, {"slid", it->slid_m},
                             {"jumped", it->jumped_m}, {"far", it->far_s});
    cJSON_AddItemToObject(entry, "entity", json_of_id(it->entity));
    cJSON_AddStringToObject(entry, "cause", pred_cause_text(it->cause));
}

static void add_correction(cJSON *list, const pred_observation *seen, uint32_t version)
{
    const pred_correction *it = &seen->event.correction;
    /* Version 1 has no distance for what the room did on purpose. */
    const double error_m = version == 1 && it->error_m == 0 ? NAN : it->error_m;
    char text[PRED_VALUE_TEXT_SIZE];
    cJSON *entry =
        ADD_ENTRY(list, {"time", seen->time_s}, {"judged", (double)it->tick},
                  {"trip", seen->stats.round_trip_s * 1e3}, {"lead", seen->stats.lead_ticks},
                  {"element", it->element}, {"ticks", it->rerun_ticks},
                  {"entities", it->rerun_entities}, {"tolerance", it->tolerance},
                  {"error", error_m}, {"took", (double)seen->stats.rerun_last_ns * 1e-6});
    cJSON_AddItemToObject(entry, "entity", json_of_id(it->entity));
    cJSON_AddItemToObject(entry, "other", json_of_id(it->other));
    cJSON_AddStringToObject(entry, "cause", pred_cause_text(it->cause));
    cJSON_AddStringToObject(entry, "field", seen->name);
    cJSON_AddStringToObject(entry, "predicted", pred_value_text(&it->predicted, text));
    cJSON_AddStringToObject(entry, "actual", pred_value_text(&it->actual, text));
}

static void add_event(cJSON *list, const pred_observation *seen)
{
    static const char *const kinds[PRED_EVENT_MISDRAWN + 1] = {
        [PRED_EVENT_JOINED] = "joined",     [PRED_EVENT_LEFT] = "left",
        [PRED_EVENT_DEGRADED] = "degraded", [PRED_EVENT_RECOVERED] = "recovered",
        [PRED_EVENT_SNAP] = "snap",         [PRED_EVENT_VERDICT] = "command",
        [PRED_EVENT_WARNING] = "warning"};
    const pred_event *event = &seen->event;
    const pred_verdict *verdict = &event->verdict;
    char text[256];
    if (event->kind == PRED_EVENT_LEFT)
        (void)snprintf(text, sizeof text, "%s", pred_leave_reason_text(event->detail));
    else if (event->kind != PRED_EVENT_VERDICT)
        (void)snprintf(text, sizeof text, "%s", event->text);
    else if (verdict->outcome == PRED_REFUSED)
        (void)snprintf(text, sizeof text, "%s: %s (reason %u)", seen->name,
                       pred_reason_text(verdict->reason), verdict->reason);
    else
        (void)snprintf(text, sizeof text, "%s: %s tick %" PRIu64, seen->name,
                       verdict->outcome == PRED_MOVED ? "moved to" : "aborted at", verdict->tick);
    cJSON *entry = ADD_ENTRY(list, {"time", seen->time_s}, {"tick", (double)seen->tick});
    cJSON_AddStringToObject(entry, "kind", kinds[event->kind] ? kinds[event->kind] : "other");
    cJSON_AddStringToObject(entry, "text", text);
}

/* A value that has names in the headers is shown by those. */
static void add_setting(cJSON *settings, const pred_observation *seen)
{
#define NAMED(setting, value, is_bit)                                                              \
    {                                                                                              \
        setting, #value, value, is_bit                                                             \
    }
    static const struct {
        const char *setting, *name;
        uint32_t value;
        bool is_bit;
    } names[] = {NAMED("estimator", PRED_LEAD_ADAPTIVE, false),
                 NAMED("estimator", PRED_LEAD_WINDOW, false),
                 NAMED("estimator", PRED_LEAD_RTT, false),
                 NAMED("flags", PRED_CLIENT_SEQUENCE, true),
                 NAMED("flags", PRED_CLIENT_REBASE, true),
                 NAMED("flags", PRED_CLIENT_WHOLE_RERUN, true),
                 NAMED("flags", PRED_CLIENT_STREAMED_AT_TICK, true),
                 NAMED("flags", PRED_CLIENT_IGNORE_RELAYS, true),
                 NAMED("tuning.flags", PRED_TUNING_UNPREDICTED, true),
                 NAMED("tuning.flags", PRED_TUNING_UNINTERPOLATED, true)};
    const uint32_t value =
        seen->value >= 0 && seen->value <= UINT32_MAX ? (uint32_t)seen->value : 0;
    char text[256] = "none";
    size_t at = 0;
    bool named = false;
    for (size_t i = 0; i < PRED_COUNT(names); i++) {
        if (strcmp(names[i].setting, seen->name) != 0)
            continue;
        named = true;
        if (names[i].is_bit ? (value & names[i].value) != 0 : value == names[i].value)
            at += (size_t)snprintf(text + at, sizeof text - at, "%s%s", at ? " | " : "",
                                   names[i].name);
    }
    if (named)
        cJSON_AddStringToObject(settings, seen->name, text);
    else
        json_add_number(settings, seen->name, seen->value);
}

void details_add(cJSON *data, const story *told)
{
    json_add_number(data, "version", told->recording.version);
    json_add_number(data, "rate", told->recording.tick_rate_hz);
    add_hash(data, "game", told->recording.game_hash);
    cJSON_AddStringToObject(data, "note", told->recording.note);
    cJSON *list = cJSON_AddObjectToObject(data, "settings");
    STORY_EACH (pred_observation, it, told->settings)
        add_setting(list, it);
    list = cJSON_AddArrayToObject(data, "samples");
    STORY_EACH (span, it, told->spans)
        add_span(list, it);
    list = cJSON_AddArrayToObject(data, "blemishes");
    STORY_EACH (blemish, it, told->blemishes)
        add_blemish(list, it);
    list = cJSON_AddArrayToObject(data, "timeline");
    STORY_EACH (pred_observation, it, told->corrections)
        add_correction(list, it, told->recording.version);
    list = cJSON_AddArrayToObject(data, "events");
    STORY_EACH (pred_observation, it, told->events)
        add_event(list, it);
}
