/* The pitch from above. */
#include "football.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define GOAL_LINE_M 0.2F

static const uint32_t team_colours[TEAMS] = {0x4FC3F7FF, 0xFFB74DFF};

void football_draw_pitch(const void *user, pred_client *client, scene_picture *picture)
{
    static const char *const stages[STAGES] = {"Lobby", "First map", "Second map"};
    static const uint32_t grounds[STAGES] = {0x232A34FF, 0x1F3A2BFF, 0x3A3026FF};
    const football_side *side = user;
    const Level *level = &side->level;
    const uint32_t stage = football_stage(level);
    memcpy(picture->chat, side->chat, sizeof picture->chat);
    const Score *score = pred_client_received(client, RINK_ENTITY, FOOTBALL_SCORE);
    if (!score)
        return;
    scene_add_shape(picture, (scene_shape){.half_size = {level->half_m, 0, level->half_m},
                                           .colour = grounds[stage],
                                           .flags = SCENE_GROUND});
    for (uint32_t team = 0; stage != STAGE_LOBBY && team < TEAMS; team++)
        scene_add_shape(picture, (scene_shape){.position.x = (level->half_m + GOAL_LINE_M) *
                                                             (team ? 1.0F : -1.0F),
                                               .half_size = {GOAL_LINE_M, 0, level->goal_half_m},
                                               .colour = team_colours[team]});
    const bool drives = pred_client_received(client, pred_client_player(client), FOOTBALL_DRIVER);
    snprintf(picture->caption, sizeof picture->caption, "%s    Blue %u, Orange %u%s", stages[stage],
             score->goals[0], score->goals[1], drives ? "" : "    You are watching");
}

static scene_shape shape_of(const Body *body, const Driver *driver)
{
    const pred_vec2 heading = football_heading(body);
    scene_shape shape = {.position = body->position, .facing = atan2f(heading.y, heading.x)};
    if (driver) {
        shape.half_size = CAR_HALF_M;
        shape.colour =
            team_colours[driver->place % TEAMS] & (driver->away ? 0xFFFFFF60 : 0xFFFFFFFF);
        shape.flags = SCENE_FACES;
        football_copy_text(shape.label, sizeof shape.label, driver->name, strlen(driver->name));
    } else if (body->kind == BODY_FOOTBALL) {
        shape.half_size = (pred_vec3){FOOTBALL_RADIUS_M, FOOTBALL_RADIUS_M, FOOTBALL_RADIUS_M};
        shape.figure = SCENE_BALL;
        shape.colour = 0xF2F5F8FF;
    } else {
        shape.half_size = (pred_vec3){CRATE_HALF_M, CRATE_HALF_M, CRATE_HALF_M};
        shape.colour = 0xB87A3FFF;
    }
    return shape;
}

void football_draw(pred_client *client, scene_picture *picture)
{
    pred_entity entities[CARS + CRATES + 1];
    Body bodies[PRED_COUNT(entities)];
    const uint32_t count =
        pred_client_drawn_rows(client, PHYSICS_BODY, entities, bodies, PRED_COUNT(entities));
    for (uint32_t i = 0; i < count; i++) {
        const Driver *driver = pred_client_received(client, entities[i], FOOTBALL_DRIVER);
        const Body *received = pred_client_received(client, entities[i], PHYSICS_BODY);
        scene_shape shape = shape_of(&bodies[i], driver);
        if (entities[i] == pred_client_player(client))
            shape.flags |= SCENE_FOCUS;
        if (received && (entities[i] == BALL_ENTITY || shape.flags & SCENE_FOCUS)) {
            scene_shape ghost = shape_of(received, driver);
            ghost.flags = SCENE_GHOST;
            scene_add_shape(picture, ghost);
        }
        scene_add_shape(picture, shape);
    }
}
