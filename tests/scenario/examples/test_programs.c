/* The programs as a user runs them, over real sockets. BOTS, ROOM and MINIMAL hold their paths. */
#define _POSIX_C_SOURCE 200809L
#include "support.h"

#include <arpa/inet.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_SIZE = 8192 };

static FILE *start(const char *command)
{
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): the tests' own command lines. */
    assert_non_null(output);
    return output;
}

/* The text lasts until the next call. */
static const char *finish(FILE *output, int expected_status)
{
    static char text[OUTPUT_SIZE];
    text[fread(text, 1, sizeof text - 1, output)] = '\0';
    const int status = pclose(output);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status)
        fail_msg("wait status %#x after: %s", status, text);
    return text;
}

static cJSON *finish_json(FILE *output, int expected_status)
{
    cJSON *figures = cJSON_ParseWithOpts(finish(output, expected_status), NULL, true);
    assert_non_null(figures);
    return figures;
}

static double after_lateness(const cJSON *figures)
{
    return caused_by(figures, PRED_CAUSE_LATE_INPUT) +
           caused_by(figures, PRED_CAUSE_COMMAND_MOVED) +
           caused_by(figures, PRED_CAUSE_COMMAND_REFUSED);
}

static void over_real_sockets_the_open_scene_corrects_only_after_late_input(void **state)
{
    (void)state;
    FILE *runs[] = {
        start("\"$BOTS\" --scene open --seconds 3 --warmup 0 --json 2>/dev/null"),
        start("\"$BOTS\" --scene open --seconds 3 --warmup 0 --json --transport enet 2>/dev/null"),
        start("\"$BOTS\" --scene open --seconds 3 --warmup 0 --json --transport quic 2>/dev/null"),
    };
    for (uint32_t i = 0; i < PRED_COUNT(runs); i++) {
        cJSON *figures = finish_json(runs[i], 0);
        expect_converged(figures);
        expect(figures, "trip_ticks", 2.99, 3.01);
        expect(figures, "suppressed", 50, INFINITY);
        expect(figures, "corrections", 0,
               figures_get(figures, "late_input_pct") > 0 ? after_lateness(figures) : 0);
        cJSON_Delete(figures);
    }
}

typedef struct remote {
    FILE *output;
    pid_t process;
    char url[128];
} remote;

static remote start_room(const char *transport)
{
    char line[256];
    snprintf(line, sizeof line,
             "echo $$; exec \"$ROOM\" --transport %s --port 0 --players 8 --seconds 40 --warmup 0 "
             "--json 2>&1",
             transport);
    remote room = {.output = start(line)};
    assert_non_null(fgets(line, sizeof line, room.output));
    room.process = (pid_t)strtol(line, NULL, 10);
    assert_int_equal(fscanf(room.output, "Scene %*s is at %127s", room.url), 1);
    return room;
}

static FILE *join(const remote *room, const char *more)
{
    char line[256];
    snprintf(line, sizeof line, "\"$BOTS\" --connect %s --seconds 2 %s", room->url, more);
    return start(line);
}

static cJSON *stop_room(const remote *room)
{
    kill(room->process, SIGTERM);
    return cJSON_Parse(strchr(finish(room->output, 0), '{'));
}

static void bots_join_a_room_in_another_process(void **state)
{
    (void)state;
    const remote rooms[] = {start_room("ws"), start_room("enet"), start_room("quic")};
    const char *more = "--bots 3 --json 2>/dev/null";
    FILE *runs[] = {join(&rooms[0], more), join(&rooms[1], more), join(&rooms[2], more)};
    for (uint32_t i = 0; i < PRED_COUNT(rooms); i++) {
        assert_non_null(strstr(rooms[i].url, "://127.0.0.1:"));
        cJSON *figures = finish_json(runs[i], 0);
        expect_converged(figures);
        expect(figures, "ticks", 1, 3 * 2 * 60);
        assert_true(cJSON_IsNull(cJSON_GetObjectItem(figures, "lead_ticks")));
        assert_true(cJSON_IsNull(cJSON_GetObjectItem(figures, "late_input_pct")));
        cJSON_Delete(figures);

        figures = stop_room(&rooms[i]);
        expect(figures, "players", 3, 3);
        expect(figures, "players_dropped", 0, 0);
        expect(figures, "ticks_per_second", 1, 61);
        expect(figures, "ticks", 3 * 30, INFINITY);
        cJSON_Delete(figures);
    }
}

static void bots_that_the_room_turns_away_say_why_and_exit_1(void **state)
{
    (void)state;
    const remote room = start_room("ws");
    const char *text = finish(join(&room, "--tick-rate 30 2>&1"), 1);
    assert_non_null(strstr(text, "tick rate"));
    cJSON_Delete(stop_room(&room));
}

