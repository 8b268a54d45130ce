/* A room that plays on, whatever its peers send. */
#include "scenario/wire/game.h"
#include "script.h"
#include "target.h"

#include <math.h>
#include <stdlib.h>

/* Input is clamped, so no peer may have put a body out of bounds. */
static void check_bodies(const pred_room *room)
{
    pred_column column = pred_room_column(room, BODY);
    for (uint32_t i = 0; i < column.count; i++)
        if (!(fabsf(((const Body *)column.data)[i].velocity.x) <= 5))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    fuzz_script script;
    wire_witness witness = {0};
    pred_game game = wire_game();
    game.max_entities = 8;
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.user = &witness;
    config.allocator = reusing_allocator();
    config.flags = PRED_ROOM_RELAY_INPUT;
    config.max_players = 2;
    config.max_notices = 16;
    config.max_rewind_s = 0.2F;
    config.hooks.join = wire_join;
    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, script_start(&script, data, size));
    pred_room *room = NULL;
    if (pred_room_listen(&config, &listen, &room, NULL) != PRED_OK)
        abort();
    while (script_goes_on(&script)) {
        /* The room's host is fuzzed through plain messages. */
        if (script_take_call(&script))
            continue;
        if (pred_room_update(room, script.now_ns) != PRED_OK)
            abort();
        check_bodies(room);
    }
    pred_room_destroy(room);
    script_finish(&script);
    return 0;
}
