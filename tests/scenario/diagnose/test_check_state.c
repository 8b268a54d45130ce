/* The self-check finds state that is hidden, undescribed or built differently each time, by the
 * fields and effects that come of it, and names the system. */
#include "lab.h"
#include "suites.h"

static void fire_from_tick_130(pred_player player, pred_tick tick, void *input, void *user)
{
    (void)user;
    ((Input *)input)->fire = player == 1 && tick >= 130;
}

/* The gun of player 1 if it fires in this tick. */
static Gun *shoot(pred_step *step, uint32_t *cooldown)
{
    Gun *gun = pred_step_write(step, 1, GUN);
    if (!gun)
        return NULL;
    cooldown = cooldown ? cooldown : &gun->cooldown;
    *cooldown -= *cooldown > 0;
    if (*cooldown || !gun->loaded || !((const Input *)pred_step_input(step, 1))->fire)
        return NULL;
    *cooldown = 20;
    gun->shots++;
    return gun;
}

static void shoot_with_a_static(pred_step *step, void *user)
{
    (void)user;
    static uint32_t cooldown;
    shoot(step, &cooldown);
}

static void shoot_with_a_field(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = shoot(step, NULL);
    if (gun)
        gun->spread[1] = (float)(pred_step_random(step, 1, 0) % 1000);
}

static void a_cooldown_in_a_static_is_pinned_and_passes_as_a_field(void **state)
{
    (void)state;
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_a_static, PRED_FAULT_RERUN, 130,
                 "tick 130: Gun.shots of entity 1 differs in a re-run");
    assert_contains(lab.error.message, ": 1, then 0");
    assert_int_equal(lab.found.entity, 1);
    assert_int_equal(lab.found.trait, GUN);
    assert_int_equal(lab.found.field, 0);
    expect_pass(shoot_with_a_field);
}

/* It carries a difference in the gun on to an earlier trait. */
static void recoil(pred_step *step, void *user)
{
    (void)user;
    Body *body = pred_step_write(step, 1, BODY);
    const Gun *gun = pred_step_read(step, 1, GUN);
    if (body)
        body->velocity.y = (float)gun->shots + gun->spread[1];
}

static void shoot_with_rand(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = shoot(step, NULL);
    if (gun)
        gun->spread[1] = (float)rand(); /* NOLINT(cert-msc30-c,cert-msc50-cpp): the bug. */
}

static void rand_is_pinned(void **state)
{
    (void)state;
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_rand, PRED_FAULT_RERUN, 130, "Gun.spread[1] of entity 1");
}

static pred_result build_a_wandering_rock(pred_room *room, void *user, pred_error *error)
{
    lab_build(room, user, error);
    return pred_room_set(room, ROCK, BODY, &(Body){.velocity.z = (float)lab.count++});
}

static pred_result build_one_more_each_time(pred_room *room, void *user, pred_error *error)
{
    (void)user, (void)error;
    return pred_room_spawn(room, &(pred_role){.entity = 20 + lab.count++});
}

static void a_builder_that_differs_between_runs_is_pinned(void **state)
{
    (void)state;
    lab.config.build = build_a_wandering_rock;
    expect_fault(idle, PRED_FAULT_BUILD, START,
                 "Body.velocity of entity 11 differs between two builds of the world: (0, 0, 0), "
                 "then (0, 0, 1)");
    lab.config.build = build_one_more_each_time;
    expect_fault(idle, PRED_FAULT_BUILD, START, "existence or role of entity 22");
}

static void stop_at_the_wall(pred_step *step, void *user)
{
    Body *body = pred_step_write(step, 1, BODY);
    if (body)
        body->position.x = fminf(body->position.x, ((const side *)user)->wall_x);
}

static void a_level_that_differs_outside_the_traits_is_pinned_where_it_is_hit(void **state)
{
    (void)state;
    lab.config.second_user = &lab.sides[1];
    lab.sides[0].wall_x = lab.sides[1].wall_x = 3.05F;
    expect_pass(stop_at_the_wall);
    lab.sides[1].wall_x = 2.05F;
    expect_fault(stop_at_the_wall, PRED_FAULT_BUILD, START + 21, "Body.position of entity 1");
}

static void a_velocity_left_out_of_the_description_is_pinned(void **state)
{
    (void)state;
    lab.traits[BODY].layout.field_count--;
    lab.systems[0].run = idle;
    expect_fault(
        move_bodies, PRED_FAULT_UNDESCRIBED, START + 1,
        "Body.position of entity 1 depends on a member that is missing from a field table");
}

