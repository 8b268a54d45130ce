/* Reading entities as a player saw them. */
#include "base/maths.h"
#include "room/room.h"
#include "world/ride.h"

/* What an honest view may lag beyond the stated interpolation delay: a slow frame, a slewing
 * timeline, and the wait for the client's next tick. */
#define VIEW_ALLOWANCE_S 0.2F

bool pd_room_could_see(const pred_room *room, const pred_command *command, pred_tick state_tick)
{
    const pd_schema *schema = &room->schema;
    if (!(schema->game.command_types[command->type].flags & PRED_COMMAND_REWINDS))
        return true;
    const pred_moment *seen = &command->seen;
    if (seen->from > seen->to || seen->to > room->tick || seen->from < room->config.start_tick ||
        !(seen->fraction >= 0))
        return false;
    double at = pd_moment_tick(seen);
    pred_tick runs = PD_MAX(command->tick, room->tick + 1);
    /* A command that is sent again travels with a newer acknowledgement than it was made with. */
    pred_tick lag = pd_schema_ticks(schema, room->config.max_interpolation_s + VIEW_ALLOWANCE_S) +
                    (runs - command->tick);
    return at <= (double)command->tick && at + (double)lag >= (double)state_tick &&
           at <= (double)(seen->to + pd_schema_ticks(schema, VIEW_ALLOWANCE_S)) &&
           seen->from + pd_schema_ticks(schema, room->config.max_rewind_s) >= runs;
}

static bool teleported_between(const pred_room *room, pred_entity entity, const pred_moment *seen)
{
    for (uint64_t i = pd_notices_after(&room->marks, seen->from); i < room->marks.count; i++) {
        const pred_mark *mark = pd_notices_item(&room->marks, i);
        if (mark->entity == entity && mark->kind == PRED_MARK_TELEPORT && mark->tick <= seen->to)
            return true;
    }
    return false;
}

static pd_world *past_world(const pred_room *room, pred_tick tick)
{
    return &room->past[tick % room->past_count];
}

/* Only the ticks that were sent, since those are all that the player knew of. */
static pd_world *earlier_sent(pd_ride *ride, double *time)
{
    const pred_room *room = ride->side;
    while (ride->cursor > room->config.start_tick &&
           ride->cursor + room->past_count >= room->tick) {
        pred_tick tick = ride->cursor--;
        if (pd_room_sends(room, tick)) {
            *time = (double)tick;
            return past_world(room, tick);
        }
    }
    return NULL;
}

static pred_vec3 lift_as_seen(const pd_ride *ride, pred_entity base)
{
    pred_room *room = ride->side;
    const pred_moment *seen = &ride->command->seen;
    double drew_at = pd_command_drew_at(ride->command);
    pred_vec3 then;
    pred_vec3 drawn;
    const pd_role *role = pd_world_role(&room->world, base);
    pred_player player = ride->command->player;
    bool lifted = pd_role_predicted_by(role, player) &&
                  pred_room_shows(room, player, base, role->owner) &&
                  pd_ride_place(past_world(room, seen->from), past_world(room, seen->to), base,
                                seen->fraction, &then) &&
                  pd_ride_place(past_world(room, (pred_tick)drew_at),
                                past_world(room, (pred_tick)ceil(drew_at)), base,
                                (float)(drew_at - floor(drew_at)), &drawn);
    return lifted ? pd_vec3_sub(drawn, then) : (pred_vec3){0, 0, 0};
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
    bool cut = teleported_between(room, entity, &ticks);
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
    if (saw_relayed(room, command, entity, trait) &&
        blend_as_predicted(room, command, entity, trait, value))
        return PRED_OK;
    if (!pd_world_blend(past_world(room, seen->from), past_world(room, seen->to), entity, trait,
                        seen->fraction, teleported_between(room, entity, seen), value))
        return PRED_ERROR_NOT_FOUND;
    const pred_field *position = room->schema.traits[trait].position;
    if (position && room->schema.riding) {
        pd_ride ride = {room,
                        command,
                        pd_moment_tick(seen),
                        earlier_sent,
                        seen->fraction < 1 ? seen->from : seen->to,
                        lift_as_seen};
        pd_field_move(position, value, pd_ride_shift(&ride, &room->schema, entity));
    }
    return PRED_OK;
}
