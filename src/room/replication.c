/* What each player is told: its report and its view of the state. */
#include "base/error.h"
#include "base/maths.h"
#include "room/room.h"
#include "world/input.h"

#include <string.h>

/* Relayed ticks of each player: the newest stepped, and those that came early. */
enum { RELAYED_TICKS = 8 };

pd_outbox pd_outbox_make(pd_arena *arena, pred_room *room)
{
    const pd_schema *schema = &room->schema;
    const pred_room_config *config = &room->config;
    size_t relays = config->flags & PRED_ROOM_RELAY_INPUT ? config->max_players * RELAYED_TICKS : 0;
    pd_outbox outbox = {.marks = PD_TAKE(arena, config->max_notices, pred_mark)};
    outbox.effects = PD_TAKE(arena, config->max_notices, pred_effect);
    outbox.relays = PD_TAKE(arena, relays, pred_input);
    outbox.relay_data = pd_arena_take(arena, relays, pd_stride(schema->game.input.size));
    outbox.relayed = PD_TAKE(arena, config->max_players, bool);
    outbox.roles = PD_TAKE(arena, schema->game.max_entities, pred_role);
    outbox.view =
        pd_world_make(arena, &room->store, schema->all & ~schema->local, schema->game.max_entities);
    return outbox;
}

bool pred_room_shows(pred_room *room, pred_player player, pred_entity entity, pred_player owner)
{
    if (!room || owner == player || !room->config.hooks.relevant)
        return room != NULL;
    pd_room_call call = room->call;
    room->call = PD_ROOM_IN_CALLBACK;
    bool relevant = room->config.hooks.relevant(room, player, entity, room->config.user);
    room->call = call;
    return relevant;
}

static void choose_audience(pred_room *room, pd_notices *notices, uint64_t number,
                            pred_entity entity, const pd_role *role, bool owner_only)
{
    pred_player owner = role ? role->owner : 0;
    for (pred_player player = 1; player <= room->config.max_players; player++)
        if (pd_room_seat(room, player) &&
            (owner_only ? player == owner
                        : !entity || pred_room_shows(room, player, entity, owner)))
            pd_notices_admit(notices, number, player);
}

/* The audience is chosen now, since the entity may be gone before the next report. */
static void post_notice(pred_room *room, pd_notices *notices, const void *item, pred_entity entity,
                        bool owner_only)
{
    const pd_role *role = pd_world_role(&room->world, entity);
    if (entity && !role) {
        /* The relevance hook cannot judge an entity that is not in the world. */
        role = pd_table_get(&room->step.edits.spawned, entity);
        role = role ? role : pd_table_get(&room->step.edits.despawned, entity);
        owner_only |= room->config.hooks.relevant != NULL;
    }
    pd_notices_post(notices, item);
    choose_audience(room, notices, notices->count - 1, entity, role, owner_only);
}

void pd_room_publish_spawn_effects(pred_room *room)
{
    pd_notices *effects = &room->effects;
    for (uint64_t i = pd_notices_after(effects, room->tick - 1); i < effects->count; i++) {
        pred_entity entity = ((const pred_effect *)pd_notices_item(effects, i))->entity;
        const pd_role *role = pd_world_role(&room->world, entity);
        if (role && pd_table_has(&room->step.edits.spawned, entity))
            choose_audience(room, effects, i, entity, role, false);
    }
}

void pd_room_post_mark(pred_room *room, const pred_mark *mark)
{
    post_notice(room, &room->marks, mark, mark->entity,
                (room->schema.owner_only & pd_bit(mark->trait)) != 0);
}

void pd_room_post_effect(pred_room *room, const pred_effect *effect)
{
    post_notice(room, &room->effects, effect, effect->entity, false);
}

/* Copies the entries of a seat's log that reports after `since` must hold. */
static uint32_t collect_log(void *to, const void *log, size_t size, const pred_tick *told,
                            uint64_t count, pred_tick since)
{
    uint32_t wanted = 0;
    while (wanted < PD_MIN(count, PD_SEAT_LOG) && told[(count - wanted - 1) % PD_SEAT_LOG] > since)
        wanted++;
    for (uint32_t i = 0; i < wanted; i++)
        memcpy((uint8_t *)to + i * size,
               (const uint8_t *)log + (size_t)((count - wanted + i) % PD_SEAT_LOG) * size, size);
    return wanted;
}

