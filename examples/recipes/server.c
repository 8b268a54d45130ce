/* A gate, a lobby and an arena. */
#include "recipes.h"

#include <string.h>

static void ask(pred_gate *gate, pred_ticket ticket, const void *token, uint32_t size, void *user)
{
    const club *self = user;
    if (self->draining)
        pred_gate_refuse(gate, ticket, CODE_CLOSING, "This server is closing");
    else
        self->ask_backend(ticket, token, size);
}

/* `account` is 0 if the token was bad. */
void club_hear_backend(club *self, pred_ticket ticket, uint64_t account)
{
    if (!account) {
        pred_gate_refuse(self->gate, ticket, CODE_BAD_TOKEN, "Please sign in again");
        return;
    }
    const club_room *rooms[] = {&self->lobby, &self->arena};
    for (uint32_t i = 0; i < PRED_COUNT(rooms); i++)
        for (pred_player player = 1; player <= SEATS; player++)
            if (rooms[i]->accounts[player] == account) { /* Their game crashed. */
                pred_room_reseat(rooms[i]->room, ticket, player);
                return;
            }
    pred_room_admit(self->lobby.room, ticket, &account, sizeof account);
}

/* The token here is the one that pred_room_admit or pred_room_move was given. */
static bool join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    club_room *own = user;
    if (size != sizeof(uint64_t) || !spawn_runners(room, player))
        return false;
    memcpy(&own->accounts[player], token, size);
    own->loaded[player] = false;
    return true;
}

static void leave(pred_room *room, pred_player player, pred_leave_reason reason, void *user)
{
    (void)room, (void)reason;
    ((club_room *)user)->accounts[player] = 0;
}

static void chat(pred_room *room, pred_player player, const void *data, uint32_t size, void *user)
{
    (void)user;
    if (size > 100)
        pred_room_kick(room, player, 0, "That was no line of chat");
    else
        pred_room_send_message(room, 0, data, size);
}

static void note(pred_room *room, pred_player player, pred_player_presence presence, void *user)
{
    (void)room;
    ((club_room *)user)->loaded[player] = presence == PRED_PLAYER_LOADED;
}

void club_start_match(club *self)
{
    for (pred_player player = 1; player <= SEATS; player++) {
        const uint64_t account = self->lobby.accounts[player];
        if (account && self->lobby.loaded[player])
            pred_room_move(self->lobby.room, player, self->arena.room, &account, sizeof account);
    }
}

/* Lets no more in, and says whether the last has gone. */
bool club_drain(club *self)
{
    self->draining = true;
    for (pred_player player = 1; player <= SEATS; player++)
        if (self->lobby.accounts[player])
            pred_room_kick(self->lobby.room, player, CODE_CLOSING, "This server is closing");
    pred_room_stats arena = {.size = sizeof arena};
    pred_room_get_stats(self->arena.room, 0, &arena);
    return arena.players == 0;
}

static pred_result open_room(club *self, club_room *own, const char *map, pred_error *error)
{
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &self->game);
    config.user = own;
    config.hooks = (pred_room_hooks){.join = join, .leave = leave};
    config.max_players = SEATS;
    config.level = map;
    config.level_size = (uint32_t)strlen(map);

    pred_listen_config listen;
    pred_listen_config_init(&listen, sizeof listen, (pred_transport){0});
    listen.gate = self->gate;
    listen.game_version = GAME_VERSION;
    listen.message = chat;
    listen.presence = note;
    listen.hold_s = 30;
    const pred_result result = pred_room_listen(&config, &listen, &own->room, error);
    pred_room_spawn(own->room, &(pred_role){.entity = PACE_ENTITY, .flags = PRED_ROLE_PREDICTED});
    pred_room_set(own->room, PACE_ENTITY, TRAIT_PACE, &(Pace){0});
    return result;
}

pred_result club_open(club *self, const pred_transport *ends, uint32_t count, pred_error *error)
{
    describe_game(&self->game);
    pred_gate_config config;
    pred_gate_config_init(&config, sizeof config);
    config.transports = ends;
    config.transport_count = count;
    config.admit = ask;
    config.user = self;
    pred_result result = pred_gate_create(&config, &self->gate, error);
    if (result == PRED_OK)
        result = open_room(self, &self->lobby, "lobby", error);
    return result == PRED_OK ? open_room(self, &self->arena, "docks", error) : result;
}

void club_close(club *self)
{
    pred_gate_destroy(self->gate);
    pred_room_destroy(self->lobby.room);
    pred_room_destroy(self->arena.room);
}
