/* Football: whole matches, played by bots. */
#include "bots/match.h"
#include "football/football.h"
#include "support.h"

#include <math.h>
#include <string.h>

static options chosen;
static match played;

static void start(const char *line)
{
    pred_error error = {0};
    const match_plan plan = {.chosen = &chosen, .virtual_time = true};
    if (parse_line(&chosen, PROGRAM_BOTS, line, &error))
        match_create(&played, &plan, &error);
    assert_string_equal(error.message, "");
}

static int finish(void **state)
{
    (void)state;
    match_destroy(&played);
    options_free(&chosen);
    return 0;
}

static void run_to(double seconds)
{
    match_run(&played, llround(seconds * 1e9));
}

static const Driver *driver_of(uint32_t bot, pred_entity car)
{
    return pred_client_received(played.players[bot].client, car, FOOTBALL_DRIVER);
}

static uint32_t count_drivers(uint32_t bot, const char *name)
{
    uint32_t count = 0;
    for (pred_entity car = 1; car <= football_seats(&played.setup); car++)
        count += driver_of(bot, car) && !strncmp(driver_of(bot, car)->name, name, strlen(name));
    return count;
}

static bool has_heard(uint32_t bot, const char *words)
{
    const football_side *side = played.players[bot].side;
    for (uint32_t i = 0; i < SCENE_CHAT_LINES; i++)
        if (strstr(side->chat[i], words))
            return true;
    return false;
}

static void six_bots_on_three_kinds_of_connection_play_two_matches_and_converge(void **state)
{
    (void)state;
    cJSON *figures = run_bots("--scene football --bots 6 --matches 2 --relay --seconds 9");
    expect(figures, "moves", 2 * 6, 2 * 6);
    expect(figures, "disconnects", 0, 0);
    expect_converged(figures);
    cJSON_Delete(figures);
}

static double ball_error_m(const char *delivery, const char *relay)
{
    cJSON *figures = run_bots("--scene football --bots 6 --transport sim --delivery %s --jitter 10 "
                              "--loss 2 --seconds 40 %s",
                              delivery, relay);
    const double error_m = figures_get(figures, "drawn_error_p99_m");
    expect(figures, "drawn_error_max_m", error_m, 10);
    expect_converged(figures);
    cJSON_Delete(figures);
    return error_m;
}

static void relayed_input_cuts_the_balls_drawn_error_tenfold(void **state)
{
    (void)state;
    assert_true(ball_error_m("datagram", "--relay") < ball_error_m("datagram", "") / 10);
    assert_true(ball_error_m("ordered", "--relay") < ball_error_m("ordered", "") / 10);
}

static void each_match_has_its_own_rooms_names_chat_and_house_bots(void **state)
{
    (void)state;
    start("--scene football --transport sim --bots 3 --matches 2 --relay --seconds 20");
    run_to(1.5);
    assert_int_equal(match_room_of(&played, 2), STAGE_LOBBY);
    assert_int_equal(count_drivers(2, ""), 2);
    assert_true(has_heard(2, "bot 1: Good luck!") && !has_heard(1, "bot 1"));
    run_to(6);
    assert_int_equal(match_room_of(&played, 1), STAGES + STAGE_FIRST_MAP);
    assert_int_equal(count_drivers(0, "house"), 4);
    assert_int_equal(count_drivers(1, "house"), 5);
    run_to(15);
    assert_int_equal(match_room_of(&played, 0), STAGE_SECOND_MAP);
    assert_true(has_heard(0, "Full time"));
    assert_int_equal(
        pred_room_column(played.host.rooms[STAGE_FIRST_MAP].room, FOOTBALL_DRIVER).count, 0);
}

static void a_latecomer_takes_a_house_bots_car_and_a_seventh_watches(void **state)
{
    (void)state;
    start("--scene football --transport sim --bots 7 --relay --seconds 60");
    played.players[5].next_frame_ns = INT64_C(5000000000);
    played.players[6].next_frame_ns = INT64_C(7000000000);
    run_to(4.5);
    assert_int_equal(count_drivers(0, "house"), 1);
    run_to(8);
    assert_int_equal(count_drivers(6, "bot"), 6);
    assert_int_equal(count_drivers(6, "bot 7"), 0);
    assert_true(has_heard(0, "bot 7 is watching"));
    assert_true(pred_client_is_predicted(played.players[6].client, BALL_ENTITY));
}

