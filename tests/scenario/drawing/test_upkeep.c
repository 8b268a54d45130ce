/* What the client keeps from frame to frame stays true: its records, old states and effects. */
#include "scenario/drawing/drawing.h"

enum { FINE_HZ = 240 };

static void count_up_by_cursor(pred_step *step, rig_side *side)
{
    (void)side;
    for (pred_cursor it = {0}; pred_step_next(step, TOY_SECRET, &it);)
        if (it.stepped)
            ((toy_number *)it.stepped)->value += 1;
}

static void a_write_through_a_cursor_is_drawn_and_needs_no_correction(void **state)
{
    test_rig *rig = *state;
    rig->rule = count_up_by_cursor;
    rig_client *client = rig_settle(rig);
    assert_ok(pred_room_set(rig->room, ME, TOY_SECRET, &(toy_number){0}));
    pred_tick start = pred_room_tick(rig->room);
    await_event(client, PRED_EVENT_CORRECTION);
    rig_forget(rig);
    rig_run(rig, SECOND);
    toy_number drawn;
    assert_ok(pred_client_drawn(client->handle, ME, TOY_SECRET, &drawn));
    assert_near(drawn.value, rig_clock(client).predicted_at - (double)start, 1e-3);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void entities_join_and_leave_the_predicted_set_without_a_correction(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, CRATE, PRED_ROLE_PREDICTED, 0, 0);
    spawn_mover(rig, PLATFORM, PRED_ROLE_PREDICTED, 5, 0);
    rig_run(rig, SECOND);
    assert_true(pred_client_is_predicted(client->handle, CRATE));
    assert_int_equal(rig_stats(client).corrections, 0);

    assert_ok(pred_room_despawn(rig->room, CRATE));
    rig_run(rig, SECOND);
    assert_false(pred_client_is_predicted(client->handle, CRATE));
    assert_int_equal(rig_stats(client).corrections, 0);
}

/* So short a lead draws from the tick of the room's newest state. A crate that joins has the whole
 * set restored there. */
static void a_correction_of_the_very_tick_that_is_drawn_slides(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = FINE_HZ;
    rig_set_round_trip(rig, 10 * MS);
    rig_client *client = rig_settle(rig);
    toy_nudge(rig->room, ME, 1);
    spawn_mover(rig, CRATE, PRED_ROLE_PREDICTED, 0, 0);
    speed_range drawn = watch_speed(client, ME, FINE_HZ);
    assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->correction.rerun_ticks, 1);
    assert_true(drawn.least >= 0);
    assert_between(drawn.most, 7, 9);
    assert_near(drawn_x(client, ME), 1, 1e-6);
}

/* Turns round on every tick, so that drawing the crate takes every state. */
static void zigzag(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *body = pred_step_write(step, CRATE, TOY_BODY);
    if (body)
        body->position.x = (float)(pred_step_tick(step) % 2);
}

static void an_entity_that_stops_being_predicted_is_interpolated_at_once(void **state)
{
    test_rig *rig = *state;
    rig->rule = zigzag;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig->clients[0].config.tuning.slide_max_s = 0;
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, CRATE, PRED_ROLE_PREDICTED, 0, 0);
    rig_run(rig, SECOND);
    assert_ok(pred_client_set_predicting(client->handle, false));
    for (uint32_t frame = 0; frame < 20; frame++) {
        rig_frames(client, 1);
        assert_false(pred_client_is_predicted(client->handle, CRATE));
        double phase = fmod(rig_clock(client).interpolated_at, 2);
        assert_near(drawn_x(client, CRATE), fmin(phase, 2 - phase), 1e-3);
    }
}

static void aim_after_reconciling(rig_client *client, int64_t now_ns)
{
    uint32_t due = 0;
    assert_ok(pred_client_receive(client->handle, now_ns));
    assert_ok(pred_client_advance(client->handle, now_ns, &due));
    assert_ok(pred_client_reconcile(client->handle));
    toy_command(client, TOY_AIM, 0);
    for (; due > 0; due--)
        assert_ok(pred_client_step(client->handle, 0));
    assert_ok(pred_client_present(client->handle));
    assert_ok(pred_client_send(client->handle));
}

static bool note_moment(letter *sent, void *user)
{
    if (sent->actions.command_count)
        *(pred_moment *)user = sent->actions.commands[sent->actions.command_count - 1].seen;
    return true;
}