static void a_member_left_out_is_pinned_while_it_is_still_zero(void **state)
{
    (void)state;
    const pred_field *fields = lab.traits[GUN].layout.fields;
    const pred_field without_cooldown[] = {fields[0], fields[2], fields[3]};
    lab.traits[GUN].layout = (pred_layout)PRED_LAYOUT(Gun, without_cooldown);
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_a_field, PRED_FAULT_UNDESCRIBED, 130, "Gun.shots");
}

static void blow(pred_step *step, void *user)
{
    (void)user;
    Body *body = pred_step_write(step, 2, BODY);
    if (body)
        body->velocity.z = ((const Weather *)pred_step_read(step, ROCK, WEATHER))->wind;
}

static void a_member_left_out_of_a_streamed_trait_is_pinned(void **state)
{
    (void)state;
    expect_pass(blow);
    lab.traits[WEATHER].layout.field_count = 0;
    expect_fault(blow, PRED_FAULT_UNDESCRIBED, START + 1, "Body.velocity of entity 2");
}

static void shoot_if_any_bit_is_set(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun && pred_step_tick(step) >= 140)
        gun->shots += *(const uint8_t *)&gun->loaded != 0;
}

static void a_flag_left_out_is_pinned_though_junk_is_true_too(void **state)
{
    (void)state;
    lab.traits[GUN].layout.field_count--;
    expect_fault(shoot_if_any_bit_is_set, PRED_FAULT_UNDESCRIBED, 140, "Gun.shots");
}

static void count_outside(pred_step *step, void *user)
{
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->shots = ++((side *)user)->hidden;
}

static void save_side(void *bytes, void *user)
{
    memcpy(bytes, user, sizeof(side));
}

static void load_side(const void *bytes, void *user)
{
    memcpy(user, bytes, sizeof(side));
}

static void state_outside_the_traits_passes_if_it_is_saved_or_the_rooms_alone(void **state)
{
    (void)state;
    expect_fault(count_outside, PRED_FAULT_RERUN, START + 1, "Gun.shots");
    lab.systems[1].flags = PRED_SYSTEM_ROOM_ONLY;
    expect_pass(count_outside);
    lab.systems[1].flags = 0;
    lab.sides[0].hidden = 0;
    lab.config.second_user = &lab.sides[1];
    lab.config.save = save_side;
    lab.config.load = load_side;
    lab.config.host_state_size = sizeof(side);
    expect_pass(count_outside);
    assert_int_equal(lab.sides[0].hidden, 180);
}

/* It gives the same result however often the newest tick is run. */
static void remember_the_newest_tick(pred_step *step, void *user)
{
    (void)user;
    lab.count = (uint32_t)fmax(lab.count, (double)pred_step_tick(step));
    if (pred_step_tick(step) >= 150 && lab.count > pred_step_tick(step) + 3)
        pred_step_remove(step, 1, GUN);
}

static void state_that_only_a_deep_rollback_shows_is_pinned(void **state)
{
    (void)state;
    expect_fault(remember_the_newest_tick, PRED_FAULT_RERUN, 150, "Gun of entity 1");
    assert_contains(lab.error.message, "present, then absent");
}

static uint32_t period;

static void stumble_now_and_then(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->shots += ++lab.count % period == 0;
}

static void a_hidden_counter_of_any_period_is_blamed_on_hidden_state(void **state)
{
    (void)state;
    lab.config.second_user = &lab.sides[1];
    add_system((pred_system){"recoil", recoil, 0});
    for (period = 2; period < 120; period++) {
        lab.count = 0;
        assert_int_equal(check_with(stumble_now_and_then), PRED_ERROR_DESCRIPTION);
        assert_int_equal(lab.found.fault, PRED_FAULT_RERUN);
        assert_int_equal(lab.found.system, PLANTED);
    }
}

static void the_system_that_starts_a_difference_is_named(void **state)
{
    (void)state;
    lab.config.play = fire_from_tick_130;
    lab.systems[PLANTED].name = "shoot";
    add_system((pred_system){"referee", idle, PRED_SYSTEM_ROOM_ONLY});
    add_system((pred_system){"recoil", recoil, 0});
    expect_fault(shoot_with_rand, PRED_FAULT_RERUN, 130, "Body.velocity of entity 1");
    assert_contains(lab.error.message, "; it starts in system 1 (shoot)");
    lab.traits[GUN].layout.field_count--;
    expect_fault(shoot_if_any_bit_is_set, PRED_FAULT_UNDESCRIBED, 140, "Body.velocity");
    lab.config.second_user = &lab.sides[1];
    lab.sides[0].wall_x = 1;
    expect_fault(stop_at_the_wall, PRED_FAULT_BUILD, START + 1, "system 1 (shoot)");
}

