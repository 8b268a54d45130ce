/* A room's life: its creation, its clock and its tick. */
#include "room/room.h"

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

/* Hosts round their times, so a tick is due this share of a tick early. */
#define ROOM_CLOCK_SLACK 1e-4
#define ROOM_STALL_S 0.05 /* An update this late is more than a busy machine's usual lag. */
/* Its square still fits a float. */
#define FARTHEST_SIGHT_M 1e18

void pred_room_config_init(pred_room_config *config, size_t size, const pred_game *game)
{
    const pred_room_config defaults = {
        .game = game,
        .max_players = 16,
        .send_rate_hz = 60,
        .max_ticks_per_update = 8,
        .max_notices = 1024,
        .max_early_s = 2,
        .max_rewind_s = 1,
        .max_interpolation_s = 0.2F,
    };
    pd_sized_give(config, size, &defaults, sizeof defaults);
}

static const void *room_input(pred_step *step, pred_player player)
{
    const pd_seat *seat = pd_room_seat(step->context, player);
    return seat ? seat->input : NULL;
}

static pred_result room_spawn(pred_step *step, pred_entity entity, pred_entity spawner)
{
    (void)spawner;
    pd_room_note_spawn(step->context, entity, step->tick);
    return PRED_OK;
}

static void room_despawn(pred_step *step, pred_entity entity)
{
    pred_room *room = step->context;
    pd_room_note_despawn(room, entity, step->tick);
    /* A tick has the entities that it began with, and spawns at most as many. */
    PD_ASSERT(room->leaver_count < room->pointers.capacity);
    room->leavers[room->leaver_count++] = entity;
}

static pred_result room_emit(pred_step *step, const pred_effect *effect)
{
    pd_room_post_effect(step->context, effect);
    return PRED_OK;
}

static void room_mark(pred_step *step, const pred_mark *mark)
{
    pd_room_post_mark(step->context, mark);
}

static const pd_side room_side = {
    .is_room = true,
    .input = room_input,
    .spawn = room_spawn,
    .despawn = room_despawn,
    .emit = room_emit,
    .mark = room_mark,
    .rewind = pd_room_rewind,
};

static pred_result configure_room(pred_room *room, const pred_room_config *given, pred_error *error)
{
    pred_room_config *config = &room->config;
    pred_room_config_init(config, sizeof *config, NULL);
    if (!pd_sized_take(config, sizeof *config, given))
        return pd_fail(error, PRED_ERROR_SETTING,
                       "config is null, or not from pred_room_config_init");
    const pd_setting settings[] = {
        PD_SETTING(config, flags, 0, PRED_ROOM_RELAY_INPUT),
        PD_SETTING(config, start_tick, 0, PD_TICK_LIMIT >> 1),
        PD_SETTING(config, level_size, 0, config->level ? PRED_MAX_LEVEL_SIZE : 0),
        PD_SETTING(config, max_players, 1, 4096),
        PD_SETTING(config, send_rate_hz, 1, 240),
        PD_SETTING(config, max_ticks_per_update, 1, 1000),
        PD_SETTING(config, max_notices, 1, 1 << 20),
        PD_SETTING(config, max_early_s, 0.1F, 10),
        PD_SETTING(config, max_rewind_s, 0, 10),
        PD_SETTING(config, max_interpolation_s, 0, 10),
        PD_SETTING(config, sight_m, 0, FARTHEST_SIGHT_M),
    };
    pred_result result =
        pd_settings_check(settings, PRED_COUNT(settings), PRED_ERROR_SETTING, error);
    return result == PRED_OK ? pd_schema_init(&room->schema, config->game, error) : result;
}

static void lay_out_room(void *handle, pd_arena *arena)
{
    pred_room *room = handle;
    const pd_schema *schema = &room->schema;
    const pred_room_config *config = &room->config;
    uint32_t capacity = schema->game.max_entities;
    room->store.schema = schema;
    room->world = pd_world_make(arena, &room->store, schema->all, capacity);
    room->step = pd_step_make(arena, &room->store, schema->all, capacity);
    room->step.orders =
        PD_TAKE(arena, (size_t)config->max_players * schema->game.commands_per_tick, pd_order);
    room->pointers = pd_map_make(arena, 2 * capacity, sizeof(void *));
    room->leavers = PD_TAKE(arena, 2 * capacity, pred_entity);
    room->role_list = PD_TAKE(arena, 1, pd_role_list);
    pred_role *roles = PD_TAKE(arena, capacity, pred_role);
    if (room->role_list)
        room->role_list->roles = roles;

    room->past = pd_room_past_make(arena, &room->store, pd_room_past_ticks(room));
    room->seats = PD_TAKE(arena, config->max_players, pd_seat);
    for (uint32_t i = 0; i < config->max_players; i++)
        pd_seat_lay_out(room->seats ? &room->seats[i] : NULL, arena, schema,
                        pd_schema_ticks(schema, config->max_early_s), room->past.count);
    room->sight = pd_sight_make(arena, capacity, config->max_players);
    room->audiences = pd_audiences_make(arena, config, capacity);
    room->marks =
        pd_notices_make(arena, config->max_notices, sizeof(pred_mark), config->max_players);
    room->effects =
        pd_notices_make(arena, config->max_notices, sizeof(pred_effect), config->max_players);
    room->outbox = pd_outbox_make(arena, room);
}

static const pd_blueprint room_blueprint = PD_BLUEPRINT(pred_room, lay_out_room);

size_t pred_room_memory(const pred_room_config *config)
{
    pred_room draft = {0};
    return configure_room(&draft, config, NULL) == PRED_OK ? pd_handle_size(&room_blueprint, &draft)
                                                           : 0;
}

