#include "wire.h"

wire_notes notes;

static void note_leave(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    (void)room, (void)player, (void)user;
    notes.leaves[reason]++;
}

test_rig *wire_create(pred_delivery delivery)
{
    const pred_game game = wire_game();
    test_rig *rig = rig_create(&game, delivery);
    memset(&notes, 0, sizeof notes);
    rig->route = RIG_WIRE;
    rig->room_period_ns = TICKS(1);
    rig->config.user = &notes.room;
    rig->config.hooks = (pred_room_hooks){.join = wire_join, .leave = note_leave};
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++) {
        rig->clients[i].config.user = &notes.clients[i];
        rig->clients[i].phase_ns = 0;
        rig->clients[i].frame_hz = 0;
    }
    return rig;
}

int use_the_wire(void **state)
{
    static rig_recipe recipe = {wire_create};
    *state = &recipe;
    return 0;
}

rig_client *warm_up(test_rig *rig)
{
    rig_start(rig);
    rig_run(rig, 2 * SECOND);
    return rig->clients;
}

void hold(rig_client *client, Input input)
{
    assert_ok(pred_client_set_input(client->handle, &input));
}

void spawn_body(test_rig *rig, pred_role role, Body body)
{
    assert_ok(pred_room_spawn(rig->room, &role));
    assert_ok(pred_room_set(rig->room, role.entity, BODY, &body));
}

Body room_body(const test_rig *rig, const rig_client *client)
{
    const Body *body = pred_room_get(rig->room, rig_clock(client).player, BODY);
    assert_non_null(body);
    return body ? *body : (Body){0};
}

uint32_t count_outcomes(const rig_client *client, pred_outcome outcome)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rig_count(client, PRED_EVENT_VERDICT); i++)
        count += rig_event(client, PRED_EVENT_VERDICT, i)->verdict.outcome == (uint32_t)outcome;
    return count;
}

void assert_plays(test_rig *rig, rig_client *client)
{
    pred_entity me = rig_clock(client).player;
    Body before = room_body(rig, client);
    uint32_t accepted = count_outcomes(client, PRED_ACCEPTED);
    hold(client, (Input){.jump = true});
    assert_ok(pred_client_command(client->handle, BUY, me, &(Buy){3}, NULL));
    rig_run(rig, SECOND);
    Body after = room_body(rig, client);
    assert_int_equal(after.jumps, before.jumps + 1);
    assert_int_equal(after.bought, before.bought + 3);
    assert_int_equal(count_outcomes(client, PRED_ACCEPTED), accepted + 1);
    assert_memory_equal(pred_client_received(client->handle, me, BODY), &after, sizeof after);
    assert_memory_equal(pred_client_simulated(client->handle, me, BODY), &after, sizeof after);
}