static void count_in_the_cache(pred_step *step, void *user)
{
    (void)user;
    uint32_t *cache = pred_step_write(step, 1, CACHE);
    if (cache)
        *cache = ++lab.count;
}

static void count_in_the_cooldown(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->cooldown = ++lab.count;
}

static void refuse_in_a_rerun(pred_step *step, void *user)
{
    (void)user;
    if (pred_step_is_rerun(step))
        pred_step_refuse(step, pred_step_command(step, 0, NULL), PRED_REASON_GAME);
}

static void add_up_shots(pred_step *step, void *user)
{
    (void)user;
    Gun *gun = pred_step_write(step, 1, GUN);
    if (gun)
        gun->shots = gun->cooldown + *(const uint32_t *)pred_step_read(step, 1, CACHE) +
                     (pred_step_command(step, 0, NULL) != NULL);
}

static void a_difference_is_followed_back_through_what_no_field_shows(void **state)
{
    (void)state;
    add_system((pred_system){"add up", add_up_shots, 0});
    assert_int_equal(check_with(refuse_in_a_rerun), PRED_ERROR_DESCRIPTION);
    assert_int_equal(lab.found.system, PLANTED);
    expect_fault(count_in_the_cache, PRED_FAULT_RERUN, START + 1, "system 1 (unnamed)");
    lab.traits[GUN].layout.field_count = 1;
    expect_fault(count_in_the_cooldown, PRED_FAULT_RERUN, START + 1, "Gun.shots");
}

static void clear_the_cache(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, CACHE);
    memset(rows.data, 0, rows.count * sizeof(uint32_t));
}

static void a_difference_that_is_wiped_out_is_not_to_blame(void **state)
{
    (void)state;
    add_system((pred_system){"clear", clear_the_cache, 0});
    add_system((pred_system){"count", count_outside, 0});
    assert_int_equal(check_with(count_in_the_cache), PRED_ERROR_DESCRIPTION);
    assert_int_equal(lab.found.system, 3);
}

static void move_by_a_counter(pred_step *step, void *body, const void *input, void *user)
{
    (void)step, (void)input, (void)user;
    ((Body *)body)->velocity.x = (float)++lab.count;
}

static void the_games_move_is_named_too(void **state)
{
    (void)state;
    lab.game.move = move_by_a_counter;
    assert_int_equal(check_with(idle), PRED_ERROR_DESCRIPTION);
    assert_contains(lab.error.message, "; it starts in the game's move");
    assert_int_equal(lab.found.system, PRED_NO_SYSTEM);
}

static void a_line_that_is_too_long_keeps_its_system(void **state)
{
    (void)state;
    lab.traits[BODY].layout.name = "ABodyWithANameThatIsLongerThanAnyoneWouldWantToTypeTwice";
    lab.systems[PLANTED].name = "a system with a name that is just as long as that, or longer";
    add_system((pred_system){"recoil", recoil, 0});
    lab.config.play = fire_from_tick_130;
    expect_fault(shoot_with_rand, PRED_FAULT_RERUN, 130, "or longer)");
}

enum { BANG = 7, BANG_TICK = 120 };

static void bang(pred_step *step, pred_effect effect)
{
    effect.entity = 2;
    effect.type = BANG;
    if (pred_step_tick(step) == BANG_TICK && pred_step_write(step, 2, GUN))
        assert_ok(pred_step_emit(step, &effect));
}

static void bang_once(pred_step *step, void *user)
{
    (void)user;
    bang(step, (pred_effect){0});
}

static void bang_unless_rerun(pred_step *step, void *user)
{
    if (!pred_step_is_rerun(step))
        bang_once(step, user);
}

static void bang_if_rerun(pred_step *step, void *user)
{
    if (pred_step_is_rerun(step))
        bang_once(step, user);
}

static void bang_with_a_counted_key(pred_step *step, void *user)
{
    (void)user;
    bang(step, (pred_effect){.key = ++lab.count});
}

static void bang_with_a_counted_command(pred_step *step, void *user)
{
    (void)user;
    bang(step, (pred_effect){.command = ++lab.count});
}

