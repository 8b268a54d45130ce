/* What docs/guide.md says of its game, on virtual time; then its two programs over WebSocket.
 * SERVER holds the server's path, and the client's main is linked in as guide_client_main. */
#define _POSIX_C_SOURCE 200809L
#include "guide/game.h"

#include <SDL.h>
#include <pred/check.h>
#include <pred/sim.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include <cmocka.h>

int guide_client_main(int argc, char **argv);

typedef struct seat {
    pred_client *client;
    pred_entity me;
    uint32_t heard[PRED_EVENT_WARNING + 1]; /* By pred_event_kind. */
    pred_verdict verdict;
} seat;

static struct {
    pred_sim *sim;
    pred_room *room;
    seat seats[2];
    int64_t now_ns;
} fight;

/* They start 4 m apart, with `left` on the left. */
static seat *const left = &fight.seats[0];
static seat *const right = &fight.seats[1];

static void run(int frames)
{
    for (; frames > 0; frames--) {
        fight.now_ns += 16666667;
        pred_room_update(fight.room, fight.now_ns);
        for (seat *one = left; one <= right; one++) {
            pred_client_update(one->client, fight.now_ns);
            one->me = pred_client_player(one->client);
            for (pred_event event = {.size = sizeof event};
                 pred_client_next_event(one->client, &event); one->heard[event.kind]++)
                if (event.kind == PRED_EVENT_VERDICT)
                    one->verdict = event.verdict;
        }
    }
}

static int begin(void **state)
{
    (void)state;
    memset(&fight, 0, sizeof fight);
    pred_game game;
    game_describe(&game);
    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.max_clients = 2;
    link.conditions.round_trip_ms = 150;
    assert_int_equal(pred_sim_create(&link, &fight.sim, NULL), PRED_OK);

    pred_room_config room;
    pred_room_config_init(&room, sizeof room, &game);
    room.hooks.join = game_join;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, pred_sim_server(fight.sim));
    assert_int_equal(pred_room_listen(&room, &listen, &fight.room, NULL), PRED_OK);
    for (uint32_t i = 0; i < 2; i++) {
        pred_client_config config;
        pred_client_config_init(&config, sizeof config, &game);
        pred_connect_config connect;
        pred_connect_config_init(&connect, sizeof connect, pred_sim_client(fight.sim, i));
        assert_int_equal(pred_client_connect(&config, &connect, &fight.seats[i].client, NULL),
                         PRED_OK);
    }
    run(180);
    assert_int_equal(left->me, 1);
    assert_int_equal(right->me, 2);
    return 0;
}

static int end(void **state)
{
    (void)state;
    pred_client_destroy(left->client);
    pred_client_destroy(right->client);
    pred_room_destroy(fight.room);
    pred_sim_destroy(fight.sim);
    return 0;
}

static pred_vec2 drawn_at(const seat *by, pred_entity entity)
{
    Body body;
    assert_int_equal(pred_client_drawn(by->client, entity, TRAIT_BODY, &body), PRED_OK);
    return body.position;
}

static uint32_t snow_of(const seat *one)
{
    return ((const Player *)pred_client_simulated(one->client, one->me, TRAIT_PLAYER))->snowballs;
}

static uint32_t hits_of(const seat *one)
{
    return ((const Score *)pred_client_received(one->client, one->me, TRAIT_SCORE))->hits;
}

static pred_entity snowball_seen_by(const seat *one)
{
    pred_entity entity = 0;
    pred_client_drawn_rows(one->client, TRAIT_SNOWBALL, &entity, NULL, 1);
    return entity;
}

static pred_stats stats_of(const seat *one)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(one->client, &stats);
    return stats;
}

static void command(const seat *one, uint32_t type, float x, float y)
{
    assert_int_equal(pred_client_command(one->client, type, one->me, &(Aim){{x, y}}, NULL),
                     PRED_OK);
}

static void walking_shows_at_once_and_is_never_corrected(void **state)
{
    (void)state;
    pred_client_set_input(left->client, &(Input){.move = {1, 1}});
    run(2);
    assert_true(drawn_at(left, left->me).y > 0);
    assert_true(drawn_at(right, left->me).y == 0);
    run(300);
    assert_true(drawn_at(right, left->me).y == FIELD_HALF_M);
    assert_int_equal(stats_of(left).corrections, 0);
}

static void a_throw_flies_at_once_and_sounds_once_for_everybody(void **state)
{
    (void)state;
    command(left, COMMAND_THROW, 0, 1);
    run(2);
    const pred_entity snowball = snowball_seen_by(left);
    assert_int_not_equal(snowball, 0);
    assert_int_equal(left->heard[PRED_EVENT_EFFECT_STARTED], 1);
    run(30);
    assert_int_equal(snowball_seen_by(left), snowball);
    assert_int_equal(snowball_seen_by(right), snowball);
    run(60);
    assert_int_equal(snowball_seen_by(left), 0);
    assert_int_equal(left->verdict.outcome, PRED_ACCEPTED);
    assert_int_equal(left->heard[PRED_EVENT_EFFECT_STARTED], 1);
    assert_int_equal(left->heard[PRED_EVENT_EFFECT_CONFIRMED], 1);
    assert_int_equal(right->heard[PRED_EVENT_EFFECT_STARTED], 1);
    assert_int_equal(stats_of(left).corrections, 0);
}

static void a_fourth_throw_is_refused_until_a_scoop(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        command(left, COMMAND_THROW, 0, 1);
        run(30);
    }
    assert_int_equal(left->verdict.outcome, PRED_REFUSED);
    assert_int_equal(left->verdict.reason, REASON_NO_SNOW);
    assert_int_equal(left->heard[PRED_EVENT_EFFECT_STARTED], 3);
    pred_client_set_input(left->client, &(Input){.scoop = true});
    run(30);
    assert_int_equal(snow_of(left), 1);
}

