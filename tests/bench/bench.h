/* What the benchmarks share. Each is a function that measures and reports its keys. */
#ifndef BENCH_H
#define BENCH_H

#include <pred/base.h>

/* A figure with no target, one that must stay under it, or one that must reach it. */
void bench_report(const char *key, double value);
void bench_at_most(const char *key, double value, double target);
void bench_at_least(const char *key, double value, double target);

/* Stops the run if a benchmark did not do what it claims to measure. */
void bench_check(bool holds, const char *what);

/* The processor time of this thread. */
double bench_now_us(void);

/* What one reading of it takes, and the time since an earlier reading without that. */
double bench_clock_cost_us(void);
double bench_since_us(double began);

/* Calls `run` in batches for about `seconds`, and gives the microseconds of one call in the
 * fastest batch. A batch is a multiple of `cycle` calls. */
double bench_time_us(void (*run)(void *context), void *context, uint32_t cycle, double seconds);

/* Zeroed memory, or the end of the run. */
void *bench_alloc(size_t count, size_t size);

/* Runs a program and gives what it printed on both streams. The caller frees it. */
char *bench_run(const char *const arguments[]);

void bench_ticks(void);
void bench_instructions(const char *program);
void bench_count_ticks(const char *kind);
void bench_memo(void);
void bench_width(void);
void bench_allocations(void);
void bench_delay(void);
void bench_wire(void);
void bench_messages(void);
void bench_physics(void);
void bench_frames(void);

#endif
