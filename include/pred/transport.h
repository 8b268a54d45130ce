/* The transport vtable: how the wire format reaches a network. No function may block. */
#ifndef PRED_TRANSPORT_H
#define PRED_TRANSPORT_H

#include <pred/message.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pred_packet_kind {
    PRED_PACKET_MESSAGE,
    PRED_PACKET_OPENED, /* A connection is ready. It comes before the peer's messages. */
    PRED_PACKET_CLOSED  /* It ended or could not be made. `data` may hold a line that says why. */
} pred_packet_kind;

typedef struct pred_packet {
    int64_t waited_ns; /* How long before the last poll it arrived, or 0 if unknown. */
    const void *data;  /* Lasts until the next call of `receive` or `poll`. */
    uint32_t size;
    uint32_t kind; /* A pred_packet_kind. */
    uint32_t peer; /* Below `max_peers`. A number is used again only after it closed. */
} pred_packet;

/* One end of a network. A client's end has one peer, number 0. */
typedef struct pred_transport {
    uint32_t size;
    uint32_t delivery;         /* A pred_delivery. */
    uint32_t max_message_size; /* Bytes; at least 512. */
    uint32_t max_peers;
    void *user;
    /* Starts to connect, dropping any earlier connection without a CLOSED packet. Null on a
     * server. */
    pred_result (*open)(void *user);
    /* Begins an update: reads the network. */
    void (*poll)(int64_t now_ns, void *user);
    /* Takes the next packet, or returns false. */
    bool (*receive)(pred_packet *packet, void *user);
    /* Queues a whole message. PRED_ERROR_FULL means that it was not taken and the connection is
     * still good. A peer is open from its OPENED packet until its CLOSED packet is taken; sending
     * to any other gives PRED_ERROR_NOT_READY. */
    pred_result (*send)(uint32_t peer, const void *data, uint32_t size, void *user);
    /* Ends an update: puts what was queued on the network. */
    void (*flush)(void *user);
    /* Ends a connection after what was queued. No more packets of it follow, not even CLOSED. */
    void (*close)(uint32_t peer, void *user);
    /* Fills up to 256 bytes that nobody can guess, or returns false. A room takes its `secret` from
     * here. Null on a simulated link, so that runs repeat. */
    bool (*entropy)(void *bytes, uint32_t size);
    /* Only for a client's end that may fall back to another delivery: that of the connection whose
     * OPENED packet was taken last. */
    pred_delivery (*delivery_now)(void *user);
} pred_transport;

#ifdef __cplusplus
}
#endif

#endif
