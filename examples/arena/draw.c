/* What a client shows, as a list of shapes. Everything that moves comes from pred_client_drawn. */
#include "maths.h"
#include "yard.h"

#include <stdio.h>

#define WALL_HALF_HEIGHT_M 1.5F

enum { MOST_DRAWN = 2 * NEIGHBOURS };

static scene_shape box(pred_vec3 foot, pred_vec3 half_size, uint32_t colour)
{
    foot.y += half_size.y;
    return (scene_shape){foot, half_size, 0, SCENE_BOX, colour, 0, ""};
}

static scene_shape ball(pred_vec3 foot, float radius_m, uint32_t colour)
{
    scene_shape shape = box(foot, (pred_vec3){radius_m, radius_m, radius_m}, colour);
    shape.figure = SCENE_BALL;
    return shape;
}

static scene_shape named(scene_shape shape, const char *label)
{
    (void)snprintf(shape.label, sizeof shape.label, "%s", label);
    return shape;
}

static scene_shape wall(pred_vec3 centre, const yard_wall *plan, uint32_t colour)
{
    return box(shifted(centre, plan->centre),
               (pred_vec3){plan->half.x, WALL_HALF_HEIGHT_M, plan->half.y}, colour);
}

static void draw_yard(pred_client *client, uint32_t yard, scene_picture *picture)
{
    const pred_vec3 centre = yard_centre(yard);
    scene_shape ground = box(centre, (pred_vec3){YARD_HALF_M, 0, YARD_HALF_M}, 0x232A34FF);
    ground.flags = SCENE_GROUND;
    scene_add_shape(picture, ground);
    scene_add_shape(
        picture, named(ball(yard_place(yard, FIXTURE_PAD), PAD_RADIUS_M, 0x9575CDC0), "teleport"));
    scene_add_shape(
        picture,
        named(ball(yard_place(yard, FIXTURE_PAD_EXIT), PAD_RADIUS_M, 0x9575CD40), "teleport exit"));
    for (uint32_t i = 0; i < YARD_WALL_COUNT; i++)
        scene_add_shape(picture, wall(centre, &yard_walls[i], 0x5C6778FF));

    Door door;
    if (pred_client_drawn(client, yard_entity(yard, FIXTURE_DOOR), TRAIT_DOOR, &door) == PRED_OK)
        scene_add_shape(
            picture,
            named(wall(centre, &yard_doorway, door.shut ? 0xC98A4BFF : 0xC98A4B30), "door"));
    Pickup pickup;
    const pred_entity entity = yard_entity(yard, FIXTURE_PICKUP);
    if (pred_client_drawn(client, entity, TRAIT_PICKUP, &pickup) == PRED_OK && !pickup.back_at)
        scene_add_shape(picture, named(ball(pickup.position, 0.3F, 0x69F0AEFF), "health pickup"));
}

static scene_shape shape_of(uint32_t trait, pred_entity entity, const Body *body)
{
    const pred_vec3 slab = {PLATFORM_HALF_M, PLATFORM_TOP_M / 2, PLATFORM_HALF_M};
    if (trait == TRAIT_PLATFORM)
        return named(box(body->position, slab, 0x3F6C8AFF), "platform");
    if (trait == TRAIT_GRENADE)
        return ball(body->position, GRENADE_RADIUS_M, 0xFF7043FF);
    scene_shape shape =
        trait == TRAIT_KART
            ? named(box(body->position, (pred_vec3){KART_RADIUS_M, 0.2F, 0.55F}, 0xD9534FFF),
                    "kart")
            : ball(body->position, WALKER_RADIUS_M, scene_player_colour((pred_player)entity));
    shape.facing = body->facing;
    shape.flags = SCENE_FACES;
    return shape;
}

static void draw_bodies(pred_client *client, uint32_t trait, uint32_t yard, scene_picture *picture)
{
    pred_entity entities[MOST_DRAWN];
    const uint32_t count = pred_client_drawn_rows(client, trait, entities, NULL, MOST_DRAWN);
    for (uint32_t i = 0; i < count; i++) {
        Body body;
        if (pred_client_drawn(client, entities[i], TRAIT_BODY, &body) != PRED_OK ||
            yard_at(body.position) != yard)
            continue;
        const Body *received = pred_client_received(client, entities[i], TRAIT_BODY);
        if (received && pred_client_is_predicted(client, entities[i])) {
            scene_shape ghost = shape_of(trait, entities[i], received);
            ghost.flags = SCENE_GHOST;
            scene_add_shape(picture, ghost);
        }
        scene_shape shape = shape_of(trait, entities[i], &body);
        if (entities[i] == arena_me(client))
            shape.flags |= SCENE_FOCUS;
        scene_add_shape(picture, shape);
    }
}

void arena_draw(pred_client *client, scene_picture *picture)
{
    const pred_entity me = arena_me(client);
    Body body;
    Walker walker;
    Health health;
    if (pred_client_drawn(client, me, TRAIT_BODY, &body) != PRED_OK ||
        pred_client_drawn(client, me, TRAIT_WALKER, &walker) != PRED_OK ||
        pred_client_drawn(client, me, TRAIT_HEALTH, &health) != PRED_OK)
        return;
    (void)snprintf(picture->caption, sizeof picture->caption, "health %d  dashes %d  knockouts %d",
                   health.points, walker.charges, health.knockouts);

    const uint32_t yard = yard_at(body.position);
    draw_yard(client, yard, picture);
    static const uint32_t upwards[] = {TRAIT_PLATFORM, TRAIT_KART, TRAIT_WALKER, TRAIT_GRENADE};
    for (uint32_t i = 0; i < PRED_COUNT(upwards); i++)
        draw_bodies(client, upwards[i], yard, picture);
}

bool arena_draw_effect(const pred_effect *effect, float age_s, scene_picture *picture)
{
    static const struct {
        float life_s, size_m;
        uint32_t colour;
    } looks[] = {
        [EFFECT_FOOTSTEP] = {0.8F, 0.12F, 0xAAB4C400},
        [EFFECT_BURST] = {0.35F, BLAST_RADIUS_M, 0xFF8A5000},
        [EFFECT_SHOT] = {0.2F, SHOT_RANGE_M, 0xFFF59D00},
        [EFFECT_IMPACT] = {0.3F, 0.7F, 0xFF525200},
    };
    if (effect->type >= PRED_COUNT(looks) || age_s >= looks[effect->type].life_s)
        return false;
    const float left = clamp(1 - age_s / looks[effect->type].life_s, 0, 1);
    scene_add_shape(picture, (scene_shape){
                                 .position = effect->position,
                                 .half_size = {.x = looks[effect->type].size_m},
                                 .facing = effect->value,
                                 .figure = effect->type == EFFECT_SHOT ? SCENE_LINE : SCENE_BALL,
                                 .colour = looks[effect->type].colour | (uint32_t)(left * 0xB0),
                             });
    return true;
}
