/* Who may learn of an entity: what sight and the relevance hook say, and the notices that follow.
 *
 * They can judge only an entity that is in the world. So the last answers are kept, and outlast
 * the entity a while: its last effect goes to those who knew of it, and if its id comes back they
 * are told that it is another. */
#ifndef PD_ROOM_AUDIENCE_H
#define PD_ROOM_AUDIENCE_H

#include "base/map.h"

#include <pred/room.h>

typedef struct pd_departure {
    pred_entity entity;
    pred_tick tick;
} pd_departure;

typedef struct pd_audiences {
    pd_map entities;          /* Those that have been judged, and those that left lately. */
    pd_departure *departures; /* A ring. Its oldest is forgotten to make room. */
    uint64_t departure_count; /* Ever. */
    pred_tick forgotten_tick; /* When the newest that was forgotten left, of the host's ids. */
} pd_audiences;

pd_audiences pd_audiences_make(pd_arena *arena, const pred_room_config *config, uint32_t entities);

/* An entity joins the world, as part of that tick. */
void pd_room_note_spawn(pred_room *room, pred_entity entity, pred_tick tick);

/* An entity is about to leave the world, as part of that tick. */
void pd_room_note_despawn(pred_room *room, pred_entity entity, pred_tick tick);

/* The player's next client has seen nothing, and hears nothing that was for the last. */
void pd_room_forget_shown(pred_room *room, pred_player player);

/* Whoever gets the player's number next has owned nothing. */
void pd_room_forget_owner(pred_room *room, pred_player player);

void pd_room_post_mark(pred_room *room, const pred_mark *mark);
void pd_room_post_effect(pred_room *room, const pred_effect *effect);

/* After a tick, when the hook can judge its new entities: lets others hear of their notices. */
void pd_room_publish_newcomers(pred_room *room);

#endif
