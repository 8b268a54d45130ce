#include "match.h"

#include "reach.h"

#include <pred/match.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST_ENTITIES = 24,
    TIGHT_ENTITIES = 8,
    FIRST_CRATE = 100,
    CRATES = 16, /* More than the smallest message holds. */
    SPARK_TICKS = 20,
    SPARKS = 24, /* More than a report holds, and than a tight room keeps. */
    PIECES_FRAME = 12,
    LONG_MATCH_BYTES = 600,
    LONG_TEXT_BYTES = 600, /* More than the smallest message holds. */
    REACHED_SETUPS = MATCH_DATAGRAMS + MATCH_ROUNDED + 1
};

/* Bodies swerve, so that a claim pays and a velocity is the best forecast. */
static void swerve(pred_step *step, void *user)
{
    (void)user;
    pred_rows rows = pred_step_rows(step, BODY);
    for (uint32_t i = 0; i < rows.count; i++) {
        Body *body = (Body *)rows.data + i;
        body->velocity.y = (float)(pred_step_random(step, rows.entities[i], 0) % 64) / 7;
        body->velocity.z = -body->velocity.y / 3;
        body->position.y += body->velocity.y * pred_step_delta(step);
        body->position.z += body->velocity.z * pred_step_delta(step);
        body->facing += body->facing > 2.5F ? -5.5F : 0.75F;
    }
}

static void throw_sparks(pred_step *step, void *user)
{
    (void)user;
    if (pred_step_tick(step) % SPARK_TICKS || !pred_step_read(step, FIRST_CRATE, BODY))
        return;
    for (uint32_t key = 0; key < SPARKS; key++)
        pred_step_emit(step, &(pred_effect){.entity = FIRST_CRATE, .key = key, .value = 1});
}

static void rewind_shots(pred_step *step, void *user)
{
    (void)user;
    Body seen;
    for (const pred_command *shot = NULL; (shot = pred_step_command(step, SHOOT, shot));)
        for (pred_cursor it = {0}; pred_step_next(step, BODY, &it);)
            pred_step_rewind(step, shot, it.entity, BODY, &seen);
}

/* The wire's game, with a rounded velocity and more systems. `traits` is filled for it. */
static pred_game match_game(uint32_t setup, pred_trait traits[WIRE_TRAITS])
{
    static const pred_field body_fields[] = {
        PRED_FIELD(Body, position, PRED_POSITION, .precision = 0.001F),
        PRED_FIELD(Body, velocity, PRED_VELOCITY, .precision = 0.01F),
        PRED_FIELD(Body, facing, PRED_ANGLE, .precision = 0.002F),
        PRED_FIELD(Body, jumps, PRED_U32),
        PRED_FIELD(Body, bought, PRED_U32),
    };
    static pred_system systems[] = {{"swerve", swerve, 0},
                                    {"sparks", throw_sparks, PRED_SYSTEM_ROOM_ONLY},
                                    {"shots", rewind_shots, PRED_SYSTEM_ROOM_ONLY},
                                    {0},
                                    {0}};
    pred_game game = wire_game();
    memcpy(systems + PRED_COUNT(systems) - game.system_count, game.systems,
           game.system_count * sizeof *systems);
    memcpy(traits, game.traits, WIRE_TRAITS * sizeof *traits);
    traits[BODY].layout = (pred_layout)PRED_LAYOUT(Body, body_fields);
    traits[BODY].flags = setup & MATCH_ROUNDED ? PRED_TRAIT_ROUNDED : 0;
    game.traits = traits;
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    game.max_entities = MOST_ENTITIES;
    return game;
}

pred_game match_room_game(uint32_t setup)
{
    static pred_trait traits[WIRE_TRAITS];
    return match_game(setup, traits);
}

pred_game match_client_game(uint32_t setup)
{
    static pred_trait traits[WIRE_TRAITS];
    pred_game game = match_game(setup, traits);
    if (setup & MATCH_TIGHT) {
        traits[SAMPLER].capacity = 2;
        game.max_entities = TIGHT_ENTITIES;
    }
    return game;
}

static void echo_to_all(pred_room *room, pred_player player, const void *data, uint32_t size,
                        void *user)
{
    (void)player, (void)user;
    pred_room_send_message(room, 0, data, size / 2);
}

static void echo_to_room(pred_client *client, const void *data, uint32_t size, void *user)
{
    (void)user;
    pred_client_send_message(client, data, size);
}

