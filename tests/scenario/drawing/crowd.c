#include "scenario/drawing/crowd.h"

/* The cache is local, and moods and pillars are streamed. */
enum { BODY, TETHER, FUSE, CACHE, MOOD, PILLAR, TRAITS };
enum { FIRE, GRAB, KICK, ZAP, QUAKE, COMMANDS };
enum { BUMPED, BURST, JUMPED, SHAKEN };
enum { FIRST_BODY = 10, FIRST_PILLAR = 200, PILLARS = 4 };

#define TOUCH_M 1.0F
#define REACH_M 1.05F

typedef struct stick {
    float x, y;
    bool jump;
} stick;

typedef struct body {
    pred_vec2 position, velocity;
    uint32_t bumps;
} body;

typedef struct tether {
    pred_entity other;
} tether;

typedef struct counter {
    uint32_t ticks;
} counter;

typedef struct mood {
    pred_entity pulls;
    float drag;
} mood;

typedef struct crowd {
    uint64_t seed;
    uint32_t bodies;
    float width_m;
    double unrest;  /* The chance in a tick that the room meddles. */
    double trigger; /* The chance in a frame of a command. */
    pred_trait traits[TRAITS];
} crowd;

static const pred_field stick_fields[] = {PRED_FIELD(stick, x, PRED_FLOAT),
                                          PRED_FIELD(stick, y, PRED_FLOAT),
                                          PRED_FIELD(stick, jump, PRED_PRESS)};
static const pred_field body_fields[] = {PRED_FIELD(body, position, PRED_POSITION2),
                                         PRED_FIELD(body, velocity, PRED_VELOCITY2),
                                         PRED_FIELD(body, bumps, PRED_U32)};
static const pred_field tether_fields[] = {PRED_FIELD(tether, other, PRED_ENTITY)};
static const pred_field counter_fields[] = {PRED_FIELD(counter, ticks, PRED_U32)};
static const pred_field mood_fields[] = {PRED_FIELD(mood, pulls, PRED_ENTITY),
                                         PRED_FIELD(mood, drag, PRED_FLOAT)};

static const pred_trait traits[TRAITS] = {
    {.layout = PRED_LAYOUT(body, body_fields)},
    {.layout = PRED_LAYOUT(tether, tether_fields)},
    {.layout = {"fuse", counter_fields, 1, sizeof(counter)}},
    {.layout = {"cache", counter_fields, 1, sizeof(counter)}, .kind = PRED_TRAIT_LOCAL},
    {.layout = PRED_LAYOUT(mood, mood_fields), .kind = PRED_TRAIT_STREAMED},
    {.layout = {"pillar", body_fields, 1, sizeof(pred_vec2)}, .kind = PRED_TRAIT_STREAMED},
};

static const pred_command_type command_types[COMMANDS] = {
    {.layout = {.name = "fire"}},
    {.layout = {"grab", tether_fields, 1, sizeof(tether)}},
    {.layout = {"kick", tether_fields, 1, sizeof(tether)}, .flags = PRED_COMMAND_NEVER_LATE},
    {.layout = {.name = "zap"}, .flags = PRED_COMMAND_REWINDS},
    {.layout = {.name = "quake"}},
};

