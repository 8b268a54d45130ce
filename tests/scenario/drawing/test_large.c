/* A world too large for the client to have room for the worst of everything at once. */
#include "scenario/drawing/drawing.h"

enum { WALKERS = 721, PROPS = 13680, PROP = 2 };

typedef struct walker {
    pred_vec3 position, velocity;
    int32_t grounded;
} walker;

typedef struct aim {
    float yaw, pitch;
} aim;

typedef struct prop {
    pred_vec3 position;
    pred_quat rotation;
} prop;

static struct {
    pred_client_config config;
    pred_client *client;
    pred_tick tick;
    bool rests;
    pred_role own; /* The player's entity, if it has one. */
    pred_entity ids[PROPS];
    prop props[PROPS];
    uint32_t events[PRED_EVENT_FORGOTTEN + 1]; /* Counts, by kind. */
} large;

static int describe_world(void **state)
{
    (void)state;
    static const pred_field walker_fields[] = {PRED_FIELD(walker, position, PRED_POSITION),
                                               PRED_FIELD(walker, velocity, PRED_VELOCITY),
                                               PRED_FIELD(walker, grounded, PRED_I32)};
    static const pred_field aim_fields[] = {PRED_FIELD(aim, yaw, PRED_ANGLE),
                                            PRED_FIELD(aim, pitch, PRED_FLOAT)};
    static const pred_field prop_fields[] = {PRED_FIELD(prop, position, PRED_POSITION),
                                             PRED_FIELD(prop, rotation, PRED_ROTATION)};
    static const pred_trait traits[] = {
        {PRED_LAYOUT(walker, walker_fields), .capacity = WALKERS},
        {PRED_LAYOUT(aim, aim_fields), .capacity = WALKERS},
        {PRED_LAYOUT(prop, prop_fields), .kind = PRED_TRAIT_STREAMED, .capacity = PROPS}};
    static pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = traits;
    game.trait_count = PRED_COUNT(traits);
    game.max_entities = WALKERS + PROPS;
    memset(&large, 0, sizeof large);
    pred_client_config_init(&large.config, sizeof large.config, &game);
    return 0;
}

static int end_world(void **state)
{
    (void)state;
    pred_client_destroy(large.client);
    return 0;
}

/* Unless a test says otherwise, others are drawn 6 ticks back. */
static void join_world(void)
{
    large.config.min_interpolation_s = fmaxf(large.config.min_interpolation_s, 0.1F);
    assert_ok(pred_client_create(&large.config, &large.client, NULL));
    assert_ok(pred_client_join(large.client, &(pred_session){.player = 1}));
}

/* A state and a frame. The props have ids from `first`, and an x that is the tick or rests at 0. */
static void play_tick(pred_entity first)
{
    large.tick++;
    for (uint32_t i = 0; i < PROPS; i++) {
        large.ids[i] = first + i;
        large.props[i] = (prop){.position.x = large.rests ? 0 : (float)large.tick, .rotation.w = 1};
    }
    const pred_column column = {large.ids, large.props, PROPS, PROP, sizeof(prop)};
    assert_ok(pred_client_receive_state(
        large.client,
        &(pred_state){large.tick, .roles = &large.own, .role_count = large.own.entity ? 1 : 0,
                      .columns = &column, .column_count = 1, .omitted = PRED_OMITTED_GONE}));
    assert_ok(pred_client_update(large.client, (int64_t)large.tick * SECOND / 60));
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(large.client, &event);)
        if (event.kind < PRED_COUNT(large.events))
            large.events[event.kind]++;
}

/* How many props are drawn that many ticks behind the newest. */
static uint32_t drawn_behind(float ticks)
{
    uint32_t count = pred_client_drawn_rows(large.client, PROP, large.ids, large.props, PROPS);
    uint32_t there = 0;
    for (uint32_t i = 0; i < count; i++)
        there += fabsf((float)large.tick - large.props[i].position.x - ticks) < 0.01F;
    return there;
}

static void a_large_world_takes_about_12_megabytes(void **state)
{
    (void)state;
    assert_in_range(pred_client_memory(&large.config), 1, MEMORY_FACTOR * 12200000);
}

