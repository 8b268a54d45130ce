#include "scenario/core/core.h"

static void steady_play_corrects_nothing(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1, .jump = true});
    toy_command(client, TOY_DASH, 0);
    rig_run(rig, SECOND);
    toy_hold(client, (toy_input){0});
    rig_run(rig, SECOND);
    assert_int_equal(rig_stats(client).corrections, 0);
    assert_near(toy_room_body(rig, 1).position.x, TOY_SPEED_MPS + TOY_DASH_M, 0.11);
    assert_near(toy_client_body(client, 1).position.x, toy_room_body(rig, 1).position.x, 0);
}

int test_input(void)
{
    const struct CMUnitTest tests[] = {RIG_BOTH(steady_play_corrects_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
