/* States of a host's own making: early, partial, in parts, unsorted and wrong. */
#include "scenario/core/core.h"

enum { CRATES = 63, FIRST_CRATE = 100 };

/* Settles, and then keeps the room's letters from the client. */
static rig_client *cut_off(test_rig *rig)
{
    rig_client *client = rig_settle(rig);
    post_clear(&client->down);
    client->down.drop_until_ns = INT64_MAX;
    return client;
}

static pred_result give_body(rig_client *client, pred_tick tick, pred_entity entity, toy_body body)
{
    const pred_column column = {&entity, &body, 1, TOY_BODY, sizeof body};
    return pred_client_receive_state(
        client->handle, &(pred_state){.tick = tick, .columns = &column, .column_count = 1});
}

static void stamp_tick(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *body = pred_step_write(step, 1, TOY_BODY);
    if (body)
        body->position.y = (float)pred_step_tick(step);
}

static void a_state_for_the_present_or_future_is_judged_against_its_own_tick(void **state)
{
    static const uint32_t aheads[] = {0, 1, 20};
    for (uint32_t i = 0; i < 2 * PRED_COUNT(aheads); i++) {
        test_rig *rig = rig_renew(state);
        rig->rule = stamp_tick;
        rig_client *client = cut_off(rig);
        pred_tick tick = rig_clock(client).tick + aheads[i / 2];
        toy_body body = toy_client_body(client, 1);
        body.position = (pred_vec3){(float)(i % 2), (float)tick, body.position.z};
        assert_ok(give_body(client, tick, 1, body));
        do
            rig_frames(client, 1);
        while (rig_clock(client).tick < tick);
        assert_near(toy_client_body(client, 1).position.x, i % 2, 0);
        assert_int_equal(rig_clock(client).judged_tick, tick);
        if (!rig_stats(client).jumps)
            assert_int_equal(rig_stats(client).corrections, i % 2);
    }
}

static bool report_no_change(letter *sent, void *user)
{
    (void)user;
    sent->state = (pred_state){.tick = sent->state.tick,
                               .input_tick = sent->state.input_tick,
                               .omitted = PRED_OMITTED_UNCHANGED};
    return true;
}

static void spend_on_the_client_alone(pred_step *step, rig_side *side)
{
    if (side->client && ((const toy_input *)pred_step_input(step, 1))->wave)
        ((toy_tally *)pred_step_write(step, 1, TOY_TALLY))->charges--;
}

static void what_was_spent_returns_if_the_room_reports_no_change(void **state)
{
    test_rig *rig = *state;
    rig->rule = spend_on_the_client_alone;
    rig_client *client = rig_settle(rig);
    client->down.edit = report_no_change;
    toy_hold(client, (toy_input){.wave = true});
    rig_frames(client, 2);
    assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK - 1);
    rig_run(rig, SECOND);
    assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK);
    only_correction(client);
}

static void a_trait_that_the_room_adds_or_removes_takes_one_correction(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    assert_ok(pred_room_set(rig->room, 1, TOY_SECRET, &(toy_number){4}));
    rig_run(rig, SECOND);
    assert_non_null(pred_client_simulated(client->handle, 1, TOY_SECRET));
    assert_int_equal(only_correction(client)->trait, TOY_SECRET);
    assert_int_equal(only_correction(client)->field, PRED_NO_FIELD);

    rig_forget(rig);
    assert_ok(pred_room_remove(rig->room, 1, TOY_BODY));
    rig_run(rig, SECOND);
    assert_null(pred_client_simulated(client->handle, 1, TOY_BODY));
    assert_null(pred_client_simulated(client->handle, 1, TOY_CACHE));
    assert_int_equal(only_correction(client)->trait, TOY_BODY);
}

