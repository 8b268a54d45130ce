/* What a correction is spared: by the memo, and by re-running only what it disturbs. */
#include "scenario/drawing/drawing.h"

enum { CRATES = 30, FAR_CRATE = CRATE + CRATES - 1, WALL = NOBODY };

typedef struct sweeps {
    uint32_t per_tick;
    uint32_t recomputed; /* In re-runs. */
} sweeps;

static sweeps swept;

static void sweep(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)user;
    swept.recomputed += pred_step_is_rerun(step);
    *(uint32_t *)result = *(const uint32_t *)arguments + 1;
}

/* The player sweeps 2 m around itself. Its coins are the calls' argument. */
static void sweep_around(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_tally *tally = pred_step_read(step, ME, TOY_TALLY);
    for (pred_cursor it = {0}; pred_step_next(step, TOY_BODY, &it);)
        pred_step_read(step, it.entity, TOY_HEALTH);
    for (uint32_t i = 0; tally && i < swept.per_tick; i++) {
        uint32_t argument = tally->coins + i;
        uint32_t result = 0;
        assert_ok(pred_step_memo(step, &(pred_memo){ME, sweep, NULL, &argument, &result,
                                                    sizeof argument, sizeof result, 2}));
        assert_int_equal(result, argument + 1);
    }
}

/* The player has a crate and a wall a metre away. The other crates are far off and 10 m apart. */
static rig_client *settle_in_yard(test_rig *rig)
{
    rig_client *client = rig_start(rig);
    for (uint32_t i = 0; i < CRATES; i++)
        spawn_mover(rig, CRATE + i, PRED_ROLE_PREDICTED, 11 + 10 * (float)i, 0);
    spawn_mover(rig, WALL, 0, 9, 0);
    rig_run(rig, 2 * SECOND);
    rig_forget(rig);
    return client;
}

static rig_client *settle_sweeping(test_rig *rig, uint32_t per_tick)
{
    swept = (sweeps){.per_tick = per_tick};
    rig->rule = sweep_around;
    return settle_in_yard(rig);
}

/* Moves a far crate, and gives the calls computed in each tick of the re-run that follows. */
static double recomputed(rig_client *client)
{
    rig_forget(client->side.rig);
    swept.recomputed = 0;
    toy_nudge(client->side.rig->room, FAR_CRATE, 1);
    rig_run(client->side.rig, 500 * MS);
    pred_stats stats = rig_stats(client);
    assert_true(stats.rerun_ticks > 0);
    assert_int_equal(stats.memo_hits + swept.recomputed, stats.rerun_ticks * swept.per_tick);
    return (double)swept.recomputed / (double)stats.rerun_ticks;
}

static void a_rerun_gets_a_memo_back_while_nothing_near_has_changed(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_sweeping(rig, 1);
    assert_true(recomputed(client) == 0);
    spawn_mover(rig, WALL + 1, 0, 13, 1);
    assert_true(recomputed(client) == 0);
}

static void a_memo_runs_again_if_its_arguments_or_its_body_changed(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_sweeping(rig, 1);
    assert_ok(pred_room_set(rig->room, ME, TOY_TALLY, &(toy_tally){.coins = 3}));
    assert_true(recomputed(client) == 1);
    toy_nudge(rig->room, ME, 0.001F);
    assert_true(recomputed(client) == 1);
}

static void a_memo_runs_again_if_anything_within_its_reach_changed(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_sweeping(rig, 1);
    const pred_entity neighbours[] = {CRATE, WALL};
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(pred_room_set(rig->room, neighbours[i], TOY_HEALTH, &(toy_number){5}));
        assert_true(recomputed(client) == 1);
        toy_nudge(rig->room, neighbours[i], 50);
        assert_true(recomputed(client) == 1);
        assert_true(recomputed(client) == 0);
    }
}

static void a_memo_runs_again_if_a_stand_in_has_become_predicted(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_sweeping(rig, 1);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){WALL, 0, PRED_ROLE_PREDICTED}));
    set_body(rig, WALL, (toy_body){.position.z = 9, .velocity.x = 600, .rotation.w = 1});
    assert_true(recomputed(client) == 1);
}

static void a_memo_runs_again_while_its_entity_rides_something_that_moves(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_sweeping(rig, 1);
    const pred_entity bases[] = {CRATE + 5, WALL + 1};
    spawn_mover(rig, WALL + 1, 0, 50, 0);
    for (uint32_t turn = 0; turn < 4; turn++) {
        set_body(rig, ME, (toy_body){.rotation.w = 1, .base = bases[turn / 2]});
        set_body(rig, bases[turn / 2],
                 (toy_body){.position.z = 50, .velocity.x = (float)(turn % 2), .rotation.w = 1});
        rig_run(rig, SECOND);
        assert_true(recomputed(client) == turn % 2);
    }
}

