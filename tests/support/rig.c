#include "support/rig.h"

#include "support/toy.h"

test_rig *rig_create(const pred_game *game, pred_delivery delivery)
{
    test_rig *made = calloc(1, sizeof *made);
    assert_non_null(made);
    made->game = *game;
    made->delivery = delivery;
    made->client_count = 1;
    made->duties = PRED_DUTY_ALL;
    made->room_speed = 1;
    made->room_period_ns = MS;
    made->side.rig = made;
    pred_room_config_init(&made->config, sizeof made->config, &made->game);
    made->config.max_players = RIG_MAX_CLIENTS;
    made->config.user = &made->side;
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++) {
        rig_client *client = &made->clients[i];
        client->side = (rig_side){made, client};
        client->frame_hz = 60;
        client->phase_ns = (5 + 3 * (int64_t)i) * MS;
        client->up.seed = 2 * i;
        client->down.seed = 2 * i + 1;
        pred_client_config_init(&client->config, sizeof client->config, &made->game);
        client->config.user = &client->side;
    }
    rig_set_round_trip(made, 100 * MS);
    return made;
}

void rig_destroy(test_rig *rig)
{
    for (rig_client *client = rig->clients; client < rig->clients + RIG_MAX_CLIENTS; client++) {
        pred_client_destroy(client->handle);
        post_clear(&client->up);
        post_clear(&client->down);
        free(client->events);
    }
    pred_room_destroy(rig->room);
    free(rig);
}

static int set_up_toy(void **state, pred_delivery delivery)
{
    pred_game game = toy_game();
    test_rig *made = rig_create(&game, delivery);
    made->config.hooks.join = toy_join;
    *state = made;
    return 0;
}

int rig_setup_ordered(void **state)
{
    return set_up_toy(state, PRED_ORDERED);
}

int rig_setup_datagram(void **state)
{
    return set_up_toy(state, PRED_DATAGRAM);
}

int rig_teardown(void **state)
{
    rig_destroy(*state);
    return 0;
}

test_rig *rig_renew(void **state)
{
    pred_delivery delivery = ((test_rig *)*state)->delivery;
    rig_destroy(*state);
    set_up_toy(state, delivery);
    return *state;
}

void rig_set_round_trip(test_rig *rig, int64_t round_trip_ns)
{
    for (uint32_t i = 0; i < RIG_MAX_CLIENTS; i++)
        rig->clients[i].up.delay_ns = rig->clients[i].down.delay_ns = round_trip_ns / 2;
}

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

void rig_open(test_rig *rig)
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
        client->next_frame_ns = (double)client->phase_ns;
    }
}

void rig_join(rig_client *client)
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

rig_client *rig_start(test_rig *rig)
{
    rig_open(rig);
    for (uint32_t i = 0; i < rig->client_count; i++)
        rig_join(&rig->clients[i]);
    return rig->clients;
}

rig_client *rig_settle(test_rig *rig)
{
    rig_start(rig);
    rig_run(rig, 2 * SECOND);
    rig_forget(rig);
    return rig->clients;
}

static void update_room(test_rig *rig)
{
    pred_tick before = pred_room_tick(rig->room);
    assert_ok(pred_room_update(rig->room, rig->room_offset_ns + (int64_t)rig->room_ns));
    if (rig->after_tick && pred_room_tick(rig->room) != before)
        rig->after_tick(rig);
    rig->next_room_ns += rig->room_period_ns;
    rig->room_ns += (double)rig->room_period_ns * rig->room_speed;
}

static void log_events(rig_client *client)
{
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(client->handle, &event);
         client->events[client->event_count++] = event) {
        if (client->event_count < client->event_capacity)
            continue;
        client->event_capacity = 2 * client->event_capacity + 64;
        pred_event *grown = realloc(client->events, client->event_capacity * sizeof event);
        assert_non_null(grown);
        client->events = grown;
    }
}

static void run_frame(rig_client *client)
{
    int64_t now_ns = client->side.rig->now_ns;
    if (now_ns >= client->sleep_until_ns) {
        if (client->before_frame)
            client->before_frame(client);
        if (client->update)
            client->update(client, now_ns + client->offset_ns);
        else
            assert_ok(pred_client_update(client->handle, now_ns + client->offset_ns));
        log_events(client);
        client->frames++;
        if (client->after_frame)
            client->after_frame(client);
    }
    client->next_frame_ns += 1e9 / client->frame_hz;
}

/* Runs the room's next update or a client's next frame, unless that comes after `end_ns`. */
static bool run_next(test_rig *rig, int64_t end_ns)
{
    rig_client *first = NULL;
    int64_t at_ns = rig->next_room_ns;
    for (rig_client *client = rig->clients; client < rig->clients + rig->client_count; client++) {
        if ((int64_t)client->next_frame_ns < at_ns) {
            first = client;
            at_ns = (int64_t)client->next_frame_ns;
        }
    }
    rig->now_ns = at_ns < end_ns ? at_ns : end_ns;
    if (at_ns > end_ns)
        return false;
    if (first)
        run_frame(first);
    else
        update_room(rig);
    return true;
}

void rig_run(test_rig *rig, int64_t duration_ns)
{
    int64_t end_ns = rig->now_ns + duration_ns;
    while (run_next(rig, end_ns))
        ;
}

void rig_frames(rig_client *client, uint32_t count)
{
    for (uint64_t end = client->frames + count; client->frames < end;)
        run_next(client->side.rig, INT64_MAX);
}

void rig_run_to_tick(test_rig *rig, pred_tick tick)
{
    while (pred_room_tick(rig->room) < tick)
        run_next(rig, INT64_MAX);
}

void rig_forget(test_rig *rig)
{
    for (rig_client *client = rig->clients; client < rig->clients + rig->client_count; client++) {
        client->event_count = 0;
        client->base.size = sizeof client->base;
        assert_ok(pred_client_stats(client->handle, &client->base));
    }
}

/* Takes the base off a run of counts in pred_stats. */
static void count_from(pred_stats *stats, const pred_stats *base, size_t offset, size_t end)
{
    for (; offset < end; offset += sizeof(uint64_t))
        *(uint64_t *)((char *)stats + offset) -= *(const uint64_t *)((const char *)base + offset);
}

pred_stats rig_stats(const rig_client *client)
{
    pred_stats stats = {.size = sizeof stats};
    assert_ok(pred_client_stats(client->handle, &stats));
    count_from(&stats, &client->base, offsetof(pred_stats, ticks),
               offsetof(pred_stats, rerun_last_ns));
    count_from(&stats, &client->base, offsetof(pred_stats, traffic),
               offsetof(pred_stats, traffic) + sizeof stats.traffic);
    return stats;
}

pred_clock rig_clock(const rig_client *client)
{
    pred_clock clock = {.size = sizeof clock};
    assert_ok(pred_client_clock(client->handle, &clock));
    return clock;
}

pred_room_stats rig_room_stats(const test_rig *rig, pred_player player)
{
    pred_room_stats stats = {.size = sizeof stats};
    assert_ok(pred_room_get_stats(rig->room, player, &stats));
    return stats;
}

uint32_t rig_count(const rig_client *client, pred_event_kind kind)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < client->event_count; i++)
        count += client->events[i].kind == (uint32_t)kind;
    return count;
}

const pred_event *rig_event(const rig_client *client, pred_event_kind kind, uint32_t index)
{
    for (uint32_t i = 0; i < client->event_count; i++)
        if (client->events[i].kind == (uint32_t)kind && index-- == 0)
            return &client->events[i];
    fail_msg("too few events of kind %d", (int)kind);
    return NULL;
}
