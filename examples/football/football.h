/* Three-a-side car football: a lobby, a match and a second map. It uses the physics scene's solver.
 *
 * A car's id is its player's number. A player who comes when all six are taken only watches. */
#ifndef FOOTBALL_H
#define FOOTBALL_H

#include "physics/body.h"
#include "scene/scene.h"

extern const scene football_scene;

enum { FOOTBALL_DRIVER = PHYSICS_RINK + 1, FOOTBALL_SCORE }; /* The traits after the solver's. */
enum { STAGE_LOBBY, STAGE_FIRST_MAP, STAGE_SECOND_MAP, STAGES };
enum { TEAMS = 2, CARS = 6, CRATES = 4, NAME_SIZE = 16, CHAT_SIZE = 64 };
enum { BALL_ENTITY = RINK_ENTITY + 1, FIRST_CRATE };

typedef struct Pedals {
    pred_vec2 towards; /* The way to drive, and how hard. */
    bool boost, jump;
} Pedals;

typedef struct Driver {
    char name[NAME_SIZE];
    uint8_t place; /* From 0 to 5. Its team is this modulo 2. Team 0 shoots towards +x. */
    bool away;
} Driver;

typedef struct Score {
    pred_tick kickoff; /* The ball goes to the centre on this tick. */
    uint16_t goals[TEAMS];
} Score;

/* What a client gets as it joins a room. */
typedef struct Level {
    uint32_t room;
    float half_m, goal_half_m; /* The lobby has no goals. */
} Level;

/* A room's note of a player. */
typedef struct seat {
    char name[NAME_SIZE]; /* Empty if it is free. */
    bool house;           /* One of the room's own bots. */
    bool loading;
    scene_mind mind;
    pred_tick driven; /* A house bot has input up to here. */
} seat;

/* The `user` of one room or one client. */
typedef struct football_side {
    scene_setup setup;
    struct solver *solver;
    Level level;

    /* A client's. */
    char token[NAME_SIZE + 1];
    char chat[SCENE_CHAT_LINES][CHAT_SIZE];

    /* A room's. */
    pred_tick began;   /* When all had loaded, or 0. */
    pred_tick stirred; /* When a person last touched the pedals. */
    uint32_t goals_told;
    seat seats[]; /* By player. */
} football_side;

static inline uint32_t football_stage(const Level *level)
{
    return level->room % STAGES;
}

/* Players, with the house's. */
static inline uint32_t football_seats(const scene_setup *setup)
{
    return setup->max_players + CARS;
}

/* rules.c: the systems. */

void football_drive(pred_step *step, void *user);
void football_kick_off(pred_step *step, void *user);
void football_referee(pred_step *step, void *user);

/* The way that a car points, on the ground. */
pred_vec2 football_heading(const Body *car);

/* brain.c: for a client's bot and the house's alike. */

scene_controls football_decide(scene_mind *mind, const Body *car, const Driver *driver,
                               const Body *ball, double now_s);

/* pitch.c: one room. */

Level football_level(uint32_t room);
void football_configure_room(pred_room_config *config);
void football_configure_listen(pred_listen_config *listen);
pred_result football_build(pred_room *room, void *user, pred_error *error);

/* Sends all in a room a line. One who is far behind with its mail costs everybody the line. */
__attribute__((format(printf, 2, 3))) void football_announce(pred_room *room, const char *format,
                                                             ...);

/* house.c */

/* A system of the room's, which keeps its side's `stirred`. */
void football_watch_people(pred_step *step, void *user);

/* Keeps a bot of the room's own in each free car if they are `wanted`, and else none. */
void football_run_house(pred_room *room, football_side *side, bool wanted, bool resting);

/* series.c: a match's three rooms. */

pred_room *football_choose_room(const scene_room *rooms, uint32_t matches, const void *token,
                                uint32_t token_size);
void football_direct(const scene_room *rooms, bool resting);

/* client.c */

void football_configure_client(pred_client_config *config);
void football_configure_connect(pred_connect_config *connect, void *user, uint32_t match,
                                const char *name);
uint32_t football_room_of(const void *user);
scene_controls football_think(scene_mind *mind, pred_client *client, double now_s);
scene_sent football_control(pred_client *client, const scene_controls *controls);

/* draw.c */

void football_draw_pitch(const void *user, pred_client *client, scene_picture *picture);
void football_draw(pred_client *client, scene_picture *picture);

/* Copies another's bytes as a line that is safe to show. */
void football_copy_text(char *to, size_t capacity, const void *from, size_t size);

#endif
