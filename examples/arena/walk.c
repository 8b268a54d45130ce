/* Walking: held input (the stick, sprint), a press (jump) and an effect (footsteps). */
#include "maths.h"
#include "yard.h"

#define WALK_MPS 5.0F
#define SPRINT_MPS 8.0F
#define JUMP_MPS 7.0F
#define GRIP_MPS2 40.0F
#define TURN_RAD_PER_S 12.0F
#define STRIDE_S 0.3F

static void steer(Body *body, const Input *input, float delta)
{
    const pred_vec2 stick = at_most(input->move, 1);
    const pred_vec2 wanted = scaled(stick, input->sprint ? SPRINT_MPS : WALK_MPS);
    const pred_vec2 change = {wanted.x - body->velocity.x, wanted.y - body->velocity.z};
    body->velocity = shifted(body->velocity, at_most(change, GRIP_MPS2 * delta));
    body->facing = turned(body->facing, stick, TURN_RAD_PER_S * delta);
}

/* Another player is in the way, but is never moved: a client does not step them, and knows only
 * where they were a round trip ago. Such contact is what prediction cannot get right. */
static void avoid_others(pred_step *step, pred_entity self, Body *body)
{
    for (pred_cursor other = {0}; pred_step_next(step, TRAIT_BODY, &other);) {
        if (other.entity >= FIRST_FIXTURE)
            break;
        const pred_vec3 there = ((const Body *)other.data)->position;
        if (other.entity == self || !within(body->position, there, 2 * WALKER_RADIUS_M))
            continue;
        const pred_vec2 towards = way(body->position, there);
        const float closing = dot(on_ground(body->velocity), towards);
        if (closing > 0)
            body->velocity =
                shifted(body->velocity, scaled(towards, -closing / dot(towards, towards)));
    }
}

static void land(pred_step *step, Body *body, Walker *walker)
{
    const pred_entity platform = arena_platform_under(step, body->position);
    const float floor_m = platform ? PLATFORM_TOP_M : 0;
    walker->grounded = body->position.y <= floor_m;
    body->base = walker->grounded ? platform : 0;
    if (walker->grounded) {
        body->position.y = floor_m;
        body->velocity.y = 0;
    }
}

static void make_footsteps(pred_step *step, pred_entity self, const Body *body)
{
    const bool foot_falls = (pred_step_tick(step) + self) % ticks_in(step, STRIDE_S) == 0;
    if (foot_falls && length(on_ground(body->velocity)) > WALK_MPS / 2)
        pred_step_emit(
            step,
            &(pred_effect){.type = EFFECT_FOOTSTEP, .entity = self, .position = body->position});
}

void arena_walk(pred_step *step, void *user)
{
    (void)user;
    const float delta = pred_step_delta(step);
    const pred_rows rows = pred_step_rows(step, TRAIT_WALKER);
    Walker *walkers = rows.data;
    for (uint32_t i = 0; i < rows.count; i++) {
        const pred_entity self = rows.entities[i];
        const Input *input = pred_step_input(step, self);
        Body *body = pred_step_write(step, self, TRAIT_BODY);
        if (!body || walkers[i].seat)
            continue;

        const Body *base = pred_step_read(step, body->base, TRAIT_BODY);
        if (base)
            body->position = advanced(body->position, base->velocity, delta);
        steer(body, input, delta);
        if (input->jump && walkers[i].grounded)
            body->velocity.y = JUMP_MPS;
        body->velocity.y -= GRAVITY_MPS2 * delta;
        avoid_others(step, self, body);
        yard_move(step, body, WALKER_RADIUS_M);
        land(step, body, &walkers[i]);
        if (walkers[i].grounded)
            make_footsteps(step, self, body);
    }
}
