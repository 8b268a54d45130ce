/* One match over the wire format and the simulated link, which must end alike on every platform.
 *
 * While all input is on time the room's states depend on the game and the script alone, so their
 * hash is pinned. On a rough link they also depend on how the client is tuned; that run prints a
 * hash of both sides, which tests/cross/run compares between platforms. */
#include "base/hash.h"

#include <pred/pred.h>
#include <pred/sim.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define PINNED_HASH UINT64_C(0x9E055073F7A1D9A3)
#define MS INT64_C(1000000)
#define assert_ok(call) assert_int_equal(call, PRED_OK)

enum { PLAYERS = 3, FIRST_TICK = 300, LAST_TICK = 900, END_TICK = 1140, PUCK = 100 };
enum { BODY, FUSE };
enum { THROW };

typedef struct Body {
    pred_vec3 position, velocity;
} Body;

typedef struct Fuse {
    uint32_t ticks;
} Fuse;

typedef struct Input {
    float x, z;
    bool jump;
} Input;

typedef struct Throw {
    float speed;
} Throw;

static const pred_field body_fields[] = {
    PRED_FIELD(Body, position, PRED_POSITION, .precision = 0.001F),
    PRED_FIELD(Body, velocity, PRED_VELOCITY)};
static const pred_field fuse_fields[] = {PRED_FIELD(Fuse, ticks, PRED_U32)};
static const pred_field throw_fields[] = {PRED_FIELD(Throw, speed, PRED_FLOAT, .precision = 0.1F)};
static const pred_field input_fields[] = {
    PRED_FIELD(Input, x, PRED_FLOAT, .min = -1, .max = 1, .precision = 0.01F),
    PRED_FIELD(Input, z, PRED_FLOAT, .min = -1, .max = 1), PRED_FIELD(Input, jump, PRED_PRESS)};

static void throw_balls(pred_step *step, void *user)
{
    (void)user;
    for (const pred_command *it = NULL; (it = pred_step_command(step, THROW, it));) {
        Body body = *(const Body *)pred_step_read(step, it->entity, BODY);
        body.velocity.y = ((const Throw *)it->payload)->speed;
        body.velocity.x += (float)(pred_step_random(step, it->entity, 0) % 1000) / 300;
        pred_entity ball;
        assert_ok(pred_step_spawn(step, it->entity, it, &ball));
        assert_ok(pred_step_add(step, ball, BODY, &body));
        assert_ok(pred_step_add(step, ball, FUSE, &(Fuse){45}));
    }
}

static void burn_fuses(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, FUSE);
    Fuse *fuses = rows.data;
    for (uint32_t i = 0; i < rows.count; i++)
        if (--fuses[i].ticks == 0)
            assert_ok(pred_step_despawn(step, rows.entities[i]));
}

/* Full of multiply-adds, which a compiler that fuses them would round differently. */
static void move(pred_step *step, void *user)
{
    (void)user;
    float delta = pred_step_delta(step);
    pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Input *input = pred_step_input(step, rows.entities[i]);
        Body *body = (Body *)rows.data + i;
        pred_vec3 *at = &body->position, *velocity = &body->velocity;
        float push = 30 / fmaxf(1, sqrtf(input->x * input->x + input->z * input->z));
        velocity->x += (input->x * push - velocity->x * 6) * delta;
        velocity->z += (input->z * push - velocity->z * 6) * delta;
        velocity->y = at->y > 0 ? velocity->y - 9.8F * delta : fmaxf(velocity->y, 0);
        if (input->jump)
            velocity->y = 4;
        *at = (pred_vec3){at->x + velocity->x * delta, fmaxf(at->y + velocity->y * delta, 0),
                          at->z + velocity->z * delta};
    }
}

/* What no client can foresee. */
static void gust(pred_step *step, void *user)
{
    (void)user;
    pred_tick tick = pred_step_tick(step);
    pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++)
        if (tick >= FIRST_TICK && tick <= LAST_TICK && tick % 50 == 0)
            ((Body *)rows.data)[i].velocity.z +=
                5 + (float)(pred_step_random(step, rows.entities[i], 1) % 100) / 30;
}

static const pred_trait traits[] = {[BODY] = {.layout = PRED_LAYOUT(Body, body_fields)},
                                    [FUSE] = {.layout = PRED_LAYOUT(Fuse, fuse_fields)}};
