#include "snowfight.h"

#include "../bench.h"

#include <math.h>
#include <stdlib.h>

#define TICK_S (1.0F / TICK_RATE_HZ)
#define GRAVITY_MPS2 14.0F
#define FINE_M 0.001F
#define FINE_MPS 0.01F
#define FINE_RAD 0.002F

enum { MOST_OWN_SNOWBALLS = 32, TICKS_A_SHOVE = 150, TICKS_A_WAKING = 6000 };

typedef struct Motion {
    pred_vec3 position, velocity;
} Motion;

typedef struct Gaze {
    float heading, tilt;
} Gaze;

typedef struct Arm {
    int32_t windup_ticks, thrown;
} Arm;

typedef struct Warmth {
    int32_t degrees, hits;
} Warmth;

typedef struct Stride {
    float cycle;
    int32_t gait;
} Stride;

typedef struct Crate {
    pred_vec3 position;
    pred_quat rotation;
} Crate;

/* How a crate slides and rocks over the ice until it rests again. */
typedef struct skid {
    float x_mps, z_mps, spin_radps, yaw;
    uint32_t ticks;
} skid;

/* --- Rules that both sides run --- */

static void fall(Motion *motion)
{
    motion->velocity.y -= GRAVITY_MPS2 * TICK_S;
    motion->position.x += motion->velocity.x * TICK_S;
    motion->position.y += motion->velocity.y * TICK_S;
    motion->position.z += motion->velocity.z * TICK_S;
}

static float approach(float value, float wanted, float most)
{
    return value + fmaxf(-most, fminf(most, wanted - value));
}

static void run(Motion *motion, const Controls *controls, float fence_m)
{
    const float top_mps = 5.5F;
    pred_vec3 *velocity = &motion->velocity;
    if (motion->position.y <= 0) {
        float east = sinf(controls->heading) * top_mps;
        float north = cosf(controls->heading) * top_mps;
        velocity->x = approach(velocity->x, controls->forward * east + controls->sideways * north,
                               30 * TICK_S);
        velocity->z = approach(velocity->z, controls->forward * north - controls->sideways * east,
                               30 * TICK_S);
        velocity->y = controls->hop ? 5 : 0;
    }
    fall(motion);
    if (motion->position.y < 0)
        motion->position.y = velocity->y = 0;
    motion->position.x = approach(0, motion->position.x, fence_m);
    motion->position.z = approach(0, motion->position.z, fence_m);
}

static void throw_snowball(pred_step *step, pred_entity kid, const Motion *from, const Gaze *gaze)
{
    const float speed_mps = 22;
    const Motion snowball = {{from->position.x, from->position.y + 1.4F, from->position.z},
                             {speed_mps * sinf(gaze->heading), 3 + speed_mps * gaze->tilt,
                              speed_mps * cosf(gaze->heading)}};
    pred_entity spawned = 0;
    bench_check(pred_step_spawn(step, kid, NULL, &spawned) == PRED_OK &&
                    pred_step_add(step, spawned, SNOWBALL, &snowball) == PRED_OK,
                "there is room for a snowball");
    pred_step_emit(step, &(pred_effect){.entity = kid, .position = snowball.position});
}

static void control(pred_step *step, const scene *where, pred_entity kid, const Controls *controls)
{
    Motion *motion = pred_step_write(step, kid, MOTION);
    Gaze *gaze = pred_step_write(step, kid, GAZE);
    Arm *arm = pred_step_write(step, kid, ARM);
    if (!motion)
        return;
    run(motion, controls, where->side_m / 2);
    *gaze = (Gaze){controls->heading, controls->tilt};
    if (arm->windup_ticks > 0) {
        arm->windup_ticks--;
    } else if (controls->throwing) {
        *arm = (Arm){kid == PLAYERS_KID ? 7 : 24, arm->thrown + 1};
        throw_snowball(step, kid, motion, gaze);
    }
}

static void play(pred_step *step, void *user)
{
    snowfight *fight = user;
    double began = bench_now_us();
    control(step, fight->scene, PLAYERS_KID, pred_step_input(step, PLAYERS_KID));
    pred_rows rows = pred_step_rows(step, SNOWBALL);
    Motion *snowballs = rows.data;
    for (uint32_t row = 0; row < rows.count; row++) {
        fall(&snowballs[row]);
        if (snowballs[row].position.y < 0)
            pred_step_despawn(step, rows.entities[row]);
    }
    fight->systems_us += bench_since_us(began) + 2 * bench_clock_cost_us();
}

/* --- Rules of the room alone --- */

