/* The room's own bots. Each is a player with no client, so its input is relayed like anyone's. */
#include "football.h"

/* A bot decides this far ahead, as a client with a short way to the room would. */
enum { LEAD_TICKS = 3 };

static void drive(pred_room *room, const football_side *side, pred_player player, seat *own,
                  bool resting)
{
    const pred_tick now = pred_room_tick(room);
    for (own->driven = own->driven > now ? own->driven : now; own->driven < now + LEAD_TICKS;) {
        const scene_controls controls = football_decide(
            &own->mind, pred_room_get(room, player, PHYSICS_BODY),
            pred_room_get(room, player, FOOTBALL_DRIVER),
            pred_room_get(room, BALL_ENTITY, PHYSICS_BODY), (double)now / side->setup.tick_rate_hz);
        const Pedals pedals =
            resting ? (Pedals){0} : (Pedals){controls.move, controls.sprint, controls.jump};
        const pred_input input = {.tick = ++own->driven, .data = &pedals};
        pred_room_receive(room, player, &(pred_actions){.inputs = &input, .input_count = 1});
    }
}

void football_watch_people(pred_step *step, void *user)
{
    football_side *side = user;
    const pred_rows cars = pred_step_rows(step, FOOTBALL_DRIVER);
    for (uint32_t i = 0; i < cars.count; i++) {
        const Pedals *pedals = pred_step_input(step, cars.entities[i]);
        if (!side->seats[cars.entities[i]].house &&
            (pedals->towards.x != 0 || pedals->towards.y != 0))
            side->stirred = pred_step_tick(step);
    }
}

void football_run_house(pred_room *room, football_side *side, bool wanted, bool resting)
{
    static const char token[] = "\0house";
    pred_session session;
    while (wanted && pred_room_column(room, FOOTBALL_DRIVER).count < CARS &&
           pred_room_join(room, token, sizeof token - 1, &session) == PRED_OK)
        side->seats[session.player] =
            (seat){"house", .house = true, .mind.random = session.seed + session.player};
    for (pred_player player = 1; player <= football_seats(&side->setup); player++)
        if (side->seats[player].house && wanted)
            drive(room, side, player, &side->seats[player], resting);
        else if (side->seats[player].house)
            pred_room_leave(room, player, PRED_LEAVE_CLOSED);
}
