/* The recipes of docs/match.md and docs/debugging.md do what the pages say. */
#define _POSIX_C_SOURCE 200809L
#include "recipes/recipes.h"
#include "support/test.h"

#include <pred/sim.h>
#include <unistd.h>

enum { MEMBERS = 3 };

static struct {
    club server;
    pred_sim *link;
    member members[MEMBERS];
    pred_client *clients[MEMBERS];
    pred_ticket ticket;
    uint64_t account;
    int64_t now_ns;
} it;

static void ask_backend(pred_ticket ticket, const void *token, uint32_t size)
{
    it.ticket = ticket;
    it.account = size ? *(const uint8_t *)token : 0;
}

static bool count_up(void *bytes, uint32_t size)
{
    static uint8_t next;
    memset(bytes, ++next, size);
    return true;
}

static void run(int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        it.now_ns += TICKS(1);
        if (it.ticket && frame % 20 == 0) {
            club_hear_backend(&it.server, it.ticket, it.account);
            it.ticket = 0;
        }
        assert_ok(pred_gate_update(it.server.gate, it.now_ns));
        for (uint32_t i = 0; i < MEMBERS; i++)
            if (pred_client_update(it.clients[i], it.now_ns) == PRED_OK)
                member_read_events(&it.members[i], it.clients[i]);
    }
}

static pred_client *sign_in(uint32_t index, const char *token)
{
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &it.server.game);
    config.user = &it.members[index];
    assert_ok(member_connect(&config, pred_sim_client(it.link, index), token, &it.clients[index]));
    run(90);
    return it.clients[index];
}

static int open_club(void **state)
{
    (void)state;
    memset(&it, 0, sizeof it);
    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.conditions.round_trip_ms = 100;
    assert_ok(pred_sim_create(&link, &it.link, NULL));
    pred_transport end = pred_sim_server(it.link);
    end.entropy = count_up;
    it.server.ask_backend = ask_backend;
    return club_open(&it.server, &end, 1, NULL) != PRED_OK;
}

static int close_club(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < MEMBERS; i++)
        pred_client_destroy(it.clients[i]);
    club_close(&it.server);
    pred_sim_destroy(it.link);
    return 0;
}

static void members_sign_in_chat_load_play_and_outlast_a_crash(void **state)
{
    (void)state;
    sign_in(0, "");
    assert_string_equal(it.members[0].status, "Disconnected: Please sign in again");
    pred_client *client = sign_in(1, "A");
    assert_ok(pred_client_send_message(client, "hello", 5));
    club_start_match(&it.server);
    assert_int_equal(it.server.arena.accounts[1], 0);
    assert_ok(pred_client_loaded(client));
    run(30);
    assert_string_equal(it.members[1].chat, "hello");
    club_start_match(&it.server);
    run(60);
    assert_int_equal(it.server.arena.accounts[1], 'A');

    assert_int_equal(pred_client_player(sign_in(2, "A")), 1);
    assert_int_equal(it.server.lobby.accounts[1], 0);
    assert_false(club_drain(&it.server));
    assert_ok(pred_client_rejoin(it.clients[2]));
    run(60);
    assert_string_equal(it.members[2].status, "Disconnected: This server is closing");
    assert_true(club_drain(&it.server));
}

static void the_last_minute_is_saved_as_a_whole_recording(void **state)
{
    (void)state;
    pred_recorder *recorder = NULL;
    assert_ok(keep_last_minute(sign_in(0, "a"), &recorder));
    run(120);
    char path[] = "/tmp/pred-minute-XXXXXX";
    static char bytes[1 << 17];
    const int file = mkstemp(path);
    assert_true(save_last_minute(recorder, path));
    assert_false(save_last_minute(recorder, "/dev/full"));
    const ssize_t size = read(file, bytes, sizeof bytes);
    assert_true(close(file) == 0 && unlink(path) == 0);
    pred_recording saved = {.size = sizeof saved};
    assert_ok(pred_recording_read(bytes, (size_t)size, &saved, NULL, NULL, NULL));
    assert_true(saved.entries > 120 && !saved.cut_short);
    assert_ok(pred_recorder_destroy(recorder, NULL));
}

static void two_pads_drive_two_runners_and_a_pause_mispredicts_nothing(void **state)
{
    (void)state;
    pred_client *client = sign_in(0, "A");
    assert_ok(pred_client_set_input(client, &(Input){{{1, 0}, {0, -1}}}));
    slow_down(it.server.lobby.room, 0, 60);
    run(120);
    const Runner *first = pred_client_simulated(client, PADS, TRAIT_RUNNER);
    const Runner *second = pred_client_simulated(client, PADS + 1, TRAIT_RUNNER);
    assert_near(first->position.x, 5, 0.1);
    assert_true(first->position.y == 0 && second->position.y == -first->position.x);
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    assert_int_equal(stats.mispredictions, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(members_sign_in_chat_load_play_and_outlast_a_crash,
                                        open_club, close_club),
        cmocka_unit_test_setup_teardown(the_last_minute_is_saved_as_a_whole_recording, open_club,
                                        close_club),
        cmocka_unit_test_setup_teardown(two_pads_drive_two_runners_and_a_pause_mispredicts_nothing,
                                        open_club, close_club),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