static void removals_take_away_a_trait_or_an_entity(void **state)
{
    test_rig *rig = *state;
    rig_client *client = cut_off(rig);
    pred_tick tick = rig_clock(client).state_tick;
    assert_ok(give_body(client, ++tick, FIRST_CRATE, (toy_body){0}));
    assert_non_null(pred_client_received(client->handle, FIRST_CRATE, TOY_BODY));
    const pred_removal removals[] = {
        {1, TOY_TALLY}, {FIRST_CRATE, PRED_WHOLE_ENTITY}, {999, PRED_WHOLE_ENTITY}};
    const pred_state message = {.tick = ++tick,
                                .removals = removals,
                                .removal_count = PRED_COUNT(removals),
                                .omitted = PRED_OMITTED_UNCHANGED};
    assert_ok(pred_client_receive_state(client->handle, &message));
    rig_frames(client, 1);
    assert_null(pred_client_received(client->handle, FIRST_CRATE, TOY_BODY));
    assert_null(pred_client_simulated(client->handle, 1, TOY_TALLY));
    assert_non_null(pred_client_simulated(client->handle, 1, TOY_BODY));
}

static void a_state_is_judged_only_once_it_gives_every_controlled_entity(void **state)
{
    test_rig *rig = *state;
    rig_client *client = cut_off(rig);
    pred_clock before = rig_clock(client);
    assert_ok(give_body(client, before.state_tick + 1, FIRST_CRATE, (toy_body){0}));
    rig_frames(client, 1);
    assert_int_equal(rig_clock(client).judged_tick, before.judged_tick);
    assert_ok(give_body(client, before.state_tick + 2, 1, toy_client_body(client, 1)));
    rig_frames(client, 1);
    assert_int_equal(rig_clock(client).judged_tick, before.state_tick + 2);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static uint64_t parts_seed;

/* Sends every third entity, backwards, as one part of the whole letter's state. */
static void post_part(rig_client *client, const letter *whole, uint32_t part)
{
    pred_role roles[CRATES + 1];
    pred_entity entities[CRATES + 1];
    toy_body bodies[CRATES + 1];
    uint32_t count = 0;
    for (uint32_t i = whole->state.role_count; i-- > 0;) {
        if ((i + 1) % 3 != part)
            continue;
        roles[count] = whole->state.roles[i];
        entities[count] = roles[count].entity;
        bodies[count++] = ((const toy_body *)whole->state.columns[TOY_BODY].data)[i];
    }
    const pred_column columns[] = {{entities, bodies, count, TOY_BODY, sizeof *bodies},
                                   whole->state.columns[TOY_TALLY]};
    const pred_state message = {.tick = whole->state.tick,
                                .roles = roles,
                                .role_count = count,
                                .columns = columns,
                                .column_count = part == 1 ? 2 : 1,
                                .part = part,
                                .part_count = 3};
    test_rig *rig = client->side.rig;
    post_send(&client->down, &rig->game,
              letter_make(&rig->game, NULL, part ? NULL : &whole->report, &message), rig->now_ns);
}

static bool split_in_three(letter *sent, void *user)
{
    if (sent->state.part_count)
        return true;
    uint32_t first = test_random(&parts_seed) % 3;
    uint32_t turn = 1 + test_random(&parts_seed) % 2;
    for (uint32_t i = sent->state.tick % 3 == 0; i < 3; i++)
        post_part(user, sent, (first + i * turn) % 3);
    return false;
}

static void entities_in_shuffled_and_lost_parts_converge_and_none_vanishes(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_start(rig);
    for (pred_entity crate = FIRST_CRATE; crate < FIRST_CRATE + CRATES; crate++) {
        assert_ok(pred_room_spawn(rig->room, &(pred_role){crate, 0, PRED_ROLE_PREDICTED}));
        assert_ok(pred_room_set(rig->room, crate, TOY_BODY, &(toy_body){.velocity.x = 1}));
    }
    parts_seed = 1;
    client->down.edit = split_in_three;
    client->down.user = client;
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_stats(client).mispredictions, 0);
    for (pred_entity crate = FIRST_CRATE; crate < FIRST_CRATE + CRATES; crate++) {
        toy_nudge(rig->room, crate, 1);
        rig_frames(client, 1);
    }
    rig_run(rig, SECOND);
    assert_in_range(rig_stats(client).mispredictions, 1, CRATES);
    for (pred_entity crate = FIRST_CRATE; crate < FIRST_CRATE + CRATES; crate++)
        assert_memory_equal(
            pred_client_recorded(client->handle, pred_room_tick(rig->room), crate, TOY_BODY),
            pred_room_get(rig->room, crate, TOY_BODY), sizeof(toy_body));
    assert_int_equal(rig_count(client, PRED_EVENT_APPEARED), CRATES + 1);
    assert_int_equal(rig_count(client, PRED_EVENT_VANISHED), 0);
}