/* The input of the other players whose entities this one may see. */
static uint32_t collect_relays(pred_room *room, pred_player player)
{
    pd_outbox *outbox = &room->outbox;
    const pd_table *roster = &room->world.roster;
    size_t stride = pd_stride(room->schema.game.input.size);
    uint32_t count = 0;
    memset(outbox->relayed, 0, room->config.max_players * sizeof *outbox->relayed);
    for (uint32_t row = 0; row < roster->count; row++) {
        pred_player owner = ((const pd_role *)pd_table_row(roster, row))->owner;
        const pd_seat *seat = owner == player ? NULL : pd_room_seat(room, owner);
        if (!seat || outbox->relayed[owner - 1] ||
            !pred_room_shows(room, player, roster->ids[row], owner))
            continue;
        outbox->relayed[owner - 1] = true;
        for (pred_tick tick = room->tick; tick < room->tick + RELAYED_TICKS; tick++) {
            uint8_t *data = outbox->relay_data + count * stride;
            if (pd_seat_relay(seat, tick, room->tick, data))
                outbox->relays[count++] = (pred_input){tick, data, owner, room->schema.tick_s};
        }
    }
    return count;
}

static pred_result enter_outbox(pred_room *room, pred_player player, const void *message)
{
    pred_result result = pd_room_enter(room, PD_ROOM_IDLE);
    if (result != PRED_OK)
        return result;
    if (!message)
        return pd_fail(&room->error, PRED_ERROR_ARGUMENT, "the message to fill is null");
    if (!pd_room_seat(room, player))
        return pd_fail(&room->error, PRED_ERROR_NOT_FOUND, "there is no player %u", player);
    return PRED_OK;
}

pred_result pred_room_report(pred_room *room, pred_player player, pred_tick since,
                             pred_report *report)
{
    pred_result result = enter_outbox(room, player, report);
    if (result != PRED_OK)
        return result;
    pd_seat *seat = &room->seats[player - 1];
    pd_outbox *outbox = &room->outbox;
    since = PD_MAX(since, seat->joined_tick);
    *report = (pred_report){
        .tick = room->tick,
        .missed_tick = seat->missed_tick,
        .arrival_tick = seat->arrival_tick,
        .early_ticks = seat->arrival_tick ? (float)seat->early_ticks : 0,
        .verdicts = outbox->verdicts,
        .verdict_count = collect_log(outbox->verdicts, seat->verdicts, sizeof(pred_verdict),
                                     seat->verdict_told, seat->verdict_count, since),
        .late_presses = outbox->late_presses,
        .late_press_count =
            collect_log(outbox->late_presses, seat->late_presses, sizeof(pred_late_press),
                        seat->late_press_told, seat->late_press_count, since),
        .marks = outbox->marks,
        .mark_count = pd_notices_collect(&room->marks, player, since, outbox->marks),
        .effects = outbox->effects,
        .effect_count = pd_notices_collect(&room->effects, player, since, outbox->effects),
        .relays = outbox->relays,
        .relay_count =
            room->config.flags & PRED_ROOM_RELAY_INPUT ? collect_relays(room, player) : 0,
    };
    seat->arrival_tick = 0;
    return PRED_OK;
}

/* The rows of a trait that belong to the entities in view, and that the player may have. */
static const pd_table *view_table(pred_room *room, pred_player player, uint32_t trait)
{
    pd_world *view = &room->outbox.view;
    const pd_table *all = &room->world.tables[trait];
    bool owner_only = (room->schema.owner_only & pd_bit(trait)) != 0;
    if (!owner_only && view->roster.count == room->world.roster.count)
        return all;
    pd_table *shown = &view->tables[trait];
    pd_table_clear(shown);
    for (uint32_t row = 0; row < all->count; row++) {
        const pd_role *role = pd_world_role(view, all->ids[row]);
        if (role && (!owner_only || role->owner == player))
            memcpy(pd_table_put(shown, all->ids[row]), pd_table_row(all, row), all->size);
    }
    return shown;
}

pred_result pred_room_state(pred_room *room, pred_player player, pred_state *state)
{
    pred_result result = enter_outbox(room, player, state);
    if (result != PRED_OK)
        return result;
    pd_outbox *outbox = &room->outbox;
    *state = (pred_state){.tick = room->tick,
                          .input_tick = room->seats[player - 1].stats.input_tick,
                          .roles = outbox->roles,
                          .columns = outbox->columns,
                          .omitted = PRED_OMITTED_GONE};
    uint32_t count = 0;
    const pred_role *roles = pred_room_roles(room, &count);
    pd_table_clear(&outbox->view.roster);
    for (const pred_role *role = roles; role < roles + count; role++) {
        if (pred_room_shows(room, player, role->entity, role->owner)) {
            outbox->roles[state->role_count++] = *role;
            pd_world_set_role(&outbox->view, role);
        }
    }
    PD_EACH_BIT (trait, outbox->view.traits) {
        const pd_table *table = view_table(room, player, trait);
        outbox->columns[state->column_count++] =
            (pred_column){table->ids, table->rows, table->count, trait, table->size};
    }
    return PRED_OK;
}
