/* Chance, and judging an instant hit by what the player saw. */
#include "scenario/drawing/drawing.h"

enum { MOST_SHOTS = 256 };

/* A moment whose ticks are how far before the command's own they are, rounded to a sent one. */
typedef struct claim {
    pred_tick from, to;
    float fraction, lead;
    pred_tick understated; /* How much older a state than it has the client acknowledges. */
} claim;

/* By command id: where the target was drawn, and the furthest from that each side rewound it. */
typedef struct shot_log {
    pred_entity target;
    float drawn[MOST_SHOTS], miss[2][MOST_SHOTS];
    pred_result result;
    uint32_t judged, rejudged;
    claim claim;
} shot_log;

static shot_log shots;

/* The stranger zigzags, and the platform carries whatever stands on it. */
static void judge_shots(pred_step *step, rig_side *side)
{
    toy_body *stranger = pred_step_write(step, STRANGER, TOY_BODY);
    if (stranger && pred_step_random(step, STRANGER, 0) % 10 == 0)
        stranger->velocity.x = -stranger->velocity.x;
    const toy_body *base = stranger ? pred_step_read(step, stranger->base, TOY_BODY) : NULL;
    if (base)
        stranger->position.x += base->velocity.x * pred_step_delta(step);
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_AIM, it));) {
        toy_body body = {.base = 0};
        shots.result = pred_step_rewind(step, it, shots.target, TOY_BODY, &body);
        float *miss = &shots.miss[side->client != NULL][it->id];
        *miss = fmaxf(*miss, fabsf(body.position.x - shots.drawn[it->id]));
        shots.judged += !side->client;
        shots.rejudged += pred_step_is_rerun(step);
    }
}

static rig_client *take_aim(test_rig *rig)
{
    shots = (shot_log){.target = STRANGER};
    rig->rule = judge_shots;
    rig->config.send_rate_hz = 30;
    rig_set_round_trip(rig, 130 * MS);
    rig->clients[0].frame_hz = 144;
    rig->clients[0].up.jitter_ns = rig->clients[0].down.jitter_ns = 20 * MS;
    rig_client *client = rig_start(rig);
    spawn_mover(rig, STRANGER, 0, 0, 6);
    spawn_mover(rig, PLATFORM, PRED_ROLE_PREDICTED, 0, 3);
    rig_run(rig, 3 * SECOND);
    rig_forget(rig);
    return client;
}

static void shoot(rig_client *client)
{
    float drawn = is_drawn(client, shots.target) ? drawn_x(client, shots.target) : 0;
    shots.drawn[toy_command(client, TOY_AIM, 0)] = drawn;
    rig_frames(client, 11);
}

static void assert_all_within(rig_client *client, uint32_t count, double room_m, double client_m)
{
    rig_run(client->side.rig, SECOND);
    assert_int_equal(shots.judged, count);
    for (uint32_t id = 1; id <= count; id++) {
        assert_between(shots.miss[0][id], 0, room_m);
        assert_between(shots.miss[1][id], 0, client_m);
    }
}

static void both_sides_rewind_a_target_to_where_it_was_drawn(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.flags = PRED_CLIENT_REBASE;
    rig->clients[0].down.drop_every = rig->delivery == PRED_DATAGRAM ? 7 : 0;
    rig_client *client = take_aim(rig);
    for (uint32_t i = 0; i < 200; i++)
        shoot(client);
    assert_all_within(client, 200, 0.002, 0.002);
    assert_true(shots.rejudged > 200);
}

static void a_rider_is_rewound_to_where_it_was_drawn_as_it_steps_on_and_off(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.input_delay_s = 0.03F;
    rig_client *client = take_aim(rig);
    for (uint32_t i = 0; i < 100; i++) {
        toy_body body = toy_room_body(rig, STRANGER);
        body.base = i % 13 < 7 && i % 29 ? PLATFORM : 0;
        set_body(rig, STRANGER, body);
        shoot(client);
    }
    assert_all_within(client, 100, 0.003, 0.003);
}

static bool hide_the_platform(pred_room *room, pred_player player, pred_entity entity, void *user)
{
    (void)room, (void)player, (void)user;
    return entity != PLATFORM;
}