/* Asserts that the client counts one drop for that reason and has the room as before. */
static void assert_dropped(rig_client *client, pred_state message, pred_drop why)
{
    rig_forget(client->side.rig);
    pred_clock before = rig_clock(client);
    assert_int_equal(pred_client_receive_state(client->handle, &message), PRED_ERROR_MESSAGE);
    assert_int_equal(rig_stats(client).traffic.drops[why], 1);
    assert_ok(pred_client_reconcile(client->handle));
    pred_clock after = rig_clock(client);
    assert_memory_equal(&before, &after, sizeof before);
    assert_memory_equal(pred_client_received(client->handle, 1, TOY_BODY),
                        pred_room_get(client->side.rig->room, 1, TOY_BODY), sizeof(toy_body));
    assert_null(pred_client_received(client->handle, 2, TOY_BODY));
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void a_wrong_state_is_dropped_whole_and_the_next_good_one_works(void **state)
{
    test_rig *rig = *state;
    rig->config.start_tick = (pred_tick)1 << 33;
    rig_client *client = rig_settle(rig);
    static pred_entity many[81];
    static const toy_body bodies[PRED_COUNT(many)] = {{.position.x = 9}};
    for (uint32_t i = 0; i < PRED_COUNT(many); i++)
        many[i] = i + 1;
    const pred_column good = {many, bodies, 2, TOY_BODY, sizeof *bodies};
    const pred_column bad_columns[] = {
        {many, bodies, 1, TOY_TRAITS, sizeof(toy_number)},
        {many, bodies, 1, 1000, sizeof(toy_number)},
        {many, bodies, 1, TOY_CACHE, sizeof(toy_number)},
        {many, bodies, 1, TOY_TALLY, sizeof(toy_tally) - 1},
        {NULL, bodies, 1, TOY_TALLY, sizeof(toy_tally)},
        {many, NULL, 1, TOY_TALLY, sizeof(toy_tally)},
        {(pred_entity[]){0}, bodies, 1, TOY_TALLY, sizeof(toy_tally)},
        {(pred_entity[]){3, 1, 3}, bodies, 3, TOY_TALLY, sizeof(toy_tally)},
        good,
    };
    pred_tick tick = rig_clock(client).state_tick;
    for (uint32_t i = 0; i < PRED_COUNT(bad_columns); i++) {
        const pred_column columns[] = {good, bad_columns[i]};
        assert_dropped(client, (pred_state){tick + 1, .columns = columns, .column_count = 2},
                       PRED_DROP_MALFORMED);
    }
    const pred_state malformed[] = {
        {tick + 1, .omitted = 3},
        {tick + 1, .part = 1},
        {tick + 1, .part_count = PRED_MAX_PARTS + 1},
        {tick + 1, .omitted = PRED_OMITTED_GONE, .part_count = 2},
        {tick + 1, .role_count = 1},
        {tick + 1, .column_count = 1},
        {tick + 1, .removal_count = 1},
        {tick + 1, .roles = &(pred_role){0, 1, 0}, .role_count = 1},
        {tick + 1, .roles = &(pred_role){1, 1, 3}, .role_count = 1},
        {tick + 1, .roles = (pred_role[]){{2, 0, 0}, {2, 1, 0}}, .role_count = 2},
        {tick + 1, .removals = &(pred_removal){1, TOY_TRAITS}, .removal_count = 1},
        {tick + 1, .removals = &(pred_removal){1, 64}, .removal_count = 1},
        {tick + 1, .input_tick = UINT64_MAX},
        {tick + 1, .time_ns = -1},
        {tick, .part = 1, .part_count = 2},
        {.tick = UINT64_MAX},
    };
    for (uint32_t i = 0; i < PRED_COUNT(malformed); i++)
        assert_dropped(client, malformed[i], PRED_DROP_MALFORMED);
    for (uint32_t first = 0; first < 2; first++) {
        const pred_column full = {many + first, bodies, 81 - first, TOY_BODY, sizeof *bodies};
        assert_dropped(client, (pred_state){tick + 1, .columns = &full, .column_count = 1},
                       PRED_DROP_OVERSIZED);
    }
    static const int64_t gaps[] = {0, -1, 30000, -30000, INT32_MAX, INT32_MIN};
    for (uint32_t i = 0; i < PRED_COUNT(gaps); i++)
        assert_dropped(client,
                       (pred_state){tick + (pred_tick)gaps[i], .columns = &good, .column_count = 1},
                       i < 2 ? PRED_DROP_OLD : PRED_DROP_FAR);
    assert_contains(pred_client_error(client->handle), "far");
    assert_healthy(client);
}

static void a_state_that_claims_input_from_the_future_does_not_spoil_later_ones(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    client->down.queue->state.input_tick += 30000;
    rig_run(rig, SECOND);
    make_late(client, 5);
    toy_hold(client, (toy_input){.jump = true});
    rig_frames(client, 2);
    assert_converges(client);
    only_correction(client);
}

static void a_wrong_report_is_dropped_whole(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_tick tick = rig_clock(client).state_tick;
    const pred_report reports[] = {
        {tick, .verdict_count = 1},
        {tick, .late_press_count = 1},
        {tick, .mark_count = 1},
        {tick, .effect_count = 1},
        {tick, .relay_count = 1},
        {tick, .early_ticks = NAN},
        {tick, .verdicts = &(pred_verdict){.outcome = 4}, .verdict_count = 1},
        {tick, .late_presses = &(pred_late_press){.press = 2}, .late_press_count = 1},
        {tick, .marks = &(pred_mark){.kind = PRED_MARK_REPLACED + 1}, .mark_count = 1},
        {tick, .marks = &(pred_mark){.trait = TOY_TRAITS}, .mark_count = 1},
        {tick, .relays = &(pred_input){.data = &tick}, .relay_count = 1},
        {tick, .relays = &(pred_input){.player = 2}, .relay_count = 1},
        {.tick = tick + 30000},
        {.tick = UINT64_MAX},
        {tick, .missed_tick = tick + 30000},
        {tick, .marks = &(pred_mark){tick + 30000, 1, 0, 0}, .mark_count = 1},
        {tick, .effects = &(pred_effect){.tick = tick + 30000}, .effect_count = 1},
        {tick, .verdicts = &(pred_verdict){.tick = tick + 30000}, .verdict_count = 1},
    };
    for (uint32_t i = 0; i < PRED_COUNT(reports); i++)
        assert_int_equal(pred_client_receive_report(client->handle, &reports[i]),
                         PRED_ERROR_MESSAGE);
    assert_int_equal(rig_stats(client).traffic.drops[PRED_DROP_MALFORMED], 12);
    assert_int_equal(rig_stats(client).traffic.drops[PRED_DROP_FAR], 6);
    assert_healthy(client);
}

static void reports_of_what_never_happened_change_nothing(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    pred_tick tick = rig_clock(client).state_tick;
    uint32_t id = toy_command(client, TOY_DASH, 0);
    const pred_verdict verdicts[] = {{tick, id, 0, PRED_REFUSED, 1}, {tick, 99, 0, PRED_MOVED, 0}};
    const pred_late_press presses[] = {{tick, tick + 1, 0}, {0, 0, 0}};
    const pred_report report = {.tick = tick,
                                .arrival_tick = tick + 100,
                                .early_ticks = -500,
                                .verdicts = verdicts,
                                .verdict_count = 2,
                                .late_presses = presses,
                                .late_press_count = 2};
    assert_ok(pred_client_receive_report(client->handle, &report));
    assert_healthy(client);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.outcome, PRED_ACCEPTED);
}

