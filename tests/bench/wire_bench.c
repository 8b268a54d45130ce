/* The wire's figures: bytes each way, the room's time for many players, and a client's decoding. */
#include "bench.h"

#include "base/maths.h"
#include "wire/actions.h"
#include "wire/handshake.h"
#include "wire/part.h"

#include <pred/sim.h>

#include <stdio.h>
#include <stdlib.h>

enum { TICK_NS = 1000000000 / 60 + 1, WALKERS = 256, MOST_PLAYERS = 128, LONGEST_TRIP = 16 };
enum { WARM_UP = 120, TIMED = 61 }; /* Ticks. */

typedef struct Walker {
    pred_vec3 position;
    pred_quat facing;
} Walker;

typedef struct Stick {
    int16_t x, y, rising, toggle;
} Stick;

static const pred_field walker_fields[] = {
    PRED_FIELD(Walker, position, PRED_POSITION, .precision = 0.001F),
    PRED_FIELD(Walker, facing, PRED_ROTATION, .precision = (float)(0.1 * PD_PI / 180)),
};

static const pred_field stick_fields[] = {
    PRED_FIELD(Stick, x, PRED_I16),
    PRED_FIELD(Stick, y, PRED_I16),
    PRED_FIELD(Stick, rising, PRED_I16),
    PRED_FIELD(Stick, toggle, PRED_I16),
};

static const pred_trait walker_trait = {.layout = PRED_LAYOUT(Walker, walker_fields)};

/* The `user` of a room. */
typedef struct crowd {
    bool moving;
    double system_us;
} crowd;

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times, TIMED, sizeof *times, compare_times);
    return times[TIMED / 2];
}

/* Each walks at 5 m/s along a curve that swings from side to side, as tight as a 4 m circle. */
static void walk(pred_step *step, void *user)
{
    crowd *it = user;
    double start_us = bench_now_us();
    pred_rows rows = pred_step_rows(step, 0);
    float time_s = (float)pred_step_tick(step) * pred_step_delta(step);
    for (uint32_t i = 0; it->moving && i < rows.count; i++) {
        Walker *walker = (Walker *)rows.data + i;
        float heading = (float)i + 2.5F * sinf(time_s * (0.2F + (float)(i % 7) * 0.05F) + (float)i);
        walker->position.x += 5 * pred_step_delta(step) * sinf(heading);
        walker->position.z += 5 * pred_step_delta(step) * cosf(heading);
        walker->facing = (pred_quat){0, sinf(heading / 2), 0, cosf(heading / 2)};
    }
    it->system_us += bench_now_us() - start_us;
}

static pred_game walking_game(uint32_t entities)
{
    static const pred_system system = {"walk", walk, PRED_SYSTEM_ROOM_ONLY};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = &walker_trait;
    game.trait_count = 1;
    game.systems = &system;
    game.system_count = 1;
    game.input = (pred_layout)PRED_LAYOUT(Stick, stick_fields);
    game.max_entities = entities;
    return game;
}

static Stick stick_at(pred_tick tick)
{
    double angle = 2 * PD_PI * (double)(tick % 256) / 256;
    return (Stick){(int16_t)lround(30000 * cos(angle)), (int16_t)lround(30000 * sin(angle)),
                   (int16_t)(uint16_t)(tick * 64), (int16_t)(tick / 32 % 2)};
}

/* A join hook that gives each player one of the walkers. */
static bool take_a_walker(pred_room *room, pred_player player, const void *token, uint32_t size,
                          void *user)
{
    (void)token;
    (void)size;
    (void)user;
    return pred_room_set_role(room, &(pred_role){.entity = player, .owner = player}) == PRED_OK;
}

static pred_room *open_room(const pred_game *game, crowd *walkers, pred_transport transport,
                            bool owned)
{
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, game);
    config.user = walkers;
    config.max_players = transport.max_peers;
    config.hooks.join = owned ? take_a_walker : NULL;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, transport);
    pred_room *room = NULL;
    bench_check(pred_room_listen(&config, &listen, &room, NULL) == PRED_OK, "no room");
    for (uint32_t i = 0; i < game->max_entities; i++) {
        const Walker walker = {{(float)(i % 64) * 3, 1, (float)(i >> 6) * 3}, {0, 0, 0, 1}};
        pred_room_spawn(room, &(pred_role){.entity = i + 1});
        pred_room_set(room, i + 1, 0, &walker);
    }
    return room;
}

/* Per tick. */
typedef struct link_figures {
    double up_bytes, down_bytes, receive_us;
} link_figures;

static pred_stats stats_of(const pred_client *client)
{
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    return stats;
}