static void four_memos_are_kept_for_an_entity_and_a_fifth_always_runs(void **state)
{
    assert_true(recomputed(settle_sweeping(*state, 5)) == 1);
}

static void memos_past_the_limit_of_a_tick_always_run(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_memos = 1;
    assert_true(recomputed(settle_sweeping(rig, 3)) == 2);
}

static void a_memo_of_an_entity_with_no_body_always_runs(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_sweeping(rig, 1);
    assert_ok(pred_room_remove(rig->room, ME, TOY_BODY));
    rig_run(rig, SECOND);
    assert_true(recomputed(client) == 1);
}

static rig_client *settle_with_reach(test_rig *rig)
{
    rig->game.reach_m = 2;
    return settle_in_yard(rig);
}

/* Moves an entity a little, and gives the most entities that a tick of the re-run stepped. */
static uint32_t rerun_for(rig_client *client, pred_entity entity)
{
    rig_forget(client->side.rig);
    toy_nudge(client->side.rig->room, entity, 0.1F);
    rig_run(client->side.rig, 500 * MS);
    pred_stats stats = rig_stats(client);
    const pred_correction *work = &rig_event(client, PRED_EVENT_CORRECTION, 0)->correction;
    assert_int_equal(stats.corrections, 1);
    assert_between(stats.rerun_entity_ticks, work->rerun_ticks,
                   2 * work->rerun_ticks * work->rerun_entities);
    return work->rerun_entities;
}

static void a_correction_reruns_only_what_is_within_reach_of_it(void **state)
{
    rig_client *client = settle_with_reach(*state);
    assert_int_equal(rerun_for(client, FAR_CRATE), 1);
    assert_int_equal(rig_stats(client).rerun_entity_ticks, rig_stats(client).rerun_ticks);
    assert_int_equal(rerun_for(client, ME), 2);
}

static void an_entity_that_differs_within_tolerance_is_rerun_too(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_reach(rig);
    toy_nudge(rig->room, CRATE + 5, 1e-6F);
    assert_int_equal(rerun_for(client, FAR_CRATE), 2);
}

static void a_reference_ties_entities_at_any_distance(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_reach(rig);
    toy_body body = toy_room_body(rig, CRATE + 5);
    body.base = FAR_CRATE;
    set_body(rig, CRATE + 5, body);
    rig_run(rig, SECOND);
    assert_int_equal(rerun_for(client, FAR_CRATE), 2);
    assert_int_equal(rerun_for(client, CRATE + 5), 2);
}

static void a_fast_body_takes_in_what_its_new_path_passes(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_reach(rig);
    toy_body body = toy_room_body(rig, FAR_CRATE);
    body.velocity.z = -300;
    set_body(rig, FAR_CRATE, body);
    assert_between(rerun_for(client, FAR_CRATE), 4, 7);
}

static void an_entity_is_rerun_if_what_it_read_from_the_room_has_changed(void **state)
{
    test_rig *rig = *state;
    swept = (sweeps){0};
    rig->rule = sweep_around;
    rig_client *client = settle_with_reach(rig);
    toy_nudge(rig->room, WALL, 0.1F);
    assert_int_equal(rerun_for(client, FAR_CRATE), 3);
    assert_ok(pred_room_set(rig->room, CRATE + 5, TOY_HEALTH, &(toy_number){5}));
    assert_int_equal(rerun_for(client, FAR_CRATE), 2);
}

static void a_moved_command_reruns_its_entity(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_reach(rig);
    client->up.hold_until_ns = rig->now_ns + 50 * MS + TICKS(6);
    toy_command(client, TOY_BUY, 1);
    rig_run(rig, SECOND);
    assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->correction.rerun_entities, 2);
    assert_int_equal(rig_stats(client).corrections, 1);
}

static void spawn_on_use(pred_step *step, rig_side *side)
{
    (void)side;
    pred_entity spawned;
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_USE, it));) {
        assert_ok(pred_step_spawn(step, ME, it, &spawned));
        assert_ok(pred_step_add(step, spawned, TOY_BODY, pred_step_read(step, ME, TOY_BODY)));
    }
}

static void a_spawn_costs_a_rerun_one_whole_tick(void **state)
{
    test_rig *rig = *state;
    rig->rule = spawn_on_use;
    rig_client *client = settle_with_reach(rig);
    toy_command(client, TOY_USE, 0);
    rerun_for(client, FAR_CRATE);
    pred_stats stats = rig_stats(client);
    assert_int_equal(stats.rerun_entity_ticks, stats.rerun_ticks - 1 + CRATES + 1);
}

