/* The door: nobody owns it, and every client predicts it. It answers its own player at once, and
 * corrects the others when they hear that it moved. */
#include "maths.h"
#include "yard.h"

void arena_work_doors(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *use = NULL; (use = pred_step_command(step, COMMAND_USE, use));) {
        const Body *body = arena_actor(step, use);
        if (!body)
            continue;
        const uint32_t yard = yard_at(body->position);
        if (!within(body->position, yard_place(yard, FIXTURE_DOOR), USE_RANGE_M))
            continue;
        Door *door = pred_step_write(step, yard_entity(yard, FIXTURE_DOOR), TRAIT_DOOR);
        if (door)
            door->shut = !door->shut;
    }
}
