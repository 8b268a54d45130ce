#include "host.h"

#include "fail.h"

#include <math.h>
#include <pred/wire.h>

/* The room is given its own, scaled time, while the network keeps the true one. These stand between
 * the two. */

static void poll_at_true_time(int64_t room_ns, void *user)
{
    (void)room_ns;
    const host *self = user;
    self->transport.poll(self->now_ns, self->transport.user);
}

static bool receive_at_room_time(pred_packet *packet, void *user)
{
    const host *self = user;
    if (!self->transport.receive(packet, self->transport.user))
        return false;
    packet->waited_ns = llround((double)packet->waited_ns * self->chosen->room_speed);
    return true;
}

static pred_result pass_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    const host *self = user;
    return self->transport.send(peer, data, size, self->transport.user);
}

static void pass_flush(void *user)
{
    const host *self = user;
    self->transport.flush(self->transport.user);
}

static void pass_close(uint32_t peer, void *user)
{
    const host *self = user;
    self->transport.close(peer, self->transport.user);
}

bool host_create(host *self, const options *chosen, const scene_setup *setup, const pred_game *game,
                 pred_transport transport, pred_error *error)
{
    const scene *played = chosen->scene;
    *self = (host){.chosen = chosen, .transport = transport, .start_ns = -1};
    self->side = played->create_side(setup);
    if (!self->side)
        return fail(error, "Out of memory.");

    pred_room_config config;
    pred_room_config_init(&config, sizeof config, game);
    config.user = self->side;
    config.seed = chosen->seed;
    config.start_tick = chosen->start_tick;
    config.max_players = chosen->players;
    config.send_rate_hz = chosen->send_rate_hz;
    config.flags = chosen->relay ? PRED_ROOM_RELAY_INPUT : 0;
    played->configure_room(&config);

    transport.user = self;
    transport.poll = poll_at_true_time;
    transport.receive = receive_at_room_time;
    transport.send = pass_send;
    transport.flush = pass_flush;
    transport.close = pass_close;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, transport);
    return pred_room_listen(&config, &listen, &self->room, error) == PRED_OK &&
           (!played->build || played->build(self->room, self->side, error) == PRED_OK);
}

void host_destroy(host *self)
{
    pred_room_destroy(self->room);
    if (self->side)
        self->chosen->scene->destroy_side(self->side);
}

void host_update(host *self, int64_t now_ns)
{
    if (self->start_ns < 0)
        self->start_ns = now_ns;
    self->now_ns = now_ns;
    const double speed = self->chosen->room_speed;
    const double room_ns = (double)(now_ns - self->start_ns) * speed;
    pred_room_update(self->room, llround(room_ns));

    /* A microsecond late, so that no rounding makes the room wait for another tick. */
    const double tick_ns = 1e9 / self->chosen->tick_rate_hz;
    const double next_ns = (floor(room_ns / tick_ns) + 1) * tick_ns / speed;
    self->next_tick_ns = self->start_ns + llround(next_ns) + 1000;
}
