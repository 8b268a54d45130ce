/* Recording all that a client was given, playing it back, and reading what the client made of it.
 *
 * It works with the wire format and with a host's own packets. A recording holds the game's state
 * and the player's input, but never a join token. The host does the file I/O. */
#ifndef PRED_RECORD_H
#define PRED_RECORD_H

#include <pred/client.h>

#ifdef __cplusplus
extern "C" {
#endif

/* --- Recording --- */

typedef struct pred_recorder pred_recorder;

/* Takes the next bytes of a recording, or returns false to stop it. It runs inside the client's
 * calls, about once a frame, and must not call the client. */
typedef bool (*pred_sink)(const void *bytes, size_t size, void *user);

/* Starts a flight recorder, which keeps the last `seconds`, and up to a quarter more, or as much of
 * that as fits in `bytes`: from 64 KiB to 1 GiB. A client can have one recorder. `note` is the
 * host's, such as a build id, and its first 255 bytes are kept. It and `error` may be null. */
PRED_API pred_result pred_recorder_create_flight(pred_client *client, const char *note,
                                                 float seconds, size_t bytes,
                                                 pred_recorder **recorder, pred_error *error);

/* Hands what a flight recorder has to a sink as a whole recording, and goes on recording. It also
 * works once the client is destroyed. PRED_ERROR_TRANSPORT if the sink fails. */
PRED_API pred_result pred_recorder_save(pred_recorder *recorder, pred_sink sink, void *user,
                                        pred_error *error);

/* Starts a recorder that hands everything to a sink instead. Only a recording from before the
 * client was given anything replays exactly: see `began_late`. */
PRED_API pred_result pred_recorder_create(pred_client *client, const char *note, pred_sink sink,
                                          void *user, pred_recorder **recorder, pred_error *error);

/* PRED_OK while it records. Otherwise why it stopped, which never stops the client:
 * PRED_ERROR_TRANSPORT for the sink, or PRED_ERROR_FULL for a message too long to record, or a
 * world that a flight recorder has no room for. */
PRED_API pred_result pred_recorder_status(const pred_recorder *recorder, pred_error *error);

/* Ends the recording, and returns its last status. Destroying the client first
 * ends it too, and the recorder must still be destroyed. */
PRED_API pred_result pred_recorder_destroy(pred_recorder *recorder, pred_error *error);

/* The bytes that a recorder will take from the client's allocator, besides a flight's. */
PRED_API size_t pred_recorder_memory(const pred_client *client);

enum {
    PRED_RECORDING_VERSION = 2, /* What this release writes. It reads every version up to it. */
    /* The most entries in one list of a state or report, beyond twice the game's `max_entities`. */
    PRED_MAX_RECORDED_ITEMS = 4096
};

/* --- Playing back --- */

typedef struct pred_replay pred_replay;

/* Creates a client to play a recording on, and keeps a pointer to `bytes`. The config gives the
 * game, `user`, hooks, allocator, host state and event queue; other settings are the recording's.
 * A recording of another game gives PRED_ERROR_FORMAT, and `error` names what differs. */
PRED_API pred_result pred_replay_create(const pred_client_config *config, const void *bytes,
                                        size_t size, pred_replay **replay, pred_error *error);

/* Makes the calls of the next frame, up to where it was drawn. False once there is none, or if it
 * cannot be decoded. */
PRED_API bool pred_replay_next(pred_replay *replay);

/* The client, to read, draw and take events from between frames. */
PRED_API pred_client *pred_replay_client(pred_replay *replay);

/* The predicted world and the count of corrections are checked against the recording after every
 * step and every reconcile. They agree as long as the game's code, its maths and this library's
 * release are the recorded ones. A replay that differs still plays on. */
typedef struct pred_replay_stats {
    uint32_t size;      /* Set it to sizeof the struct before reading into it. */
    uint32_t cut_short; /* As in pred_recording. */
    uint64_t ticks;     /* Steps played. */
    uint64_t differences;
    pred_tick first_difference; /* The replaying client's tick at the first failed check. */
} pred_replay_stats;

/* Gives the figures so far. Returns PRED_ERROR_FORMAT if a frame could not be decoded. */
PRED_API pred_result pred_replay_get_stats(const pred_replay *replay, pred_replay_stats *stats,
                                           pred_error *error);

/* Destroys its client too. Does nothing if `replay` is null, or inside one of its callbacks. */
PRED_API void pred_replay_destroy(pred_replay *replay);

/* The bytes that pred_replay_create will take, or 0 if it would refuse. */
PRED_API size_t pred_replay_memory(const pred_client_config *config, const void *bytes,
                                   size_t size);

/* --- Reading, which needs nothing of the game --- */

typedef struct pred_recording {
    uint32_t size;    /* Set it to sizeof the struct before reading into it. */
    uint32_t version; /* Of the format. */
    uint64_t game_hash;
    uint64_t entries;    /* Whole ones. */
    uint64_t whole_size; /* The bytes up to the end of the last whole entry. */
    uint32_t tick_rate_hz;
    uint32_t cut_short; /* 1 if it was never ended, as after a crash. */
    char note[256];
    /* 1 if it starts in the middle of the client's life. All its observations are there. Its replay
     * has the room's states as they came, predicts nothing, and checks nothing. */
    uint32_t began_late;
    uint32_t reserved;
} pred_recording;

typedef enum pred_observation_kind {
    PRED_OBSERVED_SETTING, /* `name` and `value` are a member of the client's config. */
    PRED_OBSERVED_SAMPLE,  /* Ten a second. `stats.early_ticks` is the least since the last. */
    /* A join, leave, degrading, recovery, correction, snap, warning or misdrawing, or a verdict
     * other than accepted. `name` is the trait and field, as in "Body.position", or the command
     * type. A misdrawing has no `stats`. */
    PRED_OBSERVED_EVENT
} pred_observation_kind;

/* What the recorded client reported. Members that a kind does not use are zero. */
typedef struct pred_observation {
    uint32_t size;
    uint32_t kind; /* A pred_observation_kind. */
    double time_s; /* Since the client's first frame. */
    double value;
    pred_tick tick;      /* The newest predicted. */
    uint64_t state_hash; /* Of the predicted world, in a sample. */
    char name[128];      /* The game's own text, unescaped. */
    pred_stats stats;
    pred_event event;
    /* In a sample, unless the recording is of version 1: the newest state's tick, and since the
     * last sample how many states came, the longest frame, and the longest time that frames ran
     * with no new state. */
    pred_tick state_tick;
    uint64_t states;
    double longest_frame_s;
    double longest_silence_s;
} pred_observation;

typedef void (*pred_observer)(const pred_observation *observation, void *user);

/* Checks a whole recording, and then hands each observation to `observer`, in order. A damaged or
 * foreign one gives PRED_ERROR_FORMAT and no observation. One that is cut short is read up to its
 * last whole entry. `recording`, `observer` and `error` may be null. */
PRED_API pred_result pred_recording_read(const void *bytes, size_t size, pred_recording *recording,
                                         pred_observer observer, void *user, pred_error *error);

#ifdef __cplusplus
}
#endif

#endif
