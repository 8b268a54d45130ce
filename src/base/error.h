/* Error messages, and the checks that settings share. */
#ifndef PD_BASE_ERROR_H
#define PD_BASE_ERROR_H

#include <pred/base.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PD_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define PD_PRINTF(text, first)
#endif

/* Writes the message, unless `error` is null. */
void pd_error_set(pred_error *error, pred_result result, const char *format, ...) PD_PRINTF(3, 4);

/* The same, as an expression that gives `result`. A macro, so that analysers see its value. */
#define pd_fail(error, result, ...) (pd_error_set(error, result, __VA_ARGS__), (result))

typedef struct pd_setting {
    const char *name;
    double value, min, max;
} pd_setting;

#define PD_SETTING(config, member, min, max)                                                       \
    {                                                                                              \
        (#member), (double)(config)->member, (min), (max)                                          \
    }

/* Fails with `result` on the first setting that is out of its range, or is NaN. */
pred_result pd_settings_check(const pd_setting *settings, uint32_t count, pred_result result,
                              pred_error *error);

/* Copies up to `length` bytes of text, turning all but printable ASCII into '?'. */
void pd_text_copy(char *to, size_t capacity, const char *from, size_t length);

#endif