static void a_player_who_drops_for_15_s_gets_the_same_car_back(void **state)
{
    (void)state;
    start("--scene football --transport sim --bots 2 --relay --seconds 90 --drop 15000@5000");
    run_to(4.5);
    const pred_player car = pred_client_player(played.players[0].client);
    const uint8_t place = driver_of(1, car)->place;
    run_to(19);
    assert_int_equal(pred_client_player(played.players[0].client), 0);
    assert_true(driver_of(1, car)->away);
    run_to(23);
    assert_int_equal(pred_client_player(played.players[0].client), car);
    assert_int_equal(driver_of(0, car)->place, place);
    assert_false(driver_of(1, car)->away);
    assert_true(has_heard(0, "bot 1 has dropped") && has_heard(1, "bot 1 is back"));
}

static void a_goal_is_counted_once_announced_and_followed_by_a_kick_off(void **state)
{
    (void)state;
    start("--scene football --transport sim --bots 1 --relay --seconds 90");
    run_to(4);
    played.resting = true;
    pred_client *client = played.players[0].client;
    const Body shot = {{13, 1, 0}, {10, 0, 0}, .rotation.w = 1, .kind = BODY_FOOTBALL};
    pred_room_set(played.host.rooms[STAGE_FIRST_MAP].room, BALL_ENTITY, PHYSICS_BODY, &shot);
    run_to(5);
    assert_true(has_heard(0, "Goal! Blue 1, Orange 0"));
    run_to(5.8);
    const Score *score = pred_client_received(client, RINK_ENTITY, FOOTBALL_SCORE);
    const Body *ball = pred_client_simulated(client, BALL_ENTITY, PHYSICS_BODY);
    assert_true(score->goals[0] == 1 && score->goals[1] == 0 && fabsf(ball->position.x) < 1);
}

static void a_line_of_chat_stays_one_plain_line(void **state)
{
    (void)state;
    start("--scene football --transport sim --bots 2");
    run_to(1);
    assert_int_equal(pred_client_send_message(played.players[0].client, "%s\n\033[2J", 7), PRED_OK);
    run_to(1.5);
    assert_true(has_heard(1, "bot 1: %s??[2J"));
}

static void the_house_waits_for_people_who_do_nothing(void **state)
{
    (void)state;
    start("--scene football --transport sim --bots 1 --seconds 60");
    run_to(5);
    const scene_room *first = &played.host.rooms[STAGE_FIRST_MAP];
    played.players[0].mind.turn_at_s = INFINITY;
    played.players[0].mind.move = (pred_vec2){0};
    run_to(45);
    assert_int_equal(match_room_of(&played, 0), STAGE_FIRST_MAP);
    const pred_column bodies = pred_room_column(first->room, PHYSICS_BODY);
    assert_true(bodies.count > CARS);
    for (uint32_t i = 0; i < CARS; i++)
        assert_true(fabsf(((const Body *)bodies.data)[i].velocity.x) < 0.01F);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(six_bots_on_three_kinds_of_connection_play_two_matches_and_converge),
        cmocka_unit_test(relayed_input_cuts_the_balls_drawn_error_tenfold),
        cmocka_unit_test_teardown(each_match_has_its_own_rooms_names_chat_and_house_bots, finish),
        cmocka_unit_test_teardown(a_latecomer_takes_a_house_bots_car_and_a_seventh_watches, finish),
        cmocka_unit_test_teardown(a_player_who_drops_for_15_s_gets_the_same_car_back, finish),
        cmocka_unit_test_teardown(a_goal_is_counted_once_announced_and_followed_by_a_kick_off,
                                  finish),
        cmocka_unit_test_teardown(a_line_of_chat_stays_one_plain_line, finish),
        cmocka_unit_test_teardown(the_house_waits_for_people_who_do_nothing, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
