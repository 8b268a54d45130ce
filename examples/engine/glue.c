#include "glue.h"

#include <string.h>

enum { COMMAND_DASH, ME = 1, MS_NS = 1000000 };

static const pred_field motion_fields[] = {PRED_FIELD(Motion, position, PRED_POSITION2),
                                           PRED_FIELD(Motion, velocity, PRED_VELOCITY2)};
static const pred_field energy_fields[] = {PRED_FIELD(Energy, points, PRED_U16)};
static const pred_field stick_fields[] = {PRED_FIELD(Stick, x, PRED_I8),
                                          PRED_FIELD(Stick, y, PRED_I8)};
static const pred_trait traits[] = {{.layout = PRED_LAYOUT(Motion, motion_fields)},
                                    {.layout = PRED_LAYOUT(Energy, energy_fields)}};
static const pred_command_type commands[] = {
    {.layout.name = "Dash", .flags = PRED_COMMAND_NEVER_LATE, .rate_hz = 2}};

/* Copies the predicted units into the engine's storage, runs its systems, and copies them back. */
static void run_engine(pred_step *step, void *user)
{
    (void)user;
    const pred_rows motions = pred_step_rows(step, TRAIT_MOTION);
    const pred_rows energies = pred_step_rows(step, TRAIT_ENERGY);
    world units = {.count = motions.count};
    memcpy(units.motions, motions.data, units.count * sizeof(Motion));
    memcpy(units.energies, energies.data, units.count * sizeof(Energy));
    const pred_command *dashing = pred_step_command(step, COMMAND_DASH, NULL);
    for (uint32_t slot = 0; slot < units.count; slot++) {
        units.sticks[slot] = *(const Stick *)pred_step_input(step, motions.entities[slot]);
        if (dashing && dashing->entity == motions.entities[slot] && !world_dash(&units, slot))
            pred_step_refuse(step, dashing, PRED_REASON_GAME);
        world_step(&units, slot);
    }
    memcpy(motions.data, units.motions, units.count * sizeof(Motion));
    memcpy(energies.data, units.energies, units.count * sizeof(Energy));
}
static const pred_system systems[] = {{.name = "engine", .run = run_engine}};

pred_result glue_create(glue *self, stage chosen, pred_error *error)
{
    /* Starting a lap up leaves room to unwrap the first numbers either way. */
    *self = (glue){.stage = chosen, .step = 1 << 16, .time_ms = 1 << 16};
    pred_game game;
    pred_game_init(&game, sizeof game);
    game.tick_rate_hz = STEP_HZ;
    game.max_entities = MAX_UNITS;
    game.input = (pred_layout)PRED_LAYOUT(Stick, stick_fields);
    game.traits = traits;
    game.trait_count = PRED_COUNT(traits);
    game.command_types = commands;
    game.command_type_count = game.commands_per_tick = 1;
    game.systems = systems;
    game.system_count = PRED_COUNT(systems);
    pred_client_config config;
    pred_client_config_init(&config, sizeof config, &game);
    config.flags = chosen == STAGE_SEQUENCE ? PRED_CLIENT_SEQUENCE : 0;
    return pred_client_create(&config, &self->client, error);
}

static void receive_report(glue *self, const server_packet *packet, pred_tick step)
{
    pred_verdict verdicts[MAX_DASHES];
    for (uint32_t i = 0; i < packet->answer_count; i++) {
        const answer *one = &packet->answers[i];
        verdicts[i] = (pred_verdict){
            .tick = pred_tick_unwrap(one->asked.step, 16, step - INT16_MAX), /* Never ahead. */
            .command = (uint32_t)pred_tick_unwrap(one->asked.id, 16, self->dash_id),
            .outcome = one->result == DASH_DONE ? PRED_ACCEPTED : PRED_REFUSED,
            .reason = (uint32_t[]){0, PRED_REASON_LATE, PRED_REASON_GAME}[one->result % 3]};
    }
    const pred_report report = {
        .tick = step,
        .missed_tick = packet->missed ? step : 0,
        .arrival_tick = packet->arrived ? pred_tick_unwrap(packet->arrival_step, 16, step) : 0,
        .early_ticks = (float)packet->early / EARLY_UNITS_PER_STEP,
        .verdicts = verdicts,
        .verdict_count = packet->answer_count};
    pred_client_receive_report(self->client, &report);
}

