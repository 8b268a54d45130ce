#include "workload.h"

#include "bench.h"

#include <stdlib.h>
#include <string.h>

/* The floor keeps only what is live: the tick being judged, and those predicted after it. */
enum { FLOOR_SLOTS = WORKLOAD_LAG + 2, SETTLING_TICKS = 240 };

typedef struct Input {
    float move_x, move_z;
} Input;

static void translate(Body *bodies, uint32_t count)
{
    const float delta_s = 1.0F / 60;
    for (Body *body = bodies; body < bodies + count; body++) {
        body->position.x += body->velocity.x * delta_s;
        body->position.y += body->velocity.y * delta_s;
        body->position.z += body->velocity.z * delta_s;
    }
}

static void spin(Body *bodies, uint32_t count)
{
    const float half_s = 0.5F / 60;
    for (Body *body = bodies; body < bodies + count; body++) {
        pred_quat q = body->rotation;
        pred_vec3 w = {body->spin.x * half_s, body->spin.y * half_s, body->spin.z * half_s};
        float unit = 1.5F - 0.5F * (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        body->rotation = (pred_quat){unit * (q.x + w.x * q.w + w.y * q.z - w.z * q.y),
                                     unit * (q.y - w.x * q.z + w.y * q.w + w.z * q.x),
                                     unit * (q.z + w.x * q.y - w.y * q.x + w.z * q.w),
                                     unit * (q.w - w.x * q.x - w.y * q.y - w.z * q.z)};
    }
}

__attribute__((noinline)) static void integrate(const workload *load, Body *bodies, uint32_t count)
{
    translate(bodies, count);
    if (load->spins)
        spin(bodies, count);
}

static void integrate_system(pred_step *step, void *user)
{
    workload *load = user;
    pred_rows rows = pred_step_rows(step, 0);
    integrate(load, rows.data, rows.count);
    load->steps++;
}

pred_game workload_game(uint32_t count)
{
    static const pred_field body_fields[] = {
        PRED_FIELD(Body, position, PRED_POSITION), PRED_FIELD(Body, velocity, PRED_VELOCITY),
        PRED_FIELD(Body, rotation, PRED_ROTATION), PRED_FIELD(Body, spin, PRED_VEC3)};
    static const pred_field input_fields[] = {PRED_FIELD(Input, move_x, PRED_FLOAT),
                                              PRED_FIELD(Input, move_z, PRED_FLOAT)};
    static const pred_trait trait = {.layout = PRED_LAYOUT(Body, body_fields)};
    static const pred_system system = {"integrate", integrate_system, 0};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = &trait;
    game.systems = &system;
    game.trait_count = game.system_count = 1;
    game.input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game.max_entities = count;
    return game;
}

workload workload_make(uint32_t count, surprise kind)
{
    workload load = {.count = count, .surprise = kind, .tick = 1000};
    load.room = bench_alloc(count, sizeof(Body));
    load.told = kind == DIFFERS_SLIGHTLY ? bench_alloc(count, sizeof(Body)) : load.room;
    load.ids = bench_alloc(count, sizeof(pred_entity));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / 64;
        load.ids[i] = i + 1;
        load.room[i] = (Body){{(float)(i % 64) * 5 + 1, 1, (float)row * 5 + 1},
                              {2, 0.01F, 1},
                              {0.5F, 0.5F, 0.5F, 0.5F},
                              {0.1F, 0.2F, 0.3F}};
    }
    return load;
}

void workload_free(workload *load)
{
    pred_client_destroy(load->client);
    if (load->told != load->room)
        free(load->told);
    free(load->room);
    free(load->ids);
    free(load->live);
    free(load->ring);
}

/* Flips the lowest bit of every float. */
static void blur(workload *load)
{
    for (size_t at = 0; at < load->count * sizeof(Body); at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)load->room + at, sizeof bits);
        bits ^= 1;
        memcpy((char *)load->told + at, &bits, sizeof bits);
    }
}

