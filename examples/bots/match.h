/* A match: a room, its network and some bots, run on true time or on virtual time.
 *
 * With --connect there is no room here. A program may add players of its own, as guests. */
#ifndef BOTS_MATCH_H
#define BOTS_MATCH_H

#include "host.h"
#include "network.h"

typedef struct player {
    pred_client *client;
    void *side;
    scene_mind mind;       /* A bot's, like */
    int64_t next_frame_ns; /* this. */
} player;

/* Hears what a match's room and bots do. All optional. */
typedef struct match_observer {
    /* A bot has handed in its controls, and its update comes next. */
    void (*controlled)(uint32_t bot, const scene_controls *controls, const scene_sent *sent,
                       void *user);
    void (*updated)(uint32_t bot, int64_t now_ns, void *user);
    void (*event)(uint32_t bot, const pred_event *event, void *user);
    void (*room_updated)(int64_t now_ns, void *user);
    void *user;
} match_observer;

typedef struct match_plan {
    const options *chosen; /* It must outlive the match. */
    match_observer observer;
    scene_witness witness;
    uint32_t guests;
    bool virtual_time; /* Only on the sim transport. */
} match_plan;

typedef struct match {
    match_plan plan;
    scene_setup setup;
    pred_game game, client_game;
    network *net;
    host host; /* Its room is null with --connect. */
    /* The bots, then the guests, numbered as the network's clients are. The program itself controls
     * and updates a guest, at the time that match_now gives. */
    player *players;
    int64_t clock_ns; /* Virtual time, or what the true clock read at the start. */
    bool resting;     /* Set it to have the bots let go of their controls. */
    bool dropped;     /* See --drop. */
} match;

/* `self` must stay where it is. Call match_destroy afterwards, also if this fails. */
bool match_create(match *self, const match_plan *plan, pred_error *error);

void match_destroy(match *self);

/* The time since the match was created. */
int64_t match_now(const match *self);

/* Which of the host's rooms a player last joined. */
uint32_t match_room_of(const match *self, uint32_t index);

/* Runs the room, the link and the bots until then, or once if that is past. On true time it sleeps
 * between them, so a program with frames of its own waits for the next one with this. */
void match_run(match *self, int64_t until_ns);

#endif
