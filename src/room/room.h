/* The parts of a room. */
#ifndef PD_ROOM_ROOM_H
#define PD_ROOM_ROOM_H

#include "base/tick.h"
#include "room/audience.h"
#include "room/link.h"
#include "room/notices.h"
#include "room/past.h"
#include "room/seat.h"
#include "world/step.h"

#include <pred/room.h>

/* What kind of callback the room is inside. */
typedef enum pd_room_call { PD_ROOM_IDLE, PD_ROOM_IN_DOOR_HOOK, PD_ROOM_IN_CALLBACK } pd_room_call;

/* The roster as pred_role structs, rebuilt when it has changed. */
typedef struct pd_role_list {
    pred_role *roles;
    pd_stamps roster; /* That they are of. */
} pd_role_list;

typedef enum pd_relay_choice {
    PD_RELAY_OWNS_NOTHING,
    PD_RELAY_IN_SIGHT,
    PD_RELAY_HIDDEN
} pd_relay_choice;

/* Where reports and states are put together. */
typedef struct pd_outbox {
    pred_verdict verdicts[PD_SEAT_LOG];
    pred_late_press late_presses[PD_SEAT_LOG];
    pred_column columns[PRED_MAX_TRAITS];
    pred_mark *marks;
    pred_effect *effects;
    pred_input *relays;
    uint8_t *relay_data;
    pd_relay_choice *relay_choices; /* By seat. */
    pred_role *roles;
    pd_world view;
} pd_outbox;

struct pred_room {
    pd_arena arena;
    pred_room_config config;
    pd_schema schema;
    pd_store store;
    pd_world world;
    pred_step step;
    pd_map pointers;
    pred_entity *leavers; /* Despawned in this tick; their pointers last until it ends. */
    uint32_t leaver_count;
    pd_role_list *role_list;

    pd_seat *seats; /* Player n has seat n - 1. */
    pd_sight sight;
    pd_audiences audiences;
    pd_notices marks, effects;
    pd_room_past past;
    pd_turn_finder *find_turn; /* Null unless the link leaves entities out. */
    pd_outbox outbox;

    pred_tick tick;
    double phase; /* Ticks of time that have passed since `tick` was due. */
    pd_stopwatch stopwatch;
    double stalled_s;  /* In all, for how long the host has left it standing. */
    bool state_due;    /* Since the last advance, */
    bool state_unsent; /* and since the last flush. */
    bool in_link;
    pd_room_call call;
    pred_room_stats stats;
    pred_error error;
    uint8_t level[PRED_MAX_LEVEL_SIZE];
};

/* Whether a call may change the room now. `deepest` is the kind of callback that it is allowed in.
 */
pred_result pd_room_enter(pred_room *room, pd_room_call deepest);

/* For PD_VALIDATE. */
void pd_room_validate(const pred_room *room);

/* Whether a tick's state is sent. */
static inline bool pd_room_sends(const pred_room *room, pred_tick tick)
{
    return pd_tick_is_sent(tick, room->config.send_rate_hz, room->schema.game.tick_rate_hz);
}

/* Null if there is no such player. */
pd_seat *pd_room_seat(const pred_room *room, pred_player player);

pd_outbox pd_outbox_make(pd_arena *arena, pred_room *room);

/* How many ticks a room keeps for its commands to look back on; 0 if none does. */
uint32_t pd_room_past_ticks(const pred_room *room);

/* Whether a command may claim to have seen that moment. `state_tick` came with it; the seat has
 * what was acknowledged before. */
bool pd_room_could_see(const pred_room *room, const pd_seat *seat, const pred_command *command,
                       pred_tick state_tick);

pred_result pd_room_rewind(pred_step *step, const pred_command *command, pred_entity entity,
                           uint32_t trait, void *value);

#endif
