/* Each of the arena's mechanics, played by two scripted people at 150 ms and 144 frames a second.
 */
#include "support.h"

#include "arena/maths.h"
#include "arena/yard.h"
#include "bots/match.h"

#include <stdlib.h>
#include <string.h>

enum { ME, OTHER, FPS = 144 };

typedef struct table {
    options chosen;
    match played;
    uint32_t started[EFFECT_IMPACT + 1]; /* Effects, as I hear them. */
    uint32_t cancelled;
} table;

static pred_client *client(const table *game, uint32_t who)
{
    return game->played.players[who].client;
}

static pred_entity walker_of(const table *game, uint32_t who)
{
    return arena_me(client(game, who));
}

static const void *simulated(const table *game, uint32_t who, uint32_t trait)
{
    const void *value = pred_client_simulated(client(game, who), walker_of(game, who), trait);
    assert_non_null(value);
    return value;
}

static Body body_of(const table *game, uint32_t who)
{
    return *(const Body *)simulated(game, who, TRAIT_BODY);
}

static Walker state_of(const table *game, uint32_t who)
{
    return *(const Walker *)simulated(game, who, TRAIT_WALKER);
}

static pred_stats my_stats(const table *game)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client(game, ME), &stats);
    return stats;
}

/* One person uses the controls for some frames, and the other stands still. */
static void play(table *game, uint32_t who, scene_controls controls, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        match_run(&game->played, match_now(&game->played) + 1000000000 / FPS);
        for (uint32_t i = ME; i <= OTHER; i++) {
            arena_control(client(game, i), i == who ? &controls : &(scene_controls){0});
            pred_client_update(client(game, i), match_now(&game->played));
        }
        pred_event event = {.size = sizeof event};
        while (pred_client_next_event(client(game, ME), &event)) {
            game->started[event.effect.type] += event.kind == PRED_EVENT_EFFECT_STARTED;
            game->cancelled += event.kind == PRED_EVENT_EFFECT_CANCELLED;
        }
        controls = (scene_controls){.move = controls.move, .sprint = controls.sprint};
    }
}

static void wait_frames(table *game, int frames)
{
    play(game, ME, (scene_controls){0}, frames);
}

static void walk_to(table *game, uint32_t who, float x, float z)
{
    const pred_vec3 goal = {x, 0, z};
    for (int frame = 0; !within(body_of(game, who).position, goal, 0.1F); frame++) {
        assert_true(frame < 10 * FPS);
        const pred_vec2 move = at_most(way(body_of(game, who).position, goal), 1);
        play(game, who, (scene_controls){.move = move}, 1);
    }
    wait_frames(game, FPS / 2);
}

static int begin(void **state)
{
    table *game = *state = calloc(1, sizeof *game);
    pred_error error;
    assert_true(parse_line(&game->chosen, PROGRAM_PLAY,
                           "--transport sim --bots 0 --players 2 --rtt 150 --lead window", &error));
    const match_plan plan = {.chosen = &game->chosen, .guests = 2, .virtual_time = true};
    assert_true(match_create(&game->played, &plan, &error));
    wait_frames(game, 2 * FPS);
    walk_to(game, OTHER, 10, 3);
    walk_to(game, ME, 0, 3);
    return 0;
}

static int end(void **state)
{
    table *game = *state;
    match_destroy(&game->played);
    options_free(&game->chosen);
    free(game);
    return 0;
}

static void a_standing_rider_stays_on_one_spot_of_the_platform(void **state)
{
    table *game = *state;
    const uint64_t before = my_stats(game).corrections;
    const pred_entity platform = yard_entity(0, FIXTURE_PLATFORM);
    walk_to(game, ME, 0, -2);
    walk_to(game, ME, 3, -5);
    for (int frame = 0; body_of(game, ME).base != platform; frame++) {
        assert_true(frame < 20 * FPS);
        const Body *slab = pred_client_simulated(client(game, ME), platform, TRAIT_BODY);
        const bool near = fabsf(slab->position.x - 3) < 1;
        play(game, ME, (scene_controls){.move.y = near ? -1.0F : 0}, 1);
    }
    wait_frames(game, FPS / 2);

    /* Long enough for it to turn at both ends. */
    pred_vec2 spot = {0};
    float least_x = INFINITY, most_x = -INFINITY;
    for (int frame = 0; frame < 13 * FPS; frame++) {
        wait_frames(game, 1);
        Body rider, slab;
        assert_int_equal(
            pred_client_drawn(client(game, ME), walker_of(game, ME), TRAIT_BODY, &rider), PRED_OK);
        assert_int_equal(pred_client_drawn(client(game, ME), platform, TRAIT_BODY, &slab), PRED_OK);
        if (frame == 0)
            spot = way(slab.position, rider.position);
        assert_true(within(shifted(slab.position, spot), rider.position, 0.01F));
        least_x = fminf(least_x, rider.position.x);
        most_x = fmaxf(most_x, rider.position.x);
    }
    assert_true(most_x - least_x > 11);
    assert_int_equal(my_stats(game).corrections, before);
}