static void a_rider_is_not_moved_by_a_base_that_the_shooter_cannot_see(void **state)
{
    test_rig *rig = *state;
    rig->config.hooks.relevant = hide_the_platform;
    rig_client *client = take_aim(rig);
    set_body(rig, STRANGER, (toy_body){.rotation.w = 1, .base = PLATFORM});
    rig_run(rig, SECOND);
    shoot(client);
    assert_all_within(client, 1, 0.002, 0.002);
}

static void shoot_at_a_relayed_player(test_rig *rig, uint32_t flags)
{
    rig->client_count = 2;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    rig->clients[0].config.flags = flags;
    rig_client *client = take_aim(rig);
    shots.target = 2;
    toy_hold(&rig->clients[1], (toy_input){.x = 1});
    rig_run(rig, SECOND);
    for (uint32_t i = 0; i < 20; i++)
        shoot(client);
    /* A re-run that starts after the tick that was drawn has no record of it. */
    assert_all_within(client, 20, 0.002, 0.11);
}

static void a_player_that_is_predicted_from_relayed_input_is_rewound_as_drawn(void **state)
{
    shoot_at_a_relayed_player(*state, 0);
}

static void a_shooter_that_ignores_relays_is_judged_on_its_interpolated_timeline(void **state)
{
    shoot_at_a_relayed_player(*state, PRED_CLIENT_IGNORE_RELAYS);
}

static void a_shot_at_a_starved_timeline_is_judged_as_drawn(void **state)
{
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    set_body(rig, STRANGER, (toy_body){.velocity.x = 6, .rotation.w = 1, .base = PLATFORM});
    rig_run(rig, SECOND);
    client->down.hold_until_ns = rig->now_ns + 250 * MS;
    for (uint32_t i = 0; i < 8; i++)
        shoot(client);
    assert_all_within(client, 8, 0.003, 0.003);
    assert_true(rig_stats(client).starved_frames > 20);
}

static void a_target_is_not_rewound_into_the_middle_of_a_teleport(void **state)
{
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    for (uint32_t i = 0; i < 40; i++) {
        if (i % 3 == 0) {
            toy_nudge(rig->room, STRANGER, 5);
            assert_ok(pred_room_mark(rig->room, STRANGER, TOY_BODY, PRED_MARK_TELEPORT));
        }
        shoot(client);
    }
    assert_all_within(client, 40, 0.002, 0.002);
}

static void a_target_that_has_since_gone_is_still_there_as_it_was_drawn(void **state)
{
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    assert_ok(pred_room_despawn(rig->room, STRANGER));
    shoot(client);
    assert_all_within(client, 1, 0.002, 0.002);
    assert_ok(shots.result);
    shoot(client);
    assert_int_equal(shots.result, PRED_ERROR_NOT_FOUND);
    shots.result = PRED_OK;
    rig_run(rig, SECOND);
    assert_int_equal(shots.result, PRED_ERROR_NOT_FOUND);
}

static void what_the_shooter_predicts_is_not_rewound(void **state)
{
    rig_client *client = take_aim(*state);
    shots.target = PLATFORM;
    shoot(client);
    assert_all_within(client, 1, 3 * 2.1 / 60, 3 * 2.1 / 60);
    assert_true(shots.miss[0][1] == shots.miss[1][1]);
}

static bool claim_another_moment(letter *sent, void *user)
{
    (void)user;
    pred_actions *actions = &sent->actions;
    if (!actions->command_count)
        return true;
    pred_command *commands =
        letter_keep(sent, actions->commands, actions->command_count * sizeof *commands);
    for (pred_command *it = commands; it < commands + actions->command_count; it++) {
        pred_tick sent_tick = it->tick - it->tick % 2;
        it->seen = (pred_moment){sent_tick - shots.claim.from, sent_tick - shots.claim.to,
                                 shots.claim.fraction, .lead = shots.claim.lead};
    }
    actions->state_tick -= shots.claim.understated;
    actions->commands = commands;
    return true;
}

static const pred_verdict *verdict_on(rig_client *client, claim claimed)
{
    shots.claim = claimed;
    client->up.edit = claim_another_moment;
    client->event_count = 0;
    shoot(client);
    await_event(client, PRED_EVENT_VERDICT);
    return &rig_event(client, PRED_EVENT_VERDICT, 0)->verdict;
}

