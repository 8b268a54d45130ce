/* A bot looks up a few times a second, as a person does, and holds its keys in between. */
#include "football.h"

#include <math.h>

#define RUN_UP_M 2.5F
#define GUARD_X_M 9.0F
#define FORESIGHT_S 0.3F

static pred_vec2 unit(float x, float y)
{
    const float length = fmaxf(sqrtf(x * x + y * y), 1e-3F);
    return (pred_vec2){x / length, y / length};
}

/* Two of a team go for the ball from behind it. The third guards the goal until the ball is near.
 */
static pred_vec2 choose_way(const Body *car, const Driver *driver, const Body *ball)
{
    const float forwards = driver->place % TEAMS ? -1 : 1;
    pred_vec2 goal = {ball->position.x + ball->velocity.x * FORESIGHT_S,
                      ball->position.z + ball->velocity.z * FORESIGHT_S};
    const pred_vec2 shot = unit(forwards * 2 * GUARD_X_M - goal.x, -goal.y);
    const pred_vec2 to_ball = unit(goal.x - car->position.x, goal.y - car->position.z);
    if (driver->place >= CARS - TEAMS && goal.x * forwards > -GUARD_X_M / 2)
        goal = (pred_vec2){-forwards * GUARD_X_M, goal.y / 3};
    else if (to_ball.x * shot.x + to_ball.y * shot.y < 0.3F)
        goal = (pred_vec2){goal.x - shot.x * RUN_UP_M, goal.y - shot.y * RUN_UP_M};
    return unit(goal.x - car->position.x, goal.y - car->position.z);
}

scene_controls football_decide(scene_mind *mind, const Body *car, const Driver *driver,
                               const Body *ball, double now_s)
{
    scene_controls controls = {0};
    if (car && driver && ball && now_s >= mind->turn_at_s) {
        mind->move = choose_way(car, driver, ball);
        mind->sprint = scene_random(&mind->random) < 0.5F;
        mind->turn_at_s = now_s + 0.2 + 0.3 * scene_random(&mind->random);
        controls.jump = scene_random(&mind->random) < 0.02F;
    }
    controls.move = mind->move;
    controls.sprint = mind->sprint;
    return controls;
}
