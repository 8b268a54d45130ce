/* What one player holds of the room's entities, and so what each send must tell it.
 *
 * For each slot the room keeps the set of recent sends whose value the player is sure to have. A
 * receipt for a part adds that send to every slot that the part named; on an ordered stream,
 * sending it does. A slot that has not changed since one of those sends needs no entry. Any other
 * is queued by priority, and coded against the two newest sends in its set, or afresh if there is
 * none. So nothing is ever resent as such: a lost entry is made good by the next send's. What a
 * send has no room for is where the next one starts. */
#ifndef PD_WIRE_ROOM_VIEWER_H
#define PD_WIRE_ROOM_VIEWER_H

#include "wire/actions.h"
#include "wire/report.h"
#include "wire/room/snapshots.h"

/* The order in which entities are sent. */
typedef enum pd_priority {
    PD_PRIORITY_OWNED,
    PD_PRIORITY_PREDICTABLE,
    PD_PRIORITY_DRAWN,
    PD_PRIORITIES
} pd_priority;

/* What a player holds of one slot. */
typedef struct pd_slot_acks {
    uint32_t sends; /* Those whose value it is sure to have. */
    uint8_t sight;  /* A pd_sight. */
    uint8_t age;    /* Sends since this sight began, up to PD_DATAGRAM_DEPTH. */
} pd_slot_acks;

/* Which slots each part of one send named, kept until receipts come. */
typedef struct pd_sent_state {
    pred_tick tick;
    uint64_t unconfirmed; /* A bit for each part. */
    uint16_t *slots;
    uint16_t ends[PRED_MAX_PARTS]; /* Of each part, in `slots`. */
} pd_sent_state;

typedef struct pd_viewer {
    pd_slot_acks *slot_acks;
    pd_sent_state *sent_states; /* By send, or only the last on an ordered stream. */
    uint32_t sent_state_count;
    uint32_t resume_slots[PD_PRIORITIES]; /* The slot that each priority goes on from. */
    bool overflowed; /* The last send took several parts, or left something out. */
} pd_viewer;

/* The send that is being written for one player. All players use the same, in turn. */
typedef struct pd_outgoing {
    uint16_t *queues[PD_PRIORITIES]; /* The slots to send, rising. */
    uint32_t queued[PD_PRIORITIES];
    uint8_t *data;
    uint32_t starts[PRED_MAX_PARTS + 1]; /* Of each part in `data`. */
    uint32_t part_count;
    uint32_t most_bytes; /* Of entries, in one send. */
    uint32_t capacity;
} pd_outgoing;

/* What a send holds besides entries, and how large it may be. */
typedef struct pd_send_plan {
    pd_part_header header;
    pd_audience audience;
    const pred_report *report;
    uint32_t budget_bytes; /* 0 is none. */
    uint32_t most_parts;
} pd_send_plan;

void pd_viewer_lay_out(pd_viewer *viewer, const pd_format *format, bool ordered, pd_arena *arena);

void pd_outgoing_lay_out(pd_outgoing *outgoing, const pd_format *format, uint32_t message_size,
                         pd_arena *arena);

/* For a new player, who holds no entity. */
void pd_viewer_start(pd_viewer *viewer, const pd_format *format);

/* For a player who may hold anything: every slot is stated again. */
void pd_viewer_forget(pd_viewer *viewer, const pd_snapshots *snapshots);

/* Queues what the player lacks. Call it after every capture, whether or not anything is sent. */
void pd_viewer_queue(pd_viewer *viewer, const pd_snapshots *snapshots, pd_outgoing *outgoing,
                     pred_room *room, pred_player player, const pred_room_config *config);

/* Writes the queued entries into `outgoing` as parts. */
void pd_viewer_write(pd_viewer *viewer, pd_snapshots *snapshots, pd_outgoing *outgoing,
                     const pd_channel *channel, const pd_send_plan *plan);

/* Notes that the player took these parts. */
void pd_viewer_confirm(pd_viewer *viewer, const pd_snapshots *snapshots, pd_receipt receipt);

#endif
