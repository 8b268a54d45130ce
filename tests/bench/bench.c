/* Runs the benchmarks and prints their figures, as a table or as JSON. */
#include "bench.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <popt.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static cJSON *figures; /* Null when a table is printed. */
static const char *program;

static void report(const char *key, double value, const char *bound, double target, bool met)
{
    if (figures)
        cJSON_AddNumberToObject(figures, key, value);
    else if (bound)
        printf("%-36s %10.4g   %s %-6g %s\n", key, value, bound, target, met ? "" : "MISSED");
    else
        printf("%-36s %10.4g\n", key, value);
    (void)fflush(stdout);
}

void bench_report(const char *key, double value)
{
    report(key, value, NULL, 0, true);
}

void bench_at_most(const char *key, double value, double target)
{
    report(key, value, "at most ", target, value <= target);
}

void bench_at_least(const char *key, double value, double target)
{
    report(key, value, "at least", target, value >= target);
}

void bench_check(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "bench: this does not hold: %s\n", what);
    exit(1);
}

double bench_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

double bench_clock_cost_us(void)
{
    enum { BATCHES = 50, READINGS = 100 };
    static double least = INFINITY;
    for (int left = isinf(least) ? BATCHES : 0; left > 0; left--) {
        double began = bench_now_us();
        for (int i = 1; i < READINGS; i++)
            bench_now_us();
        least = fmin(least, (bench_now_us() - began) / READINGS);
    }
    return least;
}

double bench_since_us(double began)
{
    double now = bench_now_us();
    return now - began - bench_clock_cost_us();
}

double bench_time_us(void (*run)(void *context), void *context, uint32_t cycle, double seconds)
{
    enum { BATCH_US = 1500 };
    double best = INFINITY;
    double ends = bench_now_us() + seconds * 1e6;
    for (uint32_t calls = cycle;;) {
        double began = bench_now_us();
        for (uint32_t i = 0; i < calls; i++)
            run(context);
        double now = bench_now_us();
        if (now - began < BATCH_US / 2.0) {
            calls *= 2;
            continue;
        }
        best = fmin(best, (now - began) / calls);
        if (now >= ends)
            return best;
    }
}

void *bench_alloc(size_t count, size_t size)
{
    void *block = aligned_alloc(64, (count * size / 64 + 1) * 64);
    if (!block) {
        bench_check(false, "there is enough memory");
        abort();
    }
    return memset(block, 0, count * size);
}

char *bench_run(const char *const arguments[])
{
    enum { MOST_OUTPUT = 1 << 16 };
    FILE *output = tmpfile();
    bench_check(output != NULL, "a temporary file can be made");
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(output), STDERR_FILENO);
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, arguments[0], &streams, NULL, (char *const *)arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&streams);
    char *text = bench_alloc(MOST_OUTPUT, 1);
    bench_check(pread(fileno(output), text, MOST_OUTPUT - 1, 0) >= 0, "its output can be read");
    (void)fclose(output);
    if (status != 0)
        (void)fputs(text, stderr);
    bench_check(status == 0, arguments[0]);
    return text;
}

static void count_instructions(void)
{
    bench_instructions(program);
}

int main(int argc, const char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } groups[] = {
        {"ticks", bench_ticks},     {"instructions", count_instructions},
        {"memo", bench_memo},       {"allocations", bench_allocations},
        {"width", bench_width},     {"delay", bench_delay},
#ifdef WITH_WIRE
        {"wire", bench_wire},       {"messages", bench_messages},
#endif
#ifdef WITH_PHYSICS
        {"physics", bench_physics},
#endif
        {"frames", bench_frames},
    };
    int json = 0;
    char *only = NULL;
    char *counted = NULL;
    const struct poptOption options[] = {
        {"json", 0, POPT_ARG_NONE, &json, 0, "print one JSON object", NULL},
        {"only", 0, POPT_ARG_STRING, &only, 0,
         "ticks, instructions, memo, allocations, width, delay, wire, messages, physics or frames",
         "GROUP"},
        {"count", 0, POPT_ARG_STRING | POPT_ARGFLAG_DOC_HIDDEN, &counted, 0, NULL, NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, options, 0);
    bool understood = poptGetNextOpt(context) == -1 && !poptPeekArg(context);
    poptFreeContext(context);
    program = argv[0];
    if (understood && counted) {
        bench_count_ticks(counted);
        return 0;
    }
    figures = json ? cJSON_CreateObject() : NULL;
    bool ran = false;
    for (size_t i = 0; understood && i < PRED_COUNT(groups); i++) {
        if (!only || strcmp(only, groups[i].name) == 0) {
            groups[i].run();
            ran = true;
        }
    }
    if (!ran) {
        (void)fputs("bench: unknown option or group; see --help\n", stderr);
        return 2;
    }
    if (figures) {
        char *text = cJSON_Print(figures);
        puts(text);
        cJSON_free(text);
    }
    return 0;
}
