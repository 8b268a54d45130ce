/* Bodies that the player does not own, and state outside the traits. */
#include "scenario/drawing/drawing.h"

enum { CRATES = 70, LAST_CRATE = CRATE + CRATES - 1 };

/* Crates a metre apart along x, the last one nearest to the player. */
static rig_client *settle_among_crates(test_rig *rig, uint32_t count)
{
    rig_client *client = rig_start(rig);
    for (uint32_t i = 0; i < count; i++)
        toy_spawn(rig->room, (pred_role){CRATE + i, 0, PRED_ROLE_PREDICTED},
                  (pred_vec3){(float)(count - i), 0, 10});
    rig_run(rig, 2 * SECOND);
    return client;
}

static uint32_t count_warnings(const rig_client *client, pred_warning warning)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rig_count(client, PRED_EVENT_WARNING); i++)
        count += rig_event(client, PRED_EVENT_WARNING, i)->detail == (uint32_t)warning;
    return count;
}

static void push_crate(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_body *me = pred_step_read(step, ME, TOY_BODY);
    toy_body *crate = pred_step_write(step, CRATE, TOY_BODY);
    if (me && crate)
        crate->position.x = fmaxf(crate->position.x, me->position.x + 1);
}

static void a_crate_that_nobody_owns_is_predicted(void **state)
{
    test_rig *rig = *state;
    rig->rule = push_crate;
    rig_client *client = settle_among_crates(rig, 1);
    rig_forget(rig);
    toy_hold(client, (toy_input){.x = 1});
    rig_frames(client, 3);
    assert_true(drawn_x(client, CRATE) > 1 && toy_room_body(rig, CRATE).position.x == 1);
    rig_run(rig, SECOND);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void the_nearest_64_are_predicted_and_owned_ones_do_not_count(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_among_crates(rig, CRATES);
    toy_spawn(rig->room, (pred_role){NOBODY, 1, 0}, (pred_vec3){-500, 0, 0});
    rig_run(rig, SECOND);
    for (pred_entity crate = CRATE; crate <= LAST_CRATE; crate++) {
        assert_int_equal(pred_client_is_predicted(client->handle, crate), crate > LAST_CRATE - 64);
        assert_true(is_drawn(client, crate));
    }
    assert_true(pred_client_is_predicted(client->handle, NOBODY));
    assert_int_equal(rig_stats(client).predicted_entities, 66);
    assert_int_equal(rig_stats(client).over_cap, CRATES - 64);
    assert_int_equal(count_warnings(client, PRED_WARNING_OVER_CAP), 1);
}

static void the_cap_follows_the_player_without_flapping(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_unowned = 1;
    rig_client *client = settle_among_crates(rig, 2);
    toy_nudge(rig->room, ME, 1.45F);
    rig_run(rig, SECOND);
    rig_forget(rig);
    /* To and fro across the middle between the two. */
    for (uint32_t frame = 0; frame < 240; frame++, rig_frames(client, 1)) {
        toy_hold(client, (toy_input){.x = frame / 15 % 2 ? -0.0625F : 0.0625F});
        assert_true(pred_client_is_predicted(client->handle, CRATE + 1));
    }
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
    toy_hold(client, (toy_input){.x = 0.25F});
    rig_run(rig, SECOND);
    assert_true(pred_client_is_predicted(client->handle, CRATE));
    assert_false(pred_client_is_predicted(client->handle, CRATE + 1));
    assert_int_equal(rig_stats(client).corrections, 0);
}

static float prefer_far(pred_entity entity, const pred_vec3 *position, void *user)
{
    (void)user;
    if (entity == CRATE)
        return NAN;
    return position ? position->x - 2 : INFINITY;
}

static void the_host_can_score_what_the_cap_keeps(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_unowned = 2;
    rig->clients[0].config.hooks.score = prefer_far;
    rig_client *client = settle_among_crates(rig, 5);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){NOBODY, 0, PRED_ROLE_PREDICTED}));
    rig_run(rig, SECOND);
    assert_true(pred_client_is_predicted(client->handle, NOBODY));
    assert_true(pred_client_is_predicted(client->handle, CRATE + 1));
    assert_int_equal(rig_stats(client).over_cap, 4);
}

static void of_equally_relevant_bodies_the_lowest_ids_are_kept(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_unowned = 2;
    rig_client *client = rig_start(rig);
    assert_ok(pred_room_remove(rig->room, ME, TOY_BODY));
    for (pred_entity crate = CRATE + 4; crate >= CRATE; crate--)
        spawn_mover(rig, crate, PRED_ROLE_PREDICTED, (float)(20 - crate), 1);
    rig_run(rig, 2 * SECOND);
    for (pred_entity crate = CRATE; crate <= CRATE + 4; crate++)
        assert_int_equal(pred_client_is_predicted(client->handle, crate), crate < CRATE + 2);
}

/* The player sinks unless a crate is within half a metre along x. */
static void sink_without_a_crate(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *me = pred_step_write(step, ME, TOY_BODY);
    bool stands = false;
    for (pred_cursor it = {0}; me && pred_step_next(step, TOY_BODY, &it);)
        stands |= it.entity != ME &&
                  fabsf(((const toy_body *)it.data)->position.x - me->position.x) <= 0.5F;
    if (me && !stands)
        me->position.y -= 0.1F;
}

