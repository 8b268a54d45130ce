/* The rink from above. Loose bodies are dim while they are over the cap. */
#include "physics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DRAWN = 1024 };

static scene_shape shape_of(pred_entity entity, const Body *body)
{
    const pred_quat q = body->rotation;
    scene_shape shape = {.position = body->position, .figure = SCENE_BALL};
    float size_m = BALL_RADIUS_M;
    if (body->kind == BODY_CRATE) {
        /* The heading of its x axis, or of its z axis if x points up. */
        const bool tipped = fabsf(2 * (q.x * q.y + q.z * q.w)) > 0.7F;
        shape.facing = tipped
                           ? atan2f(1 - 2 * (q.x * q.x + q.y * q.y), 2 * (q.x * q.z + q.y * q.w))
                           : atan2f(2 * (q.x * q.z - q.y * q.w), 1 - 2 * (q.y * q.y + q.z * q.z));
        shape.figure = SCENE_BOX;
        shape.colour = body->position.y > 2 * CRATE_HALF_M ? 0xE6B57EFF : 0xB87A3FFF;
        size_m = CRATE_HALF_M;
    } else if (body->kind == BODY_PUCK) {
        shape.colour = 0xD9534FFF;
        size_m = PUCK_RADIUS_M;
    } else {
        shape.colour = scene_player_colour((pred_player)entity);
    }
    shape.half_size = (pred_vec3){size_m, size_m, size_m};
    return shape;
}

static void draw_body(pred_client *client, pred_entity entity, const Body *body,
                      scene_picture *picture)
{
    const bool predicted = pred_client_is_predicted(client, entity);
    const Body *received = pred_client_received(client, entity, PHYSICS_BODY);
    if (predicted && received && (body->kind == BODY_BALL || !body->still_ticks)) {
        scene_shape ghost = shape_of(entity, received);
        ghost.flags = SCENE_GHOST;
        scene_add_shape(picture, ghost);
    }
    scene_shape shape = shape_of(entity, body);
    if (!predicted && body->kind != BODY_BALL)
        shape.colour &= 0xFFFFFF70;
    if (entity == pred_client_player(client))
        shape.flags = SCENE_FOCUS;
    scene_add_shape(picture, shape);
}

static int by_height(const void *a, const void *b)
{
    const float first = ((const scene_shape *)a)->position.y;
    const float second = ((const scene_shape *)b)->position.y;
    return (first > second) - (first < second);
}

void physics_draw(pred_client *client, scene_picture *picture)
{
    const Rink *rink = pred_client_received(client, RINK_ENTITY, PHYSICS_RINK);
    if (!rink)
        return;
    scene_add_shape(picture, (scene_shape){.half_size = {rink->half_m, 0, rink->half_m},
                                           .colour = 0x232A34FF,
                                           .flags = SCENE_GROUND});
    const uint32_t first = picture->count;
    pred_entity entities[MOST_DRAWN];
    Body bodies[MOST_DRAWN];
    const uint32_t count =
        pred_client_drawn_rows(client, PHYSICS_BODY, entities, bodies, MOST_DRAWN);
    for (uint32_t i = 0; i < count; i++)
        draw_body(client, entities[i], &bodies[i], picture);
    qsort(picture->shapes + first, picture->count - first, sizeof(scene_shape), by_height);

    pred_stats stats = {.size = sizeof stats};
    pred_client_stats(client, &stats);
    snprintf(picture->caption, sizeof picture->caption, "predicted %u  over the cap %u",
             stats.predicted_entities, stats.over_cap);
}
