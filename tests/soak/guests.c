#include "guests.h"

/* One seed in this many has each. */
enum { GUEST_ODDS = 4 };

uint32_t guests_choose(guests *it, uint64_t seed)
{
    *it = (guests){.cup = {~seed}};
    it->has_liar = one_in(&it->cup, GUEST_ODDS);
    it->has_faulty_server = one_in(&it->cup, GUEST_ODDS);
    it->reuses_ids = one_in(&it->cup, GUEST_ODDS);
    return (uint32_t)it->has_liar + it->has_faulty_server;
}

void guests_open(guests *it, side *room_side, const pred_room_config *room_config)
{
    it->room_side = room_side;
    if (it->has_liar) {
        it->liar.cup.state = roll(&it->cup, UINT32_MAX);
        it->liar.oracle = room_side->model;
        it->liar.game = room_side->game;
        it->liar.room_config = room_config;
        room_side->liar = &it->liar;
    }
    if (it->has_faulty_server) {
        it->server.cup.state = roll(&it->cup, UINT32_MAX);
        it->server.side = *room_side;
        it->server.side.client = GUEST_CLIENT;
        it->server.side.liar = NULL;
        it->server.wild = one_in(&it->cup, 2);
        faulty_open(&it->server);
    }
}

static void reuse_id(guests *it, pred_room *room)
{
    const side *here = it->room_side;
    pred_entity prop = FIRST_PROP + roll(&it->cup, here->game->props);
    if (pred_room_despawn(room, prop) == PRED_OK &&
        game_spawn(here->game, room, (pred_role){prop, 0, roll(&it->cup, 2)}))
        model_see_replacement(here->model, prop);
}

void guests_play(guests *it, pred_room *room, int64_t now_ns)
{
    if (pred_room_tick(room) == it->tick)
        return;
    it->tick = pred_room_tick(room);
    bool faulty = *it->room_side->surprises;
    if (it->has_faulty_server)
        faulty_play(&it->server, room, now_ns);
    if (it->has_liar && faulty)
        liar_play(&it->liar, room);
    if (it->reuses_ids && faulty &&
        one_in(&it->cup, it->room_side->game->description.tick_rate_hz / 2))
        reuse_id(it, room);
}

void guests_lose_room(guests *it)
{
    if (it->has_liar)
        liar_leave(&it->liar, NULL);
    if (it->has_faulty_server)
        faulty_leave(&it->server, NULL);
}

void guests_make_peace(guests *it, pred_room *room)
{
    /* Its early commands would run on through the peace. */
    if (it->has_liar)
        liar_leave(&it->liar, room);
    if (it->server.wild)
        faulty_leave(&it->server, room);
}

void guests_check_rest(guests *it, pred_room *room)
{
    if (it->has_faulty_server)
        faulty_check_rest(&it->server, room);
}

void guests_close(guests *it)
{
    if (it->has_faulty_server)
        faulty_close(&it->server);
}
