/* examples/run web: a room that also serves the page, from the folder named by PRED_PAGE. */
#include "arena/scenes.h"
#include "bots/fail.h"
#include "bots/serve.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool suits_a_browser(const options *chosen, pred_error *error)
{
    if (chosen->transport != TRANSPORT_WS)
        return fail(error,
                    "A page is served with WebTransport and WebSocket, or with --transport ws.");
    if (chosen->scene != &arena_scene && chosen->scene != &open_scene)
        return fail(error, "The page plays --scene arena or open. Try: examples/run play");
    if (chosen->bots >= chosen->players)
        return fail(error, "--players %u leaves no place for the page.", chosen->players);
    return chosen->files || fail(error, "PRED_PAGE must name the page's folder. See examples/run.");
}

/* The time of day at which the room has its first tick, by which the page tells one room
 * from the next, and scripts measure the page. */
static double start_ms(const match *served)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 +
           (double)(now.tv_nsec - match_now(served) + served->host.start_ns) * 1e-6;
}

/* What the page passes to web_start. */
static bool write_settings(const match *served, pred_error *error)
{
    const options *chosen = served->plan.chosen;
    const double numbers[] = {
        chosen->tick_rate_hz,        chosen->players,        chosen->rtt_ms,
        chosen->jitter_ms,           chosen->loss_pct,       chosen->link.stall_ms,
        chosen->link.stall_every_ms, chosen->link.down_kbps, chosen->link.up_kbps,
        chosen->link.queue_kb};
    cJSON *settings = cJSON_CreateObject();
    cJSON_AddStringToObject(settings, "scene", chosen->scene->name);
    /* The page knows the host by the name that it came from, so this is only the port and the hash.
     */
    const char *quic = strrchr(network_url(served->net, 1), ':');
    cJSON_AddStringToObject(settings, "quic", quic ? quic : "");
    cJSON_AddNumberToObject(settings, "startMs", start_ms(served));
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
    const bool good = parsed && suits_a_browser(&chosen, &error);
    const int status = good ? serve(&chosen, write_settings) : fail_exit(&error);
    options_free(&chosen);
    return status;
}
