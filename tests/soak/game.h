/* A random game: its description, and systems that work on any such description. */
#ifndef SOAK_GAME_H
#define SOAK_GAME_H

#include "dice.h"

#include <pred/pred.h>

/* Every game has these two traits, and up to four random ones after them. */
enum { BODY, FUSE, FIXED_TRAITS, MOST_TRAITS = 6, MOST_FIELDS = 5, LARGEST_TRAIT = 256 };
enum { ACT, THROW, SHOOT, COMMAND_TYPES };
enum { REFUSED_BY_GAME = PRED_REASON_GAME, MOST_PROPS = 40, FIRST_PROP = 100 };

/* Guests' commands have tokens from these on, and effects of a type of their own. */
enum { GUEST_TOKENS = 1 << 20, LIAR_TOKENS = 1 << 21, GUEST_EFFECT = 1, LIAR_SENDER = 100 };

typedef struct Body {
    pred_vec3 position, velocity;
} Body;

typedef struct Fuse {
    uint32_t ticks_left;
} Fuse;

typedef struct Input {
    float move;
    uint32_t sender; /* Which client made it, counting from 1, and in which frame. */
    uint32_t frame;
    bool jump;
} Input;

typedef struct Order {
    uint32_t token; /* Unique, unless it is a guest's. It is also the key of its effect. */
} Order;

typedef struct random_game {
    pred_game description;
    pred_trait traits[MOST_TRAITS];
    pred_field fields[MOST_TRAITS][MOST_FIELDS];
    pred_command_type commands[COMMAND_TYPES];
    uint32_t props; /* Entities that nobody owns. */
} random_game;

/* The `user` of a room or a client. */
typedef struct side {
    const random_game *game;
    struct model *model;
    uint32_t client;   /* From 1; 0 is the room. */
    bool *surprises;   /* While true, the room changes things that no client can foresee. */
    struct liar *liar; /* For the room, if the seed has one. */
} side;

void game_invent(random_game *game, dice *cup, uint32_t players);

/* Gives an entity a body and some of the other traits. */
bool game_spawn(const random_game *game, pred_room *room, pred_role role);

#endif
