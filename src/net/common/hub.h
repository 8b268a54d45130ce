/* What the transports on real networks share: the ends that a host sees, and for each peer the
 * packets that wait for `receive`. A driver moves the bytes and tells the hub what happened. */
#ifndef PD_NET_HUB_H
#define PD_NET_HUB_H

#include "base/ring.h"
#include "net/common/rules.h"
#include "net/system/system.h"

enum {
    PD_REASON_SIZE = 128, /* Bytes. It fits the buffer of the smallest message. */
    PD_INBOX_OVERHEAD = 8 /* Bytes that a message takes in an inbox beyond its own. */
};

/* The range of connect_timeout_s. Drivers sleep in whole milliseconds. */
#define PD_SHORTEST_CONNECT_S 0.001
#define PD_LONGEST_CONNECT_S 3600

#define PD_NO_PLACE "the server has no place free"

typedef struct pd_hub pd_hub;

/* What the host has been told. */
typedef enum pd_peer_state { PD_PEER_CLOSED, PD_PEER_OPENING, PD_PEER_OPEN } pd_peer_state;

typedef struct pd_peer {
    pd_hub *hub;
    void *own; /* The driver's, zeroed at first. */
    pd_bytes inbox;
    pd_peer_state state;
    bool opened, ended; /* What the driver has said. */
    bool spoke;         /* The host has taken a message. */
    bool answered;      /* The host has sent one. */
    bool displaces;     /* The host has yet to hear that an earlier connection lost this place. */
    uint64_t arrival;   /* The hub's count when it opened. */
    int64_t deadline_ns;
    char reason[PD_REASON_SIZE]; /* Why it ended. */
} pd_peer;

typedef struct pd_driver {
    pred_delivery delivery;
    /* Starts a client's connection, dropping what is left of an earlier one. */
    void (*connect)(pd_peer *peer);
    /* Reads the network for all peers. May be null, as may `sleep` and `flush`. */
    void (*read)(pd_hub *hub);
    /* The same, after waiting at most about this long for the network. */
    void (*sleep)(pd_hub *hub, uint32_t timeout_ms);
    pred_result (*send)(pd_peer *peer, const void *data, uint32_t size);
    void (*flush)(pd_peer *peers, uint32_t count);
    /* Ends the connection, if there is one, after what was queued. */
    void (*close)(pd_peer *peer);
    /* A server's: lets go of the connection at once, if there is one. */
    void (*drop)(pd_peer *peer);
} pd_driver;

typedef struct pd_hub_plan {
    const pd_driver *driver;
    pred_delivery (*delivery_now)(const pd_hub *hub); /* Null if it is always the driver's. */
    pred_allocator allocator;
    bool server;
    uint32_t peer_count;
    uint32_t max_message_size;
    uint32_t inbox_bytes;
    float connect_timeout_s;
    size_t handle_size; /* Of the driver's handle, whose first member is the hub. */
    size_t own_size;    /* Of each peer's `own`. */
} pd_hub_plan;

struct pd_hub {
    pd_arena arena;
    pd_hub_plan plan;
    pd_peer *peers;
    struct pd_end *ends; /* A server has one for all peers; otherwise each peer has its own. */
    uint64_t arrivals;   /* Packets so far. */
    int64_t read_ns;     /* When a poll last read the network. */
};

/* The rows of a pd_setting table for what the drivers' configs have in common. */
#define PD_HUB_SETTINGS(config, max_message)                                                       \
    PD_SETTING(config, max_message_size, PD_NET_MIN_MESSAGE, max_message),                         \
        PD_SETTING(config, queue_bytes, (config)->max_message_size + PD_INBOX_OVERHEAD,            \
                   PD_NET_MAX_QUEUE),                                                              \
        PD_SETTING(config, connect_timeout_s, PD_SHORTEST_CONNECT_S, PD_LONGEST_CONNECT_S)

/* The same for the configs that can listen and connect, and what a plan takes from those. */
#define PD_SOCKET_SETTINGS(config, most_peers)                                                     \
    PD_SETTING(config, port, 0, UINT16_MAX), PD_SETTING(config, max_peers, 1, most_peers),         \
        PD_SETTING(config, clients, 1, PD_NET_MAX_PEERS)
#define PD_HUB_PLAN(config, serves)                                                                \
    .allocator = (config)->allocator, .server = (serves),                                          \
    .peer_count = (serves) ? (config)->max_peers : (config)->clients,                              \
    .max_message_size = (config)->max_message_size, .inbox_bytes = (config)->queue_bytes,          \
    .connect_timeout_s = (config)->connect_timeout_s

/* Reads a server's `address` setting. */
static inline pred_result pd_net_own_address(pd_address *address, const char *text, uint32_t port,
                                             pred_error *error)
{
    return pd_address_parse(address, text, port)
               ? PRED_OK
               : pd_fail(error, PRED_ERROR_SETTING, "address must be numeric, such as 127.0.0.1");
}

/* The driver's handle, zeroed but for the hub. Null if that fails, as `result` then says. */
void *pd_hub_create(const pd_hub_plan *plan, pred_result *result, pred_error *error);

/* Closes every peer. The driver then lets go of the network, and calls pd_hub_destroy. */
void pd_hub_close_all(pd_hub *hub);
void pd_hub_destroy(pd_hub *hub);

/* All zeros if `hub` is null or has no such end. */
pred_transport pd_hub_transport(pd_hub *hub, bool server, uint32_t index);

bool pd_hub_wait(pd_hub *hub, uint32_t timeout_ms);

/* When a connection that starts now must be open. */
int64_t pd_hub_deadline(const pd_hub *hub);

/* For drivers. A server opens a place that it was given; a client, the one it was asked to connect.
 */
void pd_peer_opened(pd_peer *peer);

/* A connection gets a place on a server that has one free. Otherwise it waits until it speaks, and
 * then takes that of a stranger: a peer to which the host has sent nothing. The silent go first,
 * and then the oldest. This gives the place with no connection, or null if there is none. */
pd_peer *pd_hub_give_place(pd_hub *hub, bool speaks);

/* Whether a connection that speaks would get a place. */
bool pd_hub_has_place(const pd_hub *hub);

/* False if the inbox is full. */
bool pd_peer_deliver(pd_peer *peer, const void *data, uint32_t size);

/* Does nothing if the host has closed the peer, or it has ended already. */
void pd_peer_ended(pd_peer *peer, const char *reason);

#endif
