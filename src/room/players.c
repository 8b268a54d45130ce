/* Players joining, leaving and being heard. */
#include "base/error.h"
#include "base/maths.h"
#include "base/traffic.h"
#include "room/room.h"

enum {
    MOST_INPUTS = 4096
}; /* In one message: more than any client keeps, which bounds its cost. */

/* Input older than this cannot come from a player that is still connected. */
#define OLDEST_INPUT_S 10
/* Each time that a client starts over, it may abort commands that the room never heard of. */
#define MOST_SKIPPED_COMMANDS (64 * PRED_MAX_PENDING_COMMANDS)

pd_seat *pd_room_seat(const pred_room *room, pred_player player)
{
    bool taken = player >= 1 && player <= room->config.max_players && room->seats[player - 1].taken;
    return taken ? &room->seats[player - 1] : NULL;
}

static void add_seat_stats(pred_room_stats *total, const pred_room_stats *seat)
{
    total->player_ticks += seat->player_ticks;
    total->late_inputs += seat->late_inputs;
    total->limited_players += seat->limited_players;
    for (uint32_t i = 0; i < PRED_COUNT(total->commands); i++)
        total->commands[i] += seat->commands[i];
}

void pd_room_renew_seat(pred_room *room, pred_player player)
{
    pd_seat_renew(pd_room_seat(room, player), room->tick);
    pd_room_note_limit(room, player, 0);
    pd_room_forget_shown(room, player);
}

pred_session pd_room_session(const pred_room *room, pred_player player)
{
    return (pred_session){.seed = room->config.seed,
                          .level = room->level,
                          .level_size = room->config.level_size,
                          .player = player,
                          .duties = PRED_DUTY_ALL};
}

pred_player pd_room_free_player(const pred_room *room)
{
    pred_player player = 1;
    while (pd_room_seat(room, player))
        player++;
    return player <= room->config.max_players ? player : 0;
}

static void vacate(pred_room *room, pred_player player)
{
    const pd_table *roster = &room->world.roster;
    for (uint32_t row = roster->count; row-- > 0;)
        if (((const pd_role *)pd_table_row(roster, row))->owner == player)
            pred_room_despawn(room, roster->ids[row]);
    pd_seat *seat = &room->seats[player - 1];
    pd_room_renew_seat(room, player);
    add_seat_stats(&room->stats, &seat->stats);
    seat->taken = false;
    pd_room_forget_owner(room, player);
}

pred_result pred_room_join(pred_room *room, const void *token, uint32_t token_size,
                           pred_session *session)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IDLE);
    if (result != PRED_OK)
        return result;
    if (!session || (token_size && !token))
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "session or token is null");
    pred_player player = pd_room_free_player(room);
    if (!player)
        return pd_fail(&room->error, PRED_ERROR_FULL, "the room is full");

    pd_seat *seat = &room->seats[player - 1];
    pd_seat_take(seat, room->tick);
    seat->at_door = true;
    room->call = PD_ROOM_IN_DOOR_HOOK;
    bool welcome = !room->config.hooks.join ||
                   room->config.hooks.join(room, player, token, token_size, room->config.user);
    room->call = PD_ROOM_IDLE;
    seat->at_door = false;
    room->sight.current = false;
    if (!welcome) {
        vacate(room, player);
        return pd_fail(&room->error, PRED_ERROR_REFUSED, "the room's join hook refused");
    }
    *session = pd_room_session(room, player);
    return PRED_OK;
}

pred_result pd_room_may_remove(pred_room *room, pred_player player)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IN_DOOR_HOOK);
    if (result != PRED_OK)
        return result;
    const pd_seat *seat = pd_room_seat(room, player);
    if (!seat)
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "there is no player %u", player);
    if (seat->at_door)
        return pd_fail(&room->error, PRED_ERROR_BUSY, "player %u is joining or leaving", player);
    return PRED_OK;
}

pred_result pred_room_leave(pred_room *room, pred_player player, pred_leave_reason reason)
{
    pred_result result = pd_room_may_remove(room, player);
    if (result != PRED_OK)
        return result;
    if ((uint32_t)reason > PRED_LEAVE_MOVED)
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "the reason to leave is unknown");
    room->stats.leaves[reason]++;
    pd_room_set_at_door(room, player, true);
    pd_room_call call = room->call;
    room->call = PD_ROOM_IN_DOOR_HOOK;
    if (room->config.hooks.leave)
        room->config.hooks.leave(room, player, reason, room->config.user);
    room->call = call;
    vacate(room, player);
    PD_VALIDATE(pd_room_validate(room));
    if (room->config.link.left)
        room->config.link.left(player, reason, room->config.link.user);
    return PRED_OK;
}