void workload_room_tick(void *context)
{
    workload *load = context;
    integrate(load, load->room, load->count);
    float push = ++load->tick % 2 ? 0.25F : -0.25F;
    /* Turning round keeps positions small, however long the run. */
    for (uint32_t i = 0; load->tick % 4096 == 0 && i < load->count; i++)
        load->room[i].velocity = (pred_vec3){-load->room[i].velocity.x, -load->room[i].velocity.y,
                                             -load->room[i].velocity.z};
    if (load->surprise == DIFFERS_SLIGHTLY)
        blur(load);
    else if (load->surprise == ONE_IS_WRONG)
        load->room[load->count / 2].position.y += push;
    for (uint32_t i = 0; load->surprise == ALL_ARE_WRONG && i < load->count; i++)
        load->room[i].position.y += push;
}

void workload_bare_step(void *context)
{
    workload *load = context;
    integrate(load, load->room, load->count);
}

/* All that a game asks of the library in a frame, but for drawing. */
__attribute__((noinline)) static void client_frame(workload *load, const pred_role *roles)
{
    const Input input = {load->tick % 64 < 32 ? 1.0F : -1.0F, 0};
    const pred_column column = {load->ids, load->told, load->count, 0, sizeof(Body)};
    const pred_state state = {.tick = load->tick,
                              .waited_ns = WORKLOAD_WAITED_NS,
                              .roles = roles,
                              .role_count = roles ? load->count : 0,
                              .columns = &column,
                              .column_count = 1};
    pred_actions actions;
    pred_event event;
    event.size = sizeof event;
    pred_client_receive_state(load->client, &state);
    pred_client_set_input(load->client, &input);
    pred_client_update(load->client, (int64_t)(load->tick * 1000000000 / 60));
    pred_client_take_actions(load->client, PRED_ORDERED, &actions);
    while (pred_client_next_event(load->client, &event))
        continue;
}

void workload_client_tick(void *context)
{
    workload_room_tick(context);
    client_frame(context, NULL);
}

void workload_add_client(workload *load, float reach_m)
{
    pred_game game = workload_game(load->count);
    game.reach_m = reach_m;
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.user = load;
    config.max_unowned = load->count;
    bench_check(pred_client_create(&config, &load->client, NULL) == PRED_OK, "a client is made");
    const pred_session session = {.player = 1, .round_trip_ns = WORKLOAD_ROUND_TRIP_NS};
    pred_client_join(load->client, &session);

    pred_role *roles = bench_alloc(load->count, sizeof *roles);
    for (uint32_t i = 0; i < load->count; i++)
        roles[i] = (pred_role){load->ids[i], i == 0, i == 0 ? 0 : PRED_ROLE_PREDICTED};
    workload_room_tick(load);
    client_frame(load, roles);
    free(roles);
    for (int i = 0; i < SETTLING_TICKS; i++)
        workload_client_tick(load);
    pred_clock clock = {.size = sizeof clock};
    pred_client_clock(load->client, &clock);
    bench_check(clock.tick == load->tick + WORKLOAD_LAG + 1, "the client is 18 ticks ahead");
}

static Body *floor_slot(const workload *load, pred_tick tick)
{
    return load->ring + tick % FLOOR_SLOTS * load->count;
}

static void floor_step(workload *load, pred_tick tick)
{
    integrate(load, load->live, load->count);
    memcpy(floor_slot(load, tick), load->live, load->count * sizeof(Body));
    load->steps++;
}

void workload_floor_tick(void *context)
{
    workload *load = context;
    workload_room_tick(load);
    if (memcmp(floor_slot(load, load->tick), load->room, load->count * sizeof(Body)) != 0) {
        memcpy(load->live, load->room, load->count * sizeof(Body));
        for (pred_tick ahead = 1; ahead <= WORKLOAD_LAG; ahead++)
            floor_step(load, load->tick + ahead);
    }
    floor_step(load, load->tick + WORKLOAD_LAG + 1);
}

void workload_add_floor(workload *load)
{
    load->live = bench_alloc(load->count, sizeof(Body));
    load->ring = bench_alloc((size_t)FLOOR_SLOTS * load->count, sizeof(Body));
    workload_floor_tick(load);
}
