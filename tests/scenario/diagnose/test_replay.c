/* Recording a client that a host feeds with plain messages, and playing that back. */
#include "suites.h"
#include "support/courier.h"
#include "support/ledger.h"
#include "support/toy.h"

typedef struct studio {
    pred_game game;
    pred_client_config config;
    ledger books;
    pred_client *client;
    pred_recorder *recorder;
    pred_replay *replay;
    tape made;
    pred_error error;
} studio;

static int open_studio(void **state)
{
    studio *it = *state = calloc(1, sizeof *it);
    it->game = courier_game(false);
    pred_client_config_init(&it->config, sizeof it->config, &it->game);
    it->config.allocator = ledger_allocator(&it->books);
    return pred_client_create(&it->config, &it->client, NULL) != PRED_OK;
}

static int close_studio(void **state)
{
    studio *it = *state;
    pred_replay_destroy(it->replay);
    pred_recorder_destroy(it->recorder, NULL);
    pred_client_destroy(it->client);
    bool leaks = it->books.bytes != 0;
    free(it->made.bytes);
    free(it);
    return leaks;
}

static pred_result start_recording(studio *it)
{
    return pred_recorder_create(it->client, NULL, tape_write, &it->made, &it->recorder, &it->error);
}

static pred_replay_stats play_all(pred_replay *replay)
{
    while (pred_replay_next(replay)) {
    }
    pred_replay_stats stats = {.size = sizeof stats};
    assert_ok(pred_replay_get_stats(replay, &stats, NULL));
    return stats;
}

static pred_replay *open_replay(studio *it)
{
    assert_ok(pred_replay_create(&it->config, it->made.bytes, it->made.size, &it->replay, NULL));
    return it->replay;
}

static void recording_a_replay_gives_the_same_bytes(void **state)
{
    studio *it = *state;
    it->made = courier_record("again", COURIER_FRAMES);
    tape again = {0};
    pred_recorder *recorder = NULL;
    assert_ok(pred_recorder_create(pred_replay_client(open_replay(it)), "again", tape_write, &again,
                                   &recorder, NULL));
    assert_int_equal(play_all(it->replay).differences, 0);
    assert_ok(pred_recorder_destroy(recorder, NULL));
    assert_int_equal(again.size, it->made.size);
    assert_memory_equal(again.bytes, it->made.bytes, again.size);
    free(again.bytes);
}

static void a_recording_plays_on_other_struct_layouts(void **state)
{
    studio *it = *state;
    it->made = courier_record(NULL, COURIER_FRAMES);
    it->game = courier_game(true);
    it->game.max_entities = 50;
    const pred_replay_stats stats = play_all(open_replay(it));
    assert_between(stats.ticks, 70, 95);
    assert_int_equal(stats.differences, 0);
}

static void slip(pred_step *step, void *user)
{
    courier_body *body = pred_step_write(step, 1, COURIER_BODY);
    if (body && pred_step_tick(step) == 1015)
        body->parcels++;
    assert_false(pred_replay_next(*(pred_replay **)user));
    pred_replay_destroy(*(pred_replay **)user);
}

static void a_replay_with_changed_code_names_the_first_tick_that_differs(void **state)
{
    studio *it = *state;
    it->made = courier_record(NULL, COURIER_FRAMES);
    const pred_system systems[] = {it->game.systems[0], {"slip", slip, 0}};
    it->game.systems = systems;
    it->game.system_count = 2;
    it->config.user = &it->replay;
    const pred_replay_stats stats = play_all(open_replay(it));
    assert_int_equal(stats.first_difference, 1015);
    assert_true(stats.differences > 1);
    assert_between(stats.ticks, 70, 95);
}

static void a_sink_that_fails_stops_the_recording_and_not_the_game(void **state)
{
    studio *it = *state;
    it->made.limit = 4000;
    assert_ok(start_recording(it));
    assert_ok(pred_recorder_status(it->recorder, &it->error));
    courier_play(it->client, COURIER_FRAMES);
    pred_stats stats = {.size = sizeof stats};
    assert_ok(pred_client_stats(it->client, &stats));
    assert_between(stats.ticks, 70, 95);
    assert_int_equal(pred_recorder_status(it->recorder, NULL), PRED_ERROR_TRANSPORT);
    assert_int_equal(pred_recorder_destroy(it->recorder, &it->error), PRED_ERROR_TRANSPORT);
    it->recorder = NULL;
    assert_contains(it->error.message, "the sink failed");
    assert_int_equal(it->made.refusals, 1);
    const pred_replay_stats played = play_all(open_replay(it));
    assert_int_equal(played.cut_short, 1);
    assert_between(played.ticks, 1, 60);
}

