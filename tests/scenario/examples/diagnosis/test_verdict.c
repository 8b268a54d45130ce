/* The report on runs with a planted fault of each kind, and with none. VERDICT_SEEDS widens it. */
#define _POSIX_C_SOURCE 200809L
#include "bots/harness.h"
#include "planted.h"
#include "suites.h"

#include <files.h>
#include <report.h>
#include <unistd.h>

typedef struct outcome {
    cJSON *figures, *report;
} outcome;

/* The harness's figures for some options, and the report on its first bot. */
static outcome play(const char *words, planted_bug bug, uint32_t seed)
{
    char path[] = "/tmp/pred-verdict-XXXXXX", text[256];
    assert_int_equal(close(mkstemp(path)), 0);
    snprintf(text, sizeof text, "test --transport=sim --seconds=20 --seed=%u --record=%s %s", seed,
             path, words);
    const char *line[16];
    int count = 0;
    for (char *rest = text, *word; (word = strtok_r(rest, " ", &rest)) != NULL;)
        line[count++] = word;
    options chosen;
    pred_error error;
    assert_true(options_parse(&chosen, PROGRAM_BOTS, count, line, &error));
    if (bug != BUG_NONE)
        chosen.scene = planted_arena(bug);
    outcome it = {.figures = harness_run(&chosen, NULL, &error)};
    assert_non_null(it.figures);
    options_free(&chosen);

    mapped_file file;
    assert_true(file_map(path, &file, &error));
    char *json = report_make(file.bytes, file.size, REPORT_JSON, &error);
    it.report = cJSON_Parse(json);
    assert_non_null(it.report);
    free(json);
    file_unmap(&file);
    assert_int_equal(unlink(path), 0);
    return it;
}

static void release(outcome it)
{
    cJSON_Delete(it.figures);
    cJSON_Delete(it.report);
}

static double number(const cJSON *object, const char *key)
{
    assert_true(cJSON_IsNumber(cJSON_GetObjectItem(object, key)));
    return cJSON_GetObjectItem(object, key)->valuedouble;
}

static const char *words_of(const cJSON *object, const char *key)
{
    assert_true(cJSON_IsString(cJSON_GetObjectItem(object, key)));
    return cJSON_GetObjectItem(object, key)->valuestring;
}

static uint32_t seed_count(void)
{
    const char *text = getenv("VERDICT_SEEDS");
    return text ? (uint32_t)strtoul(text, NULL, 10) : 1;
}

static const struct {
    const char *verdict, *options;
    planted_bug bug;
} plantings[] = {
    {"healthy", "--scene=open", BUG_NONE},
    {"healthy", "--scene=open --rtt=150 --jitter=17.5", BUG_NONE},
    {"healthy", "--scene=open --rtt=30 --fps=144 --delivery=datagram --loss=1", BUG_NONE},
    {"healthy", "--bots=1 --fps=30 --send-rate=20", BUG_NONE},
    {"link", "--rtt=150 --loss=5 --stall=300/4000", BUG_NONE},
    {"link", "--loss=5", BUG_NONE},
    {"link", "--loss=8 --delivery=datagram", BUG_NONE},
    {"link", "--stall=300/4000 --delivery=datagram", BUG_NONE},
    {"link", "--drop=3000@8000 --delivery=datagram", BUG_NONE},
    {"link", "--stall=11000/15000", BUG_NONE},
    {"link", "--rtt=400", BUG_NONE},
    {"link", "--bandwidth=30", BUG_NONE},
    {"frames", "--pause=15000@3000", BUG_NONE},
    {"frames", "--pause=2000@8000", BUG_NONE},
    {"frames", "--fps=12", BUG_NONE},
    {"room", "--room-speed=0.85", BUG_NONE},
    {"room", "--room-stall=300/4000", BUG_NONE},
    {"room", "--room-stall=2000/12000 --delivery=datagram", BUG_NONE},
    {"code", "", BUG_STATIC_STUMBLE},
    {"code", "--rtt=150 --jitter=17.5", BUG_RANDOM_WIND},
    {"code", "--delivery=datagram --loss=1", BUG_RANDOM_CHARGE},
#ifdef WITH_PHYSICS
    {"link", "--scene=football --bots=2 --relay --stall=400/4000", BUG_NONE},
    {"contact", "--scene=football --bots=1 --delivery=datagram", BUG_NONE},
    {"contact", "--scene=football --bots=6 --rtt=150", BUG_NONE},
    {"healthy", "--scene=football --bots=2 --relay --delivery=datagram", BUG_NONE},
#endif
};

static void the_verdict_is_right_in_95_percent_and_never_hides_harm(void **state)
{
    (void)state;
    uint32_t runs = 0, right = 0;
    for (uint32_t seed = 1; seed <= seed_count(); seed++)
        for (size_t i = 0; i < PRED_COUNT(plantings); i++, runs++) {
            const outcome it = play(plantings[i].options, plantings[i].bug, seed);
            const char *verdict = words_of(it.report, "verdict");
            if (strcmp(verdict, plantings[i].verdict) == 0)
                right++;
            else
                print_message("seed %u, %s: %s\n", seed, plantings[i].options, verdict);
            if (number(it.figures, "disconnects") > 0 ||
                number(it.figures, "drawn_error_p99_m") > PRED_FAR_OFF_M)
                assert_string_not_equal(verdict, "healthy");
            release(it);
        }
    print_message("%u of %u verdicts are right\n", right, runs);
    assert_between((double)right / runs, 0.95, 1);
}

static void a_link_that_times_out_is_told_with_its_time(void **state)
{
    (void)state;
    const outcome it = play("--stall=11000/15000", BUG_NONE, 1);
    const cJSON *first = cJSON_GetObjectItem(it.report, "findings")->child;
    assert_string_equal(words_of(first, "kind"), "timeout");
    assert_near(number(first, "time_s"), 14, 0.3);
    assert_contains(words_of(first, "advice"), "network");
    release(it);
}

