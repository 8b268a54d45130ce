/* What a tick costs beyond its steps, against the floor. */
#include "bench.h"
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 4, COUNTED_TICKS = 960 };

#define ROUND_S 0.03
#define SELECTIVE_REACH_M 1.0F

typedef struct cost {
    double overhead_us;
    double whole_us; /* With the steps. */
} cost;

typedef struct contender {
    workload load;
    void (*tick)(void *context);
    double best_us;
} contender;

/* Times the client and the floor in turns, so that both meet the same machine. */
static void compare(uint32_t count, surprise kind, float reach_m, bool spins, cost *ours,
                    cost *plain)
{
    contender all[] = {
        {workload_make(count, kind), workload_client_tick, INFINITY},
        {workload_make(count, kind == DIFFERS_SLIGHTLY ? AGREES : kind), workload_floor_tick,
         INFINITY},
        {workload_make(count, kind), workload_room_tick, INFINITY},
        {workload_make(count, AGREES), workload_bare_step, INFINITY},
    };
    for (contender *it = all; it < all + PRED_COUNT(all); it++)
        it->load.spins = spins;
    workload_add_client(&all[0].load, reach_m);
    workload_add_floor(&all[1].load);
    pred_tick first[] = {all[0].load.tick, all[1].load.tick};
    all[0].load.steps = all[1].load.steps = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (contender *it = all; it < all + PRED_COUNT(all); it++)
            /* A batch holds whole half seconds, so that none escapes a rebase. */
            it->best_us =
                fmin(it->best_us, bench_time_us(it->tick, &it->load,
                                                kind == DIFFERS_SLIGHTLY ? 31 : 12, ROUND_S));

    double step_us = all[3].best_us;
    cost *costs[] = {ours, plain};
    for (size_t i = 0; i < 2; i++) {
        double steps = (double)all[i].load.steps / (double)(all[i].load.tick - first[i]);
        bool corrects = kind >= ONE_IS_WRONG;
        bench_check(corrects ? steps > 18.9 : steps < 1.7,
                    "it corrects when it should, and only then");
        double room_us = i == 1 && kind == DIFFERS_SLIGHTLY ? step_us : all[2].best_us;
        costs[i]->whole_us = all[i].best_us - room_us;
        costs[i]->overhead_us = costs[i]->whole_us - (corrects ? WORKLOAD_LAG + 1
                                                      : i      ? 1
                                                               : steps) *
                                                         step_us;
    }
    for (contender *it = all; it < all + PRED_COUNT(all); it++)
        workload_free(&it->load);
}

static const char *key_of(const char *name, const char *unit, uint32_t count)
{
    static char key[64];
    (void)snprintf(key, sizeof key, "%s_%s_%u", name, unit, count);
    return key;
}

static void report_overhead(const char *name, uint32_t count, surprise kind, bool with_ratio)
{
    cost ours;
    cost plain;
    compare(count, kind, 0, false, &ours, &plain);
    bench_report(key_of(name, "us", count), ours.overhead_us);
    if (kind == AGREES || kind == ONE_IS_WRONG)
        bench_report(key_of(name, "floor_us", count), plain.overhead_us);
    if (with_ratio)
        bench_report(key_of(name, "vs_floor", count), ours.overhead_us / plain.overhead_us);
}

void bench_ticks(void)
{
    static const struct {
        uint32_t count;
        bool quiet_ratio, correction_ratio;
    } sizes[] = {{1, false, false}, {64, true, false}, {1024, true, true}, {8192, true, false}};
    for (size_t i = 0; i < PRED_COUNT(sizes); i++) {
        report_overhead("quiet", sizes[i].count, AGREES, sizes[i].quiet_ratio);
        report_overhead("correction", sizes[i].count, ONE_IS_WRONG, sizes[i].correction_ratio);
    }
    report_overhead("tolerance", 1024, DIFFERS_SLIGHTLY, true);
    report_overhead("all_wrong", 1024, ALL_ARE_WRONG, false);
    cost ours;
    cost plain;
    compare(1024, ONE_IS_WRONG, SELECTIVE_REACH_M, false, &ours, &plain);
    bench_report("selective_tick_us_1024", ours.whole_us);
    bench_report("selective_speedup_1024", plain.whole_us / ours.whole_us);
    compare(1024, ONE_IS_WRONG, SELECTIVE_REACH_M, true, &ours, &plain);
    bench_report("selective_speedup_spinning_1024", plain.whole_us / ours.whole_us);

    pred_game game = workload_game(1024);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.max_unowned = 1024;
    bench_at_most("client_memory_mb_1024", (double)pred_client_memory(&config) * 1e-6, 15);
}

/* What callgrind counts. */
__attribute__((noinline)) static void counted_ticks(void (*tick)(void *), workload *load)
{
    for (int i = 0; i < COUNTED_TICKS; i++)
        tick(load);
}

void bench_count_ticks(const char *kind)
{
    workload load = workload_make(1, strcmp(kind, "correction") == 0 ? ONE_IS_WRONG : AGREES);
    workload_add_client(&load, 0);
    void (*volatile count)(void (*)(void *), workload *) = counted_ticks;
    if (strcmp(kind, "room") == 0)
        count(workload_room_tick, &load);
    else if (strcmp(kind, "step") == 0)
        count(workload_bare_step, &load);
    else
        count(workload_client_tick, &load);
    workload_free(&load);
}

static double instructions(const char *program, const char *kind)
{
    char *output = bench_run(
        (const char *[]){"valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null",
                         "--toggle-collect=counted_ticks", program, "--count", kind, NULL});
    const char *label = "Collected : ";
    const char *found = strstr(output, label);
    double total = found ? strtod(found + strlen(label), NULL) : 0;
    bench_check(total > 0, "callgrind counted instructions");
    free(output);
    return total / COUNTED_TICKS;
}

void bench_instructions(const char *program)
{
    double room = instructions(program, "room");
    double step = instructions(program, "step");
    bench_report("quiet_instructions_1", instructions(program, "quiet") - room - step);
    bench_report("correction_instructions_1",
                 instructions(program, "correction") - room - (WORKLOAD_LAG + 1) * step);
}
