/* The instant-hit shot. The flash is predicted. The room judges the hit against what the shooter
 * saw, so nobody has to aim ahead of a target. Shots pass over the walls. */
#include "arena.h"
#include "maths.h"

enum { SHOT_DAMAGE = 20 };

static float aim_of(const pred_command *shot)
{
    return ((const Aim *)shot->payload)->angle;
}

void arena_fire_shots(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *shot = NULL; (shot = pred_step_command(step, COMMAND_SHOOT, shot));) {
        const Body *shooter = arena_actor(step, shot);
        if (shooter)
            pred_step_emit(step, &(pred_effect){.type = EFFECT_SHOT,
                                                .entity = shot->entity,
                                                .command = shot->id,
                                                .value = aim_of(shot),
                                                .position = shooter->position});
    }
}

static void judge(pred_step *step, const pred_command *shot, const scene_witness *witness)
{
    const Body *shooter = pred_step_read(step, shot->entity, TRAIT_BODY);
    const pred_vec2 aim = direction(aim_of(shot));
    pred_effect impact = {.type = EFFECT_IMPACT, .key = shot->player};
    float nearest_m = SHOT_RANGE_M;

    const pred_rows targets = pred_step_rows(step, TRAIT_WALKER);
    for (uint32_t i = 0; i < targets.count; i++) {
        const pred_entity target = targets.entities[i];
        Body seen;
        if (target == shot->entity || !arena_are_neighbours(target, shot->entity) ||
            pred_step_rewind(step, shot, target, TRAIT_BODY, &seen) != PRED_OK)
            continue;
        if (witness->rewound)
            witness->rewound(shot, target, seen.position, witness->user);
        const pred_vec2 offset = way(shooter->position, seen.position);
        const float along_m = dot(aim, offset);
        if (along_m > 0 && along_m < nearest_m && fabsf(cross(aim, offset)) < WALKER_RADIUS_M) {
            nearest_m = along_m;
            impact.entity = target;
            impact.position = seen.position;
        }
    }
    if (impact.entity) {
        pred_step_emit(step, &impact);
        arena_hurt(step, impact.entity, shot->entity, SHOT_DAMAGE);
    }
}

/* Runs on the room only. It does not see the shots that arena_fire_shots refused. */
void arena_judge_shots(pred_step *step, void *user)
{
    const arena_side *side = user;
    for (const pred_command *shot = NULL; (shot = pred_step_command(step, COMMAND_SHOOT, shot));)
        judge(step, shot, &side->witness);
}
