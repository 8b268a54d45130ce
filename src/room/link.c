#include "room/room.h"

pd_world *pd_room_world(pred_room *room)
{
    return &room->world;
}

const pred_room_link *pd_room_link(const pred_room *room)
{
    return &room->config.link;
}

pred_error *pd_room_error(pred_room *room)
{
    return &room->error;
}

bool pd_room_is_idle(const pred_room *room)
{
    return room->call == PD_ROOM_IDLE;
}

bool pd_room_hold(pred_room *room, bool held)
{
    bool was = room->in_link;
    room->in_link = held;
    return was;
}

bool pd_room_is_held(const pred_room *room)
{
    return room->in_link;
}

bool pd_room_is_at_door(const pred_room *room, pred_player player)
{
    return room->seats[player - 1].at_door;
}

void pd_room_set_at_door(pred_room *room, pred_player player, bool at_door)
{
    room->seats[player - 1].at_door = at_door;
}

pd_eyes pd_room_eyes(pred_room *room, pred_player player)
{
    return pd_sight_eyes(&room->sight, &room->world, player);
}

float pd_room_weigh(pred_room *room, float (*weight)(pred_room *, pred_player, pred_entity, void *),
                    pred_player player, pred_entity entity)
{
    pd_room_call call = room->call;
    room->call = PD_ROOM_IN_CALLBACK;
    float answer = weight(room, player, entity, room->config.user);
    room->call = call;
    return answer;
}

double pd_room_stalled_s(const pred_room *room)
{
    return room->stalled_s;
}

void pd_room_note_limit(pred_room *room, pred_player player, double kbps)
{
    pred_room_stats *stats = &room->seats[player - 1].stats;
    stats->link_limit_kbps = kbps;
    stats->limited_players = kbps > 0 ? 1 : 0;
}

void pd_room_find_turns_with(pred_room *room, pd_turn_finder *finder)
{
    room->find_turn = finder;
}
