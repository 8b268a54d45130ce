/* Recording, judging, restoring and re-running. */
#include "scenario/core/core.h"

enum { CRATE = 50, DOOR = 60 };

static toy_number *cache_of(pred_step *step, pred_entity entity)
{
    return pred_step_write(step, entity, TOY_CACHE);
}

static void every_step_is_recorded_and_agreement_steps_nothing(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    keep_diary(rig);
    toy_hold(client, (toy_input){.x = 1});
    rig_run(rig, SECOND);
    pred_clock clock = rig_clock(client);
    assert_true(clock.tick > clock.judged_tick + 5);
    uint32_t walked = toy_client_tally(client, 1).walked;
    for (pred_tick tick = clock.tick; tick >= clock.judged_tick; tick--) {
        const toy_tally *tally = pred_client_recorded(client->handle, tick, 1, TOY_TALLY);
        assert_int_equal(tally->walked, walked--);
    }
    assert_null(pred_client_recorded(client->handle, clock.tick + 1, 1, TOY_TALLY));
    assert_null(pred_client_recorded(client->handle, clock.tick, 1, TOY_HEALTH));
    assert_int_equal(diary.client.reruns, 0);
    assert_int_equal(rig_stats(client).suppressed, 60);
}

static void hash_tick_and_input(pred_step *step, rig_side *side)
{
    (void)side;
    toy_tally *tally = pred_step_write(step, 1, TOY_TALLY);
    const toy_input *input = pred_step_input(step, 1);
    uint64_t seed = pred_step_tick(step) + (uint64_t)(input->x * 64) * 1000 + input->jump;
    if (tally)
        tally->spare = tally->spare * 31 + test_random(&seed);
}

static void mash(rig_client *client)
{
    toy_hold(client,
             (toy_input){.x = (float)(client->frames % 63) / 64, .jump = client->frames % 5 == 0});
}

static void one_change_on_the_room_is_exactly_one_correction(void **state)
{
    test_rig *rig = *state;
    rig->rule = hash_tick_and_input;
    rig_client *client = rig_settle(rig);
    client->before_frame = mash;
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_stats(client).corrections, 0);
    toy_tally tally = toy_room_tally(rig, 1);
    tally.spare++;
    set_tally(rig, tally);
    pred_tick tick = pred_room_tick(rig->room) + 1;
    rig_run(rig, 2 * SECOND);
    const pred_correction *correction = only_correction(client);
    assert_int_equal(correction->tick, tick);
    assert_int_equal(correction->entity, 1);
    assert_int_equal(correction->trait, TOY_TALLY);
    assert_string_equal(rig->game.traits[TOY_TALLY].layout.fields[correction->field].name, "spare");
    assert_int_equal(rig_stats(client).rerun_ticks, correction->rerun_ticks);
}

static void inputs_and_commands_are_kept_for_a_rerun_of_three_seconds(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_lead_s = 2;
    rig_set_round_trip(rig, 3 * SECOND);
    rig_client *client = rig_start(rig);
    client->before_frame = mash;
    rig_run(rig, 10 * SECOND);
    rig_forget(rig);
    toy_nudge(rig->room, 1, 1);
    toy_command(client, TOY_DASH, 0);
    rig_frames(client, 2);
    for (int frame = 0; frame < 240; frame++) {
        rig_frames(client, 1);
        assert_int_equal(toy_client_tally(client, 1).charges, TOY_STOCK - 1);
    }
    /* No record is that old, so every state is re-run. */
    pred_stats stats = rig_stats(client);
    assert_in_range(stats.rerun_ticks / (stats.rebases + stats.corrections), 175, 192);
    assert_int_equal(stats.snaps, 0);
    client->before_frame = NULL;
    toy_hold(client, (toy_input){0});
    rig_run(rig, SECOND);
    assert_converges(client);
}

static bool keep_crate_unknown(letter *sent, void *user)
{
    (void)user;
    sent->state.omitted = PRED_OMITTED_UNKNOWN;
    sent->state.role_count = 1;
    for (uint32_t i = 0; i < sent->state.column_count; i++)
        ((pred_column *)sent->state.columns)[i].count = sent->state.columns[i].count > 0;
    return true;
}

