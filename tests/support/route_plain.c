#include "support/route.h"

static int64_t waited_ns(const test_rig *rig, const letter *taken)
{
    return rig->hides_waits ? 0 : rig->now_ns - taken->arrives_ns;
}

static void room_receive(pred_room *room, int64_t now_ns, void *user)
{
    (void)now_ns;
    test_rig *rig = user;
    for (rig_client *client = rig->clients; client < rig->clients + RIG_MAX_CLIENTS; client++) {
        for (letter *taken; (taken = post_take(&client->up, rig->now_ns)); letter_free(taken)) {
            taken->actions.waited_ns = waited_ns(rig, taken);
            if (pred_room_receive(room, client->player, &taken->actions) == PRED_OK &&
                taken->actions.state_tick > client->told)
                client->told = taken->actions.state_tick;
        }
    }
}

static void room_send(pred_room *room, bool state_due, void *user)
{
    test_rig *rig = user;
    for (uint32_t i = 0; state_due && i < RIG_MAX_CLIENTS; i++) {
        rig_client *client = &rig->clients[i];
        pred_report report;
        pred_state state;
        if (!client->player ||
            pred_room_report(room, client->player, client->told, &report) != PRED_OK)
            continue;
        assert_ok(pred_room_state(room, client->player, &state));
        if (rig->delivery == PRED_ORDERED)
            client->told = report.tick;
        post_send(&client->down, &rig->game, letter_make(&rig->game, NULL, &report, &state),
                  rig->now_ns);
    }
}

static void client_receive(pred_client *handle, int64_t now_ns, void *user)
{
    (void)now_ns;
    rig_client *client = user;
    const test_rig *rig = client->side.rig;
    for (letter *taken; (taken = post_take(&client->down, rig->now_ns)); letter_free(taken)) {
        taken->report.waited_ns = taken->state.waited_ns = waited_ns(rig, taken);
        if (taken->report.tick)
            pred_client_receive_report(handle, &taken->report);
        if (taken->state.tick || taken->state.column_count)
            pred_client_receive_state(handle, &taken->state);
    }
}

static void client_send(pred_client *handle, void *user)
{
    rig_client *client = user;
    const test_rig *rig = client->side.rig;
    pred_actions actions;
    if (pred_client_take_actions(handle, rig->delivery, &actions))
        post_send(&client->up, &rig->game, letter_make(&rig->game, &actions, NULL, NULL),
                  rig->now_ns);
}

void route_plain_open(test_rig *rig)
{
    pred_error error = {0};
    rig->config.link = (pred_room_link){.receive = room_receive, .send = room_send, .user = rig};
    if (pred_room_create(&rig->config, &rig->room, &error) != PRED_OK)
        fail_msg("%s", error.message);
    for (rig_client *client = rig->clients; client < rig->clients + rig->client_count; client++) {
        client->config.link = (pred_client_link){client_receive, client_send, NULL, client};
        if (pred_client_create(&client->config, &client->handle, &error) != PRED_OK)
            fail_msg("%s", error.message);
        client->up.ordered = client->down.ordered = rig->delivery == PRED_ORDERED;
    }
}

void route_plain_join(rig_client *client)
{
    const test_rig *rig = client->side.rig;
    if (client->player)
        pred_room_leave(rig->room, client->player, PRED_LEAVE_CLOSED);
    post_clear(&client->up);
    post_clear(&client->down);
    pred_session session;
    assert_ok(pred_room_join(rig->room, NULL, 0, &session));
    session.duties = rig->duties;
    session.round_trip_ns = client->up.delay_ns + client->down.delay_ns;
    if (!session.round_trip_ns)
        session.round_trip_ns = 1;
    assert_ok(pred_client_join(client->handle, &session));
    client->player = session.player;
    client->told = 0;
}
