#define _GNU_SOURCE
#include "trace.h"

#include "fail.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIME, UP, DOWN, COLUMNS };
enum { MOST_BYTES = 64 << 20, CELL_SIZE = 48, ABSENT = -1 };

#define MOST_MS 1e9

static const char *const column_names[COLUMNS] = {"time_ms", "up_ms", "down_ms"};

typedef struct reader {
    const char *path;
    pred_error *error;
    pred_sim_sample *samples; /* With room for a row on every line. */
    uint32_t count;
    uint32_t line;
    int places[COLUMNS]; /* Where the header has each column. */
    int header_width;    /* 0 until the header is found. */
    int cell, width;     /* In this row: the next cell, and one past the last that is not empty. */
    char cells[COLUMNS][CELL_SIZE];
    char decimal_mark; /* The first one seen. */
    char group_mark;   /* What would part thousands where this delimiter is used. */
    bool failed;
} reader;

/* Whether a heading is a column's name, whatever its case and whatever is between its words. */
static bool is_named(const char *heading, const char *name)
{
    for (;; heading++, name++) {
        while (*heading && !isalnum((unsigned char)*heading))
            heading++;
        name += *name == '_';
        if (tolower((unsigned char)*heading) != *name || !*name)
            return !*heading && !*name;
    }
}

static void take_cell(void *data, size_t size, void *user)
{
    reader *file = user;
    const char *text = size ? data : "";
    for (int column = 0; column < COLUMNS; column++) {
        if (!file->header_width && is_named(text, column_names[column])) {
            if (file->places[column] != ABSENT && !file->failed)
                file->failed = !fail(file->error, "%s, line %u: there are two %s columns.",
                                     file->path, file->line, column_names[column]);
            file->places[column] = file->cell;
        }
        if (file->places[column] == file->cell)
            snprintf(file->cells[column], CELL_SIZE, "%s", size < CELL_SIZE ? text : "(too long)");
    }
    file->cell++;
    if (size)
        file->width = file->cell;
}

static bool bad_cell(const reader *file, int column, const char *cause)
{
    return fail(file->error, "%s, line %u: %s '%s' %s.", file->path, file->line,
                column_names[column], file->cells[column], cause);
}

static bool read_number(reader *file, int column, float *number)
{
    char text[CELL_SIZE];
    memcpy(text, file->cells[column], CELL_SIZE);
    if (column != TIME && strcasecmp(text, "lost") == 0) {
        *number = -1;
        return true;
    }
    char *mark = strpbrk(text, ".,");
    if (mark) {
        /* 1,000 or 1.000 may be a thousand or one, until another number shows which. */
        const bool may_group = mark > text && text[0] != '0' && strspn(mark + 1, "0123456789") == 3;
        if (!file->decimal_mark && !(may_group && *mark == file->group_mark))
            file->decimal_mark = *mark;
        if (*mark != file->decimal_mark)
            return bad_cell(file, column,
                            "is ambiguous: use one decimal mark and no thousands separator");
        *mark = '.';
    }
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end)
        return bad_cell(file, column, column == TIME ? "is no number" : "is no number, nor 'lost'");
    if (!(value >= 0 && value <= MOST_MS))
        return bad_cell(file, column, "is not from 0 to 1000000000");
    *number = (float)value;
    return true;
}

static bool read_row(reader *file)
{
    if (file->width > file->header_width)
        return fail(file->error, "%s, line %u: there are more cells than the header has.",
                    file->path, file->line);
    pred_sim_sample *sample = &file->samples[file->count];
    if (!read_number(file, TIME, &sample->time_ms) || !read_number(file, UP, &sample->up_ms) ||
        !read_number(file, DOWN, &sample->down_ms))
        return false;
    if (file->count > 0 && sample->time_ms < sample[-1].time_ms)
        return bad_cell(file, TIME, "is before the row above: sort the rows by time");
    file->count++;
    return true;
}