static void spawn_rolling_crate(test_rig *rig)
{
    assert_ok(pred_room_spawn(rig->room, &(pred_role){CRATE, 0, PRED_ROLE_PREDICTED}));
    assert_ok(pred_room_set(rig->room, CRATE, TOY_BODY, &(toy_body){.velocity.x = 2}));
}

static void an_entity_that_joins_the_set_is_no_misprediction(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    spawn_rolling_crate(rig);
    rig_run(rig, SECOND);
    assert_true(pred_client_is_predicted(client->handle, CRATE));
    assert_true(toy_client_body(client, CRATE).position.x > toy_room_body(rig, CRATE).position.x);
    assert_int_equal(rig_stats(client).corrections, 0);
    assert_int_equal(rig_stats(client).predicted_entities, 2);
}

static void a_predicted_entity_that_a_state_omits_keeps_its_record(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    spawn_rolling_crate(rig);
    rig_run(rig, SECOND);
    client->down.edit = keep_crate_unknown;
    rig_run(rig, SECOND);
    toy_nudge(rig->room, 1, 1);
    rig_run(rig, SECOND);
    assert_int_equal(only_correction(client)->entity, 1);
    client->down.edit = NULL;
    rig_run(rig, SECOND);
    only_correction(client);
}

static void a_difference_within_tolerance_is_rebased_once_and_quietly(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    toy_nudge(rig->room, 1, 0.04F);
    rig_run(rig, 500 * MS);
    assert_near(toy_client_body(client, 1).position.x, 0, 0);
    rig_run(rig, 150 * MS);
    assert_near(toy_client_body(client, 1).position.x, 0.04F, 0);
    assert_converges(client);
    assert_int_equal(rig_stats(client).rebases, 1);
    assert_int_equal(client->event_count, 0);
}

/* What the hooks heard, one letter each. */
static char heard[64];
static pred_entity settled[4];
static uint32_t host_ticks;

static void hear(char letter_heard)
{
    size_t length = strlen(heard);
    if (length < sizeof heard - 1 && (!length || heard[length - 1] != letter_heard))
        heard[length] = letter_heard;
}

static void count_ticks(pred_step *step, rig_side *side)
{
    if (cache_of(step, 1))
        cache_of(step, 1)->value = (float)pred_step_tick(step);
    if (side->client)
        host_ticks = (uint32_t)pred_step_tick(step);
    if (pred_step_is_rerun(step))
        hear('t');
}

static void save_ticks(void *bytes, void *user)
{
    (void)user;
    memcpy(bytes, &host_ticks, sizeof host_ticks);
}

static void load_ticks(const void *bytes, void *user)
{
    (void)user;
    memcpy(&host_ticks, bytes, sizeof host_ticks);
    hear('l');
}

static void hear_rerun(bool begins, pred_tick from, pred_tick to, void *user)
{
    (void)user;
    assert_true(from <= to);
    hear(begins ? '(' : ')');
}

static void hear_presence(pred_entity entity, pred_presence change, void **pointer, void *user)
{
    (void)entity, (void)change, (void)pointer, (void)user;
    hear('p');
}

static void hear_settle(pred_step *step, const pred_entity *moved, uint32_t count, void *user)
{
    hear('s');
    memset(settled, 0, sizeof settled);
    memcpy(settled, moved, count * sizeof *moved);
    if (((rig_side *)user)->rig->now_ns < 3 * SECOND)
        return;
    assert_int_equal(host_ticks, pred_step_tick(step));
    assert_near(cache_of(step, 1)->value, pred_step_tick(step), 0);
    assert_near(((const toy_body *)pred_step_read(step, 1, TOY_BODY))->position.x, 1, 0);
}