static float distance(pred_vec2 a, pred_vec2 b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* Speeds a body up, if it is stepped, by a share of the way from one place to another. */
static void push(body *pushed, pred_vec2 from, pred_vec2 to, float share)
{
    if (!pushed)
        return;
    pushed->velocity.x += (to.x - from.x) * share;
    pushed->velocity.y += (to.y - from.y) * share;
}

static void emit(pred_step *step, pred_entity entity, uint32_t type, uint32_t key)
{
    pred_step_emit(step, &(pred_effect){.entity = entity, .type = type, .key = key});
}

static void launch(pred_step *step, pred_entity from, const pred_command *command, body start,
                   uint32_t ticks)
{
    pred_entity bullet;
    if (pred_step_spawn(step, from, command, &bullet) != PRED_OK)
        return;
    if (pred_step_add(step, bullet, BODY, &start) != PRED_OK ||
        pred_step_add(step, bullet, FUSE, &(counter){ticks}) != PRED_OK)
        pred_step_despawn(step, bullet);
}

static void obey_near(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *it = NULL; (it = pred_step_command(step, FIRE, it));) {
        body start = *(const body *)pred_step_read(step, it->entity, BODY);
        start.velocity.x = (float)(pred_step_random(step, it->entity, 0) % 400) - 200;
        start.velocity.y = (float)(pred_step_random(step, it->entity, 1) % 400) - 200;
        launch(step, it->entity, it, start, 9);
    }
    for (const pred_command *it = NULL; (it = pred_step_command(step, GRAB, it));)
        pred_step_add(step, it->entity, TETHER, it->payload);
    for (const pred_command *it = NULL; (it = pred_step_command(step, KICK, it));) {
        const body *self = pred_step_read(step, it->entity, BODY);
        body *kicked = pred_step_write(step, ((const tether *)it->payload)->other, BODY);
        if (kicked)
            push(kicked, self->position, kicked->position, 1);
    }
}

/* These two commands act at any distance. */
static void obey_far(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *it = NULL; (it = pred_step_command(step, ZAP, it));) {
        pred_entity target = FIRST_BODY + it->id % 8;
        body seen;
        body *hit = pred_step_write(step, target, BODY);
        if (hit && pred_step_rewind(step, it, target, BODY, &seen) == PRED_OK)
            hit->velocity.x += seen.position.y / 8;
    }
    for (const pred_command *it = NULL; (it = pred_step_command(step, QUAKE, it));) {
        body *shaken = pred_step_write(step, FIRST_BODY + it->id % 8, BODY);
        if (shaken) {
            shaken->velocity.y += 3;
            emit(step, 0, SHAKEN, it->id);
        }
    }
}

/* How much of what is around a place presses on it. */
static float pressure(pred_step *step, pred_vec2 place, uint32_t trait)
{
    float sum = 0;
    for (pred_cursor it = {0}; pred_step_next(step, trait, &it);) {
        float depth = TOUCH_M - distance(place, *(const pred_vec2 *)it.data);
        if (depth <= 0 || depth == TOUCH_M)
            continue;
        const mood *feels = pred_step_read(step, it.entity, MOOD);
        sum += depth * (feels ? 1 + feels->drag : 1);
    }
    return sum;
}

static void feel_bodies(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)user;
    *(float *)result = pressure(step, *(const pred_vec2 *)arguments, BODY);
}

static void feel_pillars(pred_step *step, const void *arguments, void *result, void *user)
{
    (void)user;
    *(float *)result = pressure(step, *(const pred_vec2 *)arguments, PILLAR);
}

static float feel(pred_step *step, pred_entity entity, pred_vec2 place, bool pillars)
{
    float result = 0;
    const pred_memo memo = {entity,        pillars ? feel_pillars : feel_bodies,
                            NULL,          &place,
                            &result,       sizeof place,
                            sizeof result, REACH_M};
    assert_ok(pred_step_memo(step, &memo));
    return result;
}

static void steer(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, BODY);
    const counter *caches = pred_step_rows(step, CACHE).data;
    for (uint32_t i = 0; i < rows.count; i++) {
        pred_entity entity = rows.entities[i];
        body *self = (body *)rows.data + i;
        const stick *input = pred_step_input(step, entity);
        const mood *feels = pred_step_read(step, entity, MOOD);
        /* The order of its calls depends on what the memo does not see. */
        bool odd = caches[i].ticks % 2 != (feels && feels->drag > 0.05F);
        float first = feel(step, entity, self->position, odd);
        float second = feel(step, entity, self->position, !odd);
        float keep = 0.98F - (feels ? feels->drag : 0);
        self->velocity.x = self->velocity.x * keep + input->x + first;
        self->velocity.y = self->velocity.y * keep + input->y + second;
        if (input->jump)
            emit(step, entity, JUMPED, 0);
    }
}

