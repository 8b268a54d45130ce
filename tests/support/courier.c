#include "support/courier.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct shuffled_body {
    bool airborne;
    double gap;
    char label[7];
    int64_t parcels;
    pred_vec3 velocity, position;
} shuffled_body;

typedef struct number {
    int16_t value;
} number;

#define BODY_FIELDS(Body)                                                                          \
    {                                                                                              \
        PRED_FIELD(Body, position, PRED_POSITION), PRED_FIELD(Body, velocity, PRED_VELOCITY),      \
            PRED_FIELD(Body, parcels, PRED_I64), PRED_FIELD(Body, label, PRED_TEXT),               \
            PRED_FIELD(Body, airborne, PRED_BOOL)                                                  \
    }

static const pred_field body_fields[2][5] = {BODY_FIELDS(courier_body), BODY_FIELDS(shuffled_body)};
static const pred_field number_fields[] = {PRED_FIELD(number, value, PRED_I16)};
static const pred_field input_fields[] = {
    PRED_FIELD(courier_input, push, PRED_FLOAT, .min = -1, .max = 1),
    PRED_FIELD(courier_input, jump, PRED_PRESS),
};

#define TRAITS(fields, Body)                                                                       \
    {                                                                                              \
        {.layout = {"Body", fields, 5, sizeof(Body)}},                                             \
            {.layout = {"Score", number_fields, 1, sizeof(number)}, .kind = PRED_TRAIT_STREAMED},  \
            {.layout = {"Cache", number_fields, 1, sizeof(number)}, .kind = PRED_TRAIT_LOCAL},     \
    }

static const pred_trait traits[2][3] = {TRAITS(body_fields[0], courier_body),
                                        TRAITS(body_fields[1], shuffled_body)};
static const pred_command_type command_types[] = {
    {.layout = {"Collect", number_fields, 1, sizeof(number)}}};

static void run(pred_step *step, pred_entity entity, pred_vec3 *position, pred_vec3 *velocity,
                int64_t *parcels)
{
    const courier_input *input = pred_step_input(step, entity);
    velocity->x = 4 * input->push;
    position->x += velocity->x * pred_step_delta(step);
    position->y += (float)input->jump;
    if (input->jump)
        pred_step_emit(step, &(pred_effect){.entity = entity, .position = *position});
    for (const pred_command *it = NULL; (it = pred_step_command(step, 0, it));) {
        int16_t count = ((const number *)it->payload)->value;
        if (count < 0)
            pred_step_refuse(step, it, PRED_REASON_GAME);
        else if (it->entity == entity)
            *parcels += count;
    }
}

#define RUN_SYSTEM(name, Body)                                                                     \
    static void name(pred_step *step, void *user)                                                  \
    {                                                                                              \
        (void)user;                                                                                \
        pred_rows rows = pred_step_rows(step, COURIER_BODY);                                       \
        for (uint32_t i = 0; i < rows.count; i++)                                                  \
            run(step, rows.entities[i], &((Body *)rows.data)[i].position,                          \
                &((Body *)rows.data)[i].velocity, &((Body *)rows.data)[i].parcels);                \
    }
RUN_SYSTEM(run_plain, courier_body)
RUN_SYSTEM(run_shuffled, shuffled_body)

pred_game courier_game(bool shuffled)
{
    static const pred_system systems[] = {{"run", run_plain, 0}, {"run", run_shuffled, 0}};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.traits = traits[shuffled];
    game.trait_count = 3;
    game.input = (pred_layout){"Input", input_fields, 2, sizeof(courier_input)};
    game.command_types = command_types;
    game.command_type_count = 1;
    game.systems = &systems[shuffled];
    game.system_count = 1;
    game.max_entities = 4;
    game.repeat_input_s = game.late_limit_s = 0.25F;
    game.commands_per_tick = 4;
    return game;
}

static bool admit(pred_room *room, pred_player player, const void *token, uint32_t token_size,
                  void *user)
{
    (void)token, (void)token_size, (void)user;
    const courier_body body = {.position.z = 10 * (float)player, .parcels = -5, .label = "bike"};
    pred_room_spawn(room, &(pred_role){player, player, 0});
    pred_room_set(room, player, COURIER_SCORE, &(number){-300});
    return pred_room_set(room, player, COURIER_BODY, &body) == PRED_OK;
}

static void disturb(pred_room *room, uint32_t frame)
{
    courier_body body = *(const courier_body *)pred_room_get(room, 1, COURIER_BODY);
    body.position.z += (float)(frame == COURIER_NUDGED || frame == COURIER_SHOVED);
    pred_room_set(room, 1, COURIER_BODY, &body);
    if (frame == COURIER_SHOVED)
        pred_room_mark(room, 1, COURIER_BODY, PRED_MARK_SHOVE);
    pred_room_set(room, 2, COURIER_SCORE, &(number){(int16_t)frame});
    /* Passers-by, so that more entities come and go than the game has room for at once. */
    pred_room_despawn(room, 99 + frame / 10);
    pred_room_spawn(room, &(pred_role){.entity = 100 + frame / 10});
    pred_room_set(room, 100 + frame / 10, COURIER_BODY, &(courier_body){.position.y = 99});
}

