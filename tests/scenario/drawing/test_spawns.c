/* Entities that systems spawn and despawn. */
#include "scenario/drawing/drawing.h"

enum { ITEM = CRATE, SERVER_ID = 500, BULLET_MPS = 20 };

/* What the rule and the presence hook have seen on the client. */
typedef struct sightings {
    pred_entity bullets[4]; /* By command id. */
    pred_result last_spawn;
    char presence[32];  /* Appeared, Vanished, Joined or Left, for `watched`. */
    uint32_t followers; /* Its address is the host pointer. */
    pred_entity watched;
} sightings;

static sightings seen;

/* Using fires a bullet for a charge. Aiming picks up the item, if the player is near x = 0. */
static void fire_and_pick_up(pred_step *step, rig_side *side)
{
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_USE, it));) {
        toy_tally *tally = pred_step_write(step, it->entity, TOY_TALLY);
        pred_entity bullet = 0;
        if (!tally->charges) {
            pred_step_refuse(step, it, TOY_SPENT);
            continue;
        }
        pred_result result = pred_step_spawn(step, it->entity, it, &bullet);
        if (side->client) {
            seen.last_spawn = result;
            seen.bullets[it->id] = bullet;
        }
        if (result != PRED_OK)
            continue;
        tally->charges--;
        toy_body body = *(const toy_body *)pred_step_read(step, it->entity, TOY_BODY);
        body.velocity.x = BULLET_MPS;
        assert_ok(pred_step_add(step, bullet, TOY_BODY, &body));
    }
    for (const pred_command *it = NULL; (it = pred_step_command(step, TOY_AIM, it));) {
        const toy_body *me = pred_step_read(step, it->entity, TOY_BODY);
        if (me->position.x > 1 || pred_step_despawn(step, ITEM) != PRED_OK)
            pred_step_refuse(step, it, PRED_REASON_GAME);
    }
}

static void note_presence(pred_entity entity, pred_presence change, void **pointer, void *user)
{
    (void)user;
    size_t length = strlen(seen.presence);
    if (entity == seen.watched && length + 1 < sizeof seen.presence)
        seen.presence[length] = "AVJL"[change];
    if (!*pointer) {
        *pointer = &seen;
        seen.followers++;
    }
}

static rig_client *settle_armed(test_rig *rig, uint32_t charges)
{
    seen = (sightings){.watched = ITEM};
    rig->rule = fire_and_pick_up;
    rig->clients[0].config.hooks.presence = note_presence;
    rig_set_round_trip(rig, 200 * MS);
    rig_client *client = rig_settle(rig);
    /* The client learns of this only after it has acted. */
    assert_ok(pred_room_set(rig->room, ME, TOY_TALLY, &(toy_tally){.charges = charges}));
    seen.followers = 0;
    return client;
}

static pred_entity fire(rig_client *client)
{
    uint32_t id = toy_command(client, TOY_USE, 0);
    pred_entity bullet = pred_spawn_id(ME, id, 0, 0);
    seen.watched = bullet;
    await_event(client, PRED_EVENT_APPEARED);
    assert_int_equal(seen.bullets[id], bullet);
    return bullet;
}

static void assert_comings_and_goings(const rig_client *client, pred_entity entity,
                                      uint32_t appeared, uint32_t vanished, uint32_t forgotten)
{
    assert_int_equal(count_events(client, PRED_EVENT_APPEARED, entity), appeared);
    assert_int_equal(count_events(client, PRED_EVENT_VANISHED, entity), vanished);
    assert_int_equal(count_events(client, PRED_EVENT_FORGOTTEN, entity), forgotten);
}

static void a_spawn_is_drawn_at_once_and_its_confirmation_is_no_correction(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_armed(rig, 5);
    rig_run(rig, SECOND);
    rig_forget(rig);
    pred_entity bullet = fire(client);
    assert_null(pred_room_get(rig->room, bullet, TOY_BODY));
    rig_frames(client, 2);
    speed_range drawn = watch_speed(client, bullet, 60);
    assert_near(drawn.least, BULLET_MPS, 1.2);
    assert_near(drawn.most, BULLET_MPS, 1.2);
    assert_non_null(pred_client_received(client->handle, bullet, TOY_BODY));
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
    assert_string_equal(seen.presence, "A");
    assert_comings_and_goings(client, bullet, 1, 0, 0);

    assert_ok(pred_room_despawn(rig->room, bullet));
    rig_run(rig, SECOND);
    assert_string_equal(seen.presence, "AV");
    assert_comings_and_goings(client, bullet, 1, 1, 1);
}

