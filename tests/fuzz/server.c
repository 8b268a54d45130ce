#include "server.h"

#include <string.h>

enum { PLAYERS = 3 };

/* Changes one thing about the server's entities. */
static void edit_slot(server *it, server_slot *slot)
{
    fuzz_tape *choices = it->host->choices;
    switch (tape_pick(choices, 6)) {
    case 0:
        slot->traits ^= 1U << tape_pick(choices, CACHE);
        break;
    case 1:
        slot->role.owner = tape_pick(choices, PLAYERS + 1);
        break;
    case 2:
        slot->role.flags = tape_pick(choices, 3);
        break;
    case 3:
        *slot = (server_slot){{server_spawn_id(it), it->session.player, 0}, 1 << BODY | 1 << FUSE};
        break;
    case 4:
        *slot = (server_slot){{.entity = 1 + (pred_entity)(slot - it->slots)}, 1 << BODY};
        break;
    default:
        slot->role.entity = 0;
    }
}

const pred_session *server_session(server *it)
{
    fuzz_tape *choices = it->host->choices;
    it->session = (pred_session){.player = 1};
    it->session.duties = PRED_DUTY_ALL ^ tape_pick(choices, PRED_DUTY_ALL + 1);
    it->session.round_trip_ns = (int64_t)(tape_near(choices, 2) * 50000000U);
    it->tick = tape_one_in(choices, 8) ? tape_wild(choices) : tape_pick(choices, 256);
    it->stepped_ns = it->host->now_ns;
    it->state = (pred_state){0};
    /* The player, a crate that it predicts, a rider of the crate, and another player. */
    const server_slot slots[SERVER_SLOTS] = {{{1, 1, 0}, 1 << BODY | 1 << HEALTH},
                                             {{2, 0, PRED_ROLE_PREDICTED}, 1 << BODY},
                                             {{3, 0, 0}, 1 << BODY | 1 << RIDER},
                                             {{4, 2, 0}, 1 << BODY}};
    memcpy(it->slots, slots, sizeof slots);
    return &it->session;
}

/* Mostly a command at a stage that the tape picks. */
static uint32_t pick_command(server *it)
{
    fuzz_tape *choices = it->host->choices;
    uint32_t id = stages_find(it->stages, (stage)tape_pick(choices, STAGE_UNKNOWN + 1));
    id = id ? id : it->stages->released + 1;
    return (uint32_t)(tape_one_in(choices, 4) ? tape_near(choices, id) : id);
}

pred_entity server_spawn_id(server *it)
{
    return pred_spawn_id(1, pick_command(it), it->tick, 0);
}

static int64_t pick_wait(fuzz_tape *choices)
{
    return (int64_t)(tape_near(choices, 0) * 10000000U);
}

/* Steps as many ticks as time has passed, and at least one. */
static void begin_state(server *it)
{
    fuzz_tape *choices = it->host->choices;
    const pred_client_config *config = it->host->config;
    const pred_clock *clock = &it->stages->clock;
    double passed_s = ((double)it->host->now_ns - (double)it->stepped_ns) * 1e-9;
    double ticks = passed_s * config->game->tick_rate_hz;
    it->stepped_ns = it->host->now_ns;
    it->tick += ticks > 1 ? (pred_tick)(ticks + 0.5) : 1;
    bool in_sequence = config->flags & PRED_CLIENT_SEQUENCE;
    if (in_sequence && it->tick > clock->input_tick)
        it->tick = clock->input_tick;
    /* A server that restarts stays far off. */
    if (tape_one_in(choices, 64))
        it->tick = tape_near(choices, it->tick + 1000);

    it->state = (pred_state){.tick = it->tick, .input_tick = clock->input_tick};
    it->state.time_ns = in_sequence ? it->host->now_ns : 0;
    it->state.omitted = PRED_OMITTED_GONE - tape_pick(choices, 3);
    if (it->state.omitted != PRED_OMITTED_GONE && tape_one_in(choices, 4))
        it->state.part_count = 2 + tape_pick(choices, 2);
    if (tape_one_in(choices, 4)) {
        it->state.tick = tape_near(choices, it->tick);
        it->state.input_tick = tape_near(choices, clock->input_tick);
        it->state.time_ns =
            tape_one_in(choices, 4) ? (int64_t)tape_wild(choices) : it->state.time_ns;
        it->state.waited_ns = pick_wait(choices);
    }
}

