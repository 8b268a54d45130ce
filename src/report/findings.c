#include "findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define SILENCE_S 0.1 /* Beyond the usual wait between states. */

finding *findings_add(findings *all, finding found, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)vsnprintf(found.text, sizeof found.text, format, values);
    va_end(values);
    all->count += all->count < MOST_FINDINGS;
    all->items[all->count - 1] = found;
    return &all->items[all->count - 1];
}

finding *findings_find(findings *all, const char *kind)
{
    for (finding *it = all->items; it < all->items + all->count; it++)
        if (strcmp(it->kind, kind) == 0)
            return it;
    return NULL;
}

double findings_least_silence_s(const findings *all)
{
    return STORY_MEDIAN(all->told, silence_s) + SILENCE_S;
}
