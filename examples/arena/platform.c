/* The moving platform. It is predicted, so it is on the same tick as a client's own walker; an
 * interpolated one would be a round trip behind, and would correct its rider all the time. */
#include "maths.h"
#include "yard.h"

void arena_move_platforms(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, TRAIT_PLATFORM);
    const Platform *platforms = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = pred_step_write(step, rows.entities[i], TRAIT_BODY);
        if (!body)
            continue;
        /* It turns before it moves, so that its velocity is what carries riders in this tick. */
        if (body->position.x > platforms[i].to_x)
            body->velocity.x = -fabsf(body->velocity.x);
        if (body->position.x < platforms[i].from_x)
            body->velocity.x = fabsf(body->velocity.x);
        body->position = advanced(body->position, body->velocity, pred_step_delta(step));
    }
}

pred_entity arena_platform_under(pred_step *step, pred_vec3 position)
{
    const pred_entity platform = yard_entity(yard_at(position), FIXTURE_PLATFORM);
    const Body *body = pred_step_read(step, platform, TRAIT_BODY);
    if (!body)
        return 0;
    const pred_vec2 offset = way(body->position, position);
    return fabsf(offset.x) < PLATFORM_HALF_M && fabsf(offset.y) < PLATFORM_HALF_M ? platform : 0;
}
