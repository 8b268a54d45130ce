/* Reading entities as a player saw them. */
#include "base/maths.h"
#include "room/room.h"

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
    double at = (double)seen->from + seen->fraction * pd_tick_gap(seen->to, seen->from);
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

pred_result pd_room_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                           uint32_t trait, void *value)
{
    pred_room *room = step->context;
    const pred_moment *seen = &command->seen;
    if (seen->from + room->past_count < room->tick)
        return PRED_ERROR_NOT_FOUND;
    return pd_world_blend(&room->past[seen->from % room->past_count],
                          &room->past[seen->to % room->past_count], entity, trait, seen->fraction,
                          teleported_between(room, entity, seen), value)
               ? PRED_OK
               : PRED_ERROR_NOT_FOUND;
}
