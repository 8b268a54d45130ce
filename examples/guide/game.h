/* The snowball fight that docs/guide.md builds: what its server and its client share. */
#ifndef GUIDE_GAME_H
#define GUIDE_GAME_H

#include <pred/pred.h>

enum { TRAIT_BODY, TRAIT_PLAYER, TRAIT_SNOWBALL, TRAIT_SCORE };

typedef struct Body {
    pred_vec2 position, velocity;
} Body;

typedef struct Player {
    uint8_t snowballs;
} Player;

typedef struct Snowball {
    pred_entity thrower;
    pred_tick melts_at;
} Snowball;

typedef struct Score {
    uint32_t hits;
} Score;

typedef struct Input {
    pred_vec2 move;
    bool scoop;
} Input;

enum { COMMAND_THROW, COMMAND_SQUIRT };
enum { REASON_NO_SNOW = PRED_REASON_GAME, REASON_NOT_A_PLAYER };

typedef struct Aim {
    pred_vec2 direction;
} Aim;

enum { EFFECT_THROW, EFFECT_HIT };

#define FIELD_HALF_M 10.0F
#define PLAYER_RADIUS_M 0.5F

void game_describe(pred_game *game);

/* The room's join hook. */
bool game_join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user);

#endif
