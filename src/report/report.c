#define _POSIX_C_SOURCE 200809L
#include "report.h"

#include "details.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char report_page[];

static const char data_place[] = "@DATA@";

/* With no '<' left in it, the game's text cannot end the element that holds the JSON. */
static void write_page(FILE *out, const char *json)
{
    const char *page = (const char *)report_page;
    const char *place = strstr(page, data_place);
    (void)fwrite(page, 1, (size_t)(place - page), out);
    for (; *json; json++)
        (void)(*json == '<' ? fputs("\\u003c", out) : fputc(*json, out));
    (void)fputs(place + strlen(data_place), out);
}

/* A name from the game must not steer a terminal. */
static void write_line(FILE *out, const char *indent, const cJSON *object, const char *key)
{
    (void)fputs(indent, out);
    for (const char *at = cJSON_GetStringValue(cJSON_GetObjectItem(object, key)); at && *at; at++)
        (void)fputc(*at >= ' ' && *at <= '~' ? *at : '?', out);
    (void)fputc('\n', out);
}

static double number_in(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static void write_text(FILE *out, const cJSON *verdict)
{
    const cJSON *it = NULL;
    const double error_m = number_in(verdict, "drawn_error_max_m");
    write_line(out, "", verdict, "summary");
    (void)fprintf(out, "From %.1f to %.1f s: %.0f ms round trip, %.0f corrections",
                  number_in(verdict, "from_s"), number_in(verdict, "to_s"),
                  number_in(verdict, "round_trip_ms"), number_in(verdict, "corrections"));
    if (!isnan(error_m))
        (void)fprintf(out, ", drawn up to %.2f m off", error_m);
    (void)fputs(".\n", out);
    cJSON_ArrayForEach (it, cJSON_GetObjectItem(verdict, "findings")) {
        write_line(out, "- ", it, "text");
        write_line(out, "  ", it, "advice");
    }
}

static char *write_report(const story *told, report_form form)
{
    cJSON *data = verdict_make(told);
    if (form == REPORT_PAGE)
        details_add(data, told);
    char *json = form == REPORT_PAGE ? cJSON_PrintUnformatted(data) : cJSON_Print(data);
    char *text = NULL;
    size_t size = 0;
    FILE *out = json ? open_memstream(&text, &size) : NULL;
    if (out && form == REPORT_PAGE)
        write_page(out, json);
    else if (out && form == REPORT_JSON)
        (void)fprintf(out, "%s\n", json);
    else if (out)
        write_text(out, data);
    cJSON_free(json);
    cJSON_Delete(data);
    const bool failed = out && ferror(out);
    if (out && fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}

char *report_make(const void *recording, size_t size, report_form form, pred_error *error)
{
    story told;
    const pred_result result = story_read(&told, recording, size, error);
    char *text = result == PRED_OK ? write_report(&told, form) : NULL;
    if (!text && (result == PRED_OK || result == PRED_ERROR_MEMORY))
        *error = (pred_error){PRED_ERROR_MEMORY, "there is no memory for the report"};
    story_free(&told);
    return text;
}
