/* The narrow place of one direction of a path: bytes leave it at a fixed rate, in the order that
 * they came, and wait in a queue meanwhile. */
#ifndef PD_SIM_BOTTLENECK_H
#define PD_SIM_BOTTLENECK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pd_bottleneck {
    double byte_ns; /* 0 lets everything through at once. */
    double queue_bytes;
    int64_t free_ns; /* When all that it holds has left. */
} pd_bottleneck;

/* A message's bytes with the IPv4 headers of its TCP segments, or of its datagram. */
static inline uint32_t pd_size_on_the_path(uint32_t size, bool ordered)
{
    enum { UDP_HEADERS = 28, TCP_HEADERS = 40, SEGMENT = 1460 };
    return size + (ordered ? (size + SEGMENT - 1) / SEGMENT * TCP_HEADERS : UDP_HEADERS);
}

/* Whether the queue has room for so many bytes more. An empty one takes any packet. */
static inline bool pd_bottleneck_has_room(const pd_bottleneck *it, uint32_t bytes, int64_t now_ns)
{
    return it->free_ns <= now_ns ||
           (double)(it->free_ns - now_ns) <= (it->queue_bytes - bytes) * it->byte_ns;
}

/* Queues a packet, and returns when its last byte leaves. */
static inline int64_t pd_bottleneck_pass(pd_bottleneck *it, uint32_t bytes, int64_t now_ns)
{
    if (it->byte_ns == 0)
        return now_ns;
    it->free_ns = (it->free_ns > now_ns ? it->free_ns : now_ns) + (int64_t)(bytes * it->byte_ns);
    return it->free_ns;
}

/* When what was to leave at `leaves_ns` does, if from `now_ns` on a byte takes `byte_ns`. */
static inline int64_t pd_bottleneck_retime(const pd_bottleneck *it, int64_t leaves_ns,
                                           double byte_ns, int64_t now_ns)
{
    if (leaves_ns <= now_ns || it->byte_ns == 0 || byte_ns == it->byte_ns)
        return leaves_ns;
    return now_ns + (int64_t)((double)(leaves_ns - now_ns) * byte_ns / it->byte_ns);
}

#endif
