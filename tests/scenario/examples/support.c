#include "support.h"

#include <popt.h>
#include <stdlib.h>

bool parse_line(options *chosen, program which, const char *line, pred_error *error)
{
    char whole[512];
    snprintf(whole, sizeof whole, "run %s", line);
    int argc = 0;
    const char **argv = NULL;
    assert_int_equal(poptParseArgvString(whole, &argc, &argv), 0);
    const bool good = options_parse(chosen, which, argc, argv, error);
    free(argv);
    return good;
}

cJSON *run_bots(const char *format, ...)
{
    char line[256];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);

    options chosen;
    pred_error error;
    cJSON *figures = NULL;
    if (parse_line(&chosen, PROGRAM_BOTS, line, &error))
        figures = harness_run(&chosen, NULL, &error);
    options_free(&chosen);
    if (!figures)
        fail_msg("%s: %s", line, error.message);
    cJSON_AddStringToObject(figures, "options", line);
    return figures;
}

static void fail_showing(const cJSON *figures, const char *key)
{
    char *text = cJSON_PrintUnformatted(figures);
    fprintf(stderr, "%s\n", text);
    cJSON_free(text);
    fail_msg("%s is not as expected", key);
}

void expect(const cJSON *figures, const char *key, double least, double most)
{
    const double value = figures_get(figures, key);
    if (!(value >= least && value <= most))
        fail_showing(figures, key);
}

void expect_converged(const cJSON *figures)
{
    if (!cJSON_IsTrue(cJSON_GetObjectItem(figures, "converged")))
        fail_showing(figures, "converged");
    const double answered =
        figures_get(figures, "commands_accepted") + figures_get(figures, "commands_moved") +
        figures_get(figures, "commands_refused") + figures_get(figures, "commands_aborted");
    expect(figures, "commands_sent", answered, answered);
}

double caused_by(const cJSON *figures, pred_cause cause)
{
    return figures_get(cJSON_GetObjectItem(figures, "causes"), pred_cause_text(cause));
}