static void a_wrong_first_state_is_given_up_once_only_far_ones_come(void **state)
{
    for (int ahead = 0; ahead < 2; ahead++) {
        test_rig *rig = rig_renew(state);
        rig->config.start_tick = 100000;
        rig_client *client = rig_start(rig);
        assert_ok(give_body(client, ahead ? 200000 : 5, FIRST_CRATE, (toy_body){0}));
        rig_frames(client, 1);
        assert_ok(pred_client_command(client->handle, TOY_USE, 0, NULL, NULL));
        rig_run(rig, 3 * SECOND);
        assert_int_equal(rig_count(client, PRED_EVENT_VERDICT), 1);
        assert_null(pred_client_received(client->handle, FIRST_CRATE, TOY_BODY));
        toy_command(client, TOY_DASH, 0);
        assert_healthy(client);
        assert_int_equal(toy_room_tally(rig, 1).charges, TOY_STOCK - 1);
    }
}

static void one_state_from_the_near_future_does_not_silence_the_room_for_good(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    assert_ok(give_body(client, rig_clock(client).state_tick + 150, 1, (toy_body){0}));
    rig_run(rig, 20 * SECOND);
    assert_healthy(client);
}

static pred_entity shot;

static void shoot(pred_step *step, rig_side *side)
{
    (void)side;
    const pred_command *use = pred_step_command(step, TOY_USE, NULL);
    if (use)
        assert_ok(pred_step_spawn(step, 1, use, &shot));
}

