/* Recordings that begin on a running client, and the flight recorder. */
#include "suites.h"
#include "support/courier.h"
#include "support/toy.h"
#include "support/walker.h"

enum { LEAST_BYTES = 1 << 16, PLENTY = 1 << 22 };

typedef struct reading {
    pred_recording whole;
    double from_s, to_s;
    uint32_t samples, corrections;
} reading;

static void note(const pred_observation *seen, void *user)
{
    reading *it = user;
    if (seen->kind == PRED_OBSERVED_SAMPLE) {
        it->from_s = it->samples++ ? it->from_s : seen->time_s;
        it->to_s = seen->time_s;
    }
    it->corrections +=
        seen->kind == PRED_OBSERVED_EVENT && seen->event.kind == PRED_EVENT_CORRECTION;
}

static reading read_tape(const tape *made)
{
    reading it = {.whole.size = sizeof it.whole};
    assert_ok(pred_recording_read(made->bytes, made->size, &it.whole, note, &it, NULL));
    assert_false(it.whole.cut_short);
    return it;
}

static tape save(pred_recorder *recorder)
{
    tape made = {0};
    assert_ok(pred_recorder_save(recorder, tape_write, &made, NULL));
    return made;
}

static pred_recorder *take_off(pred_client *client, float seconds, size_t bytes)
{
    pred_recorder *recorder = NULL;
    assert_ok(pred_recorder_create_flight(client, "flight", seconds, bytes, &recorder, NULL));
    return recorder;
}

/* Plays a tape to its end and frees it. The replay must then have what the client had. */
static void expect_same_end(tape made, const pred_client_config *config, pred_client *client,
                            pred_entity entity)
{
    pred_replay *replay = NULL;
    assert_ok(pred_replay_create(config, made.bytes, made.size, &replay, NULL));
    while (pred_replay_next(replay))
        continue;
    const void *played = pred_client_received(pred_replay_client(replay), entity, 0);
    assert_non_null(played);
    assert_memory_equal(played, pred_client_received(client, entity, 0), sizeof(pred_vec3));
    pred_replay_destroy(replay);
    free(made.bytes);
}

/* A correction each second. */
static void play(rig_client *me, int seconds)
{
    for (int second = 0; second < seconds; second++) {
        toy_hold(me, (toy_input){.x = second % 2 ? 1 : -1});
        toy_nudge(me->side.rig->room, 1, 0.3F);
        rig_run(me->side.rig, SECOND);
    }
}

static void a_recording_can_begin_on_a_running_client(void **state)
{
    test_rig *rig = *state;
    rig->route = RIG_WIRE;
    rig_client *me = rig_settle(rig);
    play(me, 2);
    tape made = {0};
    pred_recorder *recorder = NULL;
    assert_ok(pred_recorder_create(me->handle, NULL, tape_write, &made, &recorder, NULL));
    play(me, 3);
    assert_ok(pred_recorder_destroy(recorder, NULL));
    const reading it = read_tape(&made);
    assert_true(it.whole.began_late);
    assert_near(it.to_s - it.from_s, 3, 0.05);
    assert_int_equal(it.corrections, 3);
    expect_same_end(made, &me->config, me->handle, 1);
}

static void a_flight_keeps_its_last_seconds_whenever_it_is_saved(void **state)
{
    test_rig *rig = *state;
    rig->route = RIG_WIRE;
    rig_client *me = rig_settle(rig);
    pred_recorder *recorder = take_off(me->handle, 4, PLENTY);
    play(me, 5);
    for (int saves = 0; saves < 20; saves++) {
        play(me, 1);
        rig_run(rig, saves * 7 * MS);
        const tape made = save(recorder);
        const reading it = read_tape(&made);
        assert_between(it.to_s - it.from_s, 4, 5.1);
        assert_between(it.corrections, 3, 5);
        assert_between(it.samples, 40, 65);
        expect_same_end(made, &me->config, me->handle, 1);
    }
    assert_ok(pred_recorder_destroy(recorder, NULL));
}

static void a_flight_in_little_memory_keeps_less(void **state)
{
    rig_client *me = rig_settle(*state);
    pred_recorder *recorder = take_off(me->handle, 600, LEAST_BYTES);
    play(me, 60);
    const tape made = save(recorder);
    assert_between(made.size, LEAST_BYTES * 0.5, LEAST_BYTES * 1.3);
    assert_near(read_tape(&made).to_s, 62, 0.1);
    expect_same_end(made, &me->config, me->handle, 1);
    assert_ok(pred_recorder_destroy(recorder, NULL));
}

static void stir_crowd(test_rig *rig)
{
    for (pred_entity entity = 100; entity < 300; entity++)
        toy_nudge(rig->room, entity, (float)(entity * pred_room_tick(rig->room) % 17) / 100);
}

