/* 256 ODE crates in piles of eight, one pile disturbed on every tick: a client's whole tick with a
 * whole-set re-run, over the same with a selective one. */
#include "bench.h"
#include "physics/physics.h"

#include <string.h>

enum { PILES = 32, CRATES = PILES * 8, DEPTH = 18, SETTLING_TICKS = 60, MEASURED_TICKS = 20 };
enum { WHOLE, SELECTIVE, CLIENTS };

/* A pile that sleeps costs next to nothing, however it is re-run. */
static void keep_awake(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, PHYSICS_BODY);
    for (uint32_t i = 0; i < rows.count; i++)
        ((Body *)rows.data)[i].still_ticks = 0;
}

static pred_room *make_piles(const pred_game *game, physics_side *side)
{
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, game);
    config.user = side;
    pred_room *room = NULL;
    bench_check(pred_room_create(&config, &room, NULL) == PRED_OK &&
                    physics_fill_rink(room, &side->setup) == PRED_OK,
                "the rink is built");
    for (pred_entity id = PHYSICS_FIRST_LOOSE; id < PHYSICS_FIRST_LOOSE + side->setup.bodies; id++)
        if (((const Body *)pred_room_get(room, id, PHYSICS_BODY))->kind != BODY_CRATE)
            pred_room_despawn(room, id);
    for (int i = 0; i < SETTLING_TICKS; i++)
        pred_room_step(room);
    bench_check(pred_room_column(room, PHYSICS_BODY).count == CRATES, "there are 256 crates");
    return room;
}

/* Takes the room's state, corrects, and steps on to DEPTH ticks past it. */
static void run_tick(pred_client *client, const pred_state *state)
{
    pred_clock clock = {.size = sizeof clock};
    pred_client_receive_state(client, state);
    pred_client_advance(client, state->time_ns, NULL);
    pred_client_reconcile(client);
    pred_client_clock(client, &clock);
    for (pred_tick tick = clock.tick; tick <= state->tick + DEPTH; tick++)
        pred_client_step(client, 0);
    pred_client_present(client);
}

static void disturb(pred_room *room)
{
    const pred_entity top = PHYSICS_FIRST_LOOSE + 7;
    Body crate = *(const Body *)pred_room_get(room, top, PHYSICS_BODY);
    crate.position.x += pred_room_tick(room) % 2 ? -0.08F : 0.08F;
    crate.still_ticks = 0;
    pred_room_set(room, top, PHYSICS_BODY, &crate);
    pred_room_step(room);
}

static void check_outcome(pred_room *room, pred_client *clients[CLIENTS])
{
    const pred_column crates = pred_room_column(room, PHYSICS_BODY);
    for (uint32_t i = 0; i < crates.count; i++)
        bench_check(!memcmp(pred_client_simulated(clients[0], crates.entities[i], PHYSICS_BODY),
                            pred_client_simulated(clients[1], crates.entities[i], PHYSICS_BODY),
                            crates.size),
                    "both re-runs give the same bits");
    for (int i = 0; i < CLIENTS; i++) {
        pred_stats stats = {.size = sizeof stats};
        pred_client_stats(clients[i], &stats);
        bench_check(stats.predicted_entities == CRATES && stats.corrections == MEASURED_TICKS &&
                        stats.rerun_ticks == MEASURED_TICKS * DEPTH,
                    "every tick corrects 18");
    }
}

/* The microseconds of each client's fastest tick. */
static void measure(bool sleeps, double best_us[CLIENTS])
{
    const scene_setup setup = {.tick_rate_hz = 60, .bodies = PILES * 12};
    pred_game game;
    scene_describe(&physics_scene, &setup, &game);
    const pred_system restless[] = {{"keep_awake", keep_awake, 0}, game.systems[1]};
    if (!sleeps)
        game.systems = restless;
    /* A side remembers nothing, so one serves all three. */
    physics_side *side = physics_scene.create_side(&setup);
    bench_check(side != NULL, "there is enough memory");
    pred_room *room = make_piles(&game, side);
    pred_session session;
    const uint32_t flags[CLIENTS] = {[WHOLE] = PRED_CLIENT_WHOLE_RERUN};
    pred_client *clients[CLIENTS];
    pred_room_join(room, NULL, 0, &session);
    for (int i = 0; i < CLIENTS; i++) {
        pred_client_config config;
        pred_client_config_init(&config, sizeof config, &game);
        config.user = side;
        config.max_unowned = CRATES;
        config.flags = flags[i] | PRED_CLIENT_SEQUENCE; /* No lead: the depth is ours to set. */
        bench_check(pred_client_create(&config, &clients[i], NULL) == PRED_OK, "a client is made");
        pred_client_join(clients[i], &session);
    }

    for (int tick = 0; tick <= MEASURED_TICKS; tick++) {
        pred_state state;
        disturb(room);
        pred_room_state(room, session.player, &state);
        state.time_ns = (int64_t)state.tick * 1000000000 / 60;
        for (int i = 0; i < CLIENTS; i++) {
            const double began_us = bench_now_us();
            run_tick(clients[i], &state);
            const double took_us = bench_now_us() - began_us;
            best_us[i] = tick <= 1 || took_us < best_us[i] ? took_us : best_us[i];
        }
    }
    check_outcome(room, clients);
    for (int i = 0; i < CLIENTS; i++)
        pred_client_destroy(clients[i]);
    pred_room_destroy(room);
    physics_scene.destroy_side(side);
}

void bench_physics(void)
{
    double us[CLIENTS];
    measure(false, us);
    bench_report("physics_whole_tick_us", us[WHOLE]);
    bench_report("physics_selective_tick_us", us[SELECTIVE]);
    bench_at_least("selective_speedup_physics", us[WHOLE] / us[SELECTIVE], 10);
    measure(true, us);
    bench_report("selective_speedup_physics_asleep", us[WHOLE] / us[SELECTIVE]);
}
