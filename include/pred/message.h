/* Plain messages: all that a client and a room say to each other, as structs.
 *
 * The wire format carries these; a host with its own packets fills and reads them itself. Start
 * from zeros and set what you have. A receiver copies what it needs before it returns. */
#ifndef PRED_MESSAGE_H
#define PRED_MESSAGE_H

#include <pred/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PRED_MAX_LEVEL_SIZE = 512,      /* Bytes. */
    PRED_MAX_PENDING_COMMANDS = 64, /* Of one player, without a verdict. */
    PRED_MAX_PARTS = 64             /* Of one tick's state. */
};

typedef enum pred_delivery {
    PRED_ORDERED, /* Every message arrives, once and in order. */
    PRED_DATAGRAM /* Messages may be lost, doubled or swapped. */
} pred_delivery;

/* What a server does beyond sending state. A pred_room does all of it. */
enum {
    /* Steps a tick without input on the last held fields, then on the rest input. The client then
     * fills a long frame without a correction. */
    PRED_DUTY_REPEAT_INPUT = 1,
    /* Runs late presses and reports where. A late jump then corrects once instead of twice. */
    PRED_DUTY_LATE_PRESSES = 2,
    /* Answers every command. Otherwise a state at or after its tick accepts it. */
    PRED_DUTY_VERDICTS = 4,
    /* Lists its effects. Otherwise an effect before a misprediction ends as unverified. */
    PRED_DUTY_EFFECTS = 8,
    PRED_DUTY_ALL = 15
};

/* What a client learns when it joins. */
typedef struct pred_session {
    uint64_t seed;         /* Of pred_step_random, in the systems that clients run. */
    int64_t round_trip_ns; /* A first measurement, or 0. */
    const void *level;     /* The host's level parameters. */
    uint32_t level_size;
    pred_player player; /* Not 0. */
    uint32_t duties;    /* PRED_DUTY_ bits. */
} pred_session;

/* Why a connection ended. */
typedef enum pred_leave_reason {
    PRED_LEAVE_CLOSED,    /* One side left on purpose. */
    PRED_LEAVE_TIMEOUT,   /* Silence. */
    PRED_LEAVE_TRANSPORT, /* The connection failed or broke. */
    PRED_LEAVE_MISMATCH,  /* The protocol, tick rate or game description differs. */
    PRED_LEAVE_REFUSED,   /* The room's join hook said no, or the room is full. */
    PRED_LEAVE_KICKED,    /* The room's host removed the player. */
    PRED_LEAVE_ABUSE,     /* The other side went past a limit. */
    PRED_LEAVE_RESTART,   /* The room no longer knows this connection. */
    PRED_LEAVE_MOVED      /* The room's host moved the player to another room. */
} pred_leave_reason;

PRED_API const char *pred_leave_reason_text(pred_leave_reason reason);

/* Why a message, or a piece of one, was dropped. */
typedef enum pred_drop {
    PRED_DROP_MALFORMED, /* Cut short, or naming what the game does not have. */
    PRED_DROP_OLD,       /* Overtaken by a newer one, or doubled. */
    PRED_DROP_FAR,       /* For a tick far from the present. */
    PRED_DROP_EPOCH,     /* From an earlier connection, or before the join. */
    PRED_DROP_OVERSIZED, /* Over a size limit or a capacity. */
    PRED_DROP_FLOOD,     /* Over a rate limit. */
    PRED_DROP_BASELINE,  /* Coded against something that the receiver does not have. */
    PRED_DROP_UNSENT,    /* The transport would not take it. */
    PRED_DROP_COUNT
} pred_drop;

PRED_API const char *pred_drop_text(pred_drop drop);

/* Payload bytes and drops, since the handle was created. */
typedef struct pred_traffic {
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t drops[16]; /* By pred_drop. */
} pred_traffic;

/* A moment on a client's interpolated timeline: `fraction` of the way from one state to another,
 * and above 1 while it extrapolates. In sequence mode the two are server times in nanoseconds. */
typedef struct pred_moment {
    pred_tick from, to;
    float fraction;
    /* Predicted entities were drawn this many ticks after `from`, and their riders with them. */
    float lead;
    uint32_t relayed; /* 1 if other players were among them, from relayed input. */
    uint32_t ahead;   /* Ticks from `to` to the newest state that the client had. */
} pred_moment;

/* One tick's input. */
typedef struct pred_input {
    pred_tick tick;
    const void *data;   /* The game's input struct. */
    pred_player player; /* Whose it is, when the room relays it. */
    float delta_s;      /* The tick's length. It varies only in sequence mode. */
} pred_input;

typedef struct pred_command {
    pred_tick tick;     /* Where the client ran it. */
    pred_entity entity; /* The player's entity that acts, or 0. */
    pred_moment seen;   /* What the player was seeing, if the type rewinds. */
    const void *payload;
    uint32_t id; /* Counts up from 1 in each session. */
    uint32_t type;
    pred_player player; /* Filled in by the side that runs it. */
} pred_command;

/* Client to room: what a frame stepped. */
typedef struct pred_actions {
    pred_tick state_tick;         /* The newest state that the client has, or 0. */
    int64_t waited_ns;            /* Set by the receiver: how long ago it arrived, if known. */
    const pred_input *inputs;     /* By rising tick. Ticks that the client filled are left out. */
    const pred_command *commands; /* By rising id. */
    uint32_t input_count;
    uint32_t command_count;
} pred_actions;

enum {
    PRED_ROLE_PREDICTED = 1,  /* Clients predict it though they do not own it: a puck, a crate. */
    PRED_ROLE_UNPREDICTED = 2 /* Not even its owner predicts it. */
};

