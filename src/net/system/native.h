/* The system's own headers, for this folder alone. Include it first. */
#ifndef PD_NET_SYSTEM_NATIVE_H
#define PD_NET_SYSTEM_NATIVE_H

#ifdef _WIN32
#undef UNICODE /* Our text is bytes. */
#include <winsock2.h>

#include <ws2tcpip.h>

#define PD_POLL WSAPoll
/* On Windows SO_REUSEADDR would let another process take the port, and a restart needs nothing. */
#define PD_LISTENERS_OPTION SO_EXCLUSIVEADDRUSE
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#define PD_POLL poll
#define PD_LISTENERS_OPTION SO_REUSEADDR
#endif

#include "net/system/system.h"

#include <stddef.h>
#include <string.h>

_Static_assert(sizeof(((pd_address *)0)->words) >= sizeof(struct sockaddr_in6), "it holds either");
_Static_assert(sizeof(pd_watch) == sizeof(struct pollfd) &&
                   offsetof(pd_watch, ready) == offsetof(struct pollfd, revents),
               "a watch is a pollfd");

static inline struct sockaddr *pd_native_address(const pd_address *address)
{
    return (struct sockaddr *)address->words;
}

static inline bool pd_socket_set(pd_descriptor socket, int level, int option, int value)
{
    return setsockopt(socket, level, option, (const char *)&value, sizeof value) == 0;
}

/* Asks to be told which of the machine's addresses each datagram was for. */
void pd_socket_learn_local_addresses(pd_descriptor socket, bool ipv6);

#endif