static void of_two_shots_rolled_back_the_one_that_stands_keeps_its_handle(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_armed(rig, 1);
    pred_entity kept = fire(client);
    pred_entity lost = fire(client);
    await_event(client, PRED_EVENT_CORRECTION);
    assert_null(pred_client_received(client->handle, kept, TOY_BODY));
    assert_true(is_drawn(client, kept));
    assert_false(is_drawn(client, lost));
    rig_run(rig, SECOND);
    assert_comings_and_goings(client, kept, 1, 0, 0);
    assert_comings_and_goings(client, lost, 1, 1, 1);
    assert_ptr_equal(pred_client_pointer(client->handle, kept), &seen);
    assert_ptr_equal(rig_event(client, PRED_EVENT_FORGOTTEN, 0)->pointer, &seen);
    assert_int_equal(seen.followers, 2);
    assert_string_equal(seen.presence, "AAV");
}

static void a_refused_spawn_vanishes(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_armed(rig, 0);
    pred_entity bullet = fire(client);
    rig_run(rig, SECOND);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.reason, TOY_SPENT);
    assert_comings_and_goings(client, bullet, 1, 1, 1);
    assert_int_equal(rig_stats(client).predicted_entities, 1);
}

static void a_spawn_keeps_its_handle_when_its_command_is_moved(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_armed(rig, 5);
    rig_run(rig, SECOND);
    client->up.hold_until_ns = rig->now_ns + 100 * MS + TICKS(10);
    pred_entity bullet = fire(client);
    rig_run(rig, SECOND);
    assert_int_equal(rig_event(client, PRED_EVENT_VERDICT, 0)->verdict.outcome, PRED_MOVED);
    assert_comings_and_goings(client, bullet, 1, 0, 0);
    assert_int_equal(seen.followers, 1);
    assert_true(pred_client_is_predicted(client->handle, bullet));
}

static rig_client *stand_by_item(test_rig *rig)
{
    rig_client *client = settle_armed(rig, 0);
    spawn_mover(rig, ITEM, PRED_ROLE_PREDICTED, 10, 0);
    assert_ok(pred_room_set(rig->room, ITEM, TOY_TALLY, &(toy_tally){.coins = 7}));
    toy_spawn(rig->room, (pred_role){STRANGER, 0, PRED_ROLE_PREDICTED}, (pred_vec3){0, 0, 0});
    set_body(rig, STRANGER, (toy_body){.rotation.w = 1, .base = ITEM});
    rig_run(rig, SECOND);
    rig_forget(rig);
    return client;
}

static void a_predicted_despawn_is_never_drawn_again(void **state)
{
    rig_client *client = stand_by_item(*state);
    toy_command(client, TOY_AIM, 0);
    await_event(client, PRED_EVENT_VANISHED);
    assert_non_null(pred_client_received(client->handle, ITEM, TOY_BODY));
    assert_null(pred_client_simulated(client->handle, ITEM, TOY_BODY));
    rig_run(*state, SECOND);
    assert_comings_and_goings(client, ITEM, 0, 1, 1);
    assert_string_equal(seen.presence, "JV");
    assert_int_equal(rig_stats(client).corrections, 0);
}

static void an_undone_despawn_comes_back_whole_with_its_pointer(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stand_by_item(rig);
    assert_ok(pred_client_set_pointer(client->handle, ITEM, rig));
    toy_nudge(rig->room, ME, 1.5F);
    toy_command(client, TOY_AIM, 0);
    await_event(client, PRED_EVENT_VANISHED);
    rig_run(rig, SECOND);
    assert_comings_and_goings(client, ITEM, 1, 1, 0);
    assert_ptr_equal(rig_event(client, PRED_EVENT_APPEARED, 0)->pointer, rig);
    assert_string_equal(seen.presence, "JVA");
    assert_int_equal(toy_client_tally(client, ITEM).coins, 7);
    assert_int_equal(toy_client_body(client, STRANGER).base, ITEM);
    assert_true(drawn_body(client, ITEM).position.z == 10);
}

