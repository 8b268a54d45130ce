#include "rig.h"

#include <stdlib.h>

static void note_leave(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    (void)room;
    (void)player;
    ((wire_rig *)user)->leaves[reason]++;
}

static void note_session(const pred_session *session, void *user)
{
    rig_player *player = user;
    player->session = *session;
    if (session->level_size)
        memcpy(player->level, session->level, session->level_size);
}

wire_rig *rig_create(pred_delivery delivery)
{
    wire_rig *rig = calloc(1, sizeof *rig);
    if (!rig)
        abort();
    rig->game = wire_game();
    rig->player_count = 1;
    rig->frame_ns = 1000000000 / 60 + 1;
    pred_sim_config_init(&rig->link, sizeof rig->link);
    rig->link.delivery = delivery;
    rig->link.max_clients = RIG_PLAYERS;
    rig->link.queue_bytes = 1 << 18;
    rig->link.conditions.round_trip_ms = 100;
    pred_room_config_init(&rig->config, sizeof rig->config, &rig->game);
    rig->config.user = rig;
    rig->config.max_players = RIG_PLAYERS;
    rig->config.hooks = (pred_room_hooks){.join = wire_join, .leave = note_leave};
    pred_listen_config_init(&rig->listen, sizeof rig->listen, (pred_transport){0});
    for (rig_player *player = rig->players; player < rig->players + RIG_PLAYERS; player++) {
        pred_client_config_init(&player->config, sizeof player->config, &rig->game);
        player->config.user = player;
        player->config.hooks.join = note_session;
        pred_connect_config_init(&player->connect, sizeof player->connect, (pred_transport){0});
    }
    return rig;
}

void rig_destroy(wire_rig *rig)
{
    for (uint32_t i = 0; i < RIG_PLAYERS; i++)
        pred_client_destroy(rig->players[i].client);
    pred_room_destroy(rig->room);
    pred_sim_destroy(rig->sim);
    free(rig);
}

static void expect_created(pred_result result, const pred_error *error)
{
    if (result != PRED_OK)
        fail_msg("%s", error->message);
}

void rig_open_room(wire_rig *rig)
{
    pred_error error;
    rig->listen.transport = tap_wrap(&rig->tap, pred_sim_server(rig->sim));
    expect_created(pred_room_listen(&rig->config, &rig->listen, &rig->room, &error), &error);
}

void rig_open(wire_rig *rig)
{
    pred_error error;
    expect_created(pred_sim_create(&rig->link, &rig->sim, &error), &error);
    rig_open_room(rig);
    for (uint32_t i = 0; i < rig->player_count; i++) {
        rig_player *it = &rig->players[i];
        it->connect.transport = tap_wrap(&it->tap, pred_sim_client(rig->sim, i));
        expect_created(pred_client_connect(&it->config, &it->connect, &it->client, &error), &error);
    }
}

rig_player *rig_start(wire_rig *rig)
{
    rig_open(rig);
    rig_run(rig, 2);
    return &rig->players[0];
}

static void play_frame(rig_player *player, int64_t now_ns)
{
    pred_client_set_input(player->client, &player->input);
    player->input.jump = false;
    assert_int_equal(pred_client_update(player->client, now_ns), PRED_OK);
    for (pred_event event = {.size = sizeof event};
         pred_client_next_event(player->client, &event);) {
        player->events[event.kind]++;
        if (event.kind == PRED_EVENT_LEFT)
            player->left = event;
        if (event.kind == PRED_EVENT_EFFECT_STARTED)
            player->effect = event;
        if (event.kind == PRED_EVENT_VERDICT) {
            player->verdict = event;
            player->outcomes[event.verdict.outcome]++;
        }
    }
}

void rig_frame(wire_rig *rig)
{
    if (rig->each_frame)
        rig->each_frame(rig);
    if (rig->room && !rig->room_paused)
        assert_int_equal(pred_room_update(rig->room, rig->now_ns), PRED_OK);
    for (rig_player *it = rig->players; it < rig->players + rig->player_count; it++)
        if (it->client && !it->paused)
            play_frame(it, rig->now_ns);
    rig->now_ns += rig->frame_ns;
}

void rig_run(wire_rig *rig, double seconds)
{
    for (int64_t end_ns = rig->now_ns + (int64_t)(seconds * 1e9); rig->now_ns < end_ns;)
        rig_frame(rig);
}

void rig_link(wire_rig *rig, pred_sim_conditions conditions)
{
    assert_int_equal(pred_sim_set_conditions(rig->sim, PRED_SIM_ALL_CLIENTS, &conditions, NULL),
                     PRED_OK);
}

void rig_spawn(wire_rig *rig, pred_role role, Body body)
{
    assert_int_equal(pred_room_spawn(rig->room, &role), PRED_OK);
    assert_int_equal(pred_room_set(rig->room, role.entity, BODY, &body), PRED_OK);
}

pred_stats rig_stats(const rig_player *player)
{
    pred_stats stats = {.size = sizeof stats};
    assert_int_equal(pred_client_stats(player->client, &stats), PRED_OK);
    return stats;
}

pred_room_stats rig_room_stats(const wire_rig *rig)
{
    pred_room_stats stats = {.size = sizeof stats};
    assert_int_equal(pred_room_get_stats(rig->room, 0, &stats), PRED_OK);
    return stats;
}

pred_clock rig_clock(const rig_player *player)
{
    pred_clock clock = {.size = sizeof clock};
    assert_int_equal(pred_client_clock(player->client, &clock), PRED_OK);
    return clock;
}

Body rig_body(const wire_rig *rig, const rig_player *player)
{
    const Body *body = pred_room_get(rig->room, rig_clock(player).player, BODY);
    assert_non_null(body);
    return body ? *body : (Body){0};
}

void rig_assert_plays(wire_rig *rig, rig_player *player)
{
    pred_entity me = rig_clock(player).player;
    Body before = rig_body(rig, player);
    uint32_t accepted = player->outcomes[PRED_ACCEPTED];
    player->input = (Input){.jump = true};
    assert_int_equal(pred_client_command(player->client, BUY, me, &(Buy){3}, NULL), PRED_OK);
    rig_run(rig, 1);
    Body after = rig_body(rig, player);
    assert_int_equal(after.jumps, before.jumps + 1);
    assert_int_equal(after.bought, before.bought + 3);
    assert_int_equal(player->outcomes[PRED_ACCEPTED], accepted + 1);
    assert_memory_equal(pred_client_received(player->client, me, BODY), &after, sizeof after);
    assert_memory_equal(pred_client_simulated(player->client, me, BODY), &after, sizeof after);
}

int rig_set_up_ordered(void **state)
{
    *state = rig_create(PRED_ORDERED);
    return 0;
}

int rig_set_up_datagram(void **state)
{
    *state = rig_create(PRED_DATAGRAM);
    return 0;
}

int rig_tear_down(void **state)
{
    rig_destroy(*state);
    return 0;
}