/* Why a message must be dropped whole, or PRED_DROP_COUNT. */
static pred_drop screen_actions(const pred_room *room, const pd_seat *seat,
                                const pred_actions *actions)
{
    const pred_game *game = &room->schema.game;
    if ((actions->input_count && !actions->inputs) ||
        (actions->command_count && !actions->commands))
        return PRED_DROP_MALFORMED;
    if (actions->input_count > MOST_INPUTS || actions->command_count > PRED_MAX_PENDING_COMMANDS)
        return PRED_DROP_OVERSIZED;
    for (uint32_t i = 0; i < actions->input_count; i++) {
        const pred_input *input = &actions->inputs[i];
        if (!input->tick || (game->input.size && !input->data))
            return PRED_DROP_MALFORMED;
    }
    for (uint32_t i = 0; i < actions->command_count; i++) {
        const pred_command *command = &actions->commands[i];
        if (command->type >= game->command_type_count || command->tick >= PD_TICK_LIMIT ||
            (game->command_types[command->type].layout.size && !command->payload))
            return PRED_DROP_MALFORMED;
        if (command->id > (uint64_t)seat->last_command_id + MOST_SKIPPED_COMMANDS)
            return PRED_DROP_FAR;
    }
    return PRED_DROP_COUNT;
}

static bool has_far_input(const pred_room *room, const pd_seat *seat, const pred_actions *actions)
{
    pred_tick next = room->tick + 1;
    pred_tick oldest = pd_tick_back(next, pd_schema_ticks(&room->schema, OLDEST_INPUT_S));
    for (uint32_t i = 0; i < actions->input_count; i++)
        if (actions->inputs[i].tick < oldest ||
            actions->inputs[i].tick > next + seat->max_early_ticks)
            return true;
    return false;
}

static pred_result drop_actions(pred_room *room, pred_player player, pred_drop drop)
{
    room->stats.traffic.drops[drop]++;
    return pd_fail(&room->error, PRED_ERROR_MESSAGE, "dropped a message of player %u: %s", player,
                   pred_drop_text(drop));
}

pred_result pred_room_receive(pred_room *room, pred_player player, const pred_actions *actions)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IDLE);
    if (result != PRED_OK)
        return result;
    pd_seat *seat = pd_room_seat(room, player);
    if (!actions)
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "actions is null");
    if (!seat)
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "there is no player %u", player);
    pred_drop drop = screen_actions(room, seat, actions);
    if (drop != PRED_DROP_COUNT)
        return drop_actions(room, player, drop);

    uint32_t rate = room->schema.game.tick_rate_hz;
    pred_tick next = room->tick + 1;
    double waited_ticks = pd_clamp((double)actions->waited_ns * 1e-9, 0, 1) * rate;
    bool far = has_far_input(room, seat, actions);
    for (uint32_t i = 0; !far && i < actions->input_count; i++)
        pd_seat_add_input(seat, &actions->inputs[i], next, waited_ticks);
    /* Even a far message's commands are answered: an ordered stream sends them only once. */
    pred_tick state_tick = PD_MIN(actions->state_tick, room->tick);
    for (uint32_t i = 0; i < actions->command_count; i++) {
        pred_command command = actions->commands[i];
        command.player = player;
        pd_seat_add_command(seat, &command, next,
                            pd_room_could_see(room, seat, &command, state_tick));
    }
    pd_seat_acknowledge(seat, state_tick);
    return far ? drop_actions(room, player, PRED_DROP_FAR) : PRED_OK;
}

pred_result pred_room_count_traffic(pred_room *room, const pred_traffic *traffic)
{
    if (!room || !traffic)
        return PRED_ERROR_ARGUMENT;
    pd_traffic_add(&room->stats.traffic, traffic);
    return PRED_OK;
}

pred_result pred_room_get_stats(const pred_room *room, pred_player player, pred_room_stats *stats)
{
    if (!room || !pd_sized_ready(stats))
        return PRED_ERROR_ARGUMENT;
    const pd_seat *seat = pd_room_seat(room, player);
    if (player && !seat)
        return PRED_ERROR_NOT_FOUND;
    pred_room_stats figures = seat ? seat->stats : room->stats;
    for (uint32_t i = 0; i < room->config.max_players; i++) {
        figures.players += room->seats[i].taken;
        if (!seat && room->seats[i].taken)
            add_seat_stats(&figures, &room->seats[i].stats);
    }
    pd_sized_give(stats, stats->size, &figures, sizeof figures);
    return PRED_OK;
}