static void a_correction_restores_in_order_and_settles_bases_before_riders(void **state)
{
    test_rig *rig = *state;
    rig->rule = count_ticks;
    rig->clients[0].config.host_state_size = sizeof host_ticks;
    rig->clients[0].config.hooks = (pred_client_hooks){.presence = hear_presence,
                                                       .settle = hear_settle,
                                                       .save = save_ticks,
                                                       .load = load_ticks,
                                                       .rerun = hear_rerun};
    rig_client *client = rig_settle(rig);
    for (pred_entity entity = CRATE; entity < CRATE + 4; entity++)
        toy_spawn(rig->room, (pred_role){entity, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 0});
    rig_run(rig, SECOND);
    memset(heard, 0, sizeof heard);

    /* The player rides one crate, which rides the next. One stays put and one goes. */
    assert_ok(pred_room_set(rig->room, 1, TOY_BODY, &(toy_body){.position.x = 1, .base = CRATE}));
    assert_ok(
        pred_room_set(rig->room, CRATE, TOY_BODY, &(toy_body){.position.x = 1, .base = CRATE + 1}));
    toy_nudge(rig->room, CRATE + 1, 1);
    assert_ok(pred_room_despawn(rig->room, CRATE + 3));
    assert_converges(client);
    assert_string_equal(heard, "(lpst)");
    assert_memory_equal(settled, ((pred_entity[4]){CRATE + 1, CRATE, 1}), sizeof settled);
}

/* A solver that starts from its last impulse, as one with warm starting does. */
static void solve(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *body = pred_step_write(step, 1, TOY_BODY);
    if (!body)
        return;
    toy_number *impulse = cache_of(step, 1);
    impulse->value = 0.9F * impulse->value + 0.01F * body->velocity.x;
    body->position.y += impulse->value;
}

static void a_solvers_cache_rewinds_so_that_the_path_is_bit_identical(void **state)
{
    test_rig *rig = *state;
    rig->rule = solve;
    rig_client *client = rig_settle(rig);
    client->before_frame = mash;
    rig_run(rig, SECOND);
    toy_tally tally = toy_room_tally(rig, 1);
    tally.coins = 3;
    set_tally(rig, tally);
    for (int frame = 0; frame < 120; frame++) {
        rig_frames(client, 1);
        toy_body body = toy_room_body(rig, 1);
        assert_memory_equal(
            pred_client_recorded(client->handle, pred_room_tick(rig->room), 1, TOY_BODY), &body,
            sizeof body);
    }
    assert_int_equal(only_correction(client)->trait, TOY_TALLY);
}

static void bump_every_tick(test_rig *rig)
{
    toy_nudge(rig->room, 1, 1);
}

static void an_update_reruns_once_from_the_newest_state_and_keeps_no_backlog(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].frame_hz = 10;
    rig_client *client = rig_settle(rig);
    rig->after_tick = bump_every_tick;
    rig_run(rig, SECOND);
    rig_forget(rig);
    for (uint32_t frame = 1; frame <= 600; frame++) {
        rig_frames(client, 1);
        assert_int_equal(rig_stats(client).corrections, frame);
        assert_int_equal(rig_clock(client).judged_tick, rig_clock(client).state_tick);
    }
    assert_in_range(rig_stats(client).rerun_ticks, 600, 600 * 14);
}

static float read_at[DIARY_TICKS];

static void read_crate(pred_step *step, rig_side *side)
{
    const toy_body *crate = pred_step_read(step, CRATE, TOY_BODY);
    if (!side->client || !crate)
        return;
    assert_null(pred_step_write(step, CRATE, TOY_BODY));
    assert_int_equal(pred_step_rows(step, TOY_BODY).count, 1);
    assert_int_equal(pred_step_rows(step, TOY_HEALTH).count, 0);
    assert_near(((const toy_number *)pred_step_read(step, 1, TOY_HEALTH))->value, 100, 0);
    read_at[pred_step_tick(step) % DIARY_TICKS] = crate->position.x;
}

static bool stamp_crate(letter *sent, void *user)
{
    toy_body *crate = letter_trait(sent, CRATE, TOY_BODY);
    if (crate)
        crate->position.x = (float)sent->state.tick;
    /* Leaves the newer states incomplete, so that a re-run starts before them. */
    if (sent->state.tick > *(pred_tick *)user) {
        sent->state.omitted = PRED_OMITTED_UNKNOWN;
        sent->state.part = 1;
        sent->state.part_count = 2;
    }
    return true;
}