static void an_effect_that_is_missing_extra_or_another_is_pinned(void **state)
{
    (void)state;
    add_system((pred_system){"recoil", recoil, 0});
    expect_fault(bang_unless_rerun, PRED_FAULT_EFFECT, BANG_TICK,
                 "tick 120: the count of effect 7 (key 0) of entity 2 differs in a re-run");
    assert_contains(lab.error.message, ": 1, then 0; it starts in system 1");
    assert_int_equal(lab.found.entity, 2);
    assert_int_equal(lab.found.effect_type, BANG);
    expect_fault(bang_if_rerun, PRED_FAULT_EFFECT, BANG_TICK, ": 0, then 1");
    expect_fault(bang_with_a_counted_key, PRED_FAULT_EFFECT, BANG_TICK, ": 1, then 0");
    expect_fault(bang_with_a_counted_command, PRED_FAULT_EFFECT, BANG_TICK, "(key 0, command ");
    add_system((pred_system){"echo", bang_once, 0});
    expect_fault(bang_unless_rerun, PRED_FAULT_EFFECT, BANG_TICK, ": 2, then 1");
}

static void bang_by_the_cache(pred_step *step, void *user)
{
    (void)user;
    const uint32_t *cache = pred_step_read(step, 1, CACHE);
    bang(step, (pred_effect){.key = cache ? *cache : 0});
}

static void bang_by_the_cooldown(pred_step *step, void *user)
{
    (void)user;
    const Gun *gun = pred_step_read(step, 2, GUN);
    bang(step, (pred_effect){.key = gun ? gun->cooldown : 0});
}

static void an_effect_is_traced_to_its_cause(void **state)
{
    (void)state;
    add_system((pred_system){"bang", bang_by_the_cache, 0});
    expect_fault(count_in_the_cache, PRED_FAULT_EFFECT, BANG_TICK, "effect 7");
    lab.traits[GUN].layout.field_count = 1;
    expect_fault(bang_by_the_cooldown, PRED_FAULT_EFFECT, BANG_TICK, "missing from a field table");
}

static void bang_in_any_order_and_strength(pred_step *step, void *user)
{
    (void)user;
    bang(step, (pred_effect){.key = pred_step_is_rerun(step), .value = (float)++lab.count});
    bang(step, (pred_effect){.key = !pred_step_is_rerun(step)});
}

static void thunder_everywhere(pred_step *step, void *user)
{
    (void)user;
    assert_ok(pred_step_emit(step, &(pred_effect){.entity = ROCK}));
}

static void bang_without_end(pred_step *step, void *user)
{
    (void)user;
    for (uint32_t key = 0; key < 5000; key++)
        bang(step, (pred_effect){.key = key});
}

static void effects_that_a_client_takes_for_the_same_pass(void **state)
{
    (void)state;
    expect_pass(bang_in_any_order_and_strength);
    expect_pass(thunder_everywhere);
    expect_pass(bang_without_end);
    lab.systems[PLANTED].flags = PRED_SYSTEM_ROOM_ONLY;
    expect_pass(bang_with_a_counted_key);
}

int test_check_state(void)
{
    const struct CMUnitTest tests[] = {
        IN_LAB(a_cooldown_in_a_static_is_pinned_and_passes_as_a_field),
        IN_LAB(rand_is_pinned),
        IN_LAB(a_builder_that_differs_between_runs_is_pinned),
        IN_LAB(a_level_that_differs_outside_the_traits_is_pinned_where_it_is_hit),
        IN_LAB(a_velocity_left_out_of_the_description_is_pinned),
        IN_LAB(a_member_left_out_is_pinned_while_it_is_still_zero),
        IN_LAB(a_member_left_out_of_a_streamed_trait_is_pinned),
        IN_LAB(a_flag_left_out_is_pinned_though_junk_is_true_too),
        IN_LAB(state_outside_the_traits_passes_if_it_is_saved_or_the_rooms_alone),
        IN_LAB(state_that_only_a_deep_rollback_shows_is_pinned),
        IN_LAB(a_hidden_counter_of_any_period_is_blamed_on_hidden_state),
        IN_LAB(the_system_that_starts_a_difference_is_named),
        IN_LAB(a_difference_is_followed_back_through_what_no_field_shows),
        IN_LAB(a_difference_that_is_wiped_out_is_not_to_blame),
        IN_LAB(the_games_move_is_named_too),
        IN_LAB(a_line_that_is_too_long_keeps_its_system),
        IN_LAB(an_effect_that_is_missing_extra_or_another_is_pinned),
        IN_LAB(an_effect_is_traced_to_its_cause),
        IN_LAB(effects_that_a_client_takes_for_the_same_pass),
    };
    return cmocka_run_group_tests_name("self-check of state", tests, NULL, NULL);
}
