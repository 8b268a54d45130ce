/* Maths for systems. It uses only arithmetic and sqrtf, which give the same bits on every platform;
 * sinf and atan2f do not, and a client that used them would be corrected for it. */
#ifndef ARENA_MATHS_H
#define ARENA_MATHS_H

#include <math.h>
#include <pred/step.h>

#define HALF_TURN 3.14159265F

static inline float clamp(float value, float least, float most)
{
    if (value < least)
        return least;
    return value > most ? most : value;
}

static inline float dot(pred_vec2 a, pred_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

/* How far `b` lies to the side of `a`, towards rising angles. */
static inline float cross(pred_vec2 a, pred_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline float length(pred_vec2 vector)
{
    return sqrtf(dot(vector, vector));
}

static inline pred_vec2 scaled(pred_vec2 vector, float factor)
{
    return (pred_vec2){vector.x * factor, vector.y * factor};
}

static inline pred_vec2 at_most(pred_vec2 vector, float limit)
{
    const float size = length(vector);
    return size > limit ? scaled(vector, limit / size) : vector;
}

static inline pred_vec2 on_ground(pred_vec3 vector)
{
    return (pred_vec2){vector.x, vector.z};
}

/* The way along the ground from one point to another. */
static inline pred_vec2 way(pred_vec3 from, pred_vec3 to)
{
    return (pred_vec2){to.x - from.x, to.z - from.z};
}

static inline bool within(pred_vec3 a, pred_vec3 b, float distance)
{
    return dot(way(a, b), way(a, b)) < distance * distance;
}

static inline pred_vec3 shifted(pred_vec3 point, pred_vec2 by)
{
    return (pred_vec3){point.x + by.x, point.y, point.z + by.y};
}

static inline pred_vec3 advanced(pred_vec3 point, pred_vec3 velocity, float seconds)
{
    return (pred_vec3){point.x + velocity.x * seconds, point.y + velocity.y * seconds,
                       point.z + velocity.z * seconds};
}

/* Brings an angle that is at most a turn out back between minus and plus half a turn. */
static inline float wrapped(float angle)
{
    if (angle > HALF_TURN)
        return angle - 2 * HALF_TURN;
    return angle < -HALF_TURN ? angle + 2 * HALF_TURN : angle;
}

/* Taylor's series, good to 0.000004 once the angle is folded into a quarter turn. */
static inline float sine(float angle)
{
    float x = wrapped(angle);
    if (fabsf(x) > HALF_TURN / 2)
        x = copysignf(HALF_TURN, x) - x;
    const float x2 = x * x;
    return x * (1 - x2 / 6 * (1 - x2 / 20 * (1 - x2 / 42 * (1 - x2 / 72))));
}

static inline pred_vec2 direction(float angle)
{
    return (pred_vec2){sine(angle + HALF_TURN / 2), sine(angle)};
}

/* Turns towards a stick, by at most `most` radians. A stick at rest does not turn it. */
static inline float turned(float facing, pred_vec2 stick, float most)
{
    const pred_vec2 ahead = direction(facing);
    const float aside = cross(ahead, stick);
    const float wanted = dot(ahead, stick) < 0 ? copysignf(most, aside) : aside;
    return wrapped(facing + clamp(wanted, -most, most));
}

static inline pred_tick ticks_in(const pred_step *step, float seconds)
{
    return (pred_tick)lroundf(seconds / pred_step_delta(step));
}

#endif
