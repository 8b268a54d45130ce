/* What the wire may know of a room beyond its public functions. Each player here is seated. */
#ifndef PD_ROOM_LINK_H
#define PD_ROOM_LINK_H

#include "room/sight.h"
#include "world/body.h"

#include <pred/room.h>

pd_world *pd_room_world(pred_room *room);

const pred_room_link *pd_room_link(const pred_room *room);

/* Where a call that fails leaves its line. */
pred_error *pd_room_error(pred_room *room);

/* Whether the room is inside none of its own callbacks. */
bool pd_room_is_idle(const pred_room *room);

/* While it is held, a room can be neither updated nor destroyed. Returns whether it was. */
bool pd_room_hold(pred_room *room, bool held);
bool pd_room_is_held(const pred_room *room);

/* Whom the next join seats, or 0 if the room is full. */
pred_player pd_room_free_player(const pred_room *room);

pred_session pd_room_session(const pred_room *room, pred_player player);

/* The player's client has gone or starts over. It keeps its entities and its commands' rates. */
void pd_room_renew_seat(pred_room *room, pred_player player);

/* Why pred_room_leave would fail, for any player. */
pred_result pd_room_may_remove(pred_room *room, pred_player player);

/* A player at the door is joining or leaving, and nobody else may remove it. */
bool pd_room_is_at_door(const pred_room *room, pred_player player);
void pd_room_set_at_door(pred_room *room, pred_player player, bool at_door);

pd_eyes pd_room_eyes(pred_room *room, pred_player player);

/* Whether some entities may be hidden from some players. */
static inline bool pd_room_filters(const pred_room_config *config)
{
    return config->hooks.relevant || config->sight_m > 0;
}

/* An entity to ask about. */
typedef struct pd_subject {
    pred_entity entity;
    pred_vec3 position; /* Or pd_nowhere. */
} pd_subject;

/* pred_room_shows for those of 64 subjects that `asked` has a bit for. The player owns none. */
uint64_t pd_room_shows_some(pred_room *room, pred_player player, const pd_subject *subjects,
                            uint64_t asked, uint64_t was_shown);

/* For each entity that is new to a player's stream, or whose answer has changed. */
void pd_room_note_shown(pred_room *room, pred_player player, pred_entity entity, bool shown);

/* Calls a hook of the host's, during which the room cannot change. */
float pd_room_weigh(pred_room *room, float (*weight)(pred_room *, pred_player, pred_entity, void *),
                    pred_player player, pred_entity entity);

/* pred_room_report without its marks and effects. */
void pd_room_answers(pred_room *room, pred_player player, pred_tick since, pred_report *report);

/* A player's marks or effects after a tick, as far as they are kept. They last until the next. */
typedef struct pd_notice_list {
    const void *items;
    uint32_t count;
    uint32_t total; /* That the player was ever to hear of, which these are the last of. */
} pd_notice_list;

pd_notice_list pd_room_marks(pred_room *room, pred_player player, pred_tick since);
pd_notice_list pd_room_effects(pred_room *room, pred_player player, pred_tick since);

/* The time between its updates, added up over those that came far too late. */
double pd_room_stalled_s(const pred_room *room);

/* For the stats. 0 if the player's link is not limiting. */
void pd_room_note_limit(pred_room *room, pred_player player, double kbps);

/* Between which two of its values a player drew an entity. */
typedef struct pd_drawn_between {
    pred_moment moment;
    pd_source from, to;
} pd_drawn_between;

/* How a link tells that for an entity that it left out of some states. False if the command's own
 * moment holds for it. */
typedef bool pd_turn_finder(void *user, const pred_command *command, pred_entity entity,
                            uint32_t trait, pd_drawn_between *drawn);

/* Its `user` is the link's. */
void pd_room_find_turns_with(pred_room *room, pd_turn_finder *finder);

#endif
