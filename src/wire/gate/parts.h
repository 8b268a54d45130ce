/* A gate stands between transports and rooms. A room that is given a transport has one of its own.
 *
 * A *peer* is a connection. It is a *stranger* until it is let in, and from then on carries a
 * *guest*: a player as the gate knows it, with its key and its mail. A guest outlasts its
 * connection while its seat is held, and its seat when it is moved.
 *
 * Each file calls only those after it: listen, gate, peers, door, seating, messages, guests. Any
 * hook of the host's may end any guest or room, so after one nothing is taken for granted. */
#ifndef PD_WIRE_GATE_PARTS_H
#define PD_WIRE_GATE_PARTS_H

#include "base/error.h"
#include "base/tick.h"
#include "wire/mail/mail.h"
#include "wire/room/listener.h"

enum {
    PD_MOST_TRANSPORTS = 16,
    PD_TICKET_PEER_BITS = 32 /* A ticket's lowest, which number its peer. The rest count tickets. */
};

typedef struct pd_guest pd_guest;

typedef enum pd_peer_stage {
    PD_STAGE_CLOSED,
    PD_STAGE_STRANGER, /* It has yet to say hello. */
    PD_STAGE_ASKING,   /* It waits for the host's answer, or for the flush that turns it away. */
    PD_STAGE_GUEST
} pd_peer_stage;

typedef struct pd_wire_peer {
    pd_peer_stage stage;
    double allowance; /* Wire messages that it may still send: a token bucket. */
    pd_guest *guest;
    pd_channel channel;
    pred_ticket ticket;            /* 0 unless the host may still answer. */
    pd_pieces pieces;              /* Of its hello. While it asks, they hold its token. */
    double first_piece_s, hello_s; /* When they came. */
    double told_s;                 /* When it was last told to wait. */
    bool told;
    pd_hello hello;
    pd_farewell farewell; /* What it is to be told, if that has a size. */
} pd_wire_peer;

typedef struct pd_gated_room {
    pd_listener listener;
    pd_arena arena;
    pred_gate *gate;
    struct pd_gated_room *next; /* The next younger. */
    pd_guest **guests;          /* By player, from 1. Null for one that the host seated itself. */
    pred_traffic traffic;       /* Since it was last added to the stats. */
    /* During a join hook: whom it is for, and what pred_room_kick has said. */
    pred_player entering;
    bool entry_refused;
    pd_bye refusal;
} pd_gated_room;

/* Since when a guest's full queue has kept messages to all from the others. */
typedef struct pd_backlog {
    double since_s;
    uint32_t cleared_at; /* The place in its mail that ends this. */
    bool blocks, overdue;
} pd_backlog;

/* The last client that was thrown out of a guest's place, in case it did not hear and comes back.
 */
typedef struct pd_eviction {
    pd_seat_key key;
    pd_bye bye;
} pd_eviction;

struct pd_guest {
    pd_gated_room *room; /* Null if this one is free. */
    pd_wire_peer *peer;  /* Null while it is away. */
    pred_player player;
    pd_seat_key key;
    uint32_t turn; /* Of its session: as in pd_resume. */
    bool takes_messages;
    bool welcome_due; /* The transport has yet to take it. */
    bool has_welcome; /* It has said something since. */
    bool has_key;     /* Its client can come back, so the seat is worth holding. */
    bool loaded;
    bool moving; /* Its session is over, and it has been told to say hello again. */
    pred_leave_reason away_reason;
    double away_s;
    double mail_allowance; /* Bytes of letters that it may still send: a token bucket. */
    pd_backlog backlog;
    pd_mail mail;
    pd_welcome welcome;
    pd_bye parting; /* The host's words, while it throws this one out. */
    pd_eviction former;
};

typedef struct pd_gate_transport {
    pred_transport end;
    uint32_t first_peer;
} pd_gate_transport;

struct pred_gate {
    pd_arena arena;
    pred_gate_config config;
    pd_gate_transport transports[PD_MOST_TRANSPORTS];
    pd_wire_peer *peers;
    pd_guest *guests;
    uint32_t peer_count;
    pd_gated_room *rooms;     /* The oldest. */
    pd_gated_room *next_room; /* To be updated. */
    pred_traffic traffic;     /* Of strangers. It counts in the oldest room's stats. */
    pd_stopwatch watch;
    int64_t now_ns;
    double now_s;
    uint32_t tickets; /* Given so far. */
    bool busy;        /* In a call that runs hooks. */
    bool let_go;      /* The host has no handle of it, so it goes with its last room. */
    uint8_t token[PRED_MAX_TOKEN_SIZE]; /* Of the hello that is being read. */
};

#endif