static void direct_kids(pred_step *step, void *user)
{
    snowfight *fight = user;
    pred_rows rows = pred_step_rows(step, MOTION);
    Motion *motions = rows.data;
    Warmth *warmths = pred_step_rows(step, WARMTH).data;
    Stride *strides = pred_step_rows(step, STRIDE).data;
    for (uint32_t row = 0; row < rows.count; row++) {
        pred_entity kid = rows.entities[row];
        Motion *motion = &motions[row];
        if (kid != PLAYERS_KID)
            control(step, fight->scene, kid, whim_next(&fight->whims[kid]));
        if (kid == PLAYERS_KID ? pred_step_tick(step) % TICKS_A_SHOVE == 0
                               : one_in(&fight->dice, TICKS_A_SHOVE)) {
            float towards = between(&fight->dice, 0, TURN_RAD);
            motion->velocity.x += 4 * sinf(towards);
            motion->velocity.z += 4 * cosf(towards);
            warmths[row] = (Warmth){37 - warmths[row].hits % 5, warmths[row].hits + 1};
            if (kid == PLAYERS_KID)
                pred_step_mark(step, kid, MOTION, PRED_MARK_SHOVE);
        }
        float pace_mps = hypotf(motion->velocity.x, motion->velocity.z);
        strides[row].cycle = remainderf(strides[row].cycle + pace_mps * 0.04F, TURN_RAD);
        strides[row].gait = motion->position.y > 0 ? -1 : (int32_t)(pace_mps / 3);
    }
}

static pred_quat rocked(float yaw, float roll)
{
    float up = sinf(yaw / 2);
    float level = cosf(yaw / 2);
    return (pred_quat){up * sinf(roll / 2), up * cosf(roll / 2), level * sinf(roll / 2),
                       level * cosf(roll / 2)};
}

static void slide_crates(pred_step *step, void *user)
{
    snowfight *fight = user;
    uint64_t *dice = &fight->dice;
    pred_rows rows = pred_step_rows(step, CRATE);
    for (uint32_t row = 0; row < rows.count; row++) {
        skid *it = &fight->skids[rows.entities[row]];
        if (it->ticks == 0 && one_in(dice, TICKS_A_WAKING)) {
            it->x_mps = between(dice, -4, 4);
            it->z_mps = between(dice, -4, 4);
            it->spin_radps = between(dice, -6, 6);
            it->ticks = (uint32_t)between(dice, 60, 180);
        }
        if (it->ticks == 0)
            continue;
        float left = (float)--it->ticks;
        float roll = sinf(left * 0.3F) * left * 0.003F;
        it->x_mps *= between(dice, 0.96F, 1);
        it->z_mps *= between(dice, 0.96F, 1);
        it->spin_radps *= between(dice, 0.96F, 1);
        it->yaw += it->spin_radps * TICK_S;
        Crate *crate = (Crate *)rows.data + row;
        *crate = (Crate){{crate->position.x + it->x_mps * TICK_S, 0.4F + fabsf(roll) * 0.4F,
                          crate->position.z + it->z_mps * TICK_S},
                         rocked(it->yaw, roll)};
    }
}

static void add_kid(pred_room *room, pred_entity kid, pred_player owner, pred_vec3 position)
{
    bench_check(pred_room_spawn(room, &(pred_role){kid, owner, 0}) == PRED_OK &&
                    pred_room_set(room, kid, MOTION, &(Motion){.position = position}) == PRED_OK &&
                    pred_room_set(room, kid, GAZE, &(Gaze){0}) == PRED_OK &&
                    pred_room_set(room, kid, ARM, &(Arm){0}) == PRED_OK &&
                    pred_room_set(room, kid, WARMTH, &(Warmth){37, 0}) == PRED_OK &&
                    pred_room_set(room, kid, STRIDE, &(Stride){0}) == PRED_OK,
                "there is room for a kid");
}

static bool admit(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    (void)token, (void)size, (void)user;
    add_kid(room, PLAYERS_KID, player, (pred_vec3){0});
    return true;
}

static bool in_sight(pred_room *room, pred_player player, pred_entity entity, void *user)
{
    static const uint32_t placed[] = {CRATE, MOTION, SNOWBALL};
    const snowfight *fight = user;
    const pred_vec3 *eye = pred_room_get(room, PLAYERS_KID, MOTION);
    (void)player;
    for (size_t i = 0; eye && i < PRED_COUNT(placed); i++) {
        const pred_vec3 *at = pred_room_get(room, entity, placed[i]);
        if (at)
            return hypotf(at->x - eye->x, at->z - eye->z) < fight->scene->sight_m;
    }
    return false;
}

/* The kids' ids are scattered among the crates', as in a world that has been played in. */
void snowfight_populate(snowfight *fight, pred_room *room)
{
    uint64_t *dice = &fight->dice;
    uint32_t last = fight->scene->kids + fight->scene->crates;
    uint32_t kids_left = fight->scene->kids - 1;
    float fence_m = fight->scene->side_m / 2;
    fight->whims = bench_alloc(last + 1, sizeof(whim));
    fight->skids = bench_alloc(last + 1, sizeof(skid));
    for (uint32_t id = PLAYERS_KID + 1; id <= last; id++) {
        pred_vec3 at = {between(dice, -fence_m, fence_m), 0, 0};
        at.z = between(dice, -fence_m, fence_m);
        float yaw = between(dice, -3, 3);
        if (between(dice, 0, (float)(last + 1 - id)) < (float)kids_left) {
            kids_left--;
            fight->whims[id] = (whim){.dice = id, .controls.heading = yaw};
            add_kid(room, id, 0, at);
        } else {
            const Crate crate = {{at.x, 0.4F, at.z}, rocked(yaw, 0)};
            fight->skids[id].yaw = yaw;
            bench_check(pred_room_spawn(room, &(pred_role){id, 0, 0}) == PRED_OK &&
                            pred_room_set(room, id, CRATE, &crate) == PRED_OK,
                        "there is room for a crate");
        }
    }
}