static void with_no_reach_the_whole_set_is_rerun(void **state)
{
    assert_int_equal(rerun_for(settle_in_yard(*state), FAR_CRATE), CRATES + 1);
}

static void save_nothing(void *bytes, void *user)
{
    (void)bytes, (void)user;
}

static void load_nothing(const void *bytes, void *user)
{
    (void)bytes, (void)user;
}

static void with_opaque_host_state_the_whole_set_is_rerun(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.host_state_size = 1;
    rig->clients[0].config.hooks = (pred_client_hooks){.save = save_nothing, .load = load_nothing};
    assert_int_equal(rerun_for(settle_with_reach(rig), FAR_CRATE), CRATES + 1);
}

static void with_a_reference_in_the_input_the_whole_set_is_rerun(void **state)
{
    typedef struct aimed_input {
        toy_input toy;
        pred_entity target;
    } aimed_input;
    static const pred_field fields[] = {PRED_FIELD(aimed_input, target, PRED_ENTITY)};
    test_rig *rig = *state;
    rig->game.input = (pred_layout)PRED_LAYOUT(aimed_input, fields);
    assert_int_equal(rerun_for(settle_with_reach(rig), FAR_CRATE), CRATES + 1);
}

static void bodies_of_different_traits_are_rerun_selectively(void **state)
{
    static const pred_field spot = {"spot", 0, sizeof(pred_vec2), .type = PRED_POSITION2};
    test_rig *rig = *state;
    pred_trait traits[TOY_TRAITS];
    memcpy(traits, rig->game.traits, sizeof traits);
    traits[TOY_SECRET] = (pred_trait){.layout = {"spot", &spot, 1, sizeof(pred_vec2)}};
    rig->game.traits = traits;
    rig_client *client = settle_with_reach(rig);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){WALL + 1, 0, PRED_ROLE_PREDICTED}));
    assert_ok(pred_room_set(rig->room, WALL + 1, TOY_SECRET, &(pred_vec2){1, 0}));
    spawn_mover(rig, WALL + 2, PRED_ROLE_PREDICTED, 0, 0);
    rig_run(rig, SECOND);
    assert_int_equal(rerun_for(client, FAR_CRATE), 1);
    assert_int_equal(rerun_for(client, WALL + 2), 2);
}

static void an_entity_with_no_position_is_within_reach_of_all(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_reach(rig);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){.entity = WALL + 1}));
    assert_int_equal(rerun_for(client, FAR_CRATE), CRATES + 1);
    assert_int_equal(rerun_for(client, FAR_CRATE), 1);
    assert_ok(pred_room_remove(rig->room, CRATE, TOY_BODY));
    rig_run(rig, SECOND);
    assert_int_equal(rerun_for(client, FAR_CRATE), CRATES + 1);
}

int test_cost(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(a_rerun_gets_a_memo_back_while_nothing_near_has_changed),
        RIG_ORDERED(a_memo_runs_again_if_its_arguments_or_its_body_changed),
        RIG_ORDERED(a_memo_runs_again_if_anything_within_its_reach_changed),
        RIG_ORDERED(a_memo_runs_again_if_a_stand_in_has_become_predicted),
        RIG_ORDERED(a_memo_runs_again_while_its_entity_rides_something_that_moves),
        RIG_ORDERED(four_memos_are_kept_for_an_entity_and_a_fifth_always_runs),
        RIG_ORDERED(memos_past_the_limit_of_a_tick_always_run),
        RIG_ORDERED(a_memo_of_an_entity_with_no_body_always_runs),
        RIG_BOTH(a_correction_reruns_only_what_is_within_reach_of_it),
        RIG_BOTH(an_entity_that_differs_within_tolerance_is_rerun_too),
        RIG_BOTH(a_reference_ties_entities_at_any_distance),
        RIG_BOTH(a_fast_body_takes_in_what_its_new_path_passes),
        RIG_BOTH(an_entity_is_rerun_if_what_it_read_from_the_room_has_changed),
        RIG_BOTH(a_moved_command_reruns_its_entity),
        RIG_BOTH(a_spawn_costs_a_rerun_one_whole_tick),
        RIG_BOTH(with_no_reach_the_whole_set_is_rerun),
        RIG_BOTH(with_opaque_host_state_the_whole_set_is_rerun),
        RIG_ORDERED(with_a_reference_in_the_input_the_whole_set_is_rerun),
        RIG_ORDERED(bodies_of_different_traits_are_rerun_selectively),
        RIG_BOTH(an_entity_with_no_position_is_within_reach_of_all),
    };
    return cmocka_run_group_tests_name("cost", tests, NULL, NULL);
}
