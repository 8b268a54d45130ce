#define _POSIX_C_SOURCE 200809L
#include "figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

void figures_add(cJSON *figures, const char *key, double value)
{
    if (isfinite(value))
        cJSON_AddNumberToObject(figures, key, round(value * 1e6) / 1e6);
    else
        cJSON_AddNullToObject(figures, key);
}

double figures_get(const cJSON *figures, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(figures, key));
}

void figures_add_drops(cJSON *figures, const pred_traffic *before, const pred_traffic *after)
{
    cJSON *drops = cJSON_AddObjectToObject(figures, "drops");
    for (uint32_t why = 0; why < PRED_DROP_COUNT; why++)
        figures_add(drops, pred_drop_text(why), (double)(after->drops[why] - before->drops[why]));
}

usage usage_now(int64_t now_ns)
{
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    return (usage){.time_s = (double)now_ns * 1e-9,
                   .processor_s = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                                  (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6,
                   .peak_mb = (double)used.ru_maxrss / 1024};
}

void figures_add_usage(cJSON *figures, usage before, usage after)
{
    figures_add(figures, "processor_pct",
                100 * (after.processor_s - before.processor_s) / (after.time_s - before.time_s));
    figures_add(figures, "memory_warm_mb", before.peak_mb);
    figures_add(figures, "memory_end_mb", after.peak_mb);
}

/* An object of counts shows those that are not zero, under the row above. */
static void print_row(const cJSON *figure, const figure_row *row)
{
    if (cJSON_IsNumber(figure))
        printf("  %-32s %9.*f%s%s\n", row->label, row->decimals, figure->valuedouble,
               *row->unit ? " " : "", row->unit);
    else if (cJSON_IsBool(figure))
        printf("  %-32s %9s\n", row->label, cJSON_IsTrue(figure) ? "yes" : "NO");
    for (const cJSON *part = figure ? figure->child : NULL; part; part = part->next)
        if (part->valuedouble != 0)
            printf("    %s %-*s %9.0f\n", row->label, 29 - (int)strlen(row->label), part->string,
                   part->valuedouble);
}

void figures_print(const cJSON *figures, bool json, const figure_row *rows, uint32_t row_count)
{
    if (json) {
        char *text = cJSON_Print(figures);
        puts(text ? text : "{}");
        cJSON_free(text);
        return;
    }
    for (uint32_t i = 0; i < row_count; i++)
        print_row(cJSON_GetObjectItemCaseSensitive(figures, rows[i].key), &rows[i]);
}
