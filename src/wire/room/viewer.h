/* What one player holds of the room's entities, and so what each send must tell it. */
#ifndef PD_WIRE_ROOM_VIEWER_H
#define PD_WIRE_ROOM_VIEWER_H

#include "wire/actions.h"
#include "wire/report.h"
#include "wire/room/snapshots.h"

/* The order in which entities are sent. */
typedef enum pd_rank { PD_RANK_OWNED, PD_RANK_PREDICTABLE, PD_RANK_DRAWN, PD_RANKS } pd_rank;

/* What a player holds of one slot. */
typedef struct pd_holding {
    uint32_t sends; /* Those whose value it is sure to have. */
    uint8_t sight;  /* A pd_sight. */
    uint8_t age;    /* Sends since this sight began, up to the depth. */
} pd_holding;

/* The parts of one send. */
typedef struct pd_dispatch {
    pred_tick tick;
    uint64_t unconfirmed;
    uint16_t *slots;
    uint16_t ends[PRED_MAX_PARTS]; /* In `slots`. */
} pd_dispatch;

typedef struct pd_viewer {
    pd_holding *holdings;
    pd_dispatch *dispatches; /* By send, or only the last on an ordered stream. */
    uint32_t dispatch_count;
    uint32_t turns[PD_RANKS]; /* The slot that each rank goes on from. */
    bool crowded;             /* The last send took several parts, or left something out. */
} pd_viewer;

/* One send to one player. All players use the same, in turn. */
typedef struct pd_parcel {
    uint16_t *queues[PD_RANKS]; /* The slots to send, rising. */
    uint32_t queued[PD_RANKS];
    uint8_t *data;
    uint32_t starts[PRED_MAX_PARTS + 1]; /* Of each part in `data`. */
    uint32_t part_count;
    uint32_t most_bytes; /* Of entries, in one send. */
    uint32_t capacity;
} pd_parcel;

/* What a send holds besides entries, and how large it may be. */
typedef struct pd_send_plan {
    pd_part_header header;
    pd_audience audience;
    const pred_report *report;
    uint32_t budget_bytes; /* 0 is none. */
    uint32_t most_parts;
} pd_send_plan;

void pd_viewer_lay_out(pd_viewer *viewer, const pd_format *format, bool ordered, pd_arena *arena);

void pd_parcel_lay_out(pd_parcel *parcel, const pd_format *format, uint32_t message_size,
                       pd_arena *arena);

/* For a new player, who holds no entity. */
void pd_viewer_start(pd_viewer *viewer, const pd_format *format);

/* For a player who may hold anything: every slot is stated again. */
void pd_viewer_forget(pd_viewer *viewer, const pd_snapshots *snapshots);

/* Queues what the player lacks. Call it after every capture, whether or not anything is sent. */
void pd_viewer_survey(pd_viewer *viewer, const pd_snapshots *snapshots, pd_parcel *parcel,
                      pred_room *room, pred_player player, const pred_room_config *config);

/* Writes the queued entries into the parcel as parts. */
void pd_viewer_write(pd_viewer *viewer, pd_snapshots *snapshots, pd_parcel *parcel,
                     const pd_channel *channel, const pd_send_plan *plan);

/* Notes that the player took these parts. */
void pd_viewer_confirm(pd_viewer *viewer, const pd_snapshots *snapshots, pd_receipt receipt);

#endif
