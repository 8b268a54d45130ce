/* Reading entities as a player saw them. */
#include "world/rewind.h"
#include "base/maths.h"
#include "room/room.h"
#include "world/blend.h"

/* What an honest view may lag beyond the stated interpolation delay: a slow frame, a slewing
 * timeline, and the wait for the client's next tick. */
#define VIEW_ALLOWANCE_S 0.2F

/* Room for a command that came in time to wait behind others. */
enum { QUEUED_TICKS = 10 };

/* The most ticks that pass between two sends without one. */
static uint32_t unsent_ticks(const pred_room *room)
{
    return pd_send_interval(room->config.send_rate_hz, room->schema.game.tick_rate_hz) - 1;
}

/* How far back a moment may be. A player's newest state may be a whole send old. */
static uint32_t rewind_ticks(const pred_room *room)
{
    return pd_schema_ticks(&room->schema, room->config.max_rewind_s) + unsent_ticks(room);
}

/* The same for the older of a moment's two states. */
static uint32_t reach_ticks(const pred_room *room)
{
    return rewind_ticks(room) + unsent_ticks(room);
}

uint32_t pd_room_past_ticks(const pred_room *room)
{
    return room->schema.rewinds ? reach_ticks(room) + QUEUED_TICKS : 0;
}

bool pd_room_could_see(const pred_room *room, const pd_seat *seat, const pred_command *command,
                       pred_tick state_tick)
{
    const pd_schema *schema = &room->schema;
    if (!(schema->game.command_types[command->type].flags & PRED_COMMAND_REWINDS))
        return true;
    const pred_moment *seen = &command->seen;
    pred_tick runs = PD_MAX(command->tick, room->tick + 1);
    if (seen->from > seen->to || seen->to > room->tick || seen->from < room->config.start_tick ||
        seen->from + reach_ticks(room) < runs || !(seen->fraction >= 0))
        return false;
    /* A client draws between two states that follow each other, or a little past them. */
    double at = pd_moment_tick(seen);
    if (pd_seat_had_state_between(seat, seen->from, seen->to) ||
        at > (double)(seen->to + pd_schema_ticks(schema, VIEW_ALLOWANCE_S)))
        return false;
    if (at > (double)command->tick || at + rewind_ticks(room) < (double)runs)
        return false;
    /* What was acknowledged before the command first came, its player had when making it. A command
     * that is sent again travels with a newer acknowledgement. */
    pred_tick newest = PD_MAX(seat->state_tick, pd_tick_back(state_tick, runs - command->tick));
    uint32_t lag = pd_schema_ticks(schema, room->config.max_interpolation_s + VIEW_ALLOWANCE_S);
    return at + lag + unsent_ticks(room) >= (double)newest;
}

/* The tick of the entity's newest mark of a kind after `after`, through `through`; else 0. */
static pred_tick newest_mark(const pred_room *room, pred_entity entity, pred_mark_kind kind,
                             pred_tick after, pred_tick through)
{
    pred_tick newest = 0;
    for (uint64_t i = pd_notices_after(&room->marks, after); i < room->marks.count; i++) {
        const pred_mark *mark = pd_notices_item(&room->marks, i);
        if (mark->entity == entity && mark->kind == kind && mark->tick <= through)
            newest = mark->tick;
    }
    return newest;
}

static pd_drawn_between between_ticks(pred_room *room, pred_moment moment)
{
    return (pd_drawn_between){moment, pd_room_past_at(&room->past, moment.from),
                              pd_room_past_at(&room->past, moment.to)};
}

/* Copies out a trait between two ticks as a client draws it: with a jump, not a blend, across a
 * teleport. What had the id before it was replaced is another entity. */
static bool blend_ticks(const pred_room *room, pred_entity entity, uint32_t trait,
                        const pd_drawn_between *drawn, bool jumps_early, void *value)
{
    const pred_moment *moment = &drawn->moment;
    pred_tick replaced = newest_mark(room, entity, PRED_MARK_REPLACED, moment->from, room->tick);
    float seconds = (float)(moment->to - moment->from) * room->schema.tick_s;
    bool cut =
        replaced || newest_mark(room, entity, PRED_MARK_TELEPORT, moment->from, moment->to) ||
        pd_source_leapt(&drawn->from, &drawn->to, entity, trait, seconds, PD_JUMP_DISTANCE_M);
    return replaced <= pd_moment_shown(moment) &&
           pd_blend_or_cut(&room->schema.traits[trait],
                           drawn->from.get(&drawn->from, entity, trait),
                           drawn->to.get(&drawn->to, entity, trait),
                           cut && jumps_early ? 1 : moment->fraction, cut, value);
}

static bool room_behind(const pd_past *past, pred_entity entity, uint32_t trait, void *value)
{
    pred_room *room = past->side;
    pd_drawn_between drawn;
    if (!room->find_turn ||
        !room->find_turn(room->config.link.user, past->command, entity, trait, &drawn))
        drawn = between_ticks(room, past->command->seen);
    return blend_ticks(room, entity, trait, &drawn, false, value);
}

/* What is predicted is drawn at a teleport's end from the start of its tick. */
static bool room_ahead(const pd_past *past, pred_entity entity, uint32_t trait, void *value)
{
    double at = pd_command_drew_at(past->command);
    const pd_drawn_between drawn =
        between_ticks(past->side, (pred_moment){(pred_tick)at, (pred_tick)ceil(at),
                                                .fraction = (float)(at - floor(at))});
    return blend_ticks(past->side, entity, trait, &drawn, true, value);
}

static bool shooter_predicts(const pd_past *past, pred_entity entity)
{
    pred_room *room = past->side;
    const pred_command *command = past->command;
    const pd_role *role = pd_world_role(&room->world, entity);
    bool relayed = command->seen.relayed && room->config.flags & PRED_ROOM_RELAY_INPUT;
    return pd_role_predicted_by(role, command->player, relayed) &&
           pred_room_shows(room, command->player, entity, role->owner);
}

/* Only the ticks that were sent, since those are all that the player knew of. */
static bool earlier_sent(const pd_ride *ride, uint64_t *cursor, pd_source *state, double *time)
{
    pred_room *room = ride->states;
    while (*cursor > room->config.start_tick && *cursor >= room->past.oldest_tick) {
        pred_tick tick = (*cursor)--;
        if (pd_room_sends(room, tick)) {
            *time = (double)tick;
            *state = pd_room_past_at(&room->past, tick);
            return true;
        }
    }
    return false;
}

pred_result pd_room_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                           uint32_t trait, void *value)
{
    pred_room *room = step->context;
    const pred_moment *seen = &command->seen;
    if (seen->from < room->past.oldest_tick)
        return PRED_ERROR_NOT_FOUND;
    pd_past past = {.side = room,
                    .command = command,
                    .behind = room_behind,
                    .ahead = room_ahead,
                    .predicts = shooter_predicts,
                    .shown = pd_room_past_at(&room->past, pd_moment_shown(seen)),
                    .ride = {.schema = &room->schema,
                             .at = pd_moment_tick(seen),
                             .earlier = earlier_sent,
                             .states = room,
                             .cursor = pd_moment_shown(seen)}};
    return pd_rewind(&past, entity, trait, value);
}
