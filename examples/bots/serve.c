#define _POSIX_C_SOURCE 200809L
#include "serve.h"

#include "fail.h"
#include "figures.h"
#include "match.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLICE_S 0.1

static const figure_row rows[] = {
    {"Measured for", "seconds", "s", 1},
    {"Ticks a second", "ticks_per_second", "", 2},
    {"Most players at once", "players", "", 0},
    {"Players dropped", "players_dropped", "", 0},
    {"Player ticks", "ticks", "", 0},
    {"Input that came too late", "late_input_pct", "%", 2},
    {"dropped:", "drops", "", 0},
    {"Processor", "processor_pct", "% of a core", 1},
    {"Memory", "memory_end_mb", "MB", 1},
};

typedef struct room_reading {
    pred_room_stats stats;
    pred_tick tick;
    usage used;
} room_reading;

static volatile sig_atomic_t stopping;

static void stop(int number)
{
    (void)number;
    stopping = 1;
}

static room_reading read_room(const match *served)
{
    return (room_reading){host_stats(&served->host), pred_room_tick(served->host.room),
                          usage_now(served->host.now_ns)};
}

static room_reading serve_until(match *served, double until_s, uint32_t *most_players)
{
    room_reading now = read_room(served);
    while (!stopping && (double)match_now(served) < until_s * 1e9) {
        const uint32_t players = now.stats.players;
        match_run(served, (int64_t)ceil(fmin(now.used.time_s + SLICE_S, until_s) * 1e9));
        now = read_room(served);
        if (now.stats.players != players)
            fprintf(stderr, "%.1f s: %u playing\n", now.used.time_s, now.stats.players);
        if (now.stats.players > *most_players)
            *most_players = now.stats.players;
    }
    return now;
}

/* The players who left without a goodbye. */
static double dropped(const pred_room_stats *stats)
{
    uint64_t count = 0;
    for (uint32_t reason = 0; reason < PRED_COUNT(stats->leaves); reason++)
        count +=
            reason == PRED_LEAVE_CLOSED || reason == PRED_LEAVE_MOVED ? 0 : stats->leaves[reason];
    return (double)count;
}

static void report(const options *chosen, const room_reading *first, const room_reading *last,
                   uint32_t most_players)
{
    const double seconds = last->used.time_s - first->used.time_s;
    const double ticks = (double)(last->stats.player_ticks - first->stats.player_ticks);
    const double late = (double)(last->stats.late_inputs - first->stats.late_inputs);
    cJSON *figures = cJSON_CreateObject();
    figures_add(figures, "seconds", seconds);
    figures_add(figures, "ticks_per_second", (double)(last->tick - first->tick) / seconds);
    figures_add(figures, "players", most_players);
    figures_add(figures, "players_dropped", dropped(&last->stats) - dropped(&first->stats));
    figures_add(figures, "ticks", ticks);
    figures_add(figures, "late_input_pct", 100 * late / ticks);
    figures_add_drops(figures, &first->stats.traffic, &last->stats.traffic);
    figures_add_usage(figures, first->used, last->used);
    figures_print(figures, chosen->json, rows, PRED_COUNT(rows));
    cJSON_Delete(figures);
}

int serve(const options *chosen, bool (*prepare)(const match *served, pred_error *error))
{
    const struct sigaction action = {.sa_handler = stop};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    match served;
    pred_error error;
    bool good = match_create(&served, &(match_plan){.chosen = chosen}, &error);
    if (good)
        match_run(&served, 0); /* Which starts the room's clock. */
    if (!good || (prepare && !prepare(&served, &error))) {
        match_destroy(&served);
        return fail_exit(&error);
    }
    for (uint32_t kind = 0; *network_url(served.net, kind); kind++)
        fprintf(stderr, "Scene %s is at %s\n", chosen->scene->name, network_url(served.net, kind));
    if (chosen->files)
        fprintf(stderr, "Its page is at http%s/\n", strchr(network_url(served.net, 0), ':'));

    uint32_t most_players = 0;
    const room_reading first = serve_until(&served, chosen->warmup_s, &most_players);
    const room_reading last = serve_until(&served, chosen->seconds, &most_players);
    report(chosen, &first, &last, most_players);
    match_destroy(&served);
    return EXIT_SUCCESS;
}
