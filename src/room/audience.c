#include "room/audience.h"

#include "room/room.h"

/* A client may still draw an entity, and keep its pointer, this long after a state without it. */
#define LINGERS_S 1.0F

typedef struct entity_audience {
    pred_tick gone_tick; /* 0 while it exists. */
    pred_player owner;   /* As it left. */
    bool judged;         /* It has been asked about. */
    bool streamed;       /* A link notes whom it shows it to, and other answers do not count. */
    uint8_t shown[];     /* The last answer for each player, a bit each. */
} entity_audience;

pd_audiences pd_audiences_make(pd_arena *arena, const pred_room_config *config, uint32_t entities)
{
    bool filters = pd_room_filters(config);
    uint32_t words = filters ? config->max_players / 64 + 1 : 0;
    uint32_t size = (uint32_t)(sizeof(entity_audience) + words * sizeof(uint64_t));
    pd_audiences audiences = {.entities =
                                  pd_map_make(arena, filters ? 2 * entities : entities, size)};
    audiences.departures = PD_TAKE(arena, entities, pd_departure);
    return audiences;
}

/* Null if the entity is neither in the world nor remembered. */
static entity_audience *audience_of(pred_room *room, pred_entity entity)
{
    pd_map *entities = &room->audiences.entities;
    entity_audience *audience = pd_map_get(entities, entity);
    return audience || !pd_table_has(&room->world.roster, entity) ? audience
                                                                  : pd_map_put(entities, entity);
}

static uint64_t in_sight(pred_room *room, pred_player player, const pd_subject *subjects,
                         uint64_t asked, uint64_t was_shown)
{
    const pd_eyes eyes = pd_room_eyes(room, player);
    uint64_t seen = 0;
    PD_EACH_BIT (i, asked) {
        float sight = room->config.sight_m * (was_shown >> i & 1 ? PD_SIGHT_HOLDS : 1);
        seen |= (uint64_t)(pd_eyes_distance2(eyes, subjects[i].position) <= sight * sight) << i;
    }
    return seen;
}

uint64_t pd_room_shows_some(pred_room *room, pred_player player, const pd_subject *subjects,
                            uint64_t asked, uint64_t was_shown)
{
    const pred_room_config *config = &room->config;
    if (config->sight_m > 0)
        asked = in_sight(room, player, subjects, asked, was_shown);
    if (!config->hooks.relevant)
        return asked;
    uint64_t shown = 0;
    pd_room_call call = room->call;
    room->call = PD_ROOM_IN_CALLBACK;
    PD_EACH_BIT (i, asked)
        shown |= (uint64_t)config->hooks.relevant(room, player, subjects[i].entity, config->user)
                 << i;
    room->call = call;
    return shown;
}

void pd_room_note_shown(pred_room *room, pred_player player, pred_entity entity, bool shown)
{
    entity_audience *audience = audience_of(room, entity);
    PD_ASSERT(audience);
    audience->judged = audience->streamed = true;
    pd_bitset_put(audience->shown, player, shown);
}

bool pred_room_shows(pred_room *room, pred_player player, pred_entity entity, pred_player owner)
{
    if (!room || owner == player || !pd_room_filters(&room->config))
        return room != NULL;
    if (!entity || player > room->config.max_players)
        return false;
    const pd_body body =
        room->config.sight_m > 0 ? pd_world_body(&room->world, entity) : (pd_body){0};
    const pd_subject subject = {entity, body.shape ? body.position : pd_nowhere()};
    entity_audience *audience = audience_of(room, entity);
    bool was_shown = audience && pd_bitset_has(audience->shown, player);
    bool shown = pd_room_shows_some(room, player, &subject, 1, was_shown) != 0;
    if (audience && !audience->streamed) {
        audience->judged = true;
        pd_bitset_put(audience->shown, player, shown);
    }
    return shown;
}

void pd_room_forget_shown(pred_room *room, pred_player player)
{
    const pd_map *entities = &room->audiences.entities;
    for (uint32_t slot = 0; pd_room_filters(&room->config) && slot < entities->issued; slot++)
        pd_bitset_put(((entity_audience *)pd_map_row(entities, slot))->shown, player, false);
    pd_notices_bar(&room->marks, player, room->tick);
    pd_notices_bar(&room->effects, player, room->tick);
}

void pd_room_forget_owner(pred_room *room, pred_player player)
{
    const pd_map *entities = &room->audiences.entities;
    for (uint32_t slot = 0; slot < entities->issued; slot++) {
        entity_audience *audience = pd_map_row(entities, slot);
        if (audience->owner == player)
            audience->owner = 0;
    }
    pd_sight_forget(&room->sight, player);
}