/* --- The description --- */

static const pred_field motion_fields[] = {
    PRED_FIELD(Motion, position, PRED_POSITION, .precision = FINE_M),
    PRED_FIELD(Motion, velocity, PRED_VELOCITY, .precision = FINE_MPS)};
static const pred_field gaze_fields[] = {
    PRED_FIELD(Gaze, heading, PRED_ANGLE, .precision = FINE_RAD),
    PRED_FIELD(Gaze, tilt, PRED_FLOAT, .precision = FINE_RAD)};
static const pred_field arm_fields[] = {PRED_FIELD(Arm, windup_ticks, PRED_I32),
                                        PRED_FIELD(Arm, thrown, PRED_I32)};
static const pred_field warmth_fields[] = {PRED_FIELD(Warmth, degrees, PRED_I32),
                                           PRED_FIELD(Warmth, hits, PRED_I32)};
static const pred_field stride_fields[] = {
    PRED_FIELD(Stride, cycle, PRED_ANGLE, .precision = 0.02F), PRED_FIELD(Stride, gait, PRED_I32)};
static const pred_field crate_fields[] = {
    PRED_FIELD(Crate, position, PRED_POSITION, .precision = FINE_M),
    PRED_FIELD(Crate, rotation, PRED_ROTATION, .precision = FINE_RAD)};
static const pred_field control_fields[] = {
    PRED_FIELD(Controls, forward, PRED_FLOAT, .min = -1, .max = 1, .precision = 1.0F / 64),
    PRED_FIELD(Controls, sideways, PRED_FLOAT, .min = -1, .max = 1, .precision = 1.0F / 64),
    PRED_FIELD(Controls, heading, PRED_ANGLE, .precision = FINE_RAD / 8),
    PRED_FIELD(Controls, tilt, PRED_FLOAT, .precision = FINE_RAD / 8),
    PRED_FIELD(Controls, hop, PRED_PRESS),
    PRED_FIELD(Controls, throwing, PRED_BOOL)};
static const pred_system systems[] = {{"play", play, 0},
                                      {"direct_kids", direct_kids, PRED_SYSTEM_ROOM_ONLY},
                                      {"slide_crates", slide_crates, PRED_SYSTEM_ROOM_ONLY}};

snowfight *snowfight_make(const scene *where)
{
    uint32_t kids = where->kids;
    uint32_t snowballs = MOST_OWN_SNOWBALLS + kids / 2;
    snowfight *fight = bench_alloc(1, sizeof *fight);
    *fight = (snowfight){
        .scene = where,
        .traits = {
            [MOTION] = {PRED_LAYOUT(Motion, motion_fields), .capacity = kids},
            [GAZE] = {PRED_LAYOUT(Gaze, gaze_fields), .capacity = kids},
            [ARM] = {PRED_LAYOUT(Arm, arm_fields), .capacity = kids},
            [WARMTH] = {PRED_LAYOUT(Warmth, warmth_fields), PRED_TRAIT_STREAMED, .capacity = kids},
            [STRIDE] = {PRED_LAYOUT(Stride, stride_fields), PRED_TRAIT_STREAMED, .capacity = kids},
            [CRATE] = {PRED_LAYOUT(Crate, crate_fields), PRED_TRAIT_STREAMED,
                       .capacity = where->crates},
            [SNOWBALL] = {{"Snowball", motion_fields, PRED_COUNT(motion_fields), sizeof(Motion)},
                          .capacity = snowballs},
        }};
    pred_game *game = &fight->game;
    pred_game_init(game, sizeof *game);
    game->tick_rate_hz = TICK_RATE_HZ;
    game->traits = fight->traits;
    game->trait_count = TRAIT_COUNT;
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);
    game->input = (pred_layout)PRED_LAYOUT(Controls, control_fields);
    game->max_entities = kids + where->crates + snowballs;
    return fight;
}

void snowfight_free(snowfight *fight)
{
    free(fight->whims);
    free(fight->skids);
    free(fight);
}

pred_room_config snowfight_room_config(snowfight *fight)
{
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &fight->game);
    config.user = fight;
    config.max_players = 1;
    config.hooks.join = admit;
    config.hooks.relevant = fight->scene->sight_m > 0 ? in_sight : NULL;
    return config;
}

pred_client_config snowfight_client_config(snowfight *fight)
{
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &fight->game);
    config.user = fight;
    return config;
}