static void systems_read_what_is_not_predicted_as_newest_or_at_their_tick(void **state)
{
    for (int at_tick = 0; at_tick < 2; at_tick++) {
        test_rig *rig = rig_renew(state);
        rig->rule = read_crate;
        rig->clients[0].config.flags = at_tick ? PRED_CLIENT_STREAMED_AT_TICK : 0;
        rig_client *client = rig_settle(rig);
        pred_tick wrong = 140;
        client->down.edit = stamp_crate;
        client->down.user = &wrong;
        toy_spawn(rig->room, (pred_role){.entity = CRATE}, (pred_vec3){0, 0, 0});
        rig_run_to_tick(rig, wrong - 1);
        toy_nudge(rig->room, 1, 1);
        client->down.hold_until_ns = TICKS((double)wrong + 6.5);
        while (!rig_stats(client).corrections)
            rig_frames(client, 1);
        pred_clock clock = rig_clock(client);
        assert_true(clock.state_tick >= wrong + 3);
        for (pred_tick tick = wrong + 1; tick <= clock.tick; tick++)
            assert_near(read_at[tick], at_tick && tick < clock.state_tick ? tick : clock.state_tick,
                        0);
    }
}

static void stop_at_door(pred_step *step, rig_side *side)
{
    (void)side;
    toy_body *body = pred_step_write(step, 1, TOY_BODY);
    const toy_body *door = pred_step_read(step, DOOR, TOY_BODY);
    const toy_number *shut = pred_step_read(step, DOOR, TOY_HEALTH);
    if (body && shut && shut->value > 0 && body->position.x > door->position.x &&
        body->position.x < door->position.x + 0.2F)
        body->position.x = door->position.x;
}

static void a_door_that_shuts_unheard_is_one_correction_and_a_slide_back(void **state)
{
    test_rig *rig = *state;
    rig->rule = stop_at_door;
    rig_set_round_trip(rig, TICKS(14));
    rig_client *client = rig_settle(rig);
    toy_spawn(rig->room, (pred_role){.entity = DOOR}, (pred_vec3){5, 0, 10});
    assert_ok(pred_room_set(rig->room, DOOR, TOY_HEALTH, &(toy_number){0}));
    toy_hold(client, (toy_input){.x = 1});
    while (toy_room_body(rig, 1).position.x < 4.85F)
        rig_run(rig, MS);
    assert_ok(pred_room_set(rig->room, DOOR, TOY_HEALTH, &(toy_number){1}));
    toy_body drawn = {0};
    float furthest = 0;
    for (int frame = 0; frame < 60; frame++) {
        float before = drawn.position.x;
        rig_frames(client, 1);
        assert_ok(pred_client_drawn(client->handle, 1, TOY_BODY, &drawn));
        furthest = fmaxf(furthest, drawn.position.x);
        assert_true(drawn.position.x > before - 0.4F);
    }
    assert_true(furthest > 6);
    assert_near(drawn.position.x, 5, 1e-4);
    assert_int_equal(only_correction(client)->cause, PRED_CAUSE_CONTACT);
}

static void state_deeper_than_the_rerun_limit_snaps_and_prediction_resumes(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_rerun_s = 0.05F;
    rig_client *client = rig_settle(rig);
    toy_nudge(rig->room, 1, 1);
    assert_converges(client);
    assert_int_equal(rig_stats(client).snaps, 1);
    assert_int_equal(rig_count(client, PRED_EVENT_SNAP), 1);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
    assert_healthy(client);
}

static void state_older_than_the_history_snaps_and_prediction_resumes(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.history_s = 0.3F;
    rig_client *client = rig_settle(rig);
    toy_nudge(rig->room, 1, 1);
    rig_run_to_tick(rig, 122);
    client->down.hold_until_ns = rig->now_ns + 500 * MS;
    client->down.drop_until_ns = rig->now_ns + 600 * MS;
    rig_run(rig, 550 * MS);
    assert_int_equal(rig_stats(client).snaps, 1);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
    assert_near(toy_client_body(client, 1).position.x, 1, 0);
    rig_run(rig, 2 * SECOND);
    assert_healthy(client);
}

static void rebase_mode_reruns_on_every_state(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.flags = PRED_CLIENT_REBASE;
    rig_client *client = rig_settle(rig);
    toy_nudge(rig->room, 1, 0.01F);
    rig_run(rig, 100 * MS);
    assert_near(toy_client_body(client, 1).position.x, 0.01F, 0);
    assert_int_equal(rig_stats(client).rebases, 6);
    assert_int_equal(rig_stats(client).corrections, 0);
}

static int64_t profiled_ns, rerun_cost_ns;