static void pull(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, TETHER);
    for (uint32_t i = 0; i < rows.count; i++) {
        tether *rope = (tether *)rows.data + i;
        body *self = pred_step_write(step, rows.entities[i], BODY);
        const body *other = pred_step_read(step, rope->other, BODY);
        if (!self || !other)
            continue;
        push(self, self->position, other->position, 0.02F);
        push(pred_step_write(step, rope->other, BODY), other->position, self->position, 0.02F);
        if (self->bumps % 5 == 4)
            rope->other = 0;
    }
    for (pred_cursor it = {0}; pred_step_next(step, MOOD, &it);) {
        body *pulled = pred_step_write(step, ((const mood *)it.data)->pulls, BODY);
        const pred_vec2 *place = pred_step_read(step, it.entity, BODY);
        if (!place)
            place = pred_step_read(step, it.entity, PILLAR);
        if (pulled && place)
            push(pulled, pulled->position, *place, 0.01F);
    }
}

/* Each contact sees the speeds that the ones before it left, so a chain passes a push on at once.
 */
static void collide(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, BODY);
    counter *caches = pred_step_rows(step, CACHE).data;
    for (uint32_t i = 0; i < rows.count; i++) {
        body *self = (body *)rows.data + i;
        for (pred_cursor it = {0}; pred_step_next(step, BODY, &it);) {
            const body *other = it.data;
            if (other == self || distance(self->position, other->position) >= TOUCH_M)
                continue;
            push(self, other->position, self->position, 1 + (float)(caches[i].ticks % 3));
            push(self, self->velocity, other->velocity, 0.1F);
            if (caches[i].ticks++ % 8 == 0)
                emit(step, rows.entities[i], BUMPED, (uint32_t)it.entity);
            self->bumps += caches[i].ticks % 16 == 0;
        }
    }
}

static void move(pred_step *step, void *user)
{
    const crowd *scene = ((rig_side *)user)->rig->user;
    pred_rows rows = pred_step_rows(step, BODY);
    for (body *it = rows.data; it < (body *)rows.data + rows.count; it++) {
        it->position.x += it->velocity.x * pred_step_delta(step);
        it->position.y += it->velocity.y * pred_step_delta(step);
        if (fabsf(it->position.x) > scene->width_m && it->position.x * it->velocity.x > 0)
            it->velocity.x = -it->velocity.x;
        if (fabsf(it->position.y) > scene->width_m && it->position.y * it->velocity.y > 0)
            it->velocity.y = -it->velocity.y;
    }
}

/* A bullet hits where it has just come to, far from where its tick began. It may leave a blast
 * somewhere else, which is gone within the same tick. */
static void burn(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, FUSE);
    for (uint32_t i = 0; i < rows.count; i++) {
        pred_entity bullet = rows.entities[i];
        counter *fuse = (counter *)rows.data + i;
        body self = *(const body *)pred_step_read(step, bullet, BODY);
        bool hit = false;
        for (pred_cursor it = {0}; fuse->ticks < 9 && pred_step_next(step, BODY, &it);) {
            body *other = it.stepped;
            if (other && it.entity != bullet &&
                distance(self.position, other->position) < TOUCH_M) {
                other->velocity.x += 5;
                hit = true;
            }
        }
        if (!hit && fuse->ticks-- > 0)
            continue;
        emit(step, bullet, BURST, 0);
        pred_step_despawn(step, bullet);
        if (hit && fuse->ticks % 2)
            launch(step, bullet, NULL, (body){.position = {self.position.y, self.position.x}}, 0);
    }
}

static const pred_system systems[] = {
    {"near", obey_near, 0},  {"far", obey_far, 0}, {"steer", steer, 0}, {"pull", pull, 0},
    {"collide", collide, 0}, {"move", move, 0},    {"burn", burn, 0},   {"blast", burn, 0},
};

static uint32_t pick(crowd *scene, uint32_t choices)
{
    return test_random(&scene->seed) % choices;
}

static float spread(crowd *scene, float most)
{
    return (float)(2 * test_share(&scene->seed) - 1) * most;
}

static pred_vec2 somewhere(crowd *scene, float most)
{
    float x = spread(scene, most);
    return (pred_vec2){x, spread(scene, most)};
}

static pred_entity some_body(crowd *scene)
{
    return FIRST_BODY + pick(scene, scene->bodies);
}

