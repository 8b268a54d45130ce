#include "fail.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

bool fail(pred_error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->result = PRED_ERROR_ARGUMENT;
    return false;
}

int fail_exit(const pred_error *error)
{
    for (const char *letter = error->message; *letter; letter++)
        fputc(iscntrl((unsigned char)*letter) ? '?' : *letter, stderr);
    fputc('\n', stderr);
    return EXIT_BAD_USE;
}
