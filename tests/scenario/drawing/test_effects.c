/* Effects start once and end once. */
#include "scenario/drawing/drawing.h"

enum { A = 1, B, C };

/* What a test's rule emits, and when. The player's spare count chooses between two versions. */
typedef struct cue {
    pred_entity entity;
    uint32_t type, key;
    uint32_t after[2]; /* Ticks after the start; 0 is never. */
} cue;

typedef struct score {
    pred_tick start;
    const cue *cues;
    uint32_t count;
    uint32_t refusals;
} score;

static score playing;

static void play_cues(pred_step *step, rig_side *side)
{
    const toy_tally *tally = pred_step_read(step, ME, TOY_TALLY);
    for (uint32_t i = 0; tally && i < playing.count; i++) {
        const cue *it = &playing.cues[i];
        uint32_t after = it->after[tally->spare];
        if (!after || pred_step_tick(step) != playing.start + after ||
            (it->entity && !pred_step_write(step, it->entity, TOY_BODY)))
            continue;
        const pred_effect effect = {
            .entity = it->entity, .type = it->type, .key = it->key, .value = side->client ? 1 : 2};
        playing.refusals += pred_step_emit(step, &effect) == PRED_ERROR_FULL;
    }
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_USE, it));)
        assert_ok(pred_step_emit(step, &(pred_effect){.entity = ME, .type = A, .command = it->id}));
}

static rig_client *settle_with_rule(test_rig *rig)
{
    playing = (score){0};
    rig->rule = play_cues;
    rig_set_round_trip(rig, 200 * MS);
    return rig_settle(rig);
}

/* Starts the cues from the client's tick. With `surprise`, the room plays the second version, which
 * the client learns of about 12 ticks on. */
static void begin(rig_client *client, const cue *cues, uint32_t count, bool surprise)
{
    test_rig *rig = client->side.rig;
    playing = (score){rig_clock(client).tick, cues, count, 0};
    rig_run_to_tick(rig, playing.start - 1);
    toy_tally tally = toy_room_tally(rig, ME);
    tally.spare = surprise;
    assert_ok(pred_room_set(rig->room, ME, TOY_TALLY, &tally));
}

static rig_client *perform(test_rig *rig, const cue *cues, uint32_t count, bool surprise)
{
    rig_client *client = settle_with_rule(rig);
    begin(client, cues, count, surprise);
    rig_run(rig, 2 * SECOND);
    return client;
}

static void an_effect_starts_at_once_and_is_confirmed_however_often_it_is_rerun(void **state)
{
    static const cue cues[] = {{ME, A, 0, {2}}};
    test_rig *rig = *state;
    rig->clients[0].config.flags = PRED_CLIENT_REBASE;
    rig_client *client = perform(rig, cues, 1, false);
    assert_story(client, A, "SC");
    const pred_event *started = rig_event(client, PRED_EVENT_EFFECT_STARTED, 0);
    assert_true(started->age_s == 0 && started->effect.value == 1 && started->entity == ME);
    assert_int_equal(started->tick, playing.start + 2);
    assert_true(rig_event(client, PRED_EVENT_EFFECT_CONFIRMED, 0)->effect.value == 2);
    assert_true(rig_stats(client).rebases > 100);
}

static void a_correction_cancels_keeps_and_starts_effects(void **state)
{
    static const cue cues[] = {{ME, A, 0, {3, 0}}, {ME, B, 0, {3, 3}}, {ME, C, 0, {0, 3}}};
    rig_client *client = perform(*state, cues, 3, true);
    assert_story(client, A, "SX");
    assert_story(client, B, "SC");
    assert_story(client, C, "SC");
    const pred_event *late = rig_event(client, PRED_EVENT_EFFECT_STARTED, 2);
    const pred_correction *correction = &rig_event(client, PRED_EVENT_CORRECTION, 0)->correction;
    assert_true(late->effect.type == C && late->effect.value == 1);
    assert_near(late->age_s, (correction->rerun_ticks - 3) / 60.0, 1e-5);
}