static void boarding_driving_and_leaving_the_kart_correct_nothing(void **state)
{
    table *game = *state;
    const uint64_t before = my_stats(game).corrections;
    const pred_entity kart = yard_entity(0, FIXTURE_KART);
    walk_to(game, ME, 0, 7);
    play(game, ME, (scene_controls){.use = true}, 4);
    assert_int_equal(state_of(game, ME).seat, kart);

    play(game, ME, (scene_controls){.move = {1, 0.2F}}, FPS);
    assert_false(pred_client_is_predicted(client(game, OTHER), kart));
    assert_true(body_of(game, ME).position.x > 5);
    play(game, ME, (scene_controls){.move = {-1, 0}}, 2 * FPS);
    play(game, ME, (scene_controls){.use = true}, 2 * FPS);
    assert_int_equal(state_of(game, ME).seat, 0);
    assert_true(pred_client_is_predicted(client(game, OTHER), kart));
    assert_int_equal(my_stats(game).corrections, before);
}

static void a_driver_who_leaves_the_room_leaves_the_kart_behind(void **state)
{
    table *game = *state;
    walk_to(game, ME, 0, 7);
    play(game, ME, (scene_controls){.use = true}, FPS);
    pred_room *room = game->played.host.room;
    const Kart *kart = pred_room_get(room, yard_entity(0, FIXTURE_KART), TRAIT_KART);
    assert_int_equal(kart->driver, walker_of(game, ME));
    pred_room_leave(room, (pred_player)walker_of(game, ME), PRED_LEAVE_KICKED);
    wait_frames(game, FPS);
    kart = pred_client_simulated(client(game, OTHER), yard_entity(0, FIXTURE_KART), TRAIT_KART);
    assert_non_null(kart);
    assert_int_equal(kart->driver, 0);
}

static void a_door_that_another_shuts_corrects_once_and_blocks(void **state)
{
    table *game = *state;
    walk_to(game, OTHER, 1.6F, 1.2F);
    const uint64_t before = my_stats(game).corrections;
    play(game, OTHER, (scene_controls){.use = true}, FPS);
    play(game, ME, (scene_controls){.move.y = -1}, 2 * FPS);
    assert_float_equal(body_of(game, ME).position.z, 0.7F, 0.001F);
    assert_int_equal(my_stats(game).corrections, before + 1);
}

static void a_dash_needs_a_charge(void **state)
{
    table *game = *state;
    for (int charges = MAX_CHARGES; charges >= 0; charges--) {
        assert_int_equal(state_of(game, ME).charges, charges);
        play(game, ME, (scene_controls){.dash = true}, 10);
    }
    wait_frames(game, FPS / 2);
    assert_false(within(body_of(game, ME).position, (pred_vec3){0, 0, 3}, 3));
    pred_verdict verdict;
    assert_int_equal(pred_client_verdict(client(game, ME), COMMAND_DASH, 0, &verdict), PRED_OK);
    assert_int_equal(verdict.reason, REASON_NO_CHARGE);
    wait_frames(game, 6 * FPS);
    assert_int_equal(state_of(game, ME).charges, MAX_CHARGES);
}

static void the_pickup_grants_charges_without_a_misprediction(void **state)
{
    table *game = *state;
    play(game, ME, (scene_controls){.move.y = -1}, FPS / 2);
    const pred_stats before = my_stats(game);
    play(game, ME, (scene_controls){.move.y = -1, .dash = true}, 6);
    assert_int_equal(state_of(game, ME).charges, MAX_CHARGES - 1);
    play(game, ME, (scene_controls){.move.y = -1}, FPS);
    assert_int_equal(state_of(game, ME).charges, MAX_CHARGES);
    assert_int_equal(my_stats(game).causes[PRED_CAUSE_GRANT], before.causes[PRED_CAUSE_GRANT] + 1);
    assert_int_equal(my_stats(game).mispredictions, before.mispredictions);
}

static void the_pad_teleports_without_a_correction_or_a_slide(void **state)
{
    table *game = *state;
    const uint64_t before = my_stats(game).corrections;
    walk_to(game, ME, -10, 2);
    const pred_vec3 exit = yard_place(0, FIXTURE_PAD_EXIT);
    Body drawn = body_of(game, ME);
    for (int frame = 0; frame < 3 * FPS / 2; frame++) {
        play(game, ME, (scene_controls){.move.y = -1}, 1);
        pred_client_drawn(client(game, ME), walker_of(game, ME), TRAIT_BODY, &drawn);
        assert_true(fabsf(drawn.position.x) > 9.5F);
    }
    assert_true(within(drawn.position, exit, 4));
    assert_true(game->started[EFFECT_FOOTSTEP] > 3);
    assert_int_equal(my_stats(game).corrections, before);
}