static void add_body(pred_room *room, crowd *scene, pred_role role)
{
    body start = {.position = somewhere(scene, scene->width_m)};
    if (pick(scene, 3) == 0)
        start.velocity = somewhere(scene, pick(scene, 8) ? 4 : 150);
    if (pred_room_spawn(room, &role) == PRED_OK)
        assert_ok(pred_room_set(room, role.entity, BODY, &start));
}

static void set_mood(pred_room *room, crowd *scene, pred_entity entity)
{
    mood feels = {0};
    feels.drag = 0.05F + spread(scene, 0.05F);
    feels.pulls = pick(scene, 2) ? some_body(scene) : 0;
    pred_room_set(room, entity, MOOD, &feels);
}

static void place_pillar(pred_room *room, crowd *scene, pred_entity pillar)
{
    const body *beside = pred_room_get(room, some_body(scene), BODY);
    pred_vec2 place = somewhere(scene, 1.5F);
    if (beside)
        place = (pred_vec2){place.x + beside->position.x, place.y + beside->position.y};
    pred_room_set(room, pillar, PILLAR, &place);
}

static void build(pred_room *room, crowd *scene)
{
    for (pred_entity entity = FIRST_BODY; entity < FIRST_BODY + scene->bodies; entity++) {
        add_body(room, scene, (pred_role){entity, 0, pick(scene, 12) ? PRED_ROLE_PREDICTED : 0});
        if (pick(scene, 12) == 0)
            pred_room_set(room, entity, TETHER, &(tether){some_body(scene)});
        if (pick(scene, 12) == 0)
            set_mood(room, scene, entity);
    }
    for (pred_entity pillar = FIRST_PILLAR; pillar < FIRST_PILLAR + PILLARS; pillar++) {
        assert_ok(pred_room_spawn(room, &(pred_role){.entity = pillar}));
        place_pillar(room, scene, pillar);
    }
}

static bool admit(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    (void)token, (void)size;
    crowd *scene = ((rig_side *)user)->rig->user;
    add_body(room, scene, (pred_role){player, player, 0});
    if (player == 1)
        build(room, scene);
    return true;
}

/* What the room does that no client can foresee. A call fails if its entity is gone. */
static void meddle(test_rig *rig)
{
    crowd *scene = rig->user;
    pred_room *room = rig->room;
    if (test_share(&scene->seed) >= scene->unrest)
        return;
    pred_entity entity = some_body(scene);
    pred_entity pillar = FIRST_PILLAR + pick(scene, PILLARS);
    const body *found = pred_room_get(room, entity, BODY);
    uint32_t deed = pick(scene, 20);
    if (!found) {
        add_body(room, scene, (pred_role){entity, 0, PRED_ROLE_PREDICTED});
    } else if (deed < 10) {
        body changed = *found;
        changed.position.x += spread(scene, deed < 2 ? 0.01F : 1);
        changed.velocity = deed < 2 ? found->velocity : somewhere(scene, deed == 9 ? 150 : 6);
        assert_ok(pred_room_set(room, entity, BODY, &changed));
        if (deed > 6)
            assert_ok(pred_room_mark(room, entity, BODY, (pred_mark_kind)(deed - 7)));
    } else if (deed < 13) {
        set_mood(room, scene, deed == 10 ? pillar : entity);
    } else if (deed < 16) {
        place_pillar(room, scene, pillar);
    } else if (deed < 18) {
        pred_room_set(room, entity, TETHER, &(tether){deed == 16 ? some_body(scene) : 0});
    } else if (deed == 18) {
        pred_player owner = pick(scene, rig->client_count + 1);
        pred_room_set_role(room, &(pred_role){entity, owner, pick(scene, 3)});
    } else {
        assert_ok(pred_room_despawn(room, entity));
    }
}