/* The value that the client predicted or last got, so that most states agree with it. */
static void add_row(server *it, pred_entity entity, uint32_t trait, bool disturbed)
{
    pred_client *client = it->host->client;
    pred_column *column = &it->columns[trait];
    any_trait value = {.body.turn.w = 1};
    if (trait == RIDER)
        value.rider.base = 2;
    const void *known = pred_client_recorded(client, it->state.tick, entity, trait);
    known = known ? known : pred_client_received(client, entity, trait);
    if (known)
        memcpy(&value, known, column->size);
    if (disturbed && tape_one_in(it->host->choices, 2))
        game_disturb(it->host->choices, trait, &value);
    memcpy((uint8_t *)it->rows[trait] + column->count * column->size, &value, column->size);
    it->entities[trait][column->count++] = entity;
}

static void list_entities(server *it)
{
    fuzz_tape *choices = it->host->choices;
    pred_state *state = &it->state;
    uint32_t left_out = tape_one_in(choices, 8) ? tape_pick(choices, 256) : 0;
    uint32_t disturbed = tape_pick(choices, SERVER_SLOTS);
    for (uint32_t trait = 0; trait < CACHE; trait++)
        it->columns[trait] = (pred_column){it->entities[trait], it->rows[trait], 0, trait,
                                           it->host->config->game->traits[trait].layout.size};
    state->role_count = 0;
    for (uint32_t i = 0; i < SERVER_SLOTS; i++) {
        const server_slot *slot = &it->slots[i];
        if (!slot->role.entity || left_out >> i & 1 ||
            (state->part_count > 1 && i % state->part_count != state->part))
            continue;
        it->roles[state->role_count++] = slot->role;
        for (uint32_t trait = 0; trait < CACHE; trait++)
            if (slot->traits >> trait & 1)
                add_row(it, slot->role.entity, trait, i == disturbed);
    }
    state->roles = it->roles;
    state->columns = it->columns;
    state->column_count = CACHE;
}

/* Mostly 0, then a few, and rarely a full list. */
static uint32_t pick_count(fuzz_tape *choices)
{
    static const uint32_t counts[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3};
    uint32_t count = TAPE_ONE_OF(choices, counts);
    return count == 3 && tape_one_in(choices, 4) ? SERVER_LIST : count;
}

static void spoil_state(server *it)
{
    fuzz_tape *choices = it->host->choices;
    pred_state *state = &it->state;
    pred_column *column = &it->columns[tape_pick(choices, CACHE)];
    uint32_t *numbers[] = {&state->omitted, &state->part,  &state->part_count,
                           &column->trait,  &column->size, &it->roles[0].flags};
    switch (tape_pick(choices, 6)) {
    case 0:
        state->role_count = 0;
        break;
    case 1:
        it->entities[BODY][0] = game_entity(choices);
        break;
    case 2:
        it->roles[0].entity = game_entity(choices);
        break;
    case 3:
        column->data = NULL;
        break;
    default: {
        uint32_t *number = TAPE_ONE_OF(choices, numbers);
        *number = (uint32_t)tape_near(choices, *number + 1);
    }
    }
}

const pred_state *server_state(server *it)
{
    fuzz_tape *choices = it->host->choices;
    pred_state *state = &it->state;
    if (state->part + 1 < state->part_count && !tape_one_in(choices, 8))
        state->part++;
    else
        begin_state(it);
    if (tape_one_in(choices, 4))
        edit_slot(it, &it->slots[SERVER_SLOTS - 1 - tape_pick(choices, SERVER_SLOTS)]);
    list_entities(it);
    state->removals = it->removals;
    state->removal_count = pick_count(choices);
    for (pred_removal *at = it->removals; at < it->removals + state->removal_count; at++) {
        at->entity = host_entity(it->host);
        at->trait = tape_one_in(choices, 2) ? PRED_WHOLE_ENTITY : tape_pick(choices, CACHE);
    }
    if (tape_one_in(choices, 16))
        spoil_state(it);
    return state;
}