static void a_grenade_flies_at_once_and_shoves_only_others(void **state)
{
    table *game = *state;
    walk_to(game, OTHER, 9, 3);
    const pred_stats before = my_stats(game);
    play(game, ME, (scene_controls){.lob = true, .aim = {1, 0}}, 6);
    pred_entity grenade = 0;
    assert_int_equal(pred_client_drawn_rows(client(game, ME), TRAIT_GRENADE, &grenade, NULL, 1), 1);
    wait_frames(game, 2 * FPS);
    assert_int_equal(pred_client_drawn_rows(client(game, ME), TRAIT_GRENADE, &grenade, NULL, 1), 0);
    assert_int_equal(game->started[EFFECT_BURST], 1);
    assert_int_equal(game->cancelled, 0);
    assert_int_equal(my_stats(game).corrections, before.corrections);
    assert_false(within(body_of(game, OTHER).position, (pred_vec3){9, 0, 3}, 0.5F));

    walk_to(game, OTHER, 9, 3);
    play(game, OTHER, (scene_controls){.lob = true, .aim = {-1, 0}}, 2 * FPS);
    assert_int_equal(my_stats(game).causes[PRED_CAUSE_SHOVE], before.causes[PRED_CAUSE_SHOVE] + 1);
    assert_int_equal(my_stats(game).mispredictions, before.mispredictions);
}

static void a_shot_at_a_runner_as_drawn_hits_and_takes_health(void **state)
{
    table *game = *state;
    play(game, OTHER, (scene_controls){.move.y = -1, .sprint = true}, FPS);
    Body drawn;
    pred_client_drawn(client(game, ME), walker_of(game, OTHER), TRAIT_BODY, &drawn);
    assert_false(within(drawn.position, body_of(game, OTHER).position, 1));
    const pred_vec2 aim = way(body_of(game, ME).position, drawn.position);
    play(game, ME, (scene_controls){.shoot = true, .aim = aim}, 4);
    assert_int_equal(game->started[EFFECT_SHOT], 1);
    assert_int_equal(((const Health *)simulated(game, OTHER, TRAIT_HEALTH))->points, MAX_HEALTH);
    wait_frames(game, FPS);
    assert_int_equal(((const Health *)simulated(game, OTHER, TRAIT_HEALTH))->points, 80);
    assert_int_equal(game->started[EFFECT_SHOT], 1);
    assert_int_equal(game->started[EFFECT_IMPACT], 1);
}

static void the_picture_has_the_player_once_with_a_ghost_behind(void **state)
{
    table *game = *state;
    play(game, ME, (scene_controls){.move.x = 1}, FPS / 2);
    scene_shape shapes[64];
    scene_picture picture = {.shapes = shapes, .capacity = PRED_COUNT(shapes)};
    arena_draw(client(game, ME), &picture);
    uint32_t found = 0;
    for (uint32_t i = 1; i < picture.count; i++) {
        if (shapes[i].flags & SCENE_FOCUS) {
            found++;
            assert_int_equal(shapes[i - 1].flags, SCENE_GHOST);
            assert_true(shapes[i - 1].position.x < shapes[i].position.x - 0.5F);
        }
    }
    assert_int_equal(found, 1);
    assert_non_null(strstr(picture.caption, "health 100"));
}

#define MECHANIC(test) cmocka_unit_test_setup_teardown(test, begin, end)

int test_mechanics(void)
{
    const struct CMUnitTest tests[] = {
        MECHANIC(a_standing_rider_stays_on_one_spot_of_the_platform),
        MECHANIC(boarding_driving_and_leaving_the_kart_correct_nothing),
        MECHANIC(a_driver_who_leaves_the_room_leaves_the_kart_behind),
        MECHANIC(a_door_that_another_shuts_corrects_once_and_blocks),
        MECHANIC(a_dash_needs_a_charge),
        MECHANIC(the_pickup_grants_charges_without_a_misprediction),
        MECHANIC(the_pad_teleports_without_a_correction_or_a_slide),
        MECHANIC(a_grenade_flies_at_once_and_shoves_only_others),
        MECHANIC(a_shot_at_a_runner_as_drawn_hits_and_takes_health),
        MECHANIC(the_picture_has_the_player_once_with_a_ghost_behind),
    };
    return cmocka_run_group_tests_name("mechanics", tests, NULL, NULL);
}
