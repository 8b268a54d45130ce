#include "converge.h"

#include <stdlib.h>

enum { NOTES = 256 };

typedef enum source { PREDICTED, RECEIVED, ROOM } source;

typedef struct note {
    pred_tick tick;
    uint64_t fingerprint;
} note;

typedef struct record {
    note notes[NOTES];
    pred_tick noted_tick;
    pred_tick agreed_from, agreed_to; /* The present run of agreement, or zeros. */
} record;

struct judge {
    match *watched;
    pred_entity *entities; /* Scratch. */
    pred_tick room_tick;
    record bots[];
};

judge *judge_create(match *watched)
{
    judge *self = calloc(1, sizeof *self + watched->plan.chosen->bots * sizeof(record));
    pred_entity *entities = calloc(watched->game.max_entities, sizeof *entities);
    if (self && entities) {
        self->watched = watched;
        self->entities = entities;
        return self;
    }
    free(entities);
    free(self);
    return NULL;
}

void judge_destroy(judge *self)
{
    if (self)
        free(self->entities);
    free(self);
}

/* FNV-1a. */
static uint64_t mix(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3U;
    return hash;
}

/* Null with --connect. */
static pred_room *room_of(const judge *self, uint32_t bot)
{
    const match *watched = self->watched;
    return watched->host.room ? watched->host.rooms[match_room_of(watched, bot)].room : NULL;
}

static uint64_t mix_entity(const judge *self, uint32_t bot, source from, pred_tick tick,
                           pred_entity entity, uint64_t hash)
{
    pred_client *client = self->watched->players[bot].client;
    const pred_game *game = &self->watched->game;
    hash = mix(hash, &entity, sizeof entity);
    for (uint32_t trait = 0; trait < game->trait_count; trait++) {
        if (game->traits[trait].kind != PRED_TRAIT_PREDICTED)
            continue;
        const char *value = NULL;
        if (from == PREDICTED)
            value = pred_client_recorded(client, tick, entity, trait);
        else if (from == RECEIVED)
            value = pred_client_received(client, entity, trait);
        else
            value = pred_room_get(room_of(self, bot), entity, trait);
        const pred_layout *layout = &game->traits[trait].layout;
        for (uint32_t i = 0; value && i < layout->field_count; i++)
            hash = mix(hash, value + layout->fields[i].offset, layout->fields[i].size);
    }
    return hash;
}

/* Of the entities that the bot predicts now, with their values from one source. 0 if there are
 * none. */
static uint64_t fingerprint(const judge *self, uint32_t bot, source from, pred_tick tick)
{
    pred_client *client = self->watched->players[bot].client;
    const uint32_t count = pred_client_drawn_rows(client, PRED_WHOLE_ENTITY, self->entities, NULL,
                                                  self->watched->game.max_entities);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++)
        if (pred_client_is_predicted(client, self->entities[i]))
            hash = mix_entity(self, bot, from, tick, self->entities[i], hash + 1);
    return hash;
}

/* Whether the bot predicts all that the room says it owns, and has something of its own or else
 * predicts what there is to watch. */
static bool predicts_its_own(const judge *self, uint32_t bot)
{
    pred_client *client = self->watched->players[bot].client;
    uint32_t count = 0;
    const pred_room *room = room_of(self, bot);
    const pred_role *roles = room ? pred_room_roles(room, &count) : NULL;
    for (uint32_t i = 0; i < count; i++)
        if (roles[i].owner == pred_client_player(client) &&
            !(roles[i].flags & PRED_ROLE_UNPREDICTED) &&
            !pred_client_is_predicted(client, roles[i].entity))
            return false;
    pred_entity own = self->watched->plan.chosen->scene->watched;
    pred_client_controlled(client, &own, 1);
    return pred_client_is_predicted(client, own);
}

static void compare(judge *self, uint32_t bot, source from, pred_tick tick)
{
    record *one = &self->bots[bot];
    const note *predicted = &one->notes[tick % NOTES];
    if (predicted->tick == tick && predicts_its_own(self, bot) &&
        predicted->fingerprint == fingerprint(self, bot, from, tick)) {
        one->agreed_from = one->agreed_from ? one->agreed_from : tick;
        one->agreed_to = tick;
    } else if (predicted->tick == tick || !predicts_its_own(self, bot)) {
        one->agreed_from = one->agreed_to = 0;
    }
}

void judge_bot_updated(judge *self, uint32_t bot)
{
    record *one = &self->bots[bot];
    pred_clock clock = {.size = sizeof clock};
    pred_client_clock(self->watched->players[bot].client, &clock);
    for (pred_tick tick = clock.tick; tick > one->noted_tick && tick > clock.state_tick; tick--)
        one->notes[tick % NOTES] = (note){tick, fingerprint(self, bot, PREDICTED, tick)};
    one->noted_tick = clock.tick;
    if (!self->watched->host.room && clock.state_tick != one->agreed_to)
        compare(self, bot, RECEIVED, clock.state_tick);
}

void judge_room_updated(judge *self)
{
    const pred_tick tick = pred_room_tick(self->watched->host.room);
    for (uint32_t bot = 0; tick != self->room_tick && bot < self->watched->plan.chosen->bots; bot++)
        compare(self, bot, ROOM, tick);
    self->room_tick = tick;
}

bool judge_converged(const judge *self)
{
    for (uint32_t bot = 0; bot < self->watched->plan.chosen->bots; bot++) {
        const record *one = &self->bots[bot];
        if (one->agreed_to < one->agreed_from + self->watched->game.tick_rate_hz / 2)
            return false;
    }
    return true;
}
