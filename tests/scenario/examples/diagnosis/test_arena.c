/* Causes, the self-check and recordings in the arena, with and without a planted bug. */
#define _POSIX_C_SOURCE 200809L
#include "arena/arena.h"
#include "bots/diagnosis.h"
#include "planted.h"
#include "suites.h"

#include <pred/wire.h>
#include <unistd.h>

typedef struct census {
    planted_bug bug;
    /* The corrections that show the planted bug, and the rest: all, and those unexplained. */
    double planted[2], others[2];
} census;

static bool shows_bug(planted_bug bug, const pred_correction *it)
{
    const double *a = it->predicted.numbers;
    const double *b = it->actual.numbers;
    if (bug == BUG_RANDOM_CHARGE)
        return it->trait == TRAIT_WALKER && it->cause != PRED_CAUSE_GRANT;
    /* The other two move a walker along x alone, as contact hardly ever does. */
    return bug != BUG_NONE && it->trait == TRAIT_BODY && it->field == 0 && a[1] == b[1] &&
           a[2] == b[2];
}

static void count(uint32_t bot, const pred_event *event, void *user)
{
    (void)bot;
    census *counts = user;
    if (event->kind != PRED_EVENT_CORRECTION)
        return;
    double *kind = shows_bug(counts->bug, &event->correction) ? counts->planted : counts->others;
    kind[0]++;
    kind[1] += event->correction.cause == PRED_CAUSE_UNEXPLAINED;
}

static options choose(planted_bug bug, const char *more)
{
    const char *line[] = {"test", "--transport=sim", "--rtt=150", "--jitter=17.5", more};
    options chosen;
    pred_error error;
    assert_true(options_parse(&chosen, PROGRAM_BOTS, PRED_COUNT(line), line, &error));
    chosen.scene = planted_arena(bug);
    return chosen;
}

static census play_a_minute(planted_bug bug, const char *more)
{
    options chosen = choose(bug, more);
    census counts = {.bug = bug};
    const match_plan plan = {
        .chosen = &chosen, .observer = {.event = count, .user = &counts}, .virtual_time = true};
    match played;
    pred_error error;
    assert_true(match_create(&played, &plan, &error));
    match_run(&played, 60 * SECOND);
    match_destroy(&played);
    options_free(&chosen);
    print_message("bug %d, %s: unexplained are %.0f of the bug's %.0f and %.0f of %.0f others\n",
                  (int)bug, more, counts.planted[1], counts.planted[0], counts.others[1],
                  counts.others[0]);
    return counts;
}

static void under_5_percent_of_the_arenas_corrections_are_unexplained(void **state)
{
    (void)state;
    const char *const variations[] = {"--seed=1", "--bots=8", "--relay", "--send-rate=20"};
    for (uint32_t i = 0; i < PRED_COUNT(variations); i++) {
        const census counts = play_a_minute(BUG_NONE, variations[i]);
        assert_true(counts.others[0] > 50);
        assert_between(counts.others[1] / counts.others[0], 0, 0.049);
    }
}

static void a_planted_bugs_corrections_are_unexplained(void **state)
{
    (void)state;
    for (planted_bug bug = BUG_STATIC_STUMBLE; bug < BUG_COUNT; bug++) {
        const census counts = play_a_minute(bug, "--seed=1");
        assert_true(counts.planted[0] > 100);
        assert_between(counts.planted[1] / counts.planted[0], 0.65, 1);
        assert_between(counts.others[1] / counts.others[0], 0, 0.25);
    }
}

/* The self-check's exit status, and what it printed as an error. */
static int self_check_into(const options *chosen, pred_error *said)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    const int usual = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    const int status = diagnosis_self_check(chosen);
    dup2(usual, STDERR_FILENO);
    close(usual);
    rewind(file);
    said->message[fread(said->message, 1, sizeof said->message - 1, file)] = '\0';
    fclose(file);
    return status;
}

static void the_self_check_finds_each_bug_planted_in_the_arena(void **state)
{
    (void)state;
    for (planted_bug bug = BUG_NONE; bug < BUG_COUNT; bug++) {
        options chosen = choose(bug, "--self-check");
        pred_error said;
        assert_int_equal(self_check_into(&chosen, &said), bug != BUG_NONE);
        if (bug != BUG_NONE)
            assert_contains(said.message, "(misbehave)");
        options_free(&chosen);
    }
}

static bool write_memory(const void *bytes, size_t size, void *user)
{
    return fwrite(bytes, 1, size, user) == size;
}

static bool token_was_seen;
static pred_room_hooks usual_hooks;

static bool admit(pred_room *room, pred_player who, const void *token, uint32_t token_size,
                  void *user)
{
    token_was_seen |= token_size > 0;
    return usual_hooks.join(room, who, token, token_size, user);
}

static void configure_room(pred_room_config *config)
{
    arena_scene.configure_room(config);
    usual_hooks = config->hooks;
    config->hooks.join = admit;
}

/* Records a guest who joins with that token. The caller frees the bytes. */
static char *record_with_token(const char *token, size_t *size)
{
    options chosen = choose(BUG_NONE, "--players=5");
    scene guarded = *chosen.scene;
    guarded.configure_room = configure_room;
    chosen.scene = &guarded;
    match played;
    pred_error error;
    assert_true(match_create(
        &played, &(match_plan){.chosen = &chosen, .guests = 1, .virtual_time = true}, &error));
    player *guest = &played.players[chosen.bots];
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &played.game);
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, network_client(played.net, chosen.bots));
    config.user = guest->side;
    connect.token = token;
    connect.token_size = (uint32_t)strlen(token);
    pred_client_destroy(guest->client);
    assert_ok(pred_client_connect(&config, &connect, &guest->client, NULL));

    char *bytes = NULL;
    FILE *memory = open_memstream(&bytes, size);
    pred_recorder *recorder = NULL;
    assert_ok(pred_recorder_create(guest->client, NULL, write_memory, memory, &recorder, NULL));
    for (int64_t frame = 1; frame < 120; frame++) {
        pred_client_update(guest->client, match_now(&played));
        match_run(&played, TICKS(frame));
    }
    assert_true(pred_client_player(guest->client) && token_was_seen);
    assert_ok(pred_recorder_destroy(recorder, NULL));
    assert_int_equal(fclose(memory), 0);
    match_destroy(&played);
    options_free(&chosen);
    return bytes;
}

static void a_recording_is_the_same_whatever_the_join_token(void **state)
{
    (void)state;
    size_t sizes[2];
    char *first = record_with_token("open sesame", &sizes[0]);
    char *second = record_with_token("xyzzy plugh", &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(first, second, sizes[0]);
    free(first);
    free(second);
}

int test_arena(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_5_percent_of_the_arenas_corrections_are_unexplained),
        cmocka_unit_test(a_planted_bugs_corrections_are_unexplained),
        cmocka_unit_test(the_self_check_finds_each_bug_planted_in_the_arena),
        cmocka_unit_test(a_recording_is_the_same_whatever_the_join_token),
    };
    return cmocka_run_group_tests_name("diagnosis in the arena", tests, NULL, NULL);
}