pred_result pred_room_create(const pred_room_config *config, pred_room **created, pred_error *error)
{
    if (!created)
        return pd_fail(error, PRED_ERROR_ARGUMENT, "room is null");
    *created = NULL;
    pred_room draft = {0};
    pred_result result = configure_room(&draft, config, error);
    pred_room *room =
        pd_handle_create(&room_blueprint, &draft, &draft.config.allocator, &result, error);
    if (!room)
        return result;
    room->config.game = &room->schema.game;
    if (room->config.level_size)
        memcpy(room->level, room->config.level, room->config.level_size);
    room->tick = room->past.oldest_tick = room->config.start_tick;
    room->step.side = &room_side;
    room->step.context = room;
    room->step.user = room->config.user;
    room->step.seed = room->config.seed;
    memcpy(room->step.secret, room->config.secret, sizeof room->step.secret);
    room->step.world = &room->world;
    room->step.delta_s = room->schema.tick_s;
    *created = room;
    return PRED_OK;
}

void pred_room_destroy(pred_room *room)
{
    if (!room || room->call != PD_ROOM_IDLE || room->in_link)
        return;
    if (room->config.link.destroy)
        room->config.link.destroy(room->config.link.user);
    pd_arena_close(&room->arena);
}

const char *pred_room_error(const pred_room *room)
{
    return room ? room->error.message : "room is null";
}

pred_result pd_room_enter(pred_room *room, pd_room_call deepest)
{
    if (!room)
        return PRED_ERROR_ARGUMENT;
    if (room->call > deepest)
        return pd_fail(&room->error, PRED_ERROR_BUSY,
                       "the room cannot change inside this callback");
    return PRED_OK;
}

static void time_arrivals(pred_room *room, double phase)
{
    for (uint32_t i = 0; i < room->config.max_players; i++)
        pd_seat_time_arrivals(&room->seats[i], room->tick, phase);
}

pred_result pred_room_advance(pred_room *room, int64_t now_ns, uint32_t *due)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IDLE);
    if (result != PRED_OK)
        return result;
    /* Ticks that were due and not stepped are given up. */
    room->phase -= floor(fmax(room->phase, 0));
    double passed_s = pd_stopwatch_lap(&room->stopwatch, now_ns);
    if (passed_s > room->schema.tick_s + ROOM_STALL_S)
        room->stalled_s += passed_s;
    room->phase += passed_s * room->schema.game.tick_rate_hz;
    double most = room->config.max_ticks_per_update;
    room->phase -= floor(fmax(room->phase - most, 0));
    room->state_due = false;
    time_arrivals(room, room->phase);
    if (due)
        *due = (uint32_t)fmin(room->phase + ROOM_CLOCK_SLACK, most);
    return PRED_OK;
}

pred_result pred_room_step(pred_room *room)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IDLE);
    if (result != PRED_OK)
        return result;
    time_arrivals(room, fmax(room->phase, 1));
    room->phase = fmax(room->phase - 1, -ROOM_CLOCK_SLACK);
    room->call = PD_ROOM_IN_CALLBACK;
    pred_step *step = &room->step;
    step->tick = ++room->tick;
    step->order_count = 0;
    for (uint32_t i = 0; i < room->config.max_players; i++)
        if (room->seats[i].taken)
            step->order_count += pd_seat_begin_tick(&room->seats[i], step->tick,
                                                    step->orders + step->order_count, step->user);
    pd_step_run(step);
    room->sight.current = false;
    pd_room_publish_newcomers(room);
    room->call = PD_ROOM_IDLE;

    for (const pd_order *order = step->orders; order < step->orders + step->order_count; order++)
        pd_seat_answer(&room->seats[order->command.player - 1], order, step->tick);
    while (room->leaver_count > 0)
        pd_map_drop(&room->pointers, room->leavers[--room->leaver_count]);
    pd_table_stamp(&room->world.roster, &room->store.stamper);
    if (room->past.count)
        pd_room_past_keep(&room->past, &room->world, room->tick);
    if (pd_room_sends(room, room->tick))
        room->state_due = room->state_unsent = true;
    PD_VALIDATE(pd_room_validate(room));
    return PRED_OK;
}

/* The same as pd_room_enter, for the calls that run the link. */
static pred_result enter_room_link(pred_room *room)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IDLE);
    if (result == PRED_OK && room->in_link)
        return pd_fail(&room->error, PRED_ERROR_BUSY, "a link cannot update its room");
    return result;
}

pred_result pred_room_poll(pred_room *room, int64_t now_ns)
{
    pred_result result = enter_room_link(room);
    if (result == PRED_OK && room->config.link.receive) {
        room->in_link = true;
        room->config.link.receive(room, now_ns, room->config.link.user);
        room->in_link = false;
    }
    return result;
}

pred_result pred_room_flush(pred_room *room)
{
    pred_result result = enter_room_link(room);
    if (result == PRED_OK && room->config.link.send) {
        room->in_link = true;
        room->config.link.send(room, room->state_unsent, room->config.link.user);
        room->in_link = room->state_unsent = false;
    }
    return result;
}

pred_result pred_room_update(pred_room *room, int64_t now_ns)
{
    pred_result result = pred_room_poll(room, now_ns);
    if (result != PRED_OK)
        return result;
    uint32_t due = 0;
    pred_room_advance(room, now_ns, &due);
    for (; due > 0; due--)
        pred_room_step(room);
    return pred_room_flush(room);
}

bool pred_room_state_due(const pred_room *room)
{
    return room && room->state_due;
}

pred_tick pred_room_tick(const pred_room *room)
{
    return room ? room->tick : 0;
}