static void the_last_seconds_of_a_flight_give_the_same_verdict(void **state)
{
    (void)state;
    const outcome late = play("--flight=8 --pause=2000@15000", BUG_NONE, 1);
    assert_string_equal(words_of(late.report, "verdict"), "frames");
    assert_between(number(late.report, "to_s") - number(late.report, "from_s"), 8, 12.1);
    const outcome early = play("--scene=open --flight=8 --pause=2000@3000", BUG_NONE, 1);
    assert_string_equal(words_of(early.report, "verdict"), "healthy");
    release(late);
    release(early);
}

static void one_fault_gives_one_piece_of_advice_about_the_link(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--stall=400/4000 --delivery=datagram", "stalls"},
        {"--bandwidth=20 --delivery=datagram", "bandwidth"},
        {"--room-stall=3000/9000 --flight=16 --seconds=17", "freezes"},
        {"--room-speed=1.2", "room_speed"},
    };
    for (size_t i = 0; i < PRED_COUNT(cases); i++) {
        char words[128];
        snprintf(words, sizeof words, "--scene=open %s", cases[i][0]);
        const outcome it = play(words, BUG_NONE, 1);
        const cJSON *findings = cJSON_GetObjectItem(it.report, "findings");
        assert_string_equal(words_of(findings->child, "kind"), cases[i][1]);
        for (const cJSON *more = findings->child->next; more; more = more->next)
            assert_string_equal(words_of(more, "kind"), "late_actions");
        release(it);
    }
}

static bool write_stream(const void *bytes, size_t size, void *stream)
{
    return fwrite(bytes, 1, size, stream) == size;
}

/* A ball with no velocity, which the client warns of. */
static void a_client_that_was_thrown_out_is_not_healthy_and_its_warning_is_told(void **state)
{
    (void)state;
    typedef struct ball {
        pred_vec3 at;
    } ball;
    static const pred_field fields[] = {PRED_FIELD(ball, at, PRED_POSITION)};
    static const pred_trait trait = {.layout = PRED_LAYOUT(ball, fields)};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = &trait;
    game.trait_count = 1;
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    pred_client *client = NULL;
    pred_recorder *recorder = NULL;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    assert_ok(pred_client_create(&config, &client, NULL));
    assert_ok(pred_recorder_create(client, NULL, write_stream, stream, &recorder, NULL));
    assert_ok(pred_client_leave(client, PRED_LEAVE_KICKED, NULL));
    assert_ok(pred_recorder_destroy(recorder, NULL));
    pred_client_destroy(client);
    assert_int_equal(fclose(stream), 0);
    pred_error error;
    char *text = report_make(bytes, size, REPORT_TEXT, &error);
    assert_contains(text, "The room is to blame");
    assert_contains(text, pred_leave_reason_text(PRED_LEAVE_KICKED));
    assert_contains(text, "has a position but no velocity");
    free(text);
    free(bytes);
}

#ifdef WITH_PHYSICS
#define BALL "100000"

/* Null if it was never drawn 2 cm off. */
static const cJSON *find_ball(const cJSON *report)
{
    const cJSON *it = NULL;
    cJSON_ArrayForEach (it, cJSON_GetObjectItem(report, "entities"))
        if (strcmp(words_of(it, "entity"), BALL) == 0)
            return it;
    return NULL;
}

/* The harness measures every bot, so there is one. The house plays the other cars. */
static void the_balls_largest_drawn_error_is_the_harnesss(void **state)
{
    (void)state;
    for (uint32_t run = 0; run < 2 * seed_count(); run++) {
        char words[128];
        snprintf(words, sizeof words,
                 "--scene=football --bots=1 --delivery=datagram --jitter=10 --loss=2 %s",
                 run % 2 ? "--relay" : "");
        const outcome it = play(words, BUG_NONE, 1 + run / 2);
        const double true_m = number(it.figures, "drawn_error_max_m");
        const cJSON *ball = find_ball(it.report);
        const double told_m = ball ? number(ball, "drawn_error_max_m") : 0;
        print_message("%s relay: %.3f m, and the harness has %.3f m\n", run % 2 ? "with" : "no",
                      told_m, true_m);
        assert_near(told_m, true_m, true_m > 0.02 ? true_m / 10 : 0.02);
        release(it);
    }
}

static void contact_names_the_entities_and_what_to_do(void **state)
{
    (void)state;
    const outcome it = play("--scene=football --bots=1", BUG_NONE, 1);
    const cJSON *first = cJSON_GetObjectItem(it.report, "findings")->child;
    assert_contains(words_of(first, "text"), BALL);
    assert_contains(words_of(first, "text"), "corrected near entit");
    assert_contains(words_of(first, "advice"), "PRED_ROOM_RELAY_INPUT");
    release(it);
}
#endif

int test_verdict(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdict_is_right_in_95_percent_and_never_hides_harm),
        cmocka_unit_test(a_link_that_times_out_is_told_with_its_time),
        cmocka_unit_test(one_fault_gives_one_piece_of_advice_about_the_link),
        cmocka_unit_test(a_client_that_was_thrown_out_is_not_healthy_and_its_warning_is_told),
        cmocka_unit_test(the_last_seconds_of_a_flight_give_the_same_verdict),
#ifdef WITH_PHYSICS
        cmocka_unit_test(the_balls_largest_drawn_error_is_the_harnesss),
        cmocka_unit_test(contact_names_the_entities_and_what_to_do),
#endif
    };
    return cmocka_run_group_tests_name("verdicts", tests, NULL, NULL);
}
