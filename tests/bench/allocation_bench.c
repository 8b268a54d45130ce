/* Counts every malloc, by anybody, while a room and a client play over a bad link. */
#include "bench.h"
#include "workload.h"

#include <pred/sim.h>
#include <pred/wire.h>

enum { ENTITIES = 64, PLAYED_TICKS = 1200 };

static uint64_t allocations;

/* The linker sends the program's and the library's calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *block, size_t size), (block, size))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void bench_allocations(void)
{
    workload load = workload_make(ENTITIES, AGREES);
    pred_game game = workload_game(ENTITIES);
    pred_sim_config link;
    pred_sim_config_init(&link, sizeof link);
    link.delivery = PRED_DATAGRAM;
    link.conditions = (pred_sim_conditions){.round_trip_ms = 150, .jitter_ms = 20, .loss_pct = 10};
    pred_sim *sim = NULL;
    bench_check(pred_sim_create(&link, &sim, NULL) == PRED_OK, "a link is made");
    pred_room_config room_config;
    pred_client_config client_config;
    pred_listen_config listen;
    pred_connect_config connect;
    pred_room_config_init(&room_config, sizeof room_config, &game);
    pred_client_config_init(&client_config, sizeof client_config, &game);
    pred_listen_config_init(&listen, sizeof listen, pred_sim_server(sim));
    pred_connect_config_init(&connect, sizeof connect, pred_sim_client(sim, 0));
    room_config.user = client_config.user = &load;
    pred_room *room = NULL;
    uint64_t before = allocations;
    bench_check(pred_room_listen(&room_config, &listen, &room, NULL) == PRED_OK &&
                    pred_client_connect(&client_config, &connect, &load.client, NULL) == PRED_OK &&
                    allocations > before,
                "creating is seen to allocate");

    before = allocations;
    for (uint32_t tick = 0; tick < PLAYED_TICKS; tick++) {
        pred_entity entity = load.ids[tick % ENTITIES];
        pred_room_despawn(room, load.ids[(tick + 8) % ENTITIES]);
        pred_room_spawn(room, &(pred_role){entity, 0, PRED_ROLE_PREDICTED});
        pred_room_set(room, entity, 0, &load.room[tick % ENTITIES]);
        pred_room_set(room, load.ids[(tick + 32) % ENTITIES], 0, load.room);
        pred_room_update(room, tick * 1000000000LL / 60);
        pred_client_update(load.client, tick * 1000000000LL / 60);
    }
    uint64_t made = allocations - before;
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(load.client, &stats);
    bench_check(stats.corrections > 0, "the client was corrected");
    bench_at_most("allocations_after_create", (double)made, 0);
    workload_free(&load);
    pred_room_destroy(room);
    pred_sim_destroy(sim);
}
