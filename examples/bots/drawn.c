#include "drawn.h"

#include "histogram.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEPT_TICKS = 64,       /* Of each room. A frame from before those is held to the oldest. */
    MOST_WAITING = 1 << 18 /* Sightings whose moment the room has yet to reach. */
};

/* A body that goes further in a tick may have been put there, and so be drawn at either end. */
#define LEAP_M 0.5F

typedef struct spot {
    pred_entity entity;
    pred_vec3 position;
} spot;

typedef struct sighting {
    spot seen;
    double at; /* In ticks. */
    uint32_t room;
    pred_player by;
    bool measured;
} sighting;

/* A room's bodies after a tick, by rising id. */
typedef struct snapshot {
    pred_tick tick;
    uint32_t count;
    spot *spots;
} snapshot;

struct drawn_meter {
    match *watched;
    pred_tick tick;
    histogram error_m;
    double largest_m;
    pred_entity *entities; /* Scratch. */
    spot *spots;
    snapshot past[HOST_MOST_ROOMS][KEPT_TICKS];
    uint32_t waiting_count;
    sighting waiting[MOST_WAITING];
};

drawn_meter *drawn_create(match *watched)
{
    const size_t entities = watched->game.max_entities;
    drawn_meter *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->watched = watched;
    self->error_m.step = 0.0001;
    self->largest_m = NAN;
    self->entities = calloc(entities, sizeof *self->entities);
    self->spots = calloc(watched->host.room_count * KEPT_TICKS * entities + 1, sizeof(spot));
    if (self->entities && self->spots)
        return self;
    drawn_destroy(self);
    return NULL;
}

void drawn_destroy(drawn_meter *self)
{
    if (self) {
        free(self->spots);
        free(self->entities);
    }
    free(self);
}

void drawn_bot_updated(drawn_meter *self, uint32_t bot, bool measured)
{
    const match *watched = self->watched;
    const scene *played = watched->plan.chosen->scene;
    pred_client *client = watched->players[bot].client;
    pred_clock clock = {.size = sizeof clock};
    if (!watched->host.room || pred_client_clock(client, &clock) != PRED_OK || !clock.tick)
        return;
    uint32_t count = 1;
    self->entities[0] = played->watched;
    if (!played->watched)
        count = pred_client_drawn_rows(client, played->body_trait, self->entities, NULL,
                                       watched->game.max_entities);
    for (uint32_t i = 0; i < count && self->waiting_count < MOST_WAITING; i++) {
        _Alignas(max_align_t) char body[PRED_MAX_TRAIT_SIZE];
        sighting one = {.seen.entity = self->entities[i],
                        .at = clock.predicted_at,
                        .room = match_room_of(watched, bot),
                        .by = pred_client_player(client),
                        .measured = measured};
        if (!pred_client_is_predicted(client, one.seen.entity) ||
            pred_client_drawn(client, one.seen.entity, played->body_trait, body) != PRED_OK)
            continue;
        memcpy(&one.seen.position, body, sizeof one.seen.position);
        self->waiting[self->waiting_count++] = one;
    }
}

static void take_snapshot(drawn_meter *self, uint32_t room)
{
    const match *watched = self->watched;
    const uint32_t trait = watched->plan.chosen->scene->body_trait;
    const pred_column column = pred_room_column(watched->host.rooms[room].room, trait);
    const size_t place = self->tick % KEPT_TICKS;
    spot *spots = self->spots + ((size_t)room * KEPT_TICKS + place) * watched->game.max_entities;
    for (size_t i = 0; i < column.count; i++) {
        spots[i].entity = column.entities[i];
        memcpy(&spots[i].position,
               (const char *)column.data + i * watched->game.traits[trait].layout.size,
               sizeof(pred_vec3));
    }
    self->past[room][place] = (snapshot){self->tick, column.count, spots};
}

static int by_entity(const void *a, const void *b)
{
    const pred_entity first = ((const spot *)a)->entity, second = ((const spot *)b)->entity;
    return (first > second) - (first < second);
}

/* Null if the room did not have it then, or stepped that tick together with the next. */
static const spot *find_spot(const drawn_meter *self, const sighting *one, pred_tick tick)
{
    const snapshot *then = &self->past[one->room][tick % KEPT_TICKS];
    return then->tick == tick && then->count
               ? bsearch(&one->seen, then->spots, then->count, sizeof(spot), by_entity)
               : NULL;
}

static float distance_m(pred_vec3 a, pred_vec3 b)
{
    return hypotf(hypotf(a.x - b.x, a.z - b.z), a.y - b.y);
}

static void judge_sighting(drawn_meter *self, const sighting *one)
{
    const double at = fmax(one->at, (double)self->tick + 1 - KEPT_TICKS);
    const spot *from = find_spot(self, one, (pred_tick)at),
               *to = find_spot(self, one, (pred_tick)at + 1);
    /* A room that has moved the player on goes on without it, which is nothing to predict. */
    pred_room_stats seat = {.size = sizeof seat};
    const pred_room *room = self->watched->host.rooms[one->room].room;
    if (!from || !to || pred_room_get_stats(room, one->by, &seat) != PRED_OK)
        return;
    const pred_vec3 a = from->position, b = to->position, seen = one->seen.position;
    const float share = (float)(at - floor(at));
    const pred_vec3 between = {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                               a.z + (b.z - a.z) * share};
    const float from_ends_m =
        distance_m(a, b) > LEAP_M ? fminf(distance_m(seen, a), distance_m(seen, b)) : INFINITY;
    const float error_m = fminf(distance_m(seen, between), from_ends_m);
    self->largest_m = fmax(self->largest_m, error_m);
    if (one->measured)
        histogram_add(&self->error_m, error_m);
}

void drawn_room_updated(drawn_meter *self)
{
    const host *hosting = &self->watched->host;
    if (self->tick == pred_room_tick(hosting->room))
        return;
    self->tick = pred_room_tick(hosting->room);
    for (uint32_t room = 0; room < hosting->room_count; room++)
        take_snapshot(self, room);
    uint32_t kept = 0;
    for (const sighting *one = self->waiting; one < self->waiting + self->waiting_count; one++)
        if (one->at < (double)self->tick)
            judge_sighting(self, one);
        else
            self->waiting[kept++] = *one;
    self->waiting_count = kept;
}

void drawn_report(const drawn_meter *self, cJSON *figures)
{
    figures_add(figures, "drawn_error_p99_m", histogram_quantile(&self->error_m, 0.99));
    figures_add(figures, "drawn_error_max_m", self->largest_m);
}