static void a_throw_that_the_room_refuses_is_undone(void **state)
{
    (void)state;
    pred_room_set(fight.room, left->me, TRAIT_PLAYER, &(Player){0});
    command(left, COMMAND_THROW, 0, 1);
    run(2);
    assert_int_not_equal(snowball_seen_by(left), 0);
    run(25);
    assert_int_equal(snowball_seen_by(left), 0);
    assert_int_equal(left->verdict.reason, REASON_NO_SNOW);
    assert_int_equal(left->heard[PRED_EVENT_EFFECT_CANCELLED], 1);
}

static void a_hit_scores_and_corrects_each_side_once(void **state)
{
    (void)state;
    command(left, COMMAND_THROW, 1, 0);
    run(60);
    assert_int_equal(hits_of(left), 1);
    assert_int_equal(snow_of(right), 0);
    assert_int_equal(stats_of(right).causes[PRED_CAUSE_GRANT], 1);
    assert_int_equal(stats_of(right).mispredictions, 0);
    assert_int_equal(stats_of(left).corrections, 1);
    assert_int_equal(stats_of(left).causes[PRED_CAUSE_GRANT], 1);
    assert_int_equal(stats_of(left).mispredictions, 0);
}

static void squirt_at(pred_vec2 target)
{
    const pred_vec2 from = drawn_at(left, left->me);
    command(left, COMMAND_SQUIRT, (target.x - from.x) / 10, (target.y - from.y) / 10);
    run(20);
}

static void a_squirt_hits_where_a_runner_was_drawn_and_not_where_it_was(void **state)
{
    (void)state;
    pred_client_set_input(right->client, &(Input){.move.y = 1});
    run(16);
    squirt_at(drawn_at(right, right->me));
    assert_int_equal(hits_of(left), 0);
    squirt_at(drawn_at(left, right->me));
    assert_int_equal(hits_of(left), 1);
}

static void a_command_for_a_snowball_or_for_nothing_is_refused(void **state)
{
    (void)state;
    command(left, COMMAND_THROW, 0, 1);
    run(2);
    pred_client_command(left->client, COMMAND_SQUIRT, snowball_seen_by(left), &(Aim){0}, NULL);
    run(30);
    assert_int_equal(left->verdict.type, COMMAND_SQUIRT);
    assert_int_equal(left->verdict.reason, REASON_NOT_A_PLAYER);
    pred_client_command(left->client, COMMAND_THROW, 0, &(Aim){0}, NULL);
    run(30);
    assert_int_equal(left->verdict.type, COMMAND_THROW);
    assert_int_equal(left->verdict.reason, REASON_NOT_A_PLAYER);
}

static void the_game_passes_the_self_check(void **state)
{
    (void)state;
    pred_game game;
    game_describe(&game);
    pred_room_config room;
    pred_room_config_init(&room, sizeof room, &game);
    room.hooks.join = game_join;
    pred_check_config check;
    pred_check_config_init(&check, sizeof check, &room);
    pred_error error;
    if (pred_self_check(&check, NULL, &error) != PRED_OK)
        fail_msg("%s", error.message);
}

static const char *printed(FILE *output)
{
    static char text[8192];
    fflush(stdout);
    const ssize_t size = pread(fileno(output), text, sizeof text - 1, 0);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

/* Walks and throws until the room refuses, or for a minute. */
static uint32_t play_by_timer(uint32_t interval_ms, void *output)
{
    if (strstr(printed(output), "No snow") || SDL_GetTicks() > 60000) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
        return 0;
    }
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = SDL_SCANCODE_UP}});
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = SDL_SCANCODE_T}});
    return interval_ms;
}

static void the_client_plays_against_the_server_over_websocket(void **state)
{
    (void)state;
    /* NOLINTNEXTLINE(cert-env33-c): the test's own command line. */
    FILE *server = popen("echo $$; exec \"$SERVER\" 0 2>&1", "r");
    char process[32], url[128];
    assert_non_null(fgets(process, sizeof process, server));
    assert_int_equal(fscanf(server, "%127s", url), 1);

    FILE *output = tmpfile();
    const int own_output = dup(STDOUT_FILENO);
    fflush(stdout);
    dup2(fileno(output), STDOUT_FILENO);
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_Init(SDL_INIT_TIMER);
    SDL_AddTimer(100, play_by_timer, output);
    const int status = guide_client_main(2, (char *[]){"client", url});
    const char *text = printed(output);
    dup2(own_output, STDOUT_FILENO);
    fclose(output);
    kill((pid_t)strtol(process, NULL, 10), SIGINT);

    assert_int_equal(pclose(server), 0);
    assert_int_equal(status, 0);
    if (!strstr(text, "Joined as player 1") || !strstr(text, "No snow") ||
        !strstr(text, " states as predicted") || strstr(text, "\n0 states") ||
        strstr(text, "unexplained"))
        fail_msg("The client printed: %s", text);
}

#define FIGHT(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIGHT(walking_shows_at_once_and_is_never_corrected),
        FIGHT(a_throw_flies_at_once_and_sounds_once_for_everybody),
        FIGHT(a_fourth_throw_is_refused_until_a_scoop),
        FIGHT(a_throw_that_the_room_refuses_is_undone),
        FIGHT(a_hit_scores_and_corrects_each_side_once),
        FIGHT(a_squirt_hits_where_a_runner_was_drawn_and_not_where_it_was),
        FIGHT(a_command_for_a_snowball_or_for_nothing_is_refused),
        cmocka_unit_test(the_game_passes_the_self_check),
        cmocka_unit_test(the_client_plays_against_the_server_over_websocket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
