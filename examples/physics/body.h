/* The rink and its rigid bodies. These traits hold all that the simulation remembers. */
#ifndef PHYSICS_BODY_H
#define PHYSICS_BODY_H

#include <pred/game.h>

enum { PHYSICS_BODY, PHYSICS_RINK }; /* The traits. */
enum { RINK_ENTITY = 99999 };

typedef enum body_kind {
    BODY_BALL,
    BODY_CRATE,
    BODY_PUCK,
    BODY_CAR,
    BODY_FOOTBALL,
    BODY_KIND_COUNT
} body_kind;

#define BALL_RADIUS_M 0.5F
#define CRATE_HALF_M 0.4F
#define PUCK_RADIUS_M 0.35F
#define PUCK_HEIGHT_M 0.5F
#define CAR_HALF_M ((pred_vec3){0.55F, 0.25F, 0.35F}) /* It drives along its x. */
#define FOOTBALL_RADIUS_M 0.6F
/* Bodies whose centres are further apart cannot touch: two crates or cars, corner to corner. */
#define BODY_REACH_M 1.4F

typedef struct Body {
    pred_vec3 position;
    pred_vec3 velocity;
    pred_quat rotation;
    pred_vec3 spin;
    uint16_t still_ticks; /* How long it has hardly moved. Set it to 0 to wake the body. */
    uint8_t kind;         /* A body_kind. */
    bool grounded;
} Body;

/* A square floor between four walls. */
typedef struct Rink {
    float half_m;
} Rink;

/* For any game on this physics. */
extern const pred_field body_fields[7], rink_fields[1];

#endif