static void a_message_too_long_to_record_stops_the_recording(void **state)
{
    studio *it = *state;
    static const pred_mark marks[PRED_MAX_RECORDED_ITEMS + 9];
    assert_ok(start_recording(it));
    courier_play(it->client, 10);
    pred_report report = {.marks = marks, .mark_count = PRED_COUNT(marks) - 1};
    assert_ok(pred_client_receive_report(it->client, &report));
    assert_ok(pred_recorder_status(it->recorder, NULL));
    report.mark_count++;
    assert_ok(pred_client_receive_report(it->client, &report));
    assert_int_equal(pred_recorder_status(it->recorder, &it->error), PRED_ERROR_FULL);
    assert_contains(it->error.message, "over 4104 entries");
    assert_int_equal(play_all(open_replay(it)).differences, 0);
}

static void destroying_the_client_first_ends_the_recording(void **state)
{
    studio *it = *state;
    assert_ok(start_recording(it));
    courier_play(it->client, 10);
    pred_client_destroy(it->client);
    it->client = NULL;
    assert_int_equal(play_all(open_replay(it)).cut_short, 0);
}

static void expect_no_secret(const pred_observation *seen, void *user)
{
    assert_null(strstr(seen->event.text, "hunter2"));
    *(uint32_t *)user += seen->event.kind == PRED_EVENT_LEFT;
}

static void the_text_of_a_leave_is_not_recorded(void **state)
{
    studio *it = *state;
    it->made = courier_record(NULL, 5);
    uint32_t leaves = 0;
    assert_ok(
        pred_recording_read(it->made.bytes, it->made.size, NULL, expect_no_secret, &leaves, NULL));
    assert_int_equal(leaves, 1);
    play_all(open_replay(it));
    pred_event event = {.size = sizeof event};
    while (pred_client_next_event(pred_replay_client(it->replay), &event))
        if (event.kind == PRED_EVENT_LEFT && event.detail == PRED_LEAVE_KICKED)
            leaves += strcmp(event.text, pred_leave_reason_text(PRED_LEAVE_KICKED)) == 0;
    assert_int_equal(leaves, 2);
}

static void memory_is_as_stated_and_taken_only_at_create(void **state)
{
    studio *it = *state;
    size_t before = it->books.bytes;
    assert_ok(start_recording(it));
    assert_int_equal(it->books.bytes - before, pred_recorder_memory(it->client));
    courier_play(it->client, COURIER_FRAMES);
    assert_int_equal(it->books.requests, 2);
    before = it->books.bytes;
    play_all(open_replay(it));
    assert_int_equal(it->books.bytes - before,
                     pred_replay_memory(&it->config, it->made.bytes, it->made.size));
    assert_int_equal(it->books.requests, 4);
}

static void each_failed_allocation_is_an_error(void **state)
{
    studio *it = *state;
    it->books.refuses = 2;
    assert_int_equal(start_recording(it), PRED_ERROR_MEMORY);
    assert_ok(start_recording(it));
    for (uint32_t request = 1; request <= 2; request++) {
        it->books.refuses = it->books.requests + request;
        assert_int_equal(
            pred_replay_create(&it->config, it->made.bytes, it->made.size, &it->replay, NULL),
            PRED_ERROR_MEMORY);
    }
}

static bool destroy_inside(const void *bytes, size_t size, void *user)
{
    (void)bytes, (void)size;
    studio *it = user;
    if (it->recorder)
        it->made.refusals += pred_recorder_destroy(it->recorder, NULL) == PRED_ERROR_BUSY;
    return true;
}

static void misuse_is_an_error(void **state)
{
    studio *it = *state;
    pred_recorder *other = NULL;
    it->made.limit = 1;
    assert_int_equal(start_recording(it), PRED_ERROR_TRANSPORT);
    assert_ok(pred_recorder_create(it->client, NULL, destroy_inside, it, &it->recorder, NULL));
    assert_int_equal(pred_recorder_create(it->client, NULL, tape_write, &it->made, &other, NULL),
                     PRED_ERROR_ARGUMENT);
    courier_play(it->client, 2);
    assert_ok(pred_recorder_destroy(it->recorder, NULL));
    it->recorder = NULL;
    assert_true(it->made.refusals > 3);

    assert_int_equal(pred_recorder_create(NULL, NULL, tape_write, NULL, &other, NULL),
                     PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_recorder_create(it->client, NULL, NULL, NULL, &other, NULL),
                     PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_recorder_create(it->client, NULL, tape_write, NULL, NULL, NULL),
                     PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_recorder_status(NULL, NULL), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_recorder_memory(NULL), 0);
    assert_int_equal(pred_replay_memory(NULL, "", 0), 0);
    assert_int_equal(pred_replay_create(&it->config, "", 0, NULL, NULL), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_replay_get_stats(NULL, NULL, NULL), PRED_ERROR_ARGUMENT);
    assert_null(pred_replay_client(NULL));
    it->game.tick_rate_hz = 1;
    assert_int_equal(pred_replay_create(&it->config, "", 0, &it->replay, NULL),
                     PRED_ERROR_DESCRIPTION);
}