/* For a while, loses a second part that would have named the shot. */
static bool lose_part_with_shot(letter *sent, void *user)
{
    if (sent->state.role_count == 2 && sent->state.tick < *(pred_tick *)user) {
        sent->state.omitted = PRED_OMITTED_UNKNOWN;
        sent->state.part_count = 2;
        sent->state.role_count = 1;
    }
    return true;
}

static void a_spawn_that_may_be_in_a_missing_part_is_not_undone(void **state)
{
    test_rig *rig = *state;
    rig->rule = shoot;
    rig_client *client = rig_settle(rig);
    pred_tick whole_again = next_tick(client) + 5;
    client->down.edit = lose_part_with_shot;
    client->down.user = &whole_again;
    toy_command(client, TOY_USE, 0);
    assert_converges(client);
    assert_true(pred_client_is_predicted(client->handle, shot));
    assert_int_equal(rig_stats(client).corrections, 0);
}

int test_states(void)
{
    const struct CMUnitTest tests[] = {
        RIG_ORDERED(a_state_for_the_present_or_future_is_judged_against_its_own_tick),
        RIG_BOTH(what_was_spent_returns_if_the_room_reports_no_change),
        RIG_BOTH(a_trait_that_the_room_adds_or_removes_takes_one_correction),
        RIG_ORDERED(removals_take_away_a_trait_or_an_entity),
        RIG_ORDERED(a_state_is_judged_only_once_it_gives_every_controlled_entity),
        RIG_DATAGRAM(entities_in_shuffled_and_lost_parts_converge_and_none_vanishes),
        RIG_ORDERED(a_wrong_state_is_dropped_whole_and_the_next_good_one_works),
        RIG_BOTH(a_state_that_claims_input_from_the_future_does_not_spoil_later_ones),
        RIG_ORDERED(a_wrong_report_is_dropped_whole),
        RIG_ORDERED(reports_of_what_never_happened_change_nothing),
        RIG_BOTH(a_wrong_first_state_is_given_up_once_only_far_ones_come),
        RIG_BOTH(one_state_from_the_near_future_does_not_silence_the_room_for_good),
        RIG_DATAGRAM(a_spawn_that_may_be_in_a_missing_part_is_not_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