static int64_t profile(void *user)
{
    (void)user;
    return profiled_ns += rerun_cost_ns;
}

static void correct_at_cost(rig_client *client, float error_m, int64_t cost_ns)
{
    rerun_cost_ns = cost_ns;
    toy_nudge(client->side.rig->room, 1, error_m);
    rig_run(client->side.rig, 200 * MS);
}

static void stats_give_the_size_and_time_of_corrections_and_warn_of_slow_ones(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.hooks.profile_ns = profile;
    rerun_cost_ns = 0;
    rig_client *client = rig_settle(rig);
    correct_at_cost(client, 3, 4 * MS);
    assert_int_equal(rig_count(client, PRED_EVENT_WARNING), 0);
    correct_at_cost(client, 2, 5 * MS);
    correct_at_cost(client, 2, 6 * MS);
    correct_at_cost(client, 1, MS);
    pred_stats stats = rig_stats(client);
    assert_int_equal(stats.mispredictions, 4);
    assert_int_equal(stats.causes[PRED_CAUSE_UNEXPLAINED], 4);
    assert_near(stats.error_last_m, 1, 0);
    assert_near(stats.error_max_m, 3, 0);
    assert_near(stats.error_sum_m, 8, 0);
    assert_int_equal(stats.rerun_entity_ticks, stats.rerun_ticks);
    assert_int_equal(stats.rerun_last_ns, MS);
    assert_int_equal(stats.rerun_slowest_ns, 6 * MS);
    assert_int_equal(rig_count(client, PRED_EVENT_WARNING), 1);
    const pred_event *warning = rig_event(client, PRED_EVENT_WARNING, 0);
    assert_int_equal(warning->detail, PRED_WARNING_SLOW_RERUN);
    assert_contains(warning->text, "1 entities");
    assert_contains(warning->text, " ticks");
    rig_run(rig, 2 * SECOND);
    assert_int_equal(rig_stats(client).rerun_slowest_ns, 0);
}

static void a_links_bytes_and_drops_add_up_in_the_stats(void **state)
{
    test_rig *rig = *state;
    rig_client *client = rig_settle(rig);
    const pred_traffic traffic = {3, 5, {[PRED_DROP_UNSENT] = 7}};
    for (int i = 0; i < 2; i++) {
        assert_ok(pred_client_count_traffic(client->handle, &traffic));
        assert_ok(pred_room_count_traffic(rig->room, &traffic));
    }
    const pred_traffic sums[] = {{6, 10, {[PRED_DROP_UNSENT] = 14}},
                                 rig_stats(client).traffic,
                                 rig_room_stats(rig, 0).traffic};
    assert_memory_equal(&sums[0], &sums[1], sizeof traffic);
    assert_memory_equal(&sums[0], &sums[2], sizeof traffic);
}

int test_corrections(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(every_step_is_recorded_and_agreement_steps_nothing),
        RIG_BOTH(one_change_on_the_room_is_exactly_one_correction),
        RIG_BOTH(inputs_and_commands_are_kept_for_a_rerun_of_three_seconds),
        RIG_ORDERED(an_entity_that_joins_the_set_is_no_misprediction),
        RIG_ORDERED(a_predicted_entity_that_a_state_omits_keeps_its_record),
        RIG_BOTH(a_difference_within_tolerance_is_rebased_once_and_quietly),
        RIG_ORDERED(a_correction_restores_in_order_and_settles_bases_before_riders),
        RIG_BOTH(a_solvers_cache_rewinds_so_that_the_path_is_bit_identical),
        RIG_BOTH(an_update_reruns_once_from_the_newest_state_and_keeps_no_backlog),
        RIG_ORDERED(systems_read_what_is_not_predicted_as_newest_or_at_their_tick),
        RIG_BOTH(a_door_that_shuts_unheard_is_one_correction_and_a_slide_back),
        RIG_BOTH(state_deeper_than_the_rerun_limit_snaps_and_prediction_resumes),
        RIG_DATAGRAM(state_older_than_the_history_snaps_and_prediction_resumes),
        RIG_ORDERED(rebase_mode_reruns_on_every_state),
        RIG_ORDERED(stats_give_the_size_and_time_of_corrections_and_warn_of_slow_ones),
        RIG_ORDERED(a_links_bytes_and_drops_add_up_in_the_stats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