static void a_bad_option_gets_one_line_and_exit_2(void **state)
{
    (void)state;
    static const char *const commands[] = {
        "\"$BOTS\" --json --scene 'two\nlines' 2>&1",    "\"$BOTS\" --trace /dev/null 2>&1",
        "\"$BOTS\" --connect ws://127.0.0.1:99999 2>&1", "\"$ROOM\" --transport sim 2>&1",
        "\"$ROOM\" --bind not-an-address 2>&1",
    };
    for (uint32_t i = 0; i < PRED_COUNT(commands); i++) {
        const char *text = finish(start(commands[i]), 2);
        assert_true(strlen(text) > 10);
        assert_ptr_equal(strchr(text, '\n'), text + strlen(text) - 1);
    }
}

static void the_table_says_how_the_run_went(void **state)
{
    (void)state;
    const char *text = finish(start("\"$BOTS\" --transport sim"), 0);
    assert_non_null(strstr(text, "4 bots in scene arena for 10 s"));
    assert_non_null(strstr(text, " 3.00 ticks\n"));
    assert_non_null(strstr(text, " yes\n"));
}

static void the_minimal_game_draws_a_walk_before_the_room_knows_of_it(void **state)
{
    (void)state;
    const char *text = finish(start("\"$MINIMAL\""), 0);
    const char *second = strchr(text, '\n');
    assert_non_null(second);
    char *rest = NULL;
    assert_true(strtod(second + strlen("\ndrawn at "), &rest) > 0.3);
    assert_memory_equal(rest, " m; the room last said 0.00", 27);
    const char *last = strrchr(text, ';');
    assert_memory_equal(last - strlen("2.50 m"), last + strlen("; the room last said "), 6);
}

static int loopback_socket(struct sockaddr_in *address,
                           int (*attach)(int, const struct sockaddr *, socklen_t))
{
    socklen_t size = sizeof *address;
    const int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    address->sin_family = AF_INET;
    address->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    assert_int_equal(attach(descriptor, (struct sockaddr *)address, size), 0);
    if (!address->sin_port)
        getsockname(descriptor, (struct sockaddr *)address, &size);
    return descriptor;
}

/* Acts as a router that picks a new port every so many packets, until the program has output. */
static uint32_t route_forgetfully(int front, struct sockaddr_in *room, FILE *output)
{
    enum { PACKETS = 60 };
    struct pollfd watched[] = {{front, POLLIN, 0},
                               {loopback_socket(room, connect), POLLIN, 0},
                               {fileno(output), POLLIN, 0}};
    struct sockaddr_in bot;
    socklen_t length = sizeof bot;
    uint32_t count = 0;
    while (poll(watched, 3, 20000) > 0 && !watched[2].revents) {
        char bytes[2048];
        ssize_t size = recv(watched[1].fd, bytes, sizeof bytes, MSG_DONTWAIT);
        if (size > 0)
            sendto(front, bytes, (size_t)size, 0, (struct sockaddr *)&bot, length);
        size = recvfrom(front, bytes, sizeof bytes, MSG_DONTWAIT, (struct sockaddr *)&bot, &length);
        if (size > 0 && ++count % PACKETS == 0) {
            close(watched[1].fd);
            watched[1].fd = loopback_socket(room, connect);
        }
        if (size > 0)
            send(watched[1].fd, bytes, (size_t)size, 0);
    }
    close(watched[1].fd);
    close(front);
    return count / PACKETS;
}

static void a_bot_on_quic_plays_on_when_its_port_changes(void **state)
{
    (void)state;
    const remote room = start_room("quic --scene open");
    struct sockaddr_in router = {0};
    struct sockaddr_in rooms = {.sin_port =
                                    htons((uint16_t)strtol(strrchr(room.url, ':') + 1, NULL, 10))};
    const int front = loopback_socket(&router, bind);
    remote routed = room;
    snprintf(routed.url, sizeof routed.url, "quic://127.0.0.1:%u%.65s", ntohs(router.sin_port),
             strchr(room.url, '#'));
    FILE *bot = join(&routed, "--seconds 5 --warmup 0 --bots 1 --scene open --json 2>/dev/null");
    assert_true(route_forgetfully(front, &rooms, bot) >= 3);
    cJSON *figures = finish_json(bot, 0);
    expect(figures, "disconnects", 0, 0);
    expect(figures, "suppressed", 100, INFINITY);
    expect(figures, "corrections", 0, after_lateness(figures));
    cJSON_Delete(figures);
    cJSON_Delete(stop_room(&room));
}

int test_programs(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(over_real_sockets_the_open_scene_corrects_only_after_late_input),
        cmocka_unit_test(bots_join_a_room_in_another_process),
        cmocka_unit_test(bots_that_the_room_turns_away_say_why_and_exit_1),
        cmocka_unit_test(a_bad_option_gets_one_line_and_exit_2),
        cmocka_unit_test(the_table_says_how_the_run_went),
        cmocka_unit_test(the_minimal_game_draws_a_walk_before_the_room_knows_of_it),
        cmocka_unit_test(a_bot_on_quic_plays_on_when_its_port_changes),
    };
    return cmocka_run_group_tests_name("programs", tests, NULL, NULL);
}
