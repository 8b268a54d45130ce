/* A client that keeps its promises, whatever bytes its room sends and whatever its host calls. */
#include "host.h"
#include "match.h"
#include "script.h"
#include "target.h"

static void make_call(host *it)
{
    uint32_t call = tape_pick(it->choices, HOST_CALLS + 1);
    if (call == HOST_CALLS)
        pred_client_rejoin(it->client);
    else
        host_make_call(it, (host_call)call);
}

/* The player keeps moving, so that states have something to correct. */
static void play_frame(host *it, uint32_t frame)
{
    match_steer(it->client, frame);
    require(pred_client_update(it->client, it->now_ns) == PRED_OK, "a client can update");
    pred_entity entities[8];
    Sampler samplers[8];
    Body bodies[8];
    pred_client_drawn_rows(it->client, BODY, entities, bodies, 8);
    pred_client_drawn_rows(it->client, SAMPLER, entities, samplers, 8);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    fuzz_script script;
    wire_witness witness = {0};
    const pred_game game = match_client_game(data[0]);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.user = &witness;
    config.allocator = reusing_allocator();
    config.max_effects = AUDITED_EFFECTS / 2;
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, script_start(&script, data, size));
    match_configure_client(data[0], &connect);
    host it = {.choices = &script.tape, .config = &config};
    require(pred_client_connect(&config, &connect, &it.client, NULL) == PRED_OK,
            "a client is made");
    for (uint32_t frame = 0; script_goes_on(&script);) {
        it.now_ns = script.now_ns;
        if (script_take_call(&script))
            make_call(&it);
        else
            play_frame(&it, frame++);
        host_read_events(&it);
    }
    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(it.client, &stats);
    match_note_reach(data[0], &stats.traffic);
    host_finish(&it);
    script_finish(&script);
    return 0;
}