/* Makes room for one more departure. */
static pd_departure *next_departure(pd_audiences *audiences, uint32_t capacity)
{
    pd_departure *oldest = &audiences->departures[audiences->departure_count++ % capacity];
    const entity_audience *audience = pd_map_get(&audiences->entities, oldest->entity);
    if (audience && audience->gone_tick == oldest->tick) {
        pd_map_drop(&audiences->entities, oldest->entity);
        if (!(oldest->entity & PD_SPAWNED))
            audiences->forgotten_tick = oldest->tick;
    }
    return oldest;
}

void pd_room_note_despawn(pred_room *room, pred_entity entity, pred_tick tick)
{
    pd_audiences *audiences = &room->audiences;
    pred_player owner = pd_world_role(&room->world, entity)->owner;
    *next_departure(audiences, room->schema.game.max_entities) = (pd_departure){entity, tick};
    entity_audience *audience = pd_map_put(&audiences->entities, entity);
    PD_ASSERT(audience);
    /* One that came and went between two sends is judged now. Not so if the host despawns it, who
     * may have freed what the hook reads. */
    if (pd_room_filters(&room->config) && !audience->judged && room->call == PD_ROOM_IN_CALLBACK)
        for (pred_player player = 1; player <= room->config.max_players; player++)
            if (pd_room_seat(room, player))
                pred_room_shows(room, player, entity, owner);
    audience->gone_tick = tick;
    audience->owner = owner;
}

/* Whether some client may still know an entity that left on that tick. */
static bool may_linger(const pred_room *room, pred_tick gone_tick)
{
    pred_tick clear_tick = gone_tick + pd_schema_ticks(&room->schema, LINGERS_S);
    for (pred_player player = 1; gone_tick && player <= room->config.max_players; player++) {
        const pd_seat *seat = pd_room_seat(room, player);
        if (seat && seat->reported && seat->joined_tick < gone_tick &&
            seat->state_tick < clear_tick)
            return true;
    }
    return false;
}

void pd_room_note_spawn(pred_room *room, pred_entity entity, pred_tick tick)
{
    pd_audiences *audiences = &room->audiences;
    const entity_audience *former = pd_map_get(&audiences->entities, entity);
    /* An id that is not remembered may be one that was forgotten. A needless mark does no harm. */
    pred_tick gone_tick = entity & PD_SPAWNED ? 0 : audiences->forgotten_tick;
    if (former)
        gone_tick = former->gone_tick;
    pd_map_drop(&audiences->entities, entity);
    if (may_linger(room, gone_tick))
        pd_notices_post(&room->marks, &(pred_mark){tick, entity, 0, PRED_MARK_REPLACED});
}

/* Whether a player hears a notice about an entity, which may be new, in the world or gone. */
static bool hears_of(pred_room *room, pred_player player, pred_entity entity, bool owner_only)
{
    const pd_role *role = pd_world_role(&room->world, entity);
    if (role)
        return owner_only ? role->owner == player
                          : pred_room_shows(room, player, entity, role->owner);
    const entity_audience *gone = pd_map_get(&room->audiences.entities, entity);
    role = pd_map_get(&room->step.edits.spawned, entity);
    if (gone ? gone->owner == player : role && role->owner == player)
        return true;
    if (owner_only)
        return false;
    return !entity || !pd_room_filters(&room->config) ||
           (gone && pd_bitset_has(gone->shown, player));
}

static void choose_audience(pred_room *room, pd_notices *notices, uint64_t number,
                            pred_entity entity, bool owner_only)
{
    for (pred_player player = 1; player <= room->config.max_players; player++)
        if (pd_room_seat(room, player) && hears_of(room, player, entity, owner_only))
            pd_notices_admit(notices, number, player);
}

/* Audiences are chosen at once, since much may change before the next report. */
void pd_room_post_mark(pred_room *room, const pred_mark *mark)
{
    bool owner_only = (room->schema.owner_only & pd_bit(mark->trait)) != 0;
    choose_audience(room, &room->marks, pd_notices_post(&room->marks, mark), mark->entity,
                    owner_only);
}

void pd_room_post_effect(pred_room *room, const pred_effect *effect)
{
    choose_audience(room, &room->effects, pd_notices_post(&room->effects, effect), effect->entity,
                    false);
}

void pd_room_publish_newcomers(pred_room *room)
{
    pd_notices *effects = &room->effects;
    for (uint64_t i = pd_notices_after(effects, room->tick - 1); i < effects->count; i++) {
        const pred_effect *effect = pd_notices_item(effects, i);
        if (pd_map_get(&room->step.edits.spawned, effect->entity))
            choose_audience(room, effects, i, effect->entity, false);
    }
    pd_notices *marks = &room->marks;
    for (uint64_t i = pd_notices_after(marks, room->tick - 1); i < marks->count; i++) {
        const pred_mark *mark = pd_notices_item(marks, i);
        if (mark->kind == PRED_MARK_REPLACED)
            choose_audience(room, marks, i, mark->entity, false);
    }
}
