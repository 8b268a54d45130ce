/* What the socket transports need of the operating system. posix.c and windows.c have what differs
 * between systems, and sockets.c what does not. No socket blocks, or passes to a child process. */
#ifndef PD_NET_SYSTEM_H
#define PD_NET_SYSTEM_H

#include <pred/base.h>

/* Around any use of sockets. They nest. */
void pd_system_start(void);
void pd_system_stop(void);

/* The monotonic clock. */
int64_t pd_clock_ns(void);

/* As the `entropy` of a pred_transport. */
bool pd_system_entropy(void *bytes, uint32_t size);

bool pd_is_folder(const char *path);

/* Runs a function that makes the process ignore SIGPIPE, and then puts back the host's handling. If
 * that is the default, it stays ignored where a broken connection could raise it: with `tls`, whose
 * library writes for itself, and on systems whose sends have no flag against it. */
void *pd_sparing_sigpipe(void *(*make)(const void *), const void *argument, bool tls);

/* --- Addresses --- */

enum {
    PD_ADDRESS_TEXT_SIZE = 64, /* Bytes of a numeric IPv6 address with its zone. */
    PD_MOST_ADDRESSES = 8      /* Of one name, that a client tries. */
};

/* With a port. */
typedef struct pd_address {
    uint32_t words[7]; /* The system's struct, of either family. */
    uint32_t size;
} pd_address;

typedef struct pd_address_text {
    char text[PD_ADDRESS_TEXT_SIZE];
} pd_address_text;

typedef struct pd_addresses {
    pd_address each[PD_MOST_ADDRESSES];
    uint32_t count;
} pd_addresses;

/* Reads a numeric address. `text` may be null. */
bool pd_address_parse(pd_address *address, const char *text, uint32_t port);

/* May block. It finds at least one, or fails. */
pred_result pd_addresses_look_up(pd_addresses *found, const char *host, uint32_t port,
                                 pred_error *error);

pd_address_text pd_address_show(const pd_address *address);
uint32_t pd_address_port(const pd_address *address);
bool pd_address_is_ipv6(const pd_address *address);
bool pd_addresses_match(const pd_address *a, const pd_address *b);

/* --- Sockets --- */

#ifdef _WIN32
typedef uintptr_t pd_descriptor;
#else
typedef int pd_descriptor;
#endif

#define PD_NO_DESCRIPTOR ((pd_descriptor)-1)

/* Why the last call on a socket failed. */
typedef struct pd_fault {
    char text[96];
} pd_fault;

pd_fault pd_system_fault(void);

typedef enum pd_socket_kind { PD_TCP_SERVER, PD_UDP_SERVER, PD_UDP_CLIENT } pd_socket_kind;

/* Binds a new socket, and sets `address` to what it got. "::" takes IPv4 too. */
pred_result pd_socket_open(pd_socket_kind kind, pd_address *address, pd_descriptor *opened,
                           pred_error *error);

/* PD_NO_DESCRIPTOR if no connection waits, or there is no descriptor for it. */
pd_descriptor pd_socket_accept(pd_descriptor listener);

/* Does nothing with PD_NO_DESCRIPTOR. */
void pd_socket_close(pd_descriptor socket);

/* Makes any socket like ours: it does not block, or pass to a child. */
bool pd_socket_adopt(pd_descriptor socket);

/* For a server's one UDP socket, to which all peers send at about the same time. */
void pd_socket_widen(pd_descriptor socket);

void pd_socket_set_send_buffer(pd_descriptor socket, uint32_t bytes);

/* The bytes that TCP has taken and not yet sent, or -1 if the system does not say. */
int pd_socket_unsent(pd_descriptor socket);

/* A datagram's two addresses. */
typedef struct pd_route {
    pd_address local, remote;
} pd_route;

/* Gives its size, or -1 if none waits. One that does not fit, or an error that an earlier send has
 * left, counts as empty. `route->local` comes in as the socket's address. For a server on every
 * interface it becomes the one that was written to, where the system says. */
int pd_datagram_receive(pd_descriptor socket, pd_route *route, void *data, uint32_t capacity);

/* From the route's local address, unless that has size 0. A failure is a loss. */
void pd_datagram_send(pd_descriptor socket, const pd_route *route, const void *data, uint32_t size);

/* The system's pollfd. */
typedef struct pd_watch {
    pd_descriptor socket; /* Passed over if it is PD_NO_DESCRIPTOR. */
    short wanted, ready;
} pd_watch;

pd_watch pd_watch_for_reading(pd_descriptor socket);

/* Sleeps until one is `ready`, or for so long. */
void pd_sockets_wait(pd_watch *watches, uint32_t count, uint32_t timeout_ms);

#endif
