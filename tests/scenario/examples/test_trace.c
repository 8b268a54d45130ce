#define _POSIX_C_SOURCE 200809L
#include "support.h"

#include "bots/trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER "time_ms,up_ms,down_ms\n"
#define PLAIN HEADER "0,27.5,20\n10,lost,21.25\n"
#define PATH_PATTERN "/tmp/pred-trace-XXXXXX"

static void save(char *path, const void *bytes, size_t size)
{
    const int file = mkstemp(path);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
}

/* Gives the error's line, or an empty one if the bytes read as PLAIN does. */
static pred_error read_back(const void *bytes, size_t size)
{
    static const pred_sim_sample expected[] = {{0, 27.5F, 20}, {10, -1, 21.25F}};
    char path[] = PATH_PATTERN;
    save(path, bytes, size);
    pred_sim_sample *samples = NULL;
    uint32_t count = 0;
    pred_error error = {0};
    const bool good = trace_read(path, &samples, &count, &error);
    unlink(path);
    if (good) {
        assert_int_equal(count, PRED_COUNT(expected));
        assert_memory_equal(samples, expected, sizeof expected);
    }
    free(samples);
    return error;
}

static void a_spreadsheets_trace_reads_the_same(void **state)
{
    (void)state;
    static const char *const versions[] = {
        PLAIN,
        "\xEF\xBB\xBFtime_ms,up_ms,down_ms\r\n0,27.5,20\r\n10,lost,21.25",
        "time_ms,up_ms,down_ms\r0,27.5,20\r10,lost,21.25\r",
        "sep=;\ntime_ms;up_ms;down_ms\n0;27,5;20\n10;lost;21,25\n",
        "time_ms\tup_ms\tdown_ms\n0\t27.5\t20\n10\tlost\t21.25\n",
        "\"time_ms\",\"up_ms\",\"down_ms\"\n\"0\",\"27,5\",\"20\"\n\"10\",\"lost\",\"21,25\"\n",
        "Down (ms), Note, TIME_MS, Up ms\n20, caf\xE9, 0, 27.5\n21.25, , 10, LOST\n",
        "My link,,\n\n" HEADER ",,\n0,2.75E+01,20,,\n\n10,lost,21.25\n\n",
    };
    for (uint32_t i = 0; i < PRED_COUNT(versions); i++)
        assert_string_equal(read_back(versions[i], strlen(versions[i])).message, "");

    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        unsigned char wide[2 * sizeof PLAIN] = {0xFE, 0xFE};
        wide[big_endian] = 0xFF;
        for (size_t i = 0; i < sizeof PLAIN - 1; i++)
            wide[2 + 2 * i + big_endian] = (unsigned char)PLAIN[i];
        assert_string_equal(read_back(wide, sizeof wide).message, "");
    }
}

static void a_bad_trace_names_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "line 1: the header"},
        {"0,1,2\n", "line 1: the header"},
        {"Title\ntime_ms,up_ms\n0,1\n", "line 2: the header has no down_ms"},
        {"time_ms,up_ms,up_ms,down_ms\n", "line 1: there are two up_ms"},
        {HEADER, "no rows"},
        {HEADER "0,1,2\r\n\r\n10,slow,2\r\n", "line 4: up_ms 'slow'"},
        {HEADER "0,1\n", "line 2: down_ms ''"},
        {HEADER "0,27,5,20\n", "line 2: there are more cells"},
        {HEADER "0,-3,2\n", "line 2: up_ms '-3'"},
        {HEADER "0,nan,2\n", "line 2: up_ms 'nan'"},
        {HEADER "lost,1,2\n", "line 2: time_ms 'lost'"},
        {HEADER "10,1,2\n5,1,2\n", "line 3: time_ms '5' is before"},
        {HEADER "\"1,000\",1,2\n", "line 2: time_ms '1,000' is ambiguous"},
        {"time_ms;up_ms;down_ms\n0;1,5;2\n1.000;1;2\n", "line 3: time_ms '1.000' is ambiguous"},
    };
    for (uint32_t i = 0; i < PRED_COUNT(cases); i++) {
        const pred_error error = read_back(cases[i][0], strlen(cases[i][0]));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("wanted \"%s\" in \"%s\"", cases[i][1], error.message);
    }
    const pred_error error = read_back("PK\3\4\0\0", 6);
    assert_non_null(strstr(error.message, "not text"));
}

static void bots_play_through_a_trace_in_place_of_the_link_options(void **state)
{
    (void)state;
    static const char trace[] = HEADER "0,25,70\n900,lost,70\n950,120,lost\n1000,25,70\n";
    char path[] = PATH_PATTERN;
    save(path, trace, sizeof trace - 1);
    cJSON *figures = run_bots("--transport sim --rtt 400 --trace %s", path);
    unlink(path);
    expect(figures, "trip_ticks", 1.49, 1.51);
    expect_converged(figures);
    cJSON_Delete(figures);
}

int test_trace(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spreadsheets_trace_reads_the_same),
        cmocka_unit_test(a_bad_trace_names_the_line_and_the_cause),
        cmocka_unit_test(bots_play_through_a_trace_in_place_of_the_link_options),
    };
    return cmocka_run_group_tests_name("trace", tests, NULL, NULL);
}
