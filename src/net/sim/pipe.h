/* The packets in flight in one direction between one client and the server.
 *
 * A packet's time of arrival is decided when it is sent. Packets are stored in order of sending and
 * taken in order of arrival, so one's bytes are freed only once all before it have been taken. */
#ifndef PD_SIM_PIPE_H
#define PD_SIM_PIPE_H

#include "base/ring.h"
#include "net/sim/bottleneck.h"
#include "net/sim/path.h"

typedef struct pd_observer {
    void (*observe)(uint32_t client, bool up, uint32_t size, int64_t delay_ns, void *user);
    void *user;
} pd_observer;

typedef struct pd_flight {
    int64_t sent_ns, arrival_ns;
    int64_t leaves_ns;   /* The bottleneck. */
    uint32_t connection; /* Which of its client's connections it belongs to. */
    uint32_t at, size;   /* Of its bytes. */
    uint8_t kind;        /* A pred_packet_kind. Opening and closing are reliable and in order. */
    bool taken;
} pd_flight;

typedef struct pd_pipe {
    const pd_path *path;
    const pd_observer *observer;
    uint32_t client;
    bool up, ordered;
    uint64_t random;
    pd_bottleneck bottleneck;

    pd_bytes bytes;
    pd_flight *flights; /* A ring in order of sending, which is the order of the bytes. */
    uint32_t *arrivals; /* A ring of the flights not yet taken, in order of arrival. */
    uint32_t capacity, first_flight, flight_count, first_arrival, arrival_count;
    int64_t floor_ns; /* The arrival of the last reliable packet, which nothing overtakes. */
} pd_pipe;

pd_pipe pd_pipe_take(pd_arena *arena, uint32_t bytes, uint32_t packets);

/* An ordered sender is also held while the bottleneck is full. */
bool pd_pipe_fits_message(const pd_pipe *pipe, uint32_t size, int64_t now_ns);

/* Whether one more connection can be opened and closed. Messages leave room for some. */
bool pd_pipe_fits_connection(const pd_pipe *pipe);

/* Sends a packet that fits. A datagram may be lost or doubled. */
void pd_pipe_send(pd_pipe *pipe, uint32_t connection, const pred_packet *packet, int64_t now_ns);

/* Takes up its path, which may have changed: what is queued leaves at the new rate, and the
 * reliable packets that could not get through are sent again. */
void pd_pipe_follow_path(pd_pipe *pipe, int64_t now_ns);

/* The first packet to have arrived by `now_ns`, or null. It stays until pd_pipe_pop. */
static inline const pd_flight *pd_pipe_peek(const pd_pipe *pipe, int64_t now_ns)
{
    if (!pipe->arrival_count)
        return NULL;
    const pd_flight *flight = &pipe->flights[pipe->arrivals[pipe->first_arrival]];
    return flight->arrival_ns <= now_ns ? flight : NULL;
}

/* Copies a flight's bytes to `buffer`. */
pred_packet pd_pipe_read(const pd_pipe *pipe, const pd_flight *flight, void *buffer);

void pd_pipe_pop(pd_pipe *pipe);

#endif
