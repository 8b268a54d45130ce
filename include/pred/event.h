/* What a client reports: events, to be read after each update, and running figures. */
#ifndef PRED_EVENT_H
#define PRED_EVENT_H

#include <pred/game.h>
#include <pred/message.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why the client corrected. */
typedef enum pred_cause {
    PRED_CAUSE_UNEXPLAINED, /* None of the others: look at the game's code. */
    PRED_CAUSE_LATE_INPUT,  /* This player's input missed its tick. */
    PRED_CAUSE_COMMAND_MOVED,
    PRED_CAUSE_COMMAND_REFUSED,
    PRED_CAUSE_GRANT,
    PRED_CAUSE_SHOVE,
    PRED_CAUSE_TELEPORT,
    PRED_CAUSE_CONTACT,    /* Something nearby that is not predicted changed. */
    PRED_CAUSE_PEER_INPUT, /* A relayed player did something else than this client guessed. */
    PRED_CAUSE_COUNT
} pred_cause;

/* A name such as "late_input". */
PRED_API const char *pred_cause_text(pred_cause cause);

/* One element of a field. */
typedef struct pred_value {
    double numbers[4]; /* A number, or a vector's. */
    uint64_t exact;    /* A 64-bit integer or a reference, which a double may round. */
    uint32_t type;     /* A pred_type. */
    char words[44];    /* For PRED_TEXT: its start, in printable ASCII. */
} pred_value;

enum { PRED_VALUE_TEXT_SIZE = 72 };

/* Writes any value for people to read, such as "(1.5, 0, 2)", and returns `text`. */
PRED_API const char *pred_value_text(const pred_value *value, char text[PRED_VALUE_TEXT_SIZE]);

enum {
    PRED_NO_FIELD = 0xFFFF /* The difference is in having the trait, or there is none. */
};

/* The first difference that a correction mended. If no value differed, as when a verdict, a late
 * press or a jump of the clock started it, `entity` is 0. If the entity's existence or owner
 * differed, `trait` is PRED_WHOLE_ENTITY. */
typedef struct pred_correction {
    pred_tick tick; /* Of the state that was judged. */
    pred_entity entity;
    pred_value predicted;
    pred_value actual;
    uint32_t trait;
    uint32_t field;   /* An index into the trait's field table, or PRED_NO_FIELD. */
    uint32_t element; /* Of an array. */
    uint32_t cause;   /* A pred_cause. */
    uint32_t rerun_ticks;
    uint32_t rerun_entities;
    float tolerance;
    /* The largest position error among the mispredicted entities, or if there are none, among those
     * that the room changed on purpose. */
    float error_m;
    pred_entity other; /* For contact, what was near, if that is known. */
} pred_correction;

/* What an update from the room was to this client. */
typedef enum pred_update_kind {
    PRED_UPDATE_UNPREDICTED, /* A value that it did not predict. */
    PRED_UPDATE_SUPPRESSED,  /* A prediction that was right, or within tolerance. */
    PRED_UPDATE_MISPREDICTED
} pred_update_kind;

/* What was wrong with where a predicted entity was drawn. */
typedef enum pred_misdraw_kind {
    PRED_MISDRAW_OFF,  /* A frame drew it so far from where the room later had it at that moment. */
    PRED_MISDRAW_SLID, /* A re-run moved it so far, which is smoothed. */
    PRED_MISDRAW_JUMPED /* The same, and it was too far to smooth. */
} pred_misdraw_kind;

typedef struct pred_misdraw {
    float distance_m;
    float seconds;  /* Of drawing that the frame stands for, or that the slide takes. */
    uint32_t cause; /* A pred_cause: that of the latest re-run, correction or not. */
    uint32_t reserved;
} pred_misdraw;

#define PRED_FAR_OFF_M 0.5 /* Nobody misses an error of more than this. */

typedef enum pred_warning {
    PRED_WARNING_SLOW_RERUN, /* Over a quarter of a frame. At most one a second. */
    PRED_WARNING_OVER_CAP,   /* More entities could be predicted than the cap allows. Once. */
    PRED_WARNING_NO_VELOCITY /* A predicted body's speed is not described. Once for each trait. */
} pred_warning;