static void an_effect_that_shifts_by_six_ticks_is_the_same_one(void **state)
{
    static const cue cues[] = {{ME, A, 0, {2, 8}}, {ME, B, 0, {8, 2}}, {ME, C, 0, {2, 9}}};
    rig_client *client = perform(*state, cues, 3, true);
    assert_story(client, A, "SC");
    assert_story(client, B, "SC");
    assert_story(client, C, "SSXC");
}

static void an_effect_that_shifts_past_the_present_is_the_same_one(void **state)
{
    static const cue cues[] = {{ME, A, 0, {11, 17}}};
    assert_story(perform(*state, cues, 1, true), A, "SC");
}

static void effects_close_in_time_are_each_played(void **state)
{
    static const cue cues[] = {{ME, A, 1, {2, 0}}, {ME, A, 2, {0, 2}}, {ME, B, 0, {2, 2}},
                               {ME, B, 0, {4, 4}}, {ME, C, 0, {2, 2}}, {ME, C, 0, {2, 2}}};
    rig_client *client = perform(*state, cues, 6, true);
    assert_story(client, A, "SSCX");
    assert_story(client, B, "SSCC");
    assert_story(client, C, "SSCC");
}

static void an_effect_follows_its_command_however_far_that_moves(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig);
    client->up.hold_until_ns = rig->now_ns + 100 * MS + TICKS(14);
    toy_command(client, TOY_USE, 0);
    rig_run(rig, 2 * SECOND);
    assert_story(client, A, "SC");
    assert_between(rig_event(client, PRED_EVENT_EFFECT_CONFIRMED, 0)->tick -
                       rig_event(client, PRED_EVENT_EFFECT_STARTED, 0)->tick,
                   10, 15);
}

static void the_effect_of_a_refused_command_is_cancelled(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig);
    client->up.hold_until_ns = rig->now_ns + 100 * MS + TICKS(25);
    toy_command(client, TOY_USE, 0);
    rig_run(rig, 2 * SECOND);
    assert_story(client, A, "SX");
}

static void lost_and_doubled_reports_neither_lose_nor_repeat_effects(void **state)
{
    static const cue cues[] = {{ME, A, 0, {2}}, {ME, A, 0, {3}}, {STRANGER, B, 0, {2}}};
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig);
    spawn_mover(rig, STRANGER, 0, 0, 0);
    begin(client, cues, 3, false);
    client->down.drop_next = rig->delivery == PRED_DATAGRAM ? 12 : 0;
    client->down.double_every = rig->delivery == PRED_DATAGRAM ? 2 : 0;
    rig_run(rig, 2 * SECOND);
    assert_story(client, A, "SSCC");
    assert_story(client, B, "SC");
}

static void without_a_list_an_effect_before_a_misprediction_is_unverified(void **state)
{
    static const cue cues[] = {{ME, A, 0, {2}}, {ME, B, 0, {8}}, {ME, C, 0, {30}}};
    test_rig *rig = *state;
    list_no_effects(rig);
    rig_client *client = settle_with_rule(rig);
    begin(client, cues, 3, false);
    rig_run_to_tick(rig, playing.start + 7);
    toy_nudge(rig->room, ME, 1);
    rig_run(rig, 2 * SECOND);
    assert_story(client, A, "SC");
    assert_story(client, B, "SU");
    assert_story(client, C, "SC");
}

static void without_a_list_an_effect_that_a_rerun_drops_is_cancelled(void **state)
{
    static const cue cues[] = {{ME, A, 0, {3, 0}}, {ME, B, 0, {3, 3}}};
    test_rig *rig = *state;
    list_no_effects(rig);
    rig_client *client = perform(rig, cues, 2, true);
    assert_story(client, A, "SX");
    assert_story(client, B, "SC");
}

