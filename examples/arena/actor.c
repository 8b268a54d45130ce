#include "arena.h"

Body *arena_actor(pred_step *step, const pred_command *command)
{
    Body *body = pred_step_write(step, command->entity, TRAIT_BODY);
    if (body && pred_step_write(step, command->entity, TRAIT_WALKER))
        return body;
    pred_step_refuse(step, command, REASON_NOT_A_PLAYER);
    return NULL;
}
