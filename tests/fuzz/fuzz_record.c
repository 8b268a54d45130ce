/* Reads and plays any bytes as a recording: as they are, and with their checksums made good. */
#include "support/courier.h"
#include "target.h"
#include "unit/diagnose/reseal.h"

#include <stdlib.h>
#include <string.h>

/* A recording's settings size its client, and large ones are slow. */
static void *allocate(size_t size, void *user)
{
    (void)user;
    return size < (size_t)2 << 20 ? malloc(size) : NULL;
}

static void release(void *block, size_t size, void *user)
{
    (void)size, (void)user;
    free(block);
}

static void observe(const pred_observation *seen, void *user)
{
    (void)user;
    char text[PRED_VALUE_TEXT_SIZE];
    if (strlen(seen->name) >= sizeof seen->name ||
        strlen(seen->event.text) >= sizeof seen->event.text ||
        strlen(pred_value_text(&seen->event.correction.actual, text)) >= sizeof text ||
        seen->event.correction.cause >= PRED_CAUSE_COUNT)
        abort();
}

static void play(const uint8_t *bytes, size_t size)
{
    pred_recording recording = {.size = sizeof recording};
    if (pred_recording_read(bytes, size, &recording, observe, NULL, NULL) != PRED_OK)
        return;
    if (recording.whole_size > size || strlen(recording.note) >= sizeof recording.note)
        abort();
    const pred_game game = courier_game(false);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.allocator = (pred_allocator){allocate, release, NULL};
    pred_replay *replay = NULL;
    pred_replay_create(&config, bytes, size, &replay, NULL);
    for (courier_body body; pred_replay_next(replay);)
        for (pred_entity entity = 1; entity <= 2; entity++)
            pred_client_drawn(pred_replay_client(replay), entity, COURIER_BODY, &body);
    pred_replay_destroy(replay);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pred_recording_read(data, size, NULL, observe, NULL, NULL);
    uint8_t *copy = size ? malloc(size) : NULL;
    if (copy) {
        reseal(memcpy(copy, data, size), size);
        play(copy, size);
    }
    free(copy);
    return 0;
}