/* Rows above the header, such as a title, are passed over. */
static bool read_header(reader *file)
{
    int missing = ABSENT, found = 0;
    for (int column = 0; column < COLUMNS; column++) {
        if (file->places[column] == ABSENT)
            missing = column;
        else
            found++;
    }
    if (found == COLUMNS)
        file->header_width = file->width;
    else
        file->places[TIME] = file->places[UP] = file->places[DOWN] = ABSENT;
    return found != COLUMNS - 1 || fail(file->error, "%s, line %u: the header has no %s column.",
                                        file->path, file->line, column_names[missing]);
}

static void take_row(int ending, void *user)
{
    (void)ending;
    reader *file = user;
    if (file->width > 0 && !file->failed)
        file->failed = !(file->header_width ? read_row(file) : read_header(file));
    file->cell = file->width = 0;
    memset(file->cells, 0, sizeof file->cells);
}

static size_t line_size(const char *text)
{
    const size_t size = strcspn(text, "\r\n");
    return size + (text[size] != '\0') + (text[size] == '\r' && text[size + 1] == '\n');
}

/* A line at a time, to know which one is at fault. */
static void parse(reader *file, const char *text, char delimiter)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    for (size_t size = 0; *text && !file->failed; text += size) {
        size = line_size(text);
        file->line++;
        if (csv_parse(&parser, text, size, take_cell, take_row, file) != size)
            file->failed = !fail(file->error, "%s, line %u: %s.", file->path, file->line,
                                 csv_strerror(csv_error(&parser)));
    }
    csv_fini(&parser, take_cell, take_row, file);
    csv_free(&parser);
}

/* The delimiter is the one that makes a header appear. */
static bool parse_table(reader *file, const char *text)
{
    const reader start = *file;
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        *file = start;
        file->group_mark = *delimiter == ';' ? '.' : ',';
        parse(file, text, *delimiter);
        if (file->failed)
            return false;
        if (file->header_width)
            return file->count > 0 || fail(file->error, "%s, line %u: no rows follow the header.",
                                           file->path, file->line);
    }
    return fail(file->error, "%s, line 1: the header time_ms,up_ms,down_ms is missing.",
                file->path);
}

/* Only ASCII counts, so all that needs converting is UTF-16, which its byte order mark shows. */
static bool to_text(char *bytes, size_t size, char *text)
{
    if (memcmp(bytes, "\xFF\xFE", 2) != 0 && memcmp(bytes, "\xFE\xFF", 2) != 0)
        return strlen(memcpy(text, bytes, size)) == size;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    char *end = text;
    size_t room = 2 * size;
    const size_t result = iconv(converter, &bytes, &size, &end, &room);
    iconv_close(converter);
    return result != (size_t)-1 && strlen(text) == (size_t)(end - text);
}

/* `bytes` has room for MOST_BYTES and one more, and `text` for twice that. */
static bool load(const char *path, char *bytes, char *text, pred_error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail(error, "%s: %s.", path, strerror(errno));
    const size_t size = fread(bytes, 1, MOST_BYTES + 1, stream);
    const int cause = ferror(stream) ? errno : 0;
    fclose(stream);
    if (cause)
        return fail(error, "%s: %s.", path, strerror(cause));
    if (size > MOST_BYTES)
        return fail(error, "%s: a trace may be at most %d MiB.", path, MOST_BYTES >> 20);
    return to_text(bytes, size, text) ||
           fail(error, "%s, line 1: this is not text. Save it as CSV, in UTF-8.", path);
}

bool trace_read(const char *path, pred_sim_sample **samples, uint32_t *count, pred_error *error)
{
    reader file = {.path = path, .error = error, .places = {ABSENT, ABSENT, ABSENT}};
    char *bytes = calloc(3, MOST_BYTES + 1);
    if (!bytes)
        return fail(error, "Out of memory.");
    char *text = bytes + MOST_BYTES + 1;
    bool good = load(path, bytes, text, error);
    if (good) {
        size_t lines = 1;
        for (const char *line = text; *line; line += line_size(line))
            lines++;
        file.samples = calloc(lines, sizeof *file.samples);
        good = file.samples ? parse_table(&file, text) : fail(error, "Out of memory.");
    }
    free(bytes);
    *samples = file.samples;
    *count = file.count;
    return good;
}
