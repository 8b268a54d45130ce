/* The dash: a command that costs a charge. If the room refuses it, the charge comes back with the
 * correction, because it is part of a predicted trait. */
#include "arena.h"
#include "maths.h"

#define DASH_MPS 18.0F
#define RECHARGE_S 2.0F

/* A timer is kept as the tick when it ends, so it does not change, and is not sent, every tick. */
static void recharge(pred_step *step)
{
    const pred_rows rows = pred_step_rows(step, TRAIT_WALKER);
    Walker *walkers = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        if (walkers[i].charges < MAX_CHARGES && pred_step_tick(step) >= walkers[i].recharged_at) {
            walkers[i].charges++;
            walkers[i].recharged_at += ticks_in(step, RECHARGE_S);
        }
    }
}

void arena_dash(pred_step *step, void *user)
{
    (void)user;
    recharge(step);
    for (const pred_command *dash = NULL; (dash = pred_step_command(step, COMMAND_DASH, dash));) {
        Body *body = arena_actor(step, dash);
        if (!body)
            continue;
        Walker *walker = pred_step_write(step, dash->entity, TRAIT_WALKER);
        if (walker->seat) {
            pred_step_refuse(step, dash, REASON_SEATED);
        } else if (walker->charges == 0) {
            pred_step_refuse(step, dash, REASON_NO_CHARGE);
        } else {
            if (walker->charges-- == MAX_CHARGES)
                walker->recharged_at = pred_step_tick(step) + ticks_in(step, RECHARGE_S);
            const pred_vec2 speed = scaled(direction(body->facing), DASH_MPS);
            body->velocity = (pred_vec3){speed.x, body->velocity.y, speed.y};
        }
    }
}
