/* From a player's or a bot's controls to its ball's velocity. */
#include "physics.h"

#include <math.h>

#define ROLL_MPS 4.0F
#define SPRINT_MPS 6.5F
#define DASH_MPS 10.0F
#define JUMP_MPS 5.0F
#define STEER_MPS2 20.0F
#define ERRAND_S 3.0
#define SWERVE_M 2.0F

static pred_vec2 at_most(pred_vec2 v, float limit)
{
    const float length = sqrtf(v.x * v.x + v.y * v.y);
    return length > limit ? (pred_vec2){v.x * limit / length, v.y * limit / length} : v;
}

/* The one intent function: for the room, the ball's owner, and clients that get its input. */
static void apply_intent(Body *ball, const Intent *intent, float delta_s)
{
    const pred_vec2 move = at_most(intent->move, 1);
    const float speed = intent->sprint ? SPRINT_MPS : ROLL_MPS;
    const pred_vec2 change =
        at_most((pred_vec2){move.x * speed - ball->velocity.x, move.y * speed - ball->velocity.z},
                STEER_MPS2 * delta_s);
    ball->velocity.x += change.x;
    ball->velocity.z += change.y;
    if (intent->dash && ball->grounded)
        ball->velocity = (pred_vec3){move.x * DASH_MPS, ball->velocity.y, move.y * DASH_MPS};
    if (intent->jump && ball->grounded)
        ball->velocity.y = JUMP_MPS;
    if (intent->jump || move.x != 0 || move.y != 0)
        ball->still_ticks = 0;
}

void physics_steer(pred_step *step, void *user)
{
    (void)user;
    const pred_rows rows = pred_step_rows(step, PHYSICS_BODY);
    Body *bodies = rows.data;
    for (uint32_t i = 0; i < rows.count; i++)
        if (bodies[i].kind == BODY_BALL)
            apply_intent(&bodies[i], pred_step_input(step, rows.entities[i]),
                         pred_step_delta(step));
}

scene_sent physics_control(pred_client *client, const scene_controls *controls)
{
    const Intent intent = {controls->move, controls->sprint, controls->jump, controls->dash};
    pred_client_set_input(client, &intent);
    return (scene_sent){0};
}

/* A bot goes for one loose body after another, swerving about twice a second. */
scene_controls physics_think(scene_mind *mind, pred_client *client, double now_s)
{
    if (now_s >= mind->errand_until_s) {
        pred_stats stats = {.size = sizeof stats};
        pred_client_stats(client, &stats);
        const uint32_t known = stats.predicted_entities + stats.over_cap;
        mind->errand = (uint32_t)(scene_random(&mind->random) * (float)known);
    }
    const Body *ball = pred_client_simulated(client, pred_client_player(client), PHYSICS_BODY);
    const Body *goal =
        pred_client_simulated(client, PHYSICS_FIRST_LOOSE + mind->errand, PHYSICS_BODY);
    scene_controls controls = {0};
    if (ball && goal && now_s >= mind->errand_until_s)
        mind->errand_until_s = now_s + ERRAND_S;
    if (ball && goal && now_s >= mind->turn_at_s) {
        const float x = goal->position.x + SWERVE_M * (scene_random(&mind->random) - 0.5F);
        const float z = goal->position.z + SWERVE_M * (scene_random(&mind->random) - 0.5F);
        mind->move = at_most((pred_vec2){x - ball->position.x, z - ball->position.z}, 1);
        mind->sprint = scene_random(&mind->random) < 0.3F;
        mind->turn_at_s = now_s + 0.3 + 0.4 * scene_random(&mind->random);
        controls.jump = scene_random(&mind->random) < 0.15F;
        controls.dash = scene_random(&mind->random) < 0.15F;
    }
    controls.move = mind->move;
    controls.sprint = mind->sprint;
    return controls;
}
