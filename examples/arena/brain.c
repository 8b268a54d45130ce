/* A bot: it zigzags from one fixture to another, and does something a few times a second. */
#include "maths.h"
#include "yard.h"

#define ERRAND_S 4.0
#define TURN_S 0.5F
#define ACT_S 0.3F

static bool chance(scene_mind *mind, float share)
{
    return scene_random(&mind->random) < share;
}

static float between(scene_mind *mind, float least, float most)
{
    return least + (most - least) * scene_random(&mind->random);
}

static pred_vec3 goal(const scene_mind *mind, pred_client *client, const Body *body)
{
    const uint32_t yard = yard_at(body->position);
    const Body *there = pred_client_simulated(client, yard_entity(yard, mind->errand), TRAIT_BODY);
    return there ? there->position : yard_place(yard, mind->errand);
}

static void turn(scene_mind *mind, pred_client *client, const Body *body, const Walker *walker)
{
    const pred_vec2 stray = direction(between(mind, -HALF_TURN, HALF_TURN));
    const pred_vec2 pull = at_most(way(body->position, goal(mind, client, body)), 1.3F);
    const pred_vec2 both = {pull.x + stray.x, pull.y + stray.y};
    mind->move = walker->seat ? stray : at_most(scaled(both, 4), 1);
    mind->sprint = chance(mind, 0.3F);
}

/* The way to the nearest other player as drawn, which is all that a person would have to go by. */
static void take_aim(pred_client *client, const Body *body, scene_controls *controls)
{
    const pred_entity me = arena_me(client);
    pred_entity others[NEIGHBOURS];
    const uint32_t count =
        pred_client_drawn_rows(client, TRAIT_WALKER, others, NULL, PRED_COUNT(others));
    for (uint32_t i = 0; i < count; i++) {
        Body other;
        if (others[i] == me || pred_client_drawn(client, others[i], TRAIT_BODY, &other) != PRED_OK)
            continue;
        const pred_vec2 aim = way(body->position, other.position);
        if (!controls->aimed_at || length(aim) < length(controls->aim)) {
            controls->aim = aim;
            controls->aimed_at = others[i];
        }
    }
}

static void act(scene_mind *mind, pred_client *client, const Body *body, const Walker *walker,
                scene_controls *controls)
{
    const bool riding = body->base && !walker->seat;
    const bool usable = mind->errand == FIXTURE_DOOR || mind->errand == FIXTURE_KART;
    if (walker->seat)
        controls->use = chance(mind, 0.1F);
    else if (usable && within(body->position, goal(mind, client, body), USE_RANGE_M))
        controls->use = chance(mind, 0.6F);
    controls->jump = !riding && chance(mind, 0.15F);
    /* A dash that is refused is corrected, so it asks only for one that it can have. */
    controls->dash = !body->base && !controls->use && walker->charges && chance(mind, 0.15F);
    controls->lob = chance(mind, 0.1F);
    controls->shoot = chance(mind, 0.25F);
    if (controls->lob || controls->shoot)
        take_aim(client, body, controls);
}

scene_controls arena_think(scene_mind *mind, pred_client *client, double now_s)
{
    scene_controls controls = {0};
    const Body *body = pred_client_simulated(client, arena_me(client), TRAIT_BODY);
    const Walker *walker = pred_client_simulated(client, arena_me(client), TRAIT_WALKER);
    if (!body || !walker)
        return controls;

    if (now_s >= mind->errand_until_s) {
        mind->errand = (uint32_t)between(mind, 0, FIXTURE_PAD_EXIT);
        mind->errand_until_s = now_s + ERRAND_S;
    }
    if (now_s >= mind->turn_at_s) {
        turn(mind, client, body, walker);
        mind->turn_at_s = now_s + between(mind, TURN_S / 2, TURN_S * 3 / 2);
    }
    if (now_s >= mind->act_at_s) {
        act(mind, client, body, walker, &controls);
        mind->act_at_s = now_s + between(mind, ACT_S / 2, ACT_S * 3 / 2);
    }
    const bool aboard = mind->errand == FIXTURE_PLATFORM && body->base && !walker->seat;
    if (!aboard)
        controls.move = mind->move;
    controls.sprint = mind->sprint;
    return controls;
}
