#include "client/ledger/events.h"

#include "base/assert.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    /* An update ends a session and begins one at most a few times. */
    SESSION_EVENTS = 16,
    /* Those of an old session and of a new one, and as many again for commands made meanwhile. */
    VERDICT_EVENTS = 4 * PRED_MAX_PENDING_COMMANDS,
    /* For each of `max_effects`: an end with an old session, then a start and an end for one of the
     * client's own, and for one of the room's. */
    EVENTS_PER_EFFECT = 5,
    /* For each entity: it is gone, and another appears in its place. */
    EVENTS_PER_ENTITY = 2
};

/* An item is its event's number and kind, and then the members that its lane keeps. */
enum { KIND_AT = sizeof(uint32_t), MEMBERS_AT = KIND_AT + sizeof(uint8_t) };

/* The kind of an item that is two events: its entity vanishes, and is forgotten. */
enum { GONE = UINT8_MAX };

/* For the members from one offset up to another. */
static pd_event_lane make_lane(pd_arena *arena, uint32_t capacity, size_t from, size_t end)
{
    return (pd_event_lane){pd_arena_take(arena, capacity, MEMBERS_AT + end - from),
                           .capacity = capacity, (uint32_t)from, (uint32_t)(end - from)};
}

pd_events pd_events_make(pd_arena *arena, const pred_client_config *config, uint32_t known)
{
    pd_events events = {.mask = config->event_mask};
    pd_event_lane *lanes = events.lanes;
    uint32_t verdicts = config->game->command_type_count ? VERDICT_EVENTS : 0;
    size_t first = offsetof(pred_event, tick);
    lanes[PD_LANE_SHARED] = make_lane(arena, config->max_events, first, sizeof(pred_event));
    lanes[PD_LANE_SESSIONS] = make_lane(arena, SESSION_EVENTS, first, sizeof(pred_event));
    lanes[PD_LANE_VERDICTS] = make_lane(arena, verdicts, first, offsetof(pred_event, effect));
    lanes[PD_LANE_EFFECTS] = make_lane(arena, EVENTS_PER_EFFECT * config->max_effects, first,
                                       offsetof(pred_event, correction));
    lanes[PD_LANE_ENTITIES] = make_lane(arena, EVENTS_PER_ENTITY * known,
                                        offsetof(pred_event, entity), offsetof(pred_event, detail));
    return events;
}

static pd_lane_kind lane_for(pred_event_kind kind)
{
    switch (kind) {
    case PRED_EVENT_JOINED:
    case PRED_EVENT_LEFT:
        return PD_LANE_SESSIONS;
    case PRED_EVENT_VERDICT:
        return PD_LANE_VERDICTS;
    case PRED_EVENT_EFFECT_STARTED:
    case PRED_EVENT_EFFECT_CONFIRMED:
    case PRED_EVENT_EFFECT_CANCELLED:
    case PRED_EVENT_EFFECT_UNVERIFIED:
        return PD_LANE_EFFECTS;
    case PRED_EVENT_APPEARED:
    case PRED_EVENT_VANISHED:
    case PRED_EVENT_FORGOTTEN:
        return PD_LANE_ENTITIES;
    default:
        return PD_LANE_SHARED;
    }
}

static uint8_t *lane_item(const pd_event_lane *lane, uint32_t index)
{
    return lane->items +
           (size_t)((lane->first + index) % lane->capacity) * (MEMBERS_AT + lane->size);
}

/* How many items were made since one, counting itself. */
static uint32_t item_age(const pd_events *events, const uint8_t *item)
{
    uint32_t number;
    memcpy(&number, item, sizeof number);
    return events->number - number;
}

static void drop_oldest_event(pd_events *events, pd_event_lane *lane)
{
    lane->first = (lane->first + 1) % lane->capacity;
    lane->count--;
    events->unread--;
}

/* Makes one item of an event and the one just before it, if they are an entity's last two. */
static bool join_to_last(pd_events *events, const pred_event *event)
{
    const pd_event_lane *lane = &events->lanes[PD_LANE_ENTITIES];
    if (event->kind != PRED_EVENT_FORGOTTEN || !lane->count)
        return false;
    uint8_t *last = lane_item(lane, lane->count - 1);
    if (last[KIND_AT] != PRED_EVENT_VANISHED || item_age(events, last) != 1 ||
        memcmp(last + MEMBERS_AT, (const uint8_t *)event + lane->offset, lane->size) != 0)
        return false;
    last[KIND_AT] = GONE;
    return true;
}

static void push_event(pd_events *events, const pred_event *event)
{
    if (!(events->mask >> event->kind & 1) || join_to_last(events, event))
        return;
    pd_event_lane *lane = &events->lanes[lane_for(event->kind)];
    if (lane->count == lane->capacity)
        lane = &events->lanes[PD_LANE_SHARED];
    if (lane->count == lane->capacity) {
        drop_oldest_event(events, lane);
        events->dropped++;
    }
    uint8_t *item = memcpy(lane_item(lane, lane->count++), &events->number, sizeof events->number);
    item[KIND_AT] = (uint8_t)event->kind;
    memcpy(item + MEMBERS_AT, (const uint8_t *)event + lane->offset, lane->size);
    events->number++;
    events->unread++;
}

void pd_events_raise(pd_events *events, pred_event *event)
{
    event->size = sizeof *event;
    push_event(events, event);
    if (events->listen)
        events->listen(event, events->listener);
}

void pd_events_warn(pd_events *events, pred_tick tick, pred_warning warning, const char *format,
                    ...)
{
    pred_event event = {.kind = PRED_EVENT_WARNING, .tick = tick, .detail = warning};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(event.text, sizeof event.text, format, arguments);
    va_end(arguments);
    pd_text_copy(event.text, sizeof event.text, event.text, SIZE_MAX);
    pd_events_raise(events, &event);
}

void pd_events_announce(pd_events *events, pred_event_kind kind, pred_entity entity, void *pointer)
{
    push_event(events, &(pred_event){.kind = kind, .entity = entity, .pointer = pointer});
}

static uint32_t lane_age(const pd_events *events, const pd_event_lane *lane)
{
    return item_age(events, lane_item(lane, 0));
}

bool pd_events_pop(pd_events *events, pred_event *event)
{
    if (!events->unread)
        return false;
    pd_event_lane *oldest = events->lanes;
    for (pd_event_lane *lane = oldest + 1; lane < events->lanes + PD_LANE_KINDS; lane++)
        if (lane->count && (!oldest->count || lane_age(events, lane) > lane_age(events, oldest)))
            oldest = lane;
    PD_ASSERT(oldest->count > 0);
    uint8_t *item = lane_item(oldest, 0);
    bool gone = item[KIND_AT] == GONE;
    pred_event whole = {.kind = gone ? PRED_EVENT_VANISHED : item[KIND_AT]};
    memcpy((uint8_t *)&whole + oldest->offset, item + MEMBERS_AT, oldest->size);
    pd_sized_give(event, event->size, &whole, sizeof whole);
    if (gone)
        item[KIND_AT] = PRED_EVENT_FORGOTTEN;
    else
        drop_oldest_event(events, oldest);
    return true;
}
