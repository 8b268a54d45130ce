/* Gathers a recording's observations as JSON, which page.js draws. */
#define _POSIX_C_SOURCE 200809L
#include "report.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char report_page[];

static const char data_place[] = "@DATA@";

typedef struct gathering {
    cJSON *settings, *samples, *corrections, *events;
    pred_stats last;
} gathering;

typedef struct number {
    const char *key;
    double value;
} number;

static void add_numbers(cJSON *object, const number *numbers, uint32_t count)
{
    for (const number *it = numbers; it < numbers + count; it++)
        cJSON_AddNumberToObject(object, it->key, round(it->value * 1e6) / 1e6);
}

/* As text, since JavaScript's numbers would round it. */
static void add_wide(cJSON *object, const char *key, uint64_t value, bool hex)
{
    char text[24];
    snprintf(text, sizeof text, hex ? "%016" PRIx64 : "%" PRIu64, value);
    cJSON_AddStringToObject(object, key, text);
}

static cJSON *add_moment(cJSON *list, const pred_observation *seen)
{
    const number numbers[] = {
        {"time", seen->time_s},
        {"tick", (double)seen->tick},
        {"trip", seen->stats.round_trip_s * 1e3},
        {"lead", seen->stats.lead_ticks},
        {"early", seen->stats.early_ticks},
    };
    cJSON *moment = cJSON_CreateObject();
    cJSON_AddItemToArray(list, moment);
    add_numbers(moment, numbers, PRED_COUNT(numbers));
    return moment;
}

static void add_sample(gathering *all, const pred_observation *seen)
{
    const pred_stats *stats = &seen->stats;
    const number numbers[] = {
        {"work", (double)(stats->rerun_entity_ticks - all->last.rerun_entity_ticks)},
        {"slowest", (double)stats->rerun_slowest_ns * 1e-6},
        {"overCap", stats->over_cap},
    };
    cJSON *sample = add_moment(all->samples, seen);
    add_numbers(sample, numbers, PRED_COUNT(numbers));
    add_wide(sample, "hash", seen->state_hash, true);
}

static void add_correction(const gathering *all, const pred_observation *seen)
{
    const pred_correction *it = &seen->event.correction;
    const number numbers[] = {
        {"judged", (double)it->tick},
        {"element", it->element},
        {"ticks", it->rerun_ticks},
        {"entities", it->rerun_entities},
        {"tolerance", it->tolerance},
        {"error", it->error_m},
        {"took", (double)seen->stats.rerun_last_ns * 1e-6},
    };
    char text[PRED_VALUE_TEXT_SIZE];
    cJSON *entry = add_moment(all->corrections, seen);
    add_numbers(entry, numbers, PRED_COUNT(numbers));
    add_wide(entry, "entity", it->entity, false);
    cJSON_AddStringToObject(entry, "cause", pred_cause_text(it->cause));
    cJSON_AddStringToObject(entry, "field", seen->name);
    cJSON_AddStringToObject(entry, "predicted", pred_value_text(&it->predicted, text));
    cJSON_AddStringToObject(entry, "actual", pred_value_text(&it->actual, text));
}

static void add_event(const gathering *all, const pred_observation *seen)
{
    static const char *const kinds[PRED_EVENT_WARNING + 1] = {
        [PRED_EVENT_JOINED] = "joined",     [PRED_EVENT_LEFT] = "left",
        [PRED_EVENT_DEGRADED] = "degraded", [PRED_EVENT_RECOVERED] = "recovered",
        [PRED_EVENT_SNAP] = "snap",         [PRED_EVENT_VERDICT] = "command",
        [PRED_EVENT_WARNING] = "warning"};
    const pred_event *event = &seen->event;
    const pred_verdict *verdict = &event->verdict;
    char text[256];
    if (event->kind == PRED_EVENT_LEFT)
        snprintf(text, sizeof text, "%s", pred_leave_reason_text(event->detail));
    else if (event->kind != PRED_EVENT_VERDICT)
        snprintf(text, sizeof text, "%s", event->text);
    else if (verdict->outcome == PRED_REFUSED)
        snprintf(text, sizeof text, "%s: %s (reason %u)", seen->name,
                 pred_reason_text(verdict->reason), verdict->reason);
    else
        snprintf(text, sizeof text, "%s: %s tick %" PRIu64, seen->name,
                 verdict->outcome == PRED_MOVED ? "moved to" : "aborted at", verdict->tick);
    cJSON *entry = add_moment(all->events, seen);
    cJSON_AddStringToObject(entry, "kind", kinds[event->kind] ? kinds[event->kind] : "other");
    cJSON_AddStringToObject(entry, "text", text);
}

static void gather(const pred_observation *seen, void *user)
{
    gathering *all = user;
    if (seen->kind == PRED_OBSERVED_SETTING)
        add_numbers(all->settings, &(number){seen->name, seen->value}, 1);
    else if (seen->kind == PRED_OBSERVED_SAMPLE)
        add_sample(all, seen);
    else if (seen->event.kind == PRED_EVENT_CORRECTION)
        add_correction(all, seen);
    else
        add_event(all, seen);
    if (seen->kind == PRED_OBSERVED_SAMPLE)
        all->last = seen->stats;
}

static void add_summary(cJSON *data, const pred_recording *recording, const pred_stats *last)
{
    const number numbers[] = {
        {"version", recording->version},
        {"rate", recording->tick_rate_hz},
        {"cutShort", recording->cut_short},
        {"ticks", (double)last->ticks},
        {"suppressed", (double)last->suppressed},
        {"lateInputs", (double)last->late_inputs},
        {"snaps", (double)last->snaps},
        {"frames", (double)last->frames},
        {"starvedFrames", (double)last->starved_frames},
        {"roomSpeed", last->room_speed},
    };
    add_numbers(data, numbers, PRED_COUNT(numbers));
    add_wide(data, "game", recording->game_hash, true);
    cJSON_AddStringToObject(data, "note", recording->note);
}

/* With no '<' left in it, the game's text cannot end the element that holds the JSON. */
static char *fill_page(const char *json)
{
    const char *page = (const char *)report_page;
    const char *place = strstr(page, data_place);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fwrite(page, 1, (size_t)(place - page), out);
    for (; *json; json++)
        *json == '<' ? fputs("\\u003c", out) : fputc(*json, out);
    fputs(place + strlen(data_place), out);
    const bool failed = ferror(out) != 0;
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}

char *report_make(const void *recording, size_t size, pred_error *error)
{
    cJSON *data = cJSON_CreateObject();
    gathering all = {.settings = cJSON_AddObjectToObject(data, "settings")};
    all.samples = cJSON_AddArrayToObject(data, "samples");
    all.corrections = cJSON_AddArrayToObject(data, "corrections");
    all.events = cJSON_AddArrayToObject(data, "events");
    pred_recording summary = {.size = sizeof summary};
    char *page = NULL;
    if (pred_recording_read(recording, size, &summary, gather, &all, error) == PRED_OK) {
        add_summary(data, &summary, &all.last);
        char *json = cJSON_PrintUnformatted(data);
        page = json ? fill_page(json) : NULL;
        cJSON_free(json);
        if (!page)
            *error = (pred_error){PRED_ERROR_MEMORY, "there is no memory for the report"};
    }
    cJSON_Delete(data);
    return page;
}