static void an_undone_despawn_comes_back_even_if_it_is_no_longer_predicted(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stand_by_item(rig);
    toy_nudge(rig->room, ME, 1.5F);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){.entity = ITEM}));
    toy_command(client, TOY_AIM, 0);
    rig_run(rig, SECOND);
    assert_comings_and_goings(client, ITEM, 1, 1, 0);
    assert_false(pred_client_is_predicted(client->handle, ITEM));
}

static void the_presence_hook_tells_of_joining_and_leaving_the_set(void **state)
{
    test_rig *rig = *state;
    rig_client *client = stand_by_item(rig);
    assert_ok(pred_room_set_role(rig->room, &(pred_role){.entity = ITEM}));
    rig_run(rig, SECOND);
    assert_string_equal(seen.presence, "JL");
    assert_ok(pred_room_set_role(rig->room, &(pred_role){ITEM, 0, PRED_ROLE_PREDICTED}));
    rig_run(rig, SECOND);
    assert_ok(pred_client_leave(client->handle, PRED_LEAVE_CLOSED, NULL));
    assert_string_equal(seen.presence, "JLJV");
    assert_int_equal(rig_stats(client).corrections, 0);
}

/* Without a command, and with chance, row order and a reference that all rest on the ids. */
static void scatter(pred_step *step, rig_side *side)
{
    (void)side;
    const toy_input *input = pred_step_input(step, ME);
    pred_entity previous = 0;
    for (uint32_t ordinal = 0; input->jump && ordinal < 3; ordinal++) {
        pred_entity shard;
        assert_ok(pred_step_spawn(step, ME, NULL, &shard));
        assert_int_equal(shard, pred_spawn_id(ME, 0, pred_step_tick(step), ordinal));
        assert_ok(
            pred_step_add(step, shard, TOY_BODY, &(toy_body){.rotation.w = 1, .base = previous}));
        previous = shard;
    }
    pred_rows rows = pred_step_rows(step, TOY_BODY);
    for (uint32_t i = 1; i < rows.count; i++)
        ((toy_body *)rows.data)[i].position.y +=
            (float)(i * (pred_step_random(step, rows.entities[i], 0) % 8));
}