typedef enum pred_event_kind {
    PRED_EVENT_JOINED,     /* See `flags`. */
    PRED_EVENT_LEFT,       /* `detail` is a pred_leave_reason; see `text`, `code` and `flags`. */
    PRED_EVENT_DEGRADED,   /* The round trip is more than the greatest lead covers. */
    PRED_EVENT_RECOVERED,  /* It no longer is. */
    PRED_EVENT_JUDGED,     /* `detail` is a pred_update_kind. Off by default: one for each state. */
    PRED_EVENT_CORRECTION, /* See `correction`. `detail` is a pred_update_kind. */
    PRED_EVENT_SNAP,       /* State too old to re-run from was taken as it is. */
    PRED_EVENT_VERDICT,    /* See `verdict`. */
    PRED_EVENT_APPEARED,   /* `entity` is drawn from now on. */
    PRED_EVENT_VANISHED,   /* It no longer is. It may appear again, with the same pointer. */
    PRED_EVENT_FORGOTTEN,  /* It is gone for good: release what `pointer` holds. */
    /* See `effect` and `age_s`. Each effect starts once and then ends in one of three ways. */
    PRED_EVENT_EFFECT_STARTED,
    PRED_EVENT_EFFECT_CONFIRMED,
    PRED_EVENT_EFFECT_CANCELLED,
    PRED_EVENT_EFFECT_UNVERIFIED,
    PRED_EVENT_WARNING, /* `detail` is a pred_warning; see `text`. */
    /* `detail` is a pred_misdraw_kind; see `entity` and `misdraw`. Off by default: one for each
     * frame or re-run that is over 2 cm out. */
    PRED_EVENT_MISDRAWN
} pred_event_kind;

/* What a client from pred_client_connect adds as it joins or leaves. */
enum {
    PRED_RETRYING = 1, /* It has left, and tries again by itself. */
    /* It has left and asks to go on, or it has joined and does: after a break as the same player,
     * after a move in the next room. No message is lost in between. */
    PRED_RESUMING = 2
};

/* Members that a kind does not use are zero. */
typedef struct pred_event {
    uint32_t size; /* Set it to sizeof the struct before reading into it. */
    uint32_t kind; /* A pred_event_kind. */
    pred_tick tick;
    pred_entity entity;
    void *pointer; /* The host pointer of `entity`. */
    uint32_t detail;
    float age_s;    /* How long ago an effect should have started. */
    uint32_t flags; /* PRED_RETRYING and PRED_RESUMING. */
    uint32_t code;  /* The host's own, of a refusal or a kick. */
    pred_verdict verdict;
    pred_effect effect;
    pred_correction correction;
    char text[160]; /* Printable ASCII. */
    pred_misdraw misdraw;
} pred_event;

/* Counts run from the client's creation. */
typedef struct pred_stats {
    uint32_t size;     /* Set it to sizeof the struct before reading into it. */
    uint32_t over_cap; /* Entities that the cap keeps from being predicted now. */
    uint32_t predicted_entities;
    uint32_t degraded; /* 1 while the round trip is more than the greatest lead covers. */
    double round_trip_s;
    double lead_ticks;            /* How far ahead of the room input is made. */
    double early_ticks;           /* The last reported time to spare. Late is negative. */
    double room_speed;            /* The room's measured tick rate over its stated one. */
    double input_delay_ticks;     /* How far the predicted world is behind the input. */
    double interpolation_delay_s; /* Behind a state that has just come by the fastest path. */
    double error_last_m;          /* Position error of mispredictions. */
    double error_sum_m;
    double error_max_m;
    uint64_t ticks;
    uint64_t filled_ticks; /* Stepped on the room's stand-in input after a long frame. */
    uint64_t jumps;        /* Times that the clock skipped ticks. */
    uint64_t late_inputs;  /* Reports of a tick that the room stepped without its input. */
    uint64_t corrections;
    uint64_t mispredictions; /* Corrections that were more than a grant, shove or teleport. */
    uint64_t suppressed;     /* States that agreed with the prediction, within tolerance. */
    uint64_t rebases;        /* Re-runs that were no correction. */
    uint64_t snaps;
    uint64_t causes[16]; /* Corrections by pred_cause. */
    uint64_t rerun_ticks;
    uint64_t rerun_entity_ticks; /* The entities of each re-run tick, added up. */
    uint64_t memo_hits;
    uint64_t frames;
    uint64_t starved_frames;  /* Drawn past the newest state. */
    uint64_t events_dropped;  /* The event queue was full. */
    uint64_t effects_dropped; /* The effect queue was full, or the link could not carry them. */
    int64_t rerun_last_ns;    /* These two need the config's `profile_ns`. */
    int64_t rerun_slowest_ns; /* In this second and the one before. */
    pred_traffic traffic;
    uint64_t marks_dropped; /* The link could not carry them. */
    double link_limit_kbps; /* The rate that the link holds the room to; 0 if it is not limiting. */
    /* These two need pred_room_listen at the other end. */
    uint64_t states_lost;  /* On datagrams. An estimate, from the gaps between those that came. */
    double room_stalled_s; /* For how long the room says that its host left it standing. */
    /* What the player saw. A sighting is where one frame drew one predicted entity, checked against
     * the room's later word. Past 16 entities, they take turns. */
    uint64_t sightings;
    uint64_t sightings_far_off; /* By more than PRED_FAR_OFF_M. */
    double drawn_error_max_m;
    double slid_max_m; /* After any re-run. */
    double jumped_max_m;
} pred_stats;

#ifdef __cplusplus
}
#endif

#endif