/* What a host can see of the client after each frame, with no help from the recording's checks. */
typedef struct frame_view {
    pred_tick tick;
    uint64_t corrections;
    toy_body simulated, drawn;
} frame_view;

static frame_view views[3800];

static frame_view view_of(pred_client *client)
{
    pred_clock clock = {.size = sizeof clock};
    pred_stats stats = {.size = sizeof stats};
    pred_client_clock(client, &clock);
    pred_client_stats(client, &stats);
    frame_view view = {.tick = clock.tick, .corrections = stats.corrections};
    const toy_body *body = pred_client_simulated(client, 1, TOY_BODY);
    if (body)
        view.simulated = *body;
    pred_client_drawn(client, 2, TOY_BODY, &view.drawn);
    return view;
}

static void play_at_random(rig_client *client)
{
    uint64_t *seed = client->side.rig->user;
    if (test_random(seed) % 10 == 0)
        toy_hold(client,
                 (toy_input){(float)test_share(seed) - 0.5F, .jump = test_random(seed) & 1});
    if (test_random(seed) % 60 == 0)
        pred_client_command(client->handle, TOY_DASH, client->player, NULL, NULL);
    if (test_random(seed) % 100 == 0)
        toy_nudge(client->side.rig->room, client->player, 0.5F);
}

static void update_and_look(rig_client *client, int64_t now_ns)
{
    uint32_t due = 0;
    pred_client_receive(client->handle, now_ns);
    pred_client_advance(client->handle, now_ns, &due);
    pred_client_reconcile(client->handle);
    for (; due > 0; due--)
        pred_client_step(client->handle, 0);
    pred_client_present(client->handle);
    views[client->frames] = view_of(client->handle);
    pred_client_send(client->handle);
}

static void a_minute_on_a_bad_link_replays_to_the_same_state_in_every_frame(void **state)
{
    test_rig *rig = *state;
    rig_client *me = rig->clients;
    uint64_t seed = 3;
    rig->user = &seed;
    rig->client_count = 2;
    me->update = update_and_look;
    me->before_frame = rig->clients[1].before_frame = play_at_random;
    me->up.jitter_ns = me->down.jitter_ns = 40 * MS;
    if (rig->delivery == PRED_DATAGRAM)
        me->up.drop_every = me->down.drop_every = me->down.swap_every = 7;
    rig_open(rig);
    tape made = {0};
    pred_recorder *recorder = NULL;
    assert_ok(pred_recorder_create(me->handle, NULL, tape_write, &made, &recorder, NULL));
    rig_join(me);
    rig_join(me + 1);
    const uint64_t first = me->frames;
    for (int stall = 0; stall < 6; stall++) {
        rig_run(rig, 10 * SECOND);
        me->up.hold_until_ns = rig->now_ns + 200 * MS;
        me->sleep_until_ns = rig->now_ns + (stall == 3 ? 400 * MS : 0);
    }
    assert_ok(pred_recorder_destroy(recorder, NULL));

    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &rig->game);
    pred_replay *replay = NULL;
    assert_ok(pred_replay_create(&config, made.bytes, made.size, &replay, NULL));
    assert_true(views[first].tick == 0 && me->frames > 3500);
    for (uint64_t frame = first; frame < me->frames; frame++) {
        assert_true(pred_replay_next(replay));
        const frame_view view = view_of(pred_replay_client(replay));
        assert_memory_equal(&view, &views[frame], sizeof view);
    }
    assert_true(views[me->frames - 1].corrections > 20);
    assert_int_equal(play_all(replay).differences, 0);
    assert_between(made.size, 1, 400000);
    pred_replay_destroy(replay);
    free(made.bytes);
}

#define IN_STUDIO(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

int test_replay(void)
{
    const struct CMUnitTest tests[] = {
        IN_STUDIO(recording_a_replay_gives_the_same_bytes),
        IN_STUDIO(a_recording_plays_on_other_struct_layouts),
        IN_STUDIO(a_replay_with_changed_code_names_the_first_tick_that_differs),
        IN_STUDIO(a_sink_that_fails_stops_the_recording_and_not_the_game),
        IN_STUDIO(a_message_too_long_to_record_stops_the_recording),
        IN_STUDIO(destroying_the_client_first_ends_the_recording),
        IN_STUDIO(the_text_of_a_leave_is_not_recorded),
        IN_STUDIO(memory_is_as_stated_and_taken_only_at_create),
        IN_STUDIO(each_failed_allocation_is_an_error),
        IN_STUDIO(misuse_is_an_error),
        RIG_BOTH(a_minute_on_a_bad_link_replays_to_the_same_state_in_every_frame),
    };
    return cmocka_run_group_tests_name("replay", tests, NULL, NULL);
}