static void a_shot_that_claims_an_impossible_moment_is_refused(void **state)
{
    const claim claims[] = {
        {50, 48, 0.5F, 0, 0},   /* Further back than this connection draws, */
        {100, 14, 0.99F, 0, 0}, /* from a state that is not kept, */
        {1, 0, 0.5F, 0, 0},     /* to one that the room had not made, */
        {14, 16, 0.5F, 0, 0},   /* backward, */
        {16, 14, -1, 0, 0},     /* and with fractions that no timeline has. */
        {16, 14, 1000, 0, 0},   {16, 14, NAN, 0, 0}, {16, 14, INFINITY, 0, 0},
    };
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    for (uint32_t i = 0; i < PRED_COUNT(claims); i++) {
        toy_nudge(rig->room, ME, 1);
        const pred_verdict *verdict = verdict_on(client, claims[i]);
        assert_int_equal(verdict->outcome, PRED_REFUSED);
        assert_int_equal(verdict->reason, PRED_REASON_MOMENT);
    }
    assert_int_equal(shots.judged, 0);
    assert_true(toy_client_body(client, ME).position.x == (float)PRED_COUNT(claims));
    assert_int_not_equal(verdict_on(client, (claim){16, 14, 0.5F, 0, 0})->outcome, PRED_REFUSED);
}

static void a_claimed_lead_moves_a_rider_no_further_than_its_base_has_come(void **state)
{
    const float leads[] = {1e30F, INFINITY, NAN, -1e30F};
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    set_body(rig, STRANGER, (toy_body){.rotation.w = 1, .base = PLATFORM});
    rig_run(rig, SECOND);
    for (uint32_t i = 0; i < PRED_COUNT(leads); i++)
        verdict_on(client, (claim){16, 14, 0.5F, leads[i], 0});
    assert_all_within(client, PRED_COUNT(leads), 3 * 16.0 / 60, 0.01);
}

static void roll_dice(pred_step *step, rig_side *side)
{
    (void)side;
    toy_tally *tally = pred_step_write(step, ME, TOY_TALLY);
    if (!tally)
        return;
    uint32_t roll = pred_step_random(step, ME, 0);
    assert_int_equal(pred_step_random(step, ME, 0), roll);
    assert_int_not_equal(pred_step_random(step, ME, 1), roll);
    assert_int_not_equal(pred_step_random(step, CRATE, 0), roll);
    assert_int_not_equal(tally->spare, roll);
    tally->spare = roll;
}

static void chance_depends_on_seed_tick_entity_and_draw_and_is_equal_on_both_sides(void **state)
{
    test_rig *rigs[2] = {*state};
    rigs[1] = rig_create(&rigs[0]->game, rigs[0]->delivery);
    rigs[1]->config.hooks = rigs[0]->config.hooks;
    for (uint32_t i = 0; i < 2; i++) {
        rigs[i]->rule = roll_dice;
        rigs[i]->config.seed = 7 + i;
        rig_client *client = rig_settle(rigs[i]);
        toy_nudge(rigs[i]->room, ME, 1);
        rig_run(rigs[i], SECOND);
        assert_int_equal(rig_stats(client).corrections, 1);
    }
    assert_int_not_equal(toy_room_tally(rigs[0], ME).spare, toy_room_tally(rigs[1], ME).spare);
    rig_destroy(rigs[1]);
}

static void a_shooter_cannot_take_back_what_it_has_acknowledged(void **state)
{
    const claim claims[] = {
        {56, 54, 0, 0, 44},    /* Long ago, with an acknowledgement to match, */
        {56, 14, 0.9F, 0, 44}, /* lately, but blended from long ago, */
        {22, 14, 0.9F, 0, 0},  /* and across a few states that it had. */
    };
    rig_client *client = take_aim(*state);
    for (uint32_t i = 0; i < PRED_COUNT(claims); i++, rig_run(*state, SECOND))
        assert_int_equal(verdict_on(client, claims[i])->reason, PRED_REASON_MOMENT);
    assert_int_equal(shots.judged, 0);
}

static void an_honest_shot_across_lost_states_is_judged_as_drawn(void **state)
{
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    for (uint32_t i = 0; i < 40; i++) {
        client->down.drop_next = i % 4 == 0 ? 2 + i / 8 : client->down.drop_next;
        shoot(client);
    }
    assert_all_within(client, 40, 0.003, 0.003);
}