static void the_effects_of_others_play_on_the_interpolated_timeline(void **state)
{
    static const cue cues[] = {{STRANGER, A, 0, {20}}};
    test_rig *rig = *state;
    rig->clients[0].config.min_interpolation_s = 0.15F;
    rig_client *client = settle_with_rule(rig);
    spawn_mover(rig, STRANGER, 0, 0, 0);
    begin(client, cues, 1, false);
    await_event(client, PRED_EVENT_EFFECT_STARTED);
    double late = rig_clock(client).interpolated_at - (double)(playing.start + 20);
    assert_between(late, 0, 1.05);
    assert_near(rig_event(client, PRED_EVENT_EFFECT_STARTED, 0)->age_s, late / 60, 1e-5);
    assert_story(client, A, "SC");
}

static void an_effect_of_the_player_that_only_the_room_had_plays_with_its_age(void **state)
{
    static const cue cues[] = {{ME, A, 0, {0, 1}}};
    test_rig *rig = *state;
    rig->config.send_rate_hz = 10;
    rig_client *client = settle_with_rule(rig);
    rig_frames(client, (uint32_t)(8 - rig_clock(client).tick % 6));
    begin(client, cues, 1, true);
    rig_run(rig, SECOND);
    assert_story(client, A, "SC");
    const pred_event *started = rig_event(client, PRED_EVENT_EFFECT_STARTED, 0);
    assert_true(started->effect.value == 2);
    assert_between(started->age_s, 0.2, 0.35);
}

static void an_effect_of_no_entity_is_predicted_too(void **state)
{
    static const cue cues[] = {{0, A, 0, {3, 3}}, {0, B, 0, {3, 0}}};
    rig_client *client = perform(*state, cues, 2, true);
    assert_story(client, A, "SC");
    assert_story(client, B, "SX");
}

static void a_full_effect_queue_refuses_more_and_the_correction_still_happens(void **state)
{
    static const cue cues[] = {{ME, A, 0, {3, 3}},
                               {ME, B, 0, {3, 3}},
                               {ME, C, 1, {3, 3}},
                               {ME, C, 2, {3, 3}},
                               {ME, C, 3, {3, 3}}};
    test_rig *rig = *state;
    rig->clients[0].config.max_effects = 2;
    rig_client *client = perform(rig, cues, 5, true);
    assert_true(playing.refusals >= 3);
    assert_true(rig_stats(client).effects_dropped >= 3);
    assert_story(client, A, "SC");
    assert_story(client, B, "SC");
    assert_story(client, C, "SCSC");
    assert_int_equal(toy_client_tally(client, ME).spare, 1);
}

static void an_effect_ends_unverified_with_the_session(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_with_rule(rig);
    toy_command(client, TOY_USE, 0);
    await_event(client, PRED_EVENT_EFFECT_STARTED);
    rig_join(client);
    rig_run(rig, SECOND);
    assert_story(client, A, "SU");
}

int test_effects(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(an_effect_starts_at_once_and_is_confirmed_however_often_it_is_rerun),
        RIG_BOTH(a_correction_cancels_keeps_and_starts_effects),
        RIG_BOTH(an_effect_that_shifts_by_six_ticks_is_the_same_one),
        RIG_BOTH(an_effect_that_shifts_past_the_present_is_the_same_one),
        RIG_BOTH(effects_close_in_time_are_each_played),
        RIG_BOTH(an_effect_follows_its_command_however_far_that_moves),
        RIG_BOTH(the_effect_of_a_refused_command_is_cancelled),
        RIG_BOTH(lost_and_doubled_reports_neither_lose_nor_repeat_effects),
        RIG_BOTH(without_a_list_an_effect_before_a_misprediction_is_unverified),
        RIG_BOTH(without_a_list_an_effect_that_a_rerun_drops_is_cancelled),
        RIG_BOTH(the_effects_of_others_play_on_the_interpolated_timeline),
        RIG_BOTH(an_effect_of_the_player_that_only_the_room_had_plays_with_its_age),
        RIG_BOTH(an_effect_of_no_entity_is_predicted_too),
        RIG_BOTH(a_full_effect_queue_refuses_more_and_the_correction_still_happens),
        RIG_BOTH(an_effect_ends_unverified_with_the_session),
    };
    return cmocka_run_group_tests_name("effects", tests, NULL, NULL);
}
