#include "findings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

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

double findings_share(const findings *all, double seconds)
{
    return fmin(seconds / fmax(all->told->to_s - all->told->from_s, 1), 1);
}
