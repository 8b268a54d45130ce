#include "host.h"

#include "fail.h"

#include <math.h>

/* The room is given its own, scaled time, while the network keeps the true one. These stand between
 * the two. */

static void poll_at_true_time(int64_t room_ns, void *user)
{
    (void)room_ns;
    const host_end *self = user;
    self->transport.poll(self->owner->now_ns, self->transport.user);
}

static bool receive_at_room_time(pred_packet *packet, void *user)
{
    const host_end *self = user;
    if (!self->transport.receive(packet, self->transport.user))
        return false;
    packet->waited_ns = llround((double)packet->waited_ns * self->owner->chosen->room_speed);
    return true;
}

static pred_result pass_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    const host_end *self = user;
    return self->transport.send(peer, data, size, self->transport.user);
}

static void pass_flush(void *user)
{
    const host_end *self = user;
    self->transport.flush(self->transport.user);
}

static void pass_close(uint32_t peer, void *user)
{
    const host_end *self = user;
    self->transport.close(peer, self->transport.user);
}

static pred_transport on_room_time(host_end *end)
{
    pred_transport transport = end->transport;
    transport.user = end;
    transport.poll = poll_at_true_time;
    transport.receive = receive_at_room_time;
    transport.send = pass_send;
    transport.flush = pass_flush;
    transport.close = pass_close;
    return transport;
}

static void admit(pred_gate *gate, pred_ticket ticket, const void *token, uint32_t size, void *user)
{
    (void)gate;
    const host *self = user;
    const options *chosen = self->chosen;
    pred_room_admit(chosen->scene->series->choose_room(self->rooms, chosen->matches, token, size),
                    ticket, NULL, 0);
}

static bool open_room(host *self, scene_setup setup, const pred_game *game, pred_error *error)
{
    const options *chosen = self->chosen;
    const scene *played = chosen->scene;
    setup.room = self->room_count;
    scene_room *own = &self->rooms[setup.room];
    own->side = played->create_side(&setup);
    if (!own->side)
        return fail(error, "Out of memory.");
    self->room_count++;

    pred_room_config config;
    pred_room_config_init(&config, sizeof config, game);
    config.user = own->side;
    config.seed = chosen->seed + setup.room;
    config.start_tick = chosen->start_tick;
    config.max_players = chosen->players;
    config.send_rate_hz = chosen->send_rate_hz;
    config.flags = chosen->relay ? PRED_ROOM_RELAY_INPUT : 0;
    played->configure_room(&config);

    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, (pred_transport){0});
    listen.gate = self->gate;
    if (played->series)
        played->series->configure_listen(&listen);
    /* Holding seats takes a secret, which a link in memory cannot draw. It has no strangers. */
    if (played->series && chosen->transport == TRANSPORT_SIM)
        config.secret[0] = 1;
    return pred_room_listen(&config, &listen, &own->room, error) == PRED_OK &&
           (!played->build || played->build(own->room, own->side, error) == PRED_OK);
}

bool host_create(host *self, const options *chosen, const scene_setup *setup, const pred_game *game,
                 const pred_transport *ends, uint32_t end_count, pred_error *error)
{
    const scene_series *series = chosen->scene->series;
    *self = (host){.chosen = chosen, .start_ns = -1};
    pred_transport transports[TRANSPORT_KINDS];
    for (uint32_t i = 0; i < end_count; i++) {
        self->ends[i] = (host_end){self, ends[i]};
        transports[i] = on_room_time(&self->ends[i]);
    }
    pred_gate_config config;
    pred_gate_config_init(&config, sizeof config);
    config.transports = transports;
    config.transport_count = end_count;
    config.max_players = chosen->players;
    config.admit = series ? admit : NULL;
    config.user = self;
    config.queue_bytes = series ? config.queue_bytes : 0;
    bool good = pred_gate_create(&config, &self->gate, error) == PRED_OK;
    while (good && self->room_count < (series ? series->rooms * chosen->matches : 1))
        good = open_room(self, *setup, game, error);
    self->room = self->rooms[0].room;
    return good;
}

void host_destroy(host *self)
{
    pred_gate_destroy(self->gate);
    for (const scene_room *one = self->rooms; one < self->rooms + self->room_count; one++) {
        pred_room_destroy(one->room);
        self->chosen->scene->destroy_side(one->side);
    }
}

pred_room_stats host_stats(const host *self)
{
    pred_room_stats all = {.size = sizeof all};
    for (uint32_t i = 0; i < self->room_count; i++) {
        pred_room_stats one = {.size = sizeof one};
        pred_room_get_stats(self->rooms[i].room, 0, &one);
        all.players += one.players;
        all.player_ticks += one.player_ticks;
        all.late_inputs += one.late_inputs;
        for (uint32_t reason = 0; reason < PRED_COUNT(all.leaves); reason++)
            all.leaves[reason] += one.leaves[reason];
        for (uint32_t why = 0; why < PRED_DROP_COUNT; why++)
            all.traffic.drops[why] += one.traffic.drops[why];
    }
    return all;
}

void host_update(host *self, int64_t now_ns, bool resting)
{
    if (self->start_ns < 0)
        self->start_ns = now_ns;
    self->now_ns = now_ns;
    const double speed = self->chosen->room_speed;
    const double room_ns = (double)(now_ns - self->start_ns) * speed;
    const double *stall_ms = self->chosen->room_stall_ms;
    if (resting || stall_ms[0] == 0 ||
        fmod(room_ns * 1e-6, stall_ms[1]) < stall_ms[1] - stall_ms[0])
        pred_gate_update(self->gate, llround(room_ns));
    const scene_series *series = self->chosen->scene->series;
    for (uint32_t first = 0; series && first < self->room_count; first += series->rooms)
        series->direct(&self->rooms[first], resting);

    /* A microsecond late, so that no rounding makes the room wait for another tick. */
    const double tick_ns = 1e9 / self->chosen->tick_rate_hz;
    const double next_ns = (floor(room_ns / tick_ns) + 1) * tick_ns / speed;
    self->next_tick_ns = self->start_ns + llround(next_ns) + 1000;
}
