#include "yard.h"

#include "maths.h"

enum { YARDS_IN_A_ROW = 16 };

#define YARD_PITCH_M 30.0F
#define LONGEST_MOVE_M 0.3F

/* A wall across the middle with a doorway in it and a way round each end, and two pillars. */
const yard_wall yard_walls[YARD_WALL_COUNT] = {
    {{-5, 0}, {3.5F, 0.4F}},
    {{5, 0}, {3.5F, 0.4F}},
    {{-6, 6}, {1, 1}},
    {{6, 5}, {1, 1}},
};
const yard_wall yard_doorway = {{0, 0}, {1.5F, 0.3F}};

static const pred_vec2 places[FIXTURE_COUNT] = {
    [FIXTURE_DOOR] = {0, 0},    [FIXTURE_KART] = {0, 8},   [FIXTURE_PLATFORM] = {0, -8},
    [FIXTURE_PICKUP] = {0, -4}, [FIXTURE_PAD] = {-10, -4}, [FIXTURE_PAD_EXIT] = {10, 9},
};

static uint32_t cell(float metres)
{
    return (uint32_t)clamp(metres / YARD_PITCH_M + 0.5F, 0, FIRST_FIXTURE);
}

uint32_t yard_at(pred_vec3 position)
{
    return cell(position.z) * YARDS_IN_A_ROW + cell(position.x);
}

pred_vec3 yard_centre(uint32_t yard)
{
    const uint32_t row = yard / YARDS_IN_A_ROW;
    return (pred_vec3){(float)(yard % YARDS_IN_A_ROW) * YARD_PITCH_M, 0, (float)row * YARD_PITCH_M};
}

pred_vec3 yard_place(uint32_t yard, yard_fixture fixture)
{
    return shifted(yard_centre(yard), places[fixture]);
}

pred_entity yard_entity(uint32_t yard, yard_fixture fixture)
{
    return FIRST_FIXTURE + (pred_entity)yard * FIXTURE_COUNT + fixture;
}

uint32_t yard_of_fixture(pred_entity entity)
{
    return (uint32_t)((entity - FIRST_FIXTURE) / FIXTURE_COUNT);
}

/* Puts one coordinate at a wall's face, and takes away the speed that leads into the wall. */
static void stop_at(float *position, float *velocity, float face, float outward)
{
    *position = face;
    if (*velocity * outward < 0)
        *velocity = 0;
}

static void keep_inside(float *position, float *velocity, float centre, float half)
{
    const float side = copysignf(1, *position - centre);
    if (fabsf(*position - centre) > half)
        stop_at(position, velocity, centre + side * half, -side);
}

static void keep_out_of(Body *body, float radius_m, pred_vec3 centre, const yard_wall *wall)
{
    const pred_vec3 middle = shifted(centre, wall->centre);
    const pred_vec2 offset = way(middle, body->position);
    const pred_vec2 half = {wall->half.x + radius_m, wall->half.y + radius_m};
    const pred_vec2 depth = {half.x - fabsf(offset.x), half.y - fabsf(offset.y)};
    if (depth.x <= 0 || depth.y <= 0)
        return;
    if (depth.x < depth.y)
        stop_at(&body->position.x, &body->velocity.x, middle.x + copysignf(half.x, offset.x),
                offset.x);
    else
        stop_at(&body->position.z, &body->velocity.z, middle.z + copysignf(half.y, offset.y),
                offset.y);
}

void yard_move(pred_step *step, Body *body, float radius_m)
{
    const uint32_t yard = yard_at(body->position);
    const pred_vec3 centre = yard_centre(yard);
    const Door *door = pred_step_read(step, yard_entity(yard, FIXTURE_DOOR), TRAIT_DOOR);

    /* In pieces, so that a dash at a low tick rate cannot pass through a wall. */
    const float travel_m = length(on_ground(body->velocity)) * pred_step_delta(step);
    const int pieces = 1 + (int)clamp(travel_m / LONGEST_MOVE_M, 0, 16);
    for (int piece = 0; piece < pieces; piece++) {
        body->position =
            advanced(body->position, body->velocity, pred_step_delta(step) / (float)pieces);
        if (door && door->shut)
            keep_out_of(body, radius_m, centre, &yard_doorway);
        for (uint32_t i = 0; i < YARD_WALL_COUNT; i++)
            keep_out_of(body, radius_m, centre, &yard_walls[i]);
        keep_inside(&body->position.x, &body->velocity.x, centre.x, YARD_HALF_M - radius_m);
        keep_inside(&body->position.z, &body->velocity.z, centre.z, YARD_HALF_M - radius_m);
    }
}