static void both_sides_know_a_spawn_by_its_spawner_tick_and_ordinal(void **state)
{
    test_rig *rig = *state;
    rig->rule = scatter;
    rig_client *client = rig_settle(rig);
    toy_hold(client, (toy_input){.jump = true});
    rig_run(rig, SECOND);
    assert_int_equal(rig_stats(client).predicted_entities, 4);
    assert_int_equal(pred_room_column(rig->room, TOY_BODY).count, 4);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void a_spawn_past_the_limit_is_refused_and_the_correction_still_happens(void **state)
{
    test_rig *rig = *state;
    rig->clients[0].config.max_owned = 2;
    rig->clients[0].config.max_unowned = 0;
    rig_client *client = settle_armed(rig, 5);
    pred_entity first = fire(client);
    uint32_t id = toy_command(client, TOY_USE, 0);
    rig_frames(client, 2);
    assert_int_equal(seen.last_spawn, PRED_ERROR_FULL);
    rig_run(rig, 2 * SECOND);
    assert_int_equal(toy_client_tally(client, ME).charges, 3);
    assert_true(is_drawn(client, first) && is_drawn(client, pred_spawn_id(ME, id, 0, 0)));
    assert_int_equal(rig_stats(client).over_cap, 1);
    rig_forget(rig);
    rig_run(rig, SECOND);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
}

static void rename_ids(letter *sent, const pred_entity **ids, uint32_t count, size_t stride)
{
    uint8_t *copy = letter_keep(sent, *ids, count * stride);
    for (uint32_t i = 0; i < count; i++)
        if ((*(pred_entity *)(copy + i * stride)) >> 63)
            *(pred_entity *)(copy + i * stride) = SERVER_ID;
    *ids = (const pred_entity *)copy;
}

/* Makes the room a server that gives its one spawn an id of its own. */
static bool use_server_id(letter *sent, void *user)
{
    (void)user;
    pred_state *state = &sent->state;
    pred_column *columns = letter_keep(sent, state->columns, state->column_count * sizeof *columns);
    const pred_entity *roles = &state->roles->entity;
    rename_ids(sent, &roles, state->role_count, sizeof(pred_role));
    rename_ids(sent, &columns[TOY_BODY].entities, columns[TOY_BODY].count, sizeof(pred_entity));
    state->roles = (const pred_role *)roles;
    state->columns = columns;
    toy_body *me = letter_trait(sent, ME, TOY_BODY);
    me->base = me->base ? SERVER_ID : 0;
    return true;
}

static void an_alias_makes_a_servers_own_id_mean_the_spawn(void **state)
{
    test_rig *rig = *state;
    rig_client *client = settle_armed(rig, 5);
    rig_run(rig, SECOND);
    rig_forget(rig);
    client->down.edit = use_server_id;
    pred_entity bullet = fire(client);
    assert_ok(pred_client_alias(client->handle, SERVER_ID, bullet));
    rig_run(rig, SECOND);
    assert_int_equal(rig_stats(client).rerun_ticks, 0);
    assert_false(is_drawn(client, SERVER_ID));
    set_body(rig, ME, (toy_body){.rotation.w = 1, .base = bullet});
    rig_run(rig, SECOND);
    assert_int_equal(toy_client_body(client, ME).base, bullet);

    /* The alias goes with the spawn, so the server may use the id again. */
    assert_ok(pred_room_despawn(rig->room, bullet));
    await_event(client, PRED_EVENT_FORGOTTEN);
    spawn_mover(rig, SERVER_ID, 0, 0, 0);
    rig_run(rig, SECOND);
    assert_true(is_drawn(client, SERVER_ID));
    assert_comings_and_goings(client, bullet, 1, 1, 1);
}

static void wrong_aliases_are_refused(void **state)
{
    pred_client *handle = rig_settle(*state)->handle;
    pred_entity spawned = pred_spawn_id(ME, 1, 0, 0);
    assert_int_equal(pred_client_alias(handle, 0, spawned), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_alias(handle, spawned, spawned), PRED_ERROR_ARGUMENT);
    assert_int_equal(pred_client_alias(handle, SERVER_ID, ME), PRED_ERROR_ARGUMENT);
    pred_result result = PRED_OK;
    for (pred_entity id = SERVER_ID; id < 2000 && result == PRED_OK; id++)
        result = pred_client_alias(handle, id, spawned);
    assert_int_equal(result, PRED_ERROR_FULL);
}

int test_spawns(void)
{
    const struct CMUnitTest tests[] = {
        RIG_BOTH(a_spawn_is_drawn_at_once_and_its_confirmation_is_no_correction),
        RIG_BOTH(of_two_shots_rolled_back_the_one_that_stands_keeps_its_handle),
        RIG_BOTH(a_refused_spawn_vanishes),
        RIG_BOTH(a_spawn_keeps_its_handle_when_its_command_is_moved),
        RIG_BOTH(a_predicted_despawn_is_never_drawn_again),
        RIG_BOTH(an_undone_despawn_comes_back_whole_with_its_pointer),
        RIG_BOTH(an_undone_despawn_comes_back_even_if_it_is_no_longer_predicted),
        RIG_BOTH(the_presence_hook_tells_of_joining_and_leaving_the_set),
        RIG_BOTH(both_sides_know_a_spawn_by_its_spawner_tick_and_ordinal),
        RIG_BOTH(a_spawn_past_the_limit_is_refused_and_the_correction_still_happens),
        RIG_BOTH(an_alias_makes_a_servers_own_id_mean_the_spawn),
        RIG_ORDERED(wrong_aliases_are_refused),
    };
    return cmocka_run_group_tests_name("spawns", tests, NULL, NULL);
}
