/* The room's hooks: building yards, placing players, and what each of them may learn of. */
#include "maths.h"
#include "yard.h"

#define PLATFORM_MPS 2.0F
#define PLATFORM_TRAVEL_M 6.0F

static uint32_t yard_of_player(const arena_side *side, pred_player player)
{
    return (player - 1) / side->players_per_yard;
}

/* A body that nobody owns and that every client in the yard predicts. */
static bool add_fixture(pred_room *room, uint32_t yard, yard_fixture fixture, float speed_mps,
                        uint32_t trait, const void *value)
{
    const pred_role role = {.entity = yard_entity(yard, fixture), .flags = PRED_ROLE_PREDICTED};
    const Body body = {.position = yard_place(yard, fixture), .velocity = {.x = speed_mps}};
    return pred_room_spawn(room, &role) == PRED_OK &&
           pred_room_set(room, role.entity, TRAIT_BODY, &body) == PRED_OK &&
           pred_room_set(room, role.entity, trait, value) == PRED_OK;
}

static bool build_yard(pred_room *room, uint32_t yard)
{
    const pred_role role = {.entity = yard_entity(yard, FIXTURE_PICKUP)};
    if (pred_room_get(room, role.entity, TRAIT_PICKUP))
        return true;
    const float middle_x = yard_place(yard, FIXTURE_PLATFORM).x;
    const Platform platform = {middle_x - PLATFORM_TRAVEL_M, middle_x + PLATFORM_TRAVEL_M};
    const Pickup pickup = {.position = yard_place(yard, FIXTURE_PICKUP)};
    return add_fixture(room, yard, FIXTURE_DOOR, 0, TRAIT_DOOR, &(Door){0}) &&
           add_fixture(room, yard, FIXTURE_KART, 0, TRAIT_KART, &(Kart){0}) &&
           add_fixture(room, yard, FIXTURE_PLATFORM, PLATFORM_MPS, TRAIT_PLATFORM, &platform) &&
           pred_room_spawn(room, &role) == PRED_OK &&
           pred_room_set(room, role.entity, TRAIT_PICKUP, &pickup) == PRED_OK;
}

static bool join(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                 void *user)
{
    (void)token;
    (void)token_size;
    const arena_side *side = user;
    const uint32_t yard = yard_of_player(side, player);
    const pred_vec2 start = {1.2F * (float)((player - 1) % side->players_per_yard) - 4, 3};
    const Body body = {.position = shifted(yard_centre(yard), start)};
    const Walker walker = {.charges = MAX_CHARGES, .grounded = true};
    const Health health = {.points = MAX_HEALTH};
    return build_yard(room, yard) &&
           pred_room_spawn(room, &(pred_role){.entity = player, .owner = player}) == PRED_OK &&
           pred_room_set(room, player, TRAIT_BODY, &body) == PRED_OK &&
           pred_room_set(room, player, TRAIT_WALKER, &walker) == PRED_OK &&
           pred_room_set(room, player, TRAIT_HEALTH, &health) == PRED_OK;
}

/* What a player owns leaves with them, so a kart is handed back first. */
static void leave(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    (void)reason;
    (void)user;
    const Walker *walker = pred_room_get(room, player, TRAIT_WALKER);
    if (!walker || !walker->seat)
        return;
    const pred_role parked = {.entity = walker->seat, .flags = PRED_ROLE_PREDICTED};
    pred_room_set_role(room, &parked);
    pred_room_set(room, parked.entity, TRAIT_KART, &(Kart){0});
}

/* Players see their neighbours, and the other things in their own yard. */
static bool relevant(pred_room *room, pred_player player, pred_entity entity, void *user)
{
    const arena_side *side = user;
    const uint32_t yard = yard_of_player(side, player);
    /* A relayed player is predicted, which only a client that knows their yard can do. */
    if (entity < FIRST_FIXTURE)
        return side->relaying ? yard_of_player(side, (pred_player)entity) == yard
                              : arena_are_neighbours(player, entity);
    const bool spawned = entity >> 63;
    if (!spawned)
        return yard_of_fixture(entity) == yard;
    const Body *body = pred_room_get(room, entity, TRAIT_BODY);
    return body && yard_at(body->position) == yard;
}

void arena_set_room_hooks(pred_room_config *config)
{
    arena_side *side = config->user;
    side->relaying = config->flags & PRED_ROOM_RELAY_INPUT;
    config->hooks = (pred_room_hooks){.join = join, .leave = leave, .relevant = relevant};
}
