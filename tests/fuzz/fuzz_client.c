/* A client that plays on, whatever its room sends. */
#include "scenario/wire/game.h"
#include "script.h"

#include <stdlib.h>
#include <string.h>

static void check_events(pred_client *client)
{
    for (pred_event event = {.size = sizeof event}; pred_client_next_event(client, &event);)
        for (const char *at = event.text; *at; at++)
            if (*at < ' ' || *at > '~')
                abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    fuzz_script script;
    wire_witness witness = {0};
    pred_game game = wire_game();
    pred_trait traits[WIRE_TRAITS];
    memcpy(traits, game.traits, sizeof traits);
    /* Small enough for a fuzzer to fill. */
    traits[SAMPLER].capacity = 3;
    game.traits = traits;
    game.max_entities = 8;
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.user = &witness;
    config.allocator = script_allocator();
    pred_connect_config connect;
    pred_connect_config_init(&connect, sizeof connect, script_start(&script, data, size));
    pred_client *client = NULL;
    if (pred_client_connect(&config, &connect, &client, NULL) != PRED_OK)
        abort();
    for (uint32_t frame = 0; script_goes_on(&script); frame++) {
        pred_client_set_input(client, &(Input){.move = 1, .jump = frame % 7 == 0});
        if (frame % 3 == 0)
            pred_client_command(client, frame % 2 ? SHOOT : BUY, 1, &(Buy){frame}, NULL);
        if (pred_client_update(client, script.now_ns) != PRED_OK)
            abort();
        check_events(client);
        pred_entity entities[8];
        Sampler samplers[8];
        Body bodies[8];
        pred_client_drawn_rows(client, BODY, entities, bodies, 8);
        pred_client_drawn_rows(client, SAMPLER, entities, samplers, 8);
    }
    pred_client_destroy(client);
    return 0;
}
