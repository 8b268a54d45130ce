/* The physics scene: balls that players steer, among crates and pucks that nobody owns, on ODE. */
#ifndef PHYSICS_H
#define PHYSICS_H

#include "body.h"
#include "scene/scene.h"

extern const scene physics_scene;

enum {
    PHYSICS_DEFAULT_BODIES = 96, /* More than a client's default cap. */
    PHYSICS_FIRST_LOOSE = 100000 /* A ball's id is its player's number; loose bodies start here. */
};

typedef struct Intent {
    pred_vec2 move;
    bool sprint, jump, dash;
} Intent;

/* The `user` of one room or one client. */
typedef struct physics_side {
    scene_setup setup;
    struct solver *solver;
} physics_side;

typedef pred_result physics_builder(pred_room *room, const scene_setup *setup);

/* rink.c */

/* Adds a body that nobody owns and that clients predict. */
pred_result physics_add_loose(pred_room *room, pred_entity entity, Body body);

/* A rink that fits `setup->bodies`: piles of eight crates, with four pucks around each. */
physics_builder physics_fill_rink;

bool physics_admit(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                   void *user);

/* twice.c */

/* Builds two worlds and steps them. PRED_ERROR_DESCRIPTION names the first body that differs. */
pred_result physics_build_twice(physics_builder *builder, const scene_setup *setup,
                                pred_error *error);

/* player.c */

void physics_steer(pred_step *step, void *user);
scene_controls physics_think(scene_mind *mind, pred_client *client, double now_s);
scene_sent physics_control(pred_client *client, const scene_controls *controls);

/* draw.c */

void physics_draw(pred_client *client, scene_picture *picture);

#endif