static void a_body_over_the_cap_is_still_solid(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_unowned = 0;
    rig_client *client = settle_among_crates(rig, 3);
    toy_nudge(rig->room, ME, 1);
    rig_run(rig, SECOND);
    rig_forget(rig);
    rig->rule = sink_without_a_crate;
    rig_run(rig, SECOND);
    assert_true(toy_client_body(client, ME).position.y == 0);
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    assert_true(toy_client_body(client, ME).position.y < -1);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void relayed_input_lets_a_client_predict_other_players(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 3;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig->clients[2].config.flags = PRED_CLIENT_IGNORE_RELAYS;
    rig_client *clients = rig_settle(rig);
    toy_hold(&clients[1], (toy_input){.x = 1});
    rig_run(rig, SECOND);
    rig_forget(rig);
    rig_run(rig, SECOND);
    assert_true(pred_client_is_predicted(clients[0].handle, 2));
    assert_near(drawn_x(&clients[0], 2), drawn_x(&clients[1], 2), 0.2);
    assert_int_equal(rig_stats(&clients[0]).corrections, 0);
    assert_false(pred_client_is_predicted(clients[2].handle, 2));
    assert_true(drawn_x(&clients[2], 2) < drawn_x(&clients[1], 2) - 0.5F);
}

static bool relay_nothing(letter *sent, void *user)
{
    (void)user;
    sent->report.relay_count = 0;
    return true;
}

static void a_player_whose_input_is_no_longer_relayed_is_interpolated(void **state)
{
    test_rig *rig = *state;
    rig->client_count = 2;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig_client *client = rig_settle(rig);
    assert_true(pred_client_is_predicted(client->handle, 2));
    client->down.edit = relay_nothing;
    rig_run(rig, 2 * SECOND);
    assert_false(pred_client_is_predicted(client->handle, 2));
    assert_true(is_drawn(client, 2));
}

static void a_body_without_a_velocity_is_warned_of_once(void **state)
{
    test_rig *rig = *state;
    pred_trait traits[TOY_TRAITS];
    memcpy(traits, rig->game.traits, sizeof traits);
    traits[TOY_BODY].layout.field_count = 1;
    rig->game.traits = traits;
    rig_client *client = settle_among_crates(rig, 3);
    assert_int_equal(count_warnings(client, PRED_WARNING_NO_VELOCITY), 1);
    assert_contains(rig_event(client, PRED_EVENT_WARNING, 0)->text, "toy_body");
}

static void a_body_with_a_velocity_is_not_warned_of(void **state)
{
    assert_int_equal(rig_count(settle_among_crates(*state, 3), PRED_EVENT_WARNING), 0);
}

/* A physics engine's hidden state on each side: a sum of the input, which moves the player. */
typedef struct engine {
    float sums[2];
    char calls[8];
    pred_tick from, to;
} engine;

static engine solver;

static void note_call(char letter_of_call)
{
    size_t length = strlen(solver.calls);
    if (length + 1 < sizeof solver.calls)
        solver.calls[length] = letter_of_call;
}

static void solve(pred_step *step, rig_side *side)
{
    float *sum = &solver.sums[side->client != NULL];
    toy_body *me = pred_step_write(step, ME, TOY_BODY);
    *sum += ((const toy_input *)pred_step_input(step, ME))->x;
    if (me)
        me->position.y = *sum;
}

static void save_solver(void *bytes, void *user)
{
    (void)user;
    memcpy(bytes, &solver.sums[1], sizeof(float));
}

static void load_solver(const void *bytes, void *user)
{
    (void)user;
    memcpy(&solver.sums[1], bytes, sizeof(float));
    note_call('L');
}

static void note_rerun(bool begins, pred_tick from, pred_tick to, void *user)
{
    (void)user;
    note_call(begins ? '(' : ')');
    solver.from = from;
    solver.to = to;
}

static void state_outside_the_traits_is_saved_and_loaded_around_a_rerun(void **state)
{
    test_rig *rig = *state;
    solver = (engine){.from = 0};
    rig->rule = solve;
    rig->clients[0].config.host_state_size = sizeof(float);
    rig->clients[0].config.hooks =
        (pred_client_hooks){.save = save_solver, .load = load_solver, .rerun = note_rerun};
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    memset(solver.calls, 0, sizeof solver.calls);
    toy_nudge(rig->room, ME, 1);
    rig_run(rig, SECOND);
    assert_int_equal(rig_stats(client).corrections, 1);
    assert_string_equal(solver.calls, "(L)");
    const pred_correction *correction = &rig_event(client, PRED_EVENT_CORRECTION, 0)->correction;
    assert_int_equal(solver.from, correction->tick);
    assert_int_equal(solver.to, correction->tick + correction->rerun_ticks);
}

int test_bodies(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_crate_that_nobody_owns_is_predicted),
        RIG_BOTH(the_nearest_64_are_predicted_and_owned_ones_do_not_count),
        RIG_BOTH(the_cap_follows_the_player_without_flapping),
        RIG_BOTH(the_host_can_score_what_the_cap_keeps),
        RIG_ORDERED(of_equally_relevant_bodies_the_lowest_ids_are_kept),
        RIG_BOTH(a_body_over_the_cap_is_still_solid),
        RIG_BOTH(relayed_input_lets_a_client_predict_other_players),
        RIG_BOTH(a_player_whose_input_is_no_longer_relayed_is_interpolated),
        RIG_ORDERED(a_body_without_a_velocity_is_warned_of_once),
        RIG_ORDERED(a_body_with_a_velocity_is_not_warned_of),
        RIG_BOTH(state_outside_the_traits_is_saved_and_loaded_around_a_rerun),
    };
    return cmocka_run_group_tests_name("bodies", tests, NULL, NULL);
}