static void honest_shots_are_judged_as_drawn_at_the_lowest_send_rates(void **state)
{
    for (uint32_t rate_hz = 1; rate_hz <= 3; rate_hz++) {
        test_rig *rig = rig_renew(state);
        shots = (shot_log){.target = STRANGER};
        rig->rule = judge_shots;
        rig->config.send_rate_hz = rate_hz;
        rig->clients[0].frame_hz = 144;
        rig_client *client = rig_start(rig);
        spawn_mover(rig, STRANGER, 0, 0, 6);
        rig_run(rig, 5 * SECOND);
        for (uint32_t i = 0; i < 60; i++)
            shoot(client);
        assert_all_within(client, 60, 0.01, 0.01);
    }
}

static void a_target_is_not_rewound_into_the_middle_of_a_teleport_that_has_no_mark(void **state)
{
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    for (uint32_t i = 0; i < 40; i++) {
        toy_nudge(rig->room, STRANGER, 5);
        shoot(client);
    }
    assert_all_within(client, 40, 0.002, 0.002);
}

static void a_shot_at_an_entity_does_not_hit_the_next_one_with_its_id(void **state)
{
    test_rig *rig = *state;
    rig_client *client = take_aim(rig);
    assert_ok(pred_room_despawn(rig->room, STRANGER));
    spawn_mover(rig, STRANGER, 0, 50, 0);
    shoot(client);
    rig_run(rig, SECOND);
    assert_int_equal(shots.result, PRED_ERROR_NOT_FOUND);
    shoot(client);
    rig_run(rig, SECOND);
    assert_ok(shots.result);
}

static void the_rider_of_a_rider_is_rewound_to_where_it_was_drawn(void **state)
{
    for (uint32_t crate_flags = 0; crate_flags <= PRED_ROLE_PREDICTED; crate_flags++) {
        test_rig *rig = rig_renew(state);
        rig_client *client = take_aim(rig);
        /* One of the crate and the platform under it is predicted. */
        assert_ok(pred_room_set_role(rig->room, &(pred_role){PLATFORM, 0, !crate_flags}));
        spawn_mover(rig, CRATE, crate_flags, 0, 0);
        set_body(rig, CRATE, (toy_body){.velocity.x = 3, .rotation.w = 1, .base = PLATFORM});
        set_body(rig, STRANGER, (toy_body){.rotation.w = 1, .base = CRATE});
        rig_run(rig, 2 * SECOND);
        for (uint32_t i = 0; i < 10; i++) {
            assert_near(drawn_x(client, STRANGER), drawn_x(client, CRATE), 0.01);
            shoot(client);
        }
        assert_all_within(client, 10, 0.003, 0.003);
    }
}

int test_hits(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(both_sides_rewind_a_target_to_where_it_was_drawn),
        RIG_BOTH(a_rider_is_rewound_to_where_it_was_drawn_as_it_steps_on_and_off),
        RIG_BOTH(a_rider_is_not_moved_by_a_base_that_the_shooter_cannot_see),
        RIG_BOTH(a_player_that_is_predicted_from_relayed_input_is_rewound_as_drawn),
        RIG_BOTH(a_shooter_that_ignores_relays_is_judged_on_its_interpolated_timeline),
        RIG_BOTH(a_shot_at_a_starved_timeline_is_judged_as_drawn),
        RIG_BOTH(a_target_is_not_rewound_into_the_middle_of_a_teleport),
        RIG_BOTH(a_target_that_has_since_gone_is_still_there_as_it_was_drawn),
        RIG_BOTH(what_the_shooter_predicts_is_not_rewound),
        RIG_BOTH(a_shot_that_claims_an_impossible_moment_is_refused),
        RIG_BOTH(a_claimed_lead_moves_a_rider_no_further_than_its_base_has_come),
        RIG_BOTH(chance_depends_on_seed_tick_entity_and_draw_and_is_equal_on_both_sides),
        RIG_BOTH(a_shooter_cannot_take_back_what_it_has_acknowledged),
        RIG_DATAGRAM(an_honest_shot_across_lost_states_is_judged_as_drawn),
        RIG_BOTH(honest_shots_are_judged_as_drawn_at_the_lowest_send_rates),
        RIG_BOTH(a_target_is_not_rewound_into_the_middle_of_a_teleport_that_has_no_mark),
        RIG_BOTH(a_shot_at_an_entity_does_not_hit_the_next_one_with_its_id),
        RIG_BOTH(the_rider_of_a_rider_is_rewound_to_where_it_was_drawn),
    };
    return cmocka_run_group_tests_name("hits", tests, NULL, NULL);
}
