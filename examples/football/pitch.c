/* One room: its level, who gets a car, and chat. */
#include "football.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define HOLD_S 30

Level football_level(uint32_t room)
{
    static const Level levels[STAGES] = {{0, 8, 0}, {0, 15, 4}, {0, 12, 5}};
    Level level = levels[room % STAGES];
    level.room = room;
    return level;
}

static pred_result add_body(pred_room *room, pred_role role, Body body)
{
    const pred_result result = pred_room_spawn(room, &role);
    return result == PRED_OK ? pred_room_set(room, role.entity, PHYSICS_BODY, &body) : result;
}

static pred_result add_loose(pred_room *room, pred_entity entity, body_kind kind, pred_vec3 at)
{
    return add_body(room, (pred_role){.entity = entity, .flags = PRED_ROLE_PREDICTED},
                    (Body){.position = at, .rotation.w = 1, .kind = (uint8_t)kind});
}

pred_result football_build(pred_room *room, void *user, pred_error *error)
{
    (void)error;
    const Level *level = &((const football_side *)user)->level;
    pred_room_spawn(room, &(pred_role){.entity = RINK_ENTITY});
    pred_room_set(room, RINK_ENTITY, PHYSICS_RINK, &(Rink){level->half_m});
    pred_room_set(room, RINK_ENTITY, FOOTBALL_SCORE, &(Score){0});
    for (uint32_t i = 0; football_stage(level) == STAGE_SECOND_MAP && i < CRATES; i++)
        add_loose(room, FIRST_CRATE + i, BODY_CRATE,
                  (pred_vec3){i & 1 ? 3 : -3, CRATE_HALF_M, i & 2 ? 6 : -6});
    return add_loose(room, BALL_ENTITY, BODY_FOOTBALL, (pred_vec3){0, FOOTBALL_RADIUS_M, 0});
}

void football_announce(pred_room *room, const char *format, ...)
{
    char line[CHAT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    pred_room_send_message(room, 0, line, (uint32_t)strlen(line));
}

/* A free place. Failing that, a person throws out one of the house. CARS if there is none. */
static uint32_t find_place(pred_room *room, const football_side *side)
{
    pred_player drivers[CARS] = {0};
    const pred_column column = pred_room_column(room, FOOTBALL_DRIVER);
    for (uint32_t i = 0; i < column.count; i++)
        drivers[((const Driver *)column.data)[i].place] = (pred_player)column.entities[i];
    for (uint32_t place = 0; place < CARS; place++)
        if (!drivers[place])
            return place;
    for (uint32_t place = 0; place < CARS; place++)
        if (side->seats[drivers[place]].house &&
            pred_room_leave(room, drivers[place], PRED_LEAVE_KICKED) == PRED_OK)
            return place;
    return CARS;
}

/* A token is a byte for the match, and a name. */
static bool join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    football_side *side = user;
    seat *own = &side->seats[player];
    *own = (seat){"somebody", .loading = true};
    if (size > 1)
        football_copy_text(own->name, sizeof own->name, (const char *)token + 1, size - 1);
    Driver driver = {.place = (uint8_t)find_place(room, side)};
    if (driver.place == CARS) {
        football_announce(room, "%s is watching", own->name);
        return true;
    }
    const bool second = driver.place % TEAMS;
    const int row = driver.place / TEAMS - 1;
    const Body car = {.position = {side->level.half_m * (second ? 0.5F : -0.5F), CAR_HALF_M.y,
                                   3 * (float)(second ? row : -row)},
                      .rotation = second ? (pred_quat){.y = 1} : (pred_quat){.w = 1},
                      .kind = BODY_CAR};
    memcpy(driver.name, own->name, sizeof driver.name);
    return add_body(room, (pred_role){.entity = player, .owner = player}, car) == PRED_OK &&
           pred_room_set(room, player, FOOTBALL_DRIVER, &driver) == PRED_OK;
}

static void leave(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    seat *own = &((football_side *)user)->seats[player];
    if (!own->house && reason != PRED_LEAVE_MOVED)
        football_announce(room, "%s has left", own->name);
    *own = (seat){0};
}

static void chat(pred_room *room, pred_player player, const void *data, uint32_t size, void *user)
{
    char line[CHAT_SIZE];
    football_copy_text(line, sizeof line, data, size);
    football_announce(room, "%s: %s", ((const football_side *)user)->seats[player].name, line);
}

/* Nobody waits for one who is away. */
static void note_presence(pred_room *room, pred_player player, pred_player_presence presence,
                          void *user)
{
    ((football_side *)user)->seats[player].loading = false;
    const Driver *was = pred_room_get(room, player, FOOTBALL_DRIVER);
    if (!was || was->away == (presence == PRED_PLAYER_AWAY))
        return;
    Driver driver = *was;
    driver.away = !driver.away;
    pred_room_set(room, player, FOOTBALL_DRIVER, &driver);
    football_announce(room, "%s %s", driver.name, driver.away ? "has dropped" : "is back");
}

void football_configure_room(pred_room_config *config)
{
    const football_side *side = config->user;
    config->hooks = (pred_room_hooks){.join = join, .leave = leave};
    config->max_players = football_seats(&side->setup);
    config->level = &side->level;
    config->level_size = sizeof side->level;
}

void football_configure_listen(pred_listen_config *listen)
{
    listen->message = chat;
    listen->presence = note_presence;
    listen->hold_s = HOLD_S;
}