/* One real client, 100 ms from its room. */
static link_figures measure_link(pred_delivery delivery, uint32_t entities, bool moving,
                                 uint32_t ticks)
{

    pred_game game = walking_game(entities);
    crowd walkers = {.moving = moving};
    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.delivery = delivery;
    link.max_clients = 1;
    link.queue_bytes = 1 << 22;
    link.conditions.round_trip_ms = 100;
    pred_sim *sim = NULL;
    bench_check(pred_sim_create(&link, &sim, NULL) == PRED_OK, "no link");
    pred_room *room = open_room(&game, &walkers, pred_sim_server(sim), false);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, pred_sim_client(sim, 0));
    pred_client *client = NULL;
    bench_check(pred_client_connect(&config, &connect, &client, NULL) == PRED_OK, "no client");

    pred_stats before = {0};
    double times_us[TIMED];
    pred_clock clock = {.size = sizeof clock};
    for (int64_t frame = 0; frame < WARM_UP + ticks; frame++) {
        before = frame == WARM_UP ? stats_of(client) : before;
        pred_room_update(room, frame * TICK_NS);
        double start_us = bench_now_us();
        pred_client_receive(client, frame * TICK_NS);
        times_us[frame % TIMED] = bench_now_us() - start_us;
        uint32_t due = 0;
        pred_client_advance(client, frame * TICK_NS, &due);
        pred_client_reconcile(client);
        for (; due > 0; due--) {
            pred_client_clock(client, &clock);
            Stick stick = stick_at(clock.input_tick + 1);
            pred_client_set_input(client, &stick);
            pred_client_step(client, 0);
        }
        pred_client_send(client);
    }
    pred_stats after = stats_of(client);
    bench_check(clock.state_tick + 8 > pred_room_tick(room) &&
                    pred_client_received(client, entities, 0),
                "the client fell behind");
    pred_client_destroy(client);
    pred_room_destroy(room);
    pred_sim_destroy(sim);
    return (link_figures){(double)(after.traffic.bytes_sent - before.traffic.bytes_sent) / ticks,
                          (double)(after.traffic.bytes_received - before.traffic.bytes_received) /
                              ticks,
                          median(times_us)};
}

/* A transport with players behind it who send input and acknowledge all state, after round trips of
 * 2 to 13 ticks, but decode none. Real clients would need gigabytes, and flush the room's caches.
 */
typedef struct audience {
    pred_transport transport;
    pred_traffic traffic;
    pd_format format;
    pd_arena arena;
    pred_tick tick;
    uint32_t next;
    struct {
        pd_channel channel;
        pd_action_log log;
        uint32_t lanes[PD_INPUT_LOG * 4];
        pd_receipt receipts[LONGEST_TRIP];
        uint8_t message[PD_HANDSHAKE_SIZE + PD_BITS_SLACK];
        uint32_t size;
    } players[MOST_PLAYERS];
    uint8_t sink[PD_LARGEST_MESSAGE];
} audience;

static void audience_poll(int64_t now_ns, void *user)
{
    (void)now_ns;
    ((audience *)user)->next = 0;
}

static bool audience_receive(pred_packet *packet, void *user)
{
    audience *it = user;
    if (it->next == it->transport.max_peers)
        return false;
    *packet = (pred_packet){.data = it->players[it->next].message,
                            .size = it->players[it->next].size,
                            .peer = it->next};
    it->next++;
    return true;
}

static pred_result audience_send(uint32_t peer, const void *data, uint32_t size, void *user)
{
    audience *it = user;
    memcpy(it->sink, data, size);
    pd_receipt *receipt = &it->players[peer].receipts[it->tick % LONGEST_TRIP];
    *receipt = (pd_receipt){it->tick, UINT64_MAX};
    return PRED_OK;
}

static void audience_flush(void *user)
{
    (void)user;
}

static void audience_close(uint32_t peer, void *user)
{
    (void)peer;
    (void)user;
}

