/* Reading entities as a player saw them. */
#include "base/maths.h"
#include "room/room.h"
#include "world/ride.h"

/* What an honest view may lag beyond the stated interpolation delay: a slow frame, a slewing
 * timeline, and the wait for the client's next tick. */
#define VIEW_ALLOWANCE_S 0.2F

/* Room for a command that came in time to wait behind others. */
enum { QUEUED_TICKS = 10 };

/* The most ticks that pass between two sends without one. */
static uint32_t unsent_ticks(const pred_room *room)
{
    return (room->schema.game.tick_rate_hz - 1) / room->config.send_rate_hz;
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

static pd_world *past_world(const pred_room *room, pred_tick tick)
{
    return &room->past[tick % room->past_count];
}

/* Whether a client jumps an entity from one tick to a later one, instead of blending. */
static bool is_cut(const pred_room *room, pred_entity entity, uint32_t trait, pred_tick from,
                   pred_tick to)
{
    return newest_mark(room, entity, PRED_MARK_TELEPORT, from, to) ||
           newest_mark(room, entity, PRED_MARK_REPLACED, from, to) ||
           pd_world_leapt(past_world(room, from), past_world(room, to), entity, trait,
                          (float)(to - from) * room->schema.tick_s, PD_JUMP_DISTANCE_M);
}

/* Only the ticks that were sent, since those are all that the player knew of. */
static pd_world *earlier_sent(const pd_ride *ride, uint64_t *cursor, double *time)
{
    const pred_room *room = ride->side;
    while (*cursor > room->config.start_tick && *cursor + room->past_count >= room->tick) {
        pred_tick tick = (*cursor)--;
        if (pd_room_sends(room, tick)) {
            *time = (double)tick;
            return past_world(room, tick);
        }
    }
    return NULL;
}

/* How far an entity moved from the moment that was seen to the tick that was predicted then. */
static pred_vec3 travel_since_seen(const pd_ride *ride, pred_entity entity)
{
    const pred_room *room = ride->side;
    const pred_moment *seen = &ride->command->seen;
    double drew_at = pd_command_drew_at(ride->command);
    pred_vec3 then;
    pred_vec3 later;
    bool placed = pd_ride_place(past_world(room, seen->from), past_world(room, seen->to), entity,
                                seen->fraction, &then) &&
                  pd_ride_place(past_world(room, (pred_tick)drew_at),
                                past_world(room, (pred_tick)ceil(drew_at)), entity,
                                (float)(drew_at - floor(drew_at)), &later);
    return placed ? pd_vec3_sub(later, then) : (pred_vec3){0, 0, 0};
}

static bool shooter_predicts(const pd_ride *ride, pred_entity entity)
{
    pred_room *room = ride->side;
    const pd_role *role = pd_world_role(&room->world, entity);
    return pd_role_predicted_by(role, ride->command->player) &&
           pred_room_shows(room, ride->command->player, entity, role->owner);
}

static pred_vec3 lift_as_seen(pd_ride *ride, pred_entity base)
{
    pred_room *room = ride->side;
    if (!shooter_predicts(ride, base))
        return pd_ride_shift(ride, &room->schema, base);
    /* A predicted base is drawn ahead, but stays on any interpolated one that carries it. */
    pred_entity carrier = base;
    for (uint32_t depth = 0; depth < PD_DEEPEST_RIDER && shooter_predicts(ride, carrier); depth++)
        carrier = pd_world_base(&room->world, carrier);
    pred_vec3 lift = pd_vec3_sub(travel_since_seen(ride, base), travel_since_seen(ride, carrier));
    return pd_vec3_add(lift, pd_ride_shift(ride, &room->schema, carrier));
}

static bool saw_relayed(pred_room *room, const pred_command *command, pred_entity entity,
                        uint32_t trait)
{
    const pd_role *role = pd_world_role(&room->world, entity);
    return command->seen.relayed && room->config.flags & PRED_ROOM_RELAY_INPUT &&
           room->schema.predicted & pd_bit(trait) && role && role->owner &&
           pd_role_predicted_by(role, role->owner);
}

static bool blend_as_predicted(pred_room *room, const pred_command *command, pred_entity entity,
                               uint32_t trait, void *value)
{
    double at = pd_command_drew_at(command);
    const pred_moment ticks = {.from = (pred_tick)at, .to = (pred_tick)ceil(at)};
    bool cut = is_cut(room, entity, trait, ticks.from, ticks.to);
    return pd_world_blend(past_world(room, ticks.from), past_world(room, ticks.to), entity, trait,
                          cut ? 1 : (float)(at - floor(at)), cut, value);
}

pred_result pd_room_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                           uint32_t trait, void *value)
{
    pred_room *room = step->context;
    const pred_moment *seen = &command->seen;
    if (seen->from + room->past_count < room->tick)
        return PRED_ERROR_NOT_FOUND;
    /* What the player saw under this id may have been another entity. */
    pred_tick replaced = newest_mark(room, entity, PRED_MARK_REPLACED, seen->from, room->tick);
    if (replaced > (seen->fraction < 1 ? seen->from : seen->to))
        return PRED_ERROR_NOT_FOUND;
    if (saw_relayed(room, command, entity, trait) &&
        blend_as_predicted(room, command, entity, trait, value))
        return PRED_OK;
    if (!pd_world_blend(past_world(room, seen->from), past_world(room, seen->to), entity, trait,
                        seen->fraction, is_cut(room, entity, trait, seen->from, seen->to), value))
        return PRED_ERROR_NOT_FOUND;
    const pred_field *position = room->schema.traits[trait].position;
    if (position && room->schema.riding) {
        pd_ride ride = {room,
                        command,
                        pd_moment_tick(seen),
                        earlier_sent,
                        seen->fraction < 1 ? seen->from : seen->to,
                        .lift = lift_as_seen};
        pd_field_move(position, value, pd_ride_shift(&ride, &room->schema, entity));
    }
    return PRED_OK;
}
