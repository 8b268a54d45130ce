/* The recipes of docs/match.md, as one small game: a club with a lobby and an arena. */
#ifndef RECIPES_H
#define RECIPES_H

#include <pred/pred.h>

enum { TRAIT_RUNNER, TRAIT_PACE };
enum { PACE_ENTITY = 1000, SEATS = 4, PADS = 2, GAME_VERSION = 41 };
enum { CODE_BAD_TOKEN = 1, CODE_CLOSING };

typedef struct Runner {
    pred_vec2 position, velocity;
    uint8_t pad;
} Runner;

typedef struct Pace {
    pred_tick from, until;
    float speed;
} Pace;

typedef struct Input {
    pred_vec2 move[PADS];
} Input;

/* A room's `user`. */
typedef struct club_room {
    pred_room *room;
    uint64_t accounts[SEATS + 1]; /* By player. */
    bool loaded[SEATS + 1];
} club_room;

typedef struct club {
    pred_game game;
    pred_gate *gate;
    club_room lobby, arena;
    bool draining;
    /* The game's backend. It must copy the token, and later calls club_hear_backend. */
    void (*ask_backend)(pred_ticket ticket, const void *token, uint32_t size);
} club;

/* A client's `user`. */
typedef struct member {
    char status[256], chat[128];
    bool building; /* The level. */
} member;

/* game.c */
void describe_game(pred_game *game);
bool spawn_runners(pred_room *room, pred_player player);
void slow_down(pred_room *room, float speed, pred_tick ticks);

/* server.c */
pred_result club_open(club *self, const pred_transport *ends, uint32_t count, pred_error *error);
void club_close(club *self);
void club_hear_backend(club *self, pred_ticket ticket, uint64_t account);
void club_start_match(club *self);
bool club_drain(club *self);

/* client.c */
pred_result member_connect(const pred_client_config *config, pred_transport end, const char *token,
                           pred_client **client);
void member_read_events(member *self, pred_client *client);

/* problem.c */
pred_result keep_last_minute(pred_client *client, pred_recorder **recorder);
bool save_last_minute(pred_recorder *recorder, const char *path);

#endif
