/* Whatever the settings and whatever went wrong, a healthy link brings healthy play back. */
#include "scenario/core/core.h"

#define PICK(seed, ...)                                                                            \
    ((const double[]){__VA_ARGS__})[test_random(seed) % PRED_COUNT(((const double[]){__VA_ARGS__}))]

static void choose_settings(test_rig *rig, uint64_t *seed)
{
    rig_client *client = rig->clients;
    rig->game.tick_rate_hz = (uint32_t)PICK(seed, 10, 20, 30, 60, 60, 128, 240);
    rig->game.max_entities = 4;
    rig->config.send_rate_hz = (uint32_t)PICK(seed, 10, 30, 60);
    rig->room_period_ns = (int64_t)PICK(seed, 1, 4) * MS;
    rig->hides_waits = test_random(seed) % 2;
    rig_set_round_trip(rig, (int64_t)PICK(seed, 0, 30, 100, 400) * MS);
    client->frame_hz = PICK(seed, 20, 59.94, 60, 144);
    client->phase_ns = test_random(seed) % (16 * MS);
    client->config.estimator = test_random(seed) % 2;
    client->config.input_delay_s = (float)PICK(seed, 0, 0, 0.05);
    client->config.max_rerun_s = (float)PICK(seed, 0, 0, 0, 0.1);
    client->config.flags = (uint32_t)PICK(seed, 0, 0, 0, PRED_CLIENT_STREAMED_AT_TICK);
}

static void make_trouble(rig_client *client, uint64_t *seed)
{
    test_rig *rig = client->side.rig;
    int64_t until_ns = rig->now_ns + (int64_t)PICK(seed, 50, 150, 400, 1500, 5000) * MS;
    post *way = test_random(seed) % 2 ? &client->up : &client->down;
    uint32_t kind = test_random(seed) % 5;
    if (kind == 0)
        client->sleep_until_ns = until_ns;
    else if (kind == 1 && rig->delivery == PRED_DATAGRAM)
        way->drop_until_ns = until_ns;
    else if (kind <= 2)
        way->hold_until_ns = until_ns;
    else if (kind == 3)
        rig->room_speed = PICK(seed, 0, 0.5, 1, 1.2);
    else
        toy_nudge(rig->room, 1, 1);
}

static void play_heals_after_any_trouble(void **state)
{
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        test_rig *rig = rig_renew(state);
        choose_settings(rig, &seed);
        keep_diary(rig);
        rig_client *client = rig_settle(rig);
        uint32_t made = 0;
        for (int turn = 0; turn < 100; turn++) {
            if (test_random(&seed) % 12 == 0)
                make_trouble(client, &seed);
            toy_hold(client, (toy_input){.x = (float)PICK(&seed, -1, 0, 1), .jump = turn % 3 == 0});
            made += pred_client_command(client->handle, test_random(&seed) % 3, 1, &(toy_item){1},
                                        NULL) == PRED_OK;
            rig_run(rig, 100 * MS);
        }
        rig->room_speed = 1;
        toy_hold(client, (toy_input){0});
        rig_run(rig, 30 * SECOND);
        assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), made);
        assert_false(rig_stats(client).degraded);
        assert_healthy(client);
    }
}

static uint32_t settles;

static void count_settles(pred_step *step, const pred_entity *changed, uint32_t count, void *user)
{
    (void)step, (void)user;
    settles += count == 1 && changed[0] == 1;
}

static void the_settle_hook_hears_of_any_change_though_the_position_stays(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.hooks.settle = count_settles;
    rig_settle(rig);
    settles = 0;
    toy_body turned = toy_room_body(rig, 1);
    turned.rotation = (pred_quat){0, 1, 0, 0};
    assert_ok(pred_room_set(rig->room, 1, TOY_BODY, &turned));
    rig_run(rig, SECOND);
    set_tally(rig, (toy_tally){.spare = 1});
    rig_run(rig, SECOND);
    assert_ok(pred_room_set(rig->room, 1, TOY_SECRET, &(toy_number){1}));
    rig_run(rig, SECOND);
    assert_ok(pred_room_remove(rig->room, 1, TOY_SECRET));
    rig_run(rig, SECOND);
    assert_int_equal(settles, 4);
}

int test_healing(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(play_heals_after_any_trouble),
        RIG_BOTH(the_settle_hook_hears_of_any_change_though_the_position_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
