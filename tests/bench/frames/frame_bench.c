/* What a whole frame costs a client: the wire, the update, its events and drawing everything, less
 * the game's own systems.
 *
 * Each scene is played once over a simulated link, untimed. Fresh clients are then given the same
 * input and packets, in turns with the floor, and each frame counts at its least time. */
#include "../bench.h"
#include "floor.h"
#include "tape.h"
#include "witness.h"

#include <math.h>
#include <pred/sim.h>
#include <pred/wire.h>
#include <stdio.h>
#include <stdlib.h>

enum { REPLAYS = 3, ROOM_UPDATES_A_FRAME = 4, WARMING_FRAMES = 4 };

static const scene scenes[] = {
    {"match", .kids = 64, .crates = 500, .side_m = 90, .join_frames = 120, .timed_frames = 900},
    {"world", .kids = 640, .crates = 12400, .side_m = 500, .sight_m = 247, .join_frames = 120,
     .timed_frames = 150},
    {"budget", .kids = 200, .crates = 800, .side_m = 160, .budget_bytes = 600, .join_frames = 240,
     .timed_frames = 150},
};

typedef struct frame_cost {
    double update_us, draw_us, floor_us;
} frame_cost;

typedef struct trial {
    snowfight *fight;
    uint32_t frames;
    tape *tape;
    frame_floor *floor;
    picture played; /* The last frame of the game itself. */
    frame_cost *least;
    size_t client_bytes;
    double entities_drawn, bytes_down;
} trial;

typedef struct player {
    pred_client *client;
    whim whim;
} player;

static int64_t time_ns(uint32_t frame, uint32_t room_update)
{
    return (frame * ROOM_UPDATES_A_FRAME + room_update) * 1000000000LL /
           (TICK_RATE_HZ * ROOM_UPDATES_A_FRAME);
}

/* Of the join only the updates count, so drawing starts just before it ends. */
static bool is_drawn(const trial *it, uint32_t frame)
{
    return frame + WARMING_FRAMES >= it->fight->scene->join_frames;
}

static player player_connect(trial *it, pred_transport transport)
{
    pred_client_config config = snowfight_client_config(it->fight);
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, transport);
    it->client_bytes = pred_client_connect_memory(&config, &connect);
    player made = {.whim.dice = PLAYERS_KID};
    bench_check(pred_client_connect(&config, &connect, &made.client, NULL) == PRED_OK,
                "a client is made");
    return made;
}

/* All of a frame but drawing. Gives its time without the systems'. */
static double player_update(player *who, snowfight *fight, uint32_t frame)
{
    Controls controls = *whim_next(&who->whim);
    controls.throwing = frame % 100 < 75; /* Far more than the other kids do. */
    pred_event event = {.size = sizeof event};
    fight->systems_us = 0;
    double began = bench_now_us();
    pred_client_set_input(who->client, &controls);
    pred_result result = pred_client_update(who->client, time_ns(frame, ROOM_UPDATES_A_FRAME - 1));
    while (pred_client_next_event(who->client, &event))
        bench_check(event.kind != PRED_EVENT_LEFT, "the client stays in the room");
    double took_us = bench_since_us(began);
    bench_check(result == PRED_OK, "the client updates");
    return took_us - fight->systems_us;
}

static pred_sim *open_link(void)
{
    pred_sim_config config;
    pred_sim_config_init(&config, sizeof config);
    config.delivery = PRED_DATAGRAM;
    config.max_clients = 1;
    config.conditions = (pred_sim_conditions){.round_trip_ms = 100, .jitter_ms = 10, .loss_pct = 1};
    pred_sim *sim = NULL;
    bench_check(pred_sim_create(&config, &sim, NULL) == PRED_OK, "a link is made");
    return sim;
}

static pred_room *open_room(snowfight *fight, pred_transport transport)
{
    pred_room_config config = snowfight_room_config(fight);
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, transport);
    listen.state_budget_bytes = fight->scene->budget_bytes;
    pred_room *room = NULL;
    bench_check(pred_room_listen(&config, &listen, &room, NULL) == PRED_OK, "a room is made");
    snowfight_populate(fight, room);
    return room;
}