static void all_of_a_large_world_can_move_while_some_come_and_go(void **state)
{
    (void)state;
    enum { REPLACED = 250 };
    join_world();
    /* The same ids are kept in another way than those that change. */
    for (pred_entity first = 1; large.tick < 90; first += large.tick / 30 == 1 ? REPLACED : 0) {
        play_tick(first);
        /* Those that are about to go have no next value to move to. */
        if (large.tick > 10)
            assert_in_range(drawn_behind(6), PROPS - REPLACED, PROPS);
    }
}

static void all_of_a_large_world_can_move_under_the_longest_delay(void **state)
{
    (void)state;
    large.config.min_interpolation_s = large.config.max_interpolation_s;
    join_world();
    while (large.tick < 90) {
        play_tick(1);
        if (large.tick > 15)
            assert_int_equal(drawn_behind(12), PROPS);
    }
}

/* Replaces the first props of a resting world in one state. Gives the number of frames for which
 * the old ones are still drawn. */
static uint32_t frames_until_replaced(uint32_t replaced)
{
    uint32_t frames = 0;
    large.rests = true;
    join_world();
    while (large.tick < 60)
        play_tick(1);
    while (large.tick < 70) {
        play_tick(1 + replaced);
        assert_int_equal(drawn_behind((float)large.tick), PROPS);
        frames += large.ids[0] == 1;
    }
    assert_int_equal(large.ids[0], 1 + replaced);
    assert_int_equal(large.events[PRED_EVENT_APPEARED], PROPS + replaced);
    assert_int_equal(large.events[PRED_EVENT_VANISHED], replaced);
    assert_int_equal(large.events[PRED_EVENT_FORGOTTEN], replaced);
    return frames;
}

static void half_of_a_large_world_can_be_replaced_at_once(void **state)
{
    (void)state;
    assert_in_range(frames_until_replaced(PROPS / 2), 6, 7);
}

static void a_whole_new_large_world_is_drawn_without_delay(void **state)
{
    (void)state;
    assert_int_equal(frames_until_replaced(PROPS), 0);
}

static void whole_states_keep_a_large_world_that_is_replaced(void **state)
{
    (void)state;
    large.config.max_states = 8;
    assert_in_range(frames_until_replaced(PROPS), 6, 7);
}

/* The new one has the last id, so that all the others would find room first. */
static void the_player_does_not_wait_for_room_in_a_world_that_is_replaced(void **state)
{
    (void)state;
    join_world();
    while (large.tick < 20)
        play_tick(1);
    large.own = (pred_role){.entity = 2 * (pred_entity)PROPS, .owner = 1};
    play_tick(1 + PROPS);
    assert_ok(pred_client_set_pointer(large.client, large.own.entity, &large));
}

static void of_very_many_that_are_tuned_at_once_some_slide_and_the_rest_jump(void **state)
{
    (void)state;
    join_world();
    pred_tuning tuning = large.config.tuning;
    /* The second round finds the room that the first has given back. */
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t tick = 0; tick < 30; tick++)
            play_tick(1);
        assert_int_equal(drawn_behind(round ? 0 : 6), PROPS);
        tuning.flags ^= PRED_TUNING_UNINTERPOLATED;
        for (uint32_t i = 0; i < PROPS; i++)
            assert_ok(pred_client_tune(large.client, round ? PROPS - i : 1 + i, &tuning));
        play_tick(1);
        assert_in_range(PROPS - drawn_behind(round ? 6 : 0), 1024, 2048);
    }
}

#define LARGE(test) cmocka_unit_test_setup_teardown(test, describe_world, end_world)

int test_large(void)
{
    const struct CMUnitTest tests[] = {
        LARGE(a_large_world_takes_about_12_megabytes),
        LARGE(all_of_a_large_world_can_move_while_some_come_and_go),
        LARGE(all_of_a_large_world_can_move_under_the_longest_delay),
        LARGE(half_of_a_large_world_can_be_replaced_at_once),
        LARGE(a_whole_new_large_world_is_drawn_without_delay),
        LARGE(whole_states_keep_a_large_world_that_is_replaced),
        LARGE(the_player_does_not_wait_for_room_in_a_world_that_is_replaced),
        LARGE(of_very_many_that_are_tuned_at_once_some_slide_and_the_rest_jump),
    };
    return cmocka_run_group_tests_name("large", tests, NULL, NULL);
}
