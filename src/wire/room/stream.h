/* One player's stream of states: what goes in each, and what the client's feedback does to that. */
#ifndef PD_WIRE_ROOM_STREAM_H
#define PD_WIRE_ROOM_STREAM_H

#include "wire/handshake.h"
#include "wire/room/feeder.h"
#include "wire/room/fitter.h"
#include "wire/room/parts.h"
#include "wire/room/rate.h"

/* Claims that wait for their tick: more than any lead at 60 Hz. */
enum { PD_KEPT_CLAIMS = 64 };

/* What all streams of a room share. */
typedef struct pd_streamer {
    pred_room *room;
    const pred_room_config *room_config;
    const pred_listen_config *config;
    double now_s;
    pd_snapshots snapshots;
    pd_bodies bodies;
    pd_fitter fitter;
    pd_chooser chooser;
    pd_parts parts;
    pd_look_scratch scratch;
} pd_streamer;

typedef struct pd_stream {
    pd_viewer viewer;
    /* All from here on starts as zeros for each session. */
    pd_channel *channel;
    pd_rate rate;
    pd_send_habits habits;
    pd_feeder feeders[PD_FEEDS];
    pd_claim claims[PD_KEPT_CLAIMS]; /* By tick. */
    pred_tick input_tick;            /* The newest that the core took. */
    pred_tick reported_tick;         /* The newest whose report the player has. */
    pred_tick restate_tick;          /* The first on which all may be stated again. */
    uint64_t delivered;              /* Bytes. */
    uint32_t baseline_words;         /* These two are from its hello. */
    float longest_wait;
    /* pd_room_stalled_s at the start and at the last report, and until when that is news. */
    double stalled_before_s, stalled_s, stall_news_s;
    uint32_t model; /* The edition that the player has. */
    bool heard;     /* There has been a message. */
    bool restate_asked, restate_due;
} pd_stream;

/* `config` and `room_config` must stay where they are. No channel's messages are over that size. */
void pd_streamer_lay_out(pd_streamer *streamer, const pd_format *format,
                         const pred_room_config *room_config, const pred_listen_config *config,
                         uint32_t message_size, pd_arena *arena);

/* Begins a send, to all players, with the room's present state. */
void pd_streamer_capture(pd_streamer *streamer);

/* For a player who is welcomed now. */
void pd_stream_start(pd_stream *stream, const pd_streamer *streamer, pred_player player,
                     pd_channel *channel, const pd_hello *hello);

/* Call it a turn ahead: by then the other players have pushed a stream out of the cache. */
void pd_stream_prefetch(const pd_stream *stream, const pd_streamer *streamer);

/* Follows the capture, and sends what the link has room for, unless the player is not `ready`. */
void pd_stream_send(pd_stream *stream, pd_streamer *streamer, bool ready);

/* The player has these parts of a send: by a receipt, or because the stream is ordered. */
void pd_stream_confirm(pd_stream *stream, const pd_streamer *streamer, uint64_t number,
                       uint64_t parts);

/* `heard_s` is when the message came. True if it has a receipt for a newer state. */
bool pd_stream_hear(pd_stream *stream, const pd_streamer *streamer, const pd_feedback *feedback,
                    double heard_s);

#endif