static void a_command_carries_the_moment_on_screen_when_everything_is_predicted(void **state)
{
    static pred_moment seen;
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 30;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig_client *client = rig_settle(rig);
    client->up.edit = note_moment;
    client->up.user = &seen;
    for (uint32_t shot = 0; shot < 8; shot++) {
        rig_frames(client, 10 + shot);
        double on_screen = rig_clock(client).interpolated_at;
        client->update = aim_after_reconciling;
        rig_frames(client, 1);
        client->update = NULL;
        assert_near((double)seen.from + seen.fraction * (double)(seen.to - seen.from), on_screen,
                    0.01);
    }
}

enum { FILLER = 1, BANG };

/* The ticks of two effects; 0 is never. The player's spare count chooses the bang's. */
typedef struct script {
    pred_tick filler, bang[2];
    pred_entity banger;
} script;

static script planned;

static void follow_script(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_tally *tally = pred_step_read(step, ME, TOY_TALLY);
    pred_tick tick = pred_step_tick(step);
    if (tick == planned.filler)
        pred_step_emit(step, &(pred_effect){.entity = ME, .type = FILLER});
    if (tally && tick == planned.bang[tally->spare])
        pred_step_emit(step, &(pred_effect){.entity = planned.banger, .type = BANG});
}

static rig_client *settle_with_script(test_rig *rig, int64_t round_trip_ns)
{
    planned = (script){0};
    rig->rule = follow_script;
    rig_set_round_trip(rig, round_trip_ns);
    return rig_settle(rig);
}

/* From that tick on, the room has the second bang in place of the first. */
static void change_plan_at(test_rig *rig, pred_tick tick)
{
    rig_run_to_tick(rig, tick - 1);
    toy_tally tally = toy_room_tally(rig, ME);
    tally.spare = 1;
    assert_ok(pred_room_set(rig->room, ME, TOY_TALLY, &tally));
}

static void an_effect_that_shifts_from_before_a_rerun_into_it_is_the_same_one(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_script(rig, 200 * MS);
    pred_tick start = rig_clock(client).tick + 2;
    planned = (script){.bang = {start, start + 3}, .banger = ME};
    change_plan_at(rig, start);
    rig_run(rig, SECOND);
    assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->tick, start);
    assert_story(client, BANG, "SC");
}

static post slow_states;

/* Sends the state by the slow way, and lets the report go on. */
static bool divert_state(letter *sent, void *user)
{
    test_rig *rig = user;
    post_send(&slow_states, &rig->game, letter_make(&rig->game, NULL, NULL, &sent->state),
              rig->now_ns);
    sent->state = (pred_state){0};
    return true;
}

static void receive_slow_states(rig_client *client)
{
    int64_t now_ns = client->side.rig->now_ns;
    for (letter *taken; (taken = post_take(&slow_states, now_ns)); letter_free(taken))
        assert_ok(pred_client_receive_state(client->handle, &taken->state));
}

/* The states fall behind, so the timeline runs on to the room's bang while the filler takes up the
 * queue. The filler is gone by the time that a correction re-runs the bang's tick. */
static void an_effect_that_meets_a_full_queue_is_not_started_again_by_a_rerun(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_effects = 1;
    rig->clients[0].config.max_extrapolation_s = 0.2F;
    rig_client *client = settle_with_script(rig, 200 * MS);
    pred_tick start = rig_clock(client).tick + 2;
    planned = (script){.filler = start, .bang = {0, start + 11}};
    rig_run_to_tick(rig, start - 2);
    slow_states = (post){.delay_ns = client->down.delay_ns + TICKS(12)};
    client->down.edit = divert_state;
    client->down.user = rig;
    client->before_frame = receive_slow_states;
    change_plan_at(rig, start + 9);
    rig_run(rig, SECOND);
    post_clear(&slow_states);
    assert_int_equal(rig_event(client, PRED_EVENT_CORRECTION, 0)->tick, start + 9);
    assert_story(client, FILLER, "SC");
    assert_story(client, BANG, "SC");
}

static void a_new_entity_that_leaves_the_predicted_set_at_once_stays_drawn(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.2F;
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, CRATE, PRED_ROLE_PREDICTED, 5, 3);
    await_event(client, PRED_EVENT_APPEARED);
    assert_true(pred_client_is_predicted(client->handle, CRATE));
    assert_ok(pred_client_set_predicting(client->handle, false));
    speed_range drawn = watch_speed(client, CRATE, 60);
    assert_between(drawn.least, -6, 3.1);
    assert_between(drawn.most, 2.9, 4);
    assert_int_equal(count_events(client, PRED_EVENT_VANISHED, CRATE), 0);
}

typedef struct large_state {
    float numbers[200];
} large_state;