static const uint8_t long_text[LONG_TEXT_BYTES];

void match_configure_client(uint32_t setup, pred_connect_config *connect)
{
    if (!(setup & MATCH_CHATTY))
        return;
    connect->token = long_text;
    connect->token_size = sizeof long_text;
    connect->message = echo_to_room;
}

void match_configure_room(uint32_t setup, pred_room_config *config, pred_listen_config *listen)
{
    config->flags = PRED_ROOM_RELAY_INPUT;
    config->max_players = 2;
    config->max_notices = setup & MATCH_TIGHT ? SPARKS / 2 : SPARKS * 2;
    config->max_rewind_s = 0.3F;
    config->sight_m = setup & MATCH_TIGHT ? 7 : 0;
    config->hooks.join = wire_join;
    listen->state_budget_bytes = setup & MATCH_TIGHT ? 80 : 0;
    if (setup & MATCH_CHATTY) {
        config->secret[0] = 1;
        listen->message = echo_to_all;
        listen->hold_s = 1;
    }
}

/* Every other crate is predicted, and each is a metre further from the first player. */
static void add_crate(pred_room *room, uint32_t number, bool swapped)
{
    bool predicted = (number % 2 == 0) != swapped;
    const pred_role role = {FIRST_CRATE + number, 0, predicted ? PRED_ROLE_PREDICTED : 0};
    pred_room_spawn(room, &role);
    pred_room_set(room, role.entity, BODY, &(Body){{(float)number, 0, 10}, .velocity.x = 1});
}

static void stir_samplers(pred_room *room, uint32_t frame)
{
    float slope = (float)frame / 16;
    float squared = 1 + slope * slope;
    const Sampler sampler = {.rounded = frame,
                             .friend = 1,
                             .turn = {.y = -2 * slope / squared, .w = (2 - squared) / squared},
                             .name = "crate"};
    pred_room_set(room, FIRST_CRATE + frame % 4, SAMPLER, &sampler);
    if (frame % 9 == 0)
        pred_room_remove(room, FIRST_CRATE + frame % 4, SAMPLER);
}

/* Each change of hands leaves a gap in a client's history, which it must then close up. In one
 * frame the bulk is long enough to travel in pieces. */
static void pass_bulk_on(pred_room *room, uint32_t frame)
{
    Bulk bulk = {0};
    memset(&bulk, 0x55, frame == PIECES_FRAME ? sizeof bulk / 3 : 0);
    pred_room_remove(room, FIRST_CRATE + 4 + frame % 2, BULK);
    pred_room_set(room, FIRST_CRATE + 5 - frame % 2, BULK, &bulk);
}

void match_stir(uint32_t setup, pred_room *room, uint32_t frame)
{
    if (frame % 8 == 5)
        pred_room_send_message(room, 0, long_text, frame * 7 % LONG_TEXT_BYTES);
    if (!(setup & MATCH_BUSY))
        return;
    for (uint32_t number = 0; frame == 0 && number < CRATES; number++)
        add_crate(room, number, false);
    stir_samplers(room, frame);
    if (frame % 14 == 7) {
        pred_room_despawn(room, FIRST_CRATE + 3);
        pred_room_mark(room, 1, BODY, PRED_MARK_SHOVE);
    } else if (frame % 14 == 10) {
        add_crate(room, 3, frame % 28 == 10);
    }
    pass_bulk_on(room, frame);
}

void match_steer(pred_client *client, uint32_t frame)
{
    pred_client_set_input(
        client,
        &(Input){.move = (float)(frame % 32) / 32, .aim = (int16_t)frame, .jump = frame % 7 == 0});
}

static void describe_setup(uint32_t setup)
{
    (void)fprintf(stderr, "a long busy match with no drop, %s, with %s bodies\n",
                  setup & MATCH_DATAGRAMS ? "on datagrams" : "ordered",
                  setup & MATCH_ROUNDED ? "rounded" : "exact");
}

void match_note_reach(uint32_t setup, const pred_traffic *traffic)
{
    uint64_t drops = 0;
    for (uint32_t drop = 0; drop < PRED_DROP_COUNT; drop++)
        drops += traffic->drops[drop];
    reach_expect(REACHED_SETUPS, describe_setup);
    if (setup & MATCH_BUSY && !drops && traffic->bytes_received > LONG_MATCH_BYTES)
        reach_note(setup % REACHED_SETUPS);
}