/* Near the server's present or the client's. */
static pred_tick pick_tick(server *it)
{
    fuzz_tape *choices = it->host->choices;
    return tape_near(choices, tape_one_in(choices, 2) ? it->stages->clock.tick : it->tick + 1);
}

/* Mostly one of `count` kinds, and rarely the first that does not exist. */
static uint32_t pick_kind(fuzz_tape *choices, uint32_t count)
{
    uint32_t byte = tape_pick(choices, 256);
    return byte == 255 ? count : byte % count;
}

static void list_verdicts(server *it)
{
    static const uint32_t counts[] = {0, 1, 1, 2, 2, 3, 5, SERVER_LIST};
    fuzz_tape *choices = it->host->choices;
    it->report.verdict_count = TAPE_ONE_OF(choices, counts);
    /* A run gives one answer to commands in a row, as a server does for a burst. */
    bool run = tape_one_in(choices, 4);
    for (pred_verdict *at = it->verdicts; at < it->verdicts + it->report.verdict_count; at++) {
        if (run && at > it->verdicts) {
            *at = at[-1];
            at->command++;
            continue;
        }
        at->command = pick_command(it);
        at->outcome = pick_kind(choices, PRED_ABORTED + 1);
        at->reason = tape_pick(choices, PRED_REASON_GAME + 2);
        at->tick = pick_tick(it);
    }
}

static void list_notices(server *it)
{
    fuzz_tape *choices = it->host->choices;
    pred_report *report = &it->report;
    report->mark_count = pick_count(choices);
    for (pred_mark *at = it->marks; at < it->marks + report->mark_count; at++) {
        at->tick = pick_tick(it);
        at->entity = host_entity(it->host);
        at->trait = tape_one_in(choices, 2) ? pick_kind(choices, TRAITS) : BODY;
        at->kind = pick_kind(choices, MARK_KINDS);
    }
    report->effect_count = pick_count(choices);
    for (pred_effect *at = it->effects; at < it->effects + report->effect_count; at++) {
        at->tick = pick_tick(it);
        at->entity = host_entity(it->host);
        at->type = tape_pick(choices, EFFECT_TYPES);
        at->command = at->type == COMMAND_EFFECT ? pick_command(it) : 0;
    }
}

static void list_inputs(server *it)
{
    fuzz_tape *choices = it->host->choices;
    pred_report *report = &it->report;
    report->late_press_count = pick_count(choices);
    for (uint32_t i = 0; i < report->late_press_count; i++) {
        it->late_presses[i].tick = pick_tick(it);
        it->late_presses[i].ran_tick = pick_tick(it);
        it->late_presses[i].press = pick_kind(choices, PRESSES);
    }
    report->relay_count = pick_count(choices);
    for (uint32_t i = 0; i < report->relay_count; i++) {
        tape_fill(choices, &it->relayed[i], sizeof(Input));
        it->relays[i] = (pred_input){.tick = pick_tick(it), .data = &it->relayed[i]};
        it->relays[i].player = PLAYERS - pick_kind(choices, PLAYERS);
    }
}

const pred_report *server_report(server *it)
{
    fuzz_tape *choices = it->host->choices;
    pred_report *report = &it->report;
    *report = (pred_report){.tick = tape_near(choices, it->tick + 1),
                            .verdicts = it->verdicts,
                            .late_presses = it->late_presses,
                            .marks = it->marks,
                            .effects = it->effects,
                            .relays = it->relays};
    if (tape_one_in(choices, 2)) {
        report->missed_tick = tape_one_in(choices, 4) ? pick_tick(it) : 0;
        report->arrival_tick = pick_tick(it);
        report->early_ticks = tape_real(choices);
        report->waited_ns = pick_wait(choices);
    }
    list_verdicts(it);
    list_notices(it);
    list_inputs(it);
    return report;
}
