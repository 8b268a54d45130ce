/* What every transport checks in the same way. */
#ifndef PD_NET_RULES_H
#define PD_NET_RULES_H

#include "base/error.h"
#include "base/memory.h"

#include <pred/transport.h>

enum {
    PD_NET_MIN_MESSAGE = 512, /* Bytes. The wire format needs this much. */
    /* Bytes. These two keep every sum of sizes within 32 bits. */
    PD_NET_MAX_MESSAGE = 1 << 24,
    PD_NET_MAX_QUEUE = 1 << 30,
    PD_NET_MAX_PEERS = 1 << 16,  /* As many as one address has ports. */
    PD_NET_DATAGRAM_SIZE = 1200, /* Bytes, by default. With its headers it fits IPv6's least MTU. */
    /* Bytes that fit the 1,200 of a QUIC packet, whatever its header. Browsers carry as much. */
    PD_NET_QUIC_SIZE = 1150,
    PD_NET_DATAGRAM_QUEUE = 128 * 1024, /* Bytes, by default: about a hundred full datagrams. */
    PD_NET_ORDERED_SIZE = 16384,        /* Bytes, by default: the most that the wire format uses. */
    /* A default room's players, and a few who ask to come in. Their queues are taken at create. */
    PD_NET_DEFAULT_PEERS = 20,
    PD_NET_CONNECT_TIMEOUT_S =
        5, /* By default. Time for a lost first packet to be sent twice more. */
    PD_NET_NS_PER_MS = 1000000
};

/* How many one read takes from a socket with so many peers, which bounds its time under a flood. */
static inline uint32_t pd_net_most_datagrams(uint32_t peers)
{
    enum { FOR_ANY = 1024, FOR_EACH = 16 };
    return FOR_ANY + FOR_EACH * peers;
}

/* Lays the host's config, if there is one, over the defaults in `to`. */
static inline pred_result pd_net_config_take(void *to, size_t size, const void *from,
                                             pred_error *error)
{
    if (from && !pd_sized_take(to, size, from))
        return pd_fail(error, PRED_ERROR_SETTING, "size: fill the config with its init function");
    return PRED_OK;
}

static inline pred_result pd_net_check_send(bool open, const void *data, uint32_t size,
                                            uint32_t max_message_size)
{
    if (size > max_message_size || (size > 0 && !data))
        return PRED_ERROR_ARGUMENT;
    return open ? PRED_OK : PRED_ERROR_NOT_READY;
}

#endif