static void a_backlog_larger_than_the_memory_does_not_stop_a_flight(void **state)
{
    test_rig *rig = *state;
    rig->game.max_entities = 256;
    rig_client *me = rig_settle(rig);
    for (pred_entity entity = 100; entity < 300; entity++)
        toy_spawn(rig->room, (pred_role){.entity = entity}, (pred_vec3){0, 0, 50});
    rig->after_tick = stir_crowd;
    pred_recorder *recorder = take_off(me->handle, 60, LEAST_BYTES);
    me->sleep_until_ns = rig->now_ns + 2 * SECOND;
    rig_run(rig, 3 * SECOND);
    expect_same_end(save(recorder), &me->config, me->handle, 100);
    assert_ok(pred_recorder_destroy(recorder, NULL));
}

static void a_flight_that_still_has_its_start_replays_exactly(void **state)
{
    (void)state;
    const pred_game game = courier_game(false);
    pred_client_config config;
    pred_client *client = NULL;
    pred_client_config_init(&config, sizeof config, &game);
    assert_ok(pred_client_create(&config, &client, NULL));
    pred_recorder *recorder = take_off(client, 2, PLENTY);
    courier_play(client, COURIER_FRAMES);
    pred_client_destroy(client);
    tape made = save(recorder);
    assert_ok(pred_recorder_destroy(recorder, NULL));
    assert_false(read_tape(&made).whole.began_late);

    pred_replay *replay = NULL;
    pred_replay_stats stats = {.size = sizeof stats};
    assert_ok(pred_replay_create(&config, made.bytes, made.size, &replay, NULL));
    while (pred_replay_next(replay))
        continue;
    assert_ok(pred_replay_get_stats(replay, &stats, NULL));
    assert_between(stats.ticks, 70, 95);
    assert_int_equal(stats.differences, 0);
    pred_replay_destroy(replay);
    free(made.bytes);
}

static void a_flight_works_under_the_hosts_numbers(void **state)
{
    walker *it = *state;
    assert_ok(pred_client_create(&it->character.config, &it->client, NULL));
    assert_ok(pred_client_join(it->client, &(pred_session){.player = 1}));
    it->now_ns = SECOND;
    pred_recorder *recorder = take_off(it->client, 1, PLENTY);
    for (int send = 1; send < 200; send++) {
        walker_run(it, 10, 50, (walker_input){1, false});
        walker_serve(it, it->number - 2, (walker_state){.position.x = (float)-send}, NULL);
        if (send % 37 == 0)
            expect_same_end(save(recorder), &it->character.config, it->client, PRED_CHARACTER);
    }
    assert_ok(pred_recorder_destroy(recorder, NULL));
}

static void misuse_of_a_flight_is_an_error_that_loses_nothing(void **state)
{
    rig_client *me = rig_settle(*state);
    pred_recorder *recorder = NULL;
    pred_error error;
    assert_int_equal(pred_recorder_create_flight(me->handle, NULL, NAN, PLENTY, &recorder, &error),
                     PRED_ERROR_ARGUMENT);
    assert_contains(error.message, "seconds");
    assert_int_equal(pred_recorder_create_flight(me->handle, NULL, 5, 100, &recorder, &error),
                     PRED_ERROR_ARGUMENT);
    assert_contains(error.message, "bytes");

    recorder = take_off(me->handle, 5, PLENTY);
    play(me, 2);
    tape full = {.limit = 3000};
    assert_int_equal(pred_recorder_save(recorder, tape_write, &full, NULL), PRED_ERROR_TRANSPORT);
    assert_int_equal(pred_recorder_save(recorder, NULL, NULL, NULL), PRED_ERROR_ARGUMENT);
    free(full.bytes);
    play(me, 1);
    tape made = save(recorder);
    assert_int_equal(read_tape(&made).corrections, 3);
    assert_ok(pred_recorder_destroy(recorder, NULL));

    assert_ok(pred_recorder_create(me->handle, NULL, tape_write, &made, &recorder, NULL));
    assert_int_equal(pred_recorder_save(recorder, tape_write, &made, NULL), PRED_ERROR_ARGUMENT);
    assert_ok(pred_recorder_destroy(recorder, NULL));
    free(made.bytes);
}

int test_flight(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_recording_can_begin_on_a_running_client),
        RIG_BOTH(a_flight_keeps_its_last_seconds_whenever_it_is_saved),
        RIG_ORDERED(a_flight_in_little_memory_keeps_less),
        RIG_ORDERED(a_backlog_larger_than_the_memory_does_not_stop_a_flight),
        cmocka_unit_test(a_flight_that_still_has_its_start_replays_exactly),
        cmocka_unit_test_setup_teardown(a_flight_works_under_the_hosts_numbers, walker_setup,
                                        walker_teardown),
        RIG_ORDERED(misuse_of_a_flight_is_an_error_that_loses_nothing),
    };
    return cmocka_run_group_tests_name("flight recorder", tests, NULL, NULL);
}