pred_result glue_receive(glue *self, const server_packet *packet, int64_t now_ns)
{
    if (packet->unit_count > MAX_UNITS || packet->answer_count > MAX_DASHES)
        return PRED_ERROR_MESSAGE;
    const int64_t round_trip_ns = (int64_t)(uint16_t)(now_ns / MS_NS - packet->echo_ms) * MS_NS;
    const pred_tick step = pred_tick_unwrap(packet->step, 16, self->step);
    const pred_tick time_ms = pred_tick_unwrap(packet->time_ms, 16, self->time_ms);
    const uint32_t duties =
        self->stage == STAGE_REPORTS ? PRED_DUTY_REPEAT_INPUT | PRED_DUTY_VERDICTS : 0;
    if (!pred_client_player(self->client))
        pred_client_join(
            self->client,
            &(pred_session){.player = ME, .round_trip_ns = round_trip_ns, .duties = duties});
    if (self->stage == STAGE_CLOCK)
        pred_client_set_round_trip(self->client, round_trip_ns);
    if (self->stage == STAGE_REPORTS)
        receive_report(self, packet, step);

    pred_entity ids[MAX_UNITS];
    for (uint32_t i = 0; i < packet->unit_count; i++)
        ids[i] = packet->ids[i];
    const pred_column columns[] = {
        {ids, packet->motions, packet->unit_count, TRAIT_MOTION, sizeof(Motion)},
        {ids, packet->energies, packet->unit_count, TRAIT_ENERGY, sizeof(Energy)}};
    const pred_state state = {.tick = step,
                              .time_ns = (int64_t)time_ms * MS_NS,
                              .roles = &(pred_role){.entity = packet->yours, .owner = ME},
                              .role_count = 1,
                              .columns = columns,
                              .column_count = PRED_COUNT(columns),
                              .omitted = PRED_OMITTED_GONE};
    const pred_result result = pred_client_receive_state(self->client, &state);
    if (result == PRED_OK) {
        self->me = packet->yours;
        self->step = step;
        self->time_ms = time_ms;
    }
    return result;
}

double glue_begin_frame(glue *self, int64_t now_ns)
{
    pred_clock clock = {.size = sizeof clock};
    pred_client_advance(self->client, now_ns, NULL);
    pred_client_reconcile(self->client);
    pred_client_clock(self->client, &clock);
    return clock.speed;
}

void glue_dash(glue *self)
{
    uint32_t id = 0;
    if (pred_client_command(self->client, COMMAND_DASH, self->me, NULL, &id) == PRED_OK)
        self->dash_id = id;
}

void glue_step(glue *self, Stick stick)
{
    pred_client_set_input(self->client, &stick);
    pred_client_step(self->client, 0);
}

void glue_end_frame(glue *self, int64_t now_ns, world *drawn, client_packet *packet)
{
    pred_entity ids[MAX_UNITS];
    pred_client_present(self->client);
    drawn->count =
        pred_client_drawn_rows(self->client, TRAIT_MOTION, ids, drawn->motions, MAX_UNITS);
    for (uint32_t slot = 0; slot < drawn->count; slot++)
        drawn->ids[slot] = (unit_id)ids[slot];

    pred_actions actions;
    *packet = (client_packet){.sent_ms = (uint16_t)(now_ns / MS_NS)};
    if (!pred_client_take_actions(self->client, PRED_DATAGRAM, &actions))
        return;
    for (uint32_t i = 0; i < actions.input_count && i < MAX_MOVES; i++)
        packet->moves[packet->move_count++] =
            (move){(uint16_t)actions.inputs[i].tick, *(const Stick *)actions.inputs[i].data};
    for (uint32_t i = 0; i < actions.command_count && i < MAX_DASHES; i++)
        packet->dashes[packet->dash_count++] =
            (dash){(uint16_t)actions.commands[i].id, (uint16_t)actions.commands[i].tick};
}