static void memory_grows_by_far_fewer_copies_than_there_are_states(void **state)
{
    (void)state;
    static const pred_field fields[] = {PRED_FIELD(large_state, numbers, PRED_FLOAT)};
    const pred_trait trait = {PRED_LAYOUT(large_state, fields), .kind = PRED_TRAIT_STREAMED};
    pred_game game = toy_game();
    game.traits = &trait;
    game.trait_count = 1;
    game.max_entities = 2048;
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    double copies = (double)pred_client_memory(&config) / (2048.0 * sizeof(large_state));
    assert_between(copies, 8, 15);
}

/* Keeps a few sparks alive, each for a few ticks. */
static void throw_sparks(test_rig *rig)
{
    enum { FIRST_SPARK = 1000, SPARKS = 4 };
    pred_entity spark = FIRST_SPARK + pred_room_tick(rig->room);
    pred_room_despawn(rig->room, spark - SPARKS);
    assert_ok(pred_room_spawn(rig->room, &(pred_role){.entity = spark}));
    assert_ok(pred_room_set(rig->room, spark, TOY_HEALTH, &(toy_number){1}));
}

static void assert_rows_are_what_appeared(rig_client *client)
{
    pred_entity entities[8];
    toy_number values[8];
    uint32_t count = pred_client_drawn_rows(client->handle, TOY_HEALTH, entities, values, 8);
    for (uint32_t i = 0; i < count; i++)
        assert_ok(pred_client_drawn(client->handle, entities[i], TOY_HEALTH, values));
}

static void short_lives_in_a_small_trait_leave_the_rest_evenly_drawn(void **state)
{
    test_rig *rig = *state;
    static pred_trait traits[PRED_MAX_TRAITS];
    memcpy(traits, rig->game.traits, rig->game.trait_count * sizeof *traits);
    traits[TOY_HEALTH].capacity = 5;
    rig->game.traits = traits;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig->clients[0].frame_hz = 120;
    rig_client *client = rig_settle(rig);
    spawn_mover(rig, CRATE, 0, 5, 3);
    rig->after_tick = throw_sparks;
    client->after_frame = assert_rows_are_what_appeared;
    rig_run(rig, 2 * SECOND);
    speed_range drawn = watch_speed(client, CRATE, 120);
    assert_between(drawn.least, 2.8, 3.2);
    assert_between(drawn.most, 2.8, 3.2);
}

/* Frames fall right on the states, where a share can be rounded up to 1. The backlog then pushes
 * the shown state out before any frame has been presented. */
static void rows_list_only_entities_that_have_appeared(void **state)
{
    test_rig *rig = *state;
    rig_client *client = &rig->clients[0];
    pred_session session = {.player = 1};
    client->config.min_interpolation_s = 0.1F;
    rig_open(rig);
    assert_ok(pred_client_join(client->handle, &session));
    for (pred_tick tick = 1; tick < 700; tick++) {
        pred_entity first = tick < 600 ? tick : 600;
        const pred_entity sparks[] = {first, first + 1};
        const toy_number values[] = {{1}, {2}};
        const pred_column column = {sparks, values, 2, TOY_HEALTH, sizeof *values};
        assert_ok(pred_client_receive_state(
            client->handle, &(pred_state){tick, .columns = &column, .column_count = 1,
                                          .omitted = PRED_OMITTED_GONE}));
        if (tick <= 600)
            assert_ok(pred_client_update(client->handle, (int64_t)tick * SECOND / 60));
        assert_rows_are_what_appeared(client);
    }
}

int test_upkeep(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_write_through_a_cursor_is_drawn_and_needs_no_correction),
        RIG_BOTH(entities_join_and_leave_the_predicted_set_without_a_correction),
        RIG_BOTH(a_correction_of_the_very_tick_that_is_drawn_slides),
        RIG_BOTH(an_entity_that_stops_being_predicted_is_interpolated_at_once),
        RIG_BOTH(a_command_carries_the_moment_on_screen_when_everything_is_predicted),
        RIG_BOTH(an_effect_that_shifts_from_before_a_rerun_into_it_is_the_same_one),
        RIG_BOTH(an_effect_that_meets_a_full_queue_is_not_started_again_by_a_rerun),
        RIG_BOTH(a_new_entity_that_leaves_the_predicted_set_at_once_stays_drawn),
        cmocka_unit_test(memory_grows_by_far_fewer_copies_than_there_are_states),
        RIG_BOTH(short_lives_in_a_small_trait_leave_the_rest_evenly_drawn),
        RIG_BOTH(rows_list_only_entities_that_have_appeared),
    };
    return cmocka_run_group_tests_name("upkeep", tests, NULL, NULL);
}
