/* examples/run web: a room that also serves the page, from the folder named by PRED_PAGE. */
#include "arena/scenes.h"
#include "bots/fail.h"
#include "bots/serve.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool suits_a_browser(const options *chosen, pred_error *error)
{
    if (chosen->transport != TRANSPORT_WS)
        return fail(error, "A browser can only join over --transport ws.");
    if (chosen->scene != &arena_scene && chosen->scene != &open_scene)
        return fail(error, "The page plays --scene arena or open. Try: examples/run play");
    if (chosen->bots >= chosen->players)
        return fail(error, "--players %u leaves no place for the page.", chosen->players);
    return chosen->files || fail(error, "PRED_PAGE must name the page's folder. See examples/run.");
}

/* What the page passes to web_start. */
static bool write_settings(const options *chosen, pred_error *error)
{
    const double numbers[] = {
        chosen->tick_rate_hz,        chosen->players,        chosen->rtt_ms,
        chosen->jitter_ms,           chosen->loss_pct,       chosen->link.stall_ms,
        chosen->link.stall_every_ms, chosen->link.down_kbps, chosen->link.up_kbps,
        chosen->link.queue_kb};
    cJSON *settings = cJSON_CreateObject();
    cJSON_AddStringToObject(settings, "scene", chosen->scene->name);
    cJSON_AddItemToObject(settings, "numbers",
                          cJSON_CreateDoubleArray(numbers, (int)PRED_COUNT(numbers)));
    char *json = cJSON_PrintUnformatted(settings);
    cJSON_Delete(settings);

    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/settings.json", chosen->files);
    FILE *file = json ? fopen(path, "w") : NULL;
    const bool written = file && fputs(json, file) >= 0;
    const bool closed = file && fclose(file) == 0;
    cJSON_free(json);
    return (written && closed) || fail(error, "Cannot write %s: %s.", path, strerror(errno));
}

int main(int argc, const char **argv)
{
    options chosen;
    pred_error error;
    const bool parsed = options_parse(&chosen, PROGRAM_WEB, argc, argv, &error);
    chosen.files = getenv("PRED_PAGE");
    const bool good = parsed && suits_a_browser(&chosen, &error) && write_settings(&chosen, &error);
    const int status = good ? serve(&chosen) : fail_exit(&error);
    options_free(&chosen);
    return status;
}