/* Writes what a player says before the room's next tick. */
static void audience_speak(audience *it, uint32_t peer)
{
    pd_channel *channel = &it->players[peer].channel;
    pd_action_log *log = &it->players[peer].log;
    uint8_t *buffer = it->players[peer].message;
    pd_bits bits =
        pd_channel_begin(channel, it->tick ? PD_PLAY : PD_HELLO, buffer, PD_HANDSHAKE_SIZE);
    if (it->tick) {
        const Stick sticks[] = {stick_at(it->tick - 1), stick_at(it->tick), stick_at(it->tick + 1)};
        const pred_input inputs[] = {{.tick = it->tick, .data = &sticks[0]},
                                     {.tick = it->tick + 1, .data = &sticks[1]},
                                     {.tick = it->tick + 2, .data = &sticks[2]}};
        uint32_t count = channel->ordered ? 1 : 3;
        pd_action_message message = {
            {{it->players[peer].receipts[(it->tick - 2 - peer % 12) % LONGEST_TRIP]},
             .receipt_count = 1},
            {.inputs = inputs + 3 - count, .input_count = count}};
        pd_actions_write(&bits, PD_SMALLEST_MESSAGE, &it->format, log, channel->ordered, &message);
        pd_action_log_keep(log, &it->format, &message, channel->ordered);
        if (channel->ordered)
            pd_bits_patch(buffer, 1, (uint32_t)(it->tick - 1) % 8);
    } else {
        pd_hello hello;
        pd_hello_init(&hello, &it->format.schema);
        hello.message_size = channel->message_size;
        hello.baseline_words = UINT32_MAX;
        pd_hello_pass(&bits, &hello);
    }
    it->players[peer].size = pd_bits_finish(&bits);
}

/* The library's time in one of the room's updates. */
static double measure_room_us(pred_delivery delivery, uint32_t players, uint32_t entities)
{

    static audience it;
    pred_game game = walking_game(entities);
    it = (audience){.transport = {sizeof(pred_transport), delivery,
                                  delivery == PRED_ORDERED ? PD_LARGEST_MESSAGE : 1200, players,
                                  &it, NULL, audience_poll, audience_receive, audience_send,
                                  audience_flush, audience_close, NULL, NULL}};
    pd_schema_init(&it.format.schema, &game, NULL);
    pd_format_lay_out(&it.format, &it.arena);
    bench_check(pd_arena_open(&it.arena, &(pred_allocator){0}, NULL) == PRED_OK, "no memory");
    pd_format_lay_out(&it.format, &it.arena);
    for (uint32_t peer = 0; peer < players; peer++) {
        it.players[peer].channel = pd_channel_start(&it.transport, &it.traffic, peer);
        it.players[peer].log.lanes = it.players[peer].lanes;
    }
    crowd walkers = {.moving = true};
    pred_room *room = open_room(&game, &walkers, it.transport, true);
    double times_us[TIMED];
    for (it.tick = 0; it.tick < WARM_UP + TIMED; it.tick++) {
        for (uint32_t peer = 0; peer < players; peer++)
            audience_speak(&it, peer);
        walkers.system_us = 0;
        double start_us = bench_now_us();
        pred_room_update(room, (int64_t)it.tick * TICK_NS);
        times_us[it.tick % TIMED] = bench_now_us() - start_us - walkers.system_us;
    }
    pred_room_stats stats = {.size = sizeof stats};
    pred_room_get_stats(room, 0, &stats);
    bench_check(stats.players == players &&
                    !memcmp(stats.traffic.drops, it.traffic.drops, sizeof it.traffic.drops),
                "the room dropped a player or a message");
    pred_room_destroy(room);
    pd_arena_close(&it.arena);
    return median(times_us);
}

void bench_wire(void)
{
    const double tick_us = TICK_NS / 1e3;
    bench_at_most("input_bytes_ordered", measure_link(PRED_ORDERED, 1, false, 1024).up_bytes, 5);
    bench_at_most("input_bytes_datagram", measure_link(PRED_DATAGRAM, 1, false, 1024).up_bytes, 17);
    bench_at_most("state_bytes_moving",
                  measure_link(PRED_DATAGRAM, WALKERS, true, 600).down_bytes / WALKERS, 4);
    bench_report("state_bytes_moving_ordered",
                 measure_link(PRED_ORDERED, WALKERS, true, 600).down_bytes / WALKERS);
    bench_at_most("state_bytes_resting",
                  measure_link(PRED_DATAGRAM, WALKERS, false, 600).down_bytes / WALKERS, 0.05);
    bench_at_most(
        "room_growth_10x",
        measure_room_us(PRED_DATAGRAM, 64, 5000) / measure_room_us(PRED_DATAGRAM, 64, 500), 11);
    bench_at_most("room_tick_share", measure_room_us(PRED_DATAGRAM, 128, 1000) / tick_us, 0.125);
    bench_report("room_tick_share_ordered", measure_room_us(PRED_ORDERED, 128, 1000) / tick_us);
    const uint32_t widths[] = {1, 64, 1024, 8192};
    for (uint32_t i = 0; i < PRED_COUNT(widths); i++) {
        char key[32];
        (void)snprintf(key, sizeof key, "decode_us_%u", widths[i]);
        bench_report(key, measure_link(PRED_DATAGRAM, widths[i], true, TIMED).receive_us);
    }
}