static void play(rig_client *client)
{
    const test_rig *rig = client->side.rig;
    crowd *scene = rig->user;
    if (pick(scene, 10) == 0) {
        pred_vec2 way = somewhere(scene, 0.5F);
        assert_ok(
            pred_client_set_input(client->handle, &(stick){way.x, way.y, pick(scene, 3) == 0}));
    }
    if (test_share(&scene->seed) < scene->trigger) {
        uint32_t type = pick(scene, 2) ? FIRE : pick(scene, COMMANDS);
        pred_client_command(client->handle, type, type == QUAKE ? 0 : client->player,
                            &(tether){some_body(scene)}, NULL);
    }
    if (pick(scene, 80) == 0) {
        post *way = pick(scene, 3) ? &client->up : &client->down;
        way->hold_until_ns = rig->now_ns + pick(scene, 400) * MS;
    }
    if (pick(scene, 300) == 0)
        client->sleep_until_ns = rig->now_ns + pick(scene, 400) * MS;
}

/* Wakes what has moved, and its neighbour by id. */
static void settle(pred_step *step, const pred_entity *moved, uint32_t count, void *user)
{
    (void)user;
    for (uint32_t i = 0; i < 2 * count; i++) {
        counter *cache = pred_step_write(step, moved[i / 2] + i % 2, CACHE);
        if (cache)
            cache->ticks = 1;
    }
}

static void set_up_player(crowd *scene, rig_client *client)
{
    static const double frame_rates[] = {30, 60, 60, 75};
    static const uint32_t flags[] = {0, 0, PRED_CLIENT_STREAMED_AT_TICK, PRED_CLIENT_REBASE};
    client->before_frame = play;
    client->frame_hz = frame_rates[pick(scene, 4)];
    client->config.flags = flags[pick(scene, 4)];
    client->config.max_memos = pick(scene, 4) ? 2 * CROWD_MAX_ENTITIES : 16;
    client->config.max_effects = client->config.max_events = 2048;
    client->config.hooks.settle = pick(scene, 4) ? NULL : settle;
    if (pick(scene, 5) == 0) {
        client->config.max_unowned = scene->bodies * 3 / 4;
        client->config.max_owned = 2 + pick(scene, 4);
    }
    client->up.jitter_ns = client->down.jitter_ns = pick(scene, 3) * 12 * MS;
    if (client->side.rig->delivery == PRED_DATAGRAM) {
        client->up.drop_every = 3 + pick(scene, 20);
        client->down.drop_every = 3 + pick(scene, 20);
        client->down.swap_every = 5 + pick(scene, 20);
    }
}

test_rig *crowd_create(uint64_t seed)
{
    crowd *scene = calloc(1, sizeof *scene);
    assert_non_null(scene);
    scene->seed = seed;
    scene->bodies = 12 + pick(scene, 28);
    scene->width_m = sqrtf((float)scene->bodies) * (float)(1 + pick(scene, 4));
    scene->unrest = 0.05 + 0.3 * test_share(&scene->seed);
    scene->trigger = 0.03 * pick(scene, 4);
    memcpy(scene->traits, traits, sizeof traits);
    scene->traits[FUSE].capacity = pick(scene, 3);

    pred_game game;
    pred_game_init(&game, sizeof game);
    game.input = (pred_layout)PRED_LAYOUT(stick, stick_fields);
    game.traits = scene->traits;
    game.trait_count = TRAITS;
    game.command_types = command_types;
    game.command_type_count = COMMANDS;
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    game.max_entities = scene->bodies + 24;
    game.reach_m = REACH_M;

    test_rig *rig = rig_create(&game, pick(scene, 2) ? PRED_ORDERED : PRED_DATAGRAM);
    rig->user = scene;
    rig->after_tick = meddle;
    rig->room_period_ns = 4 * MS;
    rig->client_count = 1 + pick(scene, 2);
    rig->duties = pick(scene, 4) ? PRED_DUTY_ALL : PRED_DUTY_ALL & ~PRED_DUTY_EFFECTS;
    rig->config.seed = seed;
    rig->config.hooks.join = admit;
    rig->config.flags = pick(scene, 2) ? PRED_ROOM_RELAY_INPUT : 0;
    rig->config.send_rate_hz = pick(scene, 2) ? 60 : 20;
    rig_set_round_trip(rig, pick(scene, 160) * MS);
    for (uint32_t i = 0; i < rig->client_count; i++)
        set_up_player(scene, &rig->clients[i]);
    return rig;
}

void crowd_destroy(test_rig *rig)
{
    free(rig->user);
    rig_destroy(rig);
}
