/* Running the self-check: its input, its errors and its defaults. */
#include "lab.h"
#include "suites.h"

static void halve_the_throttle(void *input, void *user)
{
    (void)user;
    ((Input *)input)->throttle /= 2;
}

static void watch_input(pred_step *step, void *user)
{
    (void)user;
    const Input *input = pred_step_input(step, 1);
    const pred_quat look = input->look;
    assert_between(input->move.x, -1, 1);
    assert_between(input->throttle, -0.5, 0.5);
    assert_near(look.x * look.x + look.y * look.y + look.z * look.z + look.w * look.w, 1, 1e-4);
    lab.count |= (uint32_t)(input->move.x == 1) | (uint32_t)(input->move.y < 0) << 1 |
                 (uint32_t)input->fire << 2 | (uint32_t)(input->turn < 0) << 3 |
                 (uint32_t)(input->buttons > 127) << 4 | (uint32_t)(strlen(input->word) == 3) << 5;
}

static void random_input_is_valid_and_tries_every_field(void **state)
{
    (void)state;
    lab.game.validate_input = halve_the_throttle;
    lab.game.reach_m = 0;
    lab.config.play_s = 10;
    assert_ok(check_with(watch_input));
    assert_int_equal(lab.count, 63);
}

static pred_result refuse_to_build(pred_room *room, void *user, pred_error *error)
{
    (void)room, (void)user;
    memcpy(error->message, "no level", sizeof "no level");
    return PRED_ERROR_FORMAT;
}

static void save_nothing(void *bytes, void *user)
{
    (void)bytes, (void)user;
}

static void expect_error(pred_result result, const char *words)
{
    assert_int_equal(check_with(idle), result);
    assert_contains(lab.error.message, words);
    assert_int_equal(lab.found.fault, PRED_FAULT_NONE);
    lab_set_up(NULL);
}

static void a_check_that_cannot_run_says_why(void **state)
{
    (void)state;
    lab.config.build = NULL;
    lab.config.players = 0;
    expect_error(PRED_ERROR_NOT_FOUND, "nothing was checked");
    lab.config.build = refuse_to_build;
    expect_error(PRED_ERROR_FORMAT, "no level");
    lab.config.token = "x";
    lab.config.token_size = 1;
    expect_error(PRED_ERROR_REFUSED, "player 1 could not join");
    lab.config.play_s = NAN;
    expect_error(PRED_ERROR_SETTING, "play_s");
    lab.config.save = save_nothing;
    expect_error(PRED_ERROR_SETTING, "go together");
    lab.config.room = NULL;
    expect_error(PRED_ERROR_SETTING, "its room is null");
    lab.game.tick_rate_hz = 1;
    expect_error(PRED_ERROR_DESCRIPTION, "tick_rate_hz");
    for (uint32_t request = 1; request <= 3; request++) {
        lab.books.refuses = request;
        expect_error(PRED_ERROR_MEMORY, "could not allocate");
    }
    assert_int_equal(pred_self_check(NULL, NULL, NULL), PRED_ERROR_SETTING);
    assert_int_equal(pred_self_check(&lab.config, &(pred_check_finding){0}, NULL),
                     PRED_ERROR_ARGUMENT);
}

static void one_call_checks_a_game_for_one_player(void **state)
{
    (void)state;
    lab.room.max_players = 1;
    const pred_room_config room = lab.room;
    pred_check_config config;
    pred_check_config_init(&config, sizeof config, &room);
    pred_error error;
    if (pred_self_check(&config, NULL, &error) != PRED_OK)
        fail_msg("%s", error.message);
}

int test_check(void)
{
    const struct CMUnitTest tests[] = {
        IN_LAB(random_input_is_valid_and_tries_every_field),
        IN_LAB(a_check_that_cannot_run_says_why),
        IN_LAB(one_call_checks_a_game_for_one_player),
    };
    return cmocka_run_group_tests_name("self-check", tests, NULL, NULL);
}