static const pred_command_type command_types[] = {
    [THROW] = {.layout = PRED_LAYOUT(Throw, throw_fields)}};
static const pred_system systems[] = {{"throw", throw_balls, 0},
                                      {"burn", burn_fuses, 0},
                                      {"move", move, 0},
                                      {"gust", gust, PRED_SYSTEM_ROOM_ONLY}};

static void add_body(pred_room *room, pred_role role)
{
    assert_ok(pred_room_spawn(room, &role));
    assert_ok(pred_room_set(room, role.entity, BODY, &(Body){.position.x = (float)role.entity}));
}

/* The token is the entity's id, so the order of joining does not matter. */
static bool join(pred_room *room, pred_player player, const void *token, uint32_t size, void *user)
{
    (void)user;
    assert_int_equal(size, 1);
    add_body(room, (pred_role){.entity = *(const uint8_t *)token, .owner = player});
    return true;
}

typedef struct Match {
    pred_game game;
    pred_sim *sim;
    pred_room *room;
    pred_client *clients[PLAYERS]; /* Client n controls entity n + 1. */
    uint64_t room_hash;
    uint64_t client_hash;
    uint64_t late_inputs; /* From the first tick of play. */
} Match;

static void begin(Match *match, pred_delivery delivery, pred_sim_conditions link,
                  pred_estimator estimator)
{
    pred_game *game = &match->game;
    pred_game_init(game, sizeof *game);
    game->input = (pred_layout)PRED_LAYOUT(Input, input_fields);
    game->traits = traits;
    game->trait_count = PRED_COUNT(traits);
    game->command_types = command_types;
    game->command_type_count = PRED_COUNT(command_types);
    game->systems = systems;
    game->system_count = PRED_COUNT(systems);

    pred_sim_config sim;
    pred_sim_config_init(&sim, sizeof sim);
    sim.delivery = delivery;
    sim.conditions = link;
    sim.max_clients = PLAYERS;
    assert_ok(pred_sim_create(&sim, &match->sim, NULL));

    pred_room_config room;
    pred_listen_config listen;
    pred_room_config_init(&room, sizeof room, game);
    pred_listen_config_init(&listen, sizeof listen, pred_sim_server(match->sim));
    room.seed = 7;
    room.hooks.join = join;
    assert_ok(pred_room_listen(&room, &listen, &match->room, NULL));
    add_body(match->room, (pred_role){.entity = PUCK, .flags = PRED_ROLE_PREDICTED});

    for (uint32_t i = 0; i < PLAYERS; i++) {
        pred_client_config client;
        pred_connect_config connect;
        pred_client_config_init(&client, sizeof client, game);
        pred_connect_config_init(&connect, sizeof connect, pred_sim_client(match->sim, i));
        client.estimator = estimator;
        connect.token = &(uint8_t){(uint8_t)(i + 1)};
        connect.token_size = 1;
        assert_ok(pred_client_connect(&client, &connect, &match->clients[i], NULL));
    }
}

/* What a player does on a tick, whichever frame steps it. */
static void act(pred_client *client, pred_entity me, pred_tick tick)
{
    Input input = {0};
    if (tick >= FIRST_TICK && tick <= LAST_TICK) {
        uint64_t bits = pd_hash(me, tick / 20);
        input = (Input){(float)(bits & 255) / 100 - 1.3F, (float)(bits >> 8 & 255) / 100 - 1.3F,
                        (tick + me) % 70 == 0};
        if ((tick + me) % 31 == 0)
            assert_ok(pred_client_command(client, THROW, me, &(Throw){3 + input.x}, NULL));
    }
    assert_ok(pred_client_set_input(client, &input));
}

static void frame(Match *match, uint32_t index, int64_t now_ns)
{
    pred_client *client = match->clients[index];
    pred_clock clock = {.size = sizeof clock};
    uint32_t due = 0;
    /* These say PRED_ERROR_NOT_READY until the first state. */
    (void)pred_client_receive(client, now_ns);
    (void)pred_client_advance(client, now_ns, &due);
    (void)pred_client_reconcile(client);
    for (; due > 0; due--) {
        assert_ok(pred_client_clock(client, &clock));
        act(client, index + 1, clock.input_tick + 1);
        assert_ok(pred_client_step(client, 0));
        const Body *body = pred_client_simulated(client, index + 1, BODY);
        if (body)
            match->client_hash =
                pd_hash_bytes(pd_hash(match->client_hash, clock.tick), body, sizeof *body);
    }
    (void)pred_client_present(client);
    (void)pred_client_send(client);
}