/* Makes the tape and the floor's script. */
static void play(trial *it)
{
    uint32_t join_frames = it->fight->scene->join_frames;
    pred_sim *sim = open_link();
    pred_room *room = open_room(it->fight, pred_sim_server(sim));
    it->tape = tape_make(pred_sim_client(sim, 0));
    player who = player_connect(it, tape_record(it->tape));
    witness seen = {0};
    for (uint32_t frame = 0; frame < it->frames; frame++) {
        if (frame == join_frames)
            seen = witness_begin(it->fight, who.client);
        for (uint32_t update = 0; update < ROOM_UPDATES_A_FRAME; update++)
            pred_room_update(room, time_ns(frame, update));
        player_update(&who, it->fight, frame);
        if (!is_drawn(it, frame))
            continue;
        picture_draw(&it->played, who.client);
        floor_note(it->floor, who.client, &it->played);
        if (frame >= join_frames)
            witness_frame(&seen, room, who.client, &it->played);
    }
    it->bytes_down = (double)witness_bytes_received(&seen, who.client);
    it->entities_drawn = witness_end(&seen, who.client);
    pred_client_destroy(who.client);
    pred_room_destroy(room);
    pred_sim_destroy(sim);
}

static void replay_client(trial *it, picture *drawn)
{
    player who = player_connect(it, tape_play(it->tape));
    for (uint32_t frame = 0; frame < it->frames; frame++) {
        frame_cost *least = &it->least[frame];
        least->update_us = fmin(least->update_us, player_update(&who, it->fight, frame));
        if (!is_drawn(it, frame))
            continue;
        double began = bench_now_us();
        picture_draw(drawn, who.client);
        least->draw_us = fmin(least->draw_us, bench_since_us(began));
    }
    pred_client_destroy(who.client);
    bench_check(tape_played_alike(it->tape) && picture_equals(drawn, &it->played),
                "a replay sends and draws what the game did");
}

static void replay_floor(trial *it, picture *drawn)
{
    floor_rewind(it->floor);
    for (uint32_t frame = 0; frame < it->frames; frame++) {
        if (!is_drawn(it, frame))
            continue;
        frame_cost *least = &it->least[frame];
        double began = bench_now_us();
        floor_frame(it->floor, drawn);
        least->floor_us = fmin(least->floor_us, bench_since_us(began));
    }
    bench_check(floor_arrived(it->floor, drawn), "the floor draws what the client knew");
}

static void report_figure(const scene *where, const char *name, double value)
{
    char key[64];
    (void)snprintf(key, sizeof key, "%s_%s", name, where->name);
    bench_report(key, value);
}

static void report(const trial *it)
{
    const scene *where = it->fight->scene;
    double join_worst_us = 0;
    frame_cost mean = {0};
    for (uint32_t frame = 0; frame < where->join_frames; frame++)
        join_worst_us = fmax(join_worst_us, it->least[frame].update_us);
    for (uint32_t frame = where->join_frames; frame < it->frames; frame++) {
        mean.update_us += it->least[frame].update_us / where->timed_frames;
        mean.draw_us += it->least[frame].draw_us / where->timed_frames;
        mean.floor_us += it->least[frame].floor_us / where->timed_frames;
    }
    report_figure(where, "frame_entities", it->entities_drawn);
    report_figure(where, "frame_us", mean.update_us + mean.draw_us);
    report_figure(where, "frame_update_us", mean.update_us);
    report_figure(where, "frame_draw_us", mean.draw_us);
    report_figure(where, "frame_floor_us", mean.floor_us);
    report_figure(where, "frame_vs_floor", (mean.update_us + mean.draw_us) / mean.floor_us);
    report_figure(where, "join_worst_us", join_worst_us);
    report_figure(where, "down_kb_per_s",
                  it->bytes_down * 1e-3 * TICK_RATE_HZ / where->timed_frames);
    report_figure(where, "client_mb", (double)it->client_bytes * 1e-6);
}

static void measure(const scene *where)
{
    trial it = {.fight = snowfight_make(where), .frames = where->join_frames + where->timed_frames};
    const pred_game *game = &it.fight->game;
    picture drawn = picture_make(game);
    it.played = picture_make(game);
    it.floor = floor_make(game);
    it.least = bench_alloc(it.frames, sizeof *it.least);
    for (uint32_t frame = 0; frame < it.frames; frame++)
        it.least[frame] = (frame_cost){INFINITY, INFINITY, INFINITY};

    play(&it);
    for (int replay = 0; replay < REPLAYS; replay++) {
        replay_client(&it, &drawn);
        replay_floor(&it, &drawn);
    }
    report(&it);

    free(it.least);
    tape_free(it.tape);
    floor_free(it.floor);
    picture_free(&it.played);
    picture_free(&drawn);
    snowfight_free(it.fight);
}

void bench_frames(void)
{
    for (size_t i = 0; i < PRED_COUNT(scenes); i++)
        measure(&scenes[i]);
}
