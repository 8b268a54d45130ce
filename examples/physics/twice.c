/* A builder or a solver that differs from run to run would make clients correct for ever, so the
 * room looks for that before it opens. */
#include "physics.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TICKS = 3 };

typedef struct trial {
    void *side;
    pred_room *room;
} trial;

static pred_result build(trial *one, physics_builder *builder, const scene_setup *setup)
{
    one->side = physics_scene.create_side(setup);
    if (!one->side)
        return PRED_ERROR_MEMORY;
    pred_game game;
    scene_describe(&physics_scene, setup, &game);
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.user = one->side;
    pred_result result = pred_room_create(&config, &one->room, NULL);
    if (result == PRED_OK)
        result = builder(one->room, setup);
    for (int i = 0; i < TICKS && result == PRED_OK; i++)
        result = pred_room_step(one->room);
    return result;
}

/* The first body of `a` that is otherwise in `b`, or 0. */
static pred_entity first_difference(pred_room *a, pred_room *b)
{
    const pred_column column = pred_room_column(a, PHYSICS_BODY);
    for (uint32_t i = 0; i < column.count; i++) {
        const void *other = pred_room_get(b, column.entities[i], PHYSICS_BODY);
        if (!other || memcmp((const char *)column.data + i * column.size, other, column.size) != 0)
            return column.entities[i];
    }
    return 0;
}

pred_result physics_build_twice(physics_builder *builder, const scene_setup *setup,
                                pred_error *error)
{
    trial trials[2] = {0};
    pred_result result = PRED_OK;
    for (int i = 0; i < 2 && result == PRED_OK; i++)
        result = build(&trials[i], builder, setup);
    if (result != PRED_OK)
        snprintf(error->message, sizeof error->message, "The rink could not be built: %s.",
                 pred_result_text(result));
    for (int i = 0; i < 2 && result == PRED_OK; i++) {
        const pred_entity entity = first_difference(trials[i].room, trials[1 - i].room);
        if (entity) {
            result = PRED_ERROR_DESCRIPTION;
            snprintf(error->message, sizeof error->message,
                     "Body %" PRIu64 " differs between two builds of the rink.", entity);
        }
    }
    for (int i = 0; i < 2; i++) {
        pred_room_destroy(trials[i].room);
        physics_scene.destroy_side(trials[i].side);
    }
    error->result = (int32_t)result;
    return result;
}
