#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void pd_error_set(pred_error *error, pred_result result, const char *format, ...)
{
    if (!error)
        return;
    error->result = (int32_t)result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

pred_result pd_settings_check(const pd_setting *settings, uint32_t count, pred_result result,
                              pred_error *error)
{
    for (const pd_setting *it = settings; it < settings + count; it++)
        if (!(it->value >= it->min && it->value <= it->max))
            return pd_fail(error, result, "%s is %g; it must be from %g to %g", it->name, it->value,
                           it->min, it->max);
    return PRED_OK;
}

void pd_text_copy(char *to, size_t capacity, const char *from, size_t length)
{
    size_t i = 0;
    for (; from && i < length && i + 1 < capacity && from[i]; i++)
        to[i] = (char)(from[i] >= ' ' && from[i] <= '~' ? from[i] : '?');
    to[i] = '\0';
}
