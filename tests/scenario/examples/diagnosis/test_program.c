/* pred-report and the bots' diagnosis options, as a user types them in a folder of their own. */
#define _POSIX_C_SOURCE 200809L
#include "suites.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIM "\"$BOTS\" --transport sim --rtt 150 --jitter 17.5 "
#define REPLAY "\"$BOTS\" --replay "
#define REPORT "\"$REPORT\" "

static char folder[] = "/tmp/pred-diagnosis-XXXXXX";

/* Runs a shell command, and demands its exit status and some words of its output. */
static void expect_run(const char *command, int status, const char *words)
{
    static char output[8192];
    char line[1024];
    snprintf(line, sizeof line, "cd %s && { %s; } 2>&1", folder, command);
    FILE *pipe = popen(line, "r"); /* NOLINT(cert-env33-c): the tests' own command lines. */
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    const int ended = pclose(pipe);
    assert_contains(output, words);
    assert_true(WIFEXITED(ended));
    assert_int_equal(WEXITSTATUS(ended), status);
}

static int make_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) == NULL;
}

static int remove_folder(void **state)
{
    (void)state;
    expect_run("rm -f ./*.rec ./*.html", 0, "");
    return rmdir(folder);
}

static void a_minutes_recording_replays_to_the_same_state_on_every_tick(void **state)
{
    (void)state;
    expect_run(SIM "--seconds 60 --bots 6 --tick-rate 50 --send-rate 25 --delivery datagram "
                   "--loss 5 --relay --record minute.rec --report live.html",
               0, "The report is in live.html");
    expect_run(REPLAY "minute.rec --json --report again.html | tr -d ' \\t\\n' | grep -E "
                      "'\"ticks\":3[0-9]{3},\"corrections\":[1-9]'",
               0, "\"identical\":true");
    expect_run("cmp live.html again.html", 0, "");
}

static void a_recording_cut_short_plays_and_says_so(void **state)
{
    (void)state;
    expect_run(SIM "--seconds 3 --record whole.rec && head -c 9001 whole.rec >cut.rec", 0, "");
    expect_run(REPLAY "cut.rec", 0, "cut short");
}

static void a_bad_recording_gets_one_line(void **state)
{
    (void)state;
    expect_run(REPLAY "none.rec", 2, "Cannot read none.rec: No such file");
    expect_run(REPLAY ".", 2, "not a plain file");
    expect_run(": >empty.rec; " REPLAY "empty.rec", 2, "empty.rec: the recording is empty");
    expect_run(REPLAY "\"$BOTS\"", 2, "not a libpredict recording");
    expect_run("{ head -c 3000 \"$STORED_RECORDING\"; tail -c +3010 \"$STORED_RECORDING\"; } "
               ">bad.rec; " REPLAY "bad.rec --report bad.html",
               2, "bad.rec: the recording is damaged in entry");
    expect_run(REPLAY "\"$STORED_RECORDING\"", 2, "another game: its trait Body");
}

static void any_games_recording_gives_a_report_in_which_its_text_stays_text(void **state)
{
    (void)state;
    expect_run(REPLAY "\"$STORED_RECORDING\" --report other.html", 0,
               "complete without playing back");
    expect_run("grep -o 'courier.*alert' other.html", 0, "courier \\u003c/script>\\u003cimg");
    expect_run("grep -o '\"field\":\"[^\"]*\"' other.html", 0, "Body.position");
}

static void pred_report_prints_a_verdict_as_text_or_json_and_writes_the_page(void **state)
{
    (void)state;
    expect_run(SIM "--seconds 10 --room-speed 0.8 --record slow.rec --report live.html", 0, "");
    expect_run(REPORT "slow.rec", 0, "The room is to blame.\nFrom 0.0 to 1");
    expect_run(REPORT "slow.rec", 0, "m off.\n- The room ran at 8");
    expect_run(REPORT "--json slow.rec", 0, "\"verdict\":\t\"room\"");
    expect_run(REPORT "slow.rec -o slow.html && cmp live.html slow.html", 0, "overloaded");
    expect_run("head -c 9001 slow.rec >cut.rec; " REPORT "cut.rec", 0, "cut short");
    expect_run(REPORT "\"$STORED_RECORDING\"", 0, "format 1 does not say what was drawn");
}

