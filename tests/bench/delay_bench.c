/* The delay that the library adds, as the bots measure it on the simulated link. */
#include "bench.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct route {
    const char *name, *round_trip, *jitter, *stall;
    double wait_ticks, late_pct, peer_delay_ms; /* Targets; 0 is none. */
} route;

static void report_figure(const cJSON *run, const char *figure, const char *lead, const route *line,
                          double target)
{
    const cJSON *value = cJSON_GetObjectItem(run, figure);
    bench_check(cJSON_IsNumber(value), figure);
    char key[80];
    (void)snprintf(key, sizeof key, "%s_%s_%s", figure, lead, line->name);
    if (target > 0 && strcmp(lead, "adaptive") == 0)
        bench_at_most(key, cJSON_GetNumberValue(value), target);
    else
        bench_report(key, cJSON_GetNumberValue(value));
}

static void play(const route *line, const char *lead)
{
    char *output = bench_run((const char *[]){
        BOTS_PROGRAM, "--transport", "sim", "--scene", "open", "--seconds", "120", "--warmup", "10",
        "--json", "--lead", lead, "--rtt", line->round_trip, "--jitter", line->jitter,
        line->stall ? "--stall" : NULL, line->stall, NULL});
    cJSON *run = cJSON_Parse(strchr(output, '{'));
    report_figure(run, "wait_ticks", lead, line, line->wait_ticks);
    report_figure(run, "late_input_pct", lead, line, line->late_pct);
    report_figure(run, "peer_delay_ms", lead, line, line->peer_delay_ms);
    cJSON_Delete(run);
    free(output);
}

void bench_delay(void)
{
    static const route links[] = {
        {"30ms", "30", "2.5", NULL, 1.0, 0.1, 75},
        {"150ms", "150", "17.5", NULL, 2.0, 0.1, 240},
        {"300ms", "300", "2.5", NULL, 1.0, 0.1, 0},
        {"stalls", "150", "17.5", "300/4000", 18.5, 1, 0},
    };
    for (size_t i = 0; i < PRED_COUNT(links); i++) {
        play(&links[i], "adaptive");
        play(&links[i], "window");
    }
}