static uint64_t hash_room(uint64_t hash, const pred_room *room)
{
    for (uint32_t trait = 0; trait < PRED_COUNT(traits); trait++) {
        pred_column column = pred_room_column(room, trait);
        hash = pd_hash_bytes(hash, column.entities, column.count * sizeof *column.entities);
        hash = pd_hash_bytes(hash, column.data, (size_t)column.count * column.size);
    }
    return hash;
}

static uint64_t late_inputs(const pred_room *room)
{
    pred_room_stats stats = {.size = sizeof stats};
    assert_ok(pred_room_get_stats(room, 0, &stats));
    return stats.late_inputs;
}

static void play(Match *match)
{
    for (int64_t ms = 0; pred_room_tick(match->room) < END_TICK; ms++) {
        pred_tick before = pred_room_tick(match->room);
        uint64_t late_before = late_inputs(match->room);
        assert_ok(pred_room_update(match->room, ms * MS));
        if (pred_room_tick(match->room) != before && before >= FIRST_TICK) {
            match->room_hash = hash_room(match->room_hash, match->room);
            match->late_inputs += late_inputs(match->room) - late_before;
        }
        for (uint32_t i = 0; i < PLAYERS; i++)
            if (ms % (7 + 5 * i) == 0)
                frame(match, i, ms * MS);
    }
}

/* Every client was surprised, and rests where the room has it. */
static void end(Match *match)
{
    for (uint32_t i = 0; i < PLAYERS; i++) {
        pred_stats stats = {.size = sizeof stats};
        assert_ok(pred_client_stats(match->clients[i], &stats));
        assert_true(stats.corrections > 0);
        const Body *predicted = pred_client_simulated(match->clients[i], i + 1, BODY);
        assert_non_null(predicted);
        assert_memory_equal(&predicted->position, pred_room_get(match->room, i + 1, BODY),
                            sizeof(pred_vec3));
        match->client_hash = pd_hash(match->client_hash, stats.rerun_ticks);
        match->client_hash = pd_hash(match->client_hash, stats.traffic.bytes_received);
        pred_client_destroy(match->clients[i]);
    }
    pred_room_destroy(match->room);
    pred_sim_destroy(match->sim);
}

static void a_match_with_input_on_time_has_the_pinned_hash(void **state)
{
    (void)state;
    /* Jitter both ways, but loss only on the way down. */
    pred_sim_sample trace[97];
    for (uint32_t i = 0; i < PRED_COUNT(trace); i++)
        trace[i] = (pred_sim_sample){(float)i * 10, (float)(45 + i * 7 % 11),
                                     i % 40 == 39 ? -1 : (float)(40 + i * 13 % 21)};
    for (pred_delivery delivery = PRED_ORDERED; delivery <= PRED_DATAGRAM; delivery++) {
        Match match = {0};
        begin(&match, delivery,
              (pred_sim_conditions){.trace = trace, .trace_count = PRED_COUNT(trace)},
              PRED_LEAD_WINDOW);
        play(&match);
        end(&match);
        assert_int_equal(match.late_inputs, 0);
        assert_int_equal(match.room_hash, PINNED_HASH);
    }
}

static uint64_t rough_match(pred_delivery delivery)
{
    pred_sim_conditions link = {
        .round_trip_ms = 150, .jitter_ms = 30, .loss_pct = 5, .duplicate_pct = 2};
    Match match = {0};
    begin(&match, delivery, link, PRED_LEAD_ADAPTIVE);
    play(&match);
    end(&match);
    return pd_hash(match.room_hash, match.client_hash);
}

static void a_match_on_a_rough_link_repeats_exactly(void **state)
{
    (void)state;
    for (pred_delivery delivery = PRED_ORDERED; delivery <= PRED_DATAGRAM; delivery++) {
        uint64_t hash = rough_match(delivery);
        assert_int_equal(rough_match(delivery), hash);
        print_message("hash %08x%08x\n", (unsigned)(hash >> 32), (unsigned)hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_with_input_on_time_has_the_pinned_hash),
        cmocka_unit_test(a_match_on_a_rough_link_repeats_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