static void pred_report_refuses_bad_input_in_a_line_and_loses_no_file(void **state)
{
    (void)state;
    expect_run(REPORT, 2, "Usage: pred-report");
    expect_run(REPORT "none.rec", 2, "Cannot read none.rec: No such file");
    expect_run("echo kept >kept.html; " REPORT "\"$BOTS\" -o kept.html", 2, "not a libpredict rec");
    expect_run("cat kept.html", 0, "kept");
    expect_run("cp \"$STORED_RECORDING\" kept.rec; " REPORT "kept.rec -o ./kept.rec", 2,
               "overwrite");
    expect_run("cmp \"$STORED_RECORDING\" kept.rec", 0, "");
    expect_run(REPORT "kept.rec -o no/such.html", 2, "Cannot write no/such.html");
    expect_run(REPORT "kept.rec >/dev/full", 2, "No space left");
}

static void a_full_disk_stops_the_recording_and_not_the_game(void **state)
{
    (void)state;
    const char *command = "trap '' XFSZ; ulimit -f 20; " SIM "--seconds 5 --record full.rec";
    expect_run(command, 2, "Cannot write full.rec: File too large");
    expect_run(command, 2, "All agree with the room at rest        yes");
    expect_run(REPLAY "full.rec", 0, "cut short");
}

static void options_that_would_lose_a_file_are_refused(void **state)
{
    (void)state;
    expect_run("cp \"$STORED_RECORDING\" kept.rec", 0, "");
    expect_run(REPLAY "kept.rec --report ./kept.rec", 2, "would overwrite kept.rec");
    expect_run(REPLAY "kept.rec --record kept.rec", 2, "does not go with");
    expect_run(SIM "--self-check --record kept.rec", 2, "does not go with");
    expect_run(SIM "--record kept.rec --report no/such.html", 2, "Cannot write no/such.html");
    expect_run("cmp \"$STORED_RECORDING\" kept.rec", 0, "");
    expect_run(SIM "--record new.rec --report ./new.rec", 2, "would overwrite");
    expect_run(SIM "--record no/such.rec", 2, "Cannot write no/such.rec");
}

static void the_scenes_pass_the_self_check_and_replay(void **state)
{
    (void)state;
    expect_run("\"$BOTS\" --self-check --bots 8 --seconds 60", 0, "3600");
    expect_run("\"$BOTS\" --self-check --scene open --json", 0, "\"passed\":\ttrue");
#ifdef WITH_PHYSICS
    expect_run("\"$BOTS\" --self-check --scene physics --bodies 41 --seconds 3", 0, "yes");
    expect_run(SIM "--scene physics --bodies 24 --bots 2 --seconds 2 --record rink.rec", 0, "");
    expect_run(REPLAY "rink.rec", 0, "Same state on every tick               yes");
    expect_run(REPLAY "rink.rec --scene arena", 2, "another game");
#endif
}

int test_program(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minutes_recording_replays_to_the_same_state_on_every_tick),
        cmocka_unit_test(a_recording_cut_short_plays_and_says_so),
        cmocka_unit_test(a_bad_recording_gets_one_line),
        cmocka_unit_test(any_games_recording_gives_a_report_in_which_its_text_stays_text),
        cmocka_unit_test(pred_report_prints_a_verdict_as_text_or_json_and_writes_the_page),
        cmocka_unit_test(pred_report_refuses_bad_input_in_a_line_and_loses_no_file),
        cmocka_unit_test(a_full_disk_stops_the_recording_and_not_the_game),
        cmocka_unit_test(options_that_would_lose_a_file_are_refused),
        cmocka_unit_test(the_scenes_pass_the_self_check_and_replay),
    };
    return cmocka_run_group_tests_name("diagnosis options", tests, make_folder, remove_folder);
}
