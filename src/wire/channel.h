/* One connection, as both sides see it: envelopes, pieces of long messages, and silence. */
#ifndef PD_WIRE_CHANNEL_H
#define PD_WIRE_CHANNEL_H

#include "base/bits.h"

#include <pred/transport.h>

enum {
    PD_EPOCH_BITS = 11,          /* With the play flag and the kind, an envelope is two bytes. */
    PD_SMALLEST_MESSAGE = 512,   /* Bytes that every transport carries. */
    PD_LARGEST_MESSAGE = 16384,  /* Bytes that are ever handed to one: what TLS sends at once. */
    PD_MOST_PIECES = 64,         /* Of one message, so that a word says which have come. */
    PD_PIECE_HEADER = 8,         /* Bytes that a piece's envelope and header fit in. */
    PD_LONGEST_TIMEOUT_S = 3600, /* Short ticks stay unambiguous for this long. */
    PD_INTACT = PRED_DROP_COUNT  /* In place of a pred_drop: nothing is wrong. */
};

#define PD_DEFAULT_TIMEOUT_S 10 /* Outlasts a stall or a level load. */
#define PD_KEEP_ALIVE_S 0.25
#define PD_SHORTEST_TIMEOUT_S (2 * PD_KEEP_ALIVE_S)

typedef enum pd_message_kind {
    PD_HELLO,
    PD_WELCOME,
    PD_BYE,
    PD_OUTLINE,
    PD_PIECE,
    PD_RESTATE,
    PD_NOTICES, /* Marks and effects that a state has no room for. */
    PD_MAIL,    /* A chunk of the hosts' messages, and a receipt for the other side's. */
    PD_WAIT,    /* The room's host has yet to answer the hello. */
    /* Actions from a client, or a part of a state from a room. It travels as a flag, so its value
     * is one that the kind's bits cannot hold. */
    PD_PLAY = 16
} pd_message_kind;

typedef struct pd_channel {
    const pred_transport *transport;
    pred_traffic *traffic;
    double quiet_s; /* Since the other side was last heard. */
    uint32_t peer;
    uint32_t message_size; /* The most that both transports carry. */
    uint32_t epoch;        /* Tells the datagrams of this connection from those of earlier ones. */
    uint32_t sent, taken;  /* Play messages, counted to notice a hole in an ordered stream. */
    uint32_t cut_count;    /* Messages sent in pieces. */
    bool ordered;
    bool heard;  /* Since the last pd_channel_timed_out. */
    bool broken; /* Sending has failed for good. */
} pd_channel;

/* A message whose envelope has been read. */
typedef struct pd_message {
    pd_bits bits;
    int64_t waited_ns;
    uint32_t kind; /* A pd_message_kind. */
    uint32_t tag;  /* The epoch on datagrams; the count of play messages on an ordered stream. */
} pd_message;

/* The message whose pieces are arriving. */
typedef struct pd_pieces {
    uint8_t *data;
    uint64_t have; /* A bit for each piece. */
    uint32_t capacity;
    uint32_t header; /* All that the pieces of one message have in common. */
    uint32_t size;
    uint32_t newest; /* The piece that was stored last. */
} pd_pieces;

/* The set of the numbers from 0 to `last`, which is below 64. */
static inline uint64_t pd_set_through(uint32_t last)
{
    return pd_bit(last) * 2 - 1;
}

/* Takes the host's transport, with the functions that a client or a server needs. */
pred_result pd_transport_take(pred_transport *transport, const pred_transport *given, bool client,
                              pred_error *error);

/* The most bytes that are handed to a transport at once. */
static inline uint32_t pd_transport_message_size(const pred_transport *transport)
{
    return PD_MIN(transport->max_message_size, (uint32_t)PD_LARGEST_MESSAGE);
}

pd_channel pd_channel_start(const pred_transport *transport, pred_traffic *traffic, uint32_t peer);

/* Starts a message in a buffer that has PD_BITS_SLACK bytes beyond `capacity`. */
pd_bits pd_channel_begin(const pd_channel *channel, pd_message_kind kind, uint8_t *buffer,
                         size_t capacity);

/* Tags a finished message and sends it, in pieces if it is too long. Unless the result is PRED_OK
 * the other side will never see it. Any error but PRED_ERROR_FULL leaves the channel `broken`. */
pred_result pd_channel_send(pd_channel *channel, uint8_t *data, uint32_t size);

/* A message's bytes with the least headers of UDP or TCP, which count against a link too. */
static inline uint32_t pd_channel_path_bytes(const pd_channel *channel, uint32_t size)
{
    enum { UDP_HEADERS = 28, TCP_HEADERS = 40 };
    return size + (channel->ordered ? TCP_HEADERS : UDP_HEADERS);
}

/* Sends a last message and closes the connection. */
void pd_channel_close(pd_channel *channel, uint8_t *data, uint32_t size);

/* Reads an envelope. Returns a pred_drop, or PD_INTACT. */
uint32_t pd_channel_read(const pd_channel *channel, const void *data, uint32_t size,
                         pd_message *message);

/* Whether a message is of this connection, and in its turn: PD_INTACT, a pred_drop, or
 * PRED_DROP_BASELINE for a hole in an ordered stream, from which there is no way on. */
uint32_t pd_channel_check(const pd_channel *channel, const pd_message *message);

/* Stores a piece. Returns a pred_drop, or PD_INTACT; `*size` is 0 until the message is whole. */
uint32_t pd_pieces_add(pd_pieces *pieces, pd_bits *bits, uint32_t *size);

/* Call once an update, after reading what has arrived. Whether the other side has been silent for
 * too long. After a long frame of our own it gets a moment to show that it is still there. */
bool pd_channel_timed_out(pd_channel *channel, double frame_s, double timeout_s);

#endif