static void act(pred_client *client, uint32_t frame)
{
    const pred_tuning tuning = {0, 0.04F, 2, 0.4F, 0.1F, 0.3F};
    pred_client_set_input(
        client, &(courier_input){frame % 32 < 16 ? 1 : -0.5F, frame == COURIER_STALLS + 1});
    if (frame == 10 || frame == COURIER_STALLS + 1 || frame == COURIER_REFUSED)
        pred_client_command(client, 0, 1, &(number){frame == COURIER_REFUSED ? -1 : 3}, NULL);
    if (frame == 12) {
        pred_client_tune(client, 1, &tuning);
        pred_client_alias(client, 500, pred_spawn_id(1, 1, 0, 0));
        pred_client_set_round_trip(client, 20000000);
        pred_client_release_input(client);
        pred_client_receive_state(client, &(pred_state){.tick = 1000000});
    }
    if (frame == 70 || frame == 74)
        pred_client_set_predicting(client, frame == 74);
}

void courier_play(pred_client *client, uint32_t frames)
{
    const pred_game game = courier_game(false);
    pred_room_config config;
    pred_room_config_init(&config, sizeof config, &game);
    config.flags = PRED_ROOM_RELAY_INPUT;
    config.hooks.join = admit;
    config.level = "docks";
    config.level_size = sizeof "docks";
    config.seed = 7;
    config.start_tick = 1000;
    pred_room *room = NULL;
    pred_session sessions[2];
    if (pred_room_create(&config, &room, NULL) || pred_room_join(room, NULL, 0, &sessions[0]) ||
        pred_room_join(room, NULL, 0, &sessions[1]))
        abort();
    sessions[0].round_trip_ns = 30000000;
    pred_client_join(client, &sessions[0]);

    for (uint32_t frame = 0; frame < frames; frame++) {
        const int64_t now_ns = (int64_t)frame * 1000000000 / 60;
        const pred_input other = {pred_room_tick(room) + 1, &(courier_input){.push = 1}, 0, 0};
        pred_room_receive(room, 2, &(pred_actions){.inputs = &other, .input_count = 1});
        disturb(room, frame);
        pred_room_advance(room, now_ns, NULL);
        pred_room_step(room);
        pred_report report;
        pred_state state;
        pred_room_report(room, 1, pred_room_tick(room) - 1, &report);
        pred_client_receive_report(client, &report);
        pred_room_state(room, 1, &state);
        state.removals = &(pred_removal){77, PRED_WHOLE_ENTITY};
        state.removal_count = frame == 15;
        pred_client_receive_state(client, &state);

        act(client, frame);
        pred_client_update(client, now_ns);
        pred_actions actions;
        if ((frame < COURIER_STALLS || frame > COURIER_STALLS + 9) &&
            pred_client_take_actions(client, PRED_DATAGRAM, &actions))
            pred_room_receive(room, 1, &actions);
    }
    pred_room_destroy(room);
}

bool tape_write(const void *bytes, size_t size, void *user)
{
    tape *it = user;
    if (it->limit && it->size + size > it->limit) {
        it->refusals++;
        return false;
    }
    uint8_t *grown = realloc(it->bytes, it->size + size);
    if (!grown)
        abort();
    it->bytes = grown;
    memcpy(it->bytes + it->size, bytes, size);
    it->size += size;
    return true;
}

tape courier_record(const char *note, uint32_t frames)
{
    const pred_game game = courier_game(false);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.caution = 0.25F;
    config.max_owned = 3;
    tape made = {0};
    pred_client *client = NULL;
    pred_recorder *recorder = NULL;
    if (pred_client_create(&config, &client, NULL) ||
        pred_recorder_create(client, note, tape_write, &made, &recorder, NULL))
        abort();
    courier_play(client, frames);
    pred_client_advance(client, (int64_t)frames * 1000000000 / 60, NULL);
    pred_client_leave(client, PRED_LEAVE_KICKED, "ws://host/?token=hunter2");
    pred_recorder_destroy(recorder, NULL);
    pred_client_destroy(client);
    return made;
}

void courier_write(const char *path)
{
    tape made = courier_record("courier </script><img src=x onerror=alert(1)>", COURIER_FRAMES);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(made.bytes, 1, made.size, file) != made.size || fclose(file))
        abort();
    free(made.bytes);
}

int courier_load_stored(void **state)
{
    static uint8_t bytes[32768];
    static tape stored = {.bytes = bytes};
    const char *path = getenv("STORED_RECORDING");
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file)
        return -1;
    memset(bytes, 0, sizeof bytes);
    stored.size = fread(bytes, 1, sizeof bytes, file);
    *state = &stored;
    return fclose(file);
}
