/* Driving, goals and kick-offs. */
#include "football.h"

#include <math.h>

#define TOP_MPS 8.0F
#define BOOSTED_MPS 12.0F
#define ENGINE_MPS2 9.0F
#define GRIP_PER_S 8.0F /* How fast a skid dies away. */
#define TURN_RADPS 3.5F
#define STEERING_RADPS2 18.0F
#define JUMP_MPS 4.0F
#define GOAL_DEPTH_M 0.15F /* The ball is in when it is this near the wall between the posts. */
#define CHEERING_S 1.5F

static float limit(float value, float most)
{
    return fmaxf(-most, fminf(value, most));
}

pred_vec2 football_heading(const Body *car)
{
    const pred_quat q = car->rotation;
    return (pred_vec2){1 - 2 * q.y * q.y, -2 * q.y * q.w};
}

/* A car turns towards where it is told to go, and speeds up the way that it points. */
static void drive_car(Body *car, const Pedals *pedals, float delta_s)
{
    const pred_vec2 ahead = football_heading(car), towards = pedals->towards;
    const float throttle = fminf(sqrtf(towards.x * towards.x + towards.y * towards.y), 1);
    const float along = ahead.x * towards.x + ahead.y * towards.y;
    const float across = ahead.y * towards.x - ahead.x * towards.y;
    const float turn = along < 0 ? copysignf(1, across) : limit(2 * across, 1);
    car->spin.y += limit(turn * TURN_RADPS - car->spin.y, STEERING_RADPS2 * delta_s);

    float speed = ahead.x * car->velocity.x + ahead.y * car->velocity.z;
    float skid = ahead.y * car->velocity.x - ahead.x * car->velocity.z;
    const float wanted =
        throttle * (pedals->boost ? BOOSTED_MPS : TOP_MPS) * (along < 0 ? 0.5F : 1);
    speed += limit(wanted - speed, ENGINE_MPS2 * delta_s);
    skid -= skid * fminf(GRIP_PER_S * delta_s, 1);
    car->velocity.x = ahead.x * speed + ahead.y * skid;
    car->velocity.z = ahead.y * speed - ahead.x * skid;
    if (pedals->jump && car->grounded)
        car->velocity.y = JUMP_MPS;
    if (throttle > 0 || pedals->jump)
        car->still_ticks = 0;
}

void football_drive(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, PHYSICS_BODY);
    Body *bodies = rows.data;
    for (uint32_t i = 0; i < rows.count; i++)
        if (bodies[i].kind == BODY_CAR)
            drive_car(&bodies[i], pred_step_input(step, rows.entities[i]), pred_step_delta(step));
}

/* The room names the tick well ahead, so clients predict this too. */
void football_kick_off(pred_step *step, void *user)
{
    (void)user;
    const Score *score = pred_step_read(step, RINK_ENTITY, FOOTBALL_SCORE);
    Body *ball = pred_step_write(step, BALL_ENTITY, PHYSICS_BODY);
    if (!score || !ball || score->kickoff != pred_step_tick(step))
        return;
    *ball = (Body){.position.y = 3 * FOOTBALL_RADIUS_M, .rotation.w = 1, .kind = BODY_FOOTBALL};
    pred_step_mark(step, BALL_ENTITY, PHYSICS_BODY, PRED_MARK_TELEPORT);
}

void football_referee(pred_step *step, void *user)
{
    const Level *level = &((const football_side *)user)->level;
    Score *score = pred_step_write(step, RINK_ENTITY, FOOTBALL_SCORE);
    const Body *ball = pred_step_read(step, BALL_ENTITY, PHYSICS_BODY);
    if (!score || !ball || score->kickoff >= pred_step_tick(step) ||
        fabsf(ball->position.z) >= level->goal_half_m ||
        fabsf(ball->position.x) < level->half_m - FOOTBALL_RADIUS_M - GOAL_DEPTH_M)
        return;
    score->goals[ball->position.x < 0]++;
    score->kickoff = pred_step_tick(step) + (pred_tick)(CHEERING_S / pred_step_delta(step));
}
