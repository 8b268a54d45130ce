/* An 18-tick correction of a trait that has nothing to do with movement, for a character and a kart
 * that sweep among 500 streamed boxes, with the memo and without. */
#include "bench.h"
#include "workload.h"

#include <pred/client.h>

#include <math.h>

enum { MOVER, AMMO, BOX };
enum { CHARACTER = 1, KART = 2, BOXES = 500, SETTLING_TICKS = 120 };

typedef struct Mover {
    pred_vec3 position, velocity;
} Mover;

typedef struct Ammo {
    uint32_t rounds;
} Ammo;

typedef struct Box {
    pred_vec3 position, half_size;
} Box;

typedef struct Sweep {
    pred_vec3 from, by;
} Sweep;

typedef struct yard {
    pred_client *client;
    pred_tick tick;
    bool memoises;
} yard;

static void clip_axis(float from, float by, float centre, float half, float span[2])
{
    float a = (centre - half - from) / by;
    float b = (centre + half - from) / by;
    span[0] = fmaxf(span[0], fminf(a, b));
    span[1] = fminf(span[1], fmaxf(a, b));
}

/* The share of the way that is free. */
static void sweep(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)user;
    const Sweep *path = arguments;
    float free_share = 1;
    for (pred_cursor it = {0}; pred_step_next(step, BOX, &it);) {
        const Box *box = it.data;
        float span[2] = {0, free_share};
        clip_axis(path->from.x, path->by.x, box->position.x, box->half_size.x, span);
        clip_axis(path->from.y, path->by.y, box->position.y, box->half_size.y, span);
        clip_axis(path->from.z, path->by.z, box->position.z, box->half_size.z, span);
        free_share = span[0] <= span[1] ? span[0] : free_share;
    }
    *(float *)result = free_share;
}

static void move(pred_step *step, void *user)
{
    const yard *game = user;
    pred_rows rows = pred_step_rows(step, MOVER);
    for (uint32_t i = 0; i < rows.count; i++) {
        Mover *mover = (Mover *)rows.data + i;
        int sweeps = rows.entities[i] == KART ? 2 : 1;
        float time_s = pred_step_delta(step) / (float)sweeps *
                       (pred_step_tick(step) % 512 < 256 ? 1.0F : -1.0F);
        for (; sweeps > 0; sweeps--) {
            const pred_vec3 *speed = &mover->velocity;
            const Sweep path = {mover->position,
                                {speed->x * time_s, speed->y * time_s, speed->z * time_s}};
            float share = 0;
            if (game->memoises)
                pred_step_memo(step, &(pred_memo){rows.entities[i], sweep, NULL, &path, &share,
                                                  sizeof path, sizeof share, 3});
            else
                sweep(step, &path, &share, NULL);
            mover->position.x += path.by.x * share;
            mover->position.z += path.by.z * share;
        }
    }
}

/* The room agrees on all but the ammo. */
static void corrected_tick(void *context)
{
    static const pred_entity ids[] = {CHARACTER, KART};
    yard *game = context;
    const Ammo ammo = {(uint32_t)++game->tick};
    Mover movers[2];
    for (size_t i = 0; i < 2; i++)
        movers[i] = *(const Mover *)pred_client_recorded(game->client, game->tick, ids[i], MOVER);
    const pred_column columns[] = {{ids, movers, 2, MOVER, sizeof(Mover)},
                                   {ids, &ammo, 1, AMMO, sizeof ammo}};
    pred_client_receive_state(game->client, &(pred_state){.tick = game->tick,
                                                          .waited_ns = WORKLOAD_WAITED_NS,
                                                          .columns = columns,
                                                          .column_count = 2,
                                                          .omitted = PRED_OMITTED_UNCHANGED});
    pred_client_update(game->client, (int64_t)(game->tick * 1000000000 / 60));
}

static void build_yard(yard *game)
{
    static Box boxes[BOXES];
    static pred_entity box_ids[BOXES];
    for (uint32_t i = 0; i < BOXES; i++) {
        uint32_t row = i / 25;
        box_ids[i] = 10 + i;
        boxes[i] = (Box){{(float)(i % 25) * 4, 0, (float)row * 4}, {0.5F, 0.5F, 0.5F}};
    }
    const pred_role roles[] = {{CHARACTER, 1, 0}, {KART, 1, 0}};
    const Mover movers[] = {{{2, 0, 2}, {4, 0.001F, 0.01F}}, {{2, 0, 42}, {12, 0.001F, 0.01F}}};
    const pred_column columns[] = {
        {(const pred_entity[]){CHARACTER, KART}, movers, 2, MOVER, sizeof(Mover)},
        {box_ids, boxes, BOXES, BOX, sizeof(Box)}};
    pred_client_join(game->client,
                     &(pred_session){.player = 1, .round_trip_ns = WORKLOAD_ROUND_TRIP_NS});
    pred_client_receive_state(game->client, &(pred_state){.tick = game->tick,
                                                          .waited_ns = WORKLOAD_WAITED_NS,
                                                          .roles = roles,
                                                          .role_count = 2,
                                                          .columns = columns,
                                                          .column_count = 2});
    pred_client_update(game->client, (int64_t)(game->tick * 1000000000 / 60));
}

static double tick_us(bool memoises)
{
    static const pred_field mover_fields[] = {PRED_FIELD(Mover, position, PRED_POSITION),
                                              PRED_FIELD(Mover, velocity, PRED_VELOCITY)};
    static const pred_field ammo_fields[] = {PRED_FIELD(Ammo, rounds, PRED_U32)};
    static const pred_field box_fields[] = {PRED_FIELD(Box, position, PRED_POSITION),
                                            PRED_FIELD(Box, half_size, PRED_VEC3)};
    static const pred_trait traits[] = {
        {.layout = PRED_LAYOUT(Mover, mover_fields)},
        {.layout = PRED_LAYOUT(Ammo, ammo_fields)},
        {.layout = PRED_LAYOUT(Box, box_fields), .kind = PRED_TRAIT_STREAMED}};
    static const pred_system system = {"move", move, 0};
    pred_game description;
    pred_game_init(&description, sizeof description);
    description.traits = traits;
    description.trait_count = PRED_COUNT(traits);
    description.systems = &system;
    description.system_count = 1;
    description.max_entities = BOXES + 2;

    yard game = {.tick = 1000, .memoises = memoises};
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &description);
    config.user = &game;
    bench_check(pred_client_create(&config, &game.client, NULL) == PRED_OK, "a client is made");
    build_yard(&game);
    for (int i = 0; i < SETTLING_TICKS; i++)
        corrected_tick(&game);
    double best = bench_time_us(corrected_tick, &game, 4, 0.3);
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(game.client, &stats);
    bench_check((double)stats.rerun_ticks >= 17.9 * (double)(game.tick - 1000),
                "every tick corrects 18");
    pred_client_destroy(game.client);
    return best;
}

void bench_memo(void)
{
    double without = tick_us(false);
    double with = tick_us(true);
    bench_report("memo_tick_us", with);
    bench_at_least("memo_speedup", without / with, 8);
}