/* Who controls an entity and who predicts it. */
typedef struct pred_role {
    pred_entity entity;
    pred_player owner; /* Whose input it gets, or 0. */
    uint32_t flags;    /* PRED_ROLE_ bits. */
} pred_role;

/* One trait's values for some entities. Any order works; rising ids are fastest. */
typedef struct pred_column {
    const pred_entity *entities;
    const void *data; /* `count` structs of `size` bytes each. */
    uint32_t count;
    uint32_t trait;
    uint32_t size;
} pred_column;

enum { PRED_WHOLE_ENTITY = 0xFFFF };

typedef struct pred_removal {
    pred_entity entity;
    uint32_t trait; /* Or PRED_WHOLE_ENTITY. */
} pred_removal;

/* What a state says about the entities that it does not name. */
typedef enum pred_omitted {
    PRED_OMITTED_UNKNOWN,   /* Nothing. Predicted ones keep their prediction. */
    PRED_OMITTED_UNCHANGED, /* They are as last given. Holds once every part has arrived. */
    PRED_OMITTED_GONE       /* They do not exist, nor do omitted traits. Needs a single part. */
} pred_omitted;

/* Room to client: entities after a tick was stepped.
 *
 * An entity named in `roles` or in a column is given in full: its other traits are unchanged. A
 * role lasts until another is given; a new entity without one has no owner. A state is judged once
 * it has given every entity that the player controls, and its part 0 has arrived. An id that one
 * message both removes whole and names is another entity from then on. */
typedef struct pred_state {
    pred_tick tick;       /* In sequence mode, the last input that was run. */
    pred_tick input_tick; /* The newest input received from this player, or 0 if unknown. */
    int64_t time_ns;      /* In sequence mode, the server's time. It rises with each state. */
    int64_t waited_ns;    /* Set by the receiver: how long ago it arrived, if known. */
    const pred_role *roles;
    const pred_column *columns; /* At most one for each trait. */
    const pred_removal *removals;
    uint32_t role_count;
    uint32_t column_count;
    uint32_t removal_count;
    uint32_t omitted;    /* A pred_omitted. */
    uint32_t part;       /* From 0. */
    uint32_t part_count; /* 0 is 1. */
} pred_state;

typedef enum pred_outcome {
    PRED_ACCEPTED, /* It ran on its own tick. */
    PRED_MOVED,    /* It ran on a later tick. */
    PRED_REFUSED,
    PRED_ABORTED /* The connection ended first; it may or may not have run. */
} pred_outcome;

/* Why a command was refused. A game's own reasons start at PRED_REASON_GAME. */
typedef enum pred_reason {
    PRED_REASON_NONE,
    PRED_REASON_LATE,
    PRED_REASON_RATE,
    PRED_REASON_NOT_OWNER,
    PRED_REASON_MOMENT, /* It claims a tick or a view that the player cannot have had. */
    PRED_REASON_GAME = 16
} pred_reason;

/* A readable line, such as "Too late". */
PRED_API const char *pred_reason_text(uint32_t reason);

/* The one answer that every command gets. */
typedef struct pred_verdict {
    pred_tick tick;   /* Where it ran or was refused. */
    uint32_t command; /* Its id. */
    uint32_t type;    /* Filled in by the client. */
    uint32_t outcome; /* A pred_outcome. */
    uint32_t reason;
} pred_verdict;

/* A press that ran, or will run, on another tick than its own. */
typedef struct pred_late_press {
    pred_tick tick;
    pred_tick ran_tick;
    uint32_t press; /* Counts the input's presses in the order of its field table. */
} pred_late_press;

typedef enum pred_mark_kind {
    PRED_MARK_GRANT,    /* A trait was set on purpose. */
    PRED_MARK_SHOVE,    /* The body was pushed. It is drawn there quickly. */
    PRED_MARK_TELEPORT, /* The body was put elsewhere. It is drawn there at once. */
    /* The id now names another entity than it did a moment ago. A room says so by itself, and
     * `trait` is 0. */
    PRED_MARK_REPLACED
} pred_mark_kind;

/* A change that the room made on purpose. It applies whatever the tolerance, and is no
 * misprediction. */
typedef struct pred_mark {
    pred_tick tick;
    pred_entity entity;
    uint32_t trait;
    uint32_t kind; /* A pred_mark_kind. */
} pred_mark;

/* A sound or a flash. It is known by its type, entity and key. */
typedef struct pred_effect {
    pred_tick tick;     /* Filled in by the step. */
    pred_entity entity; /* The entity that makes it. */
    uint32_t type;      /* The host's. */
    uint32_t key;       /* The host's: tells apart effects that are close in time. */
    uint32_t command;   /* The id of the command that caused it, or 0. */
    float value;        /* The host's, such as a strength. */
    pred_vec3 position; /* The host's. */
} pred_effect;

/* Room to client: what happened, besides state. Hand it in before the state of the same tick.
 * Entries may be repeated in later reports, and on datagrams must be until one is acknowledged. */
typedef struct pred_report {
    pred_tick tick;        /* The newest tick that the room has stepped. */
    pred_tick missed_tick; /* The newest that it stepped without this player's input, or 0. */
    /* The input that had the least time to spare since the last report, or 0 if none arrived. */
    pred_tick arrival_tick;
    int64_t waited_ns; /* Set by the receiver: how long ago it arrived, if known. */
    const pred_verdict *verdicts;
    const pred_late_press *late_presses;
    const pred_mark *marks;
    const pred_effect *effects; /* By rising tick. */
    const pred_input *relays;   /* Other players' input for `tick` and after. */
    uint32_t verdict_count;
    uint32_t late_press_count;
    uint32_t mark_count;
    uint32_t effect_count;
    uint32_t relay_count;
    float early_ticks; /* How long before its tick was due that input arrived. Late is negative. */
} pred_report;

#ifdef __cplusplus
}
#endif

#endif
