/* What a player may not learn, and what it must still hear. */
#include "scenario/core/core.h"

enum { CRATE = 50, TURRET, ROLLS = 64 };

typedef struct dice_log {
    uint32_t shared[ROLLS], room_only[ROLLS];
} dice_log;

static void roll_shared(pred_step *step, void *log)
{
    ((dice_log *)log)->shared[pred_step_tick(step) - 1] = pred_step_random(step, 1, 0);
}

static void roll_room_only(pred_step *step, void *log)
{
    ((dice_log *)log)->room_only[pred_step_tick(step) - 1] = pred_step_random(step, 1, 0);
}

static dice_log roll_in_a_room(uint64_t seed, uint64_t secret)
{
    static const pred_system systems[] = {{"room", roll_room_only, PRED_SYSTEM_ROOM_ONLY},
                                          {"shared", roll_shared, 0}};
    dice_log log;
    pred_game game = toy_game();
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.user = &log;
    config.seed = seed;
    config.secret[1] = secret;
    pred_room *room = NULL;
    assert_ok(pred_room_create(&config, &room, NULL));
    for (uint32_t i = 0; i < ROLLS; i++)
        assert_ok(pred_room_step(room));
    pred_room_destroy(room);
    return log;
}

static uint32_t count_equal(const uint32_t *a, const uint32_t *b)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < ROLLS; i++)
        count += a[i] == b[i];
    return count;
}

static void room_only_rolls_follow_the_seed_and_the_secret_and_no_shared_roll(void **state)
{
    (void)state;
    const dice_log plain = roll_in_a_room(7, 0);
    const dice_log secret = roll_in_a_room(7, 1);
    assert_int_equal(count_equal(plain.room_only, roll_in_a_room(7, 0).room_only), ROLLS);
    assert_int_equal(count_equal(plain.room_only, roll_in_a_room(8, 0).room_only), 0);
    assert_int_equal(count_equal(plain.room_only, plain.shared), 0);
    assert_int_equal(count_equal(plain.room_only, secret.room_only), 0);
    assert_int_equal(count_equal(plain.shared, secret.shared), ROLLS);
}

/* Player 2 may not learn of this entity. */
static pred_entity hidden;

static bool hide_from_the_second(pred_room *room, pred_player player, pred_entity entity,
                                 void *user)
{
    (void)user;
    assert_non_null(pred_room_get(room, entity, TOY_BODY));
    return player != 2 || entity != hidden;
}

static rig_client *start_hiding(test_rig *rig, pred_entity entity)
{
    hidden = entity;
    rig->client_count = 3;
    rig->config.hooks.relevant = hide_from_the_second;
    rig_start(rig);
    toy_spawn(rig->room, (pred_role){CRATE, 0, 0}, (pred_vec3){0, 0, 0});
    rig_run(rig, SECOND);
    return rig->clients;
}

static uint32_t relays_of(test_rig *rig, pred_player of, pred_player to)
{
    pred_report report;
    uint32_t count = 0;
    assert_ok(pred_room_report(rig->room, to, pred_room_tick(rig->room), &report));
    for (uint32_t i = 0; i < report.relay_count; i++)
        count += report.relays[i].player == of;
    return count;
}

static void input_is_relayed_only_to_those_who_see_all_that_its_player_owns(void **state)
{
    test_rig *rig = *state;
    rig->config.flags = PRED_ROOM_RELAY_INPUT;
    start_hiding(rig, 0);
    toy_spawn(rig->room, (pred_role){TURRET, 1, 0}, (pred_vec3){0, 0, 0});
    assert_true(relays_of(rig, 1, 2) > 0);
    for (hidden = 1; hidden <= TURRET; hidden += TURRET - 1) {
        assert_int_equal(relays_of(rig, 1, 2), 0);
        assert_true(relays_of(rig, 1, 3) > 0 && relays_of(rig, 3, 2) > 0);
    }
}

static pred_tick smash_tick, bang_tick;

static void smash(pred_step *step, void *user)
{
    (void)user;
    if (pred_step_tick(step) == smash_tick)
        pred_step_despawn(step, CRATE);
}

static void bang(pred_step *step, void *user)
{
    (void)user;
    if (pred_step_tick(step) == bang_tick)
        pred_step_emit(step, &(pred_effect){.entity = CRATE});
}

static void assert_heard_by_all_but_the_second(test_rig *rig)
{
    rig_run(rig, SECOND);
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(rig_count(&rig->clients[i], PRED_EVENT_EFFECT_STARTED), i != 1);
}

static void a_despawned_entitys_last_effect_reaches_those_who_knew_of_it(void **state)
{
    static const pred_system systems[] = {{"smash", smash, PRED_SYSTEM_ROOM_ONLY},
                                          {"bang", bang, PRED_SYSTEM_ROOM_ONLY}};
    enum { SAME_TICK, LATER_TICK, BY_THE_HOST, NEVER_SENT, WAYS };
    for (int way = 0; way < WAYS; way++) {
        test_rig *rig = rig_renew(state);
        rig->game.systems = systems;
        rig->game.system_count = PRED_COUNT(systems);
        smash_tick = bang_tick = 0;
        start_hiding(rig, CRATE);
        smash_tick = pred_room_tick(rig->room) + 1;
        bang_tick = smash_tick + (way == LATER_TICK ? 5 : 0);
        if (way == BY_THE_HOST || way == NEVER_SENT)
            assert_ok(pred_room_despawn(rig->room, CRATE));
        if (way == NEVER_SENT)
            toy_spawn(rig->room, (pred_role){CRATE, 0, 0}, (pred_vec3){0, 0, 0});
        assert_heard_by_all_but_the_second(rig);
    }
}

static void a_new_player_does_not_hear_of_what_the_last_in_its_seat_saw(void **state)
{
    static const pred_system systems[] = {{"bang", bang, PRED_SYSTEM_ROOM_ONLY}};
    test_rig *rig = *state;
    rig->game.systems = systems;
    rig->game.system_count = PRED_COUNT(systems);
    bang_tick = 0;
    rig_client *clients = start_hiding(rig, 0);
    assert_ok(pred_room_despawn(rig->room, CRATE));
    rig_join(&clients[1]);
    bang_tick = pred_room_tick(rig->room) + 20;
    assert_heard_by_all_but_the_second(rig);
}

static void a_hidden_entitys_return_under_the_same_id_is_not_told(void **state)
{
    test_rig *rig = *state;
    start_hiding(rig, 0);
    pred_tick tick = pred_room_tick(rig->room);
    assert_ok(pred_room_despawn(rig->room, CRATE));
    toy_spawn(rig->room, (pred_role){CRATE, 0, 0}, (pred_vec3){0, 0, 0});
    hidden = CRATE;
    step_room(rig, 1);
    for (pred_player player = 1; player <= 3; player++) {
        pred_report report;
        assert_ok(pred_room_report(rig->room, player, tick, &report));
        assert_int_equal(report.mark_count, player != 2);
    }
}

int test_secrets(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(room_only_rolls_follow_the_seed_and_the_secret_and_no_shared_roll),
        RIG_ORDERED(input_is_relayed_only_to_those_who_see_all_that_its_player_owns),
        RIG_ORDERED(a_despawned_entitys_last_effect_reaches_those_who_knew_of_it),
        RIG_ORDERED(a_new_player_does_not_hear_of_what_the_last_in_its_seat_saw),
        RIG_ORDERED(a_hidden_entitys_return_under_the_same_id_is_not_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
